//! Chooses between the graph and the tiers, for a game that may have cycles.
//!
//! The graph finds each position's moves once and stores them. The tiers find them two or three times, in a fraction of the memory.
//! So the graph begins, and hands over once the game proves large: at once if its pages are full, which makes the tiers the faster
//! too, and otherwise when the graph grows costly. If the tiers then meet a limit, what the graph knew of the starts still holds.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Game, Halt, Limit, Moves};
use winward_tiers::{Fit, Guess};

use super::graph::Graph;
use super::solution::Verdicts;
use super::{Engine, Solution, Verdict, expand_or_end, tiers};

/// The moves that the graph stores before a game counts as large.
const SMALL: u64 = 1 << 20;
/// The bytes at which the graph hands over a game whose pages are nearly empty.
const COSTLY: u64 = 512 << 20;

/// What a part of the graph has shown of the starts and their children.
struct Nearby(FxHashMap<Box<[u64]>, Verdict>);

impl Verdicts for Nearby {
    fn verdict(&self, _: &dyn Game, position: &[u64]) -> Verdict {
        self.0.get(position).copied().unwrap_or_default()
    }
}

pub(super) fn solve(game: &dyn Game, starts: &[u64], mut guess: Guess, budget: &Budget) -> Result<Solution, Halt> {
    let mut graph = Graph::new(game, starts, budget)?;
    // Under a tight limit the graph must leave room for the pilot.
    let opened = graph.grow(SMALL.min(budget.memory_left() as u64 / 256));
    if opened.is_err() || graph.is_complete() || graph.meets_horizon() {
        return graph.finish(opened);
    }
    let size = match tiers::fit(game, starts, &mut guess, budget) {
        Ok(Some(Fit::Dense)) => 0,
        Ok(Some(Fit::Sparse)) => COSTLY,
        Ok(Some(Fit::Poor)) => u64::MAX,
        Ok(None) | Err(Halt::Limit(Limit::Memory)) => return graph.finish(Ok(())),
        Err(halt) => return graph.finish(Err(halt)),
    };
    let has_room = match graph.grow_to_size(size) {
        Ok(()) if !graph.is_complete() => true,
        Err(Halt::Limit(Limit::Memory)) if !graph.meets_horizon() => false,
        grown => return graph.finish(grown),
    };
    let known = nearby(&graph.into_solution(Some(Limit::Memory))?, game, starts)?;
    match tiers::solve_patiently(game, starts, &mut guess, budget) {
        Ok(Some(solution)) => Ok(solution),
        Ok(None) | Err(Halt::Limit(Limit::Memory)) if has_room => Graph::new(game, starts, budget)?.finish(Ok(())),
        Ok(None) => Ok(known),
        Err(Halt::Limit(limit)) => Ok(known.with_limit(limit)),
        Err(fault) => Err(fault),
    }
}

/// What `partial` says of the starts and their children, so that its tables can be freed.
fn nearby(partial: &Solution, game: &dyn Game, starts: &[u64]) -> Result<Solution, Halt> {
    let (mut known, mut moves) = (FxHashMap::default(), Moves::new(game.words()));
    for start in starts.chunks_exact(game.words()) {
        let verdict = partial.verdict(game, start);
        if verdict.outcome.is_some() && expand_or_end(game, start, &mut moves)?.is_none() {
            game.canonical_each(moves.children_mut());
            known.extend(moves.iter().map(|(child, _)| (child.into(), partial.verdict(game, child))));
        }
        known.insert(start.into(), verdict);
    }
    Ok(Solution::new(Engine::Graph, Nearby(known), None, partial.limit()))
}
