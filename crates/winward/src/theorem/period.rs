//! Theorems about one heap, by the periodicity theorem.

use winward_core::Budget;
use winward_core::heap::Period;
use winward_lang::{Formula, Instance, Interpreter};
use winward_prove::{Question, Refutation, periodic_set, periodic_values};
use winward_structure::impartial::{entry_game, heap_at};
use winward_structure::symbolic::Family;
use winward_verify::period::{Periodic, misstated};
use winward_verify::{Rejection, Statement, Subject};

use super::{Conjecture, Proof};
use crate::impartial::heap::Heap;
use crate::{Certificate, Error, Limit, Options, Outcome, Value};

/// The least period with the certificate's argument, once the engine has found it.
pub(crate) fn argument(heap: &Heap) -> Option<Periodic> {
    let (moves, values) = heap.table.as_ref().filter(|_| heap.has_every_size)?;
    let Period { period, preperiod } = values.period()?;
    Some(Periodic { moves: moves.clone(), period: period as u32, preperiod: preperiod as u32, states: None })
}

/// Nothing unless this is a heap game with finitely many kinds of move.
pub(super) fn prove(
    instance: &Instance,
    subject: &Subject,
    is_grundy: bool,
    claim: Option<&Formula>,
    options: &Options,
) -> Result<Option<Proof>, Error> {
    let (budget, outcome) = (&options.budget, (!is_grundy).then_some(Outcome::Lose));
    let Some(mut heap) = Heap::new(instance, None, budget)?.filter(|heap| heap.has_every_size && heap.table.is_some())
    else {
        return Ok(None);
    };
    let refuted = |n: u64, value: u64| {
        let question = Question {
            instance,
            family: Family::whole(instance),
            is_grundy,
            claim,
            wants_formulas: false,
            packing: options.packing,
        };
        super::refuted(
            &question,
            Refutation { position: heap_at(n), label: if is_grundy { value } else { 2 * value.min(1) } as i64 },
            options,
        )
        .map(Some)
    };
    let (interpreter, mut checked, mut limit) = (Interpreter::new(instance, budget), 0, Limit::Memory);
    while argument(&heap).is_none() {
        let last = 2 * checked + 256;
        if let Err(reached) = heap.at(last) {
            limit = reached;
            break;
        }
        for (n, claim) in (checked..last).zip(claim.iter().cycle()) {
            let value = heap.at(n)?;
            if interpreter.evaluate(claim, &heap_at(n))?
                != if is_grundy { Value::Int(value as i64) } else { Value::Bool(value == 0) }
            {
                return refuted(n, value);
            }
        }
        checked = last;
    }
    let Some(mut argument) = argument(&heap) else {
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
    let period = Period { period: argument.period as usize, preperiod: argument.preperiod as usize };
    let values: Vec<u32> = (0..(period.preperiod + period.period) as u64)
        .map(|n| heap.at(n).map(|value| value as u32))
        .collect::<Result<_, _>>()?;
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
    let (name, claim) = (&instance.rules().states[0].name, claim.map(|claim| claim.source.text().to_owned()));
    let states = if is_grundy {
        let grundy = claim.or_else(|| {
            periodic_values(name, 0, &values.iter().map(|&value| value.into()).collect::<Vec<_>>(), period)
        });
        Statement { is_grundy, grundy, ..Statement::default() }
    } else {
        let lose = claim
            .or_else(|| periodic_set(name, 0, &values.iter().map(|&value| value == 0).collect::<Vec<_>>(), period));
        Statement { lose, draw: Some("false".into()), ..Statement::default() }
    };
    argument.states = (states.lose.is_some() || states.grundy.is_some()).then(|| states.clone());
    let proof = Proof::proved(&states, Certificate::new(subject.clone(), &argument));
    Ok(Some(Proof { period: Some((period.period as u64, period.preperiod as u64)), ..proof }))
}

/// The Grundy value of a list of any length, if its entries are independent heaps whose values have a formula.
pub(super) fn for_any_length(instance: &Instance, budget: &Budget) -> Result<Option<String>, Error> {
    let (list, Some((game, _))) = (&instance.rules().states[0].name, entry_game(instance)) else { return Ok(None) };
    let Some(mut heap) = Heap::new(&game, None, budget)? else { return Ok(None) };
    if heap.table.is_none() {
        return Ok(Some(format!("xor({list})")));
    }
    heap.at(1 << 12)?;
    let Some(Periodic { period, preperiod, .. }) = argument(&heap) else { return Ok(None) };
    let values: Vec<i64> =
        (0..u64::from(preperiod + period)).map(|n| heap.at(n).map(|value| value as i64)).collect::<Result<_, _>>()?;
    let each = periodic_values("each", 0, &values, Period { period: period as usize, preperiod: preperiod as usize });
    Ok(each.map(|each| format!("xor({each} for each in {list})")))
}
