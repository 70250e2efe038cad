//! Walks through the parts of rules that do not depend on the position, to get at those that do.
//!
//! Each function returns nothing where the rules are not of the expected form, or hold an error.

use winward_core::Budget;
use winward_lang::tree::{
    Builtin, Clause, Comparison, Expr, ExprKind, MoveRule, Operator, Pattern, Statement, StatementKind, Variable,
};
use winward_lang::{Instance, Interpreter, Value, numbers};

pub(crate) struct Known<'a> {
    pub(crate) instance: &'a Instance,
    interpreter: Interpreter<'a>,
    budget: &'a Budget,
    locals: Vec<Value>,
    steps: u64,
}

/// One number of the state: its variable, and its place among that variable's numbers.
pub(crate) type Cell = (usize, usize);

pub(crate) type Visit<'v, 'a, T> = &'v mut dyn FnMut(&mut Known<'a>, T) -> Option<()>;

/// A condition that is neither a conjunction nor known.
pub(crate) enum Atom<'e> {
    Compare(&'e Expr, Comparison, &'e Expr),
    Other(&'e Expr),
}

impl<'a> Known<'a> {
    pub(crate) fn new(instance: &'a Instance, budget: &'a Budget) -> Self {
        Self { instance, interpreter: Interpreter::new(instance, budget), budget, locals: Vec::new(), steps: 0 }
    }

