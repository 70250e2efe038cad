//! Octal and hexadecimal codes as rules.

use crate::error::Error;

/// The rules for `code`, if it looks like one. A saved folder is tied to this text, so that of a code must not change.
pub(crate) fn rules(code: &str) -> Option<Result<String, Error>> {
    let (first, rest) = code.split_once('.').filter(|(first, rest)| first.len() + rest.len() > 0)?;
    let digits_of = |text: &str| text.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<u32>>>();
    let looks_like_a_number = first.len() <= 1 || first.bytes().all(|digit| digit.is_ascii_digit());
    let (before, after) = digits_of(first).zip(digits_of(rest)).filter(|_| looks_like_a_number)?;
    let digits = match before[..] {
        [] => [vec![0], after].concat(),
        [0 | 4 | 8 | 12] => [before, after].concat(),
        _ => {
            let rule = "taking nothing must split the row, so it starts with `0.`, `4.`, `8.` or `C.`";
            return Some(Err(Error::input(format!("`{code}` is not an octal or hexadecimal code: {rule}"))));
        }
    };
    let [any, clears, shortens, splits, splits_in_three] =
        [7, 1, 2, 4, 8].map(|bits| (0..digits.len()).filter(|&count| digits[count] & bits != 0).collect::<Vec<_>>());
    let (family, in_three, cut) = match splits_in_three[..] {
        [] => ("Octal", "", String::new()),
        _ => (
            "Hexadecimal",
            " With 8, it may leave three.",
            format!(
                "move cut(count in {splits_in_three:?}, left in 1..n - count - 2, middle in 1..n - count - left - 1):
    split n into left, middle, n - count - left - middle

"
            ),
        ),
    };
    Some(Ok(format!(
        "# Take some beans from a row. Digit number `count` of the code says whether that may leave no row (1), one row (2)
# or two (4).{in_three}
game \"{family} game {code}\"
state n: nat = 10

move take(count in {any:?}, left in 0..n - count) if (
        n == count and count in {clears:?}
        or n > count and (left == 0 or left == n - count) and count in {shortens:?}
        or 0 < left < n - count and count in {splits:?}):
    split n into left, n - count - left

{cut}show heaps(n)
"
    )))
}
