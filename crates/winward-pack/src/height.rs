//! Guesses, from sampled moves, a quantity that every move lowers. The engines check it as they go.

use winward_core::Step;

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
    const EFFORT: usize = 600;
    const MOST_STATES: usize = 32;

    #[inline]
    pub(crate) fn of(&self, words: &[u64]) -> i64 {
        self.0.iter().fold(0, |height: i64, (term, sign)| height.wrapping_add(term.of(words).wrapping_mul(*sign)))
    }

    /// Prefers a height that every move lowers by the same step.
    pub(crate) fn guess(game: &Packed) -> Option<Self> {
        let fields = || game.layout.fields.iter().take(Self::MOST_STATES);
        let counts: Vec<_> =
            fields().map(|field| Term { field: field.clone(), counted: Some(field.low_bits(|_| true)) }).collect();
        let sums: Vec<_> = fields().map(|field| Term { field: field.clone(), counted: None }).collect();
        let groups = counts.chunks(1).chain(sums.chunks(1)).chain([&counts[..], &sums[..]]);
        let signed = |terms: &[Term], sign| Self(terms.iter().map(|term| (term.clone(), sign)).collect());
        // Each candidate, with the least and the greatest step by which a move has lowered it.
        let mut candidates: Vec<_> =
            groups.flat_map(|terms| [1, -1].map(|sign| (signed(terms, sign), i64::MAX, 0))).collect();
        let start = game.pack(game.instance.start()).ok()??;
        sample::playouts(game, &start, Self::EFFORT, |position, moves| {
            candidates.retain_mut(|(height, least, most)| {
                for (child, _) in moves.iter().filter(|(_, step)| *step != Step::Beyond) {
                    let step = height.of(position).wrapping_sub(height.of(child));
                    (*least, *most) = (step.min(*least), step.max(*most));
                }
                *least > 0
            });
            Ok(())
        })
        .ok()?;
        candidates.into_iter().min_by_key(|(_, least, most)| least != most).map(|(height, ..)| height)
    }
}
