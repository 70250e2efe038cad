//! Values that come from a file: `name=@FILE`.

use std::path::Path;

use winward_lang::Value;

use crate::error::Error;
use crate::text;

const MOST_ENTRIES: usize = 2_000_000;

/// Reads JSON, or rows of numbers with commas, semicolons, tabs or spaces between them, below any title or heading.
/// A single row or column is a plain list.
///
/// The result is text for [`crate::Setup::set`].
pub fn read_list(path: &Path) -> Result<String, Error> {
    let name = path.display().to_string();
    let text = text::read(&name, text::open(path)?, 16 << 20)?.replace("\r\n", "\n").replace('\r', "\n");
    // Remarks are blanked, not dropped, so that lines keep their numbers.
    let is_remark = |line: &str| ["# ", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark));
    let text = text.lines().map(|line| if is_remark(line) { "" } else { line }).collect::<Vec<_>>().join("\n");
    if text.split([',', ';', '|', '\t', ' ', '\n']).filter(|cell| !cell.is_empty()).count() > MOST_ENTRIES {
        return Err(Error::input(format!("{name} has more than the limit of {MOST_ENTRIES} entries")));
    }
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
        serde_json::Value::Bool(truth) => Ok(Value::Bool(*truth)),
        _ => whole_number(json.to_string().trim_matches('"')).map(Value::Int).ok_or(json),
    }
}

/// Also reads `3.0` and `1.5E+03`. It refuses `1.000`, which may be a thousand, and `1.23457E+12`, which is how a
/// spreadsheet rounds a long number.
fn whole_number(text: &str) -> Option<i64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<u32>().ok()?;
    let digits = fraction.trim_end_matches('0');
    let is_doubtful =
        if exponent == 0 { fraction.len() == 3 && mantissa == text } else { exponent > 10 && !digits.is_empty() };
    let scale = 10i64.checked_pow(exponent.checked_sub(digits.len().try_into().ok()?)?)?;
    format!("{whole}{digits}").parse::<i64>().ok().filter(|_| !is_doubtful && !whole.is_empty())?.checked_mul(scale)
}

/// Whether a cell is meant as a number, or is what programs write in place of a missing one.
fn is_datum(cell: &str) -> bool {
    let cell = cell.trim_start_matches(['-', '+', '.']).to_lowercase();
    cell.starts_with(char::is_numeric)
        || cell.starts_with('#') && cell.ends_with(['!', '?'])
        || ["nan", "inf", "infinity", "∞", "na", "n/a", "#n/a", "null", "none", "?"].contains(&&*cell)
}

/// The cells of a line. Where any mark divides them, spaces do not.
fn cells(line: &str) -> Vec<String> {
    let mark = ['\t', ';', '|', ','].into_iter().find(|&mark| line.contains(mark));
    let mut is_quoted = false;
    let divides = |letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && mark.map_or(letter.is_whitespace(), |mark| letter == mark)
    };
    let bare = |cell: &str| cell.trim().trim_matches(['"', '“', '”']).trim().replace('−', "-");
    let mut cells: Vec<String> =
        line.split(divides).filter(|cell| mark.is_some() || !cell.is_empty()).map(bare).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn from_rows(name: &str, text: &str) -> Result<Value, Error> {
    let mut rows = Vec::<Vec<i64>>::new();
    for (cells, number) in text.lines().map(cells).zip(1..).filter(|(cells, _)| !cells.is_empty()) {
        // A title or a heading comes first.
        if rows.is_empty() && !cells.iter().any(|cell| is_datum(cell)) {
            continue;
        }
        let refusal = |cell: &String| match cell.is_empty() {
            true => {
                Error::input(format!("{name}:{number}: a cell is empty, so it is unclear which number belongs where"))
            }
            false => Error::input(format!(
                "{name}:{number}: `{}` is not a plain whole number of 64 bits, such as 1500",
                cell.escape_debug()
            )),
        };
        rows.push(cells.iter().map(|cell| whole_number(cell).ok_or_else(|| refusal(cell))).collect::<Result<_, _>>()?);
    }
    match rows.len() {
        0 => Err(Error::input(format!("{name} holds no numbers"))),
        len if len == 1 || rows.iter().all(|row| row.len() == 1) => Ok(rows.concat().into()),
        _ => Ok(rows.into()),
    }
}

#[cfg(test)]
mod tests {
    fn read(bytes: &[u8]) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        super::read_list(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn files_as_people_save_them_give_the_same_list() {
        let wide: Vec<u8> = "\u{feff}0\t1\r\n2\t-3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for text in [
            "[[0, 1], [2, -3]]",
            "0 1\n 2   −3",
            "Edges\rfrom;to\r\r\"0\";\"1\";\r;;\r2; -3",
            "\u{feff}0,1\n2,-3\n\n",
            "```\n// 2 edges\n[[\"0\", 1.0], [2, -3]]\n```",
            "# 2 edges\n0.00,1E+00\n0.2e1,-3.0",
        ] {
            assert_eq!(read(text.as_bytes()).as_deref(), Ok("[[0, 1], [2, -3]]"), "{text}");
        }
        assert_eq!(read(&wide).as_deref(), Ok("[[0, 1], [2, -3]]"));
    }

    #[test]
    fn what_is_ambiguous_is_refused() {
        for (text, words) in [
            ("1,,2", ":1: a cell is empty"),
            ("1;2,5", "`2,5` is not"),
            ("1\nx\n", ":2: `x` is not"),
            ("piles\n", "no numbers"),
            ("piles\nNaN\n4", ":2: `NaN` is not"),
            ("piles\n#DIV/0!\n4", ":2: `#DIV/0!` is not"),
            ("piles\n３\n4", ":2: `３` is not"),
            ("1.000", "`1.000` is not"),
            ("\"1,500\"", "`1,500` is not"),
            (&"7\n".repeat(super::MOST_ENTRIES + 1), "more than the limit"),
            ("1.5", "`1.5` is not"),
            ("1.23457E+12", "`1.23457E+12` is not"),
            ("1e19", "`1e19` is not"),
        ] {
            assert!(read(text.as_bytes()).unwrap_err().contains(words), "{text}");
        }
    }
}
