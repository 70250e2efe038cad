//! The answer for a board that is too large to build, by an argument for every size.

use std::sync::Arc;

use winward_answer::plan::Method;
use winward_core::{Limit, Player};
use winward_lang::tree::Global;
use winward_lang::{Instance, Position, Rules, Setting, Written};
use winward_prove::Unbuilt;
use winward_structure::symbolic::{Wide, wide_value};
use winward_verify::every_size::Reason;
use winward_verify::{Game, Rejection};

use crate::{Options, patience};

/// A param above this is left out of the game that is built, and given to the argument.
const LARGEST_BUILT: u64 = 64;

/// What was found of such a board.
pub struct UnbuiltAnswer {
    /// The outcome, and why.
    pub found: Unbuilt,
    /// The settings of the game that the theorem is about, which has the large params at their defaults.
    pub settings: Vec<Setting>,
}

/// Nothing unless some param is large, and an argument settles the start or a limit ends the search for one.
pub fn solve_unbuilt(
    rules: &Arc<Rules>,
    written: &[(&str, Written)],
    misere: bool,
    turn: Player,
    options: &Options,
) -> Option<Result<UnbuiltAnswer, Limit>> {
    let budget = &patience::for_a_theorem_beside_a_search(&options.budget);
    let by_default = Instance::unvalidated(Arc::clone(rules), &[], misere, budget).ok()?;
    let (mut large, mut settings) = (Vec::new(), Vec::new());
    for (name, value) in written {
        match (rules.settable(name).ok()?, wide_value(&by_default, value, budget).ok()??) {
            (Global::Constant(index), Wide::Int(number)) if number > LARGEST_BUILT.into() => {
                large.push((index, ((*name).to_owned(), number.magnitude().clone())));
            }
            (Global::Constant(_), value) => {
                settings.push(Setting { name: (*name).to_owned(), value: value.narrowed()? })
            }
            (Global::State(_), _) => return None,
        }
    }
    large.sort();
    (!large.is_empty()).then_some(())?;
    let instance = Instance::new(Arc::clone(rules), &settings, misere, budget).ok()?;
    let game = Game::new(instance.with_start(Position { mover: turn, ..instance.start().clone() }));
    let params: Vec<_> = large.into_iter().map(|(_, param)| param).collect();
    let found = match winward_prove::solve_unbuilt(&game, &params, budget) {
        Err(Rejection::Limit(limit)) => return Some(Err(limit)),
        found => found.ok()?,
    };
    let method = match found.theorem.reasons[0] {
        Reason::Mirror { .. } => Method::Mirror,
        Reason::Stealing { .. } | Reason::SpareMove => Method::Stealing,
        Reason::NoMove | Reason::Solved(_) => Method::Theorem,
    };
    options.method.is_none_or(|only| only == method).then_some(Ok(UnbuiltAnswer { found, settings }))
}
