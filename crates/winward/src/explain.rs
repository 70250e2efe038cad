//! The argument for an answer, in words.

use std::fmt;

use winward_core::Limit;
use winward_render::document::{self, Document};
use winward_render::words::limit_word;

use crate::error::Error;
use crate::options::Options;
use crate::picture::Picture;
use crate::position::Position;

/// Which argument is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// Whichever suits the game.
    #[default]
    Best,
    /// By the Grundy values of the options.
    Grundy,
    /// By a theorem for all sizes, if one is found.
    Theorem,
}

/// A part of an [`Explanation`]. In its text, backticks enclose what is written in the rules language.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Block {
    /// Sentences.
    Paragraph(String),
    /// Points, one below the other.
    List(Vec<String>),
    /// Rows of plain cells, the first being the heading.
    Table(Vec<Vec<String>>),
    /// A picture, and the same in plain text.
    Figure(Picture, String),
}

/// The argument for an answer, in words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The game's title.
    pub title: String,
    /// The argument.
    pub blocks: Vec<Block>,
    /// What left the outcome unknown, if anything did.
    pub limit: Option<Limit>,
}

impl Position {
    /// Says who wins and why.
    pub fn explain(&self, approach: Approach, options: &Options) -> Result<Explanation, Error> {
        let approach = match approach {
            Approach::Best => winward_plan::Approach::Best,
            Approach::Grundy => winward_plan::Approach::Grundy,
            Approach::Theorem => winward_plan::Approach::Theorem,
        };
        let reasoning = winward_plan::explain(&self.typed, approach, &options.0)?;
        let Document { title, blocks } =
            winward_render::explanation::document(&self.typed, &reasoning, &options.budget().or_grace())?;
        let view = |block| match block {
            document::Block::Paragraph(text) => Block::Paragraph(text),
            document::Block::List(items) => Block::List(items),
            document::Block::Table(rows) => Block::Table(rows),
            document::Block::Figure(picture, text) => Block::Figure(Picture(picture), text),
        };
        Ok(Explanation {
            title,
            blocks: blocks.into_iter().map(view).collect(),
            limit: reasoning.limit.or(reasoning.answer.limit),
        })
    }
}

impl Explanation {
    /// The fields are public, so each format is made from what they hold now.
    fn document(&self) -> Document {
        let block = |block| match block {
            Block::Paragraph(text) => document::Block::Paragraph(text),
            Block::List(items) => document::Block::List(items),
            Block::Table(rows) => document::Block::Table(rows),
            Block::Figure(Picture(picture), text) => document::Block::Figure(picture, text),
        };
        Document { title: self.title.clone(), blocks: self.blocks.iter().cloned().map(block).collect() }
    }

    /// Markdown, with each figure as preformatted text.
    pub fn to_markdown(&self) -> String {
        self.document().to_markdown()
    }

    /// A whole LaTeX file.
    pub fn to_latex(&self) -> String {
        self.document().to_latex()
    }

    /// `title`, and `blocks`, each a `paragraph`, a `list`, a `table`, or an `svg` with its `text`.
    pub fn to_json(&self) -> serde_json::Value {
        let mut json = self.document().to_json();
        json["limit"] = self.limit.map(limit_word).into();
        json
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}
