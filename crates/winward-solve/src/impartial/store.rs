//! Numbering of keys, for the searches that keep their facts in plain vectors.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use winward_core::{Budget, Lease, Limit};

/// Gives each distinct slice a number, counting from 0.
pub(super) struct Interner<T> {
    items: Vec<T>,
    /// The common length of the keys. Without one, `ends` says where each stops.
    stride: Option<usize>,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    pub fn new(stride: Option<usize>) -> Self {
        Self { items: Vec::new(), stride, ends: vec![0], numbers: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub fn key(&self, number: u32) -> &[T] {
        key_in(&self.items, self.stride, &self.ends, number)
    }

    /// The number of `key`, which is the next one if the key is new.
    #[inline]
    pub fn number(&mut self, key: &[T]) -> Result<u32, Limit> {
        let Self { items, stride, ends, numbers } = self;
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&number) = numbers.find(hash, |&number| key_in(items, *stride, ends, number).iter().eq(key)) {
            return Ok(number);
        }
        // The greatest numbers are left for the searches to use as marks.
        let number = u32::try_from(numbers.len()).ok().filter(|&number| number < u32::MAX - 2).ok_or(Limit::Memory)?;
        items.extend_from_slice(key);
        if stride.is_none() {
            ends.push(items.len());
        }
        numbers.insert_unique(hash, number, |&number| FxBuildHasher.hash_one(key_in(items, *stride, ends, number)));
        Ok(number)
    }

    /// The memory in use, with room for the hash table to double.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.ends[..]) + 16 * self.len()
    }
}

#[inline]
fn key_in<'a, T>(items: &'a [T], stride: Option<usize>, ends: &[usize], number: u32) -> &'a [T] {
    let number = number as usize;
    match stride {
        Some(stride) => &items[number * stride..][..stride],
        None => &items[ends[number]..ends[number + 1]],
    }
}

/// Keeps a search within its budget, at the cost of one addition for most steps.
#[derive(Default)]
pub(super) struct Meter {
    work: usize,
    lease: Option<Lease>,
}

impl Meter {
    /// Counts `work` steps. Now and then it reads the clock and sets aside as many `bytes` as are in use.
    #[inline]
    pub fn charge(&mut self, work: usize, budget: &Budget, bytes: impl FnOnce() -> usize) -> Result<(), Limit> {
        self.work += work;
        if self.work < 1024 {
            return Ok(());
        }
        self.work = 0;
        budget.check()?;
        match &mut self.lease {
            Some(lease) => lease.resize(bytes()),
            None => {
                self.lease = Some(budget.lease(bytes())?);
                Ok(())
            }
        }
    }
}
