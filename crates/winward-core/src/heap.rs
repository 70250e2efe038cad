//! Games played on one heap, which a move shrinks or splits in two.

use serde::{Deserialize, Serialize};

/// From each heap `n` of at least `from`, a move leaves the heaps `n - amount` and `aside`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Take {
    /// A heap of fixed size that is left too, or 0. It is below `from`.
    pub aside: usize,
    /// How much the heap shrinks; at least 1.
    pub amount: usize,
    /// The least heap with this move; at least `amount`.
    pub from: usize,
}

/// From each heap `n` of at least `from`, a move leaves any two heaps that add up to `n - take`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Split {
    /// How much is removed.
    pub take: usize,
    /// The least size of either heap. It and `take` are not both 0.
    pub least: usize,
    /// The least difference between the two heaps.
    pub gap: usize,
    /// The least heap with these moves.
    pub from: usize,
}

impl Split {
    /// The sizes that the smaller heap can have after a move from `n`.
    pub fn smaller(&self, n: usize) -> std::ops::Range<usize> {
        let sizes = self.smaller_of_any(n as u64);
        sizes.start as usize..sizes.end as usize
    }

    fn smaller_of_any(&self, n: u64) -> std::ops::Range<u64> {
        match n.checked_sub(self.take as u64 + self.gap as u64) {
            Some(rest) if n >= self.from as u64 => self.least as u64..rest / 2 + 1,
            _ => 0..0,
        }
    }
}

/// A move that one heap alone has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extra {
    /// The heap.
    pub heap: usize,
    /// The two smaller heaps that are left, with 0 for a missing one.
    pub parts: [usize; 2],
}

/// The moves of a heap game. The empty heap has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeapRules {
    /// The moves that take a fixed amount.
    pub takes: Vec<Take>,
    /// The moves that split the heap anywhere.
    pub splits: Vec<Split>,
    /// The moves of single heaps.
    pub extras: Vec<Extra>,
    /// Whether the lists hold the moves of every heap, and not only of those asked about. A period needs that.
    #[serde(skip)]
    pub complete: bool,
}

impl HeapRules {
    /// Whether every move leads to smaller heaps.
    pub fn always_shrinks(&self) -> bool {
        self.takes.iter().all(|take| (1..=take.from).contains(&take.amount) && take.aside < take.from)
            && self.splits.iter().all(|split| split.take > 0 || split.least > 0)
            && self.extras.iter().all(|extra| extra.parts.iter().all(|&part| part < extra.heap))
    }

    /// What each move from heap `n` leaves, the smaller heap first. The rules must be normalised.
    pub fn options(&self, n: usize) -> impl Iterator<Item = [usize; 2]> {
        self.options_of_any(n as u64).map(|pair| pair.map(|size| size as usize))
    }

    /// The same for a heap that may be too large for a `usize`, which has 32 bits in a browser.
    fn options_of_any(&self, n: u64) -> impl Iterator<Item = [u64; 2]> {
        let takes = self.takes.iter().filter(move |take| n >= take.from as u64);
        let takes = takes.map(move |take| [take.aside as u64, n - take.amount as u64]);
        let extras = usize::try_from(n).into_iter().flat_map(|n| self.extras_of(n));
        let splits = self
            .splits
            .iter()
            .flat_map(move |split| split.smaller_of_any(n).map(move |a| [a, n - split.take as u64 - a]));
        takes.chain(extras.map(|pair| pair.map(|size| size as u64))).chain(splits).map(|[a, b]| [a.min(b), a.max(b)])
    }

    /// Some option of heap `n` that `is_wanted`. Each split is tried on its own, for `most_tried` options, so that a long one
    /// hides no other.
    pub fn find_option(&self, n: u64, most_tried: usize, is_wanted: impl Fn(&[u64; 2]) -> bool) -> Option<[u64; 2]> {
        self.splits.chunks(1).chain([&[][..]]).find_map(|split| {
            let with_one_split = Self { splits: split.to_vec(), ..self.clone() };
            with_one_split.options_of_any(n).take(most_tried).find(&is_wanted)
        })
    }

    /// Sorts the moves and checks that each leads to smaller heaps.
    #[must_use]
    pub fn normalised(mut self) -> Self {
        assert!(self.always_shrinks());
        self.takes.sort_unstable();
        self.takes.dedup_by_key(|take| (take.aside, take.amount));
        self.splits.sort_unstable();
        self.splits.dedup();
        self.extras.sort_unstable();
        self
    }

    /// What the moves of heap `n` alone leave. The rules must be normalised.
    pub fn extras_of(&self, n: usize) -> impl Iterator<Item = [usize; 2]> {
        let first = self.extras.partition_point(|extra| extra.heap < n);
        self.extras[first..].iter().take_while(move |extra| extra.heap == n).map(|extra| extra.parts)
    }
}

/// The statement that `g(n + period) = g(n)` for all `n` from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// At least 1.
    pub period: usize,
    /// The first heap that repeats.
    pub preperiod: usize,
}

impl Period {
    /// How many values, from heap 0, must obey the period for it to hold for ever.
    ///
    /// This is the periodicity theorem of Guy and Smith. If the period holds below `n`, and `n` is large enough,
    /// then adding it to the larger part pairs the options of `n` with those of `n + period`, value for value.
    pub fn values_needed(self, rules: &HeapRules) -> usize {
        let Self { period, preperiod } = self;
        let takes = rules.takes.iter().map(|take| take.from.max(preperiod + take.amount));
        let splits = rules.splits.iter().map(|split| {
            // Where shrinking the larger part would bring the two too close, the smaller one must have room to shrink.
            let room = if split.gap > 0 { period + split.gap } else { 0 };
            split.from.max(split.take + 2 * preperiod.max(split.least) + period + room)
        });
        let extras = rules.extras.last().map(|extra| extra.heap + 1);
        takes.chain(splits).chain(extras).fold(preperiod, usize::max) + period
    }
}
