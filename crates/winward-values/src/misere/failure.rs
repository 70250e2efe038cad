//! Finds the least sum whose outcome a candidate quotient gets wrong. Sums are compared by their largest heaps first, so every
//! move leads to a lesser one.
//!
//! A candidate is right if no sum that it calls lost has a move to another, and each other sum that has a move has one to a lost
//! sum. The first can be checked heap by heap. For the second, call an element z a *gap* of a sum G if z·G is called won, and no
//! move in G leads from there to a loss. The gaps of G + H follow from those of G and H, and the candidate fails at a sum whose
//! gap is 1. A sum whose gaps all belong to a lesser one with the same element can be left out, and so only finitely many remain.

use fixedbitset::FixedBitSet;
use winward_core::{Budget, Lease, Limit};

use super::monoid::{Element, Monoid};

/// The heaps of a sum, from the largest.
pub(super) type Word = Vec<usize>;

#[derive(Clone)]
struct Sum {
    element: Element,
    gaps: FixedBitSet,
    word: Word,
}

/// The sums of the heaps so far that are not left out, from the least.
pub(super) struct Sums {
    all: Vec<Sum>,
    /// The places of those with each element.
    by_element: Vec<Vec<usize>>,
    lease: Lease,
}

/// The elements beside which some move of a heap leads to a loss. `options` are the elements that its moves leave.
pub(super) fn winning_contexts(monoid: &Monoid, options: &[Element]) -> FixedBitSet {
    let mut contexts = FixedBitSet::with_capacity(monoid.order());
    for &option in options {
        contexts.extend((0..monoid.order()).filter(|&context| monoid.is_lost(monoid.multiples(option)[context])));
    }
    contexts
}

impl Sums {
    /// The empty sum alone.
    pub(super) fn new(monoid: &Monoid, budget: &Budget) -> Result<Self, Limit> {
        let mut gaps = FixedBitSet::with_capacity(monoid.order());
        gaps.extend(monoid.elements().filter(|&own| !monoid.is_lost(own)).map(usize::from));
        let mut by_element = vec![Vec::new(); monoid.order()];
        by_element[0].push(0);
        Ok(Self { all: vec![Sum { element: 0, gaps, word: Word::new() }], by_element, lease: budget.lease(0)? })
    }

    /// Adds the sums with the next heap, which has a move. If one is called won and has no winning move, it returns the least such
    /// and adds none.
    pub(super) fn add_heap(
        &mut self,
        monoid: &Monoid,
        (heap, element): (usize, Element),
        winning: &FixedBitSet,
        budget: &Budget,
    ) -> Result<Option<Word>, Limit> {
        let before = self.all.len();
        let with_heap = monoid.multiples(element);
        let heap_gaps = |context: Element| !winning.contains(context.into());
        let mut place = 0;
        // If the heap alone is left out, so is every sum with it.
        while let Some(sum) = self.all.get(place).filter(|_| place == 0 || self.all.len() > before) {
            budget.check_at(64 * place as u64 + 63)?;
            let with_sum = monoid.multiples(sum.element);
            let mut gaps = FixedBitSet::with_capacity(monoid.order());
            gaps.extend(
                (0..monoid.order()).filter(|&own| sum.gaps.contains(with_heap[own].into()) && heap_gaps(with_sum[own])),
            );
            let word = || [&[heap], &sum.word[..]].concat();
            if gaps.contains(0) {
                let word = word();
                self.all.truncate(before);
                self.by_element.iter_mut().for_each(|places| places.retain(|&own| own < before));
                return Ok(Some(word));
            }
            let element = with_heap[usize::from(sum.element)];
            let alike = &mut self.by_element[usize::from(element)];
            if !gaps.is_clear() && !alike.iter().any(|&other| gaps.is_subset(&self.all[other].gaps)) {
                alike.push(self.all.len());
                self.all.push(Sum { element, gaps, word: word() });
                self.lease.resize(self.all.len() * (4 * size_of::<Sum>() + monoid.order() / 8))?;
            }
            place += 1;
        }
        Ok(None)
    }
}
