//! Runs a move's body on terms. Both sides of an `if` are run and then merged, and a loop becomes one term.

use winward_lang::tree::{Expr, MoveRule, Operator, Pattern, Statement, StatementKind, Variable};

use super::reader::{Frame, Reader, Typed};
use crate::term::{Interval, Loop, Op, Term, Write};

/// Something that a loop may change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Carried {
    Variable(Variable),
    Again,
}

/// What a loop repeats for.
#[derive(Clone, Copy)]
enum Head<'t> {
    Each(&'t Pattern, &'t Expr),
    While(&'t Expr),
}

impl Frame {
    fn term(&mut self, carried: Carried) -> Option<&mut Term> {
        match carried {
            Carried::Variable(Variable::State(index)) => Some(&mut self.state[index]),
            Carried::Variable(Variable::Local(slot)) => Some(&mut self.locals.get_mut(slot)?.as_mut()?.term),
            Carried::Again => Some(&mut self.again),
        }
    }
}

impl Reader<'_> {
    pub(super) fn run(&mut self, rule: &MoveRule, body: &[Statement]) {
        for statement in body.iter().take_while(|_| !self.builder.is_spent()) {
            match &statement.kind {
                StatementKind::Assign { target, indices, operator, value } => {
                    self.assign(rule, *target, indices, *operator, value);
                }
                StatementKind::Let { pattern, value } => {
                    let value = self.value(value);
                    self.bind(pattern, value);
                }
                StatementKind::If { branches, otherwise } => self.branch(rule, branches, otherwise),
                StatementKind::For { pattern, list, body } => self.repeat(rule, Head::Each(pattern, list), body),
                StatementKind::While { condition, body } => self.repeat(rule, Head::While(condition), body),
                StatementKind::Again => self.frame.again = Term::truth(true),
                // No fact about one position holds of a sum of them.
                StatementKind::Split { states, .. } => {
                    states.iter().for_each(|&state| self.frame.state[state] = Term::unknown());
                }
                // Points are no part of the position, so only their errors matter here.
                StatementKind::Gain(gain) => drop(self.value(&gain.points)),
            }
        }
    }

    fn assign(
        &mut self,
        rule: &MoveRule,
        target: Variable,
        indices: &[Expr],
        operator: Option<Operator>,
        value: &Expr,
    ) {
        let depth = match target {
            Variable::State(index) => self.rules.states[index].ty.depth,
            Variable::Local(slot) => rule.locals[slot].ty.depth,
        };
        let whole = self.frame.term(Carried::Variable(target)).map_or_else(Term::unknown, |term| term.clone());
        let indices: Vec<Term> = indices.iter().map(|index| self.term(index)).collect();
        let old =
            indices.iter().fold(Typed { term: whole.clone(), depth }, |list, index| self.entry(&list, index.clone()));

        let mut value = self.value(value);
        if let Some(operator) = operator {
            value = self.binary(operator, old, value);
        }
        let term = match indices.is_empty() {
            true => value.term,
            false => self.builder.update(&whole, &[Write { guard: Term::truth(true), indices, value: value.term }]),
        };
        match target {
            Variable::State(index) => self.frame.state[index] = term,
            Variable::Local(slot) => self.set_local(slot, Typed { term, depth }),
        }
    }

    /// Runs each branch from the same frame, and merges them from the last, so that a long `elif` does not nest calls.
    fn branch(&mut self, rule: &MoveRule, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) {
        let builder = self.builder;
        let before = self.frame.clone();
        let mut taken: Vec<(Term, Frame)> = Vec::new();
        let is_none_taken = self.all_in_turn(branches, |this, (condition, body)| {
            let condition = this.condition(condition);
            if !condition.is_false() {
                builder.spend(before.state.len() + before.locals.len());
                this.under(&condition, |this| this.run(rule, body));
                taken.push((condition.clone(), std::mem::replace(&mut this.frame, before.clone())));
            }
            builder.not(&condition)
        });
        match taken.pop_if(|_| is_none_taken.is_false()) {
            Some((_, last)) => self.frame = last,
            None => self.under(&is_none_taken, |this| this.run(rule, otherwise)),
        }
        for (condition, then) in taken.into_iter().rev() {
            self.merge(&condition, then);
        }
    }

    /// Makes the frame `then` where `condition` holds. A local that only one side binds has gone out of scope.
    fn merge(&mut self, condition: &Term, then: Frame) {
        let either = |a: &Term, b: &Term| if a == b { a.clone() } else { self.builder.either(condition, a, b) };
        let local = |(a, b): (&Option<Typed>, &Option<Typed>)| {
            let (a, b) = a.as_ref().zip(b.as_ref())?;
            Some(Typed { term: either(&a.term, &b.term), depth: a.depth.max(b.depth) })
        };
        self.frame = Frame {
            state: then.state.iter().zip(&self.frame.state).map(|(a, b)| either(a, b)).collect(),
            locals: then.locals.iter().zip(&self.frame.locals).map(local).collect(),
            again: either(&then.again, &self.frame.again),
        };
    }

    /// What `body` assigns to, but for its own locals.
    fn changed_by(&mut self, body: &[Statement]) -> Vec<Carried> {
        let mut changed = Vec::new();
        let mut note = |statement: &Statement| {
            let carried = match &statement.kind {
                StatementKind::Assign { target, .. } => vec![Carried::Variable(*target)],
                StatementKind::Split { states, .. } => {
                    states.iter().map(|&state| Carried::Variable(Variable::State(state))).collect()
                }
                StatementKind::Again => vec![Carried::Again],
                StatementKind::Let { .. } | StatementKind::If { .. } | StatementKind::Gain(_) => return,
                StatementKind::For { .. } | StatementKind::While { .. } => return,
            };
            for carried in carried {
                if !changed.contains(&carried) && self.frame.term(carried).is_some() {
                    changed.push(carried);
                }
            }
        };
        body.iter().for_each(|statement| statement.walk(&mut note));
        changed
    }

    /// Runs the body once, with a bound variable for whatever it changes. Whether some turn has met an error is one
    /// more such variable.
    fn repeat(&mut self, rule: &MoveRule, head: Head<'_>, body: &[Statement]) {
        let builder = self.builder;
        let list = if let Head::Each(_, list) = head { Some(self.value(list)) } else { None };
        let changed = self.changed_by(body);
        let before = self.frame.clone();

        let mut binders = Loop { carried: Vec::new(), entry: None };
        let mut firsts = Vec::new();
        for &carried in &changed {
            let (binder, variable) = self.bound(Interval::UNBOUNDED);
            binders.carried.push(binder);
            firsts.extend(self.frame.term(carried).map(|term| std::mem::replace(term, variable)));
            // An empty list does not show how deep the local's entries will be.
            if let Carried::Variable(Variable::Local(slot)) = carried {
                self.frame.locals[slot].iter_mut().for_each(|local| local.depth = rule.locals[slot].ty.depth);
            }
        }
        let (source, fault) = self.with_fault(|this| match (head, list) {
            (Head::Each(pattern, _), Some(list)) => {
                let (binder, entry) = this.bound(list.term.interval());
                binders.entry = Some(binder);
                this.knowing(this.membership(&entry, &list.term), |this| {
                    this.bind(pattern, Typed { term: entry, depth: list.depth.saturating_sub(1) });
                    this.run(rule, body);
                });
                list.term
            }
            (Head::Each(..), None) => Term::unknown(),
            (Head::While(condition), _) => {
                // An error in the condition counts as a last turn.
                let (condition, fault) = this.with_fault(|this| this.condition(condition));
                this.pass_on(fault.clone());
                this.under(&condition, |this| this.run(rule, body));
                builder.any([fault, condition])
            }
        });
        let mut nexts: Vec<Term> = changed.iter().filter_map(|&carried| self.frame.term(carried).cloned()).collect();
        let depths: Vec<Option<u8>> =
            self.frame.locals.iter().map(|local| local.as_ref().map(|local| local.depth)).collect();
        self.frame = before;

        let mut source = source;
        if !fault.is_false() {
            let (binder, has_failed) = self.bound(Interval::between(0, 1));
            binders.carried.push(binder);
            firsts.push(Term::truth(false));
            nexts.push(builder.any([has_failed.clone(), fault.clone()]));
            if binders.entry.is_none() {
                source = builder.all([builder.not(&has_failed), source]);
            }
        }
        let results = builder.build(Op::Loop(binders), [vec![source], firsts, nexts].concat());
        let result = |place: usize| builder.index(&results, &[Term::number(place as i64)]);
        for (place, &carried) in changed.iter().enumerate() {
            self.frame.term(carried).into_iter().for_each(|term| *term = result(place));
            if let Carried::Variable(Variable::Local(slot)) = carried {
                let local = self.frame.locals[slot].as_mut().zip(depths.get(slot).copied().flatten());
                local.into_iter().for_each(|(local, depth)| local.depth = depth);
            }
        }
        if !fault.is_false() {
            self.pass_on(result(changed.len()));
        }
    }
}
