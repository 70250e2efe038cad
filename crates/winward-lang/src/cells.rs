//! Boards as people type them, such as `XO|.X`.

use crate::Value;

/// Ends a row.
pub(crate) const ROW_END: char = '|';

/// For each character of `text`, its place in `symbols`: a list, or a grid if the text ends any row. The error is a
/// character that is no symbol.
pub(crate) fn read(text: &str, symbols: &str) -> Result<Value, char> {
    let place = |letter: char| symbols.chars().position(|symbol| symbol == letter).map(|at| at as i64).ok_or(letter);
    let row = |row: &str| row.chars().map(place).collect::<Result<Value, char>>();
    if text.contains(ROW_END) { text.split_terminator(ROW_END).map(row).collect() } else { row(text) }
}

/// What to say of a character that [`read`] has refused.
pub(crate) fn stray(letter: char, symbols: &str) -> String {
    format!("`{}` is not one of the symbols `{symbols}`", letter.escape_debug())
}

/// Whether the rows of `board`, if it has any, are equally long.
pub(crate) fn is_rectangular(board: &Value) -> bool {
    let Some(rows) = board.as_list() else { return true };
    rows.get(0).is_none_or(|first| rows.iter().all(|row| row.has_shape_of(&first)))
}
