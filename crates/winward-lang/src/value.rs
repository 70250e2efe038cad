//! Values: whole numbers, booleans and lists.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A value of the rules language. Cloning is cheap.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A whole number.
    Int(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A list of values of one type.
    List(List),
}

/// A list of values. Ranges, products and subsets are not spelt out, so they may be of any length.
#[derive(Clone)]
pub struct List(Arc<Entries>);

#[derive(Clone)]
enum Entries {
    Items { items: Vec<Value>, stored: u64, size: u64 },
    Range { first: i64, len: u64 },
    Product(Vec<List>),
    Subsets { of: List, each: u64 },
}

impl Value {
    /// The number, if it is one.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(boolean) = self { Some(*boolean) } else { None }
    }

    /// The list, if it is one.
    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// Calls `visit` on every number inside, in order. Booleans count as 0 and 1.
    pub fn each_leaf(&self, visit: &mut impl FnMut(i64)) {
        match self {
            Self::Int(number) => visit(*number),
            Self::Bool(boolean) => visit(i64::from(*boolean)),
            Self::List(list) => match list.items() {
                Some(items) => items.iter().for_each(|item| item.each_leaf(visit)),
                None => list.iter().for_each(|item| item.each_leaf(visit)),
            },
        }
    }

    /// Every number inside, in order. Booleans count as 0 and 1.
    pub fn leaves(&self) -> Vec<i64> {
        let mut leaves = Vec::new();
        self.each_leaf(&mut |leaf| leaves.push(leaf));
        leaves
    }

    /// How each number inside is written, if the whole is called `name`.
    #[doc(hidden)]
    pub fn leaf_names(&self, name: &str) -> Vec<String> {
        match self.as_list() {
            Some(list) => {
                list.iter().enumerate().flat_map(|(at, entry)| entry.leaf_names(&format!("{name}[{at}]"))).collect()
            }
            None => vec![name.to_owned()],
        }
    }

    /// A value of this shape and type, whose numbers come from `next`.
    #[must_use]
    pub fn refilled(&self, next: &mut impl FnMut() -> i64) -> Self {
        match self {
            Self::Int(_) => Self::Int(next()),
            Self::Bool(_) => Self::Bool(next() != 0),
            Self::List(list) => list.iter().map(|item| item.refilled(next)).collect(),
        }
    }

    /// The same value with no lazy list inside. Rows that were shared stay shared.
    #[must_use]
    pub fn spelt_out(self) -> Self {
        fn is_lazy(value: &Value) -> bool {
            value.as_list().is_some_and(|list| list.items().is_none_or(|items| items.iter().any(is_lazy)))
        }
        match &self {
            Self::List(list) if is_lazy(&self) => list.iter().map(Self::spelt_out).collect(),
            _ => self,
        }
    }

    /// Whether both have lists of the same lengths in the same places.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => {
                a.is_same(b) || a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.has_shape_of(&b))
            }
            (Self::List(_), _) | (_, Self::List(_)) => false,
            _ => true,
        }
    }

    /// How many values it holds at every depth, itself included: the work of a walk over it. It saturates.
    #[doc(hidden)]
    pub fn size(&self) -> u64 {
        self.as_list().map_or(1, List::size)
    }

    /// The same, but with lazy lists counted as they are kept: a measure of memory.
    pub(crate) fn stored(&self) -> u64 {
        self.as_list().map_or(1, List::stored)
    }

    /// The value as text, cut short with `…` after about `most` characters.
    pub fn abridged(&self, most: usize) -> String {
        fn write(value: &Value, text: &mut String, most: usize) {
            let Value::List(list) = value else { return text.push_str(&value.to_string()) };
            text.push('[');
            for (index, item) in list.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { ", " });
                if text.len() > most {
                    text.push('…');
                    break;
                }
                write(&item, text, most);
            }
            text.push(']');
        }
        let mut text = String::new();
        write(self, &mut text, most);
        text
    }

    /// Replaces the value at a path of indices, which must exist.
    #[doc(hidden)]
    pub fn replace(&mut self, path: &[usize], new: Self) {
        let (Some((&index, rest)), Self::List(list)) = (path.split_first(), &mut *self) else {
            *self = new;
            return;
        };
        if list.items().is_none() {
            *list = list.iter().collect();
        }
        if let Entries::Items { items, stored, size } = Arc::make_mut(&mut list.0) {
            let item = &mut items[index];
            let before = (item.stored(), item.size());
            item.replace(rest, new);
            *stored = stored.saturating_sub(before.0).saturating_add(item.stored());
            if *size < u64::MAX {
                *size = (*size - before.1).saturating_add(item.size());
            }
        }
    }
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

    /// How many entries there are. It saturates.
    pub fn len(&self) -> u64 {
        match &*self.0 {
            Entries::Items { items, .. } => items.len() as u64,
            Entries::Range { len, .. } => *len,
            Entries::Product(factors) => factors.iter().fold(1, |len, factor| factor.len().saturating_mul(len)),
            Entries::Subsets { of, each } => binomial(of.len(), *each),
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
            Entries::Subsets { of, .. } => of.is_surely_distinct(),
        }
    }

    fn size(&self) -> u64 {
        let entry = match &*self.0 {
            Entries::Items { size, .. } => return *size,
            Entries::Range { .. } => 1,
            Entries::Product(factors) => {
                factors.iter().fold(1u64, |sum, factor| sum.saturating_add(factor.size() / factor.len().max(1)))
            }
            Entries::Subsets { of, each } => each.saturating_mul(of.size() / of.len().max(1)).saturating_add(1),
        };
        self.len().saturating_mul(entry).saturating_add(1)
    }

    fn stored(&self) -> u64 {
        match &*self.0 {
            Entries::Items { stored, .. } => *stored,
            Entries::Range { .. } => 4,
            Entries::Product(factors) => factors.iter().fold(4, |sum, factor| factor.stored().saturating_add(sum)),
            Entries::Subsets { of, each } => of.stored().saturating_add((*each).min(of.len())),
        }
    }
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
        // A list's own allocations take about as much as four entries.
        let stored = total(Value::stored, 4);
        let size = total(Value::size, 1);
        Self(Arc::new(Entries::Items { items, stored, size }))
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<Value>>().into()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<bool> for Value {
    fn from(boolean: bool) -> Self {
        Self::Bool(boolean)
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(list)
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
            Some(items) => items.iter().for_each(|item| item.hash(state)),
            None => self.iter().for_each(|item| item.hash(state)),
        }
    }
}

/// As the rules language writes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Bool(boolean) => boolean.fmt(f),
            Self::List(list) => write!(f, "{list:?}"),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
