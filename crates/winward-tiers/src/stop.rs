//! Why an attempt at a solve ends early, beyond a limit or a fault of the game. Each travels as a [`Halt::Fault`].

use winward_core::Halt;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Stop {
    /// Another engine must take the game.
    #[error("the game does not suit a solve by tiers")]
    Unsuited,
    /// The height does not fall as it was guessed to, in the move between these two positions.
    #[error("a move does not lower the height")]
    Upset { parent: Vec<u64>, child: Vec<u64> },
    /// The pilot has listed enough positions to choose the pages by. These are some.
    #[error("the pilot has ended")]
    Sampled(Vec<u64>),
    /// The game has a fault at one of these positions. Only they can be sent, so the leader expands them to learn which.
    #[error("the game has a fault")]
    Faulty(Vec<u64>),
    /// What went wrong in another process.
    #[error("rank {rank}: {message}")]
    Elsewhere { rank: usize, message: String },
    #[error("a move leads to a position that was not listed, so the game's moves have changed or saved work is false")]
    Unlisted,
}

impl Stop {
    pub(crate) fn of(halt: &Halt) -> Option<&Self> {
        if let Halt::Fault(fault) = halt { fault.downcast_ref() } else { None }
    }
}

impl From<Stop> for Halt {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self::fault(stop)
    }
}
