//! Limits on a job's time, memory and threads, with cancellation and progress reports.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::{Limit, Pool};
use web_time::Instant;

/// A switch that stops every job whose budget holds it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the jobs to stop. They return what they know so far.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, such as "positions found".
    pub stage: &'static str,
    /// The count so far.
    pub done: u64,
    /// The count at the end, where that is known.
    pub total: Option<u64>,
    /// The positions that are searched in a second, where that is measured.
    pub speed: Option<u64>,
}

/// An allowance of work, within any that was set before it.
struct Work {
    left: AtomicU64,
    outer: Option<Arc<Work>>,
}

impl Work {
    /// Uses a unit, and returns whether there was one.
    fn spend(&self) -> bool {
        self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
            && self.outer.as_ref().is_none_or(|outer| outer.spend())
    }
}

/// What a job may use. Clones share one clock, one memory account, one pool of threads and one [`Cancel`].
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    /// Whether it was granted after a limit had been reached.
    is_grace: bool,
    work: Option<Arc<Work>>,
    /// The steps of loops that ended before they came to a check.
    unchecked_steps: Arc<AtomicU64>,
    memory: usize,
    leased: Arc<AtomicUsize>,
    pool: Arc<Pool>,
    checkpoint: Option<Arc<dyn Fn() -> Result<(), Limit> + Send + Sync>>,
    cancel: Cancel,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Budget {
    /// How long a job may run past its limit, to read off what it knows.
    #[doc(hidden)]
    pub const GRACE: Duration = Duration::from_millis(300);

    /// No limit on time or memory, and every core.
    pub fn unlimited() -> Self {
        Self {
            deadline: None,
            is_grace: false,
            work: None,
            unchecked_steps: Arc::default(),
            memory: usize::MAX,
            leased: Arc::default(),
            pool: Arc::new(Pool::new(std::thread::available_parallelism().map_or(1, usize::from))),
            checkpoint: None,
            cancel: Cancel::default(),
            listener: None,
        }
    }

    /// Ends at most `time` from now. An earlier deadline stays.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        self
    }

    /// Ends after `units` more calls of [`Budget::check`], each of which stands for up to some thousands of steps. Unlike
    /// time, that comes out the same on every machine. An earlier allowance stays.
    #[must_use]
    pub fn with_work(mut self, units: u64) -> Self {
        self.work = Some(Arc::new(Work { left: AtomicU64::new(units), outer: self.work }));
        self.unchecked_steps = Arc::default();
        self
    }

    /// Lends at most `bytes` at a time.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Uses at most `threads` threads.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.pool = Arc::new(Pool::new(threads.max(1)));
        self
    }

    /// Stops when `cancel` is switched.
    #[must_use]
    pub fn with_cancel(mut self, cancel: Cancel) -> Self {
        self.cancel = cancel;
        self
    }

    /// Calls `checkpoint` at each [`Budget::check`], after any earlier one. It may hold the calling thread for as long as
    /// it likes, which makes any job resumable, or end the job with a limit.
    ///
    /// The job gets threads of its own, since those that are held can serve no other.
    #[doc(hidden)]
    #[must_use]
    pub fn with_checkpoint(mut self, checkpoint: impl Fn() -> Result<(), Limit> + Send + Sync + 'static) -> Self {
        let earlier = self.checkpoint.take();
        self.checkpoint = Some(Arc::new(move || {
            earlier.as_ref().map_or(Ok(()), |earlier| earlier())?;
            checkpoint()
        }));
        self.pool = Arc::new(Pool::new(self.threads()));
        self
    }

    /// The budget for reading off what is known, which is worth a moment even once a limit has been reached. However
    /// many such moments are asked for, all end within two of them after the deadline.
    #[doc(hidden)]
    #[must_use]
    pub fn or_grace(&self) -> Self {
        if self.is_grace || self.check().is_ok() {
            return self.clone();
        }
        let deadline = self.deadline.and_then(|deadline| deadline.checked_add(2 * Self::GRACE));
        Self { deadline, work: None, cancel: Cancel::default(), is_grace: true, ..self.clone() }.with_time(Self::GRACE)
    }

    /// Sends progress to `listener`, from any thread.
    #[must_use]
    pub fn with_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Fails if the job must stop. It reads the clock, so call it once in some thousands of steps.
    pub fn check(&self) -> Result<(), Limit> {
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint()?;
        }
        if self.cancel.is_cancelled() {
            Err(Limit::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else if self.work.as_ref().is_some_and(|work| !work.spend()) {
            Err(Limit::Work)
        } else {
            Ok(())
        }
    }

    /// [`Budget::check`] for a loop of cheap steps, which passes the number of each step. It checks once in 4096.
    #[doc(hidden)]
    #[inline]
    pub fn check_at(&self, step: u64) -> Result<(), Limit> {
        if step % (1 << 12) == (1 << 12) - 1 { self.check() } else { Ok(()) }
    }

    /// Hands on the steps that a loop has taken since its last check, so that many short loops come to a check too.
    #[doc(hidden)]
    pub fn leave_unchecked(&self, steps: u64) {
        self.unchecked_steps.fetch_add(steps, Relaxed);
    }

    /// Takes over what [`Budget::leave_unchecked`] has handed on.
    #[doc(hidden)]
    pub fn take_unchecked(&self) -> u64 {
        self.unchecked_steps.swap(0, Relaxed)
    }

    /// The time that is left, if there is a limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The bytes that are not lent out.
    pub fn memory_left(&self) -> usize {
        self.memory.saturating_sub(self.leased.load(Relaxed))
    }

    /// How many threads the job may use.
    pub fn threads(&self) -> usize {
        self.pool.size()
    }

    /// Those threads.
    #[doc(hidden)]
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Sets `bytes` aside until the lease is dropped. Take it before allocating.
    pub fn lease(&self, bytes: usize) -> Result<Lease, Limit> {
        let mut lease = Lease { bytes: 0, memory: self.memory, leased: Arc::clone(&self.leased) };
        lease.resize(bytes)?;
        Ok(lease)
    }

    /// Tells the listener, if there is one, how far the job has come.
    pub fn report(&self, stage: &'static str, done: u64, total: Option<u64>) {
        if let Some(listener) = &self.listener {
            listener(Progress { stage, done, total, speed: None });
        }
    }

    /// The same for a search that visits `speed` positions a second.
    #[doc(hidden)]
    pub fn report_with_speed(&self, stage: &'static str, done: u64, total: u64, speed: u64) {
        if let Some(listener) = &self.listener {
            listener(Progress { stage, done, total: Some(total), speed: Some(speed) });
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time_left", &self.time_left())
            .field("memory_left", &self.memory_left())
            .field("threads", &self.threads())
            .finish_non_exhaustive()
    }
}

/// Memory set aside from a [`Budget`], and given back on drop.
#[derive(Debug)]
pub struct Lease {
    bytes: usize,
    memory: usize,
    leased: Arc<AtomicUsize>,
}

impl Lease {
    /// The bytes set aside.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes the bytes set aside. On failure the lease stays as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.bytes {
            let with_more = |leased: usize| leased.checked_add(bytes - self.bytes).filter(|&sum| sum <= self.memory);
            self.leased.fetch_update(Relaxed, Relaxed, with_more).map_err(|_| Limit::Memory)?;
        } else {
            self.leased.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.leased.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_share_one_account_and_return_on_drop() {
        let budget = Budget::unlimited().with_memory(100);
        let mut first = budget.lease(60).unwrap();
        assert_eq!(budget.clone().lease(41).unwrap_err(), Limit::Memory);
        assert_eq!(first.resize(101), Err(Limit::Memory));
        assert_eq!(budget.memory_left(), 40);
        drop(first);
        assert_eq!(budget.memory_left(), 100);
    }

    #[test]
    fn the_earlier_deadline_stays() {
        let budget = Budget::unlimited().with_time(Duration::ZERO).with_time(Duration::MAX);
        assert_eq!(budget.check(), Err(Limit::Time));
    }

    #[test]
    fn grace_is_granted_once() {
        let grace = Budget::unlimited().with_work(0).or_grace();
        assert!(grace.work.is_none() && grace.time_left() <= Some(Budget::GRACE));
        assert_eq!(grace.with_time(Duration::ZERO).or_grace().check(), Err(Limit::Time));
    }

    #[test]
    fn work_counts_against_every_allowance_around_it() {
        let outer = Budget::unlimited().with_work(3);
        let inner = outer.clone().with_work(2);
        assert_eq!([(); 3].map(|()| inner.check()), [Ok(()), Ok(()), Err(Limit::Work)]);
        assert_eq!([(); 2].map(|()| outer.check()), [Ok(()), Err(Limit::Work)]);
    }

    #[test]
    fn cancelling_reaches_every_clone() {
        let cancel = Cancel::default();
        let budget = Budget::unlimited().with_cancel(cancel.clone()).clone();
        assert_eq!(budget.check(), Ok(()));
        cancel.cancel();
        assert_eq!(budget.check(), Err(Limit::Interrupted));
    }
}
