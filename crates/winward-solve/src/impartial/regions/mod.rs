//! Grundy values of boards that fall apart as pieces are placed on them.
//!
//! Each connected region is a bitboard. The search asks whether a region has a given value, and settles small parts
//! first, since their values only shift the question about the largest (the method of Lemoine and Viennot). It first
//! looks for an option with the very value asked about, which refutes it at once (that of Beling and Rogalski).
//!
//! The table holds for each region the set of values that it may still have. A set only shrinks, and always contains
//! the true value, so what one question learns serves every later one. Regions that are translations, or images under
//! a symmetry of the pieces, share an entry.
//!
//! Time is exponential in the size of a region at worst. Memory is a slot for each region that was expanded, and the
//! options of those on the present line.

mod board;
mod table;

use std::ops::Range;

use rustc_hash::FxHashMap;
use winward_core::{Budget, Limit};

use self::board::{Bits, Board, key};
use self::table::{LARGE, Possible, ValueTable, verdict};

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
    if rows == 0 || cols == 0 {
        return None;
    }
    // The board takes a spare bit after each stretch of its shorter side.
    let bits = rows.max(cols).checked_mul(rows.min(cols) + 1)?;
    Some(match (bits, rows == cols) {
        (..=64, false) => Box::new(RegionSearch::<u64, 4>::new(rows, cols, pieces)),
        (..=64, true) => Box::new(RegionSearch::<u64, 8>::new(rows, cols, pieces)),
        (..=128, false) => Box::new(RegionSearch::<u128, 4>::new(rows, cols, pieces)),
        (..=128, true) => Box::new(RegionSearch::<u128, 8>::new(rows, cols, pieces)),
        _ => return None,
    })
}

/// Some cells, as their largest region and the rest.
#[derive(Clone, Copy)]
struct Sum<B> {
    largest: B,
    /// The key of the largest region.
    key: B,
    /// What is known of the largest region's value.
    possible: Possible,
    /// The smaller regions whose values are not in `shift` yet.
    rest: B,
    /// The exclusive or of the values of the other smaller regions.
    shift: u32,
    /// The first and last cell of the piece that left them.
    ends: [u8; 2],
    /// The order in which options are tried, the least first.
    difficulty: u32,
}

impl<B: Bits> Sum<B> {
    /// Whether the cells have `value`, if that is known.
    fn verdict(&self, value: u32) -> Option<bool> {
        verdict(self.possible, value ^ self.shift).filter(|_| self.rest.is_zero())
    }
}

/// The engine, for bitboards of type `B` that have `N` images.
struct RegionSearch<B, const N: usize> {
    board: Board<B, N>,
    table: ValueTable<B>,
    /// The options of each region on the present line of the search.
    options: Vec<Sum<B>>,
    /// The values of tiny sets by their shifted bits alone, which is quicker than finding their regions and keys.
    tiny: FxHashMap<B, u32>,
    expanded: u64,
}

impl<B: Bits, const N: usize> RegionSearch<B, N> {
    /// Regions of up to this many cells are so few that their values are found as soon as they appear.
    const TINY: u32 = 10;

    fn new(rows: usize, cols: usize, pieces: &[Piece]) -> Self {
        Self {
            board: Board::new(rows, cols, pieces),
            table: ValueTable::new(),
            options: Vec::new(),
            tiny: FxHashMap::default(),
            expanded: 0,
        }
    }

    fn images(&self, cells: B) -> [B; N] {
        self.board.toggled([B::zero(); N], cells)
    }

    /// Begins a question about the `free` cells. An earlier one may have been stopped midway.
    fn begin(&mut self, free: &[bool]) -> Sum<B> {
        self.options.clear();
        let free = self.board.bits(free);
        self.sum(free, free, self.images(free))
    }

    /// The `free` cells, which lie within `whole`, whose images are given.
    #[inline]
    fn sum(&self, free: B, whole: B, images: [B; N]) -> Sum<B> {
        let live = self.board.live(free);
        let largest = self.board.largest_region(live);
        // Taking cells out of the whole's images costs a step for each, and a move usually takes out few.
        let key = key(self.board.toggled(images, whole ^ largest));
        self.table.prefetch(key);
        Sum { largest, key, possible: Possible::MAX, rest: live ^ largest, shift: 0, ends: [0; 2], difficulty: 0 }
    }

    /// What is known of the region with this key. No region at all has the value 0 alone.
    fn possible(&self, key: B) -> Possible {
        if key.is_zero() { 1 } else { self.table.get(key) }
    }

    /// The value of cells that are all live.
    fn value_of_cells(&mut self, mut cells: B, budget: &Budget) -> Result<u32, Limit> {
        let mut sum = 0;
        while !cells.is_zero() {
            let region = self.board.first_region(cells);
            let key = key(self.images(region));
            // Each refusal takes the least possible value out of the table's set.
            sum ^= loop {
                let possible = self.table.get(key);
                if self.region_has(region, key, possible, possible.trailing_zeros(), budget)? {
                    break possible.trailing_zeros();
                }
            };
            cells = cells ^ region;
        }
        Ok(sum)
    }

