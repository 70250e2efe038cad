//! One thread's share of the forward pass and of the backward pass, wherever the layers are kept.

use winward_core::{Budget, Game, Halt, Lease, Limit, Moves, Step};

use super::lines::Lines;
use super::{MOST_LAYERS, Scores};
use crate::keys::{SHARDS, Width, hash, shard_of};
use crate::prefetch::prefetch;

/// A layer smaller than this is not worth a second thread.
const SMALL_LAYER: usize = 1 << 11;

/// What both passes need.
pub(super) struct LayerSolver<'a, const W: usize> {
    pub(super) game: &'a dyn Game,
    pub(super) budget: &'a Budget,
    pub(super) width: Width<W>,
}

/// One thread's scratch space.
pub(super) struct Worker {
    moves: Moves,
    /// Children that are not yet canonical, and for each whether it is `again`.
    children: Vec<u64>,
    agains: Vec<bool>,
    /// The positions whose children those are.
    parents: Vec<Parent>,
    /// Children on their way to each shard.
    outboxes: Vec<Vec<u64>>,
    /// For each of those in the backward pass, its parent's number in the job, and whether the move is `again`.
    senders: Vec<Vec<u32>>,
}

/// A position of the batch that a worker has expanded.
#[derive(Clone, Copy)]
struct Parent {
    /// Its score before any move is counted: that of its ending, or else that of a player who is stuck.
    floor: i8,
    /// The number of its children.
    degree: usize,
}

impl Worker {
    /// Empties the outboxes, after a forward pass that was cut short.
    pub(super) fn forget_children(&mut self) {
        for outbox in &mut self.outboxes {
            outbox.clear();
        }
    }
}

impl<const W: usize> LayerSolver<'_, W> {
    /// The words of children that are handled at a time: few enough to stay cached.
    const BATCH: usize = 256;
    /// The words of children that wait for one shard.
    const OUTBOX: usize = 2048;

    /// Scratch space for each thread that the memory allows.
    pub(super) fn workers(&self) -> Vec<Worker> {
        // Under a tight limit, the outboxes of many threads would leave no room for the layers.
        // A word in an outbox takes up to 12 bytes with its sender, so this gives the outboxes a third of what is left.
        let threads =
            self.budget.threads().min(self.budget.memory_left() / (SHARDS * Self::OUTBOX * 36)).clamp(1, SHARDS);
        let worker = |_| Worker {
            moves: Moves::new(self.width.words()),
            children: Vec::new(),
            agains: Vec::new(),
            parents: Vec::new(),
            senders: vec![Vec::new(); SHARDS],
            outboxes: vec![Vec::new(); SHARDS],
        };
        (0..threads).map(worker).collect()
    }

    /// Sets aside what the outboxes of `workers` can come to hold, where layers have up to `positions`.
    pub(super) fn lease_outboxes(&self, workers: usize, positions: usize) -> Result<Lease, Limit> {
        self.budget.lease((workers * SHARDS * Self::OUTBOX).min(positions * self.width.words()) * 12)
    }

    /// The height of the layer at `depth`, whose first key is given, if it lies below that of the layer `above`.
    pub(super) fn height(&self, first: &[u64], depth: usize, above: Option<i64>) -> Option<i64> {
        let height = self.game.height(first)?;
        let is_lower = above.is_none_or(|above| height < above);
        (is_lower && depth < MOST_LAYERS).then_some(height)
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
                parents.push(Parent { floor: Scores::ending(ending) as i8, degree: 0 });
                continue;
            }
            parents.push(Parent { floor: Scores::STUCK as i8, degree: moves.len() });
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
    pub(super) fn send_children(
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
                prefetch_end(outbox);
                if outbox.len() >= Self::OUTBOX {
                    deliver(shard, outbox)?;
                }
            }
        }
        Ok(true)
    }

    /// Hands over what still waits in the outboxes.
    pub(super) fn flush(
        workers: &mut [Worker],
        deliver: &impl Fn(usize, &mut Vec<u64>) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        for worker in workers {
            for (shard, outbox) in worker.outboxes.iter_mut().enumerate() {
                deliver(shard, outbox)?;
            }
        }
        Ok(())
    }

    /// The scores of some shards' positions, end to end, by those moves that lead into the shards of the next layer
    /// that `next` holds, from shard `first` on. Look-ups wait until many go to the same shard, since reaching a page of
    /// memory costs more than reading a line of it.
    pub(super) fn scores(
        &self,
        shards: &[&[u64]],
        first: usize,
        next: &[Lines<W>],
        worker: &mut Worker,
    ) -> Result<Vec<i8>, Halt> {
        let len = shards.iter().map(|keys| keys.len()).sum::<usize>() / self.width.words();
        // A sender is a parent's number and one more bit, in 32 bits.
        if len >= 1 << 31 {
            return Err(Limit::Memory.into());
        }
        let mut scores = Vec::with_capacity(len);
        for mut keys in shards.iter().copied() {
            while !keys.is_empty() {
                self.fill_batch(&mut keys, worker)?;
                let Worker { children, agains, parents, outboxes, senders, .. } = worker;
                let mut children = children.chunks_exact(self.width.words()).zip(agains.iter());
                for &Parent { floor, degree } in parents.iter() {
                    scores.push(floor);
                    for (child, &again) in children.by_ref().take(degree) {
                        let shard = shard_of(hash(child));
                        // A shard before `first` wraps round to a huge index, so one test covers both ends.
                        let Some(lines) = next.get(shard.wrapping_sub(first)) else { continue };
                        outboxes[shard].extend_from_slice(child);
                        senders[shard].push((scores.len() as u32 - 1) << 1 | u32::from(again));
                        prefetch_end(&outboxes[shard]);
                        prefetch_end(&senders[shard]);
                        if outboxes[shard].len() >= Self::OUTBOX {
                            self.look_up(lines, &mut outboxes[shard], &mut senders[shard], &mut scores)?;
                        }
                    }
                }
            }
        }
        for (lines, shard) in next.iter().zip(first..) {
            self.look_up(lines, &mut worker.outboxes[shard], &mut worker.senders[shard], &mut scores)?;
        }
        Ok(scores)
    }

    /// Empties an outbox, and raises each sender's score to what its move is worth.
    fn look_up(
        &self,
        lines: &Lines<W>,
        outbox: &mut Vec<u64>,
        senders: &mut Vec<u32>,
        scores: &mut [i8],
    ) -> Result<(), Halt> {
        // A key's line is fetched this many steps before it is read. `homes` is a ring of the lines under way.
        const AHEAD: usize = 64;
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

/// Fetches the cache line that `list` will grow into next. There are too many outboxes for the processor to foresee it.
#[inline(always)]
fn prefetch_end<T>(list: &[T]) {
    prefetch(list, list.len() + 64 / size_of::<T>());
}

/// The workers that a layer of this many positions is worth.
pub(super) fn workers_for(workers: &mut [Worker], positions: usize) -> &mut [Worker] {
    let size = if positions < SMALL_LAYER { 1 } else { workers.len() };
    &mut workers[..size]
}

/// How many positions to make room for after layers of these sizes: growth is taken to slow a little.
pub(super) fn expected_len(before: usize, last: usize) -> usize {
    (last as f64 * (0.85 * last as f64 / before as f64).min(2.0)) as usize
}

#[derive(Debug, thiserror::Error)]
#[error("the game gave different moves for the same position")]
struct Inconstant;
