//! Questions about the members of a set: whether there is one, the least, and how many.
//!
//! Each is a search of the automaton as a graph, so it costs the automaton's size, times the digits where it deals with
//! numbers of a given length. Only [`Space::least`] may first have to hide tracks, which can cost far more.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::automaton::digit_at;
use crate::diagram::Edge;
use crate::{Automaton, Space, Stop, Track};

impl Space {
    /// A member of `set` with as few digits as any, or `None` if it is empty. Tracks that are left out may be 0.
    pub fn example(&self, set: &Automaton) -> Result<Option<BTreeMap<Track, BigUint>>, Stop> {
        let tracks = set.tracks();
        let set = self.well_formed(set, &tracks)?;
        let mut paths = ShortestPaths::new(&set);
        let Some(state) = paths.find_accepting_state() else { return Ok(None) };
        let words = paths.words_to(state, &tracks);
        let values = words.iter().map(|word| self.numeration().value(word));
        Ok(Some(tracks.into_iter().zip(values).collect()))
    }

    /// The least number on `target` in any member of `set` that has the `fixed` values.
    /// The time is linear in the digits of those values.
    pub fn least(
        &self,
        set: &Automaton,
        target: Track,
        fixed: &BTreeMap<Track, BigUint>,
    ) -> Result<Option<BigUint>, Stop> {
        let mut set = set.clone();
        for track in set.tracks().into_iter().rev() {
            if track != target && !fixed.contains_key(&track) {
                set = self.exists(&set, track)?;
            }
        }
        // Without a member, the search for its length below would never end.
        if self.run(&self.exists(&set, target)?, |track| fixed[&track].clone()) == 0 {
            return Ok(None);
        }
        let set = self.well_formed(&set, &[target])?;
        let tracks: Vec<Track> = set.tracks().into_iter().filter(|&track| track != target).collect();
        let words: Vec<Vec<u8>> = tracks.iter().map(|track| self.digits(&fixed[track])).collect();
        let letter_at = |place| words.iter().map(move |word| digit_at(word, place) as u8);
        let next = |state: usize, place, digit| {
            let read = |track| tracks.binary_search(&track).map_or(digit, |index| digit_at(&words[index], place));
            set.diagram.follow(set.roots[state], read)
        };
        let digits = 0..set.diagram.radix;

        // `sets[alive[places]][state]`: whether some last `places` digits lead from the state to a member. Few sets come
        // up, so each step from one is worked out once.
        let mut sets = vec![set.outputs.iter().map(|&output| output != 0).collect::<Vec<_>>()];
        let mut numbers = FxHashMap::from_iter([(sets[0].clone(), 0)]);
        let mut steps: FxHashMap<(usize, SmallVec<[u8; 16]>), usize> = FxHashMap::default();
        let mut alive = vec![0];
        let longest = words.iter().map(Vec::len).max().unwrap_or(0);
        let mut lease = self.budget().lease(0)?;
        while alive.len() <= longest || !sets[alive[alive.len() - 1]][0] {
            let place = alive.len() - 1;
            self.budget().check_at(place as u64)?;
            let step = (alive[place], letter_at(place).collect());
            if !steps.contains_key(&step) {
                self.budget().check()?;
                lease.resize(lease.bytes() + 2 * set.roots.len())?;
                let lives = |state| digits.clone().any(|digit| sets[alive[place]][next(state, place, digit)]);
                let earlier: Vec<bool> = (0..set.roots.len()).map(lives).collect();
                let number = numbers.entry(earlier).or_insert_with_key(|earlier| {
                    sets.push(earlier.clone());
                    sets.len() - 1
                });
                steps.insert(step.clone(), *number);
            }
            alive.push(steps[&step]);
        }
        // The length is the least possible, so the least digit that stays alive at each place gives the least number.
        let mut state = 0;
        let mut word = Vec::new();
        for place in (0..alive.len() - 1).rev() {
            let stays_alive = |&digit: &usize| sets[alive[place]][next(state, place, digit)];
            let digit = digits.clone().find(stays_alive).expect("it is alive");
            state = next(state, place, digit);
            word.push(digit as u8);
        }
        Ok(Some(self.value(&word)))
    }

