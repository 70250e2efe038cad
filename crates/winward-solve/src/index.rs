//! Numbers positions in the order in which they are met.
//!
//! The keys lie end to end in one list, where a key's place is its number. A hash table with linear probing leads from
//! a key to that number. Each slot also holds the high half of the key's hash, so a probe rarely reads a key that
//! differs, and growing the table reads no key at all.
//!
//! The table is never more than three quarters full, so a look-up takes expected constant time. A position costs its
//! key and from 11 to 22 bytes of slots.

use winward_core::keys::{hash, same};
use winward_core::processor::prefetch;
use winward_core::{Budget, Lease, Limit};

/// A set of positions that numbers them from 0. It holds whole keys, so it never confuses two.
pub(crate) struct Index {
    words: usize,
    len: usize,
    keys: Vec<u64>,
    /// The high half of a key's hash above its number plus 1; or 0.
    slots: Vec<u64>,
    /// What the owner keeps for each position, which is leased along with the key.
    extra_bytes: usize,
    lease: Lease,
    budget: Budget,
}

impl Index {
    /// Numbers stay below this, which leaves a bit of a `u32` spare.
    pub(crate) const MOST: usize = (1 << 31) - 1;

    /// What the slots take for each key, on average.
    pub(crate) const MEAN_SLOT_BYTES: usize = 16;

    pub(crate) fn new(words: usize, extra_bytes: usize, budget: &Budget) -> Result<Self, Limit> {
        let lease = budget.lease(0)?;
        let budget = budget.clone();
        Ok(Self { words, len: 0, keys: Vec::new(), slots: vec![0; 64], extra_bytes, lease, budget })
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn key(&self, id: usize) -> &[u64] {
        &self.keys[id * self.words..][..self.words]
    }

    pub(crate) fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// The slot at which probing starts. It depends on the high half of `hash` only, so a full slot can stand for it.
    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// Prepares the cache for looking up `keys`, which lie end to end.
    #[inline]
    pub(crate) fn prefetch(&self, keys: &[u64]) {
        // A table of up to 512 KiB is likely to be cached already, and each key would be hashed twice for nothing.
        if self.slots.len() > 1 << 16 {
            for key in keys.chunks_exact(self.words) {
                prefetch(&self.slots, self.home(hash(key)));
            }
        }
    }

    /// The key's number, or else the free slot for it.
    #[inline]
    fn probe(&self, key: &[u64], hash: u64) -> Result<usize, usize> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            let id = (slot as u32).wrapping_sub(1) as usize;
            if slot == 0 {
                return Err(at);
            } else if (slot ^ hash) >> 32 == 0 && same(self.key(id), key) {
                return Ok(id);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: &[u64]) -> Option<usize> {
        self.probe(key, hash(key)).ok()
    }

    /// The key's number, which is the next one if the key is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: &[u64]) -> Result<usize, Limit> {
        let hash = hash(key);
        loop {
            match self.probe(key, hash) {
                Ok(id) => return Ok(id),
                Err(_) if self.is_full() => self.grow()?,
                Err(at) => {
                    self.keys.extend_from_slice(key);
                    self.len += 1;
                    self.slots[at] = hash >> 32 << 32 | self.len as u64;
                    return Ok(self.len - 1);
                }
            }
        }
    }

    fn is_full(&self) -> bool {
        self.keys.capacity() - self.keys.len() < self.words || self.is_crowded() || self.len == Self::MOST
    }

    fn is_crowded(&self) -> bool {
        self.len * 4 >= self.slots.len() * 3
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        if self.len == Self::MOST {
            return Err(Limit::Memory);
        }
        // Keys grow by an eighth rather than doubling, since unused room counts against the budget too.
        let room = self.len + self.len / 8 + 16;
        let key_bytes = room * (self.words * 8 + self.extra_bytes);
        if self.is_crowded() {
            // For a while the old slots and twice as many new ones exist together.
            self.lease.resize(key_bytes + self.slots.len() * 3 * 8)?;
            self.double_slots()?;
        }
        self.lease.resize(key_bytes + self.slots.len() * 8)?;
        self.keys.try_reserve_exact((room - self.len) * self.words).map_err(|_| Limit::Memory)
    }

    /// Moves every entry into a table of twice the size. At a limit the old table stays, so the index is still usable.
    fn double_slots(&mut self) -> Result<(), Limit> {
        let larger = vec![0; self.slots.len() * 2];
        let old = std::mem::replace(&mut self.slots, larger);
        for chunk in old.chunks(1 << 20) {
            if let Err(limit) = self.budget.check() {
                self.slots = old;
                return Err(limit);
            }
            for &slot in chunk.iter().filter(|&&slot| slot != 0) {
                let mut at = self.home(slot);
                while self.slots[at] != 0 {
                    at = (at + 1) & (self.slots.len() - 1);
                }
                self.slots[at] = slot;
            }
        }
        Ok(())
    }
}
