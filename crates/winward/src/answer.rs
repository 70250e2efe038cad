//! Who wins one position.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_traits::ToPrimitive;
use serde_json::json;
use winward_answer::{Assessment, Engine, Ground, Nimber, Theory};
use winward_core::{Counts, Limit, Outcome, Points};
use winward_plan::{Access, UnbuiltAnswer};
use winward_render::answer as sentences;
use winward_render::notation::{number_json, spell};
use winward_render::value as values;
use winward_render::words::{engine_name, limit_word, outcome_word};
use winward_verify::every_size::Reason;

use crate::ask::Ask;
use crate::certificate::Certificate;
use crate::error::Error;
use crate::game_value::GameValue;
use crate::options::Options;
use crate::position::Position;
use crate::setup::{Setup, equations};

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
    fn of(ground: &Ground) -> Self {
        match ground {
            Ground::Search => Self::Search,
            Ground::Theorem(_) => Self::Theorem,
            Ground::Period(_) | Ground::Quotient => Self::Period,
            Ground::Mirror(_) => Self::Mirror,
            Ground::Stealing(_) | Ground::SpareMove(_) => Self::Stealing,
            Ground::Pairing(_) | Ground::Trees(_) => Self::Pairing,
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
    /// In a game for points, how far ahead the player who makes it ends.
    pub margin: Option<i64>,
}

/// A pattern that fits the smaller starts of a game, at one that was too large to solve. Nothing proves it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guess {
    /// What it would say of this start.
    pub outcome: Outcome,
    /// Where the player to move loses, in the rules language.
    pub lose: String,
    /// The state variables that were varied. The others were as in this start, or followed from those by the rules.
    pub varied: Vec<String>,
    /// It fits wherever their numbers, each counted from its least value, add up to at most this.
    pub checked_to: u64,
}

/// What is known of a position. An empty field was not asked for, or is not known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The outcome for the player to move.
    pub outcome: Option<Outcome>,
    /// One move that keeps a win or a draw; in a game for points, the first that keeps the margin.
    pub chosen: Option<String>,
    /// In a game for points, how far ahead the player to move ends. The points so far count.
    pub margin: Option<i64>,
    /// The points of that player and of the opponent at the end, if each always makes the first of the best moves.
    pub totals: Option<[i64; 2]>,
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
    /// Conway's value, in normal play.
    pub value: Option<GameValue>,
    /// In misère play, the genus, such as `4^146`.
    pub genus: Option<String>,
    /// Smith's value, such as `3` or `inf(0,2)`.
    pub smith: Option<String>,
    /// False where the moves are too many to list, so that `moves` holds all that win and may leave out others.
    pub lists_every_move: bool,
    /// The argument, if it was asked for and its basis has one.
    pub certificate: Option<Certificate>,
    /// The argument in words, where it needs no search.
    pub argument: Option<String>,
    /// The outcomes of all reachable positions.
    pub counts: Option<Counts>,
    /// Where the outcome is unknown, a guess at it, if one was found.
    pub conjecture: Option<Guess>,
    /// The hints that were used after being tried on samples only.
    pub assumes: Vec<String>,
    /// What left a part of the question open, if anything did.
    pub limit: Option<Limit>,
    /// The position, if it could be evaluated.
    pub position: Option<Position>,
    exact_grundy: Option<Nimber>,
    assessment: Option<Arc<Assessment>>,
    /// The value that it was compared with, as written, and how it stands to that if that is known.
    comparison: Option<(String, Option<Option<Ordering>>)>,
    /// The sentence that names the theorem or the period behind it.
    source: Option<&'static str>,
    guess_in_words: Option<String>,
    ask: Ask,
}

impl Setup {
    /// Who wins. A limit is no error: it leaves fields of the answer empty.
    pub fn solve(&self, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        let position = self.position(options);
        if position.is_err()
            && let Some(answer) = self.solve_unbuilt(ask, options)
        {
            return Ok(answer);
        }
        match position {
            Err(Error::Limit(limit)) => Ok(Answer::view(winward_answer::Answer::unknown(limit), None, *ask)),
            position => position?.answer(ask, Access::Keep, options),
        }
    }

