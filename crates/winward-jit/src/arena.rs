//! Lists whose length only play decides, and the services that native code calls.
//!
//! A list is the index of a cell that holds its length and is followed by its entries. Lists never change, so sharing
//! them is copying. A service that cannot give the interpreter's result gives none, and the interpreter takes over.
//!
//! The cells are a header, the constant lists, the lists made in play, and last a stack. A list is made by advancing the
//! first free cell, and all are freed at once by setting it back. Each thread's arena takes 8 MiB, and never grows.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashSet;
use winward_core::Budget;
use winward_lang::tree::{Cells, Operator, Way};
use winward_lang::{graphs, numbers, permuted_places};
use winward_pack::layout::Layout;

/// A power of two, so that masking keeps an index inside.
pub(super) const CELLS: usize = 1 << 20;
/// The cells that hold the first free cell, the top of the stack, and whether the last service failed.
pub(super) const TOP: usize = 0;
pub(super) const STACK: usize = 1;
pub(super) const FAILED: usize = 2;
pub(super) const HEADER: usize = 3;
/// From here on lie the entries of unfinished comprehensions.
pub(super) const STACK_START: usize = CELLS / 4 * 3;

/// Factoring that takes this many steps is followed by a check of the budget.
const SLOW_FACTORING: u64 = 1 << 8;
/// Comparing every two entries takes quadratic time. So longer lists of numbers are hashed, and lists of lists that are
/// this long are left to the interpreter.
const SHORT_FOR_DISTINCT: usize = 32;
const TOO_LONG_FOR_DISTINCT: usize = 1 << 12;

