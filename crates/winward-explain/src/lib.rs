//! Finds proofs that a reader can check with a pencil. That a result is true is known before; this crate finds out why.
//!
//! Each step is guessed from small positions and then checked, for all sizes by `decider` or on the whole game by
//! `arena`. A step that cannot be checked means that there is no such proof. Nothing here is worded: the results are the
//! types of [`winward_answer::reasoning`].
//!
//! - `invariant` follows a few numbers through each kind of move, in a game whose lost positions have a formula.
//! - `digits` checks the premises of the classical arguments about digits.
//! - `boards` adds examples to the arguments that need no search.
//! - `small` makes a case analysis, or a short table, from all positions of a small game.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod boards;
mod decider;
mod digits;
mod invariant;
mod linear;
mod miss;
mod order;
mod ranking;
mod samples;
mod small;

pub use boards::illustrated;
pub use digits::{by_columns, by_parts};
pub use invariant::{Known, by_invariant};
pub use order::ignores_order;
pub use small::{by_cases, short_strategy};
