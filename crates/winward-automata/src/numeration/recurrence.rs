//! Numerations whose weights follow a recurrence of order two: Zeckendorf's, Pell's, and Ostrowski's for other
//! quadratic irrationals.
//!
//! Appending a digit does not multiply the value by a constant, as it does in a base. But it is a linear map of two
//! numbers: the value, and a *carry* that makes up the difference. So automata can still follow a sum. The other root
//! of the recurrence is below 1 in size, which keeps the carry near a fixed multiple of the value, and their states few.
//!
//! A long number is cut in halves, which a power of that map joins. That costs a few multiplications at each scale,
//! where taking one digit at a time would be quadratic.

use num_bigint::BigUint;
use num_traits::{One, Zero};

/// Up to so many digits are taken one at a time. It is a power of two, and a few more of any radix fit in 128 bits.
const SHORT: usize = 32;

/// How the weights of a numeration grow, and which words of digits are greedy.
#[derive(Clone, Copy, Debug)]
pub struct Recurrence {
    /// With one more digit, the value is `value_factor * value + carry + digit`.
    value_factor: u8,
    /// The carry is then `carry_factors[0] * value + carry_factors[1] * carry + digit`.
    carry_factors: [u8; 2],
}

/// The value and the carry of some digits.
type Pair = [BigUint; 2];

impl Recurrence {
    pub(super) fn new(a: u8, b: i8) -> Self {
        match u8::try_from(b) {
            Ok(b) => Self { value_factor: a, carry_factors: [b, 0] },
            Err(_) => Self { value_factor: a - 1, carry_factors: [a - 2, 1] },
        }
    }

    pub(super) fn radix(self) -> usize {
        usize::from(self.value_factor) + 1
    }

    /// The value and the carry once a 0 is appended. Any other digit adds itself to both.
    pub fn shifted(self, [value, carry]: [i64; 2]) -> [i64; 2] {
        let [of_value, of_carry] = self.carry_factors.map(i64::from);
        [i64::from(self.value_factor) * value + carry, of_value * value + of_carry * carry]
    }

    /// Whether the digit after `digit` is held down, as after a 1 in Zeckendorf's numeration. Nothing if `digit` is too
    /// large where it stands.
    pub fn holds_next(self, is_held: bool, digit: u8) -> Option<bool> {
        let [limit, may_equal] = self.carry_factors;
        match is_held {
            false => Some(digit == self.value_factor),
            true => (digit < limit + may_equal).then_some(digit == limit),
        }
    }

    pub(super) fn value(self, digits: &[u8]) -> BigUint {
        let [value, _] = Halving::new(self).pair(digits);
        value
    }

    pub(super) fn digits(self, number: &BigUint) -> Vec<u8> {
        let mut digits = Halving::new(self).digits(number).0;
        digits.drain(..digits.iter().take_while(|&&digit| digit == 0).count());
        digits
    }

    fn appended(self, [value, carry]: [u128; 2], digit: u8) -> [u128; 2] {
        let [of_value, of_carry] = self.carry_factors.map(u128::from);
        let shifted = [value * u128::from(self.value_factor) + carry, value * of_value + carry * of_carry];
        shifted.map(|part| part + u128::from(digit))
    }

    fn short_pair(self, digits: &[u8]) -> Pair {
        digits.iter().fold([0, 0], |pair, &digit| self.appended(pair, digit)).map(BigUint::from)
    }

    /// Takes as many of each weight as fit, from the largest down.
    fn short_digits(self, number: u128) -> Vec<u8> {
        let weights = std::iter::successors(Some([1, 1]), |&pair| Some(self.appended(pair, 0)));
        let weights: Vec<u128> = weights.map(|[value, _]| value).take_while(|&weight| weight <= number).collect();
        let mut rest = number;
        let digit = |&weight: &u128| {
            let mut digit = 0;
            while weight <= rest {
                rest -= weight;
                digit += 1;
            }
            digit
        };
        weights.iter().rev().map(digit).collect()
    }

    /// Makes `digits`, which begin with a 0, those of the next number. Returns what that adds to their pair, and what it
    /// takes away: the value grows by 1, but the carry may fall.
    fn increment(self, digits: &mut [u8]) -> [Pair; 2] {
        let mut is_held = false;
        let mut last_with_room = 0;
        for (place, &digit) in digits.iter().enumerate() {
            if usize::from(digit) + 1 < self.radix() && self.holds_next(is_held, digit + 1).is_some() {
                last_with_room = place;
            }
            is_held = self.holds_next(is_held, digit).expect("the digits are greedy");
        }
        let tail = &mut digits[last_with_room..];
        let [_, old_carry] = Halving::new(self).pair(tail);
        tail[0] += 1;
        tail[1..].fill(0);
        let [_, new_carry] = Halving::new(self).pair(tail);
        let common = (&old_carry).min(&new_carry).clone();
        [[BigUint::one(), new_carry - &common], [BigUint::zero(), old_carry - common]]
    }
}

/// Converts long numbers.
struct Halving {
    recurrence: Recurrence,
    /// At each level, what appending `2 ** level` zeros makes of the pairs (1, 0) and (0, 1).
    powers: Vec<[Pair; 2]>,
}

