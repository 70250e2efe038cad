//! The work list that every operation on automata shares.
//!
//! An operation names each state of its result by a *key*, such as a pair of states or a set of them, and says what a
//! key's transitions are. Only the keys that can be reached from the start are ever made. Work is counted in steps, each
//! of which leaves a bounded amount in the tables, so one count limits both time and memory.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use winward_core::Limit;

use super::{Space, Stop};
use crate::diagram::{Builder, Edge, Fan};
use crate::{Automaton, Track};

/// The state of one operation: the states found so far, each known by a key, and their diagram.
pub(super) struct Construction<'a, K> {
    space: &'a Space,
    pub(super) builder: Builder,
    keys: Vec<K>,
    states: FxHashMap<K, usize>,
    steps: usize,
    next_check: usize,
}

impl<'a, K: Clone + Eq + Hash> Construction<'a, K> {
    /// Roughly what one step leaves in the tables, with their slack.
    const BYTES_PER_STEP: usize = 96;

    pub(super) fn new(space: &'a Space) -> Self {
        let builder = Builder::new(space.numeration.radix());
        Self { space, builder, keys: Vec::new(), states: FxHashMap::default(), steps: 0, next_check: 0 }
    }

    /// Counts `steps`, and now and then holds their sum against the limits.
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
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

    /// The edge to the state with this key, which joins the work list if it is new.
    pub(super) fn state(&mut self, key: K) -> Edge {
        let keys = &mut self.keys;
        Edge::to_state(*self.states.entry(key).or_insert_with_key(|key| {
            keys.push(key.clone());
            keys.len() - 1
        }))
    }

    /// A test of `track`, which has `edge` for each digit.
    pub(super) fn test(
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

    /// Finds every state that can be reached from `start`, and minimises. `root` gives a key's transitions.
    pub(super) fn explore(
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
