//! The forward pass, which lists the tiers from the highest down.
//!
//! The children of a tier go through a sketch on each thread, and come out as sorted runs that wait under their heights. The
//! highest that waits can get no more, so its runs are merged into the next tier. If moves may keep the height, the tier is first
//! closed under those, breadth first.
//!
//! What waits is not saved. A pass that resumes finds it again from the few tiers that fed it.

use std::collections::BTreeMap;

use winward_core::{Batch, Halt, Step};

use crate::set::{Run, Sink, Sketch, merge};
use crate::shelf::{Head, Stage};
use crate::solver::Solver;
use crate::stop::Stop;

/// A height with more runs than these has them merged, since they mostly hold the same positions.
const MOST_RUNS: usize = 64;
/// The work of a step that finds few positions is worth as much as that of listing this many.
const POSITIONS_FOR_A_STEP: u64 = 32;
/// A tier's files take as long as this many steps.
const STEPS_FOR_A_FILE: u64 = 128;

/// The positions of one height that have been found so far.
struct Waiting {
    runs: Vec<Run>,
    /// The first tier with a move to them.
    fed_from: usize,
}

type Frontier = BTreeMap<i64, Waiting>;

/// One thread's scratch space.
struct Lister {
    batch: Batch,
    keys: Vec<u64>,
    sketch: Sketch,
}

/// The state of one pass.
struct Forward<'s, 'a> {
    solver: &'s mut Solver<'a>,
    listers: Vec<Lister>,
    heads: Vec<Head>,
    /// The positions of `heads`, and the most in one.
    found: u64,
    largest: u64,
    steps: u64,
    /// Whether the pass is to end with a sample, once it has one.
    is_pilot: bool,
}

impl Solver<'_> {
    /// Puts every tier on the shelf that is not there yet, and returns their heads. An empty tier follows them there.
    pub(crate) fn list(&mut self, is_pilot: bool) -> Result<Vec<Head>, Halt> {
        let space = self.space;
        let lister = || {
            let sketch = Sketch::new(space.words, space.budget)?;
            Ok(Lister { batch: Batch::new(space.words), keys: Vec::new(), sketch })
        };
        let listers = space.workers(usize::MAX, lister)?;
        Forward { solver: self, listers, heads: Vec::new(), found: 0, largest: 0, steps: 0, is_pilot }.run()
    }

    /// Adds `keys` to `sketch`, and returns the runs that it has had to be emptied into, each with its height.
    pub(crate) fn sketch(&self, sketch: &mut Sketch, keys: &[u64]) -> Result<Vec<(i64, Run)>, Halt> {
        let mut runs = Vec::new();
        for some in keys.chunks(self.space.words << 12) {
            self.space.budget.check()?;
            sketch.add(self.space.paging(), &mut some.to_vec())?;
            runs.extend(self.drain(sketch, self.space.allowance(self.space.sizes.sketch))?);
        }
        Ok(runs)
    }

    /// Empties `sketch` into runs, if it has grown to `enough` bytes.
    pub(crate) fn drain(&self, sketch: &mut Sketch, enough: usize) -> Result<Vec<(i64, Run)>, Halt> {
        if sketch.bytes() < enough {
            return Ok(Vec::new());
        }
        let tiers = sketch.drain_by_height(&self.space)?.into_iter();
        tiers.map(|(height, blocks)| Ok((height, self.shelf.keep(&self.space, blocks)?))).collect()
    }
}

impl Forward<'_, '_> {
    fn run(mut self) -> Result<Vec<Head>, Halt> {
        let mut frontier = None;
        loop {
            let head = match self.solver.shelf.get(&self.solver.space, self.heads.len())? {
                Some(tier) => {
                    frontier = None;
                    tier.head
                }
                None => {
                    let mut waiting = frontier.take().map_or_else(|| self.resume(), Ok)?;
                    let head = self.next_tier(&mut waiting)?;
                    frontier = Some(waiting);
                    head
                }
            };
            if head.len == 0 {
                return Ok(self.heads);
            }
            self.found += head.len;
            self.largest = self.largest.max(head.len);
            self.solver.space.budget.report("positions found", self.found, None);
            self.heads.push(head);
        }
    }

