//! Engines for any game: draws, cycles, extra turns and unexplored positions included.
//!
//! | engine | suits | keeps |
//! |---|---|---|
//! | `layers` | games in which each move lowers some height, by one of a few steps | a byte or two for each position |
//! | `tiers` | large games with cycles, as `cyclic` decides | the same, and five more for each position of one tier |
//! | `sweep` | games in which each move lowers the height | an index of the positions, and their scores |
//! | `graph` | any game | the positions and their moves |
//! | `search` | a few starts whose outcomes rest on no cycle | bounds for the positions that it meets |
//!
//! The first two are [`winward_tiers`]. [`solve_all`] takes the first of the four that suits. [`solve_starts`] runs the search and the graph side by side.
//!
//! Starts lie end to end in one slice, and need not be canonical. A limit never makes these functions fail: it leaves
//! positions unknown in the [`Solution`].

mod cycle;
mod cyclic;
mod deepening;
mod explore;
mod graph;
mod retrograde;
mod rounds;
mod score;
mod search;
mod solution;
mod sweep;
mod tiers;

use winward_core::{Budget, Game, Halt, Moves, Outcome};
use winward_tiers::Guess;

pub use self::cycle::{Finiteness, finiteness};
use self::graph::Graph;
use self::search::{DepthFirst, Progress};
pub use self::solution::{Counts, Engine, Solution, Verdict};
pub use self::tiers::solve_in_layers;

/// Solves every position that can be reached from `starts`, with the first engine that suits the game.
pub fn solve_all(game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Solution, Halt> {
    let starts = canonical(game, starts);
    let solve = || {
        let mut guess = Guess::new(game, &starts)?;
        if let Some(solution) = tiers::solve_acyclic(game, &starts, &mut guess, budget)? {
            return Ok(solution);
        }
        match sweep::solve(game, &starts, &guess.height(), budget) {
            Ok(Some(solution)) => Ok(solution),
            Ok(None) => unless_limited(Engine::Graph, cyclic::solve(game, &starts, guess, budget)),
            Err(halt) => unless_limited(Engine::Sweep, Err(halt)),
        }
    };
    unless_limited(Engine::Layers, solve())
}

/// Solves with one engine, unless it does not suit the game. `Layers` and `Tiers` are one engine.
pub fn solve_with(engine: Engine, game: &dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Solution>, Halt> {
    let starts = canonical(game, starts);
    let solve = || match engine {
        Engine::Layers | Engine::Tiers => {
            tiers::solve_patiently(game, &starts, &mut Guess::new(game, &starts)?, budget)
        }
        Engine::Sweep => sweep::solve(game, &starts, &Guess::new(game, &starts)?.height(), budget),
        Engine::Graph => Graph::new(game, &starts, budget)?.finish(Ok(())).map(Some),
        Engine::Search => solve_depth_first(game, &starts, budget),
    };
    solve().transpose().map(|solved| unless_limited(engine, solved)).transpose()
}

fn unless_limited(engine: Engine, solved: Result<Solution, Halt>) -> Result<Solution, Halt> {
    if let Err(Halt::Limit(limit)) = solved { Ok(Solution::unknown(engine, limit)) } else { solved }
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
