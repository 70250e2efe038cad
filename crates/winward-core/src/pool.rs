//! The one way in which work is spread over threads.
//!
//! Results always come back in the order of their jobs, so that they do not depend on the number of threads. The
//! threads start when a job first needs them, and if the system refuses them the calling thread does the work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Halt;

/// The stack of each thread that Winward starts. Evaluating rules recurses as deep as they nest.
pub const STACK_BYTES: usize = 32 << 20;

/// The threads that a job may use. [`crate::Budget::pool`] has them.
#[derive(Debug)]
pub struct Pool {
    size: usize,
    threads: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    pub(crate) const fn new(size: usize) -> Self {
        Self { size, threads: OnceLock::new() }
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// This pool if the work is large enough to pay for waking threads, and otherwise the calling thread alone.
    pub fn if_worthwhile(&self, is_large: bool) -> &Self {
        static ALONE: Pool = Pool::new(1);
        if is_large { self } else { &ALONE }
    }

    fn threads(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.size).stack_size(STACK_BYTES).build().ok();
        if self.size > 1 { self.threads.get_or_init(start).as_ref() } else { None }
    }

    /// Runs `job` on a thread of the pool, from which handing out many small pieces of work is cheap.
    pub fn enter<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        match self.threads() {
            Some(threads) => threads.install(job),
            None => job(),
        }
    }

    /// The results of two jobs.
    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        match self.threads() {
            Some(threads) => threads.join(a, b),
            None => (a(), b()),
        }
    }

    /// The result of `job` for each of `0..count`.
    pub fn map<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        match self.if_worthwhile(count > 1).threads() {
            Some(threads) => threads.install(|| (0..count).into_par_iter().with_max_len(1).map(&job).collect()),
            None => (0..count).map(job).collect(),
        }
    }

    /// The same for jobs that can fail and need scratch space. Each thread has one of `scratch` to itself, so there must
    /// be at least one. After an error no further job starts, and the error of the earliest job is returned.
    pub fn try_map_with<S: Send, T: Send>(
        &self,
        scratch: &mut [S],
        count: usize,
        job: impl Fn(&mut S, usize) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        let (own, others) = scratch.split_first_mut().expect("the calling thread needs scratch space");
        let Some(threads) = self.if_worthwhile(count > 1 && !others.is_empty()).threads() else {
            return (0..count).map(|index| job(own, index)).collect();
        };
        let next = AtomicUsize::new(0);
        let results = Mutex::new(Vec::with_capacity(count));
        let take_jobs = |scratch: &mut S| {
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
            let run = |index| (index, job(scratch, index).inspect_err(|_| next.store(count, Relaxed)));
            let mut done: Vec<_> = claimed.map(run).collect();
            results.lock().unwrap_or_else(PoisonError::into_inner).append(&mut done);
        };
        threads.in_place_scope(|scope| {
            for scratch in others.iter_mut().take(count.min(self.size) - 1) {
                scope.spawn(|_| take_jobs(scratch));
            }
            take_jobs(own);
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_earliest_error_wins() {
        for size in [1, 3] {
            let pool = Pool::new(size);
            assert_eq!(pool.map(100, |index| index), Vec::from_iter(0..100));
            let failing_from = |first: usize| {
                let job = |_: &mut (), index: usize| {
                    if index < first { Ok(index) } else { Err(Halt::Fault(index.to_string().into())) }
                };
                pool.try_map_with(&mut [(); 3], 100, job).map_err(|halt| halt.to_string())
            };
            assert_eq!(failing_from(100), Ok(Vec::from_iter(0..100)));
            assert_eq!(failing_from(40), Err("40".to_owned()));
        }
    }
}
