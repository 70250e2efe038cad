//! Checked rules as a tree. Names are resolved to indices, and the types are known to fit.

use winward_core::Player;

use crate::Span;

mod builtin;
mod expression;

pub use builtin::{Builtin, Cells, Way};
pub use expression::{Clause, Comparison, Comprehension, Expr, ExprKind, Operator, Pattern};

/// Numbers or booleans, inside `depth` levels of list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type {
    /// 0 for a single value, 1 for a list, 2 for a grid.
    pub depth: u8,
    /// Whether the innermost values are booleans.
    pub boolean: bool,
}

impl Type {
    /// How deep lists may lie inside lists. Every walk over a value recurses, so this bounds the stack.
    pub const MAX_DEPTH: u8 = 32;
    /// A whole number.
    pub const NUMBER: Self = Self { depth: 0, boolean: false };
    /// `true` or `false`.
    pub const BOOLEAN: Self = Self { depth: 0, boolean: true };
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let leaf = if self.boolean { "boolean" } else { "number" };
        match self.depth {
            0 => write!(f, "a {leaf}"),
            depth => write!(f, "a list of {}{leaf}s", "lists of ".repeat(usize::from(depth) - 1)),
        }
    }
}

/// A `param` or a top-level `let`.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Whether the user can set it.
    pub is_param: bool,
    /// Its value, unless set. Of the state, it reads shapes only.
    pub value: Expr,
    /// Its type.
    pub ty: Type,
    /// How it may be typed, if its value is written with `cells`.
    pub symbols: Option<Symbols>,
}

/// The symbols in which a board is typed.
#[derive(Clone, Debug)]
pub struct Symbols {
    /// Each stands for its place among them.
    pub symbols: String,
    /// Whether the rows of the default are equally long, so that those of a typed board must be.
    pub is_rectangular: bool,
}

/// A part of the position.
#[derive(Clone, Debug)]
pub struct State {
    /// Its name.
    pub name: String,
    /// What each number in it may be.
    pub domain: DeclaredDomain,
    /// Whether the domain is written `list(…)`, so that the lengths of its lists may change in play.
    pub is_resizable: bool,
    /// Its start value, unless set.
    pub start: Expr,
    /// Its type.
    pub ty: Type,
    /// How it may be typed, if its start is written with `cells`.
    pub symbols: Option<Symbols>,
    /// The place of its name.
    pub span: Span,
}

/// A domain as written. [`crate::Domain`] is its value.
#[derive(Clone, Debug)]
pub enum DeclaredDomain {
    /// None was written.
    Implied,
    /// `nat`.
    Nat,
    /// `int`.
    Int,
    /// A constant list.
    Among(Expr),
}

/// A constant or a state variable, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    /// In [`crate::Rules::constants`].
    Constant(usize),
    /// In [`crate::Rules::states`].
    State(usize),
}

/// A `def`. Its arguments are the first locals of its body.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name.
    pub name: String,
    /// How many arguments it takes.
    pub arity: usize,
    /// Its result. It calls earlier functions only.
    pub body: Expr,
    /// What it reads, also through the functions that it calls.
    pub reads: Reads,
}

/// What an expression reads of the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// Any state variable.
    pub state: bool,
    /// `mover` or `other`.
    pub turn: bool,
    /// `stuck`.
    pub stuck: bool,
}

/// A `move` declaration.
#[derive(Clone, Debug)]
pub struct MoveRule {
    /// Its name.
    pub name: String,
    /// Its choices, in order.
    pub choices: Vec<Choice>,
    /// The condition after `if`.
    pub guard: Option<Expr>,
    /// What it does.
    pub body: Vec<Statement>,
    /// Every name that the move binds, choices included, by slot. No two bindings share a slot, except a `let` of
    /// one name in several branches of an `if`.
    pub locals: Vec<Local>,
    /// The place of its name.
    pub span: Span,
}

