//! Conditions on the digits of numbers, each of which needs one numeration.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Definition, Formula, Logic, Node, Term, Var};
use crate::{Automaton, Machine, Numeration, Space, Stop, Track};

/// A condition on the digits of some numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// `(z, x, y)`: each binary digit of `z` is the entry at `2 * x + y` for the digits of the others.
    Bitwise([u8; 4]),
    /// `(y, x)`: `y` is `x` with a zero appended to its Zeckendorf digits.
    Shifted,
    /// `(y, x)`: `y` is the weight of a place where `x` has a digit other than 0.
    Part(Numeration),
    /// `(y, x)`: `y` is the weight of the lowest such place, or both are 0.
    LowestPart(Numeration),
    /// `(y, x)`: `y` is the weight of the highest such place, or both are 0.
    HighestPart(Numeration),
    /// `(x)`: it has this digit, leading zeros aside.
    HasDigit(Numeration, u8),
    /// `(x)`: this is its first digit; 0 for 0.
    FirstDigit(Numeration, u8),
    /// Any numbers: some binary column, from the highest that is used, holds this many ones.
    Column(usize),
}

/// A count over a number's digits. No automaton can compute it, but one can find its remainder, or compare it with
/// a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    /// The binary zeros at the end; 0 for 0.
    TrailingZeros,
    /// The sum of the digits.
    DigitSum(Numeration),
    /// The number of digits; 0 for 0.
    Length(Numeration),
}

/// What is kept of a tally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fold {
    Whole,
    Modulo(i64),
    AtMost(i64),
}

impl Pattern {
    pub(super) fn numeration(self) -> Numeration {
        match self {
            Self::Bitwise(_) | Self::Column(_) => Numeration::Base(2),
            Self::Shifted => Numeration::Zeckendorf,
            Self::Part(own) | Self::LowestPart(own) | Self::HighestPart(own) => own,
            Self::HasDigit(own, _) | Self::FirstDigit(own, _) => own,
        }
    }

    pub(super) fn automaton(self, space: &Space, tracks: &[Track]) -> Result<Automaton, Stop> {
        need(space, self.numeration())?;
        // `step` gives `None` to reject for good.
        let scan = |step: &dyn Fn(u8, &[u8]) -> Option<u8>, accepted: &[u8]| {
            let accepts = |memory: &Option<u8>| memory.is_some_and(|memory| accepted.contains(&memory)).into();
            space.scan(tracks, Some(0), |memory, letter| step((*memory)?, letter), accepts)
        };
        match self {
            Self::Bitwise(table) => {
                scan(&|_, letter| (letter[0] == table[usize::from(2 * letter[1] + letter[2])]).then_some(0), &[0])
            }
            // Each digit of `y` promises the next digit of `x`, and the last must be 0.
            Self::Shifted => scan(&|promised, letter| (letter[1] == promised).then_some(letter[0]), &[0]),
            // The memory is whether the one of `y` has been seen.
            Self::Part(_) => scan(
                &|seen, letter| match (seen, letter) {
                    (_, [0, _]) => Some(seen),
                    (0, [1, (1..)]) => Some(1),
                    _ => None,
                },
                &[1],
            ),
            // 0: all zeros so far; 1: past the part; 2: only `x` has begun.
            Self::LowestPart(_) => scan(
                &|phase, letter| match (phase, letter) {
                    (_, [0, 0]) => Some(phase),
                    (0 | 2, [0, _]) => Some(2),
                    (0 | 2, [1, (1..)]) => Some(1),
                    _ => None,
                },
                &[0, 1],
            ),
            Self::HighestPart(_) => scan(
                &|begun, letter| match (begun, letter) {
                    (0, [0, 0]) | (1, [0, _]) => Some(begun),
                    (0, [1, (1..)]) => Some(1),
                    _ => None,
                },
                &[0, 1],
            ),
            // 0: all zeros so far; 1: the number has begun; 2: the digit was found.
            Self::HasDigit(_, digit) => scan(
                &|phase, letter| match (phase, letter[0]) {
                    (0, 0) | (2, _) => Some(phase),
                    (_, read) => Some(if read == digit { 2 } else { 1 }),
                },
                &[2],
            ),
            Self::FirstDigit(_, digit) => {
                scan(&|first, letter| Some(if first == 0 { letter[0] } else { first }), &[digit])
            }
            Self::Column(ones) => space.build(tracks, &Column { width: tracks.len(), ones }),
        }
    }
}

/// The machine for [`Pattern::Column`].
struct Column {
    width: usize,
    ones: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ColumnMemory {
    /// Whether a one has been seen, so that this is no column of leading zeros.
    begun: bool,
    found: bool,
    /// The ones in the present column so far.
    ones: usize,
}

impl Machine for Column {
    type Memory = ColumnMemory;

    fn start(&self) -> ColumnMemory {
        ColumnMemory::default()
    }

    fn read(&self, memory: &ColumnMemory, index: usize, digit: u8) -> ColumnMemory {
        let begun = memory.begun || digit == 1;
        let ones = memory.ones + usize::from(digit);
        if index + 1 < self.width {
            return ColumnMemory { begun, found: memory.found, ones };
        }
        ColumnMemory { begun, found: memory.found || begun && ones == self.ones, ones: 0 }
    }

    fn output(&self, memory: &ColumnMemory) -> i64 {
        memory.found.into()
    }
}

impl Tally {
    pub(super) fn numeration(self) -> Numeration {
        match self {
            Self::TrailingZeros => Numeration::Base(2),
            Self::DigitSum(own) | Self::Length(own) => own,
        }
    }

