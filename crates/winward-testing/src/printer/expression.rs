//! Writes an expression, with brackets round whatever has an operator.

use winward_lang::tree::{Builtin, Cells, Clause, Comparison, Comprehension, Expr, ExprKind, Operator, Pattern, Way};

use super::{Printer, Spelling};

pub(super) fn local(slot: usize) -> String {
    format!("local{slot}")
}

pub(super) fn pattern(names: &Pattern) -> String {
    let inner =
        |part: &Pattern| if let Pattern::Local(slot) = part { local(*slot) } else { format!("({})", pattern(part)) };
    match names {
        Pattern::Local(slot) => local(*slot),
        Pattern::Unpack(parts) => parts.iter().map(inner).collect::<Vec<_>>().join(", "),
    }
}

/// The state variable and the indices, if `expr` is `state[i][j]...`.
pub(super) fn state_read(expr: &Expr) -> Option<(usize, Vec<&Expr>)> {
    match &expr.kind {
        ExprKind::State(state) => Some((*state, Vec::new())),
        ExprKind::Index(list, index) => {
            let (state, mut indices) = state_read(list)?;
            indices.push(index);
            Some((state, indices))
        }
        _ => None,
    }
}

/// Its symbol, that for the operands swapped if there is one, and that of its negation.
fn symbols(comparison: Comparison) -> (&'static str, Option<&'static str>, &'static str) {
    match comparison {
        Comparison::Equal => ("==", Some("=="), "!="),
        Comparison::NotEqual => ("!=", Some("!="), "=="),
        Comparison::Less => ("<", Some(">"), ">="),
        Comparison::AtMost => ("<=", Some(">="), ">"),
        Comparison::Greater => (">", Some("<"), "<="),
        Comparison::AtLeast => (">=", Some("<="), "<"),
        Comparison::In => ("in", None, "not in"),
        Comparison::NotIn => ("not in", None, "in"),
    }
}

