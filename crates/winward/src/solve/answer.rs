//! The answer for one position, as data, JSON and text.

use std::fmt;

use serde_json::json;

use crate::{Ask, Counts, Limit, Outcome, Position};

/// The kind of argument that an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// Positions were listed.
    Search,
    /// A theorem for every size.
    Theorem,
    /// A proved period.
    Period,
    /// One player mirrors the other.
    Mirror,
    /// A winning strategy for the opponent could be stolen.
    Stealing,
    /// One player answers each move with its partner.
    Pairing,
}

impl Basis {
    fn reason(self) -> Option<&'static str> {
        match self {
            Self::Theorem => Some("This follows from a theorem for all sizes, which was proved from the rules."),
            Self::Period => Some("This follows from the period of the Grundy values, which was proved."),
            _ => None,
        }
    }

    /// Its name, in lower case.
    pub fn word(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Theorem => "theorem",
            Self::Period => "period",
            Self::Mirror => "mirror",
            Self::Stealing => "stealing",
            Self::Pairing => "pairing",
        }
    }
}

/// A legal move and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JudgedMove {
    /// How it is written.
    pub spelling: String,
    /// The outcome for the player who makes it, if that is known.
    pub outcome: Option<Outcome>,
    /// The number of moves to the end, this one included, if that was found.
    pub remoteness: Option<u64>,
}

/// What is known of a position. An empty field was not asked for, or is not known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The outcome for the player to move.
    pub outcome: Option<Outcome>,
    /// One move that keeps a win or a draw.
    pub chosen: Option<String>,
    /// The kind of argument.
    pub basis: Option<Basis>,
    /// The engine that ran.
    pub engine: Option<&'static str>,
    /// Whether native code ran.
    pub native: bool,
    /// Every legal move.
    pub moves: Option<Vec<JudgedMove>>,
    /// The number of moves to the end when the winner hurries and the loser delays. A draw and a win by endless play
    /// have none.
    pub remoteness: Option<u64>,
    /// The Grundy value, if it fits in 64 bits. The JSON and the text give it at any length.
    pub grundy: Option<u64>,
    pub(crate) large_grundy: Option<String>,
    /// False where the moves are too many to list, so that `moves` holds all that win and may leave out others.
    pub lists_every_move: bool,
    /// The argument, if it was asked for and its basis has one.
    pub certificate: Option<crate::Certificate>,
    /// The argument in words, where it needs no search.
    pub argument: Option<String>,
    /// The outcomes of all reachable positions.
    pub counts: Option<Counts>,
    /// The hints that were used after being tried on samples only.
    pub assumes: Vec<String>,
    /// What left a part of the question open, if anything did.
    pub limit: Option<Limit>,
    /// The position, if it could be evaluated.
    pub position: Option<Position>,
    pub(crate) ask: Ask,
}

pub(crate) fn outcome_word(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unknown", Outcome::word)
}

pub(crate) fn limit_word(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Horizon => "horizon",
        Limit::Size => "size",
        Limit::Work => "work",
        Limit::Method => "method",
        _ => "interrupted",
    }
}

/// A whole number of any length.
pub(crate) fn number_json(digits: &str) -> serde_json::Value {
    digits.parse().unwrap_or_default()
}

fn counts_json(counts: Counts) -> serde_json::Value {
    json!({"win": counts.win, "lose": counts.lose, "draw": counts.draw})
}

impl Answer {
    /// An answer with nothing in it yet.
    pub(crate) fn blank(ask: Ask) -> Self {
        let (outcome, chosen, basis, engine, moves, remoteness, counts, limit, position) = Default::default();
        Self {
            outcome,
            chosen,
            basis,
            engine,
            native: false,
            grundy: None,
            large_grundy: None,
            lists_every_move: true,
            certificate: None,
            argument: None,
            moves,
            remoteness,
            counts,
            assumes: Vec::new(),
            limit,
            position,
            ask,
        }
    }

    pub(crate) fn unknown(ask: Ask, limit: Limit) -> Self {
        Self { limit: Some(limit), ..Self::blank(ask) }
    }

