//! Building and combining automata, within limits.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Limit};

use crate::diagram::{Builder, Diagram, Edge, Fan, NO_TRACK};
use crate::{Automaton, Numeration, Track};

/// Why an automaton was not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The budget ran out.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// An automaton outgrew the size that the space allows.
    #[error("the automata grew too large")]
    TooLarge,
    /// The formula holds something that automata in this numeration cannot express.
    #[error("{0}")]
    Inexpressible(String),
    /// The formulas were found not to say what they were meant to, which is a fault of whatever made them.
    #[error("{0}")]
    Misread(String),
}

/// Describes an automaton by what it remembers. [`Space::build`] finds its states.
pub trait Machine {
    /// What is remembered, between letters and within one.
    type Memory: Clone + Eq + Hash;

    /// The memory at the start. A letter of zeros must lead to an equivalent one.
    fn start(&self) -> Self::Memory;

    /// Takes in the digit of the track at `index`. A letter's digits arrive in order, from index 0.
    fn read(&self, memory: &Self::Memory, index: usize, digit: u8) -> Self::Memory;

    /// The output, after a whole letter.
    fn output(&self, memory: &Self::Memory) -> i64;
}

/// The numeration and the limits within which automata are made. Every result is minimal.
#[derive(Clone, Debug)]
pub struct Space {
    numeration: Numeration,
    budget: Budget,
    steps: usize,
}

/// The state of one operation: the states found so far, each known by a key, and their diagram.
struct Construction<'a, K> {
    space: &'a Space,
    builder: Builder,
    keys: Vec<K>,
    states: FxHashMap<K, usize>,
    steps: usize,
    next_check: usize,
}

impl<'a, K: Clone + Eq + Hash> Construction<'a, K> {
    /// Roughly what one step leaves in the tables, with their slack.
    const BYTES_PER_STEP: usize = 96;

    fn new(space: &'a Space) -> Self {
        let builder = Builder::new(space.numeration.radix());
        Self { space, builder, keys: Vec::new(), states: FxHashMap::default(), steps: 0, next_check: 0 }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps >= self.next_check {
            self.next_check = self.steps + 2048;
            self.space.budget.check()?;
            if self.steps > self.space.steps {
                return Err(Stop::TooLarge);
            }
            if self.steps * Self::BYTES_PER_STEP > self.space.budget.memory_left() {
                return Err(Limit::Memory.into());
            }
        }
        Ok(())
    }

    fn state(&mut self, key: K) -> Edge {
        let keys = &mut self.keys;
        Edge::to_state(*self.states.entry(key).or_insert_with_key(|key| {
            keys.push(key.clone());
            keys.len() - 1
        }))
    }

    fn test(
        &mut self,
        track: Track,
        mut edge: impl FnMut(&mut Self, usize) -> Result<Edge, Stop>,
    ) -> Result<Edge, Stop> {
        let radix = self.builder.diagram.radix;
        self.spend(radix / 2)?;
        let mut fan = Fan::new();
        for digit in 0..radix {
            fan.push(edge(self, digit)?);
        }
        Ok(self.builder.test(track, &fan))
    }

    /// Finds every state that can be reached from `start`.
    fn explore(
        mut self,
        start: K,
        mut root: impl FnMut(&mut Self, &K) -> Result<Edge, Stop>,
        output: impl Fn(&K) -> i64,
    ) -> Result<Automaton, Stop> {
        self.state(start);
        let mut roots = Vec::new();
        while let Some(key) = self.keys.get(roots.len()).cloned() {
            self.spend(1)?;
            roots.push(root(&mut self, &key)?);
        }
        let outputs = self.keys.iter().map(output).collect();
        let numeration = self.space.numeration;
        self.space.minimise(&Automaton { numeration, diagram: self.builder.diagram, roots, outputs })
    }
}

