//! Which positions are valid.

use super::Interpreter;
use super::machine::{Evaluated, Machine};
use crate::tree::{Expr, MoveRule};
use crate::{Diagnostic, Domain, Error, Position, Value};

impl<'a> Interpreter<'a> {
    /// Whether `position`, which has the shape of the start, lies in the domains and meets each `require`.
    pub fn is_valid(&self, position: &Position) -> Result<bool, Error> {
        self.pass_over(position)?;
        let in_domains =
            position.state.iter().zip(self.instance.domains()).all(|(value, domain)| stray(value, domain).is_none());
        Ok(in_domains
            && self.unmet(&mut self.machine(position)).map_err(|error| self.located(*error, position))?.is_none())
    }

    /// Says why `position`, which has the shape of the start, is not valid, if it is not.
    pub fn why_invalid(&self, position: &Position) -> Result<Option<Diagnostic>, Error> {
        let rules = self.rules();
        for ((value, domain), state) in position.state.iter().zip(self.instance.domains()).zip(&rules.states) {
            if let Some(number) = stray(value, domain) {
                let verb = if state.ty.depth == 0 { "be" } else { "hold" };
                let message = format!("`{}` cannot {verb} {number}: its numbers are {domain}", state.name);
                return Ok(Some(rules.diagnostic(state.span, message)));
            }
        }
        let unmet = self.unmet(&mut self.machine(position)).map_err(|error| self.located(*error, position))?;
        Ok(unmet.map(|condition| {
            rules.diagnostic(condition.span, format!("{} does not meet this `require`", rules.describe(position)))
        }))
    }

    /// Whether the state that `rule` left in `machine` is valid. The state `before` it was.
    pub(super) fn is_valid_after(
        &self,
        machine: &mut Machine<'_>,
        rule: &MoveRule,
        before: &[Value],
    ) -> Evaluated<bool> {
        let mut in_domains = true;
        let mut negative = None;
        for (index, domain) in self.instance.domains().iter().enumerate() {
            let name = &self.rules().states[index].name;
            let mut strayed = None;
            let mut look_at = |number| {
                if strayed.is_none() && !domain.contains(number) {
                    strayed = Some(number);
                }
            };
            let keeps_shape = if self.rules().states[index].is_resizable {
                machine.walk(&machine.state[index], rule.span)?;
                machine.state[index].each_leaf(&mut look_at);
                true
            } else {
                // The other numbers were valid before, so only the changes are looked at.
                each_change(&before[index], &machine.state[index], &mut look_at)
            };
            if !keeps_shape {
                let diagnostic = self
                    .rules()
                    .diagnostic(rule.span, format!("the move `{}` changes the shape of `{name}`", rule.name));
                let entries = if *domain == Domain::Bool { "bool" } else { "nat" };
                let help = format!("to let its length change, write `state {name}: list({entries}) = …`");
                return Err(Box::new(diagnostic.with_help(help).into()));
            }
            match strayed {
                Some(number) if *domain == Domain::Unsigned => negative = Some((name, number)),
                Some(_) => in_domains = false,
                None => {}
            }
        }
        // Below 0 is an error only in a move that would otherwise be legal by its domains.
        if in_domains && let Some((name, number)) = negative {
            let message = format!("the move `{}` takes `{name}` below 0, to {number}", rule.name);
            let help = format!(
                "give the move a guard; or write `state {name}: nat = …` to make such a move illegal, \
                 or `state {name}: int = …` to allow it"
            );
            return Err(Box::new(self.rules().diagnostic(rule.span, message).with_help(help).into()));
        }
        Ok(in_domains && self.unmet(machine)?.is_none())
    }

    /// The first `require` that does not hold.
    fn unmet(&self, machine: &mut Machine<'_>) -> Evaluated<Option<&'a Expr>> {
        for condition in &self.rules().requirements {
            if !machine.in_new_frame(|machine| machine.holds(condition))? {
                return Ok(Some(condition));
            }
        }
        Ok(None)
    }
}

/// The first number of `value` that lies outside `domain`.
fn stray(value: &Value, domain: &Domain) -> Option<i64> {
    let mut first = None;
    value.each_leaf(&mut |number| {
        if first.is_none() && !domain.contains(number) {
            first = Some(number);
        }
    });
    first
}

/// Visits each number of `after` that differs from `before`. Returns false if their shapes differ.
fn each_change(before: &Value, after: &Value, visit: &mut impl FnMut(i64)) -> bool {
    match (before, after) {
        (Value::Int(old), Value::Int(new)) => {
            if old != new {
                visit(*new);
            }
            true
        }
        (Value::Bool(_), Value::Bool(_)) => true,
        (Value::List(old), Value::List(new)) if old.len() == new.len() => match (old.items(), new.items()) {
            _ if old.is_same(new) => true,
            (Some(old), Some(new)) => old.iter().zip(new).all(|(old, new)| each_change(old, new, visit)),
            _ => old.iter().zip(new.iter()).all(|(old, new)| each_change(&old, &new, visit)),
        },
        _ => false,
    }
}
