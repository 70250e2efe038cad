//! What a position is worth, as one small number.
//!
//! In a game for points it is the margin. Otherwise it is 0 for a draw, and one more than the remoteness for a win, or the
//! negative of that for a loss. Endless play that the rules give to a player counts as the slowest of all wins.

use std::hint::select_unpredictable;

use winward_core::{Counts, Outcome};

/// What the values of a solve mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// An outcome with its remoteness; see [`read_outcome`].
    Outcomes,
    /// A margin.
    Margins,
}

/// The value of a win by endless play.
pub(crate) const ENDLESS: i64 = i32::MAX as i64;

/// The value of an outcome, which has no remoteness if it is a draw or comes of endless play.
pub fn outcome_value(outcome: Outcome, remoteness: Option<u64>) -> i64 {
    let magnitude = remoteness.map_or(ENDLESS, |moves| moves.min(ENDLESS as u64 - 2) as i64 + 1);
    (outcome as i64 - Outcome::Draw as i64) * magnitude
}

/// The inverse of [`outcome_value`].
pub fn read_outcome(value: i64) -> (Outcome, Option<u64>) {
    let magnitude = value.unsigned_abs();
    (Outcome::of_margin(value), (1..ENDLESS as u64).contains(&magnitude).then(|| magnitude - 1))
}

/// A *merit* is a value in a form of which the player to move takes the greatest: quick wins first, and quick losses last.
const TOP: i64 = 1 << 62;

/// The merit of having no move, and the least of all.
pub(crate) const STUCK: i64 = 1 - TOP;

/// The merit of a position before any move is counted, by its entry in [`winward_core::Batch::endings`].
pub(crate) const FLOORS: [i64; 4] = [STUCK, STUCK, 0, -STUCK];

/// The merit of a move to a position of value `child`.
#[inline(always)]
pub(crate) fn merit_of_move(child: i64, is_again: bool) -> i64 {
    let own = select_unpredictable(is_again, child, child.wrapping_neg());
    let top = select_unpredictable(own == 0, 0, select_unpredictable(own < 0, 1 - TOP, TOP - 1));
    top.wrapping_sub(own)
}

#[inline(always)]
pub(crate) fn value_of_merit(merit: i64) -> i64 {
    (merit.signum() * TOP).wrapping_sub(merit).clamp(-ENDLESS, ENDLESS)
}

/// The values of a block's positions, each in the fewest of 1, 2, 4 or 8 bytes that suit all.
#[derive(Clone, Default)]
pub(crate) struct Values {
    /// Little-endian, and then [`Self::PADDING`] zeros, so that any value is one load of 8 bytes.
    bytes: Vec<u8>,
    log_width: u32,
}

impl Values {
    const PADDING: usize = 7;

    #[inline(always)]
    pub(crate) fn new(values: &[i64]) -> Self {
        let spread = values.iter().fold(0, |spread, value| spread | (value ^ value >> 63));
        let log_width = [i8::MAX.into(), i16::MAX.into(), i32::MAX.into()].partition_point(|&most: &i64| most < spread);
        let mut bytes = Vec::with_capacity((values.len() << log_width) + Self::PADDING);
        if log_width == 0 {
            bytes.extend(values.iter().map(|&value| value as u8));
        } else {
            values.iter().for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()[..1 << log_width]));
        }
        Self::of_bytes(bytes, log_width as u32)
    }

    pub(crate) fn of_bytes(mut bytes: Vec<u8>, log_width: u32) -> Self {
        bytes.reserve_exact(Self::PADDING);
        bytes.extend([0; Self::PADDING]);
        Self { bytes, log_width }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().saturating_sub(Self::PADDING)]
    }

    pub(crate) fn log_width(&self) -> u32 {
        self.log_width
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<i64> {
        let word = i64::from_le_bytes(*self.bytes.get(index << self.log_width..)?.first_chunk()?);
        let unused = 64 - (8 << self.log_width);
        Some(word << unused >> unused)
    }
}

/// The outcomes of some values, on either scale.
#[inline(always)]
pub(crate) fn count(values: &[i64]) -> Counts {
    let mut counts = Counts::default();
    counts.win = values.iter().filter(|&&value| value > 0).count() as u64;
    counts.lose = values.iter().filter(|&&value| value < 0).count() as u64;
    counts.draw = values.len() as u64 - counts.win - counts.lose;
    counts
}

pub(crate) fn add_counts(total: &mut Counts, more: Counts) {
    total.win = total.win.wrapping_add(more.win);
    total.lose = total.lose.wrapping_add(more.lose);
    total.draw = total.draw.wrapping_add(more.draw);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_each_width_come_back() {
        for (edge, width) in [(127, 1), (128, 2), (32767, 2), (32768, 4), (ENDLESS, 4), (ENDLESS + 1, 8), (i64::MAX, 8)]
        {
            let values = [edge, -edge - 1, 0, -1];
            let packed = Values::new(&values);
            assert_eq!(packed.bytes().len(), 4 * width);
            assert_eq!([0, 1, 2, 3].map(|index| packed.get(index).unwrap()), values);
            assert_eq!(packed.get(4), None);
        }
    }

    #[test]
    fn merits_put_quick_wins_first_and_quick_losses_last() {
        let children = [1, 2, ENDLESS, 0, -ENDLESS, -2, -1];
        let merits = children.map(|child| merit_of_move(child, false));
        assert!(STUCK < merits[0] && merits.is_sorted_by(|a, b| a < b));
        assert_eq!(merits.map(value_of_merit), [-2, -3, -ENDLESS, 0, ENDLESS, 3, 2]);
    }
}