    /// What waits once the tiers so far have been expanded.
    fn resume(&mut self) -> Result<Frontier, Halt> {
        let mut frontier = Frontier::new();
        let below = self.heads.last().map(|last| last.height);
        let is_left = |(height, _): &(i64, Run)| below.is_none_or(|below| *height < below);
        if self.solver.team.is_leader() {
            let sketch = &mut self.listers[0].sketch;
            let mut starts = self.solver.sketch(sketch, self.solver.task.starts)?;
            starts.extend(self.solver.drain(sketch, 0)?);
            self.add(&mut frontier, starts.into_iter().filter(is_left), usize::MAX)?;
        }
        for index in self.heads.last().map_or(0, |last| last.resume_from)..self.heads.len() {
            let tier = self.solver.shelf.listed(&self.solver.space, index)?;
            let children = self.children(&tier.run, tier.head.height)?;
            self.add(&mut frontier, children.into_iter().filter(is_left), index)?;
        }
        Ok(frontier)
    }

    /// Lets `runs` wait, to which the tier `feeder` leads.
    fn add(
        &self,
        frontier: &mut Frontier,
        runs: impl IntoIterator<Item = (i64, Run)>,
        feeder: usize,
    ) -> Result<(), Halt> {
        for (height, run) in runs {
            let waiting = frontier.entry(height).or_insert(Waiting { runs: Vec::new(), fed_from: feeder });
            if waiting.fed_from < feeder && waiting.runs.len() >= MOST_RUNS && !self.solver.shelf.is_on_disk() {
                waiting.runs = vec![self.merged(&waiting.runs)?];
            }
            waiting.fed_from = waiting.fed_from.min(feeder);
            waiting.runs.push(run);
        }
        Ok(())
    }

    /// The union of `runs`, in memory.
    fn merged(&self, runs: &[Run]) -> Result<Run, Halt> {
        let mut sink = Sink::Memory(Run::new(self.solver.space.words));
        merge(&self.solver.space, runs, [None; 2], &mut sink)?;
        let Sink::Memory(run) = sink else { unreachable!("it was made so") };
        Ok(run)
    }

    /// Makes a tier of the highest positions that wait, and lets its children wait.
    fn next_tier(&mut self, frontier: &mut Frontier) -> Result<Head, Halt> {
        let Solver { space, team, .. } = *self.solver;
        let index = self.heads.len();
        let own = frontier.iter().flat_map(|(&height, waiting)| [height as u64, waiting.fed_from as u64]);
        if !team.is_alone() {
            for &[height, feeder] in team.gather(&own.collect::<Vec<_>>())?.concat().as_chunks().0 {
                let waiting =
                    frontier.entry(height as i64).or_insert(Waiting { runs: Vec::new(), fed_from: usize::MAX });
                waiting.fed_from = waiting.fed_from.min(feeder as usize);
            }
        }
        let (height, Waiting { mut runs, fed_from }) =
            frontier.pop_last().unwrap_or((i64::MIN, Waiting { runs: Vec::new(), fed_from: index }));
        self.take_steps(if self.solver.task.is_saved { STEPS_FOR_A_FILE } else { 1 }, 0)?;

        let is_strict = space.scheme.height.is_strict();
        let is_cyclic = !is_strict && self.close(&mut runs, height, frontier)?;
        let resume_from = frontier.values().map(|waiting| waiting.fed_from).fold(index, usize::min);
        let head = Head { height, fed_from: fed_from.min(index), resume_from, is_cyclic, ..Head::default() };
        let (runs, [start, end]) = self.solver.deal_out(runs)?;
        let mut sink = self.solver.shelf.begin(&space, index, Stage::Listed, team)?;
        match (&runs[..], &mut sink) {
            ([only], Sink::Memory(run)) => run.clone_from(only),
            _ => merge(&space, &runs, [start.as_deref(), end.as_deref()], &mut sink)?,
        }
        drop(runs);
        self.solver.shelf.put(index, sink, head, team)?;

        let tier = self.solver.shelf.listed(&space, index)?;
        let enough = space.sizes.sample as u64;
        // Where tiers stay small, one of the larger must do.
        if tier.head.len >= enough || self.found >= 32 * enough && 2 * tier.head.len >= self.largest {
            self.end_a_pilot(&tier.run)?;
        }
        if is_strict {
            let children = self.children(&tier.run, height)?;
            self.add(frontier, children, index)?;
        }
        Ok(tier.head)
    }

    /// Gives up if there have been many steps for few positions, as in a game with one long line of play.
    fn take_steps(&mut self, steps: u64, unfinished: u64) -> Result<(), Halt> {
        self.steps += steps;
        let allowed = self.solver.task.patience.saturating_add((self.found + unfinished) / POSITIONS_FOR_A_STEP);
        if self.steps > allowed { Err(Stop::Unsuited.into()) } else { Ok(()) }
    }