/// Declares the services, and the list by which native code names one as a number.
macro_rules! services {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Service { $($name),* }

        impl Service {
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

services![
    Poll,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    Gcd,
    Isqrt,
    FloorPhi,
    FloorSqrt,
    IsFibonacci,
    IsPower,
    IsPrime,
    IsSquare,
    Digits,
    Divisors,
    Factors,
    Zeckendorf,
    BitColumns,
    Neighbours,
    Reachable,
    Line,
    Joins,
    Range,
    Concat,
    Repeat,
    Slice,
    Replace,
    Gather,
    Compare,
    Contains,
    IndexOf,
    Without,
    Distinct,
    Sorted,
    Reversed,
    Flatten,
    Product,
    Subsets,
    Permutations,
    Unpack,
    Pack,
];

pub(super) struct Arena<'a> {
    pub(super) cells: &'a mut [i64],
    pub(super) layout: &'a Layout,
    pub(super) budget: &'a Budget,
}

impl Arena<'_> {
    /// Where a service needs to know how deep a list's entries are, that comes after its other arguments.
    pub(super) fn serve(&mut self, service: Service, a: i64, b: i64, c: i64) -> Option<i64> {
        let apply = |operator| numbers::apply(operator, a, b).ok();
        match service {
            Service::Poll => self.budget.check().ok().map(|()| 0),
            Service::Divide => apply(Operator::Divide),
            Service::Remainder => apply(Operator::Remainder),
            Service::Power => apply(Operator::Power),
            Service::ShiftLeft => apply(Operator::ShiftLeft),
            Service::ShiftRight => apply(Operator::ShiftRight),
            Service::Gcd => numbers::gcd(a, b).ok(),
            Service::Isqrt => numbers::isqrt(a).ok(),
            Service::FloorPhi => numbers::floor_phi(a).ok(),
            Service::IsFibonacci => Some(numbers::is_fibonacci(a).into()),
            Service::IsPower => Some(numbers::is_power(a, b).into()),
            Service::IsPrime => Some(numbers::is_prime(a).into()),
            Service::IsSquare => Some(numbers::is_square(a).into()),
            Service::Digits => self.store(&numbers::digits(a, b).ok()?),
            Service::Divisors | Service::Factors => {
                if numbers::factoring_steps(a) >= SLOW_FACTORING {
                    self.budget.check().ok()?;
                }
                self.store(&if service == Service::Divisors { numbers::divisors(a) } else { numbers::factors(a) }.ok()?)
            }
            Service::FloorSqrt => numbers::floor_sqrt(a, b).ok(),
            Service::Zeckendorf => self.store(&numbers::zeckendorf(a).ok()?),
            Service::BitColumns => self.store(&numbers::bit_columns(self.entries(a)?).ok()?),
            Service::Neighbours => self.store(&graphs::neighbours(&self.edges(a)?, b)),
            Service::Reachable => self.store(&graphs::reachable(&self.edges(a)?, b)),
            Service::Line => Some(graphs::line(&self.marked(a, b)?, c).into()),
            Service::Joins => {
                let way = if c & 1 == 0 { Way::Down } else { Way::Across };
                let cells = if c & 2 == 0 { Cells::Square } else { Cells::Hex };
                Some(graphs::joins(&self.marked(a, b)?, way, cells).into())
            }
            Service::Compare => Some(self.compare(a, b, c)? as i64),
            Service::Contains => Some(self.find(self.span(a)?, b, c)?.is_some().into()),
            Service::IndexOf => self.find(self.span(a)?, b, c)?.map(|place| place as i64),
            Service::Unpack => self.unpack(a, b),
            Service::Pack => self.pack(a, b, c),
            _ => self.build(service, a, b, c),
        }
    }

    /// The services that make a list from lists.
    fn build(&mut self, service: Service, a: i64, b: i64, c: i64) -> Option<i64> {
        match service {
            Service::Range => {
                let len = usize::try_from(b.checked_sub(a)?.checked_add(1)?.max(0)).ok()?;
                self.make(len, |_, at| Some(a + at as i64))
            }
            Service::Gather => {
                let entries = usize::try_from(a).ok()?..self.cells[STACK] as usize;
                self.cells[STACK] = a;
                self.copy(entries)
            }
            Service::Concat => {
                let first = self.span(a)?;
                let second = self.span(b)?;
                let mut places = first.clone().chain(second.clone());
                self.make(first.len() + second.len(), |arena, _| Some(arena.cells[places.next()?]))
            }
            Service::Repeat => {
                let span = self.span(a)?;
                self.make(span.len().checked_mul(b.max(0) as usize)?, |arena, at| {
                    Some(arena.cells[span.start + at % span.len()])
                })
            }
            Service::Slice => {
                let span = self.span(a)?;
                let bound = |at: i64| Some(span.start + usize::try_from(at).ok()?.min(span.len()));
                self.copy(bound(b)?..bound(c)?)
            }
            Service::Replace => {
                let span = self.span(a)?;
                self.make(span.len(), |arena, at| Some(if at as i64 == b { c } else { arena.cells[span.start + at] }))
            }
            Service::Without => {
                let span = self.span(a)?;
                let dropped = usize::try_from(b).ok().filter(|&dropped| dropped < span.len())?;
                self.make(span.len() - 1, |arena, at| Some(arena.cells[span.start + at + usize::from(at >= dropped)]))
            }
            Service::Permutations => {
                let span = self.span(a)?;
                self.make((1..=span.len()).try_fold(1, usize::checked_mul)?, |arena, index| {
                    let places = permuted_places(span.len() as u64, index as u64);
                    arena.make(span.len(), |arena, at| Some(arena.cells[span.start + places[at] as usize]))
                })
            }
            Service::Reversed => {
                let span = self.span(a)?;
                self.make(span.len(), |arena, at| Some(arena.cells[span.end - 1 - at]))
            }
            Service::Sorted if b == 0 => {
                let list = self.copy(self.span(a)?)?;
                let span = self.span(list)?;
                self.cells[span].sort_unstable();
                Some(list)
            }
            Service::Sorted => {
                let mut entries = self.entries(a)?.to_vec();
                // A sort cannot fail midway, so each entry is first shown to be comparable.
                for &entry in &entries {
                    self.compare(entry, entry, b)?;
                }
                entries.sort_unstable_by(|&x, &y| self.compare(x, y, b).unwrap_or(Ordering::Equal));
                self.store(&entries)
            }
            Service::Distinct if b == 0 && self.entries(a)?.is_sorted_by(|x, y| x < y) => Some(a),
            Service::Distinct if b == 0 && self.span(a)?.len() > SHORT_FOR_DISTINCT => {
                let mut seen = FxHashSet::default();
                let distinct: Vec<i64> = self.entries(a)?.iter().copied().filter(|&entry| seen.insert(entry)).collect();
                self.store(&distinct)
            }
            Service::Distinct => self.collect(|arena, list| {
                for at in arena.span(a).filter(|span| span.len() < TOO_LONG_FOR_DISTINCT)? {
                    if arena.find(list + 1..arena.cells[TOP] as usize, arena.cells[at], b)?.is_none() {
                        arena.push(arena.cells[at])?;
                    }
                }
                Some(())
            }),
            Service::Flatten => self.collect(|arena, _| arena.push_leaves(a, b)),
            Service::Product => self.product(a),
            _ => self.subsets(a, usize::try_from(b).ok()?),
        }
    }

    /// The cells that hold a list's entries, unless they would lie outside the arena.
    fn span(&self, list: i64) -> Option<Range<usize>> {
        let start = usize::try_from(list).ok()? + 1;
        let end = start + usize::try_from(*self.cells.get(start - 1)?).ok()?;
        (end <= CELLS).then_some(start..end)
    }

    pub(super) fn entries(&self, list: i64) -> Option<&[i64]> {
        Some(&self.cells[self.span(list)?])
    }

    fn push(&mut self, entry: i64) -> Option<()> {
        let top = self.cells[TOP] as usize;
        *self.cells[..STACK_START].get_mut(top)? = entry;
        self.cells[TOP] += 1;
        Some(())
    }

    /// A list of what `fill` pushes. It is told where the list is.
    fn collect(&mut self, fill: impl FnOnce(&mut Self, usize) -> Option<()>) -> Option<i64> {
        let list = self.cells[TOP];
        self.push(0)?;
        fill(self, list as usize)?;
        self.cells[list as usize] = self.cells[TOP] - list - 1;
        Some(list)
    }

    /// A list of `len` entries, which may themselves be made meanwhile.
    pub(super) fn make(&mut self, len: usize, mut entry: impl FnMut(&mut Self, usize) -> Option<i64>) -> Option<i64> {
        let list = self.cells[TOP] as usize;
        self.cells[TOP] = list.checked_add(len).filter(|&last| last < STACK_START)? as i64 + 1;
        self.cells[list] = len as i64;
        for at in 0..len {
            self.cells[list + 1 + at] = entry(self, at)?;
        }
        Some(list as i64)
    }

    fn copy(&mut self, span: Range<usize>) -> Option<i64> {
        self.make(span.len(), |arena, at| arena.cells.get(span.start + at).copied())
    }

    fn store(&mut self, entries: &[i64]) -> Option<i64> {
        self.make(entries.len(), |_, at| Some(entries[at]))
    }

    /// Compares two values with `depth` levels of list, in dictionary order.
    fn compare(&self, a: i64, b: i64, depth: i64) -> Option<Ordering> {
        if depth == 0 {
            return Some(a.cmp(&b));
        }
        let a = self.entries(a)?;
        let b = self.entries(b)?;
        // Shared rows can make a small arena hold a vast value, whose walk only the interpreter can cut short.
        if depth > 2 {
            self.budget.check().ok()?;
        }
        for (&x, &y) in a.iter().zip(b) {
            let order = self.compare(x, y, depth - 1)?;
            if order.is_ne() {
                return Some(order);
            }
        }
        Some(a.len().cmp(&b.len()))
    }

    /// The first place of `wanted` among some cells, if it is there.
    fn find(&self, among: Range<usize>, wanted: i64, depth: i64) -> Option<Option<usize>> {
        for (place, &entry) in self.cells[among].iter().enumerate() {
            if self.compare(entry, wanted, depth)?.is_eq() {
                return Some(Some(place));
            }
        }
        Some(None)
    }

    fn push_leaves(&mut self, list: i64, depth: i64) -> Option<()> {
        if depth > 1 {
            self.budget.check().ok()?;
        }
        for at in self.span(list)? {
            if depth == 0 {
                self.push(self.cells[at])?;
            } else {
                self.push_leaves(self.cells[at], depth - 1)?;
            }
        }
        Some(())
    }

    /// The Cartesian product. A tuple's index, in the mixed radix of the factors' lengths, gives its entries.
    fn product(&mut self, lists: i64) -> Option<i64> {
        let factors = self.span(lists)?;
        let len = factors.clone().try_fold(1usize, |len, at| len.checked_mul(self.span(self.cells[at])?.len()))?;
        self.make(len, |arena, index| {
            let mut stride = len;
            arena.make(factors.len(), |arena, factor| {
                let entries = arena.entries(arena.cells[factors.start + factor])?;
                stride /= entries.len().max(1);
                entries.get(index.checked_div(stride)? % entries.len().max(1)).copied()
            })
        })
    }

    /// The subsets of `size` entries, in dictionary order of their places.
    fn subsets(&mut self, list: i64, size: usize) -> Option<i64> {
        let span = self.span(list)?;
        if size > span.len() {
            return self.store(&[]);
        }
        let len = (0..size.min(span.len() - size))
            .try_fold(1usize, |ways, i| Some(ways.checked_mul(span.len() - i)? / (i + 1)))?;
        let mut places: smallvec::SmallVec<[usize; 16]> = (0..size).collect();
        self.make(len, |arena, _| {
            let subset = arena.make(size, |arena, at| Some(arena.cells[span.start + places[at]]));
            // The next subset: advance the last place that can, and put the later ones right behind it.
            if let Some(last) = (0..size).rfind(|&at| places[at] < span.len() - size + at) {
                let first = places[last] + 1;
                for (place, next) in places[last..].iter_mut().zip(first..) {
                    *place = next;
                }
            }
            subset
        })
    }

    fn edges(&self, list: i64) -> Option<Vec<[i64; 2]>> {
        self.entries(list)?.iter().map(|&edge| self.entries(edge)?.try_into().ok()).collect()
    }

    /// Which cells of a board equal `value`. Rows may be shared, so their total length needs a limit of its own.
    fn marked(&self, board: i64, value: i64) -> Option<Vec<Vec<bool>>> {
        let mut cells = 0;
        let row = |&row: &i64| {
            let row = self.entries(row)?;
            cells += row.len();
            (cells < CELLS).then(|| row.iter().map(|&cell| cell == value).collect())
        };
        self.entries(board)?.iter().map(row).collect()
    }
}
