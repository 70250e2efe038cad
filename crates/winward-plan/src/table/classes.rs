//! Counts and sums over starts, Grundy class by Grundy class, with no start listed.
//!
//! All that a summary says follows from one kind of quantity: for each Grundy value, the sum over the starts that have it
//! of some product of powers of their numbers. With no powers that is their count. Where a start is made of independent
//! heaps, the quantity for the whole is the convolution of those for the heaps under exclusive or.

use num_bigint::BigInt;
use num_traits::Zero;
use winward_answer::{MOST_GRUNDY_CLASSES, Table};
use winward_core::{Budget, Limit, Outcome};

use super::TableQuestion;
use super::polynomial::Polynomial;

/// For each Grundy value, a sum over the starts that have it.
#[derive(Default)]
pub(crate) struct ClassSums {
    /// What fits in a machine's numbers is added up apart, since there may be a term for each of a billion heaps.
    small: Vec<i128>,
    large: Vec<BigInt>,
    /// The greatest value. All from [`MOST_GRUNDY_CLASSES`] on share one class.
    greatest: Option<u64>,
    /// The sum over the starts whose values are not known.
    pub(crate) unknown: BigInt,
}

impl From<Vec<BigInt>> for ClassSums {
    fn from(mut large: Vec<BigInt>) -> Self {
        large.truncate(large.iter().rposition(|sum| !sum.is_zero()).map_or(0, |last| last + 1));
        let greatest = (large.len() as u64).checked_sub(1);
        Self { small: vec![0; large.len()], large, greatest, unknown: BigInt::ZERO }
    }
}

impl ClassSums {
    fn class(&mut self, value: u64) -> usize {
        let class = value.min(MOST_GRUNDY_CLASSES as u64) as usize;
        if Some(value) > self.greatest {
            self.greatest = Some(value);
            self.small.resize(class + 1, 0);
            self.large.resize(class + 1, BigInt::ZERO);
        }
        class
    }

    /// Adds `size` to the power `exponent` for a heap with this value.
    #[inline]
    pub(crate) fn add_power(&mut self, value: u64, size: i64, exponent: u32) {
        let class = self.class(value);
        match size.checked_pow(exponent) {
            Some(power) => self.small[class] += i128::from(power),
            None => self.large[class] += BigInt::from(size).pow(exponent),
        }
    }

    /// The same for `count` heaps that have one value, from `first` on and `step` apart.
    pub(crate) fn add_progression(&mut self, value: Option<u64>, [first, step, count]: [u64; 3], exponent: u32) {
        // By Newton's formula, the sum is that of each finite difference at the first heap times a binomial coefficient.
        let mut differences: Vec<BigInt> =
            (0..=exponent).map(|at| (BigInt::from(step) * at + first).pow(exponent)).collect();
        let mut binomial = BigInt::from(count);
        let mut sum = BigInt::ZERO;
        for order in 1..=exponent + 1 {
            sum += &binomial * &differences[0];
            binomial = binomial * (BigInt::from(count) - order) / (order + 1);
            differences = differences.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        }
        match value.map(|value| self.class(value)) {
            Some(class) => self.large[class] += sum,
            None => self.unknown += sum,
        }
    }

    fn by_class(&self) -> impl Iterator<Item = BigInt> {
        self.large.iter().zip(&self.small).map(|(large, &small)| large + small)
    }

    /// The sum over the starts with this outcome, or over all that are known.
    fn total(&self, outcome: Option<Outcome>) -> BigInt {
        match outcome {
            Some(Outcome::Lose) => self.by_class().take(1).sum(),
            Some(Outcome::Win) => self.by_class().skip(1).sum(),
            Some(Outcome::Draw) => BigInt::ZERO,
            None => self.by_class().sum(),
        }
    }

    /// The sums for starts that are made of one from each of `factors`, unless some value is too large or unknown.
    pub(crate) fn product(factors: &[Self], budget: &Budget) -> Result<Self, Limit> {
        let width = factors.iter().map(|factor| factor.large.len()).max().unwrap_or(0).next_power_of_two();
        if width > MOST_GRUNDY_CLASSES || factors.iter().any(|factor| !factor.unknown.is_zero()) {
            return Err(Limit::Size);
        }
        let _lease = budget.lease(width * (4 * size_of::<BigInt>() + 16 * factors.len()))?;
        // The transform turns the convolution into a product entry by entry, and is its own inverse but for a factor.
        let mut product = vec![BigInt::from(1); width];
        for factor in factors {
            let mut entries: Vec<BigInt> = factor.by_class().collect();
            entries.resize(width, BigInt::ZERO);
            walsh_hadamard(&mut entries, budget)?;
            product.iter_mut().zip(entries).for_each(|(own, entry)| *own *= entry);
        }
        walsh_hadamard(&mut product, budget)?;
        Ok(product.into_iter().map(|entry| entry / width).collect::<Vec<_>>().into())
    }
}

fn walsh_hadamard(entries: &mut [BigInt], budget: &Budget) -> Result<(), Limit> {
    for half in (0..entries.len().ilog2()).map(|bit| 1 << bit) {
        let pairs = entries.chunks_mut(2 * half).flat_map(|block| {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high)
        });
        for ((low, high), step) in pairs.zip(0..) {
            budget.check_at(step)?;
            let difference = &*low - &*high;
            *low += std::mem::replace(high, difference);
        }
    }
    Ok(())
}

/// The summary of starts that have `count` numbers. `sums` gives the class sums for an exponent of each.
pub(crate) fn summary<E>(
    question: &TableQuestion<'_>,
    count: usize,
    term: Option<&Polynomial>,
    mut sums: impl FnMut(&[u32]) -> Result<ClassSums, E>,
) -> Result<Table, E> {
    let counts = sums(&vec![0; count])?;
    let natural = |count: BigInt| count.into_parts().1;
    let mut table = Table::default();
    [table.tally.lose, table.tally.win] =
        [Outcome::Lose, Outcome::Win].map(|outcome| natural(counts.total(Some(outcome))));
    table.tally.unknown = natural(counts.unknown.clone());
    if question.wanted.grundy {
        table.max_grundy = counts.greatest.map(Into::into);
        table.grundy_counts = counts.by_class().take(MOST_GRUNDY_CLASSES).map(natural).collect();
    }
    for (exponents, coefficient) in term.iter().flat_map(|term| &term.0) {
        table.sum += coefficient * sums(exponents)?.total(question.selection.only);
    }
    Ok(table)
}
