//! Merges equivalent states, by Moore's refinement.
//!
//! States start in classes by their outputs. Each round rebuilds the diagram with classes in place of states. Equal
//! edges then mean equal transitions, so one comparison tells whether two states of a class stay together. A round is
//! linear in the diagram, and there are at most as many rounds as states.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Space, Stop};
use crate::Automaton;
use crate::diagram::{Builder, Edge, Fan};

/// A division of the states. Classes are numbered in the order of their first states, so the start's is 0.
struct Partition {
    /// Each state's class, as an edge to a state of the result.
    classes: Vec<Edge>,
    count: usize,
}

impl Partition {
    /// The partition in which states with equal keys share a class.
    fn by<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Self {
        let mut numbers = FxHashMap::default();
        let mut classes = Vec::with_capacity(keys.size_hint().0);
        for key in keys {
            let fresh = numbers.len();
            classes.push(Edge::to_state(*numbers.entry(key).or_insert(fresh)));
        }
        Self { classes, count: numbers.len() }
    }
}

impl Space {
    /// The least automaton that does the same. Every state must be reachable.
    pub(super) fn minimise(&self, automaton: &Automaton) -> Result<Automaton, Stop> {
        let old = &automaton.diagram;
        let mut partition = Partition::by(automaton.outputs.iter());
        let mut builder = Builder::new(old.radix);
        // What each old node has become in this round.
        let mut nodes = Vec::new();
        let mut fan = Fan::new();
        loop {
            let classes = &partition.classes;
            builder.clear();
            nodes.clear();
            for (node, &track) in old.tracks.iter().enumerate() {
                self.budget.check_at(node as u64)?;
                fan.clear();
                fan.extend(old.fan(node).iter().map(|edge| *edge.pick(classes, &nodes)));
                nodes.push(builder.test(track, &fan));
            }
            let root = |state: usize| *automaton.roots[state].pick(classes, &nodes);
            let finer = Partition::by((0..classes.len()).map(|state| (classes[state], root(state))));
            if finer.count == partition.count {
                // No class was split, so the first state of each can stand for it.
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
            partition = finer;
        }
    }
}
