//! Linear terms over variables that stand for natural numbers.

use std::ops::{Add, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::Track;

/// A natural number: a free one, or a function of others. Its track in an automaton is [`Var::track`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub(super) Track);

impl Var {
    /// The track on which automata read it.
    pub fn track(self) -> Track {
        self.0
    }
}

/// A whole number: a constant plus a multiple of each of some variables. Nothing in it can overflow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    pub(super) constant: BigInt,
    /// In ascending order, with no coefficient 0.
    pub(super) parts: Vec<(Var, BigInt)>,
}

impl Term {
    /// Its value, if it has no variables.
    pub fn as_constant(&self) -> Option<&BigInt> {
        self.parts.is_empty().then_some(&self.constant)
    }

    /// The variable, if the term is just that.
    pub fn as_var(&self) -> Option<Var> {
        match &self.parts[..] {
            [(var, factor)] if factor.is_one() && self.constant.is_zero() => Some(*var),
            _ => None,
        }
    }

    /// Its value when each variable, all of which must be free, has the value that `of` gives its track.
    pub fn at(&self, of: impl Fn(Track) -> BigInt) -> BigInt {
        self.parts.iter().fold(self.constant.clone(), |sum, (var, factor)| sum + factor * of(var.0))
    }

    /// How many variables it has.
    pub fn variables(&self) -> usize {
        self.parts.len()
    }

    /// The multiple of `var` in it.
    pub fn factor(&self, var: Var) -> BigInt {
        self.parts.iter().find(|part| part.0 == var).map_or(BigInt::ZERO, |part| part.1.clone())
    }

    /// The term times a constant.
    #[must_use]
    pub fn times(&self, factor: &BigInt) -> Self {
        let parts = self.parts.iter().map(|(var, own)| (*var, own * factor)).filter(|part| !part.1.is_zero());
        Self { constant: &self.constant * factor, parts: parts.collect() }
    }

    /// The length in bits of its largest constant or coefficient.
    pub fn bits(&self) -> u64 {
        self.parts.iter().map(|part| part.1.bits()).fold(self.constant.bits(), u64::max)
    }
}

impl From<BigInt> for Term {
    fn from(constant: BigInt) -> Self {
        Self { constant, parts: Vec::new() }
    }
}

impl From<i64> for Term {
    fn from(constant: i64) -> Self {
        BigInt::from(constant).into()
    }
}

impl From<Var> for Term {
    fn from(var: Var) -> Self {
        Self { constant: BigInt::ZERO, parts: vec![(var, BigInt::one())] }
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl<T: Into<Term>> Add<T> for Term {
    type Output = Term;

    fn add(mut self, other: T) -> Term {
        let other = other.into();
        self.constant += other.constant;
        for (var, factor) in other.parts {
            match self.parts.binary_search_by_key(&var, |part| part.0) {
                Ok(place) => self.parts[place].1 += factor,
                Err(place) => self.parts.insert(place, (var, factor)),
            }
        }
        self.parts.retain(|part| !part.1.is_zero());
        self
    }
}

impl<T: Into<Term>> Sub<T> for Term {
    type Output = Term;

    fn sub(self, other: T) -> Term {
        self.add(-&other.into())
    }
}

impl<T: Into<Term>> Add<T> for &Term {
    type Output = Term;

    fn add(self, other: T) -> Term {
        self.clone() + other
    }
}

impl<T: Into<Term>> Sub<T> for &Term {
    type Output = Term;

    fn sub(self, other: T) -> Term {
        self.clone() - other
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        self.times(&BigInt::from(-1))
    }
}
