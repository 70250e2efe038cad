//! Retrograde analysis of one tier that has moves inside it, in five bytes for each position.
//!
//! Round r settles the positions that are won or lost in r moves. A position is *examined* by finding its moves and looking at
//! what is settled so far. All are examined once at first. After that a position is examined again when it is *due*: when a child
//! was settled that may make it a win, or so many that it may have no escape left.
//!
//! Whose child a settled position is comes from [`Unmoves`], which may name too many parents but never too few, and a count of
//! escapes may be too low but never too high. Either only makes a position due sooner than it need be. So each is examined in
//! the round that decides it at the latest, and what is never settled is a draw.
//!
//! If the rules give endless play to a player, she wins those too, unless the opponent can force a drawn ending. A second
//! analysis, in which drawn endings are his wins, finds where he can.

mod examine;
mod lists;
mod patterns;
mod unmoves;

use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, Ordering::Relaxed};

use winward_core::processor::prefetch;
use winward_core::{Counts, Halt, Lease, Outcome};

use self::examine::Examiner;
use self::lists::{List, Schedule, add_to};
use self::unmoves::{Learner, Parent, Unmoves};
use crate::judge::Judge;
use crate::set::{Ready, Run, Sink, Source};
use crate::solver::Space;
use crate::value::{self, Values, add_counts};

/// Moves are not listed by choice unless there are this many bytes to spare for each position.
const ROOM_FOR_LISTING: usize = 1 << 10;
/// The lists that each thread examines before their memory is freed for the conclusions.
const LISTS_AT_A_TIME: usize = 128;
/// A position's entry in a large table is fetched this many steps before it is used.
const AHEAD: usize = 24;

struct Analysis<'a> {
    space: &'a Space<'a>,
    /// The lower tiers, and last this one.
    sources: &'a [Source],
    /// Whether a draw at an ending or in a lower tier is a win for the player who loses endless play.
    draws_decide: bool,
    /// The value of each position that is settled, and otherwise 0.
    values: Vec<AtomicI32>,
    /// For each position, how many more children may be settled against it before it is due. It is 0 for one that is due or
    /// settled, or that is sure to lose.
    escapes: Vec<AtomicU8>,
    /// Whether endless play is no draw somewhere.
    has_a_favourite: AtomicBool,
    buffer: usize,
    _lease: Lease,
}

/// Solves the tier of this `height` from the lower ones in `sources`, into `sink`. Returns its counts.
pub(crate) fn solve(
    space: &Space<'_>,
    height: i64,
    mut run: Run,
    sources: &mut Vec<Source>,
    sink: &mut Sink,
) -> Result<Counts, Halt> {
    run.load(space, 0..run.blocks(), usize::MAX)?;
    sources.push(Source::numbered(height, run)?);
    let mut finite = Analysis::run(space, sources, false)?;
    let has_a_favourite = *finite.has_a_favourite.get_mut();
    let escaping = has_a_favourite.then(|| Analysis::run(space, sources, true)).transpose()?;

    let (run, numbering) = finite.tier();
    let is_for_a_file = sink.is_a_file();
    let solved = space.each(run.blocks(), |index| {
        let block = run.block(space, index)?;
        let numbers = numbering[index] as usize..numbering[index] as usize + block.len();
        let mut values: Vec<i64> = finite.values[numbers.clone()].iter().map(|own| own.load(Relaxed).into()).collect();
        if let Some(escaping) = &escaping {
            let mut keys = Vec::new();
            block.keys(space.paging(), &mut keys);
            for ((value, key), escape) in
                values.iter_mut().zip(keys.chunks_exact(space.words)).zip(&escaping.values[numbers])
            {
                if *value == 0 && escape.load(Relaxed) == 0 {
                    *value = value::outcome_value(space.game.endless(key), None);
                }
            }
        }
        Ok((value::count(&values), Ready::new(block.with_values(Values::new(&values), space.budget)?, is_for_a_file)))
    })?;
    drop((finite, escaping));
    sources.pop();
    let mut counts = Counts::default();
    for (more, block) in solved {
        add_counts(&mut counts, more);
        sink.push(block)?;
    }
    Ok(counts)
}

