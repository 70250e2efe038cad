//! Puts one question to every method, and takes the first whole answer.
//!
//! The methods of a lane are tried in the order of the list, and the lanes share the time as `race.rs` describes. If
//! none gives a whole answer, the result is the part that says most.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use winward_answer::plan::{Fate, Method};
use winward_answer::{Answer, Table};
use winward_core::Limit;

use crate::error::{Attempt, Failure};
use crate::methods::{METHODS, Run, Technique};
use crate::race::{Lane, Race, Turn};
use crate::{Error, Options, patience};

/// What a method can find, in whole or in part.
pub(crate) trait Finding: Send {
    /// What left a part of it open.
    fn limit(&self) -> Option<Limit>;

    /// How much it says, to compare it with other findings for the same question.
    fn extent(&self) -> usize;
}

impl Finding for Vec<Answer> {
    fn limit(&self) -> Option<Limit> {
        self.iter().find_map(|answer| answer.limit)
    }

    fn extent(&self) -> usize {
        self.iter().map(|answer| usize::from(answer.worth.is_some()) + usize::from(answer.limit.is_none())).sum()
    }
}

impl Finding for Table {
    fn limit(&self) -> Option<Limit> {
        self.limit
    }

    fn extent(&self) -> usize {
        usize::try_from(&self.tally.win + &self.tally.lose + &self.tally.draw).unwrap_or(usize::MAX)
    }
}

/// What became of one method.
struct Entry<T> {
    method: Method,
    time: Duration,
    /// Nothing if another lane won while it was at work.
    attempt: Option<Attempt<T>>,
    /// Whether the method does all that a search could. What is too large for it is then too large for any.
    outdoes_search: bool,
}

impl<T: Finding> Entry<T> {
    /// Whether no other method need go on. An error in the rules is one whatever the method, but for an overflow:
    /// theorems have no limit on their numbers.
    fn is_decisive(&self) -> bool {
        match &self.attempt {
            Some(Ok(finding)) => finding.limit().is_none_or(|limit| limit == Limit::Size && self.outdoes_search),
            Some(Err(Failure::Error(Error::Input(report)))) => !report.is_overflow(),
            Some(Err(Failure::Error(Error::False(_)))) => true,
            Some(Err(Failure::Error(Error::Limit(_)) | Failure::Declined(_))) | None => false,
        }
    }

    fn fate(&self) -> Fate {
        match &self.attempt {
            None => Fate::Overtaken,
            Some(Ok(finding)) => finding.limit().map_or(Fate::Answered, Fate::Stopped),
            Some(Err(Failure::Declined(obstacle))) => Fate::Declined(obstacle.clone()),
            Some(Err(Failure::Error(Error::Limit(limit)))) => Fate::Stopped(*limit),
            Some(Err(Failure::Error(_))) => Fate::Failed,
        }
    }
}

