//! Sums of a number, ups and a nimber. Most values that games have are these, and their arithmetic needs no options.

use std::cmp::Ordering;
use std::ops::Neg;

use winward_core::Limit;

use super::cut::Cut;
use crate::Dyadic;

/// The options of a larger nimber are not listed.
const LARGEST_LISTED: u64 = 1 << 16;

/// A number, plus ups, plus a nimber.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Simple {
    /// The number.
    pub number: Dyadic,
    /// Negative for downs. It is not `i64::MIN`.
    pub ups: i64,
    /// The size of the Nim heap.
    pub nimber: u64,
}

impl From<Dyadic> for Simple {
    fn from(number: Dyadic) -> Self {
        Self { number, ups: 0, nimber: 0 }
    }
}

impl Neg for &Simple {
    type Output = Simple;

    fn neg(self) -> Simple {
        Simple { number: -&self.number, ups: -self.ups, nimber: self.nimber }
    }
}

impl Simple {
    /// The value of a Nim heap.
    pub fn nimber(nimber: u64) -> Self {
        Self { nimber, ..Dyadic::ZERO.into() }
    }

    /// Whether it has neither ups nor a nimber.
    pub fn is_number(&self) -> bool {
        self.ups == 0 && self.nimber == 0
    }

    pub(super) fn plus(&self, other: &Self) -> Result<Self, Limit> {
        let ups = self.ups.checked_add(other.ups).filter(|&ups| ups != i64::MIN).ok_or(Limit::Size)?;
        Ok(Self { number: &self.number + &other.number, ups, nimber: self.nimber ^ other.nimber })
    }

    pub(super) fn is_at_most(&self, other: &Self) -> bool {
        match self.number.cmp(&other.number) {
            Ordering::Equal => is_at_least_zero(other.ups.saturating_sub(self.ups), self.nimber ^ other.nimber),
            order => order.is_lt(),
        }
    }

    /// The cut above the numbers that are at most this, and the cut below those that are at least this.
    pub(super) fn cuts(&self) -> [Cut; 2] {
        [is_at_least_zero(self.ups, self.nimber), !is_at_least_zero(-self.ups, self.nimber)]
            .map(|is_above| Cut { number: self.number.clone(), is_above })
    }

    /// Left's options in its canonical form.
    pub(super) fn left_options(&self) -> Result<Vec<Self>, Limit> {
        let near = |ups: i64, nimber: u64| Self { number: self.number.clone(), ups, nimber };
        Ok(match (self.ups, self.nimber) {
            (0, 0) if self.number.is_integer() && self.number <= Dyadic::ZERO => Vec::new(),
            (0, 0) => vec![(&self.number - &self.number.unit()).into()],
            (0, ..=LARGEST_LISTED) => (0..self.nimber).map(|smaller| near(0, smaller)).collect(),
            (0, _) => return Err(Limit::Size),
            (1, 1) => vec![near(0, 0), near(0, 1)],
            (1.., _) | (-1, 1) => vec![near(0, 0)],
            (..0, _) => vec![near(self.ups + 1, self.nimber ^ 1)],
        })
    }

    /// The one that is no number and has these canonical options, if there is one.
    pub(super) fn with_options(left: &[&Self], right: &[&Self]) -> Option<Self> {
        let negated = |options: &[&Self]| options.iter().map(|&option| -option).collect::<Vec<_>>();
        let as_listed = |options: &[&Self]| options.iter().map(|&option| option.clone()).collect::<Vec<_>>();
        Self::without_downs(&as_listed(left), &as_listed(right))
            .or_else(|| Self::without_downs(&negated(right), &negated(left)).map(|negative| -&negative))
    }

    fn without_downs(left: &[Self], right: &[Self]) -> Option<Self> {
        let number = &left.first()?.number;
        let near = |ups: i64, nimber: u64| Self { number: number.clone(), ups, nimber };
        // No option comes twice, so those below their count are all of them.
        let is_a_heap = |options: &[Self]| {
            options
                .iter()
                .all(|option| option.number == *number && option.ups == 0 && option.nimber < options.len() as u64)
        };
        match (left.len(), right) {
            _ if !is_a_heap(left) => None,
            (size, _) if size == right.len() && is_a_heap(right) => Some(near(0, size as u64)),
            (2, [only]) if *only == near(0, 0) => Some(near(1, 1)),
            (1, [only]) if only.number == *number && only.ups >= 0 => {
                Some(near(only.ups.checked_add(1)?, only.nimber ^ 1))
            }
            _ => None,
        }
    }
}

fn is_at_least_zero(ups: i64, nimber: u64) -> bool {
    match ups {
        ..0 => false,
        0 => nimber == 0,
        1 => nimber != 1,
        2.. => true,
    }
}
