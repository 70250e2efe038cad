//! A game graph as a picture.

use super::{Node, Tree};
use crate::Picture;
use crate::picture::Shape;
use crate::picture::graph::{self, Graph};

/// The most that a position's picture may measure.
const LARGEST_SKETCH: f64 = 110.0;

impl Node {
    fn drawn(&self) -> graph::Node {
        let plain = self.position.numbers_alone();
        let mut inner = Picture::default();
        let largest = if plain.is_some() || self.sketch.shapes.iter().all(|shape| matches!(shape, Shape::Text(..))) {
            1.0
        } else {
            0.6
        };
        let sketch = plain.map_or_else(|| self.sketch.clone(), |numbers| Picture::of_text(&numbers, 16.0));
        inner.place(&sketch, (0.0, 0.0), (LARGEST_SKETCH / sketch.size.0.max(sketch.size.1)).clamp(0.5, largest));
        let edge =
            |edge: &super::Edge| graph::Edge { to: edge.to, label: edge.spelling.clone(), is_doubled: edge.is_best };
        graph::Node {
            inner,
            note: self.footnote(),
            outline: self.outcome.into(),
            edges: self.edges.iter().map(edge).collect(),
        }
    }
}

impl Tree {
    /// The graph with won positions circled, lost ones boxed, drawn ones plain, and the best moves doubled.
    pub fn picture(&self) -> Picture {
        let legend = "For the player to move: circled wins, boxed loses, plain draws. Best moves are doubled.";
        Graph { nodes: self.nodes.iter().map(Node::drawn).collect() }
            .picture(self.nodes[0].position.rules().title(), &[legend])
    }
}
