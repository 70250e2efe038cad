//! Compares a formula with periodic values, for every heap.
//!
//! The interpreter compares the two over the preperiod and one period. Beyond those, the formula is right as long as it
//! has the period too, which one automaton decides.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use winward_automata::logic::{Compiler, Logic, Precision, Term};
use winward_automata::{Numeration, Space};
use winward_core::heap::Period;
use winward_core::{Budget, Label, Outcome, Player};
use winward_lang::{Formula, Instance, Interpreter, Position};
use winward_structure::impartial::{heap_at, heap_point};
use winward_structure::symbolic::{FormulaAudit, Lowering, Place, Sym};

use crate::Rejection;
use crate::statement::right_value;
use crate::theorem::STEPS;

/// The least heap at which `formula` is wrong about where the outcome is `outcome`, or else about the Grundy value.
/// `values` must cover the preperiod and a period.
pub fn misstated(
    instance: &Instance,
    formula: &Formula,
    outcome: Option<Outcome>,
    values: &[u32],
    period: Period,
    budget: &Budget,
) -> Result<Option<BigUint>, Rejection> {
    let interpreter = Interpreter::new(instance, budget);
    for (heap, &value) in values.iter().enumerate().take(period.preperiod + period.period) {
        budget.check()?;
        let stated = interpreter.evaluate(formula, &heap_at(heap as u64))?;
        if stated != right_value(outcome, Label::Grundy(value.into())) {
            return Ok(Some(heap.into()));
        }
    }
    first_break_of_period(instance, formula, period, budget)
}

/// The least heap beyond the first period at which `formula` is an error, or differs from one period earlier.
fn first_break_of_period(
    instance: &Instance,
    formula: &Formula,
    Period { period, preperiod }: Period,
    budget: &Budget,
) -> Result<Option<BigUint>, Rejection> {
    let mut logic = Logic::default();
    let heap = logic.fresh();
    let mut lower_at = |size: Term| {
        let place = Place { state: vec![Sym::Num(size)], mover: Player::First };
        let mut lowering = Lowering::new(instance, &mut logic, place, budget);
        lowering.evaluate(&formula.expr).map(|value| (value, lowering.fault()))
    };
    let (earlier, _) = lower_at(Term::from(heap) - period as i64)?;
    let (value, fault) = lower_at(heap.into())?;
    let repeats = match (earlier, &value) {
        (Sym::Num(earlier), Sym::Num(value)) => logic.equal(earlier, value),
        (Sym::Bool(earlier), Sym::Bool(value)) => logic.iff(earlier, *value),
        _ => false.into(),
    };
    let is_beyond = logic.at_most((preperiod + period) as i64, heap);
    let is_wrong = logic.any([fault, !repeats]);
    let breaks = logic.all([is_beyond, is_wrong]);

    let space = Space::new(numeration_for(&logic), budget, STEPS);
    let mut compiler = Compiler::new(logic, space.clone(), Precision::default())?;
    let breaks = compiler.exactly(breaks)?;

    // That set rests on the lowered formula, so the interpreter must agree with it.
    let point_of = |position: &Position| heap_point(heap, position);
    let interpret = |judge: &Interpreter<'_>, position: &Position| Ok(vec![judge.evaluate(formula, position)?]);
    let mut audit = FormulaAudit { instance, compiler: &mut compiler, point_of: &point_of };
    audit.audit_values(&[value], !fault, &[&formula.expr], interpret, budget)?;

    Ok(space.least(&breaks, heap.track(), &BTreeMap::new())?)
}

/// The numeration that some formula cannot do without, or else binary.
fn numeration_for(logic: &Logic) -> Numeration {
    let needed = logic.numerations().into_iter().find(|&(_, is_needed)| is_needed);
    needed.map_or(Numeration::Base(2), |(numeration, _)| numeration)
}
