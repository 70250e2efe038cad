//! Values that are written out in full, such as `[[0, 1], [1, 2]]`.
//!
//! A list from a file can have millions of entries. Read straight into a value, it takes a sixth of the memory that its
//! tokens and its tree would.

use logos::Logos;
use winward_core::{Budget, Limit};

use super::lexer::Token;
use crate::Value;
use crate::tree::{Operator, Type};

/// The value of `text`, if it is one list of plain decimal numbers, booleans and such lists, and nothing else. Whatever is
/// not, or is wrong, is left to the parser.
pub(crate) fn list(text: &str, budget: &Budget) -> Result<Option<Value>, Limit> {
    let mut lexer = Token::lexer(text);
    let mut lease = budget.lease(0)?;
    // The entries so far of each list that is open, the outermost first.
    let mut open: Vec<Vec<Value>> = Vec::new();
    let mut follows_an_entry = false;
    for step in 0.. {
        budget.check_at(step)?;
        let Some(Ok(token)) = lexer.next() else { break };
        let entry = match (token, follows_an_entry) {
            (Token::Comma, true) => None,
            (Token::OpenSquare, false) if open.len() < Type::MAX_DEPTH.into() => {
                open.push(Vec::new());
                None
            }
            (Token::CloseSquare, _) if let Some(mut entries) = open.pop() => {
                entries.shrink_to_fit();
                Some(Value::List(entries.into()))
            }
            (Token::True, false) => Some(true.into()),
            (Token::False, false) => Some(false.into()),
            (Token::Number, false) if let Ok(number) = lexer.slice().parse::<i64>() => Some(number.into()),
            (Token::Operator(Operator::Subtract), false) => match (lexer.next(), lexer.slice().parse::<i64>()) {
                (Some(Ok(Token::Number)), Ok(size)) => Some((-size).into()),
                _ => break,
            },
            _ => break,
        };
        follows_an_entry = entry.is_some();
        let Some(entry) = entry else { continue };
        // The entries of a list are paid for already.
        let slots = if entry.as_list().is_some() { 5 } else { 1 };
        lease.resize(lease.bytes() + slots * size_of::<Value>())?;
        match open.last_mut() {
            Some(entries) => entries.push(entry),
            None => return Ok((entry.as_list().is_some() && lexer.next().is_none()).then_some(entry)),
        }
    }
    Ok(None)
}

/// The codes of `graph6("…", "…")`, if `text` is that with two codes or more.
pub(crate) fn graph6_codes(text: &str) -> Option<Vec<&str>> {
    let list = text.strip_prefix("graph6(")?.strip_suffix(')')?;
    // No code has a comma or a quotation mark.
    let codes = list.split(',').map(|code| code.trim().strip_prefix('"')?.strip_suffix('"'));
    codes.collect::<Option<Vec<_>>>().filter(|codes| codes.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        list(text, &Budget::unlimited()).unwrap().map(|value| value.to_string())
    }

    #[test]
    fn plain_lists_are_read_and_all_else_is_left_to_the_parser() {
        assert_eq!(read("[ [0,-1], [], [true, false,] ]").as_deref(), Some("[[0, -1], [], [true, false]]"));
        let others = ["", "3", "1, 2", "[1 2]", "[1 - 2]", "[,]", "[1", "[1]]", "[1] * 2", "[1e3]", "[-x]", "[1..3]"];
        for text in others.into_iter().chain(["[9223372036854775808]", "[-2**2]", "[[1][0]]"]) {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn entries_count_against_the_memory() {
        let text = format!("[{}]", "7, ".repeat(1000));
        assert_eq!(list(&text, &Budget::unlimited().with_memory(10_000)), Err(Limit::Memory));
    }
}
