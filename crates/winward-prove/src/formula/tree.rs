//! Searches for a short condition that holds at just the target samples.
//!
//! The condition is a decision tree of depth at most two. An atom splits the samples, and each side gets a *leaf*: a
//! constant, an atom, or a list of the values of one term. Whatever is returned for a set of samples is right on all
//! of that set.
//!
//! A leaf costs a scan of the atoms and the terms, most of which fail within a few samples. Each level multiplies
//! that by the atoms that may split, so the deeper tree is tried only if there is no other, and with fewer of them.

use winward_core::Budget;

use super::atoms::{Atom, Atoms};
use super::equations::equations;
use super::feature::{Binding, Feature};
use super::periodic::among_or_not;
use super::sample_set::SampleSet;
use super::varying::Varying;
use super::vocabulary::Vocabulary;
use super::{but_for, shortest};

/// A leaf with fewer characters than this is taken at once, since a split could hardly be shorter.
const SHORT_ENOUGH: usize = 24;
/// How many atoms, the shortest, may make the split in a tree of depth one.
const ONLY_SPLITS: usize = 500;
/// The same for the two levels of a deeper tree. Their product keeps its cost near that of the shallow one.
const OUTER_SPLITS: usize = 16;
const INNER_SPLITS: usize = 40;
/// In an infinite family a list of values needs this many samples for each. With fewer, any list would fit.
const SAMPLES_FOR_A_VALUE: usize = 3;

/// An atom may be wrong at so many samples, if they are among the first part of so many.
const MOST_EXCEPTIONS: usize = 8;
const EXCEPTIONAL_PART: usize = 8;

/// A condition that holds at just the samples that `target` marks.
pub(crate) fn condition(
    varying: &Varying,
    vocabulary: &Vocabulary,
    target: &[bool],
    budget: &Budget,
) -> Option<String> {
    let len = target.len();
    let mut search = TreeSearch {
        varying,
        vocabulary,
        atoms: Atoms::new(varying, vocabulary, len),
        target: SampleSet::new(len, |sample| target[sample]),
        others: SampleSet::new(len, |sample| !target[sample]),
        budget,
    };
    let all = SampleSet::new(len, |_| true);
    let is_short = |text: &String| text.len() < SHORT_ENOUGH;
    if let Some(text) = search.leaf(&all).filter(is_short) {
        return Some(text);
    }
    search.atoms.extend(equations(varying, target, true));
    let unsplit = shortest(search.leaf(&all).into_iter().chain(search.equation()));
    if unsplit.as_ref().is_some_and(is_short) {
        return unsplit;
    }
    let leaf = |side: &SampleSet| search.leaf(side);
    let split_once = search.split(&all, ONLY_SPLITS, &leaf);
    if let Some(text) = shortest(unsplit.into_iter().chain(split_once).chain(search.nearly_an_atom(len))) {
        return Some(text);
    }
    let leaf_or_split = |side: &SampleSet| leaf(side).or_else(|| search.split(side, INNER_SPLITS, &leaf));
    search.split(&all, OUTER_SPLITS, &leaf_or_split)
}

struct TreeSearch<'a> {
    varying: &'a Varying,
    vocabulary: &'a Vocabulary,
    atoms: Atoms,
    /// Where the condition must hold.
    target: SampleSet,
    /// Where it must not.
    others: SampleSet,
    budget: &'a Budget,
}

