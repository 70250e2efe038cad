//! Pictures as data, which become SVG or TikZ.

mod boards;
mod calendar;
pub(crate) mod graph;
pub(crate) mod marked;
mod objects;
mod places;
mod playing;
mod position;
mod svg;
mod tikz;
mod touch;
mod vertices;

use self::places::Place;
pub use self::playing::{Board, Control, Spot, Step};
pub use self::position::{of_position, sketch};
pub(crate) use self::svg::escape as escape_xml;
pub(crate) use self::tikz::{escape as escape_tex, latex_file};

/// Across and down from the top left corner, in pixels.
pub(crate) type Point = (f64, f64);

/// Red, green and blue. The hues are those of Okabe and Ito, which colour-blind readers can tell apart; they also differ
/// in lightness, for print.
pub(crate) type Colour = u32;

pub(crate) const INK: Colour = 0x222222;
pub(crate) const GREY: Colour = 0x999999;
pub(crate) const PALE: Colour = 0xf2f2f2;
pub(crate) const WHITE: Colour = 0xffffff;
/// For writing on a coloured shape. A dark page swaps ink and white, and leaves these two alone.
pub(crate) const BLACK: Colour = 0x000000;
pub(crate) const SNOW: Colour = 0xfefefe;
pub(crate) const BLUE: Colour = 0x0072b2;
pub(crate) const ORANGE: Colour = 0xe69f00;
pub(crate) const GREEN: Colour = 0x009e73;
pub(crate) const RED: Colour = 0xd55e00;

/// How a shape is filled and outlined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub(crate) fill: Option<Colour>,
    pub(crate) stroke: Option<(Colour, f64)>,
}

impl Paint {
    pub(crate) fn solid(colour: Colour) -> Self {
        Self { fill: Some(colour), stroke: None }
    }

    pub(crate) fn line(colour: Colour, width: f64) -> Self {
        Self { fill: None, stroke: Some((colour, width)) }
    }

    pub(crate) fn outlined(fill: Colour, stroke: Colour) -> Self {
        Self { fill: Some(fill), stroke: Some((stroke, 1.0)) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Its corners, and whether it is closed.
    Path(Vec<Point>, bool, Paint),
    /// Its centre and its two radii.
    Ellipse(Point, Point, Paint),
    /// Centred on the point, with a size and a colour.
    Text(Point, String, f64, Colour),
}

/// A drawing of a position, a game graph or a table.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub(crate) title: String,
    pub(crate) size: Point,
    pub(crate) shapes: Vec<Shape>,
    /// What moves can change. Only a position that is drawn with its labels has any.
    pub(crate) places: Vec<Place>,
}

/// About how wide `text` is at this size.
pub(crate) fn width_of(text: &str, size: f64) -> f64 {
    0.6 * size * text.chars().count() as f64
}

impl Picture {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { size: (width, height), ..Self::default() }
    }

    pub(crate) fn line(&mut self, points: &[Point], colour: Colour, width: f64) {
        self.shapes.push(Shape::Path(points.to_vec(), false, Paint::line(colour, width)));
    }

    pub(crate) fn rectangle(&mut self, (x, y): Point, (width, height): Point, paint: Paint) {
        let corners = vec![(x, y), (x + width, y), (x + width, y + height), (x, y + height)];
        self.shapes.push(Shape::Path(corners, true, paint));
    }

    pub(crate) fn square(&mut self, centre: Point, side: f64, paint: Paint) {
        self.rectangle((centre.0 - side / 2.0, centre.1 - side / 2.0), (side, side), paint);
    }

    pub(crate) fn circle(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.shapes.push(Shape::Ellipse(centre, (radius, radius), paint));
    }

    pub(crate) fn text(&mut self, centre: Point, text: impl ToString, size: f64, colour: Colour) {
        self.shapes.push(Shape::Text(centre, text.to_string(), size, colour));
    }

    /// An arrow's head at `tip`, pointing away from `from`.
    pub(crate) fn arrowhead(&mut self, from: Point, tip: Point, colour: Colour) {
        let angle = (tip.1 - from.1).atan2(tip.0 - from.0);
        let barb = |turn: f64| (tip.0 - 10.0 * (angle + turn).cos(), tip.1 - 10.0 * (angle + turn).sin());
        self.shapes.push(Shape::Path(vec![tip, barb(0.4), barb(-0.4)], true, Paint::solid(colour)));
    }

    /// Draws `other`, scaled, with its top left corner at `corner`. This picture grows to hold it.
    pub(crate) fn place(&mut self, other: &Self, corner: Point, scale: f64) {
        let moved = |&(x, y): &Point| (corner.0 + scale * x, corner.1 + scale * y);
        let thinned =
            |paint: &Paint| Paint { stroke: paint.stroke.map(|(colour, width)| (colour, scale * width)), ..*paint };
        self.shapes.extend(other.shapes.iter().map(|shape| match shape {
            Shape::Path(points, is_closed, paint) => {
                Shape::Path(points.iter().map(moved).collect(), *is_closed, thinned(paint))
            }
            Shape::Ellipse(centre, radii, paint) => {
                Shape::Ellipse(moved(centre), (scale * radii.0, scale * radii.1), thinned(paint))
            }
            Shape::Text(centre, text, size, colour) => Shape::Text(moved(centre), text.clone(), scale * size, *colour),
        }));
        self.places.extend(other.places.iter().map(|place| place.moved(corner, scale)));
        self.size = (self.size.0.max(moved(&other.size).0), self.size.1.max(moved(&other.size).1));
    }

    /// Draws `other` below all that is here.
    pub(crate) fn append(&mut self, other: &Self) {
        self.place(other, (0.0, self.size.1), 1.0);
    }

    pub(crate) fn of_text(text: &str, size: f64) -> Self {
        let mut picture = Self::new(width_of(text, size) + 8.0, 1.5 * size);
        picture.text((picture.size.0 / 2.0, 0.75 * size), text, size, INK);
        picture
    }
}
