//! Moves, positions and values as text.

use std::fmt::Display;

use winward_answer::{Chosen, Move, Part, Position};
use winward_core::{Budget, Player, Points};
use winward_lang::tree::{ExprKind, Style};
use winward_lang::{Domain, Instance, Rules, Value};
use winward_structure::symbolic::Wide;

/// A grid with more rows or columns does not fit a screen.
const LARGEST_BOARD: u64 = 40;

/// The title, or else the name under which the rules were loaded.
pub fn title(rules: &Rules) -> &str {
    rules.title.as_deref().unwrap_or(rules.source.name())
}

/// The opening comment, for play that is made misère though the rules are not. What it says of winning is then untrue.
pub fn misere_description(rules: &Rules) -> String {
    let is_about_the_result = |sentence: &&str| {
        let words = ["win", "wins", "winner", "won", "lose", "loses", "loser", "lost"];
        sentence.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&&*word.to_lowercase()))
    };
    let (results, others): (Vec<&str>, Vec<&str>) =
        rules.description.split_inclusive(". ").map(str::trim).partition(is_about_the_result);
    let note = match (rules.endings.is_empty() && rules.endless.is_none(), results.is_empty()) {
        (true, _) => "In misère play, a player who cannot move wins.".to_owned(),
        (false, true) => "In misère play, the winner and the loser change places.".to_owned(),
        (false, false) => format!("In misère play, the winner and the loser of “{}” change places.", results.join(" ")),
    };
    others.into_iter().chain([&*note]).collect::<Vec<_>>().join(" ")
}

/// `take(3)`, `half`, or in a sum `2: take(3)`.
pub fn spell(made: &Move) -> String {
    let spelt = match &made.chosen {
        Chosen::Plain(chosen) => made.rules.spell(chosen),
        Chosen::Wide(chosen) => chosen.spelt(&made.rules),
    };
    match made.part {
        Some(index) => format!("{}: {spelt}", index + 1),
        None => spelt,
    }
}

/// Each of `moves`, spelt.
pub fn spell_each<'a>(moves: impl IntoIterator<Item = &'a Move>) -> Vec<String> {
    moves.into_iter().map(spell).collect()
}

/// A whole number of any length, as JSON.
pub fn number_json(number: &impl Display) -> serde_json::Value {
    number.to_string().parse().unwrap_or_default()
}

/// A value as JSON, with its numbers at any length.
pub fn value_json(value: &Wide) -> serde_json::Value {
    match value {
        Wide::Int(number) => number_json(number),
        Wide::Bool(boolean) => (*boolean).into(),
        Wide::List(entries) => entries.iter().map(value_json).collect(),
    }
}

/// Each state variable's value, with lists cut short after about `most` characters. A number is never cut.
fn values(part: &Part, most: usize) -> Vec<String> {
    match part.plain() {
        Some(game) => game.start().state.iter().map(|value| value.abridged(most)).collect(),
        None => part.widened().state.iter().map(Wide::to_string).collect(),
    }
}

/// The value that `part` was written as, if it was.
pub(crate) fn as_written(part: &Part) -> Option<String> {
    Some(part.rules().value_at(part.plain()?.start())?.written(&Budget::unlimited()).ok()?.text)
}

/// `name = value` for each state variable.
fn equations(part: &Part, most: usize) -> Vec<String> {
    if let Some(value) = as_written(part) {
        return vec![value];
    }
    let states = part.rules().states.iter().zip(values(part, most));
    states.map(|(state, value)| format!("{} = {value}", state.name)).collect()
}

/// `n = 3, most = 2`, and the player to move where that matters.
pub(crate) fn describe(part: &Part) -> String {
    let mut pieces = equations(part, 300);
    if !part.rules().is_impartial() {
        pieces.push(format!("{} to move", part.rules().player_name(part.mover())));
    }
    pieces.join(", ")
}

/// The position on one line.
pub fn one_line(position: &Position) -> String {
    let parts: Vec<String> = position.parts().iter().map(describe).collect();
    if let [only] = &parts[..] { only.clone() } else { format!("({})", parts.join(") + (")) }
}

