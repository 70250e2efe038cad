//! A list in JSON. Each level is read as slices of the text, so that no tree of the whole is built.

use serde_json::value::RawValue;
use winward_core::Budget;
use winward_lang::tree::Type;

use super::cell;
use crate::error::Error;

/// The list in `text`, as the rules language writes it.
pub(super) fn list(name: &str, text: &str, budget: &Budget) -> Result<String, Error> {
    let mut writer = Writer { name, text, budget, written: String::new(), entries: 0 };
    writer.write_list(text, 1)?;
    Ok(writer.written)
}

struct Writer<'a> {
    name: &'a str,
    text: &'a str,
    budget: &'a Budget,
    written: String,
    entries: u64,
}

impl Writer<'_> {
    fn write_list(&mut self, list: &str, depth: u8) -> Result<(), Error> {
        if depth > Type::MAX_DEPTH {
            let message =
                format!("{}:{}: lists nest more than {} deep", self.name, self.line_of(list), Type::MAX_DEPTH);
            return Err(Error::input(message));
        }
        // The outermost call has seen all of the text, so only its errors can arise, and their places are right.
        let entries: Vec<&RawValue> =
            serde_json::from_str(list).map_err(|error| Error::input(format!("{}: {error}", self.name)))?;
        self.written.push('[');
        for (index, entry) in entries.into_iter().enumerate() {
            self.entries += 1;
            self.budget.check_at(self.entries)?;
            if index > 0 {
                self.written += ", ";
            }
            match entry.get() {
                inner if inner.starts_with('[') => self.write_list(inner, depth + 1)?,
                truth @ ("true" | "false") => self.written += truth,
                other => self.write_number(other)?,
            }
        }
        self.written.push(']');
        Ok(())
    }

    fn write_number(&mut self, entry: &str) -> Result<(), Error> {
        let number = cell::whole_number(entry.trim_matches('"')).ok_or_else(|| {
            let place = format!("{}:{}", self.name, self.line_of(entry));
            Error::input(format!("{place}: {} is not a whole number, a boolean or a list", cell::quoted(entry)))
        })?;
        self.written += &number.to_string();
        Ok(())
    }

    /// `part` must be a slice of the text.
    fn line_of(&self, part: &str) -> usize {
        self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()].split('\n').count()
    }
}
