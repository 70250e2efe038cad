//! The answers for a range of starts.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use winward_core::{Limit, Outcome};

use crate::{Answer, Assessment, Engine, Evidence, Hint, Move, Nimber};

/// Which starts a table is about, and which of their rows it keeps.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// An expression of the rules language that each start must meet.
    pub condition: Option<String>,
    /// The one outcome whose rows are kept. The others are still counted.
    pub only: Option<Outcome>,
    /// Whether to count the rows and keep none.
    pub summary: bool,
    /// An expression of the rules language to add up over the starts that the condition and `only` keep.
    pub sum: Option<String>,
}

impl Selection {
    /// Whether a start with this outcome is selected.
    pub fn keeps(&self, outcome: Option<Outcome>) -> bool {
        self.only.is_none_or(|only| outcome == Some(only))
    }
}

/// Starts are counted by their Grundy values only below this.
pub const MOST_GRUNDY_CLASSES: usize = 1 << 20;

/// One start of a [`Table`]. It is small, since there may be millions.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The start's place among the [`crate::Starts`].
    pub ordinal: u64,
    /// The outcome for the player to move, if it is known.
    pub outcome: Option<Outcome>,
    /// The number of moves to the end.
    pub remoteness: Option<u64>,
    /// The Grundy value.
    pub grundy: Option<Nimber>,
    /// What it is worth in any sum.
    pub assessment: Option<Arc<Assessment>>,
    /// The margin, in a game for points.
    pub margin: Option<i64>,
    /// The moves that keep a win or a draw, if they are known: all of them, or one if only one was asked for.
    pub best: Option<Box<[Move]>>,
}

impl Row {
    /// How it ranks for being the hottest, if it has a value.
    fn heat(&self) -> Option<impl Ord + '_> {
        Some((&self.assessment.as_ref()?.appraisal()?.thermograph.temperature, std::cmp::Reverse(self.ordinal)))
    }
}

/// How many starts have each outcome. A theorem can count more than 64 bits hold.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Won by the player to move.
    pub win: BigUint,
    /// Lost.
    pub lose: BigUint,
    /// Drawn.
    pub draw: BigUint,
    /// Not known.
    pub unknown: BigUint,
}

impl Tally {
    /// Counts `times` more starts with this outcome.
    pub fn add(&mut self, outcome: Option<Outcome>, times: u64) {
        *match outcome {
            Some(Outcome::Win) => &mut self.win,
            Some(Outcome::Lose) => &mut self.lose,
            Some(Outcome::Draw) => &mut self.draw,
            None => &mut self.unknown,
        } += times;
    }
}

/// The answers for a range of starts.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The rows that the selection keeps.
    pub rows: Vec<Row>,
    /// The outcomes of all starts that its condition keeps.
    pub tally: Tally,
    /// The ordinal of the first of those starts whose outcome is unknown.
    pub first_unknown: Option<u64>,
    /// The greatest Grundy value that was found.
    pub max_grundy: Option<Nimber>,
    /// How many starts have each Grundy value, from 0 and up to [`MOST_GRUNDY_CLASSES`].
    pub grundy_counts: Vec<BigUint>,
    /// Of the selected rows that have a value, the first with the greatest temperature.
    pub hottest: Option<Row>,
    /// The selection's sum, over the starts whose outcomes are known.
    pub sum: BigInt,
    /// The engine that ran last.
    pub engine: Option<Engine>,
    /// The hints that were used after being tried on samples only.
    pub assumes: Vec<Hint>,
    /// What left a part of the table open, if anything did.
    pub limit: Option<Limit>,
}

impl Table {
    /// Counts `row`, and keeps it if it is selected.
    pub fn add_row(&mut self, row: Row, selection: &Selection) {
        self.tally.add(row.outcome, 1);
        if row.outcome.is_none() && self.first_unknown.is_none_or(|first| row.ordinal < first) {
            self.first_unknown = Some(row.ordinal);
        }
        if row.grundy > self.max_grundy {
            self.max_grundy.clone_from(&row.grundy);
        }
        if let Some(value) = row.grundy.as_ref().and_then(Nimber::to_usize).filter(|&value| value < MOST_GRUNDY_CLASSES)
        {
            self.grundy_counts.resize(self.grundy_counts.len().max(value + 1), BigUint::ZERO);
            self.grundy_counts[value] += 1u8;
        }
        if selection.keeps(row.outcome) && row.heat() > self.hottest.as_ref().and_then(Row::heat) {
            self.hottest = Some(row.clone());
        }
        if !selection.summary && selection.keeps(row.outcome) {
            self.rows.push(row);
        }
    }

    /// The same for the start with this ordinal, from its answer.
    pub fn add_answer(&mut self, ordinal: u64, answer: Answer, selection: &Selection) {
        let best = match (&answer.moves, &answer.best_move) {
            (Some(_), _) => answer.best_moves().map(|best| best.into_iter().cloned().collect()),
            (None, _) if answer.limit.is_some() => None,
            (None, Some(only)) => Some([only.clone()].into()),
            (None, None) => {
                answer.evidence.as_ref().filter(|evidence| !evidence.ground.is_stolen()).map(|_| Box::default())
            }
        };
        self.limit = self.limit.or(answer.limit);
        if let Some(Evidence { engine, assumes, .. }) = answer.evidence {
            self.engine = Some(engine);
            for hint in assumes {
                if !self.assumes.contains(&hint) {
                    self.assumes.push(hint);
                }
            }
        }
        let mut row = Row { ordinal, best, assessment: answer.assessment, ..Row::default() };
        if let Some(worth) = answer.worth {
            row.outcome = Some(worth.outcome);
            row.remoteness = worth.remoteness;
            row.grundy = worth.grundy;
            row.margin = worth.margin;
        }
        self.add_row(row, selection);
    }
}
