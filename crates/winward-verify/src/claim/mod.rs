//! What an argument establishes, as typed parts.
//!
//! A certificate stores its claim, and the checker compares it with the one that the argument gives. So these types are
//! a part of the format, and the sentences that are made from them are not.
//!
//! Formulas and moves are text in the rules language, without comments. Players are numbered 1 and 2.

mod scope;

use serde::{Deserialize, Serialize};
use winward_core::Measure;
use winward_structure::boards::Turn;

pub use self::scope::{Fixed, Mover, Scope, Shape};

/// What an argument establishes. The first three kinds are about all the positions of a [`Scope`]. The others are about
/// the one position that was checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Claim {
    /// The outcome or the Grundy value of every position.
    Values(Values),
    /// The Grundy values of a heap repeat, with no smaller period and no earlier start.
    Period {
        /// The game whose heaps these are.
        scope: Scope,
        /// The least period.
        period: u32,
        /// The first heap that repeats.
        preperiod: u32,
        /// Whether sizes that are no valid heaps count as having the value 0.
        skips_sizes: bool,
        /// What follows from those values, if anything is stated.
        besides: Option<Values>,
    },
    /// The misère quotient of the sums of some heaps is the certificate's monoid. A size that is no valid heap counts as empty.
    Quotient {
        /// The game whose heaps these are.
        scope: Scope,
        /// The number of elements.
        order: usize,
        /// How many of them the player to move loses.
        lost: usize,
        /// The heaps.
        reach: Reach,
    },
    /// One player wins by answering each move with its image.
    Mirror {
        /// The move by which the player to move wins. Without one, she loses.
        opening: Option<String>,
        /// What gives the image.
        symmetry: Symmetry,
        /// The length of the rows, where the board is a flat list.
        width: Option<usize>,
        /// Two values that trade places as well.
        swaps: Option<[i64; 2]>,
    },
    /// The player to move wins, since she could steal a winning strategy of the opponent's.
    Stealing {
        /// The symmetry that swaps the players.
        swap: Turn,
        /// Why there is no draw.
        no_draw: NoDraw,
    },
    /// The player to move wins, by a move or by the winning reply to it.
    SpareMove {
        /// The move.
        spare: String,
    },
    /// What each of these players gets by answering each cell with its partner.
    Pairing(Vec<Guarantee>),
    /// One player wins a switching game by answering from two trees.
    Trees {
        /// The move by which the player to move wins. Without one, she loses.
        opening: Option<String>,
        /// What the winner is trying to do.
        winner: Role,
    },
    /// What a player gets by following the certificate's table.
    StrategyTable(Guarantee),
}

/// The heaps that a quotient is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Reach {
    /// Those up to this size.
    UpTo(usize),
    /// All. Their elements repeat.
    All {
        /// After so many heaps.
        period: u32,
        /// From this one on.
        preperiod: u32,
    },
}

/// The value of every position of a scope.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Values {
    /// The positions.
    pub scope: Scope,
    /// The kind of value.
    pub measure: Measure,
    /// What gives the values where no formula does.
    pub source: Source,
    /// Where the player to move loses.
    pub lose: Option<String>,
    /// Where the game is drawn.
    pub draw: Option<String>,
    /// The Grundy value.
    pub grundy: Option<String>,
    /// The rules of a strategy that wins from each position that is won.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply: Vec<String>,
}

/// The part of an argument that gives the value of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A theorem's automaton.
    Automaton,
    /// A listing's labels.
    List,
    /// The periodic values of a heap.
    Period,
    /// Nothing but the formulas, which are always there.
    Formula,
}

/// What takes a move to its image.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Symmetry {
    /// A rotation or reflection of the board.
    Turn(Turn),
    /// Cells trade places in pairs.
    Exchange {
        /// The first few pairs. The argument has them all.
        pairs: Vec<[Cell; 2]>,
        /// How many others there are.
        more: usize,
    },
}

/// One number of the state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// Counting through the state from 0, and grids row by row.
    pub number: usize,
    /// As the rules write it, such as `board[1][2]`. Only a false argument has a cell that the state lacks.
    pub name: Option<String>,
}

/// The classical theorem by which every full board has a winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoDraw {
    /// On a full board of hexagons, just one player joins his sides.
    HexTheorem,
    /// A cut of a planar graph is a path of its dual.
    PlanarDuality,
}

/// A side in a switching game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Joins the two ends.
    Joiner,
    /// Keeps them apart.
    Cutter,
}

/// What a strategy gets for its player against any play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guarantee {
    /// 1 or 2.
    pub player: u8,
    /// Whether it wins, and does not merely avoid losing.
    pub wins: bool,
}
