//! Strong solves that are kept in a folder as they go.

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
    reading: Mutex<Reading>,
}

#[derive(Default)]
struct Reading {
    /// The layer of the last position found. The next one asked about is usually there or just below.
    depth: usize,
    shards: FxHashMap<(usize, usize), (Shard, Lease)>,
}

impl Saved {
    /// The finished solve in `folder`, if there is one. A position has `words` words.
    pub fn open(folder: &Folder, words: usize) -> Result<Option<Self>, Halt> {
        let Some(file) = folder.read(COUNTS)? else { return Ok(None) };
        let &[depths @ 0..=0xff, win, lose, draw] = &file.numbers(0)?[..] else { return Err(file.damaged().into()) };
        let names = (0..depths as usize).map(Layer::name).chain((depths == 0).then(|| TABLE.to_owned()));
        let mut layers = Vec::new();
        for name in names {
            let Some(layer) = Layer::open(folder, &name, words)?.filter(Layer::is_solved) else { return Ok(None) };
            layers.push(layer);
        }
        let mut counts = Counts::default();
        [counts.win, counts.lose, counts.draw] = [win, lose, draw];
        Ok(Some(Self { layers, counts, reading: Mutex::default() }))
    }

    /// Solves all that can be reached from `starts`, which are canonical, going on from what `folder` holds of that.
    pub fn solve(game: &dyn Game, starts: &[u64], folder: &Folder, budget: &Budget) -> Result<Self, Halt> {
        let (layers, depths, counts) = match general::solve_on_disk(game, starts, folder, budget)? {
            Some((layers, counts)) => (layers, None, counts),
            None => {
                let solution = match general::solve_with(Engine::Sweep, game, starts, budget)? {
                    None => general::solve_with(Engine::Graph, game, starts, budget)?,
                    solved => solved,
                };
                let solution = solution.expect("the graph suits any game");
                let counts = solution.counts().ok_or(solution.limit().unwrap_or(Limit::Horizon))?;
                Self::discard(folder)?;
                (vec![write_table(game, &solution, folder, budget)?], Some(0), counts)
            }
        };
        let depths = depths.unwrap_or(layers.len() as u64);
        folder.write_blocks(COUNTS, [Block::from_iter([depths, counts.win, counts.lose, counts.draw])])?;
        Ok(Self { layers, counts, reading: Mutex::default() })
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
        let mut reading = self.reading.lock().unwrap_or_else(PoisonError::into_inner);
        let shard = shard_of(hash(position));
        for depth in (reading.depth..self.layers.len()).chain((0..reading.depth).rev()) {
            if !reading.shards.contains_key(&(depth, shard)) {
                budget.check()?;
                let layer = &self.layers[depth];
                if layer.bytes_to_read(shard) * 4 > budget.memory_left() || reading.shards.len() > 4 * SHARDS {
                    reading.shards.clear();
                }
                let lease = budget.lease(layer.bytes_to_read(shard))?;
                reading.shards.insert((depth, shard), (layer.shard(shard)?, lease));
            }
            if let Some(verdict) = reading.shards[&(depth, shard)].0.verdict(position) {
                reading.depth = depth;
                return Ok(verdict);
            }
        }
        Ok(Verdict::default())
    }
}

/// Writes a solution that is in memory as one layer.
fn write_table(game: &dyn Game, solution: &Solution, folder: &Folder, budget: &Budget) -> Result<Layer, Halt> {
    let keys = solution.keys();
    let words = game.words();
    let _lease = budget.lease(keys.len() / words * 6)?;
    let mut members = vec![Vec::new(); SHARDS];
    keys.chunks_exact(words).zip(0u32..).for_each(|(key, id)| members[shard_of(hash(key))].push(id));
    let [mut key_file, mut verdict_file] = [Layer::write_keys(folder, TABLE)?, Layer::write_verdicts(folder, TABLE)?];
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
