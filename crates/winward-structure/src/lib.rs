//! What a game's rules mean, and the facts that follow.
//!
//! There are two readings of the rules besides the interpreter's. The *normal form* keeps numbers as they are, and the
//! facts in [`boards`] and [`impartial`] are read off it. The [`symbolic`] reading gives formulas over unbounded
//! numbers, for automata. Each is held against the interpreter before anything rests on it.
//!
//! A fact accounts for all of the rules: whatever its analysis does not understand means that there is no fact.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod audit;
pub mod boards;
mod cells;
mod facts;
mod finite;
pub mod impartial;
mod normal;
pub mod symbolic;
mod term;

#[cfg(test)]
mod tests;

pub use cells::LocalRules;
pub use finite::play_surely_ends;
