//! Ways to write a natural number as digits.

mod recurrence;

use std::fmt;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

pub use self::recurrence::Recurrence;

/// A way to write natural numbers, the most significant digit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numeration {
    /// Powers of a base from 2 to [`Numeration::LARGEST_BASE`].
    Base(u8),
    /// Fibonacci numbers 1, 2, 3, 5, ..., of which no two neighbours are used.
    Zeckendorf,
    /// Weights each of which is `a` times the one before plus `b` times the one before that, taken greedily. With
    /// `1 <= b <= a` they begin with 1 and `a + 1`, and with `b == -1` with 1 and `a`. `(2, 1)` gives Pell's 1, 3, 7, 17.
    Recurrence(u8, i8),
}

impl Numeration {
    /// The largest base that is supported.
    pub const LARGEST_BASE: u8 = 36;
    /// The same for the first factor of a recurrence.
    pub const LARGEST_FACTOR: u8 = 9;

    /// The numeration with this base, if it is supported.
    pub fn base(base: i64) -> Option<Self> {
        (2..=i64::from(Self::LARGEST_BASE)).contains(&base).then_some(Self::Base(base as u8))
    }

    /// Whether its numbers are in range. Nothing else may be asked of one that is not.
    pub fn is_supported(self) -> bool {
        match self {
            Self::Base(base) => Self::base(base.into()).is_some(),
            Self::Zeckendorf => true,
            Self::Recurrence(a, -1) => (3..=Self::LARGEST_FACTOR).contains(&a),
            Self::Recurrence(a, b) => (2..=Self::LARGEST_FACTOR).contains(&a) && (1..=a as i8).contains(&b),
        }
    }

    /// How its weights grow, unless they are the powers of a base.
    pub fn recurrence(self) -> Option<Recurrence> {
        match self {
            Self::Base(_) => None,
            Self::Zeckendorf => Some(Recurrence::new(1, 1)),
            Self::Recurrence(a, b) => Some(Recurrence::new(a, b)),
        }
    }

    /// How many different digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Zeckendorf => 2,
            Self::Recurrence(a, b) => Recurrence::new(a, b).radix(),
        }
    }

    /// The digits of `number`; none for 0.
    pub fn digits(self, number: &BigUint) -> Vec<u8> {
        match self.recurrence() {
            _ if number.is_zero() => Vec::new(),
            Some(recurrence) => recurrence.digits(number),
            None => number.to_radix_be(self.radix() as u32),
        }
    }

    /// The number that `digits` stand for.
    pub fn value(self, digits: &[u8]) -> BigUint {
        match self.recurrence() {
            Some(recurrence) => recurrence.value(digits),
            None => BigUint::from_radix_be(digits, self.radix() as u32).expect("each digit is below the base"),
        }
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::Zeckendorf => f.write_str("Zeckendorf digits"),
            Self::Recurrence(..) => {
                let [b, c, d] = [&[1, 0][..], &[1, 0, 0], &[1, 0, 0, 0]].map(|digits| self.value(digits));
                write!(f, "greedy digits with the weights 1, {b}, {c}, {d}, …")
            }
        }
    }
}
