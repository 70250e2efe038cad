//! A document as one HTML file, which needs no other.

use super::{Block, Document, joined, styled};
use crate::picture::escape_xml as escape;

const STYLE: &str = "body { max-width: 44em; margin: 2em auto; padding: 0 1em; font: 17px/1.5 Georgia, serif; color: #222; \
    background: #fff } h2 { font-size: 1.15em; margin-top: 1.6em } code { font-size: 0.9em } \
    table { display: block; width: fit-content; max-width: 100%; margin: 1em auto; overflow-x: auto; border-collapse: collapse } \
    th, td { padding: 0.15em 0.7em; text-align: left } th { border-bottom: 1px solid } \
    figure { margin: 1em 0; text-align: center } svg { max-width: 100%; height: auto }";

fn sentences(text: &str) -> String {
    styled(text, escape, |code| format!("<code>{}</code>", escape(code)))
}

fn element(block: &Block) -> String {
    let row = |tag: &str, cells: &[String]| {
        format!("<tr><{tag}>{}</{tag}></tr>\n", joined(cells, escape, &format!("</{tag}><{tag}>")))
    };
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>\n", sentences(text)),
        Block::Paragraph(text) => format!("<p>{}</p>\n", sentences(text)),
        Block::List(items) => format!("<ul>\n<li>{}</li>\n</ul>\n", joined(items, sentences, "</li>\n<li>")),
        Block::Table(rows) => {
            let body: String = rows[1..].iter().map(|cells| row("td", cells)).collect();
            format!("<table>\n{}{body}</table>\n", row("th", &rows[0]))
        }
        Block::Figure(picture, _) => format!("<figure>\n{}</figure>\n", picture.to_svg()),
    }
}

impl Document {
    /// A whole HTML file.
    pub fn to_html(&self) -> String {
        let title = escape(&self.title);
        let body: String = self.blocks.iter().map(element).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>\n{body}</html>\n"
        )
    }
}
