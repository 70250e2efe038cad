//! Heap values of up to 15 bits, computed a block of heaps at a time.
//!
//! Each heap of a block has a bit set of the values that are *absent* from its options so far. Options that lie before
//! the block are struck from the sets by all threads, and the few inside it by one, which then takes each mex.
//!
//! Where rare heaps are few (see `sparse`), a block is computed ahead from the splits with a rare part alone, as if none
//! of its own heaps were rare. That gives each heap its least absent common value, which is right if every lower value
//! turns up among the other splits. This is verified while the next block is computed, and the first heap that proves
//! rare is put right and ends the run. No value that is unverified outlasts [`Narrow::extend`].
//!
//! A heap costs a step for each take and each rare heap, and a scan of its splits that stops once nothing is wanted.
//! At worst that is all of them, and the whole is quadratic.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use winward_core::{Budget, Limit, Pool};

use super::pairs::{self, Sequence};
use super::sparse::Classes;
use super::{HeapRules, Kernel};

/// How many consecutive heaps are marked together.
const LANES: usize = 8;
/// How many heaps make one task for a thread.
const TASK: usize = 32;
/// A mex can equal the width, and must still fit in 16 bits.
const WIDEST: usize = 1 << 15;

pub(super) struct Narrow {
    sequence: Sequence,
    /// A power of two above every value, and so above every option.
    width: usize,
    /// The rare heaps, where they are few enough to be of use.
    classes: Option<Classes>,
    /// The length of a block that is computed ahead. It shrinks whenever one fails.
    ahead: usize,
    /// Scratch space that no thread is using.
    spare: Mutex<Vec<Scratch>>,
}

struct Scratch {
    /// For each value, a byte for each lane.
    lanes: Box<[[u8; LANES]; 1 << 16]>,
    pairs: pairs::Scratch,
}

/// An option of many heaps: heap `n` has one whose value is `g(n - back) ^ xor`.
#[derive(Clone, Copy)]
struct Shift {
    back: u32,
    xor: u16,
}

/// A shift that the heaps from `from` on have, but for those in `except`.
struct PartialShift {
    shift: Shift,
    from: usize,
    except: Range<usize>,
}

/// The options of a block's heaps, by when their values are known.
#[derive(Default)]
struct Plan {
    /// Known before the block.
    far: Vec<Shift>,
    /// Known before each group of lanes.
    near: Vec<Shift>,
    /// The others, and those that only some heaps of the block have.
    single: Vec<PartialShift>,
}

/// The values of the heaps from `start` on.
struct Block {
    start: usize,
    values: Vec<u16>,
    /// For a block computed ahead, each heap's set of lower values that have yet to be found among its options.
    unfound: Vec<u64>,
}

/// What the steps of computing one block share.
struct Layout {
    /// The block's first heap, and how many it has.
    start: usize,
    count: usize,
    /// That count, rounded up to whole groups of lanes.
    len: usize,
    /// The words in a heap's set, and how many of them the recent values reach.
    words: usize,
    likely: usize,
}

/// A heap that was computed ahead as common and is rare, with its true value.
struct Correction {
    heap: usize,
    value: u16,
}

impl Narrow {
    pub fn new(kernel: Kernel) -> Self {
        Self { sequence: Sequence::new(kernel), width: 64, classes: None, ahead: TASK, spare: Mutex::default() }
    }

    /// Takes the first values as given, unless one is too large for this table. It must have none yet.
    pub fn start_with(&mut self, values: &[u32]) -> bool {
        let width = (values.iter().max().map_or(0, |&largest| largest as usize) + 1).next_power_of_two();
        if width > WIDEST {
            return false;
        }
        self.width = self.width.max(width);
        self.sequence.reserve(values.len());
        for &value in values {
            self.sequence.push(value as u16);
        }
        true
    }

    pub fn values(&self) -> &[u16] {
        &self.sequence.values
    }

    /// Whether the values have grown too large for this table.
    pub fn is_outgrown(&self) -> bool {
        self.width > WIDEST
    }

