//! Games in which moves use up the cells of a board, and being stuck is the only ending.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Lease, Player};
use winward_lang::tree::{Builtin, Comparison, Expr, ExprKind, MoveRule, Winner};
use winward_lang::{Instance, Move, Position, Value};

use crate::known::{Atom, Known, rectangle};

const MOST_SHAPES: usize = 1 << 14;

/// One move. Cells are numbered row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// Whether each player may make it.
    pub players: [bool; 2],
    /// The cells that must be free, ascending.
    pub needs: Vec<usize>,
    /// The cells that are not free after it, ascending. One at least is needed, so that all play ends.
    pub fills: Vec<usize>,
}

/// All the moves of such a game, as shapes and the places where each can go.
pub struct Placements {
    /// The board's rows; 1 for a list.
    pub rows: usize,
    /// Its columns.
    pub cols: usize,
    /// What a free cell holds.
    pub free: i64,
    /// Each shape, as the players and then the cells relative to the first that it needs; and where that can be.
    shapes: Vec<(Vec<isize>, Vec<u64>)>,
    numbers: FxHashMap<Vec<isize>, usize>,
    lease: Lease,
}

impl Placements {
    /// The moves, if the game is of this family. Play may be misère.
    pub fn new(instance: &Instance, budget: &Budget) -> Option<Self> {
        let rules = instance.rules();
        let is_implied = |ending: &winward_lang::tree::Ending| {
            ending.winner == Winner::Other && matches!(ending.condition.kind, ExprKind::Stuck)
        };
        let [board] = &instance.start().state[..] else { return None };
        let (rows, cols) =
            rectangle(board).filter(|_| rules.endings.iter().all(is_implied) && rules.requirements.is_empty())?;
        let mut all = Self {
            rows,
            cols,
            free: 0,
            shapes: Vec::new(),
            numbers: FxHashMap::default(),
            lease: budget.lease(0).ok()?,
        };
        let mut shape = Vec::new();
        all.free = each_placement(instance, budget, &mut |_, _, placement| {
            all.shape_of(placement, &mut shape);
            if !all.numbers.contains_key(&shape) {
                all.lease
                    .resize(all.lease.bytes() + rows * cols / 8 + shape.len() * 16)
                    .ok()
                    .filter(|()| all.shapes.len() < MOST_SHAPES)?;
                all.numbers.insert(shape.clone(), all.shapes.len());
                all.shapes.push((shape.clone(), vec![0; (rows * cols).div_ceil(64)]));
            }
            all.shapes[all.numbers[&shape]].1[placement.needs[0] / 64] |= 1 << (placement.needs[0] % 64);
            Some(())
        })?;
        Some(all)
    }

    fn shape_of(&self, placement: &Placement, shape: &mut Vec<isize>) {
        let place =
            |cell: usize| [cell as u32 / self.cols as u32, cell as u32 % self.cols as u32].map(|at| at as isize);
        let first = place(placement.needs[0]);
        shape.clear();
        shape.extend([placement.players[0].into(), placement.players[1].into(), placement.needs.len() as isize]);
        for [r, c] in placement.needs.iter().chain(&placement.fills).map(|&cell| place(cell)) {
            shape.extend([r - first[0], c - first[1]]);
        }
    }

    /// Whether this is one of the moves. `scratch` saves an allocation.
    pub fn contains(&self, placement: &Placement, scratch: &mut Vec<isize>) -> bool {
        self.shape_of(placement, scratch);
        self.numbers
            .get(scratch)
            .is_some_and(|&shape| self.shapes[shape].1[placement.needs[0] / 64] >> (placement.needs[0] % 64) & 1 == 1)
    }

    /// Visits every move until `visit` returns nothing.
    pub fn each(&self, visit: &mut dyn FnMut(&Placement) -> Option<()>) -> Option<()> {
        let mut placement = Placement::default();
        for (shape, anchors) in &self.shapes {
            let offsets: Vec<isize> = shape[3..].chunks(2).map(|cell| cell[0] * self.cols as isize + cell[1]).collect();
            let (needs, fills) = offsets.split_at(shape[2] as usize);
            placement.players = [shape[0] == 1, shape[1] == 1];
            for anchor in (0..self.rows * self.cols).filter(|cell| anchors[cell / 64] >> (cell % 64) & 1 == 1) {
                for (cells, offsets) in [(&mut placement.needs, needs), (&mut placement.fills, fills)] {
                    cells.clear();
                    cells.extend(offsets.iter().map(|&offset| anchor.wrapping_add_signed(offset)));
                }
                visit(&placement)?;
            }
        }
        Some(())
    }

    /// Which cells of a position are free.
    pub fn free_cells(&self, position: &Position) -> Vec<bool> {
        let mut free = Vec::with_capacity(self.rows * self.cols);
        position.state[0].each_leaf(&mut |cell| free.push(cell == self.free));
        free
    }

