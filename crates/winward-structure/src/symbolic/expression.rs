//! Lowering expressions.
//!
//! This follows the interpreter case by case, with terms for numbers and formulas for booleans. Where the interpreter
//! would take one way, both are lowered, each `under` its condition, so that an error counts only where it is reached.
//! Functions are inlined, and numbers have no bound.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use winward_automata::Numeration;
use winward_automata::logic::{Bitwise, Formula, Term};
use winward_lang::Span;
use winward_lang::tree::{Clause, Comparison, Expr, ExprKind, Operator, Pattern};

use super::value::Member;
use super::{Abort, Lowered, Lowering, Sym};

/// The most bits in a constant.
const MOST_BITS: u64 = 400_000;

pub(super) fn term(value: &Sym) -> Lowered<Term> {
    if let Sym::Num(term) = value { Ok(term.clone()) } else { Err(Abort::Fault) }
}

pub(super) fn truth(value: &Sym) -> Lowered<Formula> {
    if let Sym::Bool(formula) = value { Ok(*formula) } else { Err(Abort::Fault) }
}

impl Lowering<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Lowered<Term> {
        term(&self.value(expr)?)
    }

    pub(super) fn holds(&mut self, expr: &Expr) -> Lowered<Formula> {
        truth(&self.value(expr)?)
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Lowered<Vec<Sym>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Lowered<Sym> {
        self.spend(1)?;
        let span = expr.span;
        Ok(match &expr.kind {
            ExprKind::Int(number) => Sym::Num((*number).into()),
            // In the rules such a number is an overflow, but a setting may hold one.
            ExprKind::Huge(digits) => Sym::Num(digits.parse::<BigInt>().map_err(|_| Abort::Fault)?.into()),
            ExprKind::Bool(boolean) => Sym::Bool((*boolean).into()),
            ExprKind::Constant(index) => Sym::of(&self.instance.constants()[*index])?,
            ExprKind::State(index) => self.place.state[*index].clone(),
            ExprKind::Local(slot) => self.locals.get(*slot).cloned().ok_or(Abort::Fault)?,
            ExprKind::Mover => Sym::Num(self.place.mover.number().into()),
            ExprKind::Other => Sym::Num(self.place.mover.other().number().into()),
            ExprKind::Stuck => Sym::Bool(self.stuck.ok_or(Abort::Fault)?),
            ExprKind::List(entries) => Sym::List(self.values(entries)?.into()),
            ExprKind::Range(first, last) => Sym::Range(self.number(first)?, self.number(last)?),
            ExprKind::Negate(inner) => Sym::Num(-&self.number(inner)?),
            ExprKind::Not(inner) => Sym::Bool(!self.holds(inner)?),
            ExprKind::Binary(operator, left, right) => {
                let left = self.value(left)?;
                let right = self.value(right)?;
                self.binary(*operator, &left, &right, span)?
            }
            ExprKind::And(parts) => Sym::Bool(self.all_in_turn(parts, |this, part| this.holds(part))?),
            ExprKind::Or(parts) => Sym::Bool(!self.all_in_turn(parts, |this, part| Ok(!this.holds(part)?))?),
            ExprKind::Compare(first, rest) => {
                let mut left = self.value(first)?;
                Sym::Bool(self.all_in_turn(rest, |this, (comparison, next)| {
                    let before = std::mem::replace(&mut left, this.value(next)?);
                    this.compare(*comparison, &before, &left, span)
                })?)
            }
            ExprKind::If(condition, then, otherwise) => {
                let test = self.holds(condition)?;
                match (self.under(test, |this| this.value(then))?, self.under(!test, |this| this.value(otherwise))?) {
                    (Some(a), Some(b)) => self.either(test, &a, &b, span)?,
                    (a, b) => a.or(b).ok_or(Abort::Fault)?,
                }
            }
            ExprKind::Index(list, index) => {
                let list = self.value(list)?;
                let index = self.number(index)?;
                self.index(&list, &index, span)?
            }
            ExprKind::Slice(list, from, to) => {
                let list = self.value(list)?;
                let entries = self.entries(&list, span)?;
                let from = self.slice_bound(from.as_deref(), span)?.unwrap_or(0);
                let to = self.slice_bound(to.as_deref(), span)?.unwrap_or(usize::MAX);
                Sym::List(entries.iter().take(to).skip(from).cloned().collect())
            }
            ExprKind::Comprehension(inner) if let Some(array) = self.open_comprehension(inner)? => array,
            ExprKind::Comprehension(inner) => {
                let members = self.bindings(&inner.clauses, &inner.element, true)?;
                if members.iter().all(|member| member.condition == Formula::TRUE) {
                    Sym::List(members.into_iter().map(|member| member.value).collect())
                } else {
                    Sym::Filtered(members.into_iter().map(|member| (member.condition, member.value)).collect())
                }
            }
            ExprKind::Call(function, arguments) => {
                let arguments = self.values(arguments)?;
                self.with_locals(arguments, |this| this.value(&this.instance.rules().functions[*function].body))?
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, span)?,
        })
    }

    /// A slice's bound, if it has that one. It must be a constant.
    fn slice_bound(&mut self, bound: Option<&Expr>, span: Span) -> Lowered<Option<usize>> {
        let Some(bound) = bound else { return Ok(None) };
        let bound = self.number(bound)?;
        let constant = bound.as_constant().ok_or_else(|| self.inexpressible(span))?;
        Ok(Some(constant.to_usize().ok_or(Abort::Fault)?))
    }

    pub(super) fn with_locals<T>(&mut self, locals: Vec<Sym>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.locals, locals);
        let result = work(self);
        self.locals = outer;
        result
    }

    /// Whether all hold. Each is evaluated only where those before it do.
    pub(super) fn all_in_turn<T>(
        &mut self,
        parts: &[T],
        mut holds: impl FnMut(&mut Self, &T) -> Lowered<Formula>,
    ) -> Lowered<Formula> {
        let mut all = Formula::TRUE;
        for part in parts {
            let next = self.under(all, |this| holds(this, part))?;
            all = self.logic.all([all, next.unwrap_or(Formula::FALSE)]);
        }
        Ok(all)
    }

    pub(super) fn set_local(&mut self, slot: usize, value: Sym) {
        self.locals.resize(self.locals.len().max(slot + 1), Sym::Bool(Formula::FALSE));
        self.locals[slot] = value;
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Sym, span: Span) -> Lowered<()> {
        match pattern {
            Pattern::Local(slot) => self.set_local(*slot, value),
            Pattern::Unpack(parts) => {
                let entries = self.entries(&value, span)?;
                self.fault_if((entries.len() != parts.len()).into())?;
                for (part, entry) in parts.iter().zip(&*entries) {
                    self.bind(part, entry.clone(), span)?;
                }
            }
        }
        Ok(())
    }

    /// The entries of a comprehension: one by one and `in_order`, or else as a set.
    pub(super) fn bindings(&mut self, clauses: &[Clause], element: &Expr, in_order: bool) -> Lowered<Vec<Member>> {
        let plain = |(condition, value)| Member::plain(condition, value);
        let Some((clause, rest)) = clauses.split_first() else {
            return Ok(vec![plain((Formula::TRUE, self.value(element)?))]);
        };
        let value = self.value(clause.expression())?;
        let span = clause.expression().span;
        let outer = match clause {
            Clause::For(..) if matches!(value, Sym::Tuples(_)) => return Err(self.inexpressible(span)),
            Clause::If(_) => vec![plain((truth(&value)?, value))],
            Clause::For(..) if in_order => self.guarded(&value, span)?.into_iter().map(plain).collect(),
            Clause::For(..) => self.members(&value, 4096, span)?,
        };
        let mut all = Vec::new();
        for Member { vars, condition, value } in outer {
            let inner = self.under(condition, |this| {
                if let Clause::For(pattern, _) = clause {
                    this.bind(pattern, value, span)?;
                }
                this.bindings(rest, element, in_order)
            })?;
            for member in inner.unwrap_or_default() {
                let vars = [&vars[..], &member.vars].concat();
                let condition = self.logic.all([condition, member.condition]);
                all.push(Member { vars, condition, value: member.value });
            }
        }
        Ok(all)
    }

    /// The entry at `index`: a choice among all the entries, unless the index is a constant.
    pub(super) fn index(&mut self, list: &Sym, index: &Term, span: Span) -> Lowered<Sym> {
        if let Sym::Array(array) = list {
            return self.array_entry(array, index, span);
        }
        if let (Sym::Parts(whole), Some(0)) = (list, index.as_constant().and_then(BigInt::to_i64)) {
            let is_empty = self.logic.equal(whole, 0);
            self.fault_if(is_empty)?;
            return Ok(Sym::Num(self.logic.end_part(Numeration::Zeckendorf, whole, false)));
        }
        let entries = self.entries(list, span)?;
        let inside = [self.logic.at_most(0, index), self.logic.less(index, entries.len() as i64)];
        let inside = self.logic.all(inside);
        self.fault_if(!inside)?;
        if let Some(at) = index.as_constant().and_then(BigInt::to_usize) {
            return Ok(entries[at].clone());
        }
        let mut chosen = entries.first().cloned().ok_or(Abort::Fault)?;
        for (entry, at) in entries.iter().zip(0..).skip(1) {
            let is_here = self.logic.equal(index, at);
            chosen = self.either(is_here, entry, &chosen, span)?;
        }
        Ok(chosen)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: &Sym, right: &Sym, span: Span) -> Lowered<Formula> {
        Ok(match (comparison, left, right) {
            (Comparison::Equal, ..) => self.same(left, right, span)?,
            (Comparison::NotEqual, ..) => !self.same(left, right, span)?,
            (Comparison::NotIn, ..) => !self.compare(Comparison::In, left, right, span)?,
            (Comparison::In, Sym::Num(number), Sym::Range(first, last)) => {
                let bounds = [self.logic.at_most(first, number), self.logic.at_most(number, last)];
                self.logic.all(bounds)
            }
            (Comparison::In, ..) => {
                let members = self.members(right, 64, span)?;
                self.some(members, |this, entry| this.same(left, entry, span))?
            }
            (Comparison::Less, Sym::Num(a), Sym::Num(b)) | (Comparison::Greater, Sym::Num(b), Sym::Num(a)) => {
                self.logic.less(a, b)
            }
            (Comparison::AtMost, Sym::Num(a), Sym::Num(b)) | (Comparison::AtLeast, Sym::Num(b), Sym::Num(a)) => {
                self.logic.at_most(a, b)
            }
            // Anything else is ordered only if it is constant.
            _ => {
                let (a, b) = left.constant().zip(right.constant()).ok_or_else(|| self.inexpressible(span))?;
                comparison.holds(a.cmp(&b)).into()
            }
        })
    }

    /// Whether some member passes `test`.
    pub(super) fn some(
        &mut self,
        members: Vec<Member>,
        mut test: impl FnMut(&mut Self, &Sym) -> Lowered<Formula>,
    ) -> Lowered<Formula> {
        let mut cases = Vec::new();
        for Member { vars, condition, value } in members {
            // A product over a window leaves out most of its members.
            if matches!(value, Sym::Array(_)) && self.window().is_some() {
                return Err(winward_automata::Stop::Inexpressible("a condition ranges over whole lists".into()).into());
            }
            let passes = test(self, &value)?;
            let case = self.logic.all([condition, passes]);
            cases.push(self.exists(&vars, case)?);
        }
        Ok(self.logic.any(cases))
    }

    pub(super) fn binary(&mut self, operator: Operator, left: &Sym, right: &Sym, span: Span) -> Lowered<Sym> {
        Ok(match (operator, left, right) {
            (_, Sym::Num(a), Sym::Num(b)) => Sym::Num(self.arithmetic(operator, a, b, span)?),
            (Operator::BitAnd, Sym::Bool(a), Sym::Bool(b)) => Sym::Bool(self.logic.all([*a, *b])),
            (Operator::BitOr, Sym::Bool(a), Sym::Bool(b)) => Sym::Bool(self.logic.any([*a, *b])),
            (Operator::BitXor, Sym::Bool(a), Sym::Bool(b)) => Sym::Bool(self.logic.iff(*a, !*b)),
            (Operator::Add, ..) => {
                Sym::Filtered([self.guarded(left, span)?, self.guarded(right, span)?].concat().into())
            }
            (Operator::Multiply, Sym::Num(times), Sym::List(list))
            | (Operator::Multiply, Sym::List(list), Sym::Num(times))
                if times.as_constant().is_none() && list.len() == 1 =>
            {
                self.repeated(&list[0], times, span)?
            }
            (Operator::Multiply, Sym::Num(times), list) | (Operator::Multiply, list, Sym::Num(times)) => {
                let times = times.as_constant().and_then(BigInt::to_i16).ok_or_else(|| self.inexpressible(span))?;
                let times = times.max(0) as usize;
                let entries = self.entries(list, span)?;
                self.spend(entries.len() * times)?;
                Sym::List(entries.iter().cycle().take(entries.len() * times).cloned().collect())
            }
            _ => return Err(Abort::Fault),
        })
    }

    /// Makes it a fault where `term` is negative.
    pub(super) fn not_negative(&mut self, term: &Term) -> Lowered<()> {
        let is_negative = self.logic.less(term, 0);
        self.fault_if(is_negative)
    }

    fn arithmetic(&mut self, operator: Operator, a: &Term, b: &Term, span: Span) -> Lowered<Term> {
        use Operator::*;
        let result = match (operator, b.as_constant()) {
            (Add, _) => a + b,
            (Subtract, _) => a - b,
            (Multiply, _) => self.logic.multiply(a, b),
            (Divide | Remainder, Some(divisor)) if divisor.is_zero() => return Err(Abort::Fault),
            (Divide, Some(divisor)) => self.logic.divide(a, divisor),
            (Remainder, Some(divisor)) => self.logic.remainder(a, divisor),
            (Divide | Remainder, None) => {
                self.not_negative(&(b - 1))?;
                let (quotient, remainder) = match self.logic.divide_by_anchor(a, b) {
                    Some(results) => results,
                    None => {
                        self.not_negative(a)?;
                        self.logic.divide_naturals(a, b)
                    }
                };
                if operator == Divide { quotient } else { remainder }
            }
            (BitAnd, _) => self.logic.bitwise(Bitwise::And, a, b),
            (BitOr, _) => self.logic.bitwise(Bitwise::Or, a, b),
            (BitXor, _) => self.logic.bitwise(Bitwise::Xor, a, b),
            (ShiftLeft | ShiftRight, _) => {
                let factor = self.arithmetic(Power, &2.into(), b, span)?;
                self.arithmetic(if operator == ShiftLeft { Multiply } else { Divide }, a, &factor, span)?
            }
            (Power, _) => self.power(a, b, span)?,
        };
        self.spend(result.bits() as usize / 64)?;
        if result.bits() > MOST_BITS { Err(winward_automata::Stop::TooLarge.into()) } else { Ok(result) }
    }

    /// `a ** b`: a constant, a few products, or a power of two that the logic knows.
    fn power(&mut self, a: &Term, b: &Term, span: Span) -> Lowered<Term> {
        self.not_negative(b)?;
        match (a.as_constant(), b.as_constant().and_then(BigInt::to_u32)) {
            (Some(base), Some(exponent)) if (base.bits().max(1) - 1) * u64::from(exponent) <= MOST_BITS => {
                Ok(base.pow(exponent).into())
            }
            (None, Some(exponent @ ..=4)) => {
                Ok((0..exponent).fold(1.into(), |power, _| self.logic.multiply(&power, a)))
            }
            (Some(base), None) if *base == 2.into() => {
                self.logic.power_of_two(b).ok_or_else(|| self.inexpressible(span))
            }
            _ => Err(self.inexpressible(span)),
        }
    }
}
