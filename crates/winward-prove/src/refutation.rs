//! Finds the least position at which a claim is wrong: by the sum of its free numbers, and then in dictionary order.
//!
//! A table is in that order already, so it is scanned. Beyond any table, the positions at which the claim differs from
//! proved labels are a regular set, whose least member is found one coordinate at a time.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use winward_automata::Stop;
use winward_automata::logic::{Term, Var};
use winward_core::{Label, Outcome, Player};
use winward_lang::{Error, Formula, Position, Value};
use winward_verify::theorem::{Checker, Example, Labels};

use crate::question::{Question, Refutation};
use crate::samples::{Oracle, Sample};

/// Whether `claim`, which says where the mover loses or what the Grundy value is, agrees with `label`.
pub(crate) fn is_right(oracle: &Oracle<'_>, claim: &Formula, position: &Position, label: Label) -> Result<bool, Error> {
    let truth = match label {
        Label::Outcome(outcome) => Value::Bool(outcome == Outcome::Lose),
        Label::Grundy(value) => Value::Int(value as i64),
    };
    Ok(oracle.interpreter.evaluate(claim, position)? == truth)
}

/// The first of `samples` at which `claim` is wrong.
pub(crate) fn first_refutation(
    oracle: &Oracle<'_>,
    claim: &Formula,
    samples: &[Sample],
) -> Result<Option<Refutation>, Error> {
    for Sample { position, label, .. } in samples {
        if !is_right(oracle, claim, position, *label)? {
            return Ok(Some(Refutation { position: position.clone(), label: *label }));
        }
    }
    Ok(None)
}

/// A position at which the claim is wrong. Lesser ones compare less.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The sum of the free coordinates, and then each of them.
    key: Vec<BigUint>,
    example: Example,
}

/// The least position of the question's family at which `claim` differs from `labels`, or is an error.
pub(crate) fn least_misstated(
    checker: &mut Checker<'_>,
    oracle: &Oracle<'_>,
    question: &Question<'_>,
    labels: Labels,
    claim: &Formula,
) -> Result<Option<Example>, Stop> {
    let family = question.family;
    let free: Vec<Var> = oracle.free_in_state(family).into_iter().map(|coordinate| checker.vars[coordinate]).collect();
    let mut candidates = Vec::new();
    for &mover in &family.movers {
        let is_wrong = checker.misstatement(labels, family, mover, question.claimed_outcome(), claim)?;
        candidates.extend(least_where(checker, is_wrong, &free, mover)?);
    }
    Ok(candidates.into_iter().min().map(|least| least.example))
}

/// The least position with `mover` to move at which `condition` holds.
fn least_where(
    checker: &mut Checker<'_>,
    condition: winward_automata::logic::Formula,
    free: &[Var],
    mover: Player,
) -> Result<Option<Candidate>, Stop> {
    // With the mover fixed, the turn's track is spare, and can hold the sum.
    let turn = checker.vars[checker.vars.len() - 1];
    let sum = free.iter().fold(Term::from(0), |sum, &var| sum + var);
    let logic = &mut checker.compiler.logic;
    let holds_the_sum = logic.equal(sum, turn);
    let with_sum = logic.all([condition, holds_the_sum]);
    let set = checker.compiler.exactly(with_sum)?;

    let mut fixed = BTreeMap::new();
    let mut key = Vec::new();
    for var in [&turn].into_iter().chain(free) {
        let Some(least) = checker.compiler.space().least(&set, var.track(), &fixed)? else { return Ok(None) };
        fixed.insert(var.track(), least.clone());
        key.push(least);
    }
    fixed.insert(turn.track(), (mover as u8).into());
    let example = checker.vars.iter().map(|var| fixed.remove(&var.track()).unwrap_or_default()).collect();
    Ok(Some(Candidate { key, example }))
}
