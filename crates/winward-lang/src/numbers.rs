//! Arithmetic on 64-bit numbers, as the language defines it. Native code calls the same functions.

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
    // The Miller–Rabin test with the first twelve primes as bases is exact for 64 bits (Sorenson and Webster, 2015).
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Ok(n @ 2..) = u64::try_from(n) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| n % base == 0) {
        return n == factor;
    }
    // The first three bases suffice below 25,326,001 (Pomerance, Selfridge and Wagstaff, 1980).
    let bases = if n < 25_326_001 { &BASES[..3] } else { &BASES[..] };
    // No prime below 41 divides it, so it is composite only if it is at least 41 squared.
    n < 41 * 41 || bases.iter().all(|&base| is_strong_probable_prime(n, base))
}

/// One round of the Miller–Rabin test, for an odd `n`.
fn is_strong_probable_prime(n: u64, base: u64) -> bool {
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let mut power = 1;
    for bit in (0..=odd.ilog2()).rev() {
        power = times(power, power);
        if odd >> bit & 1 == 1 {
            power = times(power, base);
        }
    }
    if power == 1 {
        return true;
    }
    // Modulo a prime, squaring can reach 1 only by way of -1.
    for _ in 0..twos {
        if power == n - 1 {
            return true;
        }
        power = times(power, power);
    }
    false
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

/// The divisors, ascending; none for 0. It takes `isqrt(n)` steps, and gives up if `go_on` says so.
pub fn divisors(n: i64, mut go_on: impl FnMut() -> bool) -> Result<Vec<i64>, Undefined> {
    let root = natural(n, "the argument of `divisors`")?.isqrt() as i64;
    let mut all: Vec<i64> = (1..=root).take_while(|_| go_on()).filter(|divisor| n % divisor == 0).collect();
    for index in (0..all.len()).rev() {
        if all[index] * all[index] != n {
            all.push(n / all[index]);
        }
    }
    Ok(all)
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
