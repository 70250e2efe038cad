//! Engines for any game: draws, cycles, extra turns and unexplored positions included.
//!
//! Starts lie end to end in one slice, and need not be canonical. A limit never makes these functions fail: it leaves
//! positions unknown in the [`Solution`].

mod cycle;
mod deepening;
mod explore;
mod graph;
mod layers;
mod retrograde;
mod score;
mod search;
mod solution;
mod sweep;

use winward_core::{Budget, Game, Halt, Limit};

pub use self::cycle::{Finiteness, finiteness};
use self::deepening::Deepening;
use self::graph::Graph;
pub(crate) use self::layers::solve_on_disk;
use self::search::{Progress, Search};
pub use self::solution::{Counts, Engine, Solution, Verdict};

/// Solves every position that can be reached from `starts`, with the first engine that suits the game.
pub fn solve_all(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Solution, Halt> {
    for engine in [Engine::Layers, Engine::Sweep] {
        if let Some(solution) = solve_with(engine, game, starts, budget)? {
            return Ok(solution);
        }
    }
    solve_graph(game, &canonical(game, starts), budget)
}

/// Solves with one engine, unless it does not suit the game.
pub fn solve_with(engine: Engine, game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Solution>, Halt> {
    let starts = canonical(game, starts);
    let solved = match engine {
        Engine::Layers => layers::solve(game, &starts, budget),
        Engine::Sweep => sweep::solve(game, &starts, budget),
        Engine::Graph => solve_graph(game, &starts, budget).map(Some),
        Engine::Search => Search::new(game, &starts, budget).map_err(Halt::from).and_then(|mut search| {
            Ok((search.run(u64::MAX)? == Progress::Decided).then(|| search.into_solution(None)))
        }),
    };
    match solved {
        Err(Halt::Limit(limit)) => Ok(Some(Solution::unknown(engine, limit))),
        other => other,
    }
}

/// Finds the outcome of each of `starts`, and stops as soon as all are sure. For a start that is won or drawn, the
/// solution also knows a position that a move leads to and that keeps the outcome.
pub fn solve_starts(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Solution, Halt> {
    solve_starts_watched(game, starts, budget, &mut |_| {})
}

/// The same. After each round that leaves some start open, `watch` is told about how many moves were looked at so far.
pub fn solve_starts_watched(
    game: &dyn Game,
    starts: &[u64],
    budget: &Budget,
    watch: &mut dyn FnMut(u64),
) -> Result<Solution, Halt> {
    Ok(search_in_rounds(game, starts, u64::MAX, budget, watch)?.expect("no run looks at 2^64 moves"))
}

/// The same, but gives up after looking at about `most_moves` moves.
pub fn solve_starts_within(
    game: &dyn Game,
    starts: &[u64],
    most_moves: u64,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    search_in_rounds(game, starts, most_moves, budget, &mut |_| {})
}

/// Depth-first search does most of the work. It can lose itself in an endless or vast part of the game, and it cannot
/// judge cycles, so a breadth-first graph grows beside it, at a fraction of the pace, and so does a search for
/// short wins.
fn search_in_rounds(
    game: &dyn Game,
    starts: &[u64],
    most_moves: u64,
    budget: &Budget,
    watch: &mut dyn FnMut(u64),
) -> Result<Option<Solution>, Halt> {
    let starts = canonical(game, starts);
    let mut search = match Search::new(game, &starts, budget) {
        Ok(search) => search,
        Err(limit) => return Ok(Some(Solution::unknown(Engine::Search, limit))),
    };
    let mut graph = Graph::new(game, &starts, budget).ok();
    let mut moves = 1u64 << 13;
    let mut deepening = (starts.len() == game.words()).then(|| Deepening::new(game, &starts));
    let search_limit = loop {
        moves = moves.min(most_moves);
        match search.run(moves) {
            Ok(Progress::Decided) => return Ok(Some(search.into_solution(None))),
            Ok(Progress::Unfinished) => {}
            Ok(Progress::Undecidable) => break None,
            // The graph's memory is better spent on the search.
            Err(Halt::Limit(Limit::Memory)) if graph.take().is_some() => continue,
            Err(Halt::Limit(Limit::Memory)) => break Some(Limit::Memory),
            Err(Halt::Limit(limit)) => return Ok(Some(search.into_solution(Some(limit)))),
            Err(fault) => return Err(fault),
        }
        if let Some(growing) = &mut graph {
            match growing.grow(moves / 16).and_then(|()| growing.decides_starts()) {
                Ok(true) => return graph.map(|graph| graph.into_solution(None)).transpose(),
                Ok(false) => {}
                Err(Halt::Limit(_)) => graph = None,
                Err(fault) => return Err(fault),
            }
        }
        match deepening.as_mut().map(|deepening| deepening.run(moves / 4, budget)) {
            Some(Ok(Some(solution))) => return Ok(Some(solution)),
            Some(Err(Halt::Limit(_))) => deepening = None,
            Some(Err(fault)) => return Err(fault),
            _ => {}
        }
        if moves == most_moves {
            return Ok(None);
        }
        watch(moves);
        moves = moves.saturating_mul(4);
    };
    let known = search.into_summary(search_limit);
    let mut graph = match graph.map_or_else(|| Graph::new(game, &starts, budget), Ok) {
        Ok(graph) => graph,
        Err(limit) => return Ok(Some(known.with_limit(limit))),
    };
    let limit = loop {
        match graph.grow(moves).and_then(|()| Ok(graph.is_complete() || graph.decides_starts()?)) {
            Ok(true) => break None,
            Ok(false) if moves == most_moves => return Ok(None),
            Ok(false) => moves = moves.saturating_mul(4).min(most_moves),
            Err(Halt::Limit(limit)) => break Some(limit),
            Err(fault) => return Err(fault),
        }
    };
    Ok(Some(graph.into_solution(limit)?.backed_by(known)))
}

fn canonical(game: &dyn Game, starts: &[u64]) -> Vec<u64> {
    let mut starts = starts.to_vec();
    game.canonical_each(&mut starts);
    starts
}

fn solve_graph(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Solution, Halt> {
    let mut graph = match Graph::new(game, starts, budget) {
        Ok(graph) => graph,
        Err(limit) => return Ok(Solution::unknown(Engine::Graph, limit)),
    };
    match graph.grow(u64::MAX) {
        Ok(()) => graph.into_solution(None),
        Err(Halt::Limit(limit)) => graph.into_solution(Some(limit)),
        Err(fault) => Err(fault),
    }
}
