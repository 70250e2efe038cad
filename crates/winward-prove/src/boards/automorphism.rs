//! Guesses pairings of the cells under which a position might be mirrored.
//!
//! Two cells are *related* by the moves that touch both. A pairing must keep every relation, and must not pair a cell
//! that a move changes with one that the same move tests. Such pairings are found by backtracking, with the cells first
//! sorted into classes by what they are related to. Only cells that can still change are paired. Nothing here is trusted.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use winward_structure::boards::Board;

/// The pairs that the search may try, and the pairings that it returns.
const EFFORT: usize = 4000;
const MOST_PAIRINGS: usize = 4;
/// A move that touches more cells than this would make relating them too slow.
const LARGEST_FOOTPRINT: usize = 64;

struct Search {
    /// The cells that can still change. The tables below are by place in this list.
    cells: Vec<usize>,
    /// A hash of the moves that touch both of two cells, and of how they do.
    relations: Vec<Vec<u64>>,
    /// For each cell, the others that may be its partner.
    candidates: Vec<Vec<usize>>,
    partners: Vec<Option<usize>>,
    effort: usize,
    found: Vec<Vec<[usize; 2]>>,
}

/// A few pairings of the cells of `board`, in which each cell's partner has its value, or the other one of `swaps`.
pub(super) fn likely_pairings(board: &Board, swaps: Option<[i64; 2]>) -> Vec<Vec<[usize; 2]>> {
    let Some(mut search) = Search::new(board, swaps) else { return Vec::new() };
    search.found.extend(search.halves());
    search.extend();
    search.found
}

impl Search {
    fn new(board: &Board, swaps: Option<[i64; 2]>) -> Option<Self> {
        let cells: Vec<usize> = (0..board.cells()).filter(|&cell| !board.is_settled(cell)).collect();
        (!cells.is_empty() && cells.len().is_multiple_of(2)).then_some(())?;
        let places = |touched: &[usize]| -> Vec<usize> {
            touched.iter().filter_map(|cell| cells.binary_search(cell).ok()).collect()
        };

        let mut relations = vec![vec![0u64; cells.len()]; cells.len()];
        let mut clashes = vec![vec![false; cells.len()]; cells.len()];
        for footprint in board.footprints() {
            let tested = places(&footprint.tested);
            let written = places(&footprint.written);
            let mut touched = [&tested[..], &written].concat();
            touched.sort_unstable();
            touched.dedup();
            (touched.len() <= LARGEST_FOOTPRINT).then_some(())?;
            let roles: Vec<_> =
                touched.iter().map(|cell| (*cell, (tested.contains(cell), written.contains(cell)))).collect();
            for (&(a, role), &(b, other_role)) in roles.iter().flat_map(|a| roles.iter().map(move |b| (a, b))) {
                relations[a][b] =
                    relations[a][b].wrapping_add(FxBuildHasher.hash_one((touched.len(), role, other_role)));
                clashes[a][b] |= role.0 && other_role.1 || role.1 && other_role.0;
            }
        }

        let class =
            |row: &Vec<u64>| row.iter().fold(0u64, |sum, relation| sum.wrapping_add(FxBuildHasher.hash_one(relation)));
        let classes: Vec<u64> = relations.iter().map(class).collect();
        let counterpart = |value: i64| match swaps {
            Some([a, b]) if value == a || value == b => a ^ b ^ value,
            _ => value,
        };
        let may_pair = |a: usize, b: usize| {
            a != b
                && classes[a] == classes[b]
                && !clashes[a][b]
                && board.value(cells[b]) == counterpart(board.value(cells[a]))
        };
        let candidates =
            (0..cells.len()).map(|a| (0..cells.len()).rev().filter(|&b| may_pair(a, b)).collect()).collect();
        Some(Self {
            partners: vec![None; cells.len()],
            cells,
            relations,
            candidates,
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
        let keeps = |(cell, partner): (usize, &Option<usize>)| {
            partner.is_none_or(|partner| relations[a][cell] == relations[b][partner])
        };
        self.partners[b].is_none()
            && relations[a][a] == relations[b][b]
            && relations[a][b] == relations[b][a]
            && self.partners.iter().enumerate().all(keeps)
    }

    /// Pairs the cell that is related to the most paired ones, since it has the fewest choices. It nests once a pair.
    fn extend(&mut self) {
        let paired = || (0..self.cells.len()).filter(|&cell| self.partners[cell].is_some());
        let unpaired = (0..self.cells.len()).filter(|&cell| self.partners[cell].is_none());
        let constraints = |&cell: &usize| {
            (self.candidates[cell].is_empty(), paired().filter(|&other| self.relations[cell][other] != 0).count())
        };
        let Some(a) = unpaired.rev().max_by_key(constraints) else {
            let pairs =
                paired().filter_map(|a| self.partners[a].filter(|&b| a < b).map(|b| [self.cells[a], self.cells[b]]));
            self.found.push(pairs.collect());
            return;
        };
        for b in self.candidates[a].clone() {
            if self.effort == 0 || self.found.len() == MOST_PAIRINGS {
                return;
            } else if self.fits(a, b) {
                self.effort = self.effort.saturating_sub(1 + self.cells.len() / 8);
                self.partners[a] = Some(b);
                self.partners[b] = Some(a);
                self.extend();
                self.partners[a] = None;
                self.partners[b] = None;
            }
        }
    }
}