fn applied([of_value, of_carry]: &[Pair; 2], [value, carry]: &Pair) -> Pair {
    [0, 1].map(|part| value * &of_value[part] + carry * &of_carry[part])
}

fn sum([a, b]: &Pair, [c, d]: &Pair) -> Pair {
    [a + c, b + d]
}

impl Halving {
    fn new(recurrence: Recurrence) -> Self {
        Self { recurrence, powers: vec![[[1, 0], [0, 1]].map(|unit| recurrence.appended(unit, 0).map(BigUint::from))] }
    }

    /// `pair` with `2 ** level` zeros appended.
    fn shifted(&mut self, pair: &Pair, level: u32) -> Pair {
        while self.powers.len() <= level as usize {
            let last = &self.powers[self.powers.len() - 1];
            self.powers.push(last.each_ref().map(|column| applied(last, column)));
        }
        applied(&self.powers[level as usize], pair)
    }

    fn pair(&mut self, digits: &[u8]) -> Pair {
        if digits.len() <= SHORT {
            return self.recurrence.short_pair(digits);
        }
        let level = (digits.len() - 1).ilog2();
        let (high, low) = digits.split_at(digits.len() - (1 << level));
        let high = self.pair(high);
        sum(&self.shifted(&high, level), &self.pair(low))
    }

    /// The digits of `number`, perhaps after some zeros, with their pair.
    fn digits(&mut self, number: &BigUint) -> (Vec<u8>, Pair) {
        // A weight has less than so many bits more than the one before.
        let bits_of_a_digit = (self.recurrence.radix() as f64).log2();
        let least_length = (number.bits() as f64 / bits_of_a_digit) as usize;
        if least_length <= SHORT {
            let digits = self.recurrence.short_digits(number.try_into().expect("it is short"));
            let pair = self.recurrence.short_pair(&digits);
            return (digits, pair);
        }
        let level = (least_length * 3 / 4).ilog2();
        let (mut digits, high) = self.high_digits(number, level);
        let (low_digits, low) = self.digits(&(number - &high[0]));
        let low_digits = &low_digits[low_digits.len().saturating_sub(1 << level)..];
        digits.resize(digits.len() + (1 << level) - low_digits.len(), 0);
        digits.extend(low_digits);
        (digits, sum(&high, &low))
    }

    /// All but the last `2 ** level` digits of `number`, with the pair that they have when zeros stand for those. Greedy
    /// words are in dictionary order, so they spell the largest number that does not overshoot.
    fn high_digits(&mut self, number: &BigUint, level: u32) -> (Vec<u8>, Pair) {
        // Two far weights have the ratio by which appending the zeros multiplies, to more places than the quotient has.
        let mut far = self.recurrence.short_pair(&[1]);
        for _ in 0..2 {
            far = self.shifted(&far, level);
        }
        let estimate = number * &far[0] / &self.shifted(&far, level)[0];
        let mut margin = BigUint::from(2u8);
        let (mut digits, mut pair) = loop {
            let (digits, pair) = self.digits(&(&estimate - (&margin).min(&estimate)));
            let pair = self.shifted(&pair, level);
            if pair[0] <= *number {
                break ([vec![0; 2], digits].concat(), pair);
            }
            margin *= 16u8;
        };
        loop {
            let mut next_digits = digits.clone();
            let [added, removed] = self.recurrence.increment(&mut next_digits).map(|own| self.shifted(&own, level));
            let next = [0, 1].map(|part| &pair[part] + &added[part] - &removed[part]);
            if next[0] > *number {
                return (digits, pair);
            }
            (digits, pair) = (next_digits, next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value of `digits`, taken one at a time.
    fn plain_value(recurrence: Recurrence, digits: &[u8]) -> BigUint {
        let [of_value, of_carry] = recurrence.carry_factors;
        let append = |[value, carry]: Pair, &digit: &u8| {
            [&value * recurrence.value_factor + &carry + digit, value * of_value + carry * of_carry + digit]
        };
        digits.iter().fold(Pair::default(), append)[0].clone()
    }

    #[test]
    fn long_numbers_get_the_greedy_digits_that_add_up_to_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (a, b) in [(1, 1), (2, 1), (2, 2), (3, -1), (5, 3), (9, 9), (9, -1)] {
            let recurrence = Recurrence::new(a, b);
            for length in (30..70).chain([300, 511, 512, 513, 1024, 1500, 2500]) {
                let weight = plain_value(recurrence, &[vec![1], vec![0; length]].concat());
                let random = BigUint::new((0..length / 16).map(|_| rng.u32(..)).collect());
                for number in [&weight - 1u8, &weight + 1u8, weight, random] {
                    let digits = recurrence.digits(&number);
                    assert!(digits.iter().try_fold(false, |held, &digit| recurrence.holds_next(held, digit)).is_some());
                    assert!(plain_value(recurrence, &digits) == number, "({a}, {b}) at {length}");
                    assert!(recurrence.value(&digits) == number, "({a}, {b}) at {length}");
                }
            }
        }
    }
}
