//! Where the tiers are kept: in memory, or in a folder.

mod disk;

use winward_core::{Counts, Halt};

pub use self::disk::discard;
pub(crate) use self::disk::{Disk, read_scheme, write_scheme};
use crate::set::{Block, Run, Sink};
use crate::solver::Space;
use crate::stop::Stop;
use crate::team::Team;

/// How far a tier has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Listed,
    Solved,
}

/// What is known of a tier as a whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Head {
    pub(crate) height: i64,
    /// How many positions it has.
    pub(crate) len: u64,
    /// No tier before this one has a move to it.
    pub(crate) fed_from: usize,
    /// No tier before this one has a move to a tier after it.
    pub(crate) resume_from: usize,
    /// Whether it has moves inside it.
    pub(crate) is_cyclic: bool,
    /// Its outcomes, once it is solved.
    pub(crate) counts: Option<Counts>,
}

#[derive(Clone)]
pub(crate) struct Tier {
    pub(crate) head: Head,
    pub(crate) run: Run,
}

/// Tiers are numbered from the highest.
pub(crate) enum Shelf {
    Memory(Vec<Tier>),
    Disk(Disk),
}

impl Shelf {
    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self, Self::Disk(_))
    }

    pub(crate) fn get(&self, space: &Space<'_>, index: usize) -> Result<Option<Tier>, Halt> {
        match self {
            Self::Memory(tiers) => Ok(tiers.get(index).cloned()),
            Self::Disk(disk) => disk.open(space.words, index),
        }
    }

    /// A tier that is known to be there.
    pub(crate) fn listed(&self, space: &Space<'_>, index: usize) -> Result<Tier, Halt> {
        Ok(self.get(space, index)?.ok_or(Stop::Unlisted)?)
    }

    /// Starts this process's part of a tier.
    pub(crate) fn begin(&self, space: &Space<'_>, index: usize, stage: Stage, team: &Team<'_>) -> Result<Sink, Halt> {
        match self {
            Self::Memory(_) => Ok(Sink::Memory(Run::new(space.words))),
            Self::Disk(disk) => disk.begin(index, stage, team),
        }
    }

    /// Finishes that part, whose counts are in `head`. It returns once all processes have, and the tier is there.
    pub(crate) fn put(&mut self, index: usize, sink: Sink, head: Head, team: &Team<'_>) -> Result<(), Halt> {
        match (self, sink) {
            (Self::Memory(tiers), Sink::Memory(run)) => {
                let tier = Tier { head: Head { len: run.len(), ..head }, run };
                tiers.splice(index..tiers.len().min(index + 1), [tier]);
                Ok(())
            }
            (Self::Disk(disk), Sink::File(writer, table)) => disk.put(index, *writer, &table, head, team),
            _ => unreachable!("the sink came from this shelf"),
        }
    }

    /// `blocks` as a run that must wait. If memory is short it goes to a file, where there is a folder.
    pub(crate) fn keep(&self, space: &Space<'_>, blocks: Vec<Block>) -> Result<Run, Halt> {
        match self {
            Self::Disk(disk) if disk.is_short_of_memory(space, &blocks) => disk.spill(space.words, blocks),
            _ => Ok(Run::of(space.words, blocks)),
        }
    }
}
