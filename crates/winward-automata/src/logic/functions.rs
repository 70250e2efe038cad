//! Functions of terms that are not linear.
//!
//! Each is a linear term over new variables with definitions. A variable is natural, so a value that may be negative is
//! shifted up by a lower bound where one is known, and is otherwise the difference of two variables.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{Definition, Formula, Logic, Pattern, Term, Var};

/// An operator on binary digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bitwise {
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
}

impl Bitwise {
    fn apply(self, a: &BigInt, b: &BigInt) -> BigInt {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

impl Logic {
    /// A variable that equals the term, or 0 where that is negative.
    pub fn natural(&mut self, term: &Term) -> Var {
        term.as_var().unwrap_or_else(|| self.choose_natural(Formula::TRUE, term.clone(), term.clone()))
    }

    /// `a` where `test` holds and `b` elsewhere, or 0 where that is negative.
    pub(super) fn choose_natural(&mut self, test: Formula, a: Term, b: Term) -> Var {
        let most = self.range(&a).1.zip(self.range(&b).1).map(|(a, b)| a.max(b).max(BigInt::ZERO));
        self.define(Definition::Choose(test, a, b), most)
    }

    /// `a` where `test` holds, and `b` elsewhere.
    pub fn choose(&mut self, test: Formula, a: &Term, b: &Term) -> Term {
        if let Some(truth) = test.as_constant().or((a == b).then_some(true)) {
            return if truth { a } else { b }.clone();
        }
        // A variable that is 0 or 1 is enough where the two differ by a constant.
        if let Some(step) = (a - b).as_constant().filter(|_| a.as_constant().is_none()) {
            return self.indicator(test).times(step) + b;
        }
        if let Some(least) = self.range(a).0.zip(self.range(b).0).map(|(a, b)| a.min(b)) {
            return Term::from(self.choose_natural(test, a - least.clone(), b - least.clone())) + least;
        }
        Term::from(self.choose_natural(test, a.clone(), b.clone())) - self.choose_natural(test, -a, -b)
    }

    /// 1 where `test` holds, and 0 elsewhere.
    pub fn indicator(&mut self, test: Formula) -> Term {
        self.choose(test, &1.into(), &0.into())
    }

    /// The greater of two terms.
    pub fn max(&mut self, a: &Term, b: &Term) -> Term {
        let test = self.at_most(b, a);
        let floor = self.range(a).0.max(self.range(b).0);
        match floor.filter(|_| test.as_constant().is_none()) {
            Some(floor) => Term::from(self.choose_natural(test, a - floor.clone(), b - floor.clone())) + floor,
            None => self.choose(test, a, b),
        }
    }

    /// The lesser of two terms.
    pub fn min(&mut self, a: &Term, b: &Term) -> Term {
        let test = self.at_most(a, b);
        self.choose(test, a, b)
    }

    /// The absolute value.
    pub fn abs(&mut self, term: &Term) -> Term {
        let test = self.at_most(0, term);
        match test.as_constant() {
            Some(_) => self.choose(test, term, &-term),
            None => self.choose_natural(test, term.clone(), -term).into(),
        }
    }

    /// The quotient, rounded down. `divisor` must not be 0.
    pub fn divide(&mut self, term: &Term, divisor: &BigInt) -> Term {
        if let Some(constant) = term.as_constant() {
            return constant.div_floor(divisor).into();
        }
        if divisor.is_negative() {
            return self.divide(&-term, &-divisor);
        }
        if divisor.is_one() {
            return term.clone();
        }
        let (least, most) = self.range(term);
        let mut quotient = |term: Term, most: Option<BigInt>| {
            let most = most.map(|most| most.div_floor(divisor).max(BigInt::ZERO));
            Term::from(self.define(Definition::Quotient(term, divisor.clone()), most))
        };
        match least.map(|least| least.div_floor(divisor).min(BigInt::ZERO)) {
            Some(floor) => quotient(term - &floor * divisor, most.map(|most| most - &floor * divisor)) + floor,
            None => quotient(term.clone(), most) - quotient(-term + (divisor - 1), None),
        }
    }

    /// The remainder, with the sign of `divisor`, which must not be 0.
    pub fn remainder(&mut self, term: &Term, divisor: &BigInt) -> Term {
        if divisor.is_negative() {
            return -&self.remainder(&-term, &-divisor);
        }
        let mut reduced = Term::from(term.constant.mod_floor(divisor));
        for (var, factor) in &term.parts {
            reduced = reduced + Term::from(self.modular(*var, divisor)).times(&factor.mod_floor(divisor));
        }
        if self.range(&reduced).1.is_some_and(|most| &most < divisor) {
            return reduced;
        }
        self.define(Definition::Remainder(reduced, divisor.clone()), Some(divisor - 1)).into()
    }

    /// A bitwise operator, with negative numbers in two's complement.
    pub fn bitwise(&mut self, operator: Bitwise, a: &Term, b: &Term) -> Term {
        match (a.as_constant(), b.as_constant()) {
            (Some(a), Some(b)) => return operator.apply(a, b).into(),
            (Some(_), None) => return self.bitwise(operator, b, a),
            (None, Some(zero)) if zero.is_zero() => return if operator == Bitwise::And { b } else { a }.clone(),
            // A mask of low bits is a remainder, which every numeration can express.
            (None, Some(mask)) if operator == Bitwise::And && mask.is_positive() && (mask & (mask + 1u8)).is_zero() => {
                return self.remainder(a, &(mask + 1));
            }
            _ => {}
        }
        // A negative number is the natural number `-x - 1` with every digit inverted.
        let a_negative = self.less(a, 0);
        let b_negative = self.less(b, 0);
        let mut result: Option<Term> = None;
        for (a_sign, b_sign) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let sign_is = |negative: Formula, sign| if sign == 1 { negative } else { !negative };
            let case = self.all([sign_is(a_negative, a_sign), sign_is(b_negative, b_sign)]);
            if case == Formula::FALSE {
                continue;
            }
            let bit = |x: u8, y: u8| u8::from(operator.apply(&(x ^ a_sign).into(), &(y ^ b_sign).into()).is_one());
            // The leading zeros of the two naturals give the result's sign. Taking it out leaves a natural again.
            let sign = bit(0, 0);
            let table = [0, bit(0, 1) ^ sign, bit(1, 0) ^ sign, bit(1, 1) ^ sign];
            let inverted = |term: &Term, sign| if sign == 1 { -term - 1 } else { term.clone() };
            let arguments = vec![self.natural(&inverted(a, a_sign)), self.natural(&inverted(b, b_sign))];
            let value =
                inverted(&self.define(Definition::Digits(Pattern::Bitwise(table), arguments), None).into(), sign);
            result = Some(result.map_or(value.clone(), |others| self.choose(case, &value, &others)));
        }
        result.expect("the signs fall under some case")
    }

    /// The floor of the term times the golden ratio.
    pub fn floor_phi(&mut self, term: &Term) -> Term {
        if let Some(n) = term.as_constant() {
            let root = (n * n * 5u8).sqrt();
            return (if n.is_negative() { n - root - 1u8 } else { n + root }).div_floor(&2.into()).into();
        }
        // For n > 0 it is one more than n - 1 with a zero appended to its Zeckendorf digits.
        let mut of_positive = |n: &Term| {
            let below = self.natural(&(n - 1));
            Term::from(self.define(Definition::Digits(Pattern::Shifted, vec![below]), None)) + 1
        };
        let if_positive = of_positive(term);
        let if_negative = -&of_positive(&-term) - 1;
        let positive = self.less(0, term);
        let negative = self.less(term, 0);
        let otherwise = self.choose(negative, &if_negative, &0.into());
        self.choose(positive, &if_positive, &otherwise)
    }
}
