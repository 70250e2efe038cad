//! Counts of outcomes.

use crate::Outcome;

/// How many positions have each outcome for the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Won.
    pub win: u64,
    /// Lost.
    pub lose: u64,
    /// Drawn.
    pub draw: u64,
    /// Not known.
    pub unknown: u64,
}

impl Counts {
    /// Counts `times` more positions with this outcome.
    #[inline]
    pub fn add(&mut self, outcome: Option<Outcome>, times: u64) {
        *match outcome {
            Some(Outcome::Win) => &mut self.win,
            Some(Outcome::Lose) => &mut self.lose,
            Some(Outcome::Draw) => &mut self.draw,
            None => &mut self.unknown,
        } += times;
    }

    /// How many positions were counted.
    pub fn total(&self) -> u64 {
        [self.win, self.lose, self.draw].into_iter().fold(self.unknown, u64::saturating_add)
    }
}

impl FromIterator<Option<Outcome>> for Counts {
    fn from_iter<I: IntoIterator<Item = Option<Outcome>>>(outcomes: I) -> Self {
        let mut counts = Self::default();
        outcomes.into_iter().for_each(|outcome| counts.add(outcome, 1));
        counts
    }
}
