//! Reads the strong solves of format version 1.
//!
//! Each layer is a file of keys and, once they are solved, a file of verdicts, each with a block for each shard. A game without
//! layers has one such table. A look-up reads the position's shard of each layer until it finds the key, and caches those.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use winward_core::keys::hash;
use winward_core::{Budget, Counts, Game, Halt, Lease, Outcome};
use winward_store::{Folder, Reader};
use winward_tiers::{Listing, Task, outcome_value};

/// Every file's name starts so.
const PREFIX: &str = "solve-";
/// The file that marks a solve as finished: how many layers it has, or 0 for one table, and then its counts.
const COUNTS: &str = "solve-counts";
/// The name of the one table of a game that has no layers.
const TABLE: &str = "all";
/// A position's shard is so many top bits of its hash.
const SHARD_BITS: u32 = 8;
const SHARDS: usize = 1 << SHARD_BITS;

/// A finished solve.
pub(super) struct Layers {
    layers: Vec<Layer>,
    pub(super) counts: Counts,
    cache: Mutex<ShardCache>,
}

struct Layer {
    words: usize,
    keys: Reader,
    verdicts: Option<Reader>,
}

/// A layer whose keys are checked as they are read, since they will be expanded. A checksum guards against accidents only.
struct Vetted<'a>(Layer, &'a dyn Game);

/// One shard's keys in ascending order, and their values.
struct Shard {
    keys: Vec<u64>,
    values: Vec<i64>,
    _lease: Lease,
}

#[derive(Default)]
struct ShardCache {
    /// The layer of the last position found. The next one asked about is usually there or just below.
    depth: usize,
    /// By layer and shard.
    shards: FxHashMap<(usize, usize), Shard>,
}

pub(super) fn discard(folder: &Folder) -> Result<(), Halt> {
    Ok(folder.remove_all(PREFIX)?)
}

/// Turns the layers of an unfinished solve into tiers, if `folder` has any.
pub(super) fn convert(task: &Task<'_>, folder: &Folder) -> Result<(), Halt> {
    let mut layers = Vec::new();
    while let Some(layer) = Layer::open(folder, &Layer::name(layers.len()), task.game.words())? {
        layers.push(Vetted(layer, task.game));
    }
    if !layers.is_empty() {
        task.adopt(&layers.iter().map(|layer| layer as &dyn Listing).collect::<Vec<_>>(), folder)?;
        // Once the first layer is gone, a run that is killed does not convert what is left of the others.
        folder.remove(&Layer::file(&Layer::name(0), "keys")).map_err(Halt::from)?;
    }
    discard(folder)
}

impl Layer {
    fn name(depth: usize) -> String {
        format!("{depth:03}")
    }

    fn file(name: &str, kind: &str) -> String {
        format!("{PREFIX}{name}-{kind}")
    }

    /// The layer of this name, if its keys have been written.
    fn open(folder: &Folder, name: &str, words: usize) -> Result<Option<Self>, Halt> {
        let Some(keys) = folder.read(&Self::file(name, "keys"))? else { return Ok(None) };
        if keys.blocks() != SHARDS || (0..SHARDS).any(|shard| !keys.count(shard).is_multiple_of(words)) {
            return Err(keys.damaged().into());
        }
        let fits =
            |own: &Reader| own.blocks() == SHARDS && (0..SHARDS).all(|at| own.count(at) == keys.count(at) / words);
        match folder.read(&Self::file(name, "verdicts"))? {
            Some(verdicts) if !fits(&verdicts) => Err(verdicts.damaged().into()),
            verdicts => Ok(Some(Self { words, keys, verdicts })),
        }
    }

    fn files(&self) -> impl Iterator<Item = &Reader> {
        [&self.keys].into_iter().chain(&self.verdicts)
    }

    /// Each word is kept less the same word of the key before.
    fn keys(&self, shard: usize) -> Result<Vec<u64>, Halt> {
        let mut keys = self.keys.numbers(shard)?;
        for at in self.words..keys.len() {
            keys[at] = keys[at].wrapping_add(keys[at - self.words]);
        }
        Ok(keys)
    }

