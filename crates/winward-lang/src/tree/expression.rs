//! Expressions.

use super::Builtin;
use crate::Span;

/// An expression and its place.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Where it is written.
    pub span: Span,
    /// How deep evaluating it recurses, calls included. The parser caps it, so any walk over the tree may recurse.
    pub(crate) depth: u16,
}

/// The kinds of [`Expr`].
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A number. `first`, `second` and the players' names are 1 and 2.
    Int(i64),
    /// A number beyond 64 bits, in decimal digits. Evaluating it is an overflow.
    Huge(String),
    /// `true` or `false`.
    Bool(bool),
    /// A `param` or top-level `let`, by its index.
    Constant(usize),
    /// A state variable, by its index.
    State(usize),
    /// A choice, argument, local or loop variable, by its slot in the declaration that binds it.
    Local(usize),
    /// `mover`.
    Mover,
    /// `other`.
    Other,
    /// `stuck`.
    Stuck,
    /// `[a, b, c]`.
    List(Vec<Expr>),
    /// `a..b`, inclusive.
    Range(Box<Expr>, Box<Expr>),
    /// `-a`.
    Negate(Box<Expr>),
    /// `not a`.
    Not(Box<Expr>),
    /// Arithmetic on numbers, `+` and `*` on lists, and `&`, `|` and `^` on booleans.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `a and b and c`, which stops at the first false one.
    And(Vec<Expr>),
    /// `a or b or c`, which stops at the first true one.
    Or(Vec<Expr>),
    /// `a < b <= c`, which stops at the first false comparison.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The condition, the value if it holds, and the value otherwise.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `list[index]`.
    Index(Box<Expr>, Box<Expr>),
    /// `list[from:to]`. Bounds past the end are clipped.
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// A comprehension or a generator.
    Comprehension(Box<Comprehension>),
    /// A call of a `def`, by its index.
    Call(usize, Vec<Expr>),
    /// A call of a built-in function, with any argument that was left out filled in.
    Builtin(Builtin, Vec<Expr>),
}

/// `element for x in LIST if COND`.
#[derive(Clone, Debug)]
pub struct Comprehension {
    /// Each entry.
    pub element: Expr,
    /// The clauses, outermost first.
    pub clauses: Vec<Clause>,
    /// Whether it has no square brackets, so that `any` and `all` stop at the entry that decides them.
    pub is_generator: bool,
}

/// A clause of a [`Comprehension`].
#[derive(Clone, Debug)]
pub enum Clause {
    /// `for pattern in list`.
    For(Pattern, Expr),
    /// `if condition`.
    If(Expr),
}

impl Clause {
    /// The list or the condition.
    pub fn expression(&self) -> &Expr {
        let (Self::For(_, expression) | Self::If(expression)) = self;
        expression
    }
}

/// The names on the left of `in` or `=`.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// One name, by its slot.
    Local(usize),
    /// `a, b`, for a list of just that length.
    Unpack(Vec<Pattern>),
}

impl Pattern {
    /// The slots that it binds.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::Local(slot) => vec![*slot],
            Self::Unpack(parts) => parts.iter().flat_map(Self::slots).collect(),
        }
    }
}

/// The operators with two operands. They mean what they mean in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`symbol` spells each")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl Operator {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "//",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
        }
    }
}

/// The comparisons. Lists are ordered as in a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    /// Whether it holds between two values so ordered. For `in` and `not in`, "equal" stands for "found".
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal | Self::In => order.is_eq(),
            Self::NotEqual | Self::NotIn => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl ExprKind {
    /// The expressions directly inside. A call's are its arguments, and not the function's body.
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Int(_) | Self::Huge(_) | Self::Bool(_) | Self::Mover | Self::Other | Self::Stuck => Vec::new(),
            Self::Constant(_) | Self::State(_) | Self::Local(_) => Vec::new(),
            Self::List(all) | Self::And(all) | Self::Or(all) | Self::Call(_, all) | Self::Builtin(_, all) => {
                all.iter().collect()
            }
            Self::Negate(only) | Self::Not(only) => vec![only],
            Self::Range(left, right) | Self::Binary(_, left, right) | Self::Index(left, right) => vec![left, right],
            Self::Compare(first, rest) => std::iter::once(&**first).chain(rest.iter().map(|(_, next)| next)).collect(),
            Self::If(condition, then, otherwise) => vec![condition, then, otherwise],
            Self::Slice(list, from, to) => {
                [Some(&**list), from.as_deref(), to.as_deref()].into_iter().flatten().collect()
            }
            Self::Comprehension(inner) => {
                inner.clauses.iter().map(Clause::expression).chain([&inner.element]).collect()
            }
        }
    }
}

impl Expr {
    /// Calls `visit` on this expression and on each one inside it, without entering the functions that it calls.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for child in self.kind.children() {
            child.walk(visit);
        }
    }

    /// Lets `change` rewrite this expression, and then each one that is inside the result.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut ExprKind)) {
        change(&mut self.kind);
        for child in self.children_mut() {
            child.rewrite(change);
        }
    }

    /// The same expression, as if all of it were written at `span`.
    pub(crate) fn placed_at(mut self, span: Span) -> Self {
        let mut unplaced = vec![&mut self];
        while let Some(expr) = unplaced.pop() {
            expr.span = span;
            unplaced.extend(expr.children_mut());
        }
        self
    }

    fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ExprKind::List(all)
            | ExprKind::And(all)
            | ExprKind::Or(all)
            | ExprKind::Call(_, all)
            | ExprKind::Builtin(_, all) => all.iter_mut().collect(),
            ExprKind::Negate(only) | ExprKind::Not(only) => vec![only],
            ExprKind::Range(left, right) | ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                vec![left, right]
            }
            ExprKind::Compare(first, rest) => {
                std::iter::once(&mut **first).chain(rest.iter_mut().map(|(_, next)| next)).collect()
            }
            ExprKind::If(condition, then, otherwise) => vec![condition, then, otherwise],
            ExprKind::Slice(list, from, to) => {
                [Some(&mut **list), from.as_deref_mut(), to.as_deref_mut()].into_iter().flatten().collect()
            }
            ExprKind::Comprehension(inner) => {
                let clauses = inner.clauses.iter_mut().map(|(Clause::For(_, expr) | Clause::If(expr))| expr);
                clauses.chain([&mut inner.element]).collect()
            }
            _ => Vec::new(),
        }
    }
}