    /// How many members of `set` have no number longer than `largest` is, and the sum over those of the number on
    /// `summed`. `tracks` must ascend, and hold all its own and that one.
    pub fn count_and_sum(
        &self,
        set: &Automaton,
        tracks: &[Track],
        summed: Option<Track>,
        largest: &BigUint,
    ) -> Result<(BigUint, BigUint), Stop> {
        type Tally = (BigUint, BigUint);
        let set = self.well_formed(set, tracks)?;
        let diagram = &set.diagram;
        let radix = diagram.radix;
        let level = |edge| tracks.partition_point(|&track| track < diagram.top(edge));
        let summed = tracks.iter().position(|&track| Some(track) == summed);
        // For each state, the words of the length so far that lead from it to a member.
        let mut states: Vec<Tally> =
            set.outputs.iter().map(|&output| (u8::from(output != 0).into(), BigUint::zero())).collect();
        let mut unit = vec![1];
        for _ in self.numeration().digits(largest) {
            self.budget().check()?;
            let weight = summed.map_or_else(BigUint::zero, |_| self.numeration().value(&unit));
            unit.push(0);
            // A track that is not tested may have any digit, so on average the middle one.
            let ways = |edge: Edge, from: usize, nodes: &[Tally]| {
                let (count, sum) = edge.pick(&states, nodes);
                let untested = from..level(edge);
                let factor = BigUint::from(radix).pow(untested.len() as u32);
                let (count, mut sum) = (count * &factor, sum * factor);
                if summed.is_some_and(|summed| untested.contains(&summed)) {
                    sum += &count * (radix - 1) / 2u8 * &weight;
                }
                (count, sum)
            };
            let mut nodes = Vec::with_capacity(diagram.len());
            for node in 0..diagram.len() {
                let own = level(Edge::to_node(node));
                let mut tally = Tally::default();
                for (digit, &edge) in diagram.fan(node).iter().enumerate() {
                    let (count, sum) = ways(edge, own + 1, &nodes);
                    tally.1 += if summed == Some(own) { sum + &count * digit * &weight } else { sum };
                    tally.0 += count;
                }
                nodes.push(tally);
            }
            states = set.roots.iter().map(|&edge| ways(edge, 0, &nodes)).collect();
        }
        Ok(states.swap_remove(0))
    }
}

/// A search that is breadth first over the states. A *vertex* is a state, or a node numbered on after the states.
struct ShortestPaths<'a> {
    set: &'a Automaton,
    /// How each vertex was first reached.
    sources: Vec<Option<Source>>,
}

#[derive(Clone, Copy)]
struct Source {
    vertex: usize,
    /// The digit that was read, if that vertex is a node.
    digit: u8,
}

impl<'a> ShortestPaths<'a> {
    fn new(set: &'a Automaton) -> Self {
        let mut sources = vec![None; set.roots.len() + set.diagram.len()];
        sources[0] = Some(Source { vertex: 0, digit: 0 });
        Self { set, sources }
    }

    /// An accepting state that the fewest letters lead to.
    fn find_accepting_state(&mut self) -> Option<usize> {
        let set = self.set;
        let mut queue = vec![0];
        let mut done = 0;
        while let Some(&state) = queue.get(done) {
            done += 1;
            if set.outputs[state] != 0 {
                return Some(state);
            }
            // Within a letter the search is depth first, and tries low digits first.
            let mut stack = vec![(set.roots[state], Source { vertex: state, digit: 0 })];
            while let Some((edge, source)) = stack.pop() {
                let vertex = edge.state().unwrap_or_else(|| set.roots.len() + edge.node());
                if self.sources[vertex].is_some() {
                    continue;
                }
                self.sources[vertex] = Some(source);
                if let Some(next) = edge.state() {
                    queue.push(next);
                    continue;
                }
                for (digit, &next) in set.diagram.fan(edge.node()).iter().enumerate().rev() {
                    stack.push((next, Source { vertex, digit: digit as u8 }));
                }
            }
        }
        None
    }

    /// The digits of each of `tracks` on the way to `state`. One that is not tested is 0.
    fn words_to(&self, state: usize, tracks: &[Track]) -> Vec<Vec<u8>> {
        let states = self.set.roots.len();
        let mut words = vec![Vec::new(); tracks.len()];
        let mut vertex = state;
        while vertex != 0 {
            if vertex < states {
                for word in &mut words {
                    word.push(0);
                }
            }
            let source = self.sources[vertex].expect("it was reached");
            if let Some(node) = source.vertex.checked_sub(states) {
                let word = &mut words[tracks.partition_point(|&track| track < self.set.diagram.tracks[node])];
                *word.last_mut().expect("a letter was begun") = source.digit;
            }
            vertex = source.vertex;
        }
        for word in &mut words {
            word.reverse();
        }
        words
    }
}
