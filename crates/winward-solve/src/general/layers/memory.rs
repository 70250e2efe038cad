//! The layered solve with every layer in memory.
//!
//! All layers stay packed. Beside them, the forward pass holds the sets for one more layer, and the backward pass the
//! look-up tables for one.

use std::sync::{Mutex, PoisonError};

use winward_core::Halt;

use super::Scores;
use super::lines::Lines;
use super::passes::{LayerSolver, Worker, expected_len, workers_for};
use super::shard::{PackedShard, ShardSet};
use crate::general::solution::Verdicts;
use crate::general::{Counts, Engine, Solution, Verdict};
use crate::keys::{SHARDS, hash, shard_of};

/// The shards of one layer.
type PackedLayer<const W: usize> = Vec<PackedShard<W>>;

struct SolvedLayers<const W: usize>(Vec<PackedLayer<W>>);

impl<const W: usize> Verdicts for SolvedLayers<W> {
    fn verdict(&self, position: &[u64]) -> Verdict {
        let shard = shard_of(hash(position));
        match self.0.iter().find_map(|layer| layer[shard].score(position)) {
            Some(score) => Scores::verdict(score.into()),
            None => Verdict::default(),
        }
    }
}

impl<const W: usize> LayerSolver<'_, W> {
    /// A job ends by emptying every outbox however little it holds, so a job of several shards makes fuller batches.
    const SHARDS_IN_A_JOB: usize = 4;

    pub(super) fn solve_in_memory(&self, starts: &[u64]) -> Result<Option<Solution>, Halt> {
        let mut workers = self.workers();
        let Some(mut layers) = self.list(starts, &mut workers)? else { return Ok(None) };
        let total: u64 = layers.iter().map(|layer| self.len(layer) as u64).sum();
        let mut counts = Counts::default();
        let _outboxes = self.lease_outboxes(workers.len(), total as usize)?;
        for depth in (0..layers.len()).rev() {
            let scores = self.score_layer(&layers[depth], layers.get(depth + 1), &mut workers)?;
            self.store_scores(&mut layers[depth], scores, &mut counts);
            self.budget.report("positions solved", counts.total(), Some(total));
        }
        Ok(Some(Solution::new(Engine::Layers, SolvedLayers(layers), Some(counts), None)))
    }

    /// One step of the backward pass: the scores of `layer`, a job at a time, from those of the `next` layer.
    fn score_layer(
        &self,
        layer: &PackedLayer<W>,
        next: Option<&PackedLayer<W>>,
        workers: &mut [Worker],
    ) -> Result<Vec<Vec<i8>>, Halt> {
        let pool = self.budget.pool();
        let workers = workers_for(workers, self.len(layer));
        let tables = pool.try_map_with(workers, SHARDS, |_, shard| {
            self.budget.check()?;
            Ok(match next {
                Some(next) => Lines::new(&next[shard].keys, &next[shard].scores, self.width, self.budget)?,
                None => Lines::new(&[], &[], self.width, self.budget)?,
            })
        })?;
        let keys: Vec<_> = layer.iter().map(|shard| &shard.keys[..]).collect();
        let jobs: Vec<_> = keys.chunks(Self::SHARDS_IN_A_JOB).collect();
        pool.try_map_with(workers, jobs.len(), |worker, job| self.scores(jobs[job], 0, &tables, worker))
    }

    /// Deals the scores of the jobs out to the shards, and counts their outcomes.
    fn store_scores(&self, layer: &mut PackedLayer<W>, by_job: Vec<Vec<i8>>, counts: &mut Counts) {
        let mut all = by_job.into_iter().flatten();
        for shard in layer {
            let len = shard.keys.len() / self.width.words();
            let mut scores = Vec::with_capacity(len);
            scores.extend(all.by_ref().take(len));
            for sign in -1..=1 {
                let times = scores.iter().filter(|score| score.signum() == sign).count();
                counts.add(Scores::verdict(sign.into()).outcome, times as u64);
            }
            shard.scores = scores;
        }
    }

    fn len(&self, layer: &[PackedShard<W>]) -> usize {
        layer.iter().map(|shard| shard.keys.len()).sum::<usize>() / self.width.words()
    }

    /// The forward pass. Returns nothing if the positions do not fall into layers.
    fn list(&self, starts: &[u64], workers: &mut [Worker]) -> Result<Option<Vec<PackedLayer<W>>>, Halt> {
        let pool = self.budget.pool();
        let mut sets = Vec::with_capacity(SHARDS);
        for _ in 0..SHARDS {
            sets.push(Mutex::new(ShardSet::new(self.width, self.budget)?));
        }
        let set = |shard: usize| sets[shard].lock().unwrap_or_else(PoisonError::into_inner);
        let deliver = |shard: usize, outbox: &mut Vec<u64>| {
            set(shard).extend(outbox)?;
            outbox.clear();
            Ok(())
        };
        for start in starts.chunks_exact(self.width.words()) {
            set(shard_of(hash(start))).extend(start)?;
        }

        let mut layers = Vec::new();
        let mut above = None;
        let mut found = 0;
        let mut last_len = 1;
        loop {
            // Packing empties the sets, which then take the layer's children.
            let layer = pool.try_map_with(workers_for(workers, last_len), SHARDS, |_, shard| {
                self.budget.check()?;
                Ok(set(shard).pack(self.budget)?)
            })?;
            let Some(first) = layer.iter().find_map(|shard| shard.keys.get(..self.width.words())) else {
                return Ok(Some(layers));
            };
            let height = self.height(first, layers.len(), above);
            if height.is_none() {
                return Ok(None);
            }
            let len = self.len(&layer);
            found += len as u64;
            self.budget.report("positions found", found, None);

            // The size is a guess, so it is no error if there is no room for it.
            let expected = expected_len(last_len, len) / SHARDS;
            let workers = workers_for(workers, len);
            pool.try_map_with(workers, SHARDS, |_, shard| Ok(set(shard).reserve(expected).is_ok()))?;

            let fits = pool.try_map_with(workers, SHARDS, |worker, shard| {
                self.send_children(&layer[shard].keys, height, worker, &deliver)
            })?;
            if fits.contains(&false) {
                return Ok(None);
            }
            Self::flush(workers, &deliver)?;
            layers.push(layer);
            above = height;
            last_len = len;
        }
    }
}
