//! A case analysis of a small game, for one player, the *hero*. Cells are numbered through the state, grids row by row.

use winward_core::{Outcome, Player};
use winward_structure::boards::Turn;

use super::Played;
use crate::Position;

/// How the hero gets `guarantee` against every play.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Who does.
    pub hero: Player,
    /// A win, or at least a draw.
    pub guarantee: Outcome,
    /// These generate the rearrangements of the cells that leave the game as it is. There are none unless a case rests
    /// on them.
    pub symmetries: Vec<Symmetry>,
    /// Where play goes on after the result is certain: sets of cells such that the hero wins, however both play, once she
    /// holds one or its image under a symmetry.
    pub patterns: Vec<Vec<usize>>,
    /// The hero's first move, if she moves first.
    pub opening: Option<Played>,
    /// What follows.
    pub defence: Defence,
}

/// Rearrangements of the cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Of the rows of the board, in any way.
    Rows,
    /// Of its columns.
    Columns,
    /// A rotation or reflection of it.
    Turn(Turn),
    /// Each cell of a cycle goes to the next.
    Cycles(Vec<Vec<usize>>),
}

/// A position with the opponent to move, and all that he can do there.
#[derive(Clone, Debug)]
pub struct Defence {
    /// The position.
    pub position: Position,
    /// It is the same for positions that a symmetry relates.
    pub orbit: usize,
    /// What he can do.
    pub options: Options,
}

/// What the opponent can do.
#[derive(Clone, Debug)]
pub enum Options {
    /// Nothing that matters: the hero has her result, by holding these cells if any are given.
    Settled(Vec<usize>),
    /// What he could do at an earlier position of the same orbit.
    AsBefore,
    /// Each of his moves is fatal, or fails to stop some threat, or is in one of the cases.
    Open {
        /// Moves that end the game, or settle it, as the hero wants.
        fatal: Vec<Played>,
        /// Her moves that would settle the game.
        threats: Vec<Threat>,
        /// His other moves.
        cases: Vec<Case>,
    },
}

/// A move of the hero's that settles the game after some of the opponent's.
#[derive(Clone, Debug)]
pub struct Threat {
    /// The move, as it is played after one of those.
    pub played: Played,
    /// The cells by which she then has her result, if that is how the game is won, and he can stop the move only by taking
    /// its cell. Either all threats at a position have them, or none does.
    pub completes: Vec<usize>,
}

/// A move of the opponent's, with its answer.
#[derive(Clone, Debug)]
pub struct Case {
    /// His move.
    pub reply: Played,
    /// Other moves, which leave the same position but for a symmetry.
    pub symmetric: Vec<Played>,
    /// Other moves, against which the very same answers succeed.
    pub likewise: Vec<Played>,
    /// The hero's move.
    pub answer: Played,
    /// What follows.
    pub defence: Defence,
}
