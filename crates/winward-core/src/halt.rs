//! Why a job stopped before it had an answer.

use std::error::Error;

/// A limit that turned an answer into "unknown".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// The time allowed has passed.
    #[error("the time limit was reached")]
    Time,
    /// The job needs more memory than it may use.
    #[error("the memory limit was reached")]
    Memory,
    /// The job was cancelled.
    #[error("the run was interrupted")]
    Interrupted,
    /// The answer depends on positions that were left unexplored.
    #[error("the answer depends on positions beyond the horizon")]
    Horizon,
    /// The numbers are too large to search, and no theorem gives all that was asked.
    #[error("the numbers are too large to search, and no theorem gives all that was asked")]
    Size,
    /// The allowance of work is spent.
    #[error("the limit on work was reached")]
    Work,
    /// Only one method was allowed, and it does not answer this question.
    #[error("the method that was asked for does not apply")]
    Method,
}

/// Why a job stopped early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// A limit was reached. What is known so far still holds.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The game itself reported an error.
    #[error(transparent)]
    Fault(Box<dyn Error + Send + Sync>),
}

impl Halt {
    /// Wraps a game's own error.
    pub fn fault(error: impl Error + Send + Sync + 'static) -> Self {
        Self::Fault(Box::new(error))
    }
}
