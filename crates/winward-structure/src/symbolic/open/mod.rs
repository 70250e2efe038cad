//! Lists whose lengths are terms, for theorems about every board and every number of heaps.
//!
//! Such a list cannot be spelt out. It is an [`Array`]: a way to get the entry at any index. The list of the general
//! position is read in one of two ways.
//!
//! - As a *board*: each cell that is read gets a variable, and [`Open::consistent`] says that two reads of one cell
//!   agree. That is exact as long as no read lies under a quantifier, which is refused.
//! - Through a [`Window`]: a few entries have variables, and the others are known only by their sum, their exclusive or,
//!   and other such [`Fold`]s.

mod array;
mod folds;
mod loops;
mod window;

use std::collections::BTreeSet;
use std::sync::Arc;

use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term, Var};
use winward_lang::Domain;
use winward_lang::tree::{Cells, Way};

pub use self::array::Array;
use self::array::Source;
pub use self::folds::{Fold, FoldKind};
pub use self::window::{MOST_SLOTS, Slot, Window};
use super::Sym;
use super::moves::in_domain;

/// A test by `joins` of the general board. Automata cannot decide it, so a variable stands for it.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// The value of the cells that are to connect.
    pub value: i64,
    /// Which sides.
    pub way: Way,
    /// Which cells touch.
    pub cells: Cells,
    /// Where they do.
    pub holds: Formula,
}

/// What has been read of the one list of the general position.
pub struct Open {
    /// That of its entries.
    domain: Domain,
    /// Unless it is read as a board.
    pub window: Option<Window>,
    /// The cells of a board that were read, each with its variable.
    cells: Vec<(Vec<Term>, Var)>,
    /// The tests by `joins`.
    pub crossings: Vec<Crossing>,
    /// The variables that the place of some read depends on.
    indexed_by: BTreeSet<Var>,
    /// Whether a move counts as legal whatever `require` and the declared domain say. That gives too many moves, and
    /// reads no cell under a quantifier.
    pub is_lenient: bool,
}

impl Open {
    /// Nothing has been read of a board with this domain, which must have a least value.
    pub fn new(domain: &Domain) -> Result<Self, Stop> {
        if domain.least().is_none() {
            return Err(Stop::Inexpressible("the entries of a list of any size need a least value".into()));
        }
        let (cells, crossings, indexed_by) = Default::default();
        Ok(Self { domain: domain.clone(), window: None, cells, crossings, indexed_by, is_lenient: false })
    }

    /// The general board with these lengths.
    pub fn board(dims: &[Term]) -> Sym {
        Sym::Array(Arc::new(Array { dims: dims.to_vec(), source: Source::Unknown }))
    }

    /// The entry that lies `var` above the domain's least value.
    pub fn entry(&self, var: Var, logic: &mut Logic) -> Sym {
        match self.domain {
            Domain::Bool => Sym::Bool(!logic.equal(var, 0)),
            _ => Sym::Num(Term::from(var) + self.domain.least().unwrap_or(0)),
        }
    }

    /// Where that entry lies in the domain.
    pub fn is_an_entry(&self, var: Var, logic: &mut Logic) -> Formula {
        in_domain(logic, &(Term::from(var) + self.domain.least().unwrap_or(0)), &self.domain)
    }

    /// The variable of the board's cell at `at`.
    pub fn cell(&mut self, at: &[Term], logic: &mut Logic) -> Var {
        if let Some((_, var)) = self.cells.iter().find(|(own, _)| own == at) {
            return *var;
        }
        self.cells.push((at.to_vec(), logic.fresh()));
        self.cells[self.cells.len() - 1].1
    }

    /// The cells whose variables are among `vars`, each with its value.
    pub fn cells_among(&self, vars: &BTreeSet<Var>, logic: &mut Logic) -> Vec<(Vec<Term>, Var, Sym)> {
        let read = self.cells.iter().filter(|(_, var)| vars.contains(var));
        read.map(|(at, var)| (at.clone(), *var, self.entry(*var, logic))).collect()
    }

    /// That the cells among `vars` lie in the domain, and are equal where their places are.
    pub fn consistent(&self, vars: &BTreeSet<Var>, logic: &mut Logic) -> Vec<Formula> {
        let cells = self.cells_among(vars, logic);
        let mut conditions = Vec::new();
        for (index, (at, var, _)) in cells.iter().enumerate() {
            conditions.push(self.is_an_entry(*var, logic));
            for (other_at, other, _) in &cells[..index] {
                let cases = [!same_place(at, other_at, logic), logic.equal(*var, *other)];
                conditions.push(logic.any(cases));
            }
        }
        conditions
    }
}

/// Where two lists of indices are equal.
pub fn same_place(a: &[Term], b: &[Term], logic: &mut Logic) -> Formula {
    let each: Vec<Formula> = a.iter().zip(b).map(|(a, b)| logic.equal(a, b)).collect();
    logic.all(each)
}

/// Where the indices `at` are those of an entry of a list with these lengths.
pub fn is_inside(at: &[Term], dims: &[Term], logic: &mut Logic) -> Formula {
    let each: Vec<Formula> =
        at.iter().zip(dims).flat_map(|(index, len)| [logic.at_most(0, index), logic.less(index, len)]).collect();
    logic.all(each)
}
