//! Grundy values of boards that fall apart as pieces are placed on them.
//!
//! Each connected region is a bitboard. The search asks whether a region has a given value, and settles small parts
//! first, since their values only shift the question about the largest (the method of Lemoine and Viennot). It first
//! looks for an option with the very value asked about, which refutes it at once (that of Beling and Rogalski).

mod board;
mod table;

use std::ops::Range;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Limit};

use self::board::{Bits, Board, key};
use self::table::{LARGE, Possible, Table};

/// A piece's cells, as rows and columns from 0.
pub type Piece = Vec<(usize, usize)>;

/// The values of sets of free cells, on which each piece may be put wherever it fits.
pub trait Regions: Send {
    /// The value of the free cells, which are numbered row by row.
    fn value(&mut self, free: &[bool], budget: &Budget) -> Result<u64, Limit>;

    /// Whether they have this value, which is often much cheaper to tell.
    fn has_value(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit>;

    /// Whether earlier questions have shown that they do, with no more search of their largest region.
    fn is_known_to_have(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit>;
}

/// An engine for this board and these edge-connected pieces, unless the board is too large.
pub fn regions(rows: usize, cols: usize, pieces: &[Piece]) -> Option<Box<dyn Regions>> {
    Some(match (rows.max(cols).checked_mul(rows.min(cols) + 1)?, rows == cols) {
        (_, _) if rows == 0 || cols == 0 => return None,
        (..=64, false) => Box::new(Search::<u64, 4>::new(rows, cols, pieces)),
        (..=64, true) => Box::new(Search::<u64, 8>::new(rows, cols, pieces)),
        (..=128, false) => Box::new(Search::<u128, 4>::new(rows, cols, pieces)),
        (..=128, true) => Box::new(Search::<u128, 8>::new(rows, cols, pieces)),
        _ => return None,
    })
}

/// Some cells, as their largest region and the rest.
#[derive(Clone, Copy)]
struct Sum<B> {
    largest: B,
    key: B,
    /// What is known of the largest region's value.
    possible: Possible,
    /// The smaller regions whose values are not in `shift` yet.
    rest: B,
    shift: u32,
    /// The first and last cell of the piece that left them.
    ends: [u8; 2],
    difficulty: u32,
}

impl<B: Bits> Sum<B> {
    /// Whether the cells have `value`, if that is known.
    fn verdict(&self, value: u32) -> Option<bool> {
        known(self.possible, value ^ self.shift).filter(|_| self.rest.is_zero())
    }
}

struct Search<B, const N: usize> {
    board: Board<B, N>,
    table: Table<B>,
    /// The options of each region on the present line of the search.
    options: Vec<Sum<B>>,
    /// The values of tiny sets by their shifted bits alone, which is quicker than finding their regions and keys.
    tiny: FxHashMap<B, u32>,
    expanded: u64,
}

/// Whether a region has `value`, if `possible` tells.
fn known(possible: Possible, value: u32) -> Option<bool> {
    let bit = 1 << value.min(LARGE);
    (possible & bit == 0 || possible == bit && value < LARGE).then_some(possible == bit)
}

impl<B: Bits, const N: usize> Search<B, N> {
    /// Regions of up to this many cells are so few that their values are found as soon as they appear.
    const TINY: u32 = 10;

    fn new(rows: usize, cols: usize, pieces: &[Piece]) -> Self {
        Self {
            board: Board::new(rows, cols, pieces),
            table: Table::new(),
            options: Vec::new(),
            tiny: FxHashMap::default(),
            expanded: 0,
        }
    }

    fn images(&self, cells: B) -> [B; N] {
        self.board.toggled([B::zero(); N], cells)
    }

    /// The `free` cells, which lie within `whole`, whose images are given.
    #[inline]
    fn sum(&self, free: B, whole: B, images: [B; N]) -> Sum<B> {
        let live = self.board.live(free);
        let largest = self.board.largest_region(live);
        let key = key(self.board.toggled(images, whole ^ largest));
        self.table.prefetch(key);
        Sum { largest, key, possible: Possible::MAX, rest: live ^ largest, shift: 0, ends: [0; 2], difficulty: 0 }
    }

    fn possible(&self, key: B) -> Possible {
        if key.is_zero() { 1 } else { self.table.get(key) }
    }

    /// The value of cells that are all live.
    fn exact(&mut self, mut cells: B, budget: &Budget) -> Result<u32, Limit> {
        let mut sum = 0;
        while !cells.is_zero() {
            let region = self.board.first_region(cells);
            let key = key(self.images(region));
            sum ^= loop {
                let possible = self.table.get(key);
                if self.is(region, key, possible, possible.trailing_zeros(), budget)? {
                    break possible.trailing_zeros();
                }
            };
            cells = cells ^ region;
        }
        Ok(sum)
    }

    #[inline]
    fn tiny_value(&mut self, cells: B, budget: &Budget) -> Result<u32, Limit> {
        const MOST_KEPT: usize = 1 << 14;
        let shifted = cells >> cells.trailing_zeros() as usize;
        if let Some(&value) = self.tiny.get(&shifted) {
            return Ok(value);
        }
        let value = self.exact(cells, budget)?;
        if self.tiny.len() == MOST_KEPT {
            self.tiny.clear();
        }
        self.tiny.insert(shifted, value);
        Ok(value)
    }

    fn sum_is(&mut self, sum: Sum<B>, value: u32, budget: &Budget) -> Result<bool, Limit> {
        let value = value ^ sum.shift ^ self.exact(sum.rest, budget)?;
        self.is(sum.largest, sum.key, self.possible(sum.key), value, budget)
    }

    /// Whether a region has `value`. It nests twice for each piece that can be placed.
    fn is(&mut self, region: B, key: B, mut possible: Possible, value: u32, budget: &Budget) -> Result<bool, Limit> {
        if let Some(known) = known(possible, value) {
            return Ok(known);
        } else if value >= LARGE {
            return Err(Limit::Memory);
        }
        self.expanded += 1;
        if self.expanded.is_multiple_of(1024) {
            budget.check()?;
            budget.report("regions met", self.table.len() as u64, None);
        }
        let Some(options) = self.push_options(region, value, budget)? else {
            self.table.set(key, possible & !(1 << value), budget)?;
            return Ok(false);
        };
        // An option with the value refutes it. Otherwise it is the value unless a smaller one is missing too.
        let mut missing = None;
        for wanted in [value].into_iter().chain(0..value) {
            if possible >> wanted & 1 == 0 {
                continue;
            }
            if self.some_option_is(options.clone(), wanted, budget)? {
                possible &= !(1 << wanted);
            } else {
                missing = Some(wanted);
            }
            if possible >> value & 1 == 0 || missing.is_some_and(|missing| missing < value) {
                break;
            }
        }
        self.options.truncate(options.start);
        self.table.set(key, missing.map_or(possible, |least| 1 << least), budget)?;
        Ok(missing == Some(value))
    }

    /// Lists the options of a region, a few at a time, unless one of them is known to have `value`.
    fn push_options(&mut self, region: B, value: u32, budget: &Budget) -> Result<Option<Range<usize>>, Limit> {
        let first = self.options.len();
        let images = self.images(region);
        for shape in 0..self.board.shapes.len() {
            let from = self.options.len();
            let shape = &self.board.shapes[shape];
            for at in shape.anchors(region).cells() {
                let mut sum = self.sum(region ^ shape.bits << at, region, images);
                sum.ends = [at as u8, (at + shape.offsets[shape.offsets.len() - 1]) as u8];
                self.options.push(sum);
            }
            for at in from..self.options.len() {
                let Sum { rest, key, .. } = self.options[at];
                if !rest.is_zero() && rest.count_ones() <= Self::TINY {
                    (self.options[at].shift, self.options[at].rest) = (self.tiny_value(rest, budget)?, B::zero());
                }
                self.options[at].possible = self.possible(key);
                if self.options[at].verdict(value) == Some(true) {
                    self.options.truncate(first);
                    return Ok(None);
                }
            }
        }
        let places = &self.board.places;
        let widen = |[low, high]: [[u32; 2]; 2], [r, c]: [u32; 2]| {
            [[low[0].min(r), low[1].min(c)], [high[0].max(r), high[1].max(c)]]
        };
        let [low, high] = region.cells().map(|cell| places[cell]).fold([[u32::MAX; 2], [0; 2]], widen);
        for sum in &mut self.options[first..] {
            let [a, b] = sum.ends.map(|cell| places[usize::from(cell)]);
            let off_centre: u32 = (0..2).map(|axis| (a[axis] + b[axis]).abs_diff(low[axis] + high[axis]).pow(2)).sum();
            // A region that was met before counts as two cells smaller, since much of its search is in the table.
            let size = sum.largest.count_ones() + 2 * u32::from(sum.possible == Possible::MAX);
            sum.difficulty = size << 16 | off_centre;
        }
        Ok(Some(first..self.options.len()))
    }

    /// Tries first the options whose largest region is smallest, and of those the most central moves.
    fn some_option_is(&mut self, options: Range<usize>, value: u32, budget: &Budget) -> Result<bool, Limit> {
        if self.options[options.clone()].iter().any(|sum| sum.verdict(value) == Some(true)) {
            return Ok(true);
        }
        self.options[options.clone()].sort_unstable_by_key(|sum| sum.difficulty);
        for at in options {
            if self.options[at].verdict(value).is_none() && self.sum_is(self.options[at], value, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<B: Bits, const N: usize> Regions for Search<B, N> {
    fn value(&mut self, free: &[bool], budget: &Budget) -> Result<u64, Limit> {
        self.options.clear();
        self.exact(self.board.live(self.board.bits(free)), budget).map(u64::from)
    }

    fn has_value(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit> {
        if value >= 16 {
            return Ok(self.value(free, budget)? == value);
        }
        self.options.clear();
        let free = self.board.bits(free);
        self.sum_is(self.sum(free, free, self.images(free)), value as u32, budget)
    }

    fn is_known_to_have(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit> {
        self.options.clear();
        let free = self.board.bits(free);
        let Sum { key, rest, .. } = self.sum(free, free, self.images(free));
        let value = value.min(LARGE.into()) as u32;
        Ok(value < LARGE && known(self.possible(key), value ^ self.exact(rest, budget)?) == Some(true))
    }
}
