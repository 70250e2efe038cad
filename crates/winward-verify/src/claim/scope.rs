//! The positions that a theorem is about: what varies, and all that is held fixed.

use serde::{Deserialize, Serialize};
use winward_lang::Value;

use crate::{Game, Lengths, Statement};

/// About the most characters of a value that a claim spells out. A range can be too long to write, and the
/// certificate's rules and settings give each value in full. This number is a part of the format.
const LONGEST_VALUE: usize = 80;

/// The positions that a theorem is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    /// The params and start values that vary, from which the others follow. Without them, it is every valid position.
    pub free: Option<Vec<String>>,
    /// The list that has any length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub any_length: Option<String>,
    /// What the positions meet besides.
    #[serde(default, rename = "where", skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// The params, and then what is fixed of each state variable, in the order of the rules.
    pub fixed: Vec<Fixed>,
    /// The player to move, unless it may be either.
    pub mover: Option<Mover>,
    /// Whether play is misère.
    pub misere: bool,
}

/// Something that a theorem holds fixed. Values are in the rules language, and a long one is cut short with `…`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Fixed {
    /// The value of a param.
    Param { name: String, value: String },
    /// A start value that was set and does not vary.
    Start { name: String, value: String },
    /// The shape of a list in the state.
    Shape { name: String, shape: Shape },
}

/// The lengths of a list, and of the lists in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    /// A flat list of this length.
    Entries(u64),
    /// Flat rows of one length.
    Grid {
        /// How many rows there are.
        rows: u64,
        /// The length of each.
        columns: u64,
    },
    /// Any other shape: that of this value, whose numbers are all 0.
    Like(String),
}

/// The player to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mover {
    /// 1 or 2.
    pub player: u8,
    /// The player's name, if the rules declare one.
    pub name: Option<String>,
}

impl Scope {
    /// Every valid position that has the shape and the params of the start of `game`; or any length, for its one list.
    pub fn of_all_positions(game: &winward_lang::Instance, lengths: Lengths) -> Self {
        Self::new(&Game::new(game.clone()), &Statement::default(), lengths)
    }

    /// What `statement` is about. The params that it frees must be state variables of `game`.
    pub(crate) fn new(game: &Game, statement: &Statement, lengths: Lengths) -> Self {
        let free = statement.free.as_deref();
        let instance = &game.instance;
        let rules = instance.rules();
        let mut fixed = Vec::new();
        for (constant, value) in rules.constants.iter().zip(instance.constants()) {
            if constant.is_param {
                fixed.push(Fixed::Param { name: constant.name.clone(), value: value.abridged(LONGEST_VALUE) });
            }
        }
        for ((state, value), &is_set) in rules.states.iter().zip(&instance.start().state).zip(&game.set) {
            let name = state.name.clone();
            let varies = free.is_none_or(|free| free.contains(&name));
            if is_set && !varies || statement.pinned.contains(&name) {
                fixed.push(Fixed::Start { name, value: value.abridged(LONGEST_VALUE) });
            } else if let Some(shape) = Shape::of(value).filter(|_| lengths == Lengths::Fixed) {
                fixed.push(Fixed::Shape { name, shape });
            }
        }
        let has_one_mover = free.is_some() && !rules.is_impartial();
        let starter = instance.start().mover;
        let mover = has_one_mover.then(|| Mover {
            player: starter.number() as u8,
            name: rules.players.is_some().then(|| rules.player_name(starter)),
        });
        let list = rules.states.iter().find(|state| state.ty.depth > 0 && lengths == Lengths::Any);
        Self {
            free: statement.free.clone(),
            any_length: list.map(|state| state.name.clone()),
            condition: statement.condition.clone(),
            fixed,
            mover,
            misere: instance.is_misere(),
        }
    }
}

impl Shape {
    /// A single number has none.
    fn of(value: &Value) -> Option<Self> {
        let list = value.as_list()?;
        let Some(Value::List(first_row)) = list.get(0) else { return Some(Self::Entries(list.len())) };
        let columns = first_row.len();
        let is_flat_row = |row: Value| {
            row.as_list().is_some_and(|row| row.len() == columns && row.iter().all(|cell| cell.as_list().is_none()))
        };
        if list.iter().all(is_flat_row) {
            Some(Self::Grid { rows: list.len(), columns })
        } else {
            Some(Self::Like(value.refilled(&mut || 0).abridged(LONGEST_VALUE)))
        }
    }
}