impl<'a> Analysis<'a> {
    fn run(space: &'a Space<'a>, sources: &'a [Source], draws_decide: bool) -> Result<Self, Halt> {
        let len = sources[sources.len() - 1].run.len() as usize;
        let mut analysis = Self {
            space,
            sources,
            draws_decide,
            _lease: space.budget.lease(len.saturating_mul(5))?,
            values: (0..len).map(|_| AtomicI32::new(0)).collect(),
            escapes: (0..len).map(|_| AtomicU8::new(0)).collect(),
            has_a_favourite: AtomicBool::new(false),
            buffer: space.allowance(space.sizes.moves),
        };
        let mut examiners = space.workers(analysis.tier().0.blocks(), || Examiner::new(space))?;
        let by_patterns = len > space.sizes.listed.min(space.budget.memory_left() / ROOM_FOR_LISTING)
            && Learner::can_use_patterns(space);
        let (mut schedule, unmoves) = match analysis.examine_all(&mut examiners, by_patterns)? {
            Some(begun) => begun,
            None => analysis.examine_all(&mut examiners, false)?.expect("moves can always be listed"),
        };

        let pool = space.budget.pool();
        while let Some((remoteness, mut settled)) = schedule.pop_first() {
            space.with_each(&mut settled, |list| {
                analysis.settle(list, remoteness);
                Ok(())
            })?;
            let found = pool.try_map_with(&mut examiners, settled.len(), |examiner, job| {
                analysis.make_due(&settled[job], &unmoves, &mut examiner.judge)
            })?;
            drop(settled);
            let mut due = Vec::new();
            for [unsure, won] in found {
                unsure.join(&mut due)?;
                if !won.entries.is_empty() {
                    won.join(schedule.entry(remoteness + 1).or_default())?;
                }
            }
            while !due.is_empty() {
                let some = due.split_off(due.len().saturating_sub(LISTS_AT_A_TIME * space.budget.threads()));
                let concluded = pool.try_map_with(&mut examiners, some.len(), |examiner, job| {
                    let List { keys, entries, .. } = &some[job];
                    analysis.examine(examiner, keys, |at| entries[at] as usize >> 1)
                })?;
                add_to(&mut schedule, concluded)?;
            }
        }
        analysis.escapes = Vec::new();
        Ok(analysis)
    }

    fn tier(&self) -> (&'a Run, &'a [u32]) {
        let Source { run, numbering, .. } = &self.sources[self.sources.len() - 1];
        (run, numbering.as_deref().unwrap_or_default())
    }

    /// Examines every position, and learns the moves inside the tier. Returns nothing if they have too many patterns.
    fn examine_all(&self, examiners: &mut [Examiner], by_patterns: bool) -> Result<Option<(Schedule, Unmoves)>, Halt> {
        let space = self.space;
        let (run, numbering) = self.tier();
        for examiner in &mut *examiners {
            examiner.learner = Some(Learner::new(space, by_patterns)?);
        }
        let concluded = space.budget.pool().try_map_with(examiners, run.blocks(), |examiner, block| {
            let mut keys = Vec::new();
            if !examiner.learner.as_ref().is_some_and(Learner::has_given_up) {
                run.block(space, block)?.keys(space.paging(), &mut keys);
            }
            let has_a_favourite = keys.chunks_exact(space.words).any(|key| space.game.endless(key) != Outcome::Draw);
            self.has_a_favourite.fetch_or(has_a_favourite, Relaxed);
            self.examine(examiner, &keys, |at| numbering[block] as usize + at)
        })?;
        let mut schedule = Schedule::new();
        add_to(&mut schedule, concluded)?;
        let learners = examiners.iter_mut().filter_map(|examiner| examiner.learner.take()).collect();
        Ok(Unmoves::new(space, run, learners)?.map(|unmoves| (schedule, unmoves)))
    }

    /// Gives the positions of `list` their values, and drops those that have one already.
    fn settle(&self, list: &mut List, remoteness: u32) {
        let (words, magnitude, mut kept) = (self.space.words, (remoteness as i32).saturating_add(1), 0);
        for at in 0..list.entries.len() {
            let later = list.entries.get(at + AHEAD).map_or(0, |&later| later as usize >> 1);
            prefetch(&self.values, later);
            prefetch(&self.escapes, later);
            let entry = list.entries[at];
            let (number, value) = (entry as usize >> 1, if entry & 1 == 1 { magnitude } else { -magnitude });
            if self.values[number].compare_exchange(0, value, Relaxed, Relaxed).is_ok() {
                self.escapes[number].store(0, Relaxed);
                list.entries[kept] = entry;
                (0..words).for_each(|word| list.keys[kept * words + word] = list.keys[at * words + word]);
                kept += 1;
            }
        }
        list.entries.truncate(kept);
        list.keys.truncate(kept * words);
    }

    /// The parents that the positions of `settled` make due; and apart from those, any that they are sure to make wins.
    fn make_due(&self, settled: &List, unmoves: &Unmoves, judge: &mut Judge) -> Result<[List; 2], Halt> {
        let mut lists = [List::new(self.space)?, List::new(self.space)?];
        let (words, tier) = (self.space.words, &self.sources[self.sources.len() - 1..]);
        unmoves.each_group(self.space, tier, settled, &mut judge.lookups, &mut |parents, keys| {
            for (at, &Parent { number, key, may_win }) in parents.iter().enumerate() {
                prefetch(&self.escapes, parents.get(at + AHEAD).map_or(0, |later| later.number as usize));
                let fewer = |left: u8| left.checked_sub(if may_win { left.max(1) } else { 1 });
                let left = self.escapes[number as usize].fetch_update(Relaxed, Relaxed, fewer);
                let is_won = may_win && unmoves.is_exact();
                if left.is_ok_and(|left| may_win || left == 1) {
                    lists[usize::from(is_won)].push(&keys[key as usize * words..][..words], number as usize, is_won);
                }
            }
        })?;
        Ok(lists)
    }
}
