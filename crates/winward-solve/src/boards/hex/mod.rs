//! Hex: two players claim hexagons, and each tries to join two opposite borders.
//!
//! The search rests on the Hex theorem, that exactly one player connects on a full board.
//!
//! `tree` is a proof-number search. At each position `judge` fills in the cells that cannot matter (`board`), looks for
//! virtual connections that decide the game or confine the mover to a few cells (`links`), and orders the moves that
//! are left (`circuit`). Every result comes with a *carrier*, the empty cells that its winner needs.
//!
//! Inside, a side is 0 for [`Side::Down`] and 1 for [`Side::Across`], and sets of cells have `N` words.

mod board;
mod circuit;
mod judge;
mod links;
mod set;
#[cfg(test)]
mod tests;
mod tree;

use winward_core::{Budget, Limit, Outcome};

use board::{Board, Stones};
use set::Set;
use tree::Tree;

/// The most empty cells and chains that the engine takes.
/// With the two borders they fill the widest set, of six words.
pub const MOST_VERTICES: usize = 6 * 64 - 2;

/// A player, named by the way that the player must cross the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// From the top row to the bottom row.
    Down,
    /// From the left column to the right column.
    Across,
}

/// A position in which neither side has connected. Cell `(r, c)` also touches `(r - 1, c + 1)` and `(r + 1, c - 1)`.
#[derive(Clone, Debug)]
pub struct Hex {
    cols: usize,
    cells: Vec<Option<Side>>,
    mover: Side,
    /// The empty cells in order. Each one's vertex is its place here.
    empty: Vec<usize>,
    /// The vertex of each cell, and how many vertices there are.
    vertex: Vec<usize>,
    vertices: usize,
}

/// The outcome of each move for the player who makes it, as far as the budget went.
#[derive(Debug)]
pub struct Verdicts {
    /// Each empty cell, in order, with the outcome of claiming it.
    pub moves: Vec<(usize, Option<Outcome>)>,
    /// Why some outcome is missing.
    pub limit: Option<Limit>,
}

/// Calls a method with the narrowest sets that hold the vertices and the two borders.
macro_rules! with_words {
    ($hex:ident.$method:ident($budget:ident)) => {
        match ($hex.vertices + 2).div_ceil(64) {
            1 => $hex.$method::<1>($budget),
            2 => $hex.$method::<2>($budget),
            _ => $hex.$method::<6>($budget),
        }
    };
}

