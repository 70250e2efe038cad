//! Plays a strategy against every reply, in a game without cycles in which each move passes the turn.
//!
//! Only the positions with the opponent to move are kept. Threads find what follows those, and one enters it.

use winward_core::{Budget, Game, Halt, Limit, Moves, Outcome, Step};

use crate::index::Index;

const BATCH: usize = 256;
const ROUND: usize = 32 * BATCH;

/// A strategy, as two games with the same positions.
pub struct Follower<'a> {
    /// It has all the moves.
    pub free: &'a dyn Game,
    /// Its first move is the strategy's.
    pub advised: &'a dyn Game,
    /// Whether every move must do where that has none. Otherwise the strategy has then failed.
    pub allows_any: bool,
}

/// What follows some positions.
struct Sequel {
    /// The worst ending, for the strategy's player.
    worst: Outcome,
    /// Those with the opponent to move, end to end.
    positions: Vec<u64>,
}

fn within_the_horizon(moves: &Moves) -> Result<(), Limit> {
    if moves.iter().all(|(_, step)| step == Step::Pass) { Ok(()) } else { Err(Limit::Horizon) }
}

impl Follower<'_> {
    /// The worst outcome that the strategy gets from `start`. Having no move counts as a loss.
    pub fn guarantee(&self, start: &[u64], moves_first: bool, budget: &Budget) -> Result<Outcome, Halt> {
        let words = self.free.words();
        let mut scratch: Vec<[Moves; 2]> = (0..budget.threads()).map(|_| [(); 2].map(|()| Moves::new(words))).collect();
        let mut sequels = vec![Sequel { worst: Outcome::Win, positions: Vec::new() }];
        if moves_first {
            self.answer(start, &mut scratch[0][0], &mut sequels[0])?;
        } else {
            sequels[0].positions.extend(start);
        }
        let mut seen = Index::new(words, 0, budget)?;
        let (mut worst, mut done) = (Outcome::Win, 0);
        loop {
            for sequel in sequels {
                worst = worst.min(sequel.worst);
                for some in sequel.positions.chunks(32 * words) {
                    seen.prefetch(some);
                    some.chunks_exact(words).try_for_each(|position| seen.insert(position).map(drop))?;
                }
            }
            if worst == Outcome::Lose || done == seen.len() {
                return Ok(worst);
            }
            let end = seen.len().min(done + ROUND);
            let batches: Vec<&[u64]> = seen.keys()[done * words..end * words].chunks(BATCH * words).collect();
            sequels = budget.pool().try_map_with(&mut scratch, batches.len(), |scratch, batch| {
                self.sequel(batches[batch], scratch, budget)
            })?;
            done = end;
            budget.report("positions played", done as u64, None);
        }
    }

    fn sequel(&self, positions: &[u64], [replies, answers]: &mut [Moves; 2], budget: &Budget) -> Result<Sequel, Halt> {
        let mut sequel = Sequel { worst: Outcome::Win, positions: Vec::new() };
        let mut lease = budget.lease(0)?;
        budget.check()?;
        for position in positions.chunks_exact(self.free.words()) {
            replies.clear();
            if let Some(outcome) = self.free.expand(position, replies)? {
                sequel.worst = sequel.worst.min(outcome.flipped());
                continue;
            }
            within_the_horizon(replies)?;
            replies.iter().try_for_each(|(reply, _)| self.answer(reply, answers, &mut sequel))?;
            // The threads' lists are held all at once, so each may take only its share of the memory.
            if 8 * sequel.positions.len() * (ROUND / BATCH) > lease.bytes() + (1 << 24) {
                lease.resize(8 * sequel.positions.len() * (ROUND / BATCH))?;
            }
        }
        Ok(sequel)
    }

    /// Adds what follows `position`, at which the strategy's player is to move.
    fn answer(&self, position: &[u64], moves: &mut Moves, sequel: &mut Sequel) -> Result<(), Halt> {
        moves.clear();
        if self.advised.expand(position, moves)?.is_none() && !moves.is_empty() {
            sequel.positions.extend(moves.child(0));
            return Ok(within_the_horizon(moves)?);
        }
        moves.clear();
        match self.free.expand(position, moves)? {
            Some(outcome) => sequel.worst = sequel.worst.min(outcome),
            None if self.allows_any && !moves.is_empty() => sequel.positions.extend(moves.children()),
            None => sequel.worst = Outcome::Lose,
        }
        Ok(within_the_horizon(moves)?)
    }
}
