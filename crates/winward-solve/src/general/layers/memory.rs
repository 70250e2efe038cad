//! The layered solve with every layer in memory.

use std::sync::{Mutex, PoisonError};

use winward_core::Halt;

use super::Scores;
use super::lines::Lines;
use super::passes::{Solver, Worker, expected_len, team};
use super::shard::{Growing, Packed};
use crate::general::solution::Verdicts;
use crate::general::{Counts, Engine, Solution, Verdict};
use crate::keys::{SHARDS, hash, shard_of};

struct Layers<const W: usize>(Vec<Vec<Packed<W>>>);

impl<const W: usize> Verdicts for Layers<W> {
    fn verdict(&self, position: &[u64]) -> Verdict {
        let shard = shard_of(hash(position));
        self.0
            .iter()
            .find_map(|layer| layer[shard].score(position))
            .map(|score| Scores::verdict(score.into()))
            .unwrap_or_default()
    }
}

impl<const W: usize> Solver<'_, W> {
    const SHARDS_IN_A_JOB: usize = 4;

    pub(super) fn solve_in_memory(&self, starts: &[u64]) -> Result<Option<Solution>, Halt> {
        let words = self.width.words();
        let mut workers = self.workers();
        let Some(mut layers) = self.list(starts, &mut workers)? else { return Ok(None) };
        let total: u64 = layers.iter().map(|layer| self.len(layer) as u64).sum();
        let mut counts = Counts::default();
        let _outboxes = self.lease_outboxes(workers.len(), total as usize)?;
        for depth in (0..layers.len()).rev() {
            let layer = &layers[depth];
            let next = layers.get(depth + 1);
            let team = team(&mut workers, self.len(layer));
            let next = self.budget.pool().try_map_with(team, SHARDS, |_, shard| {
                self.budget.check()?;
                let (keys, scores) = next.map_or((&[][..], &[][..]), |next| (&next[shard].keys, &next[shard].scores));
                Ok(Lines::new(keys, scores, self.width, self.budget)?)
            })?;
            let keys: Vec<_> = layer.iter().map(|shard| &shard.keys[..]).collect();
            let jobs: Vec<_> = keys.chunks(Self::SHARDS_IN_A_JOB).collect();
            let scores = self
                .budget
                .pool()
                .try_map_with(team, jobs.len(), |worker, job| self.scores(jobs[job], 0, &next, worker))?;
            drop(next);
            let mut all = scores.into_iter().flatten();
            for shard in &mut layers[depth] {
                let mut scores = Vec::with_capacity(shard.keys.len() / words);
                scores.extend(all.by_ref().take(shard.keys.len() / words));
                for sign in -1..=1 {
                    let times = scores.iter().filter(|score| score.signum() == sign).count();
                    counts.add(Scores::verdict(sign.into()).outcome, times as u64);
                }
                shard.scores = scores;
            }
            self.budget.report("positions solved", counts.total(), Some(total));
        }
        Ok(Some(Solution::new(Engine::Layers, Layers(layers), Some(counts), None)))
    }

    fn len(&self, layer: &[Packed<W>]) -> usize {
        layer.iter().map(|shard| shard.keys.len()).sum::<usize>() / self.width.words()
    }

    fn list(&self, starts: &[u64], workers: &mut [Worker]) -> Result<Option<Vec<Vec<Packed<W>>>>, Halt> {
        let sets: Vec<_> =
            (0..SHARDS).map(|_| Growing::new(self.width, self.budget).map(Mutex::new)).collect::<Result<_, _>>()?;
        let set = |shard: usize| sets[shard].lock().unwrap_or_else(PoisonError::into_inner);
        for start in starts.chunks_exact(self.width.words()) {
            set(shard_of(hash(start))).extend(start)?;
        }
        let mut layers = Vec::new();
        let mut above = None;
        let mut found = 0;
        let mut last_len = 1;
        loop {
            let layer = self.budget.pool().try_map_with(team(workers, last_len), SHARDS, |_, shard| {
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
            let expected = expected_len(last_len, len) / SHARDS;
            let team = team(workers, len);
            self.budget.pool().try_map_with(team, SHARDS, |_, shard| Ok(set(shard).reserve(expected).is_ok()))?;
            let deliver = |shard: usize, outbox: &mut Vec<u64>| set(shard).extend(outbox).map(|()| outbox.clear());
            let fits = self.budget.pool().try_map_with(team, SHARDS, |worker, shard| {
                self.spread(&layer[shard].keys, height, worker, &deliver)
            })?;
            if fits.contains(&false) {
                return Ok(None);
            }
            Self::flush(team, &deliver)?;
            layers.push(layer);
            (above, last_len) = (height, len);
        }
    }
}
