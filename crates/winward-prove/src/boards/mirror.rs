//! Finds a mirror, and the opening move that it may need.
//!
//! Each candidate is an involution of the cells, perhaps with two colours swapped, and is tested as the checker will
//! test it. If the opponent cannot mirror as things stand, the player to move may be able to after one move. For a turn
//! of the board, only moves that touch every flaw in the symmetry are tried. For any other pairing the search starts
//! again after each opening, which only small boards can afford.

use std::ops::ControlFlow;

use winward_core::Budget;
use winward_lang::{Error, Instance, Value};
use winward_structure::boards::{Board, CellMove, Involution, Mirroring, Turn};
use winward_verify::boards::Mirror;

use super::automorphism;

/// With more classes of values than this, no two are tried as the players' colours, since pairs of them multiply the
/// work.
const MOST_COLOURS: usize = 4;
/// The most cells among which a pairing is searched for, since its tables are quadratic.
const MOST_PAIRED_CELLS: usize = 256;
/// A larger state is not even read as a board. The margin is for numbers that turn out to be no cells.
const LARGEST_PAIRED_STATE: u64 = 2 * MOST_PAIRED_CELLS as u64;
/// The most cells if that search is to be repeated after each opening, and the most openings: about two for a cell.
const MOST_CELLS_WITH_OPENINGS: usize = 64;
const MOST_OPENINGS: usize = 2 * MOST_CELLS_WITH_OPENINGS;
/// The most openings that are tried among those that are their own image, since each costs a test of the whole board.
const MOST_PASSES: usize = 8;

/// A mirror by which one player wins, if some rotation or reflection of the board serves.
pub fn mirror_by_turning(instance: &Instance, budget: &Budget) -> Result<Option<Mirror>, Error> {
    let Some(board) = Board::new(instance, budget)? else { return Ok(None) };
    for involution in turns(instance, &board) {
        for swaps in colour_swaps(instance, &board) {
            let mirroring = Mirroring::new(&board, &involution, swaps, budget)?;
            // If the involution does not fit the board, no swap of colours will help.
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
    let state_size: u64 = instance.start().state.iter().map(Value::size).sum();
    if state_size > LARGEST_PAIRED_STATE {
        return Ok(None);
    }
    let Some(board) = Board::new(instance, budget)? else { return Ok(None) };
    if board.cells() > MOST_PAIRED_CELLS {
        return Ok(None);
    }
    let swaps = colour_swaps(instance, &board);
    if let Some((involution, swaps)) = winning_pairing(&board, &swaps, budget)? {
        return Ok(Some(Mirror::new(None, involution, swaps)));
    }
    if board.cells() <= MOST_CELLS_WITH_OPENINGS {
        for opening in board.moves().take(MOST_OPENINGS) {
            if let Some((involution, swaps)) = winning_pairing(&board.after(opening), &swaps, budget)? {
                return after_opening(instance, &board, opening, involution, swaps, budget);
            }
        }
    }
    Ok(None)
}

/// Two values that trade places, if any do.
type Swap = Option<[i64; 2]>;

/// A pairing of the cells, and one of `colour_swaps`, by which the player who is not to move wins.
fn winning_pairing(board: &Board, colour_swaps: &[Swap], budget: &Budget) -> Result<Option<(Involution, Swap)>, Error> {
    for &swaps in colour_swaps {
        budget.check()?;
        for pairs in automorphism::likely_pairings(board, swaps) {
            let involution = Involution::Pairs(pairs);
            if let Some(mut mirroring) = Mirroring::new(board, &involution, swaps, budget)?
                && mirroring.wins(board, budget)?
            {
                return Ok(Some((involution, swaps)));
            }
        }
    }
    Ok(None)
}

/// The rotations and reflections that the board may have: as it is declared, and then read in rows of each likely
/// width.
fn turns(instance: &Instance, board: &Board) -> Vec<Involution> {
    let mut involutions = Vec::from(Turn::ALL.map(|turn| Involution::Turn { turn, width: None }));
    for width in board.likely_widths() {
        involutions.extend(Turn::ALL.map(|turn| Involution::Turn { turn, width: Some(width) }));
    }
    // Reflecting a board of three or more dimensions in its centre reverses the order of its cells.
    let is_solid = matches!(&instance.rules().states[..], [only] if only.ty.depth > 2);
    if is_solid {
        let cells = board.cells();
        involutions.push(Involution::Pairs((0..cells / 2).map(|cell| [cell, cells - 1 - cell]).collect()));
    }
    involutions
}

/// The argument that begins with `opening`, if that move has a name.
fn after_opening(
    instance: &Instance,
    board: &Board,
    opening: CellMove,
    involution: Involution,
    swaps: Swap,
    budget: &Budget,
) -> Result<Option<Mirror>, Error> {
    let name = board.name(instance, opening, budget)?;
    Ok(name.map(|name| Mirror::new(Some(instance.rules().spell(&name)), involution, swaps)))
}

/// No swap, and then each two values that might be the players' colours.
fn colour_swaps(instance: &Instance, board: &Board) -> Vec<Swap> {
    let mut swaps = vec![None];
    let values = board.values();
    if values.len() <= MOST_COLOURS && !instance.rules().is_impartial() {
        // The last values come first, since the first usually stands for an empty cell.
        for later in (0..values.len()).rev() {
            for earlier in (0..later).rev() {
                swaps.push(Some([values[earlier], values[later]]));
            }
        }
    }
    swaps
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
