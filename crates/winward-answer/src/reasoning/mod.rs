//! The steps of an explanation. Each holds computed facts, and no words.

pub mod analysis;
pub mod boards;
pub mod canonical;
pub mod digits;
pub mod invariant;

use winward_core::{Limit, Outcome, Points};
use winward_verify::claim::Values;
use winward_verify::every_size;

use self::analysis::Analysis;
use self::boards::BoardArgument;
use self::digits::{Columns, Parts};
use self::invariant::Invariant;
use crate::proof::Setback;
use crate::{Answer, Graph, Ground, JudgedMove, Move, Nimber, Position};

/// The most moves, options or rows that one sentence or table of an explanation lists.
pub const MOST_LISTED: usize = 24;

/// Who wins, and why.
#[derive(Clone, Debug)]
pub struct Reasoning {
    /// Who wins.
    pub answer: Answer,
    /// Why. If a limit cut them short, those that are here still hold.
    pub steps: Vec<Reason>,
    /// What cut the steps short.
    pub limit: Option<Limit>,
}

/// One step of an explanation.
#[derive(Clone, Debug)]
pub enum Reason {
    /// A proof for all sizes, by what each move does to a few numbers.
    Invariant(Box<Invariant>),
    /// A proof for all sizes, by columns of binary digits.
    Columns(Box<Columns>),
    /// A proof for all sizes, by the smallest part of a heap.
    Parts(Box<Parts>),
    /// A theorem that was proved by machine, and of which no proof for people was found.
    Theorem(Values),
    /// A theorem about boards of every size, with the kinds of argument that it rests on.
    EverySize(Values, Vec<every_size::Reason>),
    /// What stood in the way of the theorem that was asked for.
    NoTheorem(Setback),
    /// The move to make from this position and from some that follow it.
    Examples(Vec<Example>),
    /// The Grundy value as the least that no option has.
    Mex {
        /// The value.
        value: Nimber,
        /// The first moves.
        options: Vec<Valued>,
        /// Whether those are all the moves.
        is_whole: bool,
        /// If the game is on heaps.
        heaps: Option<HeapValues>,
    },
    /// The values of a sum's parts in binary columns.
    Sum {
        /// Those of the position.
        before: Vec<Summand>,
        /// If it is won, the winning move and the parts after it.
        after: Option<(Move, Vec<Summand>)>,
        /// If the parts are heaps of one game.
        heaps: Option<HeapValues>,
    },
    /// The value of one game, from those of its options.
    Canonical(Box<canonical::Derivation>),
    /// The values of a sum's parts, added up.
    Added(Box<canonical::Addition>),
    /// A mirror, a pairing, two trees or stealing.
    Board(Box<BoardArgument>),
    /// How one player gets her result in a small game, case by case.
    Analysis(Box<Analysis>),
    /// A whole small game, to be worked backwards.
    Backwards(Graph),
    /// In a game for points, the margin of each move.
    Margins {
        /// All the moves, or else the best of them.
        moves: Vec<JudgedMove>,
        /// Whether those are all the moves.
        is_whole: bool,
    },
    /// How a game for points goes on when both players make the first of their best moves.
    BestPlay {
        /// The first moves, each with the position that it leaves.
        line: Vec<(Move, Position)>,
        /// How many moves there are in all.
        length: usize,
        /// The points at the end.
        totals: Points,
    },
    /// No short argument is known, and the answer has this ground.
    Computed(Ground),
    /// The best answer to each of the opponent's first moves.
    Replies {
        /// The move before those, unless the opponent is to move.
        opening: Option<Move>,
        /// Each move with its answer, which is missing if the game is over.
        replies: Vec<(Move, Option<Move>)>,
        /// Whether those are all the moves.
        is_whole: bool,
    },
}

/// What to do at one position.
#[derive(Clone, Debug)]
pub struct Example {
    /// The position.
    pub position: Position,
    /// Its outcome.
    pub outcome: Outcome,
    /// A move that keeps a win or a draw.
    pub best_move: Option<Move>,
}

/// One of the independent games that a position is made of.
#[derive(Clone, Debug)]
pub struct Summand {
    /// The game on its own.
    pub position: Position,
    /// Its index, if it is an entry of the state's one list.
    pub entry: Option<usize>,
    /// Its Grundy value.
    pub value: Nimber,
}

/// A move, with the Grundy value of each part that it leaves.
#[derive(Clone, Debug)]
pub struct Valued {
    /// The move.
    pub made: Move,
    /// What it leaves.
    pub left: Position,
    /// For each part of that.
    pub values: Vec<Nimber>,
}

/// A move with the position after it.
#[derive(Clone, Debug)]
pub struct Played {
    /// The move.
    pub made: Move,
    /// What it leaves.
    pub left: Position,
    /// The one number of the state that it changes, if it changes just one. They count from 0, and grids row by row.
    pub cell: Option<usize>,
}

impl Played {
    /// `made`, which leads from `before` to `left`.
    pub fn new(before: &Position, made: Move, left: Position) -> Self {
        let cell = before.cells_changed_in(&left).filter(|cells| cells.len() == 1).map(|cells| cells[0]);
        Self { made, left, cell }
    }
}

/// The Grundy values of the smallest heaps.
#[derive(Clone, Debug)]
pub struct HeapValues {
    /// What a heap's size is called.
    pub name: String,
    /// From the size 0 up.
    pub values: Vec<Nimber>,
}
