//! Lists positions breadth first, on every thread.
//!
//! The index is its own queue: the positions from `expanded` on still wait. A round has two phases. First the threads
//! expand runs of waiting positions, and only read the index. Then one thread numbers the children that were not in it,
//! in the order of the runs. So no lock is needed, and the numbers do not depend on how many threads there are.
//!
//! Each position is expanded once. Only the index is kept: the caller decides whether to store the moves.

use winward_core::{Budget, Game, Halt, Lease, Limit, Moves, Outcome, Step};

use super::expand_or_end;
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

/// A position that has been expanded.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Its outcome, if play is over there. A player with no move has lost.
    pub(super) ending: Option<Outcome>,
    /// The number of its edges.
    pub(super) degree: u32,
}

/// The moves of some consecutive positions.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) nodes: Vec<Node>,
    /// The edges of each node in turn.
    pub(super) edges: Vec<Edge>,
    /// The places in `edges` whose positions have no number yet, and those positions.
    new_at: Vec<usize>,
    new_keys: Vec<u64>,
}

impl Batch {
    /// Enters the positions that had no number, and points their edges at them.
    fn number_new_positions(&mut self, index: &mut Index, words: usize) -> Result<(), Limit> {
        /// The keys whose cache misses overlap.
        const GROUP: usize = 64;
        for (keys, places) in self.new_keys.chunks(GROUP * words).zip(self.new_at.chunks(GROUP)) {
            index.prefetch(keys);
            for (key, &at) in keys.chunks_exact(words).zip(places) {
                self.edges[at] = Edge::new(index.insert(key)?, self.edges[at].is_again());
            }
        }
        Ok(())
    }
}

/// A breadth-first listing that can be continued a round at a time.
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
        let game = self.game;
        let index = &self.index;
        let budget = &self.budget;
        let job_size = self.job_size;
        let first = self.expanded;
        let moves_each = self.moves_seen / first.max(1) as u64 + 1;
        let affordable = (most_moves / moves_each).max(1) as usize;
        let count = (index.len() - first).min(job_size * Self::JOBS_IN_A_ROUND).min(affordable);
        let batches = self.budget.pool().try_map_with(&mut self.workers, count.div_ceil(job_size), |moves, job| {
            let ids = first + job * job_size..first + count.min((job + 1) * job_size);
            expand(game, index, ids, moves, budget)
        })?;
        let mut words = 1;
        for (mut batch, _lease) in batches {
            batch.number_new_positions(&mut self.index, game.words())?;
            take(&batch)?;
            self.expanded += batch.nodes.len();
            self.moves_seen += batch.edges.len() as u64;
            words += (batch.edges.len() + batch.nodes.len()) * game.words();
        }
        // Jobs grow at most fourfold, since a few narrow positions say little about the next ones.
        self.job_size = (Self::WORDS_IN_A_JOB * count / words).clamp(1, job_size * 4);
        if first >> 14 != self.expanded >> 14 {
            self.budget.report("positions found", self.index.len() as u64, None);
        }
        Ok(())
    }
}

/// One job: expands the positions `ids`. An edge to a position that `index` lacks points at 0 for now.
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
        let ending = expand_or_end(game, index.key(id), moves)?;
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
        let degree = u32::try_from(moves.len()).map_err(|_| Limit::Memory)?;
        batch.nodes.push(Node { ending, degree });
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
