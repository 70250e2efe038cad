//! When a game goes to [`winward_tiers`], and what that finds as a [`Solution`].

use winward_core::{Budget, Game, Halt};
use winward_tiers::{Fit, Guess, Scale, Solved, Task};

use super::solution::Verdicts;
use super::{Engine, Solution, Verdict};

/// Moves that lower the height by more amounts than these would have each position listed from too many tiers.
const FEW_STEPS: usize = 8;
/// A game with one long line of play costs a few milliseconds before it is left to the sweep.
const BRIEF: u64 = 128;
/// A game that is known to be large may begin slowly.
const LONG: u64 = 4096;

impl Verdicts for Solved {
    fn verdict(&self, game: &dyn Game, position: &[u64]) -> Verdict {
        self.value_in_memory(game, position).map(Verdict::of_value).unwrap_or_default()
    }
}

fn solution(solved: Solved) -> Solution {
    let (engine, counts) = (if solved.has_cycles() { Engine::Tiers } else { Engine::Layers }, solved.counts());
    Solution::new(engine, solved, Some(counts), None)
}

/// The values of all that `starts` lead to, which are canonical, if `guess` says that the game falls into layers.
pub fn solve_in_layers(
    game: &dyn Game,
    starts: &[u64],
    scale: Scale,
    guess: &mut Guess,
    budget: &Budget,
) -> Result<Option<Solved>, Halt> {
    if !guess.height().is_strict() || guess.steps() > FEW_STEPS {
        return Ok(None);
    }
    Task::new(game, starts, scale, BRIEF, budget).solve(guess)
}

pub(super) fn solve_acyclic(
    game: &dyn Game,
    starts: &[u64],
    guess: &mut Guess,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    Ok(solve_in_layers(game, starts, Scale::Outcomes, guess, budget)?.map(solution))
}

/// How well a game that is known to be large suits.
pub(super) fn fit(game: &dyn Game, starts: &[u64], guess: &mut Guess, budget: &Budget) -> Result<Option<Fit>, Halt> {
    guess.deepen(game, starts)?;
    Task::new(game, starts, Scale::Outcomes, LONG, budget).fit(guess)
}

pub(super) fn solve_patiently(
    game: &dyn Game,
    starts: &[u64],
    guess: &mut Guess,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    Ok(Task::new(game, starts, Scale::Outcomes, LONG, budget).solve(guess)?.map(solution))
}