/// Gives each method that `options` allows an `attempt` at a question about positions of `size` numbers.
pub(crate) fn plan<T: Finding>(
    options: &Options,
    size: u64,
    attempt: impl Fn(&dyn Technique, &Run<'_>) -> Attempt<T> + Sync,
) -> Result<T, Error> {
    plan_among(&Lane::ALL, options, size, attempt)
}

/// The same with the methods of some lanes only.
pub(crate) fn plan_among<T: Finding>(
    lanes: &[Lane],
    options: &Options,
    size: u64,
    attempt: impl Fn(&dyn Technique, &Run<'_>) -> Attempt<T> + Sync,
) -> Result<T, Error> {
    let methods_of = |lane: Lane| {
        let is_allowed = |method: &dyn Technique| options.method.is_none_or(|only| only == method.name());
        METHODS.into_iter().filter(move |&method| method.lane() == lane && is_allowed(method))
    };
    let lanes = lanes.iter().filter(|&&lane| methods_of(lane).next().is_some());
    let guesswork = options.guesswork.as_ref().filter(|_| options.method.is_none());
    let guess = guesswork.map(|_| (Lane::Guess, patience::before_a_guess(&options.budget)));
    let lanes: Vec<(Lane, Duration)> = lanes.map(|&lane| (lane, least_time(lane, size))).chain(guess).collect();
    let free_memory = options.budget.memory_left();
    let entries = Mutex::new(Vec::<Entry<T>>::new());
    let entered = || entries.lock().unwrap_or_else(PoisonError::into_inner);

    Race::run(&lanes, |turn| {
        let run = Run { options: options.within(turn.attach(&options.budget)), turn };
        if let Some(guesswork) = guesswork.filter(|_| turn.lane() == Lane::Guess) {
            guesswork.look(&run.options);
        }
        for method in methods_of(turn.lane()) {
            // A lane that was set aside goes on with the method that it was at.
            if entered().iter().any(|entry| entry.method == method.name()) {
                continue;
            }
            let entry = enter(method, turn, options, free_memory, || {
                // Even declining may take a look at each position, which is not worth it once the time is up.
                run.budget().check()?;
                attempt(method, &run)
            });
            let Some(entry) = entry else { return false };
            let has_ended = entry.is_decisive() || entry.attempt.is_none();
            entered().push(entry);
            if has_ended {
                return true;
            }
        }
        false
    });

    let entries = entries.into_inner().unwrap_or_else(PoisonError::into_inner);
    record(&entries, options);
    best_result(entries, options)
}

/// A position has about as many moves as numbers, and whatever lists its moves copies all of it for each. Only the
/// arguments do without that.
fn least_time(lane: Lane, size: u64) -> Duration {
    const NANOSECONDS_FOR_A_NUMBER: u64 = 5;
    let numbers_copied = if lane == Lane::Arguments { 0 } else { size.saturating_mul(size) };
    Duration::from_nanos(numbers_copied.saturating_mul(NANOSECONDS_FOR_A_NUMBER))
}

/// Runs one method. If it ran out of memory while others held much of what was free at first, it runs again after them.
/// Nothing if its lane is set aside.
fn enter<T: Finding>(
    method: &dyn Technique,
    turn: &Turn,
    options: &Options,
    free_memory: usize,
    attempt: impl Fn() -> Attempt<T>,
) -> Option<Entry<T>> {
    let began = turn.time();
    let mut entry =
        Entry { method: method.name(), time: Duration::ZERO, attempt: Some(attempt()), outdoes_search: false };
    entry.outdoes_search = turn.supersedes(Lane::Search);
    let was_crowded = options.budget.memory_left() < free_memory / 4 * 3;
    if entry.fate() == Fate::Stopped(Limit::Memory) && was_crowded && turn.defer().is_ok() {
        entry.attempt = Some(attempt());
    }
    entry.time = turn.time() - began;
    if turn.is_set_aside() {
        return None;
    } else if turn.is_lost() {
        entry.attempt = None;
    } else if !entry.is_decisive() {
        // If another lane wins meanwhile, the next method hears of it at its first check.
        let _ = turn.withdraw_bid();
    }
    Some(entry)
}

fn record<T: Finding>(entries: &[Entry<T>], options: &Options) {
    // A question that was given up says nothing about its methods.
    if entries.iter().any(|entry| entry.fate() == Fate::Stopped(Limit::Interrupted)) {
        return;
    }
    options.record(|plan| {
        for method in Method::all() {
            match entries.iter().find(|entry| entry.method == method) {
                Some(entry) => plan.note(method, entry.fate(), entry.time),
                None if options.method.is_some() => plan.note(method, Fate::Excluded, Duration::ZERO),
                None => plan.note(method, Fate::NotNeeded, Duration::ZERO),
            }
        }
    });
}

/// The decisive entry; or else an overflow, the largest part of an answer, or the last limit, in that order.
fn best_result<T: Finding>(entries: Vec<Entry<T>>, options: &Options) -> Result<T, Error> {
    let merit = |entry: &Entry<T>| match &entry.attempt {
        _ if entry.is_decisive() => (4, 0),
        Some(Err(Failure::Error(Error::Input(_)))) => (3, 0),
        Some(Ok(finding)) => (2, finding.extent()),
        Some(Err(Failure::Error(_))) => (1, 0),
        Some(Err(Failure::Declined(_))) | None => (0, 0),
    };
    match entries.into_iter().max_by_key(merit).and_then(|entry| entry.attempt) {
        Some(Ok(finding)) => Ok(finding),
        Some(Err(Failure::Error(error))) => Err(error),
        // Search declines only numbers that are too large for it.
        Some(Err(Failure::Declined(_))) | None => {
            Err(if options.method.is_some() { Limit::Method } else { Limit::Size }.into())
        }
    }
}
