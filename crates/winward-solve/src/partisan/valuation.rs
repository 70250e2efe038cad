//! Finds values depth first, on all cores.
//!
//! A value needs every option, so each part that can be reached is visited. All threads start from the same one. Each passes over
//! the parts that another is at, and comes back to them when it has nothing else left there.

use std::hash::Hash;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use winward_core::{Budget, Lease, Limit, Player};
use winward_values::{Calculator, Form, Notes, Store, Value};

use super::table::{Claim, MOST_THREADS, Table};
use crate::impartial::search::{Obstacle, ObstacleKind, Stop};

/// The entries that a thread goes through between two checks, and the checks before other threads are woken.
const STEPS_BETWEEN_CHECKS: usize = 1 << 11;
const CHECKS_ALONE: usize = 8;

/// A game whose moves may leave several independent parts.
pub trait Divided: Sync {
    /// A part, whoever is to move.
    type Key: Clone + Eq + Hash + Send + Sync;
    /// What each thread keeps to itself.
    type Scratch: Send;

    /// Whether a key means the same to every thread. Otherwise one does all the work.
    const HAS_SHARED_KEYS: bool = true;

    /// A thread's own.
    fn scratch(&self) -> Self::Scratch;

    /// The bytes that a key holds outside itself.
    fn bytes_held(&self) -> usize {
        0
    }

    /// Adds each move of either player, followed by the parts that it leaves. The line of an obstacle starts at `part`.
    fn options(
        &self,
        part: &Self::Key,
        scratch: &mut Self::Scratch,
        entries: &mut Vec<Entry<Self::Key>>,
    ) -> Result<(), Stop>;
}

/// A line in the list of a part's options.
pub enum Entry<K> {
    /// A move of this player. It leaves the sum of the entries up to the next move.
    Move(Player),
    /// A part, or with `true` the negative of one.
    Part(K, bool),
    /// A part whose value is known.
    Valued(Form),
}

/// A part on a thread's line.
struct Frame<K> {
    key: K,
    /// Where its entries begin, and the one that is looked at.
    first: usize,
    cursor: usize,
    /// Whether some entry was passed over, and whether this is the second pass.
    has_waited: bool,
    insists: bool,
}

struct Shared<'a, G: Divided> {
    game: &'a G,
    store: &'a Store,
    table: &'a Table<G::Key>,
    budget: &'a Budget,
}

#[repr(align(128))]
struct Worker<G: Divided> {
    thread: usize,
    frames: Vec<Frame<G::Key>>,
    entries: Vec<Entry<G::Key>>,
    options: [Vec<Form>; 2],
    scratch: G::Scratch,
    notes: Notes,
    /// The parts that it has entered and the table has not counted.
    entered: usize,
    lease: Lease,
}

impl<G: Divided> Worker<G> {
    fn new(thread: usize, game: &G, budget: &Budget) -> Result<Self, Limit> {
        let (scratch, notes, lease) = (game.scratch(), Notes::new(budget)?, budget.lease(0)?);
        Ok(Self {
            thread,
            frames: Vec::new(),
            entries: Vec::new(),
            options: Default::default(),
            scratch,
            notes,
            entered: 0,
            lease,
        })
    }

    /// Goes on with `root` until its value is known, or `pauses` says so at a check.
    fn work(
        &mut self,
        root: &G::Key,
        shared: &Shared<'_, G>,
        mut pauses: impl FnMut() -> bool,
    ) -> Result<Option<Form>, Stop> {
        if self.frames.is_empty() {
            match shared.table.claim(root, self.thread, true) {
                Claim::Known(form) => return Ok(Some(form)),
                _ => self.enter(root.clone(), shared)?,
            }
        }
        loop {
            for _ in 0..STEPS_BETWEEN_CHECKS {
                if let Some(form) = self.step(shared)? {
                    return Ok(Some(form));
                }
            }
            shared.budget.check()?;
            self.lease.resize(2 * (size_of_val(&self.entries[..]) + size_of_val(&self.frames[..])))?;
            let parts = shared.table.count(std::mem::take(&mut self.entered), shared.game.bytes_held())?;
            shared.budget.report("parts valued", parts as u64, None);
            if pauses() {
                return Ok(None);
            }
        }
    }

    fn enter(&mut self, key: G::Key, shared: &Shared<'_, G>) -> Result<(), Stop> {
        let first = self.entries.len();
        self.entered += 1;
        let listed = shared.game.options(&key, &mut self.scratch, &mut self.entries);
        self.frames.push(Frame { key, first, cursor: first, has_waited: false, insists: false });
        match listed {
            Err(Stop::Obstacle(Obstacle { line, kind })) => {
                Err(Stop::Obstacle(Obstacle { line: [self.line(self.frames.len() - 1), line].concat(), kind }))
            }
            other => other,
        }
    }

