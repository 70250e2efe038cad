//! Guesses at the labels of a family of positions.

pub(crate) mod learned;
pub(crate) mod periodic;

use self::learned::Learned;
use self::periodic::Periodic;

/// A pattern that fits a table.
#[derive(Clone, PartialEq)]
pub(crate) enum Guess {
    /// Formulas for the lost and the drawn positions.
    Outcomes { lose: String, draw: String },
    /// A formula for the Grundy value.
    Values(String),
    /// A table that repeats along each coordinate.
    Periodic(Periodic),
    /// An automaton.
    Learned(Learned),
}
