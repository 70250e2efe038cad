//! Guesses at the labels of a family of positions.

pub(crate) mod grid;
pub(crate) mod learned;
pub(crate) mod periodic;

use winward_verify::theorem::LabelFormulas;

use self::learned::Learned;
use self::periodic::Periodic;

/// A pattern that fits a table.
#[derive(Clone, PartialEq)]
pub(crate) enum Guess {
    /// Formulas for the lost and the drawn positions, or for the Grundy value.
    Formulas(LabelFormulas),
    /// A table that repeats along each coordinate.
    Periodic(Periodic),
    /// An automaton.
    Learned(Learned),
}