impl Space {
    /// A space in which one operation may take about `steps` steps.
    pub fn new(numeration: Numeration, budget: &Budget, steps: usize) -> Self {
        // Edges have 31 bits.
        Self { numeration, budget: budget.clone(), steps: steps.min(1 << 30) }
    }

    /// How its automata read numbers.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The budget that it obeys.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The automaton that always outputs `output`.
    pub fn constant(&self, output: i64) -> Automaton {
        Automaton::constant(self.numeration, output)
    }

    /// The automaton of a machine, which reads `tracks`. They may come in any order, and more than once.
    pub fn build<M: Machine>(&self, tracks: &[Track], machine: &M) -> Result<Automaton, Stop> {
        fn letter<M: Machine>(
            work: &mut Construction<M::Memory>,
            (machine, tracks): (&M, &[Track]),
            known: &mut FxHashMap<(usize, M::Memory), Edge>,
            key: (usize, M::Memory),
        ) -> Result<Edge, Stop> {
            let (index, memory) = &key;
            let Some(&track) = tracks.get(*index) else { return Ok(work.state(key.1)) };
            if let Some(&edge) = known.get(&key) {
                return Ok(edge);
            }
            let edge = work.test(track, |work, digit| {
                letter(work, (machine, tracks), known, (index + 1, machine.read(memory, *index, digit as u8)))
            })?;
            known.insert(key, edge);
            Ok(edge)
        }
        if !tracks.is_sorted_by(|a, b| a < b) {
            let places: Vec<Track> = (0..tracks.len() as Track).collect();
            return self.rename(&self.build(&places, machine)?, |place| tracks[place as usize]);
        }
        let mut known = FxHashMap::default();
        let root = |work: &mut Construction<_>, memory: &M::Memory| {
            letter(work, (machine, tracks), &mut known, (0, memory.clone()))
        };
        Construction::new(self).explore(machine.start(), root, |memory| machine.output(memory))
    }

    /// The same automaton with each output passed through `change`.
    pub fn map(&self, automaton: &Automaton, change: impl Fn(i64) -> i64) -> Result<Automaton, Stop> {
        let outputs = automaton.outputs.iter().map(|&output| change(output)).collect();
        self.minimise(&Automaton { outputs, ..automaton.clone() })
    }

    /// The complement of a set.
    pub fn not(&self, set: &Automaton) -> Automaton {
        Automaton { outputs: set.outputs.iter().map(|&output| i64::from(output == 0)).collect(), ..set.clone() }
    }

    /// The intersection of two sets.
    pub fn and(&self, a: &Automaton, b: &Automaton) -> Result<Automaton, Stop> {
        self.pair(a, b, a.sink(0).zip(b.sink(0)), |x, y| x & y)
    }

    /// Runs two automata side by side, and joins their outputs.
    pub fn combine(&self, a: &Automaton, b: &Automaton, join: impl Fn(i64, i64) -> i64) -> Result<Automaton, Stop> {
        self.pair(a, b, None, join)
    }

    /// Once either automaton is in its part of `dead`, the other no longer matters.
    fn pair(
        &self,
        a: &Automaton,
        b: &Automaton,
        dead: Option<(Edge, Edge)>,
        join: impl Fn(i64, i64) -> i64,
    ) -> Result<Automaton, Stop> {
        type Pair = (Edge, Edge);
        fn both(
            work: &mut Construction<(usize, usize)>,
            given @ (a, b, dead): (&Diagram, &Diagram, Option<Pair>),
            known: &mut FxHashMap<Pair, Edge>,
            edges: Pair,
        ) -> Result<Edge, Stop> {
            let (x, y) = dead.filter(|dead| dead.0 == edges.0 || dead.1 == edges.1).unwrap_or(edges);
            if let Some(states) = x.state().zip(y.state()) {
                return Ok(work.state(states));
            }
            if let Some(&edge) = known.get(&edges) {
                return Ok(edge);
            }
            let track = a.top(x).min(b.top(y));
            let edge = work.test(track, |work, digit| {
                both(work, given, known, (a.given(x, track, digit), b.given(y, track, digit)))
            })?;
            known.insert(edges, edge);
            Ok(edge)
        }
        let mut known = FxHashMap::default();
        let root = |work: &mut Construction<_>, &(x, y): &(usize, usize)| {
            both(work, (&a.diagram, &b.diagram, dead), &mut known, (a.roots[x], b.roots[y]))
        };
        Construction::new(self).explore((0, 0), root, |&(x, y)| join(a.outputs[x], b.outputs[y]))
    }

