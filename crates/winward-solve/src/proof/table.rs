//! The table of settled questions. It has a fixed size, forgets what took the least work, and never confuses two keys.
//!
//! A key of one word is scrambled by a bijection. The high bits of that choose a bucket, and an entry holds all the rest, so
//! an entry is one atomic word. A longer key is kept whole, in a bucket whose first word counts the writes to it: a reader who
//! sees that change finds nothing, and a writer who sees another at work gives up.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use winward_core::processor::prefetch;
use winward_core::{Budget, Lease, Limit};

use super::memory::Words;

/// What is known of a key: from the highest bit, its work, its answer, its tag of two bits, and a 1.
const NOTE_BITS: u32 = 10;
const NOTE: u64 = (1 << NOTE_BITS) - 1;
const TAGGED: u64 = 0b111;
const ANSWER: u64 = 0b1000;
/// The bits of a note take the place of those that choose the bucket, so there must be at least as many of these.
pub(super) const FEWEST_BITS: u32 = NOTE_BITS;
const SHORT_WAYS: usize = 4;
const LONG_WAYS: usize = 3;
/// In a long bucket's first word, the count of writes lies above the notes. It is odd during one.
const WRITE: u64 = 1 << 32;

const ENTRIES_BETWEEN_CHECKS: u64 = 1 << 16;

const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
const UNSCRAMBLE: u64 = 0xf1de_83e1_9937_733d;

/// A question, and what it took to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Note(pub(super) u64);

impl Note {
    /// `tag` tells apart up to four questions with one key. `nodes` were searched for the answer.
    #[inline(always)]
    pub(super) fn new(tag: u8, answer: bool, nodes: u64) -> Self {
        Self(u64::from((nodes | 1).ilog2()) << 4 | u64::from(answer) << 3 | tagged(tag))
    }

    /// The logarithm of the nodes.
    pub(super) fn work(self) -> u64 {
        self.0 >> 4
    }

    pub(super) fn is_well_formed(self) -> bool {
        self.0 <= NOTE && self.0 & 1 == 1
    }
}

#[inline(always)]
fn tagged(tag: u8) -> u64 {
    u64::from(tag) << 1 | 1
}

/// For a key of one word, this is a bijection.
#[inline(always)]
pub(super) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash: u64, &word| {
        let mixed = hash.rotate_left(29) ^ word;
        (mixed ^ mixed >> 32).wrapping_mul(SCRAMBLE)
    })
}

fn unhash(hash: u64) -> u64 {
    let mixed = hash.wrapping_mul(UNSCRAMBLE);
    mixed ^ mixed >> 32
}

pub(super) struct Table {
    words: Words,
    key_words: usize,
    /// There are two to this power of buckets.
    bits: u32,
    _lease: Lease,
}

/// The words of a bucket. One of up to a cache line is padded, so that it lies within one.
#[inline(always)]
fn stride(key_words: usize) -> usize {
    match key_words {
        1 => SHORT_WAYS,
        2 => 8,
        _ => 1 + LONG_WAYS * key_words,
    }
}

impl Table {
    pub(super) fn new(key_words: usize, bits: u32, budget: &Budget) -> Result<Self, Limit> {
        let lease = budget.lease(Self::bytes(key_words, bits))?;
        Ok(Self { words: Words::new(stride(key_words) << bits)?, key_words, bits, _lease: lease })
    }

    pub(super) fn bytes(key_words: usize, bits: u32) -> usize {
        (8 * stride(key_words)) << bits
    }

    pub(super) fn bits(&self) -> u32 {
        self.bits
    }

    pub(super) fn key_words(&self) -> usize {
        self.key_words
    }

    /// The most entries that it holds.
    pub(super) fn capacity(&self) -> u64 {
        (if self.key_words == 1 { SHORT_WAYS } else { LONG_WAYS } as u64) << self.bits
    }

    #[inline(always)]
    fn bucket(&self, key: &[u64], hash: u64) -> &[AtomicU64] {
        &self.words.all()[(hash >> (64 - self.bits)) as usize * stride(key.len())..][..stride(key.len())]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &[u64]) {
        prefetch(self.words.all(), (hash(key) >> (64 - self.bits)) as usize * stride(key.len()));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &[u64], tag: u8) -> Option<bool> {
        let hash = hash(key);
        let bucket = self.bucket(key, hash);
        if key.len() == 1 {
            let wanted = hash << NOTE_BITS | tagged(tag);
            let is_it = |entry: &u64| entry & (!NOTE | TAGGED) == wanted;
            return bucket.iter().map(|entry| entry.load(Relaxed)).find(is_it).map(|entry| entry & ANSWER != 0);
        }
        let head = bucket[0].load(Acquire);
        let way = (0..LONG_WAYS).find(|&way| note_at(head, way) & TAGGED == tagged(tag) && holds(bucket, way, key))?;
        fence(Acquire);
        (head & WRITE == 0 && bucket[0].load(Relaxed) == head).then(|| note_at(head, way) & ANSWER != 0)
    }

