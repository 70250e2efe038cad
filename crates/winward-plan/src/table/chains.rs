//! A table's condition as an order among the entries of a list, as in `0 < piles[0] <= piles[1] <= piles[2]`.
//!
//! Entries that are compared form *chains*, each of which ascends. Different chains are independent, and within one the
//! starts are counted by going up through the sizes once.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use winward_core::{Budget, Limit};
use winward_lang::tree::{Builtin, Comparison, Expr, ExprKind};

use super::classes::ClassSums;
use super::polynomial::Reading;

/// One entry of a chain.
#[derive(Clone)]
pub(crate) struct Link {
    /// Its place in the list.
    pub(crate) entry: usize,
    pub(crate) sizes: RangeInclusive<i64>,
    /// Whether it must exceed the one before it, and not just match it.
    is_strict: bool,
}

/// The chains that `condition` makes of entries with these ranges, if it says nothing else. Each entry is in one.
pub(crate) fn chains(reading: &Reading<'_>, ranges: &[(i64, i64)], condition: Option<&Expr>) -> Option<Vec<Vec<Link>>> {
    let link = |(entry, &(first, last))| Link { entry, sizes: first..=last, is_strict: false };
    let mut order =
        Order { reading, links: ranges.iter().enumerate().map(link).collect(), next: vec![None; ranges.len()] };
    condition.map_or(Some(()), |condition| order.read(condition))?;
    let Order { links, next, .. } = order;
    let heads = (0..links.len()).filter(|entry| !next.contains(&Some(*entry)));
    let chain = |head: usize| {
        std::iter::successors(Some(head), |&entry| next[entry]).map(|entry| links[entry].clone()).collect()
    };
    let chains: Vec<Vec<Link>> = heads.map(chain).collect();
    // Entries in a circle have no head.
    (chains.iter().map(Vec::len).sum::<usize>() == links.len()).then_some(chains)
}

struct Order<'a> {
    reading: &'a Reading<'a>,
    links: Vec<Link>,
    /// The entry that follows each. No two have the same.
    next: Vec<Option<usize>>,
}

impl Order<'_> {
    fn read(&mut self, condition: &Expr) -> Option<()> {
        match &condition.kind {
            ExprKind::And(all) => all.iter().try_for_each(|part| self.read(part)),
            ExprKind::Compare(first, rest) => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, right)| right));
                lefts.zip(rest).try_for_each(|(left, (comparison, right))| match comparison {
                    Comparison::Less | Comparison::AtMost => self.ascend(left, right, *comparison == Comparison::Less),
                    Comparison::Greater | Comparison::AtLeast => {
                        self.ascend(right, left, *comparison == Comparison::Greater)
                    }
                    Comparison::Equal if is_sorted_state(left, right) || is_sorted_state(right, left) => {
                        (1..self.links.len()).try_for_each(|entry| self.join(entry - 1, entry, false))
                    }
                    _ => None,
                })
            }
            _ => None,
        }
    }

    fn ascend(&mut self, lesser: &Expr, greater: &Expr, is_strict: bool) -> Option<()> {
        let gap = i64::from(is_strict);
        let (entry, least, most) = match (self.reading.number(lesser), self.reading.number(greater)) {
            (Some(lesser), Some(greater)) => return self.join(lesser, greater, is_strict),
            (Some(entry), None) => (entry, i64::MIN, self.reading.constant(greater)?.checked_sub(gap)?),
            (None, Some(entry)) => (entry, self.reading.constant(lesser)?.checked_add(gap)?, i64::MAX),
            (None, None) => return None,
        };
        let sizes = &mut self.links[entry].sizes;
        *sizes = least.max(*sizes.start())..=most.min(*sizes.end());
        Some(())
    }

    fn join(&mut self, lesser: usize, greater: usize, is_strict: bool) -> Option<()> {
        (self.next[lesser].is_none() && !self.next.contains(&Some(greater))).then_some(())?;
        self.next[lesser] = Some(greater);
        self.links[greater].is_strict = is_strict;
        Some(())
    }
}

/// Whether `list` is the state, and `sorted` the same in order.
fn is_sorted_state(list: &Expr, sorted: &Expr) -> bool {
    let is_state = |expr: &Expr| matches!(expr.kind, ExprKind::State(_));
    is_state(list)
        && matches!(&sorted.kind, ExprKind::Builtin(Builtin::Sorted, of) if matches!(&of[..], [only] if is_state(only)))
}

/// The class sums of a chain, with an exponent for each entry of the list. `heaps` has the valid sizes in order, each with
/// its value, which is below `width`, a power of two.
pub(crate) fn class_sums(
    chain: &[Link],
    exponents: &[u32],
    heaps: &[(i64, u64)],
    width: usize,
    budget: &Budget,
) -> Result<ClassSums, Limit> {
    let _lease = budget.lease((chain.len() + 2) * width * size_of::<i128>())?;
    // For each length: the class sums of that many first entries, among the sizes so far.
    let mut prefixes = vec![vec![0i128; width]; chain.len() + 1];
    prefixes[0][0] = 1;
    // An entry that may match the one before it is given this size after that one, and a strict one before it.
    let runs: Vec<&[Link]> = chain.chunk_by(|_, later| !later.is_strict).collect();
    for (&(size, value), step) in heaps.iter().zip(0..) {
        budget.check_at(if width > 64 { u64::MAX } else { step })?;
        let mut end = chain.len();
        for run in runs.iter().rev() {
            end -= run.len();
            for (place, link) in (end..).zip(*run).filter(|(_, link)| link.sizes.contains(&size)) {
                let weight = i128::from(size).checked_pow(exponents[link.entry]).ok_or(Limit::Size)?;
                let [before, after] = prefixes.get_disjoint_mut([place, place + 1]).expect("they differ");
                for (class, &sum) in before.iter().enumerate().filter(|(_, sum)| **sum != 0) {
                    let total = &mut after[class ^ value as usize];
                    *total = sum.checked_mul(weight).and_then(|more| total.checked_add(more)).ok_or(Limit::Size)?;
                }
            }
        }
    }
    Ok(prefixes[chain.len()].iter().map(|&sum| BigInt::from(sum)).collect::<Vec<_>>().into())
}
