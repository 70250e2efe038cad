//! The automata that all others are made from: linear conditions, residues and patterns of digits.
//!
//! Read from the most significant digit, a linear form's value so far is multiplied by the base at each letter. Once it
//! is further from 0 than later digits can make up for, only its sign matters. So finitely many values need telling
//! apart, about as many as the coefficients and the bound are large.

use std::hash::Hash;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use crate::diagram::NO_TRACK;
use crate::{Automaton, Machine, Numeration, Space, Stop, Track};

/// A linear form needs about as many states as its coefficients are large.
const LARGEST_COEFFICIENT: i64 = 1 << 24;
/// A larger constant is read from a track of its own, which takes a state for each digit instead of each value.
const LARGEST_DIRECT_CONSTANT: i64 = 256;

/// The value of a linear form on the digits so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Prefix {
    value: i64,
    /// Where the weights follow a [`crate::Recurrence`], its carry.
    carry: i64,
}

/// The machine that follows a linear form.
struct Linear<'a, F, G> {
    numeration: Numeration,
    parts: &'a [(Track, i64)],
    /// Brings a prefix into a finite range. It is told whether a whole letter has been read.
    settle: F,
    output: G,
}

impl<F: Fn(Prefix, bool) -> Prefix, G: Fn(i64) -> i64> Machine for Linear<'_, F, G> {
    type Memory = Prefix;

    fn start(&self) -> Prefix {
        Prefix { value: 0, carry: 0 }
    }

    fn read(&self, &Prefix { value, carry }: &Prefix, index: usize, digit: u8) -> Prefix {
        let added = self.parts[index].1 * i64::from(digit);
        // The first digit of a letter moves all earlier ones up a place.
        let prefix = match (self.numeration.recurrence(), index) {
            (None, 0) => Prefix { value: value * self.numeration.radix() as i64 + added, carry: 0 },
            (None, _) => Prefix { value: value + added, carry: 0 },
            (Some(recurrence), 0) => {
                let [value, carry] = recurrence.shifted([value, carry]);
                Prefix { value: value + added, carry: carry + added }
            }
            (Some(_), _) => Prefix { value: value + added, carry: carry + added },
        };
        (self.settle)(prefix, index + 1 == self.parts.len())
    }

    fn output(&self, memory: &Prefix) -> i64 {
        (self.output)(memory.value)
    }
}

/// A machine that sees a whole letter at once.
struct Scan<M, F, G> {
    width: usize,
    start: M,
    step: F,
    output: G,
}

impl<M: Clone + Eq + Hash, F: Fn(&M, &[u8]) -> M, G: Fn(&M) -> i64> Machine for Scan<M, F, G> {
    type Memory = (M, Vec<u8>);

    fn start(&self) -> Self::Memory {
        (self.start.clone(), Vec::new())
    }

    fn read(&self, (memory, letter): &Self::Memory, index: usize, digit: u8) -> Self::Memory {
        let letter = [letter, &[digit][..]].concat();
        if index + 1 == self.width { ((self.step)(memory, &letter), Vec::new()) } else { (memory.clone(), letter) }
    }

    fn output(&self, memory: &Self::Memory) -> i64 {
        (self.output)(&memory.0)
    }
}

impl Space {
    /// The automaton that folds `step` over the letters of a few tracks. A letter of zeros must leave `start` alone.
    pub fn scan<M: Clone + Eq + Hash>(
        &self,
        tracks: &[Track],
        start: M,
        step: impl Fn(&M, &[u8]) -> M,
        output: impl Fn(&M) -> i64,
    ) -> Result<Automaton, Stop> {
        debug_assert!(step(&start, &vec![0; tracks.len()]) == start);
        self.build(tracks, &Scan { width: tracks.len(), start, step, output })
    }