    /// Looks at one entry, or finishes a part. Returns the root's value once that is known.
    #[inline]
    fn step(&mut self, shared: &Shared<'_, G>) -> Result<Option<Form>, Stop> {
        let frame = self.frames.last_mut().expect("the root is on the line until it is known");
        let Some(entry) = self.entries.get_mut(frame.cursor) else {
            if std::mem::take(&mut frame.has_waited) {
                (frame.cursor, frame.insists) = (frame.first, true);
                return Ok(None);
            }
            return self.leave(shared);
        };
        if let Entry::Part(key, is_negative) = entry {
            match shared.table.claim(key, self.thread, frame.insists) {
                Claim::Known(form) => *entry = Entry::Valued(if *is_negative { -form } else { form }),
                Claim::Taken => frame.has_waited = true,
                // The entry is looked at again afterwards.
                Claim::Granted => {
                    let key = key.clone();
                    return self.enter(key, shared).map(|()| None);
                }
                Claim::Repeated => {
                    let earlier = self.frames.iter().position(|frame| frame.key == *key).unwrap_or(0);
                    return Err(Stop::Obstacle(Obstacle {
                        line: self.line(self.frames.len()),
                        kind: ObstacleKind::Cycle(earlier),
                    }));
                }
            }
        }
        frame.cursor += 1;
        Ok(None)
    }

    fn leave(&mut self, shared: &Shared<'_, G>) -> Result<Option<Form>, Stop> {
        let Frame { key, first, .. } = &self.frames[self.frames.len() - 1];
        let mut calculator = Calculator::new(shared.store, &mut self.notes);
        self.options.iter_mut().for_each(Vec::clear);
        let mut sum = Form::ZERO;
        for entry in self.entries.drain(*first..).rev() {
            match entry {
                Entry::Move(player) => self.options[player as usize].push(std::mem::replace(&mut sum, Form::ZERO)),
                Entry::Valued(form) => sum = calculator.add(sum, form)?,
                Entry::Part(..) => unreachable!("the second pass waits for no part"),
            }
        }
        let form = calculator.game(self.options.each_mut())?;
        shared.table.settle(key, self.thread, Some(form));
        self.frames.pop();
        Ok(self.frames.is_empty().then_some(form))
    }

    /// For each of the first frames, the index of its present move and of the part of that.
    fn line(&self, frames: usize) -> Vec<(usize, usize)> {
        let is_a_move = |entry: &&Entry<G::Key>| matches!(entry, Entry::Move(_));
        let place = |frame: &Frame<G::Key>| {
            let before = &self.entries[frame.first..frame.cursor];
            (
                before.iter().filter(is_a_move).count() - 1,
                before.iter().rev().take_while(|entry| !is_a_move(entry)).count(),
            )
        };
        self.frames[..frames].iter().map(place).collect()
    }

    fn give_up(&mut self, table: &Table<G::Key>) {
        self.frames.drain(..).for_each(|frame| table.settle(&frame.key, self.thread, None));
        self.entries.clear();
    }
}

/// The values that have been found in one game. They stay from one question to the next.
pub struct Valuation<G: Divided> {
    game: G,
    store: Store,
    table: Table<G::Key>,
    workers: Vec<Worker<G>>,
    budget: Budget,
}

impl<G: Divided> Valuation<G> {
    /// Nothing is known yet.
    pub fn new(game: G, budget: &Budget) -> Result<Self, Limit> {
        let workers = vec![Worker::new(0, &game, budget)?];
        Ok(Self { game, store: Store::new(budget)?, table: Table::new(budget)?, workers, budget: budget.clone() })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The value of the sum of the parts that `list` adds. The line of an obstacle starts at one of them.
    pub fn value_of(
        &mut self,
        list: impl FnOnce(&G, &mut G::Scratch, &mut Vec<Entry<G::Key>>) -> Result<(), Stop>,
    ) -> Result<Value, Stop> {
        let (mut parts, mut forms) = (Vec::new(), Vec::new());
        list(&self.game, &mut self.workers[0].scratch, &mut parts)?;
        for part in parts {
            let Entry::Part(key, is_negative) = part else { continue };
            let form = self.form_of(&key);
            self.workers.iter_mut().for_each(|worker| worker.give_up(&self.table));
            forms.push(form.map(|form| if is_negative { -form } else { form })?);
        }
        let mut calculator = Calculator::new(&self.store, &mut self.workers[0].notes);
        let sum = calculator.sum(&forms)?;
        Ok(calculator.export(sum)?)
    }

    fn form_of(&mut self, root: &G::Key) -> Result<Form, Stop> {
        let Self { game, store, table, workers, budget } = self;
        let shared = Shared { game: &*game, store, table, budget };
        let mut checks = 0..CHECKS_ALONE;
        if let Some(form) = workers[0].work(root, &shared, || checks.next().is_none())? {
            return Ok(form);
        }
        let threads = if G::HAS_SHARED_KEYS { budget.threads().min(MOST_THREADS) } else { 1 };
        for thread in workers.len()..threads {
            workers.push(Worker::new(thread, shared.game, budget)?);
        }
        let is_over = AtomicBool::new(false);
        let results = budget.pool().try_map_with(workers, threads, |worker, _| {
            if is_over.load(Relaxed) {
                return Ok(None);
            }
            let result = worker.work(root, &shared, || is_over.load(Relaxed));
            is_over.store(true, Relaxed);
            Ok(result.transpose())
        })?;
        results.into_iter().flatten().min_by_key(Result::is_err).expect("a thread pauses only once another has ended")
    }
}
