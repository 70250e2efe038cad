//! Grundy values of boards that fall apart as pieces are placed on them.
//!
//! Each connected region is a bitboard in a normal form. The search asks whether a region has a given value, and
//! settles small parts first, since their values only shift the question about the largest (the method of Lemoine and Viennot).
//! It first looks for an option with the very value asked about, which refutes it at once (that of Beling and Rogalski).

use std::hash::Hash;

use num_traits::{PrimInt, WrappingAdd};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use winward_core::{Budget, Limit};

use super::store::Meter;

/// A piece's cells, as rows and columns from 0.
pub type Piece = Vec<(usize, usize)>;

/// The values of sets of free cells, on which each piece may be put wherever it fits.
pub trait Regions {
    /// The value of the free cells, which are numbered row by row.
    fn value(&mut self, free: &[bool], budget: &Budget) -> Result<u64, Limit>;

    /// Whether they have this value, which is often much cheaper to tell.
    fn has_value(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit>;
}

/// An engine for this board and these edge-connected pieces, unless the board is too large.
pub fn regions(rows: usize, cols: usize, pieces: &[Piece]) -> Option<Box<dyn Regions>> {
    // A spare column keeps shifts from wrapping round, and the longer side runs down so that it costs least.
    match rows.max(cols).checked_mul(rows.min(cols) + 1)? {
        1..=64 => Some(Box::new(Search::<u64>::new(rows, cols, pieces))),
        65..=128 => Some(Box::new(Search::<u128>::new(rows, cols, pieces))),
        _ => None,
    }
}

/// Of the values below 63, those that a region may still have; the top bit stands for all others.
type Possible = u64;

type Parts<B> = SmallVec<[B; 4]>;

struct Search<B> {
    cols: usize,
    is_transposed: bool,
    stride: usize,
    /// The row and column of each bit, which saves divisions.
    places: Vec<[u32; 2]>,
    /// Each piece's cells as distances from its first, and as a bitboard.
    pieces: Vec<(Vec<usize>, B)>,
    /// Whether the pieces stay the same under a half turn, a flip from top to bottom, and transposition.
    symmetries: [bool; 3],
    table: FxHashMap<B, Possible>,
    meter: Meter,
}

fn normal(cells: impl Iterator<Item = (isize, isize)> + Clone) -> Vec<(isize, isize)> {
    let first = cells.clone().min().unwrap_or_default();
    let mut cells: Vec<_> = cells.map(|(r, c)| (r - first.0, c - first.1)).collect();
    cells.sort_unstable();
    cells
}

impl<B: PrimInt + WrappingAdd + Hash> Search<B> {
    const BITS: usize = size_of::<B>() * 8;

    fn new(rows: usize, cols: usize, pieces: &[Piece]) -> Self {
        let (is_transposed, stride) = (cols > rows, rows.min(cols) + 1);
        let place =
            |&(r, c): &(usize, usize)| if is_transposed { (c as isize, r as isize) } else { (r as isize, c as isize) };
        let shapes: Vec<_> = pieces.iter().map(|piece| normal(piece.iter().map(place))).collect();
        let turns: [fn(&(isize, isize)) -> (isize, isize); 3] =
            [|&(r, c)| (-r, -c), |&(r, c)| (-r, c), |&(r, c)| (c, r)];
        let symmetries = turns.map(|turn| shapes.iter().all(|shape| shapes.contains(&normal(shape.iter().map(turn)))));
        let pieces = shapes.iter().map(|shape| {
            let offsets: Vec<usize> = shape.iter().map(|(r, c)| (r * stride as isize + c) as usize).collect();
            let bits = offsets.iter().fold(B::zero(), |bits, &offset| bits | B::one() << offset);
            (offsets, bits)
        });
        Self {
            cols,
            is_transposed,
            stride,
            places: (0..Self::BITS).map(|cell| [cell / stride, cell % stride].map(|at| at as u32)).collect(),
            pieces: pieces.collect(),
            symmetries,
            table: FxHashMap::default(),
            meter: Meter::default(),
        }
    }

