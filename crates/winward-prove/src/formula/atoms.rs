//! The conditions without connectives that the searches choose from.
//!
//! Each is a test, or compares a term with a constant or with another term. Of those that hold at the same samples only
//! the shortest is kept. The cost is a pass over the samples for each.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::feature::{Binding, Feature};
use super::sample_set::SampleSet;
use super::varying::{Varying, weightings};
use super::vocabulary::Vocabulary;

/// How many of a plain term's values, the nearest to 0, it is compared with. In an infinite family only the small cases
/// are special; a finite one, such as a calendar, may turn on any.
const CONSTANTS: usize = 5;
const CONSTANTS_OF_A_NUMBER: usize = 16;
const CONSTANTS_IF_FINITE: usize = 32;
/// A residue that stays below this is compared with each of its values. Any other is compared only with 0, since the
/// search can list its values anyway.
const SMALL_RESIDUE: i64 = 4;
/// The most numbers of which all sums are compared, since there are 3 to that power of comparisons.
const MOST_NUMBERS_IN_SUMS: usize = 7;

pub(crate) struct Atom {
    pub(super) text: String,
    /// The text of its negation.
    pub(super) opposite: String,
    pub(super) holds: SampleSet,
}

/// A comparison with its negation.
type Relation = (&'static str, &'static str, fn(&i64, &i64) -> bool);

const EQUAL: Relation = ("==", "!=", i64::eq);
const AT_MOST: Relation = ("<=", ">", i64::le);
const LESS: Relation = ("<", ">=", i64::lt);

impl Atom {
    fn compare(left: &Feature, (symbol, opposite, holds): Relation, right: &Feature) -> Self {
        let [a, b] = [left, right].map(|side| side.operand(Binding::Sum));
        Self {
            text: format!("{a} {symbol} {b}"),
            opposite: format!("{a} {opposite} {b}"),
            holds: SampleSet::new(left.values.len(), |sample| holds(&left.values[sample], &right.values[sample])),
        }
    }

    pub(super) fn equal(left: &Feature, right: &Feature) -> Self {
        Self::compare(left, EQUAL, right)
    }

    fn test(Feature { text, binding, values }: &Feature) -> Self {
        let opposite = if *binding == Binding::Loose { text.replace("==", "!=") } else { format!("not {text}") };
        Self { text: text.clone(), opposite, holds: SampleSet::new(values.len(), |sample| values[sample] == 1) }
    }

    /// The same where `number` is positive, and false where it is 0.
    fn where_positive(self, number: &Feature) -> Self {
        let is_positive = SampleSet::new(number.values.len(), |sample| number.values[sample] > 0);
        Self {
            text: format!("{} > 0 and {}", number.text, self.text),
            opposite: format!("({} == 0 or {})", number.text, self.opposite),
            holds: self.holds.intersection(&is_positive),
        }
    }
}

/// Atoms over `len` samples, shortest first. No two hold at the same samples, and none is constant.
pub(crate) struct Atoms {
    pub(super) list: Vec<Atom>,
    len: usize,
}

impl Atoms {
    pub(crate) fn new(varying: &Varying, vocabulary: &Vocabulary, len: usize) -> Self {
        let constant = |value| Feature::constant(value, len);
        let constants = if varying.is_finite { CONSTANTS_IF_FINITE } else { CONSTANTS };
        let mut atoms = Vec::new();
        for (index, term) in vocabulary.plain.iter().chain(&vocabulary.phases).enumerate() {
            let constants =
                if index < varying.numbers.len() { constants.max(CONSTANTS_OF_A_NUMBER) } else { constants };
            for value in nearest_to_zero(&term.values, constants) {
                atoms.extend([EQUAL, AT_MOST].map(|relation| Atom::compare(term, relation, &constant(value))));
            }
        }
        let mut compare =
            |a: &Feature, b: &Feature| atoms.extend([EQUAL, AT_MOST, LESS].map(|own| Atom::compare(a, own, b)));
        for (index, term) in vocabulary.plain.iter().enumerate() {
            vocabulary.plain[index + 1..].iter().for_each(|other| compare(term, other));
        }
        for phase in &vocabulary.phases {
            for (&param, factor) in varying.params.iter().flat_map(|param| [(param, 1), (param, 2)]) {
                compare(phase, &varying.numbers[param].times(factor));
            }
        }
        for (number, term) in &vocabulary.partial {
            for other in varying.numbers.iter().filter(|other| other.text != number.text) {
                atoms.extend(
                    [AT_MOST, LESS].map(|relation| Atom::compare(term, relation, other).where_positive(number)),
                );
            }
        }
        for residue in &vocabulary.residues {
            let largest = residue.values.iter().copied().max().unwrap_or(0);
            let last_compared = if largest < SMALL_RESIDUE { largest } else { 0 };
            atoms.extend((0..=last_compared).map(|value| Atom::equal(residue, &constant(value))));
        }
        atoms.extend(vocabulary.tests.iter().map(Atom::test));
        let mut all = Self { list: Vec::new(), len };
        all.extend(atoms);
        all
    }

    pub(super) fn extend(&mut self, atoms: Vec<Atom>) {
        self.list.extend(atoms);
        self.list.sort_by_cached_key(|atom| super::reading_length(&atom.text));
        let mut seen = FxHashSet::from_iter([false, true].map(|holds| SampleSet::new(self.len, |_| holds)));
        self.list.retain(|atom| seen.insert(atom.holds.clone()));
    }

    /// Compares each sum of some numbers with each sum of others.
    pub(super) fn add_sums(&mut self, varying: &Varying) {
        let numbers: Vec<&Feature> = varying.numbers.iter().collect();
        let mut atoms = Vec::new();
        for sides in weightings(numbers.len().min(MOST_NUMBERS_IN_SUMS), 3) {
            if sides.iter().find(|&&side| side != 0) != Some(&1) || !sides.contains(&2) {
                continue;
            }
            let [left, right] = [1, 2].map(|side| {
                Feature::weighted_sum(&numbers, &sides.iter().map(|&own| i64::from(own == side)).collect::<Vec<_>>())
            });
            atoms.extend([EQUAL, AT_MOST, LESS].map(|relation| Atom::compare(&left, relation, &right)));
            if numbers.len() <= 4 {
                atoms.extend([-2, -1, 1, 2].map(|offset| Atom::equal(&left, &right.shifted(offset))));
                atoms.extend([-2, 1].map(|offset| Atom::compare(&left, AT_MOST, &right.shifted(offset))));
            }
        }
        self.extend(atoms);
    }
}

/// Up to `count` distinct ones of `values`.
fn nearest_to_zero(values: &[i64], count: usize) -> Vec<i64> {
    let mut nearest = BTreeSet::new();
    for &value in values {
        let key = (value.unsigned_abs(), value);
        if nearest.len() < count || nearest.last().is_some_and(|&last| key < last) {
            nearest.insert(key);
            if nearest.len() > count {
                nearest.pop_last();
            }
        }
    }
    nearest.into_iter().map(|(_, value)| value).collect()
}
