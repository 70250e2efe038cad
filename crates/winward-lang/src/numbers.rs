//! Arithmetic on 64-bit numbers, as the language defines it. Native code calls the same functions.

use num_prime::nt_funcs::{factorize64, is_prime64};

use crate::tree::Operator;

/// Why an operation on numbers has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    /// The result needs more than 64 bits.
    #[error("overflow: the result does not fit in 64 bits")]
    Overflow,
    /// `//` or `%` by 0.
    #[error("division by zero")]
    DivisionByZero,
    /// The named operand may not be negative.
    #[error("{0} cannot be negative")]
    Negative(&'static str),
    /// `digits` in a base below 2.
    #[error("the base must be 2 or more")]
    SmallBase,
}

/// `a operator b`.
#[inline]
pub fn apply(operator: Operator, a: i64, b: i64) -> Result<i64, Undefined> {
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide | Operator::Remainder if b == 0 => return Err(Undefined::DivisionByZero),
        Operator::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(a % b != 0 && (a ^ b) < 0)),
        Operator::Remainder => {
            let remainder = a.wrapping_rem(b);
            Some(if remainder != 0 && (remainder ^ b) < 0 { remainder + b } else { remainder })
        }
        Operator::Power if b < 0 => return Err(Undefined::Negative("an exponent")),
        // Beyond 64, only the exponent's parity can matter to a power that fits.
        Operator::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        Operator::ShiftLeft | Operator::ShiftRight if b < 0 => return Err(Undefined::Negative("a shift")),
        Operator::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).ok(),
        Operator::ShiftRight => Some(a >> b.min(63)),
    };
    result.ok_or(Undefined::Overflow)
}

fn natural(n: i64, what: &'static str) -> Result<u64, Undefined> {
    u64::try_from(n).map_err(|_| Undefined::Negative(what))
}

/// The greatest common divisor, which is never negative.
pub fn gcd(a: i64, b: i64) -> Result<i64, Undefined> {
    let mut a = a.unsigned_abs();
    let mut b = b.unsigned_abs();
    while b != 0 {
        (a, b) = (b, a % b);
    }
    i64::try_from(a).map_err(|_| Undefined::Overflow)
}

/// The floor of the square root.
pub fn isqrt(n: i64) -> Result<i64, Undefined> {
    Ok(natural(n, "the argument of `isqrt`")?.isqrt() as i64)
}

/// Whether `n` is the square of a whole number.
pub fn is_square(n: i64) -> bool {
    isqrt(n).is_ok_and(|root| root * root == n)
}

/// Whether `n` is prime.
pub fn is_prime(n: i64) -> bool {
    u64::try_from(n).is_ok_and(is_prime64)
}