/// `x in LIST`, in a move's head.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The local that holds the choice.
    pub slot: usize,
    /// What can be chosen. A repeated entry counts once.
    pub list: Expr,
}

/// A name that is bound inside a move.
#[derive(Clone, Debug)]
pub struct Local {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Whether anything but its one binding gives it a value.
    pub mutable: bool,
}

/// A step of a move's body.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it does.
    pub kind: StatementKind,
    /// The place of its first line.
    pub span: Span,
}

/// The kinds of [`Statement`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are named as in the language")]
pub enum StatementKind {
    /// `target[indices] = value`, or `op=` with an operator.
    Assign { target: Variable, indices: Vec<Expr>, operator: Option<Operator>, value: Expr },
    /// `let pattern = value`.
    Let { pattern: Pattern, value: Expr },
    /// `if`, each `elif`, and `else`.
    If { branches: Vec<(Expr, Vec<Statement>)>, otherwise: Vec<Statement> },
    /// `for pattern in list`. The list is evaluated once, before the loop.
    For { pattern: Pattern, list: Expr, body: Vec<Statement> },
    /// `while condition`.
    While { condition: Expr, body: Vec<Statement> },
    /// `again`.
    Again,
    /// `PLAYER gains EXPR`.
    Gain(Gain),
    /// `split states into parts`, where each part has a value for each of `states`. Nothing runs after it.
    Split { states: Vec<usize>, parts: Vec<Vec<Expr>> },
}

/// `PLAYER gains EXPR`.
#[derive(Clone, Debug)]
pub struct Gain {
    /// Who gains. It is never [`Winner::Nobody`].
    pub player: Winner,
    /// How much, in normal play.
    pub points: Expr,
}

/// `PLAYER gains EXPR if COND`: an ending of a game for points.
#[derive(Clone, Debug)]
pub struct Payoff {
    /// What is paid.
    pub gain: Gain,
    /// When.
    pub condition: Expr,
}

/// What an assignment changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// A state variable, by its index.
    State(usize),
    /// A local, by its slot.
    Local(usize),
}

impl Statement {
    /// Calls `visit` on this statement and on each one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            StatementKind::If { branches, otherwise } => {
                for inner in branches.iter().flat_map(|(_, body)| body).chain(otherwise) {
                    inner.walk(visit);
                }
            }
            StatementKind::For { body, .. } | StatementKind::While { body, .. } => {
                for inner in body {
                    inner.walk(visit);
                }
            }
            _ => {}
        }
    }

    /// The expressions of this statement itself, without those of the statements inside it.
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            StatementKind::Assign { indices, value, .. } => indices.iter().chain([value]).collect(),
            StatementKind::Let { value: only, .. }
            | StatementKind::For { list: only, .. }
            | StatementKind::Gain(Gain { points: only, .. })
            | StatementKind::While { condition: only, .. } => vec![only],
            StatementKind::If { branches, .. } => branches.iter().map(|(condition, _)| condition).collect(),
            StatementKind::Again => Vec::new(),
            StatementKind::Split { parts, .. } => parts.iter().flatten().collect(),
        }
    }
}

impl MoveRule {
    /// Every statement of the body, at any depth.
    pub fn statements(&self) -> Vec<&Statement> {
        let mut all = Vec::new();
        for statement in &self.body {
            statement.walk(&mut |inner| all.push(inner));
        }
        all
    }

    /// Every outermost expression of the move: its choices, its guard and those of its body.
    pub fn expressions(&self) -> Vec<&Expr> {
        let head = self.choices.iter().map(|choice| &choice.list).chain(&self.guard);
        head.chain(self.statements().into_iter().flat_map(Statement::expressions)).collect()
    }
}

/// `PLAYER wins if COND` or `draw if COND`.
#[derive(Clone, Debug)]
pub struct Ending {
    /// Who wins in normal play.
    pub winner: Winner,
    /// When.
    pub condition: Expr,
}

