//! The threads that one job may use.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of threads, or the calling thread alone.
pub(super) struct Crew(Option<ThreadPool>);

impl Crew {
    /// A crew of `threads`. If the system refuses them, the calling thread does the work.
    pub fn new(threads: usize) -> Self {
        Self((threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten())
    }

    /// Runs `job` on a thread of the crew, from which handing out work is cheap.
    pub fn enter<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(job),
            None => job(),
        }
    }

    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        match &self.0 {
            Some(pool) => pool.join(a, b),
            None => (a(), b()),
        }
    }

    /// The results of `job` for `0..count`, in order.
    pub fn map<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        match &self.0 {
            Some(pool) if count > 1 => pool.install(|| (0..count).into_par_iter().with_max_len(1).map(&job).collect()),
            _ => (0..count).map(job).collect(),
        }
    }
}
