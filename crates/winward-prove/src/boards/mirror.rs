//! Finds a mirror, and the opening move that it may need.

use std::ops::ControlFlow;

use winward_core::Budget;
use winward_lang::{Error, Instance};
use winward_structure::boards::{Board, CellMove, Involution, Mirroring, Turn};
use winward_verify::boards::Mirror;

use super::automorphism;

/// With more classes of values than this, no two are tried as the players' colours.
const MOST_COLOURS: usize = 4;
/// The most cells among which a pairing is searched for, and the most if that is to be done after every opening.
const MOST_PAIRED_CELLS: usize = 256;
const MOST_CELLS_WITH_OPENINGS: usize = 64;
/// The most openings that are tried among those that are their own image.
const MOST_PASSES: usize = 8;

/// A mirror by which one player wins, if some rotation or reflection of the board serves.
pub fn mirror_by_turning(instance: &Instance, budget: &Budget) -> Result<Option<Mirror>, Error> {
    let Some(board) = Board::new(instance, budget)? else { return Ok(None) };
    let widths = [None].into_iter().chain(board.likely_widths().into_iter().map(Some));
    let turns = widths.flat_map(|width| Turn::ALL.map(|turn| Involution::Turn { turn, width }));
    for involution in turns.chain(through_the_centre(instance, &board)) {
        for swaps in colour_swaps(instance, &board) {
            let mirroring = Mirroring::new(&board, &involution, swaps, budget)?;
            let Some(mut mirroring) = mirroring.filter(Mirroring::moves_a_cell) else { break };
            if mirroring.wins(&board, budget)? {
                return Ok(Some(Mirror::new(None, involution, swaps)));
            }
            for opening in openings_that_touch_every_flaw(&mut mirroring, &board, budget)? {
                if mirroring.wins(&board.after(opening), budget)? {
                    return after_opening(instance, &board, opening, involution, swaps, budget);
                }
            }
        }
    }
    Ok(None)
}

/// The same for any pairing of the cells, as a ring, a graph or two equal boards may have. It is for small games.
pub fn mirror_by_pairing(instance: &Instance, budget: &Budget) -> Result<Option<Mirror>, Error> {
    let is_small = instance.start().state.iter().map(|value| value.size()).sum::<u64>() <= 2 * MOST_PAIRED_CELLS as u64;
    let board = is_small.then(|| Board::new(instance, budget)).transpose()?.flatten();
    let Some(board) = board.filter(|board| board.cells() <= MOST_PAIRED_CELLS) else { return Ok(None) };
    let openings =
        board.moves().take(if board.cells() <= MOST_CELLS_WITH_OPENINGS { 2 * MOST_CELLS_WITH_OPENINGS } else { 0 });
    for opening in [None].into_iter().chain(openings.map(Some)) {
        let position = opening.map_or_else(|| board.clone(), |opening| board.after(opening));
        for swaps in colour_swaps(instance, &board) {
            budget.check()?;
            for involution in automorphism::likely_pairings(&position, swaps).into_iter().map(Involution::Pairs) {
                let Some(mut mirroring) = Mirroring::new(&position, &involution, swaps, budget)? else { continue };
                if mirroring.wins(&position, budget)? {
                    return match opening {
                        Some(opening) => after_opening(instance, &board, opening, involution, swaps, budget),
                        None => Ok(Some(Mirror::new(None, involution, swaps))),
                    };
                }
            }
        }
    }
    Ok(None)
}

/// The reflection of a board of three or more dimensions in its centre, which reverses the order of its cells.
fn through_the_centre(instance: &Instance, board: &Board) -> Option<Involution> {
    let is_solid = matches!(&instance.rules().states[..], [only] if only.ty.depth > 2);
    let cells = board.cells();
    is_solid.then(|| Involution::Pairs((0..cells / 2).map(|cell| [cell, cells - 1 - cell]).collect()))
}

fn after_opening(
    instance: &Instance,
    board: &Board,
    opening: CellMove,
    involution: Involution,
    swaps: Option<[i64; 2]>,
    budget: &Budget,
) -> Result<Option<Mirror>, Error> {
    let name = board.name(instance, opening, budget)?;
    Ok(name.map(|name| Mirror::new(Some(instance.rules().spell(&name)), involution, swaps)))
}

/// No swap, and then each two values that might be the players' colours.
fn colour_swaps(instance: &Instance, board: &Board) -> Vec<Option<[i64; 2]>> {
    let values = Some(board.values()).filter(|values| values.len() <= MOST_COLOURS && !instance.rules().is_impartial());
    let values = values.unwrap_or_default();
    let pairs = (0..values.len()).rev().flat_map(|later| (0..later).rev().map(move |earlier| [earlier, later]));
    [None].into_iter().chain(pairs.map(|pair| Some(pair.map(|place| values[place])))).collect()
}

/// The moves that might mend all that keeps the player to move from mirroring the opponent.
fn openings_that_touch_every_flaw(
    mirroring: &mut Mirroring,
    board: &Board,
    budget: &Budget,
) -> Result<Vec<CellMove>, Error> {
    let mut openings: Option<Vec<CellMove>> = None;
    let _ = mirroring.each_flaw(board, board.mover().other(), budget, |cells| {
        let openings = openings.get_or_insert_with(|| board.moves_writing(cells));
        openings.retain(|&opening| board.writes_any(opening, cells));
        if openings.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    // With no flaw, all that she needs is to pass the turn on.
    let passes = || board.moves().filter(|&made| mirroring.writes_its_own_image(made)).take(MOST_PASSES).collect();
    Ok(openings.unwrap_or_else(passes))
}
