//! The stored graph of a game, whole or in part, and what follows from it.
//!
//! The graph grows breadth first, and can be analysed at any size. A position that was not expanded may hold anything,
//! so retrograde analysis runs twice on a partial graph. Taking such positions for neither won nor lost gives what can
//! *surely* be forced. Taking them for both gives what can *possibly* be forced. The truth lies between, and a verdict
//! says only what the two agree on, so growing the graph never changes one.
//!
//! An analysis starts afresh, and takes time linear in the positions and moves. A move costs 4 bytes in each direction,
//! and a position its place in the index and `BYTES_FOR_A_POSITION`.

use winward_core::{Budget, Game, Halt, Lease, Limit, Outcome};

use super::explore::{Edge, Explorer, Node};
use super::retrograde::{Forced, NEVER, Predecessors};
use super::solution::Verdicts;
use super::{Engine, Solution, Verdict};
use crate::index::Index;

/// A position's ending and degree, its start among the predecessors, a pass's counter and queue, and its verdict with
/// three passes' results at a time.
const BYTES_FOR_A_POSITION: usize = 8 + 8 + 4 + 8 + 8 + 2 * 8;

/// The positions and moves found so far.
pub(super) struct Graph<'g> {
    game: &'g dyn Game,
    explorer: Explorer<'g>,
    /// The starts have the first numbers.
    starts: usize,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// For the edges in both directions.
    lease: Lease,
    /// The analysis of the graph as it is now, if it was made.
    verdicts: Option<Vec<CompactVerdict>>,
    budget: Budget,
}

/// A [`Verdict`] in 8 bytes. An unknown remoteness is `NEVER`.
#[derive(Clone, Copy)]
struct CompactVerdict {
    outcome: Option<Outcome>,
    remoteness: u32,
}

impl<'g> Graph<'g> {
    pub(super) fn new(game: &'g dyn Game, starts: &[u64], budget: &Budget) -> Result<Self, Limit> {
        let explorer = Explorer::new(game, starts, BYTES_FOR_A_POSITION, budget)?;
        let starts = explorer.index.len();
        let lease = budget.lease(0)?;
        let budget = budget.clone();
        Ok(Self { game, explorer, starts, nodes: Vec::new(), edges: Vec::new(), lease, verdicts: None, budget })
    }

    pub(super) fn is_complete(&self) -> bool {
        self.explorer.is_complete()
    }