/// Whom an ending or a gain names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// `mover`.
    Mover,
    /// `other`.
    Other,
    /// A fixed player.
    Fixed(Player),
    /// A draw.
    Nobody,
}

/// A `symmetry` hint.
#[derive(Clone, Debug)]
pub struct Symmetry {
    /// Which rearrangements.
    pub kind: SymmetryKind,
    /// The state list that they rearrange.
    pub state: usize,
    /// The place of the declaration.
    pub span: Span,
}

/// The kinds of [`Symmetry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymmetryKind {
    /// Any order of a list.
    Order,
    /// Left to right.
    Mirror,
    /// A half turn.
    HalfTurn,
    /// Each rotation and reflection that keeps the shape.
    Flips,
}

/// A `parts regions(board, v)` hint.
#[derive(Clone, Debug)]
pub struct Parts {
    /// The state grid.
    pub state: usize,
    /// The constant that the cells of a region equal.
    pub value: Expr,
    /// The place of the declaration.
    pub span: Span,
}

/// A `show` line.
#[derive(Clone, Debug)]
pub struct Show {
    /// How to draw.
    pub style: Style,
    /// What to draw.
    pub arguments: Vec<Expr>,
}

/// The ways to draw a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the manual describes each")]
pub enum Style {
    Heaps,
    Grid,
    Hex,
    Links,
    Dominoes,
    Chocolate,
    Clock,
    Track,
    Graph,
    Date,
    Vertices,
    Stalks,
    Boxes,
    Coins,
}

/// Each style with its name, its arguments, and how many of them may be left out.
pub(crate) const STYLES: [(Style, &str, &[&str], usize); 14] = [
    (Style::Heaps, "heaps", &["sizes"], 0),
    (Style::Grid, "grid", &["board"], 0),
    (Style::Hex, "hex", &["board"], 0),
    (Style::Links, "links", &["board"], 0),
    (Style::Dominoes, "dominoes", &["board"], 0),
    (Style::Chocolate, "chocolate", &["row_lengths"], 0),
    (Style::Clock, "clock", &["hour"], 0),
    (Style::Track, "track", &["square", "last", "jumps"], 0),
    (Style::Graph, "graph", &["edges", "pieces"], 1),
    (Style::Date, "date", &["month", "day", "year"], 1),
    (Style::Vertices, "vertices", &["graph", "marks"], 0),
    (Style::Stalks, "stalks", &["edges"], 0),
    (Style::Boxes, "boxes", &["lines_across", "lines_down"], 0),
    (Style::Coins, "coins", &["values", "first", "end"], 2),
];

/// A declared strategy.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// Its name.
    pub name: String,
    /// Who follows it.
    pub player: Player,
    /// Its rules, in the order in which they are tried.
    pub rules: Vec<StrategyRule>,
}

/// One `play` line of a strategy.
#[derive(Clone, Debug)]
pub struct StrategyRule {
    /// When it applies.
    pub trigger: Trigger,
    /// The move, or none for `play any`.
    pub play: Option<Play>,
    /// The place of the line.
    pub span: Span,
}

/// The prefix of a [`StrategyRule`].
#[derive(Clone, Debug)]
pub enum Trigger {
    /// No prefix.
    Always,
    /// `opening:`.
    Opening,
    /// `after MOVE(names) if COND:`.
    After {
        /// The index of the last move's rule.
        rule: usize,
        /// The locals that take its choices; empty if none were named.
        slots: Vec<usize>,
        /// The condition.
        condition: Option<Expr>,
    },
}

/// `MOVE(arguments) for x in LIST`, or `MOVE(arguments) if COND`.
#[derive(Clone, Debug)]
pub struct Play {
    /// The index of the move's rule.
    pub rule: usize,
    /// Its choices.
    pub arguments: Vec<Expr>,
    /// The `for` and `if` clauses after it.
    pub clauses: Vec<Clause>,
}
