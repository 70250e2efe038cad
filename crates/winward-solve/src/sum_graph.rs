//! Any sum as one game, for what values do not tell: remoteness, counts, misère play, and games with cycles beside partisan ones.
//!
//! Every part that play can reach is numbered first. A position is then the player to move and a sorted list of numbers.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use winward_core::{Budget, Game, Halt, Lease, Limit, Moves, Outcome, Player, Step};

use crate::impartial::search::Stop;
use crate::partisan::{Divided, Entry};

/// The numbers of the parts that a move leaves.
pub type Left = SmallVec<[u32; 2]>;

/// The parts of some games, with each player's moves.
pub struct Chart {
    moves: Vec<[Vec<Left>; 2]>,
    lease: Lease,
}

impl Chart {
    /// It has no part yet.
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        Ok(Self { moves: Vec::new(), lease: budget.lease(0)? })
    }

    /// For each part, the moves of each player.
    pub fn moves(&self) -> &[[Vec<Left>; 2]] {
        &self.moves
    }

    /// Numbers all that can be reached from `starts`, in a game that lists no negatives. An obstacle has no line.
    pub fn add<G: Divided>(
        &mut self,
        game: &G,
        starts: Vec<G::Key>,
        budget: &Budget,
    ) -> Result<FxHashMap<G::Key, u32>, Stop> {
        let first = self.moves.len();
        self.explore(game, starts, budget).inspect_err(|_| self.moves.truncate(first))
    }

    fn explore<G: Divided>(
        &mut self,
        game: &G,
        starts: Vec<G::Key>,
        budget: &Budget,
    ) -> Result<FxHashMap<G::Key, u32>, Stop> {
        let first = self.moves.len();
        let (mut numbers, mut keys) = (FxHashMap::default(), Vec::new());
        let mut number = |key: G::Key, keys: &mut Vec<G::Key>| {
            *numbers.entry(key).or_insert_with_key(|key| {
                keys.push(key.clone());
                (first + keys.len() - 1) as u32
            })
        };
        for start in starts {
            number(start, &mut keys);
        }
        let (mut scratch, mut entries) = (game.scratch(), Vec::new());
        while let Some(key) = keys.get(self.moves.len() - first) {
            budget.check_at(16 * self.moves.len() as u64 + 15)?;
            game.options(key, &mut scratch, &mut entries)?;
            let (met, listed) = (keys.len(), entries.len());
            let (mut moves, mut left): ([Vec<Left>; 2], Left) = Default::default();
            for entry in entries.drain(..).rev() {
                match entry {
                    Entry::Move(player) => moves[player as usize].push(std::mem::take(&mut left)),
                    Entry::Part(key, _) => left.push(number(key, &mut keys)),
                    Entry::Valued(_) => {}
                }
            }
            let for_a_key = 5 * size_of::<G::Key>() + 2 * game.bytes_held() + 2 * size_of_val(&moves);
            self.lease.resize(self.lease.bytes() + listed * size_of::<Left>() + (keys.len() - met) * for_a_key)?;
            u32::try_from(first + keys.len() + 1).map_err(|_| Limit::Memory)?;
            self.moves.push(moves);
        }
        Ok(numbers)
    }
}

/// Sums of the parts of a chart. A position's halves of words hold the mover, and then each part's number plus one.
pub struct SumGraph<'a> {
    /// The parts.
    pub chart: &'a Chart,
    /// The most parts in a position. A move to more is left unexplored.
    pub room: usize,
    /// Whether the player who has no move wins.
    pub misere: bool,
    /// Whether the turn is no part of a position.
    pub is_impartial: bool,
    /// Whether parts in which nobody can move are kept, as a census needs.
    pub keeps_ended_parts: bool,
    /// Whether some move was left unexplored.
    pub has_overflowed: AtomicBool,
}

impl SumGraph<'_> {
    /// The words of a sum, if there is room for it.
    pub fn pack(&self, parts: impl IntoIterator<Item = u32>, mover: Player) -> Option<SmallVec<[u64; 4]>> {
        let matters =
            |part: &u32| self.keeps_ended_parts || self.chart.moves[*part as usize].iter().any(|own| !own.is_empty());
        let mut halves: SmallVec<[u32; 8]> = parts.into_iter().filter(matters).map(|part| part + 1).collect();
        if halves.len() > self.room {
            self.has_overflowed.store(true, Relaxed);
            return None;
        }
        halves.sort_unstable();
        halves.insert(0, if self.is_impartial { 0 } else { mover as u32 });
        halves.resize(2 * self.words(), 0);
        Some(halves.chunks(2).map(|pair| u64::from(pair[0]) | u64::from(pair[1]) << 32).collect())
    }
}

impl Game for SumGraph<'_> {
    fn words(&self) -> usize {
        self.room / 2 + 1
    }

    fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        let mover = if position[0] as u32 == 0 { Player::First } else { Player::Second };
        let halves = position.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        let parts: SmallVec<[u32; 8]> = halves.skip(1).map_while(|half| half.checked_sub(1)).collect();
        for place in (0..parts.len()).filter(|&place| place == 0 || parts[place] != parts[place - 1]) {
            for left in &self.chart.moves[parts[place] as usize][mover as usize] {
                match self.pack(parts[..place].iter().chain(left).chain(&parts[place + 1..]).copied(), mover.other()) {
                    Some(next) => moves.push(&next),
                    None => moves.push_step(position, Step::Beyond),
                }
            }
        }
        Ok((self.misere && moves.is_empty()).then_some(Outcome::Win))
    }
}
