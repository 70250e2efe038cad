//! The terms that conditions are made of, with their values at all samples: the smallest of the grammar, remainders of
//! linear forms, and what digits show.
//!
//! Each costs a pass over the samples, and the search compares terms in pairs. So the more numbers vary, the fewer terms
//! each gets. Among formulas of one length, the earlier term wins.

use std::ops::RangeInclusive;

use winward_lang::numbers;

use super::feature::Feature;
use super::grammar::{Grammar, Unary, linear_folds, spread};
use super::varying::{Group, Varying, weightings};

/// The terms that are compared in pairs, and the samples at which they are told apart.
const MOST_PLAIN: usize = 40;
const LARGEST_PLAIN: usize = 4;
const PROBES: usize = 96;
/// The most numbers for which each gets terms of its digits.
const MOST_NUMBERS_WITH_DIGITS: usize = 3;
/// The most numbers whose sums get any weights, and not just 0 and 1, since those grow exponentially.
const MOST_NUMBERS_WITH_WEIGHTS: usize = 3;

/// Counts of binary digits stay small in a table, so only small moduli of them can be borne out.
const MODULI_OF_DIGIT_COUNTS: [i64; 2] = [2, 3];
/// The bases that the prover learns automata in.
const BASES: [i64; 3] = [2, 3, 10];
/// A table of several numbers holds a few dozen values of each, and a remainder must come round several times.
const MODULI_OF_A_GROUP: RangeInclusive<i64> = 2..=8;
/// Modulo 2 the binary columns are the exclusive or.
pub(crate) const MODULI_OF_COLUMNS: RangeInclusive<i64> = 3..=6;

/// The largest modulus for each of `count` numbers. The more there are, the less far a table reaches along each.
fn largest_modulus_of_one(count: usize) -> i64 {
    match count {
        1 => 40,
        2 => 16,
        3 => 12,
        _ => 8,
    }
}

/// The largest modulus for weighted sums of `count` numbers, which keeps them to a few hundred.
fn largest_modulus_of_a_sum(count: usize) -> i64 {
    match count {
        2 => 9,
        3 => 5,
        4 => 4,
        5 | 6 => 3,
        _ => 0,
    }
}

#[derive(Default)]
pub(crate) struct Vocabulary {
    /// Numbers, to compare with constants and with each other.
    pub(crate) plain: Vec<Feature>,
    /// Remainders by params, to compare with constants and with the params.
    pub(crate) phases: Vec<Feature>,
    /// Remainders, and the like: numbers with few values.
    pub(crate) residues: Vec<Feature>,
    /// Terms that are errors just where a number is 0, each after that number.
    pub(crate) partial: Vec<(Feature, Feature)>,
    /// Conditions.
    pub(crate) tests: Vec<Feature>,
}

impl Vocabulary {
    pub(crate) fn new(varying: &Varying, len: usize) -> Self {
        let probes = spread(&Vec::from_iter(0..len), PROBES);
        let plain = Grammar::new(varying, &probes, LARGEST_PLAIN, MOST_PLAIN).features();
        let mut vocabulary = Self { plain, tests: varying.conditions.clone(), ..Self::default() };
        let count = varying.numbers.len();
        for number in &varying.numbers {
            vocabulary.residues.extend((2..=largest_modulus_of_one(count)).map(|modulus| number.modulo(modulus)));
            if count <= MOST_NUMBERS_WITH_DIGITS {
                vocabulary.add_digits(number);
            }
        }
        for fold in linear_folds(varying) {
            vocabulary.residues.extend(MODULI_OF_A_GROUP.map(|modulus| fold.modulo(modulus)));
        }
        varying.groups.iter().for_each(|group| vocabulary.add_columns(varying, group));
        vocabulary.add_weighted_sums(&varying.numbers.iter().collect::<Vec<_>>());
        for modulus in varying.moduli() {
            for number in varying.changing() {
                vocabulary.phases.push(number.remainder(&modulus));
                vocabulary
                    .residues
                    .extend([number.remainder(&modulus), number.quotient(&modulus)].map(|own| own.modulo(2)));
            }
        }
        vocabulary.phases.extend(varying.phases_of_a_race());
        vocabulary
    }

    fn add_digits(&mut self, number: &Feature) {
        let zeros = number.call("trailing_zeros", "", numbers::trailing_zeros);
        let ones = number.call("bit_count", "", numbers::bit_count);
        for modulus in MODULI_OF_DIGIT_COUNTS {
            self.residues.extend([zeros.modulo(modulus), ones.modulo(modulus)]);
        }
        for near in [0, 1, -1].map(|offset| number.shifted(offset)) {
            self.tests.push(near.call("is_fibonacci", "", numbers::is_fibonacci));
            self.tests
                .extend(BASES.map(|base| near.call("is_power", &format!(", {base}"), |n| numbers::is_power(n, base))));
        }
        if number.is_at_least(0) {
            self.partial
                .extend([Unary::LowestBit, Unary::LowestPart].map(|lowest| (number.clone(), lowest.on(number))));
        }
    }

    /// What the binary columns of a group hold.
    fn add_columns(&mut self, varying: &Varying, group: &Group) {
        let (members, list) = (varying.members(group), varying.list(group));
        let (each, ones) = (varying.unused("each"), varying.unused("ones"));
        let count_odd = |row: &[i64]| row.iter().map(|each| each & 1).sum::<i64>();
        self.residues.push(Feature::of_all(
            format!("count({each} % 2 == 1 for {each} in {list})"),
            &members,
            count_odd,
        ));
        for modulus in MODULI_OF_COLUMNS.filter(|&modulus| modulus <= members.len() as i64) {
            let text = format!("all({ones} % {modulus} == 0 for {ones} in bit_columns({list}))");
            self.tests.push(Feature::of_all(text, &members, |row| columns_are_multiples(row, modulus)));
        }
    }

    /// Remainders of weighted sums: with any small weights for a few numbers, and of each subset for more.
    fn add_weighted_sums(&mut self, members: &[&Feature]) {
        for modulus in 2..=largest_modulus_of_a_sum(members.len()) {
            let radix = if members.len() > MOST_NUMBERS_WITH_WEIGHTS { 2 } else { modulus };
            for weights in weightings(members.len(), radix) {
                // One term is a residue already, and a sum with no weight of 1 is usually a multiple of one with.
                if weights.iter().filter(|&&weight| weight != 0).count() > 1 && weights.contains(&1) {
                    self.residues.push(Feature::weighted_sum(members, &weights).modulo(modulus));
                }
            }
        }
        for (index, a) in members.iter().enumerate().filter(|_| members.len() <= 4) {
            for b in &members[index + 1..] {
                self.residues.extend(MODULI_OF_A_GROUP.skip(1).map(|modulus| a.minus(b).modulo(modulus)));
            }
        }
    }
}

fn columns_are_multiples(row: &[i64], modulus: i64) -> bool {
    numbers::bit_columns(row).is_ok_and(|columns| columns.iter().all(|ones| ones % modulus == 0))
}
