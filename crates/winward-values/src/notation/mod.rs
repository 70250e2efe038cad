//! Values as text, in the notation of CGSuite: `-3/4`, `1/2vv*2`, `{a,b|c}`, `{2||1|0}`, `+-1`, `+-{a,b}` and `2Tiny(2)`.

mod read;
mod tokens;
mod write;

use std::fmt;
use std::ops::Range;

use winward_core::Limit;

/// A value as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// Unless it was shortened, it can be read back.
    pub text: String,
    /// Whether it was too long, so that `…` stands for its deeper options.
    pub is_shortened: bool,
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Why a text gave no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misreading {
    /// It is none: the bytes that show that, and what is wrong there.
    Malformed(Range<usize>, &'static str),
    /// Working it out did not finish.
    Limit(Limit),
}

impl From<Limit> for Misreading {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}
