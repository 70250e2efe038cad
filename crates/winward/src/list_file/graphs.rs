//! Graphs in nauty's graph6 and in Graphviz's DOT.

use std::collections::HashMap;

use graphviz_rust::dot_structures::{EdgeTy, Graph, Id, NodeId, Stmt, Vertex};
use winward_core::Budget;
use winward_lang::adjacency::{self, Edge};

use super::ListFile;
use crate::error::Error;

/// The parser recurses on subgraphs, and knows no budget. It takes about so many bytes for each of the text.
const DEEPEST_SUBGRAPH: i32 = 50;
const MOST_DOT_BYTES: usize = 1 << 20;
const BYTES_FOR_A_LETTER_OF_DOT: usize = 200;
const MOST_EDGES: usize = 1 << 20;

/// DOT's keywords may be in any case, but the parser knows them in lower case alone, and takes any other for a name.
const DEFAULTS: [&str; 3] = ["node", "edge", "graph"];
const OTHER_KEYWORDS: [&str; 3] = ["digraph", "subgraph", "strict"];
const HELP: &str = "write keywords in lower case, names in quotes, and `subgraph` before a group of vertices, which \
                    cannot be the first end of an edge";

/// The graphs of a file with one on each line, as a call of `graph6`.
pub(super) fn graph6(name: &str, text: &str, budget: &Budget) -> Result<ListFile, Error> {
    let mut codes = String::new();
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        budget.check_at(number)?;
        let code = line.trim().trim_start_matches(">>graph6<<");
        // `geng` says what it did on lines such as `>Z 11 graphs generated`, which are often saved with its output.
        if code.is_empty() || code.starts_with(">A ") || code.starts_with(">Z ") {
            continue;
        }
        adjacency::graph6_order(code).map_err(|fault| Error::input(format!("{name}:{number}: {fault}")))?;
        codes += &format!("{}\"{code}\"", if codes.is_empty() { "" } else { ", " });
    }
    if codes.is_empty() {
        return Err(Error::input(format!("{name} holds no graph")));
    }
    Ok(ListFile { value: format!("graph6({codes})"), notes: Vec::new() })
}

/// The graph of a DOT file. Its vertices are numbered as they first appear. In a `digraph`, a vertex's neighbours are
/// those that it points to.
pub(super) fn dot(name: &str, text: &str, budget: &Budget) -> Result<ListFile, Error> {
    let depths = text.bytes().scan(0, |depth, letter| {
        *depth += i32::from(letter == b'{') - i32::from(letter == b'}');
        Some(*depth)
    });
    if text.len() > MOST_DOT_BYTES || depths.max() > Some(DEEPEST_SUBGRAPH) {
        let limits = format!("{} MB, or {DEEPEST_SUBGRAPH} subgraphs inside each other", MOST_DOT_BYTES >> 20);
        return Err(Error::input(format!("{name} is past the limits for DOT: {limits}")));
    }
    let _lease = budget.lease(text.len() * BYTES_FOR_A_LETTER_OF_DOT)?;
    let unreadable = |fault: String| Error::input(format!("{name} cannot be read as DOT:\n{fault}\nhelp: {HELP}"));
    let graph = graphviz_rust::parse(text).map_err(unreadable)?;
    let (Graph::Graph { stmts, .. } | Graph::DiGraph { stmts, .. }) = &graph;
    let mut reader = Reader::default();
    reader.statements(stmts).map_err(|fault| match fault {
        Fault::TooManyEdges => Error::input(format!("{name} has more than the limit of {MOST_EDGES} edges")),
        Fault::Keyword(word) => unreadable(format!("`{word}` is a keyword, and stands where a vertex should")),
    })?;

    let Reader { numbers, edges } = reader;
    let mut notes = Vec::new();
    // Names such as 1, 2, 3 look like the numbers, and are not.
    if let Some((label, number)) = renumbered(&numbers) {
        notes.push(format!(
            "{name}: vertices are numbered from 0 as they first appear, so `{label}` is vertex {number}."
        ));
    }
    let value = match graph {
        Graph::Graph { .. } => adjacency::graph(numbers.len(), edges),
        Graph::DiGraph { .. } => adjacency::directed_graph(numbers.len(), edges),
    };
    Ok(ListFile { value: value.to_string(), notes })
}

