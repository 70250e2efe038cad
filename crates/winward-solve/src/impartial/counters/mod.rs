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
        let lead =
            |changes: &Vec<Change>| changes.iter().position(|c| !c.keeps_all()).filter(|&i| changes[i].lowers_all());
        let leads = moves.iter().map(lead).collect::<Option<_>>()?;
        let changes = (0..lattice.counters()).map(|counter| moves.iter().map(|changes| changes[counter]).collect());
        Some(Self { lattice, changes: changes.collect(), leads, ending, stuck_wins })
    }

    fn has_move(&self, counters: &[i32]) -> bool {
        (0..self.leads.len()).any(|index| {
            let mut steps = counters.iter().zip(&self.changes).zip(&self.lattice.layers);
            let step = |node, ((&x, changes), layer): ((&i32, &Vec<Change>), &lattice::Layer)| {
                layer.edge(node, changes[index].apply(x)?).map(|edge| edge.node)
            };
            steps.try_fold(0, step).is_some()
        })
    }
}
