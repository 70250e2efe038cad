//! The game that a certificate is about.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Player};
use winward_lang::{Instance, Interpreter, Position, Rules, Setting, Written};

use crate::{Rejection, ensure};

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
        rules
            .states
            .iter()
            .map(|state| self.settings.iter().any(|setting| setting.split('=').next() == Some(&state.name)))
            .collect()
    }

    /// The game, starting after the moves.
    pub fn instance(&self, budget: &Budget) -> Result<Instance, Rejection> {
        let rules = Arc::new(Rules::parse("the rules", &self.rules).map_err(Rejection::invalid)?);
        let setting = |text: &String| {
            let (name, value) = text.split_once('=').ok_or_else(|| Rejection::invalid("a setting needs `=`"))?;
            Ok(Setting {
                name: name.to_owned(),
                value: Written::parse(name, value).map_err(Rejection::invalid)?.value(budget)?,
            })
        };
        let settings: Vec<Setting> = self.settings.iter().map(setting).collect::<Result<_, Rejection>>()?;
        let instance = Instance::new(rules, &settings, self.misere, budget)?;
        let mover =
            Player::from_number(self.turn.into()).ok_or_else(|| Rejection::invalid("the turn must be 1 or 2"))?;
        let start = Position { mover, ..instance.start().clone() };
        let interpreter = Interpreter::new(&instance, budget);
        Ok(instance.with_start(
            self.after.iter().try_fold(start, |position, spelt| play(&interpreter, &position, spelt, budget))?,
        ))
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
    let next = interpreter.play(position, &chosen)?.filter(|next| next.further_parts.is_empty());
    Ok(next.ok_or_else(|| Rejection::Invalid(format!("{spelt} is not a legal move")))?.position)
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
