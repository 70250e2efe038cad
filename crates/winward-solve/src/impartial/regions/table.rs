//! What is known of each region's value, in a table whose slots can be fetched early.

use winward_core::{Budget, Lease, Limit};

use super::board::Bits;
use crate::keys::hash;
use crate::prefetch::prefetch;

/// Of the values below [`LARGE`], those that a region may still have; the top bit stands for all others.
pub(super) type Possible = u32;

pub(super) const LARGE: u32 = Possible::BITS - 1;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<B> {
    /// 0 in a free slot.
    key: B,
    possible: Possible,
}

pub(super) struct Table<B> {
    slots: Vec<Slot<B>>,
    len: usize,
    lease: Option<Lease>,
}

impl<B: Bits> Table<B> {
    pub(super) fn new() -> Self {
        Self { slots: Self::free_slots(256), len: 0, lease: None }
    }

    fn free_slots(count: usize) -> Vec<Slot<B>> {
        vec![Slot { key: B::zero(), possible: Possible::MAX }; count]
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn home(&self, key: B) -> usize {
        let words = [key.as_(), (key >> (B::BITS - 64)).as_()];
        ((u128::from(hash(&words[..B::BITS / 64])) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    pub(super) fn prefetch(&self, key: B) {
        prefetch(&self.slots, self.home(key));
    }

    /// The key's slot, or the free one where it would go.
    #[inline]
    fn place(&self, key: B) -> usize {
        let mut at = self.home(key);
        while { self.slots[at].key } != key && { self.slots[at].key } != B::zero() {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    #[inline]
    pub(super) fn get(&self, key: B) -> Possible {
        self.slots[self.place(key)].possible
    }

    pub(super) fn set(&mut self, key: B, possible: Possible, budget: &Budget) -> Result<(), Limit> {
        if self.len * 8 > self.slots.len() * 5 {
            self.grow(budget)?;
        }
        let at = self.place(key);
        self.len += usize::from({ self.slots[at].key } == B::zero());
        self.slots[at] = Slot { key, possible };
        Ok(())
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Limit> {
        let count = self.slots.len() * 3 / 2;
        let mut larger = Self {
            lease: Some(budget.lease(count * size_of::<Slot<B>>())?),
            slots: Self::free_slots(count),
            len: self.len,
        };
        for slots in self.slots.chunks(1 << 20) {
            budget.check()?;
            for slot in slots.iter().filter(|slot| { slot.key } != B::zero()) {
                let at = larger.place(slot.key);
                larger.slots[at] = *slot;
            }
        }
        (self.slots, self.lease) = (larger.slots, larger.lease);
        Ok(())
    }
}
