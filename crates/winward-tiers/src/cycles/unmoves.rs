//! The moves inside a tier, backwards. They are learnt while every position is examined, so none can be missing.
//!
//! A large tier keeps only the patterns of its moves. A small one, or one whose moves have too many, lists them.

use winward_core::processor::accelerated;
use winward_core::{Halt, Lease, Limit, Moves};

use super::lists::List;
use super::patterns::{Matcher, Patterns};
use crate::judge::read_tag;
use crate::set::{Lookups, Run, Source};
use crate::solver::Space;

/// What one thread has seen of the moves.
pub(super) enum Learner {
    /// With room for the moves of a batch that stay in the tier.
    Patterns(Box<Patterns>, Moves),
    /// For each move the number of its child, and that of its parent above whether the same player moves next.
    Listed(Vec<(u32, u32)>, Lease),
}

pub(super) enum Unmoves {
    Patterns(Matcher),
    /// The parents of position `n` are `parents[starts[n]..starts[n + 1]]`. `keys` are all the positions.
    Listed {
        starts: Vec<usize>,
        parents: Vec<u32>,
        keys: Vec<u64>,
        _lease: Lease,
    },
}

/// A position that may have a move to one that was settled.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) number: u32,
    /// The place of its key in a list that comes with it.
    pub(super) key: u32,
    /// Whether that move would win.
    pub(super) may_win: bool,
}

impl Learner {
    pub(super) fn can_use_patterns(space: &Space<'_>) -> bool {
        space.words <= Patterns::MOST_WORDS && space.game.permuted(&vec![0; space.words]).is_some()
    }

    pub(super) fn new(space: &Space<'_>, by_patterns: bool) -> Result<Self, Limit> {
        Ok(match by_patterns {
            true => Self::Patterns(Patterns::new(space.words).into(), Moves::new(space.words)),
            false => Self::Listed(Vec::new(), space.budget.lease(0)?),
        })
    }

    pub(super) fn has_given_up(&self) -> bool {
        matches!(self, Self::Patterns(patterns, _) if patterns.are_too_many())
    }

    /// If it lists moves, adds these: each by its tag and the number of its child.
    pub(super) fn list(&mut self, more: &[(u32, u32)], number_of: impl Fn(usize) -> usize) -> Result<(), Limit> {
        let Self::Listed(moves, lease) = self else { return Ok(()) };
        if moves.len() + more.len() > moves.capacity() {
            let room = moves.len() + moves.len() / 4 + more.len();
            lease.resize(room.saturating_mul(size_of::<(u32, u32)>()))?;
            moves.reserve_exact(room - moves.len());
        }
        moves.extend(more.iter().map(|&(tag, child)| {
            let (parent, is_again) = read_tag(tag);
            (child, (number_of(parent) as u32) << 1 | u32::from(is_again))
        }));
        Ok(())
    }
}

impl Unmoves {
    /// From what all threads have learnt of `run`, unless that is too many patterns.
    pub(super) fn new(space: &Space<'_>, run: &Run, learners: Vec<Learner>) -> Result<Option<Self>, Halt> {
        let (mut patterns, mut lists) = (Vec::new(), Vec::new());
        for learner in learners {
            match learner {
                Learner::Patterns(own, _) => patterns.push(*own),
                Learner::Listed(moves, lease) => lists.push((moves, lease)),
            }
        }
        if let Some(patterns) = patterns.into_iter().reduce(Patterns::joined) {
            return Ok(patterns.into_matcher(space.game).map(Self::Patterns));
        }

        let (len, count) = (run.len() as usize, lists.iter().map(|(moves, _)| moves.len()).sum::<usize>());
        let lease = space.budget.lease(len.saturating_mul(8 * (space.words + 1)).saturating_add(4 * count))?;
        let moves = || lists.iter().flat_map(|(moves, _)| moves);
        let mut starts = vec![0; len + 1];
        moves().for_each(|&(child, _)| starts[child as usize] += 1);
        // Each entry becomes the end of its range. Filling the range from the back then leaves it at the start.
        (1..=len).for_each(|number| starts[number] += starts[number - 1]);
        let mut parents = vec![0; count];
        for (&(child, parent), step) in moves().zip(0..) {
            space.budget.check_at(step)?;
            starts[child as usize] -= 1;
            parents[starts[child as usize]] = parent;
        }
        let (mut keys, mut some) = (Vec::with_capacity(len * space.words), Vec::new());
        for block in 0..run.blocks() {
            run.block(space, block)?.keys(space.paging(), &mut some);
            keys.extend(&some);
        }
        Ok(Some(Self::Listed { starts, parents, keys, _lease: lease }))
    }

    /// Whether it names only true parents.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self, Self::Listed { .. })
    }

    /// Visits the parents in `tier` of the positions of `settled`, and perhaps others, in groups that come with their keys.
    pub(super) fn each_group(
        &self,
        space: &Space<'_>,
        tier: &[Source],
        settled: &List,
        lookups: &mut Lookups,
        visit: &mut dyn FnMut(&[Parent], &[u64]),
    ) -> Result<(), Halt> {
        let mut children = settled.keys.chunks_exact(space.words).zip(&settled.entries).peekable();
        let (mut group, mut candidates, mut wins) = (Vec::new(), Vec::new(), Vec::new());
        let enough = space.sizes.moves / 64 + 1;
        while children.peek().is_some() {
            space.budget.check()?;
            group.clear();
            match self {
                Self::Listed { starts, parents, keys, .. } => {
                    while group.len() < enough
                        && let Some((_, &entry)) = children.next()
                    {
                        let own = &parents[starts[entry as usize >> 1]..starts[(entry as usize >> 1) + 1]];
                        let parent =
                            |own: &u32| Parent { number: own >> 1, key: own >> 1, may_win: own & 1 == entry & 1 };
                        group.extend(own.iter().map(parent));
                    }
                    visit(&group, keys);
                }
                Self::Patterns(matcher) => {
                    candidates.clear();
                    wins.clear();
                    accelerated(
                        #[inline(always)]
                        || {
                            while wins.len() < enough
                                && let Some((child, entry)) = children.next()
                            {
                                matcher.parents(child, entry & 1 == 1, &mut candidates, &mut wins);
                            }
                        },
                    );
                    space.game.canonical_each(&mut candidates);
                    find(space, tier, &candidates, &wins, lookups, &mut group)?;
                    visit(&group, &candidates);
                }
            }
        }
        Ok(())
    }
}

/// Adds those of `candidates` that are in `tier` to `parents`.
fn find(
    space: &Space<'_>,
    tier: &[Source],
    candidates: &[u64],
    wins: &[bool],
    lookups: &mut Lookups,
    parents: &mut Vec<Parent>,
) -> Result<(), Halt> {
    lookups.clear();
    candidates.chunks(space.words << 10).for_each(|some| lookups.add(space, &mut some.to_vec()));
    let supplied = lookups.fetch(space, tier)?;
    accelerated(
        #[inline(always)]
        || {
            for (((page, offset), &may_win), key) in lookups.find(space, tier, &supplied).zip(wins).zip(0..) {
                if let Some(number) = page.number(offset) {
                    parents.push(Parent { number: number as u32, key, may_win });
                }
            }
        },
    );
    Ok(())
}
