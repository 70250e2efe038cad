//! Positions that are no board: heaps and rows of coins, a clock, a race track, a graph and stalks.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::ops::Range;

use super::boards::Rows;
use super::places::{Kind, Outline, column_letters};
use super::{BLACK, BLUE, GREEN, GREY, INK, ORANGE, PALE, Paint, Picture, Point, RED, WHITE, width_of};

const TEXT: f64 = 15.0;

/// The coins of each heap, after its size. Of a large heap only the last are drawn, since those are taken first.
/// `with_labels`, several heaps are called A, B and so on, and each may fill some lines.
pub(super) fn heaps(sizes: &[i64], with_labels: bool) -> Option<Picture> {
    const MOST_HEAPS: usize = 40;
    const IN_A_LINE: i64 = 20;
    const COIN: f64 = 20.0;
    const LINE: f64 = 22.0;
    /// After every five coins, and between heaps.
    const GAP: f64 = 4.0;
    if !(1..=MOST_HEAPS).contains(&sizes.len()) {
        return None;
    }
    let most_coins = if with_labels { 5 * IN_A_LINE } else { IN_A_LINE };
    let has_letters = with_labels && sizes.len() > 1;
    let letter_width = if has_letters { 18.0 } else { 0.0 };
    let size_width = sizes.iter().map(|size| width_of(&size.to_string(), TEXT)).fold(28.0, f64::max) + 6.0;
    let left = letter_width + size_width;
    let mut picture = Picture::new(left, 0.0);
    for (heap, &size) in sizes.iter().enumerate() {
        let y = picture.size.1 + (LINE + GAP) / 2.0;
        let centre = |slot: i64| {
            let (line, place) = (slot / IN_A_LINE, slot % IN_A_LINE);
            (left + COIN * (place as f64 + 0.5) + GAP * (place / 5) as f64, y + LINE * line as f64)
        };
        let letter = if has_letters { column_letters(heap).to_uppercase() } else { String::new() };
        if has_letters {
            picture.text((letter_width / 2.0 + 2.0, y), &letter, 12.0, GREY);
        }
        let size_centre = (letter_width + size_width / 2.0, y);
        picture.text(size_centre, size, TEXT, INK);
        picture.offer(Kind::Heap, &[heap as i64], size, letter, Outline::Circle((0.0, y), 0.0));
        let hidden = if size > most_coins { size - IN_A_LINE } else { 0 };
        let slots = size.max(0) - hidden;
        for slot in 0..slots {
            if hidden > 0 && slot == 0 {
                picture.text(centre(slot), "…", TEXT, INK);
                continue;
            }
            picture.circle(centre(slot), 8.0, Paint::outlined(ORANGE, INK));
            let outline = Outline::Circle(centre(slot), COIN / 2.0);
            picture.offer(Kind::Coin, &[heap as i64, hidden + slot], 1, String::new(), outline);
        }
        let right = if slots > 0 { centre(slots.min(IN_A_LINE) - 1).0 + COIN / 2.0 + GAP } else { left };
        picture.size = (picture.size.0.max(right), centre((slots - 1).max(0)).1 + (LINE + GAP) / 2.0);
    }
    Some(picture)
}

/// A row of coins with their values. Only those at the places `left` are still there, and each keeps its place.
pub(super) fn coins(values: &[i64], left: Range<i64>) -> Option<Picture> {
    const MOST_COINS: usize = 100;
    const IN_A_LINE: usize = 20;
    const STEP: f64 = 38.0;
    if values.len() > MOST_COINS {
        return None;
    }
    let width = STEP * values.len().clamp(1, IN_A_LINE) as f64;
    let mut picture = Picture::new(width, STEP * values.len().div_ceil(IN_A_LINE).max(1) as f64);
    for (place, value) in values.iter().enumerate().filter(|(place, _)| left.contains(&(*place as i64))) {
        let centre = (STEP * ((place % IN_A_LINE) as f64 + 0.5), STEP * ((place / IN_A_LINE) as f64 + 0.5));
        let size_that_fits = 1.2 * STEP / value.to_string().len() as f64;
        picture.circle(centre, 0.45 * STEP, Paint::outlined(ORANGE, INK));
        picture.text(centre, value, size_that_fits.min(TEXT), BLACK);
        // It is odd, so that a coin worth nothing is still there.
        let content = value.wrapping_mul(2) | 1;
        picture.offer(Kind::Item(place), &[place as i64], content, String::new(), Outline::Circle(centre, STEP / 2.0));
    }
    Some(picture)
}

