//! Engines for any game: draws, cycles, extra turns and unexplored positions included.
//!
//! | engine | suits | keeps |
//! |---|---|---|
//! | `layers` | games in which each move leads from one height to the next | a key and a byte for each position |
//! | `sweep` | games in which each move lowers the height | an index of the positions, and their scores |
//! | `graph` | any game | the positions and their moves |
//! | `search` | a few starts whose outcomes rest on no cycle | bounds for the positions that it meets |
//!
//! [`solve_all`] takes the first of the three that suits. [`solve_starts`] runs the search and the graph side by side.
//!
//! Starts lie end to end in one slice, and need not be canonical. A limit never makes these functions fail: it leaves
//! positions unknown in the [`Solution`].

mod cycle;
mod deepening;
mod explore;
mod graph;
mod layers;
mod retrograde;
mod rounds;
mod score;
mod search;
mod solution;
mod sweep;

use winward_core::{Budget, Game, Halt, Moves, Outcome};

pub use self::cycle::{Finiteness, finiteness};
use self::graph::Graph;
pub(crate) use self::layers::solve_on_disk;
use self::search::{DepthFirst, Progress};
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
        Engine::Search => solve_depth_first(game, &starts, budget),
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
    Ok(rounds::solve(game, starts, u64::MAX, budget, watch)?.expect("no run looks at 2^64 moves"))
}

/// The same, but gives up after looking at about `most_moves` moves.
pub fn solve_starts_within(
    game: &dyn Game,
    starts: &[u64],
    most_moves: u64,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    rounds::solve(game, starts, most_moves, budget, &mut |_| {})
}

/// Fills `moves` with those of `position`, and returns its outcome if play is over. A player with no move has lost.
#[inline(always)]
fn expand_or_end(game: &dyn Game, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
    moves.clear();
    Ok(match game.expand(position, moves)? {
        None if moves.is_empty() => Some(Outcome::Lose),
        ending => ending,
    })
}

fn canonical(game: &dyn Game, starts: &[u64]) -> Vec<u64> {
    let mut starts = starts.to_vec();
    game.canonical_each(&mut starts);
    starts
}

/// Returns nothing if some start rests on a cycle or on the horizon.
fn solve_depth_first(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Solution>, Halt> {
    let mut search = DepthFirst::new(game, starts, budget)?;
    let is_decided = search.run(u64::MAX)? == Progress::Decided;
    Ok(is_decided.then(|| search.into_solution(None)))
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
