//! Why a question got no answer.

use serde_json::json;
use winward_core::{Halt, Limit};
use winward_lang::{Diagnostic, Report};
use winward_render::words::limit_word;

/// Why a question got no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rules, a setting or a file is at fault.
    #[error(transparent)]
    Input(#[from] Report),
    /// A declared hint or a certificate is false.
    #[error(transparent)]
    False(Report),
    /// A limit was reached before anything was known.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Error {
    /// Bad input that has no place in any rules.
    pub fn input(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// What is wrong and where; nothing for a limit.
    pub fn report(&self) -> Option<&Report> {
        match self {
            Self::Input(report) | Self::False(report) => Some(report),
            Self::Limit(_) => None,
        }
    }

    /// `error`, the whole text, and `diagnostics`, each with its `message`, `line`, `column`, `notes` and `help`. For
    /// a limit, `limit` names it.
    pub fn to_json(&self) -> serde_json::Value {
        let diagnostics = self.report().into_iter().flat_map(Report::diagnostics).map(|diagnostic| {
            let (line, column) = diagnostic.line_and_column().unzip();
            json!({"message": diagnostic.message(), "line": line, "column": column, "notes": diagnostic.notes(), "help": diagnostic.help()})
        });
        let mut json = json!({"error": self.to_string(), "diagnostics": diagnostics.collect::<Vec<_>>()});
        if let Self::Limit(limit) = self {
            json["limit"] = json!(limit_word(*limit));
        }
        json
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}

#[doc(hidden)]
impl From<winward_lang::Error> for Error {
    fn from(error: winward_lang::Error) -> Self {
        Halt::from(error).into()
    }
}

#[doc(hidden)]
impl From<winward_plan::Error> for Error {
    fn from(error: winward_plan::Error) -> Self {
        match error {
            winward_plan::Error::Input(report) => Self::Input(report),
            winward_plan::Error::False(report) => Self::False(report),
            winward_plan::Error::Limit(limit) => Self::Limit(limit),
        }
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match &halt {
            Halt::Fault(fault) if let Some(own) = fault.downcast_ref::<Self>() => own.clone(),
            _ => winward_plan::Error::from(halt).into(),
        }
    }
}

/// So that an error can pass through an engine and come back unchanged.
impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        if let Error::Limit(limit) = error { Self::Limit(limit) } else { Self::fault(error) }
    }
}
