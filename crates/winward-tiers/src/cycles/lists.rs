//! Lists of a tier's positions that are settled or due, each of a size that makes a job for one thread.

use std::collections::BTreeMap;

use winward_core::{Lease, Limit};

use crate::solver::Space;

/// A list of positions is cut into jobs of about this many.
const POSITIONS_IN_A_JOB: usize = 1 << 12;

/// Some positions of the tier, each with its number there and a flag in the lowest bit.
pub(super) struct List {
    pub(super) keys: Vec<u64>,
    pub(super) entries: Vec<u32>,
    lease: Lease,
}

/// For each remoteness, the positions that have it unless they are settled sooner. The flag is set for a win.
pub(super) type Schedule = BTreeMap<u32, Vec<List>>;

impl List {
    pub(super) fn new(space: &Space<'_>) -> Result<Self, Limit> {
        Ok(Self { keys: Vec::new(), entries: Vec::new(), lease: space.budget.lease(0)? })
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: &[u64], number: usize, flag: bool) {
        self.keys.extend(key.iter().copied());
        self.entries.push((number as u32) << 1 | u32::from(flag));
    }

    /// Adds itself to `lists`, and to the last of them if that makes a job.
    pub(super) fn join(mut self, lists: &mut Vec<Self>) -> Result<(), Limit> {
        if let Some(mut last) = lists.pop_if(|last| last.entries.len() + self.entries.len() <= POSITIONS_IN_A_JOB) {
            last.keys.append(&mut self.keys);
            last.entries.append(&mut self.entries);
            self = last;
        }
        self.keys.shrink_to_fit();
        self.entries.shrink_to_fit();
        self.lease.resize(size_of_val(&self.keys[..]) + size_of_val(&self.entries[..]))?;
        lists.extend((!self.entries.is_empty()).then_some(self));
        Ok(())
    }
}

pub(super) fn add_to(schedule: &mut Schedule, concluded: Vec<BTreeMap<u32, List>>) -> Result<(), Limit> {
    concluded
        .into_iter()
        .flatten()
        .try_for_each(|(remoteness, list)| list.join(schedule.entry(remoteness).or_default()))
}
