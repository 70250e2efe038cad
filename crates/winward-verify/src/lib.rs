//! The certificate format and its checker.
//!
//! A [`Certificate`] holds a [`Subject`] (the rules as text, and their settings), a statement in words, and an
//! [`Argument`] of some kind. [`Certificate::check`] establishes each premise of the argument from the rules, with
//! no help from the solver or the prover, and rejects whatever it cannot check.

pub mod boards;
mod certificate;
pub mod period;

pub use certificate::{Argument, Certificate, Rejection, Subject};
