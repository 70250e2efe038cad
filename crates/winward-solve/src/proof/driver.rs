//! Runs the threads of a search, and between their rounds grows the table and saves it.
//!
//! The table begins small, since most searches are. It grows while the memory allows, and after that forgets.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use web_time::Instant;
use winward_core::{Budget, Halt, Limit};
use winward_store::{Block, Folder};

use super::table::{FEWEST_BITS, Note, Table};
use super::tree::{Children, Tree};
use super::worker::{Busy, Shared, Worker};

/// The steps that one thread takes before others are woken.
const STEPS_ALONE: u64 = 16;
const STEPS_BETWEEN_CHECKS: u64 = 8;
/// A table of fewer bytes grows fourfold before it is full. A larger one only doubles, and once it has been filled twice over:
/// what it forgets by then took little work.
const SMALL_TABLE: usize = 1 << 26;
const LARGEST_TABLE: usize = (1usize << 30).saturating_mul(16);
/// Saving takes about a second, so a round is much longer.
const LONGEST_ROUND: Duration = Duration::from_secs(30);
const BETWEEN_REPORTS: Duration = Duration::from_millis(250);
/// The entries that are saved: those that took the most work.
const MOST_SAVED: u64 = 1 << 22;
const SAVED_IN_A_BLOCK: usize = 1 << 14;

/// Where the settled part of a search is kept.
pub struct Keeper {
    /// It must be tied to all that the keys depend on.
    pub folder: Folder,
    /// The name of the file.
    pub name: String,
}

pub(super) struct Driver<T: Tree> {
    pub(super) tree: T,
    table: Table,
    workers: Vec<Worker<T>>,
    busy: Busy,
    /// The count of stores at which the table is to grow, unless it cannot.
    grows_at: Option<u64>,
    keeper: Option<Keeper>,
    /// The count of stores when the table was last saved, and the time.
    saved: (u64, Instant),
    /// The lines of two moves from the position that was asked about: each first move, with the replies to it.
    openings: Vec<(T::Node, Vec<T::Node>)>,
    began: Instant,
    budget: Budget,
}

impl<T: Tree> Driver<T> {
    pub(super) fn new(tree: T, budget: &Budget) -> Result<Self, Limit> {
        let table = Table::new(tree.key_words(), FEWEST_BITS, budget)?;
        Ok(Self {
            workers: vec![Worker::new(&tree)],
            grows_at: Some(table.capacity() / 2),
            tree,
            table,
            busy: Busy::new(),
            keeper: None,
            saved: (0, Instant::now()),
            openings: Vec::new(),
            began: Instant::now(),
            budget: budget.clone(),
        })
    }

    /// The nodes that were visited so far.
    pub(super) fn nodes(&self) -> u64 {
        self.workers.iter().map(|worker| worker.nodes).sum()
    }

    fn stores(&self) -> u64 {
        self.workers.iter().map(|worker| worker.stores).sum()
    }

    /// Says which moves the progress is about.
    pub(super) fn open_with(&mut self, first_moves: impl IntoIterator<Item = T::Node>) -> Result<(), Halt> {
        let scratch = &mut self.tree.scratch();
        self.openings.clear();
        for mut node in first_moves {
            let mut replies = Children::new();
            if self.tree.settle(&mut node, scratch).is_none()
                && self.tree.expand(&node, scratch, &mut replies)?.is_none()
            {
                let replies = replies.all.into_iter().map(|reply| reply.node);
                let open =
                    replies.filter_map(|mut reply| self.tree.settle(&mut reply, scratch).is_none().then_some(reply));
                self.openings.push((node, open.collect()));
            }
        }
        Ok(())
    }

    /// The answer of `root`.
    pub(super) fn answer(&mut self, root: &T::Node) -> Result<bool, Halt> {
        self.workers[0].begin(root.clone());
        let alone = Shared { tree: &self.tree, table: &self.table, busy: None };
        if let Some(answer) = self.workers[0].step(&alone, STEPS_ALONE * T::NODES_IN_A_STEP)? {
            return Ok(self.budget.check().map(|()| answer)?);
        }
        self.workers.resize_with(self.budget.threads(), || Worker::new(&self.tree));
        self.workers[1..].iter_mut().for_each(|worker| worker.begin(root.clone()));
        loop {
            self.grow_if_full()?;
            if let Some(answer) = self.round()? {
                return Ok(answer);
            } else if self.saved.1.elapsed() >= LONGEST_ROUND {
                self.save()?;
            }
        }
    }

