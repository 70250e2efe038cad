//! Translating expressions.
//!
//! `and`, `or` and `if` evaluate a part only when it matters. Where the part is cheap it is *speculated* instead:
//! evaluated always, with its checks counting only if the rules would have reached it. That saves a branch.

use winward_lang::tree::{Builtin, Clause, Comparison, Expr, ExprKind, Operator, Pattern};

use super::memory::Gathering;
use super::symbol::{Num, Sym};
use super::{Flow, Stop, Translator};

/// Where the entries of a comprehension go.
pub(super) trait Sink<'a> {
    /// The slots that taking an entry may change.
    fn changed(&self) -> Vec<usize>;

    /// A slot that turns false when no further entry matters.
    fn while_true(&self) -> Option<usize>;

    /// Prepares for entries that come from a branch or a loop.
    fn prepare(&mut self, translator: &mut Translator<'a>) -> Flow<()>;

    /// Takes the entry that `element` gives, if `condition` holds.
    fn take(&mut self, translator: &mut Translator<'a>, condition: Num, element: &Expr) -> Flow<()>;
}

impl<'a> Sink<'a> for Gathering {
    fn changed(&self) -> Vec<usize> {
        Vec::new()
    }

    fn while_true(&self) -> Option<usize> {
        None
    }

    fn prepare(&mut self, translator: &mut Translator<'a>) -> Flow<()> {
        translator.gather_on_stack(self)
    }

    fn take(&mut self, translator: &mut Translator<'a>, condition: Num, element: &Expr) -> Flow<()> {
        if condition.constant().is_none() {
            translator.gather_on_stack(self)?;
        }
        translator.when(condition, &[], &mut |this| this.value(element).and_then(|entry| this.gather(self, entry)))
    }
}

impl<'a> Translator<'a> {
    /// Whether evaluating `expr` costs less than a branch that is hard to predict.
    pub(super) fn is_cheap(&self, expr: &Expr) -> bool {
        self.cost(expr) < 16
    }

    fn cost(&self, expr: &Expr) -> usize {
        let own = match expr.kind {
            _ if self.shared_value(expr).is_some() => return 0,
            ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Constant(_) | ExprKind::State(_) | ExprKind::Local(_) => 0,
            ExprKind::Builtin(Builtin::Abs | Builtin::Get | Builtin::Len, _) => 3,
            ExprKind::Builtin(..) | ExprKind::Call(..) | ExprKind::Comprehension(_) | ExprKind::Slice(..) => {
                return 100;
            }
            _ => 1,
        };
        own + expr.kind.children().into_iter().map(|child| self.cost(child)).sum::<usize>()
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Flow<Num> {
        self.value(expr).and_then(Self::number_of)
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Sym>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Flow<Sym> {
        self.spend(1)?;
        Ok(match &expr.kind {
            _ if let Some(value) = self.shared_value(expr) => value.into(),
            ExprKind::Int(number) => (*number).into(),
            ExprKind::Huge(_) => return Err(Stop::Decline),
            ExprKind::Bool(boolean) => i64::from(*boolean).into(),
            ExprKind::Constant(index) => self.constants[*index].clone().ok_or(Stop::TooLarge)?,
            ExprKind::State(index) => self.slots[*index].clone(),
            ExprKind::Local(local) => self.slots.get(self.frame + local).cloned().ok_or(Stop::Decline)?,
            ExprKind::Mover => self.mover.into(),
            ExprKind::Other => self.arithmetic(Operator::Subtract, 3.into(), self.mover)?.into(),
            ExprKind::Stuck => self.stuck.ok_or(Stop::Decline)?.into(),
            ExprKind::List(entries) => {
                let list = Sym::Fixed(self.values(entries)?.into());
                self.spend(list.size())?;
                list
            }
            ExprKind::Range(first, last) => Sym::Range(self.number(first)?, self.number(last)?),
            ExprKind::Negate(inner) => {
                self.number(inner).and_then(|inner| self.arithmetic(Operator::Subtract, 0.into(), inner))?.into()
            }
            ExprKind::Not(inner) => self.number(inner).map(|inner| self.not(inner))?.into(),
            ExprKind::Binary(operator, left, right) => {
                let left = self.value(left)?;
                let right = self.value(right)?;
                self.binary(*operator, &left, &right)?
            }
            ExprKind::And(parts) => {
                let mut all = Num::from(1);
                for part in parts {
                    all = self.and_then(all, self.is_cheap(part), &mut |this| this.number(part))?;
                }
                all.into()
            }
            ExprKind::Or(parts) => {
                let mut none = Num::from(1);
                for part in parts {
                    none = self.and_then(none, self.is_cheap(part), &mut |this| {
                        this.number(part).map(|holds| this.not(holds))
                    })?;
                }
                self.not(none).into()
            }
            ExprKind::Compare(first, rest) => self.value(first).and_then(|first| self.chain(&first, rest))?.into(),
            ExprKind::If(condition, then, otherwise) => self.conditional(condition, then, otherwise)?,
            ExprKind::Index(list, index) => {
                let list = self.value(list)?;
                let index = self.number(index)?;
                self.index(&list, index)?
            }
            ExprKind::Slice(list, from, to) => {
                let list = self.value(list)?;
                let mut bound = |bound: &Option<Box<Expr>>, open: i64| {
                    bound.as_ref().map_or(Ok(open.into()), |bound| self.number(bound))
                };
                let from = bound(from, 0)?;
                let to = bound(to, i64::MAX)?;
                self.slice(&list, from, to)?
            }
            ExprKind::Comprehension(inner) => {
                let mut gathering = Gathering::default();
                self.each_binding(&inner.clauses, &inner.element, &mut gathering)?;
                let list = self.gathered(gathering)?;
                self.spend(list.size())?;
                list
            }
            ExprKind::Call(function, arguments) => {
                let body = &self.instance.rules().functions[*function].body;
                let arguments = self.values(arguments)?;
                self.in_frame(arguments, [body], |this| this.value(body))?
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
        })
    }

    /// `first and then`, where `then` counts only if `first` holds.
    pub(super) fn and_then(
        &mut self,
        first: Num,
        is_cheap: bool,
        then: &mut dyn FnMut(&mut Self) -> Flow<Num>,
    ) -> Flow<Num> {
        if is_cheap && first.constant().is_none() {
            let second = self.speculate(first, |this| then(this).map(Sym::Num))?;
            return Ok(self.and(first, second.map_or(Ok(0.into()), Self::number_of)?));
        }
        self.branch(first, &[], &mut |this, holds| if holds { then(this).map(Sym::Num) } else { Ok(0.into()) })
            .and_then(Self::number_of)
    }

    /// The rest of a chain of comparisons, such as `a < b <= c`, from the value `left` on.
    fn chain(&mut self, left: &Sym, rest: &[(Comparison, Expr)]) -> Flow<Num> {
        let Some(((comparison, right), rest)) = rest.split_first() else { return Ok(1.into()) };
        self.spend(rest.len() * 100)?;
        let right = self.value(right)?;
        let holds = self.comparison(*comparison, left, &right)?;
        self.and_then(holds, rest.iter().all(|(_, next)| self.is_cheap(next)), &mut |this| this.chain(&right, rest))
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Flow<Sym> {
        let holds = self.number(condition)?;
        if holds.constant().is_some() || !self.is_cheap(then) || !self.is_cheap(otherwise) {
            return self.branch(holds, &[], &mut |this, holds| this.value(if holds { then } else { otherwise }));
        }
        let fails = self.not(holds);
        match (self.speculate(holds, |this| this.value(then))?, self.speculate(fails, |this| this.value(otherwise))?) {
            (Some(Sym::Num(a)), Some(Sym::Num(b))) => Ok(self.select(holds, a, b).into()),
            (Some(a), Some(b)) => self.branch(holds, &[], &mut |_, holds| Ok(if holds { &a } else { &b }.clone())),
            (a, b) => a.or(b).ok_or(Stop::Decline),
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Sym) -> Flow<()> {
        match pattern {
            Pattern::Local(local) => self.slots[self.frame + local] = value,
            Pattern::Unpack(parts) => {
                let len = self.len(&value)?;
                let fits = self.compare(Comparison::Equal, len, (parts.len() as i64).into());
                self.require(fits)?;
                for (at, part) in parts.iter().enumerate() {
                    let entry = self.entry(&value, (at as i64).into())?;
                    self.bind(part, entry)?;
                }
            }
        }
        Ok(())
    }

    /// Gives `sink` the entries of a comprehension.
    pub(super) fn each_binding(&mut self, clauses: &[Clause], element: &Expr, sink: &mut dyn Sink<'a>) -> Flow<()> {
        match clauses {
            [] => sink.take(self, 1.into(), element),
            [Clause::If(condition)] => self.number(condition).and_then(|holds| sink.take(self, holds, element)),
            [Clause::If(condition), rest @ ..] => {
                let holds = self.number(condition)?;
                if holds.constant().is_none() {
                    sink.prepare(self)?;
                }
                self.when(holds, &sink.changed(), &mut |this| this.each_binding(rest, element, sink))
            }
            [Clause::For(pattern, list), rest @ ..] => {
                let list = self.value(list)?;
                if !self.unrolls(&list) {
                    sink.prepare(self)?;
                }
                self.each(&list, &sink.changed(), sink.while_true(), &mut |this, entry| {
                    this.bind(pattern, entry)?;
                    this.each_binding(rest, element, sink)
                })
            }
        }
    }
}
