//! The misère quotient of a heap game, built up one heap at a time. The method is that of Plambeck and Siegel (2008).
//!
//! Two sums are alike if, whatever heaps are added to both, the same player wins. The classes form a monoid. A new heap usually
//! falls into a class that is there. Otherwise a candidate is mended at its least failure, again and again, until it has none.
//! That need not end, since a quotient may be infinite.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;
use winward_core::{Budget, Lease, Limit};

use super::failure::{Sums, Word, winning_contexts};
use super::monoid::{Element, Monoid, word};
use super::refinement::refined;

/// The sizes of the heaps that a move leaves.
pub type Heaps = SmallVec<[u32; 4]>;

/// The quotient of all sums of the heaps so far.
pub struct Quotient {
    monoid: Monoid,
    elements: Vec<Element>,
    options: Vec<Vec<Heaps>>,
    sums: Sums,
    lease: Lease,
}

/// The elements beside which some move of a heap with these options leads to a loss.
fn winning_moves(monoid: &Monoid, elements: &[Element], options: &[Heaps]) -> FixedBitSet {
    let of_option = |left: &Heaps| monoid.product(left.iter().map(|&size| elements[size as usize]));
    let mut left: Vec<Element> = options.iter().map(of_option).collect();
    left.sort_unstable();
    left.dedup();
    winning_contexts(monoid, &left)
}

impl Quotient {
    /// That of no heaps.
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        let monoid = Monoid::trivial();
        let (sums, lease) = (Sums::new(&monoid, budget)?, budget.lease(0)?);
        Ok(Self { monoid, elements: Vec::new(), options: Vec::new(), sums, lease })
    }

    /// The monoid.
    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// The element of each heap, from size 0.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// Takes in the next heap, whose moves leave only smaller ones. At a limit the quotient stays as it was. [`Limit::Size`] means
    /// that a candidate has outgrown [`super::MOST_ELEMENTS`].
    pub fn add_heap(&mut self, options: Vec<Heaps>, budget: &Budget) -> Result<(), Limit> {
        budget.check()?;
        self.lease.resize(self.lease.bytes() + size_of_val(&options[..]) + size_of::<Vec<Heaps>>())?;
        let element = if options.is_empty() { Some(0) } else { self.fitting_element(&options, budget)? };
        self.options.push(options);
        if let Some(element) = element {
            self.elements.push(element);
            return Ok(());
        }
        self.grow(budget).inspect_err(|_| drop(self.options.pop()))
    }

    /// The element that the next heap has, if it is among those so far.
    fn fitting_element(&mut self, options: &[Heaps], budget: &Budget) -> Result<Option<Element>, Limit> {
        let Self { monoid, elements, sums, .. } = self;
        let winning = winning_moves(monoid, elements, options);
        for element in monoid.elements() {
            let loses_with_a_win = winning.ones().any(|context| monoid.is_lost(monoid.multiples(element)[context]));
            if !loses_with_a_win && sums.add_heap(monoid, (elements.len(), element), &winning, budget)?.is_none() {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// Finds the larger quotient that the last heap needs.
    fn grow(&mut self, budget: &Budget) -> Result<(), Limit> {
        // Every sum without that heap is judged rightly, whatever element it is given at first.
        let elements = [&self.elements[..], &[0]].concat();
        let (mut monoid, mut elements) =
            refined(&self.monoid, &elements, &self.options, &[self.elements.len()], budget)?;
        loop {
            let mut sums = Sums::new(&monoid, budget)?;
            let Some(failure) = least_failure(&monoid, &elements, &self.options, &mut sums, budget)? else {
                (self.monoid, self.elements, self.sums) = (monoid, elements, sums);
                return Ok(());
            };
            (monoid, elements) = refined(&monoid, &elements, &self.options, &failure, budget)?;
        }
    }
}

fn least_failure(
    monoid: &Monoid,
    elements: &[Element],
    options: &[Vec<Heaps>],
    sums: &mut Sums,
    budget: &Budget,
) -> Result<Option<Word>, Limit> {
    let steps = monoid.by_least_words(elements, budget)?;
    let mut least: Option<Word> = None;
    for (heap, own) in options.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        budget.check()?;
        // Any failure that is still to be found has a heap of this size or more.
        if least.as_ref().is_some_and(|least| least[0] < heap) {
            break;
        }
        let winning = winning_moves(monoid, elements, own);
        let is_misjudged = |context: Element| {
            winning.contains(context.into()) && monoid.is_lost(monoid.product([context, elements[heap]]))
        };
        let called_lost = steps.iter().position(|step| is_misjudged(step.element)).map(|place| {
            let mut sizes: Word = word(&steps, place).chain([heap]).collect();
            sizes.sort_unstable_by(|a, b| b.cmp(a));
            sizes
        });
        let called_won = sums.add_heap(monoid, (heap, elements[heap]), &winning, budget)?;
        least = [least, called_lost, called_won].into_iter().flatten().min();
    }
    Ok(least)
}
