//! Dense tables for games over a few counters, in which a move changes each counter whatever the others hold.
//!
//! Positions are numbered in dictionary order with no gaps, and every move leads to a lower number.

mod grundy;
mod lattice;
mod sieve;
#[cfg(test)]
mod tests;

use winward_core::{Change, Outcome};

pub use grundy::{GrundyTable, grundy_values};
pub use lattice::Lattice;
pub use sieve::{OutcomeTable, outcomes};

/// How the rules end a game at given counters, apart from having no move.
pub type Ending<'a> = &'a (dyn Fn(&[i32]) -> Option<Outcome> + Sync);

/// A game over counters. A move is legal when each counter allows it and the result lies in the lattice.
pub struct Counters<'a> {
    lattice: &'a Lattice,
    /// For each counter, every move's change.
    changes: Vec<Vec<Change>>,
    /// For each move, the first counter that it changes.
    leads: Vec<usize>,
    ending: Option<Ending<'a>>,
    stuck_wins: bool,
}

impl<'a> Counters<'a> {
    /// A game with these moves, each a change for every counter, or none if some move does not lower the first
    /// counter that it changes. No `ending` is a draw. With `stuck_wins`, a player who has no move wins.
    pub fn new(
        lattice: &'a Lattice,
        moves: &[Vec<Change>],
        ending: Option<Ending<'a>>,
        stuck_wins: bool,
    ) -> Option<Self> {
        let mut leads = Vec::with_capacity(moves.len());
        for changes in moves {
            let lead = changes.iter().position(|change| !change.keeps_all())?;
            if !changes[lead].lowers_all() {
                return None;
            }
            leads.push(lead);
        }
        let changes_of = |counter: usize| moves.iter().map(|changes| changes[counter]).collect();
        let changes = (0..lattice.counters()).map(changes_of).collect();
        Some(Self { lattice, changes, leads, ending, stuck_wins })
    }

    fn has_move(&self, counters: &[i32]) -> bool {
        (0..self.leads.len()).any(|index| self.is_legal(index, counters))
    }

    /// Whether move `index` can be made at `counters`.
    #[inline]
    fn is_legal(&self, index: usize, counters: &[i32]) -> bool {
        let mut node = 0;
        for ((&value, changes), layer) in counters.iter().zip(&self.changes).zip(&self.lattice.layers) {
            match changes[index].apply(value).and_then(|value| layer.edge(node, value)) {
                Some(edge) => node = edge.node,
                None => return false,
            }
        }
        true
    }
}
