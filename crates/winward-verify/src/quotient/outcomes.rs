//! Checks that a monoid tells who wins every sum of some heaps in misère play.
//!
//! By induction on play it does if a sum with no move is called won, no sum that is called lost has a move to another, and every
//! other sum has one. For the last, call z a *gap* of a sum G if z·G is called won and no move in G leads from there to a loss. No
//! sum with a move may have the gap 1. The gaps of G + H are the z for which z·H is a gap of G, and z·G one of H. So if G has the
//! element of another sum and no gap that the other lacks, then G + H passes wherever the other plus H does, and is left out.

use fixedbitset::FixedBitSet;
use winward_core::Budget;

use super::monoid::Monoid;
use crate::{Rejection, ensure};

/// Each of `heaps` has its element, and those that its moves leave.
pub(super) fn ensure_right(monoid: &Monoid, heaps: &[(usize, Vec<usize>)], budget: &Budget) -> Result<(), Rejection> {
    let order = monoid.is_lost.len();
    let such_that = |test: &dyn Fn(usize) -> bool| {
        let mut set = FixedBitSet::with_capacity(order);
        set.extend((0..order).filter(|&element| test(element)));
        set
    };
    let is_lost = |a: usize, b: usize| monoid.is_lost[monoid.times(a, b)];
    ensure(!monoid.is_lost[0], "the empty sum is called lost")?;
    // For each element, the gaps of the sums that are kept; and those sums in the order in which they were found.
    let mut gaps_of: Vec<Vec<FixedBitSet>> = vec![Vec::new(); order];
    gaps_of[0].push(such_that(&|z| !monoid.is_lost[z]));
    let mut sums = vec![(0, 0)];
    let mut lease = budget.lease(0)?;

    for (heap, options) in heaps {
        if options.is_empty() {
            ensure(*heap == 0, "a heap with no move must have the identity")?;
            continue;
        }
        let wins = such_that(&|z| options.iter().any(|&option| is_lost(option, z)));
        ensure(wins.ones().all(|z| !is_lost(*heap, z)), "a sum that is called lost has a move to another")?;
        // The list grows as it is gone through, which adds any number of these heaps.
        let mut next = 0;
        while let Some(&(sum, index)) = sums.get(next) {
            budget.check_at(16 * next as u64 + 15)?;
            let gaps = such_that(&|z| {
                gaps_of[sum][index].contains(monoid.times(*heap, z)) && !wins.contains(monoid.times(sum, z))
            });
            ensure(!gaps.contains(0), "a sum that is called won has no winning move")?;
            let larger = monoid.times(sum, *heap);
            if !gaps.is_clear() && !gaps_of[larger].iter().any(|other| gaps.is_subset(other)) {
                sums.push((larger, gaps_of[larger].len()));
                gaps_of[larger].push(gaps);
                lease.resize(sums.len() * (128 + order / 8))?;
            } else if next == 0 {
                // The heap alone is left out, and so is every sum with it.
                break;
            }
            next += 1;
        }
    }
    Ok(())
}
