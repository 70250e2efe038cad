//! The argument for an answer, in words.

use std::fmt;

use winward_core::{Limit, Measure};
use winward_render::document::{self, Document};
use winward_render::words::limit_word;

use crate::error::Error;
use crate::options::Options;
use crate::picture::Picture;
use crate::position::Position;
use crate::proof::Goal;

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
    /// From the end of the game, if it has at most 30 positions.
    Backwards,
    /// By the values of the options, with those that are dominated or reversible going; in a sum, by those of the parts.
    Value,
}

/// A part of an [`Explanation`]. In its text, backticks enclose what is written in the rules language.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
            Approach::Value => winward_plan::Approach::Value,
            Approach::Theorem => winward_plan::Approach::Theorem,
            Approach::Backwards => winward_plan::Approach::Backwards,
        };
        self.explain_by(&approach, options)
    }

    /// The same by the theorem that `goal` asks for, such as one for every value of a param.
    pub fn explain_for(&self, goal: &Goal, options: &Options) -> Result<Explanation, Error> {
        let rules = self.typed.rules();
        let is_set =
            self.origin.as_ref().map_or_else(|| vec![false; rules.states.len()], |own| own.subject.sets(rules));
        let goal = winward_plan::Goal { measure: Measure::Outcome, ..goal.0.clone() };
        self.explain_by(&winward_plan::Approach::Family(goal, is_set), options)
    }

    fn explain_by(&self, approach: &winward_plan::Approach, options: &Options) -> Result<Explanation, Error> {
        let reasoning = winward_plan::explain(&self.typed, approach, &options.0)?;
        let Document { title, blocks } =
            winward_render::explanation::document(&self.typed, &reasoning, &options.budget().or_grace())?;
        let view = |block| match block {
            document::Block::Heading(text) => Block::Heading(text),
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
            Block::Heading(text) => document::Block::Heading(text),
            Block::Paragraph(text) => document::Block::Paragraph(text),
            Block::List(items) => document::Block::List(items),
            Block::Table(rows) => document::Block::Table(rows),
            Block::Figure(Picture(picture), text) => document::Block::Figure(picture, text),
        };
        Document { title: self.title.clone(), blocks: self.blocks.iter().cloned().map(block).collect() }
    }

    /// Markdown, with each figure as preformatted text.
    pub fn to_markdown(&self) -> String {
        self.document().to_markdown(None).0
    }

    /// Markdown that links to its figures, and the name and the SVG of each. They are called `STEM-1.svg` and so on.
    pub fn to_markdown_with_pictures(&self, stem: &str) -> (String, Vec<(String, String)>) {
        self.document().to_markdown(Some(stem))
    }

    /// A whole HTML file, with the figures inside it.
    pub fn to_html(&self) -> String {
        self.document().to_html()
    }

    /// A whole LaTeX file.
    pub fn to_latex(&self) -> String {
        self.document().to_latex()
    }

    /// `title`, and `blocks`, each a `paragraph`, a `list`, a `table`, or an `svg` with its `text`. A paragraph
    /// that is a heading has `heading` too.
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
