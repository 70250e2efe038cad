//! Evaluating expressions.

use std::cmp::Ordering;

use super::machine::{Evaluated, Machine};
use crate::numbers::{self, Undefined};
use crate::tree::{Clause, Comparison, Expr, ExprKind, Operator};
use crate::{List, Span, Value};

impl Machine<'_> {
    #[inline]
    pub(crate) fn number(&mut self, expr: &Expr) -> Evaluated<i64> {
        let value = self.value(expr)?;
        self.as_number(&value, expr.span)
    }

    #[inline]
    pub(crate) fn holds(&mut self, expr: &Expr) -> Evaluated<bool> {
        let value = self.value(expr)?;
        self.as_boolean(&value, expr.span)
    }

    pub(crate) fn list(&mut self, expr: &Expr) -> Evaluated<List> {
        match self.value(expr)? {
            Value::List(list) => Ok(list),
            other => Err(self.mismatch(expr.span, "a list", &other)),
        }
    }

    /// The value of `expr`. The commonest leaves are handled inline, and so cost no call.
    #[inline]
    pub(crate) fn value(&mut self, expr: &Expr) -> Evaluated<Value> {
        match expr.kind {
            ExprKind::Int(number) => Ok(number.into()),
            ExprKind::Local(slot) => Ok(self.local(slot).clone()),
            ExprKind::State(index) => Ok(self.state[index].clone()),
            _ => self.compound(expr),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Evaluated<Value> {
        let span = expr.span;
        Ok(match &expr.kind {
            ExprKind::Int(_) | ExprKind::Local(_) | ExprKind::State(_) => return self.value(expr),
            ExprKind::Huge(_) => return Err(self.undefined(span, Undefined::Overflow)),
            ExprKind::Bool(boolean) => (*boolean).into(),
            ExprKind::Constant(index) => self.constants[*index].clone(),
            ExprKind::Mover => self.mover.number().into(),
            ExprKind::Other => self.mover.other().number().into(),
            ExprKind::Stuck => self.stuck.ok_or_else(|| self.fail(span, "only an ending can read `stuck`"))?()?.into(),
            ExprKind::List(items) => {
                let list = Value::List(self.values(items)?.into());
                self.afford(list.stored(), span)?;
                list
            }
            ExprKind::Range(first, last) => List::range(self.number(first)?, self.number(last)?).into(),
            ExprKind::Negate(inner) => {
                self.number(inner)?.checked_neg().ok_or_else(|| self.undefined(span, Undefined::Overflow))?.into()
            }
            ExprKind::Not(inner) => (!self.holds(inner)?).into(),
            ExprKind::Binary(operator, left, right) => {
                let left = self.value(left)?;
                let right = self.value(right)?;
                self.binary(*operator, &left, &right, span)?
            }
            ExprKind::And(parts) => (!self.any_is(false, parts)?).into(),
            ExprKind::Or(parts) => self.any_is(true, parts)?.into(),
            ExprKind::Compare(first, rest) => {
                self.meter.pass_over(rest.len())?;
                let mut left = self.value(first)?;
                for (comparison, next) in rest {
                    let right = self.value(next)?;
                    if !self.compare(*comparison, &left, &right, span)? {
                        return Ok(false.into());
                    }
                    left = right;
                }
                true.into()
            }
            ExprKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? { then } else { otherwise };
                self.value(chosen)?
            }
            ExprKind::Index(list, index) => {
                let list = self.list(list)?;
                let at = self.number(index)?;
                self.entry(&list, at, index.span)?
            }
            ExprKind::Slice(list, from, to) => self.slice(list, from.as_deref(), to.as_deref(), span)?,
            ExprKind::Comprehension(inner) => {
                let mut all = Vec::new();
                let mut stored = 0u64;
                self.each_binding(&inner.clauses, &mut |machine| {
                    let entry = machine.value(&inner.element)?;
                    stored = stored.saturating_add(entry.stored());
                    all.push(entry);
                    machine.afford(stored, span).map(|()| true)
                })?;
                Value::List(all.into())
            }
            ExprKind::Call(function, arguments) => {
                self.meter.spend(1)?;
                let arguments = self.values(arguments)?;
                self.in_new_frame(|machine| {
                    machine.frames.extend(arguments);
                    machine.value(&machine.rules.functions[*function].body)
                })?
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, span)?,
        })
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Value>> {
        self.meter.pass_over(exprs.len())?;
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Whether some part is `wanted`. Those after it are not evaluated.
    fn any_is(&mut self, wanted: bool, parts: &[Expr]) -> Evaluated<bool> {
        self.meter.pass_over(parts.len())?;
        for part in parts {
            if self.holds(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Binds the names of `clauses` in each way, until `visit` returns false. Returns whether it never did.
    pub(super) fn each_binding(
        &mut self,
        clauses: &[Clause],
        visit: &mut dyn FnMut(&mut Self) -> Evaluated<bool>,
    ) -> Evaluated<bool> {
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => Ok(!self.holds(condition)? || self.each_binding(rest, visit)?),
            [Clause::For(pattern, list), rest @ ..] => {
                for entry in self.list(list)?.iter() {
                    self.meter.spend(1)?;
                    self.bind(pattern, entry, list.span)?;
                    if !self.each_binding(rest, visit)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    pub(super) fn entry(&self, list: &List, index: i64, span: Span) -> Evaluated<Value> {
        u64::try_from(index).ok().and_then(|index| list.get(index)).ok_or_else(|| {
            let diagnostic =
                self.diagnostic(span, format!("index {index} is out of range in a list of {}", list.len()));
            let help = match index {
                ..0 => "indices start at 0; to count from the end, write `len(x) - 1`",
                _ => "indices start at 0, so the last is `len(x) - 1`",
            };
            Box::new(diagnostic.with_help(help).into())
        })
    }

    fn slice(&mut self, list: &Expr, from: Option<&Expr>, to: Option<&Expr>, span: Span) -> Evaluated<Value> {
        let list = self.list(list)?;
        let mut bound = |bound: Option<&Expr>, open: u64| {
            let Some(bound) = bound else { return Ok(open) };
            let at = u64::try_from(self.number(bound)?).map(|at| at.min(list.len()));
            at.map_err(|_| self.fail(bound.span, Undefined::Negative("a slice's bound")))
        };
        let from = bound(from, 0)?;
        let to = bound(to, list.len())?;
        Ok(Value::List(match list.as_range() {
            Some((first, _)) if from < to => {
                List::range(first.wrapping_add_unsigned(from), first.wrapping_add_unsigned(to - 1))
            }
            _ => self.gather((from..to).filter_map(|index| list.get(index)), span)?.into(),
        }))
    }

    #[inline]
    pub(super) fn binary(&self, operator: Operator, left: &Value, right: &Value, span: Span) -> Evaluated<Value> {
        match (left, right) {
            (Value::Int(a), Value::Int(b)) => {
                numbers::apply(operator, *a, *b).map(Value::Int).map_err(|why| self.undefined(span, why))
            }
            _ => self.binary_beyond_numbers(operator, left, right, span),
        }
    }

    fn binary_beyond_numbers(&self, operator: Operator, left: &Value, right: &Value, span: Span) -> Evaluated<Value> {
        Ok(match (operator, left, right) {
            (Operator::BitAnd, Value::Bool(a), Value::Bool(b)) => (a & b).into(),
            (Operator::BitOr, Value::Bool(a), Value::Bool(b)) => (a | b).into(),
            (Operator::BitXor, Value::Bool(a), Value::Bool(b)) => (a ^ b).into(),
            (Operator::Add, Value::List(a), Value::List(b)) => {
                self.afford(a.len().saturating_add(b.len()), span)?;
                Value::List(self.gather(a.iter().chain(b.iter()), span)?.into())
            }
            (Operator::Multiply, Value::List(list), Value::Int(times))
            | (Operator::Multiply, Value::Int(times), Value::List(list)) => self.repeated(list, *times, span)?,
            _ => {
                let left = left.abridged(40);
                let right = right.abridged(40);
                return Err(self.fail(span, format!("`{}` cannot combine {left} and {right}", operator.symbol())));
            }
        })
    }

    pub(super) fn repeated(&self, list: &List, times: i64, span: Span) -> Evaluated<Value> {
        let len = list.len().saturating_mul(times.max(0) as u64);
        self.afford(len, span)?;
        Ok(Value::List(self.gather((0..len).filter_map(|index| list.get(index % list.len())), span)?.into()))
    }

    /// Compares two values. For lists that may take a walk over the smaller, which is charged for.
    #[inline]
    pub(super) fn order(&self, left: &Value, right: &Value, span: Span) -> Evaluated<Ordering> {
        if let (Value::List(_), Value::List(_)) = (left, right) {
            self.walk(if left.size() < right.size() { left } else { right }, span)?;
        }
        Ok(left.cmp(right))
    }

    #[inline]
    fn compare(&self, comparison: Comparison, left: &Value, right: &Value, span: Span) -> Evaluated<bool> {
        Ok(match comparison {
            Comparison::In => self.contains(self.as_list(right, span)?, left, span)?,
            Comparison::NotIn => !self.contains(self.as_list(right, span)?, left, span)?,
            _ => comparison.holds(self.order(left, right, span)?),
        })
    }

    /// Whether `wanted` is an entry. A range or a product is not searched, so it may be of any length.
    pub(super) fn contains(&self, list: &List, wanted: &Value, span: Span) -> Evaluated<bool> {
        match (list.as_range(), list.factors(), wanted) {
            (Some((first, last)), _, Value::Int(number)) => return Ok((first..=last).contains(number)),
            (_, Some(factors), Value::List(entries)) => {
                let mut inside = entries.len() == factors.len() as u64;
                for (factor, entry) in factors.iter().zip(entries.iter()) {
                    inside = inside && self.contains(factor, &entry, span)?;
                }
                return Ok(inside);
            }
            _ => {}
        }
        for entry in list.iter() {
            self.meter.spend(1)?;
            if self.order(&entry, wanted, span)?.is_eq() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