    /// The set of values of the other tracks for which some number on `hidden` is in `set`.
    pub fn exists(&self, set: &Automaton, hidden: Track) -> Result<Automaton, Stop> {
        struct Projection<'a> {
            diagram: &'a Diagram,
            hidden: Track,
            never: Option<Edge>,
            always: Option<Edge>,
            known: FxHashMap<Vec<Edge>, Edge>,
        }
        impl Projection<'_> {
            fn any_of(&mut self, work: &mut Construction<Vec<Edge>>, mut edges: Vec<Edge>) -> Result<Edge, Stop> {
                edges.retain(|&edge| Some(edge) != self.never);
                edges.sort_unstable();
                edges.dedup();
                if let Some(always) = self.always.filter(|always| edges.binary_search(always).is_ok()) {
                    edges = vec![always];
                }
                let diagram = self.diagram;
                let track = edges.iter().map(|&edge| diagram.top(edge)).min().unwrap_or(NO_TRACK);
                work.spend(edges.len() / 8)?;
                if track == NO_TRACK {
                    return Ok(work.state(edges));
                }
                if let Some(&edge) = self.known.get(&edges) {
                    return Ok(edge);
                }
                let given = |digit| edges.iter().map(move |&edge| diagram.given(edge, track, digit));
                let edge = if track == self.hidden {
                    self.any_of(work, (0..diagram.radix).flat_map(given).collect())?
                } else {
                    work.test(track, |work, digit| self.any_of(work, given(digit).collect()))?
                };
                self.known.insert(edges, edge);
                Ok(edge)
            }
        }
        if !set.diagram.tracks.contains(&hidden) {
            return Ok(set.clone());
        }
        let set = &self.well_formed(set, &set.tracks())?;
        // The hidden number may be longer than all the others, so start wherever its extra digits can lead.
        let mut start = vec![Edge::to_state(0)];
        let mut seen = vec![false; set.roots.len()];
        let mut done = 0;
        seen[0] = true;
        while let Some(state) = start.get(done).and_then(|edge| edge.state()) {
            done += 1;
            for digit in 0..set.diagram.radix {
                let next = set.diagram.follow(set.roots[state], |track| if track == hidden { digit } else { 0 });
                if !std::mem::replace(&mut seen[next], true) {
                    start.push(Edge::to_state(next));
                }
            }
        }
        let never = set.sink(0);
        let always = set.sink(1);
        let mut projection = Projection { diagram: &set.diagram, hidden, never, always, known: FxHashMap::default() };
        let states = |edges: &Vec<Edge>| edges.iter().filter_map(|edge| edge.state()).collect::<Vec<_>>();
        let root = |work: &mut Construction<_>, edges: &Vec<Edge>| {
            projection.any_of(work, states(edges).iter().map(|&state| set.roots[state]).collect())
        };
        let accepts = |edges: &Vec<Edge>| states(edges).iter().any(|&state| set.outputs[state] != 0).into();
        Construction::new(self).explore(start, root, accepts)
    }

    /// The automaton that reads `new(track)` where this one reads `track`. Tracks may merge or change their order.
    pub fn rename(&self, automaton: &Automaton, new: impl Fn(Track) -> Track) -> Result<Automaton, Stop> {
        /// A test of `track` whose edges may themselves test that track, or earlier ones.
        fn insert(
            work: &mut Construction<usize>,
            known: &mut FxHashMap<(Track, Fan), Edge>,
            key: (Track, Fan),
        ) -> Result<Edge, Stop> {
            let track = key.0;
            let fan = &key.1;
            let first = fan.iter().map(|&edge| work.builder.diagram.top(edge)).min().unwrap_or(NO_TRACK);
            if first >= track {
                return work.test(track, |work, digit| Ok(work.builder.diagram.given(fan[digit], track, digit)));
            }
            if let Some(&edge) = known.get(&key) {
                return Ok(edge);
            }
            let edge = work.test(first, |work, digit| {
                let fan = fan.iter().map(|&edge| work.builder.diagram.given(edge, first, digit)).collect();
                insert(work, known, (track, fan))
            })?;
            known.insert(key, edge);
            Ok(edge)
        }
        let mut work = Construction::new(self);
        let mut known = FxHashMap::default();
        let states: Vec<Edge> = (0..automaton.roots.len()).map(Edge::to_state).collect();
        let mut nodes: Vec<Edge> = Vec::with_capacity(automaton.diagram.len());
        for (node, &track) in automaton.diagram.tracks.iter().enumerate() {
            let fan = automaton.diagram.fan(node).iter().map(|edge| *edge.pick(&states, &nodes)).collect();
            nodes.push(insert(&mut work, &mut known, (new(track), fan))?);
        }
        let roots = automaton.roots.iter().map(|edge| *edge.pick(&states, &nodes)).collect();
        let outputs = automaton.outputs.clone();
        // Merging tracks leaves states that cannot be reached, and reordering leaves nodes that are not used.
        let renamed = Automaton { numeration: self.numeration, diagram: work.builder.diagram, roots, outputs };
        self.combine(&renamed, &self.constant(0), |output, _| output)
    }

    /// Merges equivalent states, by Moore's refinement. Every state must be reachable.
    fn minimise(&self, automaton: &Automaton) -> Result<Automaton, Stop> {
        fn number<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> (Vec<Edge>, usize) {
            let mut ids = FxHashMap::default();
            let id = |key| {
                let fresh = ids.len();
                Edge::to_state(*ids.entry(key).or_insert(fresh))
            };
            (keys.map(id).collect(), ids.len())
        }
        let old = &automaton.diagram;
        let (mut classes, mut count) = number(automaton.outputs.iter());
        let mut builder = Builder::new(old.radix);
        let mut nodes = Vec::new();
        let mut fan = Fan::new();
        loop {
            builder.clear();
            nodes.clear();
            for (node, &track) in old.tracks.iter().enumerate() {
                if node % 4096 == 4095 {
                    self.budget.check()?;
                }
                fan.clear();
                fan.extend(old.fan(node).iter().map(|edge| *edge.pick(&classes, &nodes)));
                nodes.push(builder.test(track, &fan));
            }
            let root = |state: usize| *automaton.roots[state].pick(&classes, &nodes);
            let (finer, finer_count) = number((0..classes.len()).map(|state| (classes[state], root(state))));
            if finer_count == count {
                // Classes are numbered in the order of their first states, so the start stays first.
                let mut roots = Vec::new();
                let mut outputs = Vec::new();
                for (state, &class) in classes.iter().enumerate() {
                    if class == Edge::to_state(roots.len()) {
                        roots.push(root(state));
                        outputs.push(automaton.outputs[state]);
                    }
                }
                return Ok(Automaton { numeration: self.numeration, diagram: builder.diagram, roots, outputs });
            }
            self.budget.check()?;
            (classes, count) = (finer, finer_count);
        }
    }
}

impl Automaton {
    /// The state with this output that no letter leaves.
    fn sink(&self, output: i64) -> Option<Edge> {
        let stays = |&state: &usize| self.outputs[state] == output && self.roots[state] == Edge::to_state(state);
        (0..self.roots.len()).find(stays).map(Edge::to_state)
    }
}
