//! Boards on which pieces are placed, and which fall apart into regions. A position's value is the exclusive or of those
//! of its regions, which are remembered by their shapes.

use num_traits::ToPrimitive;
use winward_answer::plan::{Method, Obstacle};
use winward_answer::{Chosen, Engine, Evidence, Ground, Nimber, Part};
use winward_core::Budget;
use winward_solve::impartial::regions;
use winward_structure::boards::Pieces;

use super::{Run, Technique};
use crate::Error;
use crate::error::{Attempt, require};
use crate::question::Summands;
use crate::race::Lane;
use crate::values::{HowMany, Values, known_move};

/// The engine keeps a board in at most 128 bits, and the state may hold as many lists again.
const LARGEST_STATE: u64 = 255;

pub(super) struct Regions;

impl Technique for Regions {
    fn name(&self) -> Method {
        Method::Regions
    }

    fn lane(&self) -> Lane {
        Lane::Engines
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        require(summands.parts[0].size() <= LARGEST_STATE, Obstacle::TooLarge)?;
        let pieces = Pieces::new(summands.game, &summands.starts()?, run.budget())?.ok_or(Obstacle::OtherFamily)?;
        let regions = regions::regions(pieces.rows, pieces.cols, &pieces.pieces).ok_or(Obstacle::TooLarge)?;
        // This is a search that also knows of the parts.
        run.turn.commit()?;
        run.turn.supersede(Lane::Search)?;
        run.turn.supersede(Lane::Parts)?;
        Ok(Box::new(RegionSum { pieces, regions, budget: run.budget().clone() }))
    }
}

struct RegionSum {
    pieces: Pieces,
    regions: Box<dyn regions::Regions>,
    budget: Budget,
}

impl Values for RegionSum {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        Ok(self.regions.value(&self.pieces.free_cells(part.game().start()), &self.budget)?.into())
    }

    fn evidence(&self, _: &Part) -> Evidence {
        Evidence::new(Ground::Search, Engine::Regions)
    }

    fn add_up_to(&mut self, parts: &[Part], target: &Nimber) -> Result<bool, Error> {
        let free = self.pieces.free_cells(parts[0].game().start());
        // No value exceeds the number of cells, and testing a large one would take a search for each below it.
        let Some(target) = target.to_u64().filter(|&target| target <= LARGEST_STATE) else { return Ok(false) };
        Ok(self.regions.has_value(&free, target, &self.budget)?)
    }

    fn shortcut(&mut self, part: &Part, target: &Nimber, how_many: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        let Self { pieces, regions, budget } = self;
        known_move(part, target, how_many, budget, |left, target| {
            regions.is_known_to_have(&pieces.free_cells(left), target, budget)
        })
    }
}
