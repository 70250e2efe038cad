//! Checks the `parts` hint. No answer rests on it: the engine for regions derives their independence from the rules.

use winward_answer::Hint;
use winward_core::{Budget, Limit};
use winward_lang::{Expansion, Instance, Interpreter, Position, Value};
use winward_pack::Evidence;
use winward_structure::boards::Pieces;

use winward_values::{Calculator, Form};

use crate::methods::search::ValueSearch;
use crate::{Error, Options};

/// Only positions this close to the end are solved.
const MOST_FREE_CELLS: usize = 12;
/// The random plays that give the samples, and the interpreter's steps that all may take.
const PLAYS: u64 = 30;
const STEPS: u64 = 1 << 22;

/// The hint, with whether it is proved or only held on samples.
pub(super) fn check_parts(game: &Instance, options: &Options) -> Result<Option<(Hint, Evidence)>, Error> {
    let rules = game.rules();
    let Some(hint) = &rules.parts else { return Ok(None) };
    let game = &game.with_misere(false);
    let budget = &options.budget;
    let interpreter = Interpreter::new(game, budget);
    let free = interpreter.value(&hint.value, game.start(), &[])?.leaves()[0];
    let rows = game.start().state[hint.state].as_list().map(|rows| rows.len() as usize);
    let pieces = Pieces::new(game, &[game.start()], budget)?;
    if pieces.is_some_and(|pieces| pieces.is_free_just_at(free) && Some(pieces.rows) == rows) {
        return Ok(Some((Hint::at(rules, hint.span), Evidence::Proved)));
    }

    let mut search = ValueSearch::new(game, &[game.start()], options)?;
    for position in samples(&interpreter, budget)? {
        let Some(regions) = each_region_alone(&position, hint.state, free) else { continue };
        let values: Vec<_> =
            [&position].into_iter().chain(&regions).map(|own| search.value_at(own)).collect::<Result<_, _>>()?;
        let difference = Calculator::alone(budget, |calculator| {
            let forms: Vec<Form> = values.iter().map(|value| calculator.import(value)).collect::<Result<_, Limit>>()?;
            let sum = calculator.sum(&forms[1..])?;
            (sum != forms[0]).then(|| Ok::<_, Limit>((calculator.write(forms[0])?, calculator.write(sum)?))).transpose()
        })?;
        if let Some((whole, sum)) = difference {
            let note = format!("{} has the value {whole}, but its regions add up to {sum}", rules.describe(&position));
            return Err(Error::False(
                rules.diagnostic(hint.span, "these parts are not independent games").with_note(note).into(),
            ));
        }
    }
    Ok(Some((Hint::at(rules, hint.span), Evidence::Sampled)))
}

fn samples(interpreter: &Interpreter<'_>, budget: &Budget) -> Result<Vec<Position>, Error> {
    let mut samples = Vec::new();
    for seed in 0..PLAYS {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut position = interpreter.instance().start().clone();
        while let Expansion::Moves(mut moves) = interpreter.expand(&position)?
            && interpreter.steps() < STEPS
        {
            budget.check()?;
            position = moves.swap_remove(rng.usize(..moves.len())).position;
            samples.push(position.clone());
        }
    }
    Ok(samples)
}

/// For each region of the grid with the index `state`, the position in which all other cells are filled. Nothing if the
/// position is too far from the end, or has no filled cell to copy.
fn each_region_alone(position: &Position, state: usize, free: i64) -> Option<Vec<Position>> {
    let grid = &position.state[state];
    let cells = grid.leaves();
    let filled = *cells.iter().find(|&&cell| cell != free)?;
    if cells.iter().filter(|&&cell| cell == free).count() > MOST_FREE_CELLS {
        return None;
    }
    let alone = |region: Vec<usize>| {
        let is_outside = |at: usize| cells[at] == free && !region.contains(&at);
        let mut numbers = (0..cells.len()).map(|at| if is_outside(at) { filled } else { cells[at] });
        let mut alone = position.clone();
        alone.state[state] = grid.refilled(&mut || numbers.next().unwrap_or(filled));
        alone
    };
    Some(regions(grid, free).into_iter().map(alone).collect())
}

/// The edge-connected regions of cells that hold `free`, as their places among the grid's numbers.
fn regions(grid: &Value, free: i64) -> Vec<Vec<usize>> {
    struct Cell {
        place: usize,
        row: usize,
        col: usize,
    }
    let mut unassigned = Vec::new();
    let mut place = 0;
    for (row, cells) in grid.as_list().into_iter().flat_map(|rows| rows.iter()).enumerate() {
        for (col, cell) in cells.leaves().into_iter().enumerate() {
            if cell == free {
                unassigned.push(Cell { place, row, col });
            }
            place += 1;
        }
    }
    let touch = |a: &Cell, b: &Cell| a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 1;
    let mut regions = Vec::new();
    while let Some(first) = unassigned.pop() {
        let mut region = vec![first];
        while let Some(at) = unassigned.iter().position(|cell| region.iter().any(|member| touch(cell, member))) {
            region.push(unassigned.swap_remove(at));
        }
        regions.push(region.into_iter().map(|cell| cell.place).collect());
    }
    regions
}
