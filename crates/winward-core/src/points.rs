//! The points of a game that is played for them.

use crate::Outcome;

/// Some points of the player to move, and of the opponent. Native code writes it as two numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Points {
    /// Those of the player to move. In a move's points, that is the player who makes it.
    pub mover: i64,
    /// Those of the opponent.
    pub other: i64,
}

/// A total or a margin has left the 64-bit numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the points add up to more than fits in 64 bits")]
pub struct TooManyPoints;

impl Points {
    /// The same points, seen by the opponent.
    #[must_use]
    pub fn flipped(self) -> Self {
        Self { mover: self.other, other: self.mover }
    }

    /// The points as whoever moves next sees them: the same player if `again`, or else the opponent.
    #[must_use]
    pub fn passed_on(self, again: bool) -> Self {
        if again { self } else { self.flipped() }
    }

    /// These and `more`.
    pub fn plus(self, more: Self) -> Result<Self, TooManyPoints> {
        let sums = self.mover.checked_add(more.mover).zip(self.other.checked_add(more.other));
        sums.map(|(mover, other)| Self { mover, other }).ok_or(TooManyPoints)
    }

    /// The mover's points less the opponent's.
    #[inline]
    pub fn margin(self) -> Result<i64, TooManyPoints> {
        self.mover.checked_sub(self.other).ok_or(TooManyPoints)
    }

    /// The result for the player to move, if play stops with these points.
    pub fn outcome(self) -> Outcome {
        Outcome::of_margin(self.mover.saturating_sub(self.other))
    }
}
