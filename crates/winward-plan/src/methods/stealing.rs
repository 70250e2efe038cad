//! Strategy stealing: if the opponent had a winning strategy, the player to move could follow it first. It shows a win
//! and names no move.

use std::sync::Arc;

use winward_answer::plan::{Method, Obstacle, Want};
use winward_answer::{Answer, Engine, Evidence, Ground, MovesWanted};
use winward_core::{Budget, Outcome};
use winward_lang::Instance;
use winward_structure::boards::{Claims, Crossing, Theorem, Turn, spare_move};
use winward_verify::boards::SpareMove;

use super::arguments::argue_each;
use super::{Run, Technique};
use crate::error::{Attempt, checked, require};
use crate::question::Question;
use crate::race::Lane;

/// The test for a spare move keeps every option in memory, and a position has about as many as its numbers add up to.
const MOST_OPTIONS: u64 = 1 << 18;

pub(super) struct Stealing;

impl Technique for Stealing {
    fn name(&self) -> Method {
        Method::Stealing
    }

    fn lane(&self) -> Lane {
        Lane::Arguments
    }

    fn solve(&self, question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
        require(question.wanted.moves < MovesWanted::One, Obstacle::CannotGive(Want::AMove))?;
        argue_each(question, run, |_, game| {
            let ground = match Claims::new(game, run.budget())? {
                Some(claims) => by_symmetry(game, &claims, run.budget())?,
                None => by_a_spare_move(game, run.budget())?,
            };
            Ok(Answer::new(Outcome::Win, Evidence::new(ground, Engine::Stealing)))
        })
    }
}

fn by_symmetry(game: &Instance, claims: &Claims, budget: &Budget) -> Attempt<Ground> {
    let board = Crossing::new(claims).filter(|_| claims.must_win_early().is_none()).ok_or(Obstacle::OtherFamily)?;
    let never_drawn = board.never_drawn.ok_or(Obstacle::OtherFamily)?;
    let swap = Turn::ALL.into_iter().find(|&turn| board.is_swapped_by(turn)).ok_or(Obstacle::NoArgument)?;
    let stealing = winward_verify::boards::Stealing { swap, by_hex_theorem: never_drawn == Theorem::Hex };
    Ok(Ground::Stealing(Arc::new(checked(stealing, game, budget)?)))
}

fn by_a_spare_move(game: &Instance, budget: &Budget) -> Attempt<Ground> {
    let mut numbers = 0u64;
    let mut total = 0u64;
    for value in &game.start().state {
        value.each_leaf(&mut |number| {
            numbers += 1;
            total = total.saturating_add(number.unsigned_abs());
        });
    }
    // On one heap, an argument that names no move would only hide the table that does.
    require(numbers > 1 && game.rules().is_impartial(), Obstacle::OtherFamily)?;
    require(numbers + total / 2 <= MOST_OPTIONS, Obstacle::TooLarge)?;
    let chosen = spare_move(game, budget)?.ok_or(Obstacle::NoArgument)?;
    Ok(Ground::SpareMove(Arc::new(checked(SpareMove { spare: game.rules().spell(&chosen) }, game, budget)?)))
}
