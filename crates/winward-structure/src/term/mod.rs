//! Terms: the pure expressions of which the normal form is made.
//!
//! A term has no functions, locals or statements, and booleans are the numbers 0 and 1. Terms are made only by a
//! [`Builder`], which simplifies as it goes, so that spellings with one meaning tend to become one term.
//!
//! Two invariants hold for every simplification. Wherever the plain expression has a value, the term has that value.
//! Where the plain expression is an error, the term may be anything: errors are tracked beside terms, as *faults*.

mod build;
mod evaluate;
mod interval;
mod linear;
mod refute;
mod shape;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;
use winward_lang::Value;
use winward_lang::tree::{Builtin, Operator, Type};

pub(crate) use self::build::{Builder, Write};
pub(crate) use self::evaluate::{Evaluator, as_numbers, with_type};
pub(crate) use self::interval::Interval;
pub(crate) use self::linear::Linear;
pub(crate) use self::shape::Shape;

/// A number or a list, as a function of the position and of a move's parameters. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Term(Arc<Node>);

struct Node {
    op: Op,
    arguments: Vec<Term>,
    hash: u64,
    /// The nodes of the term written out as a tree: the cost of a walk over it.
    size: u64,
    depth: u32,
    inputs: Inputs,
    /// The bound variables whose binder lies outside the term.
    free: Vec<Binder>,
    interval: Interval,
}

/// Names a variable of a comprehension or a loop. No two binders of one normal form have the same number.
pub(crate) type Binder = u32;

/// What a term does with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(Constant),
    /// A state variable, at a position that lies within the domains.
    State(Arc<Variable>),
    /// Stands for one number of the state, which an analysis has singled out and numbered.
    Cell(usize, Interval),
    /// The parameter of a family of moves with this index.
    Parameter(usize, Interval),
    Bound(Binder, Interval),
    Mover,
    Stuck,
    /// Something that was not understood, or grew too large. Whatever depends on it is unknown too.
    Unknown,

    /// The constant plus each argument times its factor.
    Linear {
        constant: i64,
        factors: Vec<i64>,
    },
    /// An operator that is not linear.
    Arithmetic(Operator),
    Least,
    Greatest,

    IsZero,
    AtMostZero,
    Not,
    /// False if any argument is false, even where another has no value. So their order does not matter.
    All,
    /// The condition, the value where it holds, and the value elsewhere.
    If,

    List,
    /// From the first argument to the second, inclusive.
    Range,
    Concatenate,
    /// A list, and how often it is repeated.
    Repeat,
    /// A list, and the bounds of the slice.
    Slice,
    /// A list, and an index for each level that is entered.
    Index,
    /// A list, and then for each [`Write`] its guard, this many indices and its value. Later writes win.
    Update(usize),
    /// A list, and a second list that is worked out for each of its entries. Those are joined end to end.
    Collect(Binder),
    /// Whether a value of this depth is in a list.
    Contains(u8),
    /// Whether two lists of this depth are equal.
    SameList(u8),
    SameShape,
    /// -1, 0 or 1, by the dictionary order of two lists.
    Order,
    Builtin(Builtin),

    /// The list of the last values of some variables. Its arguments are the list to go through, or the condition for
    /// going on; each variable's first value; and each variable's next value.
    Loop(Loop),
    /// The value of a term at another position, whose state variables are the arguments.
    At(Term),
}

/// The binders of an [`Op::Loop`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    /// One for each variable that is carried from turn to turn.
    pub(crate) carried: Vec<Binder>,
    /// The entry of the list; none in a `while` loop.
    pub(crate) entry: Option<Binder>,
}

/// What every position has in common in one state variable.
#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) index: usize,
    pub(crate) ty: Type,
    pub(crate) shape: Shape,
    pub(crate) interval: Interval,
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for Variable {}

