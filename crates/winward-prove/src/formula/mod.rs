//! Finds short formulas, in the rules language, that fit the samples. A formula that fits is only a guess, which the
//! caller must prove.
//!
//! `varying` reads the leaves off the samples, and `grammar` and `vocabulary` build terms on them. `atoms` compares
//! those, and `equations` and `nim_sums` find relations among larger ones. `tree` joins a few atoms, and `cover` many, up
//! to a `symmetry`. `line` and `plane` describe what repeats along one number or two. `values` is for Grundy values.
//!
//! A search keeps the value of each term at each sample, so it gets only some of the samples. The interpreter tries what
//! it finds on all of them, and the search is repeated with those at which that was wrong.

mod atoms;
pub(crate) mod cover;
mod equations;
pub(crate) mod feature;
pub(crate) mod grammar;
pub(crate) mod line;
mod nim_sums;
pub(crate) mod periodic;
pub(crate) mod plane;
mod sample_set;
pub(crate) mod substitution;
mod symmetry;
pub(crate) mod tree;
mod values;
pub(crate) mod varying;
pub(crate) mod vocabulary;

use winward_core::Outcome;
use winward_lang::{Position, Value};
use winward_structure::symbolic::Family;

use self::grammar::spread;
use self::line::Line;
use self::symmetry::Symmetry;
use self::varying::Varying;
use self::vocabulary::Vocabulary;
use crate::samples::{LARGE, Oracle, Sample, parse};

/// With more free coordinates than this, a table holds only the very smallest values of each.
const MOST_COORDINATES: usize = 10;
/// A search gets the first so many samples, and as many more again of each side.
const SAMPLES_OF_A_TREE: usize = 1000;
const SAMPLES_OF_A_COVER: usize = 3000;
/// The samples that are added after each formula that is wrong, and how often.
const SAMPLES_OF_A_CORRECTION: usize = 200;
const MOST_CORRECTIONS: usize = 4;

/// The kind of condition to look for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// Of a few atoms.
    Short,
    /// With many cases, which takes longer.
    Cases,
}

/// A condition that holds at just the samples with `outcome`, or else an expression for their Grundy values. The samples
/// should come smallest first.
pub(crate) fn fit(
    oracle: &Oracle<'_>,
    family: &Family,
    samples: &[Sample],
    outcome: Option<Outcome>,
    form: Form,
) -> Option<String> {
    let target: Vec<i64> = match outcome {
        Some(outcome) => samples.iter().map(|sample| (sample.label.outcome() == outcome).into()).collect(),
        None => samples.iter().map(|sample| sample.label.output()).collect(),
    };
    let first = *target.first()?;
    if outcome.is_some() && target.iter().all(|&own| own == first) {
        return Some((first == 1).to_string());
    }
    let is_small = |sample: &Sample| sample.numbers.iter().all(|&number| number < LARGE);
    if oracle.free(family).len() > MOST_COORDINATES || !samples.iter().all(is_small) {
        return None;
    }
    let fitting = Fitting { oracle, family, samples, target };
    match (outcome, form) {
        (None, Form::Short) => fitting.values(),
        (None, Form::Cases) => None,
        (Some(_), Form::Short) => fitting.short_condition(),
        (Some(_), Form::Cases) => fitting.cases(),
    }
}

struct Fitting<'a> {
    oracle: &'a Oracle<'a>,
    family: &'a Family,
    samples: &'a [Sample],
    /// For each sample. A condition has 0 and 1.
    target: Vec<i64>,
}

fn as_truths(target: &[i64]) -> Vec<bool> {
    target.iter().map(|&holds| holds == 1).collect()
}

