//! A document of sentences, tables and pictures, as text, Markdown, LaTeX and JSON.

use std::fmt;

use serde_json::json;

use crate::picture::{Picture, escape_tex};
use crate::words::{columns, is_unprintable};

/// A part of a [`Document`]. In its text, backticks enclose what is written in the rules language.
#[derive(Clone, Debug)]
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

/// A title, and what stands below it.
#[derive(Clone, Debug)]
pub struct Document {
    /// The title.
    pub title: String,
    /// The rest.
    pub blocks: Vec<Block>,
}

/// The width of a page's text, in a picture's pixels.
const PAGE_WIDTH: f64 = 440.0;

/// Passes the plain stretches of `text` and those in backticks through their own functions.
fn styled(text: &str, plain: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let stretches = text.split('`').zip([plain, code].into_iter().cycle());
    stretches.map(|(stretch, style)| style(stretch)).collect()
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for symbol in text.chars().filter(|&symbol| symbol == '\n' || !is_unprintable(symbol)) {
        if "\\`*_[]<>&|#~$!".contains(symbol) {
            escaped.push('\\');
        }
        escaped.push(symbol);
    }
    escaped
}

fn joined(cells: &[String], escape: fn(&str) -> String, separator: &str) -> String {
    cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(separator)
}

impl Block {
    fn to_markdown(&self) -> String {
        let sentences = |text: &str| styled(text, escape_markdown, |code| format!("`{code}`"));
        let lines: Vec<String> = match self {
            Self::Paragraph(text) => vec![sentences(text)],
            Self::List(items) => items.iter().map(|item| format!("- {}", sentences(item))).collect(),
            Self::Table(rows) => {
                let line = |cells: &Vec<String>| format!("| {} |", joined(cells, escape_markdown, " | "));
                let rule = format!("|{}", "---|".repeat(rows[0].len()));
                [line(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(line)).collect()
            }
            Self::Figure(_, text) => vec![format!("```\n{text}\n```")],
        };
        lines.join("\n")
    }

    fn to_latex(&self) -> String {
        let sentences = |text: &str| styled(text, escape_tex, |code| format!("\\texttt{{{}}}", escape_tex(code)));
        match self {
            Self::Paragraph(text) => sentences(text),
            Self::List(items) => {
                let items: String = items.iter().map(|item| format!("\\item {}\n", sentences(item))).collect();
                format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")
            }
            Self::Table(rows) => {
                let line = |cells: &Vec<String>| joined(cells, escape_tex, " & ") + " \\\\\n";
                let alignments = "l".repeat(rows[0].len());
                let heading = line(&rows[0]);
                let body: String = rows[1..].iter().map(line).collect();
                format!(
                    "\\begin{{center}}\\begin{{tabular}}{{{alignments}}}\n\
                     {heading}\\hline\n\
                     {body}\\end{{tabular}}\\end{{center}}"
                )
            }
            Self::Figure(picture, _) => {
                let mut fitted = Picture::default();
                fitted.place(picture, (0.0, 0.0), (PAGE_WIDTH / picture.size.0).min(1.0));
                format!("\\begin{{center}}\n{}\\end{{center}}", fitted.to_tikz())
            }
        }
    }
}

impl Document {
    /// Markdown, with each figure as preformatted text.
    pub fn to_markdown(&self) -> String {
        let body: String = self.blocks.iter().map(|block| format!("\n{}\n", block.to_markdown())).collect();
        format!("# {}\n{body}", escape_markdown(&self.title))
    }

    /// A whole LaTeX file.
    pub fn to_latex(&self) -> String {
        let title = escape_tex(&self.title);
        let body: String = self.blocks.iter().map(|block| block.to_latex() + "\n\n").collect();
        format!(
            "\\documentclass{{article}}\n\
             \\usepackage{{tikz}}\n\
             \\sloppy\n\
             \\begin{{document}}\n\
             \\section*{{{title}}}\n\n\
             {body}\
             \\end{{document}}\n"
        )
    }

    /// `title`, and `blocks`, each a `paragraph`, a `list`, a `table`, or an `svg` with its `text`.
    pub fn to_json(&self) -> serde_json::Value {
        let block = |block: &Block| match block {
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
            Block::Paragraph(text) | Block::Figure(_, text) => write!(f, "\n\n{text}"),
            Block::List(items) => write!(f, "\n\n- {}", items.join("\n- ")),
            Block::Table(rows) => write!(f, "\n\n{}", columns(rows.clone(), comfy_table::CellAlignment::Left)),
        })
    }
}
