//! Division by a number that is not constant, near a number whose quotient and remainder are named.
//!
//! No automaton divides `n` by `m`. But write `n = q * m + r`, with new free variables `q` and `r`: an *anchor*. Then
//! `n - t` has the remainder `r - t` or `r - t + m`, as long as `t` is within a few times `m`, and that is linear.
//!
//! The product `q * m` is not expressible either, so [`Logic::anchored`] says only what follows from it. The true `q`
//! and `r` meet that condition, and with them every term here has its true value. So a formula that has no solution
//! together with the condition has none at all.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::bounds::Opaque;
use super::{Formula, Logic, Term, Var};

/// By how much a quotient may differ from its anchor's. Farther off, the division is only bounded.
const REACH: RangeInclusive<i64> = -2..=1;

#[derive(Clone, Debug)]
struct Anchor {
    /// It is natural: a sum with positive factors, or a variable for what a difference exceeds 0 by.
    dividend: Term,
    divisor: Term,
    quotient: Var,
    remainder: Var,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Anchors {
    list: Vec<Anchor>,
    /// The variables whose divisions get new anchors at present.
    open_to: Vec<Var>,
}

impl Anchors {
    /// The dividend and the divisor that `var` is the quotient of, or else the remainder.
    pub(super) fn division(&self, var: Var) -> Option<(Term, Term, bool)> {
        let anchor = self.list.iter().find(|anchor| var == anchor.quotient || var == anchor.remainder)?;
        Some((anchor.dividend.clone(), anchor.divisor.clone(), var == anchor.quotient))
    }
}

/// An anchor's quotient and remainder. Where the divisor is not positive, they are 0 and the dividend.
pub(super) fn divided(dividend: &BigInt, divisor: &BigInt) -> (BigInt, BigInt) {
    if divisor.is_positive() { dividend.div_rem(divisor) } else { (BigInt::ZERO, dividend.clone()) }
}

impl Logic {
    /// From now on, a division of terms in `vars` gets an anchor unless it has one. No quantifier may ever bind them.
    pub fn anchor_divisions_of(&mut self, vars: &[Var]) {
        self.anchors.open_to = vars.to_vec();
    }

    /// The variables of all anchors.
    pub fn anchor_vars(&self) -> Vec<Var> {
        self.anchors.list.iter().flat_map(|anchor| [anchor.quotient, anchor.remainder]).collect()
    }

    /// A condition that the true values of the anchors' variables meet.
    pub fn anchored(&mut self) -> Formula {
        let mut conditions = Vec::new();
        for Anchor { dividend, divisor, quotient, remainder } in self.anchors.list.clone() {
            let multiple = &dividend - remainder;
            let cases = [
                [self.equal(quotient, 0), self.equal(&multiple, 0)],
                [self.equal(quotient, 1), self.equal(&multiple, &divisor)],
                [self.at_most(2, quotient), self.at_most(&divisor + &divisor, &multiple)],
            ];
            let cases = cases.map(|case| self.all(case));
            let divides = [self.less(remainder, &divisor), self.any(cases)];
            let has_no_divisor = [self.at_most(&divisor, 0), cases[0]];
            let cases = [self.all(has_no_divisor), self.all(divides)];
            conditions.push(self.any(cases));
        }
        self.all(conditions)
    }

    /// The quotient, rounded down, and the remainder of any `a` by a positive `b`, if there is an anchor for `b`.
    pub fn divide_by_anchor(&mut self, a: &Term, b: &Term) -> Option<(Term, Term)> {
        self.add_anchor(a, b);
        let candidates = self.anchors.list.iter().filter(|anchor| anchor.divisor == *b);
        let anchor = candidates.min_by_key(|anchor| without_vars_of(&(a - &anchor.dividend), b).parts.len())?.clone();
        if *a == anchor.dividend {
            return Some((anchor.quotient.into(), anchor.remainder.into()));
        }
        let above_multiple = a - &anchor.dividend + anchor.remainder;
        let (mut quotient, mut remainder) = self.divide_whole(a, b);
        for step in REACH {
            let rest = &above_multiple - b.times(&step.into());
            let bounds = [self.at_most(0, &rest), self.less(&rest, b)];
            let is_this_step = self.all(bounds);
            quotient = self.choose(is_this_step, &(Term::from(anchor.quotient) + step), &quotient);
            remainder = self.choose_natural(is_this_step, rest, remainder).into();
        }
        Some((quotient, remainder))
    }