    /// If this is a pilot, ends it with the first positions of `run`.
    fn end_a_pilot(&self, run: &Run) -> Result<(), Halt> {
        let space = &self.solver.space;
        if !self.is_pilot {
            return Ok(());
        }
        let (mut sample, mut keys) = (Vec::new(), Vec::new());
        for block in 0..run.blocks() {
            if sample.len() >= 2 * space.sizes.sample * space.words {
                break;
            }
            run.block(space, block)?.keys(space.paging(), &mut keys);
            sample.extend(&keys);
        }
        Err(Stop::Sampled(sample).into())
    }

    /// Adds to `runs` all that moves which keep their `height` lead to, and lets the other children wait. Returns whether there
    /// is any such move.
    fn close(&mut self, runs: &mut Vec<Run>, height: i64, frontier: &mut Frontier) -> Result<bool, Halt> {
        let space = self.solver.space;
        let [mut seen, mut news] = [Sketch::new(space.words, space.budget)?, Sketch::new(space.words, space.budget)?];
        let (mut len, mut is_cyclic) = (0, false);
        while !runs.is_empty() {
            for run in runs.drain(..) {
                for block in 0..run.blocks() {
                    space.budget.check()?;
                    let block = run.block(&space, block)?;
                    seen.add_pages(space.paging(), block.cursor(space.paging()), None, Some(&mut news))?;
                }
            }
            let newest = news.drain_whole(&space)?;
            len += newest.len();
            if self.is_pilot && len >= 2 * space.sizes.sample as u64 {
                break;
            }
            self.take_steps(1, len)?;
            space.budget.report("positions found", self.found + len, None);
            let (level, lower): (Vec<_>, _) =
                self.children(&newest, height)?.into_iter().partition(|run| run.0 == height);
            self.add(frontier, lower, self.heads.len())?;
            is_cyclic |= !level.is_empty();
            runs.extend(level.into_iter().map(|(_, run)| run));
        }
        runs.push(seen.drain_whole(&space)?);
        Ok(is_cyclic)
    }

    /// The children of this process's share of `run`, whose positions have `height`.
    fn children(&mut self, run: &Run, height: i64) -> Result<Vec<(i64, Run)>, Halt> {
        let solver = &*self.solver;
        let space = &solver.space;
        let own = solver.team.share(run);
        let enough = space.allowance(space.sizes.sketch);
        let count = self.listers.len().min(own.len()).max(1);
        let listers = &mut self.listers[..count];
        let mut runs = space.budget.pool().try_map_with(listers, own.len(), |lister, at| {
            let Lister { batch, keys, sketch } = lister;
            let _lease = space.budget.lease(run.block_len(own.start + at) * space.words * 8)?;
            run.block(space, own.start + at)?.keys(space.paging(), keys);
            let (mut left, mut runs) = (&keys[..], Vec::new());
            while !left.is_empty() {
                left = space.expand(left, batch)?;
                space.game.canonical_each(batch.moves.children_mut());
                sketch.add(space.paging(), batch.moves.children_mut())?;
                runs.extend(solver.drain(sketch, enough)?);
            }
            Ok(runs)
        })?;
        runs.extend(space.with_each(listers, |lister| solver.drain(&mut lister.sketch, 0))?);

        let runs: Vec<_> = runs.into_iter().flatten().collect();
        let is_too_high = |own: i64| own > height || own == height && space.scheme.height.is_strict();
        if runs.iter().any(|(own, _)| is_too_high(*own)) {
            return Err(self.find_upset(run, &is_too_high).map_or_else(|halt| halt, Halt::from));
        }
        Ok(runs)
    }

    /// The first move from `run` to a height that is too high.
    #[cold]
    fn find_upset(&self, run: &Run, is_too_high: &dyn Fn(i64) -> bool) -> Result<Stop, Halt> {
        let space = &self.solver.space;
        let (mut keys, mut batch) = (Vec::new(), Batch::new(space.words));
        for block in self.solver.team.share(run) {
            run.block(space, block)?.keys(space.paging(), &mut keys);
            let mut left = &keys[..];
            while !left.is_empty() {
                let parents = left;
                left = space.expand(parents, &mut batch)?;
                space.game.canonical_each(batch.moves.children_mut());
                let mut moves = batch.moves.children().chunks_exact(space.words).zip(batch.moves.tags());
                if let Some((child, tag)) = moves.find(|(child, _)| is_too_high(space.height_of(child))) {
                    let parent = parents[(tag >> Step::BITS) as usize * space.words..][..space.words].to_vec();
                    return Ok(Stop::Upset { parent, child: child.to_vec() });
                }
            }
        }
        Ok(Stop::Unlisted)
    }
}
