//! Text to tokens, with line ends and indentation made into tokens of their own.
//!
//! Indentation works as in Python, from a stack of the open blocks' indents: a longer one gives [`Token::Indent`], and
//! going back to an earlier one gives a [`Token::Dedent`] for each block that it closes. Lines inside brackets run on.
//! Lexing is one pass, and always yields tokens: what is wrong becomes a diagnostic or a [`Token::Foreign`].

use std::sync::Arc;

use logos::Logos;

use crate::tree::{Comparison, Operator};
use crate::{Diagnostic, Report, Source, Span};

/// The words that open a declaration. They are special only there.
pub(super) const DECLARATION_WORDS: [&str; 14] = [
    "game", "players", "param", "let", "state", "require", "def", "move", "draw", "misere", "symmetry", "parts",
    "strategy", "show",
];

/// Word processors turn spaces, minus signs and quotes into look-alikes, which mean the same here.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\f\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
#[logos(skip r"\\\n")]
pub(super) enum Token {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Name,
    #[regex(r"[0-9][0-9_]*([eE][0-9]+)?|0[xX][0-9a-fA-F_]+|0[bB][01_]+")]
    Number,
    #[regex(r"[0-9][0-9_]*\.[0-9]+([eE][0-9]+)?")]
    Decimal,
    #[regex(r#"["“”„][^"“”\n]*["“”]|['‘’][^'‘’\n]*['‘’]"#)]
    Text,

    #[token("and")]
    And,
    #[token("or")]
    Or,
    #[token("not")]
    Not,
    #[token("in")]
    In,
    #[token("if")]
    If,
    #[token("elif")]
    Elif,
    #[token("else")]
    Else,
    #[token("for")]
    For,
    #[token("while")]
    While,
    #[token("let")]
    Let,
    #[token("true")]
    True,
    #[token("false")]
    False,
    #[token("mover")]
    Mover,
    #[token("other")]
    Other,
    #[token("first")]
    First,
    #[token("second")]
    Second,
    #[token("stuck")]
    Stuck,
    #[token("endless")]
    Endless,
    #[token("again")]
    Again,
    #[token("split")]
    Split,

    #[regex(r"\+|[-−–]|[*×]|//|%|\*\*|&|\||\^|<<|>>", |lexer| operator(lexer.slice()))]
    Operator(Operator),
    #[regex(r"(\+|[-−–]|[*×]|//|%|\*\*|&|\||\^|<<|>>)=", |lexer| operator(lexer.slice().trim_end_matches('=')))]
    Update(Operator),
    #[token("==", |_| Comparison::Equal)]
    #[regex("!=|≠", |_| Comparison::NotEqual)]
    #[token("<", |_| Comparison::Less)]
    #[regex("<=|≤", |_| Comparison::AtMost)]
    #[token(">", |_| Comparison::Greater)]
    #[regex(">=|≥", |_| Comparison::AtLeast)]
    Compare(Comparison),
    #[token("=")]
    Assign,
    #[token("..")]
    DotDot,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(";")]
    Semicolon,
    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("\n")]
    Newline,

    /// Anything that the language lacks. The parser reports it, with advice where it is a habit from elsewhere.
    #[regex(r"&&|\|\||\.\.\.|/=|=<|=>|===|<>")]
    Foreign,
    Indent,
    Dedent,
    End,
}

fn operator(symbol: &str) -> Operator {
    match symbol {
        "+" => Operator::Add,
        "*" | "×" => Operator::Multiply,
        "//" => Operator::Divide,
        "%" => Operator::Remainder,
        "**" => Operator::Power,
        "&" => Operator::BitAnd,
        "|" => Operator::BitOr,
        "^" => Operator::BitXor,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        _ => Operator::Subtract,
    }
}

