//! Running a move's body.

use super::machine::{Evaluated, Machine};
use crate::tree::{Expr, Operator, Statement, StatementKind, Variable};
use crate::{Span, Value};

/// What a body does besides changing the state.
#[derive(Default)]
pub(super) struct Effects {
    pub(super) again: bool,
    /// The state variable that was split, and its value in each part.
    pub(super) split: Option<(usize, Vec<Value>)>,
}

impl Machine<'_> {
    pub(super) fn run(&mut self, body: &[Statement], effects: &mut Effects) -> Evaluated<()> {
        self.meter.pass_over(body.len())?;
        for statement in body {
            match &statement.kind {
                StatementKind::Assign { target, indices, operator, value } => {
                    self.assign(*target, indices, *operator, value, statement.span)?;
                }
                StatementKind::Let { pattern, value } => {
                    let bound = self.value(value)?;
                    self.bind(pattern, bound, value.span)?;
                }
                StatementKind::If { branches, otherwise } => {
                    self.meter.pass_over(branches.len())?;
                    let mut chosen = otherwise;
                    for (condition, body) in branches {
                        if self.holds(condition)? {
                            chosen = body;
                            break;
                        }
                    }
                    self.run(chosen, effects)?;
                }
                StatementKind::For { pattern, list, body } => {
                    for entry in self.list(list)?.iter() {
                        self.meter.spend(1)?;
                        self.bind(pattern, entry, list.span)?;
                        self.run(body, effects)?;
                    }
                }
                StatementKind::While { condition, body } => {
                    while self.holds(condition)? {
                        self.meter.spend(1)?;
                        self.run(body, effects)?;
                    }
                }
                StatementKind::Again => effects.again = true,
                StatementKind::Split { state, parts } => effects.split = Some((*state, self.values(parts)?)),
            }
        }
        Ok(())
    }

    fn variable(&mut self, variable: Variable) -> &mut Value {
        match variable {
            Variable::State(index) => &mut self.state[index],
            Variable::Local(slot) => self.local(slot),
        }
    }

    fn assign(
        &mut self,
        target: Variable,
        indices: &[Expr],
        operator: Option<Operator>,
        value: &Expr,
        span: Span,
    ) -> Evaluated<()> {
        let mut old = self.variable(target).clone();
        let mut path = Vec::new();
        for index in indices {
            let at = self.number(index)?;
            let list = self.as_list(&old, span)?;
            // Writing will spell a lazy list out, so that is paid for first.
            if list.items().is_none() {
                self.walk(&old, span)?;
            }
            // One that is shared will be copied.
            self.meter.pass_over(list.len() as usize)?;
            old = self.entry(list, at, index.span)?;
            path.push(at as usize);
        }
        let mut new = self.value(value)?;
        if let Some(operator) = operator {
            new = self.binary(operator, &old, &new, span)?;
        }
        // While `old` shares a list with the variable, writing to it would copy it.
        drop(old);
        self.variable(target).replace(&path, new);
        let stored = self.variable(target).stored();
        self.afford(stored, span)
    }
}
