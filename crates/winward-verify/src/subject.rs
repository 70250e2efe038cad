//! The game that a certificate is about.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Outcome, Player};
use winward_lang::{Error, Instance, Interpreter, Position, Rules, Setting, Written};
use winward_structure::symbolic::LargeStart;

use crate::{Rejection, ensure, premise};

/// What a certificate is about: a game, set up as on the command line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    /// The text of the rules. The file holds it line by line.
    #[serde(with = "lines")]
    pub rules: String,
    /// Each `name=value`, with the value as a constant expression.
    pub settings: Vec<String>,
    /// Whether misère play was asked for from outside the rules.
    pub misere: bool,
    /// Who starts: 1 or 2.
    pub turn: u8,
    /// The spellings of the moves that are played first.
    pub after: Vec<String>,
}

impl Subject {
    /// The rules as they stand, with player 1 to start.
    pub fn new(rules: impl Into<String>) -> Self {
        Self { rules: rules.into(), settings: Vec::new(), misere: false, turn: 1, after: Vec::new() }
    }

    /// Whether each state variable of `rules` is set.
    pub fn sets(&self, rules: &Rules) -> Vec<bool> {
        let is_set = |name: &str| self.settings.iter().any(|setting| setting.split('=').next() == Some(name));
        rules.states.iter().map(|state| is_set(&state.name)).collect()
    }
}

/// What an argument is checked against: a game at one position.
#[derive(Clone, Debug)]
pub struct Game {
    /// The game, starting at that position.
    pub instance: Instance,
    /// Whether each state variable was set, rather than following from the rules.
    pub set: Vec<bool>,
    pub(crate) follows_moves: bool,
    /// Whether the start's numbers are beyond 64 bits, so that those of `instance` mean nothing.
    pub(crate) has_large_start: bool,
}

impl Game {
    /// The game with no state variable counting as set.
    pub fn new(instance: Instance) -> Self {
        Self { set: vec![false; instance.domains().len()], instance, follows_moves: false, has_large_start: false }
    }

    /// The game that `subject` describes, starting after its moves.
    pub fn of(subject: &Subject, budget: &Budget) -> Result<Self, Rejection> {
        let rules = Arc::new(Rules::parse_within("the rules", &subject.rules, budget)?);
        let Self { instance, set, has_large_start, .. } = Self::before_moves(subject, &rules, budget)?;
        let mover = premise(Player::from_number(subject.turn.into()), "the turn must be 1 or 2")?;
        let mut position = Position { mover, ..instance.start().clone() };
        let interpreter = Interpreter::new(&instance, budget);
        for spelt in &subject.after {
            ensure(!has_large_start, "no move can be made from a start beyond 64 bits")?;
            position = play(&interpreter, &position, without_part_number(spelt), budget)?;
        }
        let follows_moves = !subject.after.is_empty();
        Ok(Self { instance: instance.with_start(position), set, follows_moves, has_large_start })
    }

    /// The game with the settings of `subject`, but not yet its turn or its moves.
    fn before_moves(subject: &Subject, rules: &Arc<Rules>, budget: &Budget) -> Result<Self, Rejection> {
        let mut written = Vec::new();
        for setting in &subject.settings {
            let (name, value) = premise(setting.split_once('='), "a setting needs `=`")?;
            written.push((name, Written::parse(name, value, budget)?));
        }
        let evaluate =
            |(name, value): &(&str, Written)| Ok(Setting { name: (*name).to_owned(), value: value.value(budget)? });
        let settings: Result<Vec<Setting>, Error> = written.iter().map(evaluate).collect();
        let has_large_start = settings.is_err();
        let instance = match settings {
            Ok(settings) => Instance::new(Arc::clone(rules), &settings, subject.misere, budget)?,
            // The error stands unless all that is wrong is a number beyond 64 bits.
            Err(error) => LargeStart::new(rules, &written, subject.misere, budget)?.ok_or(error)?.instance,
        };
        Ok(Self { instance, set: subject.sets(rules), follows_moves: false, has_large_start })
    }
}

/// A move without a leading `1:`. A game that is no sum is its own first part.
fn without_part_number(spelt: &str) -> &str {
    match spelt.split_once(':') {
        Some((part, rest)) if part.trim().parse() == Ok(1) => rest,
        _ => spelt,
    }
}

/// What play that never ends is worth to `player`.
pub fn endless_outcome(rules: &Rules, player: Player) -> Outcome {
    match rules.endless {
        None => Outcome::Draw,
        Some(winner) if winner == player => Outcome::Win,
        Some(_) => Outcome::Lose,
    }
}

/// The position after a move that must be legal and must not split.
pub(crate) fn play(
    interpreter: &Interpreter<'_>,
    position: &Position,
    spelt: &str,
    budget: &Budget,
) -> Result<Position, Rejection> {
    let chosen = interpreter.instance().rules().read_move(spelt, budget)?;
    ensure(interpreter.written_ending(position)?.is_none(), "a move is made after the game has ended")?;
    match interpreter.play(position, &chosen)? {
        Some(next) if next.further_parts.is_empty() => Ok(next.position),
        _ => Err(Rejection::Invalid(format!("{spelt} is not a legal move"))),
    }
}

mod lines {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(text.lines())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        Ok(Vec::<String>::deserialize(deserializer)?.join("\n") + "\n")
    }
}
