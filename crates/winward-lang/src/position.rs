//! Positions and moves, and how they are written.

use winward_core::Player;

use crate::{Rules, Value};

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
