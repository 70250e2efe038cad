//! Errors in rules and settings, as data and as text.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use winward_core::{Halt, Limit};

use crate::{Source, Span};

/// One thing that is wrong, with its place and any advice.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    message: String,
    place: Option<(Arc<Source>, Span)>,
    notes: Vec<String>,
    help: Option<String>,
    /// Whether the rules may well be right, and only a number does not fit in 64 bits.
    pub(crate) is_overflow: bool,
    /// Whether all that stands in the way is that play can repeat.
    is_cycle: bool,
}

impl Diagnostic {
    /// A diagnostic with no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            place: None,
            notes: Vec::new(),
            help: None,
            is_overflow: false,
            is_cycle: false,
        }
    }

    /// Points at `span` of `source`.
    #[doc(hidden)]
    #[must_use]
    pub fn at(mut self, source: &Arc<Source>, span: Span) -> Self {
        self.place = Some((Arc::clone(source), span));
        self
    }

    /// Adds a circumstance, such as the position in which the error arose.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Says that all that stands in the way is that play can repeat.
    #[doc(hidden)]
    #[must_use]
    pub fn for_a_cycle(self) -> Self {
        Self { is_cycle: true, ..self }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The circumstances.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The line and column, both from 1, if the error has a place.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|(source, span)| source.line_and_column(*span))
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.place.as_ref().map(|(_, span)| *span)
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some((source, span)) = &self.place {
            let mark = AnnotationKind::Primary.span(source.range(*span));
            group = group.element(Snippet::source(source.text()).path(source.name()).annotation(mark));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        renderer.render(&[group.elements(notes).elements(self.help.iter().map(|help| Level::HELP.message(help)))])
    }
}

/// One or more diagnostics, in the order of their places.
#[derive(Clone, Debug)]
pub struct Report(Vec<Diagnostic>);

impl Report {
    /// More than this many are mostly echoes of the first.
    pub(crate) const MOST: usize = 20;

    /// Fails if there is any diagnostic.
    pub(crate) fn unless_empty(mut diagnostics: Vec<Diagnostic>) -> Result<(), Self> {
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().map_or(u32::MAX, |span| span.start));
        diagnostics.dedup_by_key(|diagnostic| diagnostic.span().ok_or(diagnostic.message.clone()));
        diagnostics.truncate(Self::MOST);
        if diagnostics.is_empty() { Ok(()) } else { Err(Self(diagnostics)) }
    }

    /// The diagnostics.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Whether all that is wrong is that a number does not fit in 64 bits.
    #[doc(hidden)]
    pub fn is_overflow(&self) -> bool {
        self.0.iter().all(|diagnostic| diagnostic.is_overflow)
    }

    /// Whether all that is wrong is that play can repeat.
    #[doc(hidden)]
    pub fn is_cycle(&self) -> bool {
        self.0.iter().all(|diagnostic| diagnostic.is_cycle)
    }

    /// The text for a terminal: each message with its source line and a caret.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        self.0.iter().map(|diagnostic| diagnostic.render(&renderer)).collect::<Vec<_>>().join("\n\n")
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Report {}

/// Why rules could not be evaluated.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The rules or the settings are at fault.
    #[error(transparent)]
    Invalid(#[from] Report),
    /// The budget ran out.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Error {
    pub(crate) fn with_note(mut self, note: impl FnOnce() -> String) -> Self {
        if let Self::Invalid(Report(diagnostics)) = &mut self {
            diagnostics[0].notes.push(note());
        }
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(diagnostic.into())
    }
}

impl From<Box<Self>> for Error {
    fn from(error: Box<Self>) -> Self {
        *error
    }
}

/// The fault inside the [`Halt`] is a [`Report`].
impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(report) => Self::fault(report),
            Error::Limit(limit) => Self::Limit(limit),
        }
    }
}
