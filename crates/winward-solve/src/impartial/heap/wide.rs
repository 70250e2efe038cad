//! Heap values of any size. Consecutive amounts form a window that slides along the values, so that "take up to a
//! million" costs as little for each heap as "take one".
//!
//! The tally counts the value of every option in every window. From one heap to the next a window gains and loses a
//! heap or so, and the mex is the tally's least absent value that no split reaches. A heap costs a logarithmic step for
//! each run of amounts, and one step for each split, with no early stop.

use winward_core::{Budget, Limit};

use super::tally::Tally;
use super::{HeapRules, Take};

pub(super) struct Wide {
    values: Vec<u32>,
    runs: Vec<TakeRun>,
    in_windows: Tally,
    /// For each value, one more than the last heap that reached it by a split or an extra move.
    seen_at: Vec<u32>,
}

/// Takes of consecutive amounts that become legal in that order.
struct TakeRun {
    /// Where they lie among the takes of the rules.
    first: usize,
    len: usize,
    /// How many of them are legal by now.
    legal: usize,
    /// The heaps that are counted in the tally.
    window: std::ops::Range<usize>,
}

impl Wide {
    pub fn new(rules: &HeapRules, values: Vec<u32>) -> Self {
        let follows = |a: &Take, b: &Take| a.aside == b.aside && a.amount + 1 == b.amount && a.from <= b.from;
        let mut runs = Vec::new();
        let mut first = 0;
        for takes in rules.takes.chunk_by(follows) {
            runs.push(TakeRun { first, len: takes.len(), legal: 0, window: 0..0 });
            first += takes.len();
        }
        let mut wide = Self { runs, in_windows: Tally::default(), seen_at: Vec::new(), values };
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
            for split in &rules.splits {
                for a in split.smaller(n) {
                    self.seen_at[(self.values[a] ^ self.values[n - split.take - a]) as usize] = stamp;
                }
            }
            for [a, b] in rules.extras_of(n) {
                self.seen_at[(self.values[a] ^ self.values[b]) as usize] = stamp;
            }
            let mut value = self.in_windows.absent_from(0);
            while self.seen_at.get(value) == Some(&stamp) {
                value = self.in_windows.absent_from(value + 1);
            }
            self.values.push(value as u32);
            self.make_room(value as u32);
        }
        Ok(())
    }

    /// Widens the tables to a power of two above `value`, which the exclusive or of two values then stays below.
    fn make_room(&mut self, value: u32) {
        if value as usize >= self.seen_at.len() {
            let width = (value as usize + 1).next_power_of_two();
            self.seen_at.resize(width, 0);
            self.in_windows.widen(width);
        }
    }

    /// Moves each window to the heaps that its takes leave of heap `n`.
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
            // Heaps come in before any go out: a window that jumps past its old end adds the gap and removes it again.
            for heap in (old.end..new.end).chain(new.start..old.start) {
                self.in_windows.add(option(heap));
            }
            for heap in old.start..new.start {
                self.in_windows.remove(option(heap));
            }
            run.window = new;
        }
    }
}
