//! What one cell of a list file holds.

use crate::error::Error;

/// What programs and people write in place of a number that is missing, in lower case.
const STAND_INS: [&str; 17] = [
    "nan",
    "nat",
    "inf",
    "infinity",
    "na",
    "n/a",
    "n.a",
    "null",
    "nil",
    "none",
    "missing",
    "unknown",
    "undefined",
    "error",
    "tbd",
    "true",
    "false",
];

/// Also reads `3.0` and `1.5E+03`. It refuses `1.000`, which may be a thousand, and `1.23457E+12`, which is how a
/// spreadsheet rounds a long number.
pub(super) fn whole_number(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let text = text.replace('−', "-");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<u32>().ok()?;
    let decimals = fraction.trim_end_matches('0');
    let may_be_thousands = mantissa == text && fraction.len() == 3;
    let may_be_rounded = exponent > 10 && !decimals.is_empty();
    if whole.is_empty() || may_be_thousands || may_be_rounded {
        return None;
    }
    let zeros = exponent.checked_sub(decimals.len().try_into().ok()?)?;
    format!("{whole}{decimals}").parse::<i64>().ok()?.checked_mul(10i64.checked_pow(zeros)?)
}

/// Whether a cell is meant as a value, sound or not, and so cannot belong to a heading: `7`, `'7`, `$5`, `NaN`, `#DIV/0!`
/// or `Err:502`.
pub(super) fn is_meant_as_a_value(cell: &str) -> bool {
    let lower = cell.to_lowercase();
    let bare = lower.trim_matches(|letter: char| !letter.is_alphanumeric());
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?'])
        || bare.split_once(':').is_some_and(|(word, code)| !word.contains(' ') && code.parse::<u16>().is_ok());
    bare.starts_with(char::is_numeric) || STAND_INS.contains(&bare) || is_spreadsheet_error || cell.starts_with('=')
}

/// `text` as a message quotes it.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let visible = text.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter });
    let cut = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{}{cut}`", visible.collect::<String>().trim())
}

/// The error for a cell that holds no whole number.
pub(super) fn refusal(name: &str, line: usize, cell: &str) -> Error {
    Error::input(if cell.is_empty() {
        format!("{name}:{line}: a cell is empty, so a value is missing or it is unclear which belongs where")
    } else {
        format!("{name}:{line}: {} is not a plain whole number of 64 bits, such as 1500", quoted(cell))
    })
}
