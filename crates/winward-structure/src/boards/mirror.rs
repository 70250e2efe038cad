//! The premises of mirroring, for any game on cells.
//!
//! Call a position *symmetric* if each cell's image holds the cell's own value, or its counterpart where two values are
//! swapped. Cells that can never change again are excused. Suppose that from every symmetric position that play may reach,
//! each move of the *leader* has an answer that makes the position symmetric again. Then the follower is never stuck. If
//! all play ends, and the player who is stuck loses, the follower wins.
//!
//! Most moves are far from their images, and for those it is enough that the image is a move: the two do not disturb
//! each other. The others are tried on all values that their cells can still come to have. The cost is one pass over
//! the moves.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Limit, Player};

use super::{Board, Involution};
use crate::cells::{Behaviour, CellGame, CellMove, CellSet, Code, Diagrams};

/// The cases that may be tried for one move and one answer.
const MOST_CASES: usize = 1 << 12;

/// One symmetry of one game, ready to be tried at positions.
pub struct Mirroring {
    game: Arc<CellGame>,
    images: Vec<u32>,
    /// For each code, what the image of a cell with that code holds.
    counterparts: Vec<Code>,
    /// The game's, and those of the images of its moves.
    diagrams: Diagrams,
    /// The shapes with each behaviour and each list of offsets from their first cell.
    shapes: FxHashMap<(Behaviour, Vec<usize>), Vec<usize>>,
    /// For each shape, the last way in which its cells' images lay, and the shapes that are its image if they lie so.
    image_shapes: Vec<(Vec<usize>, Vec<usize>)>,
    /// The offsets of the images of the present move's cells.
    scratch: Vec<usize>,
    _images: Lease,
}

impl Mirroring {
    /// Nothing if `involution` does not fit the state, or cells cannot hold the values that are to be `swapped`.
    pub fn new(
        board: &Board,
        involution: &Involution,
        swapped: Option<[i64; 2]>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let game = Arc::clone(&board.game);
        let lease = budget.lease(board.cells() * size_of::<u32>())?;
        let Some(images) = involution.images(&game.numbering) else { return Ok(None) };
        let mut counterparts = game.representatives.clone();
        if let Some(values) = swapped {
            let [Some(a), Some(b)] = values.map(|value| game.code(value)) else { return Ok(None) };
            counterparts.iter_mut().filter(|code| [a, b].contains(code)).for_each(|code| *code ^= a ^ b);
        }
        let mut shapes = FxHashMap::<_, Vec<usize>>::default();
        for (index, shape) in game.shapes.iter().enumerate() {
            let offsets = shape.offsets.iter().map(|offset| offset - shape.offsets[0]).collect();
            shapes.entry((shape.behaviour.clone(), offsets)).or_default().push(index);
        }
        Ok(Some(Self {
            images,
            counterparts,
            diagrams: game.diagrams.clone(),
            shapes,
            image_shapes: vec![Default::default(); game.shapes.len()],
            scratch: Vec::new(),
            game,
            _images: lease,
        }))
    }

    fn image(&self, cell: usize) -> usize {
        self.images[cell] as usize
    }

    /// Whether the player who is not to move at `board` wins by mirroring.
    pub fn wins(&mut self, board: &Board, budget: &Budget) -> Result<bool, Limit> {
        Ok(self.each_flaw(board, board.mover, budget, |_| ControlFlow::Break(()))?.is_continue())
    }

    /// Whether some cell is not its own image.
    pub fn moves_a_cell(&self) -> bool {
        (0..self.images.len()).any(|cell| self.image(cell) != cell)
    }

    /// Whether the cells that a move writes are each other's images, so that it may leave a symmetric position symmetric.
    pub fn writes_its_own_image(&self, made: CellMove) -> bool {
        self.game.written_cells(made).all(|cell| self.game.written_cells(made).any(|other| other == self.image(cell)))
    }

    fn is_symmetric_at(&self, board: &Board, cell: usize) -> bool {
        board.codes[self.image(cell)] == self.counterparts[usize::from(board.codes[cell])]
    }

