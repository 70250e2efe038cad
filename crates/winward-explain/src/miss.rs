//! Why an attempt at a proof gave none.

use winward_automata::Stop;
use winward_core::{Halt, Limit};

/// Why an attempt gave no proof.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Miss {
    /// A step is false or cannot be checked. An error in the rules counts as this, since it may lie at a position that play
    /// never reaches.
    NoProof,
    Limit(Limit),
}

pub(crate) type Found<T> = Result<T, Miss>;

impl From<Limit> for Miss {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Stop> for Miss {
    fn from(stop: Stop) -> Self {
        if let Stop::Limit(limit) = stop { limit.into() } else { Self::NoProof }
    }
}

impl From<Halt> for Miss {
    fn from(halt: Halt) -> Self {
        if let Halt::Limit(limit) = halt { limit.into() } else { Self::NoProof }
    }
}

impl From<winward_lang::Error> for Miss {
    fn from(error: winward_lang::Error) -> Self {
        Halt::from(error).into()
    }
}

pub(crate) fn require(holds: bool) -> Found<()> {
    needed(holds.then_some(()))
}

pub(crate) fn needed<T>(found: Option<T>) -> Found<T> {
    found.ok_or(Miss::NoProof)
}

/// What was found, if anything. Only a limit is an error.
pub(crate) fn optional<T>(found: Found<T>) -> Result<Option<T>, Limit> {
    match found {
        Ok(found) => Ok(Some(found)),
        Err(Miss::NoProof) => Ok(None),
        Err(Miss::Limit(limit)) => Err(limit),
    }
}

/// What `attempt` makes of the first of `candidates` that it succeeds with.
pub(crate) fn first_of<C, T>(
    candidates: impl IntoIterator<Item = C>,
    mut attempt: impl FnMut(C) -> Found<T>,
) -> Found<T> {
    for candidate in candidates {
        if let Some(found) = optional(attempt(candidate))? {
            return Ok(found);
        }
    }
    Err(Miss::NoProof)
}
