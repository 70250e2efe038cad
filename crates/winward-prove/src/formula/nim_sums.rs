//! Exclusive ors of some terms, found by linear algebra.
//!
//! The binary digits of a term at all samples are one long vector over the field of two elements. So Gaussian
//! elimination finds every subset of a list of terms whose exclusive or vanishes there, or equals a given column, where
//! trying the subsets would be exponential.

use super::feature::Feature;
use super::varying::Varying;

/// A subset is a mask.
const MOST_TERMS: usize = u128::BITS as usize - 1;
const LARGEST_DIVISOR: i64 = 10;
/// The most numbers of which each two give terms.
const MOST_NUMBERS_IN_PAIRS: usize = 8;

/// Terms to choose from. They begin with the image of each changing number under one map.
struct Basis {
    terms: Vec<Feature>,
    /// The exclusive or of all those images, as a fold, if the numbers are a group.
    fold: Option<String>,
    images: usize,
}

/// The images of one number under each map. `moduli` are made from params.
fn images_of(number: &Feature, moduli: &[Feature]) -> Vec<Feature> {
    let mut images = vec![number.clone(), number.shifted(1), number.shifted(-1), number.shifted(1).divided(2)];
    images.extend((2..=LARGEST_DIVISOR).flat_map(|divisor| [number.modulo(divisor), number.divided(divisor)]));
    images.extend(moduli.iter().map(|modulus| number.remainder(modulus)));
    images
}

fn bases(varying: &Varying) -> Vec<Basis> {
    let numbers = varying.changing();
    let Some(first) = numbers.first() else { return Vec::new() };
    let moduli = varying.moduli();
    let each = varying.unused("each");
    let group = varying.groups.iter().find(|group| group.members.len() == numbers.len());
    let images: Vec<Vec<Feature>> = numbers.iter().map(|number| images_of(number, &moduli)).collect();
    let mut bases = Vec::new();
    for (map, general) in images_of(&Feature::whole(each.clone(), first.values.clone()), &moduli).iter().enumerate() {
        let fold = group.map(|group| match map {
            0 => format!("xor({})", varying.arguments(group)),
            _ => format!("xor({} for {each} in {})", general.text, varying.list(group)),
        });
        let terms: Vec<Feature> = images.iter().map(|own| own[map].clone()).collect();
        if terms.iter().all(|term| term.is_at_least(0)) {
            bases.push(Basis { images: terms.len(), terms, fold });
        }
    }

    let pairs = || {
        (0..numbers.len().min(MOST_NUMBERS_IN_PAIRS))
            .flat_map(|later| (0..later).rev().map(move |earlier| (earlier, later)))
    };
    let of_pairs: [fn(&Feature, &Feature) -> Feature; 5] = [
        |a, b| b.minus(a),
        |a, b| a.minus(b),
        |a, b| b.minus(a).shifted(-1),
        |a, b| a.minus(b).shifted(-1),
        |a, b| a.xor(b).shifted(-1),
    ];
    for of_pair in of_pairs {
        let mut terms: Vec<Feature> = numbers.iter().copied().cloned().collect();
        terms.extend(pairs().map(|(a, b)| of_pair(numbers[a], numbers[b])).filter(|term| term.is_at_least(0)));
        if terms.len() > numbers.len() {
            bases.push(Basis {
                terms,
                fold: group.map(|group| format!("xor({})", varying.arguments(group))),
                images: numbers.len(),
            });
        }
    }
    for basis in &mut bases {
        basis.terms.truncate(MOST_TERMS - 2);
        basis.terms.extend([1, 2].map(|value| Feature::constant(value, first.values.len())));
    }
    bases
}

impl Basis {
    /// The exclusive or of the terms in `subset`.
    fn sum(&self, subset: u128) -> Option<Feature> {
        let all_images = (1 << self.images) - 1;
        let xor_of = |subset: u128| {
            let chosen = self.terms.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
            chosen.map(|(_, term)| term.clone()).reduce(|sum, term| sum.xor(&term))
        };
        let Some(fold) = self.fold.as_ref().filter(|_| subset & all_images == all_images) else {
            return xor_of(subset);
        };
        let fold = Feature::whole(fold.clone(), xor_of(all_images)?.values);
        let others = self.terms.iter().enumerate().skip(self.images).filter(|(index, _)| subset >> index & 1 == 1);
        Some(others.fold(fold, |sum, (_, term)| sum.xor(term)))
    }
}

/// For each column that is the exclusive or of earlier ones, the subset of those and itself.
fn dependencies(columns: impl Iterator<Item = Vec<i64>>) -> Vec<u128> {
    let mut independent: Vec<(usize, i64, Vec<i64>, u128)> = Vec::new();
    let mut found = Vec::new();
    for (index, mut column) in columns.enumerate() {
        let mut subset = 1 << index;
        for (row, bit, reducer, theirs) in &independent {
            if column[*row] & bit != 0 {
                column.iter_mut().zip(reducer).for_each(|(own, other)| *own ^= other);
                subset ^= theirs;
            }
        }
        match column.iter().position(|&value| value != 0) {
            Some(row) => independent.push((row, column[row] & column[row].wrapping_neg(), column, subset)),
            None => found.push(subset),
        }
    }
    found
}

/// Sums that are 0 at the samples `rows`.
pub(super) fn vanishing(varying: &Varying, rows: &[usize]) -> Vec<Feature> {
    let of_basis = |basis: Basis| {
        let subsets = dependencies(basis.terms.iter().map(|term| term.at(rows).values));
        subsets.into_iter().take(4).filter_map(|subset| basis.sum(subset)).collect::<Vec<_>>()
    };
    bases(varying).into_iter().flat_map(of_basis).collect()
}

/// The sums to choose from for a column of values.
pub(super) struct NimSums(Vec<Basis>);

impl NimSums {
    pub(super) fn new(varying: &Varying) -> Self {
        Self(bases(varying))
    }

    /// The shortest sum that has the values `target`.
    pub(super) fn equal_to(&self, target: &[i64]) -> Option<Feature> {
        let of_basis = |basis: &Basis| {
            let own = 1 << basis.terms.len();
            let columns = basis.terms.iter().map(|term| term.values.clone()).chain([target.to_vec()]);
            basis.sum(dependencies(columns).pop().filter(|subset| subset & own != 0)? ^ own)
        };
        self.0.iter().filter_map(of_basis).min_by_key(|sum| sum.text.len())
    }
}
