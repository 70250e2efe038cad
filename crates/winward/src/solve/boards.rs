//! Answers from arguments that need no search, and from the engines for connection games.

use winward_core::Budget;
use winward_lang::Instance;
use winward_lang::tree::Cells;
use winward_prove::boards::{self, first_move, two_trees};
use winward_solve::boards::hex::{Hex, Side};
use winward_structure::boards::{Claims, Network, SpareMoves, Theorem, Turn, is_decisive};
use winward_verify::Argument;
use winward_verify::boards::{Pairing, SpareMove, Stealing, Trees};

use crate::{Answer, Ask, Basis, Certificate, Error, JudgedMove, Limit, Options, Outcome, Position};

/// With more options than about this, listing them for a spare move costs more than it is likely to save.
const MOST_OPTIONS: u64 = 1 << 18;

fn argued(
    position: &Position,
    argument: &impl Argument,
    basis: Basis,
    outcome: Outcome,
    chosen: Option<String>,
    ask: &Ask,
) -> Answer {
    let certificate = position
        .subject
        .as_ref()
        .filter(|_| ask.certificate)
        .map(|subject| Certificate::new((**subject).clone(), argument));
    Answer {
        outcome: Some(outcome),
        chosen,
        basis: Some(basis),
        engine: Some(basis.word()),
        certificate,
        argument: Some(argument.statement()),
        ..Answer::blank(*ask)
    }
}

fn wins_if(wins: bool) -> Outcome {
    if wins { Outcome::Win } else { Outcome::Lose }
}

pub(super) fn mirror(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let mirror = (!ask.moves).then(|| boards::mirror(instance, &options.budget)).flatten();
    Ok(mirror.map(|mirror| {
        argued(position, &mirror, Basis::Mirror, wins_if(mirror.opening.is_some()), mirror.opening.clone(), ask)
    }))
}

pub(super) fn stealing(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let budget = &options.budget;
    if ask.moves || ask.needs_a_move {
        return Ok(None);
    } else if let Some(claims) = Claims::new(instance, budget) {
        let premises = claims.never_drawn().zip(Turn::ALL.into_iter().find(|&turn| claims.is_swapped_by(turn)));
        let stealing = premises.map(|(theorem, swap)| Stealing { swap, by_hex_theorem: theorem == Theorem::Hex });
        return Ok(stealing.map(|stealing| argued(position, &stealing, Basis::Stealing, Outcome::Win, None, ask)));
    }
    // On one heap, an argument that names no move would only hide the table that does.
    let numbers: Vec<i64> = instance.start().state.iter().flat_map(|value| value.leaves()).collect();
    if numbers.len() < 2
        || numbers.len() as u64
            + numbers.iter().fold(0, |sum: u64, number| sum.saturating_add(number.unsigned_abs())) / 2
            > MOST_OPTIONS
        || !instance.rules().is_impartial()
    {
        return Ok(None);
    }
    let find = || -> Result<_, winward_lang::Error> {
        let moves = SpareMoves::new(instance, &budget.clone().with_memory(budget.memory_left() / 2))?;
        Ok(moves
            .smallest
            .clone()
            .map(|chosen| moves.is_spare(&chosen).map(|is_spare| is_spare.then_some(chosen)))
            .transpose()?
            .flatten())
    };
    let spare = find()
        .ok()
        .flatten()
        .filter(|_| is_decisive(instance, budget))
        .map(|chosen| SpareMove { spare: instance.rules().spell(&chosen) });
    Ok(spare.map(|spare| argued(position, &spare, Basis::Stealing, Outcome::Win, None, ask)))
}

/// Stealing names no move, so it comes before a short search only for the sake of its certificate.
pub(super) fn certified_stealing(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    if ask.certificate { stealing(position, instance, ask, options) } else { Ok(None) }
}

pub(super) fn pairing(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let Some(claims) = (!ask.moves).then(|| Claims::new(instance, &options.budget)).flatten() else { return Ok(None) };
    let [own, theirs] =
        [claims.mover, claims.mover.other()].map(|player| boards::pairing(&claims, player, &options.budget));
    let outcome = match (&own, &theirs) {
        (Some(own), _) if own.wins => Outcome::Win,
        (_, Some(theirs)) if theirs.wins => Outcome::Lose,
        (Some(_), Some(_)) => Outcome::Draw,
        _ => return Ok(None),
    };
    // A pairing works moving second, so any first move keeps it.
    let chosen =
        Claims::moves(instance, &options.budget).into_iter().find(|(_, cell)| own.is_some() && claims.open[*cell]);
    let argument = Pairing { players: own.into_iter().chain(theirs).collect() };
    Ok(Some(argued(
        position,
        &argument,
        Basis::Pairing,
        outcome,
        chosen.map(|(chosen, _)| instance.rules().spell(&chosen)),
        ask,
    )))
}

