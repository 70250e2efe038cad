//! The values of parts, which threads share. It also tells who is at work on a part that has none yet.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use winward_core::{Budget, Lease, Limit};
use winward_values::Form;

const SHARDS: usize = 256;
/// A set of threads is a word.
pub(super) const MOST_THREADS: usize = 32;

#[derive(Clone, Copy)]
enum Slot {
    Known(Form),
    /// The threads that have it on their lines.
    Open(u32),
}

/// What came of asking for a part.
pub(super) enum Claim {
    Known(Form),
    /// The thread is to work it out, and then to settle or release it.
    Granted,
    /// Another thread is at it.
    Taken,
    /// The thread itself is, so play can come back to it.
    Repeated,
}

#[repr(align(64))]
struct Shard<K>(Mutex<HashTable<(K, Slot)>>);

pub(super) struct Table<K> {
    shards: Vec<Shard<K>>,
    len: AtomicUsize,
    lease: Mutex<Lease>,
}

impl<K: Clone + Eq + Hash> Table<K> {
    pub(super) fn new(budget: &Budget) -> Result<Self, Limit> {
        let shards = (0..SHARDS).map(|_| Shard(Mutex::default())).collect();
        Ok(Self { shards, len: AtomicUsize::new(0), lease: Mutex::new(budget.lease(0)?) })
    }

    #[inline]
    fn shard(&self, hash: u64) -> MutexGuard<'_, HashTable<(K, Slot)>> {
        self.shards[(hash >> 40) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With `insists`, it is granted even if another thread is at it.
    #[inline]
    pub(super) fn claim(&self, key: &K, thread: usize, insists: bool) -> Claim {
        let hash = FxBuildHasher.hash_one(key);
        let mut shard = self.shard(hash);
        match shard.find_mut(hash, |(own, _)| own == key).map(|(_, slot)| slot) {
            Some(Slot::Known(form)) => return Claim::Known(*form),
            Some(Slot::Open(threads)) if *threads >> thread & 1 == 1 => return Claim::Repeated,
            Some(Slot::Open(1..)) if !insists => return Claim::Taken,
            Some(Slot::Open(threads)) => *threads |= 1 << thread,
            None => {
                shard.insert_unique(hash, (key.clone(), Slot::Open(1 << thread)), |(own, _)| {
                    FxBuildHasher.hash_one(own)
                });
            }
        }
        Claim::Granted
    }

    /// Gives a part that `thread` was granted its value, or else gives it up.
    #[inline]
    pub(super) fn settle(&self, key: &K, thread: usize, form: Option<Form>) {
        let hash = FxBuildHasher.hash_one(key);
        if let Some((_, slot)) = self.shard(hash).find_mut(hash, |(own, _)| own == key)
            && let Slot::Open(threads) = *slot
        {
            *slot = form.map_or(Slot::Open(threads & !(1 << thread)), Slot::Known);
        }
    }

    /// Counts `more` parts, each of whose keys holds `held` bytes elsewhere, and sets their memory aside. Returns how many there are.
    pub(super) fn count(&self, more: usize, held: usize) -> Result<usize, Limit> {
        let len = self.len.fetch_add(more, Relaxed) + more;
        let bytes = len * (5 * size_of::<(K, Slot)>() / 2 + held);
        self.lease.lock().unwrap_or_else(PoisonError::into_inner).resize(bytes).map(|()| len)
    }
}
