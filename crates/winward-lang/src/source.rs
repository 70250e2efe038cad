//! Texts in the rules language, and places in them.

use winward_core::Lease;

/// The largest text that is read, in bytes.
pub(crate) const MAX_BYTES: usize = 16 << 20;

/// Where the places of a formula start, so that they cannot be mistaken for places in the rules that it calls into.
pub(crate) const FORMULA_OFFSET: u32 = 1 << 30;

/// A stretch of a [`Source`], in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.start) }
    }
}

/// A named text, without a byte-order mark and with `\n` line ends.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    pub(crate) offset: u32,
    /// The memory that is set aside for the text and for the tree that is made from it.
    _lease: Lease,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str, offset: u32, lease: Lease) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.to_owned(), text, offset, _lease: lease }
    }

    /// What messages call this text: a file's path, or a flag.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text at `span`; empty if the span belongs to another source.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[self.range(span)]
    }

    /// The line and column, both from 1, at which `span` starts.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let before = &self.text[..self.range(span).start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    pub(crate) fn range(&self, span: Span) -> std::ops::Range<usize> {
        let [start, end] = [span.start, span.end].map(|at| at.wrapping_sub(self.offset) as usize);
        if self.text.get(start..end).is_some() { start..end } else { 0..0 }
    }
}

/// The text of an expression, without brackets round the whole of it.
pub fn unbracketed(text: &str) -> &str {
    let closes_early = |inner: &str| {
        let mut depths = inner.chars().scan(0, |depth, symbol| {
            *depth += i32::from(symbol == '(') - i32::from(symbol == ')');
            Some(*depth)
        });
        depths.any(|depth| depth < 0)
    };
    text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|inner| !closes_early(inner)).unwrap_or(text)
}
