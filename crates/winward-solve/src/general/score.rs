//! An outcome and its remoteness as one number, of which the player to move takes the greatest.

use winward_core::Outcome;

use super::Verdict;

/// Scores from `-TOP`, a lost ending, through 0, a draw, to `TOP`, a won ending. Each move moves one step towards 0.
pub(super) struct Scale<const TOP: i32>;

impl<const TOP: i32> Scale<TOP> {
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

    /// The score of a verdict, if it has one.
    pub(super) fn score(verdict: Verdict) -> Option<i32> {
        match (verdict.outcome?, verdict.remoteness) {
            (Outcome::Draw, _) => Some(0),
            (outcome, moves) => {
                let moves = i32::try_from(moves?).ok().filter(|&moves| moves < TOP)?;
                Some(Self::ending(outcome).signum() * (TOP - moves))
            }
        }
    }

    /// The inverse of [`Self::score`].
    pub(super) fn verdict(score: i32) -> Verdict {
        let outcome = match score {
            ..0 => Outcome::Lose,
            0 => Outcome::Draw,
            1.. => Outcome::Win,
        };
        Verdict { outcome: Some(outcome), remoteness: (score != 0).then(|| (TOP - score.abs()) as u64) }
    }
}
