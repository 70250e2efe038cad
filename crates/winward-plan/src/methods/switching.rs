//! Shannon's switching game, which Lehman solved: whoever has two edge-disjoint trees that join the terminals wins, by
//! mending one from the other. Finding them is matroid union, in polynomial time.

use std::sync::Arc;

use winward_answer::plan::{Method, Obstacle};
use winward_answer::strategy::{Recipe, Strategy};
use winward_answer::{Answer, Engine, Evidence, Ground, MovesWanted, Position};
use winward_core::{Budget, Outcome};
use winward_lang::Instance;
use winward_prove::boards;
use winward_structure::boards::Claims;
use winward_verify::Checked;
use winward_verify::boards::Trees;

use super::arguments::{answerer, argue_each, claiming_moves, claims, judge_claims, won_by_answering};
use super::{Run, Technique};
use crate::Options;
use crate::error::{Attempt, checked};
use crate::question::Question;
use crate::race::Lane;

pub(super) struct Switching;

fn trees(game: &Instance, claims: &Claims, budget: &Budget) -> Attempt<Arc<Checked<Trees>>> {
    let trees = boards::trees(game, claims, budget)?.ok_or(Obstacle::OtherFamily)?;
    Ok(Arc::new(checked(trees, game, budget)?))
}

impl Technique for Switching {
    fn name(&self) -> Method {
        Method::Switching
    }

    fn lane(&self) -> Lane {
        Lane::Arguments
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        let budget = run.budget();
        argue_each(question, run, |position, game| {
            let claims = claims(game, budget)?;
            let trees = trees(game, &claims, budget)?;
            let evidence = Evidence::new(Ground::Trees(Arc::clone(&trees)), Engine::Pairing);
            let answer = won_by_answering(position, trees.opening.as_deref(), evidence, budget)?;
            if question.wanted.moves < MovesWanted::Each || answer.outcome() == Some(Outcome::Lose) {
                return Ok(answer);
            }

            run.turn.supersede(Lane::Search)?;
            let outcome_of = |cell| boards::switching_outcome(&claims.after(cell), budget).ok()?.map(Outcome::flipped);
            let answer = Answer { moves: Some(judge_claims(position, &claims, budget, outcome_of)?), ..answer };
            match budget.check() {
                _ if answer.best_moves().is_some() => Ok(answer),
                Err(limit) => Ok(Answer { limit: Some(limit), ..answer }),
                // Some move draws, which trees cannot show.
                Ok(()) => Err(Obstacle::NoArgument.into()),
            }
        })
    }

    fn strategy(&self, position: &Position, answer: &Answer, options: &Options) -> Attempt<Strategy> {
        let game = position.parts()[0].plain().ok_or(Obstacle::WideNumbers)?;
        let claims = claims(game, &options.budget)?;
        let trees = match answer.evidence.as_ref().map(|evidence| &evidence.ground) {
            Some(Ground::Trees(found)) => Arc::clone(found),
            _ => trees(game, &claims, &options.budget)?,
        };
        let player = answerer(position, trees.opening.as_deref());
        let links = claiming_moves(game, &claims, player, trees.trees.iter().map(Vec::as_slice), &options.budget)?;
        Ok(Strategy { player, guarantee: Outcome::Win, recipe: Recipe::Trees(trees, links), assumes: Vec::new() })
    }
}
