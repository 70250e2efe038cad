//! Values that come from a file: `name=@FILE`.

use std::path::Path;

use crate::{Error, Value, text};

/// Reads JSON, or rows of numbers with commas, tabs or spaces between them. A single row or column is a plain list.
///
/// The result is text for [`crate::Setup::set`].
pub fn read_list(path: &Path) -> Result<String, Error> {
    let name = path.display().to_string();
    let text = text::read(&name, text::open(path)?, 16 << 20)?;
    let value = if text.trim_start().starts_with('[') {
        let json = serde_json::from_str(&text).map_err(|error| Error::input(format!("{name}: {error}")))?;
        from_json(&json)
            .map_err(|found| Error::input(format!("{name}: `{found}` is not a whole number, a boolean or a list")))?
    } else {
        from_rows(&name, &text)?
    };
    Ok(value.to_string())
}

fn from_json(json: &serde_json::Value) -> Result<Value, &serde_json::Value> {
    match json {
        serde_json::Value::Array(entries) => entries.iter().map(from_json).collect(),
        _ => json.as_i64().map(Value::Int).or(json.as_bool().map(Value::Bool)).ok_or(json),
    }
}

fn from_rows(name: &str, text: &str) -> Result<Value, Error> {
    let mut rows: Vec<Vec<i64>> = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let words = line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let parse = |word: &str| {
            word.parse().map_err(|_| Error::input(format!("{name}:{number}: `{word}` is not a whole number")))
        };
        rows.push(words.map(parse).collect::<Result<_, _>>()?);
    }
    match rows.len() {
        0 => Err(Error::input(format!("{name} holds no numbers"))),
        len if len == 1 || rows.iter().all(|row| row.len() == 1) => Ok(rows.concat().into()),
        _ => Ok(rows.into()),
    }
}
