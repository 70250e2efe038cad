//! A game graph as text, as DOT and as a picture.

use winward_answer::Position;
use winward_core::{Outcome, Points};

use crate::notation::{in_full, numbers_alone, one_line, title};
use crate::picture::{Picture, Shape, graph};
use crate::words::{is_unprintable, signed};

/// The most that a position's picture may measure, in pixels.
const LARGEST_SKETCH: f64 = 110.0;

/// The nodes of a graph, breadth first from the start, with their moves spelt.
pub struct Drawing<'a>(pub Vec<Vertex<'a>>);

/// A position in a [`Drawing`].
pub struct Vertex<'a> {
    /// The position.
    pub position: &'a Position,
    /// Its picture, without labels.
    pub sketch: &'a Picture,
    /// Its outcome for the player to move, if that is known.
    pub outcome: Option<Outcome>,
    /// In a game for points, the margin that is still to come.
    pub margin: Option<i64>,
    /// What it is worth in sums, if that was asked for.
    pub value: Option<&'a str>,
    /// Whether it has moves that are not shown.
    pub is_cut_off: bool,
    /// Its moves.
    pub arcs: Vec<Arc<'a>>,
}

/// A move in a [`Drawing`].
pub struct Arc<'a> {
    /// How it is written.
    pub spelling: &'a str,
    /// The index of the position that it leads to.
    pub to: usize,
    /// What it gains, in a game for points.
    pub gains: Points,
    /// Whether it is among the best moves.
    pub is_best: bool,
}

impl Arc<'_> {
    /// The spelling, with what the mover gains on the opponent.
    fn label(&self) -> String {
        match self.gains.margin() {
            Ok(gain) if gain != 0 => format!("{} {}", self.spelling, signed(gain)),
            _ => self.spelling.to_owned(),
        }
    }
}

const ABOUT_POINTS: &str = "A move shows what it gains, and a position the margin that is still to come.";

/// `text` as a string of DOT. Graphviz copies control characters into its SVG, which may not hold them, so they go.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for symbol in text.chars() {
        match symbol {
            '\\' | '"' => quoted.extend(['\\', symbol]),
            '&' => quoted += "&amp;",
            '\n' => quoted += "\\l",
            _ if is_unprintable(symbol) => {}
            _ => quoted.push(symbol),
        }
    }
    quoted + "\""
}

impl Drawing<'_> {
    fn title(&self) -> &str {
        title(self.0[0].position.rules())
    }

    fn about_points(&self) -> Option<&'static str> {
        self.0[0].position.rules().is_for_points().then_some(ABOUT_POINTS)
    }

    /// An indented tree, in which a position that has been shown already is only named.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write_below(0, "", &mut vec![false; self.0.len()], &mut text);
        let has_draws = self.0.iter().any(|vertex| vertex.outcome == Some(Outcome::Draw));
        let drawn = if has_draws { ", a bare one drawn" } else { "" };
        text +=
            &format!("\nFor the player to move, (a position) is won, [one] is lost{drawn}. ═ marks the best moves.");
        text.extend(self.about_points().into_iter().flat_map(|note| ["\n", note]));
        text
    }

    /// It nests at most once for each node, and a graph that is drawn has few.
    fn write_below(&self, number: usize, indent: &str, is_shown: &mut [bool], text: &mut String) {
        let vertex = &self.0[number];
        let position = one_line(vertex.position);
        *text += &match vertex.outcome {
            Some(Outcome::Win) => format!("({position})"),
            Some(Outcome::Lose) => format!("[{position}]"),
            Some(Outcome::Draw) => position,
            None => format!("?{position}?"),
        };
        text.extend(vertex.margin.map(|margin| format!(", margin {}", signed(margin))));
        text.extend(vertex.value.map(|value| format!(" = {value}")));
        if std::mem::replace(&mut is_shown[number], true) && !vertex.arcs.is_empty() {
            return text.push_str(", as above");
        } else if vertex.is_cut_off {
            text.push_str(" …");
        }
        for (index, arc) in vertex.arcs.iter().enumerate() {
            let (branch, below) = if index + 1 == vertex.arcs.len() { ('└', ' ') } else { ('├', '│') };
            *text += &format!("\n{indent}{branch}{} {}: ", if arc.is_best { '═' } else { '─' }, arc.label());
            self.write_below(arc.to, &format!("{indent}{below}  "), is_shown, text);
        }
    }

    /// The graph for Graphviz.
    pub fn to_dot(&self) -> String {
        let mut dot = format!("digraph {{\n  label={};\n  node [fontname=monospace];\n", quoted(self.title()));
        for (number, vertex) in self.0.iter().enumerate() {
            let shape = match vertex.outcome {
                Some(Outcome::Win) => "ellipse",
                Some(Outcome::Lose) => "box",
                Some(Outcome::Draw) | None => "plaintext",
            };
            let note = vertex.footnote().map_or(String::new(), |note| format!("\n{note}"));
            let label = quoted(&format!("{}{note}\n", in_full(vertex.position)));
            dot += &format!("  n{number} [shape={shape}, label={label}];\n");
            for arc in &vertex.arcs {
                let doubled = if arc.is_best { ", color=\"black:invis:black\"" } else { "" };
                dot += &format!("  n{number} -> n{} [label={}{doubled}];\n", arc.to, quoted(&arc.label()));
            }
        }
        dot + "}\n"
    }

    /// The graph with won positions circled, lost ones boxed, drawn ones plain, and the best moves doubled.
    pub fn picture(&self) -> Picture {
        let legend = "For the player to move: circled wins, boxed loses, plain draws. Best moves are doubled.";
        let legend: Vec<&str> = [legend].into_iter().chain(self.about_points()).collect();
        graph::Graph { nodes: self.0.iter().map(Vertex::drawn).collect() }.picture(self.title(), &legend)
    }
}

impl Vertex<'_> {
    /// What the outline alone does not tell.
    fn footnote(&self) -> Option<String> {
        let mut notes = Vec::from_iter(self.value.map(|value| format!("= {value}")));
        if !self.position.is_impartial() {
            notes.iter_mut().for_each(|value| value.push(','));
            notes.push(format!("{} to move", self.position.player_name(self.position.mover())));
        }
        notes.extend(self.margin.map(signed));
        if self.outcome.is_none() {
            notes.push("unknown".to_owned());
        }
        if self.is_cut_off {
            notes.push("…".to_owned());
        }
        (!notes.is_empty()).then(|| notes.join(" "))
    }

    fn drawn(&self) -> graph::Node {
        let sketch = numbers_alone(self.position)
            .map_or_else(|| self.sketch.clone(), |numbers| Picture::of_text(&numbers, 16.0));
        // Boards are shrunk, and text stays legible.
        let is_text = sketch.shapes.iter().all(|shape| matches!(shape, Shape::Text(..)));
        let scale = (LARGEST_SKETCH / sketch.size.0.max(sketch.size.1)).clamp(0.5, if is_text { 1.0 } else { 0.6 });
        let mut inner = Picture::default();
        inner.place(&sketch, (0.0, 0.0), scale);
        let edge = |arc: &Arc<'_>| graph::Edge { to: arc.to, label: arc.label(), is_doubled: arc.is_best };
        graph::Node {
            inner,
            note: self.footnote(),
            outline: self.outcome.into(),
            edges: self.arcs.iter().map(edge).collect(),
        }
    }
}
