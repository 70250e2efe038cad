//! What every part of Winward shares: the [`Game`] trait that the engines solve, the [`Outcome`] of a position, and
//! the [`Budget`] that limits a job.

mod batch;
mod budget;
mod change;
mod counts;
mod game;
mod halt;
pub mod heap;
pub mod keys;
pub mod local;
mod measure;
mod outcome;
mod points;
mod pool;
pub mod processor;
pub mod sample;

pub use batch::Batch;
pub use budget::{Budget, Cancel, Lease, Progress};
pub use change::Change;
pub use counts::Counts;
pub use game::{Game, Moves, Room, Step};
pub use halt::{Halt, Limit};
pub use measure::{Label, Measure};
pub use outcome::{Outcome, Player};
pub use points::{Points, TooManyPoints};
pub use pool::{Pool, STACK_BYTES};
