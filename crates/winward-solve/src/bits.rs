//! Sets of cells, as the bits of one number.

use std::hash::Hash;

use num_traits::{PrimInt, WrappingSub};

/// A set of up to 64 cells, or of up to 128.
pub(crate) trait Bits: PrimInt + WrappingSub + Default + Hash + Send + Sync + 'static {
    const LEN: usize;

    /// Its bits from `64 * index` on.
    fn word(self, index: usize) -> u64;

    #[inline(always)]
    fn bit(place: usize) -> Self {
        Self::one() << place
    }

    fn of(places: impl IntoIterator<Item = usize>) -> Self {
        places.into_iter().fold(Self::zero(), |set, place| set | Self::bit(place))
    }

    #[inline(always)]
    fn has(self, place: usize) -> bool {
        !(self & Self::bit(place)).is_zero()
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        !(self & other).is_zero()
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.wrapping_sub(&Self::one())
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self ^ self.without_lowest()
    }

    #[inline(always)]
    fn count(self) -> i32 {
        self.count_ones() as i32
    }

    /// The set moved down by `offset` places, or up if that is negative.
    #[inline(always)]
    fn down(self, offset: isize) -> Self {
        if offset >= 0 { self >> offset as usize } else { self << offset.unsigned_abs() }
    }

    /// The set moved down by each of `offsets`.
    #[inline(always)]
    fn each_down<const N: usize>(self, offsets: &[u64; N]) -> [Self; N] {
        let mut lanes = [self; N];
        lanes.iter_mut().zip(offsets).for_each(|(lane, &offset)| *lane = *lane >> (offset as usize % Self::LEN));
        lanes
    }

    /// Each of `lanes` moved up by its offset.
    #[inline(always)]
    fn each_up<const N: usize>(mut lanes: [Self; N], offsets: &[u64; N]) -> [Self; N] {
        lanes.iter_mut().zip(offsets).for_each(|(lane, &offset)| *lane = *lane << (offset as usize % Self::LEN));
        lanes
    }

    #[inline(always)]
    fn lanewise<const N: usize>(
        mut these: [Self; N],
        those: [Self; N],
        join: impl Fn(Self, Self) -> Self,
    ) -> [Self; N] {
        these.iter_mut().zip(those).for_each(|(own, other)| *own = join(*own, other));
        these
    }

    /// Its members, from the lowest.
    #[inline(always)]
    fn places(self) -> Places<Self> {
        Places(self)
    }
}

pub(crate) struct Places<B>(B);

impl<B: Bits> Iterator for Places<B> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (!self.0.is_zero()).then(|| self.0.trailing_zeros() as usize)?;
        self.0 = self.0.without_lowest();
        Some(place)
    }
}

impl Bits for u64 {
    const LEN: usize = 64;

    #[inline(always)]
    fn word(self, _: usize) -> u64 {
        self
    }
}

impl Bits for u128 {
    const LEN: usize = 128;

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        (self >> (64 * index)) as u64
    }
}

/// A key of `N` words that holds all of one set.
#[inline(always)]
pub(crate) fn key_of_one<B: Bits, const N: usize>(set: B) -> [u64; N] {
    debug_assert_eq!(64 * N, B::LEN);
    std::array::from_fn(|index| set.word(index))
}

/// The same for two sets. One word holds two sets of 32 cells.
#[inline(always)]
pub(crate) fn key_of_two<B: Bits, const N: usize>(sets: [B; 2]) -> [u64; N] {
    debug_assert!(if N == 1 { sets.iter().all(|set| (*set >> 32).is_zero()) } else { 32 * N == B::LEN });
    std::array::from_fn(
        |index| if N == 1 { sets[0].word(0) | sets[1].word(0) << 32 } else { sets[index % 2].word(index / 2) },
    )
}
