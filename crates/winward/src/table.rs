//! Many starts in one run.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use winward_answer::{Assessment, MOST_GRUNDY_CLASSES, MovesWanted, Nimber, Starts, Tally, Wanted};
use winward_core::{Counts, Limit, Outcome};
use winward_lang::Value;
use winward_plan::TableQuestion;
use winward_render::notation::spell_each;
use winward_render::table::{Line, Sheet};
use winward_render::value::short;
use winward_render::words::engine_name;
use winward_structure::symbolic::Wide;

use crate::ask::Ask;
use crate::error::Error;
use crate::game_value::GameValue;
use crate::options::Options;
use crate::picture::Picture;
use crate::setup::Setup;

/// Which rows a table keeps.
#[derive(Clone, Debug, Default)]
pub struct Selection(winward_answer::Selection);

impl Selection {
    /// Every valid start.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the starts at which this expression of the rules language holds.
    #[must_use]
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.0.condition = Some(condition.into());
        self
    }

    /// Keeps only the rows with this outcome. The others are still counted.
    #[must_use]
    pub fn only(mut self, outcome: Outcome) -> Self {
        self.0.only = Some(outcome);
        self
    }

    /// Whether to count the rows and keep none.
    #[must_use]
    pub fn summary(mut self, summary: bool) -> Self {
        self.0.summary = summary;
        self
    }

    /// Adds up this expression of the rules language over the starts that are kept.
    #[must_use]
    pub fn sum(mut self, term: impl Into<String>) -> Self {
        self.0.sum = Some(term.into());
        self
    }
}

/// One start of a [`Table`], whose values [`Table::at`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    ordinal: u64,
    /// The outcome for the player to move, if it is known.
    pub outcome: Option<Outcome>,
    /// The moves that keep a win or a draw.
    pub best: Option<Vec<String>>,
    /// The number of moves to the end.
    pub remoteness: Option<u64>,
    /// The Grundy value, if it fits in 64 bits. The table's text and files give it at any length.
    pub grundy: Option<u64>,
    /// The margin, in a game for points.
    pub margin: Option<i64>,
    /// Most rows have none, and there may be millions.
    rare: Option<Box<RareFields>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct RareFields {
    /// The Grundy value, if it does not fit in 64 bits.
    wide_grundy: Option<Nimber>,
    /// One move that keeps a win or a draw, or none if there is none, where only one was asked for.
    one_best: Option<Vec<String>>,
    assessed: Option<Assessed>,
}

/// What a start is worth in sums.
#[derive(Clone, Debug)]
struct Assessed(Arc<Assessment>);

impl PartialEq for Assessed {
    fn eq(&self, other: &Self) -> bool {
        short(&self.0) == short(&other.0) && GameValue::of(&self.0) == GameValue::of(&other.0)
    }
}

impl Eq for Assessed {}

/// The answers for a range of starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The rows, in the order of the ranges.
    pub rows: Vec<Row>,
    /// The outcomes of all starts that the condition keeps. They saturate; the text and the files give them at any length.
    pub counts: Counts,
    /// The greatest Grundy value, if those were asked for and all are known.
    pub max_grundy: Option<u64>,
    /// How many of those starts have each Grundy value, from 0, if the greatest is known and below 2^20. They saturate.
    pub grundy_counts: Option<Vec<u64>>,
    /// The selection's sum, if all starts are known and it fits in 128 bits. The text and the JSON give it at any length.
    pub sum: Option<i128>,
    /// Of the selected starts, the first with the greatest temperature, if values were asked for and all are known.
    pub hottest: Option<Row>,
    /// The engine that ran last.
    pub engine: Option<&'static str>,
    /// The hints that were used after being tried on samples only.
    pub assumes: Vec<String>,
    /// What left a part of the table open, if anything did.
    pub limit: Option<Limit>,
    is_misere: bool,
    tally: Tally,
    first_unknown: Option<u64>,
    exact_max_grundy: Option<Nimber>,
    exact_grundy_counts: Option<Vec<BigUint>>,
    exact_sum: Option<BigInt>,
    starts: Starts,
    wanted: Wanted,
    selection: Selection,
}