    pub(crate) fn set(&mut self, slot: usize, value: Value) -> Option<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(4096) {
            self.budget.check().ok()?;
        }
        if slot >= self.locals.len() {
            self.locals.resize(slot + 1, Value::Int(0));
        }
        self.locals[slot] = value;
        Some(())
    }

    fn bind(&mut self, pattern: &Pattern, value: Value) -> Option<()> {
        match pattern {
            Pattern::Local(slot) => self.set(*slot, value),
            Pattern::Unpack(parts) => {
                let list = value.as_list().filter(|list| list.len() == parts.len() as u64)?;
                parts.iter().zip(list.iter()).try_for_each(|(part, entry)| self.bind(part, entry))
            }
        }
    }

    /// Whether the value depends on the position, and not only on its shape.
    pub(crate) fn varies(&self, expr: &Expr) -> bool {
        fn shape_varies(this: &Known<'_>, list: &Expr) -> bool {
            match &list.kind {
                ExprKind::State(_) => false,
                ExprKind::Index(outer, index) => shape_varies(this, outer) || this.varies(index),
                _ => this.varies(list),
            }
        }
        match &expr.kind {
            ExprKind::State(_) | ExprKind::Mover | ExprKind::Other | ExprKind::Stuck => true,
            ExprKind::Builtin(Builtin::Len | Builtin::Indices, list) => shape_varies(self, &list[0]),
            ExprKind::Call(function, _) if self.instance.rules().functions[*function].reads != Default::default() => {
                true
            }
            other => other.children().into_iter().any(|child| self.varies(child)),
        }
    }

    pub(crate) fn value(&self, expr: &Expr) -> Option<Value> {
        (!self.varies(expr)).then(|| self.interpreter.value(expr, self.instance.start(), &self.locals).ok())?
    }

    /// The same for a number. The common cases avoid the interpreter, since a large board has millions of moves.
    pub(crate) fn number(&self, expr: &Expr) -> Option<i64> {
        match &expr.kind {
            ExprKind::Int(number) => Some(*number),
            ExprKind::Local(slot) => self.locals.get(*slot)?.as_int(),
            ExprKind::Constant(index) => self.instance.constants()[*index].as_int(),
            ExprKind::Binary(operator, a, b) => numbers::apply(*operator, self.number(a)?, self.number(b)?).ok(),
            ExprKind::State(_) | ExprKind::Mover | ExprKind::Other => None,
            _ => self.value(expr)?.as_int(),
        }
    }

    /// The number of the state that `expr` reads.
    pub(crate) fn cell(&self, expr: &Expr) -> Option<Cell> {
        match &expr.kind {
            ExprKind::State(state) => self.cell_at(*state, &[]),
            ExprKind::Index(list, last) => match &list.kind {
                ExprKind::State(state) => self.cell_at(*state, &[self.number(last)?]),
                ExprKind::Index(grid, first) if let ExprKind::State(state) = grid.kind => {
                    self.cell_at(state, &[self.number(first)?, self.number(last)?])
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The number at these indices. A grid must be a rectangle, which the caller checks once.
    pub(crate) fn cell_at(&self, state: usize, indices: &[i64]) -> Option<Cell> {
        let (mut value, mut place) = (&self.instance.start().state[state], 0);
        for &index in indices {
            let (entries, index) = (value.as_list()?.items()?, usize::try_from(index).ok()?);
            (value, place) = (entries.get(index)?, place * entries.len() + index);
        }
        value.as_list().is_none().then_some((state, place))
    }

    /// Visits each way to make the choices of `rule`, whose lists must be known.
    pub(crate) fn each_choice(
        &mut self,
        rule: &MoveRule,
        chosen: &mut Vec<Value>,
        visit: &mut dyn FnMut(&mut Self, &[Value]) -> Option<()>,
    ) -> Option<()> {
        let Some(choice) = rule.choices.get(chosen.len()) else { return visit(self, chosen) };
        self.value(&choice.list)?.as_list()?.iter().try_for_each(|entry| {
            self.set(choice.slot, entry.clone())?;
            chosen.push(entry);
            self.each_choice(rule, chosen, visit)?;
            chosen.pop().map(drop)
        })
    }

    /// Visits each way to bind the names of `clauses`, whose lists and conditions must be known.
    pub(crate) fn each_binding(&mut self, clauses: &[Clause], visit: Visit<'_, 'a, ()>) -> Option<()> {
        match clauses {
            [] => visit(self, ()),
            [Clause::If(condition), rest @ ..] => {
                if self.value(condition)?.as_bool()? {
                    self.each_binding(rest, visit)
                } else {
                    Some(())
                }
            }
            [Clause::For(pattern, list), rest @ ..] => self.value(list)?.as_list()?.iter().try_for_each(|entry| {
                self.bind(pattern, entry)?;
                self.each_binding(rest, visit)
            }),
        }
    }

    /// Runs `work` on the body of a called function, with its arguments, which must be known, as the locals.
    pub(crate) fn inside_call<T>(
        &mut self,
        function: usize,
        arguments: &[Expr],
        work: impl FnOnce(&mut Self, &'a Expr) -> Option<T>,
    ) -> Option<T> {
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Option<_>>()?;
        let outer = std::mem::replace(&mut self.locals, arguments);
        let result = work(self, &self.instance.rules().functions[function].body);
        self.locals = outer;
        result
    }

    /// Visits the parts of a conjunction that are not known to hold, up to the first that is known not to. Returns
    /// whether there was none such.
    pub(crate) fn each_conjunct(
        &mut self,
        expr: &Expr,
        visit: &mut dyn FnMut(&mut Self, Atom<'_>) -> Option<()>,
    ) -> Option<bool> {
        match &expr.kind {
            ExprKind::And(parts) => {
                parts.iter().try_fold(true, |holds, part| Some(holds && self.each_conjunct(part, visit)?))
            }
            ExprKind::Compare(first, rest) if self.cell(first).is_some() || self.varies(expr) => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, next)| next));
                lefts
                    .zip(rest)
                    .try_for_each(|(left, (comparison, right))| visit(self, Atom::Compare(left, *comparison, right)))
                    .map(|()| true)
            }
            _ if !self.varies(expr) => self.value(expr)?.as_bool(),
            ExprKind::Builtin(Builtin::All, list) if let ExprKind::Comprehension(inner) = &list[0].kind => {
                let mut holds = true;
                self.each_binding(&inner.clauses, &mut |this, ()| {
                    holds = holds && this.each_conjunct(&inner.element, visit)?;
                    Some(())
                })?;
                Some(holds)
            }
            ExprKind::Call(function, arguments) => {
                self.inside_call(*function, arguments, |this, body| this.each_conjunct(body, visit))
            }
            _ => visit(self, Atom::Other(expr)).map(|()| true),
        }
    }

    /// Visits each assignment to a number of the state, in order. All else in `body` must be known.
    pub(crate) fn each_write(
        &mut self,
        body: &[Statement],
        visit: &mut dyn FnMut(&mut Self, (Cell, Option<Operator>, &Expr)) -> Option<()>,
    ) -> Option<()> {
        body.iter().try_for_each(|statement| match &statement.kind {
            StatementKind::Assign { target: Variable::State(state), indices, operator, value } => {
                let mut numbers = [0; 2];
                for (number, index) in numbers.get_mut(..indices.len())?.iter_mut().zip(indices) {
                    *number = self.number(index)?;
                }
                let cell = self.cell_at(*state, &numbers[..indices.len()])?;
                visit(self, (cell, *operator, value))
            }
            StatementKind::Let { pattern, value } => self.bind(pattern, self.value(value)?),
            StatementKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    if self.value(condition)?.as_bool()? {
                        return self.each_write(body, visit);
                    }
                }
                self.each_write(otherwise, visit)
            }
            StatementKind::For { pattern, list, body } => self.value(list)?.as_list()?.iter().try_for_each(|entry| {
                self.bind(pattern, entry)?;
                self.each_write(body, visit)
            }),
            _ => None,
        })
    }
}

/// The rows and columns of a rectangular grid, or of a list as a single row.
pub(crate) fn rectangle(value: &Value) -> Option<(usize, usize)> {
    let rows = value.as_list()?.items()?;
    let Some(first) = rows.first()?.as_list() else { return Some((1, rows.len())) };
    let is_flat = first.get(0)?.as_list().is_none();
    (is_flat && rows.iter().all(|row| row.as_list().is_some_and(|row| row.len() == first.len())))
        .then_some((rows.len(), first.len() as usize))
}
