//! Looks for a short win by iterative deepening, with each first move on a thread of its own.
//!
//! In a wide game a depth-first search drowns in the first line that it tries. This one tries wins in one first, and
//! then whatever move last succeeded at the same depth, so that threats and their answers come early.
//!
//! The player to move at the start is the *attacker*. A line counts for her only if it reaches an ending that she wins
//! within the depth, so a win that is found is sure, and a failure proves nothing. Time is exponential in the depth but
//! capped by the caller's allowance of moves. Memory is one capped table for each thread.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Game, Halt, Moves, Outcome, Step};

use super::solution::Verdicts;
use super::{Engine, Solution, Verdict, expand_or_end};

/// The longest win that is looked for, in moves of both players. The search nests that deep.
const DEEPEST: u8 = 15;
/// The most entries in one search's table. A full table takes no more, and drops none.
const MOST_REMEMBERED: usize = 1 << 16;

pub(super) struct Deepening<'g> {
    game: &'g dyn Game,
    start: &'g [u64],
    /// No win is shorter than this.
    depth: u8,
}

/// The start, and the position after its winning move, with their outcomes.
struct ShortWin([(Vec<u64>, Outcome); 2]);

impl Verdicts for ShortWin {
    fn verdict(&self, _: &dyn Game, position: &[u64]) -> Verdict {
        let known = self.0.iter().find(|(key, _)| key == position);
        Verdict { outcome: known.map(|&(_, outcome)| outcome), remoteness: None }
    }
}

impl<'g> Deepening<'g> {
    pub(super) fn new(game: &'g dyn Game, start: &'g [u64]) -> Self {
        Self { game, start, depth: 1 }
    }

    /// Goes deeper for as long as each depth takes about `most_moves` moves at most.
    pub(super) fn run(&mut self, most_moves: u64, budget: &Budget) -> Result<Option<Solution>, Halt> {
        let mut first = Moves::new(self.game.words());
        if self.game.expand(self.start, &mut first)?.is_some() {
            return Ok(None);
        }
        self.game.canonical_each(first.children_mut());
        let first: Vec<(&[u64], Step)> = first.iter().filter(|(_, step)| *step != Step::Beyond).collect();
        let threads = if most_moves < 1 << 18 { 1 } else { budget.threads() };
        let _lease =
            budget.lease(threads * most_moves.min(MOST_REMEMBERED as u64) as usize * (64 + 8 * self.game.words()))?;
        // A game may keep megabytes of scratch space in a list of moves, so each thread's lists serve all of its searches.
        let mut spare_lists: Vec<Vec<Moves>> = (0..threads).map(|_| Vec::new()).collect();
        while self.depth <= DEEPEST {
            // Each move has its own table and its own share of the work, so threads do not change what is found.
            let wins = budget.pool().try_map_with(&mut spare_lists, first.len(), |spare, at| {
                let (child, step) = first[at];
                let mut search =
                    BoundedSearch::new(self.game, self.depth, most_moves / first.len() as u64, spare, budget);
                search.is_won(child, step == Step::Again, self.depth - 1)
            })?;
            if let Some(at) = wins.iter().position(|&wins| wins == Some(true)) {
                let (child, step) = first[at];
                let before = (self.start.to_vec(), Outcome::Win);
                let after = (child.to_vec(), step.for_mover(Outcome::Win));
                return Ok(Some(Solution::new(Engine::Search, ShortWin([before, after]), None, None)));
            }
            if wins.contains(&None) {
                // Some move ran out of work, so the next call tries this depth again.
                break;
            }
            self.depth += 2;
        }
        Ok(None)
    }
}

/// What the table of a search answers: whether the attacker wins from here within `depth` moves.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    position: Box<[u64]>,
    attacker_moves: bool,
    depth: u8,
}

/// The search below one first move, to a fixed depth.
struct BoundedSearch<'a> {
    game: &'a dyn Game,
    /// For each depth that is left, the bits that the last decisive move changed.
    killers: Vec<Vec<u64>>,
    /// Lists of moves that no level of the recursion is using.
    spare: &'a mut Vec<Moves>,
    table: FxHashMap<Question, bool>,
    moves_left: u64,
    budget: &'a Budget,
}

impl<'a> BoundedSearch<'a> {
    fn new(game: &'a dyn Game, depth: u8, moves_left: u64, spare: &'a mut Vec<Moves>, budget: &'a Budget) -> Self {
        Self { game, killers: vec![Vec::new(); depth.into()], spare, table: FxHashMap::default(), moves_left, budget }
    }

    /// Whether the attacker wins within `depth` moves; nothing once the work is spent.
    fn is_won(&mut self, position: &[u64], attacker_moves: bool, depth: u8) -> Result<Option<bool>, Halt> {
        // The last two levels are the most numerous and the cheapest to search again, so they are not remembered.
        let key = (depth > 1).then(|| Question { position: position.into(), attacker_moves, depth });
        if let Some(&known) = key.as_ref().and_then(|key| self.table.get(key)) {
            return Ok(Some(known));
        }
        let mut moves = self.spare.pop().unwrap_or_else(|| Moves::new(self.game.words()));
        let is_won = match expand_or_end(self.game, position, &mut moves)? {
            Some(outcome) => Some(outcome == if attacker_moves { Outcome::Win } else { Outcome::Lose }),
            None if depth == 0 => Some(false),
            None => self.by_moves(position, &moves, attacker_moves, depth)?,
        };
        self.moves_left = self.moves_left.saturating_sub(moves.len() as u64 / 4 + 1);
        self.spare.push(moves);
        if self.table.len() < MOST_REMEMBERED
            && let Some(key) = key
            && let Some(is_won) = is_won
        {
            self.table.insert(key, is_won);
        }
        Ok(is_won)
    }

    /// The same for a position that has `moves`. The attacker needs one that wins, and the defender one that does not.
    fn by_moves(
        &mut self,
        position: &[u64],
        moves: &Moves,
        attacker_moves: bool,
        depth: u8,
    ) -> Result<Option<bool>, Halt> {
        self.budget.check()?;
        // A move is recognised in another position by the bits that it changes.
        let change = |at: usize| moves.child(at).iter().zip(position).map(|(new, old)| new ^ old);
        let killer = (0..moves.len()).find(|&at| change(at).eq(self.killers[usize::from(depth)].iter().copied()));
        // The attacker tries every move for a win at once before she tries any in depth.
        let passes: &[u8] = if attacker_moves && depth > 1 { &[0, depth - 1] } else { &[depth - 1] };
        for &depth_left in passes {
            let others = (0..moves.len()).filter(|&at| Some(at) != killer);
            for at in killer.into_iter().chain(others) {
                let is_won = match moves.step(at) {
                    _ if self.moves_left == 0 => None,
                    Step::Beyond => Some(false),
                    step => self.is_won(moves.child(at), attacker_moves == (step == Step::Again), depth_left)?,
                };
                if is_won != Some(!attacker_moves) {
                    self.killers[usize::from(depth)] = change(at).collect();
                    return Ok(is_won);
                }
            }
        }
        Ok(Some(!attacker_moves))
    }
}
