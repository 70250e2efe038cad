//! The methods, and the planner that chooses among them.
//!
//! Every question comes down to [`solve`], or to one of the other jobs of a method: Grundy values for a sum, the counts
//! of a whole table, a strategy. For each, the planner lets all methods that apply share the time, and takes the first
//! whole answer. Read `methods/mod.rs` for what a method is, `planner.rs` for how they are run, and `race.rs` for how the
//! time is shared.
//!
//! Nothing here is worded: the results are the types of `winward-answer`.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.

mod check;
mod error;
mod explain;
mod graph;
mod guess;
mod methods;
mod options;
mod patience;
mod planner;
mod play;
mod prove;
mod question;
mod quotient;
mod race;
mod reading;
mod remedy;
mod saved;
mod solve;
mod strategy;
mod sums;
mod table;
mod values;

pub use check::check;
pub use error::Error;
pub use explain::{Approach, explain};
pub use graph::{MOST_EDGES, MOST_NODES, Pruning, graph};
pub use options::{Options, PlanLog};
pub use play::{Choice, Level, Mistake, choose, review};
pub use prove::{Goal, UnbuiltAnswer, common_form, prove, solve_unbuilt};
pub use quotient::quotient;
pub use saved::{Access, Save, follow};
pub use solve::{solve, with_argument};
pub use strategy::{find_strategy, try_strategy};
pub use table::{TableQuestion, table};
pub use winward_tiers::{Cluster, dismiss};
