//! The checker's own computation of a heap game's Grundy values, by the sparse space method.
//!
//! Call a value *common* if it has an odd number of ones under some mask, and otherwise *rare*. The exclusive or of two
//! common values is rare, so only a split with a rare part can reach a common value. Once those splits and the other
//! moves are marked, the first unmarked value is the answer if it is common. If it is rare, the remaining splits are
//! marked until it is not, or none is left.
//!
//! Any mask gives the right values. With a good one, a heap usually costs about as much as there are rare heaps, and at
//! worst as much as it has splits.

use winward_core::heap::HeapRules;
use winward_core::{Budget, Limit};

/// The mask is chosen anew at each power of two from this heap on. Fewer values say little about which are common.
const FIRST_CHOICE_OF_MASK: usize = 64;
/// The most masks that are compared, since each costs a pass over the distinct values.
const MOST_MASKS: usize = 4096;

/// The values of the heaps below `len`. The moves must be normalised.
pub(super) fn first_values(moves: &HeapRules, len: usize, budget: &Budget) -> Result<Vec<u32>, Limit> {
    let mut table = HeapTable {
        moves,
        other_moves: HeapRules { splits: Vec::new(), ..moves.clone() },
        values: Vec::new(),
        mask: 0,
        rare_heaps: Vec::new(),
        is_reached: vec![false; 2],
    };
    for heap in 0..len {
        budget.check()?;
        if heap.is_power_of_two() && heap >= FIRST_CHOICE_OF_MASK {
            table.choose_mask();
        }
        table.mark_every_common_option(heap);
        let value = table.mex(heap);
        table.push(value);
    }
    Ok(table.values)
}

fn is_common(value: usize, mask: usize) -> bool {
    (value & mask).count_ones() % 2 == 1
}

struct HeapTable<'a> {
    moves: &'a HeapRules,
    /// The moves that are no splits.
    other_moves: HeapRules,
    values: Vec<u32>,
    mask: usize,
    /// Every heap so far whose value is rare, in order.
    rare_heaps: Vec<usize>,
    /// The values that the options of the present heap are known to have. It is longer than any exclusive or of two
    /// values so far, so some entry is always false.
    is_reached: Vec<bool>,
}

impl HeapTable<'_> {
    /// Takes the mask under which the most heaps so far are common.
    fn choose_mask(&mut self) {
        let mut counts = vec![0usize; self.is_reached.len()];
        for &value in &self.values {
            counts[value as usize] += 1;
        }
        let common_heaps = |&mask: &usize| -> usize {
            (0..counts.len()).filter(|&value| is_common(value, mask)).map(|value| counts[value]).sum()
        };
        self.mask = (0..counts.len().min(MOST_MASKS)).max_by_key(common_heaps).unwrap_or(0);
        let is_rare = |&heap: &usize| !is_common(self.values[heap] as usize, self.mask);
        self.rare_heaps = (0..self.values.len()).filter(is_rare).collect();
    }

    /// Marks the moves that are no splits, and the splits that have a rare part.
    fn mark_every_common_option(&mut self, heap: usize) {
        let values = self.values.as_slice();
        let is_reached = self.is_reached.as_mut_slice();
        is_reached.fill(false);
        for [a, b] in self.other_moves.options(heap) {
            is_reached[(values[a] ^ values[b]) as usize] = true;
        }
        for split in &self.moves.splits {
            let Some(total) = heap.checked_sub(split.take) else { continue };
            let smaller_parts = split.smaller(heap);
            for &rare in self.rare_heaps.iter().take_while(|&&rare| rare <= total) {
                let other = total - rare;
                if smaller_parts.contains(&rare.min(other)) {
                    is_reached[(values[rare] ^ values[other]) as usize] = true;
                }
            }
        }
    }

    /// The least value that no option has. Every common one that an option has must be marked.
    fn mex(&mut self, heap: usize) -> usize {
        let values = self.values.as_slice();
        let is_reached = self.is_reached.as_mut_slice();
        let mask = self.mask;
        let mut mex = is_reached.iter().take_while(|&&is_reached| is_reached).count();
        for split in &self.moves.splits {
            for smaller in split.smaller(heap) {
                if is_common(mex, mask) {
                    return mex;
                }
                let larger = heap - split.take - smaller;
                is_reached[(values[smaller] ^ values[larger]) as usize] = true;
                while is_reached[mex] {
                    mex += 1;
                }
            }
        }
        mex
    }

    fn push(&mut self, value: usize) {
        if !is_common(value, self.mask) {
            self.rare_heaps.push(self.values.len());
        }
        self.values.push(value as u32);
        let room = 2 * (value + 1).next_power_of_two();
        if self.is_reached.len() < room {
            self.is_reached.resize(room, false);
        }
    }
}
