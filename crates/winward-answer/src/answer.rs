//! What can be asked about one position, and what is found.

use std::sync::Arc;

use num_traits::Zero;
use winward_core::{Budget, Lease, Limit, Outcome, Points};

use winward_values::Appraisal;
use winward_values::misere::Genus;
use winward_values::smith::Smith;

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
    /// What it is worth in any sum, too.
    pub theory: Option<Theory>,
    /// An argument that can be written down, where one comes about as cheaply as a search.
    pub argument: bool,
}

/// A way to tell what a game is worth in any sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theory {
    /// Conway's value; in misère play, the genus.
    Conway,
    /// Smith's Grundy value, which allows cycles.
    Smith,
}

/// What a game is worth by some [`Theory`].
#[derive(Clone, Debug)]
pub enum Assessment {
    /// In normal play.
    Value(Box<Appraisal>),
    /// In misère play.
    Genus(Genus),
    /// Where play can repeat.
    Smith(Smith),
}

impl Assessment {
    /// The value, if it is one of Conway's.
    pub fn appraisal(&self) -> Option<&Appraisal> {
        if let Self::Value(appraisal) = self { Some(appraisal) } else { None }
    }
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

    /// What it is worth in any sum, and the outcome.
    pub fn by(theory: Theory) -> Self {
        Self { theory: Some(theory), ..Self::default() }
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
    /// In a game for points, how far ahead the player to move ends. The points so far count.
    pub margin: Option<i64>,
}

impl Worth {
    /// Whether `judged` is among the best moves: it keeps the margin, or in a game without points a win or a draw.
    pub fn is_kept_by(&self, judged: &JudgedMove) -> bool {
        match judged.margin {
            Some(margin) => self.margin == Some(margin),
            None => self.outcome != Outcome::Lose && judged.outcome == Some(self.outcome),
        }
    }
}

impl From<Outcome> for Worth {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, remoteness: None, grundy: None, margin: None }
    }
}

impl From<Nimber> for Worth {
    fn from(value: Nimber) -> Self {
        let outcome = if value.is_zero() { Outcome::Lose } else { Outcome::Win };
        Self { grundy: Some(value), ..outcome.into() }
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
    /// In a game for points, how far ahead the player who makes it ends.
    pub margin: Option<i64>,
}

impl JudgedMove {
    /// A move whose remoteness is not known.
    pub fn new(made: Move, outcome: impl Into<Option<Outcome>>) -> Self {
        Self { made, outcome: outcome.into(), remoteness: None, margin: None }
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

/// A game for points, played to its end with the first of the best moves at each turn.
#[derive(Clone, Debug)]
pub struct BestPlay {
    /// The place of each move among the legal ones.
    pub places: Vec<usize>,
    /// The points at the end, with those so far.
    pub totals: Points,
}

/// What a pattern that fits smaller starts would say of a position whose outcome is unknown. It is no result.
#[derive(Clone, Debug)]
pub struct Guess {
    /// What it would say.
    pub outcome: Outcome,
    /// Where the mover loses, in the rules language.
    pub lose: String,
    /// The state variables that were varied. The others were as in the position, or followed from those by the rules.
    pub varied: Vec<String>,
    /// It fits wherever their numbers, each counted from its least value, add up to at most this.
    pub checked_to: u64,
}

/// What is known of a position. An empty field was not asked for, or is not known.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// What it is worth.
    pub worth: Option<Worth>,
    /// One move that keeps the margin, or else a win or a draw.
    pub best_move: Option<Move>,
    /// In a game for points, how play goes on. It is found only where one position is asked about, with some move.
    pub best_play: Option<BestPlay>,
    /// Each move.
    pub moves: Option<MoveList>,
    /// The outcomes of all positions that can be reached.
    pub census: Option<winward_core::Counts>,
    /// What it is worth in any sum. Positions that are worth the same may share it.
    pub assessment: Option<Arc<Assessment>>,
    /// Only if the worth is unknown.
    pub guess: Option<Guess>,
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

    /// In a game for points, the margin if it is known.
    pub fn margin(&self) -> Option<i64> {
        self.worth.as_ref()?.margin
    }

    /// All the best moves, if they are known.
    pub fn best_moves(&self) -> Option<Vec<&Move>> {
        let worth = self.worth.as_ref()?;
        let moves = &self.moves.as_ref()?.moves;
        let best = moves.iter().filter(|judged| worth.is_kept_by(judged));
        moves.iter().all(|judged| judged.outcome.is_some()).then(|| best.map(|judged| &judged.made).collect())
    }

    /// The same answer with these moves. The first of the best becomes the best move.
    #[must_use]
    pub fn with_moves(self, list: MoveList) -> Self {
        let is_best = |judged: &&JudgedMove| self.worth.as_ref().is_some_and(|worth| worth.is_kept_by(judged));
        let best_move = list.moves.iter().find(is_best).map(|judged| judged.made.clone());
        Self { best_move, moves: Some(list), ..self }
    }
}
