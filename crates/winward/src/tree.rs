//! The game graph, with each position's outcome and the best moves marked.

use std::fmt;

use serde_json::json;
use winward_core::{Limit, Outcome, Points};
use winward_lang::Diagnostic;
use winward_plan::{MOST_EDGES, MOST_NODES};
use winward_render::graph::{Arc, Drawing, Vertex};
use winward_render::notation::spell;
use winward_render::picture::sketch;
use winward_render::words::{limit_word, outcome_word};

use crate::error::Error;
use crate::options::Options;
use crate::picture::Picture;
use crate::position::Position;

/// Which part of a game's graph is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pruning {
    depth: Option<usize>,
    strategy: bool,
    values: bool,
}

impl Pruning {
    /// The whole graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the positions within this many moves.
    #[must_use]
    pub fn depth(self, depth: usize) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether to keep just one best move for the winner, or in a draw for the player to move, and every reply.
    #[must_use]
    pub fn strategy(self, strategy: bool) -> Self {
        Self { strategy, ..self }
    }

    /// Whether each position is to show its value, or in misère play its genus.
    #[must_use]
    pub fn values(self, values: bool) -> Self {
        Self { values, ..self }
    }
}

/// A move in a [`Tree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edge {
    /// How it is written.
    pub spelling: String,
    /// The index of the position that it leads to.
    pub to: usize,
    /// Whether it keeps the margin, or else a win or a draw.
    pub is_best: bool,
    /// In a game for points, what the mover and the opponent gain by it.
    pub gains: Option<[i64; 2]>,
}

/// A position in a [`Tree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The position.
    pub position: Position,
    /// Its outcome for the player to move, if that is known.
    pub outcome: Option<Outcome>,
    /// In a game for points, the margin that is still to come. The outcome is that of this alone, since the points so far
    /// depend on the way here.
    pub margin: Option<i64>,
    /// Its value or its genus, if that was asked for and is known.
    pub value: Option<String>,
    /// Its moves, as far as they are shown.
    pub edges: Vec<Edge>,
    /// Whether it has moves that lie beyond the depth.
    pub is_cut_off: bool,
    sketch: Picture,
}

/// A game graph. A position that is reached in several ways appears once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The positions, breadth first from the start.
    pub nodes: Vec<Node>,
    /// What left some outcome unknown, if anything did.
    pub limit: Option<Limit>,
}

impl Position {
    /// The graph from here, unless it is too large to draw.
    pub fn tree(&self, pruning: Pruning, options: &Options) -> Result<Tree, Error> {
        let pruning =
            winward_plan::Pruning { depth: pruning.depth, strategy: pruning.strategy, values: pruning.values };
        let Some(graph) = winward_plan::graph(&self.typed, pruning, MOST_NODES, &options.0)? else {
            let message = format!(
                "the graph has more than {MOST_NODES} positions or {MOST_EDGES} moves, which is too many to draw"
            );
            let depth = pruning.depth.map_or(2, |depth| depth.saturating_sub(1));
            let help =
                format!("show the first moves with --depth {depth}, or the winner's moves alone with --strategy");
            return Err(Diagnostic::new(message).with_help(help).into());
        };
        let budget = options.budget().or_grace();
        let edge = |edge: &winward_answer::Edge| Edge {
            spelling: spell(&edge.made),
            to: edge.to,
            is_best: edge.is_best,
            gains: self.typed.rules().is_for_points().then_some([edge.gains.mover, edge.gains.other]),
        };
        let view = |node: winward_answer::Node| {
            Ok(Node {
                sketch: Picture(sketch(&node.position, false, &budget)?),
                position: Position::new(node.position),
                outcome: node.outcome,
                margin: node.margin,
                value: node.assessment.as_deref().map(winward_render::value::short),
                edges: node.edges.iter().map(edge).collect(),
                is_cut_off: node.is_cut_off,
            })
        };
        Ok(Tree { nodes: graph.nodes.into_iter().map(view).collect::<Result<_, Error>>()?, limit: graph.limit })
    }
}

impl Node {
    /// The position's few numbers if they say it all, or else a small picture of it.
    #[doc(hidden)]
    pub fn in_brief(&self) -> Result<String, &Picture> {
        winward_render::notation::numbers_alone(&self.position.typed).ok_or(&self.sketch)
    }

    fn vertex(&self) -> Vertex<'_> {
        let arcs = self.edges.iter().map(|edge| {
            let [mover, other] = edge.gains.unwrap_or_default();
            Arc { spelling: &edge.spelling, to: edge.to, gains: Points { mover, other }, is_best: edge.is_best }
        });
        Vertex {
            position: &self.position.typed,
            sketch: &self.sketch.0,
            outcome: self.outcome,
            margin: self.margin,
            value: self.value.as_deref(),
            is_cut_off: self.is_cut_off,
            arcs: arcs.collect(),
        }
    }
}

impl Tree {
    fn drawing(&self) -> Drawing<'_> {
        Drawing(self.nodes.iter().map(Node::vertex).collect())
    }

    /// `nodes`, each with its `position`, `outcome` and `moves`; in a game for points also `margin`, and `gains` for a move.
    pub fn to_json(&self) -> serde_json::Value {
        let edge = |edge: &Edge| {
            let mut json = json!({"move": edge.spelling, "to": edge.to, "best": edge.is_best});
            if let Some(gains) = edge.gains {
                json["gains"] = json!(gains);
            }
            json
        };
        let node = |node: &Node| {
            let mut json = json!({
                "position": node.position.one_line(),
                "outcome": outcome_word(node.outcome),
                "cut_off": node.is_cut_off,
                "moves": node.edges.iter().map(edge).collect::<Vec<_>>(),
            });
            if node.position.typed.rules().is_for_points() {
                json["margin"] = json!(node.margin);
            }
            if let Some(value) = &node.value {
                json[if node.position.typed.is_misere() { "genus" } else { "value" }] = json!(value);
            }
            json
        };
        json!({"nodes": self.nodes.iter().map(node).collect::<Vec<_>>(), "limit": self.limit.map(limit_word)})
    }

    /// The graph for Graphviz.
    pub fn to_dot(&self) -> String {
        self.drawing().to_dot()
    }

    /// The graph with won positions circled, lost ones boxed, drawn ones plain, and the best moves doubled.
    pub fn picture(&self) -> Picture {
        Picture(self.drawing().picture())
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.drawing().to_text())
    }
}
