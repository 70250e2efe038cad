//! What is known of a value while code is being made.

use std::rc::Rc;

use cranelift_codegen::ir;
use winward_lang::{List, Value};

/// A number, or a boolean as 0 or 1, with bounds. If they are equal, it is a constant and needs no register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Num {
    pub(super) register: Option<ir::Value>,
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Num {
    pub(super) fn within(register: ir::Value, least: i64, most: i64) -> Self {
        if least >= most { least.into() } else { Self { register: Some(register), least, most } }
    }

    pub(super) fn any(register: ir::Value) -> Self {
        Self::within(register, i64::MIN, i64::MAX)
    }

    pub(super) fn constant(self) -> Option<i64> {
        self.register.is_none().then_some(self.least)
    }

    /// The same number, once a check has shown it to lie within these bounds.
    pub(super) fn narrowed(self, least: i64, most: i64) -> Self {
        self.register.map_or(self, |register| Self::within(register, self.least.max(least), self.most.min(most)))
    }
}

impl From<i64> for Num {
    fn from(number: i64) -> Self {
        Self { register: None, least: number, most: number }
    }
}

/// A value, in the form that says most about it. A list goes to the arena only when no other form will do.
#[derive(Clone)]
pub(super) enum Sym {
    /// A local that has no value here, or the result of a statement.
    Unset,
    Num(Num),
    /// A list whose length is known.
    Fixed(Rc<[Sym]>),
    /// The numbers from the first to the last, both included.
    Range(Num, Num),
    /// A product of a known number of lists.
    Product(Rc<[Sym]>),
    /// A list in the arena, with `depth` levels.
    Stored {
        at: Num,
        depth: usize,
    },
    /// All or part of a state list that is still packed.
    View(View),
}

/// A part of a packed state list. Indexing it narrows the view, and only a single number is ever read out.
#[derive(Clone)]
pub(super) struct View {
    pub(super) state: usize,
    /// The position's words, with this list's changes.
    pub(super) words: Rc<[ir::Value]>,
    /// The place of its first number among those of the whole list.
    pub(super) first: Num,
    /// Its length at each level.
    pub(super) dimensions: Rc<[usize]>,
}

impl From<Num> for Sym {
    fn from(num: Num) -> Self {
        Self::Num(num)
    }
}

impl From<i64> for Sym {
    fn from(number: i64) -> Self {
        Self::Num(number.into())
    }
}

impl Sym {
    /// The most values of a constant that are spelt out.
    pub(super) const LARGEST_CONSTANT: u64 = 1 << 16;

    pub(super) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(number) => Some((*number).into()),
            Value::Bool(boolean) => Some(i64::from(*boolean).into()),
            Value::List(list) => match (list.as_range(), list.factors()) {
                (Some((first, last)), _) => Some(Self::Range(first.into(), last.into())),
                (_, Some(factors)) => factors
                    .iter()
                    .map(|factor| Self::of(&factor.clone().into()))
                    .collect::<Option<_>>()
                    .map(Self::Product),
                _ if value.size() > Self::LARGEST_CONSTANT => None,
                _ => list.iter().map(|entry| Self::of(&entry)).collect::<Option<_>>().map(Self::Fixed),
            },
        }
    }

    /// The value, with booleans as numbers, if it is a constant.
    pub(super) fn constant(&self) -> Option<Value> {
        match self {
            Self::Num(num) => num.constant().map(Value::Int),
            Self::Fixed(entries) => entries.iter().map(Self::constant).collect(),
            Self::Range(first, last) => Some(List::range(first.constant()?, last.constant()?).into()),
            _ => None,
        }
    }

    /// How many levels of list it has. Where lists are surely empty, there may be more by its type.
    pub(super) fn depth(&self) -> usize {
        let deepest = |all: &[Self]| all.iter().map(Self::depth).max();
        match self {
            Self::Unset | Self::Num(_) => 0,
            Self::Fixed(entries) => 1 + deepest(entries).unwrap_or(0),
            Self::Range(..) => 1,
            Self::Product(factors) => 1 + deepest(factors).unwrap_or(1),
            Self::Stored { depth, .. } => *depth,
            Self::View(view) => view.dimensions.len(),
        }
    }

    /// How many values are spelt out in it.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Fixed(entries) | Self::Product(entries) => 1 + entries.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// The length, if it is known and not absurd.
    pub(super) fn fixed_len(&self) -> Option<usize> {
        match self {
            Self::Fixed(entries) => Some(entries.len()),
            Self::Range(first, last) => {
                let len = last.constant()?.checked_sub(first.constant()?)?.checked_add(1)?;
                usize::try_from(len.max(0)).ok()
            }
            Self::View(view) => Some(view.dimensions[0]),
            _ => None,
        }
    }

    /// Whether the two surely have the same value, being the same thing.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Num(a), Self::Num(b)) => a == b,
            (Self::Fixed(a), Self::Fixed(b)) | (Self::Product(a), Self::Product(b)) => Rc::ptr_eq(a, b),
            (Self::Stored { at: a, .. }, Self::Stored { at: b, .. }) => a == b,
            (Self::View(a), Self::View(b)) => {
                a.state == b.state && a.words == b.words && a.first == b.first && a.dimensions == b.dimensions
            }
            _ => false,
        }
    }

    /// Visits the numbers of a value that is made of numbers and fixed lists.
    pub(super) fn each_leaf(&self, visit: &mut impl FnMut(Num)) {
        match self {
            Self::Num(num) => visit(*num),
            Self::Fixed(entries) => {
                for entry in entries.iter() {
                    entry.each_leaf(visit);
                }
            }
            _ => {}
        }
    }
}