/// The point that lies `turn` of a whole turn clockwise from the top of a circle round (`middle`, `middle`).
fn on_circle(middle: f64, radius: f64, turn: f64) -> Point {
    (middle + radius * (TAU * turn).sin(), middle - radius * (TAU * turn).cos())
}

pub(super) fn clock(hour: i64) -> Picture {
    const MIDDLE: f64 = 70.0;
    let centre = (MIDDLE, MIDDLE);
    let turn = (hour % 12) as f64 / 12.0;
    let mut picture = Picture::new(2.0 * MIDDLE, 2.0 * MIDDLE);
    picture.circle(centre, MIDDLE - 3.0, Paint::outlined(WHITE, INK));
    for numeral in 1..=12 {
        let place = on_circle(MIDDLE, 54.0, numeral as f64 / 12.0);
        picture.text(place, numeral, TEXT, INK);
        let has_hand = (hour.rem_euclid(12) == numeral % 12).into();
        picture.offer(Kind::Seat, &[numeral], has_hand, String::new(), Outline::Circle(place, 12.0));
    }
    picture.line(&[centre, on_circle(MIDDLE, 35.0, turn)], BLUE, 4.0);
    picture.arrowhead(centre, on_circle(MIDDLE, 42.0, turn), BLUE);
    picture
}

/// The squares 1 to `last`, which wind up from the bottom left, with a counter on `occupied`.
pub(super) fn track(occupied: i64, last: i64, jumps: &Rows) -> Option<Picture> {
    const MOST_SQUARES: i64 = 400;
    const SIDE: f64 = 48.0;
    if !(1..=MOST_SQUARES).contains(&last) {
        return None;
    }
    let cols = (last - 1).isqrt() + 1;
    let rows = (last - 1) / cols + 1;
    let height = SIDE * rows as f64 + 4.0;
    let centre = |square: i64| {
        let steps = square.clamp(1, last) - 1;
        let row = steps / cols;
        let col = if row % 2 == 0 { steps % cols } else { cols - 1 - steps % cols };
        (2.0 + SIDE * (col as f64 + 0.5), height - 2.0 - SIDE * (row as f64 + 0.5))
    };
    let mut picture = Picture::new(SIDE * cols as f64 + 4.0, height);
    for square in 1..=last {
        let (x, y) = centre(square);
        picture.square((x, y), SIDE, Paint::outlined(if square == last { PALE } else { WHITE }, GREY));
        picture.text((x - 13.0, y - 14.0), square, 12.0, INK);
        picture.offer(Kind::Seat, &[square], (square == occupied).into(), String::new(), Outline::square((x, y), SIDE));
    }
    for jump in jumps {
        if let &[from, to] = &jump[..] {
            draw_jump(&mut picture, centre(from), centre(to), to < from);
        }
    }
    let (x, y) = centre(occupied);
    picture.circle((x + 10.0, y + 10.0), 8.0, Paint::outlined(BLUE, INK));
    Some(picture)
}

/// A jump back is a snake, which winds twice. A jump forward is a straight ladder.
fn draw_jump(picture: &mut Picture, from: Point, to: Point, is_snake: bool) {
    const STEPS: i32 = 24;
    let colour = if is_snake { RED } else { GREEN };
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let point = |step: i32| {
        let along = f64::from(step) / f64::from(STEPS);
        let aside = if is_snake { 0.06 * (2.0 * TAU * along).sin() } else { 0.0 };
        (from.0 + along * across - aside * down, from.1 + along * down + aside * across)
    };
    // The line stops short, to leave the tip to the arrowhead.
    picture.line(&Vec::from_iter((0..STEPS - 1).map(point)), colour, 3.0);
    picture.arrowhead(from, to, colour);
}

/// The vertices round a circle, with each player's piece beside its vertex.
pub(super) fn graph(edges: &Rows, pieces: &[i64]) -> Option<Picture> {
    const MOST_VERTICES: usize = 60;
    const MARGIN: f64 = 46.0;
    let vertices = Vec::from_iter(edges.iter().flatten().chain(pieces).copied().collect::<BTreeSet<_>>());
    if vertices.len() > MOST_VERTICES {
        return None;
    }
    let radius = 30.0 + 7.0 * vertices.len() as f64;
    let middle = radius + MARGIN;
    let turn = |vertex: i64| vertices.partition_point(|&other| other < vertex) as f64 / vertices.len() as f64;
    let centre = |vertex: i64| on_circle(middle, radius, turn(vertex));
    let mut picture = Picture::new(2.0 * middle, 2.0 * middle);
    for edge in edges {
        picture.line(&Vec::from_iter(edge.iter().copied().map(centre)), GREY, 2.0);
    }
    for &vertex in &vertices {
        picture.circle(centre(vertex), 14.0, Paint::outlined(WHITE, INK));
        picture.text(centre(vertex), vertex, 14.0, INK);
        let here = pieces.iter().zip(0..i64::BITS).filter(|(piece, _)| **piece == vertex);
        let bits = here.fold(0, |bits, (_, piece)| bits | 1 << piece);
        picture.offer(Kind::Seat, &[vertex], bits, String::new(), Outline::Circle(centre(vertex), 17.0));
    }
    for (&vertex, player) in pieces.iter().zip([1, 2].into_iter().cycle()) {
        picture.piece(on_circle(middle, radius + 30.0, turn(vertex)), player);
    }
    Some(picture)
}

