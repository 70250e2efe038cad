//! Text to tree. A name is declared before its use, so one pass both parses and resolves names.

mod call;
mod declaration;
mod expression;
mod habits;
mod highlight;
mod lexer;
mod parser;
mod scope;
mod statement;
mod strategy;

use std::borrow::Cow;
use std::sync::Arc;

pub use self::highlight::{highlight, without_comments};
use self::lexer::Token;
use self::parser::{Parsed, Parser};
use crate::tree::{Expr, ExprKind};
use crate::{Diagnostic, Report, Rules, Source};

/// Parses as much as can be parsed. A declaration with an error is left out of the rules.
pub(crate) fn rules(source: Arc<Source>) -> (Rules, Vec<Diagnostic>) {
    let mut parser = Parser::new(Cow::Owned(Rules::blank(Arc::clone(&source))), &source, false);
    parser.declarations();
    (parser.rules.into_owned(), parser.diagnostics)
}

/// Parses one expression in the scope of `rules`. A setting may also be a list without its outer brackets.
pub(crate) fn formula(rules: &Rules, source: &Arc<Source>, is_setting: bool) -> Result<Expr, Report> {
    let mut parser = Parser::new(Cow::Borrowed(rules), source, true);
    parser.in_setting = is_setting;
    let parsed = whole_formula(&mut parser, is_setting);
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
