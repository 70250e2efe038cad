//! A position, to look at and to step through.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use winward_answer::{Move, Part};
use winward_core::{Outcome, Player};
use winward_lang::{Diagnostic, Value};
use winward_render::notation;
use winward_structure::symbolic::Wide;
use winward_verify::{Argument, Checked, Subject};

use crate::certificate::Certificate;
use crate::error::Error;
use crate::options::Options;
use crate::picture::Picture;
use crate::rules::Rules;

/// The legal moves that the error for an illegal one names, and the work that may go into finding them.
const MOVES_SUGGESTED: usize = 8;
const WORK_FOR_SUGGESTIONS: u64 = 1 << 12;

/// A position of a game, or of a sum of games.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) typed: winward_answer::Position,
    /// Only a setup's own position in one game has one.
    pub(crate) origin: Option<Arc<Origin>>,
}

// A position never changes. Its game caches facts about the rules, but stores each only once it is whole, so a panic
// leaves nothing half made. The compiler cannot see that through the cache's erased type.
impl UnwindSafe for Position {}
impl RefUnwindSafe for Position {}

/// How a setup came to its position.
#[derive(Debug)]
pub(crate) struct Origin {
    /// As a certificate describes it.
    pub(crate) subject: Subject,
    /// Whether the start goes beyond 64 bits, from where the checker follows no move.
    pub(crate) is_wide: bool,
    pub(crate) last_move: Option<Move>,
}

impl Position {
    pub(crate) fn new(typed: winward_answer::Position) -> Self {
        Self { typed, origin: None }
    }

    /// The certificate for an argument about this position or about its whole game, if one can describe that.
    pub(crate) fn certificate<A: Argument>(&self, argument: &Checked<A>) -> Option<Certificate> {
        let Origin { subject, is_wide, .. } = &**self.origin.as_ref()?;
        if A::IS_A_THEOREM {
            Some(Certificate::new(Subject { after: Vec::new(), ..subject.clone() }, argument))
        } else {
            (!is_wide).then(|| Certificate::new(subject.clone(), argument))
        }
    }

    /// The rules; in a sum, those of the first part.
    pub fn rules(&self) -> Rules {
        Rules(Arc::clone(self.typed.rules()))
    }

    /// The player to move.
    pub fn mover(&self) -> Player {
        self.typed.mover()
    }

    /// What a player is called: as in the first part that names the players, or else "player 1" or "player 2".
    pub fn player_name(&self, player: Player) -> String {
        self.typed.player_name(player)
    }

    /// For each part, the name and value of each state variable. A game that is no sum has one part. A number beyond 64
    /// bits is given as the nearest that fits; [`Position::values_json`] has it in full.
    pub fn values(&self) -> Vec<Vec<(String, Value)>> {
        let values = |part: &Part| match part.plain() {
            Some(game) => game.start().state.clone(),
            None => part.widened().state.iter().map(Wide::saturated).collect(),
        };
        self.typed.parts().iter().map(|part| names(part).zip(values(part)).collect()).collect()
    }

    /// The same as a list of objects, with numbers of any length.
    pub fn values_json(&self) -> serde_json::Value {
        let object = |part: &Part| -> serde_json::Map<_, _> {
            names(part).zip(part.widened().state.iter().map(notation::value_json)).collect()
        };
        self.typed.parts().iter().map(object).collect()
    }

    /// The outcome for the player to move, if the game is over.
    pub fn ending(&self, options: &Options) -> Result<Option<Outcome>, Error> {
        Ok(self.typed.ending(options.budget())?)
    }

    /// In a game for points, those of player 1 and of player 2 so far. Once the game is over, what its ending pays counts.
    pub fn points(&self, options: &Options) -> Result<Option<[i64; 2]>, Error> {
        let points = self.typed.final_points(options.budget())?.unwrap_or(self.typed.points());
        let points = points.passed_on(self.mover() == Player::First);
        Ok(self.typed.rules().is_for_points().then_some([points.mover, points.other]))
    }

    /// The spelling of each legal move, in order, with the position that it leads to. A finished game has none.
    pub fn moves(&self, options: &Options) -> Result<Vec<(String, Self)>, Error> {
        let moves = self.typed.first_moves(usize::MAX, options.budget())?;
        Ok(moves.into_iter().map(|(made, next)| (notation::spell(&made), Self::new(next))).collect())
    }

    /// The first `most` legal moves on one line, with `…` if there are more.
    pub fn some_moves(&self, most: usize, options: &Options) -> Result<String, Error> {
        let moves = self.typed.first_moves(most.saturating_add(1), options.budget())?;
        let mut spelt = notation::spell_each(moves.iter().take(most).map(|(made, _)| made));
        if moves.len() > most {
            spelt.push("…".to_owned());
        }
        Ok(spelt.join(", "))
    }

    /// The position on one line.
    pub fn one_line(&self) -> String {
        notation::one_line(&self.typed)
    }

    /// The position after the move that is spelt so, such as `take(3)`.
    pub fn play(&self, spelt: &str, options: &Options) -> Result<Self, Error> {
        Ok(self.play_spelt(spelt, options)?.1)
    }

    /// The same, with the move.
    pub(crate) fn play_spelt(&self, spelt: &str, options: &Options) -> Result<(Move, Self), Error> {
        let made = self.typed.read_move(spelt, options.budget())?;
        let next = self.typed.play(&made, options.budget())?.ok_or_else(|| self.illegal(spelt, options))?;
        Ok((made, Self::new(next)))
    }

    fn illegal(&self, spelt: &str, options: &Options) -> Diagnostic {
        let diagnostic = Diagnostic::new(format!("`{spelt}` is not a legal move at {}", self.one_line()));
        match self.some_moves(MOVES_SUGGESTED, &options.clone().work(WORK_FOR_SUGGESTIONS)) {
            Ok(legal) if legal.is_empty() => diagnostic.with_help("the game is over"),
            Ok(legal) => diagnostic.with_help(format!("the legal moves are {legal}")),
            Err(_) => diagnostic,
        }
    }

    /// The spelling of what a person typed. The move's name may be left out if only one has that many choices, and so
    /// may the brackets; a row and a column may be typed as on a chessboard, `b2` for `(1, 1)`.
    pub fn understand(&self, typed: &str) -> String {
        self.typed.understand(typed)
    }

    /// The position as its rules show it.
    pub fn picture(&self, options: &Options) -> Result<Picture, Error> {
        Ok(Picture(winward_render::picture::of_position(&self.typed, options.budget())?))
    }

    /// The first `most` moves, each with its place on [`Position::picture`] if it has one of its own: the middle of what
    /// a player points at to make it, such as a cell, a domino or the first coin that goes.
    pub fn targets(&self, most: usize, options: &Options) -> Result<Vec<(String, Option<(f64, f64)>)>, Error> {
        let mut board = winward_render::picture::Board::new(&self.typed, &[], 0, options.budget())?;
        let controls = board.controls(&self.typed, most, options.budget())?;
        let targets = board.targets(&controls);
        Ok(controls.into_iter().map(|control| control.spelling).zip(targets).collect())
    }
}

fn names(part: &Part) -> impl Iterator<Item = String> {
    part.rules().states.iter().map(|state| state.name.clone())
}

/// Each state variable, with grids as boards.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&notation::in_full(&self.typed))
    }
}
