//! Rare and common values.
//!
//! In many heap games nearly all values have an odd number of ones under some mask. Two such common values add up to
//! one with an even number, so a common value can be reached only by a split with a rare part, and those are few.
//!
//! This is the *sparse space* of Winning Ways. The mask is the one that leaves the fewest rare heaps, and a
//! Walsh-Hadamard transform counts them for all masks at once: with values below `w`, in time `w log w` and two passes
//! over the heaps. A poor mask costs time but never gives a wrong value.

use super::HeapRules;

/// A division of the heaps into rare and common ones.
pub(super) struct Classes {
    mask: u16,
    /// Where the common parity alternates with the heap's size, the parity of what every split takes.
    alternating: Option<usize>,
    /// The values that have an odd number of ones under the mask, as a bit set.
    odd: Vec<u64>,
    /// The rare heaps, ascending.
    pub rare: Vec<u32>,
}

impl Classes {
    /// The division with the fewest rare heaps. Every value is below `width`, a power of two.
    pub fn fit(rules: &HeapRules, values: &[u16], width: usize) -> Self {
        let mut counts = vec![[0i64; 2]; width];
        for (n, &value) in values.iter().enumerate() {
            counts[usize::from(value)][n % 2] += 1;
        }
        let mut best = Candidate::best(&counts, None);
        if let Some(parity) = parity_of_splits(rules) {
            best = best.min(Candidate::best(&counts, Some(parity)));
        }
        let Candidate { mask, alternating, .. } = best;
        let mut odd = vec![0; width / 64];
        for value in 0..width {
            odd[value / 64] |= u64::from((value as u16 & mask).count_ones() % 2) << (value % 64);
        }
        let mut classes = Self { mask, alternating, odd, rare: Vec::new() };
        classes.rare = (0..values.len()).filter(|&n| classes.is_rare(n, values[n])).map(|n| n as u32).collect();
        classes
    }

    /// Whether a split of heap `n` into two common heaps has an odd value.
    fn pairs_are_odd(&self, n: usize) -> bool {
        self.alternating.is_some_and(|take| (n + take) % 2 == 1)
    }

    pub fn is_rare(&self, n: usize, value: u16) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) == self.pairs_are_odd(n)
    }

    /// One word of the set of values that would make heap `n` common.
    #[inline]
    pub fn common(&self, n: usize, word: usize) -> u64 {
        if self.pairs_are_odd(n) { !self.odd[word] } else { self.odd[word] }
    }
}

/// One way to divide the heaps. The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The rare heaps less the common ones.
    excess: i64,
    mask: u16,
    alternating: Option<usize>,
}

impl Candidate {
    /// The best mask, given for each value how many even and how many odd heaps have it.
    fn best(counts: &[[i64; 2]], alternating: Option<usize>) -> Self {
        let weigh = |count: &[i64; 2]| match alternating {
            None => count[0] + count[1],
            // For heaps of the other parity, rare and common values change places.
            Some(parity) => count[parity] - count[1 - parity],
        };
        let excesses = walsh_hadamard(counts.iter().map(weigh).collect());
        let candidates =
            excesses.iter().enumerate().map(|(mask, &excess)| Self { excess, mask: mask as u16, alternating });
        candidates.min().expect("the width is not 0")
    }
}

/// The parity of what every split takes, if there are splits and they agree on it.
fn parity_of_splits(rules: &HeapRules) -> Option<usize> {
    let parity = rules.splits.first()?.take % 2;
    rules.splits.iter().all(|split| split.take % 2 == parity).then_some(parity)
}

/// For each mask, the weight of the values that are even under it less that of the odd ones.
fn walsh_hadamard(mut weights: Vec<i64>) -> Vec<i64> {
    let mut half = 1;
    while half < weights.len() {
        for chunk in weights.chunks_exact_mut(2 * half) {
            let (low, high) = chunk.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
        half *= 2;
    }
    weights
}
