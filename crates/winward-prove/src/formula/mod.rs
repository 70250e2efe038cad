//! Finds short formulas, in the rules language, that fit the samples.

mod features;
pub(crate) mod periodic;
mod search;

use winward_core::{Label, Outcome};
use winward_structure::symbolic::Family;

use self::features::Features;
use crate::guess::periodic::period_along;
use crate::samples::{Oracle, Sample};

/// The samples that the search looks at.
pub(crate) const MOST_SAMPLES: usize = 6000;

/// A condition that holds at just the samples with `outcome`.
pub(crate) fn condition(oracle: &Oracle<'_>, family: &Family, samples: &[Sample], outcome: Outcome) -> Option<String> {
    let target: Vec<bool> = samples.iter().map(|sample| sample.label.outcome() == outcome).collect();
    if target.iter().all(|&holds| holds == target[0]) {
        return target.first().map(bool::to_string);
    }
    let shown = samples.len().min(MOST_SAMPLES);
    let by_search =
        search::condition(&Features::new(oracle, family, &samples[..shown])?, &target[..shown], oracle.budget);
    let marked: Vec<Sample> = samples
        .iter()
        .zip(&target)
        .map(|(sample, &holds)| Sample { label: Label::Grundy(holds.into()), ..sample.clone() })
        .collect();
    let by_period = on_a_line(oracle, family, &marked).and_then(|(name, first, labels, period)| {
        periodic::periodic_set(&name, first, &labels.iter().map(|&label| label == 1).collect::<Vec<_>>(), period)
    });
    by_period.into_iter().chain(by_search).min_by_key(String::len)
}

/// An expression that equals the label at each sample.
pub(crate) fn value(oracle: &Oracle<'_>, family: &Family, samples: &[Sample]) -> Option<String> {
    let shown = &samples[..samples.len().min(MOST_SAMPLES)];
    let fits = |values: &[i64]| values.iter().zip(shown).all(|(&value, sample)| value == sample.label.output());
    let features = Features::new(oracle, family, shown)?;
    let by_search = features
        .plain
        .iter()
        .chain(&features.residues)
        .filter(|feature| fits(&feature.values))
        .map(|feature| feature.text.clone());
    let by_period = on_a_line(oracle, family, samples)
        .and_then(|(name, first, labels, period)| periodic::periodic_values(&name, first, &labels, period));
    by_search.chain(by_period).min_by_key(String::len)
}

/// If one number varies and the labels repeat along it: its name, its least value, the labels from there, and the period.
fn on_a_line(
    oracle: &Oracle<'_>,
    family: &Family,
    samples: &[Sample],
) -> Option<(String, i64, Vec<i64>, winward_core::heap::Period)> {
    let [at] = oracle.free(family)[..] else { return None };
    let state = *oracle.coordinates.owners.get(at)?;
    let declared = &oracle.instance.rules().states[state];
    // A formula is optional. The caller's next step reports a limit.
    let period = period_along(samples, &[at], at, oracle.budget).ok()??;
    let mut labels = vec![0; period.preperiod + period.period];
    for sample in samples {
        if let Some(label) = labels.get_mut(sample.numbers[at] as usize) {
            *label = sample.label.output();
        }
    }
    (declared.ty == winward_lang::tree::Type::NUMBER).then_some((
        declared.name.clone(),
        oracle.instance.domains()[state].least()?,
        labels,
        period,
    ))
}