impl Hash for Variable {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

/// A value without booleans. A lazy list may be far too long to walk, so long ones are not compared entry by entry.
#[derive(Clone, Debug)]
pub(crate) struct Constant(pub(crate) Value);

impl Constant {
    const LONGEST_COMPARED: u64 = 1 << 16;
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        let range = |constant: &Self| constant.0.as_list()?.as_range();
        match (range(self), range(other)) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.0.size() <= Self::LONGEST_COMPARED && self.0 == other.0,
        }
    }
}

impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self.0.size() {
            ..=64 => self.0.hash(hasher),
            size => size.hash(hasher),
        }
    }
}

/// A set of the things that a term can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs(u8);

impl Inputs {
    const NONE: Self = Self(0);
    pub(crate) const STATE: Self = Self(1);
    pub(crate) const CELLS: Self = Self(2);
    pub(crate) const PARAMETERS: Self = Self(4);
    pub(crate) const MOVER: Self = Self(8);
    pub(crate) const STUCK: Self = Self(16);
    const UNKNOWN: Self = Self(32);
}

impl std::ops::BitOr for Inputs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Op {
    fn inputs(&self) -> Inputs {
        match self {
            Self::State(_) => Inputs::STATE,
            Self::Cell(..) => Inputs::CELLS,
            Self::Parameter(..) => Inputs::PARAMETERS,
            Self::Mover => Inputs::MOVER,
            Self::Stuck => Inputs::STUCK,
            Self::Unknown => Inputs::UNKNOWN,
            _ => Inputs::NONE,
        }
    }

    fn binds(&self, binder: Binder) -> bool {
        match self {
            Self::Collect(own) => *own == binder,
            Self::Loop(own) => own.entry == Some(binder) || own.carried.contains(&binder),
            _ => false,
        }
    }

    /// Whether its value is a truth: 0 or 1.
    fn is_condition(&self) -> bool {
        use Builtin::*;
        match self {
            Self::Builtin(builtin) => {
                matches!(builtin, All | Any | IsFibonacci | IsPower | IsPrime | IsSquare | Joins(..) | Line)
            }
            Self::Contains(_) | Self::SameList(_) | Self::SameShape | Self::At(_) => true,
            other => matches!(other, Self::Stuck | Self::IsZero | Self::AtMostZero | Self::Not | Self::All),
        }
    }
}

impl Term {
    /// A node just as it is given.
    fn node(op: Op, arguments: Vec<Self>) -> Self {
        let mut hasher = FxHasher::default();
        op.hash(&mut hasher);
        let mut inputs = op.inputs();
        let mut free = if let Op::Bound(binder, _) = op { vec![binder] } else { Vec::new() };
        let mut size = 1;
        let mut depth = 0;
        for argument in &arguments {
            argument.hash(&mut hasher);
            inputs = inputs | argument.0.inputs;
            size = argument.size().saturating_add(size);
            depth = argument.0.depth.max(depth);
            for &binder in &argument.0.free {
                if !op.binds(binder) && !free.contains(&binder) {
                    free.push(binder);
                }
            }
        }
        let interval = Interval::of(&op, &arguments);
        Self(Arc::new(Node { op, arguments, hash: hasher.finish(), size, depth: depth + 1, inputs, free, interval }))
    }

    /// A term without arguments.
    pub(crate) fn leaf(op: Op) -> Self {
        Self::node(op, Vec::new())
    }

    /// A value that holds no booleans.
    pub(crate) fn constant(value: impl Into<Value>) -> Self {
        Self::leaf(Op::Constant(Constant(value.into())))
    }

    pub(crate) fn number(number: i64) -> Self {
        Self::constant(number)
    }

    pub(crate) fn truth(holds: bool) -> Self {
        Self::number(holds.into())
    }

    pub(crate) fn unknown() -> Self {
        Self::leaf(Op::Unknown)
    }

    pub(crate) fn op(&self) -> &Op {
        &self.0.op
    }

    pub(crate) fn arguments(&self) -> &[Self] {
        &self.0.arguments
    }