    /// Computes values until there are `len` or the table is outgrown.
    pub fn extend(&mut self, rules: &HeapRules, len: usize, budget: &Budget) -> Result<(), Limit> {
        self.sequence.reserve(len);
        let pool = budget.pool().if_worthwhile(len > 4096);
        pool.enter(|| {
            while self.values().len() < len && !self.is_outgrown() {
                self.fit_classes(rules);
                self.extend_within_width(rules, len, pool, budget)?;
                if self.values().last().is_some_and(|&value| usize::from(value) == self.width) {
                    self.width *= 2;
                }
            }
            Ok(())
        })
    }

    /// Divides the heaps afresh, and keeps the division if marking its rare heaps costs less than scanning the splits.
    fn fit_classes(&mut self, rules: &HeapRules) {
        let scan = self.values().len() / 2 / self.sequence.kernel().speedup();
        let classes = (!rules.splits.is_empty()).then(|| Classes::fit(rules, self.values(), self.width));
        self.classes = classes.filter(|classes| classes.rare.len() < scan);
    }

    /// Computes and verifies values until there are `len`, or the last one equals the width.
    fn extend_within_width(
        &mut self,
        rules: &HeapRules,
        len: usize,
        pool: &Pool,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut unverified: Option<Block> = None;
        let first = self.values().len();
        loop {
            let start = self.values().len();
            let widened = start > first && usize::from(self.values()[start - 1]) == self.width;
            let count = if widened { 0 } else { self.block_len(rules).min(len - start) };
            if count == 0 && unverified.is_none() {
                return Ok(());
            }
            if let Err(limit) = budget.check() {
                self.sequence.values.truncate(unverified.map_or(start, |block| block.start));
                return Err(limit);
            }
            let (block, correction) = pool.join(
                || (count > 0).then(|| self.compute(rules, count, pool)),
                || unverified.as_ref().and_then(|block| self.verify(rules, block, pool)),
            );
            unverified = None;
            if let Some(Correction { heap, value }) = correction {
                // All later values rest on the wrong one, those of the new block included.
                self.sequence.values.truncate(heap);
                self.sequence.push(value);
                if let Some(classes) = &mut self.classes {
                    classes.rare.push(heap as u32);
                }
                self.ahead = (self.ahead / 4).max(LANES);
            } else if let Some(block) = block {
                for &value in &block.values {
                    self.sequence.push(value);
                }
                self.ahead = (self.ahead + self.ahead / 2).min(1024);
                unverified = self.classes.is_some().then_some(block);
            }
        }
    }

    /// How many heaps the next block should have: at most about an eighth of those before, in whole groups of lanes.
    fn block_len(&self, rules: &HeapRules) -> usize {
        let start = self.values().len();
        let (len, cost) = match &self.classes {
            Some(classes) => (self.ahead, classes.rare.len() * rules.splits.len()),
            None if rules.splits.is_empty() => (2048, 0),
            None => (256, start * rules.splits.len()),
        };
        // The clock is read between blocks, so none may take long.
        let affordable = (1 << 28) / (cost + rules.takes.len() + 1);
        len.min(start / 8).min(affordable).max(1).next_multiple_of(LANES)
    }

    fn with_scratch<T>(&self, job: impl FnOnce(&mut Scratch) -> T) -> T {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = spare().pop();
        let mut scratch = taken.unwrap_or_else(|| Scratch { lanes: pairs::zeroed(), pairs: pairs::Scratch::new() });
        let result = job(&mut scratch);
        spare().push(scratch);
        result
    }

    /// Lists the options of the next `len` heaps. Without classes, it leaves out the splits with no part below `len`.
    fn plan(&self, rules: &HeapRules, len: usize) -> Plan {
        let values = self.values();
        let mut plan = Plan::default();
        let start = values.len();
        let end = values.len() + len;
        let mut add = |back: usize, part: usize, from: usize, except: Range<usize>| {
            if from >= end {
                return;
            }
            let shift = Shift { back: back as u32, xor: values[part] };
            let has_exception = !except.is_empty() && except.start < end && except.end > start;
            if from > start || back < LANES || has_exception {
                plan.single.push(PartialShift { shift, from, except });
            } else if back < len {
                plan.near.push(shift);
            } else {
                plan.far.push(shift);
            }
        };
        for take in rules.takes.iter().filter(|take| take.aside < start) {
            add(take.amount, take.aside, take.from, 0..0);
        }
        for split in &rules.splits {
            let Some(classes) = &self.classes else {
                for a in split.least..len.min(start) {
                    add(split.take + a, a, split.from.max(split.take + 2 * a + split.gap), 0..0);
                }
                continue;
            };
            for a in classes.rare.iter().map(|&a| a as usize).filter(|&a| a >= split.least) {
                let even = split.take + 2 * a;
                let too_close = (even + 1).saturating_sub(split.gap)..even + split.gap;
                add(split.take + a, a, split.from.max(split.take + a + split.least), too_close);
            }
        }
        plan
    }

