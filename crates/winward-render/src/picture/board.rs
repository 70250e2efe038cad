//! Draws a position as its `show` lines say, or else from the shape of its state.

use std::f64::consts::TAU;

use winward_answer::Position;
use winward_core::Budget;
use winward_lang::tree::{Builtin, Expr, ExprKind, Style, Way, Winner};
use winward_lang::{Domain, Error, Instance, Interpreter, Value};

use super::{BLUE, Colour, GREEN, GREY, INK, ORANGE, PALE, Paint, Picture, Point, RED, Shape, WHITE};
use crate::notation;

const CELL: f64 = 32.0;
/// Anything with more cells or coins than this is written out instead.
const MOST_CELLS: i64 = 4096;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

type Rows = Vec<Vec<i64>>;

/// The position as its rules show it.
pub fn of_position(position: &Position, budget: &Budget) -> Result<Picture, Error> {
    Ok(Picture { title: notation::title(position.rules()).to_owned(), ..sketch(position, true, budget)? })
}

/// The parts side by side. `with_labels`, boards get their letters and numbers.
pub fn sketch(position: &Position, with_labels: bool, budget: &Budget) -> Result<Picture, Error> {
    let mut whole = Picture::default();
    for (index, part) in position.parts().iter().enumerate() {
        let part = match part.plain() {
            Some(game) => one_part(game, with_labels, budget)?,
            None => Picture::of_text(&notation::describe(part), 15.0),
        };
        if index > 0 {
            whole.place(&Picture::of_text("+", 20.0), (whole.size.0, 4.0), 1.0);
        }
        whole.place(&part, (whole.size.0, 0.0), 1.0);
    }
    Ok(whole)
}

fn one_part(instance: &Instance, with_labels: bool, budget: &Budget) -> Result<Picture, Error> {
    let rules = instance.rules();
    let interpreter = Interpreter::new(instance, budget);
    let state = &instance.start().state;
    let mut picture = Picture::default();
    let mut is_drawn = vec![false; state.len()];
    let mut draw = |style, values: &[Value], is_marks| {
        styled(instance, style, values, is_marks, with_labels).map(|drawn| picture.append(&drawn)).is_some()
    };
    for show in &rules.shows {
        let values: Vec<Value> = show
            .arguments
            .iter()
            .map(|argument| interpreter.value(argument, instance.start(), &[]))
            .collect::<Result<_, _>>()?;
        if draw(show.style, &values, true) {
            show.arguments.iter().for_each(|argument| {
                argument.walk(&mut |inner| {
                    if let ExprKind::State(index) = inner.kind {
                        is_drawn[index] = true
                    }
                })
            });
        }
    }
    for (index, declared) in
        rules.states.iter().enumerate().filter(|(_, declared)| rules.shows.is_empty() && declared.ty.depth == 2)
    {
        let is_marks = declared.ty.boolean || !rules.is_impartial() && instance.domains()[index] == Domain::Range(0, 2);
        is_drawn[index] = draw(Style::Grid, &state[index..=index], is_marks);
    }
    for ((declared, value), _) in rules.states.iter().zip(state).zip(is_drawn).filter(|(_, is_drawn)| !is_drawn) {
        picture.append(&Picture::of_text(&format!("{} = {}", declared.name, value.abridged(60)), 15.0));
    }
    Ok(picture)
}

fn rows(value: &Value) -> Rows {
    match value.as_list().filter(|list| list.get(0).is_some_and(|first| first.as_list().is_some())) {
        Some(list) => list.iter().map(|row| row.leaves()).collect(),
        None => vec![value.leaves()],
    }
}

fn styled(instance: &Instance, style: Style, values: &[Value], is_marks: bool, with_labels: bool) -> Option<Picture> {
    values.iter().all(|value| value.size() <= MOST_CELLS as u64).then_some(())?;
    let first = &values[0];
    let number = |at: usize| values.get(at).and_then(Value::as_int);
    Some(match style {
        Style::Heaps => heaps(&first.leaves())?,
        Style::Grid | Style::Dominoes | Style::Links => squares(&rows(first), style, is_marks, with_labels),
        Style::Hex => hexagons(&rows(first), goes_down(instance), with_labels),
        Style::Chocolate => chocolate(&first.leaves())?,
        Style::Clock => clock(number(0)?),
        Style::Track => track(number(0)?, number(1).filter(|last| (1..=400).contains(last))?, &rows(&values[2])),
        Style::Graph => graph(&rows(first), &values[1..].iter().flat_map(Value::leaves).collect::<Vec<_>>())?,
        Style::Date => date(MONTHS.get(usize::try_from(number(0)?).ok()?.checked_sub(1)?)?, number(1)?, number(2)),
    })
}

