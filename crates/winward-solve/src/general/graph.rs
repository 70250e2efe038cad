//! The stored graph of a game, whole or in part, and what follows from it.

use winward_core::{Budget, Game, Halt, Lease, Limit, Outcome};

use super::explore::{Edge, Explorer};
use super::retrograde::{Forced, NEVER, Predecessors};
use super::solution::Verdicts;
use super::{Engine, Solution, Verdict};
use crate::index::Index;

/// A position's ending and degree, its start among the predecessors, a pass's counter and queue, and its verdict with
/// three passes' results at a time.
const BYTES_FOR_A_POSITION: usize = 8 + 8 + 4 + 8 + 8 + 2 * 8;

pub(super) struct Graph<'g> {
    game: &'g dyn Game,
    explorer: Explorer<'g>,
    /// The starts have the first numbers.
    starts: usize,
    nodes: Vec<(Option<Outcome>, u32)>,
    edges: Vec<Edge>,
    /// For the edges in both directions.
    lease: Lease,
    /// The analysis of the graph as it is now, if it was made.
    verdicts: Option<Vec<Compact>>,
    budget: Budget,
}

#[derive(Clone, Copy)]
struct Compact {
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

    /// Whether the graph so far settles the outcome of every start.
    pub(super) fn decides_starts(&mut self) -> Result<bool, Halt> {
        let verdicts = self.verdicts.take().map_or_else(|| self.analyse(&self.budget), Ok)?;
        Ok(self.verdicts.insert(verdicts)[..self.starts].iter().all(|verdict| verdict.outcome.is_some()))
    }

    /// All that follows from the graph so far. `limit` is what stopped it from growing.
    pub(super) fn into_solution(mut self, limit: Option<Limit>) -> Result<Solution, Halt> {
        let budget = self.budget.or_grace();
        let verdicts = match self.verdicts.take().map_or_else(|| self.analyse(&budget), Ok) {
            Ok(verdicts) => verdicts,
            Err(late) => return Ok(Solution::unknown(Engine::Graph, limit.unwrap_or(late))),
        };
        let limit = limit.or(self.edges.contains(&Edge::BEYOND).then_some(Limit::Horizon));
        let counts =
            (limit.is_none() && self.is_complete()).then(|| verdicts.iter().map(|verdict| verdict.outcome).collect());
        Ok(Solution::new(Engine::Graph, Table { index: self.explorer.index, verdicts }, counts, limit))
    }

    /// Works backwards from the endings. A position that was not expanded may hold anything, so each pass is made
    /// twice: once taking such positions for nothing, which gives what is sure, and once taking them for won and for
    /// lost alike, which gives what is possible.
    fn analyse(&self, budget: &Budget) -> Result<Vec<Compact>, Limit> {
        let index = &self.explorer.index;
        let backwards = Predecessors::new(&self.nodes, &self.edges, index.len(), budget)?;
        let is_partial = !self.is_complete() || self.edges.contains(&Edge::BEYOND);
        let endless = |id: usize| self.game.endless(index.key(id));
        let passes = |draw_is: &dyn Fn(usize) -> Outcome| -> Result<(Forced, Option<Forced>), Limit> {
            let pass = |assume| backwards.forced(draw_is, assume, budget);
            Ok((pass(false)?, is_partial.then(|| pass(true)).transpose()?))
        };
        let (sure, possible) = passes(&|_| Outcome::Draw)?;
        let possible = possible.as_ref().unwrap_or(&sure);
        let mut verdicts: Vec<Compact> = (0..index.len())
            .map(|id| {
                match [Outcome::Win, Outcome::Lose].into_iter().find(|&outcome| sure.within(outcome, id) != NEVER) {
                    Some(outcome) => {
                        let most = sure.within(outcome, id);
                        let least = possible.within(outcome, id);
                        Compact { outcome: Some(outcome), remoteness: if most == least { most } else { NEVER } }
                    }
                    None => {
                        let is_draw =
                            possible.within(Outcome::Win, id) == NEVER && possible.within(Outcome::Lose, id) == NEVER;
                        Compact { outcome: is_draw.then_some(Outcome::Draw), remoteness: NEVER }
                    }
                }
            })
            .collect();
        let open =
            |id: &usize| matches!(verdicts[*id].outcome, None | Some(Outcome::Draw)) && endless(*id) != Outcome::Draw;
        let open: Vec<u32> = (0..index.len()).filter(open).map(|id| id as u32).collect();
        if !open.is_empty() {
            // The player whom endless play favours wins unless the opponent can force a drawn or better ending.
            let (surely_ends, possibly_ends) = passes(&|id| endless(id).flipped())?;
            for id in open.into_iter().map(|id| id as usize) {
                let upset = endless(id).flipped();
                verdicts[id].outcome = if possibly_ends.as_ref().unwrap_or(&surely_ends).within(upset, id) == NEVER {
                    Some(endless(id))
                } else {
                    (surely_ends.within(upset, id) != NEVER && possible.within(upset, id) == NEVER)
                        .then_some(Outcome::Draw)
                };
            }
        }
        Ok(verdicts)
    }
}

struct Table {
    index: Index,
    verdicts: Vec<Compact>,
}

impl Verdicts for Table {
    fn keys(&self) -> &[u64] {
        self.index.keys()
    }

    fn verdict(&self, position: &[u64]) -> Verdict {
        let Some(compact) = self.index.get(position).and_then(|id| self.verdicts.get(id)) else {
            return Verdict::default();
        };
        Verdict {
            outcome: compact.outcome,
            remoteness: (compact.remoteness != NEVER).then_some(compact.remoteness.into()),
        }
    }
}
