//! Guesses pairings of the cells under which a position might be mirrored.
//!
//! Two cells are *related* by the moves that touch both. A pairing must keep every relation, and must not pair a cell
//! that a move changes with one that the same move tests. Such pairings are found by backtracking, with the cells first
//! sorted into classes by what they are related to. The pairs so far always keep the relations among their own cells.
//!
//! The tables are quadratic in the cells, and the backtracking has a fixed effort. Relations are hashes, and a
//! collision only makes a bad guess, since nothing here is trusted.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use winward_structure::boards::Board;

/// The effort of one search. It is small, since a search may follow each opening.
const EFFORT: usize = 4000;
/// Trying a pair costs one unit of effort, and one more for each so many cells, since it looks at them all.
const CELLS_FOR_A_UNIT_OF_EFFORT: usize = 8;
/// The pairings that are returned. Each is then held against every move, and a symmetric board has very many.
const MOST_PAIRINGS: usize = 4;
/// A move that touches more cells than this would make relating them too slow.
const LARGEST_FOOTPRINT: usize = 64;

/// A few pairings of the cells of `board`, in which each cell's partner has its value, or the other one of `swaps`.
pub(super) fn likely_pairings(board: &Board, swaps: Option<[i64; 2]>) -> Vec<Vec<[usize; 2]>> {
    let Some(mut search) = InvolutionSearch::new(board, swaps) else { return Vec::new() };
    search.found.extend(search.halves());
    search.extend();
    search.found
}

/// What one move does with one cell.
#[derive(Clone, Copy, Hash)]
struct Role {
    is_tested: bool,
    is_written: bool,
}

/// What the moves say of each two of some cells, by their places in the list of those.
struct Relations {
    /// A hash of the moves that touch both, and of how they do. It is 0 if there are none.
    hashes: Vec<Vec<u64>>,
    /// Whether some move tests one and writes the other, so that it could disable its own image.
    clashes: Vec<Vec<bool>>,
}

impl Relations {
    /// Nothing if some move touches too many of `cells`, which must be in order.
    fn new(board: &Board, cells: &[usize]) -> Option<Self> {
        let places = |touched: &[usize]| -> Vec<usize> {
            touched.iter().filter_map(|cell| cells.binary_search(cell).ok()).collect()
        };
        let mut hashes = vec![vec![0u64; cells.len()]; cells.len()];
        let mut clashes = vec![vec![false; cells.len()]; cells.len()];
        for footprint in board.footprints() {
            let tested = places(&footprint.tested);
            let written = places(&footprint.written);
            let mut touched = [&tested[..], &written].concat();
            touched.sort_unstable();
            touched.dedup();
            if touched.len() > LARGEST_FOOTPRINT {
                return None;
            }
            let role_of = |place| Role { is_tested: tested.contains(place), is_written: written.contains(place) };
            let roles: Vec<Role> = touched.iter().map(role_of).collect();
            for (&a, role_a) in touched.iter().zip(&roles) {
                for (&b, role_b) in touched.iter().zip(&roles) {
                    // A sum does not depend on the order of the moves.
                    hashes[a][b] = hashes[a][b].wrapping_add(FxBuildHasher.hash_one((touched.len(), role_a, role_b)));
                    clashes[a][b] |= role_a.is_tested && role_b.is_written || role_a.is_written && role_b.is_tested;
                }
            }
        }
        Some(Self { hashes, clashes })
    }

    /// For each cell, a hash of all its relations in any order. Partners have the same.
    fn classes(&self) -> Vec<u64> {
        let class = |row: &Vec<u64>| row.iter().map(|hash| FxBuildHasher.hash_one(hash)).fold(0, u64::wrapping_add);
        self.hashes.iter().map(class).collect()
    }
}

struct InvolutionSearch {
    /// The cells that can still change, since only those are paired. The tables below are by place in this list.
    cells: Vec<usize>,
    relations: Vec<Vec<u64>>,
    /// For each cell, the others that may be its partner.
    candidates: Vec<Vec<usize>>,
    partners: Vec<Option<usize>>,
    effort: usize,
    found: Vec<Vec<[usize; 2]>>,
}

impl InvolutionSearch {
    fn new(board: &Board, swaps: Option<[i64; 2]>) -> Option<Self> {
        let cells: Vec<usize> = (0..board.cells()).filter(|&cell| !board.is_settled(cell)).collect();
        let count = cells.len();
        if count == 0 || !count.is_multiple_of(2) {
            return None;
        }
        let relations = Relations::new(board, &cells)?;
        let classes = relations.classes();
        let counterpart = |value: i64| match swaps {
            Some([a, b]) if value == a => b,
            Some([a, b]) if value == b => a,
            _ => value,
        };
        let may_pair = |a: usize, b: usize| {
            a != b
                && classes[a] == classes[b]
                && !relations.clashes[a][b]
                && board.value(cells[b]) == counterpart(board.value(cells[a]))
        };
        // The last cell is tried first, since reversing the cells is the commonest symmetry.
        let candidates_of = |a: usize| (0..count).rev().filter(|&b| may_pair(a, b)).collect();
        let candidates = (0..count).map(candidates_of).collect();
        Some(Self {
            cells,
            relations: relations.hashes,
            candidates,
            partners: vec![None; count],
            effort: EFFORT,
            found: Vec::new(),
        })
    }

    /// The first half of the cells paired with the second, in order, if each may be. On a long ring the search would
    /// spend its effort on reflections, which fail only at their last pair.
    fn halves(&self) -> Option<Vec<[usize; 2]>> {
        let half = self.cells.len() / 2;
        let pair = |a: usize| self.candidates[a].contains(&(a + half)).then(|| [self.cells[a], self.cells[a + half]]);
        (0..half).map(pair).collect()
    }

    /// Whether pairing `a` with `b` keeps their relations to each other and to all cells that are paired.
    fn fits(&self, a: usize, b: usize) -> bool {
        let relations = &self.relations;
        let keeps_relation_to = |(cell, partner): (usize, &Option<usize>)| {
            partner.is_none_or(|partner| relations[a][cell] == relations[b][partner])
        };
        self.partners[b].is_none()
            && relations[a][a] == relations[b][b]
            && relations[a][b] == relations[b][a]
            && self.partners.iter().enumerate().all(keeps_relation_to)
    }

    /// The unpaired cell with the fewest choices: one with no candidate, or else one related to the most paired cells.
    fn most_constrained(&self) -> Option<usize> {
        let count = self.cells.len();
        let paired_relatives = |cell: usize| {
            (0..count).filter(|&other| self.partners[other].is_some() && self.relations[cell][other] != 0).count()
        };
        let unpaired = (0..count).filter(|&cell| self.partners[cell].is_none());
        unpaired.min_by_key(|&cell| Reverse((self.candidates[cell].is_empty(), paired_relatives(cell))))
    }

    /// Completes the pairs so far in each way that the effort allows. It nests once for each pair.
    fn extend(&mut self) {
        let Some(a) = self.most_constrained() else {
            let pairs = super::pairs_of(&self.partners).into_iter().map(|pair| pair.map(|place| self.cells[place]));
            self.found.push(pairs.collect());
            return;
        };
        for b in self.candidates[a].clone() {
            if self.effort == 0 || self.found.len() == MOST_PAIRINGS {
                return;
            }
            if self.fits(a, b) {
                self.effort = self.effort.saturating_sub(1 + self.cells.len() / CELLS_FOR_A_UNIT_OF_EFFORT);
                self.partners[a] = Some(b);
                self.partners[b] = Some(a);
                self.extend();
                self.partners[a] = None;
                self.partners[b] = None;
            }
        }
    }
}
