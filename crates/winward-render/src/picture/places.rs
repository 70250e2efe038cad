//! The things in a picture that moves change: cells, coins, vertices, lines.

use super::{Picture, Point};

/// The edge of something that can be pointed at.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outline {
    Polygon(Vec<Point>),
    Circle(Point, f64),
}

impl Outline {
    pub(super) fn between((left, top): Point, (right, bottom): Point) -> Self {
        Self::Polygon(vec![(left, top), (right, top), (right, bottom), (left, bottom)])
    }

    pub(super) fn square((x, y): Point, side: f64) -> Self {
        Self::between((x - side / 2.0, y - side / 2.0), (x + side / 2.0, y + side / 2.0))
    }

    /// A rhombus with the line from `from` to `to` as its long diagonal, and `middle` as the middle of its short one.
    pub(super) fn along(from: Point, middle: Point, to: Point, width: f64) -> Self {
        let scale = width / 2.0 / (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
        let (across, down) = (scale * (from.1 - to.1), scale * (to.0 - from.0));
        Self::Polygon(vec![from, (middle.0 + across, middle.1 + down), to, (middle.0 - across, middle.1 - down)])
    }

    /// The top left and the bottom right corner of the least box around all of `outlines`.
    pub(super) fn bounds<'a>(outlines: impl IntoIterator<Item = &'a Self>) -> (Point, Point) {
        let corners = outlines.into_iter().flat_map(|outline| match outline {
            Self::Polygon(corners) => corners.clone(),
            &Self::Circle((x, y), radius) => vec![(x - radius, y - radius), (x + radius, y + radius)],
        });
        let nothing = ((f64::INFINITY, f64::INFINITY), (f64::NEG_INFINITY, f64::NEG_INFINITY));
        corners.fold(nothing, |(low, high), (x, y)| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))))
    }

    /// That box.
    pub(super) fn around<'a>(outlines: impl IntoIterator<Item = &'a Self>) -> Self {
        let (low, high) = Self::bounds(outlines);
        Self::between(low, high)
    }

    pub(super) fn centre(&self) -> Point {
        let (low, high) = Self::bounds([self]);
        ((low.0 + high.0) / 2.0, (low.1 + high.1) / 2.0)
    }

    /// As the data of an SVG path.
    pub(super) fn path(&self) -> String {
        match self {
            Self::Polygon(corners) => {
                let corners: Vec<String> = corners.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
                format!("M{}Z", corners.join(" "))
            }
            Self::Circle((x, y), radius) => {
                let half = |across: f64| format!("a{radius:.1},{radius:.1} 0 1 0 {across:.1},0");
                format!("M{:.1},{y:.1}{}{}Z", x - radius, half(2.0 * radius), half(-2.0 * radius))
            }
        }
    }
}

/// What sort of thing a place is, which decides where a move that changes it is pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A cell for a piece. Its key is its row and its column.
    Cell,
    /// The same, where a piece covers several.
    Tile,
    /// The same, where all beyond a cell go with it.
    Chocolate,
    /// The size of the heap that its key begins with.
    Heap,
    /// One coin of such a heap. It comes and goes with the size.
    Coin,
    /// Somewhere for tokens to stand. Its content has a bit for each that does.
    Seat,
    /// A vertex, an edge or a coin that the rules know by this index.
    Item(usize),
    /// A line between two dots.
    Line,
}

/// Tells a place from the others of its part, and is the same in each position that has the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    /// Which of the part's drawings has it.
    pub(super) drawing: usize,
    pub(super) is_coin: bool,
    pub(super) key: [i64; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(super) kind: Kind,
    /// The index of the part of the sum.
    pub(super) part: usize,
    pub(super) identity: Identity,
    /// 0 where it is empty, as it is in a position that does not have the place.
    pub(super) content: i64,
    /// What the picture calls it, if anything.
    pub(super) label: String,
    pub(super) outline: Outline,
}

impl Place {
    pub(super) fn moved(&self, corner: Point, scale: f64) -> Self {
        let moved = |&(x, y): &Point| (corner.0 + scale * x, corner.1 + scale * y);
        let outline = match &self.outline {
            Outline::Polygon(corners) => Outline::Polygon(corners.iter().map(moved).collect()),
            Outline::Circle(centre, radius) => Outline::Circle(moved(centre), scale * radius),
        };
        Self { outline, label: self.label.clone(), ..*self }
    }

    pub(super) fn row(&self) -> i64 {
        self.identity.key[0]
    }

    pub(super) fn column(&self) -> i64 {
        self.identity.key[1]
    }
}

impl Picture {
    /// Adds a place, whose `key` has up to four numbers.
    pub(super) fn offer(&mut self, kind: Kind, key: &[i64], content: i64, label: String, outline: Outline) {
        let key = std::array::from_fn(|index| key.get(index).copied().unwrap_or(0));
        let identity = Identity { drawing: 0, is_coin: kind == Kind::Coin, key };
        self.places.push(Place { kind, part: 0, identity, content, label, outline });
    }
}

/// Each letter of `alphabet`, then each pair of them and so on, as the columns of a spreadsheet are counted.
pub(super) fn lettered(index: usize, alphabet: &[u8]) -> String {
    let earlier = (index / alphabet.len()).checked_sub(1).map(|rest| lettered(rest, alphabet)).unwrap_or_default();
    format!("{earlier}{}", char::from(alphabet[index % alphabet.len()]))
}

pub(super) fn column_letters(column: usize) -> String {
    lettered(column, b"abcdefghijklmnopqrstuvwxyz")
}

/// `b3` for row 2 and column 1.
pub(super) fn cell_label(row: usize, column: usize) -> String {
    format!("{}{}", column_letters(column), row + 1)
}
