//! Strategies: checking a declared one against every reply, and finding one that a person can follow.

mod declared;
mod find;
mod table;

use std::fmt;

use serde_json::json;
use winward_lang::{Diagnostic, Instance, nearest};

use crate::solve::limit_word;
use crate::{Certificate, Error, Limit, Options, Outcome, Player, Position, Setup, Status};

/// The steps that the text shows. The JSON has them all.
const MOST_SHOWN: usize = 40;

/// How a strategy is stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It is declared in the rules.
    Declared,
    /// Answer each move with its image.
    Mirror,
    /// Answer each move with its partner.
    Pairing,
    /// Move to where a formula holds.
    Formula,
    /// Look the position up.
    Table,
}

impl Kind {
    /// Its name, in lower case.
    pub fn word(self) -> &'static str {
        ["declared", "mirror", "pairing", "formula", "table"][self as usize]
    }
}

/// A strategy and what it is worth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// Whether it holds against every reply.
    pub status: Status,
    /// Who follows it.
    pub player: Option<Player>,
    /// The least that it gets that player: a win or a draw.
    pub guarantee: Option<Outcome>,
    /// How it is stated.
    pub kind: Option<Kind>,
    /// What it achieves, or how it fails, in a sentence.
    pub summary: String,
    /// What a player needs besides to follow it: pairs, or rows of a table.
    pub steps: Vec<String>,
    /// A shortest play that beats it.
    pub line: Option<Vec<String>>,
    /// The proof.
    pub certificate: Option<Certificate>,
    /// The hints that were used after being tried on samples only. A certificate never rests on them.
    pub assumes: Vec<String>,
    /// What left the status unknown.
    pub limit: Option<Limit>,
}

impl Setup {
    /// Plays the strategy that the rules declare under `name` against every reply.
    pub fn check_strategy(&self, name: &str, with_certificate: bool, options: &Options) -> Result<Strategy, Error> {
        let strategies = &self.rules().0.strategies;
        let Some(strategy) = strategies.iter().find(|strategy| strategy.name == name) else {
            let names = || strategies.iter().map(|strategy| &*strategy.name);
            let known = if strategies.is_empty() {
                "without a name, a strategy is found".to_owned()
            } else {
                format!("it declares {}", names().collect::<Vec<_>>().join(", "))
            };
            let help = nearest(name, names()).map_or(known, |near| format!("did you mean `{near}`?"));
            return Err(Diagnostic::new(format!("the game declares no strategy called `{name}`"))
                .with_help(help)
                .into());
        };
        if self.rules().0.has_split() {
            return Err(Error::input(
                "a declared strategy cannot say which part of a sum to move in, so it needs a game without `split`",
            ));
        }
        self.with_one_game(options, |position, instance| {
            declared::check(position, instance, strategy, with_certificate, options)
        })
    }

    /// Finds a strategy for whoever can force the better result; in a draw, for the player to move.
    pub fn find_strategy(&self, options: &Options) -> Result<Strategy, Error> {
        self.with_one_game(options, |position, instance| find::find(position, instance, options))
    }

    fn with_one_game(
        &self,
        options: &Options,
        work: impl FnOnce(&Position, &Instance) -> Result<Strategy, Error>,
    ) -> Result<Strategy, Error> {
        self.single("strategy")?;
        let found = self.position(options).and_then(|position| match position.single() {
            Some(instance) => work(&position, instance),
            None => find::by_values(&position, options),
        });
        match found {
            Err(Error::Limit(limit)) => Ok(Strategy { limit: Some(limit), ..Strategy::unknown() }),
            other => other,
        }
    }
}

impl Strategy {
    fn unknown() -> Self {
        Self {
            status: Status::Unknown,
            player: None,
            guarantee: None,
            kind: None,
            summary: "Unknown.".into(),
            steps: Vec::new(),
            line: None,
            certificate: None,
            assumes: Vec::new(),
            limit: None,
        }
    }

    fn proved(player: Player, guarantee: Outcome, kind: Kind, summary: String) -> Self {
        Self {
            status: Status::Proved,
            player: Some(player),
            guarantee: Some(guarantee),
            kind: Some(kind),
            summary,
            ..Self::unknown()
        }
    }

    /// The fields that `winward strategy --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        json!({
            "status": self.status.word(),
            "player": self.player.map(Player::number),
            "guarantee": self.guarantee.map(Outcome::word),
            "kind": self.kind.map(Kind::word),
            "summary": self.summary,
            "steps": self.steps,
            "line": self.line,
            "assumes": self.assumes,
            "limit": self.limit.map(limit_word),
        })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        self.line.iter().filter(|line| !line.is_empty()).try_for_each(|line| write!(f, "\n  {}", line.join(" ")))?;
        self.steps.iter().take(MOST_SHOWN).try_for_each(|step| write!(f, "\n  {step}"))?;
        self.steps
            .len()
            .checked_sub(MOST_SHOWN + 1)
            .iter()
            .try_for_each(|more| write!(f, "\n  … and {} more, which --json lists", more + 1))?;
        let assumed =
            |hint| write!(f, "\nThat neither player can do better assumes `{hint}`, which held on every sample.");
        self.assumes.iter().try_for_each(assumed)
    }
}

fn verb(guarantee: Outcome) -> &'static str {
    if guarantee == Outcome::Win { "wins" } else { "never loses" }
}
