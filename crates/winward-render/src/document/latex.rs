//! A document as a LaTeX file.

use super::{Block, Document, joined, styled};
use crate::picture::{Picture, escape_tex as escape, latex_file};

/// The width and the height that a picture may take, in its own pixels.
const PAGE: (f64, f64) = (440.0, 660.0);

fn sentences(text: &str) -> String {
    styled(text, escape, |code| format!("\\texttt{{{}}}", escape(code)))
}

fn environment(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("\\subsection*{{{}}}", sentences(text)),
        Block::Paragraph(text) => sentences(text),
        Block::List(items) => {
            format!("\\begin{{itemize}}\n\\item {}\n\\end{{itemize}}", joined(items, sentences, "\n\\item "))
        }
        Block::Table(rows) => {
            let line = |cells: &Vec<String>| joined(cells, escape, " & ") + " \\\\\n";
            let (alignments, heading) = ("l".repeat(rows[0].len()), line(&rows[0]));
            let body: String = rows[1..].iter().map(line).collect();
            // A table that is too wide is scaled down.
            format!(
                "\\begin{{center}}\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
                 \\begin{{tabular}}{{{alignments}}}\n{heading}\\hline\n{body}\\end{{tabular}}}}\\end{{center}}"
            )
        }
        Block::Figure(picture, _) => {
            let mut fitted = Picture::default();
            fitted.place(picture, (0.0, 0.0), (PAGE.0 / picture.size.0).min(PAGE.1 / picture.size.1).min(1.0));
            format!("\\begin{{center}}\n{}\\end{{center}}", fitted.to_tikz())
        }
    }
}

impl Document {
    /// A whole LaTeX file.
    pub fn to_latex(&self) -> String {
        let body: String = self.blocks.iter().map(|block| environment(block) + "\n\n").collect();
        let layout = "\\setlength{\\parindent}{0pt}\n\\setlength{\\parskip}{6pt}\n\\sloppy\n";
        latex_file(layout, &format!("\\section*{{{}}}\n\n{body}", escape(&self.title)))
    }
}
