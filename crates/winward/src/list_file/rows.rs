//! A list as rows of numbers, as spreadsheets and programs write them.
//!
//! No value may be lost, since that changes the winner. So only lines of words above the first number are passed over,
//! and each gets a note. Anything else that is no whole number is refused.

use csv::{ReaderBuilder, StringRecord};
use winward_core::Budget;

use super::{ListFile, cell};
use crate::error::Error;

/// In order of preference, since a file with semicolons may have commas within its numbers.
const MARKS: [u8; 4] = *b"\t;|,";
/// A title and a heading. Empty rows set any earlier lines of words apart from these.
const MOST_HEADING_LINES: usize = 2;
const MOST_NOTES: usize = 10;

/// One row of the file.
struct Row<'a> {
    line: usize,
    /// As it is written.
    text: &'a str,
    record: &'a StringRecord,
    separator: u8,
}

impl Row<'_> {
    /// Without their quotes, and without the empty ones that pad a short row or stand between two spaces.
    fn cells(&self) -> Vec<&str> {
        let mut cells: Vec<&str> =
            self.record.iter().map(|cell| cell.trim().trim_matches(['"', '“', '”']).trim()).collect();
        // `""` is how pandas and others write a value that is missing.
        let has_missing_value = self.text.contains("\"\"") && (cells.len() == 1 || !cells.concat().is_empty());
        if !has_missing_value {
            cells.retain(|cell| self.separator != b' ' || !cell.is_empty());
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        }
        cells
    }

    /// Whether it underlines a heading.
    fn is_a_rule(&self) -> bool {
        let is_drawn = self.text.chars().all(|letter| "-=_:+| \t".contains(letter));
        is_drawn && ["---", "===", "___"].iter().any(|stroke| self.text.contains(stroke))
    }
}

/// The numbers so far, and what stood above them.
#[derive(Default)]
struct Grid {
    numbers: Vec<i64>,
    /// Where in `numbers` each row ends.
    row_ends: Vec<u32>,
    notes: Vec<String>,
    /// The lines of words since the last empty row, and the number of the last of them.
    heading_lines: usize,
    last_heading_line: usize,
    /// How many columns that line names. A row that leaves one of them empty lacks a value.
    named_columns: usize,
    /// The line of a lone `""` above the numbers. It is an empty row if a heading follows, and otherwise a missing value.
    doubtful_line: Option<usize>,
}

/// `text` must have `\n` line ends.
pub(super) fn list(name: &str, text: &str, budget: &Budget) -> Result<ListFile, Error> {
    let separator = separator(text);
    let mut reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let mut grid = Grid::default();
    let mut start = reader.position().clone();
    while reader.read_record(&mut record).map_err(|error| Error::input(format!("{name}: {error}")))? {
        budget.check_at(start.record())?;
        // A record's position is where the last one ended, before any empty lines.
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let line = start.line() as usize + written.len() - written.trim_start_matches('\n').len();
        grid.add(name, &Row { line, text: written.trim(), record: &record, separator })?;
        start = reader.position().clone();
    }
    if grid.numbers.is_empty() {
        return Err(Error::input(format!("{name} holds no numbers")));
    }
    Ok(ListFile { value: grid.spelt(), notes: grid.notes })
}

/// The mark between cells, or a space if there is none. Titles, which may hold any mark, are asked only if there is nothing else.
fn separator(text: &str) -> u8 {
    let first_row = text.lines().position(|line| !may_be_a_title(line)).unwrap_or(0);
    let is_used = |mark: &u8| text.lines().skip(first_row).any(|line| line.as_bytes().contains(mark));
    MARKS.into_iter().find(is_used).unwrap_or(b' ')
}

/// Judged before the separator is known. A row such as `NaN,3,4` starts with a word too, but has nothing besides values.
fn may_be_a_title(line: &str) -> bool {
    let has_a_word = || line.split(MARKS.map(char::from)).map(str::trim).any(is_word);
    line.chars().find(|letter| letter.is_alphanumeric()).is_none_or(|first| first.is_alphabetic() && has_a_word())
}