    /// Explores until about `moves` moves are known in all.
    pub(super) fn grow(&mut self, moves: u64) -> Result<(), Halt> {
        while !self.is_complete() && self.explorer.moves_seen < moves {
            self.verdicts = None;
            self.explorer.round(moves - self.explorer.moves_seen, &mut |batch| {
                let len = self.edges.len() + batch.edges.len();
                if len > self.edges.capacity() {
                    let room = len + len / 8;
                    self.lease.resize(room * 2 * size_of::<Edge>())?;
                    self.edges.try_reserve_exact(room - self.edges.len()).map_err(|_| Limit::Memory)?;
                }
                self.nodes.extend(&batch.nodes);
                self.edges.extend(&batch.edges);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Explores until it takes about `bytes`.
    pub(super) fn grow_to_size(&mut self, bytes: u64) -> Result<(), Halt> {
        let for_a_position = (BYTES_FOR_A_POSITION + Index::MEAN_SLOT_BYTES + 8 * self.game.words()) as u64;
        while !self.is_complete()
            && self.explorer.index.len() as u64 * for_a_position + (self.lease.bytes() as u64) < bytes
        {
            self.grow(self.explorer.moves_seen + self.explorer.moves_seen / 8 + 1)?;
        }
        Ok(())
    }

    /// Grows to the end, unless growing `so_far` has failed, and returns all that follows.
    pub(super) fn finish(mut self, so_far: Result<(), Halt>) -> Result<Solution, Halt> {
        match so_far.and_then(|()| self.grow(u64::MAX)) {
            Ok(()) => self.into_solution(None),
            Err(Halt::Limit(limit)) => self.into_solution(Some(limit)),
            Err(fault) => Err(fault),
        }
    }

    /// Whether the graph so far settles the outcome of every start.
    pub(super) fn decides_starts(&mut self) -> Result<bool, Halt> {
        let verdicts = match self.verdicts.take() {
            Some(verdicts) => verdicts,
            None => self.analyse(&self.budget)?,
        };
        let are_decided = verdicts[..self.starts].iter().all(|verdict| verdict.outcome.is_some());
        self.verdicts = Some(verdicts);
        Ok(are_decided)
    }

    /// All that follows from the graph so far. `limit` is what stopped it from growing.
    pub(super) fn into_solution(mut self, limit: Option<Limit>) -> Result<Solution, Halt> {
        let budget = self.budget.or_grace();
        let verdicts = match self.verdicts.take().map_or_else(|| self.analyse(&budget), Ok) {
            Ok(verdicts) => verdicts,
            Err(late) => return Ok(Solution::unknown(Engine::Graph, limit.unwrap_or(late))),
        };
        let limit = limit.or(self.meets_horizon().then_some(Limit::Horizon));
        let is_whole = limit.is_none() && self.is_complete();
        let counts = is_whole.then(|| verdicts.iter().map(|verdict| verdict.outcome).collect());
        Ok(Solution::new(Engine::Graph, AnalysedGraph { index: self.explorer.index, verdicts }, counts, limit))
    }

    /// Whether some move leads beyond the horizon.
    pub(super) fn meets_horizon(&self) -> bool {
        self.edges.contains(&Edge::BEYOND)
    }

    /// The verdict of every position that has a number.
    fn analyse(&self, budget: &Budget) -> Result<Vec<CompactVerdict>, Limit> {
        let index = &self.explorer.index;
        let predecessors = Predecessors::new(&self.nodes, &self.edges, index.len(), budget)?;
        let is_partial = !self.is_complete() || self.meets_horizon();

        // First, as if endless play were always a draw.
        let wins = ForcedBounds::new(&predecessors, &|_| Outcome::Draw, is_partial, budget)?;
        let mut verdicts: Vec<CompactVerdict> = (0..index.len()).map(|id| wins.verdict(id)).collect();

        // Where nobody is known to force a win, the rules may give endless play to one of the players.
        let endless = |id: usize| self.game.endless(index.key(id));
        let is_open =
            |id: usize| matches!(verdicts[id].outcome, None | Some(Outcome::Draw)) && endless(id) != Outcome::Draw;
        let open: Vec<u32> = (0..index.len()).filter(|&id| is_open(id)).map(|id| id as u32).collect();
        if open.is_empty() {
            return Ok(verdicts);
        }

        // That player wins unless the opponent can force a drawn or better ending. Counting drawn endings as the
        // opponent's wins finds where he can.
        let escapes = ForcedBounds::new(&predecessors, &|id| endless(id).flipped(), is_partial, budget)?;
        for id in open {
            let id = id as usize;
            let favoured = endless(id);
            let upset = favoured.flipped();
            verdicts[id].outcome = if !escapes.is_possible(upset, id) {
                Some(favoured)
            } else if escapes.is_sure(upset, id) && !wins.is_possible(upset, id) {
                Some(Outcome::Draw)
            } else {
                None
            };
        }
        Ok(verdicts)
    }
}

/// What can be forced whatever the unexpanded positions hold, and what can be if they hold the best.
struct ForcedBounds {
    sure: Forced,
    /// Nothing for a whole graph, where it is the same as `sure`.
    possible: Option<Forced>,
}

impl ForcedBounds {
    fn new(
        predecessors: &Predecessors,
        draw_is: &dyn Fn(usize) -> Outcome,
        is_partial: bool,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let sure = predecessors.forced(draw_is, false, budget)?;
        let possible = if is_partial { Some(predecessors.forced(draw_is, true, budget)?) } else { None };
        Ok(Self { sure, possible })
    }

    fn possible(&self) -> &Forced {
        self.possible.as_ref().unwrap_or(&self.sure)
    }

    fn is_sure(&self, outcome: Outcome, id: usize) -> bool {
        self.sure.within(outcome, id) != NEVER
    }

    fn is_possible(&self, outcome: Outcome, id: usize) -> bool {
        self.possible().within(outcome, id) != NEVER
    }

    /// What the two bounds agree on.
    fn verdict(&self, id: usize) -> CompactVerdict {
        for outcome in [Outcome::Win, Outcome::Lose] {
            if self.is_sure(outcome, id) {
                let most = self.sure.within(outcome, id);
                let least = self.possible().within(outcome, id);
                let remoteness = if most == least { most } else { NEVER };
                return CompactVerdict { outcome: Some(outcome), remoteness };
            }
        }
        let is_draw = !self.is_possible(Outcome::Win, id) && !self.is_possible(Outcome::Lose, id);
        CompactVerdict { outcome: is_draw.then_some(Outcome::Draw), remoteness: NEVER }
    }
}

/// What is kept of a graph once its moves are dropped.
struct AnalysedGraph {
    index: Index,
    verdicts: Vec<CompactVerdict>,
}

impl Verdicts for AnalysedGraph {
    fn keys(&self) -> &[u64] {
        self.index.keys()
    }

    fn verdict(&self, _: &dyn Game, position: &[u64]) -> Verdict {
        let Some(compact) = self.index.get(position).and_then(|id| self.verdicts.get(id)) else {
            return Verdict::default();
        };
        Verdict {
            outcome: compact.outcome,
            remoteness: (compact.remoteness != NEVER).then_some(compact.remoteness.into()),
        }
    }
}
