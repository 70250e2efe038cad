//! Shares the time among the lanes of one question.
//!
//! Each lane has a thread to keep its place in, but only the lane whose turn it is runs. A lane's work comes in steps,
//! from one [`Budget::check`] to the next, and at a check it may be held while others have their turn. So any method can
//! be left and resumed at no loss, however deep its recursion, and the limit on threads holds.
//!
//! 1. **Openings.** The lanes of [`OPENING_ORDER`] each run until they give way, which they do after a fixed amount of
//!    cheap work. A question that is settled here is settled in the same way on every run.
//! 2. **Sharing.** The turn then goes to the lane of least *rank*: the time that it has had, or that it expects to need
//!    if that is more. With k lanes at work, the answer comes within k times what the best would need alone.
//! 3. **Odds.** Once a method is sure to finish, the others are only a gamble on finishing sooner, and their ranks are
//!    multiplied by the odds against that. Where the sure method does all that another does but faster, that one waits.
//!
//! WebAssembly has no threads to keep a place in. There a lane that loses the turn is *set aside*: its method is stopped,
//! and later begins again with a run that is some times longer. The runs that are lost then add up to less than the last.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;
use winward_core::{Budget, Limit, STACK_BYTES};

/// An opening that takes longer than this was not cheap after all, and is ended.
const LONGEST_OPENING: Duration = Duration::from_millis(40);
/// Passing the turn takes some tens of microseconds, which this makes negligible.
const SHORTEST_TURN: Duration = Duration::from_millis(1);
/// How many times longer than the run that was set aside the next may be; and the same for a method that is sure to finish.
const GROWTH: u32 = 2;
const GROWTH_IF_SURE: u32 = 8;

/// What becomes of a lane when it is another's turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pausing {
    Hold,
    SetAside,
    /// Each lane runs to its end: there is only one, or the system has refused a thread.
    Never,
}

/// Methods that run one after the other, because they read the same facts or exclude each other. Among lanes of equal
/// rank, the earlier has the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    /// Arguments whose cost is polynomial in the size of the position.
    Arguments,
    /// Engines for one family of games.
    Engines,
    /// The search by parts. It suits many games of those families too, and must not hold up their engines.
    Parts,
    /// The prover, whose cost does not depend on the numbers.
    Theorem,
    Search,
    /// No method, but a guess for the case that all of those fail.
    Guess,
}

impl Lane {
    pub(crate) const ALL: [Self; 6] =
        [Self::Arguments, Self::Engines, Self::Parts, Self::Theorem, Self::Search, Self::Guess];
}

/// A short search comes before the engines, whose facts take longer to read than a small game takes to solve.
const OPENING_ORDER: [Lane; 3] = [Lane::Arguments, Lane::Search, Lane::Engines];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    /// It has no method for this question, or has run them all.
    #[default]
    Out,
    Unstarted,
    Started,
}

/// What a lane's present method has said of itself.
#[derive(Clone, Copy, Default)]
struct Bid {
    /// The lane's time, after its opening, before which the method does not expect to finish.
    expected: Duration,
    is_sure: bool,
    /// Against its finishing before a sure method. 0 counts as 1.
    odds: u32,
    /// For each lane, whether that waits for this method to end.
    supersedes: [bool; Lane::ALL.len()],
    /// Whether it waits for all others to end.
    is_deferred: bool,
}

#[derive(Clone, Copy, Default)]
struct Runner {
    stage: Stage,
    is_in_opening: bool,
    /// All its time, and the part of that since its opening.
    total: Duration,
    spent: Duration,
    /// Its time since it last began, and how long that run may be whatever its rank.
    run: Duration,
    owed: Duration,
    bid: Bid,
}

impl Runner {
    fn still_owed(&self) -> Duration {
        self.owed.saturating_sub(self.run)
    }
}

