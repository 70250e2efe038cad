//! Strategies: checking a declared one against every reply, and finding one that a person can follow.

use std::fmt;

use serde_json::json;
use winward_answer::Chosen;
use winward_answer::strategy::{Recipe, Sought, Trial};
use winward_core::{Limit, Outcome, Player};
use winward_lang::{Diagnostic, nearest, tree};
use winward_render::notation::spell_each;
use winward_render::strategy as sentences;
use winward_render::words::limit_word;

use crate::certificate::Certificate;
use crate::error::Error;
use crate::options::Options;
use crate::position::Position;
use crate::proof::Status;
use crate::setup::Setup;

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
        let declared = self.declared(name)?;
        self.single("strategy")?;
        if self.rules().0.has_split() {
            return Err(Error::input(
                "a declared strategy cannot say which part of a sum to move in, so it needs a game without `split`",
            ));
        }
        Strategy::unless_limited(|| {
            let position = self.position(options)?;
            let game = position.typed.parts()[0].plain().ok_or(Limit::Size)?;
            let last_move =
                match position.origin.as_ref().and_then(|origin| origin.last_move.as_ref()).map(|made| &made.chosen) {
                    Some(Chosen::Plain(chosen)) => Some(chosen),
                    Some(Chosen::Wide(_)) => return Err(Limit::Size.into()),
                    None => None,
                };
            Ok(match winward_plan::try_strategy(game, declared, last_move, with_certificate, &options.0)? {
                Trial::Holds(strategy) => Strategy::view(&strategy, &position, name),
                Trial::Fails(defeat, line) => Strategy {
                    status: Status::Refuted,
                    player: Some(declared.player),
                    kind: Some(Kind::Declared),
                    summary: sentences::defeat(name, defeat, line.len()),
                    line: Some(spell_each(&line)),
                    ..Strategy::unknown()
                },
            })
        })
    }

    fn declared(&self, name: &str) -> Result<&tree::Strategy, Diagnostic> {
        let strategies = &self.rules().0.strategies;
        strategies.iter().find(|strategy| strategy.name == name).ok_or_else(|| {
            let names: Vec<&str> = strategies.iter().map(|strategy| &*strategy.name).collect();
            let help = match nearest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if names.is_empty() => "without a name, a strategy is found".to_owned(),
                None => format!("it declares {}", names.join(", ")),
            };
            Diagnostic::new(format!("the game declares no strategy called `{name}`")).with_help(help)
        })
    }

    /// Finds a strategy for whoever can force the better result; in a draw, for the player to move.
    pub fn find_strategy(&self, options: &Options) -> Result<Strategy, Error> {
        Strategy::unless_limited(|| {
            let position = self.position(options)?;
            Ok(match winward_plan::find_strategy(&position.typed, &options.0)? {
                Sought::Found(strategy) => Strategy::view(&strategy, &position, ""),
                Sought::OnlyTheResult { player, guarantee, limit } => Strategy {
                    summary: sentences::only_the_result(position.typed.rules(), player, guarantee),
                    limit: Some(limit),
                    ..Strategy::unknown()
                },
            })
        })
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

    fn unless_limited(find: impl FnOnce() -> Result<Self, Error>) -> Result<Self, Error> {
        match find() {
            Err(Error::Limit(limit)) => Ok(Self { limit: Some(limit), ..Self::unknown() }),
            other => other,
        }
    }

    /// `name` is that of a declared strategy.
    fn view(typed: &winward_answer::strategy::Strategy, position: &Position, name: &str) -> Self {
        let (kind, certificate) = match &typed.recipe {
            Recipe::Mirror(mirror) => (Kind::Mirror, position.certificate(mirror)),
            Recipe::Trees(trees, _) => (Kind::Pairing, position.certificate(trees)),
            Recipe::Pairing(pairing, _) => (Kind::Pairing, position.certificate(pairing)),
            Recipe::Formula(theorem, _) => (Kind::Formula, position.certificate(theorem)),
            Recipe::GrundyValues(_) => (Kind::Formula, None),
            Recipe::Table(table) => (Kind::Table, position.certificate(table)),
            Recipe::Declared(table) => (Kind::Declared, table.as_ref().and_then(|table| position.certificate(table))),
        };
        Self {
            status: Status::Proved,
            player: Some(typed.player),
            guarantee: Some(typed.guarantee),
            kind: Some(kind),
            summary: sentences::summary(typed, position.typed.rules(), name),
            steps: sentences::steps(&typed.recipe),
            certificate,
            assumes: typed.assumes.iter().map(|hint| hint.0.clone()).collect(),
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
        let line = self.line.as_deref().unwrap_or_default();
        f.write_str(&sentences::to_text(&self.summary, line, &self.steps, &self.assumes))
    }
}
