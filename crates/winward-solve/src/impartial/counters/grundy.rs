//! Grundy values of every position in a lattice, in order of their numbers and a block at a time.
//!
//! Every move leads to a lower number, so an option lies either before the block, where values are final, or earlier
//! in it. All threads gather the first kind into a bit set for each position, and list the second. One thread then
//! adds those in order, and takes each mex.
//!
//! Time is at most the positions times the moves times the counters, and mostly lacks the last factor, since neighbours
//! share the work on their first counters. A value takes one byte until one needs more, and then two or four.

use winward_core::{Budget, Lease, Limit, Outcome, Pool};

use super::Counters;
use super::lattice::Cursor;

/// The Grundy value of every position in a lattice, in as few whole bytes as the largest needs.
pub struct GrundyTable {
    values: Values,
    lease: Lease,
}

enum Values {
    Bytes(Vec<u8>),
    Pairs(Vec<u16>),
    Quads(Vec<u32>),
}

impl GrundyTable {
    /// The value of the position with this number.
    pub fn value(&self, rank: u64) -> u64 {
        match &self.values {
            Values::Bytes(values) => values[rank as usize].into(),
            Values::Pairs(values) => values[rank as usize].into(),
            Values::Quads(values) => values[rank as usize].into(),
        }
    }
}

/// The values of `game`, or none if some position in its lattice ends in anything but a loss for the mover.
pub fn grundy_values(game: &Counters, budget: &Budget) -> Result<Option<GrundyTable>, Limit> {
    let len = usize::try_from(game.lattice.positions()).map_err(|_| Limit::Memory)?;
    let pool = budget.pool().if_worthwhile(len > 1 << 12);
    let mut lease = budget.lease(0)?;
    let mut table = GrundyTable { values: Values::Bytes(widened::<u8, _>(&[], len, &mut lease)?), lease };
    pool.enter(|| {
        loop {
            let filled = match &mut table.values {
                Values::Bytes(values) => fill(game, values, pool, budget),
                Values::Pairs(values) => fill(game, values, pool, budget),
                Values::Quads(values) => fill(game, values, pool, budget),
            };
            table.values = match (filled?, &table.values) {
                (Filled::All, _) => return Ok(Some(table)),
                (Filled::NoValues, _) => return Ok(None),
                (Filled::Outgrown, Values::Bytes(values)) => Values::Pairs(widened(values, len, &mut table.lease)?),
                (Filled::Outgrown, Values::Pairs(values)) => Values::Quads(widened(values, len, &mut table.lease)?),
                (Filled::Outgrown, Values::Quads(_)) => return Err(Limit::Memory),
            };
        }
    })
}

/// A copy of `values` in a wider type, with room for `len`.
fn widened<A: Copy, B: From<A>>(values: &[A], len: usize, lease: &mut Lease) -> Result<Vec<B>, Limit> {
    lease.resize(len.saturating_mul(size_of::<B>()).saturating_add(size_of_val(values)))?;
    let mut wide = Vec::new();
    wide.try_reserve_exact(len).map_err(|_| Limit::Memory)?;
    wide.extend(values.iter().map(|&value| B::from(value)));
    Ok(wide)
}

/// Why [`fill`] stopped.
enum Filled {
    All,
    /// The next value does not fit the type.
    Outgrown,
    /// Some position ends in anything but a loss.
    NoValues,
}

/// The options of consecutive positions.
#[derive(Default)]
struct Gathered {
    /// For each position, the set of its options' values from before the block.
    seen: Vec<u64>,
    /// The options inside the block, as distances from its start.
    inside: Vec<u32>,
    /// Where each position's options end in `inside`.
    ends: Vec<usize>,
}

/// Adds to `values` from where they stop.
fn fill<T>(game: &Counters, values: &mut Vec<T>, pool: &Pool, budget: &Budget) -> Result<Filled, Limit>
where
    T: Copy + Ord + Sync + Into<u32> + TryFrom<usize>,
{
    let len = game.lattice.positions() as usize;
    // A task tries about 2^17 moves, and a block has eight tasks for each thread.
    let task = ((1 << 17) / (game.leads.len() + 1)).clamp(4, 256);
    let tasks = 8 * budget.threads().min(16);
    let _lease = budget.lease(4 * task * tasks * game.leads.len())?;
    let images = images(game);
    let mut largest = values.iter().max().map_or(0, |&value| value.into() as usize);
    while values.len() < len {
        budget.check()?;
        let start = values.len();
        // Enough for a set of the values before the block.
        let words = largest / 64 + 1;
        let count = (len - start).min(task * tasks);
        let gathered = pool.map(count.div_ceil(task), |index| {
            gather(game, &images, values, start + index * task, task.min(count - index * task), words)
        });
        let mut seen = Vec::new();
        for gathered in gathered {
            let Some(gathered) = gathered else { return Ok(Filled::NoValues) };
            let mut from = 0;
            for (before, &end) in gathered.seen.chunks_exact(words).zip(&gathered.ends) {
                seen.clear();
                seen.extend_from_slice(before);
                // There is room for one more than the largest value, so the set is never full.
                seen.resize((largest + 1) / 64 + 1, 0);
                let inside = &gathered.inside[from..end];
                from = end;
                for &offset in inside {
                    let value: u32 = values[start + offset as usize].into();
                    seen[value as usize / 64] |= 1 << (value % 64);
                }
                let value = mex(&seen);
                let Ok(narrow) = T::try_from(value) else { return Ok(Filled::Outgrown) };
                values.push(narrow);
                largest = largest.max(value);
            }
        }
        budget.report("positions solved", values.len() as u64, Some(len as u64));
    }
    Ok(Filled::All)
}

