//! A multiset of values with a quick mex.
//!
//! Above the counts stands a tree of bit sets with 64 branches to a node, in which a bit says that all below it is
//! present. Adding, removing and finding the next absent value each take a step for each level.

/// A multiset of values that finds the next absent one in logarithmic time.
#[derive(Default)]
pub(super) struct Tally {
    counts: Vec<u32>,
    /// Level 0 has a bit for each value that is present; each further level has one for each full word below it.
    levels: Vec<Vec<u64>>,
}

impl Tally {
    /// Makes room for the values below `width`. Each level has a spare word, so a search always finds something absent.
    pub(super) fn widen(&mut self, width: usize) {
        self.counts.resize(width, 0);
        let words = std::iter::successors(Some(width / 64 + 1), |&words| (words > 1).then_some(words / 64 + 1));
        self.levels = words.map(|words| vec![0; words + 1]).collect();
        for value in 0..width {
            if self.counts[value] > 0 {
                self.set(value);
            }
        }
    }

    #[inline]
    fn set(&mut self, mut bit: usize) {
        for level in &mut self.levels {
            level[bit / 64] |= 1 << (bit % 64);
            if level[bit / 64] != u64::MAX {
                break;
            }
            bit /= 64;
        }
    }

    #[inline]
    pub(super) fn add(&mut self, value: usize) {
        self.counts[value] += 1;
        self.set(value);
    }

    #[inline]
    pub(super) fn remove(&mut self, mut bit: usize) {
        self.counts[bit] -= 1;
        if self.counts[bit] == 0 {
            for level in &mut self.levels {
                level[bit / 64] &= !(1 << (bit % 64));
                bit /= 64;
            }
        }
    }

    /// The least absent value from `bit` on, which is at most the width.
    // Climb until a word has a gap at or after this place, and then follow the first gaps down.
    #[inline]
    pub(super) fn absent_from(&self, mut bit: usize) -> usize {
        let mut level = 0;
        loop {
            let absent = !self.levels[level][bit / 64] >> (bit % 64);
            if absent != 0 {
                bit += absent.trailing_zeros() as usize;
                break;
            }
            level += 1;
            bit = bit / 64 + 1;
        }
        for below in self.levels[..level].iter().rev() {
            bit = bit * 64 + below[bit].trailing_ones() as usize;
        }
        bit
    }
}
