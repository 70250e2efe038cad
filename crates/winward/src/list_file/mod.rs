//! Values that come from a file: `name=@FILE`.

mod cell;
mod graphs;
mod json;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::error::Error;
use crate::options::Options;
use crate::text;

const MOST_BYTES: usize = 16 << 20;
const MOST_ENTRIES: usize = 2_000_000;
/// What an entry takes while the file is read: its number or its place, and its text.
const BYTES_FOR_AN_ENTRY: usize = 24;

/// A list that was read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListFile {
    /// The list, as text for [`crate::Setup::set`].
    pub value: String,
    /// What the user should be told, such as each line that was passed over as a title or a heading: a word in place
    /// of the first value looks the same.
    pub notes: Vec<String>,
}

impl ListFile {
    /// Reads JSON, or rows of numbers with commas, semicolons, tabs or spaces between them, below any title and heading.
    /// A single row or column is a plain list. A file that ends in `.g6`, `.dot` or `.gv` holds a graph, or in graph6
    /// several for a table.
    pub fn read(path: &Path, options: &Options) -> Result<Self, Error> {
        let name = path.display().to_string();
        let budget = options.budget();
        let file = text::read(&name, text::open(path)?, MOST_BYTES, budget)?;
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("g6") => return graphs::graph6(&name, &file.contents, budget),
            Some("dot" | "gv") => return graphs::dot(&name, &file.contents, budget),
            _ => {}
        }
        let _copy = budget.lease(file.contents.len())?;
        let text = without_remarks(&file.contents);
        drop(file);
        let entries = text.split([',', ';', '|', '\t', ' ', '\n']).filter(|cell| !cell.is_empty()).count();
        if entries > MOST_ENTRIES {
            return Err(Error::input(format!("{name} has more than the limit of {MOST_ENTRIES} entries")));
        }
        let _entries = budget.lease(entries * BYTES_FOR_AN_ENTRY)?;
        if text.trim_start().starts_with('[') {
            Ok(Self { value: json::list(&name, &text, budget)?, notes: Vec::new() })
        } else {
            rows::list(&name, &text, budget)
        }
    }
}

/// The value of [`ListFile::read`], within the default limits.
pub fn read_list(path: &Path) -> Result<String, Error> {
    Ok(ListFile::read(path, &Options::new())?.value)
}

/// `text` with `\n` line ends. Remarks are blanked, not dropped, so that lines keep their numbers.
fn without_remarks(text: &str) -> String {
    let mut kept = String::with_capacity(text.len() + 1);
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let is_remark = ["# ", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark));
        if !is_remark {
            kept += line;
        }
        kept.push('\n');
    }
    kept
}
