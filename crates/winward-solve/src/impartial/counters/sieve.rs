//! Outcomes at one bit for each position. Each lost position marks those that can move to it as won, and a position
//! that is still unmarked when its turn comes is lost. Lost positions are few, so most are never looked at.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use winward_core::{Budget, Lease, Limit, Outcome, Pool};

use super::Counters;
use super::lattice::Cursor;

/// The outcome of every position in a lattice.
pub struct OutcomeTable {
    won: Bits,
}

impl OutcomeTable {
    /// The outcome of the position with this number.
    pub fn outcome(&self, rank: u64) -> Outcome {
        if self.won.contains(rank) { Outcome::Win } else { Outcome::Lose }
    }
}

struct Bits {
    words: Vec<AtomicU64>,
    _lease: Lease,
}

impl Bits {
    fn new(len: u64, budget: &Budget) -> Result<Self, Limit> {
        let words = usize::try_from(len / 64 + 1).map_err(|_| Limit::Memory)?;
        let lease = budget.lease(words * 8)?;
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
    let lattice = game.lattice;
    let len = game.lattice.positions();
    let pool = budget.pool().if_worthwhile(len > 1 << 16);
    let won = Bits::new(len, budget)?;
    let ended_lost = find_endings(game, &won, pool, budget)?;
    // A slab is the positions that share their first counters. Moves that change none of those stay within it, and
    // are marked at once. The others are marked by all threads when the slab is done.
    let slabs = lattice.layers.iter().scan(1u64, |slabs, layer| {
        *slabs = slabs.saturating_mul(layer.width.into());
        Some(*slabs)
    });
    let shared = slabs.take_while(|&slabs| slabs <= len / 256).count().min(lattice.counters() - 1);
    let (within, across): (Vec<usize>, Vec<usize>) =
        (0..game.leads.len()).partition(|&index| game.leads[index] >= shared);
    let mark_across = |lost: &[u64]| -> Result<(), Limit> {
        let task = (1 << 12) / (across.len() + 1) + 1;
        let done = pool.map(lost.len().div_ceil(task), |index| {
            let mut marker = Marker::new(game, &won, budget);
            lost[index * task..].iter().take(task).try_for_each(|&rank| {
                marker.target.seek(lattice, rank);
                marker.mark(&across)
            })
        });
        done.into_iter().collect()
    };
    pool.enter(|| {
        let mut marker = Marker::new(game, &won, budget);
        let mut slab = Vec::new();
        let mut lost = Vec::new();
        let mut rank = 0;
        while rank < len {
            let word = (rank / 64) as usize;
            let forced = ended_lost.as_ref().map_or(0, |bits| bits.words[word].load(Relaxed));
            let open = (!won.words[word].load(Relaxed) | forced) >> (rank % 64);
            if open & 1 == 0 {
                rank = if open == 0 { (rank | 63) + 1 } else { rank + u64::from(open.trailing_zeros()) };
                continue;
            }
            marker.target.seek(lattice, rank);
            marker.pace(8)?;
            if marker.target.counters[..shared] != slab[..] || lost.len() >= 1 << 14 {
                // The marks that are still owed may fall on this position, so it is looked at again.
                mark_across(&lost)?;
                lost.clear();
                slab = marker.target.counters[..shared].to_vec();
                budget.report("positions solved", rank, Some(len));
                continue;
            }
            if game.stuck_wins && forced >> (rank % 64) & 1 == 0 && !game.has_move(&marker.target.counters) {
                won.insert(rank);
            } else {
                marker.mark(&within)?;
                lost.push(rank);
            }
            rank += 1;
        }
        mark_across(&lost)
    })?;
    for (won, lost) in won.words.iter().zip(ended_lost.iter().flat_map(|bits| &bits.words)) {
        won.fetch_and(!lost.load(Relaxed), Relaxed);
    }
    Ok(OutcomeTable { won })
}

/// Marks the positions that an ending makes won, and returns those that one makes lost.
fn find_endings(game: &Counters, won: &Bits, pool: &Pool, budget: &Budget) -> Result<Option<Bits>, Limit> {
    const TASK: u64 = 1 << 16;
    let Some(ending) = game.ending else { return Ok(None) };
    let len = game.lattice.positions();
    let lost = Bits::new(len, budget)?;
    let done = pool.map(len.div_ceil(TASK) as usize, |task| {
        budget.check()?;
        let mut cursor = Cursor::new(game.lattice);
        cursor.seek(game.lattice, task as u64 * TASK);
        for rank in cursor.rank()..len.min(cursor.rank() + TASK) {
            if let Some(outcome) = ending(&cursor.counters) {
                if outcome == Outcome::Win { won } else { &lost }.insert(rank);
            }
            cursor.advance(game.lattice);
        }
        Ok(())
    });
    done.into_iter().collect::<Result<(), Limit>>().map(|()| Some(lost))
}

/// Marks the positions that can move to a target.
struct Marker<'a> {
    game: &'a Counters<'a>,
    won: &'a Bits,
    budget: &'a Budget,
    target: Cursor,
    /// For the move in hand, the range of values that each counter may have had.
    origins: Vec<(i32, i32)>,
    /// The counter from which on all had the target's values.
    same_from: usize,
    work: usize,
}

impl<'a> Marker<'a> {
    fn new(game: &'a Counters, won: &'a Bits, budget: &'a Budget) -> Self {
        let origins = vec![(0, 0); game.lattice.counters()];
        Self { game, won, budget, target: Cursor::new(game.lattice), origins, same_from: 0, work: 0 }
    }

    #[inline]
    fn pace(&mut self, work: usize) -> Result<(), Limit> {
        self.work += work;
        if self.work > 1 << 16 {
            self.work = 0;
            self.budget.check()?;
        }
        Ok(())
    }

    fn mark(&mut self, moves: &[usize]) -> Result<(), Limit> {
        self.pace(moves.len())?;
        'moves: for &index in moves {
            let lead = self.game.leads[index];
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
            if next == self.origins.len() || (next >= self.same_from && edge.node == self.target.nodes[next]) {
                self.won.insert(rank + edge.offset + self.target.rank() - self.target.ranks[next]);
            } else {
                self.mark_from(next, edge.node, rank + edge.offset)?;
            }
        }
        Ok(())
    }
}
