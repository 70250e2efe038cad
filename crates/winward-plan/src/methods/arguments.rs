//! What the methods that argue about one position have in common.

use rustc_hash::FxHashMap;
use winward_answer::plan::{Obstacle, Want};
use winward_answer::{Answer, Chosen, Evidence, Move, MoveList, MovesWanted, Position};
use winward_core::{Budget, Outcome, Player};
use winward_lang::Instance;
use winward_structure::boards::Claims;

use super::Run;
use crate::Error;
use crate::error::{Attempt, require};
use crate::question::Question;
use crate::reading::judge_each;

/// The answers that `argue` gives, if it has one for each position. It need not judge the moves of a lost position.
pub(super) fn argue_each(
    question: &Question<'_>,
    run: &Run<'_>,
    argue: impl Fn(&Position, &Instance) -> Attempt<Answer>,
) -> Attempt<Vec<Answer>> {
    question.needs_only_outcomes()?;
    question.singles()?.starts()?;
    let mut answers = Vec::new();
    for position in question.positions {
        let mut answer = argue(position, position.parts()[0].game())?;
        if question.wanted.moves == MovesWanted::Each && answer.moves.is_none() {
            require(answer.outcome() == Some(Outcome::Lose), Obstacle::CannotGive(Want::EachMove))?;
            answer = with_moves_alike(answer, position, run.budget())?;
        }
        answers.push(answer);
    }
    Ok(answers)
}

/// `answer` with the position's moves, each of which is known to have the position's own outcome.
pub(super) fn with_moves_alike(answer: Answer, position: &Position, budget: &Budget) -> Result<Answer, Error> {
    match judge_each(position, budget, |_| answer.outcome()) {
        Err(Error::Limit(limit)) => Ok(Answer { limit: Some(limit), ..answer }),
        list => Ok(answer.with_moves(list?)),
    }
}

/// The answer where whoever answers the other's moves wins. That is the player to move just if there is an opening.
pub(super) fn won_by_answering(
    position: &Position,
    opening: Option<&str>,
    evidence: Evidence,
    budget: &Budget,
) -> Result<Answer, Error> {
    let best_move = opening.map(|spelt| position.read_move(spelt, budget)).transpose()?;
    let outcome = if best_move.is_some() { Outcome::Win } else { Outcome::Lose };
    Ok(Answer { best_move, ..Answer::new(outcome, evidence) })
}

/// Who wins by answering, where an argument has `opening` or none.
pub(super) fn answerer(position: &Position, opening: Option<&str>) -> Player {
    if opening.is_some() { position.mover() } else { position.mover().other() }
}

/// The game as one in which each move claims a cell.
pub(super) fn claims(game: &Instance, budget: &Budget) -> Attempt<Claims> {
    Ok(Claims::new(game, budget)?.ok_or(Obstacle::OtherFamily)?)
}

/// Each legal move of a claim game, in order, with the outcome of claiming its cell.
pub(super) fn judge_claims(
    position: &Position,
    claims: &Claims,
    budget: &Budget,
    mut outcome_of: impl FnMut(usize) -> Option<Outcome>,
) -> Result<MoveList, Error> {
    // Naming the moves takes little time, and is worth it even when time is up.
    let budget = &budget.or_grace();
    let cells = FxHashMap::from_iter(claims.moves(position.parts()[0].game(), claims.mover, budget)?);
    judge_each(position, budget, |chosen| match chosen {
        Chosen::Plain(chosen) => outcome_of(*cells.get(chosen)?),
        Chosen::Wide(_) => None,
    })
}

/// For each of `groups`, the moves by which `player` claims its cells.
pub(super) fn claiming_moves<'a>(
    game: &Instance,
    claims: &Claims,
    player: Player,
    groups: impl IntoIterator<Item = &'a [usize]>,
    budget: &Budget,
) -> Result<Vec<Vec<Move>>, Error> {
    // Where several moves claim one cell, the first is kept.
    let moves = claims.moves(game, player, budget)?.into_iter().rev();
    let by_cell = FxHashMap::from_iter(moves.map(|(chosen, cell)| (cell, Move::plain(game, chosen))));
    Ok(groups.into_iter().map(|cells| cells.iter().filter_map(|cell| by_cell.get(cell).cloned()).collect()).collect())
}
