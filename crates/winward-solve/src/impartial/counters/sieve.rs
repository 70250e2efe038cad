//! Outcomes at one bit for each position, by a sieve like that of Eratosthenes.
//!
//! Each lost position marks those that can move to it as won. Every move leads to a lower number, so a position that is
//! still unmarked when its turn comes is lost. Time is that of undoing every move from each lost position, and a scan of
//! the bits. Where lost positions are few, most positions are never looked at.
//!
//! A *slab* is the positions that share their first counters. Moves that change none of those stay within it, and are
//! marked at once. The others lead out of it, so their marks can wait until the slab is done, and are then made by all
//! threads. No position is taken for lost while a mark that could fall on it is owed.
//!
//! Rules that end the game by themselves cost a second bit, and a look at every position.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use winward_core::{Budget, Lease, Limit, Outcome, Pool};

use super::Counters;
use super::lattice::{Cursor, Lattice};

/// The outcome of every position in a lattice.
pub struct OutcomeTable {
    won: AtomicBitSet,
}

impl OutcomeTable {
    /// The outcome of the position with this number.
    pub fn outcome(&self, rank: u64) -> Outcome {
        if self.won.contains(rank) { Outcome::Win } else { Outcome::Lose }
    }
}

struct AtomicBitSet {
    words: Vec<AtomicU64>,
    _lease: Lease,
}

impl AtomicBitSet {
    fn new(len: u64, budget: &Budget) -> Result<Self, Limit> {
        let words = usize::try_from(len / 64 + 1).map_err(|_| Limit::Memory)?;
        let lease = budget.lease(words.saturating_mul(8))?;
        Ok(Self { words: (0..words).map(|_| AtomicU64::new(0)).collect(), _lease: lease })
    }

    #[inline]
    fn contains(&self, bit: u64) -> bool {
        self.words[(bit / 64) as usize].load(Relaxed) >> (bit % 64) & 1 != 0
    }

    #[inline]
    fn insert(&self, bit: u64) {
        // Most bits are set many times, and reading is far cheaper than an atomic write.
        if !self.contains(bit) {
            self.words[(bit / 64) as usize].fetch_or(1 << (bit % 64), Relaxed);
        }
    }
}

/// Solves every position of `game`.
pub fn outcomes(game: &Counters, budget: &Budget) -> Result<OutcomeTable, Limit> {
    let len = game.lattice.positions();
    let pool = budget.pool().if_worthwhile(len > 1 << 16);
    let won = AtomicBitSet::new(len, budget)?;
    let ended_lost = find_endings(game, &won, pool, budget)?;
    pool.enter(|| sieve(game, &won, ended_lost.as_ref(), pool, budget))?;
    // Marks fall on lost endings too, though no move is made from there.
    if let Some(ended_lost) = &ended_lost {
        for (won, lost) in won.words.iter().zip(&ended_lost.words) {
            won.fetch_and(!lost.load(Relaxed), Relaxed);
        }
    }
    Ok(OutcomeTable { won })
}

/// How many counters the positions of a slab share: as many as leave a slab 256 positions on average, but never all.
fn count_slab_counters(lattice: &Lattice) -> usize {
    let mut slabs = 1u64;
    let mut count = 0;
    for layer in &lattice.layers[..lattice.counters() - 1] {
        slabs = slabs.saturating_mul(layer.width.into());
        if slabs > lattice.positions() / 256 {
            break;
        }
        count += 1;
    }
    count
}

/// Visits the lost positions in order, and marks in `won` all that can move to one.
fn sieve(
    game: &Counters,
    won: &AtomicBitSet,
    ended_lost: Option<&AtomicBitSet>,
    pool: &Pool,
    budget: &Budget,
) -> Result<(), Limit> {
    /// The most lost positions whose marks are owed.
    const MOST_OWED: usize = 1 << 14;
    let len = game.lattice.positions();
    let slab_counters = count_slab_counters(game.lattice);
    let (within, across): (Vec<usize>, Vec<usize>) =
        (0..game.leads.len()).partition(|&index| game.leads[index] >= slab_counters);
    let mut marker = Marker::new(game, won, budget);
    let mut slab = Vec::new();
    let mut lost = Vec::new();
    let mut rank = 0;
    while rank < len {
        let word = (rank / 64) as usize;
        let forced = ended_lost.map_or(0, |bits| bits.words[word].load(Relaxed));
        let open = (!won.words[word].load(Relaxed) | forced) >> (rank % 64);
        if open & 1 == 0 {
            // Skip the won positions, up to a word of them at a time.
            rank = if open == 0 { (rank | 63) + 1 } else { rank + u64::from(open.trailing_zeros()) };
            continue;
        }
        marker.target.seek(game.lattice, rank);
        marker.pace(8)?;
        if marker.target.counters[..slab_counters] != slab[..] || lost.len() >= MOST_OWED {
            // The marks that are still owed may fall on this position, so it is looked at again.
            mark_in_parallel(game, won, &lost, &across, pool, budget)?;
            lost.clear();
            slab = marker.target.counters[..slab_counters].to_vec();
            budget.report("positions solved", rank, Some(len));
            continue;
        }
        let has_ended = forced >> (rank % 64) & 1 == 1;
        if game.stuck_wins && !has_ended && !game.has_move(&marker.target.counters) {
            won.insert(rank);
        } else {
            marker.mark(&within)?;
            lost.push(rank);
        }
        rank += 1;
    }
    mark_in_parallel(game, won, &lost, &across, pool, budget)
}

