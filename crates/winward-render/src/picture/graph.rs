//! Lays a directed graph out in rows, with edges leading downwards wherever no cycle prevents it.

use std::f64::consts::TAU;
use std::ops::Range;

use winward_core::Outcome;

use super::{BLUE, GREY, INK, Paint, Picture, Point, Shape, WHITE, width_of};

const LABEL: f64 = 11.0;
const ROW_GAP: f64 = 76.0;
const TITLE_HEIGHT: f64 = 36.0;

/// Every node can be reached from the first, and each but the first has an edge from an earlier one.
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
}

pub(crate) struct Node {
    pub(crate) inner: Picture,
    pub(crate) note: Option<String>,
    pub(crate) outline: Outline,
    pub(crate) edges: Vec<Edge>,
}

pub(crate) struct Edge {
    pub(crate) to: usize,
    pub(crate) label: String,
    pub(crate) is_doubled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outline {
    Round,
    Box,
    Plain,
}

impl From<Option<Outcome>> for Outline {
    fn from(outcome: Option<Outcome>) -> Self {
        match outcome {
            Some(Outcome::Win) => Self::Round,
            Some(Outcome::Lose) => Self::Box,
            _ => Self::Plain,
        }
    }
}

impl Node {
    fn framed(&self) -> Picture {
        let inner = &self.inner;
        let note = self.note.as_ref().map(|note| Picture::of_text(note, 10.0)).unwrap_or_default();
        let content = (inner.size.0.max(note.size.0).max(24.0), inner.size.1 + note.size.1);
        // An ellipse needs more room than a box, to clear the corners of a board.
        let stretch = if self.outline == Outline::Round && content.1 > 30.0 { 1.36 } else { 1.0 };
        let size = (stretch * content.0 + 12.0, stretch * content.1 + 12.0);
        let mut picture = Picture::new(size.0, size.1);
        let centre = (size.0 / 2.0, size.1 / 2.0);
        let paint = Paint { fill: Some(WHITE), ..Paint::line(INK, 1.5) };
        match self.outline {
            Outline::Round => picture.shapes.push(Shape::Ellipse(centre, centre, paint)),
            Outline::Box => picture.rectangle((0.0, 0.0), size, paint),
            Outline::Plain => picture.rectangle((0.0, 0.0), size, Paint::solid(WHITE)),
        }
        picture.place(inner, (centre.0 - inner.size.0 / 2.0, centre.1 - content.1 / 2.0), 1.0);
        picture.place(&note, (centre.0 - note.size.0 / 2.0, centre.1 + content.1 / 2.0 - note.size.1), 1.0);
        picture
    }
}

impl Graph {
    /// The graph below its title, and above the lines of its legend.
    pub(crate) fn picture(&self, title: &str, legend: &[&str]) -> Picture {
        let layout = Layout::of(self);
        let mut canvas = Canvas::default();
        for (from, node) in self.nodes.iter().enumerate() {
            for (index, edge) in node.edges.iter().enumerate() {
                let parallels = node.edges[..index].iter().filter(|earlier| earlier.to == edge.to).count();
                canvas.draw_edge(&layout, from, edge, parallels);
            }
        }
        let (graph, origin) = canvas.finish(&layout);
        let mut picture = Picture { title: title.to_owned(), ..Picture::of_text(title, 16.0) };
        picture.place(&graph, (origin.0, TITLE_HEIGHT + origin.1), 1.0);
        for line in legend {
            picture.append(&Picture::of_text(line, 10.0));
        }
        picture
    }

    /// Each node's row: the longest way to it, leaving out the edges that close a cycle. Where that would only make
    /// one long chain, the shortest way serves better.
    fn rows(&self) -> Vec<usize> {
        let count = self.nodes.len();
        let mut longest = vec![0; count];
        let mut is_placed = vec![false; count];
        for from in self.postorder().into_iter().rev() {
            is_placed[from] = true;
            for edge in self.nodes[from].edges.iter().filter(|edge| !is_placed[edge.to]) {
                longest[edge.to] = longest[edge.to].max(longest[from] + 1);
            }
        }
        let mut shortest = vec![usize::MAX; count];
        shortest[0] = 0;
        for (from, node) in self.nodes.iter().enumerate() {
            for edge in &node.edges {
                shortest[edge.to] = shortest[edge.to].min(shortest[from] + 1);
            }
        }
        let is_mostly_a_chain = 3 * longest.iter().max().unwrap_or(&0) > 2 * count;
        if is_mostly_a_chain { shortest } else { longest }
    }

