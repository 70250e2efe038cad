//! Tables: as text for people, as files for programs, and as pictures.

mod export;
mod plot;
mod text;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use winward_answer::{Assessment, Depth, MovesWanted, Nimber, Selection, Starts, Tally, Wanted};
use winward_core::{Limit, Outcome};

use crate::value;
use crate::words::outcome_word;

/// A table as it is shown, with its moves spelt.
pub struct Sheet<'a> {
    /// The starts.
    pub starts: &'a Starts,
    /// Which of them it shows.
    pub selection: &'a Selection,
    /// Which columns it has.
    pub wanted: Wanted,
    /// Whether play is misère.
    pub is_misere: bool,
    /// The hottest of the selected starts, if values were asked for and all are known.
    pub hottest: Option<Line<'a>>,
    /// The rows, in the order of the starts.
    pub lines: Vec<Line<'a>>,
    /// The outcomes of all starts that the selection's condition keeps.
    pub tally: Tally,
    /// The ordinal of the first of those starts whose outcome is unknown.
    pub first_unknown: Option<u64>,
    /// The greatest Grundy value, if those were asked for and all are known.
    pub max_grundy: Option<Nimber>,
    /// How many starts have each Grundy value, if those were asked for, are known and are not too large.
    pub grundy_counts: Option<&'a [BigUint]>,
    /// The selection's sum, if it has one and all starts are known.
    pub sum: Option<&'a BigInt>,
    /// The name of the engine that ran last.
    pub engine: Option<&'a str>,
    /// The hints that were used after being tried on samples only.
    pub assumes: &'a [String],
    /// What left a part of it open.
    pub limit: Option<Limit>,
}

/// One row of a [`Sheet`].
pub struct Line<'a> {
    /// The start's place among the starts.
    pub ordinal: u64,
    /// The outcome for the player to move, if it is known.
    pub outcome: Option<Outcome>,
    /// The number of moves to the end.
    pub remoteness: Option<u64>,
    /// The Grundy value.
    pub grundy: Option<Nimber>,
    /// What it is worth in sums.
    pub assessment: Option<&'a Assessment>,
    /// The margin, in a game for points.
    pub margin: Option<i64>,
    /// Moves that keep a win or a draw, if they are known.
    pub best: Option<&'a [String]>,
}

impl Line<'_> {
    fn temperature(&self) -> Option<String> {
        Some(self.assessment?.appraisal()?.thermograph.temperature.to_string())
    }

    fn letter(&self) -> String {
        let letter = match self.outcome {
            Some(Outcome::Win) => 'W',
            Some(Outcome::Lose) => 'L',
            Some(Outcome::Draw) => 'D',
            None => '?',
        };
        letter.into()
    }

    /// The number that a plot shows: the margin, the Grundy value or else the remoteness.
    fn measured(&self) -> Option<i64> {
        let remoteness = self.remoteness.and_then(|moves| moves.try_into().ok());
        self.margin.or(self.grundy.as_ref().map_or(remoteness, Nimber::to_i64))
    }
}

impl Sheet<'_> {
    fn shows_remoteness(&self) -> bool {
        self.wanted.depth > Depth::Outcome
    }

    fn shows_margins(&self) -> bool {
        self.starts.rules().is_for_points()
    }

    /// What the column of values is called, if there is one.
    fn value_heading(&self) -> Option<&'static str> {
        self.wanted.theory.map(|theory| value::field(theory, self.is_misere))
    }

    fn shows_temperatures(&self) -> bool {
        self.value_heading() == Some("value")
    }

    /// The start of `line`, as in `rows = 2, cols = 3`.
    fn start_of(&self, line: &Line<'_>) -> String {
        let values = self.starts.names().into_iter().zip(self.starts.at(line.ordinal));
        values.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
    }

    fn shows_all_best_moves(&self) -> bool {
        self.wanted.moves == MovesWanted::Each
    }

    fn is_complete(&self) -> bool {
        self.tally.unknown.is_zero()
    }

    /// The margin, and whatever else was asked for but the moves, with `missing` for one that a row lacks.
    fn number_cells(&self, line: &Line<'_>, missing: &str) -> Vec<String> {
        let grundy = self.wanted.grundy.then(|| line.grundy.as_ref().map(Nimber::to_string));
        let remoteness = self.shows_remoteness().then(|| line.remoteness.map(|moves| moves.to_string()));
        let margin = self.shows_margins().then(|| line.margin.map(|margin| margin.to_string()));
        let value = self.value_heading().map(|_| line.assessment.map(value::short));
        [margin, grundy, remoteness, value, self.shows_temperatures().then(|| line.temperature())]
            .into_iter()
            .flatten()
            .map(|cell| cell.unwrap_or_else(|| missing.to_owned()))
            .collect()
    }

    /// The headings of [`Sheet::number_cells`].
    fn number_headings(&self) -> impl Iterator<Item = &str> {
        let all =
            [(self.shows_margins(), "margin"), (self.wanted.grundy, "grundy"), (self.shows_remoteness(), "remoteness")];
        let of_values = self.value_heading().into_iter().chain(self.shows_temperatures().then_some("temperature"));
        all.into_iter().filter_map(|(is_shown, heading)| is_shown.then_some(heading)).chain(of_values)
    }

    /// The heading and then each row, as text.
    pub fn records(&self) -> impl Iterator<Item = Vec<String>> {
        let mut results = vec!["outcome"];
        results.extend(self.number_headings());
        results.extend(self.shows_all_best_moves().then_some("best"));
        // No name has a space, so the prefix keeps every heading apart.
        let apart = |name: &str| if results.contains(&name) { format!("at {name}") } else { name.to_owned() };
        let mut heading: Vec<String> = self.starts.names().into_iter().map(apart).collect();
        heading.extend(results.into_iter().map(str::to_owned));
        let record = |line: &Line<'_>| {
            let mut cells: Vec<String> = self.starts.at(line.ordinal).iter().map(ToString::to_string).collect();
            cells.push(outcome_word(line.outcome).to_owned());
            cells.extend(self.number_cells(line, ""));
            if self.shows_all_best_moves() {
                cells.push(line.best.map_or("unknown".to_owned(), |best| best.join(" ")));
            }
            cells
        };
        [heading].into_iter().chain(self.lines.iter().map(record))
    }
}
