//! Values, positions and moves whose numbers may have any length.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_core::Player;
use winward_lang::{Move, Position, Rules, Value};

use super::{Place, Sym};

/// A value of the rules language, with no limit on its numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Wide {
    /// A whole number.
    Int(BigInt),
    /// `true` or `false`.
    Bool(bool),
    /// A list.
    List(Arc<[Wide]>),
}

/// A [`Position`] of such values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WidePosition {
    /// The value of each state variable.
    pub state: Vec<Wide>,
    /// The player to move.
    pub mover: Player,
}

/// A [`Move`] that chooses such values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WideMove {
    /// The index of the rule.
    pub rule: usize,
    /// The value of each choice.
    pub choices: Vec<Wide>,
}

impl Wide {
    /// The value of `constant`, if it is spelt out and has no variables.
    pub fn of(constant: &Sym) -> Option<Self> {
        match constant {
            Sym::Num(term) => term.as_constant().cloned().map(Self::Int),
            Sym::Bool(formula) => formula.as_constant().map(Self::Bool),
            Sym::List(entries) => entries.iter().map(Self::of).collect::<Option<_>>().map(Self::List),
            _ => None,
        }
    }

    /// The value as a constant in formulas.
    pub fn to_sym(&self) -> Sym {
        match self {
            Self::Int(number) => Sym::Num(number.clone().into()),
            Self::Bool(boolean) => Sym::Bool((*boolean).into()),
            Self::List(entries) => Sym::List(entries.iter().map(Self::to_sym).collect()),
        }
    }

    /// The same value, if its numbers fit in 64 bits.
    pub fn narrowed(&self) -> Option<Value> {
        match self {
            Self::Int(number) => number.to_i64().map(Value::Int),
            Self::Bool(boolean) => Some(Value::Bool(*boolean)),
            Self::List(entries) => entries.iter().map(Self::narrowed).collect(),
        }
    }

    /// The same value, with the nearest number of 64 bits for each that does not fit.
    pub fn saturated(&self) -> Value {
        match self {
            Self::Int(number) => {
                number.to_i64().unwrap_or(if *number < BigInt::ZERO { i64::MIN } else { i64::MAX }).into()
            }
            Self::Bool(boolean) => Value::Bool(*boolean),
            Self::List(entries) => entries.iter().map(Self::saturated).collect(),
        }
    }

    /// An entry, if this is a list that has it.
    pub fn get(&self, index: usize) -> Option<&Self> {
        if let Self::List(entries) = self { entries.get(index) } else { None }
    }

    /// Every number inside, in order. Booleans count as 0 and 1.
    pub fn leaves(&self) -> Vec<BigInt> {
        match self {
            Self::Int(number) => vec![number.clone()],
            Self::Bool(boolean) => vec![u8::from(*boolean).into()],
            Self::List(entries) => entries.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// `offsets`, which has as many numbers as this value, with each of these added to its own.
    #[must_use]
    pub fn plus(&self, offsets: &Value) -> Self {
        fn add(offsets: &Value, numbers: &mut impl Iterator<Item = BigInt>) -> Wide {
            match offsets {
                Value::Int(offset) => Wide::Int(numbers.next().unwrap_or_default() + offset),
                Value::Bool(boolean) => Wide::Bool(numbers.next().is_some_and(|own| own != BigInt::ZERO) || *boolean),
                Value::List(list) => Wide::List(list.iter().map(|entry| add(&entry, numbers)).collect()),
            }
        }
        add(offsets, &mut self.leaves().into_iter())
    }
}

impl From<&Value> for Wide {
    fn from(value: &Value) -> Self {
        match value {
            Value::Int(number) => Self::Int((*number).into()),
            Value::Bool(boolean) => Self::Bool(*boolean),
            Value::List(list) => Self::List(list.iter().map(|entry| Self::from(&entry)).collect()),
        }
    }
}

/// As the rules language writes it.
impl fmt::Display for Wide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Bool(boolean) => boolean.fmt(f),
            Self::List(entries) => {
                let entries: Vec<String> = entries.iter().map(Self::to_string).collect();
                write!(f, "[{}]", entries.join(", "))
            }
        }
    }
}

impl WidePosition {
    /// The same position, if its numbers fit in 64 bits.
    pub fn narrowed(&self) -> Option<Position> {
        Some(Position { state: self.state.iter().map(Wide::narrowed).collect::<Option<_>>()?, mover: self.mover })
    }

    /// This position of a game with `rules` as one of `recast`, in which some params are state variables that keep their
    /// start values.
    #[must_use]
    pub fn recast(&self, rules: &Rules, recast: &winward_lang::Instance) -> Self {
        let value = |(state, start): (&winward_lang::tree::State, &Value)| {
            let index = rules.states.iter().position(|own| own.name == state.name);
            index.map_or_else(|| Wide::from(start), |index| self.state[index].clone())
        };
        Self { state: recast.rules().states.iter().zip(&recast.start().state).map(value).collect(), mover: self.mover }
    }

    /// The position as constants in formulas.
    pub fn to_place(&self) -> Place {
        Place { state: self.state.iter().map(Wide::to_sym).collect(), mover: self.mover }
    }
}

impl WideMove {
    /// As the rules language writes it.
    pub fn spelt(&self, rules: &Rules) -> String {
        let choices: Vec<String> = self.choices.iter().map(Wide::to_string).collect();
        let name = &rules.moves[self.rule].name;
        if choices.is_empty() { name.clone() } else { format!("{name}({})", choices.join(", ")) }
    }

    /// The same move, if its numbers fit in 64 bits.
    pub fn narrowed(&self) -> Option<Move> {
        Some(Move { rule: self.rule, choices: self.choices.iter().map(Wide::narrowed).collect::<Option<_>>()? })
    }
}

impl From<&Move> for WideMove {
    fn from(chosen: &Move) -> Self {
        Self { rule: chosen.rule, choices: chosen.choices.iter().map(Wide::from).collect() }
    }
}
