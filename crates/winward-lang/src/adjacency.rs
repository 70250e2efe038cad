//! Graphs as the language holds them: for each vertex from 0, its neighbours, ascending.

use std::collections::BTreeSet;

use crate::Value;

/// An edge, by its two vertices.
pub type Edge = [usize; 2];

/// The undirected graph on `order` vertices. An edge may be given twice, or either way round.
pub fn graph(order: usize, edges: impl IntoIterator<Item = Edge>) -> Value {
    directed_graph(order, edges.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]))
}

/// The same where an edge leads only from its first vertex to its second.
pub fn directed_graph(order: usize, edges: impl IntoIterator<Item = Edge>) -> Value {
    let mut neighbours = vec![Vec::new(); order];
    for [from, to] in edges {
        neighbours[from].push(to as i64);
    }
    for each in &mut neighbours {
        each.sort_unstable();
        each.dedup();
    }
    neighbours.into()
}

pub(crate) fn path(order: usize) -> impl Iterator<Item = Edge> {
    (1..order).map(|vertex| [vertex - 1, vertex])
}

/// With fewer than three vertices it is a path.
pub(crate) fn cycle(order: usize) -> impl Iterator<Item = Edge> {
    path(order).chain((order > 2).then(|| [0, order - 1]))
}

pub(crate) fn complete(order: usize) -> impl Iterator<Item = Edge> {
    (0..order).flat_map(|high| (0..high).map(move |low| [low, high]))
}

/// The vertices are numbered row by row.
pub(crate) fn grid(rows: usize, cols: usize) -> impl Iterator<Item = Edge> {
    let across = (0..rows * cols).filter(move |vertex| vertex % cols > 0).map(|vertex| [vertex - 1, vertex]);
    across.chain((cols..rows * cols).map(move |vertex| [vertex - cols, vertex]))
}

/// Each edge of `graph` once, with its lower vertex first, ascending. The error is an entry that is no vertex.
pub fn edges_of(graph: &Value) -> Result<BTreeSet<Edge>, i64> {
    let Some(rows) = graph.as_list() else { return Ok(BTreeSet::new()) };
    let mut edges = BTreeSet::new();
    for (vertex, row) in rows.iter().enumerate() {
        for entry in row.leaves() {
            let other = usize::try_from(entry).ok().filter(|&other| (other as u64) < rows.len()).ok_or(entry)?;
            edges.insert([vertex.min(other), vertex.max(other)]);
        }
    }
    Ok(edges)
}

/// The graph that `code` stands for in nauty's graph6 format, or else what is wrong with it.
pub fn from_graph6(code: &str) -> Result<Value, String> {
    let order = graph6_order(code)?;
    let (_, edges) = petgraph::graph6::from_graph6_representation::<usize>(code.to_owned());
    Ok(graph(order, edges.into_iter().map(Edge::from)))
}

/// The number of vertices of a graph6 code, if the code is well formed. The decoder takes that for granted.
pub fn graph6_order(code: &str) -> Result<usize, String> {
    /// Each letter holds six bits, as its distance from this one.
    const ZERO: u8 = b'?';
    /// Keeps the matrix that the decoder spells out within some megabytes.
    const MOST_VERTICES: usize = 4000;
    if code.starts_with([':', ';', '&']) {
        return Err("this is sparse6 or digraph6, not graph6; nauty's `copyg -g` converts the first".to_owned());
    } else if let Some(stray) = code.chars().find(|letter| !('?'..='~').contains(letter)) {
        return Err(format!("graph6 has no `{}`: its letters run from `?` to `~`", stray.escape_debug()));
    }
    let (size, matrix) = match code.as_bytes() {
        [b'~', rest @ ..] if rest.len() >= 3 => rest.split_at(3),
        [] | [b'~', ..] => return Err("this graph6 code does not say how many vertices there are".to_owned()),
        whole => whole.split_at(1),
    };
    let order = size.iter().fold(0, |order, letter| order << 6 | usize::from(letter - ZERO));
    let letters = (order * order.saturating_sub(1) / 2).div_ceil(6);
    if order > MOST_VERTICES {
        Err(format!("this graph6 code has more than the limit of {MOST_VERTICES} vertices"))
    } else if matrix.len() != letters {
        Err(format!(
            "a graph6 code of {order} vertices has {} letters, not {}",
            size.len() + letters,
            size.len() + matrix.len()
        ))
    } else {
        Ok(order)
    }
}