    #[inline(always)]
    pub(super) fn put(&self, key: &[u64], Note(note): Note) {
        let hash = hash(key);
        let bucket = self.bucket(key, hash);
        if key.len() == 1 {
            let new = hash << NOTE_BITS | note;
            let worth = |entry: u64| if (entry ^ new) & (!NOTE | TAGGED) == 0 { 0 } else { (entry & NOTE) + 1 };
            let ranks = (0..SHORT_WAYS).map(|way| worth(bucket[way].load(Relaxed)) << 2 | way as u64);
            return bucket[ranks.min().unwrap_or(0) as usize & 3].store(new, Relaxed);
        }
        let head = bucket[0].load(Relaxed);
        if head & WRITE != 0 || bucket[0].compare_exchange(head, head + WRITE, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let is_it = |way: usize| (note_at(head, way) ^ note) & TAGGED == 0 && holds(bucket, way, key);
        let way = (0..LONG_WAYS).min_by_key(|&way| if is_it(way) { 0 } else { note_at(head, way) + 1 }).unwrap_or(0);
        bucket[1 + way * key.len()..].iter().zip(key).for_each(|(slot, &word)| slot.store(word, Relaxed));
        let shift = NOTE_BITS * way as u32;
        bucket[0].store((head & !(NOTE << shift) | note << shift).wrapping_add(2 * WRITE), Release);
    }

    /// Visits every entry.
    pub(super) fn each<E>(&mut self, mut visit: impl FnMut(&[u64], Note) -> Result<(), E>) -> Result<(), E> {
        let mut key = vec![0; self.key_words];
        for (bucket, index) in self.words.all().chunks_exact(stride(self.key_words)).zip(0u64..) {
            if self.key_words == 1 {
                for entry in bucket.iter().map(|entry| entry.load(Relaxed)).filter(|&entry| entry != 0) {
                    visit(&[unhash(index << (64 - self.bits) | entry >> NOTE_BITS)], Note(entry & NOTE))?;
                }
                continue;
            }
            let head = bucket[0].load(Relaxed);
            for way in (0..LONG_WAYS).filter(|&way| note_at(head, way) != 0) {
                key.iter_mut()
                    .zip(&bucket[1 + way * self.key_words..])
                    .for_each(|(word, slot)| *word = slot.load(Relaxed));
                visit(&key, Note(note_at(head, way)))?;
            }
        }
        Ok(())
    }

    /// The same entries among two to the power `bits` of buckets.
    pub(super) fn grow(&mut self, bits: u32, budget: &Budget) -> Result<(), Limit> {
        let larger = Self::new(self.key_words, bits, budget)?;
        let mut count = 0;
        self.each(|key, note| {
            match key {
                [only] => larger.put(&[*only], note),
                _ => larger.put(key, note),
            }
            count += 1;
            if count % ENTRIES_BETWEEN_CHECKS == 0 { budget.check() } else { Ok(()) }
        })?;
        *self = larger;
        Ok(())
    }
}

#[inline(always)]
fn note_at(head: u64, way: usize) -> u64 {
    head >> (NOTE_BITS * way as u32) & NOTE
}

#[inline(always)]
fn holds(bucket: &[AtomicU64], way: usize, key: &[u64]) -> bool {
    bucket[1 + way * key.len()..].iter().zip(key).all(|(slot, &word)| slot.load(Relaxed) == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u64, words: usize) -> Vec<u64> {
        (0..words as u32).map(|index| if index as usize == words - 1 { number.rotate_right(3) } else { 7 }).collect()
    }

    #[test]
    fn an_overfull_table_that_threads_share_forgets_and_never_errs() {
        let answer = |number: u64, tag: u8| (number / 3 + u64::from(tag)).is_multiple_of(2);
        for words in [1, 2, 3] {
            let mut table = Table::new(words, FEWEST_BITS, &Budget::unlimited()).unwrap();
            table.put(&key(u64::MAX, words), Note::new(0, true, 1 << 40));
            let shared = &table;
            std::thread::scope(|scope| {
                for tag in 0..4 {
                    scope.spawn(move || {
                        for number in 0..50_000 {
                            shared.put(&key(number, words), Note::new(tag, answer(number, tag), number % 100));
                            let earlier = number.saturating_sub(9);
                            assert!(
                                shared
                                    .get(&key(earlier, words), 3 - tag)
                                    .is_none_or(|own| own == answer(earlier, 3 - tag))
                            );
                        }
                    });
                }
            });
            let known = |table: &Table| {
                (0..50_000).filter(|&number| table.get(&key(number, words), 3) == Some(answer(number, 3))).count()
            };
            let before = known(&table);
            table.grow(FEWEST_BITS + 3, &Budget::unlimited()).unwrap();
            assert!(before > 0 && known(&table) == before && table.get(&key(u64::MAX, words), 0) == Some(true));
        }
    }
}
