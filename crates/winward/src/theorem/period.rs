//! Theorems about one heap, by the periodicity theorem.

use winward_core::heap::Period;
use winward_core::{Budget, Label, Measure};
use winward_lang::{Formula, Instance, Interpreter};
use winward_prove::{Question, Refutation, periodic_set, periodic_values};
use winward_structure::impartial::{Entries, heap_at};
use winward_structure::symbolic::Family;
use winward_verify::any_length::{self, EntryValues};
use winward_verify::period::{Periodic, misstated};
use winward_verify::{Rejection, Statement, Subject};

use super::{Conjecture, Proof};
use crate::certificate::checked;
use crate::impartial::heap::{Heap, size_is_the_value};
use crate::{Certificate, Error, Limit, Options, Outcome, Value};

/// The heaps whose values are computed in the hope of a period, for the formula about a list of any length.
const HEAPS_FOR_ANY_LENGTH: u64 = 1 << 12;

/// The period, and the values up to where it first repeats.
fn values_of(heap: &Heap, argument: &Periodic) -> (Period, Vec<u32>) {
    let period = Period { period: argument.period as usize, preperiod: argument.preperiod as usize };
    let values = (0..(period.preperiod + period.period) as u64).filter_map(|n| heap.known(n));
    (period, values.map(|value| value as u32).collect())
}

/// The Grundy values of the heap called `name`, as a formula if they have a short one.
fn values_as_a_formula(name: &str, values: &[u32], period: Period) -> Option<String> {
    periodic_values(name, 0, &values.iter().map(|&value| value.into()).collect::<Vec<_>>(), period)
}

/// Nothing unless this is a heap game with finitely many kinds of move.
pub(super) fn prove(
    instance: &Instance,
    subject: &Subject,
    is_grundy: bool,
    claim: Option<&Formula>,
    options: &Options,
) -> Result<Option<Proof>, Error> {
    let budget = &options.budget;
    let outcome = (!is_grundy).then_some(Outcome::Lose);
    let Some(mut heap) = Heap::new(instance, None, budget)?.filter(|heap| heap.has_every_size && heap.table.is_some())
    else {
        return Ok(None);
    };
    let refuted = |n: u64, value: u64| {
        let question = Question {
            instance,
            family: Family::whole(instance),
            measure: super::measure(is_grundy),
            claim,
            wants_formulas: false,
            packing: options.packing,
        };
        super::refuted(
            &question,
            Refutation {
                position: heap_at(n),
                label: if is_grundy { Label::Grundy(value) } else { Label::Outcome(Label::Grundy(value).outcome()) },
            },
            options,
        )
        .map(Some)
    };
    let interpreter = Interpreter::new(instance, budget);
    let mut compared = 0;
    let mut limit = Limit::Memory;
    while heap.period().is_none() {
        let last = 2 * compared + 256;
        if let Err(reached) = heap.reach(last) {
            limit = reached;
            break;
        }
        for (n, claim) in (compared..last).zip(claim.iter().cycle()) {
            let value = heap.at(n)?;
            if interpreter.evaluate(claim, &heap_at(n))?
                != if is_grundy { Value::Int(value as i64) } else { Value::Bool(value == 0) }
            {
                return refuted(n, value);
            }
        }
        compared = last;
    }
    let Some(mut argument) = heap.period() else {
        let apparent =
            heap.table.as_ref().and_then(|(_, values)| Some((values.apparent_period()?, values.computed() as u64 - 1)));
        let conjecture = apparent.map(|(found, checked_to)| Conjecture {
            formula: None,
            period: Some((found.period as u64, found.preperiod as u64)),
            checked_to,
        });
        let computed = heap.table.as_ref().map_or(0, |(_, values)| values.computed());
        return Ok(Some(Proof {
            conjecture,
            ..Proof::unknown(is_grundy, format!("the first {computed} values prove no period, and then {limit}"))
        }));
    };
    let (period, values) = values_of(&heap, &argument);
    match claim.map_or(Ok(None), |claim| misstated(instance, claim, outcome, &values, period, budget)) {
        Ok(None) => {}
        Ok(Some(n)) if let Ok(n) = i64::try_from(&n) => return refuted(n as u64, heap.at(n as u64)?),
        Err(Rejection::Limit(limit)) => return Err(limit.into()),
        _ => {
            return Ok(Some(Proof::unknown(
                is_grundy,
                "the values are periodic, but automata could not compare the claim with them".into(),
            )));
        }
    }
    let name = &instance.rules().states[0].name;
    let claim = claim.map(|claim| claim.source.text().to_owned());
    let states = if is_grundy {
        let grundy = claim.or_else(|| values_as_a_formula(name, &values, period));
        Statement { measure: Measure::Grundy, grundy, ..Statement::default() }
    } else {
        let lose = claim
            .or_else(|| periodic_set(name, 0, &values.iter().map(|&value| value == 0).collect::<Vec<_>>(), period));
        Statement { lose, draw: Some("false".into()), ..Statement::default() }
    };
    argument.states = (states.lose.is_some() || states.grundy.is_some()).then(|| states.clone());
    let argument = checked(argument, instance, budget)?;
    let proof =
        Proof::proved(argument.states.as_ref().unwrap_or(&states), Certificate::new(subject.clone(), &argument));
    Ok(Some(Proof { period: Some((period.period as u64, period.preperiod as u64)), ..proof }))
}

/// The Grundy value of a list of any length, if its entries are independent heaps whose values have a formula.
pub(super) fn for_any_length(instance: &Instance, budget: &Budget) -> Result<Option<String>, Error> {
    let entries = Entries::new(instance, budget)?.filter(|_| !instance.is_misere());
    let Some(entries) = entries.filter(|entries| entries.holds_for_any_length(instance, budget).unwrap_or(false))
    else {
        return Ok(None);
    };
    let Some(mut heap) = Heap::new(&entries.game, None, budget)? else { return Ok(None) };
    heap.reach(HEAPS_FOR_ANY_LENGTH)?;
    let values = match heap.period() {
        _ if heap.table.is_none() => EntryValues::Theorem(size_is_the_value(&entries.game)),
        Some(argument) => {
            let (period, values) = values_of(&heap, &argument);
            let grundy = values_as_a_formula(&entries.game.rules().states[0].name, &values, period);
            EntryValues::Period(Periodic {
                states: Some(Statement { measure: Measure::Grundy, grundy, ..Statement::default() }),
                ..argument
            })
        }
        None => return Ok(None),
    };
    Ok(any_length::grundy_value(instance, values, budget).ok())
}
