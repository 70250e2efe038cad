//! Text to tree. A name is declared before its use, so one pass both parses and resolves names.

mod call;
mod declaration;
mod expression;
mod habits;
mod highlight;
mod lexer;
pub(crate) mod literal;
mod parser;
mod points;
mod scope;
mod statement;
mod strategy;

use std::borrow::Cow;
use std::sync::Arc;

use logos::Logos;
use winward_core::{Budget, Limit};

pub use self::highlight::{highlight, without_comments};
use self::lexer::Token;
use self::parser::{Parsed, Parser};
use crate::tree::{Expr, ExprKind};
use crate::{Diagnostic, Error, Report, Rules, Source, Span};

/// About the most memory that reading `text` takes: a copy of it, its tokens, and a node for each that is no punctuation.
pub(crate) fn bytes_to_parse(text: &str, budget: &Budget) -> Result<usize, Limit> {
    /// With its share of a box or of a growing list, and of the checker's tables.
    const NODE_BYTES: usize = 2 * size_of::<Expr>();
    let mut bytes = 2 * text.len();
    for (token, step) in Token::lexer(text).zip(0..) {
        budget.check_at(step)?;
        let is_punctuation =
            matches!(token, Ok(Token::Comma | Token::CloseRound | Token::CloseSquare | Token::Newline));
        bytes += size_of::<(Token, Span)>() + if is_punctuation { 0 } else { NODE_BYTES };
    }
    Ok(bytes)
}

/// Parses as much as can be parsed. A declaration with an error is left out of the rules.
pub(crate) fn rules(source: Arc<Source>, budget: &Budget) -> Result<(Rules, Vec<Diagnostic>), Limit> {
    let mut parser = Parser::new(Cow::Owned(Rules::blank(Arc::clone(&source))), &source, false, budget);
    parser.declarations();
    parser.stopped_by.map_or(Ok((parser.rules.into_owned(), parser.diagnostics)), Err)
}

/// Parses one expression in the scope of `rules`. A setting may also be a list without its outer brackets.
pub(crate) fn formula(rules: &Rules, source: &Arc<Source>, is_setting: bool, budget: &Budget) -> Result<Expr, Error> {
    let mut parser = Parser::new(Cow::Borrowed(rules), source, true, budget);
    parser.in_setting = is_setting;
    let parsed = whole_formula(&mut parser, is_setting);
    if let Some(limit) = parser.stopped_by {
        return Err(limit.into());
    }
    Report::unless_empty(parser.diagnostics)?;
    parsed.map_err(|parser::Reported| Diagnostic::new(format!("cannot read {}", source.name())).into())
}

fn whole_formula(parser: &mut Parser<'_>, is_setting: bool) -> Parsed<Expr> {
    let mut expr = parser.expression()?;
    if is_setting && parser.peek() == Token::Comma {
        let start = expr.span;
        let mut items = vec![expr];
        while parser.eat(Token::Comma) && parser.peek() != Token::End {
            items.push(parser.expression()?);
        }
        expr = parser.node(ExprKind::List(items), start)?;
    }
    parser.expect(Token::End, "the end of the expression")?;
    Ok(expr)
}