fn colour(player: i64) -> Colour {
    if player == 1 { BLUE } else { ORANGE }
}

/// A player's piece. The two differ in form as well as in colour.
fn mark(picture: &mut Picture, (x, y): Point, player: i64) {
    let reach = 0.27 * CELL;
    if player == 1 {
        [reach, -reach]
            .into_iter()
            .for_each(|slant| picture.line(&[(x - reach, y - slant), (x + reach, y + slant)], BLUE, 4.0));
    } else {
        picture.circle((x, y), reach, Paint::line(ORANGE, 4.0));
    }
}

fn letter(column: usize) -> String {
    if column < 26 { char::from(b'a' + column as u8).to_string() } else { String::new() }
}

/// A row of coins for each heap, with its size. A long row is cut short.
fn heaps(sizes: &[i64]) -> Option<Picture> {
    const LONGEST: i64 = 25;
    let label = sizes
        .iter()
        .map(|size| super::width_of(&size.to_string(), 15.0))
        .reduce(f64::max)
        .filter(|_| sizes.len() <= 40)?
        .max(28.0)
        + 12.0;
    let mut picture = Picture::new(
        label + 20.0 * sizes.iter().max()?.clamp(&0, &(LONGEST + 1)).to_owned() as f64 + 4.0,
        22.0 * sizes.len() as f64 + 4.0,
    );
    for (&size, y) in sizes.iter().zip((0..).map(|row| 13.0 + 22.0 * f64::from(row))) {
        picture.text((label / 2.0, y), size, 15.0, INK);
        (0..size.min(LONGEST))
            .for_each(|coin| picture.circle((label + 10.0 + 20.0 * coin as f64, y), 8.0, Paint::outlined(ORANGE, INK)));
        if size > LONGEST {
            picture.text((label + 10.0 + 20.0 * LONGEST as f64, y), "…", 15.0, INK);
        }
    }
    Some(picture)
}

fn squares(rows: &Rows, style: Style, is_marks: bool, with_labels: bool) -> Picture {
    let margin = if with_labels { 22.0 } else { 2.0 };
    let cols = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut picture = Picture::new(margin + CELL * cols as f64 + 2.0, margin + CELL * rows.len() as f64 + 2.0);
    let centre = |r: usize, c: usize| (margin + CELL * (c as f64 + 0.5), margin + CELL * (r as f64 + 0.5));
    for (r, c, value) in
        rows.iter().enumerate().flat_map(|(r, row)| row.iter().enumerate().map(move |(c, &value)| (r, c, value)))
    {
        let (x, y) = centre(r, c);
        if style != Style::Links {
            picture.rectangle((x - CELL / 2.0, y - CELL / 2.0), (CELL, CELL), Paint::outlined(WHITE, GREY));
        }
        match (style, value) {
            (_, 0) => {}
            (Style::Dominoes, _) => picture.rectangle(
                (x - CELL / 2.0 + 1.0, y - CELL / 2.0 + 1.0),
                (CELL - 2.0, CELL - 2.0),
                Paint::solid(colour(value)),
            ),
            (Style::Links, _) if (r + c) % 2 == 0 => {
                let (across, down) = if c > 0 && rows[r][c - 1] == value { (CELL, 0.0) } else { (0.0, CELL) };
                picture.line(&[(x - across, y - down), (x + across, y + down)], colour(value), 5.0);
            }
            (Style::Links, _) => picture.circle(
                (x, y),
                7.0,
                if value == 1 { Paint::solid(BLUE) } else { Paint { fill: Some(WHITE), ..Paint::line(ORANGE, 3.0) } },
            ),
            (_, 1 | 2) if is_marks => mark(&mut picture, (x, y), value),
            _ => picture.text((x, y), value, 15.0f64.min(48.0 / value.to_string().len() as f64), INK),
        }
    }
    if with_labels {
        (0..cols).for_each(|c| picture.text((centre(0, c).0, 10.0), letter(c), 12.0, INK));
        (0..rows.len()).for_each(|r| picture.text((10.0, centre(r, 0).1), r + 1, 12.0, INK));
    }
    picture
}

