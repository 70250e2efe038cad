//! The quantities from which formulas are built, with their values at the samples.
//!
//! They are the terms in which such games are usually solved: remainders, differences, extremes, exclusive ors and
//! digits. A feature's text, read by the interpreter, must give its values; if it does not, a guess is merely lost.
//!
//! Each feature costs a pass over the samples, and the search compares features in pairs. So the more numbers vary, the
//! fewer features each gets. Among formulas of one length, the earlier feature wins.

use std::ops::RangeInclusive;

use winward_lang::numbers;
use winward_structure::symbolic::Family;

use super::varying::{Feature, Varying};
use crate::samples::{LARGE, Oracle, Sample};

/// With more free coordinates than this, a table holds only the very smallest values of each.
const MOST_COORDINATES: usize = 10;
/// The most numbers for which each gets features of its digits.
const MOST_NUMBERS_WITH_DIGITS: usize = 3;
/// The most numbers for which each two get features, since pairs grow quadratically.
const MOST_NUMBERS_IN_PAIRS: usize = 4;
/// The most numbers whose sums get any weights, and not just 0 and 1, since those grow exponentially.
const MOST_NUMBERS_WITH_WEIGHTS: usize = 3;

/// Counts of binary digits stay small in a table, so only small moduli of them can be borne out.
const MODULI_OF_DIGIT_COUNTS: [i64; 2] = [2, 3];
/// The bases that the prover has numerations for.
const BASES: [i64; 3] = [2, 3, 10];
/// A table of several numbers holds a few dozen values of each, and a remainder must come round several times.
const MODULI_OF_A_GROUP: RangeInclusive<i64> = 2..=8;
const MODULI_UNDER_XOR: RangeInclusive<i64> = 2..=10;
/// Modulo 2 a difference is a sum, which is a feature already.
const MODULI_OF_A_DIFFERENCE: RangeInclusive<i64> = 3..=8;
/// Modulo 2 the binary columns are the exclusive or. A modulus beyond the size of the group tells nothing.
const LEAST_MODULUS_OF_COLUMNS: i64 = 3;
const LARGEST_MODULUS_OF_COLUMNS: i64 = 6;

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
fn largest_modulus_of_a_sum(count: usize) -> Option<i64> {
    match count {
        2 => Some(8),
        3 => Some(5),
        4 => Some(4),
        5 | 6 => Some(3),
        _ => None,
    }
}

pub(super) struct Features {
    /// Numbers, to compare with constants and with each other.
    pub(super) plain: Vec<Feature>,
    /// Remainders, and the like: numbers with few values.
    pub(super) residues: Vec<Feature>,
    /// Conditions.
    pub(super) tests: Vec<Feature>,
    /// Whether the positions are finitely many, so that a plain number may be listed value by value.
    pub(super) is_finite: bool,
}

/// A function of one feature.
fn of_one<T: Into<i64>>(text: String, a: &Feature, function: impl Fn(i64) -> T) -> Feature {
    Feature { text, values: a.values.iter().map(|&a| function(a).into()).collect() }
}

/// A function of two features.
fn of_two<T: Into<i64>>(text: String, a: &Feature, b: &Feature, function: impl Fn(i64, i64) -> T) -> Feature {
    Feature { text, values: a.values.iter().zip(&b.values).map(|(&a, &b)| function(a, b).into()).collect() }
}

/// A function of one or more features, which gets their values at one sample.
fn of_all<T: Into<i64>>(text: String, members: &[&Feature], function: impl Fn(&[i64]) -> T) -> Feature {
    let mut row = Vec::new();
    let value_at = |sample: usize| {
        row.clear();
        row.extend(members.iter().map(|member| member.values[sample]));
        function(&row).into()
    };
    Feature { text, values: (0..members[0].values.len()).map(value_at).collect() }
}

/// The exclusive or of `term` of each member.
fn xor_of(text: String, members: &[&Feature], term: impl Fn(i64) -> i64) -> Feature {
    of_all(text, members, |row| row.iter().fold(0, |xor, &value| xor ^ term(value)))
}

fn modulo(feature: &Feature, modulus: i64) -> Feature {
    let inner = &feature.text;
    let needs_brackets = inner.contains(' ') && !inner.ends_with(')');
    let text = if needs_brackets { format!("({inner}) % {modulus}") } else { format!("{inner} % {modulus}") };
    of_one(text, feature, |value| value.rem_euclid(modulus))
}

fn weighted_sum(members: &[&Feature], weights: &[i64]) -> Feature {
    let mut terms = Vec::new();
    for (member, weight) in members.iter().zip(weights) {
        match weight {
            0 => {}
            1 => terms.push(member.text.clone()),
            _ => terms.push(format!("{weight} * {}", member.text)),
        }
    }
    of_all(terms.join(" + "), members, |row| row.iter().zip(weights).map(|(value, weight)| value * weight).sum::<i64>())
}

