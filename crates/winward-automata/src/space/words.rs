//! Turns numbers into words of digits and back, and remembers the long ones.
//!
//! A question about one position runs many automata on the same few numbers. Finding the digits of a long number costs
//! some multiplications of that length, which is far more than a run does.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Space;
use crate::{Automaton, Track};

/// A number with fewer bits is converted again each time.
const LONG: u64 = 1024;
/// When so many are remembered, all are forgotten.
const MOST_REMEMBERED: usize = 64;

/// The words of some long numbers. Clones share them.
#[derive(Clone, Debug, Default)]
pub(super) struct Words(Arc<Mutex<FxHashMap<BigUint, Vec<u8>>>>);

impl Words {
    fn known(&self) -> MutexGuard<'_, FxHashMap<BigUint, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remember(&self, number: &BigUint, word: &[u8]) {
        if number.bits() >= LONG {
            let mut known = self.known();
            if known.len() == MOST_REMEMBERED {
                known.clear();
            }
            known.insert(number.clone(), word.iter().copied().skip_while(|&digit| digit == 0).collect());
        }
    }
}

impl Space {
    /// The digits of `number`; none for 0.
    pub fn digits(&self, number: &BigUint) -> Vec<u8> {
        let known = (number.bits() >= LONG).then(|| self.words.known().get(number).cloned());
        known.flatten().unwrap_or_else(|| {
            let word = self.numeration.digits(number);
            self.words.remember(number, &word);
            word
        })
    }

    /// The number that `word` stands for. Its digits must be greedy.
    pub fn value(&self, word: &[u8]) -> BigUint {
        let number = self.numeration.value(word);
        self.words.remember(&number, word);
        number
    }

    /// The output of `automaton` when each track holds `value(track)`.
    pub fn run(&self, automaton: &Automaton, value: impl Fn(Track) -> BigUint) -> i64 {
        automaton.run_on_words(|track| self.digits(&value(track)))
    }
}
