//! What an answer rests on.

use std::sync::Arc;

use winward_verify::boards::{Mirror, Pairing, SpareMove, Stealing, Trees};
use winward_verify::period::Periodic;
use winward_verify::theorem::Theorem;
use winward_verify::{Checked, Claim};

use crate::Hint;

/// What an answer rests on. Cloning is cheap, since the rows of a table share it.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The argument.
    pub ground: Ground,
    /// What found it.
    pub engine: Engine,
    /// Whether native code ran.
    pub native: bool,
    /// The hints that were used after being tried on samples only.
    pub assumes: Vec<Hint>,
}

impl Evidence {
    /// Evidence that needed neither native code nor a hint.
    pub fn new(ground: Ground, engine: Engine) -> Self {
        Self { ground, engine, native: false, assumes: Vec::new() }
    }

    /// That of a sum with one more part. It is said to rest on the first part that needed more than a search.
    #[must_use]
    pub fn beside(mut self, other: Self) -> Self {
        self.ground = if matches!(self.ground, Ground::Search) { &other.ground } else { &self.ground }.of_a_sum();
        self.native |= other.native;
        let further: Vec<Hint> = other.assumes.into_iter().filter(|hint| !self.assumes.contains(hint)).collect();
        self.assumes.extend(further);
        self
    }
}

/// Why an answer is true. Every argument here has passed the checker.
#[derive(Clone, Debug)]
pub enum Ground {
    /// Positions were listed.
    Search,
    /// A theorem for every size. It is not kept if it is about a part of the position, and so about another game.
    Theorem(Option<Arc<Checked<Theorem>>>),
    /// A period of Grundy values, which is kept likewise.
    Period(Option<Arc<Checked<Periodic>>>),
    /// A misère quotient for all heaps.
    Quotient,
    /// One player answers each move with its image.
    Mirror(Arc<Checked<Mirror>>),
    /// One player keeps two trees whole.
    Trees(Arc<Checked<Trees>>),
    /// One player answers each move with its partner.
    Pairing(Arc<Checked<Pairing>>),
    /// A symmetry swaps the players, so a winning strategy for the opponent could be stolen.
    Stealing(Arc<Checked<Stealing>>),
    /// A spare move would let it be stolen.
    SpareMove(Arc<Checked<SpareMove>>),
}

impl Ground {
    /// What the argument claims of the very position, if it is one that needs neither a search nor a theorem.
    pub fn claim(&self) -> Option<&Claim> {
        match self {
            Self::Search | Self::Theorem(_) | Self::Period(_) | Self::Quotient => None,
            Self::Mirror(argument) => Some(argument.claim()),
            Self::Trees(argument) => Some(argument.claim()),
            Self::Pairing(argument) => Some(argument.claim()),
            Self::Stealing(argument) => Some(argument.claim()),
            Self::SpareMove(argument) => Some(argument.claim()),
        }
    }

    /// Whether it shows a win and names no move.
    pub fn is_stolen(&self) -> bool {
        matches!(self, Self::Stealing(_) | Self::SpareMove(_))
    }

    /// The ground of a sum, one part of which has this ground.
    #[must_use]
    pub fn of_a_sum(&self) -> Self {
        match self {
            Self::Search => Self::Search,
            Self::Period(_) => Self::Period(None),
            _ => Self::Theorem(None),
        }
    }
}

/// What computed an answer. A method may have several engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The finder of mirrors.
    Mirror,
    /// The finders of pairings and of trees.
    Pairing,
    /// The finders of stolen strategies.
    Stealing,
    /// The prover.
    Theorem,
    /// The Grundy values of one heap.
    Heap,
    /// A heap whose size is its value.
    NimHeap,
    /// The sum of a list's entries.
    Entries,
    /// The sum of a board's regions.
    Regions,
    /// The sum of the independent parts that the moves show.
    Parts,
    /// The search for Hex.
    Hex,
    /// The search on bit masks for a game for sets.
    Sets,
    /// The same for a partisan game of local moves.
    Partisan,
    /// A table with a place for each position.
    DenseTable,
    /// Depth-first search.
    Search,
    /// A search for the margin, with bounds in a table.
    AlphaBeta,
    /// A strong solve, layer by layer.
    Layers,
    /// A strong solve, with retrograde analysis in each tier.
    Tiers,
    /// A strong solve, in order of height.
    Sweep,
    /// Retrograde analysis of the stored graph.
    Graph,
    /// A strong solve that is kept in a folder.
    Saved,
    /// The Grundy values of several games, added up.
    SumOfValues,
    /// A search over multisets of parts.
    SumSearch,
    /// Conway's values, of one game or added up.
    Values,
    /// Smith's values, added up.
    Smith,
    /// A misère quotient.
    Quotient,
}