/// Marks the positions from which one of `moves` leads to one of `lost`.
fn mark_in_parallel(
    game: &Counters,
    won: &AtomicBitSet,
    lost: &[u64],
    moves: &[usize],
    pool: &Pool,
    budget: &Budget,
) -> Result<(), Limit> {
    // A task undoes about 4096 moves.
    let task = (1 << 12) / (moves.len() + 1) + 1;
    let done = pool.map(lost.len().div_ceil(task), |index| {
        let mut marker = Marker::new(game, won, budget);
        for &rank in lost[index * task..].iter().take(task) {
            marker.target.seek(game.lattice, rank);
            marker.mark(moves)?;
        }
        Ok(())
    });
    done.into_iter().collect()
}

/// Marks the positions that an ending makes won, and returns those that one makes lost.
fn find_endings(
    game: &Counters,
    won: &AtomicBitSet,
    pool: &Pool,
    budget: &Budget,
) -> Result<Option<AtomicBitSet>, Limit> {
    const TASK: u64 = 1 << 16;
    let Some(ending) = game.ending else { return Ok(None) };
    let len = game.lattice.positions();
    let lost = AtomicBitSet::new(len, budget)?;
    let done = pool.map(len.div_ceil(TASK) as usize, |task| {
        budget.check()?;
        let mut cursor = Cursor::new(game.lattice);
        cursor.seek(game.lattice, task as u64 * TASK);
        for rank in cursor.rank()..len.min(cursor.rank() + TASK) {
            match ending(&cursor.counters) {
                Some(Outcome::Win) => won.insert(rank),
                Some(_) => lost.insert(rank),
                None => {}
            }
            cursor.advance(game.lattice);
        }
        Ok(())
    });
    done.into_iter().collect::<Result<(), Limit>>()?;
    Ok(Some(lost))
}

/// Marks the positions that can move to a target.
struct Marker<'a> {
    game: &'a Counters<'a>,
    won: &'a AtomicBitSet,
    budget: &'a Budget,
    target: Cursor,
    /// For the move in hand, the range of values that each counter may have had.
    origins: Vec<(i32, i32)>,
    /// The counter from which on all had the target's values.
    same_from: usize,
    work: usize,
}

impl<'a> Marker<'a> {
    fn new(game: &'a Counters, won: &'a AtomicBitSet, budget: &'a Budget) -> Self {
        let origins = vec![(0, 0); game.lattice.counters()];
        Self { game, won, budget, target: Cursor::new(game.lattice), origins, same_from: 0, work: 0 }
    }

    /// Counts `work` steps, and checks the budget now and then.
    #[inline]
    fn pace(&mut self, work: usize) -> Result<(), Limit> {
        self.work += work;
        if self.work > 1 << 16 {
            self.work = 0;
            self.budget.check()?;
        }
        Ok(())
    }

    /// Marks the positions from which one of `moves` leads to the target.
    fn mark(&mut self, moves: &[usize]) -> Result<(), Limit> {
        self.pace(moves.len())?;
        'moves: for &index in moves {
            let lead = self.game.leads[index];
            // The leading counter is sure to change, so it is tried first as a quick way out.
            let (least, most) = self.game.changes[lead][index].origins(self.target.counters[lead]);
            if least > most {
                continue;
            }
            for (counter, (changes, &value)) in self.game.changes.iter().zip(&self.target.counters).enumerate() {
                let origins = changes[index].origins(value);
                if origins.0 > origins.1 {
                    continue 'moves;
                }
                self.origins[counter] = origins;
                if origins != (value, value) {
                    self.same_from = counter + 1;
                }
            }
            // The counters before the lead are the target's, and so is the path that far.
            self.mark_from(lead, self.target.nodes[lead], self.target.ranks[lead])?;
        }
        Ok(())
    }

    /// Goes through the origins of the counters from `counter` on. It nests once for each counter.
    fn mark_from(&mut self, counter: usize, node: u32, rank: u64) -> Result<(), Limit> {
        let layer = &self.game.lattice.layers[counter];
        let (least, most) = self.origins[counter];
        let next = counter + 1;
        self.pace((most - least) as usize + 1)?;
        for edge in (least..=most).filter_map(|value| layer.edge(node, value)) {
            // Once the path rejoins the target's and no later counter differs, the rest of the sum is the target's.
            if next == self.origins.len() || (next >= self.same_from && edge.node == self.target.nodes[next]) {
                self.won.insert(rank + edge.offset + self.target.rank() - self.target.ranks[next]);
            } else {
                self.mark_from(next, edge.node, rank + edge.offset)?;
            }
        }
        Ok(())
    }
}
