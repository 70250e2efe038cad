//! An exact index of the valid positions: a position's number is a sum along its path through a layered graph.
//!
//! The graph has a layer for each counter and an edge for each value that the counter may take, like a decision
//! diagram. An edge carries the number of positions that come before it among those through its node. Summed along a
//! path, these give the position's place in dictionary order: a minimal perfect hash, with no key stored.
//!
//! Finding a number takes one read for each counter, and finding a position a binary search for each. Memory is 16
//! bytes for each node and value, however many positions there are.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Limit};

/// The most edges in the graph. Beyond that, looking up a position costs as much as hashing it.
const MOST_EDGES: usize = 1 << 24;

/// A lattice has fewer positions than this.
const MOST_POSITIONS: u64 = 1 << 48;

/// A set of lists of counters, each from 0 up, numbered in dictionary order.
pub struct Lattice {
    pub(super) layers: Vec<Layer>,
    len: u64,
    _lease: Lease,
}

/// One counter. A node stands for all the values of the earlier counters that allow the same continuations.
pub(super) struct Layer {
    pub width: u32,
    /// By node, then by value.
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// How many positions continue from this node with a lower value.
    pub offset: u64,
    /// The node in the next layer, or [`NOWHERE`].
    pub node: u32,
}

const NOWHERE: u32 = u32::MAX;

impl Layer {
    #[inline]
    pub fn edge(&self, node: u32, value: i32) -> Option<Edge> {
        // A negative value becomes a huge one, so one test covers both ends.
        if value as u32 >= self.width {
            return None;
        }
        let edge = self.edges[(node * self.width + value as u32) as usize];
        (edge.node != NOWHERE).then_some(edge)
    }

    /// Sets the offsets, given how many positions continue from each node of the next layer, and cuts the edges that
    /// lead to none. Returns the same counts for this layer's nodes, unless one is too large.
    fn count_positions(&mut self, onward: &[u64]) -> Option<Vec<u64>> {
        let mut counts = Vec::new();
        for row in self.edges.chunks_exact_mut(self.width as usize) {
            let mut offset = 0u64;
            for edge in row {
                let count = onward.get(edge.node as usize).copied().unwrap_or(0);
                *edge = Edge { offset, node: if count == 0 { NOWHERE } else { edge.node } };
                offset = offset.checked_add(count).filter(|&sum| sum < MOST_POSITIONS)?;
            }
            counts.push(offset);
        }
        Some(counts)
    }

    fn row(&self, node: u32) -> &[Edge] {
        &self.edges[(node * self.width) as usize..][..self.width as usize]
    }
}

impl Lattice {
    /// The lists whose counters are below `widths` and that `step` accepts, or none if the graph grows too large.
    ///
    /// `step(counter, memory, value)` refuses a value, or returns what the later counters need to know of it and of
    /// the earlier ones. The first memory is empty.
    pub fn new(
        widths: &[u32],
        mut step: impl FnMut(usize, &[i64], i32) -> Option<Vec<i64>>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        // Forwards: each different memory is a node of the next layer.
        let mut layers = Vec::new();
        let mut memories = vec![Vec::new()];
        let mut edge_count = 0usize;
        let mut lease = budget.lease(0)?;
        for (counter, &width) in widths.iter().enumerate() {
            edge_count = edge_count.saturating_add(memories.len().saturating_mul(width as usize));
            if edge_count > MOST_EDGES {
                return Ok(None);
            }
            lease.resize(edge_count * size_of::<Edge>())?;
            let mut nodes = FxHashMap::<Vec<i64>, u32>::default();
            let mut edges = Vec::with_capacity(memories.len() * width as usize);
            for memory in &memories {
                for value in 0..width as i32 {
                    // The first edge checks too, so that each layer does, however small.
                    if edges.len().is_multiple_of(4096) {
                        budget.check()?;
                        if nodes.len() > MOST_EDGES / 16 {
                            return Ok(None);
                        }
                    }
                    let fresh = nodes.len() as u32;
                    let node = match step(counter, memory, value) {
                        Some(memory) => *nodes.entry(memory).or_insert(fresh),
                        None => NOWHERE,
                    };
                    edges.push(Edge { offset: 0, node });
                }
            }
            memories = vec![Vec::new(); nodes.len()];
            for (memory, node) in nodes {
                memories[node as usize] = memory;
            }
            layers.push(Layer { width, edges });
        }
        // Backwards: count the positions that continue from each node.
        let mut counts = vec![1u64; memories.len()];
        for layer in layers.iter_mut().rev() {
            let Some(earlier) = layer.count_positions(&counts) else { return Ok(None) };
            counts = earlier;
        }
        Ok(Some(Self { layers, len: counts[0], _lease: lease }))
    }

    /// How many counters a position has.
    pub fn counters(&self) -> usize {
        self.layers.len()
    }

    /// How many positions there are.
    pub fn positions(&self) -> u64 {
        self.len
    }

    /// The number of a position, if it is in the set.
    pub fn rank(&self, counters: &[i32]) -> Option<u64> {
        let mut node = 0;
        let mut rank = 0;
        for (layer, &value) in self.layers.iter().zip(counters) {
            let edge = layer.edge(node, value)?;
            node = edge.node;
            rank += edge.offset;
        }
        Some(rank)
    }
}

/// A position, with its path through the lattice.
pub(super) struct Cursor {
    pub counters: Vec<i32>,
    /// The node before each counter, and after the last.
    pub nodes: Vec<u32>,
    /// The sum of the offsets before each counter, and after the last.
    pub ranks: Vec<u64>,
}

impl Cursor {
    pub fn new(lattice: &Lattice) -> Self {
        let count = lattice.counters();
        Self { counters: vec![0; count], nodes: vec![0; count + 1], ranks: vec![0; count + 1] }
    }

    pub fn rank(&self) -> u64 {
        self.ranks[self.counters.len()]
    }

    /// Moves to the position with this number.
    pub fn seek(&mut self, lattice: &Lattice, rank: u64) {
        for (counter, layer) in lattice.layers.iter().enumerate() {
            let row = layer.row(self.nodes[counter]);
            let value = row.partition_point(|edge| self.ranks[counter] + edge.offset <= rank) - 1;
            self.set(counter, value as i32, row[value]);
        }
    }

    /// Moves to the next position, and returns the first counter that changed. The last position has no next.
    #[inline]
    pub fn advance(&mut self, lattice: &Lattice) -> Option<usize> {
        let count = self.counters.len();
        let first = (0..count).rev().find(|&counter| self.raise(lattice, counter, self.counters[counter] + 1))?;
        for counter in first + 1..count {
            self.raise(lattice, counter, 0);
        }
        Some(first)
    }

    /// Gives a counter its least allowed value from `least` on, if it has one.
    #[inline]
    fn raise(&mut self, lattice: &Lattice, counter: usize, least: i32) -> bool {
        let row = lattice.layers[counter].row(self.nodes[counter]);
        let Some(next) = row.get(least as usize) else { return false };
        // If no position lies between here and the end of the row, the rest of it need not be scanned.
        if next.node == NOWHERE && row.last().is_some_and(|last| last.node == NOWHERE && last.offset == next.offset) {
            return false;
        }
        let Some(value) = (least as usize..row.len()).find(|&value| row[value].node != NOWHERE) else { return false };
        self.set(counter, value as i32, row[value]);
        true
    }

    #[inline]
    fn set(&mut self, counter: usize, value: i32, edge: Edge) {
        self.counters[counter] = value;
        self.nodes[counter + 1] = edge.node;
        self.ranks[counter + 1] = self.ranks[counter] + edge.offset;
    }
}
