//! Calls of declared and built-in functions.

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::tree::{Builtin, Cells, Expr, ExprKind, Operator, Symbols, Way};
use crate::{Span, Value, adjacency, cells};

/// The functions that read text.
pub(super) const TEXT_FUNCTIONS: [&str; 2] = ["cells", "graph6"];

/// "1 argument", "2 arguments".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Parser<'_> {
    /// Parses `(a, b)`.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.expect(Token::OpenRound, "`(`")?;
        self.separated(Token::CloseRound, |parser| {
            if (parser.peek(), parser.peek_at(1)) == (Token::Name, Token::Assign) {
                let help = "give the arguments in order; for an empty list, write `max([0] + x)`";
                return Err(parser.fail_with(parser.span(), "arguments have no names", help));
            }
            parser.entry_or_comprehension(true)
        })
    }

    pub(super) fn call(&mut self, function: usize, name: Span) -> Parsed<ExprKind> {
        let arguments = self.arguments()?;
        let arity = self.rules.functions[function].arity;
        if arguments.len() != arity {
            let message =
                format!("`{}` takes {}, not {}", self.slice(name), counted(arity, "argument"), arguments.len());
            return Err(self.fail(self.since(name), message));
        }
        Ok(ExprKind::Call(function, arguments))
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, name: Span) -> Parsed<ExprKind> {
        if let Builtin::Joins(..) = builtin {
            return self.joins();
        }
        let mut arguments = self.arguments()?;
        match (builtin, arguments.len()) {
            (Builtin::Min | Builtin::Max | Builtin::Gcd | Builtin::Xor | Builtin::Product, 2..) => {
                arguments = vec![self.node(ExprKind::List(arguments), name)?];
            }
            (Builtin::Sum, 2) => {
                let start = arguments.remove(1);
                let sum = self.node(ExprKind::Builtin(builtin, arguments), name)?;
                return Ok(ExprKind::Binary(Operator::Add, Box::new(sum), Box::new(start)));
            }
            (Builtin::Digits, 1) => arguments.push(self.node(ExprKind::Int(10), name)?),
            (Builtin::Grid, 2) => arguments.push(self.node(ExprKind::Int(0), name)?),
            _ => {}
        }
        let parameters = builtin.parameters();
        if arguments.len() != parameters.len() {
            let called = builtin.name();
            let takes = counted(parameters.len(), "argument");
            let message = format!("`{called}` takes {takes}, not {}", arguments.len());
            return Err(self.fail_with(
                self.since(name),
                message,
                format!("write `{called}({})`", parameters.join(", ")),
            ));
        }
        Ok(ExprKind::Builtin(builtin, arguments))
    }

    /// Parses the arguments of `cells` or `graph6`, whose values are worked out here, since no value can be text.
    pub(super) fn typed_value(&mut self, function: &str, name: Span) -> Parsed<Expr> {
        self.advance();
        let (text, place) = self.text_argument(function)?;
        let value = if function == "cells" {
            self.expect(Token::Comma, "`,` and the symbols, as in `cells(\"XO|.X\", \".XO\")`")?;
            let (symbols, symbols_place) = self.text_argument(function)?;
            let is_unfit = |&(at, symbol): &(usize, char)| symbol == cells::ROW_END || symbols[..at].contains(symbol);
            if let Some((_, symbol)) = symbols.char_indices().find(is_unfit) {
                let help = "list each symbol once, in the order of the numbers that they stand for; `|` ends a row";
                return Err(self.fail_with(symbols_place, format!("`{symbol}` cannot stand here"), help));
            }
            let board =
                cells::read(&text, &symbols).map_err(|letter| self.fail(place, cells::stray(letter, &symbols)))?;
            let is_rectangular = cells::is_rectangular(&board);
            self.last_cells = Some((name, Symbols { symbols, is_rectangular }));
            board
        } else {
            adjacency::from_graph6(&text).map_err(|fault| self.fail(place, fault))?
        };
        self.eat(Token::Comma);
        self.expect(Token::CloseRound, "`)`")?;
        if let Some((span, _)) = self.last_cells.as_mut().filter(|(span, _)| *span == name) {
            *span = name.to(self.tokens[self.at - 1].1);
        }
        self.spelt_out(&value, name)
    }

    fn text_argument(&mut self, function: &str) -> Parsed<(String, Span)> {
        match self.quoted().map(str::to_owned) {
            Some(text) => Ok((text, self.advance())),
            None => Err(self.unexpected(&format!("text in quotation marks, which is what `{function}` reads"))),
        }
    }

    /// The literal for a value that holds only numbers.
    fn spelt_out(&mut self, value: &Value, start: Span) -> Parsed<Expr> {
        let kind = match value.as_list() {
            Some(list) => {
                ExprKind::List(list.iter().map(|entry| self.spelt_out(&entry, start)).collect::<Parsed<_>>()?)
            }
            None => ExprKind::Int(value.as_int().unwrap_or_default()),
        };
        self.node(kind, start)
    }

    /// The symbols, if all of `value` is the last call of `cells`.
    pub(super) fn symbols_of(&mut self, value: &Expr) -> Option<Symbols> {
        self.last_cells.take().filter(|(span, _)| *span == value.span).map(|(_, symbols)| symbols)
    }

    fn joins(&mut self) -> Parsed<ExprKind> {
        self.advance();
        let board = self.expression()?;
        self.expect(Token::Comma, "`,` and a value, as in `joins(board, 1, \"down\", \"hex\")`")?;
        let value = self.expression()?;
        let way = self.one_of([("down", Way::Down), ("across", Way::Across)])?;
        let cells = self.one_of([("square", Cells::Square), ("hex", Cells::Hex)])?;
        self.eat(Token::Comma);
        self.expect(Token::CloseRound, "`)`")?;
        Ok(ExprKind::Builtin(Builtin::Joins(way, cells), vec![board, value]))
    }

    /// Parses a comma and one of two quoted words.
    fn one_of<T: Copy>(&mut self, words: [(&str, T); 2]) -> Parsed<T> {
        let wanted = format!("`\"{}\"` or `\"{}\"`", words[0].0, words[1].0);
        self.expect(Token::Comma, &format!("`,` and {wanted}"))?;
        let found = words.iter().find(|(word, _)| self.quoted() == Some(word));
        let (_, meaning) = found.ok_or_else(|| self.unexpected(&wanted))?;
        self.advance();
        Ok(*meaning)
    }

    /// What stands between the quotation marks, if the next token is quoted.
    pub(super) fn quoted(&self) -> Option<&str> {
        let mut inside = self.text_at(0).chars();
        inside.next();
        inside.next_back();
        (self.peek() == Token::Text).then_some(inside.as_str())
    }
}
