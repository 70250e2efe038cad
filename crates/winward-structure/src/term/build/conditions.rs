//! Terms for conditions.
//!
//! Every comparison becomes "a sum is 0" or "a sum is at most 0". Bounds then make equal what is equal within the
//! domains: for a cell that is never negative, `0 == x`, `x < 1` and `not x != 0` are one term, and a sum of such cells
//! is 0 just where each is.

use rustc_hash::FxHashSet;

use super::Builder;
use crate::term::{Interval, Linear, Op, Term};

impl Builder<'_> {
    pub(crate) fn is_zero(&self, number: &Term) -> Term {
        self.build(Op::IsZero, vec![number.clone()])
    }

    pub(crate) fn equal(&self, a: &Term, b: &Term) -> Term {
        match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Term::truth(a == b),
            _ => self.is_zero(&self.difference(a, b)),
        }
    }

    /// Whether two values whose lists nest `depth` deep are equal.
    pub(crate) fn same(&self, depth: u8, a: &Term, b: &Term) -> Term {
        if depth == 0 { self.equal(a, b) } else { self.build(Op::SameList(depth), vec![a.clone(), b.clone()]) }
    }

    pub(crate) fn at_most(&self, a: &Term, b: &Term) -> Term {
        self.build(Op::AtMostZero, vec![self.difference(a, b)])
    }

    pub(crate) fn less(&self, a: &Term, b: &Term) -> Term {
        self.at_most(&self.plus(a, 1), b)
    }

    pub(crate) fn is_negative(&self, number: &Term) -> Term {
        self.less(number, &Term::number(0))
    }

    pub(crate) fn between(&self, first: &Term, number: &Term, last: &Term) -> Term {
        self.all([self.at_most(first, number), self.at_most(number, last)])
    }

    pub(crate) fn not(&self, condition: &Term) -> Term {
        self.build(Op::Not, vec![condition.clone()])
    }

    pub(crate) fn all(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        self.build(Op::All, conditions.into_iter().collect())
    }

    pub(crate) fn any(&self, conditions: impl IntoIterator<Item = Term>) -> Term {
        self.not(&self.all(conditions.into_iter().map(|condition| self.not(&condition))))
    }

    /// The conditions of which any one makes `condition` hold.
    pub(crate) fn disjuncts(&self, condition: &Term) -> Vec<Term> {
        self.not(condition).conjuncts().iter().map(|conjunct| self.not(conjunct)).collect()
    }

    pub(crate) fn either(&self, condition: &Term, then: &Term, otherwise: &Term) -> Term {
        self.build(Op::If, vec![condition.clone(), then.clone(), otherwise.clone()])
    }

    /// The condition that a number, which stands for a boolean, is not 0.
    pub(crate) fn as_condition(&self, number: &Term) -> Term {
        match number.as_number() {
            Some(constant) => Term::truth(constant != 0),
            None if number.op().is_condition() => number.clone(),
            None => self.not(&self.is_zero(number)),
        }
    }

    pub(super) fn simplify_not(&self, condition: &Term) -> Option<Term> {
        match (condition.op(), condition.arguments()) {
            (Op::Not, [inner]) => Some(inner.clone()),
            (Op::AtMostZero, [number]) => Some(self.less(&Term::number(0), number)),
            (op, _) if op.is_condition() => None,
            _ => Some(self.is_zero(condition)),
        }
    }

    pub(super) fn simplify_all(&self, conditions: &[Term]) -> Term {
        let mut conjuncts = Vec::with_capacity(conditions.len());
        for condition in conditions {
            let condition = self.as_condition(condition);
            if condition.is_false() {
                return condition;
            }
            conjuncts.extend_from_slice(condition.conjuncts());
        }
        conjuncts.sort_by_key(Term::rank);
        conjuncts.dedup();

        let denied: FxHashSet<&Term> =
            conjuncts.iter().filter(|conjunct| *conjunct.op() == Op::Not).flat_map(Term::arguments).collect();
        match &conjuncts[..] {
            [] => Term::truth(true),
            [only] => only.clone(),
            _ if conjuncts.iter().any(|conjunct| denied.contains(conjunct)) => Term::truth(false),
            _ => self.plain(Op::All, conjuncts),
        }
    }

    pub(super) fn simplify_is_zero(&self, number: &Term) -> Term {
        let mut sum = Linear::of(number);
        let interval = sum.interval();
        let divisor = sum.divisor();
        if interval.is_at_least(1) || interval.is_at_most(-1) || sum.constant % divisor != 0 {
            return Term::truth(false);
        } else if interval == Interval::between(0, 0) {
            return Term::truth(true);
        }
        if sum.parts.len() > 1 && (interval.least == Some(0) || interval.most == Some(0)) {
            return self.each_at_its_bound(&sum, interval.least == Some(0));
        }

        let divisor = divisor * sum.parts[0].1.signum();
        let Some(constant) = sum.constant.checked_div(divisor) else { return Term::unknown() };
        sum.constant = constant;
        sum.parts.iter_mut().for_each(|(_, factor)| *factor /= divisor);
        if let ([(atom, _)], Some(value)) = (&sum.parts[..], constant.checked_neg())
            && let Some(simpler) = self.atom_equals(atom, value)
        {
            return simpler;
        }
        self.plain(Op::IsZero, vec![self.term_of(sum)])
    }

    /// A sum reaches its least or its greatest value only where each addend does.
    fn each_at_its_bound(&self, sum: &Linear, is_least: bool) -> Term {
        self.all(sum.parts.iter().map(|(atom, factor)| {
            let bound = if (*factor > 0) == is_least { atom.interval().least } else { atom.interval().most };
            bound.map_or_else(Term::unknown, |bound| self.equal(atom, &Term::number(bound)))
        }))
    }

    /// A simpler form of `atom == value`, where `value` lies within the atom's bounds.
    fn atom_equals(&self, atom: &Term, value: i64) -> Option<Term> {
        let Interval { least, most } = atom.interval();
        let constant = Term::number(value);
        Some(match (atom.op(), atom.arguments()) {
            (op, _) if op.is_condition() && value == 1 => atom.clone(),
            (op, _) if op.is_condition() => self.not(atom),
            (Op::If, [condition, a, b]) if a.as_number().is_some() || b.as_number().is_some() => {
                self.either(condition, &self.equal(a, &constant), &self.equal(b, &constant))
            }
            (Op::Least | Op::Greatest, _) if least == Some(value) => self.at_most(atom, &constant),
            (Op::Least | Op::Greatest, _) if most == Some(value) => self.at_most(&constant, atom),
            _ if most == Some(value) && least == value.checked_sub(1) => {
                self.not(&self.equal(atom, &Term::number(least?)))
            }
            _ => return None,
        })
    }

    pub(super) fn simplify_at_most_zero(&self, number: &Term) -> Term {
        let sum = Linear::of(number).tightened();
        let interval = sum.interval();
        if interval.is_at_most(0) || interval.is_at_least(1) {
            return Term::truth(interval.is_at_most(0));
        }
        let number = self.term_of(sum.clone());
        for (atom, factor) in sum.parts.iter().filter(|(atom, _)| matches!(atom.op(), Op::Least | Op::Greatest)) {
            let with = |candidate: &Term| {
                let addends = [(number.clone(), 1), (atom.clone(), -factor), (candidate.clone(), *factor)];
                self.build(Op::AtMostZero, vec![self.linear(0, addends)])
            };
            // `t <= min(a, b)` is `t <= a and t <= b`. The form with `or` pays only if nothing else is added.
            if (*atom.op() == Op::Greatest) == (*factor > 0) {
                return self.all(atom.arguments().iter().map(with));
            } else if sum.parts.len() == 1 {
                return self.any(atom.arguments().iter().map(with));
            }
        }
        match interval {
            Interval { least: Some(0), .. } => self.is_zero(&number),
            Interval { most: Some(1), .. } => self.not(&self.is_zero(&self.plus(&number, -1))),
            _ => self.plain(Op::AtMostZero, vec![number]),
        }
    }

    pub(super) fn simplify_if(&self, condition: &Term, then: &Term, otherwise: &Term) -> Option<Term> {
        let plain = self.as_condition(condition);
        if let Some(holds) = plain.as_number() {
            return Some(if holds != 0 { then } else { otherwise }.clone());
        } else if [&plain, then, otherwise].into_iter().any(Term::is_unknown) {
            return Some(Term::unknown());
        } else if then == otherwise {
            return Some(then.clone());
        } else if let (Op::Not, [denied]) = (plain.op(), plain.arguments()) {
            return Some(self.either(denied, otherwise, then));
        } else if plain != *condition {
            return Some(self.either(&plain, then, otherwise));
        }
        self.if_as_logic(condition, then, otherwise)
            .or_else(|| self.if_as_extreme(condition, then, otherwise))
            .or_else(|| self.if_as_update(condition, then, otherwise))
    }

    /// A choice between truths, of which one is constant, is an `and` or an `or`.
    fn if_as_logic(&self, condition: &Term, then: &Term, otherwise: &Term) -> Option<Term> {
        let is_truth = |term: &Term| term.op().is_condition() || term.is_true() || term.is_false();
        if !is_truth(then) || !is_truth(otherwise) {
            return None;
        }
        Some(match (then.as_number(), otherwise.as_number()) {
            (Some(1), _) => self.any([condition.clone(), otherwise.clone()]),
            (Some(_), _) => self.all([self.not(condition), otherwise.clone()]),
            (_, Some(1)) => self.any([self.not(condition), then.clone()]),
            (_, Some(_)) => self.all([condition.clone(), then.clone()]),
            (None, None) => return None,
        })
    }

    /// `a if a < b else b` is `min(a, b)`.
    fn if_as_extreme(&self, condition: &Term, then: &Term, otherwise: &Term) -> Option<Term> {
        // The condition must have needed both values, or one might be an error where it is not chosen.
        let (Op::AtMostZero | Op::IsZero, [compared]) = (condition.op(), condition.arguments()) else { return None };
        let compared = Linear::of(compared);
        let is_compared = |term: &Term| Linear::of(term).parts.iter().all(|(atom, _)| compared.factor(atom) != 0);
        if !is_compared(then) || !is_compared(otherwise) {
            return None;
        }
        let says_lesser = |a, b| self.at_most(a, b) == *condition || self.less(a, b) == *condition;
        let op = if says_lesser(then, otherwise) {
            Op::Least
        } else if says_lesser(otherwise, then) {
            Op::Greatest
        } else {
            return None;
        };
        Some(self.build(op, vec![then.clone(), otherwise.clone()]))
    }
}