    fn bitboard(&self, free: &[bool]) -> B {
        let place = |cell: usize| match (cell / self.cols, cell % self.cols) {
            (r, c) if self.is_transposed => c * self.stride + r,
            (r, c) => r * self.stride + c,
        };
        (0..free.len()).filter(|&cell| free[cell]).fold(B::zero(), |bits, cell| bits | B::one() << place(cell))
    }

    fn cells(bits: B) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(bits), |&rest| (!rest.is_zero()).then(|| rest & (rest - B::one())));
        rests.take_while(|rest| !rest.is_zero()).map(|rest| rest.trailing_zeros() as usize)
    }

    fn anchors(free: B, offsets: &[usize]) -> B {
        offsets.iter().fold(free, |fits, &offset| fits & free >> offset)
    }

    /// The regions of the cells that some piece can still cover, in normal form, the largest last.
    fn parts(&self, free: B) -> Parts<B> {
        let covered = |(offsets, _): &(Vec<usize>, B)| {
            let anchors = Self::anchors(free, offsets);
            offsets.iter().fold(B::zero(), |cells, &offset| cells | anchors << offset)
        };
        let (mut rest, mut parts) = (self.pieces.iter().map(covered).fold(B::zero(), B::bitor), Parts::new());
        while !rest.is_zero() {
            let (mut region, mut before) = (rest & !(rest - B::one()), B::zero());
            while region != before {
                before = region;
                // A carry runs through a whole stretch of a row at once.
                region = region | (rest ^ rest.wrapping_add(&region)) & rest;
                region = (region
                    | region >> 1
                    | region << (self.stride % Self::BITS)
                    | region >> (self.stride % Self::BITS))
                    & rest;
            }
            rest = rest ^ region;
            parts.push(self.normal_form(region));
        }
        parts.sort_unstable_by_key(|part| part.count_ones());
        parts
    }

    fn normal_form(&self, region: B) -> B {
        let (stride, row) = (self.stride, (B::one() << (self.stride - 1)) - B::one());
        let region = region >> (self.places[region.trailing_zeros() as usize][0] as usize * stride);
        let height = self.places[Self::BITS - 1 - region.leading_zeros() as usize][0] as usize + 1;
        let columns = (0..height).fold(B::zero(), |columns, r| columns | region >> (r * stride)) & row;
        let (region, width) = (
            region >> columns.trailing_zeros() as usize,
            Self::BITS - (columns.leading_zeros() + columns.trailing_zeros()) as usize,
        );
        let least = |region: B, height: usize, width: usize| {
            let turned = |bits: B| {
                if self.symmetries[0] {
                    bits.min(bits.reverse_bits() >> (Self::BITS - (height - 1) * stride - width))
                } else {
                    bits
                }
            };
            let flipped = || {
                (0..height)
                    .fold(B::zero(), |bits, r| bits | (region >> (r * stride) & row) << ((height - 1 - r) * stride))
            };
            if self.symmetries[1] { turned(region).min(turned(flipped())) } else { turned(region) }
        };
        if !self.symmetries[2] || height > width {
            return least(region, height, width);
        }
        let transposed = Self::cells(region).fold(B::zero(), |bits, cell| {
            bits | B::one() << (self.places[cell][1] as usize * stride + self.places[cell][0] as usize)
        });
        let upright = least(transposed, width, height);
        if height == width { upright.min(least(region, height, width)) } else { upright }
    }

    fn possible(&self, region: B) -> Possible {
        self.table.get(&region).copied().unwrap_or(Possible::MAX)
    }

    fn exact(&mut self, region: B, budget: &Budget) -> Result<u32, Limit> {
        loop {
            let least = self.possible(region).trailing_zeros();
            if self.is(region, least, budget)? {
                return Ok(least);
            }
        }
    }

    fn sum_is(&mut self, parts: &[B], mut value: u32, budget: &Budget) -> Result<bool, Limit> {
        let Some((&largest, smaller)) = parts.split_last() else { return Ok(value == 0) };
        for &part in smaller {
            value ^= self.exact(part, budget)?;
        }
        self.is(largest, value, budget)
    }

    /// The same, if the table already tells.
    fn known_sum_is(&self, parts: &[B], mut value: u32) -> Option<bool> {
        let Some((&largest, smaller)) = parts.split_last() else { return Some(value == 0) };
        for &part in smaller {
            value ^= Some(self.possible(part)).filter(|possible| possible.is_power_of_two())?.trailing_zeros();
        }
        let (possible, bit) = (self.possible(largest), 1 << value.min(63));
        (possible & bit == 0 || possible == bit).then_some(possible == bit)
    }

    /// Whether a region has `value`. It nests twice for each piece that can be placed.
    fn is(&mut self, region: B, value: u32, budget: &Budget) -> Result<bool, Limit> {
        if let Some(known) = self.known_sum_is(&[region], value).filter(|_| value < 63) {
            return Ok(known);
        } else if value >= 63 {
            return Err(Limit::Memory);
        }
        self.meter.charge(32, budget, || {
            budget.report("regions met", self.table.len() as u64, None);
            self.table.capacity() * (size_of::<(B, Possible)>() + 1) * 2
        })?;
        let options = self.options(region);
        let mut possible = self.possible(region);
        // An option with the value refutes it. Otherwise it is the value unless a smaller one is missing too.
        let mut missing = None;
        for wanted in [value].into_iter().chain(0..value) {
            if possible >> wanted & 1 == 0 {
                continue;
            }
            if self.some_option_is(&options, wanted, budget)? {
                possible &= !(1 << wanted);
            } else {
                missing = Some(wanted);
            }
            if possible >> value & 1 == 0 || missing.is_some_and(|missing| missing < value) {
                break;
            }
        }
        self.table.insert(region, missing.map_or(possible, |least| 1 << least));
        Ok(missing == Some(value))
    }

    /// The options of a region: first those whose largest part is smallest, and of those the most central moves.
    fn options(&self, region: B) -> Vec<(u32, Parts<B>)> {
        let place = |cell: usize| self.places[cell];
        let corner = Self::cells(region).map(place).fold([0; 2], |corner, [r, c]| [r.max(corner[0]), c.max(corner[1])]);
        let mut options = Vec::with_capacity(2 * region.count_ones() as usize);
        for (offsets, bits) in &self.pieces {
            for at in Self::cells(Self::anchors(region, offsets)) {
                let (parts, [first, last]) =
                    (self.parts(region ^ *bits << at), [at, at + offsets[offsets.len() - 1]].map(place));
                let off_centre: u32 = (0..2).map(|axis| (first[axis] + last[axis]).abs_diff(corner[axis]).pow(2)).sum();
                options.push((parts.last().map_or(0, |largest| largest.count_ones()) << 16 | off_centre, parts));
            }
        }
        options.sort_unstable_by_key(|(difficulty, _)| *difficulty);
        options
    }

    fn some_option_is(&mut self, options: &[(u32, Parts<B>)], value: u32, budget: &Budget) -> Result<bool, Limit> {
        let mut open = SmallVec::<[&Parts<B>; 32]>::new();
        for (_, parts) in options {
            match self.known_sum_is(parts, value) {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => open.push(parts),
            }
        }
        for parts in open {
            if self.sum_is(parts, value, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<B: PrimInt + WrappingAdd + Hash> Regions for Search<B> {
    fn value(&mut self, free: &[bool], budget: &Budget) -> Result<u64, Limit> {
        self.parts(self.bitboard(free))
            .into_iter()
            .try_fold(0, |sum, part| Ok(sum ^ u64::from(self.exact(part, budget)?)))
    }

    fn has_value(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit> {
        if value >= 32 {
            return Ok(self.value(free, budget)? == value);
        }
        self.sum_is(&self.parts(self.bitboard(free)), value as u32, budget)
    }
}
