//! Lists positions breadth first, on every thread. Their numbers do not depend on how many threads there are.

use winward_core::{Budget, Game, Halt, Lease, Limit, Moves, Outcome, Step};

use crate::index::Index;

/// A move: the number of the position that it leads to, and whether the same player moves next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Edge(u32);

impl Edge {
    /// A move to a position beyond the horizon.
    pub(super) const BEYOND: Self = Self(u32::MAX);

    pub(super) fn new(id: usize, again: bool) -> Self {
        Self((id as u32) << 1 | u32::from(again))
    }

    pub(super) fn id(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub(super) fn is_again(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The moves of some consecutive positions.
#[derive(Default)]
pub(super) struct Batch {
    /// For each position, its ending and the number of its edges.
    pub(super) nodes: Vec<(Option<Outcome>, u32)>,
    pub(super) edges: Vec<Edge>,
    /// The places in `edges` whose positions have no number yet, and those positions.
    new_at: Vec<usize>,
    new_keys: Vec<u64>,
}

pub(super) struct Explorer<'g> {
    game: &'g dyn Game,
    pub(super) index: Index,
    /// The positions with smaller numbers have been expanded.
    pub(super) expanded: usize,
    pub(super) moves_seen: u64,
    /// The positions in a job. It adapts, so that a job holds about the same number of moves.
    job_size: usize,
    workers: Vec<Moves>,
    budget: Budget,
}

impl<'g> Explorer<'g> {
    const WORDS_IN_A_JOB: usize = 1 << 14;
    const JOBS_IN_A_ROUND: usize = 32;

    /// `extra_bytes` for each position are leased for the caller's use.
    pub(super) fn new(game: &'g dyn Game, starts: &[u64], extra_bytes: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut index = Index::new(game.words(), extra_bytes, budget)?;
        for start in starts.chunks_exact(game.words()) {
            index.insert(start)?;
        }
        let workers = (0..budget.threads().min(Self::JOBS_IN_A_ROUND)).map(|_| Moves::new(game.words())).collect();
        Ok(Self { game, index, expanded: 0, moves_seen: 0, job_size: 1, workers, budget: budget.clone() })
    }

    pub(super) fn is_complete(&self) -> bool {
        self.expanded == self.index.len()
    }

    /// Expands some more positions, with about `most_moves` moves at most, and hands their batches to `take` in order.
    pub(super) fn round(
        &mut self,
        most_moves: u64,
        take: &mut impl FnMut(&Batch) -> Result<(), Limit>,
    ) -> Result<(), Halt> {
        let Self { game, ref index, job_size, expanded: first, ref budget, .. } = *self;
        let moves_each = self.moves_seen / first.max(1) as u64 + 1;
        let count =
            (index.len() - first).min(job_size * Self::JOBS_IN_A_ROUND).min((most_moves / moves_each).max(1) as usize);
        let batches = self.budget.pool().try_map_with(&mut self.workers, count.div_ceil(job_size), |moves, job| {
            let ids = first + job * job_size..first + count.min((job + 1) * job_size);
            expand(game, index, ids, moves, budget)
        })?;
        let mut words = 1;
        for (mut batch, _lease) in batches {
            let groups = batch.new_keys.chunks(64 * game.words()).zip(batch.new_at.chunks(64));
            for (keys, places) in groups {
                self.index.prefetch(keys);
                for (key, &at) in keys.chunks_exact(game.words()).zip(places) {
                    batch.edges[at] = Edge::new(self.index.insert(key)?, batch.edges[at].is_again());
                }
            }
            take(&batch)?;
            self.expanded += batch.nodes.len();
            self.moves_seen += batch.edges.len() as u64;
            words += (batch.edges.len() + batch.nodes.len()) * game.words();
        }
        self.job_size = (Self::WORDS_IN_A_JOB * count / words).clamp(1, job_size * 4);
        if first >> 14 != self.expanded >> 14 {
            self.budget.report("positions found", self.index.len() as u64, None);
        }
        Ok(())
    }
}

fn expand(
    game: &dyn Game,
    index: &Index,
    ids: std::ops::Range<usize>,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<(Batch, Lease), Halt> {
    let mut batch = Batch::default();
    let mut lease = budget.lease(0)?;
    for id in ids {
        moves.clear();
        let ending = game.expand(index.key(id), moves)?.or(moves.is_empty().then_some(Outcome::Lose));
        if ending.is_some() {
            moves.clear();
        }
        let bytes = (batch.edges.len() + moves.len()) * 12 + (batch.new_keys.len() + moves.children().len()) * 8;
        if bytes > lease.bytes() + (1 << 16) || id % 16 == 0 {
            budget.check()?;
            lease.resize(bytes)?;
        }
        game.canonical_each(moves.children_mut());
        index.prefetch(moves.children());
        batch.nodes.push((ending, u32::try_from(moves.len()).map_err(|_| Limit::Memory)?));
        for (child, step) in moves.iter() {
            if step == Step::Beyond {
                batch.edges.push(Edge::BEYOND);
                continue;
            }
            let id = index.get(child).unwrap_or_else(|| {
                batch.new_at.push(batch.edges.len());
                batch.new_keys.extend_from_slice(child);
                0
            });
            batch.edges.push(Edge::new(id, step == Step::Again));
        }
    }
    Ok((batch, lease))
}
