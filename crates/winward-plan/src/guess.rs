//! A guess at a start that is too large to solve, from the pattern of the smaller ones.
//!
//! It is made in a lane of its own, beside the other methods, since no time is left for it once they have failed.

use std::sync::{Arc, Mutex, PoisonError};

use winward_answer::{Guess, Part};
use winward_core::{Budget, Outcome};
use winward_lang::Interpreter;
use winward_lang::tree::Type;
use winward_pack::Packing;
use winward_prove::Conjecture;
use winward_structure::symbolic::{Family, Wide};

use crate::{Options, patience};

/// A state variable whose numbers are all below this is first kept as it is, while the others vary.
const SMALL: u64 = 64;

/// The best guess so far at one position. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Guesswork {
    part: Part,
    best: Arc<Mutex<Option<Guess>>>,
}

impl Guesswork {
    /// Nothing unless the position has a large number, and all its starts have one shape and an outcome alone.
    pub(crate) fn new(part: &Part) -> Option<Self> {
        let rules = part.rules();
        let suits = part.largest_number() >= SMALL && !rules.has_resizable_lists() && !rules.is_for_points();
        suits.then(|| Self { part: part.clone(), best: Arc::default() })
    }

    pub(crate) fn take(&self) -> Option<Guess> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Keeps what `conjecture`, which is about a `family` that holds the position, says of that. Returns whether it says
    /// anything.
    fn offer(&self, conjecture: &Conjecture, family: &Family, budget: &Budget) -> bool {
        let rules = self.part.rules();
        let Ok(formula) = rules.formula("the conjecture", &conjecture.formula, Type::BOOLEAN) else { return false };
        let outcome = match self.part.evaluate(&formula, &budget.or_grace()) {
            Ok(Wide::Bool(true)) => Outcome::Lose,
            Ok(_) if !conjecture.has_draws => Outcome::Win,
            _ => return false,
        };
        let varied = rules.states.iter().zip(&family.free).filter(|(_, free)| **free);
        *self.best.lock().unwrap_or_else(PoisonError::into_inner) = Some(Guess {
            outcome,
            lose: conjecture.formula.clone(),
            varied: varied.map(|(state, _)| state.name.clone()).collect(),
            checked_to: conjecture.checked_to,
        });
        true
    }

    /// Looks for a pattern for a while, in ever wider families.
    pub(crate) fn look(&self, options: &Options) {
        let patience = &patience::for_a_guess(&options.budget);
        let packing = Packing { horizon: None, ..options.packing };
        let families = self.families(patience);
        for (index, family) in families.iter().enumerate() {
            let share = patience.time_left().map(|left| left / (families.len() - index) as u32);
            let budget = share.map_or_else(|| patience.clone(), |share| patience.clone().with_time(share));
            // An error at some start that the user's own never reaches is not the user's concern.
            if let Ok(Some(conjecture)) = winward_prove::conjecture(self.part.game(), family, packing, &budget)
                && self.offer(&conjecture, family, &options.budget)
            {
                return;
            }
        }
    }

    /// Families that hold the position: with its first large variable free, if the other large ones follow from that; with
    /// all the large ones free; and the whole game.
    fn families(&self, budget: &Budget) -> Vec<Family> {
        let mut families = Vec::new();
        if let Some(game) = self.part.plain() {
            let start = game.start();
            let is_large =
                |value: &winward_lang::Value| value.leaves().iter().any(|number| number.unsigned_abs() >= SMALL);
            let large: Vec<bool> = start.state.iter().map(is_large).collect();
            let first = large.iter().position(|&is_large| is_large);
            let free: Vec<bool> = (0..large.len()).map(|state| Some(state) == first).collect();
            let set = large.iter().zip(&free).map(|(&is_large, &is_free)| is_free || !is_large).collect();
            let following = Family::of_starts(free, set, start.mover);
            if following.follow(&Interpreter::new(game, budget), start.clone()).is_ok_and(|own| own == *start) {
                families.push(following);
            }
            families.push(Family::of_starts(large, vec![true; start.state.len()], start.mover));
        }
        families.push(Family::whole(self.part.game()));
        families.dedup_by(|later, earlier| later.free == earlier.free);
        families
    }
}
