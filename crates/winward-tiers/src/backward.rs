//! The backward pass, which solves the tiers from the lowest up.
//!
//! A tier without cycles is solved in steps. In each, every thread expands positions until its buffer is full, the pages that
//! their moves lead to are fetched, and the moves are counted. Pages come from memory, from the disk if the lower tiers do not
//! fit, or from the process that holds them. In the last two cases buffers are larger, so that a page serves more moves.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use winward_core::processor::accelerated;
use winward_core::{Counts, Halt};

use crate::cycles;
use crate::judge::Judge;
use crate::set::{Block, Ready, Run, Sink, Source, Want};
use crate::shelf::{Head, Stage};
use crate::solver::{Solver, Space};
use crate::value::{self, Scale, Values, add_counts, value_of_merit};

/// How many times larger a buffer is where pages come from other processes.
const FOR_A_TEAM: usize = 4;

/// One thread's state, which lasts from step to step.
pub(crate) struct Worker {
    pub(crate) judge: Judge,
    /// The blocks whose positions are in the judge's list, by their places in the tier. The last may not be there whole.
    open: VecDeque<(usize, Arc<Block>)>,
    /// The positions of that last block, and how many words of them have been taken.
    keys: Vec<u64>,
    taken: usize,
    pub(crate) supplied: Vec<(Want, Arc<Block>)>,
    /// What only another process can supply.
    pub(crate) lacking: Vec<Want>,
    counts: Counts,
}

/// What the threads share while they solve one tier.
struct Job<'a> {
    space: &'a Space<'a>,
    scale: Scale,
    run: &'a Run,
    /// This process's blocks, and the first that no thread has taken.
    own: Range<usize>,
    next: AtomicUsize,
    sources: &'a [Source],
    /// This process's blocks of each source.
    held: Vec<Range<usize>>,
    buffer: usize,
    is_for_a_file: bool,
}

impl Solver<'_> {
    /// Solves each tier that is not solved yet, and returns the counts of all.
    pub(crate) fn solve(&mut self, heads: &[Head]) -> Result<Counts, Halt> {
        let space = self.space;
        let total = heads.iter().map(|head| head.len).sum();
        let mut counts = Counts::default();
        // The solved tiers that may still be needed, lowest first; and the first few of them, opened.
        let (mut lower, mut sources) = (Vec::<usize>::new(), Vec::<Source>::new());
        let mut workers = Vec::new();
        for (index, head) in heads.iter().enumerate().rev() {
            let mut are_needed = lower.iter().map(|&tier| heads[tier].fed_from <= index);
            sources.retain(|_| are_needed.next() == Some(true));
            lower.retain(|&tier| heads[tier].fed_from <= index);
            if head.counts.is_none() {
                for &tier in &lower[sources.len()..] {
                    let run = self.shelf.listed(&space, tier)?.run;
                    sources.push(Source { height: heads[tier].height, run, numbering: None });
                }
                self.solve_tier(index, &mut sources, &mut workers)?;
            }
            add_counts(&mut counts, self.shelf.listed(&space, index)?.head.counts.unwrap_or_default());
            space.budget.report("positions solved", counts.total(), Some(total));
            lower.push(index);
        }
        Ok(counts)
    }

    fn solve_tier(&mut self, index: usize, sources: &mut Vec<Source>, workers: &mut Vec<Worker>) -> Result<(), Halt> {
        let space = &{ self.space };
        let mut are_resident = true;
        for Source { run, .. } in sources.iter_mut().rev() {
            let room = space.sizes.resident.min(space.budget.memory_left() / 2);
            are_resident &= run.load(space, self.team.share(run), room)?;
        }
        let tier = self.shelf.listed(space, index)?;
        let mut sink = self.shelf.begin(space, index, Stage::Solved, self.team)?;
        let counts = if tier.head.is_cyclic {
            workers.clear();
            cycles::solve(space, tier.head.height, tier.run, sources, &mut sink)?
        } else {
            let buffer = match (are_resident, self.team.is_alone()) {
                (true, true) => space.sizes.moves,
                (true, false) => space.sizes.moves * FOR_A_TEAM,
                (false, _) => space.sizes.moves.max(space.sizes.resident),
            };
            let own = self.team.share(&tier.run);
            let job = Job {
                space,
                scale: self.task.scale,
                run: &tier.run,
                next: AtomicUsize::new(own.start),
                own,
                held: sources.iter().map(|source| self.team.share(&source.run)).collect(),
                sources,
                buffer: space.allowance(buffer),
                is_for_a_file: sink.is_a_file(),
            };
            self.run_steps(&job, workers, &mut sink)?
        };
        self.shelf.put(index, sink, Head { counts: Some(counts), ..tier.head }, self.team)
    }

    fn run_steps(&self, job: &Job<'_>, workers: &mut Vec<Worker>, sink: &mut Sink) -> Result<Counts, Halt> {
        let count = job.space.budget.threads().min(job.own.len()).max(1);
        while workers.len() < count {
            let (open, keys, supplied, lacking, counts) = Default::default();
            workers.push(Worker {
                judge: Judge::new(job.space, job.scale)?,
                open,
                keys,
                taken: 0,
                supplied,
                lacking,
                counts,
            });
        }
        let workers = &mut workers[..count];
        let (mut finished, mut next) = (BTreeMap::new(), job.own.start);
        loop {
            finished.extend(job.space.with_each(workers, |worker| worker.step(job))?.into_iter().flatten());
            while let Some(block) = finished.remove(&next) {
                sink.push(block)?;
                next += 1;
            }
            if !self.trade_pages(job.sources, workers, next < job.own.end)? {
                break;
            }
        }
        let mut counts = Counts::default();
        workers.iter_mut().for_each(|worker| add_counts(&mut counts, std::mem::take(&mut worker.counts)));
        Ok(counts)
    }
}

