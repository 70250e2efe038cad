//! Automata that read several natural numbers at once, and the arithmetic that they decide.
//!
//! Each number has a *track*. An [`Automaton`] reads one digit of every track at a time, the most significant first,
//! and its last state gives the output. Leading zeros never change the output. A [`Space`] builds and combines
//! automata in one [`Numeration`]; [`logic`] turns first-order formulas into them.

mod arithmetic;
mod automaton;
mod diagram;
pub mod logic;
mod numeration;
mod query;
mod space;

pub use automaton::{Automaton, Stored};
pub use diagram::Track;
pub use numeration::{Numeration, Recurrence};
pub use space::{Machine, Space, Stop};