    /// `a` times `b`, if one of them is natural and an anchor's divisor. That is linear if the other is near the quotient.
    pub(super) fn multiply_by_anchor(&mut self, a: &Term, b: &Term) -> Option<Term> {
        let is_natural = |term: &Term| self.range(term).0.is_some_and(|least| !least.is_negative());
        let with_anchor = |(factor, divisor): (&Term, &Term)| {
            let anchor = self.anchors.list.iter().find(|anchor| anchor.divisor == *divisor && is_natural(divisor))?;
            Some((factor.clone(), anchor.clone()))
        };
        let (factor, Anchor { dividend, divisor, quotient, remainder }) =
            [(a, b), (b, a)].into_iter().find_map(with_anchor)?;
        let multiple = &dividend - remainder;
        if let Some(step) = (&factor - quotient).as_constant() {
            return Some(multiple + divisor.times(step));
        }
        let size = self.opaque(Opaque::LooseProduct, &factor, &divisor);
        // Each of the two is 0 where the factor has the other sign.
        let may_be_negative = self.range(&factor).0.is_none_or(|least| least.is_negative());
        Some(if may_be_negative { size - self.opaque(Opaque::LooseProduct, &-&factor, &divisor) } else { size })
    }

    /// That `product`, which is `factor` times `divisor`, is no more than a multiple with a larger factor.
    pub(super) fn bounded_by_anchors(&mut self, product: &Term, factor: &Term, divisor: Var) -> Formula {
        let mut facts = Vec::new();
        for anchor in self.anchors.list.clone() {
            if self.natural(&anchor.divisor) == divisor {
                let cases =
                    [self.less(anchor.quotient, factor), self.at_most(product, &anchor.dividend - anchor.remainder)];
                facts.push(self.any(cases));
            }
        }
        self.all(facts)
    }

    /// Whether `term` is an anchor's quotient, give or take a constant.
    pub fn is_near_a_quotient(&self, term: &Term) -> bool {
        self.anchors.list.iter().any(|anchor| (term - anchor.quotient).as_constant().is_some())
    }

    fn add_anchor(&mut self, a: &Term, b: &Term) {
        let mut dividend = without_vars_of(a, b);
        let is_open = a.parts.iter().chain(&b.parts).all(|(var, _)| self.anchors.open_to.contains(var));
        if !is_open || !dividend.parts.iter().any(|(_, factor)| factor.is_positive()) {
            return;
        } else if dividend.parts.iter().any(|(_, factor)| factor.is_negative()) {
            dividend = self.natural(&dividend).into();
        }
        if !self.anchors.list.iter().any(|anchor| anchor.dividend == dividend && anchor.divisor == *b) {
            let (quotient, remainder) = (self.fresh(), self.fresh());
            self.anchors.open_to.extend([quotient, remainder]);
            self.anchors.list.push(Anchor { dividend, divisor: b.clone(), quotient, remainder });
        }
    }

    /// The same with no anchor, and so only bounded. A negative `a` is the mirror image of the natural `-a - 1`.
    fn divide_whole(&mut self, a: &Term, b: &Term) -> (Term, Term) {
        let is_natural = self.at_most(0, a);
        let (quotient, remainder) = self.divide_naturals(a, b);
        let (image_quotient, image_remainder) = self.divide_naturals(&(-a - 1), b);
        let quotient = self.choose(is_natural, &quotient, &(-&image_quotient - 1));
        (quotient, self.choose_natural(is_natural, remainder, b - 1 - image_remainder).into())
    }
}

/// `term` without its constant, and without the variables that `other` has.
fn without_vars_of(term: &Term, other: &Term) -> Term {
    let parts = term.parts.iter().filter(|(var, _)| other.parts.iter().all(|(own, _)| own != var));
    Term { constant: BigInt::ZERO, parts: parts.cloned().collect() }
}
