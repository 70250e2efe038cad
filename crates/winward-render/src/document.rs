//! A document of sentences, tables and pictures, as text, Markdown, LaTeX and JSON.

use std::fmt;

use serde_json::json;

use crate::picture::{Picture, escape_tex};
use crate::words::columns;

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

/// Passes the plain stretches of `text` and those in backticks through their own functions.
fn styled(text: &str, plain: fn(&str) -> String, code: fn(&str) -> String) -> String {
    text.split('`')
        .enumerate()
        .map(|(index, stretch)| if index % 2 == 0 { plain(stretch) } else { code(stretch) })
        .collect()
}

fn escape_markdown(text: &str) -> String {
    text.chars()
        .map(|symbol| if "\\`*_[]<>&|#~$!".contains(symbol) { format!("\\{symbol}") } else { symbol.to_string() })
        .collect()
}

impl Document {
    /// Markdown, with each figure as preformatted text.
    pub fn to_markdown(&self) -> String {
        let sentences = |text: &String| styled(text, escape_markdown, |code| format!("`{code}`"));
        let line = |cells: &[String]| {
            format!("| {} |", cells.iter().map(|cell| escape_markdown(cell)).collect::<Vec<_>>().join(" | "))
        };
        let block = |block: &Block| match block {
            Block::Paragraph(text) => sentences(text),
            Block::List(items) => {
                items.iter().map(|item| format!("- {}", sentences(item))).collect::<Vec<_>>().join("\n")
            }
            Block::Table(rows) => {
                rows[1..].iter().fold(format!("{}\n|{}", line(&rows[0]), "---|".repeat(rows[0].len())), |table, row| {
                    format!("{table}\n{}", line(row))
                })
            }
            Block::Figure(_, text) => format!("```\n{text}\n```"),
        };
        self.blocks
            .iter()
            .fold(format!("# {}\n", escape_markdown(&self.title)), |page, next| format!("{page}\n{}\n", block(next)))
    }

    /// A whole LaTeX file.
    pub fn to_latex(&self) -> String {
        let sentences = |text: &String| styled(text, escape_tex, |code| format!("\\texttt{{{}}}", escape_tex(code)));
        let line =
            |cells: &Vec<String>| cells.iter().map(|cell| escape_tex(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n";
        let block = |block: &Block| match block {
            Block::Paragraph(text) => sentences(text),
            Block::List(items) => format!(
                "\\begin{{itemize}}\n{}\\end{{itemize}}",
                items.iter().map(|item| format!("\\item {}\n", sentences(item))).collect::<String>()
            ),
            Block::Table(rows) => {
                format!(
                    "\\begin{{center}}\\begin{{tabular}}{{{}}}\n{}\\hline\n{}\\end{{tabular}}\\end{{center}}",
                    "l".repeat(rows[0].len()),
                    line(&rows[0]),
                    rows[1..].iter().map(line).collect::<String>()
                )
            }
            Block::Figure(picture, _) => {
                let mut fitted = Picture::default();
                fitted.place(picture, (0.0, 0.0), (440.0 / picture.size.0).min(1.0));
                format!("\\begin{{center}}\n{}\\end{{center}}", fitted.to_tikz())
            }
        };
        let body: String = self.blocks.iter().map(|next| block(next) + "\n\n").collect();
        format!(
            "\\documentclass{{article}}\n\\usepackage{{tikz}}\n\\sloppy\n\\begin{{document}}\n\\section*{{{}}}\n\n{body}\\end{{document}}\n",
            escape_tex(&self.title)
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
