//! Many starts in one run.

mod export;
mod fill;
pub(crate) mod groups;
pub(crate) mod starts;
mod text;

pub(crate) use self::export::value_json;
use self::starts::Starts;
pub(crate) use self::text::columns;

use crate::{Answer, Ask, Counts, Error, Limit, Options, Outcome, Setup, Value};

/// Which rows a table keeps.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub(crate) condition: Option<String>,
    pub(crate) only: Option<Outcome>,
    pub(crate) summary: bool,
}

impl Selection {
    /// Every valid start.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the starts at which this expression of the rules language holds.
    #[must_use]
    pub fn condition(self, condition: impl Into<String>) -> Self {
        Self { condition: Some(condition.into()), ..self }
    }

    /// Keeps only the rows with this outcome. The others are still counted.
    #[must_use]
    pub fn only(self, outcome: Outcome) -> Self {
        Self { only: Some(outcome), ..self }
    }

    /// Whether to count the rows and keep none.
    #[must_use]
    pub fn summary(self, summary: bool) -> Self {
        Self { summary, ..self }
    }
}

/// One start of a [`Table`], whose values [`Table::at`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    pub(crate) ordinal: u64,
    /// The outcome for the player to move, if it is known.
    pub outcome: Option<Outcome>,
    /// The moves that keep a win or a draw.
    pub best: Option<Vec<String>>,
    /// The number of moves to the end.
    pub remoteness: Option<u64>,
    /// The Grundy value.
    pub grundy: Option<u64>,
}

/// The answers for a range of starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The rows, in the order of the ranges.
    pub rows: Vec<Row>,
    /// The outcomes of all starts that the condition keeps.
    pub counts: Counts,
    /// The wins, losses and draws at any length, where a theorem counted them. `counts` then saturates.
    pub(crate) exact_counts: Option<[num_bigint::BigUint; 3]>,
    /// The greatest Grundy value, if those were asked for and all are known.
    pub max_grundy: Option<u64>,
    /// The engine that ran last.
    pub engine: Option<&'static str>,
    /// The hints that were used after being tried on samples only.
    pub assumes: Vec<String>,
    /// What left a part of the table open, if anything did.
    pub limit: Option<Limit>,
    pub(crate) starts: Starts,
    pub(crate) ask: Ask,
    pub(crate) selection: Selection,
}

impl Row {
    pub(crate) fn new(ordinal: u64, answer: &Answer) -> Self {
        let best = answer.best().map(|best| best.into_iter().map(str::to_owned).collect());
        Self { ordinal, outcome: answer.outcome, best, remoteness: answer.remoteness, grundy: answer.grundy }
    }
}

impl Setup {
    /// How many starts a table has, valid or not, if just one range varies.
    pub fn strip_len(&self, options: &Options) -> Option<u64> {
        Starts::new(self.single("table").ok()?, &options.budget).ok().filter(|starts| starts.ranges.len() == 1)?.len()
    }

    /// Solves each start that the ranges among the settings give, such as `n` set to `"0..20"`. Invalid starts are
    /// skipped, and so are those at which the setup's moves cannot be played.
    pub fn table(&self, ask: &Ask, selection: &Selection, options: &Options) -> Result<Table, Error> {
        let starts = Starts::new(self.single("table")?, &options.budget)?;
        let ask = Ask { all: false, ..*ask };
        let mut table = Table {
            rows: Vec::new(),
            counts: Counts::default(),
            exact_counts: None,
            max_grundy: None,
            engine: None,
            assumes: Vec::new(),
            limit: None,
            starts,
            ask,
            selection: selection.clone(),
        };
        table.fill(self, options)?;
        table.max_grundy = table.max_grundy.filter(|_| table.counts.unknown == 0);
        table.rows.sort_by_key(|row| row.ordinal);
        Ok(table)
    }
}

impl Table {
    /// The names whose values vary.
    pub fn names(&self) -> Vec<&str> {
        self.starts.varied().collect()
    }

    /// The value of each of [`Table::names`] in `row`.
    pub fn at(&self, row: &Row) -> Vec<Value> {
        self.starts.at(row.ordinal)
    }

    /// What each range is called, such as `n` or `piles[1]`.
    pub fn range_names(&self) -> Vec<String> {
        self.starts.range_names()
    }

    /// The number in each range at `row`.
    pub fn numbers(&self, row: &Row) -> Vec<i64> {
        self.starts.numbers(row.ordinal)
    }

    /// Counts a row, and keeps it if it is selected.
    pub(crate) fn add(&mut self, row: Row) {
        self.counts.add(row.outcome, 1);
        self.max_grundy = self.max_grundy.max(row.grundy);
        if !self.selection.summary && self.selection.only.is_none_or(|only| row.outcome == Some(only)) {
            self.rows.push(row);
        }
    }
}