struct State {
    runners: [Runner; Lane::ALL.len()],
    turn: Option<Lane>,
    turn_began: Instant,
    /// Nothing if no other lane is waiting for the turn.
    turn_ends: Option<Instant>,
    winner: Option<Lane>,
    pausing: Pausing,
}

impl State {
    fn runner(&mut self, lane: Lane) -> &mut Runner {
        &mut self.runners[lane as usize]
    }

    /// What the lane's rank is multiplied by.
    fn handicap(&self, lane: Lane) -> u32 {
        let bid = self.runners[lane as usize].bid;
        if !bid.is_sure && self.runners.iter().any(|runner| runner.bid.is_sure) { bid.odds.max(1) } else { 1 }
    }

    fn rank(&self, lane: Lane) -> Duration {
        let runner = &self.runners[lane as usize];
        runner.spent.max(runner.bid.expected).saturating_mul(self.handicap(lane))
    }

    /// The lanes that could have the turn. If all that are left wait for each other, the first of them goes on.
    fn contenders(&self) -> Vec<Lane> {
        let left = || Lane::ALL.into_iter().filter(|&lane| self.runners[lane as usize].stage != Stage::Out);
        let waits = |lane: Lane| {
            self.runners[lane as usize].bid.is_deferred
                || self.runners.iter().any(|runner| runner.bid.supersedes[lane as usize] && !runner.bid.is_deferred)
        };
        let ready: Vec<Lane> = left().filter(|&lane| !waits(lane)).collect();
        if ready.is_empty() { left().take(1).collect() } else { ready }
    }

    /// Charges the lane whose turn it is with the time since that was last done.
    fn charge(&mut self) {
        let now = Instant::now();
        let time = now - std::mem::replace(&mut self.turn_began, now);
        if let Some(lane) = self.turn {
            let runner = self.runner(lane);
            runner.total += time;
            runner.run += time;
            if !runner.is_in_opening {
                runner.spent += time;
            }
        }
    }

    /// Decides whose turn it is, and for how long.
    fn choose(&mut self) {
        let contenders = self.contenders();
        let is_opening = |lane: &Lane| contenders.contains(lane) && self.runners[*lane as usize].is_in_opening;
        let opener = OPENING_ORDER.into_iter().find(is_opening);
        let is_owed = |lane: &Lane| contenders.contains(lane) && !self.runners[*lane as usize].still_owed().is_zero();
        self.turn = self
            .turn
            .filter(is_owed)
            .or(opener)
            .or_else(|| contenders.iter().copied().min_by_key(|&lane| self.rank(lane)));
        let Some(lane) = self.turn else { return };
        let runner = self.runners[lane as usize];
        let next_rank = contenders.iter().filter(|&&other| other != lane).map(|&other| self.rank(other)).min();
        let length = next_rank.map(|next_rank| {
            if runner.is_in_opening {
                return LONGEST_OPENING.saturating_sub(runner.total);
            }
            // Running an eighth past the next lane makes the turns longer as the race goes on.
            let level = next_rank / self.handicap(lane);
            level.saturating_add(level / 8).saturating_sub(runner.spent).max(SHORTEST_TURN)
        });
        self.turn_ends = length.and_then(|length| self.turn_began.checked_add(length.max(runner.still_owed())));
    }

    fn has_set_aside(&self, lane: Lane) -> bool {
        self.pausing == Pausing::SetAside && self.turn != Some(lane)
    }
}

/// The lanes of one question, and whose turn it is.
pub(crate) struct Race {
    state: Mutex<State>,
    turn_passed: Condvar,
}

/// One lane's side of a [`Race`].
#[derive(Clone)]
pub(crate) struct Turn {
    race: Arc<Race>,
    lane: Lane,
}

impl Race {
    /// Runs `work` for each of `lanes`, which comes with the least time that it can need, until one returns true or all
    /// have returned. The others are then stopped with [`Limit::Interrupted`]. Returns the lane that won.
    ///
    /// A lane that [is set aside](Turn::is_set_aside) must return false, and `work` is then called for it again.
    pub(crate) fn run(lanes: &[(Lane, Duration)], work: impl Fn(&Turn) -> bool + Sync) -> Option<Lane> {
        let pausing = if cfg!(target_family = "wasm") { Pausing::SetAside } else { Pausing::Hold };
        Self::run_with(if lanes.len() == 1 { Pausing::Never } else { pausing }, lanes, work)
    }

