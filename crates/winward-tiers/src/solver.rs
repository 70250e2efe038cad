//! What the passes of one attempt at a solve have in common.

use std::sync::{Mutex, PoisonError};

use winward_core::{Batch, Budget, Game, Halt, Limit};

use crate::driver::{Sizes, Task};
use crate::index::{Paging, Scheme};
use crate::shelf::Shelf;
use crate::stop::Stop;
use crate::team::Team;

/// A game with its index, and what work on it may use.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) game: &'a dyn Game,
    pub(crate) words: usize,
    pub(crate) scheme: &'a Scheme,
    pub(crate) budget: &'a Budget,
    pub(crate) sizes: Sizes,
}

/// One attempt, as one process sees it. All processes of a team go through the same steps.
pub(crate) struct Solver<'a> {
    pub(crate) task: &'a Task<'a>,
    pub(crate) space: Space<'a>,
    pub(crate) shelf: &'a mut Shelf,
    pub(crate) team: &'a Team<'a>,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(task: &'a Task<'a>, scheme: &'a Scheme, shelf: &'a mut Shelf, team: &'a Team<'a>) -> Self {
        let Task { game, budget, sizes, .. } = *task;
        Self { task, space: Space { game, words: game.words(), scheme, budget, sizes }, shelf, team }
    }
}

impl<'a> Space<'a> {
    #[inline(always)]
    pub(crate) fn paging(&self) -> &'a Paging {
        &self.scheme.paging
    }

    #[inline(always)]
    pub(crate) fn height_of(&self, key: &[u64]) -> i64 {
        self.scheme.height.of(self.game, key)
    }

    /// Fills `batch` from the front of `keys`, and returns the rest. The children are not canonical yet.
    pub(crate) fn expand<'k>(&self, keys: &'k [u64], batch: &mut Batch) -> Result<&'k [u64], Halt> {
        self.budget.check()?;
        batch.clear();
        match self.game.expand_each(keys, batch) {
            Ok(()) if batch.is_cut_off() => Err(Stop::Unsuited.into()),
            Ok(()) => Ok(&keys[batch.positions() * self.words..]),
            Err(Halt::Fault(_)) => {
                Err(Stop::Faulty(keys[..keys.len().min(Batch::MOST_POSITIONS * self.words)].into()).into())
            }
            Err(limit) => Err(limit),
        }
    }

    /// The bytes that each thread may take for a buffer of which it `wishes` so many.
    pub(crate) fn allowance(&self, wishes: usize) -> usize {
        wishes.min(self.budget.memory_left() / 4 / self.budget.threads()).clamp(1, 1 << 30)
    }

    /// Scratch space for as many threads as so many jobs can use.
    pub(crate) fn workers<S>(&self, jobs: usize, new: impl Fn() -> Result<S, Limit>) -> Result<Vec<S>, Limit> {
        (0..self.budget.threads().min(jobs).max(1)).map(|_| new()).collect()
    }

    /// The result of `job` for each of `0..count`, on all threads.
    pub(crate) fn each<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.budget.pool().try_map_with(&mut vec![(); self.budget.threads()], count, |(), index| {
            self.budget.check()?;
            job(index)
        })
    }

    /// The result of `job` for each of `workers`.
    pub(crate) fn with_each<S: Send, T: Send>(
        &self,
        workers: &mut [S],
        job: impl Fn(&mut S) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        let workers: Vec<_> = workers.iter_mut().map(Mutex::new).collect();
        self.each(workers.len(), |index| job(&mut workers[index].lock().unwrap_or_else(PoisonError::into_inner)))
    }
}
