//! Solves positions in order of height, lowest first.
//!
//! The positions are listed, sorted by height, and scored a level at a time. If every move lowers the height, all the
//! children of a level are scored before it. That is checked rather than trusted: a child with no score makes the
//! engine decline the game.
//!
//! Moves are found again rather than stored, so each position is expanded twice, and costs its place in the index and
//! 20 bytes. Unlike the layered solve, it suits any number of heights, and moves that lower them by many amounts.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use winward_core::{Budget, Game, Halt, Moves, Step};
use winward_tiers::Height;

use super::explore::{Edge, Explorer};
use super::score;
use super::solution::Verdicts;
use super::{Engine, Solution, Verdict};
use crate::index::Index;

/// The one value that lies outside the scale.
const UNSOLVED: i32 = i32::MIN;

/// A score for each position of the index.
struct ScoreTable {
    index: Index,
    scores: Vec<AtomicI32>,
}

/// Returns nothing if some move does not lower the height, or leaves the horizon.
pub(super) fn solve(
    game: &dyn Game,
    starts: &[u64],
    height: &Height,
    budget: &Budget,
) -> Result<Option<Solution>, Halt> {
    if !height.is_strict() {
        return Ok(None);
    }
    let Some(explorer) = list_positions(game, starts, budget)? else { return Ok(None) };
    // A job holds about 2^14 moves.
    let job_size = ((1 << 14) * explorer.expanded as u64 / (explorer.moves_seen + 1)).clamp(1, 1 << 12) as usize;
    let index = explorer.index;
    let mut order: Vec<(i64, u32)> = (0..index.len()).map(|id| (height.of(game, index.key(id)), id as u32)).collect();
    budget.check()?;
    order.sort_unstable();
    let table = ScoreTable { scores: order.iter().map(|_| AtomicI32::new(UNSOLVED)).collect(), index };
    let mut workers: Vec<Moves> = (0..budget.threads()).map(|_| Moves::new(game.words())).collect();
    let mut solved = 0;
    for level in order.chunk_by(|a, b| a.0 == b.0) {
        let scores = budget.pool().try_map_with(&mut workers, level.len().div_ceil(job_size), |moves, job| {
            // Levels may be tiny, so those of one job check only once for each job's worth of positions.
            if level.len() > job_size || solved / job_size != (solved + level.len()) / job_size {
                budget.check()?;
                budget.report("positions solved", (solved + job * job_size) as u64, Some(order.len() as u64));
            }
            let members = level[job * job_size..].iter().take(job_size);
            members.map(|&(_, id)| table.score(game, id as usize, moves)).collect::<Result<Option<Vec<i32>>, Halt>>()
        })?;
        // Scores are published only now, so that a move within a level fails on any number of threads.
        let Some(scores) = scores.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        for (&(_, id), &score) in level.iter().zip(scores.iter().flatten()) {
            table.scores[id as usize].store(score, Relaxed);
        }
        solved += level.len();
    }
    let counts = table.scores.iter().map(|score| score::verdict(score.load(Relaxed)).outcome).collect();
    Ok(Some(Solution::new(Engine::Sweep, table, Some(counts), None)))
}

/// Lists all that can be reached from `starts`, unless some move leaves the horizon.
fn list_positions<'g>(game: &'g dyn Game, starts: &[u64], budget: &Budget) -> Result<Option<Explorer<'g>>, Halt> {
    let mut explorer = Explorer::new(game, starts, size_of::<(i64, u32)>() + size_of::<i32>(), budget)?;
    while !explorer.is_complete() {
        let mut is_cut_off = false;
        explorer.round(u64::MAX, &mut |batch| {
            is_cut_off |= batch.edges.contains(&Edge::BEYOND);
            Ok(())
        })?;
        if is_cut_off {
            return Ok(None);
        }
    }
    Ok(Some(explorer))
}

impl ScoreTable {
    /// The score of a position, if those of all its children are known.
    fn score(&self, game: &dyn Game, id: usize, moves: &mut Moves) -> Result<Option<i32>, Halt> {
        moves.clear();
        if let Some(ending) = game.expand(self.index.key(id), moves)? {
            return Ok(Some(score::ending(ending)));
        }
        game.canonical_each(moves.children_mut());
        self.index.prefetch(moves.children());
        let mut best = score::STUCK;
        for (child, step) in moves.iter() {
            let Some(child) = self.index.get(child) else { return Ok(None) };
            let score = self.scores[child].load(Relaxed);
            if score == UNSOLVED {
                return Ok(None);
            }
            best = best.max(score::through(score, step == Step::Again));
        }
        Ok(Some(best))
    }
}

impl Verdicts for ScoreTable {
    fn keys(&self) -> &[u64] {
        self.index.keys()
    }

    fn verdict(&self, _: &dyn Game, position: &[u64]) -> Verdict {
        self.index.get(position).map(|id| score::verdict(self.scores[id].load(Relaxed))).unwrap_or_default()
    }
}
