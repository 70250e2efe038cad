//! Draws a position as its `show` lines say, or else from the shape of its state.

use winward_answer::{Part, Position};
use winward_core::{Budget, Points};
use winward_lang::tree::{Builtin, Expr, ExprKind, Style, Way, Winner};
use winward_lang::{Error, Instance, Interpreter, Value, adjacency};

use super::boards::{self, Entries, MOST_CELLS, Rows};
use super::vertices::vertices;
use super::{Picture, calendar, objects};
use crate::notation;

/// The size of the text that stands for what is not drawn, and the most characters and lines of it.
const TEXT: f64 = 15.0;
const LONGEST_TEXT: usize = 60;
const MOST_LINES: usize = 40;
/// The size of text under a drawing.
const CAPTION: f64 = 11.0;

/// The position as its rules show it.
pub fn of_position(position: &Position, budget: &Budget) -> Result<Picture, Error> {
    let mut picture =
        Picture { title: notation::title(position.rules()).to_owned(), ..sketch(position, true, budget)? };
    if position.points() != Points::default() {
        picture.append(&Picture::of_text(&notation::score(position, position.points()), CAPTION));
    }
    Ok(picture)
}

/// The parts side by side, in as many lines as they need. `with_labels`, boards get their letters and numbers.
pub fn sketch(position: &Position, with_labels: bool, budget: &Budget) -> Result<Picture, Error> {
    const WIDEST_LINE: f64 = 640.0;
    let (mut whole, mut line) = (Picture::default(), Picture::default());
    for (index, part) in position.parts().iter().enumerate() {
        let mut part = of_part(part, with_labels, budget)?;
        part.places.iter_mut().for_each(|place| place.part = index);
        if index > 0 {
            line.place(&Picture::of_text("+", 20.0), (line.size.0, 0.0), 1.0);
            if line.size.0 + part.size.0 > WIDEST_LINE {
                whole.append(&std::mem::take(&mut line));
            }
        }
        line.place(&part, (line.size.0, 0.0), 1.0);
    }
    whole.append(&line);
    Ok(whole)
}

pub(super) fn of_part(part: &Part, with_labels: bool, budget: &Budget) -> Result<Picture, Error> {
    let mut picture = match (notation::as_written(part), part.plain()) {
        (Some(value), _) => Picture::of_text(&value, TEXT),
        (None, Some(game)) => one_part(game, with_labels, budget)?,
        (None, None) => Picture::of_text(&notation::describe(part), TEXT),
    };
    if !with_labels {
        picture.places = Vec::new();
    }
    Ok(picture)
}

/// The drawings, one below the other, and then as text each state variable that none of them shows.
fn one_part(game: &Instance, with_labels: bool, budget: &Budget) -> Result<Picture, Error> {
    let rules = game.rules();
    let interpreter = Interpreter::new(game, budget);
    let state = &game.start().state;
    let mut picture = Picture::default();
    let mut is_drawn = vec![false; state.len()];

    let mut append = |number: usize, mut drawing: Picture| {
        drawing.places.iter_mut().for_each(|place| place.identity.drawing = number);
        picture.append(&drawing);
    };

    for (number, show) in rules.shows.iter().enumerate() {
        let values = show.arguments.iter().map(|argument| interpreter.value(argument, game.start(), &[]));
        let values: Vec<Value> = values.collect::<Result<_, _>>()?;
        let Some(drawing) = styled(game, show.style, &values, Entries::Pieces, with_labels) else { continue };
        append(number, drawing);
        for argument in &show.arguments {
            argument.walk(&mut |inner| {
                if let ExprKind::State(index) = inner.kind {
                    is_drawn[index] = true;
                }
            });
        }
    }

    // Rules that say nothing of pictures have their grids drawn, and their lists with an entry for each vertex of a graph.
    let graph = game.constants().iter().find(|constant| is_a_graph(constant));
    for (index, declared) in rules.states.iter().enumerate().filter(|_| rules.shows.is_empty()) {
        let entries =
            if declared.ty.boolean || notation::holds_marks(game, index) { Entries::Pieces } else { Entries::Numbers };
        let drawing = match (declared.ty.depth, graph) {
            _ if declared.is_resizable => None,
            (2, _) => styled(game, Style::Grid, &state[index..=index], entries, with_labels),
            (1, Some(graph)) => vertices(graph, &state[index], entries),
            _ => None,
        };
        if let Some(drawing) = drawing {
            append(index, drawing);
            is_drawn[index] = true;
        }
    }

    let mut undrawn = (0..state.len()).filter(|&index| !is_drawn[index]);
    let equation = |index: usize| format!("{} = {}", rules.states[index].name, state[index].abridged(LONGEST_TEXT));
    let mut lines: Vec<String> = undrawn.by_ref().take(MOST_LINES).map(equation).collect();
    lines.extend(undrawn.next().map(|_| "…".to_owned()));
    let size = if picture.shapes.is_empty() { TEXT } else { CAPTION };
    let lines: Vec<Picture> = lines.iter().map(|line| Picture::of_text(line, size)).collect();
    let width = lines.iter().map(|line| line.size.0).fold(picture.size.0, f64::max);
    for line in lines {
        picture.place(&line, ((width - line.size.0) / 2.0, picture.size.1), 1.0);
    }
    Ok(picture)
}

