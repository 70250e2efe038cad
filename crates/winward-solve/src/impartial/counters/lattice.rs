//! An exact index of the valid positions: a position's number is a sum along its path through a layered graph.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Limit};

/// The most edges in the graph. Beyond that, looking up a position costs as much as hashing it.
const MOST_EDGES: usize = 1 << 24;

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
        let edge = ((value as u32) < self.width).then(|| self.edges[(node * self.width + value as u32) as usize]);
        edge.filter(|edge| edge.node != NOWHERE)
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
            for (memory, value) in
                memories.iter().flat_map(|memory| (0..width as i32).map(move |value| (memory, value)))
            {
                if edges.len().is_multiple_of(4096) {
                    budget.check()?;
                    if nodes.len() > MOST_EDGES / 16 {
                        return Ok(None);
                    }
                }
                let fresh = nodes.len() as u32;
                let node = step(counter, memory, value).map_or(NOWHERE, |memory| *nodes.entry(memory).or_insert(fresh));
                edges.push(Edge { offset: 0, node });
            }
            memories = vec![Vec::new(); nodes.len()];
            nodes.into_iter().for_each(|(memory, node)| memories[node as usize] = memory);
            layers.push(Layer { width, edges });
        }
        let mut counts = vec![1u64; memories.len()];
        for layer in layers.iter_mut().rev() {
            let count_row = |row: &mut [Edge]| {
                row.iter_mut().try_fold(0u64, |offset, edge| {
                    let count = counts.get(edge.node as usize).copied().unwrap_or(0);
                    *edge = Edge { offset, node: if count == 0 { NOWHERE } else { edge.node } };
                    offset.checked_add(count).filter(|&sum| sum < 1 << 48)
                })
            };
            let Some(earlier) = layer.edges.chunks_exact_mut(layer.width as usize).map(count_row).collect() else {
                return Ok(None);
            };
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
        let step = |(node, rank), (layer, &value): (&Layer, &i32)| {
            layer.edge(node, value).map(|edge| (edge.node, rank + edge.offset))
        };
        self.layers.iter().zip(counters).try_fold((0, 0), step).map(|(_, rank)| rank)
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
        if next.node == NOWHERE && row.last().is_some_and(|last| last.node == NOWHERE && last.offset == next.offset) {
            return false;
        }
        let found = (least as usize..row.len()).find(|&value| row[value].node != NOWHERE);
        found.map(|value| self.set(counter, value as i32, row[value])).is_some()
    }

    #[inline]
    fn set(&mut self, counter: usize, value: i32, edge: Edge) {
        self.counters[counter] = value;
        self.nodes[counter + 1] = edge.node;
        self.ranks[counter + 1] = self.ranks[counter] + edge.offset;
    }
}
