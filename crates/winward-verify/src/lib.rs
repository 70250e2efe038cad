//! The certificate format and its checker.
//!
//! A [`Certificate`] holds a [`Subject`] (the rules as text, and their settings), a statement in words, and an
//! [`Argument`] of some kind. [`Certificate::check`] establishes each premise of the argument from the rules, with
//! no help from the solver or the prover, and rejects whatever it cannot check.

pub mod boards;
mod certificate;
pub mod listing;
pub mod period;
mod statement;
mod subject;
pub mod theorem;

use certificate::ensure;
pub use certificate::{Argument, Certificate, Rejection};
pub use statement::Statement;
pub use subject::Subject;