    /// The spellings of all moves that keep a win or a draw, if they are known.
    pub fn best(&self) -> Option<Vec<&str>> {
        let outcome = self.outcome?;
        let moves = self.moves.as_ref()?;
        let best = moves.iter().filter(|judged| outcome != Outcome::Lose && judged.outcome == Some(outcome));
        moves.iter().all(|judged| judged.outcome.is_some()).then(|| best.map(|judged| &*judged.spelling).collect())
    }

    /// The fields that `winward solve --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json = json!({
            "outcome": outcome_word(self.outcome),
            "move": self.chosen,
            "basis": self.basis.map(Basis::word),
            "argument": self.argument,
        "engine": self.engine,
            "native": self.native,
            "mover": self.position.as_ref().map(|position| position.mover().number()),
            "assumes": self.assumes,
            "limit": self.limit.map(limit_word),
        });
        if self.ask.moves {
            let entry = |judged: &JudgedMove| json!({"move": judged.spelling, "outcome": outcome_word(judged.outcome)});
            json["moves"] = json!(
                self.moves
                    .as_ref()
                    .filter(|_| self.lists_every_move)
                    .map(|moves| moves.iter().map(entry).collect::<Vec<_>>())
            );
            json["best"] = json!(self.best());
        }
        if self.ask.grundy {
            json["grundy"] = self.grundy_text().map_or(json!(null), |digits| number_json(&digits));
        }
        if self.ask.remoteness {
            json["remoteness"] = json!(self.remoteness);
        }
        if self.ask.all {
            json["positions"] = json!(self.counts.map(|counts| counts.total()));
            json["counts"] = json!(self.counts.map(counts_json));
        }
        json
    }

    fn grundy_text(&self) -> Option<String> {
        self.grundy.map(|value| value.to_string()).or(self.large_grundy.clone())
    }

    /// One sentence that says who wins, and by which move.
    pub fn verdict(&self) -> String {
        let named = self.position.as_ref().map(|position| (position.rules(), position.mover()));
        let subject = match named.filter(|(rules, _)| !rules.is_impartial() || rules.0.players.is_some()) {
            Some((rules, mover)) => format!("The player to move ({})", rules.player_name(mover)),
            None => "The player to move".to_owned(),
        };
        let soon = match self.remoteness {
            Some(0) => ": the game is over".to_owned(),
            Some(moves) => format!(" in {}", counted(moves, "move")),
            None => String::new(),
        };
        let by = self.chosen.as_ref().map_or(String::new(), |chosen| format!(", by {chosen}"));
        match self.outcome {
            Some(Outcome::Win) => format!("{subject} wins{soon}{by}."),
            Some(Outcome::Lose) => format!("{subject} loses{soon}."),
            Some(Outcome::Draw) => format!("{subject} can hold a draw{by}, and no more."),
            None => "Who wins is unknown.".to_owned(),
        }
    }

    /// The lines that follow the verdict.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.grundy_text().map(|value| format!("The Grundy value is {value}.")));
        let moves = self.moves.as_deref().unwrap_or_default();
        let width = moves.iter().map(|judged| judged.spelling.chars().count()).max().unwrap_or(0).min(40);
        for judged in moves {
            let verb = judged.outcome.map_or("unknown", |outcome| ["loses", "draws", "wins"][outcome as usize]);
            let soon = judged.remoteness.map_or(String::new(), |moves| format!(" in {moves}"));
            lines.push(format!("  {:width$}  {verb}{soon}", judged.spelling));
        }
        lines.extend(
            (!self.lists_every_move && self.moves.is_some())
                .then(|| "The other moves, which are too many to list, all lose.".to_owned()),
        );
        lines.extend(self.argument.clone().or(self.basis.and_then(Basis::reason).map(str::to_owned)));
        if let Some(counts @ Counts { win, lose, draw, .. }) = self.counts {
            let all = counted(counts.total(), "position");
            lines.push(format!("Of {all}, the player to move wins {win}, loses {lose} and draws {draw}."));
        }
        lines.extend(self.assumes.iter().map(|hint| format!("This assumes `{hint}`, which held on every sample.")));
        lines
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.verdict())?;
        self.details().iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}
