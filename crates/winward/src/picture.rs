//! Pictures, as files.

/// A drawing of a position, a game graph or a table.
#[derive(Clone, Debug, Default)]
pub struct Picture(pub(crate) winward_render::picture::Picture);

impl Picture {
    /// A whole SVG file.
    pub fn to_svg(&self) -> String {
        self.0.to_svg()
    }

    /// A `tikzpicture` environment, for a document that loads the `tikz` package.
    pub fn to_tikz(&self) -> String {
        self.0.to_tikz()
    }

    /// A whole LaTeX file with a page of the picture's size.
    pub fn to_latex(&self) -> String {
        self.0.to_latex()
    }
}
