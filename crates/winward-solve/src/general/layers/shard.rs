//! One slice of a layer, chosen by the top bits of the hash: first as a growing set, then packed tight.
//!
//! While a layer is listed, a [`ShardSet`] removes duplicates. It is at most three quarters full, so an insertion takes
//! expected constant time. Then a counting sort moves the keys into a [`PackedShard`], which has no free slots and
//! costs a byte and a quarter for each key beyond the key itself. Looking up a key there scans a bucket, which is
//! too slow for the backward pass but serves for questions afterwards.

use winward_core::{Budget, Lease, Limit};

use crate::keys::{SHARD_BITS, Width, hash, same};
use crate::prefetch::prefetch;

/// Scales the bits of `hash` below the shard's to `0..places`, keeping their order.
#[inline(always)]
pub(super) fn place(hash: u64, places: usize) -> usize {
    ((u128::from(hash << SHARD_BITS) * places as u128) >> 64) as usize
}

/// A set of keys with open addressing. A slot of zeros is free, so the key of zeros is kept apart.
pub(super) struct ShardSet<const W: usize> {
    width: Width<W>,
    slots: Vec<u64>,
    /// The number of slots, which need not be a power of two.
    room: usize,
    /// The keys in `slots`, which leaves out the key of zeros.
    len: usize,
    has_zero: bool,
    lease: Lease,
}

impl<const W: usize> ShardSet<W> {
    pub(super) fn new(width: Width<W>, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self { width, slots: Vec::new(), room: 0, len: 0, has_zero: false, lease: budget.lease(0)? })
    }

    /// Adds keys that lie end to end.
    pub(super) fn extend(&mut self, keys: &[u64]) -> Result<(), Limit> {
        // A key's slot is fetched this many steps before the key is inserted.
        const AHEAD: usize = 48;
        let width = self.width;
        let count = keys.len() / self.width.words();
        if (self.len + count) * 4 > self.room * 3 {
            self.reserve(self.len * 3 / 2 + count)?;
        }
        for at in 0..count + AHEAD {
            if at < count {
                prefetch(&self.slots, place(hash(width.key(keys, at)), self.room) * width.words());
            }
            if at >= AHEAD {
                self.insert(width.key(keys, at - AHEAD));
            }
        }
        Ok(())
    }

    /// Makes room for `len` keys, if there is less.
    pub(super) fn reserve(&mut self, len: usize) -> Result<(), Limit> {
        let words = self.width.words();
        // Five eighths full, which leaves some way to go before `extend` grows it again.
        let room = len * 8 / 5 + 2;
        if len == 0 || room <= self.room {
            return Ok(());
        }
        self.lease.resize((self.room + room) * words * 8)?;
        let old = std::mem::replace(&mut self.slots, vec![0; room * words]);
        self.room = room;
        self.len = 0;
        for key in old.chunks_exact(words) {
            if !is_zero(key) {
                self.insert(key);
            }
        }
        self.lease.resize(room * words * 8)
    }

    #[inline(always)]
    fn insert(&mut self, key: &[u64]) {
        if is_zero(key) {
            self.has_zero = true;
            return;
        }
        let words = self.width.words();
        let mut at = place(hash(key), self.room);
        loop {
            let slot = &mut self.slots[at * words..][..words];
            let is_free = is_zero(slot);
            // Writing a key over itself does no harm, and saves a branch on whether it is new.
            if is_free | same(slot, key) {
                slot.copy_from_slice(key);
                self.len += usize::from(is_free);
                return;
            }
            at = if at + 1 == self.room { 0 } else { at + 1 };
        }
    }

    /// Gathers the keys at the front, without a branch, and returns how many slots they fill. The slot after them is
    /// zeros, which is the key kept apart.
    fn gather(&mut self) -> usize {
        let words = self.width.words();
        let mut filled = 0;
        for at in 0..self.room {
            self.slots.copy_within(at * words..(at + 1) * words, filled * words);
            filled += usize::from(!is_zero(self.width.key(&self.slots, at)));
        }
        self.slots[filled * words..].fill(0);
        filled
    }

    /// The keys in any order, in the room that the set had.
    pub(super) fn take_keys(&mut self) -> Vec<u64> {
        let len = self.gather() + usize::from(self.has_zero);
        self.room = 0;
        self.len = 0;
        self.has_zero = false;
        let mut keys = std::mem::take(&mut self.slots);
        keys.truncate(len * self.width.words());
        keys
    }

    /// Moves the keys into a packed shard, and keeps the room for the next layer.
    pub(super) fn pack(&mut self, budget: &Budget) -> Result<PackedShard<W>, Limit> {
        let width = self.width;
        let words = self.width.words();
        let len = self.len + usize::from(self.has_zero);
        let buckets = len / PackedShard::<W>::BUCKET + 1;
        u32::try_from(len).map_err(|_| Limit::Memory)?;
        let lease = budget.lease(len * (words * 8 + 1) + buckets * 4)?;
        let filled = self.gather();
        let mut keys = vec![0; len * words];
        let mut starts = vec![0u32; buckets + 1];
        let gathered = self.slots[..len * words].chunks_exact(words);
        for key in gathered.clone() {
            starts[place(hash(key), buckets)] += 1;
        }
        // Each entry becomes the end of its bucket. Filling the bucket from the back then leaves it at the start.
        for bucket in 1..=buckets {
            starts[bucket] += starts[bucket - 1];
        }
        for key in gathered {
            let start = &mut starts[place(hash(key), buckets)];
            *start -= 1;
            keys[*start as usize * words..][..words].copy_from_slice(key);
        }
        self.slots[..filled * words].fill(0);
        self.len = 0;
        self.has_zero = false;
        Ok(PackedShard { width, keys, starts, scores: Vec::new(), _lease: lease })
    }
}

#[inline(always)]
fn is_zero(key: &[u64]) -> bool {
    key.iter().all(|&word| word == 0)
}

/// Keys in order of their buckets, and their scores once they are solved.
pub(super) struct PackedShard<const W: usize> {
    width: Width<W>,
    pub(super) keys: Vec<u64>,
    /// Bucket `b` holds the keys `starts[b]..starts[b + 1]`.
    starts: Vec<u32>,
    pub(super) scores: Vec<i8>,
    _lease: Lease,
}

impl<const W: usize> PackedShard<W> {
    /// The keys in a bucket, on average.
    const BUCKET: usize = 16;

    pub(super) fn score(&self, key: &[u64]) -> Option<i8> {
        let bucket = place(hash(key), self.starts.len() - 1);
        let mut places = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        places.find(|&at| same(self.width.key(&self.keys, at), key)).map(|at| self.scores[at])
    }
}
