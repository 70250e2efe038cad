//! A quantity that no move raises: a weighted sum of a position's numbers, and of how many have some value.

use winward_core::Game;
use winward_core::keys::Strip;
use winward_core::processor::accelerated;

use super::{read_strip, write_strip};
use crate::wire::{Input, Output};

/// A quantity that no move is expected to raise.
#[derive(Clone, Debug, Default)]
pub struct Height {
    pub(super) terms: Vec<Term>,
    /// Whether it is [`Game::height`], and has no terms.
    pub(super) is_own: bool,
    pub(super) is_strict: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    strip: Strip,
    /// The value whose occurrences it counts. Otherwise it adds the numbers up.
    counted: Option<u64>,
    pub(super) weight: i64,
    /// The lowest bit of each number.
    low_bits: u64,
}

impl Term {
    pub(super) fn new(strip: Strip, counted: Option<u64>, weight: i64) -> Self {
        let low_bits = (0..strip.count).fold(0, |low_bits, at| low_bits | 1 << (at * strip.bits));
        Self { strip, counted, weight, low_bits }
    }

    #[inline(always)]
    pub(super) fn of(&self, key: &[u64]) -> i64 {
        let Strip { bits, count, .. } = self.strip;
        let read = self.strip.read(key);
        let measure = match self.counted {
            None if count <= bits => self.strip.numbers(read).fold(0, u64::wrapping_add),
            None => (0..bits).map(|bit| u64::from((read >> bit & self.low_bits).count_ones()) << bit).sum(),
            Some(value) => {
                // Adding all ones to a number's lower bits carries into its top bit unless they are zeros.
                let differing = read ^ value.wrapping_mul(self.low_bits);
                let top = self.low_bits << (bits - 1);
                let lower = top - self.low_bits;
                u64::from(count - ((((differing & lower) + lower) | differing) & top).count_ones())
            }
        };
        (measure as i64).wrapping_mul(self.weight)
    }
}

impl Height {
    /// The height of a position of `game`.
    #[inline(always)]
    pub fn of(&self, game: &dyn Game, key: &[u64]) -> i64 {
        if self.is_own {
            return game.height(key).unwrap_or(0);
        }
        let mut height = 0i64;
        for term in &self.terms {
            height = height.wrapping_add(term.of(key));
        }
        height
    }

    /// Fills `heights` with those of `keys`. Going term by term lets each loop keep its term in registers.
    pub(crate) fn of_each(&self, game: &dyn Game, keys: &[u64], heights: &mut Vec<i64>) {
        let keys = keys.chunks_exact(game.words());
        heights.clear();
        if self.is_own {
            return heights.extend(keys.map(|key| self.of(game, key)));
        }
        heights.resize(keys.len(), 0);
        accelerated(
            #[inline(always)]
            || {
                for &term in &self.terms {
                    for (height, key) in heights.iter_mut().zip(keys.clone()) {
                        *height = height.wrapping_add(term.of(key));
                    }
                }
            },
        );
    }

    /// Whether every move is expected to lower it.
    pub fn is_strict(&self) -> bool {
        self.is_strict
    }

    pub(crate) fn is_constant(&self) -> bool {
        !self.is_own && self.terms.is_empty()
    }

    /// What the numbers in `word` add to the height, give or take a constant.
    pub(super) fn share(&self, word: usize) -> impl Fn(u64) -> i64 + use<> {
        let alone = |term: &Term| Term { strip: Strip { word: 0, ..term.strip }, ..*term };
        let terms: Vec<Term> = self.terms.iter().filter(|term| term.strip.word == word).map(alone).collect();
        move |bits| terms.iter().fold(0, |sum, term| sum.wrapping_add(term.of(&[bits])))
    }

    pub(super) fn write(&self, output: &mut Output) {
        output.numbers(&[self.is_strict.into(), self.is_own.into(), self.terms.len() as u64]);
        for term in &self.terms {
            write_strip(term.strip, output);
            output.number(term.counted.map_or(0, |value| value + 1));
            output.number(term.weight as u64);
        }
    }

    pub(super) fn read(input: &mut Input<'_>, game: &dyn Game) -> Option<Self> {
        let variables = game.variables();
        let [is_strict, is_own, count] = input.numbers()?.try_into().ok()?;
        let mut terms = Vec::new();
        for _ in 0..count {
            let (strip, _) = read_strip(input, &variables)?;
            terms.push(Term::new(strip, input.number()?.checked_sub(1), input.number()? as i64));
        }
        Some(Self { terms, is_own: is_own == 1, is_strict: is_strict == 1 })
    }
}
