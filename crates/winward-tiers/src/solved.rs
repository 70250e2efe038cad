//! A finished solve, which gives the value of any of its positions.
//!
//! From a folder that takes one tier's table of blocks and one block, both of which are kept for the next question.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use winward_core::{Budget, Counts, Game, Halt};
use winward_store::Folder;

use crate::driver::Sizes;
use crate::index::Scheme;
use crate::set::{Block, Name, Run};
use crate::shelf::{Disk, Head, Shelf, read_scheme};
use crate::solver::Space;

/// The blocks that were read are dropped once they take this many bytes, or memory is short.
const MOST_CACHED: usize = 64 << 20;

/// Every position that can be reached from some starts, with its value.
pub struct Solved {
    scheme: Scheme,
    shelf: Shelf,
    /// That of each tier. They descend.
    heights: Vec<i64>,
    counts: Counts,
    has_cycles: bool,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    tiers: FxHashMap<usize, Arc<Run>>,
    blocks: FxHashMap<(usize, usize), Arc<Block>>,
    bytes: usize,
}

impl Solved {
    /// Takes over the tiers, and in a folder marks the solve as finished.
    pub(crate) fn new(scheme: Scheme, mut shelf: Shelf, heads: &[Head], counts: Counts) -> Result<Self, Halt> {
        if let Shelf::Disk(disk) = &mut shelf {
            disk.finish(heads, counts)?;
        }
        let heights = heads.iter().map(|head| head.height).collect();
        let has_cycles = heads.iter().any(|head| head.is_cyclic);
        Ok(Self { scheme, shelf, heights, counts, has_cycles, cache: Mutex::default() })
    }

    /// The finished solve of `game` in `folder`, if there is one. It reads no tier yet.
    pub fn open(folder: &Folder, game: &dyn Game, budget: &Budget) -> Result<Option<Self>, Halt> {
        let Some(scheme) = read_scheme(folder, game)? else { return Ok(None) };
        let disk = Disk::new(folder, &scheme, budget)?;
        let Some((heights, counts, has_cycles)) = disk.summary()? else { return Ok(None) };
        Ok(Some(Self { scheme, shelf: Shelf::Disk(disk), heights, counts, has_cycles, cache: Mutex::default() }))
    }

    /// The outcomes of all its positions.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Whether some move stays in its tier.
    pub fn has_cycles(&self) -> bool {
        self.has_cycles
    }

    fn space<'a>(&'a self, game: &'a dyn Game, budget: &'a Budget) -> Space<'a> {
        Space { game, words: game.words(), scheme: &self.scheme, budget, sizes: Sizes::default() }
    }

    /// Compares every checksum.
    pub fn check(&self, game: &dyn Game, budget: &Budget) -> Result<(), Halt> {
        let space = self.space(game, budget);
        (0..self.heights.len()).try_for_each(|index| self.shelf.listed(&space, index)?.run.check(&space))
    }

    /// The tier that a position would be in, its page's name and its offset.
    fn place(&self, game: &dyn Game, position: &[u64]) -> Option<(usize, Name, u16)> {
        let height = self.scheme.height.of(game, position);
        let tier = self.heights.binary_search_by(|own| height.cmp(own)).ok()?;
        let (mut name, mut offset) = (Name::from_slice(position), [0]);
        self.scheme.paging.split(&mut name, position.len(), &mut offset);
        Some((tier, name, offset[0]))
    }

    /// The value of a canonical position, if the solve was made in memory and reached it.
    pub fn value_in_memory(&self, game: &dyn Game, position: &[u64]) -> Option<i64> {
        let Shelf::Memory(tiers) = &self.shelf else { return None };
        let (tier, name, offset) = self.place(game, position)?;
        let run = &tiers[tier].run;
        run.resident(run.find(&name)?)?.value_at(&self.scheme.paging, &name, offset)
    }

    /// The value of a canonical position, if the solve reached it.
    pub fn value(&self, game: &dyn Game, position: &[u64], budget: &Budget) -> Result<Option<i64>, Halt> {
        let Some((tier, name, offset)) = self.place(game, position).filter(|_| self.shelf.is_on_disk()) else {
            return Ok(self.value_in_memory(game, position));
        };
        let block = self.read(&self.space(game, budget), tier, &name)?;
        Ok(block.and_then(|block| block.value_at(&self.scheme.paging, &name, offset)))
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The block of a tier that would hold the page of this name.
    fn read(&self, space: &Space<'_>, tier: usize, name: &[u64]) -> Result<Option<Arc<Block>>, Halt> {
        let known = self.cache().tiers.get(&tier).cloned();
        let run = known.map_or_else(|| self.shelf.listed(space, tier).map(|tier| Arc::new(tier.run)), Ok)?;
        self.cache().tiers.insert(tier, Arc::clone(&run));
        let Some(index) = run.find(name) else { return Ok(None) };
        if let Some(block) = self.cache().blocks.get(&(tier, index)) {
            return Ok(Some(Arc::clone(block)));
        }
        // A check may pause this job for long, and other jobs must be able to use the cache meanwhile.
        space.budget.check()?;
        let mut cache = self.cache();
        if cache.bytes > MOST_CACHED.min(space.budget.memory_left()) {
            cache.blocks.clear();
            cache.bytes = 0;
        }
        let block = run.block(space, index)?;
        cache.bytes += block.bytes();
        cache.blocks.insert((tier, index), Arc::clone(&block));
        Ok(Some(block))
    }
}
