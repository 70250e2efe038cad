//! Theorems about finitely many positions, from their table.

use winward_core::{Halt, Label, Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Position, Value};
use winward_structure::symbolic::Family;
use winward_verify::Statement;
use winward_verify::listing::Listing;

use crate::formula;
use crate::prover::{Finding, Question, first_refutation};
use crate::samples::{Oracle, Sample};

/// The most positions that a formula lists one by one.
const MOST_LISTED: usize = 100;

pub(crate) fn prove(question: &Question<'_>, oracle: &Oracle<'_>, positions: Vec<Position>) -> Result<Finding, Halt> {
    let count = positions.len();
    let family = &question.family;
    let samples = oracle.solved(positions, u64::MAX)?;
    if samples.len() < count {
        return Ok(Finding::Unknown { conjecture: None, reason: "some position could not be solved".into() });
    }
    let mut by_sum = samples.clone();
    by_sum.sort_by_key(|sample| {
        oracle
            .free(family)
            .iter()
            .filter(|&&at| at < oracle.coordinates.owners.len())
            .map(|&at| sample.numbers[at])
            .sum::<u64>()
    });
    if let Some(refutation) = first_refutation(question, oracle, &by_sum)? {
        return Ok(Finding::Refuted(refutation));
    }
    let is_right = |text: &String, expected: &dyn Fn(Label) -> Value| {
        let formula = oracle.instance.rules().formula(
            "a guess",
            text,
            if question.measure == Measure::Grundy { Type::NUMBER } else { Type::BOOLEAN },
        );
        formula.is_ok_and(|formula| {
            samples.iter().all(|sample| {
                oracle.interpreter.evaluate(&formula, &sample.position).ok() == Some(expected(sample.label))
            })
        })
    };
    let condition = |outcome: Outcome| {
        let found = formula::condition(oracle, family, &by_sum, outcome)
            .into_iter()
            .chain(listed(oracle, family, &samples, outcome));
        found
            .filter(|text| is_right(text, &|label| Value::Bool(label == Label::Outcome(outcome))))
            .min_by_key(String::len)
    };
    let claim = question.claim.map(|claim| claim.source.text().to_owned());
    let states = if question.measure == Measure::Grundy {
        Statement {
            grundy: claim.or_else(|| {
                formula::value(oracle, family, &by_sum)
                    .filter(|text| is_right(text, &|label| Value::Int(label.output())))
            }),
            ..question.statement()
        }
    } else {
        Statement {
            lose: claim.or_else(|| condition(Outcome::Lose)),
            draw: condition(Outcome::Draw),
            ..question.statement()
        }
    };
    let listing = Listing { states, labels: samples.iter().map(|sample| sample.label).collect() };
    Ok(Finding::Listed(question.checked(listing, oracle.budget)?))
}

/// `[month, day] in [[1, 20], …]`, where that is short and only single numbers vary.
fn listed(oracle: &Oracle<'_>, family: &Family, samples: &[Sample], outcome: Outcome) -> Option<String> {
    let free: Vec<_> =
        oracle.instance.rules().states.iter().enumerate().filter(|(index, _)| family.free[*index]).collect();
    let with_turn = usize::from(family.movers.len() > 1);
    let row = |sample: &Sample| {
        let turn = [Value::Int(sample.position.mover.number())].into_iter().take(with_turn);
        free.iter().map(|(index, _)| sample.position.state[*index].clone()).chain(turn).collect::<Value>()
    };
    let rows: Vec<Value> = samples
        .iter()
        .filter(|sample| sample.label == Label::Outcome(outcome))
        .take(MOST_LISTED + 1)
        .map(row)
        .collect();
    let names: Vec<&str> =
        free.iter().map(|(_, state)| &*state.name).chain(["mover"].into_iter().take(with_turn)).collect();
    (rows.len() <= MOST_LISTED).then(|| format!("[{}] in {}", names.join(", "), Value::from(rows)))
}
