//! Expressions for a column of numbers, such as Grundy values.
//!
//! One is a term of the grammar or an exclusive or of terms; or two of those, as the quotient and the remainder by some
//! number; or it is put together from lines, along each of which the values repeat.

use std::collections::BTreeSet;

use super::equations::{LARGEST_TERM, MOST_TERMS};
use super::feature::Feature;
use super::grammar::{Grammar, spread};
use super::line::Line;
use super::nim_sums::NimSums;
use super::shortest;
use super::varying::Varying;
use super::vocabulary::Vocabulary;

const PROBES: usize = 64;
const LARGEST_RADIX: i64 = 8;
/// The most values of one number that each get a line of their own.
const MOST_ROWS: usize = 16;

struct Terms {
    vocabulary: Vocabulary,
    nim_sums: NimSums,
    grammar: Grammar,
    probes: Vec<usize>,
}

impl Terms {
    /// The shortest that has the values `target`.
    fn equal_to(&self, target: &[i64]) -> Option<Feature> {
        let probed: Vec<i64> = self.probes.iter().map(|&probe| target[probe]).collect();
        let in_grammar = self.grammar.entries.iter().position(|entry| entry.probed.values == probed);
        let listed = self.vocabulary.phases.iter().chain(&self.vocabulary.residues).find(|term| term.values == target);
        let candidates =
            [listed.cloned(), in_grammar.and_then(|index| self.grammar.feature(index)), self.nim_sums.equal_to(target)];
        candidates.into_iter().flatten().filter(|term| term.values == target).min_by_key(|term| term.text.len())
    }

    fn in_two_digits(&self, target: &[i64], radix: i64) -> Option<Feature> {
        let column = Feature::whole(String::new(), target.to_vec());
        let low = self.equal_to(&column.modulo(radix).values)?;
        Some(self.equal_to(&column.divided(radix).values)?.times(radix).plus(&low))
    }
}

/// An expression that has the values `target`, if it is made of terms.
pub(super) fn from_terms(varying: &Varying, target: &[i64]) -> Option<String> {
    if target.windows(2).all(|pair| pair[0] == pair[1]) {
        return target.first().map(i64::to_string);
    }
    let probes = spread(&Vec::from_iter(0..target.len()), PROBES);
    let terms = Terms {
        vocabulary: Vocabulary::new(varying, target.len()),
        nim_sums: NimSums::new(varying),
        grammar: Grammar::new(varying, &probes, LARGEST_TERM, MOST_TERMS),
        probes,
    };
    let found =
        terms.equal_to(target).or_else(|| (2..=LARGEST_RADIX).find_map(|radix| terms.in_two_digits(target, radix)));
    found.map(|term| term.text)
}

/// Expressions that are made of lines. They are right on those, and need not be elsewhere.
pub(super) fn from_lines(varying: &Varying, target: &[i64]) -> Vec<String> {
    match &varying.numbers[..] {
        _ if !varying.conditions.is_empty() => Vec::new(),
        [only] => Vec::from_iter(Line::along(only, target, |_| true).formula(&only.text)),
        [a, b] => {
            [by_axes(varying, target), shortest([by_rows(a, b, target), by_rows(b, a, target)].into_iter().flatten())]
                .into_iter()
                .flatten()
                .collect()
        }
        _ => Vec::from_iter(by_axes(varying, target)),
    }
}

/// A line along `number` for each of the few values of `row`.
fn by_rows(row: &Feature, number: &Feature, target: &[i64]) -> Option<String> {
    let rows = BTreeSet::from_iter(row.values.iter().copied());
    let first = *rows.first().filter(|_| rows.len() <= MOST_ROWS)?;
    let line = |own: i64| Line::along(number, target, |sample| row.values[sample] == own).formula(&number.text);
    let lines: Vec<String> = (first..first + rows.len() as i64).map(line).collect::<Option<_>>()?;
    Some(format!("[{}][{}]", lines.join(", "), row.shifted(-first).text))
}

/// The exclusive or of a line along each axis, as in a sum of games on one heap.
fn by_axes(varying: &Varying, target: &[i64]) -> Option<String> {
    let axis = |index: usize| {
        let others = || varying.numbers.iter().enumerate().filter(move |(other, _)| *other != index);
        Line::along(&varying.numbers[index], target, |sample| others().all(|(_, other)| other.values[sample] == 0))
    };
    let axes: Vec<Line> = (0..varying.numbers.len()).map(axis).collect();
    let each = varying.unused("each");
    let general: BTreeSet<String> = axes.iter().map(|axis| axis.formula(&each)).collect::<Option<_>>()?;
    if let ([group], 1) = (&varying.groups[..], general.len())
        && group.members.len() == axes.len()
    {
        return Some(format!("xor({} for {each} in {})", general.first()?, varying.list(group)));
    }
    let own = axes.iter().zip(&varying.numbers).map(|(axis, number)| axis.formula(&number.text));
    Some(format!("xor({})", own.collect::<Option<Vec<_>>>()?.join(", ")))
}
