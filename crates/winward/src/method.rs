//! The ways to an answer, by name.

/// One way to an answer, for [`crate::Options::method`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Answering each move with its image.
    Mirror,
    /// Two trees in a switching game.
    Switching,
    /// Disjoint pairs of cells in a claim game.
    Pairing,
    /// Strategy stealing, in a claim game or by a spare move.
    Stealing,
    /// The search for Hex.
    Hex,
    /// The Grundy values of one heap.
    Heap,
    /// The sum of a list's entries.
    Entries,
    /// The sum of a board's regions.
    Regions,
    /// A dense table over a few counters.
    Counters,
    /// A theorem for all sizes.
    Theorem,
    /// Plain search, which suits any game.
    Search,
}

const NAMES: [(Method, &str); 11] = [
    (Method::Mirror, "mirror"),
    (Method::Switching, "switching"),
    (Method::Pairing, "pairing"),
    (Method::Stealing, "stealing"),
    (Method::Hex, "hex"),
    (Method::Heap, "heap"),
    (Method::Entries, "entries"),
    (Method::Regions, "regions"),
    (Method::Counters, "counters"),
    (Method::Theorem, "theorem"),
    (Method::Search, "search"),
];

impl Method {
    /// Every method.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(method, _)| method)
    }

    /// Its name, in lower case.
    pub fn word(self) -> &'static str {
        NAMES[self as usize].1
    }
}
