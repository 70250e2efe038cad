//! Lists, spelt out or lazy.
//!
//! A range, a product, or a family of subsets or of permutations is kept as its description, and an entry is worked out from its index when
//! it is asked for. Lists are equal, ordered and hashed by their entries, whichever way they are kept.
//!
//! A list is shared by reference counting, so cloning it takes constant time. One that is spelt out knows its size, so
//! that the limits can be checked without a walk over it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Value;

/// A list's own allocations take about as much as so many entries.
const OWN_STORAGE: u64 = 4;

/// A list of values. Ranges, products, subsets and permutations are not spelt out, so they may be of any length.
#[derive(Clone)]
pub struct List(Arc<Entries>);

#[derive(Clone)]
enum Entries {
    /// The entries themselves, with [`Value::stored`] and [`Value::size`] of the whole.
    Items {
        items: Vec<Value>,
        stored: u64,
        size: u64,
    },
    Range {
        first: i64,
        len: u64,
    },
    /// Each way to take one entry from every list, the last varying fastest.
    Product(Vec<List>),
    /// Each way to take `each` entries, in dictionary order of their places.
    Subsets {
        of: List,
        each: u64,
    },
    /// Each order of the entries, in dictionary order of their places.
    Permutations(List),
}

impl List {
    /// `first..last`, inclusive.
    pub fn range(first: i64, last: i64) -> Self {
        let len = if last < first { 0 } else { last.abs_diff(first).saturating_add(1) };
        Self(Arc::new(Entries::Range { first, len }))
    }

    pub(crate) fn product(factors: Vec<Self>) -> Self {
        Self(Arc::new(Entries::Product(factors)))
    }

    pub(crate) fn subsets(of: Self, each: u64) -> Self {
        Self(Arc::new(Entries::Subsets { of, each }))
    }

    pub(crate) fn permutations(of: Self) -> Self {
        Self(Arc::new(Entries::Permutations(of)))
    }