/// The least number that a bit set lacks. The set must not be full.
#[inline]
fn mex(set: &[u64]) -> usize {
    let full = set.iter().take_while(|&&word| word == u64::MAX).count();
    full * 64 + set[full].trailing_ones() as usize
}

/// For each counter, by its value and then by move, what it becomes, or -1. A counter's table is left empty where it
/// would not stay cached.
fn images(game: &Counters) -> Vec<Vec<i32>> {
    /// The most entries of all tables together.
    const MOST: usize = 1 << 17;
    let mut tables = Vec::new();
    for (layer, changes) in game.lattice.layers.iter().zip(&game.changes) {
        let mut table = Vec::new();
        if layer.width as usize * changes.len() * game.changes.len() <= MOST {
            for value in 0..layer.width as i32 {
                table.extend(changes.iter().map(|change| change.apply(value).unwrap_or(-1)));
            }
        }
        tables.push(table);
    }
    tables
}

/// A move that the first counters allow, with the path of what it makes of them.
#[derive(Clone, Copy, Default)]
struct PartialMove {
    rank: u64,
    node: u32,
    index: u32,
}

/// The options of `count` positions from number `first` on, with sets of `words` words. Returns nothing if one of the
/// positions ends in anything but a loss.
fn gather<T: Copy + Into<u32>>(
    game: &Counters,
    images: &[Vec<i32>],
    values: &[T],
    first: usize,
    count: usize,
    words: usize,
) -> Option<Gathered> {
    let lattice = game.lattice;
    let last = lattice.counters() - 1;
    let mut gathered = Gathered { seen: vec![0; count * words], ..Gathered::default() };
    // `partials[c]` holds the moves that the counters before `c` allow. Neighbouring positions share their first
    // counters, so only the lists after the counter that `changed` are made again.
    let mut partials = vec![Vec::new(); last + 1];
    partials[0] = (0..game.leads.len() as u32).map(|index| PartialMove { index, ..PartialMove::default() }).collect();
    let mut cursor = Cursor::new(lattice);
    let mut changed = 0;
    cursor.seek(lattice, first as u64);
    for seen in gathered.seen.chunks_exact_mut(words) {
        // Takes a partial move through one more counter.
        let step = |counter: usize| {
            let layer = &lattice.layers[counter];
            let changes = &game.changes[counter][..];
            let x = cursor.counters[counter];
            let images = images[counter].get(x as usize * changes.len()..).unwrap_or_default();
            move |partial: &PartialMove| {
                let index = partial.index as usize;
                let value = images.get(index).copied().or_else(|| changes[index].apply(x))?;
                let edge = layer.edge(partial.node, value)?;
                Some(PartialMove { rank: partial.rank + edge.offset, node: edge.node, index: partial.index })
            }
        };
        for counter in changed..last {
            let (before, after) = partials.split_at_mut(counter + 1);
            after[0].clear();
            after[0].extend(before[counter].iter().filter_map(step(counter)));
        }
        let ending = game.ending.and_then(|ending| ending(&cursor.counters));
        let mut stuck = true;
        if ending.is_none() {
            for option in partials[last].iter().filter_map(step(last)) {
                stuck = false;
                match values.get(option.rank as usize).map(|&value| value.into()) {
                    Some(value) => seen[value as usize / 64] |= 1 << (value % 64),
                    None => gathered.inside.push((option.rank as usize - values.len()) as u32),
                }
            }
        }
        let has_no_value = ending.map_or(stuck && game.stuck_wins, |outcome| outcome != Outcome::Lose);
        if has_no_value {
            return None;
        }
        gathered.ends.push(gathered.inside.len());
        changed = cursor.advance(lattice).unwrap_or(0);
    }
    Some(gathered)
}
