//! Answers from arguments that need no search. Each has passed the checker.

use rustc_hash::FxHashMap;
use winward_core::Budget;
use winward_lang::Instance;
use winward_prove::boards;
use winward_structure::boards::{Claims, Crossing, Theorem, Turn};
use winward_verify::Argument;
use winward_verify::boards::{Mirror, Pairing, SpareMove, Stealing};

use super::search::after_limit;
use crate::certificate::checked;
use crate::{Answer, Ask, Basis, Error, JudgedMove, Options, Outcome, Position};

/// With more options than about this, listing them for a spare move costs more than it is likely to save.
const MOST_OPTIONS: u64 = 1 << 18;

/// What an argument shows.
struct Verdict {
    basis: Basis,
    outcome: Outcome,
    chosen: Option<String>,
}

impl Verdict {
    /// Whoever answers wins, and that is the player to move if there is an opening.
    fn of_answering(basis: Basis, opening: &Option<String>) -> Self {
        Self { basis, outcome: if opening.is_some() { Outcome::Win } else { Outcome::Lose }, chosen: opening.clone() }
    }

    const STOLEN: Self = Self { basis: Basis::Stealing, outcome: Outcome::Win, chosen: None };

    /// The answer, once the checker has accepted `argument`.
    fn by(self, argument: impl Argument, position: &Position, ask: &Ask, options: &Options) -> Result<Answer, Error> {
        let argument = checked(argument, &position.parts[0], &options.budget)?;
        Ok(Answer {
            outcome: Some(self.outcome),
            chosen: self.chosen,
            basis: Some(self.basis),
            engine: Some(self.basis.word()),
            certificate: position.certificate(&argument).filter(|_| ask.certificate),
            argument: Some(winward_render::claim::statement(argument.claim())),
            ..Answer::blank(*ask)
        })
    }
}

fn mirror(
    find: fn(&Instance, &Budget) -> Result<Option<Mirror>, winward_lang::Error>,
    position: &Position,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let mirror = (!ask.moves).then(|| find(&position.parts[0], &options.budget)).transpose()?.flatten();
    mirror
        .map(|mirror| Verdict::of_answering(Basis::Mirror, &mirror.opening).by(mirror, position, ask, options))
        .transpose()
}

pub(super) fn mirror_by_turning(
    position: &Position,
    _: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    mirror(boards::mirror_by_turning, position, ask, options)
}

pub(super) fn mirror_by_pairing(
    position: &Position,
    _: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    mirror(boards::mirror_by_pairing, position, ask, options)
}

pub(super) fn stealing(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    if ask.moves || ask.needs_a_move {
        return Ok(None);
    } else if let Some(claims) = Claims::new(instance, &options.budget)? {
        return stealing_by_symmetry(&claims)
            .map(|stealing| Verdict::STOLEN.by(stealing, position, ask, options))
            .transpose();
    }
    spare_move(instance, &options.budget)?.map(|spare| Verdict::STOLEN.by(spare, position, ask, options)).transpose()
}

fn stealing_by_symmetry(claims: &Claims) -> Option<Stealing> {
    let board = Crossing::new(claims).filter(|_| claims.must_win_early().is_none())?;
    let swap = Turn::ALL.into_iter().find(|&turn| board.is_swapped_by(turn))?;
    Some(Stealing { swap, by_hex_theorem: board.never_drawn? == Theorem::Hex })
}

fn spare_move(instance: &Instance, budget: &Budget) -> Result<Option<SpareMove>, Error> {
    let mut numbers = 0u64;
    let mut total = 0u64;
    for value in &instance.start().state {
        value.each_leaf(&mut |number| {
            numbers += 1;
            total = total.saturating_add(number.unsigned_abs());
        });
    }
    // On one heap, an argument that names no move would only hide the table that does.
    if numbers < 2 || numbers + total / 2 > MOST_OPTIONS || !instance.rules().is_impartial() {
        return Ok(None);
    }
    let chosen = winward_structure::boards::spare_move(instance, budget)?;
    Ok(chosen.map(|chosen| SpareMove { spare: instance.rules().spell(&chosen) }))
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
    let budget = &options.budget;
    let Some(claims) = (!ask.moves).then(|| Claims::new(instance, budget)).transpose()?.flatten() else {
        return Ok(None);
    };
    let [own, theirs] = [claims.mover, claims.mover.other()].map(|player| boards::pairing(&claims, player, budget));
    let outcome = match (&own, &theirs) {
        (Some(own), _) if own.wins => Outcome::Win,
        (_, Some(theirs)) if theirs.wins => Outcome::Lose,
        (Some(_), Some(_)) => Outcome::Draw,
        _ => return Ok(None),
    };
    // A pairing works moving second, so any first move keeps it.
    let first = claims.moves(instance, claims.mover, budget)?.into_iter().next().filter(|_| own.is_some());
    let verdict =
        Verdict { basis: Basis::Pairing, outcome, chosen: first.map(|(chosen, _)| instance.rules().spell(&chosen)) };
    verdict.by(Pairing { players: own.into_iter().chain(theirs).collect() }, position, ask, options).map(Some)
}

pub(super) fn switching(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let budget = &options.budget;
    let Some(claims) = Claims::new(instance, budget)? else { return Ok(None) };
    let Some(trees) = boards::trees(instance, &claims, budget)? else { return Ok(None) };
    let mut answer = Verdict::of_answering(Basis::Pairing, &trees.opening).by(trees, position, ask, options)?;
    if ask.moves {
        let is_lost = answer.outcome == Some(Outcome::Lose);
        let outcome = |cell| match is_lost {
            true => Some(Outcome::Lose),
            false => boards::switching_outcome(&claims.after(cell), budget).ok().flatten().map(Outcome::flipped),
        };
        answer.moves = Some(judged(instance, &claims, budget, outcome)?);
        if answer.best().is_none() {
            // Unless a limit was reached, some move draws, which trees cannot show.
            let Err(limit) = budget.check() else { return Ok(None) };
            answer.limit = Some(limit);
        }
    }
    Ok(Some(answer))
}

/// Each legal move of a claim game, in order, with the outcome of claiming its cell.
pub(super) fn judged(
    instance: &Instance,
    claims: &Claims,
    budget: &Budget,
    mut outcome: impl FnMut(usize) -> Option<Outcome>,
) -> Result<Vec<JudgedMove>, Error> {
    // Naming the moves takes little time, and is worth it even when time is up.
    let budget = &after_limit(budget);
    let cells = FxHashMap::from_iter(claims.moves(instance, claims.mover, budget)?);
    let mut moves = Vec::new();
    crate::impartial::each_move(instance, instance.start(), budget, |next| {
        moves.push(next.chosen);
        Ok(true)
    })?;
    let judge = |chosen| JudgedMove {
        spelling: instance.rules().spell(&chosen),
        outcome: cells.get(&chosen).and_then(|&cell| outcome(cell)),
        remoteness: None,
    };
    Ok(moves.into_iter().map(judge).collect())
}
