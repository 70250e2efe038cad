//! The period of a heap game's Grundy values.
//!
//! By the periodicity theorem of Guy and Smith, a period that holds for long enough holds for ever. So the checker
//! proves that the rules have just the listed moves, computes that many values from those moves, and looks. The cost is
//! that of the values: at worst, quadratic in the preperiod and the period.

mod formula;
mod values;

use serde::{Deserialize, Serialize};
use winward_core::Budget;
use winward_core::heap::{HeapRules, Period};
use winward_structure::impartial::HeapReader;

pub use self::formula::misstated;
use self::values::first_values;
use crate::claim::{Scope, Source};
use crate::{Argument, Claim, Game, Lengths, Rejection, Statement, ensure, premise};

/// Every number in a move is below this, so that sums of a few cannot overflow.
const BOUND_ON_NUMBERS: usize = 1 << 31;
/// A heap has a value, and may be listed as rare.
const BYTES_FOR_A_HEAP: usize = 12;

/// The moves of a heap game, and the period of its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Periodic {
    /// The moves of every heap.
    pub moves: HeapRules,
    /// The least period.
    pub period: u32,
    /// The least preperiod.
    pub preperiod: u32,
    /// What is stated besides, if anything.
    pub states: Option<Statement>,
    /// Whether some sizes are no valid heaps. They count as having the value 0, and nothing can be stated besides.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skips_sizes: bool,
}

impl Argument for Periodic {
    const KIND: &'static str = "period";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Period {
            scope: Scope::new(game, &Statement::default(), Lengths::Fixed),
            period: self.period,
            preperiod: self.preperiod,
            skips_sizes: self.skips_sizes,
            besides: self.states.as_ref().map(|states| states.claim(Source::Period, Lengths::Fixed, game)),
        }
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.iter_mut().flat_map(Statement::quoted).collect()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance;
        ensure(
            self.period > 0 && has_small_numbers(&self.moves) && self.moves.always_shrinks(),
            "the period must be positive, and each move must leave smaller heaps",
        )?;
        let mut reader = premise(HeapReader::new(instance, budget)?, "this is no heap game in normal play")?;
        let may_skip_sizes = self.skips_sizes && self.states.is_none();
        ensure(may_skip_sizes || reader.has_every_size()?, "some size is not a valid heap")?;
        ensure(reader.misfit(&self.moves)?.is_none(), "the rules have other moves than those listed")?;

        let moves = self.moves.clone().normalised();
        let period = Period { period: self.period as usize, preperiod: self.preperiod as usize };
        let len = period.values_needed(&moves);
        let _lease = budget.lease(len * BYTES_FOR_A_HEAP)?;
        let values = first_values(&moves, len, budget)?;
        ensure_least_period(&values, period)?;

        let Some(states) = &self.states else { return Ok(()) };
        // The formulas are compared at every heap, so the family need only be well formed.
        states.universe(game, Lengths::Fixed, budget)?;
        ensure(states.params(instance.rules())?.is_empty(), "a period is for one value of each param")?;
        for (outcome, formula) in states.formulas(instance, budget)? {
            let wrong = misstated(instance, &formula, outcome, &values, period, budget)?;
            ensure(wrong.is_none(), "a formula differs from the values")?;
        }
        Ok(())
    }
}

pub(crate) fn has_small_numbers(moves: &HeapRules) -> bool {
    let in_takes = moves.takes.iter().flat_map(|take| [take.aside, take.amount, take.from]);
    let in_splits = moves.splits.iter().flat_map(|split| [split.take, split.least, split.gap, split.from]);
    let in_extras = moves.extras.iter().map(|extra| extra.heap);
    in_takes.chain(in_splits).chain(in_extras).all(|number| number < BOUND_ON_NUMBERS)
}

/// Succeeds if all of `values` obey the period, and neither a smaller period nor an earlier start would do.
fn ensure_least_period(values: &[u32], Period { period, preperiod }: Period) -> Result<(), Rejection> {
    let repeats = |heap: usize| values[heap] == values[heap + period];
    ensure((preperiod..values.len() - period).all(repeats), "the values do not have this period")?;
    ensure(preperiod == 0 || !repeats(preperiod - 1), "the period starts earlier")?;
    // The least period divides every other.
    let cycle = &values[preperiod..preperiod + period];
    let is_a_period = |shorter: usize| period.is_multiple_of(shorter) && cycle[shorter..] == cycle[..period - shorter];
    ensure(!(1..period).any(is_a_period), "there is a smaller period")
}
