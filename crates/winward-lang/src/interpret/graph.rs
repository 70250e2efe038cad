//! Evaluating the built-in functions that make a graph, or list its edges.

use super::machine::{Evaluated, Machine};
use crate::adjacency::{self, Edge};
use crate::numbers::Undefined;
use crate::tree::{Builtin, Expr};
use crate::{Span, Value};

impl Machine<'_> {
    /// One of the standard graphs.
    pub(super) fn standard_graph(&mut self, builtin: Builtin, arguments: &[Expr], span: Span) -> Evaluated<Value> {
        let first = self.count_of_vertices(&arguments[0])?;
        let cols = arguments.get(1).map_or(Ok(1), |cols| self.count_of_vertices(cols))?;
        let order = first.saturating_mul(cols);
        let greatest_degree = if builtin == Builtin::CompleteGraph { order } else { 4 };
        self.pay_for_a_graph(order, order.saturating_mul(greatest_degree), span)?;
        Ok(match builtin {
            Builtin::PathGraph => adjacency::graph(order, adjacency::path(order)),
            Builtin::CycleGraph => adjacency::graph(order, adjacency::cycle(order)),
            Builtin::CompleteGraph => adjacency::graph(order, adjacency::complete(order)),
            _ => adjacency::graph(order, adjacency::grid(first, cols)),
        })
    }

    pub(super) fn adjacency(&mut self, edges: &Expr, order: &Expr, span: Span) -> Evaluated<Value> {
        let pairs = self.edges(edges)?;
        let order = self.count_of_vertices(order)?;
        self.pay_for_a_graph(order, 2 * pairs.len(), span)?;
        let vertex = |end: i64| {
            usize::try_from(end)
                .ok()
                .filter(|&end| end < order)
                .ok_or_else(|| self.no_vertex(end, order as u64, edges.span))
        };
        let pairs: Vec<Edge> =
            pairs.into_iter().map(|[a, b]| Ok([vertex(a)?, vertex(b)?])).collect::<Evaluated<_>>()?;
        Ok(adjacency::graph(order, pairs))
    }

    pub(super) fn edges_of(&mut self, graph: &Expr) -> Evaluated<Value> {
        let rows = self.list(graph)?;
        let order = rows.len();
        let rows = Value::List(rows);
        self.walk(&rows, graph.span)?;
        let edges = adjacency::edges_of(&rows).map_err(|entry| self.no_vertex(entry, order, graph.span))?;
        Ok(edges.into_iter().map(|[low, high]| vec![low as i64, high as i64]).collect())
    }

    fn count_of_vertices(&mut self, count: &Expr) -> Evaluated<usize> {
        let number = self.number(count)?;
        usize::try_from(number).map_err(|_| self.undefined(count.span, Undefined::Negative("a graph's size")))
    }

    fn pay_for_a_graph(&self, order: usize, entries: usize, span: Span) -> Evaluated<()> {
        // Each vertex has a list of its own, which takes as much as some entries do.
        let size = order.saturating_mul(5).saturating_add(entries) as u64;
        self.afford(size, span)?;
        self.meter.spend(size)
    }

    fn no_vertex(&self, entry: i64, order: u64, span: Span) -> Box<crate::Error> {
        let diagnostic = self.diagnostic(span, format!("{entry} is not a vertex of a graph with {order} vertices"));
        Box::new(diagnostic.with_help("vertices are numbered from 0").into())
    }
}
