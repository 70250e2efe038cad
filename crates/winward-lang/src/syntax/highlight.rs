//! Rules text as it is shown: coloured in an editor, or quoted in a sentence.

use logos::Logos;

use super::lexer::{DECLARATION_WORDS, Token};

/// Cuts `text` into pieces that together are the whole of it, each a `keyword`, `number`, `text`, `comment` or `plain`.
pub fn highlight(text: &str) -> Vec<(&'static str, &str)> {
    let mut pieces = Vec::new();
    let mut done = 0;
    let between = |gap| (if str::contains(gap, '#') { "comment" } else { "plain" }, gap);
    for (token, span) in Token::lexer(text).spanned() {
        let Some(word) = text.get(span.clone()).filter(|_| span.start >= done) else { continue };
        let opens_a_line = text[..span.start].chars().next_back().is_none_or(|before| before == '\n');
        let follows_a_word = text[..span.start].trim_end_matches(' ').ends_with(char::is_alphanumeric);
        let kind = match token {
            Ok(Token::Name) if word == "gains" && follows_a_word => "keyword",
            Ok(Token::Number) => "number",
            Ok(Token::Text) => "text",
            Ok(Token::Name) if word != "wins" && !(opens_a_line && DECLARATION_WORDS.contains(&word)) => "plain",
            Ok(_) if word.starts_with(|first: char| first.is_ascii_alphabetic()) => "keyword",
            _ => between(word).0,
        };
        pieces.extend([between(&text[done..span.start]), (kind, word)]);
        done = span.end;
    }
    pieces.push(between(&text[done..]));
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

/// An expression on one line and without its comments, fit to be quoted in a sentence.
pub fn without_comments(text: &str) -> String {
    if !text.contains(['#', '\n', '\r']) {
        return text.to_owned();
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut line = String::new();
    let mut done = 0;
    for (_, span) in Token::lexer(&text).spanned().filter(|(token, _)| *token != Ok(Token::Newline)) {
        let is_apart = span.start > done && !line.is_empty();
        if is_apart {
            line.push(' ');
        }
        line.push_str(text.get(span.clone()).unwrap_or_default());
        done = span.end;
    }
    line
}
