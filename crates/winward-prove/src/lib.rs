//! The prover: it guesses the pattern of a game's outcomes from a table, and proves it for all sizes.
//!
//! Nothing here has to be trusted. A theorem is reported only once `winward-verify` has accepted it.
//!
//! Begin with `prover`, which has the loop. It gets `tables` of `samples`, and guesses from `formula` and `guess`.
//! `labelling` spreads a guess over all positions, `attempt` proves it with a `ranking`, and `conclusion` states it,
//! with a `reply`. `lengths` and `sizes` are for lists of any length and boards of every size.
//! [`boards`] stands apart: it finds arguments about one position that need no search.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod apply;
mod attempt;
pub mod boards;
mod census;
mod conclusion;
mod conjecture;
mod finite;
mod formula;
mod guess;
mod labelling;
mod lengths;
mod numerations;
mod phases;
mod prover;
mod question;
mod ranking;
mod refutation;
mod reply;
mod samples;
mod sizes;
mod smallest;
mod tables;

pub use apply::{Aim, Applied};
pub use census::Census;
pub use conjecture::conjecture;
pub use formula::periodic::{periodic_set, periodic_values};
pub use lengths::prove_any_length;
pub use prover::prove;
pub use question::{Conjecture, Finding, Question, Refutation, Repetition};
pub use sizes::{Unbuilt, has_no_size, prove_every_size, solve_unbuilt};
pub use smallest::smallest_positions;
