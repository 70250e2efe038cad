//! What a request may say.

use serde::Deserialize;
use winward::{Error, Options, Player, Rules, Setup};

/// The fields of all questions. Each reads those that it needs.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Request {
    /// The text of the rules, never a name or a path.
    pub(crate) rules: String,
    settings: Vec<(String, String)>,
    misere: bool,
    turn: Option<i64>,
    pub(crate) moves: Vec<String>,
    /// A name under which progress can be asked for.
    pub(crate) job: String,
    /// Seconds, up to the server's limit.
    pub(crate) time: Option<f64>,
    pub(crate) grundy: bool,
    pub(crate) value: bool,
    pub(crate) claim: Option<String>,
    pub(crate) free: Vec<String>,
    #[serde(rename = "where")]
    pub(crate) condition: Option<String>,
    pub(crate) any_length: bool,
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

    pub(crate) fn setup(&self, options: &Options) -> Result<Setup, Error> {
        Ok(self.start(options)?.after(&self.moves.join(" ")))
    }
}
