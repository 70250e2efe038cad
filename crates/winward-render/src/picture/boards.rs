//! Boards of square or hexagonal cells.

use std::f64::consts::TAU;

use winward_lang::tree::Style;

use super::places::{Kind, Outline, cell_label, column_letters};
use super::{BLUE, Colour, GREY, INK, ORANGE, PALE, Paint, Picture, Point, SNOW, Shape, WHITE};

/// The width of a cell.
pub(super) const CELL: f64 = 32.0;
/// Anything with more cells or coins than this is written out instead.
pub(super) const MOST_CELLS: i64 = 4096;
const LABEL: f64 = 12.0;
const BROWN: Colour = 0x8a5a33;

pub(super) type Rows = Vec<Vec<i64>>;

/// What the entries 1 and 2 of a grid stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entries {
    Pieces,
    Numbers,
}

/// Each row, column and entry.
fn cells(rows: &Rows) -> impl Iterator<Item = (usize, usize, i64)> {
    rows.iter().enumerate().flat_map(|(r, row)| row.iter().enumerate().map(move |(c, &entry)| (r, c, entry)))
}

fn column_count(rows: &Rows) -> usize {
    rows.iter().map(Vec::len).max().unwrap_or(0)
}

pub(super) fn colour(player: i64) -> Colour {
    if player == 1 { BLUE } else { ORANGE }
}

impl Picture {
    /// A player's piece: a cross or a nought, so that the two differ in form as well as in colour.
    pub(super) fn piece(&mut self, (x, y): Point, player: i64) {
        let reach = 0.27 * CELL;
        if player == 1 {
            self.line(&[(x - reach, y - reach), (x + reach, y + reach)], BLUE, 4.0);
            self.line(&[(x - reach, y + reach), (x + reach, y - reach)], BLUE, 4.0);
        } else {
            self.circle((x, y), reach, Paint::line(ORANGE, 4.0));
        }
    }
}

/// The centre of a cell of [`squares`].
pub(super) fn square_centre(r: usize, c: usize, with_labels: bool) -> Point {
    let margin = if with_labels { 22.0 } else { 2.0 };
    (margin + CELL * (c as f64 + 0.5), margin + CELL * (r as f64 + 0.5))
}

/// The same for [`hexagons`].
pub(super) fn hexagon_centre(r: usize, c: usize, with_labels: bool) -> Point {
    let margin = if with_labels { 24.0 } else { 4.0 };
    (margin + CELL * (c as f64 + 0.5 + r as f64 / 2.0), margin + CELL / 3f64.sqrt() * (1.0 + 1.5 * r as f64))
}

/// The ends of the link that `owner` has or could have at a cell with this centre: the two posts beside it that are hers.
pub(super) fn link_ends(rows: &Rows, (r, c): (usize, usize), (x, y): Point, owner: i64) -> [Point; 2] {
    let is_across = c > 0 && rows[r][c - 1] == owner;
    if is_across { [(x - CELL, y), (x + CELL, y)] } else { [(x, y - CELL), (x, y + CELL)] }
}

/// A board in the style `grid`, `dominoes` or `links`.
pub(super) fn squares(rows: &Rows, style: Style, entries: Entries, with_labels: bool) -> Picture {
    let cols = column_count(rows);
    let centre = |r: usize, c: usize| square_centre(r, c, with_labels);
    let (right, bottom) = centre(rows.len(), cols);
    let mut picture = Picture::new(right - CELL / 2.0 + 2.0, bottom - CELL / 2.0 + 2.0);
    for (r, c, entry) in cells(rows) {
        let (x, y) = centre(r, c);
        if style != Style::Links {
            picture.square((x, y), CELL, Paint::outlined(WHITE, GREY));
        }
        let kind = if style == Style::Dominoes { Kind::Tile } else { Kind::Cell };
        let label = if rows.len() == 1 { column_letters(c) } else { cell_label(r, c) };
        picture.offer(kind, &[r as i64, c as i64], entry, label, Outline::square((x, y), CELL));
        match (style, entry) {
            (_, 0) => {}
            (Style::Dominoes, _) => picture.square((x, y), CELL - 2.0, Paint::solid(colour(entry))),
            // Links and dots alternate.
            (Style::Links, _) if (r + c) % 2 == 0 => {
                picture.line(&link_ends(rows, (r, c), (x, y), entry), colour(entry), 5.0)
            }
            (Style::Links, 1) => picture.circle((x, y), 7.0, Paint::solid(BLUE)),
            (Style::Links, _) => picture.circle((x, y), 7.0, Paint { fill: Some(WHITE), ..Paint::line(ORANGE, 3.0) }),
            (_, 1 | 2) if entries == Entries::Pieces => picture.piece((x, y), entry),
            _ => {
                let size_that_fits = 1.5 * CELL / entry.to_string().len() as f64;
                picture.text((x, y), entry, size_that_fits.min(15.0), INK);
            }
        }
    }
    if with_labels {
        label(&mut picture, if rows.len() == 1 { 0 } else { rows.len() }, cols, centre);
    }
    picture
}

/// Writes letters along the top, and numbers down the left side.
fn label(picture: &mut Picture, rows: usize, cols: usize, centre: impl Fn(usize, usize) -> Point) {
    for c in 0..cols {
        picture.text((centre(0, c).0, 10.0), column_letters(c), LABEL, INK);
    }
    for r in 0..rows {
        picture.text((10.0, centre(r, 0).1), r + 1, LABEL, INK);
    }
}

