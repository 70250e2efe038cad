//! Strategies: finding one that a person can follow, and trying a declared one against every reply.

mod declared;

use winward_answer::plan::{Fate, Method};
use winward_answer::strategy::{Recipe, Sought, Strategy};
use winward_answer::{Answer, Engine, MovesWanted, Position, Wanted};
use winward_core::{Limit, Outcome};
use winward_lang::{Diagnostic, Rules};

pub use self::declared::try_strategy;
use crate::error::Failure;
use crate::methods::METHODS;
use crate::{Error, Options, patience, solve};

/// A strategy for whoever can force the better result; in a draw, for the player to move.
///
/// Who that is comes from the planner. The strategy is then the easiest to follow rather than the cheapest, so the
/// methods are asked in the order of their list.
pub fn find_strategy(position: &Position, options: &Options) -> Result<Sought, Error> {
    refuse_points(position.rules())?;
    if position.single().is_none() && (position.is_misere() || !position.is_impartial()) {
        let message = "a sum in misère play, or with a partisan game, has no Grundy values, so its strategy cannot be written down";
        let help = "`solve --moves`, `tree --strategy` and `play` give the winning moves";
        return Err(Diagnostic::new(message).with_help(help).into());
    } else if position.single().is_none() {
        return by_grundy_values(position, options).map(Sought::from);
    }
    let answer = solve::answer(position, Wanted { argument: true, ..Wanted::default() }, options)?;
    let (player, guarantee) = position.favourite(answer.known_worth()?.outcome);
    // A table has a certificate, so it is worth a try. Where it is too large, the values that gave the answer will do.
    let engine = answer.evidence.as_ref().map(|evidence| evidence.engine);
    let has_values =
        matches!(engine, Some(Engine::Regions | Engine::Parts | Engine::Entries | Engine::Heap | Engine::NimHeap));
    match easiest(position, answer, has_values, options) {
        Err(Error::Limit(_)) if has_values && let Ok(strategy) = by_grundy_values(position, options) => {
            Ok(strategy.into())
        }
        Err(Error::Limit(limit)) => Ok(Sought::OnlyTheResult { player, guarantee, limit }),
        strategy => strategy.map(Sought::from),
    }
}

fn refuse_points(rules: &Rules) -> Result<(), Diagnostic> {
    let help = "`solve --moves`, `tree --strategy`, `explain` and `play` give the best moves";
    rules.refuse_points("strategy that can be written down and checked", help)
}

/// The strategy of the first method that has one. With `is_hurried`, a table gets only a part of the time.
fn easiest(position: &Position, answer: Answer, is_hurried: bool, options: &Options) -> Result<Strategy, Error> {
    for method in METHODS.into_iter().filter(|method| options.method.is_none_or(|only| only == method.name())) {
        let is_brief = is_hurried && method.name() == Method::Search;
        let budget = if is_brief { patience::for_a_formula(&options.budget) } else { options.budget.clone() };
        match method.strategy(position, &answer, &options.within(budget)) {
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
                let options = options.without_symmetry();
                let answer = solve::answer(position, Wanted::default(), &options)?;
                return easiest(position, answer, is_hurried, &options);
            }
            Err(Failure::Error(error)) => {
                if let Error::Limit(limit) = error {
                    options.record(|plan| plan.note(method.name(), Fate::Stopped(limit), std::time::Duration::ZERO));
                }
                return Err(error);
            }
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
