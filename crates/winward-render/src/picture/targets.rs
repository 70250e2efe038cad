//! Where on a position's picture each move can be pointed at.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use winward_answer::{Move, Position};
use winward_core::Budget;
use winward_lang::Error;

use super::{PALE, Paint, Picture, Point, Shape, sketch};

/// Each move costs a picture, so large ones get no targets.
const MOST_SHAPES: usize = 1500;
/// In pixels. A finger cannot tell targets apart that are closer.
const NEAREST_TARGETS: f64 = 8.0;

/// The centre of each shape that is neither text nor a pale shade, and a key that tells it from others.
fn marks(picture: &Picture) -> Vec<(Point, String)> {
    let centre = |shape: &Shape| match shape {
        Shape::Path(.., Paint { fill: Some(PALE), stroke: None }) => None,
        Shape::Path(points, ..) => Some(mean(points)),
        Shape::Ellipse(centre, ..) => Some(*centre),
        Shape::Text(..) => None,
    };
    picture.shapes.iter().filter_map(|shape| Some((centre(shape)?, format!("{shape:?}")))).collect()
}

fn mean(points: &[Point]) -> Point {
    points
        .iter()
        .fold((0.0, 0.0), |sum, point| (sum.0 + point.0 / points.len() as f64, sum.1 + point.1 / points.len() as f64))
}

/// The centres of the marks in `these` that `others` lack.
fn only_in(these: &[(Point, String)], others: &[(Point, String)]) -> Vec<Point> {
    let others: FxHashSet<&String> = others.iter().map(|(_, key)| key).collect();
    these.iter().filter(|(_, key)| !others.contains(key)).map(|(centre, _)| *centre).collect()
}

/// The first `most` moves, each with its place on the position's picture if it has one of its own: the middle of what it
/// adds to the picture, or else the first thing that it removes.
pub fn targets(position: &Position, most: usize, budget: &Budget) -> Result<Vec<(Move, Option<(f64, f64)>)>, Error> {
    let before = marks(&sketch(position, true, budget)?);
    let has_targets = position.single().is_some() && before.len() <= MOST_SHAPES;
    let mut targets = Vec::new();
    if most > 0 {
        position.each_move(budget, |made, next| {
            let target = if has_targets { change(&before, &marks(&sketch(&next, true, budget)?)) } else { None };
            targets.push((made, target));
            Ok::<_, Error>(if targets.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
    }
    let places: Vec<Point> = targets.iter().filter_map(|(_, target)| *target).collect();
    let is_alone = |own: &Point| {
        let near = places.iter().filter(|other| (other.0 - own.0).hypot(other.1 - own.1) < NEAREST_TARGETS);
        near.count() == 1
    };
    Ok(targets.into_iter().map(|(made, target)| (made, target.filter(is_alone))).collect())
}

fn change(before: &[(Point, String)], after: &[(Point, String)]) -> Option<Point> {
    let added = only_in(after, before);
    if added.is_empty() { only_in(before, after).first().copied() } else { Some(mean(&added)) }
}
