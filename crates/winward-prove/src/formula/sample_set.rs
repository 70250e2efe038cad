//! Sets of samples as bits, so that a condition is tested on 64 samples at once.

const WORD: usize = u64::BITS as usize;

/// A set of indices of samples. The bits beyond the last sample are 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SampleSet(Vec<u64>);

impl SampleSet {
    /// Those of the first `len` samples at which `holds`.
    pub(super) fn new(len: usize, holds: impl Fn(usize) -> bool) -> Self {
        let word_from = |start: usize| {
            let mut word = 0;
            for sample in start..len.min(start + WORD) {
                word |= u64::from(holds(sample)) << (sample % WORD);
            }
            word
        };
        Self((0..len).step_by(WORD).map(word_from).collect())
    }

    pub(super) fn contains(&self, sample: usize) -> bool {
        self.0[sample / WORD] >> (sample % WORD) & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.0
    }

    /// The members, in order.
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| index * WORD + bit))
    }

    pub(super) fn intersection(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own & other).collect())
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own & !other).collect())
    }

    pub(super) fn is_disjoint(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & other == 0)
    }

    /// Whether the two have the same members in `within`.
    pub(super) fn agrees_with(&self, other: &Self, within: &Self) -> bool {
        self.0.iter().zip(&other.0).zip(&within.0).all(|((own, other), within)| (own ^ other) & within == 0)
    }
}

/// The places of the ones in `word`, from the lowest.
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(lowest)
    })
}