/// The values without their names, where a few numbers or one list that is no board say it all.
pub fn numbers_alone(position: &Position) -> Option<String> {
    let alone = |part: &Part| {
        let rules = part.rules();
        let is_plain = rules.shows.iter().all(|show| matches!(show.style, Style::Heaps | Style::Clock | Style::Track));
        let is_one_list = matches!(&rules.states[..], [only] if only.ty.depth == 1);
        let is_short = is_one_list || rules.states.iter().all(|state| state.ty.depth == 0);
        as_written(part).or_else(|| (is_plain && is_short).then(|| values(part, 40).join(", ")))
    };
    Some(position.parts().iter().map(alone).collect::<Option<Vec<_>>>()?.join(" + "))
}

/// Each state variable, with grids as boards.
pub fn in_full(position: &Position) -> String {
    let mut lines = Vec::new();
    for (part, number) in position.parts().iter().zip(1..) {
        let prefix = if position.parts().len() > 1 { format!("{number}: ") } else { String::new() };
        let mut plain = Vec::new();
        let (drawn, mut boards) =
            part.plain().and_then(boxes).map_or_else(Default::default, |(drawn, text)| (drawn.to_vec(), vec![text]));
        for (index, equation) in
            equations(part, 200).into_iter().enumerate().filter(|(index, _)| !drawn.contains(index))
        {
            match part.plain().and_then(|game| board(game, index)) {
                Some(rows) => boards.push(format!("{prefix}{}:\n{rows}", part.rules().states[index].name)),
                None => plain.push(equation),
            }
        }
        if !plain.is_empty() {
            lines.push(prefix + &plain.join(", "));
        }
        lines.extend(boards);
    }
    lines.extend(
        (position.points() != Points::default()).then(|| format!("Points: {}", score(position, position.points()))),
    );
    lines.join("\n")
}

/// `points`, which the player to move at `position` sees so, with the first player's first: `Ann has 3, and Bob has 5`.
pub fn score(position: &Position, points: Points) -> String {
    let Points { mover: first, other: second } = points.passed_on(position.mover() == Player::First);
    let name = |player| position.rules().player_name(player);
    format!("{} has {first}, and {} has {second}", name(Player::First), name(Player::Second))
}

/// The state variable with this index as a board, if it is a grid or a bar of chocolate that fits a screen.
fn board(game: &Instance, index: usize) -> Option<String> {
    let style = game.rules().shows.first().map(|show| show.style);
    let value = Some(&game.start().state[index]).filter(|_| !game.rules().states[index].is_resizable)?;
    let bar = if style == Some(Style::Chocolate) { chocolate(value) } else { None };
    laid_out(&cells(bar.as_ref().unwrap_or(value), holds_marks(game, index))?, style == Some(Style::Hex))
}

/// Whether the entries 1 and 2 of this state variable are the players' marks.
pub(crate) fn holds_marks(game: &Instance, index: usize) -> bool {
    !game.rules().is_impartial() && game.domains()[index] == Domain::Range(0, 2)
}

/// Cells in rows and columns, with their numbers and letters.
pub(crate) fn laid_out(cells: &[Vec<String>], is_slanted: bool) -> Option<String> {
    let width = cells.iter().flatten().map(String::len).max()? + 1;
    let padded = |cell: &dyn Display| format!("{cell:>width$}");
    let letters: String = ('a'..='z').take(cells.iter().map(Vec::len).max()?).map(|letter| padded(&letter)).collect();
    let mut lines = vec![format!("  {letters}")];
    for (row, cells) in cells.iter().enumerate() {
        let slant = " ".repeat(if is_slanted { row } else { 0 });
        let cells: String = cells.iter().map(|cell| padded(cell)).collect();
        lines.push(format!("{slant}{:>2}{cells}", row + 1));
    }
    Some(lines.join("\n"))
}