impl Setup {
    fn starts(&self, options: &Options) -> Result<Starts, Error> {
        let game = self.single("table")?;
        Ok(Starts::new(&game.rules.0, &game.written(options.budget())?, options.budget())?)
    }

    /// How many starts a table has, valid or not, if just one range varies.
    pub fn strip_len(&self, options: &Options) -> Option<u64> {
        self.starts(options).ok().filter(|starts| starts.ranges().len() == 1)?.count()
    }

    /// Solves each start that the ranges among the settings give, such as `n` set to `"0..20"`. Invalid starts are
    /// skipped, and so are those at which the setup's moves cannot be played.
    pub fn table(&self, ask: &Ask, selection: &Selection, options: &Options) -> Result<Table, Error> {
        let starts = self.starts(options)?;
        let wanted = ask.of_each_row();
        let question = TableQuestion {
            starts: &starts,
            selection: &selection.0,
            wanted,
            misere: self.misere,
            turn: self.turn,
            after: &self.after,
        };
        let typed = winward_plan::table(&question, &options.0)?;

        let Tally { win, lose, draw, unknown } = &typed.tally;
        let mut counts = Counts::default();
        let saturated = |count: &BigUint| count.to_u64().unwrap_or(u64::MAX);
        [counts.win, counts.lose, counts.draw, counts.unknown] = [win, lose, draw, unknown].map(saturated);
        let is_complete = counts.unknown == 0;
        let exact_sum = (is_complete && selection.0.sum.is_some()).then_some(typed.sum);
        let has_classes = wanted.grundy && is_complete && typed.max_grundy < Some(MOST_GRUNDY_CLASSES.into());
        let exact_grundy_counts = has_classes.then_some(typed.grundy_counts);
        Ok(Table {
            grundy_counts: exact_grundy_counts.as_ref().map(|counts| counts.iter().map(saturated).collect()),
            sum: exact_sum.as_ref().and_then(BigInt::to_i128),
            exact_grundy_counts,
            exact_sum,
            rows: typed.rows.into_iter().map(|row| Row::view(row, wanted.moves)).collect(),
            hottest: typed.hottest.map(|row| Row::view(row, wanted.moves)),
            is_misere: self.misere || starts.rules().misere,
            counts,
            max_grundy: typed.max_grundy.as_ref().and_then(Nimber::to_u64),
            engine: typed.engine.map(engine_name),
            assumes: typed.assumes.into_iter().map(|hint| hint.0).collect(),
            limit: typed.limit,
            tally: typed.tally,
            first_unknown: typed.first_unknown,
            exact_max_grundy: typed.max_grundy,
            starts,
            wanted,
            selection: selection.clone(),
        })
    }
}

impl Row {
    fn view(typed: winward_answer::Row, wanted: MovesWanted) -> Self {
        let moves = typed.best.as_deref().map(spell_each);
        let (best, one_best) = match wanted {
            MovesWanted::Nothing => (None, None),
            MovesWanted::OneIfNamed | MovesWanted::One => (None, moves),
            MovesWanted::Each => (moves, None),
        };
        let grundy = typed.grundy.as_ref().and_then(Nimber::to_u64);
        let wide_grundy = typed.grundy.filter(|_| grundy.is_none());
        let assessed = typed.assessment.map(Assessed);
        let has_any = wide_grundy.is_some() || one_best.is_some() || assessed.is_some();
        let rare = has_any.then(|| Box::new(RareFields { wide_grundy, one_best, assessed }));
        let winward_answer::Row { ordinal, outcome, remoteness, margin, .. } = typed;
        Self { ordinal, outcome, best, remoteness, grundy, margin, rare }
    }