fn is_word(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !cell::is_meant_as_a_value(cell)
}

impl Grid {
    fn add(&mut self, name: &str, row: &Row<'_>) -> Result<(), Error> {
        let cells = row.cells();
        if cells == [""] && self.numbers.is_empty() {
            self.doubtful_line.get_or_insert(row.line);
            return Ok(());
        } else if cells.is_empty() {
            // A spreadsheet writes an empty row just as pandas writes one whose values are all missing.
            if !row.text.is_empty() && !self.numbers.is_empty() {
                self.note(name, row, "as an empty row");
            }
            return Ok(());
        } else if self.numbers.is_empty() && self.passes_over(name, row, &cells)? {
            return Ok(());
        }
        // `1,000` is hardly meant as 1 and 0.
        let is_padded = |cell: &&str| cell.len() == 3 && cell.starts_with('0') && !cell.contains(['.', 'e', 'E']);
        if b", ".contains(&row.separator) && cells[0].len() < 3 && cells[1..].iter().any(is_padded) {
            return Err(cell::refusal(name, row.line, row.text));
        }
        let lacks_a_column = cells.len() < self.named_columns && self.named_columns <= row.record.len();
        if let Some(line) = self.doubtful_line.or(lacks_a_column.then_some(row.line)) {
            return Err(cell::refusal(name, line, ""));
        }
        for cell in cells {
            self.numbers.push(cell::whole_number(cell).ok_or_else(|| cell::refusal(name, row.line, cell))?);
        }
        self.row_ends.push(self.numbers.len() as u32);
        Ok(())
    }

    /// Whether a row above the first number is a title or a heading.
    fn passes_over(&mut self, name: &str, row: &Row<'_>, cells: &[&str]) -> Result<bool, Error> {
        // One that stands anywhere else may be a missing value.
        if row.is_a_rule() && row.line == self.last_heading_line + 1 && self.heading_lines > 0 {
            self.note(name, row, "as the line under a heading");
            return Ok(true);
        }
        // In a title such as "Piles of round 2" a number is a word like any other. It is told from a row with a bad first value
        // by having more words than numbers.
        let values = cells.iter().filter(|cell| cell::is_meant_as_a_value(cell)).count();
        let words = cells.iter().filter(|cell| is_word(cell)).count();
        let is_a_sentence = row.separator == b' ' && is_word(cells[0]) && words > values;
        if words == 0 || values > 0 && !is_a_sentence {
            return Ok(false);
        }
        let follows_words = row.line == self.last_heading_line + 1;
        self.heading_lines = if follows_words { self.heading_lines + 1 } else { 1 };
        self.last_heading_line = row.line;
        self.named_columns = if row.separator == b' ' { 0 } else { cells.len() };
        self.doubtful_line = None;
        if self.heading_lines > MOST_HEADING_LINES || self.notes.len() >= MOST_NOTES {
            return Err(cell::refusal(name, row.line, row.text));
        }
        self.note(name, row, "as a title or a heading");
        Ok(true)
    }

    fn note(&mut self, name: &str, row: &Row<'_>, reason: &str) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(format!("{name}:{}: {} was passed over {reason}.", row.line, cell::quoted(row.text)));
        }
    }

    /// As the rules language writes it.
    fn spelt(&self) -> String {
        let is_flat = self.row_ends.len() == 1 || self.row_ends.len() == self.numbers.len();
        let mut text = String::from(if is_flat { "[" } else { "[[" });
        let mut row_ends = self.row_ends.iter().peekable();
        for (index, number) in self.numbers.iter().enumerate() {
            let starts_a_row = row_ends.next_if(|&&end| end as usize == index).is_some();
            if index > 0 {
                text += if starts_a_row && !is_flat { "], [" } else { ", " };
            }
            text += &number.to_string();
        }
        text + if is_flat { "]" } else { "]]" }
    }
}
