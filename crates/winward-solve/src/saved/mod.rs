//! Strong solves that are kept in a folder as they go.
//!
//! [`winward_tiers`] saves a tier at a time, and resumes from the last whole one. A game that it declines is solved in memory, and
//! then saved as one tier. A finished solve of version 1 is read as it is, and an unfinished one is converted.

mod version_1;

use winward_core::{Budget, Counts, Game, Halt, Limit};
use winward_store::Folder;
use winward_tiers::{Crew, Listing, Scale, Solved, Task, outcome_value};

use self::version_1::Layers;
use crate::general::{self, Engine};
use crate::points::{Margins, Stop, Table};

/// A finished solve, which is read from disk a block at a time.
pub struct Saved(Format);

enum Format {
    Version1(Layers),
    Version2(Box<Solved>),
}

/// Positions in memory, with a way to the value of each by its place.
struct InMemory<'a> {
    keys: &'a [u64],
    words: usize,
    value: &'a dyn Fn(usize) -> i64,
}

impl Saved {
    /// The finished solve of `game` in `folder`, if there is one.
    pub fn open(folder: &Folder, game: &dyn Game, budget: &Budget) -> Result<Option<Self>, Halt> {
        Ok(match Solved::open(folder, game, budget)? {
            Some(solved) => Some(Self(Format::Version2(solved.into()))),
            None => Layers::finished(folder, game.words())?.map(|layers| Self(Format::Version1(layers))),
        })
    }

    /// Solves all that can be reached from `starts`, which are canonical, going on from what `folder` holds of that.
    pub fn solve(
        game: &dyn Game,
        starts: &[u64],
        scale: Scale,
        folder: &Folder,
        crew: Option<Crew<'_>>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let task = Task::saved(game, starts, scale, budget);
        version_1::convert(&task, folder)?;
        let solved = match (task.solve_in(folder, crew)?, scale) {
            (Some(solved), _) => solved,
            (None, Scale::Outcomes) => save_outcomes(&task, folder)?,
            (None, Scale::Margins) => save_margins(&task, folder)?,
        };
        Ok(Self(Format::Version2(solved.into())))
    }

    /// Removes the files of a solve.
    pub fn discard(folder: &Folder) -> Result<(), Halt> {
        version_1::discard(folder)?;
        winward_tiers::discard(folder)
    }

    /// The outcomes of all its positions.
    pub fn counts(&self) -> Counts {
        match &self.0 {
            Format::Version1(layers) => layers.counts,
            Format::Version2(solved) => solved.counts(),
        }
    }

    /// Compares every checksum.
    pub fn check(&self, game: &dyn Game, budget: &Budget) -> Result<(), Halt> {
        match &self.0 {
            Format::Version1(layers) => layers.check(budget),
            Format::Version2(solved) => solved.check(game, budget),
        }
    }

    /// The value of a canonical position, on the scale of the solve, if that reached it.
    pub fn value(&self, game: &dyn Game, position: &[u64], budget: &Budget) -> Result<Option<i64>, Halt> {
        match &self.0 {
            Format::Version1(layers) => layers.value(position, budget),
            Format::Version2(solved) => solved.value(game, position, budget),
        }
    }
}

fn save_outcomes(task: &Task<'_>, folder: &Folder) -> Result<Solved, Halt> {
    let Task { game, starts, budget, .. } = *task;
    let solution = match general::solve_with(Engine::Sweep, game, starts, budget)? {
        Some(solution) => solution,
        None => general::solve_with(Engine::Graph, game, starts, budget)?.expect("the graph suits any game"),
    };
    solution.counts().ok_or(solution.limit().unwrap_or(Limit::Horizon))?;
    let (keys, words) = (solution.keys(), game.words());
    let value = |at: usize| {
        let verdict = solution.verdict(game, &keys[at * words..][..words]);
        outcome_value(verdict.outcome.expect("every position is solved"), verdict.remoteness)
    };
    task.save(&InMemory { keys, words, value: &value }, folder)
}

fn save_margins(task: &Task<'_>, folder: &Folder) -> Result<Solved, Stop> {
    let words = task.game.words();
    let mut table = Table::new(task.game, &[], task.budget)?;
    for start in task.starts.chunks_exact(words) {
        table.margin(start)?;
    }
    let (keys, margins) = table.entries();
    Ok(task.save(&InMemory { keys, words, value: &|at| margins[at] }, folder)?)
}

impl InMemory<'_> {
    const POSITIONS_IN_A_PART: usize = 1 << 15;

    fn places(&self, part: usize) -> std::ops::Range<usize> {
        part * Self::POSITIONS_IN_A_PART..((part + 1) * Self::POSITIONS_IN_A_PART).min(self.keys.len() / self.words)
    }
}

impl Listing for InMemory<'_> {
    fn parts(&self) -> usize {
        (self.keys.len() / self.words).div_ceil(Self::POSITIONS_IN_A_PART)
    }

    fn keys(&self, part: usize) -> Result<Vec<u64>, Halt> {
        let places = self.places(part);
        Ok(self.keys[places.start * self.words..places.end * self.words].to_vec())
    }

    fn is_solved(&self) -> bool {
        true
    }

    fn values(&self, part: usize) -> Result<Vec<i64>, Halt> {
        Ok(self.places(part).map(self.value).collect())
    }
}
