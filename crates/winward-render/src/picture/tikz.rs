//! Pictures as TikZ.

use super::{Colour, Paint, Picture, Point, Shape};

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
        _ if symbol.is_control() => " ".to_owned(),
        _ => symbol.to_string(),
    };
    text.chars().map(one).collect()
}

fn colour(colour: Colour) -> String {
    format!("{{rgb,255:red,{};green,{};blue,{}}}", colour >> 16, colour >> 8 & 255, colour & 255)
}

impl Picture {
    /// A `tikzpicture` environment, for a document that loads the `tikz` package.
    pub fn to_tikz(&self) -> String {
        let scale = SCALE.min(LARGEST / self.size.0.max(self.size.1));
        let at = |(x, y): &Point| format!("({:.1}pt,{:.1}pt)", scale * x, -scale * y);
        let options = |paint: &Paint| {
            let stroke = paint
                .stroke
                .map(|(stroke, width)| format!("draw={},line width={:.2}pt", colour(stroke), scale * width));
            paint
                .fill
                .map(|fill| format!("fill={}", colour(fill)))
                .into_iter()
                .chain(stroke)
                .collect::<Vec<_>>()
                .join(",")
        };
        let shape = |shape: &Shape| match shape {
            Shape::Path(points, is_closed, paint) => {
                format!(
                    "\\path[{}] {}{};\n",
                    options(paint),
                    points.iter().map(at).collect::<Vec<_>>().join(" -- "),
                    if *is_closed { " -- cycle" } else { "" }
                )
            }
            Shape::Ellipse(centre, radii, paint) => format!(
                "\\path[{}] {} ellipse ({:.1}pt and {:.1}pt);\n",
                options(paint),
                at(centre),
                scale * radii.0,
                scale * radii.1
            ),
            Shape::Text(centre, text, size, ink) => format!(
                "\\node[text={},scale={:.2}] at {} {{{}}};\n",
                colour(*ink),
                scale * size / 10.0,
                at(centre),
                escape(text)
            ),
        };
        let shapes: String = self.shapes.iter().map(shape).collect();
        format!(
            "\\begin{{tikzpicture}}[font=\\sffamily,inner sep=0,line cap=round,line join=round]\n\\useasboundingbox (0,0) rectangle {};\n{shapes}\\end{{tikzpicture}}\n",
            at(&self.size)
        )
    }

    /// A whole LaTeX file with a page of the picture's size.
    pub fn to_latex(&self) -> String {
        let [width, height] = [self.size.0, self.size.1].map(|side| (SCALE * side).min(LARGEST) + 24.0);
        format!(
            "\\documentclass{{article}}\n\\usepackage[paperwidth={width:.0}pt,paperheight={height:.0}pt,margin=10pt]{{geometry}}\n\\usepackage{{tikz}}\n\
             \\pagestyle{{empty}}\n\\begin{{document}}\n\\noindent\n{}\\end{{document}}\n",
            self.to_tikz()
        )
    }
}