    pub(super) fn of(self, number: &BigUint) -> i64 {
        self.numeration().digits(number).iter().fold(0, |count, &digit| self.step(count, digit))
    }

    /// The count after one more digit, once the number has begun.
    fn step(self, count: i64, digit: u8) -> i64 {
        match self {
            Self::TrailingZeros if digit == 1 => 0,
            Self::TrailingZeros | Self::Length(_) => count + 1,
            Self::DigitSum(_) => count + i64::from(digit),
        }
    }

    pub(super) fn automaton(self, space: &Space, track: Track, fold: Fold) -> Result<Automaton, Stop> {
        need(space, self.numeration())?;
        let keep = |count: i64| match fold {
            Fold::Modulo(modulus) => count % modulus,
            Fold::AtMost(cap) => count.min(cap),
            Fold::Whole => count,
        };
        if fold == Fold::Whole {
            let reason = "a count of digits is used as a number, and automata can only take its remainder or \
                          compare it with a constant";
            return Err(Stop::Inexpressible(reason.into()));
        }
        let step = |count: &Option<i64>, letter: &[u8]| {
            (count.is_some() || letter[0] != 0).then(|| keep(self.step(count.unwrap_or(0), letter[0])))
        };
        space.scan(&[track], None, step, |count| count.unwrap_or(0))
    }
}

/// Fails unless the space reads numbers in `numeration`.
pub(super) fn need(space: &Space, numeration: Numeration) -> Result<(), Stop> {
    if space.numeration() == numeration {
        return Ok(());
    }
    Err(Stop::Inexpressible(format!("a condition on {numeration} cannot be read in {}", space.numeration())))
}

impl Logic {
    /// Whether the pattern holds for `arguments`, of which a negative one counts as 0.
    pub fn pattern(&mut self, pattern: Pattern, arguments: &[Term]) -> Formula {
        let arguments = arguments.iter().map(|argument| self.natural(argument)).collect();
        self.intern(Node::Pattern(pattern, arguments))
    }

    /// The weight of the lowest or highest place where the term has a digit other than 0; 0 if it is not positive.
    pub fn end_part(&mut self, numeration: Numeration, term: &Term, highest: bool) -> Term {
        let pattern = if highest { Pattern::HighestPart(numeration) } else { Pattern::LowestPart(numeration) };
        let number = self.natural(term);
        self.define(Definition::Digits(pattern, vec![number]), None).into()
    }

    /// A count over the digits of the term; 0 if it is negative.
    pub fn tally(&mut self, tally: Tally, term: &Term) -> Term {
        if let Some(constant) = term.as_constant() {
            return tally.of(&constant.to_biguint().unwrap_or_default()).into();
        }
        let number = self.natural(term);
        self.define(Definition::Tally(tally, number, Fold::Whole), None).into()
    }

    /// Two to the power of the term, if that is a count of trailing zeros.
    pub fn power_of_two(&mut self, exponent: &Term) -> Option<Term> {
        let (Tally::TrailingZeros, number) = self.whole_tally(exponent.as_var()?)? else { return None };
        let lowest = self.end_part(Numeration::Base(2), &number.into(), false);
        Some(self.max(&lowest, &1.into()))
    }

    fn whole_tally(&self, var: Var) -> Option<(Tally, Var)> {
        match self.definition(var)? {
            Definition::Tally(tally, number, Fold::Whole) => Some((*tally, *number)),
            _ => None,
        }
    }

    /// A variable that is congruent to `var`, and is no whole tally.
    pub(super) fn modular(&mut self, var: Var, modulus: &BigInt) -> Var {
        let Some(((tally, number), modulus)) = self.whole_tally(var).zip(modulus.to_i64()) else { return var };
        self.define(Definition::Tally(tally, number, Fold::Modulo(modulus)), Some((modulus - 1).into()))
    }

    /// A term with the same sign as `term`, with whole tallies replaced where that is possible.
    pub(super) fn comparable(&mut self, term: Term) -> Term {
        let tallies: Option<Vec<_>> = term.parts.iter().map(|part| self.whole_tally(part.0)).collect();
        match (tallies.as_deref(), &term.parts[..]) {
            (Some(&[(tally, number)]), [(_, factor)]) => {
                // Past the constant's size the sign no longer changes, so the count can stop there.
                let Some(cap) = (term.constant.abs() + 1u8).to_i64() else { return term };
                let capped = self.define(Definition::Tally(tally, number, Fold::AtMost(cap)), Some(cap.into()));
                Term::from(capped).times(factor) + term.constant
            }
            (Some([(Tally::TrailingZeros, _), (Tally::TrailingZeros, _)]), [(a, factor), (b, opposite)])
                if factor.abs().is_one() && (factor + opposite).is_zero() && term.constant.bits() <= 4 =>
            {
                // The sign of a - b + c is that of 2^a * 2^c - 2^b.
                let (a, b) = if factor.is_positive() { (*a, *b) } else { (*b, *a) };
                let [a, b] = [a, b].map(|var| self.power_of_two(&var.into()).expect("it counts trailing zeros"));
                let scale = BigInt::one() << term.constant.magnitude().to_u32().expect("it is small");
                if term.constant.is_negative() { a - b.times(&scale) } else { a.times(&scale) - b }
            }
            _ => term,
        }
    }
}
