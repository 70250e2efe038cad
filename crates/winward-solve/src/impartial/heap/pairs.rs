//! The values so far, and the search through the splits of a heap for values that are still wanted.
//!
//! A mex needs only to know which small values occur, and most occur many times. So the search keeps the set of values
//! that it has not met, takes the splits in runs of growing length, and stops when the set is empty. Only a value that
//! is truly missing costs a scan of all the splits, and most of that is done by a vector kernel.
//!
//! A kernel may pass splits that are not wanted, but drops none that is, and each one that it passes is looked up in
//! the values themselves. A heap takes 6 bytes: its value, and its two bytes for the kernels in each direction.

use std::ops::Range;

use super::kernel::{self, Kernel, Run, WINDOW};

/// The most splits that are filtered against one state of the wanted set.
const LONGEST_RUN: usize = 8192;
/// A group is 64 splits, whose hits make one word.
const GROUPS: usize = LONGEST_RUN / 64;

/// The values, with copies laid out for the kernels.
pub(super) struct Sequence {
    pub values: Vec<u16>,
    kernel: Kernel,
    /// Row and column bytes by heap, with a group of padding at the end.
    forward: [Vec<u8>; 2],
    /// The same from the end of the room backwards, so that both parts of consecutive splits are read upwards.
    backward: [Vec<u8>; 2],
    room: usize,
}

/// One thread's working space for [`Sequence::strike_splits`].
pub(super) struct Scratch {
    /// 0xff for each value that was met, and otherwise 0.
    seen: Box<[u8; 1 << 16]>,
    /// For each group of a run, the splits that the kernel passed.
    hits: [u64; GROUPS],
    /// The groups that still have hits.
    groups: [u8; GROUPS],
}

impl Scratch {
    pub fn new() -> Self {
        Self { seen: zeroed(), hits: [0; GROUPS], groups: [0; GROUPS] }
    }
}

/// An array that any 16-bit value can index without a check. Only the pages in use are ever touched.
pub(super) fn zeroed<T: Copy + Default>() -> Box<[T; 1 << 16]> {
    vec![T::default(); 1 << 16].try_into().unwrap_or_else(|_| unreachable!("the length is right"))
}

impl Sequence {
    pub fn new(kernel: Kernel) -> Self {
        Self { values: Vec::new(), kernel, forward: Default::default(), backward: Default::default(), room: 0 }
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Makes room for `room` values in all.
    pub fn reserve(&mut self, room: usize) {
        let Some(more) = room.checked_sub(self.room) else { return };
        self.values.reserve_exact(room - self.values.len());
        for bytes in self.forward.iter_mut().chain(&mut self.backward) {
            bytes.reserve_exact(room + 64 - bytes.len());
            bytes.resize(room + 64, 0);
        }
        // Heap 0 lies at the end of the room, so the backward copies move up with it.
        for bytes in &mut self.backward {
            bytes.copy_within(..self.room, more);
        }
        self.room = room;
    }

    pub fn push(&mut self, value: u16) {
        let n = self.values.len();
        self.values.push(value);
        for (plane, byte) in [kernel::row(value), kernel::column(value)].into_iter().enumerate() {
            self.forward[plane][n] = byte;
            self.backward[plane][self.room - 1 - n] = byte;
        }
    }

    /// Removes from `wanted` the value of each split of `total` whose smaller part is in `smaller`.
    ///
    /// The first splits nearly all bring a new value, and are simply marked. Later ones seldom do, so a kernel picks
    /// those out. The search stops when nothing is wanted any more.
    pub fn strike_splits(&self, total: usize, mut smaller: Range<usize>, wanted: &mut [u64], scratch: &mut Scratch) {
        let count = wanted.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let mut words = wanted.len();
        scratch.seen[..words * 64].fill(0);
        let mut len = (count * 2).next_multiple_of(64).clamp(128, LONGEST_RUN);
        let mut filtered = false;
        while !smaller.is_empty() {
            let Some(last) = wanted[..words].iter().rposition(|&word| word != 0) else { return };
            words = last + 1;
            // From the middle outwards, since the smallest heaps have few different values.
            let run = smaller.end - len.min(smaller.len())..smaller.end;
            smaller.end = run.start;
            if filtered {
                self.mark_wanted(total, run, &wanted[..words], scratch);
            } else {
                let larger = &self.values[total + 1 - run.end..=total - run.start];
                for (a, b) in self.values[run].iter().zip(larger.iter().rev()) {
                    scratch.seen[usize::from(a ^ b)] = 0xff;
                }
            }
            self.kernel.strike(&scratch.seen[..words * 64], &mut wanted[..words]);
            len = (len * if filtered { 3 } else { 2 }).min(LONGEST_RUN);
            // A kernel makes a pass for each window of values, so it pays only while those are few.
            filtered = self.kernel.speedup() > words.div_ceil(WINDOW / 64);
        }
    }

    /// Marks in `seen` the values of those splits in `run` that the kernel picks out.
    fn mark_wanted(&self, total: usize, run: Range<usize>, wanted: &[u64], scratch: &mut Scratch) {
        let Scratch { seen, hits, groups } = scratch;
        let count = run.len().div_ceil(64);
        let mirrored = self.room - 1 - (total - run.start);
        let bytes = |plane: usize| {
            [&self.forward[plane][run.start..], &self.backward[plane][mirrored..]]
                .map(|bytes| &bytes.as_chunks().0[..count])
        };
        let bytes = Run { rows: bytes(0), columns: bytes(1) };
        for (window, words) in wanted.chunks(WINDOW / 64).enumerate() {
            if words.iter().all(|&word| word == 0) {
                continue;
            }
            let set = std::array::from_fn(|word| words.get(word).copied().unwrap_or(0));
            self.kernel.filter(&bytes, window, &set, &mut hits[..count]);
            // The last group may reach past the run.
            hits[count - 1] &= u64::MAX >> (count * 64 - run.len());
            // Each round takes one hit from every group that has any, so that no branch depends on the data. The
            // remainders by `GROUPS` change nothing, but show the compiler that no index is out of range.
            let mut live = 0;
            for (group, &hit) in hits[..count].iter().enumerate() {
                groups[live % GROUPS] = group as u8;
                live += usize::from(hit != 0);
            }
            while live > 0 {
                for index in 0..std::mem::take(&mut live) {
                    let group = usize::from(groups[index % GROUPS]) % GROUPS;
                    let a = run.start + group * 64 + hits[group].trailing_zeros() as usize;
                    seen[usize::from(self.values[a] ^ self.values[total - a])] = 0xff;
                    hits[group] &= hits[group] - 1;
                    groups[live % GROUPS] = group as u8;
                    live += usize::from(hits[group] != 0);
                }
            }
        }
    }
}
