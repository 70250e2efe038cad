//! Unrolls a loop once its turns are known, which for many is when a move's choices are.

use super::{Builder, Entry};
use crate::term::{Binder, Loop, Op, Term};

impl Builder<'_> {
    pub(super) fn unroll(&self, binders: &Loop, arguments: &[Term]) -> Option<Term> {
        let source = &arguments[0];
        let (firsts, nexts) = arguments[1..].split_at(binders.carried.len());
        let nodes_in_a_turn: u64 = nexts.iter().map(Term::size).sum();
        let most_turns = self.unrolling.get() / nodes_in_a_turn.max(1);
        let bindings = |values: &[Term]| -> Vec<(Binder, Term)> {
            binders.carried.iter().copied().zip(values.iter().cloned()).collect()
        };

        let mut values = firsts.to_vec();
        if let Some(binder) = binders.entry {
            for Entry { guard, value } in self.entries(source).filter(|entries| entries.len() as u64 <= most_turns)? {
                let mut bindings = bindings(&values);
                bindings.push((binder, value));
                for (value, next) in values.iter_mut().zip(nexts) {
                    *value = self.either(&guard, &self.with_bound(next, &bindings), value);
                }
            }
            return Some(self.list(values)).filter(|unrolled| !unrolled.is_unknown());
        }
        for _ in 0..=most_turns {
            let bindings = bindings(&values);
            if self.with_bound(source, &bindings).as_number()? == 0 {
                return Some(self.list(values)).filter(|unrolled| !unrolled.is_unknown());
            }
            values = nexts.iter().map(|next| self.with_bound(next, &bindings)).collect();
        }
        None
    }
}

impl Term {
    /// The loop and the place of one of its variables, if the term is that variable's last value.
    pub(crate) fn as_loop_result(&self) -> Option<(&Loop, &[Self], usize)> {
        let (Op::Index, [results, place]) = (self.op(), self.arguments()) else { return None };
        let Op::Loop(binders) = results.op() else { return None };
        Some((binders, results.arguments(), usize::try_from(place.as_number()?).ok()?))
    }
}