/// The trees by which the player who has just moved wins, if he does.
fn answerer_trees(claims: &Claims, budget: &Budget) -> Result<Option<[Vec<usize>; 2]>, Limit> {
    if claims.has_won(claims.mover.other()) {
        return Ok(Some(Default::default()));
    }
    Network::new(claims, claims.mover.other()).map_or(Ok(None), |network| two_trees(&network, budget))
}

/// The winner's argument, if this is a switching game.
pub(crate) fn spanning_trees(instance: &Instance, claims: &Claims, budget: &Budget) -> Result<Option<Trees>, Limit> {
    let Some(network) = Network::new(claims, claims.mover) else { return Ok(None) };
    let Some(cell) = first_move(&network, budget)? else {
        return Ok(answerer_trees(claims, budget)?.map(|trees| Trees { opening: None, trees }));
    };
    let opening = Claims::moves(instance, budget)
        .into_iter()
        .find(|(_, own)| *own == cell)
        .map(|(chosen, _)| instance.rules().spell(&chosen));
    Ok(opening
        .zip(answerer_trees(&claims.after(cell), budget)?)
        .map(|(opening, trees)| Trees { opening: Some(opening), trees }))
}

fn judged(
    instance: &Instance,
    claims: &Claims,
    budget: &Budget,
    mut outcome: impl FnMut(usize) -> Option<Outcome>,
) -> Vec<JudgedMove> {
    // Naming the moves takes little time, and is worth it even when time is up.
    let moves = Claims::moves(instance, &Budget::unlimited().with_memory(budget.memory_left()))
        .into_iter()
        .filter(|(_, cell)| claims.open[*cell]);
    moves
        .map(|(chosen, cell)| JudgedMove {
            spelling: instance.rules().spell(&chosen),
            outcome: outcome(cell),
            remoteness: None,
        })
        .collect()
}

pub(super) fn switching(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let budget = &options.budget;
    let Some(claims) = Claims::new(instance, budget) else { return Ok(None) };
    let Some(trees) = spanning_trees(instance, &claims, budget)? else { return Ok(None) };
    let mut answer =
        argued(position, &trees, Basis::Pairing, wins_if(trees.opening.is_some()), trees.opening.clone(), ask);
    let outcome = |cell| {
        if trees.opening.is_none() {
            Some(Outcome::Lose)
        } else {
            answerer_trees(&claims.after(cell), budget).ok().map(|trees| wins_if(trees.is_some()))
        }
    };
    answer.moves = ask.moves.then(|| judged(instance, &claims, budget, outcome));
    answer.limit = budget.check().err().filter(|_| ask.moves && answer.best().is_none());
    Ok(Some(answer))
}

pub(super) fn hex(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let budget = &options.budget;
    let Some(claims) = Claims::new(instance, budget).filter(|claims| claims.never_drawn() == Some(Theorem::Hex)) else {
        return Ok(None);
    };
    let side = |player| if Some(player) == claims.goes_down(Cells::Hex) { Side::Down } else { Side::Across };
    let Some(hex) =
        Hex::new(claims.cols, claims.owners.iter().map(|owner| owner.map(side)).collect(), side(claims.mover))
    else {
        return Ok(None);
    };
    let (outcome, cells, limit) = if ask.moves {
        let verdicts = hex.moves(budget);
        let best = verdicts
            .moves
            .iter()
            .map(|(_, outcome)| *outcome)
            .max()
            .flatten()
            .filter(|&best| best == Outcome::Win || verdicts.limit.is_none());
        (
            best.or(stealing(position, instance, &Ask::new(), &Options::new())?.and_then(|answer| answer.outcome)),
            verdicts.moves,
            verdicts.limit,
        )
    } else {
        hex.solve(budget)
            .map(|(outcome, cell)| (Some(outcome), Vec::from_iter(cell.map(|cell| (cell, Some(outcome)))), None))?
    };
    let moves = judged(instance, &claims, budget, |cell| cells.iter().find(|(own, _)| *own == cell)?.1);
    let chosen = moves.iter().find(|judged| judged.outcome == Some(Outcome::Win)).map(|judged| judged.spelling.clone());
    Ok(Some(Answer {
        outcome,
        chosen,
        basis: outcome.map(|_| Basis::Search),
        engine: Some("hex"),
        moves: ask.moves.then_some(moves),
        limit,
        ..Answer::blank(*ask)
    }))
}