/// 1, 2, 3, 5, 8, … as far as they fit.
fn fibonacci() -> impl Iterator<Item = i64> {
    std::iter::successors(Some((1i64, 1i64)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|(_, b)| b)
}

/// Whether `n` is a Fibonacci number, as 0 and 1 are.
pub fn is_fibonacci(n: i64) -> bool {
    n == 0 || fibonacci().find(|&number| number >= n) == Some(n)
}

/// Whether `n` is `base` to the power 0, 1, 2, ….
pub fn is_power(n: i64, base: i64) -> bool {
    if base == 2 {
        return n > 0 && n.count_ones() == 1;
    }
    let powers = std::iter::successors(Some(1i64), |power| power.checked_mul(base));
    powers.take(64).take_while(|power| power.unsigned_abs() <= n.unsigned_abs().max(1)).any(|power| power == n)
}

/// The binary ones of the magnitude.
pub fn bit_count(n: i64) -> i64 {
    n.unsigned_abs().count_ones().into()
}

/// The binary zeros at the end; 0 for 0.
pub fn trailing_zeros(n: i64) -> i64 {
    (n.trailing_zeros() % 64).into()
}

/// The floor of `n` times the golden ratio.
pub fn floor_phi(n: i64) -> Result<i64, Undefined> {
    let size = u128::from(n.unsigned_abs());
    let floor = (size + (size * size).checked_mul(5).ok_or(Undefined::Overflow)?.isqrt()) / 2;
    let floor = i64::try_from(floor).map_err(|_| Undefined::Overflow)?;
    // The product is irrational unless n is 0, so below zero it rounds away.
    Ok(if n < 0 { -floor - 1 } else { floor })
}

/// The floor of `n` times the square root of `k`.
pub fn floor_sqrt(k: i64, n: i64) -> Result<i64, Undefined> {
    let k = u128::from(natural(k, "the first argument of `floor_sqrt`")?);
    let square = u128::from(n.unsigned_abs()).pow(2).checked_mul(k).ok_or(Undefined::Overflow)?;
    let root = square.isqrt();
    // Below zero it rounds away, unless the root is exact.
    let floor = if n < 0 { -(root as i128) - i128::from(root * root != square) } else { root as i128 };
    i64::try_from(floor).map_err(|_| Undefined::Overflow)
}

/// Each prime that divides `n`, ascending, with its exponent; none for 0 and 1.
fn prime_powers(n: i64, what: &'static str) -> Result<impl Iterator<Item = (i64, usize)>, Undefined> {
    let powers = Some(natural(n, what)?).filter(|&n| n > 1).map(factorize64);
    Ok(powers.into_iter().flatten().map(|(prime, exponent)| (prime as i64, exponent)))
}

/// The prime factors, ascending and as often as they occur; none for 0 and 1.
pub fn factors(n: i64) -> Result<Vec<i64>, Undefined> {
    let powers = prime_powers(n, "the argument of `factors`")?;
    Ok(powers.flat_map(|(prime, exponent)| std::iter::repeat_n(prime, exponent)).collect())
}

/// The divisors, ascending; none for 0.
pub fn divisors(n: i64) -> Result<Vec<i64>, Undefined> {
    let mut all = if n == 0 { Vec::new() } else { vec![1] };
    for (prime, exponent) in prime_powers(n, "the argument of `divisors`")? {
        // Each new divisor is the prime times the one that stands a whole round earlier.
        for index in 0..all.len() * exponent {
            all.push(all[index] * prime);
        }
    }
    all.sort_unstable();
    Ok(all)
}

/// About the steps of the interpreter that factoring `n` takes: the fourth root, as for Pollard's rho.
pub fn factoring_steps(n: i64) -> u64 {
    n.unsigned_abs().isqrt().isqrt()
}

/// The digits, from the most significant; `[0]` for 0.
pub fn digits(n: i64, base: i64) -> Result<Vec<i64>, Undefined> {
    natural(n, "the argument of `digits`")?;
    if base < 2 {
        return Err(Undefined::SmallBase);
    }
    let quotients = std::iter::successors(Some(n), |&rest| (rest >= base).then_some(rest / base));
    let mut digits: Vec<i64> = quotients.map(|rest| rest % base).collect();
    digits.reverse();
    Ok(digits)
}

/// The Fibonacci numbers, ascending and no two consecutive, whose sum is `n`.
pub fn zeckendorf(mut n: i64) -> Result<Vec<i64>, Undefined> {
    natural(n, "the argument of `zeckendorf`")?;
    let mut parts = Vec::new();
    while let Some(part) = fibonacci().take_while(|&number| number <= n).last() {
        parts.push(part);
        n -= part;
    }
    parts.reverse();
    Ok(parts)
}

/// How many ones each binary column holds, from the lowest to the highest that holds any.
pub fn bit_columns(numbers: &[i64]) -> Result<Vec<i64>, Undefined> {
    let all = natural(numbers.iter().fold(0, |all, number| all | number), "an entry of `bit_columns`")?;
    Ok((0..64 - all.leading_zeros()).map(|bit| numbers.iter().map(|number| number >> bit & 1).sum()).collect())
}
