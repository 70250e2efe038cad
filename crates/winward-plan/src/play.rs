//! A computer player, and the review of a game.

use std::time::Duration;

use fastrand::Rng;
use winward_answer::{Answer, Depth, Move, MovesWanted, Part, Position, Wanted};
use winward_core::{Budget, Limit, Outcome, Player};
use winward_pack::{Packed, Packing};
use winward_solve::monte_carlo;

use crate::{Error, Options, patience, solve};

/// The moves that are considered where nothing is known.
const CONSIDERED: usize = 200;
/// The most playouts for one guess. A seed repeats a guess only if there is time for all.
const PLAYOUTS: u32 = 200_000;

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// At random, but it takes a win that is on offer.
    Easy,
    /// It also avoids handing over such a win, and plays every other move perfectly.
    Medium,
    /// It wins as fast, and loses as slowly, as it can; or it gains as many points. Where it cannot solve, it guesses.
    Perfect,
}

/// A move that the computer chose.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The move.
    pub made: Move,
    /// What the position is worth to the player to move; nothing if the computer did not look, or cannot be sure.
    pub outcome: Option<Outcome>,
    /// Likewise the margin, in a game for points.
    pub margin: Option<i64>,
}

/// A move that made the outcome or the margin worse for the player who made it.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// Its index among the moves of the game.
    pub index: usize,
    /// Who made it.
    pub player: Player,
    /// What the position was worth before it, and after.
    pub outcomes: [Outcome; 2],
    /// In a game for points, the margins.
    pub margins: Option<[i64; 2]>,
    /// A move that would have kept that.
    pub better: Option<Move>,
}

/// The computer's move, unless the game is over. It thinks for at most about `time`; `seed` settles any chance.
pub fn choose(
    position: &Position,
    level: Level,
    time: Duration,
    seed: u64,
    options: &Options,
) -> Result<Option<Choice>, Error> {
    let mut rng = Rng::with_seed(seed);
    if position.ending(&options.budget)?.is_some() {
        return Ok(None);
    }
    let plays_perfectly = level == Level::Perfect || level == Level::Medium && !rng.bool();
    let mut outcome = None;
    if plays_perfectly {
        let (made, known) = perfect_move(position, &options.within(options.budget.clone().with_time(time / 4 * 3)))?;
        if let Some(made) = made {
            return Ok(Some(Choice { made, outcome: known.outcome(), margin: known.margin() }));
        }
        // A move that is only plausible cannot be said to keep a win or a draw.
        outcome = known.outcome().filter(|&outcome| outcome == Outcome::Lose && !position.rules().is_for_points());
        if let Some(made) = guess(position, seed, &options.within(options.budget.clone().with_time(time / 5)))? {
            return Ok(Some(Choice { made, outcome, margin: None }));
        }
    }
    let mut best = None;
    match find_plausible_move(position, level, &mut rng, &options.budget.clone().with_time(time / 4), &mut best) {
        Ok(()) | Err(Error::Limit(_)) => {}
        Err(fault) => return Err(fault),
    }
    let made = match best {
        Some((_, made)) => Some(made),
        None => position.first_moves(1, &options.budget)?.pop().map(|(made, _)| made),
    };
    Ok(made.map(|made| Choice { made, outcome, margin: None }))
}

/// The fastest win or the slowest loss, or failing that any move that keeps the outcome or the margin; and the answer.
fn perfect_move(position: &Position, options: &Options) -> Result<(Option<Move>, Answer), Error> {
    if position.rules().is_for_points() {
        let answer = solve::answer(position, Wanted::moves(MovesWanted::One), options)?;
        return Ok((answer.best_move.clone(), answer));
    }
    let budget = &options.budget;
    // Where play can repeat, only remoteness makes sure that a win is ever reached, so it is worth more of the time.
    let for_remoteness = match (solve::depth_for_progress(position, options), budget.time_left()) {
        (Depth::Remoteness, Some(left)) => budget.clone().with_time(left / 2),
        _ => patience::for_a_detail(budget),
    };
    let thorough = Wanted { depth: Depth::Remoteness, ..Wanted::moves(MovesWanted::Each) };
    let mut answer = solve::answer(position, thorough, &options.within(for_remoteness))?;
    if answer.limit.is_some() {
        answer = solve::answer(position, Wanted::moves(MovesWanted::One), options)?;
    }
    let losing = answer.moves.iter().flat_map(|list| &list.moves).filter(|_| answer.outcome() == Some(Outcome::Lose));
    let slowest = losing.rev().max_by_key(|judged| judged.remoteness.unwrap_or(u64::MAX));
    Ok((answer.best_move.clone().or(slowest.map(|judged| judged.made.clone())), answer))
}