    /// Computes the next `count` values, or fewer if one reaches the width.
    fn compute(&self, rules: &HeapRules, count: usize, pool: &Pool) -> Block {
        let layout = self.layout(rules, count);
        let plan = self.plan(rules, layout.len);
        let tasks = pool.map(layout.len.div_ceil(TASK), |task| {
            self.with_scratch(|scratch| self.strike_far_options(rules, &layout, &plan, task, scratch))
        });
        let mut absent = tasks.concat();
        let values = self.with_scratch(|scratch| self.finish_in_order(rules, &layout, &plan, &mut absent, scratch));
        Block { start: layout.start, values, unfound: absent }
    }

    /// The sizes for a block of up to `count` heaps.
    fn layout(&self, rules: &HeapRules, count: usize) -> Layout {
        let values = self.values();
        let start = values.len();
        let words = self.width / 64;
        // A plan needs the value of each fixed part, so a block ends before it could use one of its own heaps.
        let mut count = count.min(start.max(1));
        for take in rules.takes.iter().rev().take_while(|take| take.aside >= start) {
            count = count.min(take.from - start);
        }
        // Values above the recent ones are looked for only when a heap turns out to need them.
        let recent = values.iter().rev().take(256).max().map_or(0, |&value| usize::from(value));
        Layout { start, count, len: count.next_multiple_of(LANES), words, likely: words.min(recent / 64 + 1) }
    }

    /// One task: the sets of its heaps, end to end, without the options that lie before the block.
    fn strike_far_options(
        &self,
        rules: &HeapRules,
        layout: &Layout,
        plan: &Plan,
        task: usize,
        scratch: &mut Scratch,
    ) -> Vec<u64> {
        let &Layout { start, count, len, words, likely } = layout;
        let first = start + task * TASK;
        let mut absent = vec![u64::MAX; TASK.min(start + len - first) * words];
        for (group, sets) in absent.chunks_exact_mut(LANES * words).enumerate() {
            strike_shifts(self.values(), first + group * LANES, &plan.far, sets, &mut scratch.lanes);
        }
        if self.classes.is_none() {
            for (n, set) in (first..start + count).zip(absent.chunks_exact_mut(words)) {
                self.strike_far_splits(rules, n, len, &mut set[..likely], scratch);
            }
        }
        absent
    }

    /// Strikes the splits of heap `n` that a plan without classes leaves out: those with no part below `len`.
    #[inline]
    fn strike_far_splits(&self, rules: &HeapRules, n: usize, len: usize, wanted: &mut [u64], scratch: &mut Scratch) {
        for split in &rules.splits {
            let smaller = split.smaller(n);
            let far = smaller.start.max(len)..smaller.end;
            self.sequence.strike_splits(n.saturating_sub(split.take), far, wanted, &mut scratch.pairs);
        }
    }

    /// Strikes the remaining options heap by heap, and returns the block's values. Each set in `absent` is left with
    /// its members below the heap's value.
    fn finish_in_order(
        &self,
        rules: &HeapRules,
        layout: &Layout,
        plan: &Plan,
        absent: &mut [u64],
        scratch: &mut Scratch,
    ) -> Vec<u16> {
        let &Layout { start, count, len, words, likely } = layout;
        let values = self.values();
        // The sequence is shared with the thread that verifies, so new values go after a copy of its end.
        let base = start.saturating_sub(len);
        let mut window = values[base..].to_vec();
        for (index, n) in (start..start + count).enumerate() {
            if index % LANES == 0 {
                let sets = &mut absent[index * words..][..LANES * words];
                strike_shifts(&window, n - base, &plan.near, sets, &mut scratch.lanes);
            }
            let set = &mut absent[index * words..][..words];
            let value_of = |heap: usize| if heap < base { values[heap] } else { window[heap - base] };
            for PartialShift { shift, from, except } in &plan.single {
                if n >= *from && !except.contains(&n) {
                    strike(set, value_of(n - shift.back as usize) ^ shift.xor);
                }
            }
            for [a, b] in rules.extras_of(n) {
                strike(set, value_of(a) ^ value_of(b));
            }
            let value = match &self.classes {
                Some(classes) => least((0..words).map(|word| set[word] & classes.common(n, word))),
                None => {
                    if likely < words && set[..likely].iter().all(|&word| word == 0) {
                        self.strike_far_splits(rules, n, len, set, scratch);
                    }
                    least(set.iter().copied())
                }
            };
            let value = value.unwrap_or(self.width);
            keep_below(set, value);
            window.push(value as u16);
            if value == self.width {
                break;
            }
        }
        window.split_off(start - base)
    }

