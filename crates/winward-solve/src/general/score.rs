//! An outcome and its remoteness as one number, of which the player to move takes the greatest.
//!
//! Scores go from `-TOP`, a lost ending, through 0, a draw, to `TOP`, a won ending. Each move moves one step towards 0.

use winward_core::Outcome;

use super::Verdict;

const TOP: i32 = i32::MAX;

/// The score of a player who has no move, and the least of all.
pub(super) const STUCK: i32 = -TOP;

#[inline]
pub(super) fn ending(outcome: Outcome) -> i32 {
    (outcome as i32 - Outcome::Draw as i32) * TOP
}

/// What a move to a position of score `child` is worth to the player who makes it.
#[inline]
pub(super) fn through(child: i32, again: bool) -> i32 {
    let score = child - child.signum();
    if again { score } else { -score }
}

pub(super) fn verdict(score: i32) -> Verdict {
    let outcome = Outcome::of_margin(score.into());
    Verdict { outcome: Some(outcome), remoteness: (score != 0).then(|| (TOP - score.abs()) as u64) }
}