    fn run_with(pausing: Pausing, lanes: &[(Lane, Duration)], work: impl Fn(&Turn) -> bool + Sync) -> Option<Lane> {
        let race = Arc::new(Self::new(pausing, lanes));
        let run_lane = |lane: Lane| {
            let mut exit = Exit { turn: Turn { race: Arc::clone(&race), lane }, has_won: false };
            exit.has_won = work(&exit.turn);
        };
        std::thread::scope(|scope| {
            while let Some(lane) = race.next_to_start() {
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                if pausing != Pausing::Hold {
                    run_lane(lane);
                } else if thread.spawn_scoped(scope, move || run_lane(lane)).is_err() {
                    race.lock().pausing = Pausing::Never;
                    run_lane(lane);
                }
            }
        });
        race.lock().winner
    }

    fn new(pausing: Pausing, lanes: &[(Lane, Duration)]) -> Self {
        let mut state = State {
            runners: Default::default(),
            turn: None,
            turn_began: Instant::now(),
            turn_ends: None,
            winner: None,
            pausing,
        };
        for &(lane, expected) in lanes {
            *state.runner(lane) = Runner {
                stage: Stage::Unstarted,
                is_in_opening: OPENING_ORDER.contains(&lane) && expected < LONGEST_OPENING,
                bid: Bid { expected, ..Bid::default() },
                ..Runner::default()
            };
        }
        state.choose();
        Self { state: Mutex::new(state), turn_passed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the turn comes to a lane that has no thread yet. Nothing once the race is over.
    fn next_to_start(&self) -> Option<Lane> {
        let mut state = self.lock();
        loop {
            let lane = state.turn.filter(|_| state.winner.is_none())?;
            if state.runner(lane).stage == Stage::Unstarted {
                state.runner(lane).stage = Stage::Started;
                return Some(lane);
            }
            state = self.turn_passed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// Takes a lane out of the race, even if its work panics: the others must not wait for it for ever.
struct Exit {
    turn: Turn,
    has_won: bool,
}

impl Drop for Exit {
    fn drop(&mut self) {
        let Turn { race, lane } = &self.turn;
        let mut state = race.lock();
        if state.has_set_aside(*lane) && !self.has_won {
            let runner = state.runner(*lane);
            let growth = if runner.bid.is_sure { GROWTH_IF_SURE } else { GROWTH };
            runner.owed = std::mem::take(&mut runner.run).max(SHORTEST_TURN).saturating_mul(growth);
            runner.stage = Stage::Unstarted;
        } else if state.winner.is_none() {
            state.charge();
            let runner = state.runner(*lane);
            runner.stage = Stage::Out;
            runner.bid = Bid::default();
            state.winner = (self.has_won || std::thread::panicking()).then_some(*lane);
            state.choose();
        }
        race.turn_passed.notify_all();
    }
}

impl Turn {
    pub(crate) fn lane(&self) -> Lane {
        self.lane
    }

    /// `budget`, with checks at which this lane is held while it is not its turn. Once the lane has won, they always pass.
    pub(crate) fn attach(&self, budget: &Budget) -> Budget {
        let turn = self.clone();
        budget.clone().with_checkpoint(move || turn.checkpoint())
    }

    fn checkpoint(&self) -> Result<(), Limit> {
        let state = self.race.lock();
        let is_own_turn = state.winner.is_none() && state.turn == Some(self.lane);
        if is_own_turn && state.turn_ends.is_some_and(|end| Instant::now() >= end) {
            self.change(state, |runner| runner.is_in_opening = false)
        } else {
            self.wait(state)
        }
    }

    /// Changes what is known of this lane, lets that decide whose turn it is, and waits for its own.
    fn change(&self, mut state: MutexGuard<'_, State>, change: impl FnOnce(&mut Runner)) -> Result<(), Limit> {
        if state.winner.is_none() && state.pausing != Pausing::Never && !state.has_set_aside(self.lane) {
            state.charge();
            change(state.runner(self.lane));
            state.choose();
            if state.turn != Some(self.lane) {
                self.race.turn_passed.notify_all();
            }
        }
        self.wait(state)
    }

    fn wait(&self, state: MutexGuard<'_, State>) -> Result<(), Limit> {
        if state.has_set_aside(self.lane) {
            return Err(Limit::Interrupted);
        }
        let must_wait = |state: &mut State| state.winner.is_none() && state.turn != Some(self.lane);
        let state = self.race.turn_passed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        if state.winner.is_some_and(|winner| winner != self.lane) { Err(Limit::Interrupted) } else { Ok(()) }
    }

    /// How long this lane has run.
    pub(crate) fn time(&self) -> Duration {
        let mut state = self.race.lock();
        if state.winner.is_none() {
            state.charge();
        }
        state.runner(self.lane).total
    }

    /// Whether another lane has won.
    pub(crate) fn is_lost(&self) -> bool {
        self.race.lock().winner.is_some_and(|winner| winner != self.lane)
    }

    /// Whether the lane must stop for now, to begin again later. All its checks then fail.
    pub(crate) fn is_set_aside(&self) -> bool {
        self.race.lock().has_set_aside(self.lane)
    }

    /// Whether a method in some other lane has committed.
    pub(crate) fn has_a_sure_rival(&self) -> bool {
        let state = self.race.lock();
        Lane::ALL.into_iter().any(|lane| lane != self.lane && state.runners[lane as usize].bid.is_sure)
    }

    /// Whether the lane's method has said that it supersedes `other`.
    pub(crate) fn supersedes(&self, other: Lane) -> bool {
        self.race.lock().runners[self.lane as usize].bid.supersedes[other as usize]
    }

    /// Forgets all that the last method said of itself, but for how long the lane's work takes.
    pub(crate) fn withdraw_bid(&self) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| runner.bid = Bid { expected: runner.bid.expected, ..Bid::default() })
    }

    /// Ends the lane's opening: what follows may be costly.
    pub(crate) fn give_way(&self) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| runner.is_in_opening = false)
    }

    /// Says that the method cannot finish in less than about `time`. Lanes that have had less come first.
    pub(crate) fn expect(&self, time: Duration) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| {
            runner.bid.expected = runner.bid.expected.max(runner.spent.saturating_add(time));
            runner.is_in_opening &= time < LONGEST_OPENING / 8;
        })
    }

    /// Says that the method will finish, given the time and the memory.
    pub(crate) fn commit(&self) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| runner.bid.is_sure = true)
    }

    /// Says that beside a method which has committed, this one deserves only one part in `odds` as much time.
    pub(crate) fn gamble(&self, odds: u32) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| runner.bid.odds = odds)
    }

    /// Says that the method does all that `other` could do, and faster.
    pub(crate) fn supersede(&self, other: Lane) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| runner.bid.supersedes[other as usize] = true)
    }

    /// Waits until every other lane has ended.
    pub(crate) fn defer(&self) -> Result<(), Limit> {
        self.change(self.race.lock(), |runner| runner.bid.is_deferred = true)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use super::*;

    const AT_ONCE: Duration = Duration::ZERO;

    /// Checks until the race stops it.
    fn never_finish(turn: &Turn) -> bool {
        let budget = turn.attach(&Budget::unlimited());
        while budget.check().is_ok() {}
        false
    }

    #[test]
    fn a_lane_that_never_ends_does_not_hold_up_one_that_does() {
        let winner = Race::run(&Lane::ALL.map(|lane| (lane, AT_ONCE)), |turn| {
            let budget = turn.attach(&Budget::unlimited());
            if turn.lane() == Lane::Theorem { (0..100_000).all(|_| budget.check().is_ok()) } else { never_finish(turn) }
        });
        assert_eq!(winner, Some(Lane::Theorem));
    }

    #[test]
    fn without_threads_a_lane_begins_again_until_its_run_is_long_enough() {
        let caller = std::thread::current().id();
        let beginnings = AtomicU32::new(0);
        let winner = Race::run_with(Pausing::SetAside, &Lane::ALL.map(|lane| (lane, AT_ONCE)), |turn| {
            assert_eq!(std::thread::current().id(), caller);
            if turn.lane() != Lane::Theorem {
                return never_finish(turn);
            }
            beginnings.fetch_add(1, SeqCst);
            let budget = turn.attach(&Budget::unlimited());
            let step = || {
                std::thread::sleep(SHORTEST_TURN);
                budget.check()
            };
            turn.expect(SHORTEST_TURN).is_ok() && (0..50).all(|_| step().is_ok())
        });
        assert_eq!(winner, Some(Lane::Theorem));
        assert!(beginnings.into_inner() > 1);
    }

    #[test]
    fn without_threads_a_deferred_lane_begins_again_after_the_others() {
        let ends = Mutex::new(Vec::new());
        Race::run_with(Pausing::SetAside, &[(Lane::Search, AT_ONCE), (Lane::Theorem, AT_ONCE)], |turn| {
            if turn.lane() == Lane::Theorem || turn.defer().is_ok() {
                ends.lock().unwrap().push(turn.lane());
            }
            false
        });
        assert_eq!(ends.into_inner().unwrap(), [Lane::Theorem, Lane::Search]);
    }

    #[test]
    fn only_one_lane_runs_at_a_time() {
        let running = AtomicU32::new(0);
        let winner = Race::run(&Lane::ALL.map(|lane| (lane, AT_ONCE)), |turn| {
            let budget = turn.attach(&Budget::unlimited());
            turn.give_way().unwrap();
            for _ in 0..20 {
                assert_eq!(running.fetch_add(1, SeqCst), 0);
                std::thread::sleep(SHORTEST_TURN / 2);
                running.fetch_sub(1, SeqCst);
                budget.check().unwrap();
            }
            false
        });
        assert_eq!(winner, None);
    }

    #[test]
    fn a_lane_that_is_superseded_or_deferred_waits_for_the_other_to_end() {
        for is_superseded in [true, false] {
            let events = Mutex::new(Vec::new());
            Race::run(&[(Lane::Engines, AT_ONCE), (Lane::Search, AT_ONCE)], |turn| {
                match turn.lane() {
                    Lane::Search if is_superseded => turn.give_way(),
                    Lane::Search => turn.defer(),
                    _ if is_superseded => turn.supersede(Lane::Search).and_then(|()| turn.expect(Duration::MAX)),
                    _ => turn.expect(Duration::MAX),
                }
                .unwrap();
                events.lock().unwrap().push(turn.lane());
                false
            });
            assert_eq!(events.into_inner().unwrap(), [Lane::Engines, Lane::Search]);
        }
    }

    #[test]
    fn a_lane_is_not_started_before_the_others_have_had_what_it_needs() {
        let started = Mutex::new(Vec::new());
        Race::run(&[(Lane::Arguments, AT_ONCE), (Lane::Search, Duration::from_secs(3600))], |turn| {
            started.lock().unwrap().push(turn.lane());
            turn.give_way().is_ok()
        });
        assert_eq!(started.into_inner().unwrap(), [Lane::Arguments]);
    }

    #[test]
    #[should_panic(expected = "a scoped thread panicked")]
    fn a_panic_ends_the_race() {
        Race::run(&[(Lane::Search, AT_ONCE), (Lane::Theorem, AT_ONCE)], |turn| match turn.lane() {
            Lane::Theorem => panic!("a fault in a method"),
            _ => never_finish(turn),
        });
    }
}
