//! Terms for numbers.

use winward_lang::tree::Operator;

use super::Builder;
use crate::term::{Linear, Op, Term};

impl Builder<'_> {
    /// `constant` plus each term times its factor.
    pub(crate) fn linear(&self, constant: i64, addends: impl IntoIterator<Item = (Term, i64)>) -> Term {
        let (arguments, factors) = addends.into_iter().unzip();
        self.build(Op::Linear { constant, factors }, arguments)
    }

    pub(crate) fn sum(&self, addends: impl IntoIterator<Item = Term>) -> Term {
        self.linear(0, addends.into_iter().map(|addend| (addend, 1)))
    }

    pub(crate) fn plus(&self, number: &Term, constant: i64) -> Term {
        self.linear(constant, [(number.clone(), 1)])
    }

    pub(crate) fn difference(&self, a: &Term, b: &Term) -> Term {
        self.linear(0, [(a.clone(), 1), (b.clone(), -1)])
    }

    pub(crate) fn arithmetic(&self, operator: Operator, a: &Term, b: &Term) -> Term {
        self.build(Op::Arithmetic(operator), vec![a.clone(), b.clone()])
    }

    pub(super) fn greatest(&self, a: &Term, b: &Term) -> Term {
        self.build(Op::Greatest, vec![a.clone(), b.clone()])
    }

    pub(super) fn term_of(&self, sum: Linear) -> Term {
        match &sum.parts[..] {
            [] => Term::number(sum.constant),
            [(only, 1)] if sum.constant == 0 => only.clone(),
            _ => {
                let (atoms, factors) = sum.parts.into_iter().unzip();
                self.plain(Op::Linear { constant: sum.constant, factors }, atoms)
            }
        }
    }

    pub(super) fn simplify_sum(&self, constant: i64, factors: &[i64], addends: &[Term]) -> Term {
        let sum = Linear::sum(constant, addends.iter().zip(factors.iter().copied()));
        sum.map_or_else(Term::unknown, |sum| self.term_of(sum))
    }

    pub(super) fn simplify_arithmetic(&self, operator: Operator, a: &Term, b: &Term) -> Option<Term> {
        use Operator::*;
        let is_truth = |term: &Term| term.interval().is_at_least(0) && term.interval().is_at_most(1);
        let is_commutative = matches!(operator, Multiply | BitAnd | BitOr | BitXor);
        Some(match (operator, a.as_number(), b.as_number()) {
            (Add, ..) => self.sum([a.clone(), b.clone()]),
            (Subtract, ..) => self.difference(a, b),
            (_, Some(_), Some(_)) => return None,
            (Multiply, _, Some(factor)) => self.linear(0, [(a.clone(), factor)]),
            (Multiply, Some(factor), _) => self.linear(0, [(b.clone(), factor)]),
            (Divide | Power, _, Some(1)) => a.clone(),
            (Power, _, Some(2)) => self.arithmetic(Multiply, a, a),
            (ShiftLeft, _, Some(places @ 0..=62)) => self.linear(0, [(a.clone(), 1 << places)]),
            (ShiftRight, _, Some(places @ 0..=62)) => self.arithmetic(Divide, a, &Term::number(1 << places)),
            (BitAnd, ..) if is_truth(a) && is_truth(b) => self.all([a.clone(), b.clone()]),
            (BitOr, ..) if is_truth(a) && is_truth(b) => self.any([a.clone(), b.clone()]),
            _ if is_commutative && b.rank() < a.rank() => self.arithmetic(operator, b, a),
            _ => return None,
        })
    }

    /// Flattens and sorts the arguments, and drops those that cannot be the extreme.
    pub(super) fn simplify_extreme(&self, op: &Op, arguments: &[Term]) -> Term {
        let flat = arguments.iter().flat_map(|argument| {
            if argument.op() == op { argument.arguments() } else { std::slice::from_ref(argument) }
        });
        let mut candidates: Vec<Term> = flat.cloned().collect();
        candidates.sort_by_key(Term::rank);
        candidates.dedup();

        let is_least = *op == Op::Least;
        let surest = if is_least {
            candidates.iter().min_by_key(|term| term.interval().most.unwrap_or(i64::MAX))
        } else {
            candidates.iter().max_by_key(|term| term.interval().least.unwrap_or(i64::MIN))
        };
        let Some(surest) = surest.cloned() else { return Term::unknown() };
        let is_beaten = |term: &Term| match is_least {
            true => surest.interval().precedes(term.interval()),
            false => term.interval().precedes(surest.interval()),
        };
        candidates.retain(|term| *term == surest || !is_beaten(term));
        if candidates.len() == 1 { surest } else { self.plain(op.clone(), candidates) }
    }
}
