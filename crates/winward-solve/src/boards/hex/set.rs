//! Sets of cells as bit masks.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A set of numbers below `64 * N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set<const N: usize>([u64; N]);

impl<const N: usize> Set<N> {
    pub const NONE: Self = Self([0; N]);
    pub const ALL: Self = Self([u64::MAX; N]);

    #[inline]
    pub fn one(member: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(N == 1 || word == member / 64) << (member % 64)))
    }

    #[inline]
    pub fn has(self, member: usize) -> bool {
        self.meets(Self::one(member))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&word| word != 0)?;
            let member = word * 64 + self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(member)
        })
    }
}

impl<const N: usize> FromIterator<usize> for Set<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        members.into_iter().fold(Self::NONE, |set, member| set | Self::one(member))
    }
}

macro_rules! operator {
    ($trait:ident $method:ident $assign_trait:ident $assign:ident $word:expr) => {
        impl<const N: usize> $trait for Set<N> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|i| $word(self.0[i], other.0[i])))
            }
        }

        impl<const N: usize> $assign_trait for Set<N> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitOr bitor BitOrAssign bitor_assign u64::bitor);
operator!(BitAnd bitand BitAndAssign bitand_assign u64::bitand);
operator!(Sub sub SubAssign sub_assign |a: u64, b: u64| a & !b);
