//! Heap values of any size. Consecutive amounts form a window that slides along the values, so that "take up to a
//! million" costs as little for each heap as "take one".

use winward_core::{Budget, Limit};

use super::HeapRules;

pub(super) struct Wide {
    values: Vec<u32>,
    runs: Vec<Run>,
    in_windows: Tally,
    /// For each value, one more than the last heap that reached it by a split or an extra move.
    seen_at: Vec<u32>,
}

/// Takes of consecutive amounts that become legal in that order.
struct Run {
    first: usize,
    len: usize,
    legal: usize,
    /// The heaps that are counted in the tally.
    window: std::ops::Range<usize>,
}

impl Wide {
    pub fn new(rules: &HeapRules, values: Vec<u32>) -> Self {
        let follows =
            |a: &super::Take, b: &super::Take| a.aside == b.aside && a.amount + 1 == b.amount && a.from <= b.from;
        let mut first = 0;
        let runs = rules.takes.chunk_by(follows).map(|takes| {
            first += takes.len();
            Run { first: first - takes.len(), len: takes.len(), legal: 0, window: 0..0 }
        });
        let mut wide = Self { runs: runs.collect(), in_windows: Tally::default(), seen_at: Vec::new(), values };
        wide.make_room(wide.values.iter().copied().max().unwrap_or(0));
        wide
    }

    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    pub fn extend(&mut self, rules: &HeapRules, len: usize, budget: &Budget) -> Result<(), Limit> {
        self.values.reserve_exact(len.saturating_sub(self.values.len()));
        let mut work = usize::MAX;
        for n in self.values.len()..len {
            if work > 1 << 16 {
                budget.check()?;
                work = 0;
            }
            work += 1 + self.runs.len() + n * rules.splits.len();
            self.slide(rules, n);
            let stamp = n as u32 + 1;
            let splits = rules.splits.iter().flat_map(|split| split.smaller(n).map(move |a| [a, n - split.take - a]));
            splits.chain(rules.extras_of(n)).for_each(|[a, b]| {
                self.seen_at[(self.values[a] ^ self.values[b]) as usize] = stamp;
            });
            let mut value = self.in_windows.absent_from(0);
            while self.seen_at.get(value) == Some(&stamp) {
                value = self.in_windows.absent_from(value + 1);
            }
            self.values.push(value as u32);
            self.make_room(value as u32);
        }
        Ok(())
    }

    fn make_room(&mut self, value: u32) {
        if value as usize >= self.seen_at.len() {
            let width = (value as usize + 1).next_power_of_two();
            self.seen_at.resize(width, 0);
            self.in_windows.widen(width);
        }
    }

    fn slide(&mut self, rules: &HeapRules, n: usize) {
        for run in &mut self.runs {
            let takes = &rules.takes[run.first..][..run.len];
            while takes.get(run.legal).is_some_and(|take| take.from <= n) {
                run.legal += 1;
            }
            if run.legal == 0 {
                continue;
            }
            let old = &run.window;
            let new = n - takes[run.legal - 1].amount..n - takes[0].amount + 1;
            let option = |heap: usize| (self.values[heap] ^ self.values[takes[0].aside]) as usize;
            (old.end..new.end).chain(new.start..old.start).for_each(|heap| self.in_windows.add(option(heap)));
            (old.start..new.start).for_each(|heap| self.in_windows.remove(option(heap)));
            run.window = new;
        }
    }
}

/// A multiset of values that finds the next absent one in logarithmic time.
#[derive(Default)]
struct Tally {
    counts: Vec<u32>,
    /// Level 0 has a bit for each value that is present; each further level has one for each full word below it.
    levels: Vec<Vec<u64>>,
}

impl Tally {
    fn widen(&mut self, width: usize) {
        self.counts.resize(width, 0);
        let words = std::iter::successors(Some(width / 64 + 1), |&words| (words > 1).then_some(words / 64 + 1));
        self.levels = words.map(|words| vec![0; words + 1]).collect();
        for value in 0..width {
            if self.counts[value] > 0 {
                self.set(value);
            }
        }
    }

    fn set(&mut self, mut bit: usize) {
        for level in &mut self.levels {
            level[bit / 64] |= 1 << (bit % 64);
            if level[bit / 64] != u64::MAX {
                break;
            }
            bit /= 64;
        }
    }

    fn add(&mut self, value: usize) {
        self.counts[value] += 1;
        self.set(value);
    }

    fn remove(&mut self, mut bit: usize) {
        self.counts[bit] -= 1;
        if self.counts[bit] == 0 {
            for level in &mut self.levels {
                level[bit / 64] &= !(1 << (bit % 64));
                bit /= 64;
            }
        }
    }

    /// The least absent value from `bit` on, which is at most the width.
    fn absent_from(&self, mut bit: usize) -> usize {
        let mut level = 0;
        loop {
            let absent = !self.levels[level][bit / 64] >> (bit % 64);
            if absent != 0 {
                bit += absent.trailing_zeros() as usize;
                break;
            }
            (level, bit) = (level + 1, bit / 64 + 1);
        }
        self.levels[..level].iter().rev().fold(bit, |word, level| word * 64 + level[word].trailing_ones() as usize)
    }
}
