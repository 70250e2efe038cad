//! Arguments that need no search, with what it takes to draw them. Cells are numbered through the state, grids row by row.

use std::sync::Arc;

use winward_core::Player;
use winward_verify::Checked;
use winward_verify::boards::{Mirror, Pairing, SpareMove, Stealing, Trees};

use super::Played;
use crate::{Move, Position};

/// An argument that the checker has accepted.
#[derive(Clone, Debug)]
pub enum BoardArgument {
    /// One player answers each move with its image.
    Mirror {
        /// The argument.
        argument: Arc<Checked<Mirror>>,
        /// How it begins.
        play: Answering,
        /// The cells that trade places and can still change, unless the board is too large to draw.
        pairs: Vec<[usize; 2]>,
        /// Whether some cell that can never change again is unlike its image.
        excuses_cells: bool,
        /// Whether no move that may yet be legal changes the image of a cell that it tests or changes.
        keeps_apart: bool,
    },
    /// One player answers from two trees.
    Trees(Arc<Checked<Trees>>, Answering),
    /// For each player of the argument, the opponent's sets: the cells that each still needs.
    Pairing(Arc<Checked<Pairing>>, Vec<Vec<Vec<usize>>>),
    /// A symmetry swaps the players.
    Stealing(Arc<Checked<Stealing>>),
    /// A move is spare.
    SpareMove {
        /// The argument.
        argument: Arc<Checked<SpareMove>>,
        /// The spare move, unless the board is too large to draw.
        spare: Option<Played>,
        /// A reply to it, and the one move that leaves the same.
        example: Option<(Played, Move)>,
    },
}

/// The beginning of a play in which the winner answers each move.
#[derive(Clone, Debug)]
pub struct Answering {
    /// Who answers.
    pub winner: Player,
    /// Her first move, if she moves first.
    pub opening: Option<Played>,
    /// The position from which she only answers.
    pub opened: Position,
    /// A move of the opponent's, and the answer that the argument gives.
    pub example: Option<[Played; 2]>,
}