impl TreeSearch<'_> {
    /// The shortest condition without connectives that is right on `within`.
    fn leaf(&self, within: &SampleSet) -> Option<String> {
        if within.is_disjoint(&self.target) {
            return Some("false".to_owned());
        }
        if within.is_disjoint(&self.others) {
            return Some("true".to_owned());
        }
        let plain: &[Feature] = if self.varying.is_finite { &self.vocabulary.plain } else { &[] };
        let listable = self.vocabulary.residues.iter().chain(plain);
        let lists = listable.filter_map(|feature| self.listed(feature, within));
        shortest(self.atom(within).into_iter().chain(lists))
    }

    /// The shortest atom that is right at all of `len` samples but for a few small ones, which are named.
    fn nearly_an_atom(&self, len: usize) -> Option<String> {
        let larger = SampleSet::new(len, |sample| sample >= len / EXCEPTIONAL_PART);
        let is_borne_out = larger.intersection(&self.target).count() >= SAMPLES_FOR_A_VALUE * MOST_EXCEPTIONS;
        let is_nearly_right = |atom: &&Atom| is_borne_out && atom.holds.agrees_with(&self.target, &larger);
        let patched = self.atoms.list.iter().filter(is_nearly_right).filter_map(|atom| {
            let added: Vec<usize> = self.target.without(&atom.holds).iter().collect();
            let removed: Vec<usize> = atom.holds.without(&self.target).iter().collect();
            let columns: Vec<&Feature> = self.varying.numbers.iter().collect();
            let names: Vec<&str> = columns.iter().map(|column| column.text.as_str()).collect();
            let rows = |samples: &[usize]| -> Vec<Vec<i64>> {
                samples.iter().map(|&sample| columns.iter().map(|column| column.values[sample]).collect()).collect()
            };
            let is_few = added.len() + removed.len() <= MOST_EXCEPTIONS
                && self.varying.conditions.is_empty()
                && !names.is_empty();
            is_few.then(|| but_for(&atom.text, &names, &rows(&added), &rows(&removed)))
        });
        shortest(patched)
    }

    /// The first atom, or negation of one, that is right on `within`.
    fn atom(&self, within: &SampleSet) -> Option<String> {
        for atom in &self.atoms.list {
            if atom.holds.agrees_with(&self.target, within) {
                return Some(atom.text.clone());
            }
            if atom.holds.agrees_with(&self.others, within) {
                return Some(atom.opposite.clone());
            }
        }
        None
    }

    /// The values of `feature` at which the target holds, if they decide it on `within`.
    fn listed(&self, feature: &Feature, within: &SampleSet) -> Option<String> {
        let mut in_target = SmallValues::default();
        let mut in_others = SmallValues::default();
        let mut samples = 0;
        for sample in within.iter() {
            let value = SmallValues::only(feature.values[sample])?;
            if self.target.contains(sample) {
                in_target.add(value);
            } else {
                in_others.add(value);
            }
            if in_target.meets(in_others) {
                return None;
            }
            samples += 1;
        }
        let members = in_target.to_vec();
        let others = in_others.to_vec();
        let is_borne_out = self.varying.is_finite || samples >= SAMPLES_FOR_A_VALUE * (members.len() + others.len());
        is_borne_out.then(|| among_or_not(&feature.operand(Binding::Sum), &members, &others))
    }

    /// The shortest condition that two residues are equal, if one is right at every sample.
    fn equation(&self) -> Option<String> {
        let residues = &self.vocabulary.residues;
        let mut equations = Vec::new();
        for (index, a) in residues.iter().enumerate() {
            for b in &residues[index + 1..] {
                let is_right_at =
                    |sample: usize| (a.values[sample] == b.values[sample]) == self.target.contains(sample);
                if (0..a.values.len()).all(is_right_at) {
                    equations.push(format!("{} == {}", a.text, b.text));
                }
            }
        }
        shortest(equations)
    }

    /// The shortest condition in which one of the first `tried` atoms chooses between two that `solve_side` finds.
    fn split(
        &self,
        within: &SampleSet,
        tried: usize,
        solve_side: &dyn Fn(&SampleSet) -> Option<String>,
    ) -> Option<String> {
        let split_by = |atom: &Atom| {
            let where_true = within.intersection(&atom.holds);
            let where_false = within.without(&atom.holds);
            if where_true == *within || where_false == *within {
                return None;
            }
            let if_true = solve_side(&where_true)?;
            let if_false = solve_side(&where_false)?;
            Some(choice(atom, &if_true, &if_false))
        };
        // A formula is optional. The caller's next step reports a limit.
        let affordable = self.atoms.list.iter().take(tried).take_while(|_| self.budget.check().is_ok());
        shortest(affordable.filter_map(split_by))
    }
}

/// `if_true if atom else if_false`, with `and` or `or` in place of a constant side.
fn choice(atom: &Atom, if_true: &str, if_false: &str) -> String {
    let bracketed = |text: &str, is_needed: bool| if is_needed { format!("({text})") } else { text.to_owned() };
    let inside_or = |text: &str| bracketed(text, text.contains(" else "));
    let inside_and = |text: &str| bracketed(text, text.contains(" else ") || text.contains(" or "));
    match (if_true, if_false) {
        ("true", "false") => atom.text.clone(),
        ("false", "true") => atom.opposite.clone(),
        ("true", other) => format!("{} or {}", atom.text, inside_or(other)),
        (other, "true") => format!("{} or {}", atom.opposite, inside_or(other)),
        ("false", other) => format!("{} and {}", atom.opposite, inside_and(other)),
        (other, "false") => format!("{} and {}", atom.text, inside_and(other)),
        _ => format!("{} if {} else {if_false}", inside_or(if_true), atom.text),
    }
}

/// A set of numbers near 0, as bits. A feature with any other value is not worth listing.
#[derive(Clone, Copy, Default)]
struct SmallValues(u128);

impl SmallValues {
    /// The value of the lowest bit. Differences can be negative, but most features are not.
    const LEAST: i64 = -32;

    /// The set of just `value`, if it is in range.
    fn only(value: i64) -> Option<Self> {
        let bit = u32::try_from(value - Self::LEAST).ok()?;
        1u128.checked_shl(bit).map(Self)
    }

    fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn to_vec(self) -> Vec<i64> {
        (0..u128::BITS).filter(|bit| self.0 >> bit & 1 == 1).map(|bit| Self::LEAST + i64::from(bit)).collect()
    }
}
