//! Decision diagrams, which hold an automaton's transitions.
//!
//! A letter has a digit for each track, so a table of transitions would grow exponentially with the tracks. A diagram
//! tests only the digits that matter, in ascending order of track, and shares equal parts.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Names one of the numbers that an automaton reads.
pub type Track = u32;

/// The track of an edge that tests nothing more. It sorts after every real track.
pub(crate) const NO_TRACK: Track = Track::MAX;

/// Leads to the next state, or to a further test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Edge(u32);

/// One edge for each digit.
pub(crate) type Fan = SmallVec<[Edge; 4]>;

impl Edge {
    const STATE: u32 = 1 << 31;

    pub fn to_state(state: usize) -> Self {
        Self(state as u32 | Self::STATE)
    }

    pub fn to_node(node: usize) -> Self {
        Self(node as u32)
    }

    pub fn state(self) -> Option<usize> {
        (self.0 & Self::STATE != 0).then_some((self.0 & !Self::STATE) as usize)
    }

    pub fn node(self) -> usize {
        self.0 as usize
    }

    /// The entry for this edge in one of two tables.
    pub fn pick<'a, T>(self, states: &'a [T], nodes: &'a [T]) -> &'a T {
        self.state().map_or_else(|| &nodes[self.node()], |state| &states[state])
    }
}

/// Tests of one digit each. A node's edges lead to earlier nodes with later tracks.
#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    pub radix: usize,
    pub tracks: Vec<Track>,
    edges: Vec<Edge>,
}

impl Diagram {
    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    pub fn fan(&self, node: usize) -> &[Edge] {
        &self.edges[node * self.radix..][..self.radix]
    }

    /// The first track that `edge` tests.
    pub fn top(&self, edge: Edge) -> Track {
        if edge.state().is_some() { NO_TRACK } else { self.tracks[edge.node()] }
    }

    /// Where `edge` leads once `track`, which must not come after its top, has shown `digit`.
    pub fn given(&self, edge: Edge, track: Track, digit: usize) -> Edge {
        if self.top(edge) == track { self.fan(edge.node())[digit] } else { edge }
    }

    /// The state that `edge` leads to on a letter.
    pub fn follow(&self, mut edge: Edge, digit: impl Fn(Track) -> usize) -> usize {
        loop {
            match edge.state() {
                Some(state) => return state,
                None => edge = self.fan(edge.node())[digit(self.top(edge))],
            }
        }
    }
}

/// A diagram under construction, in which equal edges mean equal functions.
pub(crate) struct Builder {
    pub diagram: Diagram,
    known: HashTable<u32>,
}

impl Builder {
    pub fn new(radix: usize) -> Self {
        Self { diagram: Diagram { radix, tracks: Vec::new(), edges: Vec::new() }, known: HashTable::new() }
    }

    pub fn clear(&mut self) {
        self.diagram.tracks.clear();
        self.diagram.edges.clear();
        self.known.clear();
    }

    /// A test of `track`, which must come before every track that `fan` tests.
    pub fn test(&mut self, track: Track, fan: &[Edge]) -> Edge {
        if fan.iter().all(|&edge| edge == fan[0]) {
            return fan[0];
        }
        let diagram = &mut self.diagram;
        debug_assert!(fan.iter().all(|&edge| track < diagram.top(edge)));
        let hash = FxBuildHasher.hash_one((track, fan));
        let same = |&node: &u32| diagram.tracks[node as usize] == track && diagram.fan(node as usize) == fan;
        if let Some(&node) = self.known.find(hash, same) {
            return Edge(node);
        }
        let node = diagram.len() as u32;
        diagram.tracks.push(track);
        diagram.edges.extend_from_slice(fan);
        let rehash = |&node: &u32| FxBuildHasher.hash_one((diagram.tracks[node as usize], diagram.fan(node as usize)));
        self.known.insert_unique(hash, node, rehash);
        Edge(node)
    }
}
