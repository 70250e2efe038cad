//! Ways to write a natural number as digits.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{One, Zero};
use serde::{Deserialize, Serialize};

/// A way to write natural numbers, the most significant digit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numeration {
    /// Powers of a base from 2 to [`Numeration::LARGEST_BASE`].
    Base(u8),
    /// Fibonacci numbers 1, 2, 3, 5, ..., of which no two neighbours are used.
    Zeckendorf,
}

impl Numeration {
    /// The largest base that is supported.
    pub const LARGEST_BASE: u8 = 36;

    /// The numeration with this base, if it is supported.
    pub fn base(base: i64) -> Option<Self> {
        (2..=i64::from(Self::LARGEST_BASE)).contains(&base).then_some(Self::Base(base as u8))
    }

    /// How many different digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Zeckendorf => 2,
        }
    }

    /// The digits of `number`; none for 0.
    pub fn digits(self, number: &BigUint) -> Vec<u8> {
        if number.is_zero() {
            return Vec::new();
        }
        if let Self::Base(base) = self {
            return number.to_radix_be(base.into());
        }
        // Climb to the largest Fibonacci number that fits, and then take each one that does on the way down.
        let mut weight = BigUint::one();
        let mut above = BigUint::from(2u8);
        let mut length = 1;
        while &above <= number {
            (weight, above) = (above.clone(), above + weight);
            length += 1;
        }
        let mut rest = number.clone();
        let mut digits = Vec::with_capacity(length);
        for _ in 0..length {
            let used = weight <= rest;
            if used {
                rest -= &weight;
            }
            digits.push(used.into());
            (weight, above) = (above - &weight, weight);
        }
        digits
    }

    /// The number that `digits` stand for.
    pub fn value(self, digits: &[u8]) -> BigUint {
        match self {
            Self::Base(base) => digits.iter().fold(BigUint::zero(), |value, &digit| value * base + digit),
            Self::Zeckendorf => {
                // A weight is the sum of the two below it, so keep also what the digits would be worth one place lower.
                let mut value = BigUint::zero();
                let mut lower = BigUint::zero();
                for &digit in digits {
                    (value, lower) = (&value + lower + digit, value + digit);
                }
                value
            }
        }
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::Zeckendorf => f.write_str("Zeckendorf digits"),
        }
    }
}
