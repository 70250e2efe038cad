//! A set that takes positions in any order, and gives them back as sorted blocks.

use winward_core::processor::accelerated;
use winward_core::{Budget, Lease, Limit};

use super::block::{Block, Builder, Cursor};
use super::recent::Recent;
use super::{Names, Run, first_slot, page_bits};
use crate::index::Paging;
use crate::solver::Space;

pub(crate) struct Sketch {
    words: usize,
    names: Names,
    /// The first slots of some pages.
    recent: Recent,
    slots: Slots,
    /// The page and the offset of each position that is being added.
    pages: Vec<u32>,
    offsets: Vec<u16>,
    lease: Lease,
}

#[derive(Default)]
struct Slots {
    /// The first of each page.
    firsts: Vec<usize>,
    len: usize,
    marks: Vec<u32>,
}

impl Slots {
    /// Gives slots to the pages of `names` that have none yet.
    #[inline(never)]
    fn extend(&mut self, paging: &Paging, names: &Names) {
        for page in self.firsts.len()..names.len() {
            let size = paging.size(names.get(page));
            self.firsts.push(first_slot(self.len, size));
            self.len = first_slot(self.len, size) + size;
        }
        self.marks.resize(self.len.div_ceil(32), 0);
    }

    #[inline(always)]
    fn mark(&mut self, slot: usize) {
        self.marks[slot / 32] |= 1 << (slot % 32);
    }

    #[inline(always)]
    fn mark_page(&mut self, page: usize, bits: impl Iterator<Item = u32>) {
        let first = self.firsts[page];
        self.marks[first / 32..].iter_mut().zip(bits).for_each(|(own, bits)| *own |= bits << (first % 32));
    }

    #[inline(always)]
    fn bits(&self, page: usize, size: usize) -> impl Iterator<Item = u32> {
        page_bits(&self.marks, self.firsts[page], size)
    }
}

impl Sketch {
    /// It has no more pages or slots than these, so that their numbers fit even where one batch adds many.
    const MOST_PAGES: usize = 1 << 31;
    const MOST_SLOTS: usize = usize::MAX / 2;

    pub(crate) fn new(words: usize, budget: &Budget) -> Result<Self, Limit> {
        let (slots, pages, offsets) = Default::default();
        Ok(Self {
            words,
            names: Names::new(words),
            recent: Recent::new(),
            slots,
            pages,
            offsets,
            lease: budget.lease(0)?,
        })
    }