    /// The answer for a board that is too large to build, if an argument for every size gives it.
    fn solve_unbuilt(&self, ask: &Ask, options: &Options) -> Option<Answer> {
        let ([game], []) = (&self.games[..], &self.after[..]) else { return None };
        let written = game.written(options.budget()).ok()?;
        let rules = &game.rules.0;
        let UnbuiltAnswer { found, settings } =
            match winward_plan::solve_unbuilt(rules, &written, self.misere, self.turn, &options.0)? {
                Ok(answer) => answer,
                Err(limit) => return Some(Answer::view(winward_answer::Answer::unknown(limit), None, *ask)),
            };
        let (basis, engine) = match found.theorem.reasons[0] {
            Reason::Mirror { .. } => (Basis::Mirror, Engine::Mirror),
            Reason::Stealing { .. } | Reason::SpareMove => (Basis::Stealing, Engine::Stealing),
            Reason::NoMove | Reason::Solved(_) => (Basis::Theorem, Engine::Theorem),
        };
        Some(Answer {
            outcome: Some(found.outcome),
            chosen: found.opening.map(|opening| opening.spelt(rules)),
            basis: Some(basis),
            engine: Some(engine_name(engine)),
            argument: Some(winward_render::proof::reasons(&found.theorem.reasons)),
            certificate: ask.certificate.then(|| Certificate::new(self.subject(equations(&settings)), &found.theorem)),
            limit: (ask.moves || ask.grundy || ask.remoteness || ask.all || ask.theory.is_some())
                .then_some(Limit::Size),
            ..Answer::view(winward_answer::Answer::default(), None, *ask)
        })
    }
}

impl Position {
    /// Who wins. A limit is no error: it leaves fields of the answer empty.
    pub fn solve(&self, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        self.answer(ask, Access::LookUp, options)
    }

    fn answer(&self, ask: &Ask, access: Access, options: &Options) -> Result<Answer, Error> {
        let mut answer = winward_plan::solve(&self.typed, ask.of_a_position(), access, &options.0)?;
        if ask.certificate && self.origin.is_some() {
            answer = winward_plan::with_argument(&self.typed, answer, &options.0)?;
        }
        Ok(Answer::view(answer, Some(self), *ask))
    }

    fn certificate_of(&self, ground: &Ground) -> Option<Certificate> {
        match ground {
            Ground::Search | Ground::Quotient => None,
            Ground::Theorem(theorem) => self.certificate(theorem.as_deref()?),
            Ground::Period(period) => self.certificate(period.as_deref()?),
            Ground::Mirror(mirror) => self.certificate(mirror),
            Ground::Trees(trees) => self.certificate(trees),
            Ground::Pairing(pairing) => self.certificate(pairing),
            Ground::Stealing(stealing) => self.certificate(stealing),
            Ground::SpareMove(spare) => self.certificate(spare),
        }
    }
}

impl Answer {
    fn view(typed: winward_answer::Answer, position: Option<&Position>, ask: Ask) -> Self {
        let evidence = typed.evidence.as_ref();
        let ground = evidence.map(|evidence| &evidence.ground).filter(|_| typed.worth.is_some());
        let exact_grundy = typed.worth.as_ref().and_then(|worth| worth.grundy.clone());
        let judged = |judged: &winward_answer::JudgedMove| JudgedMove {
            spelling: spell(&judged.made),
            outcome: judged.outcome,
            remoteness: judged.remoteness,
            margin: judged.margin,
        };
        let in_short =
            |is_it: fn(&Assessment) -> bool| typed.assessment.as_deref().filter(|own| is_it(own)).map(values::short);
        Self {
            value: typed.assessment.as_ref().and_then(GameValue::of),
            genus: in_short(|own| matches!(own, Assessment::Genus(_))),
            smith: in_short(|own| matches!(own, Assessment::Smith(_))),
            assessment: typed.assessment.clone(),
            comparison: None,
            outcome: typed.outcome(),
            chosen: typed.best_move.as_ref().map(spell),
            margin: typed.margin(),
            totals: typed.best_play.as_ref().map(|play| [play.totals.mover, play.totals.other]),
            basis: ground.map(Basis::of),
            engine: evidence.map(|evidence| engine_name(evidence.engine)),
            native: evidence.is_some_and(|evidence| evidence.native),
            moves: typed.moves.as_ref().map(|list| list.moves.iter().map(judged).collect()),
            remoteness: typed.worth.as_ref().and_then(|worth| worth.remoteness),
            grundy: exact_grundy.as_ref().and_then(Nimber::to_u64),
            lists_every_move: typed.moves.as_ref().is_none_or(|list| list.is_whole),
            certificate: position
                .zip(ground)
                .filter(|_| ask.certificate)
                .and_then(|(position, ground)| position.certificate_of(ground)),
            argument: ground.and_then(sentences::argument),
            counts: typed.census,
            conjecture: typed.guess.clone().map(|winward_answer::Guess { outcome, lose, varied, checked_to }| Guess {
                outcome,
                lose,
                varied,
                checked_to,
            }),
            guess_in_words: position
                .zip(typed.guess.as_ref())
                .map(|(position, guess)| sentences::guess(&position.typed, guess)),
            assumes: evidence.iter().flat_map(|evidence| &evidence.assumes).map(|hint| hint.0.clone()).collect(),
            limit: typed.limit,
            position: position.cloned(),
            exact_grundy,
            source: ground.and_then(sentences::source),
            ask,
        }
    }

