//! Some pages in order, with their positions and, once those are solved, their values.
//!
//! Each name is kept as its exclusive or with the one before, in LEB128. Every sixteenth is kept whole as well, so finding
//! a page takes a binary search and a short scan. A position's *rank* is the number of positions before it in the block, which
//! is where its value lies. So a slot costs two bits, and only a position that can be reached costs a value.

use std::cmp::Ordering;

use smallvec::SmallVec;
use winward_core::processor::accelerated;
use winward_core::{Budget, Lease, Limit};

use super::{first_slot, order, page_bits, partition_point};
use crate::index::Paging;
use crate::value::Values;
use crate::wire::{Input, Output};

const PAGES_IN_A_GROUP: usize = 16;
/// A block takes no further page once it has this many slots, which keeps all its numbers within 32 bits.
const ENOUGH_SLOTS: usize = 1 << 20;

pub(crate) type Name = SmallVec<[u64; 2]>;

#[derive(Clone)]
struct Pages {
    words: usize,
    count: usize,
    names: Vec<u8>,
    /// For each group the name of its first page, and then a word with where the next name starts above its first slot.
    groups: Vec<u64>,
    /// For every 32 slots their bits, and above those the rank of the first.
    marks: Vec<u64>,
    positions: usize,
}

/// It has at least one page, unless it is an excerpt.
pub(crate) struct Block {
    pages: Pages,
    values: Values,
    lease: Lease,
}

pub(super) struct Builder {
    pages: Pages,
    names: Output,
    last: Name,
    slots: usize,
}

/// A page of a block, or the end.
pub(crate) struct Cursor<'a> {
    pages: &'a Pages,
    paging: &'a Paging,
    index: usize,
    later_names: Input<'a>,
    pub(super) name: Name,
    pub(super) first: usize,
    pub(super) size: usize,
}

impl Builder {
    pub(super) fn new(words: usize) -> Self {
        let (names, groups, marks) = Default::default();
        let pages = Pages { words, count: 0, names, groups, marks, positions: 0 };
        Self { pages, names: Output::default(), last: Name::from_elem(0, words), slots: 0 }
    }

    /// Whether it has `enough` positions, or enough slots.
    #[inline(always)]
    pub(super) fn is_full(&self, enough: usize) -> bool {
        self.pages.positions >= enough || self.slots >= ENOUGH_SLOTS
    }

    /// Adds a page after all the others.
    #[inline(always)]
    pub(super) fn push(&mut self, name: &[u64], size: usize, bits: impl Iterator<Item = u32>) {
        let pages = &mut self.pages;
        for (last, &word) in self.last.iter_mut().zip(name) {
            self.names.number(std::mem::replace(last, word) ^ word);
        }
        let first = first_slot(self.slots, size);
        if pages.count.is_multiple_of(PAGES_IN_A_GROUP) {
            pages.groups.extend_from_slice(name);
            pages.groups.push((self.names.0.len() as u64) << 32 | first as u64);
        }
        pages.count += 1;
        self.slots = first + size;
        for (at, bits) in (first / 32..).zip(bits) {
            if at == pages.marks.len() {
                pages.marks.push((pages.positions as u64) << 32);
            }
            pages.marks[at] |= u64::from(bits << (first % 32));
            pages.positions += bits.count_ones() as usize;
        }
    }

    pub(super) fn finish(self, budget: &Budget) -> Result<Block, Limit> {
        self.finish_with(Values::default(), budget)
    }

    fn finish_with(self, values: Values, budget: &Budget) -> Result<Block, Limit> {
        let mut pages = Pages { names: self.names.0, ..self.pages };
        pages.names.shrink_to_fit();
        pages.groups.shrink_to_fit();
        pages.marks.shrink_to_fit();
        Block::new(pages, values, budget)
    }
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn go_to_group(&mut self, group: usize) {
        let (name, place) = self.pages.group(group);
        self.name.iter_mut().zip(name).for_each(|(own, word)| *own = *word);
        self.index = group * PAGES_IN_A_GROUP;
        self.later_names = Input(&self.pages.names[(place >> 32) as usize..]);
        self.first = place as u32 as usize;
        self.size = self.paging.size(&self.name);
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.index += 1;
        if self.index < self.pages.count {
            for word in &mut self.name {
                *word ^= self.later_names.number().unwrap_or(0);
            }
            let next = self.first + self.size;
            self.size = self.paging.size(&self.name);
            self.first = first_slot(next, self.size);
        }
    }

