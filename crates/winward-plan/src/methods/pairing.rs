//! Pairing, in a claim game: if each of the opponent's winning sets holds one of some disjoint pairs of cells, a player
//! who answers each cell with its partner does not lose.

use std::sync::Arc;

use winward_answer::plan::{Method, Obstacle};
use winward_answer::strategy::{Recipe, Strategy};
use winward_answer::{Answer, Engine, Evidence, Ground, Move, MovesWanted, Position};
use winward_core::Outcome;
use winward_prove::boards;
use winward_verify::boards::Pairing as Argument;

use super::arguments::{argue_each, claiming_moves, claims, with_moves_alike};
use super::{Run, Technique};
use crate::Options;
use crate::error::{Attempt, checked};
use crate::question::Question;
use crate::race::Lane;

pub(super) struct Pairing;

impl Technique for Pairing {
    fn name(&self) -> Method {
        Method::Pairing
    }

    fn lane(&self) -> Lane {
        Lane::Arguments
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        let budget = run.budget();
        argue_each(question, run, |position, game| {
            let claims = claims(game, budget)?;
            let own = boards::pairing(&claims, claims.mover, budget);
            let theirs = boards::pairing(&claims, claims.mover.other(), budget);
            budget.check()?;
            let outcome = match (&own, &theirs) {
                (Some(own), _) if own.wins => Outcome::Win,
                (_, Some(theirs)) if theirs.wins => Outcome::Lose,
                (Some(_), Some(_)) => Outcome::Draw,
                _ => return Err(Obstacle::NoArgument.into()),
            };
            let pairing = checked(Argument { players: own.into_iter().chain(theirs).collect() }, game, budget)?;
            let mut answer = Answer::new(outcome, Evidence::new(Ground::Pairing(Arc::new(pairing)), Engine::Pairing));

            // A pairing works moving second, so any first move keeps the outcome.
            if question.wanted.moves == MovesWanted::Each {
                answer = with_moves_alike(answer, position, budget)?;
            } else if outcome != Outcome::Lose {
                let first = claims.moves(game, claims.mover, budget)?.into_iter().next();
                answer.best_move = first.map(|(chosen, _)| Move::plain(game, chosen));
            }
            Ok(answer)
        })
    }

    fn strategy(&self, position: &Position, answer: &Answer, options: &Options) -> Attempt<Strategy> {
        let budget = &options.budget;
        let game = position.parts()[0].plain().ok_or(Obstacle::WideNumbers)?;
        let claims = claims(game, budget)?;
        let (player, guarantee) = position.favourite(answer.known_worth()?.outcome);
        let pairs = boards::pairing(&claims, player, budget).filter(|pairs| pairs.wins == (guarantee == Outcome::Win));
        let pairs = pairs.ok_or(Obstacle::NoArgument)?;
        let moves = claiming_moves(game, &claims, player, pairs.pairs.iter().map(|pair| &pair[..]), budget)?;
        let pairing = checked(Argument { players: vec![pairs] }, game, budget)?;
        Ok(Strategy { player, guarantee, recipe: Recipe::Pairing(Arc::new(pairing), moves), assumes: Vec::new() })
    }
}