    /// Conway's value, if that was asked for and is known.
    pub fn value(&self) -> Option<GameValue> {
        GameValue::of(&self.rare.as_ref()?.assessed.as_ref()?.0)
    }

    fn line(&self) -> Line<'_> {
        let rare = self.rare.as_deref();
        Line {
            ordinal: self.ordinal,
            outcome: self.outcome,
            remoteness: self.remoteness,
            margin: self.margin,
            assessment: rare.and_then(|rare| rare.assessed.as_ref()).map(|own| &*own.0),
            grundy: self.grundy.map(Nimber::from).or_else(|| rare?.wide_grundy.clone()),
            best: self.best.as_deref().or_else(|| rare?.one_best.as_deref()),
        }
    }
}

impl Table {
    /// The rows are public, so each format is made from those that are here now.
    fn sheet(&self) -> Sheet<'_> {
        Sheet {
            starts: &self.starts,
            selection: &self.selection.0,
            wanted: self.wanted,
            is_misere: self.is_misere,
            hottest: self.hottest.as_ref().map(Row::line),
            lines: self.rows.iter().map(Row::line).collect(),
            tally: self.tally.clone(),
            first_unknown: self.first_unknown,
            max_grundy: self.exact_max_grundy.clone(),
            grundy_counts: self.exact_grundy_counts.as_deref(),
            sum: self.exact_sum.as_ref(),
            engine: self.engine,
            assumes: &self.assumes,
            limit: self.limit,
        }
    }

    /// The names whose values vary.
    pub fn names(&self) -> Vec<&str> {
        self.starts.names()
    }

    /// The value of each of [`Table::names`] in `row`. A number beyond 64 bits is given as the nearest that fits;
    /// [`Table::numbers`] is exact.
    pub fn at(&self, row: &Row) -> Vec<Value> {
        self.starts.at(row.ordinal).iter().map(Wide::saturated).collect()
    }

    /// What the number in each range is, such as `n` or `piles[1]`. For a range beyond 64 bits it is the distance from
    /// the range's first number, such as `n - 100000000000000000000`.
    pub fn range_names(&self) -> Vec<String> {
        self.starts.range_names()
    }

    /// The number in each range at `row`.
    pub fn numbers(&self, row: &Row) -> Vec<i64> {
        self.starts.numbers(row.ordinal)
    }

    /// The fields that `winward table --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        self.sheet().to_json()
    }

    /// The same as text, which for many rows takes a small part of the memory.
    pub fn to_json_text(&self) -> String {
        self.sheet().to_json_text()
    }

    /// The rows under a heading; for a summary, the counts and any sum. No cell can start a spreadsheet's formula: a value
    /// that begins with a sign and is no whole number gets an apostrophe.
    pub fn to_csv(&self) -> String {
        self.sheet().to_csv()
    }

    /// The heading and each row as cells of text, and the sentences that follow the rows.
    #[doc(hidden)]
    pub fn to_cells(&self) -> (Vec<Vec<String>>, String) {
        let sheet = self.sheet();
        (sheet.records().collect(), sheet.summary())
    }

    /// An OEIS b-file, for a table with one range. With one outcome selected, the terms are the starts that have it.
    /// Otherwise they are the margin, the Grundy value or the remoteness, or failing those 0 for a loss, 1 for a win and 2
    /// for a draw. They end before the first that is unknown. An index is the start itself, unless starts are left out between the
    /// terms: these are then counted from 1.
    pub fn to_bfile(&self) -> Result<String, Error> {
        Ok(self.sheet().to_bfile()?)
    }

    /// The table as a picture, if one or two ranges vary. It shows margins, or else what was asked for. Values are
    /// shown as thermographs.
    pub fn plot(&self) -> Result<Picture, Error> {
        Ok(Picture(self.sheet().plot()?))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sheet().to_text())
    }
}
