//! What is known of each region's value, in a table whose slots can be fetched early.
//!
//! It is a hash table with linear probing that holds whole keys and drops none. It grows by half when it is five
//! eighths full. A free slot allows every value, so looking up a region that was never met needs no special case.

use winward_core::keys::hash;
use winward_core::processor::prefetch;
use winward_core::{Budget, Lease, Limit};

use super::board::Bits;

/// Of the values below [`LARGE`], those that a region may still have; the top bit stands for all others.
pub(super) type Possible = u32;

/// The least value that the engine cannot tell from greater ones.
pub(super) const LARGE: u32 = Possible::BITS - 1;

/// Packed, so that a key of 64 bits takes a slot of 12 bytes. A field must then be copied out, in braces, to compare it.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<B> {
    /// 0 in a free slot.
    key: B,
    possible: Possible,
}

/// Whether a region has `value`, if `possible` tells.
#[inline]
pub(super) fn verdict(possible: Possible, value: u32) -> Option<bool> {
    let bit = 1 << value.min(LARGE);
    let is_ruled_out = possible & bit == 0;
    let is_only_one = possible == bit && value < LARGE;
    (is_ruled_out || is_only_one).then_some(is_only_one)
}

/// The possible values of each region, by its key.
pub(super) struct ValueTable<B> {
    slots: Vec<Slot<B>>,
    len: usize,
    lease: Option<Lease>,
}

impl<B: Bits> ValueTable<B> {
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
        self.slots = larger.slots;
        self.lease = larger.lease;
        Ok(())
    }
}
