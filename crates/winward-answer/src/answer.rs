//! What can be asked about one position, and what is found.

use std::sync::Arc;

use num_traits::Zero;
use winward_core::{Budget, Lease, Limit, Outcome};

use crate::{Evidence, Move};

/// A Grundy value.
pub type Nimber = num_bigint::BigUint;

/// What to find out. The default is the outcome alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// About the moves.
    pub moves: MovesWanted,
    /// About the play that follows.
    pub depth: Depth,
    /// The Grundy value too.
    pub grundy: bool,
    /// An argument that can be written down, where one comes about as cheaply as a search.
    pub argument: bool,
}

/// How much is wanted of a position's moves, from the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MovesWanted {
    /// Nothing.
    #[default]
    Nothing,
    /// One that keeps a win or a draw, unless the cheapest argument names none.
    OneIfNamed,
    /// One, whatever it takes.
    One,
    /// The outcome of each.
    Each,
}

/// How much is wanted of the play that follows a position, from the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Who wins.
    #[default]
    Outcome,
    /// In how many moves.
    Remoteness,
    /// And the outcomes of all positions that can be reached.
    Census,
}

impl Wanted {
    /// The outcome, and this much of the moves.
    pub fn moves(moves: MovesWanted) -> Self {
        Self { moves, ..Self::default() }
    }

    /// The Grundy value, and this much of the moves.
    pub fn grundy(moves: MovesWanted) -> Self {
        Self { grundy: true, ..Self::moves(moves) }
    }
}

/// What a position is worth to the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worth {
    /// Who wins.
    pub outcome: Outcome,
    /// The number of moves to the end when the winner hurries and the loser delays, if it was asked for. A draw and a
    /// win by endless play have none.
    pub remoteness: Option<u64>,
    /// The Grundy value, if it was asked for.
    pub grundy: Option<Nimber>,
}

impl From<Outcome> for Worth {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, remoteness: None, grundy: None }
    }
}

impl From<Nimber> for Worth {
    fn from(value: Nimber) -> Self {
        let outcome = if value.is_zero() { Outcome::Lose } else { Outcome::Win };
        Self { outcome, remoteness: None, grundy: Some(value) }
    }
}

/// A legal move and what it is worth.
#[derive(Clone, Debug)]
pub struct JudgedMove {
    /// The move.
    pub made: Move,
    /// The outcome for the player who makes it, if that is known.
    pub outcome: Option<Outcome>,
    /// The number of moves to the end, this one included, if that was found.
    pub remoteness: Option<u64>,
}

impl JudgedMove {
    /// A move whose remoteness is not known.
    pub fn new(made: Move, outcome: Outcome) -> Self {
        Self { made, outcome: Some(outcome), remoteness: None }
    }
}

/// A position's moves, in order.
#[derive(Clone, Debug)]
pub struct MoveList {
    /// The moves.
    pub moves: Vec<JudgedMove>,
    /// False where they are too many to list. The list then holds all that keep a win or a draw.
    pub is_whole: bool,
    /// The memory that is set aside for them, since a table holds many such lists at once.
    _lease: Arc<Lease>,
}

impl MoveList {
    /// It fails if the moves do not fit in the memory that is left.
    pub fn new(mut moves: Vec<JudgedMove>, is_whole: bool, budget: &Budget) -> Result<Self, Limit> {
        const BYTES_FOR_THE_CHOICES: usize = 48;
        moves.shrink_to_fit();
        let lease = budget.lease(moves.len() * (size_of::<JudgedMove>() + BYTES_FOR_THE_CHOICES))?;
        Ok(Self { moves, is_whole, _lease: Arc::new(lease) })
    }
}

/// What is known of a position. An empty field was not asked for, or is not known.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// What it is worth.
    pub worth: Option<Worth>,
    /// One move that keeps a win or a draw.
    pub best_move: Option<Move>,
    /// Each move.
    pub moves: Option<MoveList>,
    /// The outcomes of all positions that can be reached.
    pub census: Option<winward_core::Counts>,
    /// What all this rests on.
    pub evidence: Option<Evidence>,
    /// What left a part of the question open, if anything did.
    pub limit: Option<Limit>,
}

impl Answer {
    /// The worth alone.
    pub fn new(worth: impl Into<Worth>, evidence: Evidence) -> Self {
        Self { worth: Some(worth.into()), evidence: Some(evidence), ..Self::default() }
    }

    /// Nothing is known, because of `limit`.
    pub fn unknown(limit: Limit) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }

    /// Who wins, if that is known.
    pub fn outcome(&self) -> Option<Outcome> {
        self.worth.as_ref().map(|worth| worth.outcome)
    }

    /// The worth, or the limit that hides it.
    pub fn known_worth(&self) -> Result<&Worth, Limit> {
        self.worth.as_ref().ok_or(self.limit.unwrap_or(Limit::Horizon))
    }

    /// All moves that keep a win or a draw, if they are known.
    pub fn best_moves(&self) -> Option<Vec<&Move>> {
        let outcome = self.outcome()?;
        let moves = &self.moves.as_ref()?.moves;
        let best = moves.iter().filter(|judged| outcome != Outcome::Lose && judged.outcome == Some(outcome));
        moves.iter().all(|judged| judged.outcome.is_some()).then(|| best.map(|judged| &judged.made).collect())
    }

    /// The same answer with these moves. The first that keeps a win or a draw becomes the best move.
    #[must_use]
    pub fn with_moves(self, list: MoveList) -> Self {
        let keeps = |judged: &&JudgedMove| judged.outcome > Some(Outcome::Lose) && judged.outcome == self.outcome();
        let best_move = list.moves.iter().find(keeps).map(|judged| judged.made.clone());
        Self { best_move, moves: Some(list), ..self }
    }
}
