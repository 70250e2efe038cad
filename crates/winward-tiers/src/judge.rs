//! One thread's positions that wait for the values of their children.

use std::sync::Arc;

use winward_core::processor::accelerated;
use winward_core::{Batch, Halt, Lease, Limit, Step, TooManyPoints};

use crate::set::{Block, Lookups, Source, Want};
use crate::solver::Space;
use crate::stop::Stop;
use crate::value::{FLOORS, Scale, merit_of_move};

/// Margins stay within this on either side, as they do in the other engines for points.
const GREATEST_MARGIN: i64 = i64::MAX - 2;

pub(crate) struct Judge {
    scale: Scale,
    pub(crate) batch: Batch,
    /// For each position its merit, or its margin, by the moves that have been counted.
    pub(crate) best: Vec<i64>,
    /// For each move that waits: where it leads, its tag with the position's place in `best`, and in a game for points its gain.
    pub(crate) lookups: Lookups,
    pub(crate) tags: Vec<u32>,
    gains: Vec<i64>,
    lease: Lease,
}

/// The place of a move's position, and whether the same player moves next.
#[inline(always)]
pub(crate) fn read_tag(tag: u32) -> (usize, bool) {
    ((tag >> Step::BITS) as usize, tag & Step::Again as u32 != 0)
}

fn in_range(margin: Option<i64>) -> Result<i64, Halt> {
    margin
        .filter(|margin| (-GREATEST_MARGIN..=GREATEST_MARGIN).contains(margin))
        .ok_or_else(|| Halt::fault(TooManyPoints))
}

impl Judge {
    pub(crate) fn new(space: &Space<'_>, scale: Scale) -> Result<Self, Limit> {
        let (batch, lookups, lease) = (Batch::new(space.words), Lookups::new(space.words), space.budget.lease(0)?);
        Ok(Self { scale, batch, best: Vec::new(), lookups, tags: Vec::new(), gains: Vec::new(), lease })
    }

    /// About the memory that the moves which wait take.
    pub(crate) fn bytes(&self) -> usize {
        self.lookups.bytes() + 4 * self.tags.len() + 8 * (self.gains.len() + self.best.len())
    }

    /// Takes some positions from the front of `keys`, and returns the rest.
    pub(crate) fn take<'k>(&mut self, space: &Space<'_>, keys: &'k [u64]) -> Result<&'k [u64], Halt> {
        let rest = space.expand(keys, &mut self.batch)?;
        self.let_moves_wait(space)?;
        Ok(rest)
    }

    /// Takes the positions of the batch, whose children are not canonical yet.
    pub(crate) fn let_moves_wait(&mut self, space: &Space<'_>) -> Result<(), Halt> {
        let earlier = (self.best.len() as u32) << Step::BITS;
        self.tags.extend(self.batch.moves.tags().iter().map(|tag| tag + earlier));
        match self.scale {
            Scale::Outcomes => self.best.extend(self.batch.endings().iter().map(|&own| FLOORS[usize::from(own) % 4])),
            Scale::Margins => self.take_points()?,
        }
        let children = self.batch.moves.children_mut();
        space.game.canonical_each(children);
        self.lookups.add(space, children);
        if self.bytes() > self.lease.bytes() {
            self.lease.resize(self.bytes() + self.bytes() / 4)?;
        }
        Ok(())
    }

    fn take_points(&mut self) -> Result<(), Halt> {
        for (&ending, payoff) in self.batch.endings().iter().zip(self.batch.payoffs()) {
            self.best.push(if ending == 0 { i64::MIN } else { in_range(payoff.margin().ok())? });
        }
        for index in 0..self.batch.moves.len() {
            self.gains.push(self.batch.moves.gains(index).margin().map_err(Halt::fault)?);
        }
        Ok(())
    }

    /// Counts the moves that wait, all of which lead to solved tiers.
    pub(crate) fn count_moves(
        &mut self,
        space: &Space<'_>,
        sources: &[Source],
        supplied: &[(Want, Arc<Block>)],
    ) -> Result<(), Halt> {
        accelerated(
            #[inline(always)]
            || {
                let moves = self.lookups.find(space, sources, supplied).zip(&self.tags);
                let best = &mut self.best[..];
                match self.scale {
                    Scale::Outcomes => {
                        for ((page, offset), &tag) in moves {
                            let (parent, is_again) = read_tag(tag);
                            let Some(child) = page.value(offset) else { return Err(Stop::Unlisted.into()) };
                            best[parent] = best[parent].max(merit_of_move(child, is_again));
                        }
                    }
                    Scale::Margins => {
                        for (((page, offset), &tag), gain) in moves.zip(&self.gains) {
                            let (parent, is_again) = read_tag(tag);
                            let Some(child) = page.value(offset) else { return Err(Stop::Unlisted.into()) };
                            let margin = if is_again { gain.checked_add(child) } else { gain.checked_sub(child) };
                            best[parent] = best[parent].max(in_range(margin)?);
                        }
                    }
                }
                Ok::<_, Halt>(())
            },
        )?;
        self.forget_moves();
        Ok(())
    }

    pub(crate) fn forget_moves(&mut self) {
        self.lookups.clear();
        self.tags.clear();
        self.gains.clear();
    }
}
