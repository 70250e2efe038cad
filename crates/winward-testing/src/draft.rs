//! Rules as pieces of text, which are easy to change.

use std::fmt;

#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// The lines for params, constants, state, functions and requirements.
    pub(crate) head: Vec<String>,
    pub(crate) moves: Vec<MoveDraft>,
    pub(crate) endings: Vec<String>,
    /// The lines for endless and misère play.
    pub(crate) tail: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct MoveDraft {
    pub(crate) name: String,
    /// Each choice's name and list.
    pub(crate) choices: Vec<(String, String)>,
    /// The conditions that must all hold.
    pub(crate) guard: Vec<String>,
    /// Lines, indented relative to the body.
    pub(crate) body: Vec<String>,
}

impl fmt::Display for MoveDraft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices: Vec<_> = self.choices.iter().map(|(name, list)| format!("{name} in {list}")).collect();
        write!(f, "move {}({})", self.name, choices.join(", "))?;
        if !self.guard.is_empty() {
            write!(f, " if {}", self.guard.join(" and "))?;
        }
        write!(f, ":")?;
        self.body.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.head.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.moves.iter().try_for_each(|rule| writeln!(f, "{rule}"))?;
        self.endings.iter().chain(&self.tail).try_for_each(|line| writeln!(f, "{line}"))
    }
}
