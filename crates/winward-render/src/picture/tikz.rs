//! Pictures as TikZ.

use std::collections::BTreeSet;

use super::{Colour, Paint, Picture, Point, Shape};
use crate::words::is_unprintable;

/// Points for a pixel, unless the picture would then pass what TeX can measure.
const SCALE: f64 = 0.75;
const LARGEST: f64 = 15_000.0;

/// Text that stays text in LaTeX.
pub(crate) fn escape(text: &str) -> String {
    let one = |symbol: char| match symbol {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{symbol}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '[' | ']' | '*' => format!("{{{symbol}}}"),
        '…' => "\\ldots{}".to_owned(),
        '≤' => "\\ensuremath{\\le}".to_owned(),
        '≥' => "\\ensuremath{\\ge}".to_owned(),
        '≠' => "\\ensuremath{\\ne}".to_owned(),
        _ if is_unprintable(symbol) => " ".to_owned(),
        _ => symbol.to_string(),
    };
    text.chars().map(one).collect()
}

/// A whole file that loads TikZ. A character that pdfLaTeX has no glyph for is set as its code, so that the file compiles.
pub(crate) fn latex_file(layout: &str, body: &str) -> String {
    let stand_in = |symbol: char| {
        let code = format!("{:04X}", u32::from(symbol));
        format!(
            "\\ifcsname u8:\\detokenize{{{symbol}}}\\endcsname\\else\\DeclareUnicodeCharacter{{{code}}}{{[U+{code}]}}\\fi\n"
        )
    };
    let beyond_ascii: BTreeSet<char> = body.chars().filter(|symbol| !symbol.is_ascii()).collect();
    let mut glyphs: String = beyond_ascii.into_iter().map(stand_in).collect();
    if !glyphs.is_empty() {
        glyphs = format!("\\ifdefined\\DeclareUnicodeCharacter\n\\usepackage[T1]{{fontenc}}\n{glyphs}\\fi\n");
    }
    format!(
        "\\documentclass{{article}}\n\\usepackage{{tikz}}\n{glyphs}{layout}\\begin{{document}}\n{body}\\end{{document}}\n"
    )
}

fn colour(colour: Colour) -> String {
    format!("{{rgb,255:red,{};green,{};blue,{}}}", colour >> 16, colour >> 8 & 255, colour & 255)
}

/// Writes shapes at a scale, in points for a pixel.
struct Pen {
    scale: f64,
}

impl Pen {
    /// TikZ measures upwards.
    fn point(&self, (x, y): Point) -> String {
        format!("({:.1}pt,{:.1}pt)", self.scale * x, -self.scale * y)
    }

    fn options(&self, paint: &Paint) -> String {
        let mut options = Vec::new();
        if let Some(fill) = paint.fill {
            options.push(format!("fill={}", colour(fill)));
        }
        if let Some((stroke, width)) = paint.stroke {
            options.push(format!("draw={},line width={:.2}pt", colour(stroke), self.scale * width));
        }
        options.join(",")
    }

    fn command(&self, shape: &Shape) -> String {
        match shape {
            Shape::Path(points, is_closed, paint) => {
                let mut corners: Vec<String> = points.iter().map(|&point| self.point(point)).collect();
                if *is_closed {
                    corners.push("cycle".to_owned());
                }
                format!("\\path[{}] {};\n", self.options(paint), corners.join(" -- "))
            }
            Shape::Ellipse(centre, radii, paint) => {
                let radii = format!("{:.1}pt and {:.1}pt", self.scale * radii.0, self.scale * radii.1);
                format!("\\path[{}] {} ellipse ({radii});\n", self.options(paint), self.point(*centre))
            }
            Shape::Text(centre, text, size, ink) => {
                // A document's text has ten points.
                let options = format!("text={},scale={:.2}", colour(*ink), self.scale * size / 10.0);
                format!("\\node[{options}] at {} {{{}}};\n", self.point(*centre), escape(text))
            }
        }
    }
}

impl Picture {
    /// A `tikzpicture` environment, for a document that loads the `tikz` package.
    pub fn to_tikz(&self) -> String {
        let pen = Pen { scale: SCALE.min(LARGEST / self.size.0.max(self.size.1)) };
        let commands: String = self.shapes.iter().map(|shape| pen.command(shape)).collect();
        format!(
            "\\begin{{tikzpicture}}[font=\\sffamily,inner sep=0,line cap=round,line join=round]\n\
             \\useasboundingbox (0,0) rectangle {};\n\
             {commands}\
             \\end{{tikzpicture}}\n",
            pen.point(self.size)
        )
    }

    /// A whole LaTeX file with a page of the picture's size.
    pub fn to_latex(&self) -> String {
        let [width, height] = [self.size.0, self.size.1].map(|side| (SCALE * side).min(LARGEST) + 24.0);
        let page = format!("\\usepackage[paperwidth={width:.0}pt,paperheight={height:.0}pt,margin=10pt]{{geometry}}\n");
        latex_file(&(page + "\\pagestyle{empty}\n"), &format!("\\noindent\n{}", self.to_tikz()))
    }
}
