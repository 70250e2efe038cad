//! What a search knows of each position's margin: a lower bound and an upper one.
//!
//! A hash table with linear probing, in which the bounds lie beside the whole key, so that a look-up costs one cache miss.
//! Both bounds share a word until some bound needs more than 32 bits. They are stored so that knowing nothing is all
//! zeros, which is also how a free slot looks.

use winward_core::keys::{hash, same};
use winward_core::processor::prefetch;
use winward_core::{Budget, Lease, Limit};

/// The margin lies between these two, or is one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) lower: i64,
    pub(super) upper: i64,
}

impl Bounds {
    pub(super) const NONE: Self = Self { lower: -i64::MAX, upper: i64::MAX };

    /// A bound that settles whether the margin reaches `target`, if there is one. It lies on the same side as the margin.
    #[inline(always)]
    pub(super) fn settling(self, target: i64) -> Option<i64> {
        if self.lower >= target && self.lower != Self::NONE.lower {
            Some(self.lower)
        } else {
            (self.upper < target).then_some(self.upper)
        }
    }
}

pub(super) struct BoundsTable {
    words: usize,
    is_wide: bool,
    /// Each slot's key and then its bounds.
    cells: Vec<u64>,
    slots: usize,
    len: usize,
    lease: Lease,
    budget: Budget,
}

impl BoundsTable {
    pub(super) fn new(words: usize, budget: &Budget) -> Result<Self, Limit> {
        Self::with_slots(words, false, 64, budget)
    }

    fn with_slots(words: usize, is_wide: bool, slots: usize, budget: &Budget) -> Result<Self, Limit> {
        let cells = slots * (words + 1 + usize::from(is_wide));
        let lease = budget.lease(8 * cells)?;
        Ok(Self { words, is_wide, cells: vec![0; cells], slots, len: 0, lease, budget: budget.clone() })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn stride(&self, words: usize) -> usize {
        words + 1 + usize::from(self.is_wide)
    }

    #[inline(always)]
    fn home(&self, key: &[u64]) -> usize {
        ((u128::from(hash(key)) * self.slots as u128) >> 64) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &[u64]) {
        prefetch(&self.cells, self.home(key) * self.stride(key.len()));
    }

    /// The bounds that start at this cell.
    #[inline(always)]
    fn read(&self, cell: usize) -> Bounds {
        if self.is_wide {
            let [lower, upper] = [self.cells[cell], self.cells[cell + 1]].map(|stored| stored as i64);
            return Bounds { lower: lower ^ Bounds::NONE.lower, upper: upper ^ Bounds::NONE.upper };
        }
        let half = |stored: u32, none| if stored == 0 { none } else { i64::from(stored as i32 ^ i32::MIN) };
        let both = self.cells[cell];
        Bounds { lower: half(both as u32, Bounds::NONE.lower), upper: half((both >> 32) as u32, Bounds::NONE.upper) }
    }

    /// The first cell of the key's slot, or of the free slot for it; and its bounds.
    #[inline(always)]
    fn probe(&self, key: &[u64]) -> (usize, Bounds) {
        let stride = self.stride(key.len());
        let mut cell = self.home(key) * stride;
        loop {
            let slot = &self.cells[cell..][..stride];
            if slot[key.len()] | slot[stride - 1] == 0 {
                return (cell, Bounds::NONE);
            } else if same(slot, key) {
                return (cell, self.read(cell + key.len()));
            }
            cell = if cell + stride == self.cells.len() { 0 } else { cell + stride };
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &[u64]) -> Bounds {
        self.probe(key).1
    }

    /// Adds to what is known of `key`. At least one of the bounds must say something.
    #[inline(always)]
    pub(super) fn narrow(&mut self, key: &[u64], bounds: Bounds) -> Result<(), Limit> {
        let fits = |bound: i64| bound.unsigned_abs() <= i32::MAX as u64 || bound.unsigned_abs() == i64::MAX as u64;
        if !self.is_wide && ![bounds.lower, bounds.upper].into_iter().all(fits) {
            self.rebuild(true, self.slots)?;
        } else if self.len * 8 >= self.slots * 5 {
            self.grow()?;
        }
        let (cell, known) = self.probe(key);
        self.len += usize::from(known == Bounds::NONE);
        let lower = known.lower.max(bounds.lower);
        let upper = known.upper.min(bounds.upper);
        let stride = self.stride(key.len());
        let (own_key, stored) = self.cells[cell..][..stride].split_at_mut(key.len());
        own_key.copy_from_slice(key);
        if self.is_wide {
            stored.copy_from_slice(&[(lower ^ Bounds::NONE.lower) as u64, (upper ^ Bounds::NONE.upper) as u64]);
        } else {
            let half = |bound: i64| i32::try_from(bound).map_or(0, |bound| u64::from((bound ^ i32::MIN) as u32));
            stored[0] = half(lower) | half(upper) << 32;
        }
        Ok(())
    }

    /// Doubles the table, or takes what memory there is. The old table is kept until the new one is full.
    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        let affordable = self.budget.memory_left() / 16 * 15 / (self.lease.bytes() / self.slots);
        let slots = affordable.clamp(self.slots + self.slots / 4, 2 * self.slots);
        self.rebuild(self.is_wide, slots)
    }

    #[cold]
    fn rebuild(&mut self, is_wide: bool, slots: usize) -> Result<(), Limit> {
        let mut larger = Self::with_slots(self.words, is_wide, slots, &self.budget)?;
        for slot in 0..self.slots {
            self.budget.check_at(slot as u64)?;
            let cell = slot * self.stride(self.words);
            let bounds = self.read(cell + self.words);
            if bounds != Bounds::NONE {
                larger.narrow(&self.cells[cell..][..self.words], bounds)?;
            }
        }
        *self = larger;
        Ok(())
    }
}
