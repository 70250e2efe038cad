//! Games in which both players put connected pieces on free cells, wherever they fit.
//!
//! The regions of free cells are then independent games, whose values do not depend on where they lie.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Arc;

use winward_core::{Budget, Player};
use winward_lang::{Error, Instance, Position};

use crate::cells::{CellGame, CellMove, Code, Shape};
use crate::facts;

/// A piece's cells, as rows and columns from 0.
type Piece = Vec<(usize, usize)>;

/// Such a game, in which only being stuck ends play, and the player who is stuck loses in normal play.
pub struct Pieces {
    /// The board's rows. A flat list is cut into rows that suit the pieces.
    pub rows: usize,
    /// Its columns.
    pub cols: usize,
    /// Each piece's cells, as rows and columns from 0.
    pub pieces: Vec<Piece>,
    /// With its values merged.
    game: Arc<CellGame>,
    free: Code,
}

impl Pieces {
    /// The game from these starts, if it is of this family. It lists the moves, so it is for small boards.
    pub fn new(instance: &Instance, starts: &[&Position], budget: &Budget) -> Result<Option<Self>, Error> {
        let form = facts::normal_form(instance, budget)?;
        if !form.ends_only_when_stuck() || !form.stuck_player_loses(false) {
            return Ok(None);
        }
        Ok(CellGame::new(instance, starts, budget)?.and_then(|game| Self::of(game.merged())))
    }

    fn of(game: &Arc<CellGame>) -> Option<Self> {
        let [(_, board)] = &game.numbering.variables[..] else { return None };
        let free = game.shapes.first()?.changes.first()?.first()?.0;
        (0..game.shapes.len()).all(|shape| covers_free_cells(game, shape, free)).then_some(())?;

        let (rows, cols) = board.rectangle()?;
        let widths = (1..=cols).rev().filter(|&width| width == cols || rows == 1 && cols.is_multiple_of(width));
        widths.into_iter().find_map(|cols| {
            let rows = game.numbering.len / cols;
            let [pieces, same] = [Player::First, Player::Second].map(|player| pieces_of(game, player, rows, cols));
            Some(Self {
                rows,
                cols,
                pieces: pieces.filter(|pieces| Some(pieces) == same.as_ref())?,
                game: Arc::clone(game),
                free,
            })
        })
    }

    /// Which cells of a position are free, row by row.
    pub fn free_cells(&self, position: &Position) -> Vec<bool> {
        self.game.codes(position).into_iter().map(|code| code == self.free).collect()
    }

    /// Whether a free cell holds `value`, and no other.
    pub fn is_free_just_at(&self, value: i64) -> bool {
        self.game.values.iter().all(|&own| (own == value) == (self.game.code(own) == Some(self.free)))
    }
}

/// Whether the moves of a shape are legal just where all their cells are free, and leave none of them so.
fn covers_free_cells(game: &CellGame, index: usize, free: Code) -> bool {
    let Shape { changes, .. } = &game.shapes[index];
    let fills = |changes: &Vec<(Code, Code)>| {
        !changes.is_empty() && changes.iter().all(|&(old, new)| old == free && new != free)
    };
    let Ok(where_all_are_free) = game.play::<Infallible>(CellMove { shape: index, anchor: 0 }, |_| Ok(free));
    !changes.is_empty() && changes.iter().all(fills) && where_all_are_free.is_some()
}

/// The pieces of `player`, if each is connected and can be put wherever it fits on such a board.
fn pieces_of(game: &CellGame, player: Player, rows: usize, cols: usize) -> Option<Vec<Piece>> {
    let mut places = BTreeMap::<Piece, BTreeSet<(usize, usize)>>::new();
    for made in game.moves_of(player) {
        let cells = game.cells(made).map(|cell| (cell / cols, cell % cols));
        let top = cells.clone().map(|(row, _)| row).min()?;
        let left = cells.clone().map(|(_, col)| col).min()?;
        places.entry(cells.map(|(row, col)| (row - top, col - left)).collect()).or_default().insert((top, left));
    }
    let piece = |(piece, places): (Piece, BTreeSet<_>)| {
        let room = (rows - piece.iter().map(|cell| cell.0).max()?) * (cols - piece.iter().map(|cell| cell.1).max()?);
        (places.len() == room && is_connected(&piece)).then_some(piece)
    };
    places.into_iter().map(piece).collect()
}

fn is_connected(piece: &Piece) -> bool {
    let touch = |a: &(usize, usize), b: &(usize, usize)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1;
    let mut apart = piece.clone();
    let mut open = Vec::from_iter(apart.pop());
    while let Some(cell) = open.pop() {
        open.extend(apart.extract_if(.., |other| touch(&cell, other)));
    }
    apart.is_empty()
}
