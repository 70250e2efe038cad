//! Positions and moves, and how they are written.

use winward_core::{Budget, Player};

use crate::{Diagnostic, Error, Rules, Value, Written, nearest};

/// The value of each state variable, and whose turn it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// The values, in the order of [`Rules::states`].
    pub state: Vec<Value>,
    /// The player to move. It is kept in impartial games too, where nothing reads it.
    pub mover: Player,
}

/// A move's rule and what was chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// The index in [`Rules::moves`].
    pub rule: usize,
    /// The value of each choice.
    pub choices: Vec<Value>,
}

impl Rules {
    /// A move as it is written: `take(3)`, or `half` without choices.
    pub fn spell(&self, chosen: &Move) -> String {
        let name = &self.moves[chosen.rule].name;
        let choices: Vec<String> = chosen.choices.iter().map(Value::to_string).collect();
        if choices.is_empty() { name.clone() } else { format!("{name}({})", choices.join(", ")) }
    }

    /// The move that `spelt` names, which need not be legal.
    pub fn read_move(&self, spelt: &str, budget: &Budget) -> Result<Move, Error> {
        let (name, arguments) = spelt.trim().split_once('(').unwrap_or((spelt, ")"));
        let names = || self.moves.iter().map(|rule| &*rule.name);
        let Some(rule) = names().position(|known| known == name.trim()) else {
            let help = match nearest(name.trim(), names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the moves are: {}", names().collect::<Vec<_>>().join(", ")),
            };
            return Err(Diagnostic::new(format!("`{}` is not a move of this game", spelt.trim()))
                .with_help(help)
                .into());
        };
        let arguments =
            arguments.strip_suffix(')').ok_or_else(|| Diagnostic::new(format!("`{spelt}` does not end with `)`")))?;
        let choices = Written::parse(spelt, &format!("[{arguments}]"), budget)?.value(budget)?;
        Ok(Move { rule, choices: choices.as_list().into_iter().flat_map(|list| list.iter()).collect() })
    }

    /// A position on one line, for messages: `n = 3, most = 2`, and the player to move where that matters.
    pub fn describe(&self, position: &Position) -> String {
        let values = self.states.iter().zip(&position.state);
        let mut parts: Vec<_> =
            values.map(|(state, value)| format!("{} = {}", state.name, value.abridged(300))).collect();
        if !self.is_impartial() {
            parts.push(format!("{} to move", self.player_name(position.mover)));
        }
        parts.join(", ")
    }
}

/// A line of play from the spellings of its moves. A long one is cut short.
pub fn abridged_line(moves: &[String]) -> String {
    const MOST_NAMED: usize = 24;
    match moves.split_at_checked(MOST_NAMED) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(" "), rest.len()),
        _ => moves.join(" "),
    }
}
