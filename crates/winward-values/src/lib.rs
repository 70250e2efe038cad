//! The values of combinatorial games. This is mathematics alone: it knows no rules.
//!
//! Conway's values are [`Form`]s in a [`Store`], which threads share and a [`Calculator`] works on. A [`Value`] is one that has
//! left its store. Arithmetic is exact, and nothing recurses on the machine's stack. The terms are those of Siegel's
//! *Combinatorial Game Theory* (2013), and player 1 is Left.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod appraisal;
mod dyadic;
mod forms;
pub mod misere;
mod notation;
pub mod smith;
mod thermograph;

pub use appraisal::{Appraisal, Class};
pub use dyadic::Dyadic;
pub use forms::{Calculator, Follower, Form, Notes, Simple, Simplification, Store, Value};
pub use notation::{Misreading, Written};
pub use thermograph::{Thermograph, Wall};
