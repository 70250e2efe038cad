//! A game graph, with each position's outcome and the best moves marked.

use winward_core::{Limit, Outcome, Points};

use crate::{Move, Position};

/// A game graph. A position that is reached in several ways appears once.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The positions, breadth first from the start.
    pub nodes: Vec<Node>,
    /// What left some outcome unknown, if anything did.
    pub limit: Option<Limit>,
}

impl Graph {
    /// A best move of `node` that gets nearer the end, or else any best move.
    pub fn best_edge<'a>(&self, node: &'a Node) -> Option<&'a Edge> {
        let mut best = node.edges.iter().filter(|edge| edge.is_best);
        let is_nearer =
            |edge: &&Edge| self.nodes[edge.to].remoteness.is_some_and(|moves| Some(moves) < node.remoteness);
        best.clone().find(is_nearer).or(best.next())
    }
}

/// A position in a [`Graph`].
#[derive(Clone, Debug)]
pub struct Node {
    /// The position.
    pub position: Position,
    /// Its outcome for the player to move, if that is known.
    pub outcome: Option<Outcome>,
    /// In a game for points, the margin that is still to come. The outcome is that of this alone, since the points so far
    /// depend on the way here.
    pub margin: Option<i64>,
    /// The number of moves to the end, which is found only for a whole graph.
    pub remoteness: Option<u64>,
    /// What it is worth in any sum, if that was asked for.
    pub assessment: Option<std::sync::Arc<crate::Assessment>>,
    /// Its moves, as far as they are shown.
    pub edges: Vec<Edge>,
    /// Whether it has moves that lie beyond the depth.
    pub is_cut_off: bool,
}

/// A move in a [`Graph`].
#[derive(Clone, Debug)]
pub struct Edge {
    /// The move.
    pub made: Move,
    /// The index of the position that it leads to.
    pub to: usize,
    /// Whether the same player moves next. In an impartial game a node serves both players, and so does not tell.
    pub again: bool,
    /// What it gains, in a game for points.
    pub gains: Points,
    /// Whether it keeps the margin, or else a win or a draw.
    pub is_best: bool,
}
