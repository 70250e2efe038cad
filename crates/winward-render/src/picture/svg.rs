//! Pictures as SVG.

use super::{Paint, Picture, Shape};
use crate::words::is_unprintable;

/// Text that stays text. XML has no way to hold most control characters, so they go.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace(is_unprintable, "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn attributes(paint: &Paint) -> String {
    let fill = paint.fill.map_or("none".to_owned(), |colour| format!("#{colour:06x}"));
    match paint.stroke {
        Some((colour, width)) => format!(r##"fill="{fill}" stroke="#{colour:06x}" stroke-width="{width:.1}""##),
        None => format!(r#"fill="{fill}""#),
    }
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Path(points, is_closed, paint) => {
            let name = if *is_closed { "polygon" } else { "polyline" };
            let points: Vec<String> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            format!(r#"<{name} points="{}" {}/>"#, points.join(" "), attributes(paint))
        }
        Shape::Ellipse((x, y), (across, down), paint) => {
            format!(r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{across:.1}" ry="{down:.1}" {}/>"#, attributes(paint))
        }
        Shape::Text((x, y), text, size, colour) => {
            let baseline = y + 0.35 * size;
            let text = escape(text);
            format!(r##"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="#{colour:06x}">{text}</text>"##)
        }
    }
}

impl Picture {
    /// A whole SVG file.
    pub fn to_svg(&self) -> String {
        let width = self.size.0.ceil();
        let height = self.size.1.ceil();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"sans-serif\" text-anchor=\"middle\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
            escape(&self.title)
        );
        for shape in &self.shapes {
            svg += &element(shape);
            svg.push('\n');
        }
        svg + "</svg>\n"
    }
}
