//! Tests and functions that automata cannot express, bounded from both sides.
//!
//! Of a test such as `is_prime` an automaton knows the small members, and the residues that the large ones can have.
//! Of a function such as `gcd` it knows a relation that its value always meets. Everything stated here is a fact of
//! arithmetic, and is tested against plain arithmetic.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_traits::{One, Signed};
use serde::{Deserialize, Serialize};

use super::{Definition, Formula, Logic, Node, Term, Var};
use crate::{Automaton, Numeration, Space, Stop, Track};

/// How much is known of the tests and functions that automata cannot express.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precision {
    /// Numbers below this are tested one by one.
    pub below: u16,
    /// Of larger numbers, the remainder by this is used.
    pub modulus: u8,
    /// Whether the rules' divisions of one number of the position by another get anchors.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anchors: bool,
}

impl Precision {
    /// With no anchors.
    pub const fn new(below: u16, modulus: u8) -> Self {
        Self { below, modulus, anchors: false }
    }
}

impl Default for Precision {
    fn default() -> Self {
        Self::new(32, 2)
    }
}

/// A set of natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// 2, 3, 5, 7, ...
    Primes,
    /// 0, 1, 4, 9, ...
    Squares,
    /// 0, 1, 2, 3, 5, 8, ...
    Fibonacci,
    /// 1 and the higher powers of a base of at least 2.
    Powers(u32),
}

/// A function of two natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Opaque {
    Product,
    /// The same, of which less is known, so that its automata are small in any numeration.
    LooseProduct,
    /// 0 if the divisor is.
    Quotient,
    /// The dividend if the divisor is 0.
    Remainder,
    Gcd,
    /// Of the first alone.
    SquareRoot,
    /// 1 if the first is a power of the second and that is at least 2; else 0.
    IsPower,
}

/// Factors and divisors up to this are treated one by one.
const SMALL: i64 = 5;

impl Family {
    /// The numeration in which the set is a plain pattern.
    pub(super) fn numeration(self) -> Option<Numeration> {
        match self {
            Self::Fibonacci => Some(Numeration::Zeckendorf),
            Self::Powers(base) => (2..=Numeration::LARGEST_BASE)
                .map(Numeration::Base)
                .find(|&numeration| zeros_in(base, numeration).is_some()),
            Self::Primes | Self::Squares => None,
        }
    }

    /// The exact automaton, if the space's numeration has one.
    pub(super) fn automaton(self, space: &Space, track: Track) -> Option<Result<Automaton, Stop>> {
        let period = match self {
            Self::Fibonacci if space.numeration() == Numeration::Zeckendorf => 1,
            Self::Powers(base) => zeros_in(base, space.numeration())?,
            _ => return None,
        };
        // A one, then zeros. The memory is 0 before the one, and then 1 more than the zeros modulo the period.
        let step = |memory: &Option<usize>, letter: &[u8]| match ((*memory)?, letter[0]) {
            (0, digit @ (0 | 1)) => Some(digit.into()),
            (seen, 0) => Some(seen % period + 1),
            _ => None,
        };
        let accepts =
            |&memory: &Option<usize>| (memory == Some(1) || memory == Some(0) && self == Self::Fibonacci).into();
        Some(space.scan(&[track], Some(0), step, accepts))
    }

    /// The members below `below`, and every residue that a larger one has.
    fn sketch(self, below: i64, modulus: i64) -> (BTreeSet<i64>, BTreeSet<i64>) {
        // Each member follows from the pair before, so the residues repeat once a pair of residues does.
        let recurrence = |mut pair: (i64, i64), next: &dyn Fn((i64, i64)) -> (i64, i64)| {
            let mut members = BTreeSet::new();
            let mut seen = BTreeSet::new();
            while pair.0 < below {
                members.insert(pair.0);
                pair = next(pair);
            }
            while seen.insert((pair.0 % modulus, pair.1 % modulus)) {
                pair = next((pair.0 % modulus, pair.1 % modulus));
            }
            (members, seen.into_iter().map(|pair| pair.0).collect())
        };
        match self {
            Self::Primes => {
                let large_factors = (below..=modulus).filter(|&p| is_prime(p)).map(|p| p % modulus);
                let residues = (0..modulus).filter(|residue| residue.gcd(&modulus) == 1).chain(large_factors);
                ((0..below).filter(|&n| is_prime(n)).collect(), residues.collect())
            }
            Self::Squares => (
                (0..).map(|r| r * r).take_while(|&n| n < below).collect(),
                (0..modulus).map(|r| r * r % modulus).collect(),
            ),
            Self::Fibonacci => recurrence((0, 1), &|(a, b)| (b, a + b)),
            Self::Powers(base) => recurrence((1, 0), &|(power, _)| (power * i64::from(base), 0)),
        }
    }
}