/// How a group of numbers is written.
struct Spelling {
    /// As a list: `piles`, or `[a, b]`.
    list: String,
    /// As the arguments of `max` and the like: `piles`, or `a, b`.
    arguments: String,
    /// `sum(piles)`, or `a + b`.
    sum: String,
    /// The same, fit to be subtracted.
    bracketed_sum: String,
}

impl Spelling {
    fn new(name: Option<&str>, members: &[&Feature]) -> Self {
        if let Some(name) = name {
            let sum = format!("sum({name})");
            return Self { list: name.to_owned(), arguments: name.to_owned(), bracketed_sum: sum.clone(), sum };
        }
        let names: Vec<&str> = members.iter().map(|member| member.text.as_str()).collect();
        let arguments = names.join(", ");
        let sum = names.join(" + ");
        Self { list: format!("[{arguments}]"), arguments, bracketed_sum: format!("({sum})"), sum }
    }
}

impl Features {
    /// Nothing if too many numbers vary, or one is too large to compute with.
    pub(super) fn new(oracle: &Oracle<'_>, family: &Family, samples: &[Sample]) -> Option<Self> {
        let free = oracle.free(family);
        if free.len() > MOST_COORDINATES {
            return None;
        }
        let Varying { numbers, conditions, groups } = Varying::new(oracle, family, samples);
        if numbers.iter().flat_map(|number| &number.values).any(|value| value.unsigned_abs() > LARGE) {
            return None;
        }
        let is_finite = free.iter().all(|&coordinate| oracle.coordinates.bounds[coordinate].is_some());
        let mut features = Self { plain: Vec::new(), residues: Vec::new(), tests: conditions, is_finite };
        let count = numbers.len();
        for number in &numbers {
            features.plain.push(number.clone());
            features.residues.extend((2..=largest_modulus_of_one(count)).map(|modulus| modulo(number, modulus)));
            if count <= MOST_NUMBERS_WITH_DIGITS {
                features.add_digits(number);
            }
        }
        for group in &groups {
            let members: Vec<&Feature> = group.members.iter().map(|&index| &numbers[index]).collect();
            let spelling = Spelling::new(group.name.as_deref(), &members);
            features.add_sum_and_extremes(&spelling, &members);
            features.add_binary_columns(&spelling, &members);
        }
        if count <= MOST_NUMBERS_IN_PAIRS {
            for (index, a) in numbers.iter().enumerate() {
                for b in &numbers[index + 1..] {
                    features.add_differences(a, b);
                }
            }
        }
        if let [a, b] = &numbers[..] {
            features.add_slopes(a, b);
            features.add_lowest_digit_tests(a, b);
            features.add_lowest_digit_tests(b, a);
        }
        features.add_weighted_sums(&numbers.iter().collect::<Vec<_>>());
        Some(features)
    }

    /// What the digits of one number show, and its halves.
    fn add_digits(&mut self, number: &Feature) {
        let name = &number.text;
        let zeros = of_one(format!("trailing_zeros({name})"), number, numbers::trailing_zeros);
        let ones = of_one(format!("bit_count({name})"), number, numbers::bit_count);
        for modulus in MODULI_OF_DIGIT_COUNTS {
            self.residues.extend([modulo(&zeros, modulus), modulo(&ones, modulus)]);
        }
        self.tests.push(of_one(format!("is_fibonacci({name})"), number, numbers::is_fibonacci));
        for base in BASES {
            self.tests.push(of_one(format!("is_power({name}, {base})"), number, |n| numbers::is_power(n, base)));
        }
        self.tests.push(of_one(format!("is_power({name} + 1, 2)"), number, |n| numbers::is_power(n + 1, 2)));
        self.plain.push(of_one(format!("{name} // 2"), number, |n| n.div_euclid(2)));
        self.plain.push(of_one(format!("({name} + 1) // 2"), number, |n| (n + 1).div_euclid(2)));
    }

    fn add_sum_and_extremes(&mut self, spelling: &Spelling, members: &[&Feature]) {
        let Spelling { arguments, bracketed_sum, .. } = spelling;
        let sum = of_all(spelling.sum.clone(), members, |row| row.iter().sum::<i64>());
        let max = of_all(format!("max({arguments})"), members, |row| row.iter().copied().fold(i64::MIN, i64::max));
        let min = of_all(format!("min({arguments})"), members, |row| row.iter().copied().fold(i64::MAX, i64::min));
        for modulus in MODULI_OF_A_GROUP {
            self.residues.extend([modulo(&sum, modulus), modulo(&max, modulus), modulo(&min, modulus)]);
        }
        let lead_over_the_rest =
            of_two(format!("2 * {} - {bracketed_sum}", max.text), &max, &sum, |max, sum| 2 * max - sum);
        let spread = of_two(format!("{} - {}", max.text, min.text), &max, &min, |max, min| max - min);
        self.plain.extend([lead_over_the_rest, spread, sum, max, min]);
    }

