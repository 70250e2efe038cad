//! Values: whole numbers, booleans and lists.

use std::fmt;

use crate::List;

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
                Some(items) => {
                    for item in items {
                        item.each_leaf(visit);
                    }
                }
                None => {
                    for item in list.iter() {
                        item.each_leaf(visit);
                    }
                }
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
            (Self::List(a), Self::List(b)) if a.is_flat() && b.is_flat() => a.len() == b.len(),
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

    /// About the bytes that it takes beyond those that it shares with `earlier`, of which it is a changed copy.
    #[doc(hidden)]
    pub fn bytes_apart_from(&self, earlier: &Self) -> usize {
        let Self::List(list) = self else { return 0 };
        let own = |entries: u64| (entries as usize).saturating_mul(size_of::<Self>());
        match (list.items(), earlier.as_list()) {
            (_, Some(earlier)) if list.is_same(earlier) => 0,
            (Some(rows @ [Self::List(_), ..]), Some(earlier)) if earlier.len() == list.len() => {
                let in_rows = rows.iter().zip(earlier.iter()).map(|(row, before)| row.bytes_apart_from(&before));
                own(4 + list.len()) + in_rows.sum::<usize>()
            }
            _ => own(list.stored()),
        }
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
        match (self, path) {
            (Self::List(list), [index, rest @ ..]) => list.replace(*index, rest, new),
            (whole, _) => *whole = new,
        }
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
