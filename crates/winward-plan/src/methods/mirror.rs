//! The mirror: in a symmetric position, a player who answers each move with its image is never stuck.
//!
//! The turns and reflections of the board are tried first, in time linear in the moves. Other involutions need a search
//! among the pairings of the cells.

use std::sync::Arc;

use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::strategy::{Recipe, Strategy};
use winward_answer::{Answer, Engine, Evidence, Ground, MovesWanted, Nimber, Part, Position};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::{Instance, Value};
use winward_prove::boards;
use winward_verify::Checked;

use super::arguments::{answerer, argue_each, won_by_answering};
use super::{Run, Technique};
use crate::error::{Attempt, checked, require};
use crate::question::{Question, Summands};
use crate::race::Lane;
use crate::values::Values;
use crate::{Error, Options};

pub(super) struct Mirror;

type Found = Arc<Checked<winward_verify::boards::Mirror>>;

/// `before_searching` is called once no turn of the board has done.
fn find(game: &Instance, budget: &Budget, before_searching: impl FnOnce() -> Result<(), Limit>) -> Attempt<Found> {
    let mirror = match boards::mirror_by_turning(game, budget)? {
        Some(mirror) => mirror,
        None => {
            before_searching()?;
            boards::mirror_by_pairing(game, budget)?.ok_or(Obstacle::NoArgument)?
        }
    };
    Ok(Arc::new(checked(mirror, game, budget)?))
}

impl Technique for Mirror {
    fn name(&self) -> Method {
        Method::Mirror
    }

    fn lane(&self) -> Lane {
        Lane::Arguments
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        argue_each(question, run, |position, game| {
            // The other arguments cost more than a short search, so they come before it only if one is wanted.
            let mirror =
                find(game, run.budget(), || if question.wanted.argument { Ok(()) } else { run.turn.give_way() })?;
            let evidence = Evidence::new(Ground::Mirror(Arc::clone(&mirror)), Engine::Mirror);
            Ok(won_by_answering(position, mirror.opening.as_deref(), evidence, run.budget())?)
        })
    }

    /// A position that is lost has the value 0, and a winning move in a sum is never needed in such a part.
    fn values<'a>(&self, summands: &Summands<'a, '_>, run: &Run<'_>) -> Attempt<Box<dyn Values + 'a>> {
        require(summands.moves < MovesWanted::Each, Obstacle::CannotGive(Want::EachMove))?;
        let rules = summands.game.rules();
        require(!rules.has_again() && !rules.has_split(), Obstacle::NoArgument)?;
        let [part] = summands.parts[..] else { return Err(Obstacle::CannotGive(Want::GrundyValues).into()) };
        let game = part.plain().ok_or(Obstacle::WideNumbers)?;
        let mirror = find(game, run.budget(), || run.turn.give_way())?;
        require(mirror.opening.is_none(), Obstacle::CannotGive(Want::GrundyValues))?;
        Ok(Box::new(Zero { state: game.start().state.clone(), mirror }))
    }

    fn strategy(&self, position: &Position, answer: &Answer, options: &Options) -> Attempt<Strategy> {
        let mirror = match answer.evidence.as_ref().map(|evidence| &evidence.ground) {
            Some(Ground::Mirror(found)) => Arc::clone(found),
            _ => find(position.parts()[0].plain().ok_or(Obstacle::WideNumbers)?, &options.budget, || Ok(()))?,
        };
        let player = answerer(position, mirror.opening.as_deref());
        Ok(Strategy { player, guarantee: Outcome::Win, recipe: Recipe::Mirror(mirror), assumes: Vec::new() })
    }
}

/// The value of the one position that `mirror` shows to be lost.
struct Zero {
    state: Vec<Value>,
    mirror: Found,
}

impl Values for Zero {
    fn value(&mut self, part: &Part) -> Result<Nimber, Error> {
        let is_start = part.plain().is_some_and(|game| game.start().state == self.state);
        if is_start { Ok(Nimber::ZERO) } else { Err(Limit::Method.into()) }
    }

    fn evidence(&self, _: &Part) -> Evidence {
        Evidence::new(Ground::Mirror(Arc::clone(&self.mirror)), Engine::Mirror)
    }
}
