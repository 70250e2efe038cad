//! A set of cells that is small both when it holds a few of a large board and when it holds nearly all.

use rustc_hash::FxHashMap;

/// The words of a bit set that are not 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellSet(FxHashMap<usize, u64>);

impl CellSet {
    /// About what one word costs in the table.
    pub(crate) const BYTES_IN_A_WORD: usize = 40;

    /// Adds `cell`, and returns whether that took a new word.
    #[inline]
    pub(crate) fn insert(&mut self, cell: usize) -> bool {
        let word = self.0.entry(cell / 64).or_default();
        std::mem::replace(word, *word | 1 << (cell % 64)) == 0
    }

    #[inline]
    pub(crate) fn contains(&self, cell: usize) -> bool {
        self.0.get(&(cell / 64)).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The cells, ascending.
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        let mut words: Vec<(usize, u64)> = self.0.iter().map(|(&index, &word)| (index, word)).collect();
        words.sort_unstable();
        words.into_iter().flat_map(|(index, word)| {
            let without_lowest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
            std::iter::successors(Some(word), without_lowest)
                .map(move |bits| 64 * index + bits.trailing_zeros() as usize)
        })
    }
}
