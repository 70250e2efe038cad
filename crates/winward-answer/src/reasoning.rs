//! The steps of an explanation. Each holds computed facts, and no words.

use std::sync::Arc;

use winward_core::{Limit, Outcome, Points};
use winward_verify::Checked;
use winward_verify::theorem::Theorem;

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
    /// A theorem, with the conditions that prove it.
    Theorem(Arc<Checked<Theorem>>),
    /// The move to make from one heap of each remainder.
    ByRemainder {
        /// What the heap is divided by.
        modulus: i64,
        /// Each size, and what to do there.
        heaps: Vec<(i64, Example)>,
    },
    /// The move to make from this position and from some that follow it.
    Examples(Vec<Example>),
    /// The Grundy value as the least that no option has.
    Mex {
        /// The value.
        value: Nimber,
        /// The first moves, with what each leaves and the value of that.
        options: Vec<(Move, Position, Nimber)>,
        /// Whether those are all the moves.
        is_whole: bool,
    },
    /// The values of a sum's parts in binary columns.
    Columns {
        /// Those of the position.
        before: Vec<Summand>,
        /// If it is won, the winning move and the parts after it.
        after: Option<(Move, Vec<Summand>)>,
    },
    /// A mirror, a pairing or stealing.
    Argument(Ground),
    /// How that argument meets one move.
    Response {
        /// The play up to and including the opponent's move.
        line: Vec<Move>,
        /// The answer to it.
        response: Move,
        /// The position after that.
        result: Position,
    },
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
