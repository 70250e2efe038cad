//! Checks the `parts` hint. No answer rests on it: the engine for regions derives their independence from the rules.

use winward_core::Budget;
use winward_lang::{Expansion, Instance, Interpreter, Position, Value};
use winward_structure::boards::Pieces;

use super::parts;
use crate::{Error, Options};

/// Only positions this close to the end are solved.
const MOST_CELLS: usize = 12;
const PLAYS: u64 = 30;

/// The hint as written, with whether it is proved or only held on samples.
pub(crate) fn check_parts(instance: &Instance, options: &Options) -> Result<Option<(String, bool)>, Error> {
    let rules = instance.rules();
    let instance = &instance.with_misere(false);
    let Some(hint) = &rules.parts else { return Ok(None) };
    let written = rules.source.slice(hint.span).to_owned();
    let interpreter = Interpreter::new(instance, &options.budget);
    let free = interpreter.value(&hint.value, instance.start(), &[])?.leaves()[0];
    let pieces = Pieces::new(instance, &[instance.start()], &options.budget)?;
    let rows = instance.start().state[hint.state].as_list().map(|rows| rows.len() as usize);
    if pieces.is_some_and(|pieces| pieces.is_free_just_at(free) && Some(pieces.rows) == rows) {
        return Ok(Some((written, true)));
    }
    let refusal = |note: String| {
        Error::False(rules.diagnostic(hint.span, "these parts are not independent games").with_note(note).into())
    };
    if !rules.is_impartial() {
        return Err(parts::refused("`parts` needs an impartial game").into());
    }
    let mut values = parts::values(instance, &[instance.start()], &options.clone().symmetry(false))?;
    for position in samples(&interpreter, &options.budget)? {
        let cells = position.state[hint.state].leaves();
        let (Some(&filled), true) = (
            cells.iter().find(|&&cell| cell != free),
            cells.iter().filter(|&&cell| cell == free).count() <= MOST_CELLS,
        ) else {
            continue;
        };
        let mut sum = 0;
        for region in regions(&position.state[hint.state], free) {
            let mut alone = position.clone();
            let mut numbers = cells
                .iter()
                .enumerate()
                .map(|(at, &cell)| if cell == free && !region.contains(&at) { filled } else { cell });
            alone.state[hint.state] = alone.state[hint.state].refilled(&mut || numbers.next().unwrap_or(filled));
            sum ^= values.value(&alone)?;
        }
        let whole = values.value(&position)?;
        if whole != sum {
            return Err(refusal(format!(
                "{} has the Grundy value {whole}, but its regions add up to {sum}",
                rules.describe(&position)
            )));
        }
    }
    Ok(Some((written, false)))
}

fn samples(interpreter: &Interpreter<'_>, budget: &Budget) -> Result<Vec<Position>, Error> {
    let mut samples = Vec::new();
    for seed in 0..PLAYS {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut position = interpreter.instance().start().clone();
        while let Expansion::Moves(mut moves) = interpreter.expand(&position)?
            && interpreter.steps() < 1 << 22
        {
            budget.check()?;
            position = moves.swap_remove(rng.usize(..moves.len())).position;
            samples.push(position.clone());
        }
    }
    Ok(samples)
}

/// The edge-connected regions of cells that hold `free`, as their places among the grid's numbers.
fn regions(grid: &Value, free: i64) -> Vec<Vec<usize>> {
    let rows = grid.as_list().into_iter().flat_map(|rows| rows.iter()).enumerate();
    let cells =
        rows.flat_map(|(r, row)| row.leaves().into_iter().enumerate().map(move |(c, cell)| (r, c, cell))).enumerate();
    let mut left: Vec<_> = cells.filter(|(_, cell)| cell.2 == free).collect();
    let mut regions = Vec::new();
    while let Some(first) = left.pop() {
        let mut region = vec![first];
        while let Some(at) =
            left.iter().position(|(_, a)| region.iter().any(|(_, b)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1))
        {
            region.push(left.swap_remove(at));
        }
        regions.push(region.into_iter().map(|(at, _)| at).collect());
    }
    regions
}
