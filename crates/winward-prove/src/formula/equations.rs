//! Equations between larger terms that hold at the larger samples of a target.
//!
//! Comparing thousands of terms in pairs would be too slow. But two terms that are equal all over the target have the
//! same values there, so one pass with a hash table finds them. Small samples are left out, since they are often
//! exceptions.

use rustc_hash::FxHashMap;

use super::atoms::Atom;
use super::feature::Feature;
use super::grammar::{Grammar, spread};
use super::nim_sums;
use super::varying::Varying;

pub(super) const LARGEST_TERM: usize = 5;
pub(super) const MOST_TERMS: usize = 2500;
/// The probes in the target, and again outside it.
const PROBES: usize = 48;
/// With fewer, anything would be equal.
const FEWEST_PROBES: usize = 6;
/// Of the terms with one set of values, only so many are paired.
const MOST_ALIKE: usize = 8;
const MOST_EQUATIONS: usize = 24;

/// That some exclusive or vanishes; and unless one of those is the target, `with_terms`, that two terms are equal.
pub(super) fn equations(varying: &Varying, target: &[bool], with_terms: bool) -> Vec<Atom> {
    let (members, others): (Vec<usize>, Vec<usize>) = (0..target.len()).partition(|&sample| target[sample]);
    let larger = &members[members.len() / 3..];
    if larger.len() < FEWEST_PROBES {
        return Vec::new();
    }
    let zero = Feature::constant(0, target.len());
    let vanishing = nim_sums::vanishing(varying, &spread(larger, 4 * PROBES));
    let mut atoms: Vec<Atom> = vanishing.iter().map(|sum| Atom::equal(sum, &zero)).collect();
    let is_exact = |atom: &Atom| atom.holds.iter().eq(members.iter().copied());
    if with_terms && !atoms.iter().any(is_exact) {
        atoms.extend(between_terms(varying, spread(larger, PROBES), spread(&others, PROBES)));
    }
    atoms
}

fn between_terms(varying: &Varying, inside: Vec<usize>, outside: Vec<usize>) -> Vec<Atom> {
    let grammar = Grammar::new(varying, &[&inside[..], &outside].concat(), LARGEST_TERM, MOST_TERMS);
    let mut alike: FxHashMap<&[i64], Vec<usize>> = FxHashMap::default();
    let mut pairs = Vec::new();
    for (index, entry) in grammar.entries.iter().enumerate() {
        let (own_inside, own_outside) = entry.probed.values.split_at(inside.len());
        let earlier = alike.entry(own_inside).or_default();
        for &other in earlier.iter().take(MOST_ALIKE).filter(|&&other| !grammar.clash(index, other)) {
            let theirs = &grammar.entries[other].probed.values[inside.len()..];
            let also_equal = own_outside.iter().zip(theirs).filter(|(a, b)| a == b).count();
            pairs.push((also_equal, entry.size + grammar.entries[other].size, other, index));
        }
        earlier.push(index);
    }
    pairs.sort_unstable();
    let equation = |&(.., left, right): &(_, _, usize, usize)| {
        Some(Atom::equal(&grammar.feature(left)?, &grammar.feature(right)?))
    };
    pairs.iter().take(MOST_EQUATIONS).filter_map(equation).collect()
}
