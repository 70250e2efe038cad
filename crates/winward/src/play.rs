//! A computer player, and the review of a game.

use std::time::Duration;

use winward_core::{Outcome, Player};
use winward_render::notation::spell;

use crate::error::Error;
use crate::options::Options;
use crate::position::Position;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// At random, but it takes a win that is on offer.
    Easy,
    /// It also avoids handing over such a win, and plays every other move perfectly.
    Medium,
    /// It wins as fast, and loses as slowly, as it can; or it gains as many points.
    Perfect,
}

/// A move that the computer chose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// How it is written.
    pub spelling: String,
    /// What the position is worth to the player to move; nothing if the computer did not look, or cannot be sure.
    pub outcome: Option<Outcome>,
    /// Likewise the margin, in a game for points.
    pub margin: Option<i64>,
}

/// A move that made the outcome or the margin worse for the player who made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Which move of the game it was, from 1.
    pub number: usize,
    /// Who made it.
    pub player: Player,
    /// The move.
    pub played: String,
    /// What the position was worth before it, and after.
    pub outcomes: [Outcome; 2],
    /// In a game for points, the margins.
    pub margins: Option<[i64; 2]>,
    /// A move that would have kept that.
    pub better: Option<String>,
}

impl Position {
    /// The computer's move, unless the game is over. It thinks for at most about `patience`; `seed` settles any chance.
    pub fn choose(
        &self,
        level: Level,
        patience: Duration,
        seed: u64,
        options: &Options,
    ) -> Result<Option<Choice>, Error> {
        let level = match level {
            Level::Easy => winward_plan::Level::Easy,
            Level::Medium => winward_plan::Level::Medium,
            Level::Perfect => winward_plan::Level::Perfect,
        };
        let choice = winward_plan::choose(&self.typed, level, patience, seed, &options.0)?;
        Ok(choice.map(|choice| Choice {
            spelling: spell(&choice.made),
            outcome: choice.outcome,
            margin: choice.margin,
        }))
    }

    /// The mistakes among `moves`, played from here. A move that cannot be judged within `patience` is passed over.
    /// The second result is whether all were judged.
    pub fn review(
        &self,
        moves: &[String],
        patience: Duration,
        options: &Options,
    ) -> Result<(Vec<Mistake>, bool), Error> {
        let mut position = self.clone();
        let mut positions = vec![self.typed.clone()];
        for played in moves {
            position = position.play(played, options)?;
            positions.push(position.typed.clone());
        }
        let (mistakes, is_whole) = winward_plan::review(&positions, patience, &options.0)?;
        let view = |winward_plan::Mistake { index, player, outcomes, margins, better }| Mistake {
            number: index + 1,
            player,
            played: moves[index].clone(),
            outcomes,
            margins,
            better: better.as_ref().map(spell),
        };
        Ok((mistakes.into_iter().map(view).collect(), is_whole))
    }
}