    /// Sums without carries, as independent heaps have them.
    fn add_binary_columns(&mut self, spelling: &Spelling, members: &[&Feature]) {
        let Spelling { list, arguments, .. } = spelling;
        let over_each = |term: &str| format!("xor({term} for each in {list})");
        self.plain.push(xor_of(format!("xor({arguments})"), members, |each| each));
        self.plain.push(xor_of(over_each("each // 2"), members, |each| each.div_euclid(2)));
        self.plain.push(xor_of(over_each("(each + 1) // 2"), members, |each| (each + 1).div_euclid(2)));
        for modulus in MODULI_UNDER_XOR {
            let text = over_each(&format!("each % {modulus}"));
            self.residues.push(xor_of(text, members, |each| each.rem_euclid(modulus)));
        }
        let count_odd = |row: &[i64]| row.iter().map(|each| each & 1).sum::<i64>();
        self.residues.push(of_all(format!("count(each % 2 == 1 for each in {list})"), members, count_odd));
        for modulus in LEAST_MODULUS_OF_COLUMNS..=LARGEST_MODULUS_OF_COLUMNS.min(members.len() as i64) {
            let is_balanced = |row: &[i64]| {
                numbers::bit_columns(row).is_ok_and(|columns| columns.iter().all(|ones| ones % modulus == 0))
            };
            let text = format!("all(ones % {modulus} == 0 for ones in bit_columns({list}))");
            self.tests.push(of_all(text, members, is_balanced));
        }
    }

    fn add_differences(&mut self, a: &Feature, b: &Feature) {
        let difference = of_two(format!("{} - {}", a.text, b.text), a, b, |a, b| a - b);
        let distance = of_one(format!("abs({})", difference.text), &difference, i64::abs);
        self.residues.extend(MODULI_OF_A_DIFFERENCE.map(|modulus| modulo(&difference, modulus)));
        self.plain.extend([difference, distance]);
    }

    /// Lines in the plane of two numbers, of the golden slope and of slope 2.
    fn add_slopes(&mut self, a: &Feature, b: &Feature) {
        let golden = |a: i64, b: i64| numbers::floor_phi((a - b).abs()).unwrap_or(0);
        self.plain.push(of_two(format!("floor_phi(abs({} - {}))", a.text, b.text), a, b, golden));
        self.plain.push(of_two(format!("{} - 2 * {}", a.text, b.text), a, b, |a, b| a - 2 * b));
        self.plain.push(of_two(format!("{} - 2 * {}", b.text, a.text), a, b, |a, b| b - 2 * a));
    }

    /// Whether `limit` is below the lowest digit of `heap`, in Zeckendorf's numeration and in binary. That decides
    /// games in which each move limits the next.
    fn add_lowest_digit_tests(&mut self, heap: &Feature, limit: &Feature) {
        let n = &heap.text;
        let most = &limit.text;
        let lowest_part = |n: i64| numbers::zeckendorf(n).ok().and_then(|parts| parts.first().copied());
        let text = format!("all({most} < part for part in zeckendorf({n}))");
        self.tests.push(of_two(text, heap, limit, |n, most| lowest_part(n).is_none_or(|part| most < part)));
        let text = format!("({n} == 0 or {most} < {n} & -{n})");
        self.tests.push(of_two(text, heap, limit, |n, most| n == 0 || most < n & -n));
    }

    /// Remainders of weighted sums: with any small weights for a few numbers, and of each subset for more.
    fn add_weighted_sums(&mut self, members: &[&Feature]) {
        let Some(largest_modulus) = largest_modulus_of_a_sum(members.len()) else { return };
        let count = members.len() as u32;
        for modulus in 2..=largest_modulus {
            // The weights are the digits of a counter.
            let radix = if members.len() > MOST_NUMBERS_WITH_WEIGHTS { 2 } else { modulus };
            for counter in 0..radix.pow(count) {
                let weights: Vec<i64> = (0..count).map(|place| counter / radix.pow(place) % radix).collect();
                let terms = weights.iter().filter(|&&weight| weight != 0).count();
                // One term is a feature already, and a sum with no weight of 1 is usually a multiple of one with.
                if terms > 1 && weights.contains(&1) {
                    self.residues.push(modulo(&weighted_sum(members, &weights), modulus));
                }
            }
        }
    }
}