/// A rhombus of hexagons, whose top and bottom have the colour of `downward_player`.
pub(super) fn hexagons(rows: &Rows, downward_player: i64, with_labels: bool) -> Picture {
    let radius = CELL / 3f64.sqrt();
    let cols = column_count(rows);
    let centre = |r: usize, c: usize| hexagon_centre(r, c, with_labels);
    // Corners are numbered clockwise from the top.
    let corners = |(x, y): Point, first: usize, count: usize| -> Vec<Point> {
        let angles = (first..first + count).map(|number| TAU * number as f64 / 6.0);
        angles.map(|angle| (x + radius * angle.sin(), y - radius * angle.cos())).collect()
    };
    let width = centre(rows.len(), cols).0 - CELL / 2.0;
    let height = centre(rows.len(), 0).1 - radius / 2.0 + 4.0;
    let mut picture = Picture::new(width, height);
    // The sides are drawn last, so that no cell covers them.
    let mut sides = Picture::default();
    let across_player = 3 - downward_player;
    for (r, c, entry) in cells(rows) {
        picture.shapes.push(Shape::Path(corners(centre(r, c), 0, 6), true, Paint::outlined(PALE, GREY)));
        let outline = Outline::Polygon(corners(centre(r, c), 0, 6));
        picture.offer(Kind::Cell, &[r as i64, c as i64], entry, cell_label(r, c), outline);
        if entry != 0 {
            picture.piece(centre(r, c), entry);
        }
        let borders = [
            (r == 0, 5, downward_player),
            (r + 1 == rows.len(), 2, downward_player),
            (c == 0, 3, across_player),
            (c + 1 == cols, 0, across_player),
        ];
        for (is_on_side, first_corner, player) in borders {
            if is_on_side {
                sides.line(&corners(centre(r, c), first_corner, 3), colour(player), 4.0);
            }
        }
    }
    picture.place(&sides, (0.0, 0.0), 1.0);
    if with_labels {
        for c in 0..cols {
            picture.text((centre(0, c).0, 10.0), column_letters(c), LABEL, INK);
        }
        for r in 0..rows.len() {
            let (x, y) = centre(r, 0);
            picture.text((x - 30.0, y), r + 1, LABEL, INK);
        }
    }
    picture
}

/// A bar with this many squares left in each row. The first square is the poisoned one.
pub(super) fn chocolate(lengths: &[i64], with_labels: bool) -> Option<Picture> {
    let longest = *lengths.iter().max()?;
    if longest.saturating_mul(lengths.len() as i64) > MOST_CELLS {
        return None;
    }
    let cols = longest.max(1) as usize;
    let centre = |r: usize, c: usize| square_centre(r, c, with_labels);
    let (right, bottom) = centre(lengths.len(), cols);
    let mut picture = Picture::new(right - CELL / 2.0 + 2.0, bottom - CELL / 2.0 + 2.0);
    for (r, &length) in lengths.iter().enumerate() {
        for c in 0..length.max(0) as usize {
            picture.square(centre(r, c), CELL - 2.0, Paint::outlined(BROWN, INK));
            let outline = Outline::square(centre(r, c), CELL);
            picture.offer(Kind::Chocolate, &[r as i64, c as i64], 1, cell_label(r, c), outline);
        }
    }
    picture.text(centre(0, 0), "x", 22.0, SNOW);
    if with_labels {
        label(&mut picture, lengths.len(), cols, centre);
    }
    Some(picture)
}

/// Dots, with the lines between them that are not 0. A box with all four sides is shaded.
pub(super) fn boxes(across: &Rows, down: &Rows, with_labels: bool) -> Picture {
    const SIDE: f64 = 44.0;
    const MARGIN: f64 = 12.0;
    let corner = if with_labels { 32.0 } else { MARGIN };
    let dot = |r: usize, c: usize| (corner + SIDE * c as f64, corner + SIDE * r as f64);
    let rows = across.len().max(down.len() + 1);
    let cols = column_count(down).max(column_count(across) + 1);
    let (right, bottom) = dot(rows - 1, cols - 1);
    let mut picture = Picture::new(right + MARGIN, bottom + MARGIN);
    let is_drawn =
        |lines: &Rows, r: usize, c: usize| lines.get(r).and_then(|row| row.get(c)).is_some_and(|&line| line != 0);
    for (r, c, _) in cells(across).filter(|&(.., line)| line != 0) {
        if is_drawn(across, r + 1, c) && is_drawn(down, r, c) && is_drawn(down, r, c + 1) {
            picture.rectangle(dot(r, c), (SIDE, SIDE), Paint::solid(PALE));
        }
    }
    for (lines, (below, beside)) in [(across, (0, 1)), (down, (1, 0))] {
        for (r, c, line) in cells(lines) {
            let (from, to) = (dot(r, c), dot(r + below, c + beside));
            if line != 0 {
                picture.line(&[from, to], colour(line), 4.0);
            }
            let outline = Outline::along(from, ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0), to, 2.0 * MARGIN);
            let ends = format!("{}–{}", cell_label(r, c), cell_label(r + below, c + beside));
            picture.offer(Kind::Line, &[r as i64, c as i64, below as i64], line, ends, outline);
        }
    }
    for (r, c) in (0..rows).flat_map(|r| (0..cols).map(move |c| (r, c))) {
        picture.circle(dot(r, c), 4.0, Paint::solid(INK));
    }
    if with_labels {
        label(&mut picture, rows, cols, dot);
    }
    picture
}
