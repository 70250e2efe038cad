//! Lays a directed graph out in rows, with edges leading downwards wherever no cycle prevents it.

use winward_core::Outcome;

use super::{BLUE, GREY, INK, Paint, Picture, Point, Shape, WHITE, width_of};

const LABEL: f64 = 11.0;
const ROW_GAP: f64 = 76.0;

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
    /// Each node's row: the longest way to it, leaving out the edges that close a cycle. Where that would only make
    /// one long chain, the shortest way serves better.
    fn rows(&self) -> Vec<usize> {
        fn finish(graph: &Graph, number: usize, is_seen: &mut [bool], order: &mut Vec<usize>) {
            if !std::mem::replace(&mut is_seen[number], true) {
                graph.nodes[number].edges.iter().for_each(|edge| finish(graph, edge.to, is_seen, order));
                order.push(number);
            }
        }
        let count = self.nodes.len();
        let mut order = Vec::new();
        finish(self, 0, &mut vec![false; count], &mut order);
        let mut longest = vec![0; count];
        let mut shortest = vec![usize::MAX; count];
        let mut is_done = vec![false; count];
        for &number in order.iter().rev() {
            is_done[number] = true;
            self.nodes[number]
                .edges
                .iter()
                .filter(|edge| !is_done[edge.to])
                .for_each(|edge| longest[edge.to] = longest[edge.to].max(longest[number] + 1));
        }
        shortest[0] = 0;
        for (number, node) in self.nodes.iter().enumerate() {
            node.edges.iter().for_each(|edge| shortest[edge.to] = shortest[edge.to].min(shortest[number] + 1));
        }
        if 3 * longest.iter().max().unwrap_or(&0) > 2 * count { shortest } else { longest }
    }

    /// The centre of each node. Within a row, each lies near the middle of those above it that lead to it.
    fn centres(&self, frames: &[Picture], rows: &[usize]) -> Vec<Point> {
        let label =
            self.nodes.iter().flat_map(|node| &node.edges).map(|edge| width_of(&edge.label, LABEL)).fold(0.0, f64::max);
        let pitch = frames.iter().map(|frame| frame.size.0 + 24.0).fold(2.0 * label + 16.0, f64::max);
        let mut centres = vec![(0.0, 0.0); frames.len()];
        let mut top = 0.0;
        for row in 0..=rows.iter().copied().max().unwrap_or(0) {
            let middle = |number: usize| {
                let above: Vec<f64> = (0..rows.len())
                    .filter(|&from| rows[from] < row && self.nodes[from].edges.iter().any(|edge| edge.to == number))
                    .map(|from| centres[from].0)
                    .collect();
                above.iter().sum::<f64>() / above.len().max(1) as f64
            };
            let mut members: Vec<(f64, usize)> =
                (0..rows.len()).filter(|&number| rows[number] == row).map(|number| (middle(number), number)).collect();
            members.sort_by(|a, b| a.0.total_cmp(&b.0));
            let height = members.iter().map(|&(_, number)| frames[number].size.1).fold(0.0, f64::max);
            for (place, &(_, number)) in members.iter().enumerate() {
                centres[number] = (pitch * (place as f64 - (members.len() - 1) as f64 / 2.0), top + height / 2.0);
            }
            top += height + ROW_GAP + 3.0 * members.len().min(30) as f64;
        }
        centres
    }

    /// The graph below its title, and above the lines of its legend.
    pub(crate) fn picture(&self, title: &str, legend: &[&str]) -> Picture {
        let frames: Vec<Picture> = self.nodes.iter().map(Node::framed).collect();
        let rows = self.rows();
        let centres = self.centres(&frames, &rows);
        let mut graph = Picture::default();
        let mut labels = Picture::default();
        let is_outside = |number: usize, point: &Point| {
            let [across, down] = [
                (point.0 - centres[number].0) / (frames[number].size.0 / 2.0 + 2.0),
                (point.1 - centres[number].1) / (frames[number].size.1 / 2.0 + 2.0),
            ];
            if self.nodes[number].outline == Outline::Round {
                across.hypot(down) > 1.0
            } else {
                across.abs().max(down.abs()) > 1.0
            }
        };
        let is_near_another = |point: &Point, but: [usize; 2], gap: f64| {
            let is_near = |number: usize| {
                (point.0 - centres[number].0).abs() < frames[number].size.0 / 2.0 + gap
                    && (point.1 - centres[number].1).abs() < frames[number].size.1 / 2.0 + 8.0
            };
            (0..frames.len()).any(|number| is_near(number) && !but.contains(&number))
        };
        let mut taken = Vec::<(Point, f64)>::new();
        let mut reach = 0.0f64;
        for (from, node) in self.nodes.iter().enumerate() {
            for (index, edge) in node.edges.iter().enumerate() {
                let twins = node.edges[..index].iter().filter(|earlier| earlier.to == edge.to).count();
                // An edge bends no more than it must to pass the nodes in between.
                let straightest = if rows[edge.to] == rows[from] + 1 { 0.0 } else { 0.15 } + 0.2 * twins as f64;
                let crossings = |bend: &f64| {
                    curve(centres[from], centres[edge.to], *bend, 0.0)
                        .step_by(4)
                        .filter(|point| is_near_another(point, [from, edge.to], 10.0))
                        .count()
                };
                let bends =
                    [0.0, 0.2, 0.4, 0.6, 0.8].into_iter().flat_map(|more| [straightest + more, -straightest - more]);
                let bend = bends.min_by_key(crossings).filter(|_| from != edge.to).unwrap_or(straightest);
                let points: Vec<Point> = curve(centres[from], centres[edge.to], bend, frames[from].size.0)
                    .filter(|point| is_outside(from, point) && is_outside(edge.to, point))
                    .collect();
                let ([_, .., before, _, _, tip], colour) = (&points[..], if edge.is_doubled { BLUE } else { GREY })
                else {
                    continue;
                };
                let sparse: Vec<Point> = points
                    .iter()
                    .step_by(if bend == 0.0 && from != edge.to { points.len() } else { 6 })
                    .chain([before])
                    .copied()
                    .collect();
                graph.line(&sparse, colour, if edge.is_doubled { 4.5 } else { 1.2 });
                if edge.is_doubled {
                    graph.line(&sparse, WHITE, 1.7);
                }
                graph.arrowhead(*before, *tip, colour);
                // A label takes the first of some places along its edge that no other has.
                let width = width_of(&edge.label, LABEL);
                let places = [5, 3, 7, 4, 6, 2, 8].map(|tenths| points[points.len() * tenths / 10]);
                let is_free = |place: &&Point| {
                    taken.iter().all(|(other, own)| {
                        (other.0 - place.0).abs() > (own + width) / 2.0 || (other.1 - place.1).abs() > LABEL + 3.0
                    })
                };
                let mut clear = places.iter().filter(|place| !is_near_another(place, [usize::MAX; 2], width / 2.0));
                let place = *clear.clone().find(is_free).or(clear.next()).unwrap_or(&places[0]);
                taken.push((place, width));
                reach = points.iter().fold(reach, |reach, point| point.0.abs().max(reach));
                labels.rectangle((place.0 - width / 2.0, place.1 - 7.0), (width, 14.0), Paint::solid(WHITE));
                labels.text(place, &edge.label, LABEL, if edge.is_doubled { BLUE } else { INK });
            }
        }
        graph.shapes.append(&mut labels.shapes);
        frames.iter().zip(&centres).for_each(|(frame, centre)| {
            graph.place(frame, (centre.0 - frame.size.0 / 2.0, centre.1 - frame.size.1 / 2.0), 1.0)
        });
        let spans = taken.iter().map(|(place, width)| (*place, (width / 2.0 + 12.0, 16.0))).chain(
            centres.iter().zip(&frames).map(|(centre, frame)| (*centre, (frame.size.0 / 2.0, frame.size.1 / 2.0))),
        );
        let (reach, top) = spans.clone().fold((reach, 0.0f64), |(reach, top), (centre, half)| {
            (reach.max(centre.0.abs() + half.0), top.min(centre.1 - half.1))
        });
        graph.size = (reach + 24.0, spans.map(|(centre, half)| centre.1 + half.1).fold(0.0, f64::max) + 24.0);
        let mut picture = Picture { title: title.to_owned(), ..Picture::of_text(title, 16.0) };
        picture.place(&graph, (reach + 24.0, 36.0 - top), 1.0);
        legend.iter().for_each(|line| picture.append(&Picture::of_text(line, 10.0)));
        picture
    }
}

/// Points along an arc from `a` to `b` that bulges by `bend` times its length; along a loop if they are the same.
fn curve(a: Point, b: Point, bend: f64, width: f64) -> impl Iterator<Item = Point> {
    (0..=120).map(move |step| {
        let along = f64::from(step) / 120.0;
        let bulge = 2.0 * bend * along * (1.0 - along);
        let angle = std::f64::consts::TAU * along;
        let radius = width / 4.0 + 20.0 + 40.0 * bend;
        if a == b {
            return (a.0 + radius * (1.0 - angle.cos()), a.1 + 0.5 * radius * angle.sin());
        }
        (a.0 + along * (b.0 - a.0) + bulge * (b.1 - a.1), a.1 + along * (b.1 - a.1) - bulge * (b.0 - a.0))
    })
}
