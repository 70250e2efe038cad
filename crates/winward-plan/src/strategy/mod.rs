//! Strategies: finding one that a person can follow, and trying a declared one against every reply.

mod declared;

use winward_answer::plan::{Fate, Method};
use winward_answer::strategy::{Recipe, Strategy};
use winward_answer::{Answer, MovesWanted, Position, Wanted};
use winward_core::{Limit, Outcome};

pub use self::declared::try_strategy;
use crate::error::Failure;
use crate::methods::METHODS;
use crate::{Error, Options, solve};

/// A strategy for whoever can force the better result; in a draw, for the player to move.
///
/// Who that is comes from the planner. The strategy is then the easiest to follow rather than the cheapest, so the
/// methods are asked in the order of their list.
pub fn find_strategy(position: &Position, options: &Options) -> Result<Strategy, Error> {
    if position.single().is_none() {
        return by_grundy_values(position, options);
    }
    let answer = solve::answer(position, Wanted { argument: true, ..Wanted::default() }, options)?;
    answer.known_worth()?;
    for method in METHODS.into_iter().filter(|method| options.method.is_none_or(|only| only == method.name())) {
        match method.strategy(position, &answer, options) {
            Ok(strategy) => {
                options.record(|plan| {
                    if !plan.steps.iter().any(|step| step.method == method.name() && step.fate == Fate::Answered) {
                        plan.note(method.name(), Fate::Answered, std::time::Duration::ZERO);
                    }
                });
                return Ok(with_hints(strategy, answer));
            }
            Err(Failure::Declined(_)) => options.budget.check()?,
            // The table was made with a hint that samples did not show to be false. The checker knows no hint.
            Err(Failure::Error(Error::Input(_) | Error::Limit(Limit::Horizon)))
                if method.name() == Method::Search
                    && options.packing.symmetry
                    && !position.rules().symmetries.is_empty() =>
            {
                return find_strategy(position, &options.without_symmetry());
            }
            Err(Failure::Error(error)) => return Err(error),
        }
    }
    Err(if options.method.is_some() { Limit::Method } else { Limit::Size }.into())
}

/// A checked win settles who wins, and so does a theorem. That nobody can do better than any other checked draw is what
/// the answer found, with whatever that assumed.
fn with_hints(strategy: Strategy, answer: Answer) -> Strategy {
    match answer.evidence {
        Some(evidence) if strategy.guarantee == Outcome::Draw && !matches!(strategy.recipe, Recipe::Formula(..)) => {
            Strategy { assumes: evidence.assumes, ..strategy }
        }
        _ => strategy,
    }
}

/// In a sum, the Grundy values are the formula.
fn by_grundy_values(position: &Position, options: &Options) -> Result<Strategy, Error> {
    let answer = solve::answer(position, Wanted::grundy(MovesWanted::OneIfNamed), options)?;
    let (player, guarantee) = position.favourite(answer.known_worth()?.outcome);
    let assumes = answer.evidence.map(|evidence| evidence.assumes).unwrap_or_default();
    Ok(Strategy { player, guarantee, recipe: Recipe::GrundyValues(answer.best_move), assumes })
}
