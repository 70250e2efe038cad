//! What might turn an unknown into an answer. Only what can help with this very question is offered.

use winward_answer::plan::Remedy;
use winward_answer::{Answer, Depth, MovesWanted, Position};
use winward_core::{Budget, Limit};
use winward_lang::{Domain, Instance};
use winward_pack::Packed;
use winward_tiers::Guess;

use crate::question::Question;
use crate::{Options, patience};

/// No search or table reaches numbers like this within years.
const BEYOND_ANY_SEARCH: u64 = 1 << 48;

/// The remedies for `answers`, some of which `limit` has left open. The likeliest comes first.
pub(crate) fn remedies(question: &Question<'_>, answers: &[Answer], limit: Limit, options: &Options) -> Vec<Remedy> {
    if !matches!(limit, Limit::Time | Limit::Memory | Limit::Size) {
        return Remedy::usual(limit).to_vec();
    }
    let open = answers.iter().rposition(|answer| answer.limit.is_some()).unwrap_or(0);
    let position = question.positions[open];
    let wanted = question.wanted;
    let budget = patience::for_a_last_look(&options.budget);
    let game = position.single().and_then(|part| part.plain());
    let surely_ends = game.is_some_and(|game| winward_structure::play_surely_ends(game, &budget).unwrap_or(false));
    let is_vast = position.parts().iter().any(|part| part.largest_number() > BEYOND_ANY_SEARCH);
    let wants_more =
        wanted.moves == MovesWanted::Each || wanted.depth > Depth::Outcome || wanted.grundy || wanted.theory.is_some();
    let knows_outcome = answers.iter().all(|answer| answer.worth.is_some());
    let has_no_bound = |domain: &Domain| matches!(domain, Domain::Unsigned | Domain::Nat | Domain::Int);
    let can_grow = game.is_some_and(|game| game.domains().iter().any(has_no_bound));
    let is_unbounded = can_grow && !surely_ends && options.packing.horizon.is_none() && grows(position, &budget);
    let outgrew_memory = limit == Limit::Memory && wanted.depth > Depth::Outcome && options.save.is_none();
    let can_grow_budget = !is_unbounded && limit != Limit::Size;

    let offers = [
        (Remedy::AnyMethod, options.method.is_some()),
        (Remedy::OutcomeAlone, wants_more && knows_outcome),
        (Remedy::SetHorizon, is_unbounded),
        (Remedy::Save, outgrew_memory && !is_vast && game.is_some_and(|game| has_layers(game, options, &budget))),
        // The prover may need more time whatever the numbers, but never much memory.
        (Remedy::MoreTime, can_grow_budget && limit == Limit::Time),
        (Remedy::MoreMemory, can_grow_budget && limit == Limit::Memory && !is_vast),
        (Remedy::Claim, is_vast && !knows_outcome && position.single().is_some()),
        (Remedy::SmallerStart, !is_unbounded),
    ];
    offers.into_iter().filter(|(_, helps)| *helps).map(|(remedy, _)| remedy).collect()
}

/// Whether a saved solve could keep the positions on disk, which it does layer by layer.
fn has_layers(game: &Instance, options: &Options, budget: &Budget) -> bool {
    let is_strict = Packed::run(game, [], options.packing, budget, |packed| {
        Ok(Guess::new(packed, &packed.pack(game.start())?.ok_or(Limit::Horizon)?)?.height().is_strict())
    });
    is_strict.unwrap_or(false)
}

/// Whether play that always heads for the largest number goes on and on, and leaves the start's numbers far behind.
fn grows(start: &Position, budget: &Budget) -> bool {
    const STEPS: u64 = 256;
    const MOVES_CONSIDERED: usize = 16;
    let largest = |position: &Position| position.parts()[0].largest_number();
    let mut position = start.clone();
    for _ in 0..STEPS {
        match position.first_moves(MOVES_CONSIDERED, budget) {
            Ok(ref moves) if let Some(next) = moves.iter().map(|(_, next)| next).max_by_key(|next| largest(next)) => {
                position = next.clone();
            }
            Err(winward_lang::Error::Invalid(report)) => return report.is_overflow(),
            Ok(_) | Err(_) => return false,
        }
    }
    largest(&position) > largest(start).saturating_add(STEPS / 8)
}
