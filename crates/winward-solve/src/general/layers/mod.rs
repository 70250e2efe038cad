//! Solves a game whose positions fall into layers, each move leading from one layer to the next.
//!
//! The forward pass lists each layer from the one before. The backward pass finds the moves again and looks their
//! scores up in the next layer. A position costs its key and a byte or two, and no move is stored.

mod lines;
mod shard;

use std::sync::{Mutex, PoisonError};

use winward_core::{Budget, Game, Halt, Limit, Moves, Step};

use self::lines::Lines;
use self::shard::{Growing, Packed, SHARDS, shard_of};
use super::score::Scale;
use super::solution::Verdicts;
use super::{Counts, Engine, Solution, Verdict};
use crate::keys::{Width, hash};
use crate::workers;

const MOST_LAYERS: usize = i8::MAX as usize;

type Scores = Scale<{ MOST_LAYERS as i32 }>;

/// A layer smaller than this is not worth a second thread.
const SMALL: usize = 1 << 11;

/// Returns nothing unless each layer has one height, lower than the one before. That keeps the layers disjoint.
pub(super) fn solve(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Solution>, Halt> {
    match game.words() {
        1 => Solver { game, budget, width: Width::<1>(1) }.solve(starts),
        2 => Solver { game, budget, width: Width::<2>(2) }.solve(starts),
        words => Solver { game, budget, width: Width::<0>(words) }.solve(starts),
    }
}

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

struct Solver<'a, const W: usize> {
    game: &'a dyn Game,
    budget: &'a Budget,
    width: Width<W>,
}

/// One thread's scratch space.
struct Worker {
    moves: Moves,
    /// Children that are not yet canonical, and for each whether it is `again`.
    children: Vec<u64>,
    agains: Vec<bool>,
    /// For each position whose children those are, its ending's score and its number of moves.
    parents: Vec<(i8, usize)>,
    /// Children on their way to each shard.
    outboxes: Vec<Vec<u64>>,
    /// For each of those in the backward pass, its parent's number in the job, and whether the move is `again`.
    senders: Vec<Vec<u32>>,
}

