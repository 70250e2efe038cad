//! The layered solve with the layers on disk.
//!
//! Memory holds a window of the next layer's shards, and the present layer is read and expanded once for each window.
//! That trades time for memory, and needs no disk beyond the result.
//!
//! Each layer's keys, and later its verdicts, are a file that exists whole or not at all. A solve that is run again
//! takes the files that it finds, and so loses at most one layer's work.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use winward_core::{Halt, Lease, Limit};
use winward_store::{Block, Folder};

use super::Scores;
use super::lines::Lines;
use super::passes::{LayerSolver, Worker, expected_len, workers_for};
use super::shard::ShardSet;
use crate::general::Counts;
use crate::keys::{SHARDS, hash, shard_of};
use crate::saved::layer::{Layer, keys_block, verdicts_block};

/// The shards from `first` on that fit in `room` bytes, at `bytes` each, split evenly among the windows that are needed.
fn window(first: usize, bytes: usize, room: usize) -> Range<usize> {
    let windows = (SHARDS - first).div_ceil((room / bytes.max(1)).max(1));
    first..first + (SHARDS - first).div_ceil(windows)
}

fn largest_shard(layer: &Layer) -> usize {
    (0..SHARDS).map(|shard| layer.shard_len(shard)).max().unwrap_or(0)
}