    /// The nodes in the order in which a depth-first search from the first leaves them.
    fn postorder(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.nodes.len()];
        is_seen[0] = true;
        let mut path = vec![(0, self.nodes[0].edges.iter())];
        while let Some((node, edges)) = path.last_mut() {
            if let Some(edge) = edges.find(|edge| !is_seen[edge.to]) {
                is_seen[edge.to] = true;
                path.push((edge.to, self.nodes[edge.to].edges.iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
        order
    }
}

/// Where the nodes are. The first lies on the vertical axis, just below the origin.
struct Layout<'a> {
    graph: &'a Graph,
    frames: Vec<Picture>,
    rows: Vec<usize>,
    centres: Vec<Point>,
}

impl<'a> Layout<'a> {
    /// Within a row, each node lies near the middle of those above it that lead to it.
    fn of(graph: &'a Graph) -> Self {
        let frames: Vec<Picture> = graph.nodes.iter().map(Node::framed).collect();
        let edges = graph.nodes.iter().flat_map(|node| &node.edges);
        let widest_label = edges.map(|edge| width_of(&edge.label, LABEL)).fold(0.0, f64::max);
        let pitch = frames.iter().map(|frame| frame.size.0 + 24.0).fold(2.0 * widest_label + 16.0, f64::max);
        let mut layout = Self { graph, rows: graph.rows(), centres: vec![(0.0, 0.0); frames.len()], frames };
        let mut top = 0.0;
        for row in 0..=layout.rows.iter().copied().max().unwrap_or(0) {
            let members = layout.nodes().filter(|&node| layout.rows[node] == row);
            let mut members: Vec<(f64, usize)> = members.map(|node| (layout.middle_of_parents(node), node)).collect();
            members.sort_by(|a, b| a.0.total_cmp(&b.0));
            let height = members.iter().map(|&(_, node)| layout.frames[node].size.1).fold(0.0, f64::max);
            for (place, &(_, node)) in members.iter().enumerate() {
                let from_the_middle = place as f64 - (members.len() - 1) as f64 / 2.0;
                layout.centres[node] = (pitch * from_the_middle, top + height / 2.0);
            }
            // The edges that leave a wide row run flat, and need more room.
            top += height + ROW_GAP + 3.0 * members.len().min(30) as f64;
        }
        layout
    }

    fn nodes(&self) -> Range<usize> {
        0..self.frames.len()
    }

    fn middle_of_parents(&self, node: usize) -> f64 {
        let is_parent = |&from: &usize| {
            self.rows[from] < self.rows[node] && self.graph.nodes[from].edges.iter().any(|edge| edge.to == node)
        };
        let places: Vec<f64> = self.nodes().filter(is_parent).map(|from| self.centres[from].0).collect();
        places.iter().sum::<f64>() / places.len().max(1) as f64
    }

    fn half_size(&self, node: usize) -> Point {
        (self.frames[node].size.0 / 2.0, self.frames[node].size.1 / 2.0)
    }

    fn is_outside(&self, node: usize, point: Point) -> bool {
        let half = self.half_size(node);
        let across = (point.0 - self.centres[node].0) / (half.0 + 2.0);
        let down = (point.1 - self.centres[node].1) / (half.1 + 2.0);
        match self.graph.nodes[node].outline {
            Outline::Round => across.hypot(down) > 1.0,
            Outline::Box | Outline::Plain => across.abs().max(down.abs()) > 1.0,
        }
    }

    /// Whether `point` is within `gap` of the side of any node but those in `except`.
    fn is_near_a_node(&self, point: Point, gap: f64, except: &[usize]) -> bool {
        self.nodes().any(|node| {
            let half = self.half_size(node);
            let centre = self.centres[node];
            let is_near = (point.0 - centre.0).abs() < half.0 + gap && (point.1 - centre.1).abs() < half.1 + 8.0;
            is_near && !except.contains(&node)
        })
    }

    /// An edge bends no more than it must to pass the nodes in between, and the `parallels` that join the same two.
    fn bend(&self, from: usize, to: usize, parallels: usize) -> f64 {
        let is_to_the_next_row = self.rows[to] == self.rows[from] + 1;
        let least = if is_to_the_next_row { 0.0 } else { 0.15 } + 0.2 * parallels as f64;
        if from == to {
            return least;
        }
        let collisions = |&bend: &f64| {
            let samples = arc(self.centres[from], self.centres[to], bend).step_by(4);
            samples.filter(|&point| self.is_near_a_node(point, 10.0, &[from, to])).count()
        };
        let bends = [0.0, 0.2, 0.4, 0.6, 0.8].into_iter().flat_map(|more| [least + more, -least - more]);
        bends.min_by_key(collisions).unwrap_or(least)
    }

    /// The points of an edge that lie outside both of its nodes.
    fn route(&self, from: usize, to: usize, bend: f64) -> Vec<Point> {
        let mut points: Vec<Point> = if from == to {
            oval(self.centres[from], self.frames[from].size.0 / 4.0 + 20.0 + 40.0 * bend).collect()
        } else {
            arc(self.centres[from], self.centres[to], bend).collect()
        };
        points.retain(|&point| self.is_outside(from, point) && self.is_outside(to, point));
        points
    }
}

/// The edges that have been drawn, with their labels apart, since those go on top.
#[derive(Default)]
struct Canvas {
    edges: Picture,
    labels: Picture,
    /// The centre and the width of each label.
    taken: Vec<(Point, f64)>,
    /// How far from the axis any edge goes.
    reach: f64,
}

impl Canvas {
    fn draw_edge(&mut self, layout: &Layout<'_>, from: usize, edge: &Edge, parallels: usize) {
        let bend = layout.bend(from, edge.to, parallels);
        let points = layout.route(from, edge.to, bend);
        let &[_, .., neck, _, _, tip] = &points[..] else { return };
        let is_straight = bend == 0.0 && from != edge.to;
        let stride = if is_straight { points.len() } else { 6 };
        let corners: Vec<Point> = points.iter().copied().step_by(stride).chain([neck]).collect();
        if edge.is_doubled {
            self.edges.line(&corners, BLUE, 4.5);
            self.edges.line(&corners, WHITE, 1.7);
            self.edges.arrowhead(neck, tip, BLUE);
        } else {
            self.edges.line(&corners, GREY, 1.2);
            self.edges.arrowhead(neck, tip, GREY);
        }
        self.reach = points.iter().map(|point| point.0.abs()).fold(self.reach, f64::max);
        self.draw_label(layout, edge, &points);
    }

    /// A label takes the first of some places along its edge that is clear of the nodes and, if it can be, of other labels.
    fn draw_label(&mut self, layout: &Layout<'_>, edge: &Edge, points: &[Point]) {
        let width = width_of(&edge.label, LABEL);
        let places = [5, 3, 7, 4, 6, 2, 8].map(|tenths| points[points.len() * tenths / 10]);
        let is_free = |place: &Point| {
            self.taken.iter().all(|(other, other_width)| {
                (other.0 - place.0).abs() > (other_width + width) / 2.0 || (other.1 - place.1).abs() > LABEL + 3.0
            })
        };
        let mut clear = places.into_iter().filter(|&place| !layout.is_near_a_node(place, width / 2.0, &[]));
        let place = clear.clone().find(is_free).or(clear.next()).unwrap_or(places[0]);
        self.taken.push((place, width));
        self.labels.rectangle((place.0 - width / 2.0, place.1 - 7.0), (width, 14.0), Paint::solid(WHITE));
        self.labels.text(place, &edge.label, LABEL, if edge.is_doubled { BLUE } else { INK });
    }

    /// The whole graph, and how far its origin must lie from the top left corner for all of it to show.
    fn finish(mut self, layout: &Layout<'_>) -> (Picture, Point) {
        const MARGIN: f64 = 24.0;
        let mut graph = self.edges;
        graph.shapes.append(&mut self.labels.shapes);
        // The centre and half the size of each label and node.
        let mut boxes: Vec<(Point, Point)> =
            self.taken.iter().map(|&(centre, width)| (centre, (width / 2.0 + 12.0, 16.0))).collect();
        for node in layout.nodes() {
            let centre = layout.centres[node];
            let half = layout.half_size(node);
            graph.place(&layout.frames[node], (centre.0 - half.0, centre.1 - half.1), 1.0);
            boxes.push((centre, half));
        }
        let reach = boxes.iter().map(|(centre, half)| centre.0.abs() + half.0).fold(self.reach, f64::max);
        let top = boxes.iter().map(|(centre, half)| centre.1 - half.1).fold(0.0, f64::min);
        let bottom = boxes.iter().map(|(centre, half)| centre.1 + half.1).fold(0.0, f64::max);
        graph.size = (reach + MARGIN, bottom + MARGIN);
        (graph, (reach + MARGIN, -top))
    }
}

/// From 0 to 1, in steps that are fine enough for a curve.
fn shares() -> impl Iterator<Item = f64> {
    (0..=120).map(|step| f64::from(step) / 120.0)
}

/// Points along an arc that bulges by `bend` times half its length.
fn arc(from: Point, to: Point, bend: f64) -> impl Iterator<Item = Point> {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    shares().map(move |along| {
        let bulge = 2.0 * bend * along * (1.0 - along);
        (from.0 + along * across + bulge * down, from.1 + along * down - bulge * across)
    })
}

/// Points along a loop to the right of `start`.
fn oval(start: Point, radius: f64) -> impl Iterator<Item = Point> {
    let angles = shares().map(|along| TAU * along);
    angles.map(move |angle| (start.0 + radius * (1.0 - angle.cos()), start.1 + 0.5 * radius * angle.sin()))
}