    pub(crate) fn size(&self) -> u64 {
        self.0.size
    }

    /// Bounds on the number or, in a list, on every number inside.
    pub(crate) fn interval(&self) -> Interval {
        self.0.interval
    }

    /// Whether it reads any of `inputs`.
    pub(crate) fn reads(&self, inputs: Inputs) -> bool {
        self.0.inputs.0 & inputs.0 != 0
    }

    /// Whether it reads no variable of a comprehension or a loop around it.
    pub(crate) fn is_closed(&self) -> bool {
        self.0.free.is_empty()
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.op(), Op::Unknown)
    }

    pub(crate) fn as_constant(&self) -> Option<&Value> {
        if let Op::Constant(Constant(value)) = self.op() { Some(value) } else { None }
    }

    pub(crate) fn as_number(&self) -> Option<i64> {
        self.as_constant()?.as_int()
    }

    pub(crate) fn is_true(&self) -> bool {
        self.as_number() == Some(1)
    }

    pub(crate) fn is_false(&self) -> bool {
        self.as_number() == Some(0)
    }

    pub(crate) fn is_empty_list(&self) -> bool {
        self.as_constant().and_then(Value::as_list).is_some_and(|list| list.is_empty())
    }

    /// The first and the last number of a list that counts up in ones.
    pub(crate) fn as_range(&self) -> Option<(Self, Self)> {
        if let (Op::Range, [first, last]) = (self.op(), self.arguments()) {
            return Some((first.clone(), last.clone()));
        }
        let list = self.as_constant()?.as_list()?;
        let counts_up = || {
            let items = list.items()?;
            let first = items.first()?.as_int()?;
            let last = items.last()?.as_int()?;
            items.iter().map(Value::as_int).eq((first..=last).map(Some)).then_some((first, last))
        };
        let (first, last) = list.as_range().or_else(counts_up)?;
        Some((Self::number(first), Self::number(last)))
    }

    /// The state variable and the indices, if the term is just a part of the state.
    pub(crate) fn as_state_read(&self) -> Option<(&Variable, &[Self])> {
        match (self.op(), self.arguments()) {
            (Op::State(variable), _) => Some((variable, &[])),
            (Op::Index, [list, indices @ ..]) if let Op::State(variable) = list.op() => Some((variable, indices)),
            _ => None,
        }
    }

    /// The conditions that together make up this one.
    pub(crate) fn conjuncts(&self) -> &[Self] {
        match self.op() {
            Op::All => self.arguments(),
            _ if self.is_true() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` on each leaf that is one of `inputs`.
    pub(crate) fn each_input(&self, inputs: Inputs, visit: &mut impl FnMut(&Op)) {
        if self.reads(inputs) {
            if self.arguments().is_empty() {
                visit(self.op());
            }
            self.arguments().iter().for_each(|argument| argument.each_input(inputs, visit));
        }
    }

    /// The numbers of the [`Op::Cell`]s that it reads, ascending.
    pub(crate) fn cells(&self) -> Vec<usize> {
        let mut cells = Vec::new();
        self.each_input(Inputs::CELLS, &mut |leaf| {
            if let Op::Cell(cell, _) = leaf {
                cells.push(*cell);
            }
        });
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// An arbitrary but fixed order, which puts the operands of commutative operators in one form.
    fn rank(&self) -> u64 {
        self.0.hash
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.hash == other.0.hash && self.op() == other.op() && self.arguments() == other.arguments()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash.hash(hasher);
    }
}

impl std::fmt::Debug for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.op() {
            Op::Constant(Constant(value)) => f.write_str(&value.abridged(60)),
            Op::State(variable) => write!(f, "state{}", variable.index),
            Op::Cell(cell, _) => write!(f, "cell{cell}"),
            Op::Parameter(index, _) => write!(f, "parameter{index}"),
            Op::Bound(binder, _) => write!(f, "bound{binder}"),
            op => write!(f, "{op:?}{:?}", self.arguments()),
        }
    }
}
