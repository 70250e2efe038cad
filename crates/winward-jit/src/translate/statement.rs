//! Translating a move's body.

use winward_lang::tree::{Comparison, Expr, Operator, Statement, StatementKind, Variable};

use super::list::SHORT;
use super::symbol::{Num, Sym};
use super::{Flow, Stop, Translator};
use crate::arena::Service;

/// Each branch of an `if` is translated inside the one before, so a longer chain is left to the interpreter.
const MOST_BRANCHES: usize = 400;

/// What a body does besides changing the state. Each has a slot with a number, which is 0 at first.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Again,
    /// It has written its parts already.
    HasSplit,
    MoverGains,
    OtherGains,
}

impl Effect {
    pub(super) const COUNT: usize = 4;
}

impl Translator<'_> {
    /// The slots before these are the state's.
    pub(super) fn effect_slot(&self, effect: Effect) -> usize {
        self.layout.fields.len() + effect as usize
    }

    fn slot_of(&self, variable: Variable) -> usize {
        match variable {
            Variable::State(index) => index,
            Variable::Local(local) => self.frame + local,
        }
    }

    /// The slots that `statements` assign. What they declare is among them only if `with_declared`.
    pub(super) fn assigned<'s>(
        &self,
        statements: impl IntoIterator<Item = &'s Statement>,
        with_declared: bool,
    ) -> Vec<usize> {
        let mut assigned = Vec::new();
        let mut declared = Vec::new();
        for statement in statements {
            statement.walk(&mut |inner| match &inner.kind {
                StatementKind::Assign { target, .. } => assigned.push(self.slot_of(*target)),
                StatementKind::Again => assigned.push(self.effect_slot(Effect::Again)),
                StatementKind::Gain(_) => {
                    assigned.extend([Effect::MoverGains, Effect::OtherGains].map(|effect| self.effect_slot(effect)));
                }
                StatementKind::Split { states, .. } => {
                    assigned.extend(states.iter().copied().chain([self.effect_slot(Effect::HasSplit)]));
                }
                StatementKind::Let { pattern, .. } | StatementKind::For { pattern, .. } => {
                    declared.extend(pattern.slots().into_iter().map(|local| self.frame + local));
                }
                _ => {}
            });
        }
        assigned.retain(|slot| !declared.contains(slot));
        assigned.extend(declared.into_iter().filter(|_| with_declared));
        assigned.sort_unstable();
        assigned.dedup();
        assigned
    }

    pub(super) fn run(&mut self, body: &[Statement]) -> Flow<()> {
        for statement in body {
            match &statement.kind {
                StatementKind::Assign { target, indices, operator, value } => {
                    self.assign(*target, indices, *operator, value)?
                }
                StatementKind::Let { pattern, value } => {
                    self.value(value).and_then(|value| self.bind(pattern, value))?
                }
                StatementKind::If { branches, otherwise } => {
                    // A local that every branch declares lives on. One left from an earlier turn of a loop must not.
                    let changed = self.assigned([statement], true);
                    let kept = self.assigned([statement], false);
                    for &slot in changed.iter().filter(|slot| !kept.contains(slot)) {
                        self.slots[slot] = Sym::Unset;
                    }
                    if branches.len() > MOST_BRANCHES {
                        return Err(Stop::Decline);
                    }
                    self.choose_branch(branches, otherwise, &changed)?;
                }
                StatementKind::For { pattern, list, body } => {
                    let list = self.value(list)?;
                    self.each(&list, &self.assigned([statement], false), None, &mut |this, entry| {
                        this.bind(pattern, entry)?;
                        this.run(body)
                    })?;
                }
                StatementKind::While { condition, body } => {
                    self.repeat(&self.assigned(body, false), &mut |this| this.number(condition), &mut |this| {
                        this.run(body)
                    })?;
                }
                StatementKind::Again => {
                    let again = self.effect_slot(Effect::Again);
                    self.slots[again] = 1.into();
                }
                StatementKind::Gain(gain) => self.gain(gain)?,
                StatementKind::Split { states, parts } => self.split(states, parts)?,
            }
        }
        Ok(())
    }

    /// An `if` with its `elif`s, as one two-way branch inside another.
    fn choose_branch(
        &mut self,
        branches: &[(Expr, Vec<Statement>)],
        otherwise: &[Statement],
        changed: &[usize],
    ) -> Flow<()> {
        let Some(((condition, body), rest)) = branches.split_first() else { return self.run(otherwise) };
        let holds = self.number(condition)?;
        let mut arm = |this: &mut Self, holds| {
            if holds { this.run(body) } else { this.choose_branch(rest, otherwise, changed) }.map(|()| Sym::Unset)
        };
        self.branch(holds, changed, &mut arm).map(drop)
    }

    fn assign(&mut self, target: Variable, indices: &[Expr], operator: Option<Operator>, value: &Expr) -> Flow<()> {
        let mut old = self.slots[self.slot_of(target)].clone();
        let mut path = Vec::new();
        for index in indices {
            let index = self.number(index)?;
            old = self.index(&old, index)?;
            path.push(index);
        }
        let mut new = self.value(value)?;
        if let Some(operator) = operator {
            new = self.binary(operator, &old, &new)?;
        }
        self.replace(target, &path, &old, new)
    }

    /// Puts `new` at `path` in a variable, which has `old` there.
    pub(super) fn replace(&mut self, target: Variable, path: &[Num], old: &Sym, new: Sym) -> Flow<()> {
        let slot = self.slot_of(target);
        let whole = self.slots[slot].clone();
        self.slots[slot] = match (target, &whole) {
            (Variable::Local(_), _) => self.local_with(&whole, path, &new)?,
            _ if self.layout.resizable[slot].is_some() => self.local_with(&whole, path, &new)?,
            (_, Sym::View(view)) => self.shaped_like(&new, old).and_then(|new| self.view_with(view, path, &new))?,
            _ => {
                // A row that was chosen at run time is in the arena, so the first row gives the shape.
                let like = path
                    .iter()
                    .try_fold(whole.clone(), |list, index| self.entry(&list, index.constant().unwrap_or(0).into()));
                let new = if let Sym::Num(_) = old { new } else { self.shaped_like(&new, &like?)? };
                self.fixed_with(&whole, path, &new, 1.into())?
            }
        };
        Ok(())
    }

    /// A value of numbers and fixed lists, with `new`, which keeps the shape, at `path` if `condition` holds.
    fn fixed_with(&mut self, old: &Sym, path: &[Num], new: &Sym, condition: Num) -> Flow<Sym> {
        self.spend(1)?;
        match (old, path.split_first(), new) {
            _ if condition.constant() == Some(0) => Ok(old.clone()),
            (Sym::Num(old), None, Sym::Num(new)) => Ok(self.select(condition, *new, *old).into()),
            (Sym::Fixed(old), None, Sym::Fixed(new)) if old.len() == new.len() => old
                .iter()
                .zip(&**new)
                .map(|(old, new)| self.fixed_with(old, &[], new, condition))
                .collect::<Flow<_>>()
                .map(Sym::Fixed),
            (Sym::Fixed(entries), Some((&index, rest)), _) => {
                let entry = |(at, entry): (usize, &Sym)| {
                    let is_here = self.compare(Comparison::Equal, index, (at as i64).into());
                    let condition = self.and(condition, is_here);
                    self.fixed_with(entry, rest, new, condition)
                };
                entries.iter().enumerate().map(entry).collect::<Flow<_>>().map(Sym::Fixed)
            }
            _ => Err(Stop::Decline),
        }
    }

    /// The value of a variable that may change its shape, with `new` at `path`.
    fn local_with(&mut self, list: &Sym, path: &[Num], new: &Sym) -> Flow<Sym> {
        let Some((&index, rest)) = path.split_first() else { return Ok(new.clone()) };
        let entry = self.entry(list, index).and_then(|old| self.local_with(&old, rest, new))?;
        match (self.entries(list, SHORT)?, index.constant()) {
            (Some(entries), Some(index)) => Ok(Sym::Fixed(
                entries.iter().zip(0..).map(|(old, at)| if at == index { &entry } else { old }.clone()).collect(),
            )),
            (Some(entries), None) if list.depth() == 1 => {
                self.fixed_with(&Sym::Fixed(entries), &[index], &entry, 1.into())
            }
            _ => {
                let arguments = [self.stored(list)?, index, self.stored(&entry)?];
                self.serve_list(Service::Replace, &arguments, list.depth().max(entry.depth() + 1))
            }
        }
    }
}
