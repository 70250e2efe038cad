//! Rare and common values.
//!
//! In many heap games nearly all values have an odd number of ones under some mask. Two such common values add up to
//! one with an even number, so a common value can be reached only by a split with a rare part, and those are few.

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
        let shared = rules.splits.first().map(|split| split.take % 2);
        let shared = shared.filter(|&parity| rules.splits.iter().all(|split| split.take % 2 == parity));
        let mut counts = vec![[0i64; 2]; width];
        values.iter().enumerate().for_each(|(n, &value)| counts[usize::from(value)][n % 2] += 1);
        let best = |alternating: Option<usize>| {
            let weigh =
                |count: &[i64; 2]| alternating.map_or(count[0] + count[1], |even| count[even] - count[1 - even]);
            let excess = walsh_hadamard(counts.iter().map(weigh).collect());
            (0..width).map(|mask| (excess[mask], mask as u16, alternating)).min()
        };
        let (_, mask, alternating) = best(None).into_iter().chain(best(shared)).min().unwrap_or_default();
        let is_odd = |value: usize| u64::from((value as u16 & mask).count_ones() % 2);
        let odd = (0..width / 64).map(|word| (0..64).map(|bit| is_odd(word * 64 + bit) << bit).sum()).collect();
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

/// For each mask, the weight of the values that are even under it less that of the odd ones.
fn walsh_hadamard(mut weights: Vec<i64>) -> Vec<i64> {
    let mut half = 1;
    while half < weights.len() {
        for chunk in weights.chunks_exact_mut(2 * half) {
            let (low, high) = chunk.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
        half *= 2;
    }
    weights
}
