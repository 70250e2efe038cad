//! A document of sentences, tables and pictures, as text and JSON. Markdown, HTML and LaTeX have a file each.

mod html;
mod latex;
mod markdown;

use std::fmt;

use serde_json::json;

use crate::picture::Picture;
use crate::words::columns;

/// A part of a [`Document`]. In its text, backticks enclose what is written in the rules language.
#[derive(Clone, Debug)]
pub enum Block {
    /// What the blocks below it are about.
    Heading(String),
    /// Sentences.
    Paragraph(String),
    /// Points, one below the other.
    List(Vec<String>),
    /// Rows of plain cells, the first being the heading.
    Table(Vec<Vec<String>>),
    /// A picture, and the same in plain text.
    Figure(Picture, String),
}

/// A title, and what stands below it.
#[derive(Clone, Debug)]
pub struct Document {
    /// The title.
    pub title: String,
    /// The rest.
    pub blocks: Vec<Block>,
}

/// Passes the plain stretches of `text` and those in backticks through their own functions.
fn styled(text: &str, plain: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let stretches = text.split('`').zip([plain, code].into_iter().cycle());
    stretches.map(|(stretch, style)| style(stretch)).collect()
}

fn joined(cells: &[String], escape: fn(&str) -> String, separator: &str) -> String {
    cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(separator)
}

impl Document {
    /// `title`, and `blocks`, each a `paragraph`, a `list`, a `table`, or an `svg` with its `text`. A heading is a paragraph
    /// with `heading`, so that a reader who knows only those four kinds loses nothing.
    pub fn to_json(&self) -> serde_json::Value {
        let block = |block: &Block| match block {
            Block::Heading(text) => json!({"paragraph": text, "heading": true}),
            Block::Paragraph(text) => json!({"paragraph": text}),
            Block::List(items) => json!({"list": items}),
            Block::Table(rows) => json!({"table": rows}),
            Block::Figure(picture, text) => json!({"svg": picture.to_svg(), "text": text}),
        };
        json!({"title": self.title, "blocks": self.blocks.iter().map(block).collect::<Vec<_>>()})
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)?;
        self.blocks.iter().try_for_each(|block| match block {
            Block::Heading(text) => write!(f, "\n\n{text}\n{}", "-".repeat(text.chars().count())),
            Block::Paragraph(text) | Block::Figure(_, text) => write!(f, "\n\n{text}"),
            Block::List(items) => write!(f, "\n\n- {}", items.join("\n- ")),
            Block::Table(rows) => write!(f, "\n\n{}", columns(rows.clone(), comfy_table::CellAlignment::Left)),
        })
    }
}
