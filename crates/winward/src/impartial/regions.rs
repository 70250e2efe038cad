//! Values of boards that fall apart.

use winward_core::Budget;
use winward_lang::{Instance, Move, Position, Successor};
use winward_solve::impartial::regions::{Regions, regions};
use winward_structure::boards::Pieces;

use super::{Values, each_move};
use crate::{Error, Options};

struct Board {
    instance: Instance,
    pieces: Pieces,
    regions: Box<dyn Regions>,
    budget: Budget,
}

pub(super) fn values(
    instance: &Instance,
    starts: &[&Position],
    options: &Options,
) -> Result<Option<Box<dyn Values>>, Error> {
    let is_small = instance.start().state.iter().map(|value| value.size()).sum::<u64>() < 256;
    let pieces = is_small.then(|| Pieces::new(instance, starts, &options.budget)).transpose()?.flatten();
    Ok(pieces.and_then(|pieces| {
        let regions = regions(pieces.rows, pieces.cols, &pieces.pieces)?;
        Some(Box::new(Board { instance: instance.clone(), pieces, regions, budget: options.budget.clone() })
            as Box<dyn Values>)
    }))
}

impl Values for Board {
    fn engine(&self) -> &'static str {
        "regions"
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        Ok(self.regions.value(&self.pieces.free_cells(position), &self.budget)?)
    }

    fn leaves(&mut self, next: &Successor, value: u64) -> Result<bool, Error> {
        Ok(self.regions.has_value(&self.pieces.free_cells(&next.position), value, &self.budget)?)
    }

    /// The search for the value has met one such move already, and refuting those before it can cost as much again.
    fn moves_by_shortcut(&mut self, position: &Position, value: u64, most: usize) -> Result<Option<Vec<Move>>, Error> {
        let mut found = None;
        if most == 1 {
            each_move(&self.instance, position, &self.budget, |next| {
                let free = self.pieces.free_cells(&next.position);
                found = self.regions.is_known_to_have(&free, value, &self.budget)?.then(|| vec![next.chosen]);
                Ok(found.is_none())
            })?;
        }
        Ok(found)
    }
}
