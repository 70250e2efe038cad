//! Sets of cells as bitboards: where pieces fit, how a set falls apart, and the key of a region.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd};

use super::Piece;

/// A bitboard.
pub(super) trait Bits: Send + PrimInt + WrappingAdd + AsPrimitive<u64> + std::hash::Hash {
    const BITS: usize = size_of::<Self>() * 8;

    /// The number of each cell.
    fn cells(self) -> impl Iterator<Item = usize> {
        let mut rest = self;
        std::iter::from_fn(move || {
            if rest.is_zero() {
                return None;
            }
            let cell = rest.trailing_zeros() as usize;
            rest = rest & (rest - Self::one());
            Some(cell)
        })
    }
}

impl Bits for u64 {}
impl Bits for u128 {}

/// A piece: its cells as distances from its first, and as a bitboard.
pub(super) struct Shape<B> {
    pub(super) offsets: Vec<usize>,
    pub(super) bits: B,
}

impl<B: Bits> Shape<B> {
    /// The piece with these normalised cells, on a board whose rows are `stride` bits apart.
    fn new(cells: &[(isize, isize)], stride: usize) -> Self {
        let offsets: Vec<usize> = cells.iter().map(|(r, c)| (r * stride as isize + c) as usize).collect();
        let bits = offsets.iter().fold(B::zero(), |bits, &offset| bits | B::one() << offset);
        Self { offsets, bits }
    }

    /// The cells at which it can start.
    #[inline]
    pub(super) fn anchors(&self, free: B) -> B {
        self.offsets[1..].iter().fold(free, |fits, &offset| fits & free >> offset)
    }
}

/// The layout of a board's cells as bits, row by row.
///
/// A spare column keeps shifts from wrapping round, and the longer side runs down so that it costs least.
///
/// A set of cells has `N` images: 8 on a square board, and otherwise 4.
pub(super) struct Board<B, const N: usize> {
    cols: usize,
    is_transposed: bool,
    stride: usize,
    /// The row and column of each bit, which saves divisions.
    pub(super) places: Vec<[u32; 2]>,
    pub(super) shapes: Vec<Shape<B>>,
    /// Each cell under each symmetry of the board. One that would change the set of pieces leaves the cell in place.
    images: Vec<[B; N]>,
}

/// Cells in order, as distances from the first, so that two placings of one shape compare equal.
fn normalised(cells: impl Iterator<Item = (isize, isize)> + Clone) -> Vec<(isize, isize)> {
    let first = cells.clone().min().unwrap_or_default();
    let mut cells: Vec<_> = cells.map(|(r, c)| (r - first.0, c - first.1)).collect();
    cells.sort_unstable();
    cells
}

impl<B: Bits, const N: usize> Board<B, N> {
    pub(super) fn new(rows: usize, cols: usize, pieces: &[Piece]) -> Self {
        let is_transposed = cols > rows;
        let height = rows.max(cols);
        let width = rows.min(cols);
        let place =
            |&(r, c): &(usize, usize)| if is_transposed { (c as isize, r as isize) } else { (r as isize, c as isize) };
        let stride = width + 1;
        let shapes: Vec<_> = pieces.iter().map(|piece| normalised(piece.iter().map(place))).collect();
        // Bit 0 of a symmetry flips the rows, bit 1 flips the columns, and bit 2 swaps rows with columns.
        let turned = |symmetry: usize, &(r, c): &(isize, isize)| {
            let r = if symmetry & 1 == 0 { r } else { height as isize - 1 - r };
            let c = if symmetry & 2 == 0 { c } else { width as isize - 1 - c };
            if symmetry & 4 == 0 { (r, c) } else { (c, r) }
        };
        let keeps = |symmetry| {
            shapes.iter().all(|shape| shapes.contains(&normalised(shape.iter().map(|cell| turned(symmetry, cell)))))
        };
        let symmetries: [usize; N] = std::array::from_fn(|symmetry| if keeps(symmetry) { symmetry } else { 0 });
        let images = |cell: usize| {
            // The spare column is never free, so it may have any image.
            let place = ((cell / stride) as isize, (cell % stride).min(width - 1) as isize);
            symmetries
                .map(|symmetry| turned(symmetry, &place))
                .map(|(r, c)| B::one() << (r as usize * stride + c as usize))
        };
        Self {
            cols,
            is_transposed,
            stride,
            places: (0..B::BITS).map(|cell| [cell / stride, cell % stride].map(|at| at as u32)).collect(),
            shapes: shapes.iter().map(|cells| Shape::new(cells, stride)).collect(),
            images: (0..height * stride).map(images).collect(),
        }
    }

    /// The cells that are free, given row by row.
    pub(super) fn bits(&self, free: &[bool]) -> B {
        let place = |cell: usize| match (cell / self.cols, cell % self.cols) {
            (r, c) if self.is_transposed => c * self.stride + r,
            (r, c) => r * self.stride + c,
        };
        (0..free.len()).filter(|&cell| free[cell]).fold(B::zero(), |bits, cell| bits | B::one() << place(cell))
    }

    /// The free cells that some piece can still cover.
    #[inline]
    pub(super) fn live(&self, free: B) -> B {
        let mut live = B::zero();
        for shape in &self.shapes {
            let anchors = shape.anchors(free);
            live = live | anchors;
            for &offset in &shape.offsets[1..] {
                live = live | anchors << offset;
            }
        }
        live
    }

    /// The region of the first of `cells`.
    #[inline]
    pub(super) fn first_region(&self, cells: B) -> B {
        let grown = |region: B| {
            // A carry runs through a whole stretch of a row at once.
            let region = region | (cells ^ cells.wrapping_add(&region)) & cells;
            (region | region >> 1 | region << self.stride | region >> self.stride) & cells
        };
        let mut region = cells & !(cells - B::one());
        loop {
            let before = region;
            // Three steps go to each test, since a step too many does no harm.
            region = grown(grown(grown(region)));
            if region == cells || region == before {
                return region;
            }
        }
    }

    /// The largest region of `live`, which is empty only if that is.
    #[inline]
    pub(super) fn largest_region(&self, mut live: B) -> B {
        let mut largest = B::zero();
        while !live.is_zero() {
            let region = self.first_region(live);
            live = live ^ region;
            if largest.is_zero() || region.count_ones() > largest.count_ones() {
                largest = region;
            }
        }
        largest
    }

    /// The `images` of a set, with `cells` added or removed.
    #[inline]
    pub(super) fn toggled(&self, mut images: [B; N], cells: B) -> [B; N] {
        for cell in cells.cells() {
            let of_cell = &self.images[cell];
            images = std::array::from_fn(|at| images[at] ^ of_cell[at]);
        }
        images
    }
}

/// A number that only regions of the same value share, from a region's images. It is 0 for no region.
///
/// A region's bits, shifted down to the first, still tell which cells touch and how, so they tell its shape.
#[inline]
pub(super) fn key<B: Bits, const N: usize>(images: [B; N]) -> B {
    images.into_iter().fold(B::max_value(), |least, bits| least.min(bits >> (bits.trailing_zeros() as usize % B::BITS)))
}
