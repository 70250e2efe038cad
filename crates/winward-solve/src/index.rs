//! Numbers positions in the order in which they are met.

use winward_core::{Budget, Lease, Limit};

use crate::keys::{hash, same};
use crate::prefetch::prefetch;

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

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// Prepares the cache for looking up `keys`, which lie end to end.
    #[inline]
    pub(crate) fn prefetch(&self, keys: &[u64]) {
        if self.slots.len() > 1 << 16 {
            keys.chunks_exact(self.words).for_each(|key| prefetch(&self.slots, self.home(hash(key))));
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
        let room = self.len + self.len / 8 + 16;
        let bytes = |slots: usize| room * (self.words * 8 + self.extra_bytes) + slots * 8;
        if self.is_crowded() {
            self.lease.resize(bytes(self.slots.len() * 3))?;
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
        }
        self.lease.resize(bytes(self.slots.len()))?;
        self.keys.try_reserve_exact((room - self.len) * self.words).map_err(|_| Limit::Memory)
    }
}
