//! The margins of games for points.
//!
//! A position's *margin* is how many more points than the opponent the player to move will gain from there on, when both
//! play as well as they can. It is the greatest that any move gives: the move's own gain, less the margin of the position
//! that it leaves; or plus that margin, if the same player moves again. Points that were gained earlier change every
//! choice by the same amount, so a position has one margin however it was reached.
//!
//! [`Table`] finds the margin of every position, and [`Search`] only as much as one answer needs.

mod bounds;
mod search;
mod table;
mod tiles;

use winward_core::{Budget, Game, Halt, Limit, Moves, Points, Step, TooManyPoints};

pub use self::search::Search;
pub use self::table::Table;
pub use self::tiles::Number;

/// Margins stay within this on either side, which leaves the outermost numbers free to serve as marks.
const GREATEST_MARGIN: i64 = i64::MAX - 2;

/// Why there is no margin.
#[derive(Debug)]
pub enum Stop {
    /// Play can lead from this position back to it, or to one that is equivalent.
    Cycle(Vec<u64>),
    /// The work was stopped early.
    Halt(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Halt(limit.into())
    }
}

impl From<TooManyPoints> for Stop {
    #[cold]
    fn from(fault: TooManyPoints) -> Self {
        Self::Halt(Halt::fault(fault))
    }
}

/// An engine for the margins of one game. What it has found stays from one question to the next, even after a limit.
pub trait Margins {
    /// The margin of `position`.
    fn margin(&mut self, position: &[u64]) -> Result<i64, Stop>;

    /// Whether the margin is at least `target`. That may be far cheaper to tell than what it is.
    fn reaches(&mut self, position: &[u64], target: i64) -> Result<bool, Stop> {
        Ok(self.margin(position)? >= target)
    }
}

/// The margins that some finished solve holds, by a way to the value of a canonical position there.
pub struct Known<'a>(pub &'a dyn Game, pub &'a dyn Fn(&[u64]) -> Result<Option<i64>, Halt>);

impl Margins for Known<'_> {
    fn margin(&mut self, position: &[u64]) -> Result<i64, Stop> {
        let mut key = position.to_vec();
        self.0.canonical(&mut key);
        let margin = self.1(&key)?.ok_or_else(|| Halt::Fault("the solve lacks a position that play reaches".into()))?;
        Ok(in_range(margin)?)
    }
}

/// What a move adds to the margin of the position that it leaves.
#[derive(Clone, Copy)]
struct Effect {
    /// The mover's gain less the opponent's.
    gain: i64,
    again: bool,
}

impl Effect {
    #[inline(always)]
    fn of(moves: &Moves, index: usize) -> Result<Self, Stop> {
        match moves.step(index) {
            Step::Beyond => Err(Limit::Horizon.into()),
            step => Ok(Self { gain: moves.gains(index).margin()?, again: step == Step::Again }),
        }
    }

    /// The move's margin, if the position that it leaves has the margin `next`.
    #[inline(always)]
    fn margin(self, next: i64) -> Result<i64, TooManyPoints> {
        in_range(self.gain.checked_add(if self.again { next } else { -next }).ok_or(TooManyPoints)?)
    }

    /// The move reaches `target` just if the next position reaches this, where the same player moves again; and
    /// otherwise just if it does not. Saturating changes neither, since no margin comes near the ends of the numbers.
    #[inline(always)]
    fn next_target(self, target: i64) -> i64 {
        if self.again { target.saturating_sub(self.gain) } else { self.gain.saturating_sub(target).saturating_add(1) }
    }
}

#[inline(always)]
fn in_range(margin: i64) -> Result<i64, TooManyPoints> {
    if (-GREATEST_MARGIN..=GREATEST_MARGIN).contains(&margin) { Ok(margin) } else { Err(TooManyPoints) }
}

/// Lists the moves of `position`, or returns its margin if play has ended there.
#[inline(always)]
fn expand(game: &dyn Game, position: &[u64], moves: &mut Moves) -> Result<Option<i64>, Stop> {
    moves.clear();
    match game.expand(position, moves)? {
        Some(_) => Ok(Some(in_range(moves.payoff().margin()?)?)),
        None => Ok(None),
    }
}

/// Finds the first move that keeps the margin, one position after the other, to the end of the game.
pub struct BestPlay<'a> {
    game: &'a dyn Game,
    position: Vec<u64>,
    margin: i64,
    moves: Moves,
    /// As the player who was first to move sees them.
    totals: Points,
    is_first_players_turn: bool,
    /// A search may have passed a cycle by. Brent's method finds it: this is the position at the last power of two.
    landmark: Vec<u64>,
    length: u64,
}

impl<'a> BestPlay<'a> {
    /// The play from `position`, which has this margin.
    pub fn new(game: &'a dyn Game, position: &[u64], margin: i64) -> Self {
        Self {
            game,
            position: position.to_vec(),
            margin,
            moves: Moves::new(game.words()),
            totals: Points::default(),
            is_first_players_turn: true,
            landmark: position.to_vec(),
            length: 0,
        }
    }

    /// Makes the next move and returns its place among the legal ones. At the end it pays the ending, and must not be
    /// called again.
    pub fn advance(&mut self, engine: &mut dyn Margins, budget: &Budget) -> Result<Option<usize>, Stop> {
        budget.check_at(self.length)?;
        if expand(self.game, &self.position, &mut self.moves)?.is_some() {
            self.add(self.moves.payoff())?;
            return Ok(None);
        }
        let place = self.first_best_move(engine)?;
        let Effect { gain, again } = Effect::of(&self.moves, place)?;
        self.add(self.moves.gains(place))?;
        self.margin = if again { self.margin - gain } else { gain - self.margin };
        self.is_first_players_turn ^= !again;
        self.position.copy_from_slice(self.moves.child(place));
        self.length += 1;
        if self.position == self.landmark {
            return Err(Stop::Cycle(self.position.clone()));
        } else if self.length.is_power_of_two() {
            self.landmark.clone_from(&self.position);
        }
        Ok(Some(place))
    }

    /// The points that were gained so far.
    pub fn totals(&self) -> Points {
        self.totals
    }

    fn add(&mut self, points: Points) -> Result<(), TooManyPoints> {
        self.totals = self.totals.plus(points.passed_on(self.is_first_players_turn))?;
        Ok(())
    }

    fn first_best_move(&self, engine: &mut dyn Margins) -> Result<usize, Stop> {
        // Some move keeps the margin, so the last needs no test.
        let last = self.moves.len() - 1;
        for place in 0..last {
            let effect = Effect::of(&self.moves, place)?;
            if engine.reaches(self.moves.child(place), effect.next_target(self.margin))? == effect.again {
                return Ok(place);
            }
        }
        Ok(last)
    }
}
