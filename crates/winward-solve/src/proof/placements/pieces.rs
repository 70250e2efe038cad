//! One player's pieces, as shapes with the places at which each may lie. A set of moves is a mask of those for each shape.

use std::collections::BTreeMap;

use crate::bits::Bits;

#[derive(Clone, Copy)]
pub(super) struct Shape<B, const SIZE: usize> {
    /// How far each cell lies above the first, ascending. The last is repeated to fill the array.
    pub(super) offsets: [usize; SIZE],
    /// The same as a set.
    pub(super) cells: B,
    /// Where its first cell may lie.
    pub(super) anchors: B,
}

impl<B: Bits, const SIZE: usize> Shape<B, SIZE> {
    /// Where it lies within `free`.
    #[inline(always)]
    pub(super) fn within(&self, free: B) -> B {
        self.offsets[1..].iter().fold(self.anchors & free, |anchors, &offset| anchors & free >> offset)
    }

    /// Where it would meet `cells`.
    #[inline(always)]
    pub(super) fn meeting(&self, cells: B) -> B {
        self.offsets[1..].iter().fold(cells, |anchors, &offset| anchors | cells >> offset)
    }

    /// Where it would meet them in two cells or more.
    #[inline(always)]
    pub(super) fn meeting_twice(&self, cells: B) -> B {
        let (mut once, mut twice) = (cells, B::zero());
        for pair in self.offsets.windows(2).filter(|pair| pair[0] != pair[1]) {
            (once, twice) = (once | cells >> pair[1], twice | once & cells >> pair[1]);
        }
        twice
    }

    /// The cells that it covers at `anchors`.
    #[inline(always)]
    pub(super) fn cover(&self, anchors: B) -> B {
        self.offsets[1..].iter().fold(anchors, |cells, &offset| cells | anchors << offset)
    }

    /// Places within `free` at which it can lie all at once. Each round takes those that overlap no lower one.
    #[inline(always)]
    pub(super) fn packed(&self, free: B) -> B {
        let (mut left, mut packed) = (self.within(free), B::zero());
        while !left.is_zero() {
            let mut overlapping = B::zero();
            for (index, &lower) in self.offsets.iter().enumerate() {
                for &higher in self.offsets[index + 1..].iter().filter(|&&higher| higher != lower) {
                    overlapping = overlapping | left << (higher - lower);
                }
            }
            let lowest = left & !overlapping;
            packed = packed | lowest;
            left = left & !self.meeting(self.cover(lowest));
        }
        packed
    }
}

/// Shapes that lie nowhere fill the array.
pub(super) struct Pieces<B, const SHAPES: usize, const SIZE: usize>(pub(super) [Shape<B, SIZE>; SHAPES]);

impl<B: Bits, const SHAPES: usize, const SIZE: usize> Pieces<B, SHAPES, SIZE> {
    /// Nothing if `moves` have too many shapes, or one is too large.
    pub(super) fn new(moves: &[B]) -> Option<Self> {
        let mut anchors: BTreeMap<B, B> = BTreeMap::new();
        for &cells in moves {
            (1..=SIZE as i32).contains(&cells.count()).then_some(())?;
            let own = anchors.entry(cells >> cells.trailing_zeros() as usize).or_default();
            *own = *own | cells.lowest();
        }
        (anchors.len() <= SHAPES).then_some(())?;
        let mut shapes = anchors.into_iter().chain(std::iter::repeat((B::one(), B::zero())));
        Some(Self(std::array::from_fn(|_| {
            let (cells, anchors) = shapes.next().unwrap_or_default();
            Shape {
                offsets: std::array::from_fn(|index| cells.places().take(index + 1).last().unwrap_or(0)),
                cells,
                anchors,
            }
        })))
    }

    /// The cells of each shape that lies somewhere.
    pub(super) fn sizes(&self) -> impl Iterator<Item = i32> {
        self.0.iter().filter(|shape| !shape.anchors.is_zero()).map(|shape| shape.cells.count())
    }

    #[inline(always)]
    pub(super) fn legal(&self, free: B) -> [B; SHAPES] {
        let mut legal = [B::zero(); SHAPES];
        legal.iter_mut().zip(&self.0).for_each(|(own, shape)| *own = shape.within(free));
        legal
    }

    /// Those of `moves` that cover one of `cells`.
    #[inline(always)]
    pub(super) fn touching(&self, moves: &[B; SHAPES], cells: B) -> [B; SHAPES] {
        let mut touching = *moves;
        touching.iter_mut().zip(&self.0).for_each(|(own, shape)| *own = *own & shape.meeting(cells));
        touching
    }

    #[inline(always)]
    pub(super) fn cover(&self, moves: &[B; SHAPES]) -> B {
        self.0.iter().zip(moves).fold(B::zero(), |cells, (shape, &anchors)| cells | shape.cover(anchors))
    }

    /// The cells of each legal move.
    #[inline(always)]
    pub(super) fn each(&self, free: B) -> impl Iterator<Item = B> {
        self.0.iter().flat_map(move |shape| shape.within(free).places().map(|anchor| shape.cells << anchor))
    }

    /// Lays pieces within `free` until no more fit. Returns how many, and the cells that they cover.
    #[inline(always)]
    pub(super) fn pack(&self, free: B) -> (i32, B) {
        let (mut count, mut covered) = (0, B::zero());
        for shape in &self.0 {
            let packed = shape.packed(free & !covered);
            (count, covered) = (count + packed.count(), covered | shape.cover(packed));
        }
        (count, covered)
    }

    #[inline(always)]
    pub(super) fn count_packed(&self, free: B) -> i32 {
        self.pack(free).0
    }
}
