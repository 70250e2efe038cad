//! What every part of Winward shares: the [`Game`] trait that the engines solve, the [`Outcome`] of a position, and
//! the [`Budget`] that limits a job.

mod budget;
mod game;
mod halt;
mod outcome;

pub use budget::{Budget, Cancel, Lease, Progress};
pub use game::{Game, Moves, Step};
pub use halt::{Halt, Limit};
pub use outcome::{Outcome, Player};