    /// Searches until the root is settled, or the table is due to grow or to be saved.
    fn round(&mut self) -> Result<Option<bool>, Halt> {
        let (stores, nodes) = (AtomicU64::new(self.stores()), AtomicU64::new(self.nodes()));
        let Self { tree, table, workers, busy, grows_at, keeper, saved, openings, began, budget } = self;
        let count = workers.len();
        let shared = Shared { tree: &*tree, table: &*table, busy: (count > 1).then_some(&*busy) };
        let is_over = AtomicBool::new(false);
        let is_due = |stores: u64| {
            grows_at.is_some_and(|full| stores >= full) || keeper.is_some() && saved.1.elapsed() >= LONGEST_ROUND
        };
        let work = |worker: &mut Worker<T>, reports: bool| {
            let mut reported = Instant::now();
            while !is_over.load(Relaxed) {
                let before = (worker.stores, worker.nodes);
                for _ in 0..STEPS_BETWEEN_CHECKS {
                    if let Some(answer) = worker.step(&shared, T::NODES_IN_A_STEP)? {
                        return Ok(Some(answer));
                    }
                }
                budget.check()?;
                let nodes = nodes.fetch_add(worker.nodes - before.1, Relaxed);
                if is_due(stores.fetch_add(worker.stores - before.0, Relaxed)) {
                    break;
                } else if reports && reported.elapsed() >= BETWEEN_REPORTS {
                    report(&shared, openings, (nodes as f64 / began.elapsed().as_secs_f64()) as u64, budget);
                    reported = Instant::now();
                }
            }
            Ok(None)
        };
        let answers = budget.pool().try_map_with(workers, count, |worker, index| {
            let answer = work(worker, index == 0);
            is_over.store(true, Relaxed);
            answer
        })?;
        Ok(answers.into_iter().flatten().next())
    }

    fn has_small_table(&self) -> bool {
        Table::bytes(self.table.key_words(), self.table.bits()) < SMALL_TABLE
    }

    fn grow_if_full(&mut self) -> Result<(), Limit> {
        if self.grows_at.is_none_or(|full| self.stores() < full) {
            return Ok(());
        }
        // The other methods keep some room. The old table is freed only once the new one is filled.
        let room = (self.budget.memory_left() / 8 * 7).min(LARGEST_TABLE);
        let fits = |&bits: &u32| Table::bytes(self.table.key_words(), bits) <= room;
        let growth = if self.has_small_table() { 2 } else { 1 };
        let larger = (self.table.bits() + 1..=self.table.bits() + growth).rev().find(fits);
        self.grows_at = match larger.map(|bits| self.table.grow(bits, &self.budget)) {
            Some(Ok(())) if self.has_small_table() => Some(self.table.capacity() / 4 * 3),
            Some(Ok(())) => Some(self.table.capacity() * 2),
            Some(Err(Limit::Memory)) | None => None,
            Some(Err(limit)) => return Err(limit),
        };
        Ok(())
    }

    /// Reads what `keeper` has, and from now on saves there.
    pub(super) fn keep_in(&mut self, keeper: Keeper) -> Result<(), Halt> {
        let words = self.table.key_words();
        if let Some(file) = keeper.folder.read(&keeper.name)? {
            for block in 0..file.blocks() {
                let numbers = file.numbers(block)?;
                self.workers[0].stores += (numbers.len() / (words + 1)) as u64;
                while self.grows_at.is_some_and(|full| self.stores() >= full) {
                    self.grow_if_full()?;
                }
                for entry in numbers.chunks(words + 1) {
                    let note = Some(Note(entry[0])).filter(|note| note.is_well_formed() && entry.len() > words);
                    self.table.put(&entry[1..], note.ok_or_else(|| file.damaged())?);
                }
            }
        }
        self.saved = (self.stores(), Instant::now());
        self.keeper = Some(keeper);
        Ok(())
    }

    /// Writes the entries that took the most work, if there is a place for them and any is new.
    pub(super) fn save(&mut self) -> Result<(), Halt> {
        let stores = self.stores();
        let Some(Keeper { folder, name }) = self.keeper.as_ref().filter(|_| stores > self.saved.0) else {
            self.saved.1 = Instant::now();
            return Ok(());
        };
        let mut counts = [0; 64];
        self.table.each(|_, note| {
            counts[note.work() as usize] += 1;
            Ok::<_, Halt>(())
        })?;
        let least_work = (0..64).find(|&work| counts[work..].iter().sum::<u64>() <= MOST_SAVED).unwrap_or(63) as u64;
        let mut writer = folder.write(name)?;
        let mut numbers = Vec::new();
        self.table.each(|key, note| {
            if note.work() >= least_work {
                numbers.extend([note.0].iter().chain(key));
            }
            if numbers.len() >= SAVED_IN_A_BLOCK { writer.push(&Block::from_iter(numbers.drain(..))) } else { Ok(()) }
        })?;
        writer.push(&Block::from_iter(numbers))?;
        writer.finish()?;
        self.saved = (stores, Instant::now());
        Ok(())
    }
}

fn report<T: Tree>(
    Shared { tree, table, .. }: &Shared<'_, T>,
    openings: &[(T::Node, Vec<T::Node>)],
    speed: u64,
    budget: &Budget,
) {
    let is_settled = |node: &T::Node| table.get(tree.key(node).as_ref(), tree.tag(node)).is_some();
    let settled = |(first, replies): &(T::Node, Vec<T::Node>)| {
        replies.iter().filter(|reply| is_settled(first) || is_settled(reply)).count()
    };
    let total: usize = openings.iter().map(|(_, replies)| replies.len()).sum();
    budget.report_with_speed(
        "openings settled",
        openings.iter().map(settled).sum::<usize>() as u64,
        total as u64,
        speed,
    );
}