    /// Visits what keeps the opponent of `leader` from mirroring at `board`, until `visit` breaks off. A flaw is a cell
    /// that is unlike its image, or a move that has no answer; `visit` gets the cells involved, and their images.
    pub fn each_flaw(
        &mut self,
        board: &Board,
        leader: Player,
        budget: &Budget,
        mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Limit> {
        let mut excused = CellSet::default();
        for (count, cell) in (0..board.cells()).filter(|&cell| !self.is_symmetric_at(board, cell)).enumerate() {
            budget.check_at(count as u64)?;
            if board.is_settled(cell) {
                excused.insert(cell);
            } else if visit(&[cell, self.image(cell)]).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        for (count, made) in board.game.moves_of(leader).enumerate() {
            budget.check_at(count as u64)?;
            let is_clear = excused.is_empty() || !board.game.cells(made).any(|cell| excused.contains(cell));
            if is_clear && self.has_distant_image(made, leader.other()) {
                continue;
            }
            budget.check()?;
            if !self.has_answer(board, &excused, made, leader.other()) {
                let cells: Vec<usize> = board.game.cells(made).flat_map(|cell| [cell, self.image(cell)]).collect();
                if visit(&cells).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether the exact image of a move is one of the `follower`'s, and neither changes a cell of the other.
    fn has_distant_image(&mut self, made: CellMove, follower: Player) -> bool {
        let shape = &self.game.shapes[made.shape];
        self.scratch.clear();
        self.scratch.extend(self.game.cells(made).map(|cell| self.images[cell] as usize));
        let is_own = |cell: &usize| {
            cell.checked_sub(made.anchor).is_some_and(|offset| shape.offsets.binary_search(&offset).is_ok())
        };
        let interferes =
            self.scratch.iter().zip(&shape.behaviour.results).any(|(image, result)| result.is_some() && is_own(image));
        let Some(first) = self.scratch.iter().copied().min().filter(|_| !interferes) else { return false };
        self.scratch.iter_mut().for_each(|image| *image -= first);

        let (layout, image_shapes) = &mut self.image_shapes[made.shape];
        if *layout != self.scratch {
            layout.clone_from(&self.scratch);
            let mut order: Vec<usize> = (0..layout.len()).collect();
            order.sort_unstable_by_key(|&local| layout[local]);
            let behaviour = shape.behaviour.renamed(&mut self.diagrams, &order, &self.counterparts);
            let key = (behaviour, order.iter().map(|&local| layout[local]).collect());
            *image_shapes = self.shapes.get(&key).cloned().unwrap_or_default();
        }
        image_shapes.iter().map(|&index| &self.game.shapes[index]).any(|image| {
            let anchor = first.checked_sub(image.offsets[0]);
            image.players[follower as usize] && anchor.is_some_and(|anchor| image.anchors.contains(anchor))
        })
    }

    /// Whether one move of the `follower` answers `made` at every symmetric position where that is legal.
    fn has_answer(&self, board: &Board, excused: &CellSet, made: CellMove, follower: Player) -> bool {
        let holds = |answer: Option<CellMove>| {
            let mut trial = Trial { mirroring: self, board, excused, made, answer, assumed: Vec::new(), cases: 0 };
            trial.holds_in_every_case()
        };
        let answers = self.game.written_cells(made).flat_map(|cell| self.game.moves_writing(self.image(cell)));
        holds(None)
            || answers.filter(|answer| self.game.shapes[answer.shape].players[follower as usize]).map(Some).any(holds)
    }
}

/// Tries a move and an answer on all symmetric positions, giving a cell its values only once it is asked for.
struct Trial<'a> {
    mirroring: &'a Mirroring,
    board: &'a Board,
    /// Cells that are unlike their images, and never change.
    excused: &'a CellSet,
    made: CellMove,
    /// Without one, the move must never be legal.
    answer: Option<CellMove>,
    assumed: Vec<(usize, Code)>,
    cases: usize,
}

impl Trial<'_> {
    fn holds_in_every_case(&mut self) -> bool {
        self.cases += 1;
        let cell = match self.restores_symmetry() {
            Ok(holds) => return holds,
            Err(_) if self.cases > MOST_CASES => return false,
            Err(needed) => needed,
        };
        let image = self.mirroring.image(cell);
        let board = self.board;
        let is_possible = |&(own, other): &(Code, Code)| {
            board.can_hold(cell, own) && board.can_hold(image, other) && (cell != image || own == other)
        };
        let pairs = (0..).zip(self.mirroring.counterparts.iter().copied());
        pairs.filter(is_possible).all(|(own, other)| {
            self.assumed.extend([(cell, own), (image, other)]);
            let holds = self.holds_in_every_case();
            self.assumed.truncate(self.assumed.len() - 2);
            holds
        })
    }

    /// The code of `cell` after `changes`, or else the cell, if nothing is assumed of it yet.
    fn code(&self, changes: &[(usize, Code)], cell: usize) -> Result<Code, usize> {
        let known = self.assumed.iter().chain(changes).rfind(|(own, _)| *own == cell).map(|(_, code)| *code);
        known.or_else(|| self.excused.contains(cell).then(|| self.board.codes[cell])).ok_or(cell)
    }

    /// Whether the move is not legal, or else the answer is and leaves a symmetric position; or the cell that it depends on.
    fn restores_symmetry(&self) -> Result<bool, usize> {
        let game = &self.mirroring.game;
        let Some(mut changes) = game.play(self.made, |cell| self.code(&[], cell))? else { return Ok(true) };
        let Some(answer) = self.answer else { return Ok(false) };
        let Some(further) = game.play(answer, |cell| self.code(&changes, cell))? else { return Ok(false) };
        changes.extend(further);
        for &(cell, _) in changes.iter().filter(|(cell, _)| !self.excused.contains(*cell)) {
            let counterpart = self.mirroring.counterparts[usize::from(self.code(&changes, cell)?)];
            if self.code(&changes, self.mirroring.image(cell))? != counterpart {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
