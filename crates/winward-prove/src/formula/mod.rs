//! Finds short formulas, in the rules language, that fit the samples.
//!
//! There are two sources, and the shorter text wins: a search among common quantities of the free numbers, and, where
//! just one number varies, a period along it. A formula that fits is only a guess, which the caller must prove.

mod atoms;
mod features;
pub(crate) mod periodic;
mod sample_set;
mod search;
mod varying;

use winward_core::Outcome;
use winward_core::heap::Period;
use winward_lang::tree::Type;
use winward_structure::symbolic::Family;

use self::features::Features;
use self::periodic::{periodic_set, periodic_values};
use crate::guess::periodic::period_along;
use crate::samples::{Oracle, Sample};

/// The search looks at only the first samples, since it keeps the value of every feature at each.
const MOST_SAMPLES: usize = 6000;

/// A condition that holds at just the samples with `outcome`, or else an expression for their Grundy values.
pub(crate) fn fit(
    oracle: &Oracle<'_>,
    family: &Family,
    samples: &[Sample],
    outcome: Option<Outcome>,
) -> Option<String> {
    match outcome {
        Some(outcome) => condition(oracle, family, samples, outcome),
        None => grundy_value(oracle, family, samples),
    }
}

fn condition(oracle: &Oracle<'_>, family: &Family, samples: &[Sample], outcome: Outcome) -> Option<String> {
    let holds_at = |sample: &Sample| sample.label.outcome() == outcome;
    let at_first = holds_at(samples.first()?);
    if samples.iter().all(|sample| holds_at(sample) == at_first) {
        return Some(at_first.to_string());
    }
    let searched = &samples[..samples.len().min(MOST_SAMPLES)];
    let features = Features::new(oracle, family, searched)?;
    let target: Vec<bool> = searched.iter().map(holds_at).collect();
    let by_search = search::condition(&features, &target, oracle.budget);
    let line = Line::new(oracle, family, samples, holds_at);
    let by_period = line.and_then(|line| periodic_set(line.name, line.first, &line.entries, line.period));
    shortest(by_period.into_iter().chain(by_search))
}

fn grundy_value(oracle: &Oracle<'_>, family: &Family, samples: &[Sample]) -> Option<String> {
    let value_at = |sample: &Sample| sample.label.output();
    let searched = &samples[..samples.len().min(MOST_SAMPLES)];
    let features = Features::new(oracle, family, searched)?;
    let target: Vec<i64> = searched.iter().map(value_at).collect();
    let fitting = features.plain.iter().chain(&features.residues).filter(|feature| feature.values == target);
    let by_search = fitting.map(|feature| feature.text.clone());
    let line = Line::new(oracle, family, samples, value_at);
    let by_period = line.and_then(|line| periodic_values(line.name, line.first, &line.entries, line.period));
    shortest(by_search.chain(by_period))
}

/// The first of the shortest.
fn shortest(texts: impl IntoIterator<Item = String>) -> Option<String> {
    texts.into_iter().min_by_key(String::len)
}

/// Something that repeats along the one number that varies.
struct Line<'a, T> {
    name: &'a str,
    /// The number's least value.
    first: i64,
    /// From there, through the preperiod and one period.
    entries: Vec<T>,
    period: Period,
}

impl<'a, T: Copy + Default + PartialEq> Line<'a, T> {
    fn new(oracle: &Oracle<'a>, family: &Family, samples: &[Sample], entry_at: impl Fn(&Sample) -> T) -> Option<Self> {
        let [coordinate] = oracle.free(family)[..] else { return None };
        let state = *oracle.coordinates.owners.get(coordinate)?;
        let declared = &oracle.instance.rules().states[state];
        if declared.ty != Type::NUMBER {
            return None;
        }
        let first = oracle.instance.domains()[state].least()?;
        // A formula is optional. The caller's next step reports a limit.
        let period = period_along(samples, &entry_at, &[coordinate], coordinate, oracle.budget).ok()??;
        let mut entries = vec![T::default(); period.preperiod + period.period];
        for sample in samples {
            if let Some(entry) = entries.get_mut(sample.numbers[coordinate] as usize) {
                *entry = entry_at(sample);
            }
        }
        Some(Self { name: &declared.name, first, entries, period })
    }
}
