//! The product of two automata, whose states are pairs of states.
//!
//! The two diagrams are descended together, always on the earlier of their next tracks, and each pair of edges is
//! handled once. At worst the cost is the product of their sizes.

use rustc_hash::FxHashMap;

use super::construction::Construction;
use super::{Space, Stop};
use crate::Automaton;
use crate::diagram::{Diagram, Edge};

/// An edge of each automaton.
type Pair = (Edge, Edge);

impl Space {
    /// The intersection of two sets.
    pub fn and(&self, a: &Automaton, b: &Automaton) -> Result<Automaton, Stop> {
        self.product(a, b, a.sink(0).zip(b.sink(0)), |x, y| x & y)
    }

    /// Runs two automata side by side, and joins their outputs.
    pub fn combine(&self, a: &Automaton, b: &Automaton, join: impl Fn(i64, i64) -> i64) -> Result<Automaton, Stop> {
        self.product(a, b, None, join)
    }

    fn product(
        &self,
        a: &Automaton,
        b: &Automaton,
        dead: Option<Pair>,
        join: impl Fn(i64, i64) -> i64,
    ) -> Result<Automaton, Stop> {
        let mut product = Product { a: &a.diagram, b: &b.diagram, dead, known: FxHashMap::default() };
        let root = |work: &mut Construction<_>, &(x, y): &(usize, usize)| product.both(work, (a.roots[x], b.roots[y]));
        Construction::new(self).explore((0, 0), root, |&(x, y)| join(a.outputs[x], b.outputs[y]))
    }
}

struct Product<'a> {
    a: &'a Diagram,
    b: &'a Diagram,
    /// Once either automaton is in its part of this pair, the other no longer matters.
    dead: Option<Pair>,
    known: FxHashMap<Pair, Edge>,
}

impl Product<'_> {
    /// The edge that follows both of `edges` at once.
    fn both(&mut self, work: &mut Construction<(usize, usize)>, edges: Pair) -> Result<Edge, Stop> {
        let (x, y) = match self.dead {
            Some(dead) if dead.0 == edges.0 || dead.1 == edges.1 => dead,
            _ => edges,
        };
        if let Some(states) = x.state().zip(y.state()) {
            return Ok(work.state(states));
        }
        if let Some(&edge) = self.known.get(&edges) {
            return Ok(edge);
        }
        let track = self.a.top(x).min(self.b.top(y));
        let edge = work.test(track, |work, digit| {
            let next = (self.a.given(x, track, digit), self.b.given(y, track, digit));
            self.both(work, next)
        })?;
        self.known.insert(edges, edge);
        Ok(edge)
    }
}
