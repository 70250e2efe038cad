//! Sets of positions, as pages.
//!
//! A [`Sketch`] takes positions in any order. A [`Run`] is sorted and compressed, in [`Block`]s that lie in memory or on
//! disk. [`Lookups`] finds many positions in runs at once, by sorting the names of their pages and merging.
//!
//! The offsets of all pages of a sketch or a block are numbered through as *slots*, with a bit for each in words of 32.

mod block;
mod lookups;
mod merge;
mod names;
mod recent;
mod run;
mod sketch;

pub(crate) use self::block::{Block, Name};
pub(crate) use self::lookups::{Lookups, Source, Want};
pub(crate) use self::merge::merge;
pub(crate) use self::names::{Names, quick_hash};
pub(crate) use self::run::{Ready, Run, Sink, Volume};
pub(crate) use self::sketch::Sketch;

/// The first slot of a page of this `size`, if the slots before `next` are taken. A page lies within a word or starts one.
#[inline(always)]
fn first_slot(next: usize, size: usize) -> usize {
    if next % 32 + size <= 32 { next } else { next.next_multiple_of(32) }
}

/// The bits of a page, 32 at a time, from the low halves of `marks`.
#[inline(always)]
fn page_bits<T: Copy + Into<u64>>(marks: &[T], first: usize, size: usize) -> impl Iterator<Item = u32> + Clone {
    marks[first / 32..][..size.div_ceil(32)].iter().enumerate().map(move |(at, &word)| {
        let len = (size - 32 * at).min(32);
        (word.into() as u32) >> (first % 32) & u32::MAX >> (32 - len)
    })
}

/// The dictionary order of two names, with no call.
#[inline(always)]
fn order(a: &[u64], b: &[u64]) -> std::cmp::Ordering {
    a.iter().zip(b).map(|(a, b)| a.cmp(b)).find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
}

/// How many of the first `count` indices `holds` is true of, if those come first.
#[inline(always)]
fn partition_point(count: usize, holds: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { low = middle + 1 } else { high = middle }
    }
    low
}
