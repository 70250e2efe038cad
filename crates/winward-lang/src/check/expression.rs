//! The types of expressions.

use super::Checker;
use super::unify::{Outline, Ty};
use crate::Span;
use crate::tree::{Clause, Comparison, Expr, ExprKind, Operator, Pattern, Type};

/// How many pairs of a function and its argument types are checked.
const MAX_INSTANCES: usize = 20_000;

impl Checker<'_> {
    pub(super) fn expect(&mut self, expr: &Expr, wanted: Ty) {
        let found = self.infer(expr);
        self.fit(found, wanted, expr.span);
    }

    pub(super) fn fit(&mut self, found: Ty, wanted: Ty, span: Span) {
        if self.types.unify(found, wanted) {
            return;
        }
        let found = self.types.resolved(found);
        let wanted = self.types.resolved(wanted);
        let text = Some(self.source.slice(span)).filter(|text| text.len() < 60).unwrap_or("…");
        let help = match (found, wanted) {
            (Ty::NUMBER, Ty::BOOLEAN) => Some(format!("compare it: `{text} != 0`")),
            (Ty::BOOLEAN, Ty::NUMBER) => Some(format!("write `(1 if {text} else 0)`")),
            (Ty { depth: 1.., .. }, Ty::BOOLEAN) => Some(format!("write `len({text}) > 0`, or use `any` or `all`")),
            (Ty::NUMBER, Ty { depth: 1, .. }) => {
                Some(format!("write `1..{text}` for a range, or `[{text}]` for one entry"))
            }
            _ => None,
        };
        self.fail(
            span,
            format!("expected {}, found {}", self.types.describe(wanted), self.types.describe(found)),
            help,
        );
    }

    /// The type of the entries of `list`, which is written at `span`.
    pub(super) fn entry(&mut self, list: Ty, span: Span) -> Ty {
        let entry = self.types.fresh();
        self.fit(list, entry.listed(), span);
        entry
    }

    pub(super) fn entry_of(&mut self, list: &Expr) -> Ty {
        let ty = self.infer(list);
        self.entry(ty, list.span)
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, ty: Ty, span: Span) {
        match pattern {
            Pattern::Local(slot) => {
                let local = self.local(*slot);
                self.fit(ty, local, span);
            }
            Pattern::Unpack(parts) => {
                let mut entry = self.types.fresh();
                if !self.types.unify(ty, entry.listed()) {
                    let message = format!("{} cannot be unpacked into {} names", self.types.describe(ty), parts.len());
                    entry = self.fail(span, message, None);
                }
                for part in parts {
                    self.bind(part, entry, span);
                }
            }
        }
    }

    pub(super) fn clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            match clause {
                Clause::For(pattern, list) => {
                    let entry = self.entry_of(list);
                    self.bind(pattern, entry, list.span);
                }
                Clause::If(condition) => self.expect(condition, Ty::BOOLEAN),
            }
        }
    }

    pub(super) fn infer(&mut self, expr: &Expr) -> Ty {
        let ty = self.infer_any_depth(expr);
        let ty = self.types.resolved(ty);
        if ty.depth > Type::MAX_DEPTH.into() {
            return self.fail(expr.span, format!("lists are nested more than {} deep", Type::MAX_DEPTH), None);
        }
        ty
    }

    fn infer_any_depth(&mut self, expr: &Expr) -> Ty {
        let mut uniform = |operands: Ty, result: Ty| {
            for child in expr.kind.children() {
                self.expect(child, operands);
            }
            result
        };
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Huge(_) | ExprKind::Mover | ExprKind::Other => Ty::NUMBER,
            ExprKind::Bool(_) | ExprKind::Stuck => Ty::BOOLEAN,
            ExprKind::Range(..) => uniform(Ty::NUMBER, Ty::NUMBER.listed()),
            ExprKind::Negate(_) => uniform(Ty::NUMBER, Ty::NUMBER),
            ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_) => uniform(Ty::BOOLEAN, Ty::BOOLEAN),
            ExprKind::Constant(index) => self.constants[*index],
            ExprKind::State(index) => self.states[*index],
            ExprKind::Local(slot) => self.local(*slot),
            ExprKind::List(items) => {
                let entry = self.types.fresh();
                for item in items {
                    self.expect(item, entry);
                }
                entry.listed()
            }
            ExprKind::Binary(operator, left, right) => {
                let left = (self.infer(left), left.span);
                self.binary(*operator, left, right)
            }
            ExprKind::Compare(first, rest) => {
                let mut left = self.infer(first);
                for (comparison, next) in rest {
                    let right = self.infer(next);
                    let wanted =
                        if matches!(comparison, Comparison::In | Comparison::NotIn) { left.listed() } else { left };
                    self.fit(right, wanted, next.span);
                    left = right;
                }
                Ty::BOOLEAN
            }
            ExprKind::If(condition, then, otherwise) => {
                self.expect(condition, Ty::BOOLEAN);
                let ty = self.infer(then);
                self.expect(otherwise, ty);
                ty
            }
            ExprKind::Index(list, index) => {
                self.expect(index, Ty::NUMBER);
                self.entry_of(list)
            }
            ExprKind::Slice(list, from, to) => {
                for bound in from.iter().chain(to) {
                    self.expect(bound, Ty::NUMBER);
                }
                self.entry_of(list).listed()
            }
            ExprKind::Comprehension(inner) => {
                self.clauses(&inner.clauses);
                self.infer(&inner.element).listed()
            }
            ExprKind::Call(function, arguments) => {
                let types: Vec<Ty> = arguments.iter().map(|argument| self.infer(argument)).collect();
                let outlines = types.into_iter().map(|ty| self.types.outline(ty)).collect();
                self.result(*function, outlines, expr.span)
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, (left, left_span): (Ty, Span), right: &Expr) -> Ty {
        let right_span = right.span;
        let right = self.infer(right);
        let left = self.types.resolved(left);
        let may_be_list = |ty: Ty| ty.depth > 0 || ty.is_open();
        let may_be_boolean = |ty: Ty| ty.depth == 0 && ty != Ty::NUMBER;
        let (operands, result) = match operator {
            Operator::Add if may_be_list(left) => ([left, left], left),
            Operator::Multiply if left.depth > 0 => ([left, Ty::NUMBER], left),
            Operator::Multiply if right.depth > 0 => ([Ty::NUMBER, right], right),
            Operator::Multiply if left.is_open() || right.is_open() => return self.types.fresh(),
            Operator::BitAnd | Operator::BitOr | Operator::BitXor if may_be_boolean(left) => ([left, left], left),
            _ => ([Ty::NUMBER; 2], Ty::NUMBER),
        };
        self.fit(left, operands[0], left_span);
        self.fit(right, operands[1], right_span);
        result
    }

    /// The type of a call, at `span`, with arguments of these types.
    pub(super) fn result(&mut self, function: usize, arguments: Vec<Outline>, span: Span) -> Ty {
        let key = (function, arguments);
        if let Some(&result) = self.results.get(&key) {
            return self.types.instance_of(result);
        }
        if self.results.len() >= MAX_INSTANCES + self.rules.functions.len() {
            return self.fail(span, "the functions are called with too many different types", None);
        }
        let locals = key.1.iter().map(|&outline| self.types.instance_of(outline)).collect();
        let outer_locals = std::mem::replace(&mut self.locals, locals);
        // The call may stand in a formula, but the body stands in the rules.
        let outer_source = std::mem::replace(&mut self.source, &self.rules.source);
        let declaration = &self.rules.functions[function];
        let errors = self.diagnostics.len();
        let result = self.infer(&declaration.body);
        self.locals = outer_locals;
        self.source = outer_source;
        if self.diagnostics.len() > errors && key.1.iter().any(|&outline| outline != Outline::UNKNOWN) {
            let note = format!("`{}` is called so on line {}", declaration.name, self.source.line_and_column(span).0);
            self.diagnostics[errors] = self.diagnostics[errors].clone().with_note(note);
        }
        self.results.insert(key, self.types.outline(result));
        result
    }
}
