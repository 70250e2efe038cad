//! Finds the rearrangements of the cells that take every position of an arena to one with the same moves and ending.
//!
//! Each candidate is tried on the whole arena, so none is taken on trust. Those that have a name on a grid come first. The
//! others are built a cell at a time, among the cells that look alike in pairs, and each is kept only if it takes some cell
//! where no earlier one could. That gives generators for the whole group, and not its members, which may be millions.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use winward_answer::reasoning::analysis::Symmetry;
use winward_core::{Budget, Limit};
use winward_structure::boards::Turn;

use super::arena::Arena;

/// Pairs of cells are compared at every position, so more would take too long.
const MOST_CELLS: usize = 40;
/// The partial rearrangements that are tried in all, and the whole ones.
const MOST_STEPS: usize = 200_000;
const MOST_CANDIDATES: usize = 100;

/// The image of each cell.
pub(super) type Permutation = Vec<usize>;

pub(super) struct Symmetries {
    /// Generators, as a reader is told them.
    pub(super) named: Vec<Symmetry>,
    pub(super) generators: Vec<Permutation>,
    /// For each node, the least that a symmetry takes it to.
    pub(super) orbits: Vec<usize>,
}

/// The least member of each class, as classes are joined.
struct Classes(Vec<usize>);

impl Classes {
    fn new(len: usize) -> Self {
        Self((0..len).collect())
    }

    fn least(&self, mut member: usize) -> usize {
        while self.0[member] != member {
            member = self.0[member];
        }
        member
    }

    /// Joins each member with its image. Returns whether that joined any two classes.
    fn join(&mut self, images: &[usize]) -> bool {
        let mut is_changed = false;
        for (member, &image) in images.iter().enumerate() {
            let (a, b) = (self.least(member), self.least(image));
            self.0[a.max(b)] = a.min(b);
            is_changed |= a != b;
        }
        // A parent is never greater than its child, so one pass leaves every path one step long.
        (0..self.0.len()).for_each(|member| self.0[member] = self.0[self.0[member]]);
        is_changed
    }
}

