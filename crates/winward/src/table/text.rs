//! Tables for people: a strip for one range, a grid for two, and otherwise a line for each start.

use std::fmt;

use comfy_table::{CellAlignment, presets};

use crate::{Row, Table};

const PAGE_WIDTH: usize = 100;

impl Row {
    pub(crate) fn letter(&self) -> String {
        self.outcome.map_or("?", |outcome| ["L", "D", "W"][outcome as usize]).to_owned()
    }
}

pub(crate) fn columns(rows: impl IntoIterator<Item = Vec<String>>, alignment: CellAlignment) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt()
}

impl Table {
    /// The sizes, with each one's outcome and move beneath, in as many bands as the page needs.
    fn strip(&self, name: &str) -> String {
        // With one kind of move, its choices say it all.
        let only_move = match &self.starts.rules.0.moves[..] {
            [only] if !only.choices.is_empty() => Some(&*only.name),
            _ => None,
        };
        let chosen = |row: &Row| match row.best.as_deref() {
            None => "?".to_owned(),
            Some([]) => "-".to_owned(),
            Some([first, ..]) => only_move
                .and_then(|name| first.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'))
                .unwrap_or(first)
                .replace(' ', ""),
        };
        let shown = |cells: [String; 5]| -> Vec<String> {
            cells
                .into_iter()
                .zip([true, true, self.ask.grundy, self.ask.remoteness, self.ask.moves])
                .filter_map(|(cell, is_shown)| is_shown.then_some(cell))
                .collect()
        };
        let labels = shown([name, "outcome", "grundy", "remoteness", only_move.unwrap_or("move")].map(str::to_owned));
        let cells = |row: &Row| {
            let [grundy, remoteness] =
                [row.grundy, row.remoteness].map(|number| number.map_or("-".to_owned(), |number| number.to_string()));
            shown([self.at(row)[0].to_string(), row.letter(), grundy, remoteness, chosen(row)])
        };
        let cells: Vec<Vec<String>> = self.rows.iter().map(cells).collect();
        let width = cells.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0) + 2;
        let band = |band: &[Vec<String>]| {
            let line = |line: usize| [&labels].into_iter().chain(band).map(|column| column[line].clone()).collect();
            columns((0..labels.len()).map(line), CellAlignment::Right)
        };
        cells.chunks(((PAGE_WIDTH - 12) / width).max(1)).map(band).collect::<Vec<_>>().join("\n\n")
    }

    /// The first range down and the second across, if that fits the page.
    fn grid(&self) -> Option<String> {
        let &[down, across] = &self.starts.ranges[..] else { return None };
        let width = across.1.abs_diff(across.0).checked_add(1).filter(|&width| width <= 40)?;
        if self.ask.moves || self.ask.remoteness {
            return None;
        }
        let heading = [self.names().join("\\")]
            .into_iter()
            .chain((across.0..=across.1).map(|number| number.to_string()))
            .collect();
        let lines = self.rows.chunk_by(|a, b| a.ordinal / width == b.ordinal / width).map(|rows| {
            let mut line = vec![String::new(); width as usize + 1];
            line[0] = down.0.wrapping_add_unsigned(rows[0].ordinal / width).to_string();
            rows.iter().for_each(|row| {
                line[1 + (row.ordinal % width) as usize] =
                    row.grundy.map_or_else(|| row.letter(), |value| value.to_string())
            });
            line
        });
        Some(columns([heading].into_iter().chain(lines), CellAlignment::Right))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.rows.is_empty() {
            let body = match (&self.names()[..], self.starts.ranges.len()) {
                (&[name], 1) => self.strip(name),
                _ => self.grid().unwrap_or_else(|| columns(self.records(), CellAlignment::Left)),
            };
            writeln!(f, "{body}\n")?;
        }
        let [win, lose, draw, unknown] = self.count_texts();
        write!(f, "Starts won by the player to move: {win}; lost: {lose}")?;
        for (count, word) in [(draw, "drawn"), (unknown, "unknown")].into_iter().filter(|(count, _)| count != "0") {
            write!(f, "; {word}: {count}")?;
        }
        f.write_str(".")?;
        self.max_grundy.iter().try_for_each(|value| write!(f, " The greatest Grundy value is {value}."))?;
        self.assumes.iter().try_for_each(|hint| write!(f, "\nThis assumes `{hint}`, which held on every sample."))
    }
}
