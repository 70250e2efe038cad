//! Unrolls a loop once its turns are known, which for many is when a move's choices are.

use super::{Builder, Entry};
use crate::term::{Binder, Inputs, Loop, Op, Term};

/// The turns of a `while` loop that the position may decide, as it does when a disc falls.
const MOST_OPEN_TURNS: usize = 16;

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
        // The values are those of a run that has gone on so far. Where the position decides that, each earlier end is a case.
        let mut ends: Vec<(Term, Vec<Term>)> = Vec::new();
        for _ in 0..=most_turns {
            let bindings = bindings(&values);
            let goes_on = self.with_bound(source, &bindings);
            match goes_on.as_number() {
                Some(0) => {
                    for (goes_on, at_the_end) in ends.iter().rev() {
                        values = values
                            .iter()
                            .zip(at_the_end)
                            .map(|(later, own)| self.either(goes_on, later, own))
                            .collect();
                    }
                    return Some(self.list(values)).filter(|unrolled| !unrolled.is_unknown());
                }
                Some(_) => {}
                None => {
                    let keeps_count = values.iter().any(|value| value.as_number().is_some());
                    (ends.len() < MOST_OPEN_TURNS && keeps_count && goes_on.reads(Inputs::STATE)).then_some(())?;
                    ends.push((goes_on, values.clone()));
                }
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
