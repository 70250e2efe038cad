//! Finds the outcomes of some starts by letting three engines take turns.
//!
//! Depth-first search does most of the work. It can lose itself in an endless or vast part of the game, and it cannot
//! judge cycles, so a breadth-first graph grows beside it, and so does a search for short wins. The first of them to
//! settle every start gives the answer. If the search can go no further, the graph goes on alone.
//!
//! Work is counted in moves looked at rather than in time. The allowance grows fourfold with each round, so what an
//! engine repeats from one round to the next is a bounded share of the whole.

use winward_core::{Budget, Game, Halt, Limit};

use super::deepening::Deepening;
use super::graph::Graph;
use super::search::{DepthFirst, Progress};
use super::{Engine, Solution, canonical};

/// The moves that the search may look at in the first round.
const FIRST_ALLOWANCE: u64 = 1 << 13;
/// The factor by which the allowance grows.
const GROWTH: u64 = 4;
/// The search looks at this many moves for each that the graph stores.
const GRAPH_DIVISOR: u64 = 16;
/// The same for each depth of the search for short wins.
const DEEPENING_DIVISOR: u64 = 4;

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
    let mut search = match DepthFirst::new(game, &starts, budget) {
        Ok(search) => search,
        Err(limit) => return Ok(Some(Solution::unknown(Engine::Search, limit))),
    };
    // A helper that meets a limit is dropped, and the search goes on without it.
    let mut graph = Graph::new(game, &starts, budget).ok();
    let has_one_start = starts.len() == game.words();
    let mut deepening = has_one_start.then(|| Deepening::new(game, &starts));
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
        moves = moves.saturating_mul(GROWTH);
    };

    // The search's table is freed first, to make room for the graph.
    let summary = search.into_summary(search_limit);
    let graph = match graph.map_or_else(|| Graph::new(game, &starts, budget), Ok) {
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
