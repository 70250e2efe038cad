//! Sums of multiples of terms, which are the one form of all addition and comparison.

use num_integer::Integer;

use super::{Interval, Op, Term};

/// A constant plus multiples of *atoms*: terms that are neither constants nor such sums.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linear {
    pub(crate) constant: i64,
    /// In the order of [`Term::rank`], with no factor 0 and no atom twice.
    pub(crate) parts: Vec<(Term, i64)>,
}

impl Linear {
    pub(crate) fn of(term: &Term) -> Self {
        match term.op() {
            Op::Linear { constant, factors } => {
                let parts = term.arguments().iter().cloned().zip(factors.iter().copied()).collect();
                Self { constant: *constant, parts }
            }
            _ if let Some(constant) = term.as_number() => Self { constant, parts: Vec::new() },
            _ => Self { constant: 0, parts: vec![(term.clone(), 1)] },
        }
    }

    /// `constant` plus each term times its factor; nothing if a coefficient overflows.
    pub(crate) fn sum<'t>(mut constant: i64, addends: impl IntoIterator<Item = (&'t Term, i64)>) -> Option<Self> {
        let mut parts = Vec::new();
        for (term, factor) in addends {
            match term.op() {
                Op::Linear { constant: own, factors } => {
                    constant = constant.checked_add(own.checked_mul(factor)?)?;
                    for (atom, inner) in term.arguments().iter().zip(factors) {
                        parts.push((atom.clone(), inner.checked_mul(factor)?));
                    }
                }
                _ if let Some(number) = term.as_number() => {
                    constant = constant.checked_add(number.checked_mul(factor)?)?;
                }
                _ => parts.push((term.clone(), factor)),
            }
        }
        Self::merged(constant, parts)
    }

    /// `self * own + other * theirs`.
    pub(super) fn combined(&self, own: i64, other: &Self, theirs: i64) -> Option<Self> {
        let constant = self.constant.checked_mul(own)?.checked_add(other.constant.checked_mul(theirs)?)?;
        let mut parts = Vec::with_capacity(self.parts.len() + other.parts.len());
        for (sum, scale) in [(self, own), (other, theirs)] {
            for (atom, factor) in &sum.parts {
                parts.push((atom.clone(), factor.checked_mul(scale)?));
            }
        }
        Self::merged(constant, parts)
    }

    fn merged(constant: i64, mut unsorted: Vec<(Term, i64)>) -> Option<Self> {
        unsorted.sort_by_key(|(atom, _)| atom.rank());
        let mut parts: Vec<(Term, i64)> = Vec::with_capacity(unsorted.len());
        for (atom, factor) in unsorted {
            match parts.last_mut() {
                Some((last, sum)) if *last == atom => *sum = sum.checked_add(factor)?,
                _ => parts.push((atom, factor)),
            }
        }
        parts.retain(|(_, factor)| *factor != 0);
        // With `i64::MIN` left out, every factor can be negated.
        parts.iter().all(|(_, factor)| *factor != i64::MIN).then_some(Self { constant, parts })
    }

    pub(crate) fn factor(&self, atom: &Term) -> i64 {
        self.parts.iter().find(|(own, _)| own == atom).map_or(0, |(_, factor)| *factor)
    }

    /// The greatest common divisor of the factors; 1 if there are none.
    pub(crate) fn divisor(&self) -> i64 {
        self.parts.iter().fold(0, |divisor, (_, factor)| divisor.gcd(factor)).max(1)
    }

    /// The sum with the smallest factors that is at most 0 for the same whole numbers.
    pub(super) fn tightened(mut self) -> Self {
        let divisor = self.divisor();
        self.constant = Integer::div_ceil(&self.constant, &divisor);
        self.parts.iter_mut().for_each(|(_, factor)| *factor /= divisor);
        self
    }

    pub(super) fn interval(&self) -> Interval {
        let addends = self.parts.iter().map(|(atom, factor)| atom.interval().times(*factor));
        addends.fold(Interval::between(self.constant, self.constant), Interval::plus)
    }
}