impl Worker {
    /// Counts the moves that have waited, and lets the next ones wait. Returns the blocks that this has solved.
    fn step(&mut self, job: &Job<'_>) -> Result<Vec<(usize, Ready)>, Halt> {
        let space = job.space;
        self.judge.count_moves(space, job.sources, &self.supplied)?;
        self.supplied.clear();
        let solved = self.finish_blocks(job)?;

        let carried_over = self.judge.bytes();
        while self.judge.bytes() - carried_over < job.buffer {
            if self.taken == self.keys.len() {
                let index = job.next.fetch_add(1, Relaxed);
                if index >= job.own.end {
                    break;
                }
                let block = job.run.block(space, index)?;
                block.keys(space.paging(), &mut self.keys);
                self.taken = 0;
                self.open.push_back((index, block));
            }
            self.taken = self.keys.len() - self.judge.take(space, &self.keys[self.taken..])?.len();
        }
        for want in self.judge.lookups.wants(space, job.sources) {
            if job.held[want.source].contains(&want.block) {
                let block = job.sources[want.source].supply(space, want.block, self.judge.lookups.names(&want))?;
                self.supplied.push((want, block));
            } else {
                self.lacking.push(want);
            }
        }
        Ok(solved)
    }

    fn finish_blocks(&mut self, job: &Job<'_>) -> Result<Vec<(usize, Ready)>, Halt> {
        let (mut solved, mut done) = (Vec::new(), 0);
        let best = &mut self.judge.best;
        while let Some((index, block)) = self.open.pop_front_if(|(_, block)| done + block.len() <= best.len()) {
            let values = &mut best[done..done + block.len()];
            done += block.len();
            let values = accelerated(
                #[inline(always)]
                || {
                    if job.scale == Scale::Outcomes {
                        values.iter_mut().for_each(|merit| *merit = value_of_merit(*merit));
                    }
                    add_counts(&mut self.counts, value::count(values));
                    Values::new(values)
                },
            );
            solved.push((index, Ready::new(block.with_values(values, job.space.budget)?, job.is_for_a_file)));
        }
        best.drain(..done);
        Ok(solved)
    }
}
