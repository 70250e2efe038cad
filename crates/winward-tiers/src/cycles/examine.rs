//! Examines positions of a tier with cycles: finds their moves, and concludes what it can from what is settled so far.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use winward_core::processor::{accelerated, prefetch};
use winward_core::{Halt, Limit};

use super::lists::List;
use super::unmoves::Learner;
use super::{AHEAD, Analysis};
use crate::judge::{Judge, read_tag};
use crate::set::quick_hash;
use crate::solver::Space;
use crate::stop::Stop;
use crate::value::{ENDLESS, FLOORS, STUCK, Scale, merit_of_move, value_of_merit};

/// One thread's scratch space.
pub(super) struct Examiner {
    pub(super) judge: Judge,
    /// For each position in the judge's list: its best move to a settled position of this tier, and a bit for each that is not.
    inside: Vec<(i64, u64)>,
    /// It is there while every position is examined for the first time.
    pub(super) learner: Option<Learner>,
    heights: Vec<i64>,
    /// The tag and the child's number for each move inside the tier.
    staying: Vec<(u32, u32)>,
}

impl Examiner {
    pub(super) fn new(space: &Space<'_>) -> Result<Self, Limit> {
        let (inside, learner, heights, staying) = Default::default();
        Ok(Self { judge: Judge::new(space, Scale::Outcomes)?, inside, learner, heights, staying })
    }
}

impl Analysis<'_> {
    /// Examines the positions `keys`, and returns the conclusions by their remoteness.
    pub(super) fn examine(
        &self,
        examiner: &mut Examiner,
        mut keys: &[u64],
        number_of: impl Fn(usize) -> usize,
    ) -> Result<BTreeMap<u32, List>, Halt> {
        let space = self.space;
        let (mut conclusions, mut done) = (BTreeMap::new(), 0);
        while !keys.is_empty() {
            let parents = keys;
            examiner.judge.best.clear();
            examiner.judge.forget_moves();
            examiner.inside.clear();
            while !keys.is_empty() && examiner.judge.bytes() + size_of_val(&examiner.inside[..]) < self.buffer {
                keys = self.take(examiner, keys)?;
            }
            self.count_moves(examiner, |at| number_of(done + at))?;
            let judged = examiner.judge.best.iter().zip(&examiner.inside).zip(parents.chunks_exact(space.words));
            for (at, ((&outside, &(inside, unsettled)), key)) in judged.enumerate() {
                let number = number_of(done + at);
                let best = self.reading(outside, key).max(inside);
                // A position that has a way out other than a loss is due only if it may have found a quicker win.
                let escapes = if best < 0 { unsettled.count_ones() as u8 } else { u8::MAX };
                self.escapes[number].store(escapes, Relaxed);
                if best > 0 || escapes == 0 {
                    let remoteness = (value_of_merit(best).unsigned_abs() as u32).saturating_sub(1);
                    let list = match conclusions.get_mut(&remoteness) {
                        Some(list) => list,
                        None => conclusions.entry(remoteness).or_insert(List::new(space)?),
                    };
                    list.push(key, number, best > 0);
                }
            }
            done += examiner.inside.len();
        }
        Ok(conclusions)
    }

    /// Takes some positions from the front of `keys`, and returns the rest. While patterns are learnt nothing is settled, so a
    /// move that stays in the tier need not be looked up.
    fn take<'k>(&self, examiner: &mut Examiner, keys: &'k [u64]) -> Result<&'k [u64], Halt> {
        let Examiner { judge, inside, learner, heights, .. } = examiner;
        let space = self.space;
        let rest = space.expand(keys, &mut judge.batch)?;
        let earlier = inside.len();
        inside.resize(earlier + judge.batch.positions(), (STUCK, 0));
        if let Some(Learner::Patterns(patterns, staying)) = learner {
            let moves = &mut judge.batch.moves;
            if let [.., _, tier] = self.sources {
                space.scheme.height.of_each(space.game, moves.children(), heights);
                moves.extract(staying, |at| heights[at] == tier.height);
            } else {
                moves.extract(staying, |_| true);
            }
            patterns.learn(keys, staying);
            space.game.canonical_each(staying.children_mut());
            let inside = &mut inside[earlier..];
            let mut note = |child: &[u64], tag: u32| inside[read_tag(tag).0].1 |= bit_for(child);
            match space.words {
                1 => staying.children().chunks_exact(1).zip(staying.tags()).for_each(|(own, &tag)| note(own, tag)),
                words => {
                    staying.children().chunks_exact(words).zip(staying.tags()).for_each(|(own, &tag)| note(own, tag))
                }
            }
        }
        judge.let_moves_wait(space)?;
        Ok(rest)
    }

    /// Looks at where the judge's moves lead. Those that leave the tier go into its list, and the others beside it.
    fn count_moves(&self, examiner: &mut Examiner, number_of: impl Fn(usize) -> usize) -> Result<(), Halt> {
        let Examiner { judge, inside, learner, staying, .. } = examiner;
        let supplied = judge.lookups.fetch(self.space, self.sources)?;
        staying.clear();
        let outside = &mut judge.best[..];
        accelerated(
            #[inline(always)]
            || {
                for ((page, offset), &tag) in judge.lookups.find(self.space, self.sources, &supplied).zip(&judge.tags) {
                    if page.is_solved() {
                        let (parent, is_again) = read_tag(tag);
                        let Some(child) = page.value(offset) else { return Err(Stop::Unlisted) };
                        outside[parent] = outside[parent].max(merit_of_move(child, is_again));
                    } else {
                        let Some(child) = page.number(offset) else { return Err(Stop::Unlisted) };
                        staying.push((tag, child as u32));
                    }
                }
                Ok(())
            },
        )?;
        for (at, &(tag, child)) in staying.iter().enumerate() {
            prefetch(&self.values, staying.get(at + AHEAD).map_or(0, |&(_, later)| later as usize));
            let (parent, is_again) = read_tag(tag);
            let value = self.values[child as usize].load(Relaxed).into();
            let (best, unsettled) = &mut inside[parent];
            *best = select_unpredictable(value == 0, STUCK, merit_of_move(value, is_again)).max(*best);
            *unsettled |= select_unpredictable(value == 0, bit_for(&[child.into()]), 0);
        }
        Ok(learner.as_mut().map_or(Ok(()), |learner| learner.list(staying, number_of))?)
    }

    /// What the merit of an ending, or of the best move out of the tier, counts as. Endless play never decides.
    #[inline(always)]
    fn reading(&self, merit: i64, key: &[u64]) -> i64 {
        match value_of_merit(merit).abs() {
            ENDLESS => 0,
            0 if self.draws_decide => FLOORS[self.space.game.endless(key).flipped() as usize + 1],
            _ => merit,
        }
    }
}

/// The bit that stands for a child. Two moves to one child set the same, so the bits are no more than the children.
#[inline(always)]
fn bit_for(child: &[u64]) -> u64 {
    1 << (quick_hash(child) >> 58)
}
