//! Games on cells that fall into independent parts, as told by what each move reads and writes. A position's value is
//! the exclusive or of those of its parts, which are remembered by their shapes.

use num_traits::ToPrimitive;
use winward_answer::plan::{Method, Obstacle};
use winward_answer::{Chosen, Engine, Evidence, Ground, Nimber, Part};
use winward_core::Budget;
use winward_core::local::Code;
use winward_solve::impartial::parts::{self, LARGEST};
use winward_structure::LocalRules;

use super::{Run, Technique};
use crate::Error;
use crate::error::{Attempt, require};
use crate::question::Summands;
use crate::race::Lane;
use crate::values::{HowMany, Values, known_move};

pub(super) struct Parts;

impl Technique for Parts {
    fn name(&self) -> Method {
        Method::Parts
    }

    fn lane(&self) -> Lane {
        Lane::Parts
    }

    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        let budget = run.budget();
        // The state may hold as many lists as cells.
        require(summands.parts[0].size() <= 2 * LARGEST as u64, Obstacle::TooLarge)?;
        let starts = summands.starts()?;
        let rules = LocalRules::new(summands.game, &starts, LARGEST, budget)?.ok_or(Obstacle::OtherFamily)?;
        let engine = parts::parts(rules.game.clone(), budget).ok_or(Obstacle::TooLarge)?;
        // Without parts it is a search that pays far more for each position.
        let last = rules.codes(starts[starts.len() - 1]);
        require(run.is_forced() || engine.falls_apart(&last)?, Obstacle::NoArgument)?;
        run.turn.commit()?;
        Ok(Box::new(PartSum { rules, engine, budget: budget.clone() }))
    }
}

struct PartSum {
    rules: LocalRules,
    engine: Box<dyn parts::Parts>,
    budget: Budget,
}

impl PartSum {
    fn codes(&self, part: &Part) -> Vec<Code> {
        self.rules.codes(part.game().start())
    }
}

impl Values for PartSum {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        Ok(self.engine.value(&self.codes(part))?.into())
    }

    fn evidence(&self, _: &Part) -> Evidence {
        Evidence::new(Ground::Search, Engine::Parts)
    }

    fn add_up_to(&mut self, parts: &[Part], target: &Nimber) -> Result<bool, Error> {
        let Some(target) = target.to_u64() else { return Ok(false) };
        Ok(self.engine.has_value(&self.codes(&parts[0]), target)?)
    }

    fn shortcut(&mut self, part: &Part, target: &Nimber, how_many: HowMany) -> Result<Option<Vec<Chosen>>, Error> {
        let Self { rules, engine, budget } = self;
        known_move(part, target, how_many, budget, |left, target| engine.is_known_to_have(&rules.codes(left), target))
    }
}
