//! Grundy values of every position in a lattice, a block at a time. All threads gather the options that lie before
//! the block, and one adds those inside it.

use winward_core::{Budget, Change, Lease, Limit, Outcome, Pool};

use super::Counters;
use super::lattice::{Cursor, Layer};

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
    fn widened<A: Copy, B: From<A>>(values: &[A], len: usize, lease: &mut Lease) -> Result<Vec<B>, Limit> {
        lease.resize(size_of_val(values) + len * size_of::<B>())?;
        let mut wide = Vec::new();
        wide.try_reserve_exact(len).map_err(|_| Limit::Memory)?;
        wide.extend(values.iter().map(|&value| B::from(value)));
        Ok(wide)
    }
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

enum Filled {
    All,
    Outgrown,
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

fn fill<T>(game: &Counters, values: &mut Vec<T>, pool: &Pool, budget: &Budget) -> Result<Filled, Limit>
where
    T: Copy + Ord + Sync + Into<u32> + TryFrom<usize>,
{
    let len = game.lattice.positions() as usize;
    let task = ((1 << 17) / (game.leads.len() + 1)).clamp(4, 256);
    let tasks = 8 * budget.threads().min(16);
    let _lease = budget.lease(4 * task * tasks * game.leads.len())?;
    let images = images(game);
    let mut largest = values.iter().max().map_or(0, |&value| value.into() as usize);
    while values.len() < len {
        budget.check()?;
        let start = values.len();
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
                seen.resize((largest + 1) / 64 + 1, 0);
                for &offset in &gathered.inside[std::mem::replace(&mut from, end)..end] {
                    let value: u32 = values[start + offset as usize].into();
                    seen[value as usize / 64] |= 1 << (value % 64);
                }
                let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
                let value = full * 64 + seen[full].trailing_ones() as usize;
                let Ok(narrow) = T::try_from(value) else { return Ok(Filled::Outgrown) };
                values.push(narrow);
                largest = largest.max(value);
            }
        }
        budget.report("positions solved", values.len() as u64, Some(len as u64));
    }
    Ok(Filled::All)
}

/// For each counter, by its value and then by move, what it becomes, or -1. That is left empty where it would not stay cached.
fn images(game: &Counters) -> Vec<Vec<i32>> {
    const MOST: usize = 1 << 17;
    let table = |(layer, changes): (&Layer, &Vec<Change>)| {
        let fits = layer.width as usize * changes.len() * game.changes.len() <= MOST;
        let values = 0..if fits { layer.width as i32 } else { 0 };
        values.flat_map(|x| changes.iter().map(move |change| change.apply(x).unwrap_or(-1))).collect()
    };
    game.lattice.layers.iter().zip(&game.changes).map(table).collect()
}

/// A move that the first counters allow, with the path of what it makes of them.
#[derive(Clone, Copy, Default)]
struct Partial {
    rank: u64,
    node: u32,
    index: u32,
}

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
    // Neighbouring positions share their first counters, and so the work on them.
    let mut partials = vec![Vec::new(); last + 1];
    partials[0] = (0..game.leads.len() as u32).map(|index| Partial { index, ..Partial::default() }).collect();
    let mut cursor = Cursor::new(lattice);
    let mut changed = 0;
    cursor.seek(lattice, first as u64);
    for seen in gathered.seen.chunks_exact_mut(words) {
        let step = |counter: usize| {
            let layer = &lattice.layers[counter];
            let changes = &game.changes[counter][..];
            let x = cursor.counters[counter];
            let images = images[counter].get(x as usize * changes.len()..).unwrap_or_default();
            move |partial: &Partial| {
                let index = partial.index as usize;
                let edge = layer.edge(partial.node, images.get(index).copied().or_else(|| changes[index].apply(x))?)?;
                Some(Partial { rank: partial.rank + edge.offset, node: edge.node, index: partial.index })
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
        if ending.map_or(stuck && game.stuck_wins, |outcome| outcome != Outcome::Lose) {
            return None;
        }
        gathered.ends.push(gathered.inside.len());
        changed = cursor.advance(lattice).unwrap_or(0);
    }
    Some(gathered)
}
