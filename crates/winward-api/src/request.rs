//! What a request may say.

use serde::Deserialize;
use winward::{Error, Goal, Options, Player, Rules, Setup};

/// The fields of all questions. Each reads those that it needs.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// The text of the rules, never a name or a path.
    pub(crate) rules: String,
    settings: Vec<(String, String)>,
    pub(crate) misere: bool,
    turn: Option<i64>,
    pub(crate) moves: Vec<String>,
    /// A name under which progress can be asked for.
    pub job: String,
    /// Seconds, up to the server's limit.
    pub time: Option<f64>,
    /// Megabytes, likewise.
    pub memory: Option<u32>,
    /// How many of the moves are made. The others are those that can be stepped to.
    pub(crate) at: Option<usize>,
    pub(crate) typed: String,
    pub(crate) certificate: String,
    pub(crate) approach: Option<String>,
    pub(crate) smith: bool,
    pub(crate) grundy: bool,
    pub(crate) value: bool,
    claim: Option<String>,
    free: Vec<String>,
    #[serde(rename = "where")]
    condition: Option<String>,
    any_length: bool,
    pub(crate) level: Option<String>,
    pub(crate) seed: u64,
}

impl Request {
    pub(crate) fn parsed(&self, options: &Options) -> Result<Rules, Error> {
        Rules::parse_within("rules", &self.rules, options)
    }

    /// The game before any move.
    pub(crate) fn start(&self, options: &Options) -> Result<Setup, Error> {
        let turn =
            Player::from_number(self.turn.unwrap_or(1)).ok_or_else(|| Error::input("the turn must be 1 or 2"))?;
        let mut setup = Setup::new(self.parsed(options)?).misere(self.misere).turn(turn);
        for (name, value) in &self.settings {
            setup = setup.set(name, value);
        }
        Ok(setup)
    }

    pub(crate) fn goal(&self) -> Goal {
        let mut goal = Goal::new().grundy(self.grundy).any_length(self.any_length);
        if let Some(condition) = &self.condition {
            goal = goal.condition(condition);
        }
        if let Some(claim) = &self.claim {
            goal = goal.claim(claim);
        }
        self.free.iter().fold(goal, Goal::free)
    }

    pub(crate) fn setup(&self, options: &Options) -> Result<Setup, Error> {
        Ok(self.start(options)?.after(&self.moves.join(" ")))
    }
}
