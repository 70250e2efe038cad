//! Guesses, from sampled moves, a quantity that every move lowers. The engines check it as they go.
//!
//! The candidates are simple: for one state variable or for all, the sum of its numbers or how many of them are above
//! their least, or the length of a list that changes it, with either sign. Random play drops each candidate that some move fails to lower. A wrong guess costs
//! only time, since an engine that relies on the height declines the game at the first move that breaks it.

use winward_core::{Moves, Step};

use crate::layout::Field;
use crate::{Packed, sample};

/// A sum of terms, each times its sign.
pub(crate) struct Height(Vec<(Term, i64)>);

#[derive(Clone)]
struct Term {
    field: Field,
    /// The lowest bit of each number in each word, if the term counts the numbers above the least. Otherwise it adds
    /// the numbers up.
    counted: Option<Vec<u64>>,
}

impl Term {
    #[inline]
    fn of(&self, words: &[u64]) -> i64 {
        let Some(low_bits) = &self.counted else {
            return self.field.read(words).fold(0, i64::wrapping_add_unsigned);
        };
        // Adding all ones to a number's lower bits carries into its top bit unless they are zeros.
        let filled = |(word, low_bits): (&u64, &u64)| {
            let top = low_bits << (self.field.bits - 1);
            let lower = top - low_bits;
            (((word & lower) + lower) | word) & top
        };
        words[self.field.word..].iter().zip(low_bits).map(|pair| i64::from(filled(pair).count_ones())).sum()
    }
}

impl Height {
    /// The words of positions that random play makes.
    const EFFORT: usize = 600;
    /// Only this many state variables are considered.
    const MOST_STATES: usize = 32;

    #[inline]
    pub(crate) fn of(&self, words: &[u64]) -> i64 {
        let mut height = 0i64;
        for (term, sign) in &self.0 {
            height = height.wrapping_add(term.of(words).wrapping_mul(*sign));
        }
        height
    }

    /// Prefers a height that every move lowers by the same step.
    pub(crate) fn guess(game: &Packed) -> Option<Self> {
        let mut candidates = Self::candidates(game);
        let start = game.pack(game.instance.start()).ok()??;
        let sampled = sample::playouts(game, &start, Self::EFFORT, |position, moves| {
            candidates.retain_mut(|candidate| candidate.survives(position, moves));
            Ok(())
        });
        sampled.ok()?;
        let best = candidates.into_iter().min_by_key(|candidate| candidate.least_step != candidate.greatest_step)?;
        Some(best.height)
    }

    /// Every height that is tried, the preferred ones first.
    fn candidates(game: &Packed) -> Vec<Candidate> {
        let mut counts = Vec::new();
        let mut sums = Vec::new();
        for field in game.layout.fields.iter().take(Self::MOST_STATES) {
            counts.push(Term { field: field.clone(), counted: Some(field.low_bits(|_| true)) });
            sums.push(Term { field: field.clone(), counted: None });
        }
        let lengths = game.layout.resizable.iter().flatten().take(Self::MOST_STATES);
        let lengths: Vec<Term> =
            lengths.map(|list| Term { field: Field { count: 1, ..list.lengths.clone() }, counted: None }).collect();
        let singles = lengths.chunks(1).chain(counts.chunks(1)).chain(sums.chunks(1));
        let mut candidates = Vec::new();
        for terms in singles.chain([&counts[..], &sums[..]]) {
            for sign in [1, -1] {
                let height = Self(terms.iter().map(|term| (term.clone(), sign)).collect());
                candidates.push(Candidate { height, least_step: i64::MAX, greatest_step: 0 });
            }
        }
        candidates
    }
}

/// A height on trial, with the least and the greatest step by which a move has lowered it.
struct Candidate {
    height: Height,
    least_step: i64,
    greatest_step: i64,
}

impl Candidate {
    /// Takes in the moves of `position`, and returns whether every move so far has lowered the height.
    fn survives(&mut self, position: &[u64], moves: &Moves) -> bool {
        for (child, _) in moves.iter().filter(|(_, step)| *step != Step::Beyond) {
            let step = self.height.of(position).wrapping_sub(self.height.of(child));
            self.least_step = self.least_step.min(step);
            self.greatest_step = self.greatest_step.max(step);
        }
        self.least_step > 0
    }
}