/// The player who joins top to bottom, by the endings; player 1 if they do not say.
fn goes_down(instance: &Instance) -> i64 {
    let is_down = |condition: &Expr| matches!(condition.kind, ExprKind::Builtin(Builtin::Joins(Way::Down, _), _));
    let winner = instance.rules().endings.iter().find(|ending| is_down(&ending.condition)).map(|ending| ending.winner);
    if let Some(Winner::Fixed(player)) = winner { player.number() } else { 1 }
}

fn hexagons(rows: &Rows, down: i64, with_labels: bool) -> Picture {
    let radius = CELL / 3f64.sqrt();
    let margin = if with_labels { 24.0 } else { 4.0 };
    let cols = rows.iter().map(Vec::len).max().unwrap_or(0);
    let centre = |r: usize, c: usize| {
        (margin + CELL * (c as f64 + 0.5 + r as f64 / 2.0), margin + radius * (1.0 + 1.5 * r as f64))
    };
    let corner = |(x, y): Point, number: usize| {
        (x + radius * (TAU * number as f64 / 6.0).sin(), y - radius * (TAU * number as f64 / 6.0).cos())
    };
    let mut picture =
        Picture::new(centre(rows.len(), cols).0 - CELL / 2.0, centre(rows.len(), 0).1 - radius / 2.0 + 4.0);
    let mut sides = Picture::default();
    for (r, c, value) in
        rows.iter().enumerate().flat_map(|(r, row)| row.iter().enumerate().map(move |(c, &value)| (r, c, value)))
    {
        picture.shapes.push(Shape::Path(
            (0..6).map(|number| corner(centre(r, c), number)).collect(),
            true,
            Paint::outlined(PALE, GREY),
        ));
        if value != 0 {
            mark(&mut picture, centre(r, c), value);
        }
        for (is_on_side, first, player) in
            [(r == 0, 5, down), (r + 1 == rows.len(), 2, down), (c == 0, 3, 3 - down), (c + 1 == cols, 0, 3 - down)]
        {
            sides.shapes.extend(is_on_side.then(|| {
                Shape::Path(
                    (first..first + 3).map(|number| corner(centre(r, c), number)).collect(),
                    false,
                    Paint::line(colour(player), 4.0),
                )
            }));
        }
    }
    picture.place(&sides, (0.0, 0.0), 1.0);
    if with_labels {
        (0..cols).for_each(|c| picture.text((centre(0, c).0, 10.0), letter(c), 12.0, INK));
        (0..rows.len()).for_each(|r| picture.text((centre(r, 0).0 - 30.0, centre(r, 0).1), r + 1, 12.0, INK));
    }
    picture
}

/// A bar with this many squares left in each row. The first square is the poisoned one.
fn chocolate(lengths: &[i64]) -> Option<Picture> {
    let longest =
        lengths.iter().copied().max().filter(|longest| longest.saturating_mul(lengths.len() as i64) <= MOST_CELLS)?;
    let mut picture = Picture::new(CELL * longest.max(1) as f64 + 4.0, CELL * lengths.len() as f64 + 4.0);
    for (r, c) in lengths.iter().enumerate().flat_map(|(r, &len)| (0..len).map(move |c| (r as f64, c as f64))) {
        picture.rectangle((3.0 + CELL * c, 3.0 + CELL * r), (CELL - 2.0, CELL - 2.0), Paint::outlined(0x8a5a33, INK));
    }
    picture.text((2.0 + CELL / 2.0, 2.0 + CELL / 2.0), "x", 22.0, WHITE);
    Some(picture)
}

fn on_circle(centre: f64, radius: f64, turn: f64) -> Point {
    (centre + radius * (TAU * turn).sin(), centre - radius * (TAU * turn).cos())
}

fn clock(hour: i64) -> Picture {
    let mut picture = Picture::new(140.0, 140.0);
    let tip = on_circle(70.0, 42.0, (hour % 12) as f64 / 12.0);
    picture.circle((70.0, 70.0), 67.0, Paint::outlined(WHITE, INK));
    (1..=12).for_each(|shown| picture.text(on_circle(70.0, 54.0, f64::from(shown) / 12.0), shown, 15.0, INK));
    picture.line(&[(70.0, 70.0), on_circle(70.0, 35.0, (hour % 12) as f64 / 12.0)], BLUE, 4.0);
    picture.arrowhead((70.0, 70.0), tip, BLUE);
    picture
}