/// The tokens of `source`, ending in [`Token::End`]. A formula has no lines, so its line ends are dropped.
pub(super) fn tokens(source: &Arc<Source>, is_formula: bool, diagnostics: &mut Vec<Diagnostic>) -> Vec<(Token, Span)> {
    let text = source.text();
    let span = |start: usize, end: usize| Span { start: start as u32 + source.offset, end: end as u32 + source.offset };
    let mut lines = Lines { source, diagnostics, tokens: Vec::new(), indents: Vec::new(), open: Vec::new() };
    // Where the line starts, until its first token is met. So blank lines and comments do not count as lines.
    let mut line_start = Some(0);
    for (token, range) in Token::lexer(text).spanned() {
        let token = token.unwrap_or(Token::Foreign);
        let end = text.ceil_char_boundary(range.end);
        if token == Token::Newline {
            line_start = Some(end);
            continue;
        }
        let here = span(range.start, end);
        if let Some(start) = line_start.take().filter(|_| !is_formula) {
            lines.start_line(&text[start..range.start], &text[range.start..], here);
        }
        match token {
            Token::OpenRound | Token::OpenSquare => lines.open.push(here),
            Token::CloseRound | Token::CloseSquare => {
                lines.open.pop();
            }
            _ => {}
        }
        lines.tokens.push((token, here));
    }
    lines.close_brackets();
    if !is_formula {
        lines.end_line();
    }
    let end = lines.after_last_token();
    lines.tokens.extend(lines.indents.iter().skip(1).map(|_| (Token::Dedent, end)));
    lines.tokens.push((Token::End, end));
    lines.tokens
}

/// The tokens so far, and the blocks and brackets that they leave open.
struct Lines<'a> {
    source: &'a Arc<Source>,
    diagnostics: &'a mut Vec<Diagnostic>,
    tokens: Vec<(Token, Span)>,
    /// The indentation of each open block. The first line sets the outermost, so a pasted file may be indented whole.
    indents: Vec<String>,
    /// The brackets that are open.
    open: Vec<Span>,
}

impl Lines<'_> {
    /// Ends the line before, and opens or closes blocks for one that has `indent`, then `rest`, and the token `first`.
    fn start_line(&mut self, indent: &str, rest: &str, first: Span) {
        if !self.open.is_empty() {
            if !(indent.is_empty() && opens_declaration(rest)) {
                return;
            }
            self.close_brackets();
        }
        self.end_line();
        // Spaces of no width are dropped, and all other kinds count as plain ones.
        let visible = indent.chars().filter(|&c| c != '\u{200b}' && c != '\u{feff}');
        let indent: String = visible.map(|c| if c == '\t' { c } else { ' ' }).collect();
        let Some(current) = self.indents.last() else { return self.indents.push(indent) };
        if indent.len() > current.len() && indent.starts_with(current) {
            self.indents.push(indent);
            return self.tokens.push((Token::Indent, first));
        }
        let mixed = !current.starts_with(&indent);
        match self.indents.iter().position(|open| *open == indent) {
            Some(level) => {
                self.tokens.extend(self.indents.drain(level + 1..).map(|_| (Token::Dedent, first)));
            }
            // The first line was indented by accident.
            None if self.indents.len() == 1 && !mixed => self.indents[0] = indent,
            None if mixed => self.report(first, "this line mixes tabs and spaces differently from the one above"),
            None => self.report(first, "this line's indentation matches none of the blocks above it"),
        }
    }

    fn end_line(&mut self) {
        if !self.tokens.is_empty() {
            self.tokens.push((Token::Newline, self.after_last_token()));
        }
    }

    /// Reports the innermost open bracket, if there is one, and forgets them all.
    fn close_brackets(&mut self) {
        if let Some(&bracket) = self.open.last() {
            self.report(bracket, &format!("this `{}` is never closed", self.source.slice(bracket)));
        }
        self.open.clear();
    }

    fn after_last_token(&self) -> Span {
        let end = self.tokens.last().map_or(self.source.offset, |(_, span)| span.end);
        Span { start: end, end }
    }

    fn report(&mut self, span: Span, message: &str) {
        if self.diagnostics.len() < Report::MOST {
            self.diagnostics.push(Diagnostic::new(message).at(self.source, span));
        }
    }
}

/// Whether a line starts like `move take`, which no expression can: a sign that a bracket above was left open.
fn opens_declaration(line: &str) -> bool {
    let mut lexer = Token::lexer(line);
    lexer.next().is_some() && DECLARATION_WORDS.contains(&lexer.slice()) && lexer.next() == Some(Ok(Token::Name))
}
