//! Spreads numbered jobs over threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use winward_core::Halt;

/// A game's code may recurse as deep as its rules nest.
const STACK_BYTES: usize = 16 << 20;

/// Runs `work` on each of `0..jobs`, with one thread for each of `workers`, and returns the results in order. After an
/// error no further job starts, and the error of the earliest job is returned.
pub(crate) fn run<S: Send, T: Send>(
    workers: &mut [S],
    jobs: usize,
    work: impl Fn(&mut S, usize) -> Result<T, Halt> + Sync,
) -> Result<Vec<T>, Halt> {
    let (own, others) = workers.split_first_mut().expect("a budget has at least one thread");
    if jobs < 2 || others.is_empty() {
        return (0..jobs).map(|job| work(own, job)).collect();
    }
    let next = AtomicUsize::new(0);
    let drain = |worker: &mut S| {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
        claimed.map(|job| (job, work(worker, job).inspect_err(|_| next.store(jobs, Relaxed)))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn =
            |worker| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || drain(worker)).ok();
        let threads: Vec<_> = others.iter_mut().take(jobs - 1).filter_map(spawn).collect();
        let mut results = drain(own);
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(job, _)| *job);
    results.into_iter().map(|(_, result)| result).collect()
}
