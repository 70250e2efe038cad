//! Conway's values of a partisan game on cells, from its independent parts.

use winward_answer::plan::Obstacle;
use winward_answer::{Engine, Evidence, Ground, Part};
use winward_core::Limit;
use winward_core::local::PartisanGame;
use winward_solve::impartial::parts::LARGEST;
use winward_solve::impartial::search::Stop;
use winward_solve::partisan::{BoardValues, board_values};
use winward_structure::LocalRules;
use winward_values::Value;

use super::Run;
use crate::Error;
use crate::error::{Attempt, require};
use crate::question::Summands;
use crate::race::Lane;
use crate::sums::conway::Forms;

const MOST_MOVES: usize = 1 << 15;

struct OnCells {
    rules: LocalRules<PartisanGame>,
    engine: Box<dyn BoardValues>,
}

pub(super) fn of(summands: &Summands<'_, '_>, run: &Run<'_>) -> Attempt<Box<dyn Forms>> {
    require(summands.parts[0].size() <= 2 * LARGEST as u64, Obstacle::TooLarge)?;
    let starts = summands.starts()?;
    let rules = LocalRules::partisan(summands.game, &starts, MOST_MOVES, run.budget())?.ok_or(Obstacle::OtherFamily)?;
    let last = rules.codes(starts[starts.len() - 1]);
    let mut engine = board_values(&rules.game, &last, rules.play_ends, run.budget())?.ok_or(Obstacle::TooLarge)?;
    run.turn.commit()?;
    run.turn.supersede(Lane::Search)?;
    for start in starts.into_iter().rev() {
        match engine.value(&rules.codes(start)) {
            // Plain search can name the moves of the cycle.
            Err(Stop::Obstacle(_)) => return Err(Obstacle::OtherFamily.into()),
            Err(Stop::Halt(halt)) => return Err(halt.into()),
            Ok(_) => {}
        }
    }
    Ok(Box::new(OnCells { rules, engine }))
}

impl Forms for OnCells {
    fn value(&mut self, part: &Part) -> Result<Value, Error> {
        self.engine.value(&self.rules.codes(part.game().start())).map_err(|stop| match stop {
            Stop::Halt(halt) => halt.into(),
            // All that the starts lead to has been seen to end.
            Stop::Obstacle(_) => Limit::Size.into(),
        })
    }

    fn evidence(&self) -> Evidence {
        Evidence::new(Ground::Search, Engine::Partisan)
    }
}
