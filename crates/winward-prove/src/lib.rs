//! The prover: it guesses the pattern of a game's outcomes from a table, and proves it for all sizes.
//!
//! Nothing here has to be trusted. A theorem is reported only once `winward-verify` has accepted it.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod apply;
mod attempt;
pub mod boards;
mod conclusion;
mod finite;
mod formula;
mod guess;
mod prover;
mod ranking;
mod samples;

pub use apply::{Aim, Applied};
pub use formula::periodic::{periodic_set, periodic_values};
pub use prover::{Conjecture, Finding, Question, Refutation, prove};