/// Edges `[from, to, colour]` that stand on the ground, which is vertex 0. A vertex is as high as it is far from that.
pub(super) fn stalks(edges: &Rows, with_labels: bool) -> Option<Picture> {
    const MOST_EDGES: usize = 80;
    const STEP: f64 = 44.0;
    let edges: Vec<[i64; 3]> =
        edges.iter().filter(|edge| !edge.is_empty()).map(|edge| edge[..].try_into().ok()).collect::<Option<_>>()?;
    let mut levels = vec![vec![0]];
    loop {
        let top = &levels[levels.len() - 1];
        let ends = edges.iter().flat_map(|&[a, b, _]| [(a, b), (b, a)]);
        let is_new = |vertex: &i64| !levels.iter().flatten().any(|known| known == vertex);
        let above: BTreeSet<i64> =
            ends.filter(|(from, _)| top.contains(from)).map(|(_, to)| to).filter(is_new).collect();
        if above.is_empty() || edges.len() > MOST_EDGES {
            break;
        }
        // In the order of the vertices that hold them up, the edges of a tree do not cross.
        let holds =
            |below: i64, vertex: i64| edges.iter().any(|&[a, b, _]| [(a, b), (b, a)].contains(&(below, vertex)));
        let mut above = Vec::from_iter(above);
        above.sort_by_key(|&vertex| {
            let is_holder = |&below: &i64| holds(below, vertex);
            (top.iter().position(is_holder), top.iter().rposition(is_holder))
        });
        levels.push(above);
    }
    let width = STEP * (levels.iter().map(Vec::len).max()? + 1) as f64;
    let ground = STEP * levels.len() as f64 - 10.0;
    let centre = |vertex: i64| {
        levels.iter().enumerate().find_map(|(height, level)| {
            let place = level.iter().position(|&other| other == vertex)?;
            Some((width * (place + 1) as f64 / (level.len() + 1) as f64, ground - STEP * height as f64))
        })
    };
    let mut picture = Picture::new(width, ground + 10.0);
    picture.line(&[(4.0, ground), (width - 4.0, ground)], INK, 2.0);
    for (index, &[a, b, player]) in edges.iter().enumerate() {
        let (from, to) = (centre(a.min(b))?, centre(a.max(b))?);
        let colour = [GREEN, BLUE, RED].get(usize::try_from(player).ok()?)?;
        // Edges between the same two vertices bow ever further out, and so do loops.
        let earlier =
            edges[..index].iter().filter(|edge| [[a, b], [b, a]].contains(&[edge[0], edge[1]])).count() as f64;
        let outline = if a == b {
            let radius = 8.0 + 4.0 * earlier;
            picture.circle((from.0, from.1 - radius), radius, Paint::line(*colour, 3.0));
            Outline::Circle((from.0, from.1 - radius), radius + 2.0)
        } else {
            let aside = 0.2 * earlier;
            let middle =
                ((from.0 + to.0) / 2.0 + aside * (from.1 - to.1), (from.1 + to.1) / 2.0 + aside * (to.0 - from.0));
            picture.line(&[from, middle, to], *colour, 4.0);
            Outline::along(from, middle, to, 18.0)
        };
        let twins = edges[..index].iter().filter(|&&edge| edge == [a, b, player]).count();
        picture.offer(Kind::Item(index), &[a, b, player, twins as i64], 1, format!("{a}–{b}"), outline);
    }
    for &vertex in levels.iter().flatten() {
        picture.circle(centre(vertex)?, if with_labels { 6.5 } else { 3.5 }, Paint::outlined(WHITE, INK));
        if with_labels {
            picture.text(centre(vertex)?, vertex, 8.0, INK);
        }
    }
    Some(picture)
}