    /// The first heap of a block whose true value is lower than the one computed ahead, with that value.
    fn verify(&self, rules: &HeapRules, block: &Block, pool: &Pool) -> Option<Correction> {
        let corrections = pool.map(block.values.len().div_ceil(TASK), |task| {
            self.with_scratch(|scratch| self.verify_task(rules, block, task, scratch))
        });
        corrections.into_iter().flatten().next()
    }

    /// The same among the heaps of one task.
    fn verify_task(&self, rules: &HeapRules, block: &Block, task: usize, scratch: &mut Scratch) -> Option<Correction> {
        let words = self.width / 64;
        let mut wanted = vec![0; words];
        for index in (task * TASK..block.values.len()).take(TASK) {
            let heap = block.start + index;
            wanted.copy_from_slice(&block.unfound[index * words..][..words]);
            for split in &rules.splits {
                let total = heap.saturating_sub(split.take);
                self.sequence.strike_splits(total, split.smaller(heap), &mut wanted, &mut scratch.pairs);
            }
            if let Some(value) = least(wanted.iter().copied()) {
                return Some(Correction { heap, value: value as u16 });
            }
        }
        None
    }
}

/// Removes `value` from a bit set.
#[inline]
fn strike(set: &mut [u64], value: u16) {
    set[usize::from(value) / 64] &= !(1 << (value % 64));
}

/// Removes `bound` and all above it from a bit set.
#[inline]
fn keep_below(set: &mut [u64], bound: usize) {
    for (word, bits) in set.iter_mut().enumerate().skip(bound / 64) {
        *bits &= if word == bound / 64 { (1 << (bound % 64)) - 1 } else { 0 };
    }
}

/// The least member of a bit set.
fn least(words: impl Iterator<Item = u64>) -> Option<usize> {
    words.enumerate().find(|&(_, word)| word != 0).map(|(index, word)| index * 64 + word.trailing_zeros() as usize)
}

/// Removes the options that `shifts` give from the sets of the heaps from `first` on, one set for each lane.
///
/// Options are first marked as bytes in `seen`, which takes a plain store where a bit would take a read as well, and
/// then turned into bits. `seen` is all zeros before and after.
fn strike_shifts(values: &[u16], first: usize, shifts: &[Shift], sets: &mut [u64], seen: &mut [[u8; LANES]; 1 << 16]) {
    if shifts.is_empty() {
        return;
    }
    for shift in shifts {
        let Some(run) = values[first - shift.back as usize..].first_chunk::<LANES>() else { unreachable!() };
        for (lane, value) in run.iter().enumerate() {
            seen[usize::from(value ^ shift.xor)][lane] = 1;
        }
    }
    let words = sets.len() / LANES;
    for (word, rows) in seen.as_chunks_mut::<64>().0[..words].iter_mut().enumerate() {
        // Byte `lane` of `octets[k]` holds that lane's bits for the values from `8 * k` on.
        let octets: [[u8; LANES]; 8] = std::array::from_fn(|k| {
            (0..8).fold(0, |bits, bit| bits | u64::from_le_bytes(rows[8 * k + bit]) << bit).to_le_bytes()
        });
        for lane in 0..LANES {
            sets[lane * words + word] &= !u64::from_le_bytes(octets.map(|octet| octet[lane]));
        }
        *rows = [[0; LANES]; 64];
    }
}
