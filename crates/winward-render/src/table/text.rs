//! Tables for people: a strip for one range, a grid for two, and otherwise a line for each start.

use comfy_table::CellAlignment;
use num_traits::Zero;
use winward_answer::{MovesWanted, Tally};

use super::{Line, Sheet};
use crate::words::{assumption, columns, outcome_adjective, signed};

const PAGE_WIDTH: usize = 100;
/// About the room that the labels of a strip take.
const LABEL_WIDTH: usize = 12;
const WIDEST_GRID: u64 = 40;
/// The Grundy values whose counts are shown.
const MOST_CLASSES: usize = 64;

impl Sheet<'_> {
    /// The rows, and then the counts.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        if !self.lines.is_empty() {
            text = match (&self.starts.names()[..], self.starts.ranges()) {
                _ if self.starts.has_graphs() || self.wanted.theory.is_some() => {
                    columns(self.records(), CellAlignment::Left)
                }
                (&[name], [_]) => self.strip(name),
                _ => self.grid().unwrap_or_else(|| columns(self.records(), CellAlignment::Left)),
            };
            text += "\n\n";
        }
        text + &self.summary()
    }

    /// The counts, and whatever else is said of all the rows.
    pub fn summary(&self) -> String {
        let Tally { win, lose, draw, unknown } = &self.tally;
        let mut text = format!("Starts won by the player to move: {win}; lost: {lose}");
        for (count, word) in [(draw, "drawn"), (unknown, "unknown")].into_iter().filter(|(count, _)| !count.is_zero()) {
            text += &format!("; {word}: {count}");
        }
        text += ".";
        if let Some(value) = &self.max_grundy {
            text += &format!(" The greatest Grundy value is {value}.");
        }
        if let Some((line, temperature)) = self
            .hottest
            .as_ref()
            .and_then(|line| Some((line, line.temperature()?)))
            .filter(|_| !self.starts.names().is_empty())
        {
            let value = line.assessment.map(crate::value::short).unwrap_or_default();
            text += &format!(
                "\nThe first of the hottest is {}, with temperature {temperature} and value {value}.",
                self.start_of(line)
            );
        }
        if self
            .lines
            .iter()
            .chain(&self.hottest)
            .filter_map(|line| line.assessment?.appraisal())
            .any(|own| own.written.is_shortened)
        {
            text += "\nSome values are too long to print whole: … stands for deeper options.";
        }
        if let Some(counts) = self.grundy_counts.filter(|counts| self.selection.summary && !counts.is_empty()) {
            let mut shown: Vec<String> = counts.iter().take(MOST_CLASSES).map(ToString::to_string).collect();
            shown.extend((counts.len() > MOST_CLASSES).then(|| "…".to_owned()));
            text += &format!("\nStarts by Grundy value, from 0: {}.", shown.join(", "));
        }
        if let Some(term) = &self.selection.sum {
            let kept =
                self.selection.only.map_or("all".to_owned(), |only| format!("the {}", outcome_adjective(Some(only))));
            let sum = self.sum.map_or("unknown".to_owned(), ToString::to_string);
            text += &format!("\nThe sum of `{term}` over {kept} starts is {sum}.");
        }
        for hint in self.assumes {
            text += &format!("\n{}", assumption(hint));
        }
        text
    }

    /// The sizes, with each one's outcome and move beneath, in as many bands as the page needs.
    fn strip(&self, name: &str) -> String {
        let shows_moves = self.wanted.moves > MovesWanted::Nothing;
        // With one kind of move, its choices say it all.
        let only_rule = match &self.starts.rules().moves[..] {
            [only] if !only.choices.is_empty() => Some(&*only.name),
            _ => None,
        };
        let labels = [name, "outcome"].into_iter().chain(self.number_headings());
        let labels: Vec<String> =
            labels.chain(shows_moves.then(|| only_rule.unwrap_or("move"))).map(str::to_owned).collect();
        let column = |line: &Line<'_>| {
            let mut cells = vec![self.starts.at(line.ordinal)[0].to_string(), line.letter()];
            cells.extend(self.number_cells(line, "-"));
            cells.extend(shows_moves.then(|| move_cell(line, only_rule)));
            cells
        };
        let cells: Vec<Vec<String>> = self.lines.iter().map(column).collect();
        let width = cells.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0) + 2;
        let band = |band: &[Vec<String>]| {
            let row = |row: usize| [&labels].into_iter().chain(band).map(|column| column[row].clone()).collect();
            columns((0..labels.len()).map(row), CellAlignment::Right)
        };
        cells.chunks(((PAGE_WIDTH - LABEL_WIDTH) / width).max(1)).map(band).collect::<Vec<_>>().join("\n\n")
    }

    /// The first range down and the second across, if that fits the page.
    fn grid(&self) -> Option<String> {
        let &[down, across] = self.starts.ranges() else { return None };
        let width = across.1.abs_diff(across.0).checked_add(1).filter(|&width| width <= WIDEST_GRID)?;
        if self.shows_all_best_moves() || self.shows_remoteness() || self.starts.is_wide() {
            return None;
        }
        let corner = self.starts.names().join("\\");
        let heading = [corner].into_iter().chain((across.0..=across.1).map(|number| number.to_string())).collect();
        let row = |lines: &[Line<'_>]| {
            let mut cells = vec![String::new(); width as usize + 1];
            cells[0] = down.0.wrapping_add_unsigned(lines[0].ordinal / width).to_string();
            for line in lines {
                let number = line.grundy.as_ref().map(ToString::to_string).or(line.margin.map(signed));
                cells[1 + (line.ordinal % width) as usize] = number.unwrap_or_else(|| line.letter());
            }
            cells
        };
        let rows = self.lines.chunk_by(|a, b| a.ordinal / width == b.ordinal / width).map(row);
        Some(columns([heading].into_iter().chain(rows), CellAlignment::Right))
    }
}

/// The first best move, without its name if that is `only_rule`.
fn move_cell(line: &Line<'_>, only_rule: Option<&str>) -> String {
    match line.best {
        None => "?".to_owned(),
        Some([]) => "-".to_owned(),
        Some([first, ..]) => {
            let choices = only_rule.and_then(|name| first.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'));
            choices.unwrap_or(first).replace(' ', "")
        }
    }
}
