//! Strategies, found or declared.

use std::sync::Arc;

use winward_core::{Limit, Outcome, Player};
use winward_verify::Checked;
use winward_verify::boards::{Mirror, Pairing, StrategyTable, Trees};
use winward_verify::theorem::Theorem;

use crate::{Hint, Move};

/// A strategy that holds against every reply.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// Who follows it.
    pub player: Player,
    /// The least that it gets that player: a win or a draw.
    pub guarantee: Outcome,
    /// What to do.
    pub recipe: Recipe,
    /// The hints, tried on samples only, that show that nobody can do better.
    pub assumes: Vec<Hint>,
}

/// What a player needs to know to follow a strategy.
#[derive(Clone, Debug)]
pub enum Recipe {
    /// Answer each move with its image.
    Mirror(Arc<Checked<Mirror>>),
    /// Keep two trees whole. With each comes the move that claims each of its links.
    Trees(Arc<Checked<Trees>>, Vec<Vec<Move>>),
    /// Answer each move with its partner. With each pair come the moves that claim its cells.
    Pairing(Arc<Checked<Pairing>>, Vec<Vec<Move>>),
    /// Move to where the theorem's formula holds, beginning with this move.
    Formula(Arc<Checked<Theorem>>, Option<Move>),
    /// Leave parts whose Grundy values add up to 0, beginning with this move.
    GrundyValues(Option<Move>),
    /// Look the position up.
    Table(Checked<StrategyTable>),
    /// Follow the rules' own strategy. The table of its moves is there if it was asked for, and passes on its own.
    Declared(Option<Checked<StrategyTable>>),
}

/// What came of looking for a strategy.
#[derive(Clone, Debug)]
pub enum Sought {
    /// It was found.
    Found(Box<Strategy>),
    /// What the better-placed player can force is known, but a limit hid how.
    OnlyTheResult {
        /// That player.
        player: Player,
        /// A win or a draw.
        guarantee: Outcome,
        /// The limit.
        limit: Limit,
    },
}

impl From<Strategy> for Sought {
    fn from(strategy: Strategy) -> Self {
        Self::Found(Box::new(strategy))
    }
}

/// What playing a declared strategy against every reply showed.
#[derive(Clone, Debug)]
pub enum Trial {
    /// No reply beats it.
    Holds(Box<Strategy>),
    /// It fails in this way, and this is a shortest play that shows it.
    Fails(Defeat, Vec<Move>),
}

/// How a strategy fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defeat {
    /// The game ends, and it has lost.
    Loses,
    /// It names no legal move.
    HasNoMove,
    /// Play goes on for ever, which the opponent wins.
    LosesEndlessPlay,
}
