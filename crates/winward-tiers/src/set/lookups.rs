//! Finds many positions at once in sorted runs.
//!
//! Each position is noted as the number of a page and an offset. Then the names of those pages are sorted, and cut into what
//! is *wanted* of each block. Whoever has the blocks, be it memory, the disk or another machine, supplies them or excerpts of
//! them, and one pass through each finds the pages. After that a position is two loads away.

use std::ops::Range;
use std::sync::Arc;

use winward_core::Halt;
use winward_core::processor::accelerated;

use super::recent::Recent;
use super::{Block, Names, Run, order, partition_point};
use crate::solver::Space;

/// A tier that positions are looked for in.
pub(crate) struct Source {
    pub(crate) height: i64,
    pub(crate) run: Run,
    /// If it is not solved yet: for each block, how many positions come before it. That numbers them all.
    pub(crate) numbering: Option<Vec<u32>>,
}

/// Some pages that one block of one source would have.
pub(crate) struct Want {
    pub(crate) source: usize,
    pub(crate) block: usize,
    /// Their places in the sorted list.
    pages: Range<usize>,
}

/// A page that has been found, or not.
#[derive(Clone, Copy, Default)]
pub(crate) struct Page<'a> {
    block: Option<&'a Block>,
    first_slot: u32,
    /// If its tier is not solved yet, the number there of the block's first position plus 1.
    numbered_from: u32,
}

pub(crate) struct Lookups {
    words: usize,
    names: Names,
    recent: Recent,
    /// For each position, in the order in which they were added.
    pages: Vec<u32>,
    offsets: Vec<u16>,
    /// The names in order, and their numbers.
    sorted_names: Vec<u64>,
    sorted: Vec<(i64, u32)>,
}

impl Page<'_> {
    #[inline(always)]
    fn rank(self, offset: u16) -> Option<usize> {
        self.block?.rank(self.first_slot as usize + usize::from(offset))
    }

    #[inline(always)]
    pub(crate) fn is_solved(self) -> bool {
        self.numbered_from == 0
    }

    /// The value of a position in a solved tier, if it is there.
    #[inline(always)]
    pub(crate) fn value(self, offset: u16) -> Option<i64> {
        self.block?.value(self.rank(offset)?)
    }

    /// The number of a position in a tier that is not solved yet, if it is there.
    #[inline(always)]
    pub(crate) fn number(self, offset: u16) -> Option<usize> {
        Some(self.rank(offset)? + self.numbered_from as usize - 1)
    }
}

impl Source {
    /// A tier that is not solved yet, and so has its positions numbered. They must be fewer than 2^31.
    pub(crate) fn numbered(height: i64, run: Run) -> Result<Self, Halt> {
        if run.len() >= 1 << 31 {
            return Err(winward_core::Limit::Memory.into());
        }
        let mut before = 0;
        let first = |block| {
            before += run.block_len(block);
            (before - run.block_len(block)) as u32
        };
        Ok(Self { height, numbering: Some((0..run.blocks()).map(first).collect()), run })
    }

    /// A block that has the pages of `names`, as far as this one has them: itself if it is in memory, or else an excerpt.
    pub(crate) fn supply(&self, space: &Space<'_>, block: usize, names: &[u64]) -> Result<Arc<Block>, Halt> {
        match self.run.resident(block) {
            Some(block) => Ok(Arc::clone(block)),
            None => {
                space.budget.check()?;
                Ok(self.run.block(space, block)?.excerpt(space.paging(), names, space.budget)?.into())
            }
        }
    }
}

impl Lookups {
    pub(crate) fn new(words: usize) -> Self {
        let (pages, offsets, sorted_names, sorted) = Default::default();
        Self { words, names: Names::new(words), recent: Recent::new(), pages, offsets, sorted_names, sorted }
    }

    pub(crate) fn clear(&mut self) {
        self.recent.forget(self.names.all());
        self.names.clear();
        self.pages.clear();
        self.offsets.clear();
    }

