//! Octal codes as rules.

use crate::error::Error;

/// The rules for `code`, if it looks like an octal code.
pub(crate) fn rules(code: &str) -> Option<Result<String, Error>> {
    let (first, rest) = code.split_once('.').filter(|(first, rest)| first.len() + rest.len() > 0)?;
    if !first.chars().chain(rest.chars()).all(|symbol| symbol.is_ascii_digit()) {
        return None;
    }
    if !matches!(first, "" | "0" | "4") || rest.contains(['8', '9']) {
        return Some(Err(Error::input(format!(
            "`{code}` is not an octal code: it starts with `0.` or `4.`, and its digits run from 0 to 7"
        ))));
    }
    let digits: Vec<u8> =
        [if first == "4" { 4 } else { 0 }].into_iter().chain(rest.bytes().map(|digit| digit - b'0')).collect();
    let [any, clears, shortens, splits] =
        [7, 1, 2, 4].map(|bits| (0..digits.len()).filter(|&count| digits[count] & bits != 0).collect::<Vec<_>>());
    Some(Ok(format!(
        "# Take some beans from a row. Digit number `count` of the code says whether that may leave no row (1), one row (2)
# or two (4).
game \"Octal game {code}\"
state n: nat = 10

move take(count in {any:?}, left in 0..n - count) if (
        n == count and count in {clears:?}
        or n > count and (left == 0 or left == n - count) and count in {shortens:?}
        or 0 < left < n - count and count in {splits:?}):
    split n into left, n - count - left

show heaps(n)
"
    )))
}
