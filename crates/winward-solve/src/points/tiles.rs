//! A number for each position, kept in small dense blocks.
//!
//! The low bits of a position's numbers are its place in a *tile*, and the rest of the position names the tile. Where the
//! positions fill a region of the grid of their numbers, as counters do, nearly every place is used and a move mostly
//! stays in its tile. That gives the size and the speed of an array, with no need to know the region's shape beforehand.
//! With no numbers, a tile has one place and this is a plain hash table.

use winward_core::keys::Width;
use winward_core::{Budget, Limit};

use crate::index::Index;

/// A tile has at most this many bits of places: two kilobytes, or 16 by 16 for two numbers.
const TILE_BITS: u32 = 8;
/// The tiles that were used last are found without the index, in a cache with this many bits of slots.
const CACHE_BITS: u32 = 8;

/// Where a number lies in a packed position.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// The word that holds it.
    pub word: usize,
    /// The place of its lowest bit there.
    pub shift: u32,
    /// How many bits it has.
    pub bits: u32,
}

/// The low bits of one number, and the rotation that brings them to where they stand in a place.
#[derive(Clone, Copy, Default)]
struct LowBits {
    word: usize,
    mask: u64,
    rotation: u32,
}

pub(super) struct Tiles {
    /// In pairs, the last of which may be filled up with no bits, since most tables are of two numbers.
    low_bits: Vec<[LowBits; 2]>,
    /// For each word, the bits that name a tile.
    name_bits: Vec<u64>,
    tile_bits: u32,
    names: Index,
    /// For each slot, one more than a tile's first place, or 0; and then its name.
    cache: Vec<u64>,
    /// The value of a place that was never written.
    blank: i64,
    pub(super) values: Vec<i64>,
}

impl Tiles {
    pub(super) fn new(words: usize, numbers: &[Number], blank: i64, budget: &Budget) -> Result<Self, Limit> {
        let share = TILE_BITS / numbers.len().max(1) as u32;
        let mut low_bits = Vec::new();
        let mut name_bits = vec![u64::MAX; words];
        let mut tile_bits = 0;
        for &Number { word, shift, bits } in numbers.iter().rev().filter(|number| number.bits.min(share) > 0) {
            let mask = ((1 << bits.min(share)) - 1) << shift;
            low_bits.push(LowBits { word, mask, rotation: shift.wrapping_sub(tile_bits) });
            name_bits[word] &= !mask;
            tile_bits += bits.min(share);
        }
        low_bits.resize(low_bits.len().next_multiple_of(2), LowBits::default());
        Ok(Self {
            low_bits: low_bits.as_chunks().0.to_vec(),
            name_bits,
            tile_bits,
            names: Index::new(words, size_of::<i64>() << tile_bits, budget)?,
            cache: vec![0; (words + 1) << CACHE_BITS],
            blank,
            values: Vec::new(),
        })
    }

    /// The name of each tile, end to end.
    pub(super) fn names(&self) -> &[u64] {
        self.names.keys()
    }

    /// The index of `position` in `values`. It never changes.
    #[inline(always)]
    pub(super) fn place<const W: usize>(&mut self, width: Width<W>, position: &[u64]) -> Result<usize, Limit> {
        let words = width.words();
        let bits = |low: &LowBits| (position[if W == 1 { 0 } else { low.word }] & low.mask).rotate_right(low.rotation);
        let place = self.low_bits.iter().fold(0, |place, [one, other]| place | bits(one) | bits(other)) as usize;
        let name = position[..words].iter().zip(&self.name_bits[..words]).map(|(word, kept)| word & kept);
        let mixed = name.clone().fold(0u64, |mixed, word| (mixed ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let slot = (mixed >> (64 - CACHE_BITS)) as usize * (words + 1);
        let cached = &self.cache[slot..][..words + 1];
        if cached[0] != 0 && name.eq(cached[1..].iter().copied()) {
            return Ok(cached[0] as usize - 1 + place);
        }
        Ok(self.fetch(position, slot)? + place)
    }

    /// Puts the tile of `position` in the cache at `slot`, and returns its first place.
    fn fetch(&mut self, position: &[u64], slot: usize) -> Result<usize, Limit> {
        let (cached_start, name) = self.cache[slot..][..position.len() + 1].split_first_mut().expect("a slot has room");
        *cached_start = 0;
        for ((name, word), kept) in name.iter_mut().zip(position).zip(&self.name_bits) {
            *name = word & kept;
        }
        let start = self.names.insert(name)? << self.tile_bits;
        if start == self.values.len() {
            // The index has leased an eighth more than is in use.
            if self.values.capacity() - start < 1 << self.tile_bits {
                self.values.try_reserve_exact(start / 8 + (1 << self.tile_bits)).map_err(|_| Limit::Memory)?;
            }
            self.values.resize(start + (1 << self.tile_bits), self.blank);
        }
        *cached_start = start as u64 + 1;
        Ok(start)
    }
}