    /// About the most memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.names.bytes() + 6 * self.pages.len()
    }

    /// Notes positions that lie end to end. It may overwrite them.
    pub(crate) fn add(&mut self, space: &Space<'_>, keys: &mut [u64]) {
        let Self { words, names, recent, pages, offsets, .. } = self;
        let earlier = pages.len();
        offsets.resize(earlier + keys.len() / *words, 0);
        if *words == 1 && !space.paging().is_plain() {
            pages.resize(offsets.len(), 0);
            let (pages, offsets) = (&mut pages[earlier..], &mut offsets[earlier..]);
            return accelerated(
                #[inline(always)]
                move || {
                    let (pages, offsets) = (&mut pages[..keys.len()], &mut offsets[..keys.len()]);
                    space.paging().split_words(
                        keys,
                        #[inline(always)]
                        |at, name, offset| {
                            pages[at] = recent.get(name, || names.number(&[name])) as u32;
                            offsets[at] = offset as u16;
                        },
                    );
                },
            );
        }
        space.paging().split(keys, *words, &mut offsets[earlier..]);
        names.number_each(keys, pages);
    }

    /// What is wanted of `sources`, whose heights ascend.
    pub(crate) fn wants(&mut self, space: &Space<'_>, sources: &[Source]) -> Vec<Want> {
        let height = |name: &[u64]| space.height_of(name);
        self.sorted = self.names.sorted((sources.len() > 1).then_some(&height));
        self.sorted_names.clear();
        self.sorted_names.extend(self.sorted.iter().flat_map(|&(_, page)| self.names.get(page as usize)));
        let name = |at: usize| &self.sorted_names[at * self.words..][..self.words];

        let mut wants = Vec::new();
        let mut at = 0;
        for tier in self.sorted.chunk_by(|a, b| a.0 == b.0) {
            let end = at + tier.len();
            let source =
                if sources.len() == 1 { Ok(0) } else { sources.binary_search_by_key(&tier[0].0, |own| own.height) };
            while at < end
                && let Ok(source) = source
            {
                let run = &sources[source].run;
                let block = run.find(name(at));
                let next = block.map_or(0, |block| block + 1);
                let is_here = |further| next == run.blocks() || order(name(at + further), run.first_name(next)).is_lt();
                let pages = at..at + partition_point(end - at, is_here);
                at = pages.end;
                wants.extend(block.map(|block| Want { source, block, pages }));
            }
            at = end;
        }
        wants
    }

    /// The names of the pages that are wanted, ascending.
    pub(crate) fn names(&self, want: &Want) -> &[u64] {
        &self.sorted_names[want.pages.start * self.words..want.pages.end * self.words]
    }

    /// [`Self::wants`] with what this process supplies for each.
    pub(crate) fn fetch(&mut self, space: &Space<'_>, sources: &[Source]) -> Result<Vec<(Want, Arc<Block>)>, Halt> {
        let wants = self.wants(space, sources);
        let supplied = |want: Want| {
            let block = sources[want.source].supply(space, want.block, self.names(&want))?;
            Ok((want, block))
        };
        wants.into_iter().map(supplied).collect()
    }

    /// Finds the pages in what was supplied. Returns the page and the offset of each position, in the order of adding.
    #[inline(always)]
    pub(crate) fn find<'a>(
        &'a self,
        space: &Space<'_>,
        sources: &[Source],
        supplied: &'a [(Want, Arc<Block>)],
    ) -> impl Iterator<Item = (Page<'a>, u16)> + use<'a> {
        let mut pages = vec![Page::default(); self.names.len()];
        for (want, block) in supplied {
            let numbered_from = sources[want.source].numbering.as_ref().map_or(0, |firsts| firsts[want.block] + 1);
            let mut cursor = block.cursor(space.paging());
            for (name, &(_, page)) in self.names(want).chunks_exact(self.words).zip(&self.sorted[want.pages.clone()]) {
                if cursor.seek(name) {
                    pages[page as usize] = Page { block: Some(block), first_slot: cursor.first as u32, numbered_from };
                }
            }
        }
        self.pages.iter().zip(&self.offsets).map(
            #[inline(always)]
            move |(&page, &offset)| (pages[page as usize], offset),
        )
    }
}