/// The dots and lines that `show boxes` draws from two state variables, with the indices of those.
fn boxes(game: &Instance) -> Option<([usize; 2], String)> {
    let show = game.rules().shows.iter().find(|show| show.style == Style::Boxes)?;
    let [ExprKind::State(across), ExprKind::State(down)] = [0, 1].map(|at| &show.arguments[at].kind) else {
        return None;
    };
    let [flat, upright] = [across, down].map(|&index| cells(&game.start().state[index], false));
    let (flat, upright) = (flat?, upright?);
    let stroke = |cell: &String, drawn: &'static str| if cell == "." { &"   "[..drawn.len()] } else { drawn };
    let mut lines = Vec::new();
    for (row, cells) in flat.iter().enumerate() {
        lines.push(cells.iter().fold("+".to_owned(), |line, cell| line + stroke(cell, "---") + "+"));
        let strokes = upright.get(row).map(|cells| cells.iter().map(|cell| stroke(cell, "|")).collect::<Vec<_>>());
        lines.extend(strokes.map(|strokes| strokes.join("   ").trim_end().to_owned()));
    }
    (flat.len() == upright.len() + 1).then(|| ([*across, *down], lines.join("\n")))
}

/// A grid with a row of `true` for each length in `lengths`.
fn chocolate(lengths: &Value) -> Option<Value> {
    let row = |length: Value| {
        let length = length.as_int().filter(|&length| length <= LARGEST_BOARD as i64)?;
        Some(Value::from(vec![true; length.max(0) as usize]))
    };
    lengths.as_list()?.iter().map(row).collect()
}

pub(crate) fn cells(grid: &Value, is_marks: bool) -> Option<Vec<Vec<String>>> {
    let cell = |cell: Value| match cell {
        Value::Int(0) | Value::Bool(false) => Some(".".to_owned()),
        Value::Int(number) if is_marks => Some(if number == 1 { "X" } else { "O" }.to_owned()),
        Value::Int(number) => Some(number.to_string()),
        Value::Bool(true) => Some("#".to_owned()),
        Value::List(_) => None,
    };
    let row = |row: Value| row.as_list().filter(|row| row.len() <= LARGEST_BOARD)?.iter().map(cell).collect();
    grid.as_list().filter(|rows| (1..=LARGEST_BOARD).contains(&rows.len()))?.iter().map(row).collect()
}

/// The state variable that holds a cell, and the cell's place in that. Cells are numbered through the state.
pub(crate) fn holder(game: &Instance, mut cell: usize) -> Option<(usize, usize)> {
    for (index, value) in game.start().state.iter().enumerate() {
        match cell.checked_sub(value.leaves().len()) {
            Some(rest) => cell = rest,
            None => return Some((index, cell)),
        }
    }
    None
}

/// A cell as its board is labelled, `b2`, if it lies on the state's only grid.
pub(crate) fn square_name(game: &Instance, cell: usize) -> Option<String> {
    let (index, place) = holder(game, cell)?;
    let mut grids =
        game.rules().states.iter().enumerate().filter(|(_, state)| state.ty.depth == 2 && !state.is_resizable);
    (grids.next()?.0 == index && grids.next().is_none()).then_some(())?;
    let lengths = game.start().state[index].as_list()?.iter().map(|row| row.leaves().len());
    let mut places = lengths.enumerate().flat_map(|(row, len)| (0..len).map(move |column| (row, column)));
    let (row, column) = places.nth(place)?;
    Some(format!("{}{}", ('a'..='z').nth(column)?, row + 1))
}

/// The same, or else as the rules write it, in backticks.
pub(crate) fn cell_name(game: &Instance, cell: usize) -> String {
    let in_the_rules = || {
        let (index, place) = holder(game, cell)?;
        Some(format!("`{}`", game.start().state[index].leaf_names(&game.rules().states[index].name)[place]))
    };
    square_name(game, cell).or_else(in_the_rules).unwrap_or_else(|| format!("cell {cell}"))
}

/// What each of the naturals that a theorem reads is called. The last is the turn.
pub(crate) fn coordinate_names(game: &Instance) -> Vec<String> {
    let mut names = Vec::new();
    for ((state, value), domain) in game.rules().states.iter().zip(&game.start().state).zip(game.domains()) {
        for leaf in value.leaf_names(&state.name) {
            match domain.least() {
                Some(0) => names.push(leaf),
                Some(least) => names.push(format!("{leaf} - {least}")),
                None => names.extend([format!("max({leaf}, 0)"), format!("max(-{leaf}, 0)")]),
            }
        }
    }
    names.push("mover - 1".into());
    names
}