impl<const W: usize> Solver<'_, W> {
    /// The words of children that are handled at a time: few enough to stay cached.
    const BATCH: usize = 256;
    /// The words of children that wait for one shard.
    const OUTBOX: usize = 2048;
    const SHARDS_IN_A_JOB: usize = 4;

    fn solve(&self, starts: &[u64]) -> Result<Option<Solution>, Halt> {
        let words = self.width.words();
        let worker = |_| {
            let (children, agains, parents) = Default::default();
            Worker {
                moves: Moves::new(words),
                children,
                agains,
                parents,
                senders: vec![Vec::new(); SHARDS],
                outboxes: vec![Vec::new(); SHARDS],
            }
        };
        let mut workers: Vec<Worker> = (0..self.budget.threads().min(SHARDS)).map(worker).collect();
        let Some(mut layers) = self.list(starts, &mut workers)? else { return Ok(None) };
        let total: u64 = layers.iter().map(|layer| self.len(layer) as u64).sum();
        let mut counts = Counts::default();
        let _outboxes = self.budget.lease((workers.len() * SHARDS * Self::OUTBOX).min(total as usize * words) * 12)?;
        for depth in (0..layers.len()).rev() {
            let (layer, next) = (&layers[depth], layers.get(depth + 1).map_or(&[][..], Vec::as_slice));
            let team = team(&mut workers, self.len(layer));
            let next =
                workers::run(team, next.len(), |_, shard| Ok(Lines::new(&next[shard], self.width, self.budget)?))?;
            let jobs: Vec<_> = layer.chunks(Self::SHARDS_IN_A_JOB).collect();
            if jobs.iter().any(|shards| self.len(shards) >= 1 << 31) {
                return Err(Limit::Memory.into());
            }
            let scores = workers::run(team, jobs.len(), |worker, job| self.scores(jobs[job], &next, worker))?;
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
        let (mut layers, mut above, mut found, mut last_len) = (Vec::new(), None, 0, 1);
        loop {
            let layer = workers::run(team(workers, last_len), SHARDS, |_, shard| {
                self.budget.check()?;
                Ok(set(shard).pack(self.budget)?)
            })?;
            let Some(first) = layer.iter().find_map(|shard| shard.keys.get(..self.width.words())) else {
                return Ok(Some(layers));
            };
            let height = self.game.height(first);
            if height.is_none() || above.is_some() && height >= above || layers.len() == MOST_LAYERS {
                return Ok(None);
            }
            let len = self.len(&layer);
            found += len as u64;
            self.budget.report("positions found", found, None);
            // The next layer is taken to grow a little less than this one did.
            let expected = (len as f64 * (0.85 * len as f64 / last_len as f64).min(2.0)) as usize / SHARDS;
            let team = team(workers, len);
            workers::run(team, SHARDS, |_, shard| Ok(set(shard).reserve(expected).is_ok()))?;
            let deliver = |shard: usize, outbox: &mut Vec<u64>| set(shard).extend(outbox).map(|()| outbox.clear());
            let fits =
                workers::run(team, SHARDS, |worker, shard| self.spread(&layer[shard].keys, height, worker, &deliver))?;
            if fits.contains(&false) {
                return Ok(None);
            }
            for worker in team {
                worker.outboxes.iter_mut().enumerate().try_for_each(|(shard, outbox)| deliver(shard, outbox))?;
            }
            layers.push(layer);
            (above, last_len) = (height, len);
        }
    }

    /// Expands positions from the front of `keys` into the worker's batch. Returns false at a move beyond the horizon.
    #[inline(always)]
    fn fill_batch(&self, keys: &mut &[u64], worker: &mut Worker) -> Result<bool, Halt> {
        let Worker { moves, children, agains, parents, .. } = worker;
        children.clear();
        agains.clear();
        parents.clear();
        let mut is_inside = true;
        while children.len() < Self::BATCH
            && parents.len() < Self::BATCH
            && let Some(key) = keys.split_off(..self.width.words())
        {
            moves.clear();
            if let Some(ending) = self.game.expand(key, moves)? {
                parents.push((Scores::ending(ending) as i8, 0));
                continue;
            }
            parents.push((Scores::STUCK as i8, moves.len()));
            for at in 0..moves.len() {
                is_inside &= moves.step(at) != Step::Beyond;
                agains.push(moves.step(at) == Step::Again);
                children.extend_from_slice(self.width.key(moves.children(), at));
            }
        }
        self.budget.check()?;
        self.game.canonical_each(children);
        Ok(is_inside)
    }

    /// Sends the children of `keys` to their shards. Returns whether the keys all have `height` and stay inside.
    fn spread(
        &self,
        mut keys: &[u64],
        height: Option<i64>,
        worker: &mut Worker,
        deliver: &impl Fn(usize, &mut Vec<u64>) -> Result<(), Limit>,
    ) -> Result<bool, Halt> {
        if keys.chunks_exact(self.width.words()).any(|key| self.game.height(key) != height) {
            return Ok(false);
        }
        while !keys.is_empty() {
            if !self.fill_batch(&mut keys, worker)? {
                return Ok(false);
            }
            for child in worker.children.chunks_exact(self.width.words()) {
                let shard = shard_of(hash(child));
                let outbox = &mut worker.outboxes[shard];
                outbox.extend_from_slice(child);
                if outbox.len() >= Self::OUTBOX {
                    deliver(shard, outbox)?;
                }
            }
        }
        Ok(true)
    }

    /// The scores of some shards' positions, end to end. Look-ups wait until many go to the same shard of `next`, since
    /// reaching a page of memory costs more than reading a line of it.
    fn scores(&self, shards: &[Packed<W>], next: &[Lines<W>], worker: &mut Worker) -> Result<Vec<i8>, Halt> {
        let mut scores = Vec::with_capacity(self.len(shards));
        for mut keys in shards.iter().map(|shard| &shard.keys[..]) {
            while !keys.is_empty() {
                self.fill_batch(&mut keys, worker)?;
                let Worker { children, agains, parents, outboxes, senders, .. } = worker;
                let mut children = children.chunks_exact(self.width.words()).zip(agains.iter());
                for &(floor, count) in parents.iter() {
                    scores.push(floor);
                    for (child, &again) in children.by_ref().take(count) {
                        let shard = shard_of(hash(child));
                        outboxes[shard].extend_from_slice(child);
                        senders[shard].push((scores.len() as u32 - 1) << 1 | u32::from(again));
                        if outboxes[shard].len() >= Self::OUTBOX {
                            self.look_up(next.get(shard), &mut outboxes[shard], &mut senders[shard], &mut scores)?;
                        }
                    }
                }
            }
        }
        for (shard, (outbox, senders)) in worker.outboxes.iter_mut().zip(&mut worker.senders).enumerate() {
            self.look_up(next.get(shard), outbox, senders, &mut scores)?;
        }
        Ok(scores)
    }

    /// Empties an outbox, and raises each sender's score to what its move is worth.
    fn look_up(
        &self,
        lines: Option<&Lines<W>>,
        outbox: &mut Vec<u64>,
        senders: &mut Vec<u32>,
        scores: &mut [i8],
    ) -> Result<(), Halt> {
        const AHEAD: usize = 16;
        let Some(lines) = lines else { return if outbox.is_empty() { Ok(()) } else { Err(Halt::fault(Inconstant)) } };
        let mut homes = [0; AHEAD];
        for at in 0..senders.len() + AHEAD {
            if let Some(due) = at.checked_sub(AHEAD) {
                let score = lines
                    .score(homes[at % AHEAD], self.width.key(outbox, due))
                    .ok_or_else(|| Halt::fault(Inconstant))?;
                let best = &mut scores[senders[due] as usize >> 1];
                *best = (*best).max(Scores::through(score.into(), senders[due] & 1 == 1) as i8);
            }
            if at < senders.len() {
                homes[at % AHEAD] = lines.home(hash(self.width.key(outbox, at)));
            }
        }
        outbox.clear();
        senders.clear();
        Ok(())
    }
}

fn team(workers: &mut [Worker], positions: usize) -> &mut [Worker] {
    let size = if positions < SMALL { 1 } else { workers.len() };
    &mut workers[..size]
}

#[derive(Debug, thiserror::Error)]
#[error("the game gave different moves for the same position")]
struct Inconstant;