    /// Whether it is at a page, and that comes before `end` if there is one.
    #[inline(always)]
    pub(super) fn is_before(&self, end: Option<&[u64]>) -> bool {
        self.index < self.pages.count && end.is_none_or(|end| order(&self.name, end) == Ordering::Less)
    }

    /// Goes on to the first page that does not come before `name`, and returns whether that is its name.
    #[inline(always)]
    pub(super) fn seek(&mut self, name: &[u64]) -> bool {
        let next = self.index / PAGES_IN_A_GROUP + 1;
        let later = self.pages.count.div_ceil(PAGES_IN_A_GROUP).saturating_sub(next);
        let is_passed = |further: usize| order(self.pages.group(next + further).0, name).is_le();
        if later > 0 && is_passed(0) {
            self.go_to_group(next + partition_point(later, is_passed) - 1);
        }
        while self.is_before(Some(name)) {
            self.advance();
        }
        self.index < self.pages.count && order(&self.name, name).is_eq()
    }

    #[inline(always)]
    pub(super) fn marks(&self) -> &'a [u64] {
        &self.pages.marks
    }

    #[inline(always)]
    fn bits(&self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        page_bits(self.marks(), self.first, self.size)
    }
}

impl Pages {
    #[inline(always)]
    fn group(&self, group: usize) -> (&[u64], u64) {
        let entry = &self.groups[group * (self.words + 1)..][..self.words + 1];
        (&entry[..self.words], entry[self.words])
    }

    /// How many positions come before `slot`, and whether it is one.
    #[inline(always)]
    fn rank(&self, slot: usize) -> (usize, bool) {
        let word = self.marks[slot / 32];
        let up_to = (word as u32) << (31 - slot % 32);
        ((word >> 32) as usize + (up_to << 1).count_ones() as usize, up_to >> 31 == 1)
    }
}

impl Block {
    fn new(pages: Pages, values: Values, budget: &Budget) -> Result<Self, Limit> {
        let words = pages.groups.len() + pages.marks.len();
        let lease = budget.lease(2 * size_of::<Self>() + pages.names.len() + 8 * words + values.bytes().len())?;
        Ok(Self { pages, values, lease })
    }

    /// The same positions, with a value for each.
    pub(crate) fn with_values(&self, values: Values, budget: &Budget) -> Result<Self, Limit> {
        Self::new(self.pages.clone(), values, budget)
    }

    /// How many positions it has.
    pub(crate) fn len(&self) -> usize {
        self.pages.positions
    }

    pub(crate) fn bytes(&self) -> usize {
        self.lease.bytes()
    }

    pub(super) fn first_name(&self) -> &[u64] {
        self.pages.group(0).0
    }

    /// Its first page.
    #[inline(always)]
    pub(crate) fn cursor<'a>(&'a self, paging: &'a Paging) -> Cursor<'a> {
        let (pages, name) = (&self.pages, Name::from_elem(0, self.pages.words));
        let mut cursor = Cursor { pages, paging, index: 0, later_names: Input(&[]), name, first: 0, size: 0 };
        if pages.count > 0 {
            cursor.go_to_group(0);
        }
        cursor
    }

    /// The rank of the position in `slot`, if there is one.
    #[inline(always)]
    pub(super) fn rank(&self, slot: usize) -> Option<usize> {
        let (rank, is_there) = self.pages.rank(slot);
        is_there.then_some(rank)
    }

    #[inline(always)]
    pub(super) fn value(&self, rank: usize) -> Option<i64> {
        self.values.get(rank)
    }

    /// The value of one position, by its page's name and its offset.
    pub(crate) fn value_at(&self, paging: &Paging, name: &[u64], offset: u16) -> Option<i64> {
        let mut cursor = self.cursor(paging);
        cursor.seek(name).then_some(())?;
        self.value(self.rank(cursor.first + usize::from(offset))?)
    }

