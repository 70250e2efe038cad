//! Many starts in one run.

mod export;
pub(crate) mod groups;
pub(crate) mod starts;
mod text;

use winward_core::Halt;
use winward_jit::Packed;

use self::groups::Group;
use self::starts::Starts;
use crate::solve::search;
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
}

/// The answers for a range of starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The rows, in the order of the ranges.
    pub rows: Vec<Row>,
    /// The outcomes of all starts that the condition keeps.
    pub counts: Counts,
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
        Self { ordinal, outcome: answer.outcome, best, remoteness: answer.remoteness }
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
            assumes: Vec::new(),
            limit: None,
            starts,
            ask,
            selection: selection.clone(),
        };
        table.fill(self, options)?;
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

    /// Counts a row, and keeps it if it is selected.
    pub(crate) fn add(&mut self, row: Row) {
        self.counts.add(row.outcome, 1);
        if !self.selection.summary && self.selection.only.is_none_or(|only| row.outcome == Some(only)) {
            self.rows.push(row);
        }
    }

    /// Adds every row, by the cheapest sound way.
    fn fill(&mut self, setup: &Setup, options: &Options) -> Result<(), Error> {
        for group in groups::groups(setup, &self.starts, &self.selection, &options.budget)? {
            let rows = match self.searched(&group, options) {
                Err(Error::Limit(limit)) => {
                    self.limit = self.limit.or(Some(limit));
                    group
                        .members
                        .iter()
                        .map(|(ordinal, _)| Row::new(*ordinal, &Answer::unknown(self.ask, limit)))
                        .collect()
                }
                other => other?,
            };
            rows.into_iter().for_each(|row| self.add(row));
        }
        Ok(())
    }

    /// The rows of a group, from one run of the general engines.
    fn searched(&mut self, group: &Group, options: &Options) -> Result<Vec<Row>, Error> {
        let instances: Option<Vec<_>> = group.members.iter().map(|(_, position)| position.single()).collect();
        let instances = instances.ok_or_else(|| Error::input("sums cannot be solved by search"))?;
        let (starts, ask) = (instances.iter().map(|instance| instance.start()), self.ask);
        // Hints are tried from the last start, which is usually the richest.
        let last = instances[instances.len() - 1];
        Ok(Packed::run(last, starts.clone(), options.packing, &options.budget, |game| {
            let solution = search::solution(game, starts.clone(), &ask, u64::MAX, &options.budget)?
                .expect("no run looks at 2^64 moves");
            let (budget, mut limit) = (search::after_limit(&options.budget), None);
            let row = |((ordinal, _), start): (&(u64, _), _)| {
                let answer = search::read(game, &solution, start, &ask, false, &budget)?;
                limit = limit.or(answer.limit);
                Ok(Row::new(*ordinal, &answer))
            };
            let rows = group.members.iter().zip(starts.clone()).map(row).collect::<Result<_, Halt>>()?;
            self.limit = self.limit.or(limit);
            if game.symmetry_evidence().is_some() {
                self.assumes = search::symmetries(last);
            }
            Ok(rows)
        })?)
    }
}
