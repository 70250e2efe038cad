//! Questions about the members of a set: whether there is one, the least, and how many.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::automaton::digit_at;
use crate::diagram::Edge;
use crate::{Automaton, Space, Stop, Track};

impl Space {
    /// A member of `set` with as few digits as any, or `None` if it is empty. Tracks that are left out may be 0.
    pub fn example(&self, set: &Automaton) -> Result<Option<BTreeMap<Track, BigUint>>, Stop> {
        let tracks = set.tracks();
        let set = self.well_formed(set, &tracks)?;
        // Breadth first over states. Each state and node keeps the node and digit, or the state, that first led to it.
        let states = set.roots.len();
        let diagram = &set.diagram;
        let index = |edge: Edge| edge.state().unwrap_or_else(|| states + edge.node());
        let mut source = vec![None; states + diagram.len()];
        source[0] = Some((0, 0));
        let mut queue = vec![0];
        let mut done = 0;
        while let Some(&state) = queue.get(done) {
            done += 1;
            if set.outputs[state] != 0 {
                let mut words = vec![Vec::new(); tracks.len()];
                let mut at = state;
                while at != 0 {
                    if at < states {
                        words.iter_mut().for_each(|word| word.push(0));
                    }
                    let (from, digit) = source[at].expect("it was reached");
                    if let Some(node) = usize::checked_sub(from, states) {
                        let word = &mut words[tracks.partition_point(|&track| track < diagram.tracks[node])];
                        *word.last_mut().expect("a letter was begun") = digit;
                    }
                    at = from;
                }
                words.iter_mut().for_each(|word| word.reverse());
                return Ok(Some(
                    tracks.into_iter().zip(words.iter().map(|word| self.numeration().value(word))).collect(),
                ));
            }
            let mut stack = vec![(set.roots[state], (state, 0))];
            while let Some((edge, from)) = stack.pop() {
                if source[index(edge)].is_none() {
                    source[index(edge)] = Some(from);
                    match edge.state() {
                        Some(next) => queue.push(next),
                        None => {
                            let fan = diagram.fan(edge.node()).iter().enumerate().rev();
                            stack.extend(fan.map(|(digit, &next)| (next, (index(edge), digit as u8))));
                        }
                    }
                }
            }
        }
        Ok(None)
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
        if self.exists(&set, target)?.run(|track| fixed[&track].clone()) == 0 {
            return Ok(None);
        }
        let set = self.well_formed(&set, &[target])?;
        let words: BTreeMap<_, _> =
            fixed.iter().map(|(&track, value)| (track, self.numeration().digits(value))).collect();
        let next = |state: usize, place, digit| {
            let read = |track| if track == target { digit } else { digit_at(&words[&track], place) };
            set.diagram.follow(set.roots[state], read)
        };
        // `alive[places][state]`: whether some last `places` digits lead from the state to a member.
        let mut alive = vec![set.outputs.iter().map(|&output| output != 0).collect::<Vec<_>>()];
        let longest = words.values().map(Vec::len).max().unwrap_or(0);
        let digits = 0..set.diagram.radix;
        let mut lease = self.budget().lease(0)?;
        while alive.len() <= longest || !alive[alive.len() - 1][0] {
            self.budget().check()?;
            lease.resize(alive.len() * set.roots.len())?;
            let place = alive.len() - 1;
            let lives = |state| digits.clone().any(|digit| alive[place][next(state, place, digit)]);
            alive.push((0..set.roots.len()).map(lives).collect());
        }
        let mut state = 0;
        let mut word = Vec::new();
        for place in (0..alive.len() - 1).rev() {
            let digit = digits.clone().find(|&digit| alive[place][next(state, place, digit)]).expect("it is alive");
            state = next(state, place, digit);
            word.push(digit as u8);
        }
        Ok(Some(self.numeration().value(&word)))
    }

    /// How many members of `set` have no number longer than `largest` is. `tracks` must ascend, and hold all its own.
    pub fn count(&self, set: &Automaton, tracks: &[Track], largest: &BigUint) -> Result<BigUint, Stop> {
        let set = self.well_formed(set, tracks)?;
        let diagram = &set.diagram;
        let level = |edge| tracks.partition_point(|&track| track < diagram.top(edge));
        let mut states: Vec<BigUint> = set.outputs.iter().map(|&output| u8::from(output != 0).into()).collect();
        for _ in self.numeration().digits(largest) {
            self.budget().check()?;
            // A track that is not tested may have any digit.
            let ways = |edge: Edge, from: usize, nodes: &[BigUint]| {
                edge.pick(&states, nodes) * BigUint::from(diagram.radix).pow((level(edge) - from) as u32)
            };
            let mut nodes = Vec::with_capacity(diagram.len());
            for node in 0..diagram.len() {
                let below = level(Edge::to_node(node)) + 1;
                nodes
                    .push(diagram.fan(node).iter().fold(BigUint::zero(), |sum, &edge| sum + ways(edge, below, &nodes)));
            }
            states = set.roots.iter().map(|&edge| ways(edge, 0, &nodes)).collect();
        }
        Ok(states.swap_remove(0))
    }
}