/// The drawing of `values` in `style`, unless they are too large or make no sense in it.
fn styled(game: &Instance, style: Style, values: &[Value], entries: Entries, with_labels: bool) -> Option<Picture> {
    if values.iter().any(|value| value.size() > MOST_CELLS as u64) {
        return None;
    }
    let first = &values[0];
    let number = |at: usize| values.get(at).and_then(Value::as_int);
    match style {
        Style::Heaps => objects::heaps(&first.leaves(), with_labels),
        Style::Grid | Style::Dominoes | Style::Links => {
            Some(boards::squares(&rows(first), style, entries, with_labels))
        }
        Style::Hex => Some(boards::hexagons(&rows(first), downward_player(game), with_labels)),
        Style::Chocolate => boards::chocolate(&first.leaves(), with_labels),
        Style::Clock => Some(objects::clock(number(0)?)),
        Style::Track => objects::track(number(0)?, number(1)?, &rows(&values[2])),
        Style::Graph => {
            let pieces: Vec<i64> = values[1..].iter().flat_map(Value::leaves).collect();
            objects::graph(&rows(first), &pieces)
        }
        Style::Vertices => vertices(first, &values[1], entries),
        Style::Stalks => objects::stalks(&rows(first), with_labels),
        Style::Boxes => Some(boards::boxes(&rows(first), &rows(&values[1]), with_labels)),
        Style::Coins => objects::coins(&first.leaves(), number(1).unwrap_or(0)..number(2).unwrap_or(i64::MAX)),
        Style::Date => calendar::date(number(0)?, number(1)?, number(2), with_labels),
    }
}

/// Whether `value` is just what the built-in functions make for an undirected graph with some edge.
fn is_a_graph(value: &Value) -> bool {
    let Some(rows) = value.as_list().filter(|_| value.size() <= MOST_CELLS as u64) else { return false };
    adjacency::edges_of(value)
        .is_ok_and(|edges| !edges.is_empty() && adjacency::graph(rows.len() as usize, edges) == *value)
}

/// A flat list is one row.
pub(super) fn rows(value: &Value) -> Rows {
    match value.as_list() {
        Some(list) if list.get(0).is_some_and(|first| first.as_list().is_some()) => {
            list.iter().map(|row| row.leaves()).collect()
        }
        _ => vec![value.leaves()],
    }
}

/// The player who joins top to bottom, by the endings; player 1 if they do not say.
pub(super) fn downward_player(game: &Instance) -> i64 {
    let is_down = |condition: &Expr| matches!(condition.kind, ExprKind::Builtin(Builtin::Joins(Way::Down, _), _));
    let winner = game.rules().endings.iter().find(|ending| is_down(&ending.condition)).map(|ending| ending.winner);
    if let Some(Winner::Fixed(player)) = winner { player.number() } else { 1 }
}
