//! Where on a position's picture each move can be pointed at.

use rustc_hash::FxHashSet;

use super::{Picture, Point, Shape, sketch};
use crate::{Error, Options, Position};

/// Each move costs a picture, so large ones get no targets.
const MOST_SHAPES: usize = 1500;

/// The centre of each shape that is not text, and a key that tells it from others.
fn marks(picture: &Picture) -> Vec<(Point, String)> {
    let centre = |shape: &Shape| match shape {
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

impl Position {
    /// The first `most` moves, each with its place on [`Position::picture`] if it has one of its own: the middle of what
    /// it adds to the picture, or else the first thing that it removes.
    pub fn targets(&self, most: usize, options: &Options) -> Result<Vec<(String, Option<(f64, f64)>)>, Error> {
        let before = marks(&sketch(self, true, &options.budget)?);
        let mut targets = Vec::new();
        for (spelling, next) in self.first_moves(most, &options.budget)? {
            let after = (self.single().is_some() && before.len() <= MOST_SHAPES)
                .then(|| sketch(&next, true, &options.budget))
                .transpose()?;
            targets.push((
                spelling,
                after.as_ref().map(marks).and_then(|after| {
                    let added = only_in(&after, &before);
                    if added.is_empty() { only_in(&before, &after).first().copied() } else { Some(mean(&added)) }
                }),
            ));
        }
        let places: Vec<Point> = targets.iter().filter_map(|(_, target)| *target).collect();
        let is_alone =
            |own: &Point| places.iter().filter(|other| (other.0 - own.0).hypot(other.1 - own.1) < 8.0).count() == 1;
        Ok(targets.into_iter().map(|(spelling, target)| (spelling, target.filter(is_alone))).collect())
    }
}
