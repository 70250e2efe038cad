//! Looks for a short win by iterative deepening, with each first move on a thread of its own.
//!
//! In a wide game a depth-first search drowns in the first line that it tries. This one tries wins in one first, and
//! then whatever move last succeeded at the same depth, so that threats and their answers come early.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Game, Halt, Moves, Outcome, Step};

use super::solution::Verdicts;
use super::{Engine, Solution, Verdict};

/// The longest win that is looked for, in moves of both players. The search nests that deep.
const DEEPEST: u8 = 15;
const MOST_REMEMBERED: usize = 1 << 16;

pub(super) struct Deepening<'g> {
    game: &'g dyn Game,
    start: &'g [u64],
    /// No win is shorter than this.
    depth: u8,
}

/// The start, and the position after its winning move, with their outcomes.
struct Found([(Vec<u64>, Outcome); 2]);

impl Verdicts for Found {
    fn verdict(&self, position: &[u64]) -> Verdict {
        Verdict {
            outcome: self.0.iter().find(|(key, _)| key == position).map(|(_, outcome)| *outcome),
            remoteness: None,
        }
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
        let _lease = budget.lease(threads * MOST_REMEMBERED.min(most_moves as usize) * (64 + 8 * self.game.words()))?;
        // A game may keep megabytes of scratch space in a list of moves, so each thread's lists serve all of its searches.
        let mut spare_lists: Vec<Vec<Moves>> = (0..threads).map(|_| Vec::new()).collect();
        while self.depth <= DEEPEST {
            // Each move has its own table and its own share of the work, so threads do not change what is found.
            let wins = budget.pool().try_map_with(&mut spare_lists, first.len(), |spare, at| {
                let (child, step) = first[at];
                let mut search = Search::new(self.game, self.depth, most_moves / first.len() as u64, spare, budget);
                search.is_won(child, step == Step::Again, self.depth - 1)
            })?;
            if let Some((child, step)) = wins.iter().position(|&wins| wins == Some(true)).map(|at| first[at]) {
                let found =
                    Found([(self.start.to_vec(), Outcome::Win), (child.to_vec(), step.for_mover(Outcome::Win))]);
                return Ok(Some(Solution::new(Engine::Search, found, None, None)));
            } else if wins.contains(&None) {
                break;
            }
            self.depth += 2;
        }
        Ok(None)
    }
}

struct Search<'a> {
    game: &'a dyn Game,
    /// For each depth that is left, the bits that the last decisive move changed.
    killers: Vec<Vec<u64>>,
    spare: &'a mut Vec<Moves>,
    table: FxHashMap<(Box<[u64]>, bool, u8), bool>,
    moves_left: u64,
    budget: &'a Budget,
}

impl<'a> Search<'a> {
    fn new(game: &'a dyn Game, depth: u8, moves_left: u64, spare: &'a mut Vec<Moves>, budget: &'a Budget) -> Self {
        Self { game, killers: vec![Vec::new(); depth.into()], spare, table: FxHashMap::default(), moves_left, budget }
    }

    /// Whether the attacker wins within `depth` moves; nothing once the work is spent.
    fn is_won(&mut self, position: &[u64], attacker_moves: bool, depth: u8) -> Result<Option<bool>, Halt> {
        let key = (depth > 1).then(|| (position.into(), attacker_moves, depth));
        if let Some(&known) = key.as_ref().and_then(|key| self.table.get(key)) {
            return Ok(Some(known));
        }
        let mut moves = self.spare.pop().unwrap_or_else(|| Moves::new(self.game.words()));
        moves.clear();
        let is_won = match self.game.expand(position, &mut moves)?.or(moves.is_empty().then_some(Outcome::Lose)) {
            Some(outcome) => Some(outcome == if attacker_moves { Outcome::Win } else { Outcome::Lose }),
            None if depth == 0 => Some(false),
            None => self.by_moves(position, &moves, attacker_moves, depth)?,
        };
        self.moves_left = self.moves_left.saturating_sub(moves.len() as u64 / 4 + 1);
        self.spare.push(moves);
        if self.table.len() < MOST_REMEMBERED {
            self.table.extend(key.zip(is_won));
        }
        Ok(is_won)
    }

    fn by_moves(
        &mut self,
        position: &[u64],
        moves: &Moves,
        attacker_moves: bool,
        depth: u8,
    ) -> Result<Option<bool>, Halt> {
        self.budget.check()?;
        let change = |at: usize| moves.child(at).iter().zip(position).map(|(new, old)| new ^ old);
        let killer = (0..moves.len()).find(|&at| change(at).eq(self.killers[usize::from(depth)].iter().copied()));
        let depths = [0, depth - 1].into_iter().skip(usize::from(!attacker_moves || depth == 1));
        for (left, at) in depths.flat_map(|left| {
            killer.into_iter().chain((0..moves.len()).filter(move |&at| Some(at) != killer)).map(move |at| (left, at))
        }) {
            let is_won = match moves.step(at) {
                _ if self.moves_left == 0 => None,
                Step::Beyond => Some(false),
                step => self.is_won(moves.child(at), attacker_moves == (step == Step::Again), left)?,
            };
            if is_won != Some(!attacker_moves) {
                self.killers[usize::from(depth)] = change(at).collect();
                return Ok(is_won);
            }
        }
        Ok(Some(!attacker_moves))
    }
}
