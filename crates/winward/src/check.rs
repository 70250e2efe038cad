//! Checking rules and their hints, and whether all play ends.

use std::fmt;

use serde_json::json;
use winward_answer::Hint;
use winward_core::Limit;
use winward_render::check::Findings;
use winward_render::notation::spell_each;
use winward_render::words::limit_word;

use crate::error::Error;
use crate::options::Options;
use crate::setup::Setup;

/// Play that repeats a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The moves from the start to the position that repeats.
    pub lead: Vec<String>,
    /// The moves that lead back to it.
    pub moves: Vec<String>,
}

/// What checking found. Bad rules and false hints are errors instead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// Whether the players have the same moves and goals.
    pub impartial: bool,
    /// Whether all play from the start ends, if that is known.
    pub finite: Option<bool>,
    /// Play that does not end.
    pub cycle: Option<Cycle>,
    /// The hints that hold at every reachable position.
    pub proved: Vec<String>,
    /// The hints that held on every sample.
    pub assumes: Vec<String>,
    /// What cut the check short, if anything did.
    pub limit: Option<Limit>,
}

impl Setup {
    /// Tries the hints, plays through the game for errors, and finds whether all play ends.
    pub fn check(&self, options: &Options) -> Result<Check, Error> {
        let found = match self.position(options) {
            Err(Error::Limit(limit)) => winward_answer::Check { limit: Some(limit), ..Default::default() },
            position => winward_plan::check(&position?.typed, &options.0)?,
        };
        let written = |hints: Vec<Hint>| hints.into_iter().map(|hint| hint.0).collect();
        Ok(Check {
            impartial: self.games.iter().all(|game| game.rules.is_impartial()),
            finite: if found.cycle.is_some() { Some(false) } else { found.surely_ends.then_some(true) },
            cycle: found.cycle.map(|cycle| Cycle { lead: spell_each(&cycle.lead), moves: spell_each(&cycle.moves) }),
            proved: written(found.proved),
            assumes: written(found.assumes),
            limit: found.limit,
        })
    }
}

impl Check {
    /// The fields that `winward check --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        json!({
            "impartial": self.impartial,
            "finite": self.finite,
            "lead": self.cycle.as_ref().map(|cycle| &cycle.lead),
            "cycle": self.cycle.as_ref().map(|cycle| &cycle.moves),
            "proved": self.proved,
            "assumes": self.assumes,
            "limit": self.limit.map(limit_word),
        })
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let findings = Findings {
            impartial: self.impartial,
            surely_ends: self.finite == Some(true),
            cycle: self.cycle.as_ref().map(|cycle| [&cycle.lead[..], &cycle.moves]),
            proved: &self.proved,
            assumes: &self.assumes,
        };
        f.write_str(&findings.to_text())
    }
}
