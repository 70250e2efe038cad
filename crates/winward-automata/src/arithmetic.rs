//! The automata that all others are made from: linear conditions, residues and patterns of digits.

use std::hash::Hash;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use crate::diagram::NO_TRACK;
use crate::{Automaton, Machine, Numeration, Space, Stop, Track};

/// A linear form needs about as many states as its coefficients are large.
const LARGEST_COEFFICIENT: i64 = 1 << 24;
/// A larger constant is read from a track of its own, which takes a state for each digit instead of each value.
const LARGEST_DIRECT_CONSTANT: i64 = 256;

/// Keeps the value of a linear form on the digits so far. For Zeckendorf digits it also keeps the value that they
/// would have one place lower, since the next weight is the sum of two.
struct Linear<'a, F, G> {
    numeration: Numeration,
    parts: &'a [(Track, i64)],
    settle: F,
    output: G,
}

impl<F: Fn(i64, i64, bool) -> (i64, i64), G: Fn(i64) -> i64> Machine for Linear<'_, F, G> {
    type Memory = (i64, i64);

    fn start(&self) -> (i64, i64) {
        (0, 0)
    }

    fn read(&self, &(value, lower): &(i64, i64), index: usize, digit: u8) -> (i64, i64) {
        let added = self.parts[index].1 * i64::from(digit);
        let (value, lower) = match (self.numeration, index) {
            (Numeration::Base(base), 0) => (value * i64::from(base) + added, 0),
            (Numeration::Base(_), _) => (value + added, 0),
            (Numeration::Zeckendorf, 0) => (value + lower + added, value + added),
            (Numeration::Zeckendorf, _) => (value + added, lower + added),
        };
        (self.settle)(value, lower, index + 1 == self.parts.len())
    }

    fn output(&self, memory: &(i64, i64)) -> i64 {
        (self.output)(memory.0)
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
            let spare = NO_TRACK - 1;
            let parts = [parts, &[(spare, if bound.is_negative() { 1 } else { -1 })]].concat();
            let relation = self.linear(&parts, &BigInt::ZERO, or_less)?;
            return self.exists(&self.and(&relation, &self.number(spare, bound.magnitude())?)?, spare);
        };
        if parts.iter().any(|part| part.1.unsigned_abs() > LARGEST_COEFFICIENT as u64) {
            return Err(Stop::TooLarge);
        }
        // From these values on, no digits can bring the form back towards the bound.
        let rise: i64 = parts.iter().map(|part| part.1.max(0)).sum();
        let fall: i64 = parts.iter().map(|part| (-part.1).max(0)).sum();
        let (high, low) = match self.numeration() {
            Numeration::Base(_) => ((fall.max(bound + 1), 0), ((-rise).min(bound - 1), 0)),
            Numeration::Zeckendorf => (((2 * fall).max(bound + 1), fall), ((-2 * rise).min(bound - 1), -rise)),
        };
        let settle = |value, lower, whole_letter| match whole_letter {
            true if value >= high.0 && lower >= high.1 => high,
            true if value <= low.0 && lower <= low.1 => low,
            _ => (value, lower),
        };
        let output = |value| i64::from(value == bound || or_less && value < bound);
        self.build(&tracks(parts), &Linear { numeration: self.numeration(), parts, settle, output })
    }

    /// Outputs the remainder of `offset` plus the sum of each track times its coefficient.
    pub fn residue(&self, parts: &[(Track, i64)], offset: i64, modulus: i64) -> Result<Automaton, Stop> {
        if modulus > LARGEST_COEFFICIENT {
            return Err(Stop::TooLarge);
        }
        let parts: &Vec<_> = &parts.iter().map(|&(track, factor)| (track, factor.rem_euclid(modulus))).collect();
        let settle = |value: i64, lower: i64, _| (value % modulus, lower % modulus);
        let output = |value| (value + offset.rem_euclid(modulus)) % modulus;
        self.build(&tracks(parts), &Linear { numeration: self.numeration(), parts, settle, output })
    }

    /// The set that holds just `number`.
    pub fn number(&self, track: Track, number: &BigUint) -> Result<Automaton, Stop> {
        let word = self.numeration().digits(number);
        let step = |matched: &Option<usize>, letter: &[u8]| match *matched {
            Some(0) if letter[0] == 0 => Some(0),
            matched => matched.filter(|&matched| word.get(matched) == Some(&letter[0])).map(|matched| matched + 1),
        };
        self.scan(&[track], Some(0), step, |&matched| (matched == Some(word.len())).into())
    }

    /// Removes from a set the words in which one of `tracks` has digits that represent no number.
    pub fn well_formed(&self, set: &Automaton, tracks: &[Track]) -> Result<Automaton, Stop> {
        let mut set = set.clone();
        if self.numeration() == Numeration::Zeckendorf {
            let ones_in_a_row = |&ones: &u8, letter: &[u8]| if ones == 2 { 2 } else { letter[0] * (ones + 1) };
            for &track in tracks {
                set = self.and(&set, &self.scan(&[track], 0, ones_in_a_row, |&ones| (ones < 2).into())?)?;
            }
        }
        Ok(set)
    }
}

fn tracks(parts: &[(Track, i64)]) -> Vec<Track> {
    parts.iter().map(|part| part.0).collect()
}