    /// The same answer, whose JSON and text also tell how its value stands to `other`. The value must have been asked for.
    pub fn compared_with(self, other: &GameValue, options: &Options) -> Result<Self, Error> {
        if self.is_misere() || self.ask.theory != Some(Theory::Conway) {
            return Err(Error::input("only the values of normal play can be compared"));
        }
        let (relation, limit) = match self.value.as_ref().map(|own| own.compare(other, options)).transpose() {
            Err(Error::Limit(limit)) => (None, Some(limit)),
            relation => (relation?, self.limit),
        };
        Ok(Self { comparison: Some((other.to_string(), relation)), limit, ..self })
    }

    fn is_misere(&self) -> bool {
        self.position.as_ref().is_some_and(|position| position.typed.is_misere())
    }

    /// The spellings of all moves that keep the margin, or else a win or a draw, if they are known.
    pub fn best(&self) -> Option<Vec<&str>> {
        let outcome = self.outcome?;
        let moves = self.moves.as_ref()?;
        let best = moves.iter().filter(|judged| match self.margin {
            Some(margin) => judged.margin == Some(margin),
            None => outcome != Outcome::Lose && judged.outcome == Some(outcome),
        });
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
        if self.position.as_ref().is_some_and(|position| position.typed.rules().is_for_points()) {
            json["margin"] = json!(self.margin);
            json["totals"] = json!(self.totals);
        }
        if self.ask.moves {
            let entry = |judged: &JudgedMove| {
                let mut entry = json!({"move": judged.spelling, "outcome": outcome_word(judged.outcome)});
                if let Some(margin) = judged.margin {
                    entry["margin"] = margin.into();
                }
                entry
            };
            let whole = self.moves.as_ref().filter(|_| self.lists_every_move);
            json["moves"] = json!(whole.map(|moves| moves.iter().map(entry).collect::<Vec<_>>()));
            json["best"] = json!(self.best());
        }
        if let Some(Guess { outcome, lose, varied, checked_to }) = &self.conjecture {
            json["conjecture"] =
                json!({"outcome": outcome.word(), "lose": lose, "varied": varied, "checked_to": checked_to});
        }
        if self.ask.grundy {
            json["grundy"] = json!(self.exact_grundy.as_ref().map(number_json));
        }
        match self.ask.theory {
            Some(Theory::Conway) if !self.is_misere() => {
                values::add_fields(&mut json, self.assessment.as_ref().and_then(|own| own.appraisal()));
            }
            Some(theory) => {
                json[values::field(theory, self.is_misere())] = json!(self.assessment.as_deref().map(values::short))
            }
            None => {}
        }
        if let Some((_, relation)) = self.comparison {
            json["relation"] = json!(relation.map(values::relation_sign));
        }
        if self.ask.remoteness {
            json["remoteness"] = json!(self.remoteness);
        }
        if self.ask.all {
            json["positions"] = json!(self.counts.map(|counts| counts.total()));
            json["counts"] = json!(
                self.counts.map(|Counts { win, lose, draw, .. }| json!({"win": win, "lose": lose, "draw": draw}))
            );
        }
        json
    }

    /// One sentence that says who wins, and by which move.
    pub fn verdict(&self) -> String {
        let position = self.position.as_ref().map(|position| &position.typed);
        let totals = self.totals.map(|[mover, other]| Points { mover, other });
        match self.margin {
            Some(margin) => sentences::verdict_on_points(position, margin, totals, self.chosen.as_deref()),
            None => sentences::verdict(position, self.outcome, self.remoteness, self.chosen.as_deref()),
        }
    }

    /// The lines that follow the verdict.
    pub fn details(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.exact_grundy.as_ref().map(sentences::grundy_value));
        if let Some((assessment, position)) = self.assessment.as_ref().zip(self.position.as_ref()) {
            lines.extend(values::sentences(assessment, &position.typed));
        }
        if let Some((other, Some(relation))) = &self.comparison {
            lines.push(values::relation(*relation, other));
        }
        if let Some(moves) = &self.moves {
            lines.extend(sentences::moves(moves.iter().map(
                |&JudgedMove { ref spelling, outcome, remoteness, margin }| sentences::MoveLine {
                    spelling,
                    outcome,
                    remoteness,
                    margin,
                },
            )));
            if !self.lists_every_move {
                lines.push(sentences::other_moves(self.outcome));
            }
        }
        lines.extend(self.argument.clone().or(self.source.map(str::to_owned)));
        lines.extend(self.guess_in_words.clone());
        lines.extend(self.counts.map(sentences::census));
        lines.extend(sentences::assumptions(&self.assumes));
        lines
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.verdict())?;
        self.details().iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}
