//! The conditions without connectives that the search chooses from.
//!
//! Each is a test, or compares a feature with a constant or with another feature. Of those that hold at the same
//! samples only the shortest is kept. The cost is a pass over the samples for each pair of plain features.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::features::Features;
use super::sample_set::SampleSet;
use super::varying::Feature;

/// How many of a plain feature's values, the nearest to 0, it is compared with. In an infinite family only the small
/// cases are special; a finite one, such as a calendar, may turn on any.
const CONSTANTS: usize = 5;
const CONSTANTS_IF_FINITE: usize = 32;
/// A residue that stays below this is compared with each of its values. Any other is compared only with 0, since the
/// search can list its values anyway.
const SMALL_RESIDUE: i64 = 4;

pub(super) struct Atom {
    pub(super) text: String,
    /// The text of its negation.
    pub(super) opposite: String,
    pub(super) holds: SampleSet,
}

impl Atom {
    /// `left == right`, where `value` gives the right side at each sample.
    fn equal(left: &Feature, right: &str, value: impl Fn(usize) -> i64) -> Self {
        Self {
            text: format!("{} == {right}", left.text),
            opposite: format!("{} != {right}", left.text),
            holds: SampleSet::new(left.values.len(), |sample| left.values[sample] == value(sample)),
        }
    }

    /// The same for `left <= right`.
    fn at_most(left: &Feature, right: &str, value: impl Fn(usize) -> i64) -> Self {
        Self {
            text: format!("{} <= {right}", left.text),
            opposite: format!("{} > {right}", left.text),
            holds: SampleSet::new(left.values.len(), |sample| left.values[sample] <= value(sample)),
        }
    }

    fn test(Feature { text, values }: &Feature) -> Self {
        // Every other test is a name, a call, or in brackets.
        let opposite = if text.starts_with("mover ==") { text.replace("==", "!=") } else { format!("not {text}") };
        Self { text: text.clone(), opposite, holds: SampleSet::new(values.len(), |sample| values[sample] == 1) }
    }
}

/// The atoms over `len` samples, shortest first. No two hold at the same samples, and none is constant.
pub(super) fn atoms(features: &Features, len: usize) -> Vec<Atom> {
    let mut atoms = Vec::new();
    let constants = if features.is_finite { CONSTANTS_IF_FINITE } else { CONSTANTS };
    for (index, feature) in features.plain.iter().enumerate() {
        for constant in nearest_to_zero(&feature.values, constants) {
            atoms.push(Atom::equal(feature, &constant.to_string(), |_| constant));
            atoms.push(Atom::at_most(feature, &constant.to_string(), |_| constant));
        }
        for other in &features.plain[index + 1..] {
            atoms.push(Atom::equal(feature, &other.text, |sample| other.values[sample]));
            atoms.push(Atom::at_most(feature, &other.text, |sample| other.values[sample]));
        }
    }
    for residue in &features.residues {
        let largest = residue.values.iter().copied().max().unwrap_or(0);
        let last_compared = if largest < SMALL_RESIDUE { largest } else { 0 };
        for constant in 0..=last_compared {
            atoms.push(Atom::equal(residue, &constant.to_string(), |_| constant));
        }
    }
    atoms.extend(features.tests.iter().map(Atom::test));

    atoms.sort_by_key(|atom| atom.text.len());
    let mut seen = FxHashSet::from_iter([SampleSet::new(len, |_| false), SampleSet::new(len, |_| true)]);
    atoms.retain(|atom| seen.insert(atom.holds.clone()));
    atoms
}

/// Up to `count` distinct ones of `values`.
fn nearest_to_zero(values: &[i64], count: usize) -> Vec<i64> {
    let distinct: BTreeSet<i64> = values.iter().copied().collect();
    let mut nearest = Vec::from_iter(distinct);
    nearest.sort_by_key(|value| value.abs());
    nearest.truncate(count);
    nearest
}
