//! Several processes on one solve, which share a folder.
//!
//! Each tier is cut into as many ranges of names as there are processes, and each process lists, holds and solves one range.
//! All go through the same steps, and meet only in *exchanges*, in which each sends each a message. A process that must stop
//! says so in place of its next messages, and then all stop for that reason.
//!
//! The first process *leads*: it holds the folder, chooses the index and reports. The others wait for its summons.

mod trade;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use winward_core::{Halt, Limit};
use winward_store::Folder;

use crate::driver::Task;
use crate::set::Run;
use crate::shelf::{Disk, Shelf, read_scheme};
use crate::solver::Solver;
use crate::stop::Stop;
use crate::wire::{Input, Output};

/// Processes that can send each other messages. They are numbered from 0, which leads.
pub trait Cluster: Send + Sync + std::fmt::Debug {
    /// This process's number.
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn ranks(&self) -> usize;

    /// Sends each process its message, this one included, and returns that of each. It waits until all have called it.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>>;
}

/// The processes that a leader may call on.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    /// All of them.
    pub cluster: &'a dyn Cluster,
    /// What the others need in order to set up the same [`Task`], and to find the folder.
    pub briefing: &'a [u8],
}

/// The leader's call to work on a solve. Each that is received must be answered, by [`Summons::answer`].
pub struct Summons<'a> {
    cluster: &'a dyn Cluster,
    stamp: u64,
    /// As in the leader's [`Crew`].
    pub briefing: Vec<u8>,
}

/// The processes of one attempt.
pub(crate) struct Team<'a> {
    cluster: Option<&'a dyn Cluster>,
    /// Whether all know that the attempt has ended.
    has_stopped: AtomicBool,
}

/// The last byte of a message.
const GOING_ON: u8 = 0;
const STOPPING: u8 = 1;

/// The limits that a process can meet, by their numbers in a message.
const LIMITS: [Limit; 4] = [Limit::Time, Limit::Memory, Limit::Interrupted, Limit::Work];

/// Tells the other processes that there is no more work. The leader must call it once, and last.
pub fn dismiss(cluster: &dyn Cluster) {
    cluster.exchange(vec![Vec::new(); cluster.ranks()]);
}

impl<'a> Crew<'a> {
    /// Calls the others to an attempt. Returns the team, and the stamp of its files.
    pub(crate) fn summon(self) -> (Team<'a>, u64) {
        let stamp = fastrand::u64(1..);
        let mut message = Output::default();
        message.number(stamp);
        message.bytes(self.briefing);
        self.cluster.exchange(vec![message.0; self.cluster.ranks()]);
        (Team::new(Some(self.cluster)), stamp)
    }
}

impl<'a> Summons<'a> {
    /// Waits for the leader's next call, or until it dismisses this process.
    pub fn next(cluster: &'a dyn Cluster) -> Option<Self> {
        let message = cluster.exchange(vec![Vec::new(); cluster.ranks()]).swap_remove(0);
        let mut input = Input(&message);
        Some(Self { cluster, stamp: input.number()?, briefing: input.bytes()?.to_vec() })
    }