    /// A verdict is kept as the outcome, plus three times one more than the remoteness if there is one.
    fn values(&self, shard: usize) -> Result<Vec<i64>, Halt> {
        let codes = self.verdicts.as_ref().expect("the layer is solved").numbers(shard)?;
        let value = |code: u64| outcome_value(Outcome::ALL[(code % 3) as usize], (code / 3).checked_sub(1));
        Ok(codes.into_iter().map(value).collect())
    }
}

impl Listing for Vetted<'_> {
    fn parts(&self) -> usize {
        SHARDS
    }

    fn keys(&self, shard: usize) -> Result<Vec<u64>, Halt> {
        let Self(layer, game) = self;
        let keys = layer.keys(shard)?;
        let are_fit = keys.chunks_exact(layer.words).all(|key| game.can_expand(key));
        if are_fit { Ok(keys) } else { Err(layer.keys.damaged().into()) }
    }

    fn is_solved(&self) -> bool {
        self.0.verdicts.is_some()
    }

    fn values(&self, shard: usize) -> Result<Vec<i64>, Halt> {
        self.0.values(shard)
    }
}

impl Layers {
    /// The finished solve in `folder`, if there is one. A position has `words` words.
    pub(super) fn finished(folder: &Folder, words: usize) -> Result<Option<Self>, Halt> {
        let Some(file) = folder.read(COUNTS)? else { return Ok(None) };
        let &[depths @ 0..=0xff, win, lose, draw] = &file.numbers(0)?[..] else { return Err(file.damaged().into()) };
        let names = match depths {
            0 => vec![TABLE.to_owned()],
            _ => (0..depths as usize).map(Layer::name).collect(),
        };
        let mut layers = Vec::new();
        for name in names {
            let Some(layer) = Layer::open(folder, &name, words)?.filter(|own| own.verdicts.is_some()) else {
                return Ok(None);
            };
            layers.push(layer);
        }
        let mut counts = Counts::default();
        (counts.win, counts.lose, counts.draw) = (win, lose, draw);
        Ok(Some(Self { layers, counts, cache: Mutex::default() }))
    }

    pub(super) fn check(&self, budget: &Budget) -> Result<(), Halt> {
        for file in self.layers.iter().flat_map(Layer::files) {
            for shard in 0..SHARDS {
                budget.check()?;
                file.check(shard)?;
            }
        }
        Ok(())
    }

    pub(super) fn value(&self, position: &[u64], budget: &Budget) -> Result<Option<i64>, Halt> {
        let lock = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let shard = (hash(position) >> (64 - SHARD_BITS)) as usize;
        let mut cache = lock();
        let first = cache.depth;
        for depth in (first..self.layers.len()).chain((0..first).rev()) {
            if !cache.shards.contains_key(&(depth, shard)) {
                // A check may pause this job for long, and other jobs must be able to use the cache meanwhile.
                drop(cache);
                budget.check()?;
                cache = lock();
                cache.load(&self.layers[depth], depth, shard, budget)?;
            }
            if let Some(value) = cache.shards[&(depth, shard)].value(position) {
                cache.depth = depth;
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

impl ShardCache {
    /// Reads a shard of the layer at `depth`. All others are dropped first if they are many, or memory is short.
    fn load(&mut self, layer: &Layer, depth: usize, shard: usize, budget: &Budget) -> Result<(), Halt> {
        let bytes: usize = layer.files().map(|file| file.bytes_to_read(shard)).sum();
        if bytes * 4 > budget.memory_left() || self.shards.len() > 4 * SHARDS {
            self.shards.clear();
        }
        let lease = budget.lease(bytes)?;
        self.shards
            .insert((depth, shard), Shard { keys: layer.keys(shard)?, values: layer.values(shard)?, _lease: lease });
        Ok(())
    }
}

impl Shard {
    /// Finds `position` by binary search.
    fn value(&self, position: &[u64]) -> Option<i64> {
        let mut low = 0;
        let mut high = self.values.len();
        while low < high {
            let middle = low.midpoint(high);
            match self.keys[middle * position.len()..][..position.len()].cmp(position) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(self.values[middle]),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