impl Printer<'_> {
    pub(super) fn joined(&self, all: &[Expr], between: &str) -> String {
        all.iter().map(|expr| self.expression(expr)).collect::<Vec<_>>().join(between)
    }

    pub(super) fn subscripts(&self, indices: &[&Expr]) -> String {
        indices.iter().map(|index| format!("[{}]", self.expression(index))).collect()
    }

    /// The place where the rules now keep `state[indices]`.
    pub(super) fn entry(&self, state: usize, indices: &[&Expr]) -> String {
        let name = &self.rules.states[state].name;
        match indices {
            [row, col] if self.board == Some(state) && self.spelling == Spelling::FlatList => {
                format!("{name}[{} * {} + {}]", self.expression(row), self.shape(state).1, self.expression(col))
            }
            _ => name.clone() + &self.subscripts(indices),
        }
    }

    /// The value that `state[indices]` had before the board was rewritten.
    fn board_read(&self, state: usize, indices: &[&Expr]) -> String {
        let name = &self.rules.states[state].name;
        let depth = usize::from(self.rules.states[state].ty.depth);
        let whole = match (self.spelling, depth) {
            (Spelling::FlatList, _) if indices.len() == 2 => return self.entry(state, indices),
            _ if indices.len() == depth => return format!("(1 if {} else 0)", self.entry(state, indices)),
            (Spelling::FlatList, _) => {
                let (rows, cols) = self.shape(state);
                format!("[[{name}[down * {cols} + along] for along in 0..{cols} - 1] for down in 0..{rows} - 1]")
            }
            (_, 1) => format!("[1 if bit else 0 for bit in {name}]"),
            _ => format!("[[1 if bit else 0 for bit in bits] for bits in {name}]"),
        };
        whole + &self.subscripts(indices)
    }

    /// Whether `expr` is plainly a number, so that `+` and `*` on it commute.
    fn is_number(&self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if let Some((state, indices)) = state_read(expr) => {
                usize::from(self.rules.states[state].ty.depth) == indices.len()
            }
            ExprKind::Constant(index) => self.rules.constants[*index].ty.depth == 0,
            ExprKind::Binary(Operator::Add, left, right) => self.is_number(left) || self.is_number(right),
            ExprKind::Binary(Operator::Multiply, left, right) => self.is_number(left) && self.is_number(right),
            other => matches!(other, ExprKind::Int(_) | ExprKind::Negate(_) | ExprKind::Binary(..)),
        }
    }

    pub(super) fn expression(&self, expr: &Expr) -> String {
        let show = |inner: &Expr| self.expression(inner);
        match &expr.kind {
            _ if let Some((state, indices)) = state_read(expr).filter(|read| self.board == Some(read.0)) => {
                self.board_read(state, &indices)
            }
            ExprKind::Int(number) if *number < 0 => format!("({number})"),
            ExprKind::Int(number) => number.to_string(),
            ExprKind::Huge(digits) => digits.clone(),
            ExprKind::Bool(boolean) => boolean.to_string(),
            ExprKind::Constant(index) => self.rules.constants[*index].name.clone(),
            ExprKind::State(index) => self.rules.states[*index].name.clone(),
            ExprKind::Local(slot) => local(*slot),
            ExprKind::Mover => "mover".into(),
            ExprKind::Other => "other".into(),
            ExprKind::Stuck => "stuck".into(),
            ExprKind::List(all) => format!("[{}]", self.joined(all, ", ")),
            ExprKind::Range(first, last) => format!("({}..{})", show(first), show(last)),
            ExprKind::Negate(inner) => format!("(-{})", show(inner)),
            ExprKind::Not(inner) => format!("(not {})", show(inner)),
            ExprKind::Binary(operator, left, right) => {
                let commutes = matches!(operator, Operator::Add | Operator::Multiply) && self.is_number(expr);
                let swaps = commutes && self.spelling == Spelling::OperandsSwapped;
                let (left, right) = if swaps { (right, left) } else { (left, right) };
                format!("({} {} {})", show(left), operator.symbol(), show(right))
            }
            ExprKind::And(all) if self.spelling == Spelling::Negated => {
                format!("(not (not {}))", self.joined(all, " or not "))
            }
            ExprKind::Or(all) if self.spelling == Spelling::Negated => {
                format!("(not (not {}))", self.joined(all, " and not "))
            }
            ExprKind::And(all) => format!("({})", self.joined(all, " and ")),
            ExprKind::Or(all) => format!("({})", self.joined(all, " or ")),
            ExprKind::Compare(left, rest) => self.comparison(left, rest),
            ExprKind::If(condition, then, otherwise) => {
                format!("({} if {} else {})", show(then), show(condition), show(otherwise))
            }
            ExprKind::Index(list, index) => format!("{}[{}]", show(list), show(index)),
            ExprKind::Slice(list, from, to) => {
                let [from, to] = [from, to].map(|bound| bound.as_deref().map_or_else(String::new, show));
                format!("{}[{from}:{to}]", show(list))
            }
            ExprKind::Comprehension(inner) => self.comprehension(inner),
            ExprKind::Call(function, arguments) => {
                format!("{}({})", self.rules.functions[*function].name, self.joined(arguments, ", "))
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
        }
    }

    fn comparison(&self, left: &Expr, rest: &[(Comparison, Expr)]) -> String {
        let chain =
            rest.iter().map(|(comparison, right)| format!(" {} {}", symbols(*comparison).0, self.expression(right)));
        let plain = format!("({}{})", self.expression(left), chain.collect::<String>());
        let [(comparison, right)] = rest else { return plain };
        let (_, swapped, negated) = symbols(*comparison);
        match (self.spelling, swapped, state_read(left), &right.kind) {
            (Spelling::OperandsSwapped, Some(swapped), ..) => {
                format!("({} {swapped} {})", self.expression(right), self.expression(left))
            }
            (Spelling::Negated, ..) => format!("(not {} {negated} {})", self.expression(left), self.expression(right)),
            (Spelling::Booleans, Some("=="), Some((state, indices)), ExprKind::Int(0)) if self.board == Some(state) => {
                format!("(not {})", self.entry(state, &indices))
            }
            _ => plain,
        }
    }

    fn comprehension(&self, inner: &Comprehension) -> String {
        let clause = |clause: &Clause| match clause {
            Clause::For(names, list) => format!(" for {} in {}", pattern(names), self.expression(list)),
            Clause::If(condition) => format!(" if {}", self.expression(condition)),
        };
        let text = self.expression(&inner.element) + &inner.clauses.iter().map(clause).collect::<String>();
        if inner.is_generator { text } else { format!("[{text}]") }
    }

    fn builtin(&self, builtin: Builtin, arguments: &[Expr]) -> String {
        let mut written = self.joined(arguments, ", ");
        match (builtin, arguments) {
            (Builtin::Joins(way, cells), _) => {
                written += if way == Way::Down { ", \"down\"" } else { ", \"across\"" };
                written += if cells == Cells::Hex { ", \"hex\"" } else { ", \"square\"" };
            }
            (Builtin::Get, [Expr { kind: ExprKind::State(state), .. }, row, col, outside])
                if self.board == Some(*state) =>
            {
                let (rows, cols) = self.shape(*state);
                let cell = self.board_read(*state, &[row, col]);
                let [row, col, outside] = [row, col, outside].map(|argument| self.expression(argument));
                return format!("({cell} if 0 <= {row} < {rows} and 0 <= {col} < {cols} else {outside})");
            }
            _ => {}
        }
        format!("{}({written})", builtin.name())
    }
}
