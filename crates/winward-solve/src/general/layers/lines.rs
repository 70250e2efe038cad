//! A solved shard, laid out so that a look-up usually reads one line, which for keys of one word is a cache line.
//!
//! It is a hash table with linear probing by whole lines. Keys are never removed, so a line that is not full ends the
//! search. It takes about 14 bytes for a key of one word, far more than a packed shard, and so lasts only while the
//! layer above is solved.

use winward_core::{Budget, Lease, Limit};

use super::shard::place;
use crate::keys::{Width, hash, same};
use crate::prefetch::prefetch;

/// Seven scores and their count fill the eighth word.
const KEYS_IN_A_LINE: usize = 7;

/// Each line holds seven keys and then a *tail*: a word whose byte `i` is the score of key `i`, and whose top byte is
/// the number of keys. A key whose line is full goes to the next.
pub(super) struct Lines<const W: usize> {
    width: Width<W>,
    words: Vec<u64>,
    /// Where the first line starts, on a cache line's boundary.
    start: usize,
    lines: usize,
    _lease: Lease,
}

impl<const W: usize> Lines<W> {
    /// The lines that `len` keys take, and the words in each.
    fn shape(len: usize, width: Width<W>) -> (usize, usize) {
        // With four and a half keys to a line on average, most lines have room and some line always has.
        (len * 2 / 9 + 1, KEYS_IN_A_LINE * width.words() + 1)
    }

    pub(super) fn bytes(len: usize, width: Width<W>) -> usize {
        let (lines, line_words) = Self::shape(len, width);
        lines * line_words * 8
    }

    pub(super) fn new(keys: &[u64], scores: &[i8], width: Width<W>, budget: &Budget) -> Result<Self, Limit> {
        let (lines, line_words) = Self::shape(scores.len(), width);
        let lease = budget.lease(Self::bytes(scores.len(), width))?;
        // Seven spare words let the first line start on a boundary of 64 bytes.
        let words = vec![0u64; lines * line_words + 7];
        let mut table = Self { width, start: words.as_ptr().align_offset(64).min(7), words, lines, _lease: lease };
        for (key, &score) in keys.chunks_exact(width.words()).zip(scores) {
            let mut line = place(hash(key), lines);
            loop {
                let at = table.offset(line);
                let (keys, tail) = table.words[at..at + line_words].split_at_mut(line_words - 1);
                let filled = (tail[0] >> 56) as usize;
                if filled < KEYS_IN_A_LINE {
                    keys[filled * width.words()..][..width.words()].copy_from_slice(key);
                    tail[0] += 1 << 56 | u64::from(score as u8) << (8 * filled);
                    break;
                }
                line = (line + 1) % lines;
            }
        }
        Ok(table)
    }

    #[inline(always)]
    fn offset(&self, line: usize) -> usize {
        self.start + line * (KEYS_IN_A_LINE * self.width.words() + 1)
    }

    /// The line at which the search for a key with this hash begins. It is fetched.
    #[inline(always)]
    pub(super) fn home(&self, hash: u64) -> usize {
        let line = place(hash, self.lines);
        prefetch(&self.words, self.offset(line));
        line
    }

    /// The score of `key`, looking from `line` on.
    #[inline(always)]
    pub(super) fn score(&self, mut line: usize, key: &[u64]) -> Option<i8> {
        loop {
            let words = &self.words[self.offset(line)..][..KEYS_IN_A_LINE * self.width.words() + 1];
            // Seven comparisons without a branch cost less than a loop whose length cannot be predicted.
            let mut matches = 0u32;
            for at in 0..KEYS_IN_A_LINE {
                matches |= u32::from(same(self.width.key(words, at), key)) << at;
            }
            let tail = words[words.len() - 1];
            let filled = tail >> 56;
            // An unused place holds zeros and may match too, but it comes after the filled ones. No match gives 32.
            let first = u64::from(matches.trailing_zeros());
            if first < filled {
                return Some((tail >> (8 * first)) as i8);
            }
            if filled < KEYS_IN_A_LINE as u64 {
                return None;
            }
            line = if line + 1 == self.lines { 0 } else { line + 1 };
        }
    }
}
