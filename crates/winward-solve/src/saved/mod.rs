//! Strong solves that are kept in a folder as they go.
//!
//! A game that falls into layers is saved a layer at a time, and resumes from the last whole one. Any other is solved
//! in memory and then written as one table. Either way the file of counts comes last, and marks the solve as finished.
//!
//! A look-up reads the position's shard of each layer until it finds the key. Shards that were read are cached.

pub(crate) mod layer;

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use winward_core::{Budget, Game, Halt, Lease, Limit};
use winward_store::{Block, Folder};

use self::layer::{Layer, Shard, keys_block, verdicts_block};
use crate::general::{self, Counts, Engine, Solution, Verdict};
use crate::keys::{SHARDS, hash, shard_of};

/// Every file's name starts so.
const PREFIX: &str = "solve-";
/// The file that marks a solve as finished: how many layers it has, or 0 for one table, and then its counts.
const COUNTS: &str = "solve-counts";
/// The name of the one table of a game that has no layers.
const TABLE: &str = "all";

/// A finished solve, which is read from disk a shard at a time.
pub struct Saved {
    layers: Vec<Layer>,
    counts: Counts,
    cache: Mutex<ShardCache>,
}

#[derive(Default)]
struct ShardCache {
    /// The layer of the last position found. The next one asked about is usually there or just below.
    depth: usize,
    /// By layer and shard.
    shards: FxHashMap<(usize, usize), (Shard, Lease)>,
}

impl Saved {
    /// The finished solve in `folder`, if there is one. A position has `words` words.
    pub fn open(folder: &Folder, words: usize) -> Result<Option<Self>, Halt> {
        let Some(file) = folder.read(COUNTS)? else { return Ok(None) };
        let &[depths @ 0..=0xff, win, lose, draw] = &file.numbers(0)?[..] else { return Err(file.damaged().into()) };
        let names = match depths {
            0 => vec![TABLE.to_owned()],
            _ => (0..depths as usize).map(Layer::name).collect(),
        };
        let mut layers = Vec::new();
        for name in names {
            let Some(layer) = Layer::open(folder, &name, words)?.filter(Layer::is_solved) else { return Ok(None) };
            layers.push(layer);
        }
        let mut counts = Counts::default();
        counts.win = win;
        counts.lose = lose;
        counts.draw = draw;
        Ok(Some(Self { layers, counts, cache: Mutex::default() }))
    }

    /// Solves all that can be reached from `starts`, which are canonical, going on from what `folder` holds of that.
    pub fn solve(game: &dyn Game, starts: &[u64], folder: &Folder, budget: &Budget) -> Result<Self, Halt> {
        if let Some((layers, counts)) = general::solve_on_disk(game, starts, folder, budget)? {
            return Self::finish(folder, layers.len() as u64, layers, counts);
        }
        let solution = match general::solve_with(Engine::Sweep, game, starts, budget)? {
            Some(solution) => solution,
            None => general::solve_with(Engine::Graph, game, starts, budget)?.expect("the graph suits any game"),
        };
        let counts = solution.counts().ok_or(solution.limit().unwrap_or(Limit::Horizon))?;
        // The layered solve may have written some layers before it declined the game.
        Self::discard(folder)?;
        let table = write_table(game, &solution, folder, budget)?;
        Self::finish(folder, 0, vec![table], counts)
    }

    /// Marks the solve as finished. `depths` is the number of layers, or 0 for one table.
    fn finish(folder: &Folder, depths: u64, layers: Vec<Layer>, counts: Counts) -> Result<Self, Halt> {
        folder.write_blocks(COUNTS, [Block::from_iter([depths, counts.win, counts.lose, counts.draw])])?;
        Ok(Self { layers, counts, cache: Mutex::default() })
    }

    /// Removes the files of a solve.
    pub fn discard(folder: &Folder) -> Result<(), Halt> {
        Ok(folder.remove_all(PREFIX)?)
    }

    /// The outcomes of all its positions.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Checks every checksum.
    pub fn check(&self, budget: &Budget) -> Result<(), Halt> {
        self.layers.iter().try_for_each(|layer| layer.check(budget))
    }

    /// What is known of a canonical position: nothing, unless the solve reached it.
    pub fn verdict(&self, position: &[u64], budget: &Budget) -> Result<Verdict, Halt> {
        let lock = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let shard = shard_of(hash(position));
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
            if let Some(verdict) = cache.shards[&(depth, shard)].0.verdict(position) {
                cache.depth = depth;
                return Ok(verdict);
            }
        }
        Ok(Verdict::default())
    }
}

impl ShardCache {
    /// Reads a shard of the layer at `depth`. All others are dropped first if they are many, or memory is short.
    fn load(&mut self, layer: &Layer, depth: usize, shard: usize, budget: &Budget) -> Result<(), Halt> {
        let bytes = layer.bytes_to_read(shard);
        if bytes * 4 > budget.memory_left() || self.shards.len() > 4 * SHARDS {
            self.shards.clear();
        }
        let lease = budget.lease(bytes)?;
        self.shards.insert((depth, shard), (layer.shard(shard)?, lease));
        Ok(())
    }
}

/// Writes a solution that is in memory as one layer.
fn write_table(game: &dyn Game, solution: &Solution, folder: &Folder, budget: &Budget) -> Result<Layer, Halt> {
    let keys = solution.keys();
    let words = game.words();
    let _lease = budget.lease(keys.len() / words * 6)?;
    let mut members = vec![Vec::new(); SHARDS];
    for (key, id) in keys.chunks_exact(words).zip(0u32..) {
        members[shard_of(hash(key))].push(id);
    }
    let mut key_file = Layer::write_keys(folder, TABLE)?;
    let mut verdict_file = Layer::write_verdicts(folder, TABLE)?;
    for (shard, ids) in members.into_iter().enumerate() {
        budget.check()?;
        budget.report("shards saved", shard as u64, Some(SHARDS as u64));
        let mut sorted: Vec<_> = ids.into_iter().map(|id| &keys[id as usize * words..][..words]).collect();
        sorted.sort_unstable();
        key_file.push(&keys_block(&sorted.concat(), words))?;
        verdict_file.push(&verdicts_block(sorted.iter().map(|key| solution.verdict(game, key))))?;
    }
    Layer::new(key_file.finish()?, words)?.with_verdicts(verdict_file.finish()?)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use winward_core::{Moves, Outcome};

    use super::*;

    /// A move takes one counter.
    struct Countdown;

    impl Game for Countdown {
        fn words(&self) -> usize {
            1
        }

        fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
            let Some(left) = position[0].checked_sub(1) else { return Ok(Some(Outcome::Lose)) };
            moves.push(&[left]);
            Ok(None)
        }
    }

    #[test]
    fn a_paused_look_up_does_not_hold_the_cache() {
        let directory = tempfile::tempdir().unwrap();
        let folder = Folder::open(directory.path()).unwrap();
        let saved = Arc::new(Saved::solve(&Countdown, &[3], &folder, &Budget::unlimited()).unwrap());
        let shared = Arc::clone(&saved);
        let budget = Budget::unlimited().with_checkpoint(move || {
            assert!(shared.cache.try_lock().is_ok(), "the cache is locked during a check");
            Ok(())
        });
        assert_eq!(saved.verdict(&[3], &budget).unwrap().outcome, Some(Outcome::Win));
    }
}