/// The move that does best in random play, if the position is one game without points, and there is time to try any.
fn guess(position: &Position, seed: u64, options: &Options) -> Result<Option<Move>, Error> {
    let game = position.single().and_then(Part::plain).filter(|game| !game.rules().is_for_points());
    let Some(game) = game else { return Ok(None) };
    let packing = Packing { symmetry: false, ..options.packing };
    let index = Packed::run(game, [], packing, &options.budget, |packed| {
        let start = packed.pack(game.start())?.ok_or(Limit::Horizon)?;
        monte_carlo::promising_move(packed, &start, PLAYOUTS, seed, &options.budget)
    });
    // A fault that only some far line of play meets is no reason not to move.
    let Ok(Some(index)) = index else { return Ok(None) };
    match position.first_moves(index + 1, &options.budget.or_grace()).map_err(Error::from) {
        Err(Error::Limit(_)) => Ok(None),
        moves => Ok(moves?.pop().map(|(made, _)| made)),
    }
}

/// What a move is worth as far as the next two moves show, from the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    LosesAtOnce,
    LosesToAReply,
    /// With the lead in points that it leaves, which in other games is 0.
    Quiet(i64),
    WinsAtOnce,
}

/// Looks for a move that wins at once; or else, above the easy level, one that does not lose at once; or else any, and
/// in a game for points the greediest. If a limit stops it, `best` is the best so far.
fn find_plausible_move(
    position: &Position,
    level: Level,
    rng: &mut Rng,
    budget: &Budget,
    best: &mut Option<(Merit, Move)>,
) -> Result<(), Error> {
    let player = position.mover();
    let winner = |position: &Position| -> Result<Option<Player>, Error> {
        let ending = position.ending(budget)?.filter(|&outcome| outcome != Outcome::Draw);
        Ok(ending.map(|outcome| position.favourite(outcome).0))
    };
    let lead = |position: &Position| {
        let points = position.points().passed_on(position.mover() == player);
        points.mover.saturating_sub(points.other)
    };
    let mut moves = position.first_moves(CONSIDERED, budget)?;
    rng.shuffle(&mut moves);
    for (made, next) in moves {
        let best_merit = best.as_ref().map(|(merit, _)| *merit);
        let mut merit = match winner(&next)? {
            Some(winner) if winner == player => Merit::WinsAtOnce,
            Some(_) => Merit::LosesAtOnce,
            None => Merit::Quiet(lead(&next)),
        };
        // A reply can only make the move worse, so one that is no better than the best as it stands needs no closer look.
        if matches!(merit, Merit::Quiet(_))
            && level != Level::Easy
            && next.mover() != player
            && best_merit < Some(merit)
        {
            for (_, reply) in next.first_moves(CONSIDERED, budget)? {
                let loses = winner(&reply)? == Some(player.other());
                merit = merit.min(if loses { Merit::LosesToAReply } else { Merit::Quiet(lead(&reply)) });
            }
        }
        if Some(merit) > best_merit {
            *best = Some((merit, made));
        }
    }
    Ok(())
}

/// The mistakes in a game that went through `positions`, and whether all of its moves were judged. A position that
/// cannot be solved within `time` is passed over.
pub fn review(positions: &[Position], time: Duration, options: &Options) -> Result<(Vec<Mistake>, bool), Error> {
    let solve = |position| {
        let briefly = options.within(options.budget.clone().with_time(time));
        solve::answer(position, Wanted::moves(MovesWanted::OneIfNamed), &briefly)
    };
    // The last positions are the cheapest, so they come first in case the time runs out.
    let mut answers = Vec::new();
    for position in positions.iter().rev() {
        answers.push(options.budget.check().map_or_else(|limit| Ok(Answer::unknown(limit)), |()| solve(position))?);
    }
    answers.reverse();
    let mut mistakes = Vec::new();
    let mut is_whole = true;
    for index in 0..positions.len().saturating_sub(1) {
        let player = positions[index].mover();
        let moves_again = positions[index + 1].mover() == player;
        let after = answers[index + 1].outcome().map(|outcome| if moves_again { outcome } else { outcome.flipped() });
        let margin = answers[index + 1].margin().map(|margin| if moves_again { margin } else { -margin });
        let margins = answers[index].margin().zip(margin).map(<[i64; 2]>::from);
        let Some(outcomes) = answers[index].outcome().zip(after).map(<[Outcome; 2]>::from) else {
            is_whole = false;
            continue;
        };
        is_whole &= margins.is_some() == positions[index].rules().is_for_points();
        if outcomes[1] < outcomes[0] || margins.is_some_and(|[before, after]| after < before) {
            mistakes.push(Mistake { index, player, outcomes, margins, better: answers[index].best_move.clone() });
        }
    }
    Ok((mistakes, is_whole))
}
