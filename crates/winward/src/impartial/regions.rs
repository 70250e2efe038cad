//! Values of boards that fall apart.

use winward_core::Budget;
use winward_lang::{Instance, Position, Successor};
use winward_solve::impartial::regions::{Regions, regions};
use winward_structure::boards::Placements;

use super::Values;
use crate::{Error, Options};

struct Board {
    placements: Placements,
    regions: Box<dyn Regions>,
    budget: Budget,
}

pub(super) fn values(
    instance: &Instance,
    _: &[&Position],
    options: &Options,
) -> Result<Option<Box<dyn Values>>, Error> {
    let board = || {
        let placements =
            (instance.start().state[0].size() < 256).then(|| Placements::new(instance, &options.budget))??;
        let regions = regions(placements.rows, placements.cols, &placements.pieces()?)?;
        Some(Box::new(Board { placements, regions, budget: options.budget.clone() }) as Box<dyn Values>)
    };
    Ok(board())
}

impl Values for Board {
    fn engine(&self) -> &'static str {
        "regions"
    }

    fn value(&mut self, position: &Position) -> Result<u64, Error> {
        Ok(self.regions.value(&self.placements.free_cells(position), &self.budget)?)
    }

    fn leaves(&mut self, next: &Successor, value: u64) -> Result<bool, Error> {
        Ok(self.regions.has_value(&self.placements.free_cells(&next.position), value, &self.budget)?)
    }
}