    /// The set where the sum of each track times its coefficient is `bound`, or with `or_less` at most `bound`.
    pub fn linear(&self, parts: &[(Track, i64)], bound: &BigInt, or_less: bool) -> Result<Automaton, Stop> {
        let Some(bound) = bound.to_i64().filter(|bound| bound.unsigned_abs() <= LARGEST_DIRECT_CONSTANT as u64) else {
            return self.linear_with_large_bound(parts, bound, or_less);
        };
        if parts.iter().any(|part| part.1.unsigned_abs() > LARGEST_COEFFICIENT as u64) {
            return Err(Stop::TooLarge);
        }
        // From these values on, no digits can bring the form back towards the bound.
        let rise: i64 = parts.iter().map(|part| part.1.max(0)).sum();
        let fall: i64 = parts.iter().map(|part| (-part.1).max(0)).sum();
        let (high, low) = match self.numeration().recurrence() {
            None => {
                (Prefix { value: fall.max(bound + 1), carry: 0 }, Prefix { value: (-rise).min(bound - 1), carry: 0 })
            }
            Some(_) => {
                let [rise, fall] = [rise, fall].map(|most| most * (self.numeration().radix() as i64 - 1));
                let high = Prefix { value: (2 * fall).max(bound + 1), carry: fall };
                (high, Prefix { value: (-2 * rise).min(bound - 1), carry: -rise })
            }
        };
        let settle = |prefix: Prefix, whole_letter| match whole_letter {
            true if prefix.value >= high.value && prefix.carry >= high.carry => high,
            true if prefix.value <= low.value && prefix.carry <= low.carry => low,
            _ => prefix,
        };
        let output = |value| i64::from(value == bound || or_less && value < bound);
        self.build(&tracks(parts), &Linear { numeration: self.numeration(), parts, settle, output })
    }

    /// The same, with the bound on a spare track that is then hidden.
    fn linear_with_large_bound(
        &self,
        parts: &[(Track, i64)],
        bound: &BigInt,
        or_less: bool,
    ) -> Result<Automaton, Stop> {
        let spare = NO_TRACK - 1;
        let parts = [parts, &[(spare, if bound.is_negative() { 1 } else { -1 })]].concat();
        let relation = self.linear(&parts, &BigInt::ZERO, or_less)?;
        let spare_is_bound = self.number(spare, bound.magnitude())?;
        self.exists(&self.and(&relation, &spare_is_bound)?, spare)
    }

    /// Outputs the remainder of `offset` plus the sum of each track times its coefficient.
    pub fn residue(&self, parts: &[(Track, i64)], offset: i64, modulus: i64) -> Result<Automaton, Stop> {
        if modulus > LARGEST_COEFFICIENT {
            return Err(Stop::TooLarge);
        }
        let parts: &Vec<_> = &parts.iter().map(|&(track, factor)| (track, factor.rem_euclid(modulus))).collect();
        let settle = |prefix: Prefix, _| Prefix { value: prefix.value % modulus, carry: prefix.carry % modulus };
        let output = |value| (value + offset.rem_euclid(modulus)) % modulus;
        self.build(&tracks(parts), &Linear { numeration: self.numeration(), parts, settle, output })
    }

    /// The set that holds just `number`.
    pub fn number(&self, track: Track, number: &BigUint) -> Result<Automaton, Stop> {
        let word = self.numeration().digits(number);
        // The memory is how many digits have matched, after any leading zeros; or nothing once one has not.
        let step = |matched: &Option<usize>, letter: &[u8]| match *matched {
            Some(0) if letter[0] == 0 => Some(0),
            matched => matched.filter(|&matched| word.get(matched) == Some(&letter[0])).map(|matched| matched + 1),
        };
        self.scan(&[track], Some(0), step, |&matched| (matched == Some(word.len())).into())
    }

    /// Removes from a set the words in which one of `tracks` has digits that represent no number.
    pub fn well_formed(&self, set: &Automaton, tracks: &[Track]) -> Result<Automaton, Stop> {
        let mut set = set.clone();
        if let Some(recurrence) = self.numeration().recurrence() {
            let step = |is_held: &Option<bool>, letter: &[u8]| recurrence.holds_next((*is_held)?, letter[0]);
            for &track in tracks {
                set = self.and(&set, &self.scan(&[track], Some(false), step, |is_held| is_held.is_some().into())?)?;
            }
        }
        Ok(set)
    }
}

fn tracks(parts: &[(Track, i64)]) -> Vec<Track> {
    parts.iter().map(|part| part.0).collect()
}