impl<const W: usize> LayerSolver<'_, W> {
    /// Both passes. Returns the solved layers from the starts down, or nothing if the game does not fall into layers.
    pub(super) fn solve_on_disk(&self, starts: &[u64], folder: &Folder) -> Result<Option<(Vec<Layer>, Counts)>, Halt> {
        let mut workers = self.workers();
        let Some(mut unsolved) = self.list_on_disk(starts, folder, &mut workers)? else { return Ok(None) };
        let total = unsolved.iter().map(|layer| layer.len() as u64).sum();
        // The last layer is empty, and marks the end of the list.
        let mut solved = Vec::from_iter(unsolved.pop());
        let mut counts = Counts::default();
        while let Some(mut layer) = unsolved.pop() {
            if !layer.is_solved() {
                let name = Layer::name(unsolved.len());
                let next = &solved[solved.len() - 1];
                layer.vet(self.game, self.budget)?;
                layer = self.solve_layer(layer, next, folder, &name, &mut workers)?;
            }
            for shard in 0..SHARDS {
                self.budget.check()?;
                let _lease = self.budget.lease(layer.bytes_to_read(shard))?;
                for verdict in layer.verdicts(shard)? {
                    counts.add(verdict.outcome, 1);
                }
            }
            self.budget.report("positions solved", counts.total(), Some(total));
            solved.push(layer);
        }
        Ok(Some((solved.into_iter().skip(1).rev().collect(), counts)))
    }

    /// The forward pass, which reads the layers that `folder` has and writes the others. The last one is empty.
    fn list_on_disk(
        &self,
        starts: &[u64],
        folder: &Folder,
        workers: &mut [Worker],
    ) -> Result<Option<Vec<Layer>>, Halt> {
        let words = self.width.words();
        let mut layers = Vec::<Layer>::new();
        let mut height = None;
        let mut found = 0;
        loop {
            let name = Layer::name(layers.len());
            let layer = match (Layer::open(folder, &name, words)?, &mut layers[..]) {
                (Some(layer), _) => layer,
                (None, []) => self.write_starts(starts, folder, &name)?,
                (None, [earlier @ .., last]) => {
                    last.vet(self.game, self.budget)?;
                    let expected = expected_len(earlier.last().map_or(1, Layer::len), last.len());
                    let Some(layer) = self.write_children(last, height, expected, folder, &name, workers)? else {
                        return Ok(None);
                    };
                    layer
                }
            };
            found += layer.len() as u64;
            self.budget.report("positions found", found, None);
            let Some(shard) = (0..SHARDS).find(|&shard| layer.shard_len(shard) > 0) else {
                layers.push(layer);
                let has_positions = layers.len() > 1;
                return Ok(has_positions.then_some(layers));
            };
            height = self.height(&layer.keys(shard)?[..words], layers.len(), height);
            if height.is_none() {
                return Ok(None);
            }
            layers.push(layer);
        }
    }

    fn write_starts(&self, starts: &[u64], folder: &Folder, name: &str) -> Result<Layer, Halt> {
        let words = self.width.words();
        let mut file = Layer::write_keys(folder, name)?;
        let mut shards = vec![Vec::new(); SHARDS];
        for start in starts.chunks_exact(words) {
            shards[shard_of(hash(start))].extend_from_slice(start);
        }
        for keys in shards {
            file.push(&self.sorted_block(keys))?;
        }
        Layer::new(file.finish()?, words)
    }

    /// The block for a shard's keys, which may be in any order and repeat.
    fn sorted_block(&self, mut keys: Vec<u64>) -> Block {
        if W == 1 {
            keys.sort_unstable();
            keys.dedup();
        } else {
            let mut sorted: Vec<_> = keys.chunks_exact(self.width.words()).collect();
            sorted.sort_unstable();
            sorted.dedup();
            keys = sorted.concat();
        }
        keys_block(&keys, self.width.words())
    }

    /// Sets aside what each of `threads` needs to work on a shard of `len` positions, and their outboxes.
    fn lease_scratch(&self, threads: usize, len: usize) -> Result<[Lease; 2], Limit> {
        Ok([
            self.budget.lease(threads * len * (self.width.words() * 20 + 12))?,
            self.lease_outboxes(threads, len * SHARDS)?,
        ])
    }

    /// Lists the layer after `layer`, unless its positions differ from `height`.
    fn write_children(
        &self,
        layer: &Layer,
        height: Option<i64>,
        expected: usize,
        folder: &Folder,
        name: &str,
        workers: &mut [Worker],
    ) -> Result<Option<Layer>, Halt> {
        let workers = workers_for(workers, layer.len());
        let mut file = Layer::write_keys(folder, name)?;
        let mut first = 0;
        let mut shard_len = expected / SHARDS;
        // What a shard's set is taken to need. It holds 13 bytes for each word when its size was guessed right. The
        // margin is wider for the first window, before any shard of this layer has been seen.
        let mut bytes = shard_len * self.width.words() * 20;
        while first < SHARDS {
            let _scratch = self.lease_scratch(workers.len(), largest_shard(layer).max(shard_len))?;
            let room = self.budget.memory_left();
            let window = window(first, bytes, self.budget.memory_left());
            match self.children_in(window.clone(), layer, height, shard_len, workers) {
                Ok(None) => return Ok(None),
                Ok(Some(blocks)) => {
                    for (block, len) in blocks {
                        file.push(&block)?;
                        shard_len = shard_len.max(len);
                    }
                    first = window.end;
                    bytes = shard_len * self.width.words() * 15;
                }
                Err(Halt::Limit(Limit::Memory)) if window.len() > 1 => {
                    // The guess was too low: try again with half as many shards.
                    bytes = room / (window.len() / 2);
                    for worker in workers.iter_mut() {
                        worker.forget_children();
                    }
                }
                Err(halt) => return Err(halt),
            }
        }
        Layer::new(file.finish()?, self.width.words()).map(Some)
    }

    /// The block of each shard in `window`, and how many positions it holds.
    fn children_in(
        &self,
        window: Range<usize>,
        layer: &Layer,
        height: Option<i64>,
        shard_len: usize,
        workers: &mut [Worker],
    ) -> Result<Option<Vec<(Block, usize)>>, Halt> {
        let sets = self.budget.pool().try_map_with(workers, window.len(), |_, _| {
            let mut set = ShardSet::new(self.width, self.budget)?;
            set.reserve(shard_len)?;
            Ok(Mutex::new(set))
        })?;
        let set = |at: usize| sets[at].lock().unwrap_or_else(PoisonError::into_inner);
        let deliver = |shard: usize, outbox: &mut Vec<u64>| {
            if window.contains(&shard) {
                set(shard - window.start).extend(outbox)?;
            }
            outbox.clear();
            Ok(())
        };
        let fits = self.budget.pool().try_map_with(workers, SHARDS, |worker, shard| {
            self.send_children(&layer.keys(shard)?, height, worker, &deliver)
        })?;
        if fits.contains(&false) {
            return Ok(None);
        }
        Self::flush(workers, &deliver)?;
        // A set's lease stays, and covers the smaller block that takes its place.
        let block = |_: &mut Worker, at| {
            self.budget.check()?;
            let keys = set(at).take_keys();
            let len = keys.len() / self.width.words();
            Ok((self.sorted_block(keys), len))
        };
        self.budget.pool().try_map_with(workers, window.len(), block).map(Some)
    }

    /// One step of the backward pass: writes the verdicts of `layer`, from those of the `next` one.
    fn solve_layer(
        &self,
        layer: Layer,
        next: &Layer,
        folder: &Folder,
        name: &str,
        workers: &mut [Worker],
    ) -> Result<Layer, Halt> {
        let workers = workers_for(workers, layer.len());
        let mut file = Layer::write_verdicts(folder, name)?;
        let mut first = 0;
        let _scratch = self.lease_scratch(workers.len(), largest_shard(&layer).max(largest_shard(next)))?;
        while first < SHARDS {
            // The scores, a byte each, get a third of the memory, and the next layer's tables get the rest.
            let own = window(first, largest_shard(&layer), self.budget.memory_left() / 3);
            let _lease = self.budget.lease(own.len() * largest_shard(&layer))?;
            first = own.end;
            for block in self.verdicts_in(own, &layer, next, workers)? {
                file.push(&block)?;
            }
        }
        layer.with_verdicts(file.finish()?)
    }

    /// The block of verdicts for each of the shards `own` of `layer`. A score is the greatest over a position's moves,
    /// so it can be gathered from one window of `next` at a time.
    fn verdicts_in(
        &self,
        own: Range<usize>,
        layer: &Layer,
        next: &Layer,
        workers: &mut [Worker],
    ) -> Result<Vec<Block>, Halt> {
        let pool = self.budget.pool();
        let best: Vec<_> =
            own.clone().map(|shard| Mutex::new(vec![Scores::STUCK as i8; layer.shard_len(shard)])).collect();
        let best_of = |at: usize| best[at].lock().unwrap_or_else(PoisonError::into_inner);
        let mut first = 0;
        while first < SHARDS {
            let theirs = window(first, Lines::bytes(largest_shard(next), self.width), self.budget.memory_left());
            let lines = pool.try_map_with(workers, theirs.len(), |_, at| self.lines(next, theirs.start + at))?;
            pool.try_map_with(workers, own.len(), |worker, at| {
                let scores = self.scores(&[&layer.keys(own.start + at)?], theirs.start, &lines, worker)?;
                for (best, score) in best_of(at).iter_mut().zip(scores) {
                    *best = score.max(*best);
                }
                Ok(())
            })?;
            first = theirs.end;
        }
        pool.try_map_with(workers, own.len(), |_, at| {
            self.budget.check()?;
            let scores = std::mem::take(&mut *best_of(at));
            Ok(verdicts_block(scores.into_iter().map(|score| Scores::verdict(score.into()))))
        })
    }

    /// Reads a solved shard into a table. The empty last layer has no file of verdicts.
    fn lines(&self, layer: &Layer, shard: usize) -> Result<Lines<W>, Halt> {
        self.budget.check()?;
        let scores = match layer.shard_len(shard) {
            0 => Some(Vec::new()),
            _ => layer.verdicts(shard)?.map(|verdict| Scores::score(verdict).map(|score| score as i8)).collect(),
        };
        Ok(Lines::new(&layer.keys(shard)?, &scores.ok_or_else(|| layer.damaged())?, self.width, self.budget)?)
    }
}
