//! A document as Markdown.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Block, Document, joined, styled};
use crate::words::is_unprintable;

const RESERVED_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for symbol in text.chars().filter(|&symbol| symbol == '\n' || !is_unprintable(symbol)) {
        if "\\`*_[]<>&|#~$!".contains(symbol) {
            escaped.push('\\');
        }
        escaped.push(symbol);
    }
    escaped
}

fn sentences(text: &str) -> String {
    styled(text, escape, |code| format!("`{code}`"))
}

impl Document {
    /// Markdown, and the name and the SVG of each figure that it links to. Those are called `STEM-1.svg` and so on. Without
    /// a stem, each figure is preformatted text.
    pub fn to_markdown(&self, stem: Option<&str>) -> (String, Vec<(String, String)>) {
        let mut pictures = Vec::new();
        let mut markdown = |block: &Block| match (block, stem) {
            (Block::Heading(text), _) => format!("## {}", sentences(text)),
            (Block::Paragraph(text), _) => sentences(text),
            (Block::List(items), _) => format!("- {}", joined(items, sentences, "\n- ")),
            (Block::Table(rows), _) => {
                let line = |cells: &Vec<String>| format!("| {} |", joined(cells, escape, " | "));
                let rule = format!("|{}", "---|".repeat(rows[0].len()));
                [line(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(line)).collect::<Vec<_>>().join("\n")
            }
            (Block::Figure(_, text), None) => format!("```\n{text}\n```"),
            (Block::Figure(picture, _), Some(stem)) => {
                let name = format!("{stem}-{}.svg", pictures.len() + 1);
                let link =
                    format!("![Figure {}]({})", pictures.len() + 1, utf8_percent_encode(&name, RESERVED_IN_A_LINK));
                pictures.push((name, picture.to_svg()));
                link
            }
        };
        let body: String = self.blocks.iter().map(|block| format!("\n{}\n", markdown(block))).collect();
        (format!("# {}\n{body}", escape(&self.title)), pictures)
    }
}
