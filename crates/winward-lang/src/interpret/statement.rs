//! Running a move's body.

use winward_core::Points;

use super::machine::{Evaluated, Machine};
use crate::numbers::Undefined;
use crate::tree::{Expr, Gain, Operator, Statement, StatementKind, Variable, Winner};
use crate::{Span, Value};

/// What a body does besides changing the state.
#[derive(Default)]
pub(super) struct Effects {
    pub(super) again: bool,
    /// As in normal play.
    pub(super) gains: Points,
    /// For each part that a `split` leaves, the state variables that it sets, with their values.
    pub(super) parts: Vec<Vec<(usize, Value)>>,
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
                StatementKind::Gain(gain) => self.gain(gain, &mut effects.gains)?,
                StatementKind::Split { states, parts } => {
                    for part in parts {
                        effects.parts.push(states.iter().copied().zip(self.values(part)?).collect());
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds `gain` to `points`.
    pub(super) fn gain(&mut self, gain: &Gain, points: &mut Points) -> Evaluated<()> {
        let is_for_mover = gain.player == Winner::Mover || gain.player == Winner::Fixed(self.mover);
        let total = if is_for_mover { &mut points.mover } else { &mut points.other };
        // Misère play negates the total, which the least number would not survive.
        let sum = total.checked_add(self.number(&gain.points)?).filter(|&sum| sum != i64::MIN);
        *total = sum.ok_or_else(|| self.undefined(gain.points.span, Undefined::Overflow))?;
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
