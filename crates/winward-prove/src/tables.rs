//! The ever larger tables of one family, which are solved when they are first needed.
//!
//! Each is the start of the next, so only the largest is kept. They grow geometrically, so solving them all costs little
//! more than the last.

use winward_core::{Halt, Lease};
use winward_structure::symbolic::Family;

use crate::samples::{Oracle, Sample};

/// The positions in each round's table. Most patterns show in the first, which takes no time to speak of.
pub(crate) const TABLE_SIZES: [usize; 5] = [250, 2000, 12_000, 60_000, 300_000];
/// The moves that solving may look at for each position of a table, so that it ends where play does not.
pub(crate) const MOVES_FOR_A_POSITION: u64 = 4000;

pub(crate) struct Tables {
    pub(crate) family: Family,
    /// The smallest positions of the family, solved.
    samples: Vec<Sample>,
    /// How many of them each round so far has.
    lengths: Vec<usize>,
    lease: Lease,
}

/// The moves that solving the table of `round` may look at.
pub(crate) fn moves_in(round: usize) -> u64 {
    TABLE_SIZES[round] as u64 * MOVES_FOR_A_POSITION
}

impl Tables {
    pub(crate) fn new(oracle: &Oracle<'_>, family: Family) -> Result<Self, Halt> {
        Ok(Self { family, samples: Vec::new(), lengths: Vec::new(), lease: oracle.lease(0)? })
    }

    /// How many tables are solved.
    pub(crate) fn rounds(&self) -> usize {
        self.lengths.len()
    }

    pub(crate) fn solve_next(&mut self, oracle: &Oracle<'_>) -> Result<(), Halt> {
        let size = TABLE_SIZES[self.rounds()];
        oracle.budget.report("positions in the table", size as u64, None);
        let samples = oracle.solved(oracle.smallest(&self.family, size)?, moves_in(self.rounds()))?;
        if samples.len() > self.samples.len() {
            self.lease.resize(oracle.bytes_for(samples.len()))?;
            self.samples = samples;
        }
        self.lengths.push(self.samples.len());
        Ok(())
    }

    /// The table of a round that is solved.
    pub(crate) fn of_round(&self, round: usize) -> &[Sample] {
        &self.samples[..self.lengths[round]]
    }

    pub(crate) fn largest(&self) -> &[Sample] {
        &self.samples
    }
}
