//! What checking the rules and their hints found.

use winward_core::Limit;
use winward_lang::{Rules, Span};

use crate::Move;

/// A `symmetry` or `parts` line, as the rules write it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint(pub String);

impl Hint {
    /// The hint at `span`.
    pub fn at(rules: &Rules, span: Span) -> Self {
        Self(rules.source.slice(span).to_owned())
    }

    /// The declared symmetries.
    pub fn symmetries(rules: &Rules) -> Vec<Self> {
        rules.symmetries.iter().map(|symmetry| Self::at(rules, symmetry.span)).collect()
    }
}

/// Play that repeats a position.
#[derive(Clone, Debug)]
pub struct Cycle {
    /// The moves from the start to the position that repeats.
    pub lead: Vec<Move>,
    /// The moves that lead back to it.
    pub moves: Vec<Move>,
}

/// What checking found. Bad rules and false hints are errors instead.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// Whether all play from the start is known to end.
    pub surely_ends: bool,
    /// Play that does not.
    pub cycle: Option<Cycle>,
    /// The hints that hold at every reachable position.
    pub proved: Vec<Hint>,
    /// The hints that held on every sample.
    pub assumes: Vec<Hint>,
    /// What cut the check short, if anything did.
    pub limit: Option<Limit>,
}
