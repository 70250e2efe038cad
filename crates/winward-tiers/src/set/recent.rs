//! A cache of the last pages that were met, for names of one word. A hit takes one comparison.

use super::quick_hash;

const SLOT_BITS: u32 = 11;

/// For each slot a name and what is known of its page. A slot that is free has a name that belongs in another.
pub(super) struct Recent(Box<[(u64, usize); 1 << SLOT_BITS]>);

#[inline(always)]
fn slot_of(name: u64) -> usize {
    (quick_hash(&[name]) >> (64 - SLOT_BITS)) as usize
}

impl Recent {
    pub(super) fn new() -> Self {
        let mut slots = Box::new([(0, 0); _]);
        slots[slot_of(0)].0 = 1;
        Self(slots)
    }

    /// Empties it, given all `names` that it may hold.
    pub(super) fn forget(&mut self, names: &[u64]) {
        match names.len() {
            len if len < self.0.len() => names.iter().for_each(|&name| self.0[slot_of(name)].0 = 0),
            _ => self.0.fill((0, 0)),
        }
        self.0[slot_of(0)].0 = 1;
    }

    /// What is known of the page `name`, which `find` supplies if need be.
    #[inline(always)]
    pub(super) fn get(&mut self, name: u64, find: impl FnOnce() -> usize) -> usize {
        let slot = &mut self.0[slot_of(name)];
        if slot.0 != name {
            std::hint::cold_path();
            *slot = (name, find());
        }
        slot.1
    }
}