    /// The value of a few live cells, through the cache of tiny sets.
    #[inline]
    fn tiny_value(&mut self, cells: B, budget: &Budget) -> Result<u32, Limit> {
        const MOST_KEPT: usize = 1 << 14;
        let shifted = cells >> cells.trailing_zeros() as usize;
        if let Some(&value) = self.tiny.get(&shifted) {
            return Ok(value);
        }
        let value = self.value_of_cells(cells, budget)?;
        if self.tiny.len() == MOST_KEPT {
            self.tiny.clear();
        }
        self.tiny.insert(shifted, value);
        Ok(value)
    }

    /// Whether a sum has `value`. The smaller regions are solved outright, which leaves one question about the largest.
    fn sum_has(&mut self, sum: Sum<B>, value: u32, budget: &Budget) -> Result<bool, Limit> {
        let value = value ^ sum.shift ^ self.value_of_cells(sum.rest, budget)?;
        self.region_has(sum.largest, sum.key, self.possible(sum.key), value, budget)
    }

    /// Whether a region has `value`. It nests twice for each piece that can be placed.
    fn region_has(
        &mut self,
        region: B,
        key: B,
        mut possible: Possible,
        value: u32,
        budget: &Budget,
    ) -> Result<bool, Limit> {
        if let Some(known) = verdict(possible, value) {
            return Ok(known);
        }
        if value >= LARGE {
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
            // The mex is the least missing value, so one that is ruled out cannot be the first to be missing.
            if possible >> wanted & 1 == 0 {
                continue;
            }
            if self.some_option_has(options.clone(), wanted, budget)? {
                possible &= !(1 << wanted);
            } else {
                missing = Some(wanted);
            }
            let is_refuted = possible >> value & 1 == 0 || missing.is_some_and(|missing| missing < value);
            if is_refuted {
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
            // The table is read in a second pass, by when the slots that `sum` asked for have had time to arrive.
            for at in from..self.options.len() {
                let Sum { rest, key, .. } = self.options[at];
                if !rest.is_zero() && rest.count_ones() <= Self::TINY {
                    self.options[at].shift = self.tiny_value(rest, budget)?;
                    self.options[at].rest = B::zero();
                }
                self.options[at].possible = self.possible(key);
                if self.options[at].verdict(value) == Some(true) {
                    self.options.truncate(first);
                    return Ok(None);
                }
            }
        }
        self.rate_options(region, first);
        Ok(Some(first..self.options.len()))
    }

    /// Sets the difficulty of the options of `region`, which start at `first`.
    #[inline]
    fn rate_options(&mut self, region: B, first: usize) {
        let places = &self.board.places;
        // The corners of the region's bounding box.
        let mut low = [u32::MAX; 2];
        let mut high = [0; 2];
        for cell in region.cells() {
            let [r, c] = places[cell];
            low = [low[0].min(r), low[1].min(c)];
            high = [high[0].max(r), high[1].max(c)];
        }
        for sum in &mut self.options[first..] {
            let [a, b] = sum.ends.map(|cell| places[usize::from(cell)]);
            let off_centre: u32 = (0..2).map(|axis| (a[axis] + b[axis]).abs_diff(low[axis] + high[axis]).pow(2)).sum();
            // A region that was met before counts as two cells smaller, since much of its search is in the table.
            let size = sum.largest.count_ones() + 2 * u32::from(sum.possible == Possible::MAX);
            sum.difficulty = size << 16 | off_centre;
        }
    }

    /// Tries first the options whose largest region is smallest, and of those the most central moves.
    fn some_option_has(&mut self, options: Range<usize>, value: u32, budget: &Budget) -> Result<bool, Limit> {
        if self.options[options.clone()].iter().any(|sum| sum.verdict(value) == Some(true)) {
            return Ok(true);
        }
        self.options[options.clone()].sort_unstable_by_key(|sum| sum.difficulty);
        for at in options {
            if self.options[at].verdict(value).is_none() && self.sum_has(self.options[at], value, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<B: Bits, const N: usize> Regions for RegionSearch<B, N> {
    fn value(&mut self, free: &[bool], budget: &Budget) -> Result<u64, Limit> {
        self.options.clear();
        self.value_of_cells(self.board.live(self.board.bits(free)), budget).map(u64::from)
    }

    fn has_value(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit> {
        // Below 16, the exclusive or with the small regions' values stays below `LARGE` unless one of those is large.
        if value >= 16 {
            return Ok(self.value(free, budget)? == value);
        }
        let sum = self.begin(free);
        self.sum_has(sum, value as u32, budget)
    }

    fn is_known_to_have(&mut self, free: &[bool], value: u64, budget: &Budget) -> Result<bool, Limit> {
        let Sum { key, rest, .. } = self.begin(free);
        if value >= LARGE.into() {
            return Ok(false);
        }
        let possible = self.possible(key);
        let shift = self.value_of_cells(rest, budget)?;
        Ok(verdict(possible, value as u32 ^ shift) == Some(true))
    }
}
