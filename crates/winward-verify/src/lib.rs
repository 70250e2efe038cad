//! The certificate format and its checker.
//!
//! A [`Certificate`] holds a [`Subject`] (the rules as text, and their settings), a [`Claim`], and an
//! [`Argument`] of some kind. [`check`] establishes each premise of an argument from the rules, with no help from the
//! solver or the prover, and rejects whatever it cannot check. Only what it returns can go into a certificate, or be
//! called proved.

pub mod any_length;
mod argument;
pub mod boards;
mod certificate;
pub mod claim;
pub mod every_size;
pub mod listing;
pub mod period;
pub mod quotient;
mod statement;
mod subject;
pub mod theorem;

pub use argument::{Argument, Checked, Rejection, check};
use argument::{ensure, premise};
pub use certificate::Certificate;
pub use claim::Claim;
pub use statement::{Lengths, Statement, Universe, read, type_of};
pub use subject::{Game, Subject, endless_outcome};
