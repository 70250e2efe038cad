//! Advice for what people write from habit, mostly Python's.

use super::lexer::Token;
use crate::tree::Comparison;

/// What to write in place of a token that does not belong.
pub(super) fn misplaced(token: Token, text: &str) -> Option<&'static str> {
    Some(match (token, text) {
        (Token::Foreign, "/") => "all numbers are whole: write `//` to divide and round down",
        (Token::Foreign, "/=") => "all numbers are whole: write `//=` to divide and round down",
        (Token::Foreign, "&&") => "write `and`",
        (Token::Foreign, "||") => "write `or`",
        (Token::Foreign, "!" | "~") => "write `not`",
        (Token::Foreign, "..." | "…") => "a range has two dots, as in `1..3`",
        (Token::Foreign, "=<") => "write `<=`",
        (Token::Foreign, "=>") => "write `>=`",
        (Token::Foreign, "===") => "write `==`",
        (Token::Foreign, "<>") => "write `!=`",
        (Token::Foreign, "{" | "}") => "write a list, as in `[1, 2, 3]`; a block is indented after a `:`",
        (Token::Foreign, ".") => "lists have no methods: write `x += [v]` to append, or `count(v == 1 for v in x)`",
        (Token::Foreign, _) if text.starts_with(['"', '“', '”', '„']) => {
            "close the quotation marks on the same line"
        }
        (Token::Assign, _) => "to compare two values, write `==`",
        (Token::Compare(Comparison::Equal), _) => "to give a value, write a single `=`",
        (Token::Comma, _) => "the language has no tuples: write a list, as in `[a, b]`",
        (Token::Indent, _) => "only a block is indented, and the line before a block ends in `:`",
        (Token::Name, "is") => "write `==`",
        (Token::Name, "mod") => "write `%`",
        (Token::Name, "then") => "write `:` after the condition",
        (Token::Name, "to") => "write a range with two dots, as in `1..3`",
        _ => return None,
    })
}

/// What to write in place of a name that the language lacks.
pub(super) fn unknown_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" => "write `true`",
        "False" => "write `false`",
        "None" => "there is no empty value: use a number such as 0",
        "range" => "write `a..b`, which includes `b`: `range(n)` is `0..n - 1`, and `range(1, n + 1)` is `1..n`",
        "enumerate" | "zip" => "write `for i in indices(x)` and read `x[i]`",
        "int" => "to turn a condition into a number, write `1 if c else 0`",
        "bool" => "to turn a number into a condition, write `n != 0`",
        "set" => "`unique(x)` is a list without its repeats",
        "list" | "tuple" => "write a comprehension, as in `[x for x in 1..3]`",
        "pow" => "write `a ** b`",
        "sqrt" | "math" => "`isqrt(n)` is the square root, rounded down",
        "floor" | "ceil" | "round" | "divmod" => "`a // b` rounds down, `(a + b - 1) // b` rounds up",
        "combinations" => "write `subsets(list, size)`",
        "map" | "filter" | "lambda" => "write a comprehension, as in `[f(x) for x in xs if x > 0]`",
        "return" => {
            "a function is one expression, as in `def f(x) = x + 1`; a move changes the state and returns nothing"
        }
        "break" | "continue" => "put the rest of the loop under an `if`, or use `while`",
        "print" => "rules print nothing; `--after` shows the position after some moves",
        "player" | "turn" => "the player to move is `mover`",
        "opponent" => "the opponent is `other`",
        _ => return None,
    })
}
