//! The rearrangements of a group of numbers that keep the target, as far as the samples show.

use rustc_hash::{FxHashMap, FxHashSet};
use winward_lang::permuted_places;

use super::feature::Feature;
use super::grammar::spread;
use super::varying::{Group, Varying};

/// All orders of up to so many numbers are tried.
const MOST_NUMBERS: usize = 7;
/// The first samples that are looked at. They are whole levels, so each has all its rearrangements among them.
const MOST_LOOKED_AT: usize = 1000;
/// The rearrangements of samples that a search gets, in the target and again outside it.
const MOST_REARRANGED: usize = 6000;

pub(crate) enum Symmetry {
    None,
    /// Every order of the group with this index.
    AnyOrder(usize),
    /// These orders of it, each as the place that every number comes from.
    Orders(usize, Vec<Vec<usize>>),
}

/// The samples as the cases of a formula see them.
pub(super) struct Rearranged {
    pub(super) varying: Varying,
    /// For each, the sample that it is a rearrangement of.
    pub(super) sources: Vec<usize>,
}

/// The numbers and conditions of one sample, with those of `group` in `order`.
fn row(varying: &Varying, group: &Group, order: &[usize], sample: usize) -> Vec<i64> {
    let mut row: Vec<i64> = varying.numbers.iter().chain(&varying.conditions).map(|own| own.values[sample]).collect();
    for (&member, &from) in group.members.iter().zip(order) {
        row[member] = varying.numbers[group.members[from]].values[sample];
    }
    row
}

fn ascending_order(varying: &Varying, group: &Group, sample: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..group.members.len());
    order.sort_by_key(|&place| varying.numbers[group.members[place]].values[sample]);
    order
}

impl Symmetry {
    /// That of the first group. The samples must begin with the smallest.
    pub(crate) fn of(varying: &Varying, target: &[bool]) -> Self {
        let Some(group) = varying.groups.first().filter(|group| group.members.len() <= MOST_NUMBERS) else {
            return Self::None;
        };
        let count = group.members.len();
        let own_order = Vec::from_iter(0..count);
        let looked_at = 0..target.len().min(MOST_LOOKED_AT);
        let known: FxHashMap<Vec<i64>, bool> =
            looked_at.clone().map(|sample| (row(varying, group, &own_order, sample), target[sample])).collect();
        let members: Vec<usize> = looked_at.filter(|&sample| target[sample]).collect();
        let keeps_target = |order: &Vec<usize>| {
            let mut agreeing = 0;
            for &sample in &members {
                match known.get(&row(varying, group, order, sample)) {
                    Some(true) => agreeing += 1,
                    Some(false) => return false,
                    None => {}
                }
            }
            2 * agreeing > members.len()
        };
        let all_orders: u64 = (1..=count as u64).product();
        let orders = (0..all_orders)
            .map(|ordinal| permuted_places(count as u64, ordinal).into_iter().map(|place| place as usize).collect());
        let orders: Vec<Vec<usize>> = orders.filter(keeps_target).collect();
        match orders.len() as u64 {
            0 | 1 => Self::None,
            kept if kept == all_orders => Self::AnyOrder(0),
            _ => Self::Orders(0, orders),
        }
    }

    /// The names by which a case knows the numbers of a group.
    fn names(varying: &Varying, group: &Group) -> Vec<String> {
        ('a'..).take(group.members.len()).map(|letter| varying.unused(&letter.to_string())).collect()
    }

    pub(super) fn rearranged(&self, varying: &Varying, target: &[bool]) -> Rearranged {
        let all = Vec::from_iter(0..target.len());
        let (Self::AnyOrder(index) | Self::Orders(index, _)) = *self else {
            return Rearranged { varying: varying.clone(), sources: all };
        };
        let group = &varying.groups[index];
        let orders_of = |sample: usize| match self {
            Self::Orders(_, orders) => orders.clone(),
            _ => vec![ascending_order(varying, group, sample)],
        };
        let mut seen = FxHashSet::default();
        let mut rows = Vec::new();
        let mut sources = Vec::new();
        for side in [true, false] {
            let of_side: Vec<usize> = all.iter().copied().filter(|&sample| target[sample] == side).collect();
            // The smallest are the likeliest exceptions, and the last are those that earlier formulas got wrong.
            let most = MOST_REARRANGED / orders_of(0).len() / 3;
            let ends = of_side.iter().take(most).chain(of_side.iter().rev().take(most)).copied();
            for sample in ends.chain(spread(&of_side, most)) {
                for new in orders_of(sample).iter().map(|order| row(varying, group, order, sample)) {
                    if seen.insert(new.clone()) {
                        rows.push(new);
                        sources.push(sample);
                    }
                }
            }
        }

        let mut seen = varying.at(&sources);
        for (&member, name) in group.members.iter().zip(Self::names(varying, group)) {
            seen.numbers[member] = Feature::whole(name.clone(), rows.iter().map(|row| row[member]).collect());
            seen.taken.push(name);
        }
        Rearranged { varying: seen, sources }
    }

    /// `cases`, which are about the rearranged numbers, as a condition on the position.
    pub(super) fn of_the_position(&self, varying: &Varying, cases: &str) -> String {
        let (group, rearrangements) = match self {
            Self::None => return cases.to_owned(),
            Self::AnyOrder(index) => {
                (&varying.groups[*index], format!("sorted({})", varying.list(&varying.groups[*index])))
            }
            Self::Orders(index, orders) => {
                let members = varying.members(&varying.groups[*index]);
                let spelt = |order: &Vec<usize>| {
                    format!(
                        "[{}]",
                        order.iter().map(|&from| members[from].text.as_str()).collect::<Vec<_>>().join(", ")
                    )
                };
                (&varying.groups[*index], orders.iter().map(spelt).collect::<Vec<_>>().join(", "))
            }
        };
        format!("any({cases} for {} in [{rearrangements}])", Self::names(varying, group).join(", "))
    }
}