fn hash(value: impl Hash) -> u64 {
    let own = FxBuildHasher.hash_one(value);
    // The sums of these must not keep the hasher's own linearity.
    (own ^ own >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(super) fn find(arena: &Arena, budget: &Budget) -> Result<Symmetries, Limit> {
    let cells = arena.nodes[0].cells.len();
    let mut orbits = Classes::new(arena.nodes.len());
    let mut found = Symmetries { named: Vec::new(), generators: Vec::new(), orbits: Vec::new() };
    if cells <= MOST_CELLS && arena.nodes.iter().all(|node| node.cells.len() == cells) {
        let mut search = Search::new(arena, budget);
        let others = search.generators()?.into_iter().map(|own| (Symmetry::Cycles(cycles(&own)), vec![own]));
        for (name, permutations) in of_a_grid(arena).into_iter().chain(others) {
            budget.check()?;
            let images: Option<Vec<_>> = permutations.iter().map(|own| search.images(own)).collect();
            if images.is_some_and(|images| images.iter().filter(|own| orbits.join(own)).count() > 0) {
                found.named.push(name);
                found.generators.extend(permutations);
            }
        }
    }
    Ok(Symmetries { orbits: orbits.0, ..found })
}

/// The rearrangements that have names, if the state is one grid. Each comes with permutations that generate it.
fn of_a_grid(arena: &Arena) -> Vec<(Symmetry, Vec<Permutation>)> {
    let [board] = &arena.nodes[0].position.state[..] else { return Vec::new() };
    let lengths: Option<Vec<u64>> =
        board.as_list().and_then(|rows| rows.iter().map(|row| Some(row.as_list()?.len())).collect());
    let Some(lengths) = lengths.filter(|all| all.len() > 1 && all.iter().all(|&own| own == all[0])) else {
        return Vec::new();
    };
    let (rows, cols) = (lengths.len(), lengths[0] as usize);
    if rows * cols != arena.nodes[0].cells.len() {
        return Vec::new();
    }
    let exchanged = |index: usize, second: usize| {
        if index == second {
            second - 1
        } else if index + 1 == second {
            second
        } else {
            index
        }
    };
    let each_cell = |image: &dyn Fn(usize) -> usize| (0..rows * cols).map(image).collect::<Permutation>();
    let of_rows = (1..rows).map(|second| each_cell(&|cell| exchanged(cell / cols, second) * cols + cell % cols));
    let of_columns = (1..cols).map(|second| each_cell(&|cell| cell / cols * cols + exchanged(cell % cols, second)));
    let turns = [Turn::LeftRight, Turn::TopBottom, Turn::Diagonal, Turn::OtherDiagonal, Turn::HalfTurn].into_iter();
    let turns = turns.filter_map(|turn| Some((Symmetry::Turn(turn), vec![each_cell(&turn.on(rows, cols)?)])));
    [(Symmetry::Rows, of_rows.collect()), (Symmetry::Columns, of_columns.collect())].into_iter().chain(turns).collect()
}

fn cycles(permutation: &Permutation) -> Vec<Vec<usize>> {
    let cycle = |first: usize| {
        Vec::from_iter(std::iter::successors(Some(first), |&cell| {
            Some(permutation[cell]).filter(|&next| next != first)
        }))
    };
    (0..permutation.len()).map(cycle).filter(|own| own.len() > 1 && own.iter().all(|&cell| cell >= own[0])).collect()
}

struct Search<'a> {
    arena: &'a Arena,
    budget: &'a Budget,
    places: FxHashMap<(&'a [i64], winward_core::Player), usize>,
    /// For each two cells, a digest of the values that they have together. A symmetry keeps it.
    looks: Vec<Vec<u64>>,
    steps: usize,
    candidates: usize,
}

impl<'a> Search<'a> {
    fn new(arena: &'a Arena, budget: &'a Budget) -> Self {
        let cells = arena.nodes[0].cells.len();
        let mut looks = vec![vec![0u64; cells]; cells];
        for (index, node) in arena.nodes.iter().enumerate() {
            let own = hash((arena.outcome(index, arena.mover(index)) as u8, arena.mover(index), node.edges.len()));
            for (row, &a) in looks.iter_mut().zip(&node.cells) {
                for (look, &b) in row.iter_mut().zip(&node.cells) {
                    *look = look.wrapping_add(hash((own, a, b)));
                }
            }
        }
        let places =
            arena.nodes.iter().zip(0..).map(|(node, index)| ((&node.cells[..], node.position.mover), index)).collect();
        Self { arena, budget, places, looks, steps: 0, candidates: 0 }
    }

    /// The image of each node, if `permutation` is a symmetry.
    fn images(&self, permutation: &Permutation) -> Option<Vec<usize>> {
        let arena = self.arena;
        let mut moved = vec![0; permutation.len()];
        let image = |node: &super::arena::Node| {
            permutation.iter().zip(&node.cells).for_each(|(&to, &value)| moved[to] = value);
            self.places.get(&(&moved[..], node.position.mover)).copied()
        };
        let images: Vec<usize> = arena.nodes.iter().map(image).collect::<Option<_>>()?;
        // The images are all different, so a symmetry that keeps each move adds none.
        let is_kept = |(node, &image): (usize, &usize)| {
            arena.outcome(node, arena.mover(node)) == arena.outcome(image, arena.mover(node))
                && arena.successors(node).all(|next| arena.successors(image).any(|other| other == images[next]))
        };
        images.iter().enumerate().all(is_kept).then_some(images)
    }

    /// From the last cell to the first: symmetries that keep the earlier cells, and take this one wherever any can.
    fn generators(&mut self) -> Result<Vec<Permutation>, Limit> {
        let cells = self.looks.len();
        let mut reach = Classes::new(cells);
        let mut generators = Vec::new();
        for (cell, image) in (0..cells).rev().flat_map(|cell| (cell + 1..cells).map(move |image| (cell, image))) {
            let mut begun: Permutation = (0..cell).collect();
            if reach.least(cell) != reach.least(image) && self.completes(&mut begun, image)? {
                reach.join(&begun);
                generators.push(begun);
            }
        }
        Ok(generators)
    }

    /// Whether `begun` with `image` for the next cell can be made a symmetry. If so it is.
    fn completes(&mut self, begun: &mut Permutation, image: usize) -> Result<bool, Limit> {
        self.steps += 1;
        self.budget.check_at(self.steps as u64)?;
        if begun.contains(&image) || self.steps > MOST_STEPS || self.candidates > MOST_CANDIDATES {
            return Ok(false);
        }
        let cell = begun.len();
        begun.push(image);
        if begun.iter().enumerate().all(|(other, &to)| self.looks[cell][other] == self.looks[image][to]) {
            if begun.len() == self.looks.len() {
                self.candidates += 1;
                if self.images(begun).is_some() {
                    return Ok(true);
                }
            }
            for next in (0..self.looks.len()).filter(|_| cell + 1 < self.looks.len()).collect::<Vec<_>>() {
                if self.completes(begun, next)? {
                    return Ok(true);
                }
            }
        }
        begun.pop();
        Ok(false)
    }
}
