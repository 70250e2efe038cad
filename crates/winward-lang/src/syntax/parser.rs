//! The parser's cursor over the tokens, its error reports and its limits.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use winward_core::{Budget, Limit};

use super::habits;
use super::lexer::{self, Token};
use super::scope::Scope;
use crate::tree::{Expr, ExprKind, Symbols};
use crate::{Diagnostic, Rules, Source, Span};

/// How deep brackets and blocks may nest.
const MAX_NESTING: usize = 100;

/// How deep an expression's tree may be, with the functions that it calls.
const MAX_DEPTH: usize = 400;

/// An error that is already among the parser's diagnostics.
pub(super) struct Reported;

pub(super) type Parsed<T> = Result<T, Reported>;

pub(super) struct Parser<'a> {
    source: &'a Arc<Source>,
    pub(super) tokens: Vec<(Token, Span)>,
    pub(super) at: usize,
    nesting: usize,
    pub(super) rules: Cow<'a, Rules>,
    pub(super) scope: Scope,
    pub(super) move_names: HashSet<&'a str>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Whether `stuck` may be read.
    pub(super) in_ending: bool,
    /// Whether `[1..3]` is allowed, as it is in a table's ranges.
    pub(super) in_setting: bool,
    /// The place and the symbols of the last call of `cells`.
    pub(super) last_cells: Option<(Span, Symbols)>,
    budget: &'a Budget,
    tokens_taken: u64,
    /// Once this is set, the parser sees no more tokens, and what it has made or reported means nothing.
    pub(super) stopped_by: Option<Limit>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(rules: Cow<'a, Rules>, source: &'a Arc<Source>, is_formula: bool, budget: &'a Budget) -> Self {
        let mut diagnostics = Vec::new();
        let tokens = lexer::tokens(source, is_formula, &mut diagnostics);
        let scope = Scope::of(&rules);
        Self {
            source,
            tokens,
            at: 0,
            nesting: 0,
            rules,
            scope,
            move_names: HashSet::new(),
            diagnostics,
            in_ending: false,
            in_setting: false,
            last_cells: None,
            budget,
            tokens_taken: 0,
            stopped_by: None,
        }
    }

    pub(super) fn peek(&self) -> Token {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, ahead: usize) -> Token {
        self.entry(ahead).0
    }

    fn entry(&self, ahead: usize) -> (Token, Span) {
        let end = self.tokens.len() - 1;
        self.tokens[if self.stopped_by.is_some() { end } else { end.min(self.at + ahead) }]
    }

    pub(super) fn span(&self) -> Span {
        self.entry(0).1
    }

    /// The text of the token `ahead` of the next one.
    pub(super) fn text_at(&self, ahead: usize) -> &'a str {
        self.source.slice(self.entry(ahead).1)
    }

    pub(super) fn slice(&self, span: Span) -> &'a str {
        self.source.slice(span)
    }

    /// From `start` to the last token that was taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    pub(super) fn advance(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        self.tokens_taken += 1;
        self.stopped_by = self.stopped_by.or(self.budget.check_at(self.tokens_taken).err());
        span
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.text_at(0) == word && self.eat(Token::Name)
    }

    pub(super) fn expect(&mut self, token: Token, what: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(what)) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    pub(super) fn name(&mut self, what: &str) -> Parsed<(&'a str, Span)> {
        let text = self.text_at(0);
        match self.peek() {
            Token::Name => Ok((text, self.advance())),
            Token::Foreign | Token::Indent | Token::Dedent => Err(self.unexpected(what)),
            _ if text.starts_with(char::is_alphabetic) => {
                Err(self.fail_with(self.span(), format!("`{text}` is a reserved word"), "choose another name"))
            }
            _ => Err(self.unexpected(what)),
        }
    }

    /// Parses entries with commas between them, up to and including `close`.
    pub(super) fn separated<T>(&mut self, close: Token, entry: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut entries = Vec::new();
        while !self.eat(close) {
            entries.push(entry(self)?);
            if self.peek() != close {
                self.expect(Token::Comma, if close == Token::CloseRound { "`,` or `)`" } else { "`,` or `]`" })?;
            }
        }
        Ok(entries)
    }

    /// How far ahead the `for` of a comprehension is, if the entry that starts here has one.
    pub(super) fn distance_to_for(&self) -> Option<usize> {
        let mut open = 0;
        for (ahead, (token, _)) in self.tokens[self.at..].iter().enumerate() {
            match token {
                Token::OpenRound | Token::OpenSquare => open += 1,
                Token::For if open == 0 => return Some(ahead),
                Token::CloseRound | Token::CloseSquare if open > 0 => open -= 1,
                Token::Comma if open > 0 => {}
                Token::CloseRound | Token::CloseSquare | Token::Comma | Token::Newline => break,
                _ => {}
            }
        }
        None
    }

    /// Skips the rest of the line and any block under it.
    pub(super) fn recover(&mut self) {
        let mut depth = 0;
        loop {
            let token = self.peek();
            match token {
                Token::End => return,
                Token::Dedent if depth == 0 => return,
                Token::Indent => depth += 1,
                Token::Dedent => depth -= 1,
                _ => {}
            }
            self.advance();
            let continues = matches!(self.peek(), Token::Indent | Token::Elif | Token::Else);
            if depth == 0 && matches!(token, Token::Newline | Token::Dedent) && !continues {
                return;
            }
        }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_deep(self.span(), MAX_NESTING));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// An expression that runs from `start` to the last token that was taken.
    pub(super) fn node(&mut self, kind: ExprKind, start: Span) -> Parsed<Expr> {
        let inside = kind.children().iter().map(|child| usize::from(child.depth)).max().unwrap_or(0);
        let depth = match &kind {
            ExprKind::Call(function, _) => 1 + inside.max(self.rules.functions[*function].body.depth.into()),
            ExprKind::Comprehension(inner) => inside + 2 * inner.clauses.len(),
            _ => 1 + inside,
        };
        if depth > MAX_DEPTH {
            return Err(self.too_deep(start, MAX_DEPTH));
        }
        Ok(Expr { kind, span: self.since(start), depth: depth as u16 })
    }

    /// Each choice or clause is a loop inside the one before, so their number is a depth too.
    pub(super) fn limit_loops(&mut self, count: usize, span: Span) -> Parsed<()> {
        if count > MAX_NESTING { Err(self.too_deep(span, MAX_NESTING)) } else { Ok(()) }
    }

    fn too_deep(&mut self, span: Span, limit: usize) -> Reported {
        let message = format!("this is nested more than {limit} deep");
        self.fail_with(span, message, "name a part of it with `let`, or use a list with `sum`, `any` or `all`")
    }

    pub(super) fn fail(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.diagnostics.push(Diagnostic::new(message).at(self.source, span));
        Reported
    }

    pub(super) fn fail_with(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Reported {
        self.diagnostics.push(Diagnostic::new(message).at(self.source, span).with_help(help));
        Reported
    }

    /// Reports that the next token is not `what`.
    pub(super) fn unexpected(&mut self, what: &str) -> Reported {
        let (token, span) = self.entry(0);
        let text = self.text_at(0);
        let found = match token {
            Token::Newline | Token::Dedent => "the end of the line".to_owned(),
            Token::End => "the end of the text".to_owned(),
            Token::Indent => "an indented line".to_owned(),
            _ if text.starts_with(char::is_control) => format!("the character {}", text.escape_unicode()),
            _ => format!("`{}`", text.chars().take(40).collect::<String>()),
        };
        match habits::misplaced(token, text) {
            Some(help) if token == Token::Foreign => self.fail_with(span, format!("the language has no {found}"), help),
            Some(help) => self.fail_with(span, format!("expected {what}, found {found}"), help),
            None => self.fail(span, format!("expected {what}, found {found}")),
        }
    }
}