/// How many zeros follow the one, if `base` is a power of the numeration's base.
fn zeros_in(base: u32, numeration: Numeration) -> Option<usize> {
    let digits = numeration.digits(&base.into());
    let is_power = digits.len() > 1 && digits[0] == 1 && digits[1..].iter().all(|&digit| digit == 0);
    (numeration.recurrence().is_none() && is_power).then(|| digits.len() - 1)
}

fn is_prime(n: i64) -> bool {
    n > 1 && (2..=n.sqrt()).all(|divisor| n % divisor != 0)
}

impl Logic {
    /// Whether the term is in the family.
    pub fn member(&mut self, family: Family, term: &Term) -> Formula {
        let number = self.natural(term);
        let parts = [self.at_most(0, term), self.intern(Node::Member(family, number))];
        self.all(parts)
    }

    /// The product of two terms.
    pub fn multiply(&mut self, a: &Term, b: &Term) -> Term {
        if let Some(constant) = a.as_constant() {
            return b.times(constant);
        }
        if let Some(constant) = b.as_constant() {
            return a.times(constant);
        }
        if let Some(product) = self.multiply_by_anchor(a, b) {
            return product;
        }
        // An opaque function takes a negative argument for 0, so of the four cases of signs at most one is not 0.
        let mut product = Term::default();
        for (x, y, sign) in [(a, b, 1), (a, &-b, -1), (&-a, b, -1), (&-a, &-b, 1)] {
            if [x, y].iter().all(|term| self.range(term).1.is_none_or(|most| most.is_positive())) {
                product = product + self.opaque(Opaque::Product, x, y).times(&sign.into());
            }
        }
        product
    }

    /// The quotient and the remainder, for a natural dividend and a positive divisor.
    pub fn divide_naturals(&mut self, a: &Term, b: &Term) -> (Term, Term) {
        (self.opaque(Opaque::Quotient, a, b), self.opaque(Opaque::Remainder, a, b))
    }

    /// The greatest common divisor.
    pub fn gcd(&mut self, a: &Term, b: &Term) -> Term {
        if let Some((a, b)) = a.as_constant().zip(b.as_constant()) {
            return a.gcd(b).into();
        }
        let a = self.abs(a);
        let b = self.abs(b);
        self.opaque(Opaque::Gcd, &a, &b)
    }

    /// The square root of a natural number, rounded down.
    pub fn square_root(&mut self, term: &Term) -> Term {
        match term.as_constant() {
            Some(constant) => constant.max(&BigInt::ZERO).sqrt().into(),
            None => self.opaque(Opaque::SquareRoot, term, term),
        }
    }

    /// Whether the term is a power of `base`, and that is at least 2.
    pub fn is_power(&mut self, term: &Term, base: &Term) -> Formula {
        if let Some(base) = base.as_constant().and_then(|base| u32::try_from(base).ok()).filter(|&base| base > 1) {
            return self.member(Family::Powers(base), term);
        }
        let truth = self.opaque(Opaque::IsPower, term, base);
        self.equal(truth, 1)
    }

    pub(super) fn opaque(&mut self, function: Opaque, a: &Term, b: &Term) -> Term {
        let definition = Definition::Opaque(function, self.natural(a), self.natural(b));
        self.define(definition, (function == Opaque::IsPower).then(BigInt::one)).into()
    }

    fn among(&mut self, term: &Term, values: impl IntoIterator<Item = i64>) -> Formula {
        let cases: Vec<_> = values.into_iter().map(|value| self.equal(term, value)).collect();
        self.any(cases)
    }

    fn divides(&mut self, divisor: i64, term: &Term) -> Formula {
        let remainder = self.remainder(term, &divisor.into());
        self.equal(remainder, 0)
    }

    /// A formula that holds wherever `number` is in the family, or with `inside` false, wherever it is not.
    pub(super) fn membership(&mut self, family: Family, number: Var, inside: bool, precision: Precision) -> Formula {
        let below = i64::from(precision.below);
        let modulus = i64::from(precision.modulus.max(1));
        let (members, residues) = family.sketch(below, modulus);
        let known = self.among(&number.into(), members);
        if !inside {
            return !known;
        }
        let residue = self.remainder(&number.into(), &modulus.into());
        let possible = [self.at_most(below, number), self.among(&residue, residues)];
        let possible = self.all(possible);
        self.any([known, possible])
    }

