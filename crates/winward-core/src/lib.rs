//! What every part of Winward shares: the [`Game`] trait that the engines solve, the [`Outcome`] of a position, and
//! the [`Budget`] that limits a job.

mod budget;
mod change;
mod game;
mod halt;
pub mod heap;
mod outcome;

pub use budget::{Budget, Cancel, Lease, Progress};
pub use change::Change;
pub use game::{Game, Moves, Step};
pub use halt::{Halt, Limit};
pub use outcome::{Outcome, Player};
