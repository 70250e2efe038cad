//! Numbers the names of pages in the order in which they are met, and sorts them.
//!
//! It is a hash table with linear probing, at most half full and less while it is small, that holds whole names.

use winward_core::keys::{Width, same};
use winward_core::processor::prefetch;

/// Its high bits are mixed. One multiplication for each word is all that there is time for.
#[inline(always)]
pub(crate) fn quick_hash(name: &[u64]) -> u64 {
    name.iter().fold(0, |hash: u64, word| (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

pub(crate) struct Names {
    words: usize,
    /// End to end, by number.
    names: Vec<u64>,
    /// For each slot a name, and then its number plus 1, or 0.
    slots: Vec<u64>,
    slot_bits: u32,
    /// Whether many of the last names were new, so that the next are unlikely to be in the cache.
    is_missing: bool,
}

impl Names {
    const FEWEST_SLOT_BITS: u32 = 6;
    const SMALL_SLOT_BITS: u32 = 14;

    pub(crate) fn new(words: usize) -> Self {
        let slots = vec![0; (words + 1) << Self::FEWEST_SLOT_BITS];
        Self { words, names: Vec::new(), slots, slot_bits: Self::FEWEST_SLOT_BITS, is_missing: false }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.names.len() / self.words
    }

    pub(crate) fn all(&self) -> &[u64] {
        &self.names
    }

    #[inline(always)]
    pub(crate) fn get(&self, number: usize) -> &[u64] {
        &self.names[number * self.words..][..self.words]
    }

    /// About the most memory that it takes, sorting included.
    pub(crate) fn bytes(&self) -> usize {
        self.len() * (48 * self.words + 72)
    }

    /// Forgets the names. It takes time in step with how many there were.
    pub(crate) fn clear(&mut self) {
        if self.len() << 7 < 1 << self.slot_bits {
            self.slot_bits = (self.slot_bits - 2).max(Self::FEWEST_SLOT_BITS);
            self.slots.truncate((self.words + 1) << self.slot_bits);
        }
        self.slots.fill(0);
        self.names.clear();
    }

    /// The number of one name.
    #[inline(never)]
    pub(crate) fn number(&mut self, name: &[u64]) -> usize {
        let mut number = [0];
        match self.words {
            1 => self.number_with(Width::<1>(1), name, &mut number),
            words => self.number_with(Width::<0>(words), name, &mut number),
        }
        number[0] as usize
    }

    /// Adds the number of each of `names` to `numbers`. One that is new gets the next.
    pub(crate) fn number_each(&mut self, names: &[u64], numbers: &mut Vec<u32>) {
        let (before, earlier) = (self.names.len(), numbers.len());
        numbers.resize(earlier + names.len() / self.words, 0);
        let numbers = &mut numbers[earlier..];
        match self.words {
            1 => self.number_with(Width::<1>(1), names, numbers),
            2 => self.number_with(Width::<2>(2), names, numbers),
            words => self.number_with(Width::<0>(words), names, numbers),
        }
        self.is_missing = (self.names.len() - before) * 8 > names.len();
    }

    #[inline(always)]
    fn number_with<const W: usize>(&mut self, width: Width<W>, names: &[u64], numbers: &mut [u32]) {
        let words = width.words();
        if self.is_missing {
            for name in names.chunks_exact(words) {
                prefetch(&self.slots, (quick_hash(name) >> (64 - self.slot_bits)) as usize * (words + 1));
            }
        }
        let mut wanted = names.chunks_exact(words).zip(numbers);
        loop {
            // Nothing changes in this loop, so all that it needs stays in registers.
            let (slots, shift, last) = (&self.slots[..], 64 - self.slot_bits, (1 << self.slot_bits) - 1);
            let (name, number, free) = 'found: loop {
                let Some((name, number)) = wanted.next() else { return };
                let mut at = (quick_hash(name) >> shift) as usize;
                loop {
                    let slot = &slots[at * (words + 1)..(at + 1) * (words + 1)];
                    if slot[words] == 0 {
                        break 'found (name, number, at);
                    } else if same(&slot[..words], name) {
                        *number = slot[words] as u32 - 1;
                        break;
                    }
                    at = (at + 1) & last;
                }
            };
            self.names.extend_from_slice(name);
            let len = self.names.len() / words;
            *number = len as u32 - 1;
            self.slots[free * (words + 1)..][..words].copy_from_slice(name);
            self.slots[free * (words + 1) + words] = len as u64;
            if len << if self.slot_bits < Self::SMALL_SLOT_BITS { 3 } else { 1 } > 1 << self.slot_bits {
                self.grow();
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        let words = self.words;
        self.slot_bits += 1;
        self.slots.clear();
        self.slots.resize((words + 1) << self.slot_bits, 0);
        for (name, number) in self.names.chunks_exact(words).zip(1..) {
            let mut at = (quick_hash(name) >> (64 - self.slot_bits)) as usize;
            while self.slots[at * (words + 1) + words] != 0 {
                at = (at + 1) & ((1 << self.slot_bits) - 1);
            }
            let slot = self.slots[at * (words + 1)..].iter_mut();
            slot.zip(name.iter().chain([&number])).for_each(|(own, word)| *own = *word);
        }
    }

    /// Each number after its `group`, ascending by group and then by name: a radix sort, from the last word to the first.
    pub(crate) fn sorted(&self, group: Option<&dyn Fn(&[u64]) -> i64>) -> Vec<(i64, u32)> {
        let mut sorted: Vec<(i64, u32)> = (0..self.len() as u32).map(|number| (0, number)).collect();
        let mut sort_by = |key: &dyn Fn(&[u64]) -> i64| {
            sorted.iter_mut().for_each(|(own, number)| *own = key(self.get(*number as usize)));
            // The counters of a radix sort cost more than comparing a few.
            if sorted.len() < 256 {
                sorted.sort_by_key(|entry| entry.0);
            } else if !sorted.is_sorted_by_key(|entry| entry.0) {
                radsort::sort_by_key(&mut sorted, |entry| entry.0);
            }
        };
        for word in (0..self.words).rev() {
            sort_by(&|name| name[word] as i64 ^ i64::MIN);
        }
        sort_by(group.unwrap_or(&|_| 0));
        sorted
    }
}
