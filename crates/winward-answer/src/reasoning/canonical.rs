//! Explanations by Conway's values, and by Smith's.

use std::sync::Arc;

use winward_values::{Appraisal, Simplification, Written};

use crate::{Assessment, Move, Position};

/// How a game's canonical form comes from the values of its options.
#[derive(Clone, Debug)]
pub struct Derivation {
    /// For Left and for Right, each value that a move leaves, with all such moves.
    pub options: [Vec<(Written, Vec<Move>)>; 2],
    /// The steps that simplify the game.
    pub steps: Vec<Simplification<Written>>,
    /// What they lead to.
    pub value: Appraisal,
}

/// What a sum is worth, from what its parts are.
#[derive(Clone, Debug)]
pub struct Addition {
    /// Each part alone.
    pub parts: Vec<(Position, Arc<Assessment>)>,
    /// All together.
    pub total: Arc<Assessment>,
    /// The move that the answer names, and what it leaves.
    pub after: Option<(Move, Arc<Assessment>)>,
}