    /// About the most memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.names.bytes() + self.slots.len / 2
    }

    /// Adds positions that lie end to end. It may overwrite them.
    pub(crate) fn add(&mut self, paging: &Paging, keys: &mut [u64]) -> Result<(), Limit> {
        if self.words == 1 && !paging.is_plain() {
            let Self { names, recent, slots, .. } = self;
            accelerated(
                #[inline(always)]
                move || {
                    paging.split_words(
                        keys,
                        #[inline(always)]
                        |_, name, offset| {
                            let first = recent.get(name, || {
                                let page = names.number(&[name]);
                                slots.extend(paging, names);
                                slots.firsts[page]
                            });
                            slots.mark(first + offset as usize);
                        },
                    );
                },
            );
            return self.account();
        }
        self.offsets.clear();
        self.offsets.resize(keys.len() / self.words, 0);
        paging.split(keys, self.words, &mut self.offsets);
        self.number(paging, keys)?;
        for (&page, &offset) in self.pages.iter().zip(&self.offsets) {
            self.slots.mark(self.slots.firsts[page as usize] + usize::from(offset));
        }
        Ok(())
    }

    /// Finds the page of each of `names`.
    fn number(&mut self, paging: &Paging, names: &[u64]) -> Result<(), Limit> {
        self.pages.clear();
        self.names.number_each(names, &mut self.pages);
        self.slots.extend(paging, &self.names);
        self.account()
    }

    fn account(&mut self) -> Result<(), Limit> {
        if self.names.len() >= Self::MOST_PAGES || self.slots.len >= Self::MOST_SLOTS {
            return Err(Limit::Memory);
        }
        if self.bytes() > self.lease.bytes() { self.lease.resize(self.bytes() + self.bytes() / 8) } else { Ok(()) }
    }

    /// Adds the pages from that of `cursor` on, as far as they come before the name `end`. The positions that are new
    /// are added to `news` too.
    pub(crate) fn add_pages(
        &mut self,
        paging: &Paging,
        mut cursor: Cursor<'_>,
        end: Option<&[u64]>,
        mut news: Option<&mut Self>,
    ) -> Result<(), Limit> {
        /// The pages whose look-ups overlap.
        const GROUP: usize = 256;
        let (mut names, mut extents, mut bits) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            names.clear();
            extents.clear();
            while extents.len() < GROUP && cursor.is_before(end) {
                names.extend(cursor.name.iter().copied());
                extents.push((cursor.first, cursor.size));
                cursor.advance();
            }
            if extents.is_empty() {
                return Ok(());
            }
            self.number(paging, &names)?;
            for (at, &(first, size)) in extents.iter().enumerate() {
                let page = self.pages[at] as usize;
                let theirs = page_bits(cursor.marks(), first, size);
                if let Some(news) = &mut news {
                    bits.clear();
                    bits.extend(theirs.clone().zip(self.slots.bits(page, size)).map(|(new, old)| new & !old));
                    if bits.iter().any(|&word| word != 0) {
                        news.number(paging, &names[at * self.words..][..self.words])?;
                        news.slots.mark_page(news.pages[0] as usize, bits.iter().copied());
                    }
                }
                self.slots.mark_page(page, theirs);
            }
        }
    }

    /// How many positions it has.
    fn len(&self) -> u64 {
        self.slots.marks.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Empties it into sorted blocks, which are to be part of a run of about `total` positions.
    pub(crate) fn drain(&mut self, space: &Space<'_>, total: u64) -> Result<Vec<Block>, Limit> {
        Ok(self
            .drain_by(space, space.sizes.block_for(total), None)?
            .pop()
            .map(|(_, blocks)| blocks)
            .unwrap_or_default())
    }

    /// Empties it into a run of its own.
    pub(crate) fn drain_whole(&mut self, space: &Space<'_>) -> Result<Run, Limit> {
        Ok(Run::of(self.words, self.drain(space, self.len())?))
    }

    /// Empties it into sorted blocks for each height.
    pub(crate) fn drain_by_height(&mut self, space: &Space<'_>) -> Result<Vec<(i64, Vec<Block>)>, Limit> {
        self.drain_by(space, space.sizes.block_for(self.len()), Some(&|name| space.height_of(name)))
    }

    fn drain_by(
        &mut self,
        space: &Space<'_>,
        block: usize,
        group: Option<&dyn Fn(&[u64]) -> i64>,
    ) -> Result<Vec<(i64, Vec<Block>)>, Limit> {
        let mut groups = Vec::new();
        for pages in self.names.sorted(group).chunk_by(|a, b| a.0 == b.0) {
            let mut blocks = Vec::new();
            let mut builder = Builder::new(self.words);
            for &(_, page) in pages {
                if builder.is_full(block) {
                    blocks.push(std::mem::replace(&mut builder, Builder::new(self.words)).finish(space.budget)?);
                }
                let name = self.names.get(page as usize);
                let size = space.paging().size(name);
                builder.push(name, size, self.slots.bits(page as usize, size));
            }
            blocks.push(builder.finish(space.budget)?);
            groups.push((pages[0].0, blocks));
        }
        self.recent.forget(self.names.all());
        self.names.clear();
        self.slots.firsts.clear();
        self.slots.marks.clear();
        self.slots.len = 0;
        Ok(groups)
    }
}
