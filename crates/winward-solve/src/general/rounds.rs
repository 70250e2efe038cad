//! Finds the outcomes of some starts by letting three engines take turns.
//!
//! Depth-first search does most of the work. It can lose itself in an endless or vast part of the game, and it cannot
//! judge cycles, so a breadth-first graph grows beside it, and so does a search for short wins. The first of them to
//! settle every start gives the answer. If the search can go no further, the graph goes on alone.
//!
//! All three keep every position and use one thread. So a long search of a game like a board game is handed to
//! [`PlainSearch`], which gives it back if it meets a cycle; and that has a try at any game for which the memory runs out.
//!
//! Work is counted in moves looked at rather than in time. The allowance grows fourfold with each round, so what an
//! engine repeats from one round to the next is a bounded share of the whole.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Game, Halt, Limit};

use super::deepening::Deepening;
use super::graph::Graph;
use super::search::{DepthFirst, Progress, Summary};
use super::{Engine, Solution, canonical};
use crate::proof::{Cycles, PlainSearch};

/// The moves that the search may look at in the first round.
const FIRST_ALLOWANCE: u64 = 1 << 13;
/// The factor by which the allowance grows.
const GROWTH: u64 = 4;
/// The search looks at this many moves for each that the graph stores.
const GRAPH_DIVISOR: u64 = 16;
/// The same for each depth of the search for short wins.
const DEEPENING_DIVISOR: u64 = 4;
/// The allowance after which a search is long. It takes some tenths of a second.
const LONG: u64 = 1 << 21;
/// More starts than these share so many positions that keeping them all pays.
const FEW_STARTS: usize = 256;

/// Returns nothing if `most_moves` are not enough. `watch` is told the allowance of each round of the search that
/// leaves a start open.
pub(super) fn solve(
    game: &dyn Game,
    starts: &[u64],
    most_moves: u64,
    budget: &Budget,
    watch: &mut dyn FnMut(u64),
) -> Result<Option<Solution>, Halt> {
    let starts = canonical(game, starts);
    let has_few_starts = most_moves == u64::MAX && starts.len() <= FEW_STARTS * game.words();
    let solution = take_turns(game, &starts, most_moves, has_few_starts, budget, watch)?;
    if has_few_starts && solution.as_ref().is_some_and(|solution| solution.limit() == Some(Limit::Memory)) {
        let known = solution.map(|solution| summary_of(&solution, game, &starts));
        let bounded = with_a_bounded_table(game, &starts, Cycles::Judge, budget)?;
        return Ok(bounded.into_iter().chain(known).reduce(Solution::backed_by));
    }
    Ok(solution)
}

/// What `solution` says of the starts, so that its tables can be freed.
fn summary_of(solution: &Solution, game: &dyn Game, starts: &[u64]) -> Solution {
    let known = starts
        .chunks_exact(game.words())
        .filter_map(|start| Some((start.into(), solution.verdict(game, start).outcome?)));
    Solution::new(solution.engine(), Summary(known.collect()), None, solution.limit())
}

/// Nothing if the game does not suit that search.
fn with_a_bounded_table(
    game: &dyn Game,
    starts: &[u64],
    cycles: Cycles,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    let mut known = FxHashMap::default();
    let mut solve_each = || {
        let mut search = PlainSearch::new(game, cycles, budget)?;
        for start in starts.chunks_exact(game.words()) {
            let (outcome, kept_by) = search.solve(start)?;
            known.insert(start.into(), outcome);
            known.extend(kept_by.map(|(child, outcome)| (child.into(), outcome)));
        }
        Ok(())
    };
    let limit = match solve_each() {
        Ok(()) => None,
        Err(Halt::Limit(Limit::Size | Limit::Horizon | Limit::Memory)) => return Ok(None),
        Err(Halt::Limit(limit)) => Some(limit),
        Err(fault) => return Err(fault),
    };
    Ok(Some(Solution::new(Engine::Search, Summary(known), None, limit)))
}

/// The starts are canonical.
fn take_turns(
    game: &dyn Game,
    starts: &[u64],
    most_moves: u64,
    may_hand_over: bool,
    budget: &Budget,
    watch: &mut dyn FnMut(u64),
) -> Result<Option<Solution>, Halt> {
    let mut search = match DepthFirst::new(game, starts, budget) {
        Ok(search) => search,
        Err(limit) => return Ok(Some(Solution::unknown(Engine::Search, limit))),
    };
    // A helper that meets a limit is dropped, and the search goes on without it.
    let mut graph = Graph::new(game, starts, budget).ok();
    let has_one_start = starts.len() == game.words();
    let mut deepening = has_one_start.then(|| Deepening::new(game, starts));
    let mut moves = FIRST_ALLOWANCE;
    let search_limit = loop {
        moves = moves.min(most_moves);
        match search.run(moves) {
            Ok(Progress::Decided) => return Ok(Some(search.into_solution(None))),
            Ok(Progress::Unfinished) => {}
            Ok(Progress::Undecidable) => break None,
            Err(Halt::Limit(Limit::Memory)) if graph.is_some() => {
                // The graph's memory is better spent on the search.
                graph = None;
                continue;
            }
            Err(Halt::Limit(Limit::Memory)) => break Some(Limit::Memory),
            Err(Halt::Limit(limit)) => return Ok(Some(search.into_solution(Some(limit)))),
            Err(fault) => return Err(fault),
        }
        if let Some(mut growing) = graph.take() {
            match growing.grow(moves / GRAPH_DIVISOR).and_then(|()| growing.decides_starts()) {
                Ok(true) => return growing.into_solution(None).map(Some),
                Ok(false) => graph = Some(growing),
                Err(Halt::Limit(_)) => {}
                Err(fault) => return Err(fault),
            }
        }
        if let Some(short_wins) = &mut deepening {
            match short_wins.run(moves / DEEPENING_DIVISOR, budget) {
                Ok(Some(solution)) => return Ok(Some(solution)),
                Ok(None) => {}
                Err(Halt::Limit(_)) => deepening = None,
                Err(fault) => return Err(fault),
            }
        }
        if moves == most_moves {
            return Ok(None);
        }
        watch(moves);
        if moves == LONG
            && may_hand_over
            && search.is_bushy()
            && let Some(solution) = with_a_bounded_table(game, starts, Cycles::GiveUp, budget)?
        {
            return Ok(Some(solution));
        }
        moves = moves.saturating_mul(GROWTH);
    };

    // The search's table is freed first, to make room for the graph.
    let summary = search.into_summary(search_limit);
    let graph = match graph.map_or_else(|| Graph::new(game, starts, budget), Ok) {
        Ok(graph) => graph,
        Err(limit) => return Ok(Some(summary.with_limit(limit))),
    };
    let solution = finish_with_graph(graph, moves, most_moves)?;
    Ok(solution.map(|solution| solution.backed_by(summary)))
}

/// Grows the graph, from an allowance of `moves` on, until it settles the starts or can grow no more.
fn finish_with_graph(mut graph: Graph, mut moves: u64, most_moves: u64) -> Result<Option<Solution>, Halt> {
    let limit = loop {
        match graph.grow(moves).and_then(|()| Ok(graph.is_complete() || graph.decides_starts()?)) {
            Ok(true) => break None,
            Ok(false) if moves == most_moves => return Ok(None),
            Ok(false) => moves = moves.saturating_mul(GROWTH).min(most_moves),
            Err(Halt::Limit(limit)) => break Some(limit),
            Err(fault) => return Err(fault),
        }
    };
    graph.into_solution(limit).map(Some)
}