impl Hex {
    /// A board given row by row. `None` if it is no rectangle, is full, or has more empty cells and chains together
    /// than [`MOST_VERTICES`].
    pub fn new(cols: usize, cells: Vec<Option<Side>>, mover: Side) -> Option<Self> {
        let empty: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell].is_none()).collect();
        if !cells.len().is_multiple_of(cols) || empty.is_empty() || empty.len() > MOST_VERTICES {
            return None;
        }
        let mut hex = Self { cols, cells, mover, empty, vertex: Vec::new(), vertices: 0 };
        hex.number_vertices();
        (hex.vertices <= MOST_VERTICES).then_some(hex)
    }

    /// Gives a vertex to each empty cell, and then one to each chain of stones.
    fn number_vertices(&mut self) {
        const UNNUMBERED: usize = usize::MAX;
        let mut vertex = vec![UNNUMBERED; self.cells.len()];
        for (number, &cell) in self.empty.iter().enumerate() {
            vertex[cell] = number;
        }
        self.vertices = self.empty.len();
        for seed in 0..self.cells.len() {
            if vertex[seed] != UNNUMBERED {
                continue;
            }
            let mut stack = vec![seed];
            while let Some(cell) = stack.pop() {
                if vertex[cell] == UNNUMBERED {
                    vertex[cell] = self.vertices;
                    stack.extend(self.neighbours(cell).filter(|&next| self.cells[next] == self.cells[seed]));
                }
            }
            self.vertices += 1;
        }
        self.vertex = vertex;
    }

    /// The outcome for the mover, with a winning cell if there is one.
    pub fn solve(&self, budget: &Budget) -> Result<(Outcome, Option<usize>), Limit> {
        with_words!(self.solve_in(budget))
    }

    /// Judges every move.
    pub fn moves(&self, budget: &Budget) -> Verdicts {
        with_words!(self.moves_in(budget))
    }

    fn solve_in<const N: usize>(&self, budget: &Budget) -> Result<(Outcome, Option<usize>), Limit> {
        let (board, stones) = self.board::<N>();
        let mover = self.mover as usize;
        let mut tree = Tree::new(&board, budget)?;
        let solved = tree.solve(stones, mover)?;
        if solved.winner != mover {
            return Ok((Outcome::Lose, None));
        }
        // A win by virtual connection leaves no move in the tree. One of its cells wins, and if it has none, any does.
        let mut candidates = tree.winning_moves(stones, mover);
        // The candidates take turns with growing effort, so that one which is hard to refute holds up no easy win.
        let mut effort = 1;
        while candidates.len() > 1 {
            for cell in candidates.iter() {
                match tree.solve_within(stones.with(mover, Set::one(cell)), 1 - mover, effort)? {
                    Some(solved) if solved.winner == mover => return Ok((Outcome::Win, Some(self.empty[cell]))),
                    Some(_) => candidates -= Set::one(cell),
                    None => {}
                }
            }
            effort *= 4;
        }
        Ok((Outcome::Win, Some(self.empty[candidates.first().unwrap_or(0)])))
    }

    fn moves_in<const N: usize>(&self, budget: &Budget) -> Verdicts {
        let (board, stones) = self.board::<N>();
        let mover = self.mover as usize;
        let count = self.empty.len();
        // A half turn of the board keeps each side's borders, and reverses the order of the cells.
        let symmetric = self.cells.iter().eq(self.cells.iter().rev());
        let mut outcomes = vec![None; count];
        // Central moves are the quickest to judge, so a budget that runs out has settled the most.
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&cell| self.distance_from_centre(self.empty[cell]));
        let judged = Tree::new(&board, budget).and_then(|mut tree| {
            for cell in order {
                if outcomes[cell].is_some() {
                    continue;
                }
                let solved = tree.solve(stones.with(mover, Set::one(cell)), 1 - mover)?;
                let (outcome, cells) = match solved.winner == mover {
                    true => (Outcome::Win, Set::one(cell)),
                    // The same refutation meets every move outside its carrier.
                    false => (Outcome::Lose, (0..count).collect::<Set<N>>() - solved.carrier),
                };
                for cell in cells.iter() {
                    outcomes[cell] = Some(outcome);
                    if symmetric {
                        outcomes[count - 1 - cell] = Some(outcome);
                    }
                }
            }
            Ok(())
        });
        Verdicts { moves: self.empty.iter().copied().zip(outcomes).collect(), limit: judged.err() }
    }

    /// Four times the square of the distance, on axes that meet at 60 degrees.
    fn distance_from_centre(&self, cell: usize) -> isize {
        let twice_off = |at: usize, size: usize| (2 * at + 1) as isize - size as isize;
        let r = twice_off(cell / self.cols, self.cells.len() / self.cols);
        let c = twice_off(cell % self.cols, self.cols);
        r * r + r * c + c * c
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let rows = self.cells.len() / self.cols;
        let cols = self.cols;
        [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)].into_iter().filter_map(move |(down, right)| {
            let r = (cell / cols).checked_add_signed(down)?;
            let c = (cell % cols).checked_add_signed(right)?;
            (r < rows && c < cols).then_some(r * cols + c)
        })
    }

    /// The board as graphs, and the stones on it. The empty cells come first, and then one vertex for each chain.
    fn board<const N: usize>(&self) -> (Board<N>, Stones<N>) {
        let cols = self.cols;
        let count = self.vertices;
        let mut touching = [0, 1].map(|_| vec![Set::NONE; count + 2]);
        let mut stones = Stones::NONE;
        for (cell, &vertex) in self.vertex.iter().enumerate() {
            if let Some(side) = self.cells[cell] {
                stones = stones.with(side as usize, Set::one(vertex));
            }
            // For each side, whether the cell lies on its first border and on its second.
            let ends = [[cell < cols, cell + cols >= self.cells.len()], [cell % cols == 0, cell % cols == cols - 1]];
            for (touching, ends) in touching.iter_mut().zip(ends) {
                let borders = (0..2).filter(|&end| ends[end]).map(|end| count + end);
                for next in self.neighbours(cell).map(|next| self.vertex[next]).chain(borders) {
                    touching[vertex] |= Set::one(next);
                    touching[next] |= Set::one(vertex);
                }
            }
        }
        (Board { cells: count, touching }, stones)
    }
}
