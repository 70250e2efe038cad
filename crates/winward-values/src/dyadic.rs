//! Fractions whose denominator is a power of two, of any size.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

const FRACTION_BITS: u64 = 32;
const ONE: i64 = 1 << FRACTION_BITS;

/// An exact number, such as -49/16.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dyadic(Digits);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Digits {
    /// The number times [`ONE`]. It is not `i64::MIN`.
    Few(i64),
    /// Only for a number that the other cannot hold, so that each has one form. These are [`Dyadic::terms`]: a general fraction
    /// would look for a common divisor at every step.
    Many(Arc<(BigInt, u64)>),
}

impl Dyadic {
    /// Zero.
    pub const ZERO: Self = Self(Digits::Few(0));

    /// Nothing unless the denominator, in lowest terms, is a power of two.
    pub fn new(fraction: BigRational) -> Option<Self> {
        let (numerator, denominator) = fraction.into_raw();
        (denominator.magnitude().count_ones() == 1).then(|| Self::of(numerator, denominator.bits() - 1))
    }

    /// `numerator` over two to the power `exponent`.
    fn of(numerator: BigInt, exponent: u64) -> Self {
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        let (numerator, exponent) = (numerator >> common, exponent - common);
        match FRACTION_BITS.checked_sub(exponent).and_then(|shift| (&numerator << shift).to_i64()) {
            Some(scaled) if scaled != i64::MIN => Self(Digits::Few(scaled)),
            _ => Self(Digits::Many(Arc::new((numerator, exponent)))),
        }
    }

    /// In lowest terms: the numerator, and the power of two that is the denominator.
    fn terms(&self) -> (BigInt, u64) {
        match &self.0 {
            Digits::Few(scaled) => {
                let common = u64::from(scaled.trailing_zeros()).min(FRACTION_BITS);
                ((scaled >> common).into(), FRACTION_BITS - common)
            }
            Digits::Many(terms) => (**terms).clone(),
        }
    }

    /// The numerators of both over one denominator, and its power.
    fn beside(&self, other: &Self) -> (BigInt, BigInt, u64) {
        let ((own, own_exponent), (other, other_exponent)) = (self.terms(), other.terms());
        let exponent = own_exponent.max(other_exponent);
        (own << (exponent - own_exponent), other << (exponent - other_exponent), exponent)
    }

    /// The same number in lowest terms.
    pub fn fraction(&self) -> BigRational {
        let (numerator, exponent) = self.terms();
        BigRational::new_raw(numerator, BigInt::one() << exponent)
    }

    /// The nearest that a picture can use.
    pub fn to_f64(&self) -> f64 {
        self.fraction().to_f64().unwrap_or_default()
    }

    /// Whether it is whole.
    pub fn is_integer(&self) -> bool {
        self.floor() == *self
    }

    pub(crate) fn floor(&self) -> Self {
        match self.0 {
            Digits::Few(scaled) if scaled > i64::MIN + ONE => Self(Digits::Few(scaled & -ONE)),
            _ => {
                let (numerator, exponent) = self.terms();
                Self::of(numerator >> exponent, 0)
            }
        }
    }

    pub(crate) fn halved(&self) -> Self {
        match self.0 {
            Digits::Few(scaled) if scaled % 2 == 0 => Self(Digits::Few(scaled / 2)),
            _ => {
                let (numerator, exponent) = self.terms();
                Self::of(numerator, exponent + 1)
            }
        }
    }

    /// One over its denominator.
    pub(crate) fn unit(&self) -> Self {
        Self::of(BigInt::one(), self.terms().1)
    }

    /// Itself times -1, 0 or 1.
    pub(crate) fn times(&self, sign: i8) -> Self {
        match sign {
            ..0 => -self,
            0 => Self::ZERO,
            1.. => self.clone(),
        }
    }

    /// The memory that it holds beyond its own size.
    pub(crate) fn bytes(&self) -> usize {
        match &self.0 {
            Digits::Few(_) => 0,
            Digits::Many(terms) => 96 + terms.0.bits() as usize / 8,
        }
    }
}

impl From<i64> for Dyadic {
    fn from(integer: i64) -> Self {
        match integer.checked_mul(ONE) {
            Some(scaled) if scaled != i64::MIN => Self(Digits::Few(scaled)),
            _ => Self::of(integer.into(), 0),
        }
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        #[cold]
        fn at_length(own: &Dyadic, other: &Dyadic) -> Ordering {
            let (own, other, _) = own.beside(other);
            own.cmp(&other)
        }
        match (&self.0, &other.0) {
            (Digits::Few(own), Digits::Few(other)) => own.cmp(other),
            _ => at_length(self, other),
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        if let (Digits::Few(own), Digits::Few(other)) = (&self.0, &other.0)
            && let Some(sum) = own.checked_add(*other).filter(|&sum| sum != i64::MIN)
        {
            return Dyadic(Digits::Few(sum));
        }
        let (own, other, exponent) = self.beside(other);
        Dyadic::of(own + other, exponent)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        match &self.0 {
            Digits::Few(scaled) => Dyadic(Digits::Few(-scaled)),
            Digits::Many(terms) => Dyadic(Digits::Many(Arc::new((-&terms.0, terms.1)))),
        }
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self + &-other
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fraction().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_is_exact_on_both_sides_of_a_word() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut fraction = || {
            let near_a_power = (BigInt::from(rng.i8(-1..=1)) << rng.u32(..70)) + rng.i8(-2..=2);
            BigRational::new(near_a_power, BigInt::one() << [0, 1, 31, 32, 33, 70][rng.usize(..6)])
        };
        let exact = |fraction: BigRational| Dyadic::new(fraction).unwrap();
        for _ in 0..20_000 {
            let (a, b) = (fraction(), fraction());
            let (x, y) = (exact(a.clone()), exact(b.clone()));
            assert_eq!((&x + &y, &x - &y), (exact(&a + &b), exact(&a - &b)));
            assert_eq!((x.floor(), x.halved()), (exact(a.floor()), exact(&a / BigInt::from(2))));
            assert_eq!((x.cmp(&y), x.fraction()), (a.cmp(&b), a));
        }
    }
}
