//! Lays a game graph out in rows, with moves leading downwards wherever no cycle prevents it.

use super::{Node, Tree};
use crate::picture::{BLUE, GREY, INK, Paint, Point, Shape, WHITE, width_of};
use crate::{Outcome, Picture};

const LABEL: f64 = 11.0;
/// The most that a position's picture may measure.
const LARGEST_SKETCH: f64 = 110.0;
const ROW_GAP: f64 = 76.0;

impl Node {
    /// The position with its outline: an ellipse if it is won and a box if it is lost.
    fn framed(&self) -> Picture {
        let (plain, mut inner) = (self.position.numbers_alone(), Picture::default());
        let largest = if plain.is_some() || self.sketch.shapes.iter().all(|shape| matches!(shape, Shape::Text(..))) {
            1.0
        } else {
            0.6
        };
        let sketch = plain.map_or_else(|| self.sketch.clone(), |numbers| Picture::of_text(&numbers, 16.0));
        inner.place(&sketch, (0.0, 0.0), (LARGEST_SKETCH / sketch.size.0.max(sketch.size.1)).clamp(0.5, largest));
        let note = self.footnote().map(|note| Picture::of_text(&note, 10.0)).unwrap_or_default();
        let content = (inner.size.0.max(note.size.0).max(24.0), inner.size.1 + note.size.1);
        let stretch = if self.outcome == Some(Outcome::Win) && content.1 > 30.0 { 1.36 } else { 1.0 };
        let size = (stretch * content.0 + 12.0, stretch * content.1 + 12.0);
        let (mut picture, centre, paint) = (
            Picture::new(size.0, size.1),
            (size.0 / 2.0, size.1 / 2.0),
            Paint { fill: Some(WHITE), ..Paint::line(INK, 1.5) },
        );
        match self.outcome {
            Some(Outcome::Win) => picture.shapes.push(Shape::Ellipse(centre, centre, paint)),
            Some(Outcome::Lose) => picture.rectangle((0.0, 0.0), size, paint),
            _ => picture.rectangle((0.0, 0.0), size, Paint::solid(WHITE)),
        }
        picture.place(&inner, (centre.0 - inner.size.0 / 2.0, centre.1 - content.1 / 2.0), 1.0);
        picture.place(&note, (centre.0 - note.size.0 / 2.0, centre.1 + content.1 / 2.0 - note.size.1), 1.0);
        picture
    }
}

impl Tree {
    /// Each position's row: the longest way to it, leaving out the moves that close a cycle. Where that would only make
    /// one long chain, the shortest way serves better.
    fn rows(&self) -> Vec<usize> {
        fn finish(tree: &Tree, number: usize, is_seen: &mut [bool], order: &mut Vec<usize>) {
            if !std::mem::replace(&mut is_seen[number], true) {
                tree.nodes[number].edges.iter().for_each(|edge| finish(tree, edge.to, is_seen, order));
                order.push(number);
            }
        }
        let (count, mut order) = (self.nodes.len(), Vec::new());
        finish(self, 0, &mut vec![false; count], &mut order);
        let (mut longest, mut shortest, mut is_done) = (vec![0; count], vec![usize::MAX; count], vec![false; count]);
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

    /// The centre of each position. Within a row, each lies near the middle of those above it that lead to it.
    fn centres(&self, frames: &[Picture], rows: &[usize]) -> Vec<Point> {
        let label = self
            .nodes
            .iter()
            .flat_map(|node| &node.edges)
            .map(|edge| width_of(&edge.spelling, LABEL))
            .fold(0.0, f64::max);
        let pitch = frames.iter().map(|frame| frame.size.0 + 24.0).fold(2.0 * label + 16.0, f64::max);
        let (mut centres, mut top) = (vec![(0.0, 0.0); frames.len()], 0.0);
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

    /// The graph with won positions circled, lost ones boxed, drawn ones plain, and the best moves doubled.
    pub fn picture(&self) -> Picture {
        let (frames, rows): (Vec<Picture>, _) = (self.nodes.iter().map(Node::framed).collect(), self.rows());
        let (centres, mut graph, mut labels) = (self.centres(&frames, &rows), Picture::default(), Picture::default());
        let is_outside = |number: usize, point: &Point| {
            let [across, down] = [
                (point.0 - centres[number].0) / (frames[number].size.0 / 2.0 + 2.0),
                (point.1 - centres[number].1) / (frames[number].size.1 / 2.0 + 2.0),
            ];
            if self.nodes[number].outcome == Some(Outcome::Win) {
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
        let (mut taken, mut reach) = (Vec::<(Point, f64)>::new(), 0.0f64);
        for (from, node) in self.nodes.iter().enumerate() {
            for (index, edge) in node.edges.iter().enumerate() {
                let twins = node.edges[..index].iter().filter(|earlier| earlier.to == edge.to).count();
                // A move bends no more than it must to pass the positions in between.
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
                let ([_, .., before, _, _, tip], colour) = (&points[..], if edge.is_best { BLUE } else { GREY }) else {
                    continue;
                };
                let sparse: Vec<Point> = points
                    .iter()
                    .step_by(if bend == 0.0 && from != edge.to { points.len() } else { 6 })
                    .chain([before])
                    .copied()
                    .collect();
                graph.line(&sparse, colour, if edge.is_best { 4.5 } else { 1.2 });
                if edge.is_best {
                    graph.line(&sparse, WHITE, 1.7);
                }
                graph.arrowhead(*before, *tip, colour);
                // A label takes the first of some places along its move that no other has.
                let width = width_of(&edge.spelling, LABEL);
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
                labels.text(place, &edge.spelling, LABEL, if edge.is_best { BLUE } else { INK });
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
        let title = self.nodes[0].position.rules().title().to_owned();
        let mut picture = Picture { title: title.clone(), ..Picture::of_text(&title, 16.0) };
        picture.place(&graph, (reach + 24.0, 36.0 - top), 1.0);
        picture.append(&Picture::of_text(
            "For the player to move: circled wins, boxed loses, plain draws. Best moves are doubled.",
            10.0,
        ));
        picture
    }
}

/// Points along an arc from `a` to `b` that bulges by `bend` times its length; along a loop if they are the same.
fn curve(a: Point, b: Point, bend: f64, width: f64) -> impl Iterator<Item = Point> {
    (0..=120).map(move |step| {
        let along = f64::from(step) / 120.0;
        let (bulge, angle, radius) =
            (2.0 * bend * along * (1.0 - along), std::f64::consts::TAU * along, width / 4.0 + 20.0 + 40.0 * bend);
        if a == b {
            return (a.0 + radius * (1.0 - angle.cos()), a.1 + 0.5 * radius * angle.sin());
        }
        (a.0 + along * (b.0 - a.0) + bulge * (b.1 - a.1), a.1 + along * (b.1 - a.1) - bulge * (b.0 - a.0))
    })
}