    /// Fills `keys` with its positions, in order of rank.
    pub(crate) fn keys(&self, paging: &Paging, keys: &mut Vec<u64>) {
        let words = self.pages.words;
        keys.resize(self.len() * words, 0);
        accelerated(
            #[inline(always)]
            || {
                let (mut cursor, mut page, mut filled) = (self.cursor(paging), Vec::new(), 0);
                let keys = &mut keys[..];
                while cursor.is_before(None) {
                    paging.spell_out(&cursor.name, &mut page);
                    for (mut bits, slots) in cursor.bits().zip(page.chunks(32 * words)) {
                        while bits != 0 {
                            let at = bits.trailing_zeros() as usize;
                            match words {
                                1 => keys[filled] = slots[at],
                                _ => keys[filled..][..words].copy_from_slice(&slots[at * words..][..words]),
                            }
                            filled += words;
                            bits &= bits - 1;
                        }
                    }
                    cursor.advance();
                }
            },
        );
    }

    /// Those of its pages that have one of `names`, which ascend, with their values.
    pub(crate) fn excerpt(&self, paging: &Paging, names: &[u64], budget: &Budget) -> Result<Self, Limit> {
        let (mut builder, mut values) = (Builder::new(self.pages.words), Vec::new());
        let log_width = self.values.log_width();
        accelerated(
            #[inline(always)]
            || {
                let mut cursor = self.cursor(paging);
                for name in names.chunks_exact(self.pages.words) {
                    if cursor.seek(name) {
                        let before = builder.pages.positions;
                        builder.push(name, cursor.size, cursor.bits());
                        let (first, len) = (self.pages.rank(cursor.first).0, builder.pages.positions - before);
                        let own = self.values.bytes().get(first << log_width..(first + len) << log_width);
                        values.extend_from_slice(own.unwrap_or_default());
                    }
                }
            },
        );
        builder.finish_with(Values::of_bytes(values, log_width), budget)
    }

    /// The number of pages, their names, the bits of all slots, the logarithm of a value's width, and the values.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Pages { count, names, marks, .. } = &self.pages;
        let mut output = Output(Vec::with_capacity(self.bytes()));
        output.size(*count);
        output.bytes(names);
        output.size(4 * marks.len());
        output.0.extend(marks.iter().flat_map(|&word| (word as u32).to_le_bytes()));
        output.number(self.values.log_width().into());
        output.bytes(self.values.bytes());
        output.0
    }

    /// The inverse of [`Self::to_bytes`]. It gives nothing unless the names ascend, and each passes `is_valid`.
    pub(crate) fn from_bytes(
        bytes: &[u8],
        words: usize,
        paging: &Paging,
        is_valid: &dyn Fn(&[u64]) -> bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let read = accelerated(
            #[inline(always)]
            || {
                let mut input = Input(bytes);
                let (count, mut names) = (input.size()?, Input(input.bytes()?));
                let marks: Vec<u32> = input.bytes()?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
                let (log_width, values) = (input.number().filter(|&log| log < 4)? as u32, input.bytes()?);
                let mut builder = Builder::new(words);
                builder.pages.marks.reserve_exact(marks.len());
                let mut name = builder.last.clone();
                for index in 0..count {
                    for word in &mut name {
                        *word ^= names.number()?;
                    }
                    let size = paging.size(&name);
                    let first = first_slot(builder.slots, size);
                    let ascends = index == 0 || order(&builder.last, &name).is_lt();
                    let fits = builder.slots < ENOUGH_SLOTS && first + size <= marks.len().saturating_mul(32);
                    (ascends && fits && paging.is_a_name(&name) && is_valid(&name)).then_some(())?;
                    builder.push(&name, size, page_bits(&marks, first, size));
                }
                (values.is_empty() || values.len() == builder.pages.positions << log_width).then_some(())?;
                Some((builder, Values::of_bytes(values.to_vec(), log_width)))
            },
        );
        read.map(|(builder, values)| builder.finish_with(values, budget)).transpose()
    }
}