    /// The first move of the rules that is this placement.
    pub fn name(instance: &Instance, wanted: &Placement, budget: &Budget) -> Option<Move> {
        let mut found = None;
        each_placement(instance, budget, &mut |rule, choices, placement| {
            found = (placement == wanted).then(|| Move { rule, choices: choices.to_vec() });
            found.is_none().then_some(())
        });
        found
    }

    /// The pieces, if both players may put each of some edge-connected pieces on free cells wherever it fits. The
    /// regions of free cells are then independent games, whose values do not depend on where they lie.
    pub fn pieces(&self) -> Option<Vec<Vec<(usize, usize)>>> {
        let piece = |(shape, anchors): &(Vec<isize>, Vec<u64>)| {
            let (needs, fills) = shape[3..].split_at(2 * shape[2] as usize);
            let left = needs.chunks(2).map(|cell| cell[1]).min()?;
            let cells: Vec<(usize, usize)> =
                needs.chunks(2).map(|cell| (cell[0] as usize, (cell[1] - left) as usize)).collect();
            let mut joined = vec![cells[0]];
            while let Some(&next) = cells.iter().find(|cell| {
                !joined.contains(cell)
                    && joined.iter().any(|near| near.0.abs_diff(cell.0) + near.1.abs_diff(cell.1) == 1)
            }) {
                joined.push(next);
            }
            let places = (self.rows - cells.iter().map(|cell| cell.0).max()?)
                * (self.cols - cells.iter().map(|cell| cell.1).max()?);
            let is_everywhere = anchors.iter().map(|word| word.count_ones() as usize).sum::<usize>() == places;
            (shape[..2] == [1, 1] && needs == fills && joined.len() == cells.len() && is_everywhere).then_some(cells)
        };
        self.shapes.iter().map(piece).collect()
    }
}

/// Visits each move with its rule and choices. Returns what a free cell holds.
pub(super) fn each_placement(
    instance: &Instance,
    budget: &Budget,
    visit: &mut dyn FnMut(usize, &[Value], &Placement) -> Option<()>,
) -> Option<i64> {
    let mut reader = Reader { free: None, placement: Placement::default() };
    for (index, rule) in instance.rules().moves.iter().enumerate() {
        Known::new(instance, budget).each_choice(rule, &mut Vec::new(), &mut |known, choices| {
            if reader.read(known, rule)? { visit(index, choices, &reader.placement) } else { Some(()) }
        })?;
    }
    reader.free
}

struct Reader {
    free: Option<i64>,
    placement: Placement,
}

impl Reader {
    /// Reads one move. Returns whether it can ever be legal.
    fn read(&mut self, known: &mut Known<'_>, rule: &MoveRule) -> Option<bool> {
        let Placement { players, needs, fills } = &mut self.placement;
        *players = [true; 2];
        needs.clear();
        fills.clear();
        let mut is_possible = true;
        let holds = known.each_conjunct(rule.guard.as_ref()?, &mut |known, atom| {
            let (cell, value) = match atom {
                Atom::Compare(Expr { kind: ExprKind::Mover, .. }, Comparison::Equal, player) => {
                    players[Player::from_number(known.number(player)?)?.other() as usize] = false;
                    return Some(());
                }
                Atom::Compare(cell, Comparison::Equal, value) => (cell, known.number(value)?),
                Atom::Other(Expr { kind: ExprKind::Not(cell), .. }) => (&**cell, 0),
                Atom::Other(cell) => (cell, 1),
                Atom::Compare(..) => return None,
            };
            (*self.free.get_or_insert(value) == value).then_some(())?;
            match &cell.kind {
                ExprKind::Builtin(Builtin::Get, of) if matches!(of[0].kind, ExprKind::State(0)) => {
                    let outside = scalar(known, &of[3])?;
                    match known.cell_at(0, &[known.number(&of[1])?, known.number(&of[2])?]) {
                        Some((_, cell)) => needs.push(cell),
                        None => is_possible &= outside == value,
                    }
                }
                _ => needs.push(known.cell(cell)?.1),
            }
            Some(())
        })?;
        if !holds || !is_possible || *players == [false; 2] {
            return Some(false);
        }
        let (free, domain) = (self.free?, &known.instance.domains()[0]);
        known.each_write(&rule.body, &mut |known, ((_, cell), operator, value)| {
            let is_mark = |mark: i64| mark != free && domain.contains(mark);
            let marks = if let ExprKind::Mover | ExprKind::Other = value.kind {
                is_mark(1) && is_mark(2)
            } else {
                is_mark(scalar(known, value)?)
            };
            (marks && operator.is_none()).then(|| fills.push(cell))
        })?;
        for cells in [&mut *needs, &mut *fills] {
            cells.sort_unstable();
            cells.dedup();
        }
        needs.iter().any(|cell| fills.contains(cell)).then_some(true)
    }
}

/// A known number, or a boolean as 0 or 1.
fn scalar(known: &Known<'_>, expr: &Expr) -> Option<i64> {
    known.number(expr).or_else(|| known.value(expr)?.as_bool().map(i64::from))
}