    /// How many entries there are. It saturates.
    pub fn len(&self) -> u64 {
        match &*self.0 {
            Entries::Items { items, .. } => items.len() as u64,
            Entries::Range { len, .. } => *len,
            Entries::Product(factors) => factors.iter().fold(1, |len, factor| factor.len().saturating_mul(len)),
            Entries::Subsets { of, each } => binomial(of.len(), *each),
            Entries::Permutations(of) => factorial(of.len()),
        }
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entry at `index`.
    pub fn get(&self, index: u64) -> Option<Value> {
        if index >= self.len() {
            return None;
        }
        match &*self.0 {
            Entries::Items { items, .. } => items.get(index as usize).cloned(),
            Entries::Range { first, .. } => Some(Value::Int(first.wrapping_add_unsigned(index))),
            Entries::Product(factors) => {
                // The index is a number in the mixed radix of the factors' lengths.
                let mut rest = index;
                let digit = |factor: &Self| {
                    let entry = factor.get(rest % factor.len());
                    rest /= factor.len();
                    entry
                };
                let backwards: Option<Vec<Value>> = factors.iter().rev().map(digit).collect();
                Some(backwards?.into_iter().rev().collect())
            }
            Entries::Subsets { of, each } => subset_places(of.len(), *each, index).map(|place| of.get(place)).collect(),
            Entries::Permutations(of) => {
                permuted_places(of.len(), index).into_iter().map(|place| of.get(place)).collect()
            }
        }
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + '_ {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// The entries, if they are spelt out.
    #[doc(hidden)]
    pub fn items(&self) -> Option<&[Value]> {
        if let Entries::Items { items, .. } = &*self.0 { Some(items) } else { None }
    }

    /// The first and last number, if this is a range that is not empty.
    #[doc(hidden)]
    pub fn as_range(&self) -> Option<(i64, i64)> {
        match *self.0 {
            Entries::Range { first, len } if len > 0 => Some((first, first.wrapping_add_unsigned(len - 1))),
            _ => None,
        }
    }

    /// The lists that this is the product of, if it is one.
    #[doc(hidden)]
    pub fn factors(&self) -> Option<&[Self]> {
        if let Entries::Product(factors) = &*self.0 { Some(factors) } else { None }
    }

    /// Whether it is spelt out and holds no list. This takes constant time.
    pub(crate) fn is_flat(&self) -> bool {
        matches!(&*self.0, Entries::Items { items, stored, .. } if *stored == OWN_STORAGE + items.len() as u64)
    }

    /// Whether both are one list in memory, and so equal.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the way in which the list was made rules out a repeated entry.
    #[doc(hidden)]
    pub fn is_surely_distinct(&self) -> bool {
        match &*self.0 {
            Entries::Items { items, size, .. } => *size < 1 << 20 && items.is_sorted_by(|a, b| a < b),
            Entries::Range { .. } => true,
            Entries::Product(factors) => factors.iter().all(Self::is_surely_distinct),
            Entries::Subsets { of, .. } | Entries::Permutations(of) => of.is_surely_distinct(),
        }
    }

    /// Replaces the value at the path `rest` within entry `index`. The list is copied first if it is shared or lazy.
    pub(crate) fn replace(&mut self, index: usize, rest: &[usize], new: Value) {
        if self.items().is_none() {
            *self = self.iter().collect();
        }
        if let Entries::Items { items, stored, size } = Arc::make_mut(&mut self.0) {
            let item = &mut items[index];
            let old_stored = item.stored();
            let old_size = item.size();
            item.replace(rest, new);
            *stored = stored.saturating_sub(old_stored).saturating_add(item.stored());
            // A size that has saturated no longer tells what the other entries hold.
            if *size < u64::MAX {
                *size = (*size - old_size).saturating_add(item.size());
            }
        }
    }

    /// See [`Value::size`]. For a lazy list it goes by the average size of an entry.
    pub(crate) fn size(&self) -> u64 {
        let entry = match &*self.0 {
            Entries::Items { size, .. } => return *size,
            Entries::Range { .. } => 1,
            Entries::Product(factors) => {
                factors.iter().fold(1u64, |sum, factor| sum.saturating_add(factor.size() / factor.len().max(1)))
            }
            Entries::Subsets { of, each } => each.saturating_mul(of.size() / of.len().max(1)).saturating_add(1),
            Entries::Permutations(of) => of.size(),
        };
        self.len().saturating_mul(entry).saturating_add(1)
    }

    /// See [`Value::stored`].
    pub(crate) fn stored(&self) -> u64 {
        match &*self.0 {
            Entries::Items { stored, .. } => *stored,
            Entries::Range { .. } => OWN_STORAGE,
            Entries::Product(factors) => {
                factors.iter().fold(OWN_STORAGE, |sum, factor| factor.stored().saturating_add(sum))
            }
            Entries::Subsets { of, each } => of.stored().saturating_add((*each).min(of.len())),
            Entries::Permutations(of) => of.stored().saturating_add(of.len()),
        }
    }
}

/// It saturates.
fn factorial(n: u64) -> u64 {
    (1..=n).try_fold(1, u64::checked_mul).unwrap_or(u64::MAX)
}

/// Permutation number `index`, in dictionary order, of `n` places. The index is a number in the factorial base, whose
/// digits say which of the places that are left comes next.
pub fn permuted_places(n: u64, mut index: u64) -> Vec<u64> {
    let mut places: Vec<u64> = (0..n).collect();
    for at in 0..places.len() {
        let later_orders = factorial(n - 1 - at as u64);
        places[at..=at + (index / later_orders) as usize].rotate_right(1);
        index %= later_orders;
    }
    places
}

/// `n` choose `k`; it saturates.
fn binomial(n: u64, k: u64) -> u64 {
    if k > n {
        return 0;
    }
    let step = |ways: u64, i: u64| u64::try_from(u128::from(ways) * u128::from(n - i) / u128::from(i + 1)).ok();
    (0..k.min(n - k)).try_fold(1, step).unwrap_or(u64::MAX)
}

/// The places that make up subset number `index`, in dictionary order, of those with `each` of `n` places.
fn subset_places(n: u64, each: u64, mut index: u64) -> impl Iterator<Item = u64> {
    let mut place = 0;
    (0..each).rev().map(move |later| {
        let all = binomial(n - place, later + 1);
        if all < u64::MAX {
            // Halving finds the last place at which no more than `index` subsets have been passed over.
            let passed = |at: u64| all - binomial(n - at, later + 1);
            let mut beyond = n - later;
            while place + 1 < beyond {
                let middle = place + (beyond - place) / 2;
                if passed(middle) <= index { place = middle } else { beyond = middle }
            }
            index -= passed(place);
        } else {
            // The count has saturated, so differences of it mean nothing: pass over one place at a time.
            while binomial(n - place - 1, later) <= index {
                index -= binomial(n - place - 1, later);
                place += 1;
            }
        }
        place += 1;
        place - 1
    })
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        let total = |measure: fn(&Value) -> u64, own: u64| items.iter().map(measure).fold(own, u64::saturating_add);
        let stored = total(Value::stored, OWN_STORAGE);
        let size = total(Value::size, 1);
        Self(Arc::new(Entries::Items { items, stored, size }))
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<Value>>().into()
    }
}

impl Ord for List {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.items(), other.items()) {
            _ if self.is_same(other) => Ordering::Equal,
            (Some(ours), Some(theirs)) => ours.cmp(theirs),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for List {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.cmp(other).is_eq()
    }
}

impl Eq for List {}

impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        match self.items() {
            Some(items) => {
                for item in items {
                    item.hash(state);
                }
            }
            None => {
                for item in self.iter() {
                    item.hash(state);
                }
            }
        }
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
