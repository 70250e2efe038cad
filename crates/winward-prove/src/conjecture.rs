//! A pattern for the starts like one that is too large to solve. It fits the smaller ones, and nothing is proved.

use winward_core::{Budget, Halt, Measure, Outcome};
use winward_lang::Instance;
use winward_pack::Packing;
use winward_structure::symbolic::Family;

use crate::formula::{self, Form};
use crate::prover::MOST_COORDINATES;
use crate::question::Conjecture;
use crate::refutation::first_refutation;
use crate::samples::{Oracle, Sample, parse};
use crate::tables::{MOVES_FOR_A_POSITION, TABLE_SIZES};

/// Fewer starts bear out no pattern.
const FEWEST_SAMPLES: usize = 24;

/// Where the mover loses in `family`, by the largest table that is solved within `budget`. A limit is no error.
pub fn conjecture(
    instance: &Instance,
    family: &Family,
    packing: Packing,
    budget: &Budget,
) -> Result<Option<Conjecture>, Halt> {
    let oracle = Oracle::new(instance, Measure::Outcome, packing, budget);
    let mut best: Option<Conjecture> = None;
    let mut untested = None;
    for size in TABLE_SIZES.into_iter().filter(|_| oracle.coordinates.bounds.len() <= MOST_COORDINATES) {
        let table =
            oracle.smallest(family, size).and_then(|starts| oracle.solved(starts, size as u64 * MOVES_FOR_A_POSITION));
        let samples = match table {
            Ok(samples) if samples.len() >= FEWEST_SAMPLES => samples,
            Ok(_) | Err(Halt::Limit(_)) => break,
            Err(fault) => return Err(fault),
        };
        let fitted = untested.take().or_else(|| best.as_ref().map(|old| old.formula.clone()));
        best = match fitted.map(|formula| Conjecture::borne_out(&oracle, family, formula, &samples)) {
            Some(Err(_)) => break,
            tested => tested.and_then(Result::ok).flatten(),
        };
        if best.is_none() {
            // It is offered only once it has fitted a table several times as large.
            untested = formula::fit(&oracle, family, &samples, Some(Outcome::Lose), Form::Short);
        }
        if samples.len() < size {
            break;
        }
    }
    Ok(best)
}

impl Conjecture {
    /// The conjecture that `formula` makes, if it fits all `samples`, which are the smallest positions of `family`.
    pub(crate) fn borne_out(
        oracle: &Oracle<'_>,
        family: &Family,
        formula: String,
        samples: &[Sample],
    ) -> Result<Option<Self>, Halt> {
        let Some(parsed) = parse(oracle.instance, &formula, oracle.measure) else { return Ok(None) };
        match first_refutation(oracle, &parsed, samples) {
            Ok(None) => {}
            Err(winward_lang::Error::Limit(limit)) => return Err(limit.into()),
            Ok(Some(_)) | Err(_) => return Ok(None),
        }
        let free = oracle.free_in_state(family);
        // The positions with the largest sum may not all be in the table.
        let checked_to = samples.last().map_or(0, |sample| sample.sum_of(&free)).saturating_sub(1);
        let has_draws = samples.iter().any(|sample| sample.label.outcome() == Outcome::Draw);
        Ok(Some(Self { formula, checked_to, has_draws, longest: None }))
    }
}