impl Fitting<'_> {
    fn short_condition(&self) -> Option<String> {
        let by_period = self.for_lines().and_then(|varying| match (&varying.numbers[..], &varying.conditions[..]) {
            ([only], []) => Line::along(only, &self.target, |_| true).condition(&only.text),
            ([only], [test]) => {
                let along =
                    |truth| Line::along(only, &self.target, |row| test.values[row] == truth).condition(&only.text);
                Some(format!("({}) if {} else ({})", along(1)?, test.text, along(0)?))
            }
            _ => None,
        });
        let by_search = self.corrected(SAMPLES_OF_A_TREE, |varying, target| {
            let vocabulary = Vocabulary::new(varying, target.len());
            tree::condition(varying, &vocabulary, &as_truths(target), self.oracle.budget)
        });
        shortest(by_period.filter(|text| self.fits(text)).into_iter().chain(by_search))
    }

    fn cases(&self) -> Option<String> {
        let mut symmetry = None;
        self.corrected(SAMPLES_OF_A_COVER, |varying, target| {
            let target = as_truths(target);
            cover::condition(
                varying,
                &target,
                symmetry.get_or_insert_with(|| Symmetry::of(varying, &target)),
                self.oracle.budget,
            )
        })
    }

    fn values(&self) -> Option<String> {
        let from_lines = self.for_lines().map_or_else(Vec::new, |varying| values::from_lines(&varying, &self.target));
        let from_terms = self.corrected(SAMPLES_OF_A_TREE, values::from_terms);
        shortest(from_terms.into_iter().chain(from_lines.into_iter().filter(|text| self.fits(text))))
    }

    fn varying(&self, rows: &[usize]) -> Varying {
        let positions: Vec<&Position> = rows.iter().map(|&row| &self.samples[row].position).collect();
        Varying::new(self.oracle, self.family, &positions)
    }

    /// What varies at all samples, if that is any number.
    fn for_lines(&self) -> Option<Varying> {
        Some(self.varying(&Vec::from_iter(0..self.samples.len()))).filter(|varying| !varying.numbers.is_empty())
    }

    /// What `search` finds from about three times `most` samples, once that is right at all.
    fn corrected(&self, most: usize, mut search: impl FnMut(&Varying, &[i64]) -> Option<String>) -> Option<String> {
        let (zeros, others): (Vec<usize>, Vec<usize>) =
            (most..self.samples.len()).partition(|&row| self.target[row] == 0);
        let last = self.samples.len().saturating_sub(SAMPLES_OF_A_CORRECTION)..self.samples.len();
        let mut rows: Vec<usize> = (0..most.min(self.samples.len())).chain(last).collect();
        rows.extend([zeros, others].iter().flat_map(|side| spread(side, most)));
        rows.sort_unstable();
        rows.dedup();
        for _ in 0..=MOST_CORRECTIONS {
            let target: Vec<i64> = rows.iter().map(|&row| self.target[row]).collect();
            let text = search(&self.varying(&rows), &target)?;
            let wrong = self.misfits(&text)?;
            if wrong.is_empty() {
                return Some(text);
            }
            rows.extend(wrong.iter().take(SAMPLES_OF_A_CORRECTION / 2));
            rows.extend(spread(&wrong, SAMPLES_OF_A_CORRECTION / 2));
        }
        None
    }

    fn fits(&self, text: &str) -> bool {
        self.misfits(text).is_some_and(|wrong| wrong.is_empty())
    }

    /// The samples at which the formula is wrong, unless it is an error somewhere.
    fn misfits(&self, text: &str) -> Option<Vec<usize>> {
        let formula = parse(self.oracle.instance, text, self.oracle.measure)?;
        let mut wrong = Vec::new();
        for (row, sample) in self.samples.iter().enumerate() {
            let value = self.oracle.interpreter.evaluate(&formula, &sample.position).ok()?;
            let value = value.as_int().or(value.as_bool().map(i64::from))?;
            wrong.extend((value != self.target[row]).then_some(row));
        }
        Some(wrong)
    }
}

/// How long `text` is to a reader, for whom a trick with bits such as `n & -n` counts as much as a longer, plain term.
fn reading_length(text: &str) -> usize {
    const FOR_A_TRICK: usize = 20;
    text.len() + FOR_A_TRICK * (text.matches(" & -").count() + text.matches(" ^ (").count())
}

/// The first of the shortest.
fn shortest(texts: impl IntoIterator<Item = String>) -> Option<String> {
    texts.into_iter().min_by_key(|text| reading_length(text))
}

/// `condition`, made true where the numbers called `names` have the values `added`, and false at `removed`. It must hold
/// no `or` outside brackets, unless nothing is removed.
fn but_for(condition: &str, names: &[&str], added: &[Vec<i64>], removed: &[Vec<i64>]) -> String {
    let membership = |relation: &str, rows: &[Vec<i64>]| match names {
        [name] => format!("{name} {relation} {:?}", rows.concat()),
        _ => format!(
            "[{}] {relation} {}",
            names.join(", "),
            Value::from(rows.iter().cloned().map(Value::from).collect::<Vec<_>>())
        ),
    };
    let mut text = condition.to_owned();
    if !removed.is_empty() {
        text = format!("{text} and {}", membership("not in", removed));
    }
    if !added.is_empty() {
        text = format!("{text} or {}", membership("in", added));
    }
    text
}
