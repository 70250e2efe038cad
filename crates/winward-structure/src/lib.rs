//! Facts that can be read off a game's rules.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

pub mod boards;
mod finite;
pub mod impartial;
mod known;
pub mod symbolic;

pub use finite::play_surely_ends;