/// The first vertex whose name is a number other than its own.
fn renumbered(numbers: &HashMap<String, usize>) -> Option<(&String, &usize)> {
    let differs = |(label, number): &(&String, &usize)| label.parse::<usize>().is_ok_and(|own| own != **number);
    numbers.iter().filter(differs).min_by_key(|(_, number)| **number)
}

/// Whether `id` is one of `keywords`, with no quotes.
fn is_among(id: &Id, keywords: &[&str]) -> bool {
    matches!(id, Id::Plain(word) if keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)))
}

enum Fault {
    TooManyEdges,
    Keyword(String),
}

#[derive(Default)]
struct Reader {
    numbers: HashMap<String, usize>,
    edges: Vec<Edge>,
}

impl Reader {
    /// Returns the vertices that `statements` name.
    fn statements(&mut self, statements: &[Stmt]) -> Result<Vec<usize>, Fault> {
        let mut named = Vec::new();
        for statement in statements {
            match statement {
                // `Node [shape=box]` sets a default.
                Stmt::Node(node) if is_among(&node.id.0, &DEFAULTS) => {}
                Stmt::Node(node) => named.push(self.number(&node.id)?),
                Stmt::Subgraph(inner) => named.extend(self.statements(&inner.stmts)?),
                Stmt::Edge(edge) => named.extend(match &edge.ty {
                    EdgeTy::Pair(from, to) => self.chain([from, to])?,
                    EdgeTy::Chain(ends) => self.chain(ends)?,
                }),
                Stmt::Attribute(_) | Stmt::GAttribute(_) => {}
            }
        }
        Ok(named)
    }

    /// Joins each vertex of one end to each of the next. An end is a vertex or a subgraph.
    fn chain<'a>(&mut self, ends: impl IntoIterator<Item = &'a Vertex>) -> Result<Vec<usize>, Fault> {
        let mut named = Vec::new();
        let mut before = Vec::new();
        for end in ends {
            let vertices = match end {
                Vertex::N(node) => vec![self.number(node)?],
                Vertex::S(inner) => self.statements(&inner.stmts)?,
            };
            if self.edges.len() + before.len() * vertices.len() > MOST_EDGES {
                return Err(Fault::TooManyEdges);
            }
            self.edges.extend(before.iter().flat_map(|&from| vertices.iter().map(move |&to| [from, to])));
            named.extend(&vertices);
            before = vertices;
        }
        Ok(named)
    }

    /// `a` and `"a"` are one vertex.
    fn number(&mut self, NodeId(id, _): &NodeId) -> Result<usize, Fault> {
        let label = match id {
            Id::Escaped(quoted) => &quoted[1..quoted.len() - 1],
            Id::Plain(label) | Id::Html(label) | Id::Anonymous(label) => label,
        };
        if is_among(id, &DEFAULTS) || is_among(id, &OTHER_KEYWORDS) {
            return Err(Fault::Keyword(label.to_owned()));
        }
        let next = self.numbers.len();
        Ok(*self.numbers.entry(label.to_owned()).or_insert(next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        dot("g.dot", text, &Budget::unlimited()).map(|file| file.value).map_err(|error| error.to_string())
    }

    #[test]
    fn a_keyword_in_any_case_is_no_vertex() {
        for default in ["node", "Node", "EDGE", "Graph"] {
            assert_eq!(read(&format!("graph {{ {default} [color=red]; a -- b }}")).unwrap(), "[[1], [0]]");
        }
        assert_eq!(read("graph { \"Node\"; a -- b }").unwrap(), "[[], [2], [1]]");
        for text in ["graph { a -- Node }", "graph { Subgraph; a -- b }", "GRAPH { a -- b }", "graph { a -- {b c} }"] {
            assert!(read(text).unwrap_err().contains("keywords in lower case"), "{text}");
        }
    }
}