/// Squares that wind up from the bottom left. A jump forward is a ladder, and a jump back a snake.
fn track(square: i64, last: i64, jumps: &Rows) -> Picture {
    const SIDE: f64 = 48.0;
    let cols = (last - 1).isqrt() + 1;
    let mut picture = Picture::new(SIDE * cols as f64 + 4.0, SIDE * ((last - 1) / cols + 1) as f64 + 4.0);
    let height = picture.size.1;
    let centre = |square: i64| {
        let row = (square.clamp(1, last) - 1) / cols;
        let along = (square.clamp(1, last) - 1) % cols;
        (
            2.0 + SIDE * (if row % 2 == 0 { along } else { cols - 1 - along } as f64 + 0.5),
            height - 2.0 - SIDE * (row as f64 + 0.5),
        )
    };
    for number in 1..=last {
        let (x, y) = centre(number);
        picture.rectangle(
            (x - SIDE / 2.0, y - SIDE / 2.0),
            (SIDE, SIDE),
            Paint::outlined(if number == last { PALE } else { WHITE }, GREY),
        );
        picture.text((x - 13.0, y - 14.0), number, 12.0, INK);
    }
    for jump in jumps {
        let &[from, to] = &jump[..] else { continue };
        let a = centre(from);
        let b = centre(to);
        let is_snake = to < from;
        let point = |step: i32| {
            let along = f64::from(step) / 24.0;
            let aside = if is_snake { 0.06 * (f64::from(step) * TAU / 12.0).sin() } else { 0.0 };
            (a.0 + along * (b.0 - a.0) - aside * (b.1 - a.1), a.1 + along * (b.1 - a.1) + aside * (b.0 - a.0))
        };
        picture.line(&(0..23).map(point).collect::<Vec<_>>(), if is_snake { RED } else { GREEN }, 3.0);
        picture.arrowhead(a, b, if is_snake { RED } else { GREEN });
    }
    picture.circle((centre(square).0 + 10.0, centre(square).1 + 10.0), 8.0, Paint::outlined(BLUE, INK));
    picture
}

/// The vertices round a circle, with each player's piece beside its vertex.
fn graph(edges: &Rows, pieces: &[i64]) -> Option<Picture> {
    let vertices: Vec<i64> =
        edges.iter().flatten().chain(pieces).copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let radius = Some(30.0 + 7.0 * vertices.len() as f64).filter(|_| vertices.len() <= 60)?;
    let at = |vertex: i64, out: f64| {
        on_circle(
            radius + 46.0,
            radius + out,
            vertices.partition_point(|&other| other < vertex) as f64 / vertices.len() as f64,
        )
    };
    let mut picture = Picture::new(2.0 * radius + 92.0, 2.0 * radius + 92.0);
    edges.iter().for_each(|edge| picture.line(&edge.iter().map(|&end| at(end, 0.0)).collect::<Vec<_>>(), GREY, 2.0));
    for &vertex in &vertices {
        picture.circle(at(vertex, 0.0), 14.0, Paint::outlined(WHITE, INK));
        picture.text(at(vertex, 0.0), vertex, 14.0, INK);
    }
    pieces
        .iter()
        .zip([1, 2].into_iter().cycle())
        .for_each(|(&vertex, player)| mark(&mut picture, at(vertex, 30.0), player));
    Some(picture)
}

fn date(month: &str, day: i64, year: Option<i64>) -> Picture {
    let mut picture = Picture::new(104.0, if year.is_some() { 104.0 } else { 86.0 });
    picture.rectangle((2.0, 2.0), (100.0, picture.size.1 - 4.0), Paint::outlined(WHITE, INK));
    picture.rectangle((2.0, 2.0), (100.0, 26.0), Paint::outlined(BLUE, INK));
    picture.text((52.0, 15.0), month, 15.0, WHITE);
    picture.text((52.0, 55.0), day, 38.0, INK);
    year.iter().for_each(|year| picture.text((52.0, 89.0), year, 15.0, INK));
    picture
}