    /// Does this process's share of the work; or tells the leader why the work could not be set up.
    pub fn answer(self, work: Result<(&Task<'_>, &Folder), Halt>) {
        let team = Team::new(Some(self.cluster));
        let done = work.and_then(|(task, folder)| {
            let scheme = read_scheme(folder, task.game)?.ok_or_else(|| Halt::fault(Unshared(folder.path().into())))?;
            let mut shelf = Shelf::Disk(Disk::new(folder, &scheme, task.budget)?.shared(team.rank(), self.stamp));
            Solver::new(task, &scheme, &mut shelf, &team).run()
        });
        // The leader has the same result, and reports it.
        let _ = team.settle(done);
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{} does not hold the first rank's work; choose a folder that all machines share", .0.display())]
struct Unshared(std::path::PathBuf);

impl<'a> Team<'a> {
    pub(crate) fn new(cluster: Option<&'a dyn Cluster>) -> Self {
        Self { cluster, has_stopped: AtomicBool::new(false) }
    }

    pub(crate) fn rank(&self) -> usize {
        self.cluster.map_or(0, Cluster::rank)
    }

    pub(crate) fn ranks(&self) -> usize {
        self.cluster.map_or(1, Cluster::ranks)
    }

    pub(crate) fn is_leader(&self) -> bool {
        self.rank() == 0
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.cluster.is_none()
    }

    /// This process's blocks of a tier.
    pub(crate) fn share(&self, run: &Run) -> Range<usize> {
        if self.is_alone() {
            return 0..run.blocks();
        }
        let starts = run.shares(self.ranks());
        starts[self.rank()]..starts[self.rank() + 1]
    }

    /// [`Cluster::exchange`], unless some process is stopping.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Halt> {
        self.exchange_with(messages, GOING_ON)
    }

    fn exchange_with(&self, mut messages: Vec<Vec<u8>>, status: u8) -> Result<Vec<Vec<u8>>, Halt> {
        let Some(cluster) = self.cluster else { return Ok(messages) };
        messages.iter_mut().for_each(|message| message.push(status));
        let mut received = cluster.exchange(messages);
        for (rank, message) in received.iter_mut().enumerate() {
            if message.pop() != Some(GOING_ON) {
                self.has_stopped.store(true, Relaxed);
                return Err(read_halt(rank, message).unwrap_or_else(garbled));
            }
        }
        Ok(received)
    }

    /// The `numbers` of each process. It returns once all have come this far.
    pub(crate) fn gather(&self, numbers: &[u64]) -> Result<Vec<Vec<u64>>, Halt> {
        let mut message = Output::default();
        message.numbers(numbers);
        let received = self.exchange(vec![message.0; self.ranks()])?;
        received.iter().map(|message| Input(message).numbers().ok_or_else(garbled)).collect()
    }

    /// Ends the attempt, with a failure in all processes if there is one in any.
    pub(crate) fn settle<T>(&self, result: Result<T, Halt>) -> Result<T, Halt> {
        match result {
            Ok(done) => self.gather(&[]).map(|_| done),
            Err(halt) if self.has_stopped.load(Relaxed) => Err(halt),
            Err(halt) => {
                // This process's own reason is as good as any that it hears of.
                let _ = self.exchange_with(vec![write_halt(&halt); self.ranks()], STOPPING);
                Err(halt)
            }
        }
    }
}

fn garbled() -> Halt {
    Halt::Fault("a message between ranks makes no sense; all must run the same build of Winward".into())
}

fn write_halt(halt: &Halt) -> Vec<u8> {
    let (kind, numbers) = match (halt, Stop::of(halt)) {
        (Halt::Limit(limit), _) if let Some(at) = LIMITS.iter().position(|own| own == limit) => (0, vec![at as u64]),
        (_, Some(Stop::Unsuited)) => (1, Vec::new()),
        (_, Some(Stop::Upset { parent, child })) => (2, [&parent[..], child].concat()),
        (_, Some(Stop::Faulty(keys))) => (3, keys.clone()),
        _ => (4, Vec::new()),
    };
    let mut output = Output::default();
    output.number(kind);
    output.numbers(&numbers);
    output.bytes(halt.to_string().as_bytes());
    output.0
}

fn read_halt(rank: usize, message: &[u8]) -> Option<Halt> {
    let mut input = Input(message);
    let (kind, mut numbers, text) = (input.number()?, input.numbers()?, input.bytes()?);
    Some(match kind {
        0 => (*LIMITS.get(*numbers.first()? as usize)?).into(),
        1 => Stop::Unsuited.into(),
        2 => Stop::Upset { child: numbers.split_off(numbers.len() / 2), parent: numbers }.into(),
        3 => Stop::Faulty(numbers).into(),
        _ => Stop::Elsewhere { rank, message: String::from_utf8_lossy(text).into_owned() }.into(),
    })
}
