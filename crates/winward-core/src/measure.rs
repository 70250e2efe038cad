//! The kinds of value that a theorem can be about.

use crate::Outcome;

/// What is known of each position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// Who wins.
    #[default]
    Outcome,
    /// The Grundy value, in normal play of an impartial game.
    Grundy,
}

/// The value of one position, in some [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Label {
    /// For the player to move.
    Outcome(Outcome),
    /// The least number that is not the Grundy value of an option.
    Grundy(u64),
}

impl Measure {
    /// The label that an automaton's output stands for, if there is one.
    pub fn label(self, output: i64) -> Option<Label> {
        match self {
            Self::Outcome => Outcome::ALL.get(usize::try_from(output).ok()?).copied().map(Label::Outcome),
            Self::Grundy => u64::try_from(output).ok().map(Label::Grundy),
        }
    }
}

impl Label {
    /// Who wins.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Outcome(outcome) => outcome,
            Self::Grundy(0) => Outcome::Lose,
            Self::Grundy(_) => Outcome::Win,
        }
    }

    /// The label as an automaton outputs it, which is a part of the format of certificates: a Grundy value itself, or
    /// 0, 1 and 2 for a loss, a draw and a win.
    pub fn output(self) -> i64 {
        match self {
            Self::Outcome(outcome) => outcome as i64,
            Self::Grundy(value) => value as i64,
        }
    }
}
