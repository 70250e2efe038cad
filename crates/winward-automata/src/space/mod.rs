//! Building and combining automata, within limits.
//!
//! Each operation has a file: `machine` makes an automaton from a description, `product` runs two side by side,
//! `projection` hides a track, and `rename` changes the tracks. All end by minimising, which keeps the next one small.

mod construction;
mod machine;
mod minimise;
mod product;
mod projection;
mod rename;
mod words;

use std::hash::Hash;

use winward_core::{Budget, Limit};

use self::words::Words;
use crate::diagram::Edge;
use crate::{Automaton, Numeration};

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
    words: Words,
}

impl Space {
    /// A space in which one operation may take about `steps` steps.
    pub fn new(numeration: Numeration, budget: &Budget, steps: usize) -> Self {
        // Edges have 31 bits.
        Self { numeration, budget: budget.clone(), steps: steps.min(1 << 30), words: Words::default() }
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

    /// The same automaton with each output passed through `change`.
    pub fn map(&self, automaton: &Automaton, change: impl Fn(i64) -> i64) -> Result<Automaton, Stop> {
        let outputs = automaton.outputs.iter().map(|&output| change(output)).collect();
        self.minimise(&Automaton { outputs, ..automaton.clone() })
    }

    /// The complement of a set.
    pub fn not(&self, set: &Automaton) -> Automaton {
        Automaton { outputs: set.outputs.iter().map(|&output| i64::from(output == 0)).collect(), ..set.clone() }
    }
}

impl Automaton {
    /// The state with this output that no letter leaves.
    fn sink(&self, output: i64) -> Option<Edge> {
        let stays = |&state: &usize| self.outputs[state] == output && self.roots[state] == Edge::to_state(state);
        (0..self.roots.len()).find(stays).map(Edge::to_state)
    }
}
