//! What the numbers of a state variable may be.

use std::fmt;

use crate::{List, Value};

/// The values that each number of a state variable may take.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// Booleans, which count as 0 and 1.
    Bool,
    /// None was declared: 0 or more, and a move that goes below is an error rather than illegal.
    Unsigned,
    /// 0 or more.
    Nat,
    /// Any whole number.
    Int,
    /// From the first to the second, inclusive.
    Range(i64, i64),
    /// These, ascending, with a gap somewhere; or none at all.
    Set(Vec<i64>),
}

impl Domain {
    /// The domain that `list` declares. Unless it is a range, it must be small enough to spell out.
    pub(crate) fn among(list: List) -> Self {
        if let Some((first, last)) = list.as_range() {
            return Self::Range(first, last);
        }
        let mut numbers = Value::List(list).leaves();
        numbers.sort_unstable();
        numbers.dedup();
        match numbers[..] {
            [first, .., last] | [first @ last] if last.abs_diff(first) == numbers.len() as u64 - 1 => {
                Self::Range(first, last)
            }
            _ => Self::Set(numbers),
        }
    }

    /// Whether `number` is one of the values.
    #[inline]
    pub fn contains(&self, number: i64) -> bool {
        match self {
            Self::Set(numbers) => numbers.binary_search(&number).is_ok(),
            _ => self.least().is_none_or(|least| least <= number) && self.greatest().is_none_or(|most| number <= most),
        }
    }

    /// The least value, if there is one.
    #[inline]
    pub fn least(&self) -> Option<i64> {
        match self {
            Self::Bool | Self::Unsigned | Self::Nat => Some(0),
            Self::Int => None,
            Self::Range(first, _) => Some(*first),
            Self::Set(numbers) => numbers.first().copied(),
        }
    }

    /// The greatest value, if there is one.
    #[inline]
    pub fn greatest(&self) -> Option<i64> {
        match self {
            Self::Bool => Some(1),
            Self::Unsigned | Self::Nat | Self::Int => None,
            Self::Range(_, last) => Some(*last),
            Self::Set(numbers) => numbers.last().copied(),
        }
    }
}

/// It completes "its numbers are …".
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("true or false"),
            Self::Unsigned | Self::Nat => f.write_str("0 or more"),
            Self::Int => f.write_str("any whole numbers"),
            Self::Range(first, last) => write!(f, "in {first}..{last}"),
            Self::Set(numbers) => write!(f, "in {}", Value::from(numbers.clone()).abridged(80)),
        }
    }
}
