//! The two players, and what a position is worth to the one who moves.

use std::fmt;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// Player 1, who starts unless told otherwise.
    First,
    /// Player 2.
    Second,
}

impl Player {
    /// The opponent.
    #[must_use]
    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 1 or 2, as the rules language writes the player.
    pub fn number(self) -> i64 {
        match self {
            Self::First => 1,
            Self::Second => 2,
        }
    }

    /// The player with this number, if it is 1 or 2.
    pub fn from_number(number: i64) -> Option<Self> {
        match number {
            1 => Some(Self::First),
            2 => Some(Self::Second),
            _ => None,
        }
    }
}

/// The result of best play, for the player to move. Better outcomes compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The opponent can force a win.
    Lose,
    /// Neither player can force a win.
    Draw,
    /// The player to move can force a win.
    Win,
}

impl Outcome {
    /// From the worst to the best.
    pub const ALL: [Self; 3] = [Self::Lose, Self::Draw, Self::Win];

    /// The result of a game for points that the player to move ends this far ahead.
    #[doc(hidden)]
    pub fn of_margin(margin: i64) -> Self {
        Self::ALL[(margin.signum() + 1) as usize]
    }

    /// The same result, seen by the opponent.
    #[must_use]
    pub fn flipped(self) -> Self {
        match self {
            Self::Lose => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Lose,
        }
    }

    /// `win`, `lose` or `draw`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Lose => "lose",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}