    /// A formula that holds whenever `value` is the function of `a` and `b`.
    pub(super) fn facts(&mut self, function: Opaque, [value, a, second]: [Var; 3], precision: Precision) -> Formula {
        let v = &Term::from(value);
        let a = &Term::from(a);
        let b = &Term::from(second);
        let below = i64::from(precision.below);
        let modulus = i64::from(precision.modulus.max(1));
        let divisors = || (2..=modulus).filter(move |divisor| modulus % divisor == 0);
        let times = |term: &Term, factor: i64| term.times(&factor.into());
        let mut facts = Vec::new();
        // `fact!(p, q => r)` states that `p` and `q` together imply `r`.
        macro_rules! fact {
            ($($premise:expr),* => $conclusion:expr) => {{
                let cases = [$(!$premise,)* $conclusion];
                facts.push(self.any(cases));
            }};
        }
        match function {
            Opaque::Product => {
                for (x, y) in [(a, b), (b, a)] {
                    for factor in 0..=SMALL {
                        fact!(self.equal(x, factor) => self.equal(v, times(y, factor)));
                    }
                    fact!(self.less(SMALL, x) => self.at_most(times(y, SMALL + 1), v));
                }
                for residue in 0..modulus {
                    fact!(self.divides(modulus, &(a - residue)) => self.divides(modulus, &(v - times(b, residue))));
                }
            }
            Opaque::LooseProduct => {
                for (x, y) in [(a, b), (b, a)] {
                    fact!(self.equal(x, 0) => self.equal(v, 0));
                    fact!(self.less(0, x) => self.at_most(y, v));
                }
                fact!(=> self.bounded_by_anchors(v, a, second));
            }
            Opaque::Quotient => {
                fact!(self.equal(b, 0) => self.equal(v, 0));
                for small in 1..=SMALL {
                    let quotient = self.divide(a, &small.into());
                    fact!(self.equal(b, small) => self.equal(v, quotient));
                }
                fact!(self.less(SMALL, b) => self.at_most(times(v, SMALL + 1), a));
                for quotient in 1..=2 {
                    let sides = (self.at_most(quotient, v), self.at_most(times(b, quotient), a));
                    fact!(self.less(0, b) => self.iff(sides.0, sides.1));
                }
            }
            Opaque::Remainder => {
                fact!(self.equal(b, 0) => self.equal(v, a));
                fact!(self.less(0, b) => self.less(v, b));
                for quotient in 0..=2 {
                    fact!(self.at_most(times(b, quotient), a), self.less(a, times(b, quotient + 1))
                        => self.equal(v, a - times(b, quotient)));
                }
                for divisor in divisors() {
                    fact!(self.divides(divisor, b) => self.divides(divisor, &(a - v)));
                }
            }
            Opaque::Gcd => {
                for (x, y) in [(a, b), (b, a)] {
                    fact!(self.equal(x, 0) => self.equal(v, y));
                    fact!(self.less(0, x) => self.at_most(v, x));
                    fact!(self.less(0, x) => self.less(0, v));
                    fact!(self.less(y, x) => self.at_most(v, x - y));
                    for divisor in divisors() {
                        fact!(self.equal(x, divisor) => self.among(v, (1..=divisor).filter(|part| divisor % part == 0)));
                    }
                }
                fact!(self.equal(a, b) => self.equal(v, a));
                for divisor in divisors() {
                    let of_both = [self.divides(divisor, a), self.divides(divisor, b)];
                    let of_value = self.divides(divisor, v);
                    let of_both = self.all(of_both);
                    fact!(=> self.iff(of_both, of_value));
                }
            }
            Opaque::SquareRoot => {
                for root in 1..=below.sqrt() {
                    let sides = (self.at_most(root, v), self.at_most(root * root, a));
                    fact!(=> self.iff(sides.0, sides.1));
                }
                fact!(=> self.at_most(v, a));
            }
            Opaque::IsPower => {
                let holds = self.equal(v, 1);
                fact!(=> self.at_most(v, 1));
                fact!(holds => self.at_most(2, b));
                fact!(holds => self.less(0, a));
                fact!(self.at_most(2, b), self.equal(a, 1) => holds);
                fact!(self.at_most(2, b), self.equal(a, b) => holds);
                fact!(holds, self.less(1, a), !self.equal(a, b) => self.at_most(times(b, 2), a));
                for base in 2..=SMALL {
                    let power = self.member(Family::Powers(base as u32), a);
                    fact!(self.equal(b, base) => self.iff(holds, power));
                }
                for prime in divisors().filter(|&divisor| is_prime(divisor)) {
                    let sides = (self.divides(prime, a), self.divides(prime, b));
                    fact!(holds, self.less(1, a) => self.iff(sides.0, sides.1));
                }
            }
        }
        self.all(facts)
    }
}
