//! Theorems about finitely many positions, from their table.
//!
//! The table is the proof, so cycles are no obstacle. A formula is stated only if the interpreter finds it right at
//! every position. The cost is that of solving them all twice: here, and again in the checker.

use winward_core::{Halt, Label, Measure, Outcome};
use winward_lang::{Position, Value};
use winward_structure::symbolic::Family;
use winward_verify::listing::Listing;

use crate::formula::{self, Form};
use crate::question::{Finding, Question};
use crate::refutation::first_refutation;
use crate::samples::{Oracle, Sample, parse};

/// The most positions that a formula lists one by one. Nobody would read more.
const MOST_LISTED: usize = 100;

/// Every position of a family, solved.
struct SolvedFamily<'a> {
    oracle: &'a Oracle<'a>,
    family: &'a Family,
    /// In dictionary order, as a listing has them.
    samples: Vec<Sample>,
    /// The same by the sum of their free numbers, as refutations and the search for formulas want them.
    smallest_first: Vec<Sample>,
}

/// Answers `question`, whose family is `positions` in dictionary order.
pub(crate) fn prove(question: &Question<'_>, oracle: &Oracle<'_>, positions: Vec<Position>) -> Result<Finding, Halt> {
    let count = positions.len();
    let samples = oracle.solved(positions, u64::MAX)?;
    if samples.len() < count {
        return Ok(Finding::Unknown { conjecture: None, reason: "some position could not be solved".into() });
    }
    let free = oracle.free_in_state(question.family);
    let mut smallest_first = samples.clone();
    smallest_first.sort_by_key(|sample| sample.sum_of(&free));
    if let Some(claim) = question.claim
        && let Some(refutation) = first_refutation(oracle, claim, &smallest_first)?
    {
        return Ok(Finding::Refuted(refutation));
    }

    let table = SolvedFamily { oracle, family: question.family, samples, smallest_first };
    let mut states = question.states.clone();
    match question.states.measure {
        Measure::Grundy => states.grundy = question.claim_text().or_else(|| table.grundy_formula()),
        Measure::Outcome => {
            states.lose = question.claim_text().or_else(|| table.condition_for(Outcome::Lose));
            states.draw = table.condition_for(Outcome::Draw);
        }
    }
    let labels = table.samples.iter().map(|sample| sample.label).collect();
    Ok(Finding::Listed(question.checked(Listing { states, labels }, oracle.budget)?))
}

impl SolvedFamily<'_> {
    fn grundy_formula(&self) -> Option<String> {
        let fitted = formula::fit(self.oracle, self.family, &self.smallest_first, None, Form::Short)?;
        self.always_gives(&fitted, |label| Value::Int(label.output())).then_some(fitted)
    }

    /// The shorter of a fitted condition and a plain list, for where the outcome is `outcome`.
    fn condition_for(&self, outcome: Outcome) -> Option<String> {
        let fitted = formula::fit(self.oracle, self.family, &self.smallest_first, Some(outcome), Form::Short);
        let candidates = [fitted, self.listed(outcome)].into_iter().flatten();
        let is_right = |text: &String| self.always_gives(text, |label| Value::Bool(label.outcome() == outcome));
        candidates.filter(is_right).min_by_key(String::len)
    }

    /// Whether the formula has the `expected` value for the label of every position.
    fn always_gives(&self, text: &str, expected: impl Fn(Label) -> Value) -> bool {
        let Some(formula) = parse(self.oracle.instance, text, self.oracle.measure) else { return false };
        self.samples.iter().all(|sample| {
            let value = self.oracle.interpreter.evaluate(&formula, &sample.position);
            value.is_ok_and(|value| value == expected(sample.label))
        })
    }

    /// `[month, day] in [[1, 20], …]`, where that is short.
    fn listed(&self, outcome: Outcome) -> Option<String> {
        let states = &self.oracle.instance.rules().states;
        let free: Vec<usize> = (0..states.len()).filter(|&state| self.family.free[state]).collect();
        let turn_varies = self.family.movers.len() > 1;
        let mut names: Vec<&str> = free.iter().map(|&state| states[state].name.as_str()).collect();
        if turn_varies {
            names.push("mover");
        }
        let mut rows = Vec::new();
        for Sample { position, .. } in self.samples.iter().filter(|sample| sample.label.outcome() == outcome) {
            if rows.len() == MOST_LISTED {
                return None;
            }
            let mut row: Vec<Value> = free.iter().map(|&state| position.state[state].clone()).collect();
            if turn_varies {
                row.push(Value::Int(position.mover.number()));
            }
            rows.push(Value::from(row));
        }
        Some(format!("[{}] in {}", names.join(", "), Value::from(rows)))
    }
}
