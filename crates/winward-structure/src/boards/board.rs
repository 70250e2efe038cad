//! A position of a game on cells that only being stuck ends: what is legal now, and what can still change.

use std::convert::Infallible;
use std::sync::Arc;

use winward_core::{Budget, Player};
use winward_lang::{Error, Instance, Move};

use super::Involution;
use crate::cells::{CellGame, CellMove, Code, Diagram, ILLEGAL};
use crate::{facts, play_surely_ends};

/// A position of a game on cells in which all play ends, and only by the mover being stuck and losing.
#[derive(Clone, Debug)]
pub struct Board {
    /// With its values merged.
    pub(super) game: Arc<CellGame>,
    pub(super) codes: Vec<Code>,
    /// For each code, the set of those that it can become.
    reachable: Vec<u64>,
    pub(super) mover: Player,
}

/// The cells of a move that may yet be legal.
#[derive(Clone, Debug)]
pub struct Footprint {
    /// Those that decide whether it is.
    pub tested: Vec<usize>,
    /// Those that it can change.
    pub written: Vec<usize>,
}

impl Board {
    /// The start, if the game is of this family.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Option<Self>, Error> {
        let form = facts::normal_form(instance, budget)?;
        if !form.ends_only_when_stuck() || !form.stuck_player_loses(instance.is_misere()) {
            return Ok(None);
        }
        let Some(game) = CellGame::new(instance, &[instance.start()], budget)? else { return Ok(None) };
        let game = Arc::clone(game.merged());
        if !game.play_ends() && !play_surely_ends(instance, budget)? {
            return Ok(None);
        }
        let codes = game.codes(instance.start());
        Ok(Some(Self { codes, reachable: game.reachable_codes(), game, mover: instance.start().mover }))
    }

    /// The player to move.
    pub fn mover(&self) -> Player {
        self.mover
    }

    /// How many cells there are.
    pub fn cells(&self) -> usize {
        self.codes.len()
    }

    /// The value of a cell, or one that no move tells from it.
    pub fn value(&self, cell: usize) -> i64 {
        self.game.values[usize::from(self.codes[cell])]
    }

    /// The image of each cell, unless `involution` does not fit the state.
    pub fn images(&self, involution: &Involution) -> Option<Vec<usize>> {
        Some(involution.images(&self.game.numbering)?.into_iter().map(|image| image as usize).collect())
    }

    /// One value for each class of those that no move tells apart.
    pub fn values(&self) -> Vec<i64> {
        let codes = self.game.representatives.iter().zip(0..);
        codes.filter(|(own, code)| *own == code).map(|(_, code)| self.game.values[usize::from(code)]).collect()
    }

    /// The lengths of rows into which the state's flat lists might be cut, judging by how far apart the cells of a move
    /// lie.
    pub fn likely_widths(&self) -> Vec<usize> {
        let rectangles = self.game.numbering.variables.iter().filter_map(|(_, shape)| shape.rectangle());
        let Some(len) = rectangles.filter(|(rows, _)| *rows == 1).map(|(_, len)| len).max() else { return Vec::new() };
        let gaps =
            self.game.shapes.iter().flat_map(|shape| shape.offsets.iter().map(|offset| offset - shape.offsets[0]));
        let mut widths: Vec<usize> = gaps.flat_map(|gap| gap.saturating_sub(2)..=gap + 2).collect();
        widths.retain(|&width| 1 < width && width < len && len.is_multiple_of(width));
        widths.sort_unstable();
        widths.dedup();
        widths
    }

    fn changes(&self, made: CellMove) -> Option<Vec<(usize, Code)>> {
        let Ok(changes) = self.game.play::<Infallible>(made, |cell| Ok(self.codes[cell]));
        changes.filter(|_| self.game.shapes[made.shape].players[self.mover as usize])
    }

    /// The legal moves.
    pub fn moves(&self) -> impl Iterator<Item = CellMove> {
        self.game.moves_of(self.mover).filter(|&made| self.changes(made).is_some())
    }

    /// The legal moves that can change one of `cells`.
    pub fn moves_writing(&self, cells: &[usize]) -> Vec<CellMove> {
        let mut moves: Vec<CellMove> = cells.iter().flat_map(|&cell| self.game.moves_writing(cell)).collect();
        moves.sort_unstable_by_key(|made| (made.shape, made.anchor));
        moves.dedup();
        moves.retain(|&made| self.changes(made).is_some());
        moves
    }

    /// Whether a move can change one of `cells`.
    pub fn writes_any(&self, made: CellMove, cells: &[usize]) -> bool {
        self.game.written_cells(made).any(|cell| cells.contains(&cell))
    }

    /// The position after a legal move.
    #[must_use]
    pub fn after(&self, made: CellMove) -> Self {
        let mut next = Self { mover: self.mover.other(), ..self.clone() };
        self.changes(made).into_iter().flatten().for_each(|(cell, code)| next.codes[cell] = code);
        next
    }

    /// What the rules call a move.
    pub fn name(&self, instance: &Instance, made: CellMove, budget: &Budget) -> Result<Option<Move>, Error> {
        let mut found = None;
        self.game.each_named(instance, budget, |own, name| {
            found = (own == made).then(name).flatten();
            found.is_none()
        })?;
        Ok(found)
    }

    /// Whether `cell` may come to have `code`.
    pub(super) fn can_hold(&self, cell: usize, code: Code) -> bool {
        self.reachable[usize::from(self.codes[cell])] >> code & 1 == 1
    }

    /// The results that a diagram of a move can come to have while `fixed`, if there is such a cell, stays as it is.
    fn possible_results(&self, made: CellMove, diagram: Diagram, fixed: Option<usize>) -> Vec<Code> {
        self.game.diagrams.results(diagram, |local, code| {
            let cell = made.anchor + self.game.shapes[made.shape].offsets[local];
            if Some(cell) == fixed { code == self.codes[cell] } else { self.can_hold(cell, code) }
        })
    }

    /// Whether no move can ever change `cell` again.
    pub fn is_settled(&self, cell: usize) -> bool {
        let now = self.codes[cell];
        let keeps_it = |made: CellMove| {
            let results = self.game.cells(made).zip(&self.game.shapes[made.shape].behaviour.results);
            let mut own = results.filter(|(written, _)| *written == cell).filter_map(|(_, result)| *result);
            own.all(|result| {
                self.possible_results(made, result, Some(cell)).iter().all(|&new| new == now || new == ILLEGAL)
            })
        };
        self.reachable[usize::from(now)] == 1 << now || self.game.moves_writing(cell).all(keeps_it)
    }

    /// The footprint of each move of either player that may yet be legal.
    pub fn footprints(&self) -> impl Iterator<Item = Footprint> {
        let moves = self.game.moves_of(Player::First).chain(self.game.moves_of(Player::Second));
        moves.filter_map(|made| {
            let shape = &self.game.shapes[made.shape];
            self.possible_results(made, shape.behaviour.legal, None).contains(&1).then_some(())?;
            let tested = self.game.diagrams.cells(shape.behaviour.legal).into_iter();
            let tested = tested.map(|local| made.anchor + shape.offsets[local]).collect();
            Some(Footprint { tested, written: self.game.written_cells(made).collect() })
        })
    }
}
