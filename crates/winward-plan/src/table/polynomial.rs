//! What a table adds up, as a polynomial in the numbers of a game's one state variable.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use winward_answer::plan::{Obstacle, Want};
use winward_core::Budget;
use winward_lang::tree::{Builtin, Expr, ExprKind, Operator};
use winward_lang::{Formula, Instance, Interpreter};

use super::TableQuestion;
use crate::error::Attempt;

/// Each term costs a pass over the ranges, and each degree a longer number.
const MOST_TERMS: usize = 256;
const HIGHEST_DEGREE: u32 = 16;

/// The coefficient of each product of powers, which is given by the exponent of each number.
#[derive(Clone)]
pub(crate) struct Polynomial(pub(crate) BTreeMap<Vec<u32>, BigInt>);

/// Reads expressions about a game whose state is one number, or one flat list of them.
pub(crate) struct Reading<'a> {
    pub(crate) game: &'a Instance,
    pub(crate) budget: &'a Budget,
}

impl Reading<'_> {
    /// How many numbers the state has.
    pub(crate) fn count(&self) -> usize {
        self.game.start().state[0].as_list().map_or(1, |list| list.len() as usize)
    }

    /// The number that `expr` is at every position.
    pub(crate) fn constant(&self, expr: &Expr) -> Option<i64> {
        let reads = self.game.rules().reads(expr);
        (!reads.state && !reads.turn).then_some(())?;
        Interpreter::new(self.game, self.budget).value(expr, self.game.start(), &[]).ok()?.as_int()
    }

    /// Which of the state's numbers `expr` is.
    pub(crate) fn number(&self, expr: &Expr) -> Option<usize> {
        match &expr.kind {
            ExprKind::State(_) if self.game.start().state[0].as_int().is_some() => Some(0),
            ExprKind::Index(list, index) if matches!(list.kind, ExprKind::State(_)) => {
                usize::try_from(self.constant(index)?).ok().filter(|&index| index < self.count())
            }
            _ => None,
        }
    }

    /// What `question` adds up. It declines unless that is written as a polynomial.
    pub(crate) fn term(&self, question: &TableQuestion<'_>) -> Attempt<Option<Polynomial>> {
        let read = |term: Formula| self.polynomial(&term.expr).ok_or(Obstacle::CannotGive(Want::WholeRanges));
        Ok(question.term(self.budget)?.map(read).transpose()?)
    }

    fn polynomial(&self, expr: &Expr) -> Option<Polynomial> {
        let variable = |index: usize| (0..self.count()).map(|own| u32::from(own == index)).collect();
        if let Some(number) = self.constant(expr) {
            return self.fixed(number);
        } else if let Some(index) = self.number(expr) {
            return Polynomial::of([(variable(index), 1.into())]);
        }
        match &expr.kind {
            ExprKind::Negate(inner) => self.polynomial(inner)?.times(&self.fixed(-1)?),
            ExprKind::Builtin(Builtin::Sum, of) if matches!(&of[..], [Expr { kind: ExprKind::State(_), .. }]) => {
                Polynomial::of((0..self.count()).map(|index| (variable(index), 1.into())))
            }
            ExprKind::Binary(Operator::Power, base, exponent) => {
                let base = self.polynomial(base)?;
                let exponent = self.constant(exponent)?.to_u32().filter(|&exponent| exponent <= HIGHEST_DEGREE)?;
                (0..exponent).try_fold(self.fixed(1)?, |power, _| power.times(&base))
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.polynomial(left)?, self.polynomial(right)?);
                match operator {
                    Operator::Add => Polynomial::of(left.0.into_iter().chain(right.0)),
                    Operator::Subtract => Polynomial::of(left.0.into_iter().chain(right.times(&self.fixed(-1)?)?.0)),
                    Operator::Multiply => left.times(&right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn fixed(&self, number: i64) -> Option<Polynomial> {
        Polynomial::of([(vec![0; self.count()], number.into())])
    }
}

impl Polynomial {
    /// The sum of `terms`, unless that is too large.
    fn of(terms: impl IntoIterator<Item = (Vec<u32>, BigInt)>) -> Option<Self> {
        let mut sum = BTreeMap::<_, BigInt>::new();
        for (exponents, coefficient) in terms {
            (sum.len() <= MOST_TERMS && exponents.iter().sum::<u32>() <= HIGHEST_DEGREE).then_some(())?;
            *sum.entry(exponents).or_default() += coefficient;
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Some(Self(sum))
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let pairs = self.0.iter().flat_map(|own| other.0.iter().map(move |other| (own, other)));
        Self::of(pairs.map(|(own, other)| (own.0.iter().zip(other.0).map(|(a, b)| a + b).collect(), own.1 * other.1)))
    }
}
