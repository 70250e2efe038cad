//! Printing a command's reply, and the exit status.

use std::io::{ErrorKind, Write};

use anstyle::Style;
use winward::{Error, Limit, Plan};

use crate::arguments::Common;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Answered = 0,
    False = 1,
    BadInput = 2,
    Unknown = 3,
    Interrupted = 130,
}

/// What a command has to say.
pub(crate) struct Reply {
    /// For standard output. Colours are dropped where they are not wanted.
    pub(crate) text: String,
    pub(crate) exit: Exit,
    /// What left the answer incomplete.
    pub(crate) limit: Option<Limit>,
}

impl From<winward::Status> for Exit {
    fn from(status: winward::Status) -> Self {
        match status {
            winward::Status::Proved => Self::Answered,
            winward::Status::Refuted => Self::False,
            _ => Self::Unknown,
        }
    }
}

impl Reply {
    /// JSON if it was asked for, and otherwise text.
    pub(crate) fn either(
        is_json: bool,
        json: impl FnOnce() -> serde_json::Value,
        text: impl FnOnce() -> String,
    ) -> Self {
        Self { text: if is_json { json().to_string() } else { text() }, exit: Exit::Answered, limit: None }
    }

    /// Writes `text` to the file `out` if there is one, and otherwise prints it.
    pub(crate) fn saved_or_printed(
        out: Option<&std::path::Path>,
        text: String,
        is_json: bool,
        json: impl FnOnce() -> serde_json::Value,
    ) -> Result<Self, Error> {
        if let Some(out) = out {
            crate::files::save(out, &text)?;
        }
        Ok(Self::either(is_json, json, || if out.is_some() { String::new() } else { text }))
    }

    /// The answer is still worth printing if a file could not be written, but the run has failed.
    pub(crate) fn unless_lost(self, written: Result<(), Error>) -> Self {
        match written {
            Ok(()) => self,
            Err(error) => {
                complain(&error.to_string());
                self.with_exit(Exit::BadInput)
            }
        }
    }

    pub(crate) fn with_exit(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    pub(crate) fn cut_short(self, limit: Option<Limit>) -> Self {
        let exit = match limit {
            None => self.exit,
            Some(Limit::Interrupted) => Exit::Interrupted,
            Some(_) => Exit::Unknown,
        };
        Self { exit, limit, ..self }
    }

    /// The reply of a command that failed, whose error goes to standard error at once.
    fn of_error(error: &Error, is_json: bool, mut unknown: serde_json::Value) -> Self {
        if let Error::Limit(limit) = error {
            unknown["limit"] = error.to_json()["limit"].take();
            return Self::either(is_json, || unknown, String::new).cut_short(Some(*limit));
        }
        complain(&error.report().map_or(error.to_string(), |report| report.render(true)));
        let exit = if matches!(error, Error::False(_)) { Exit::False } else { Exit::BadInput };
        Self::either(is_json, || error.to_json(), String::new).with_exit(exit)
    }
}

pub(crate) fn bold(text: &str) -> String {
    let style = Style::new().bold();
    format!("{style}{text}{style:#}")
}

/// Prints the reply, and from `plan` why it is incomplete. `unknown` is the JSON for a command that a limit stopped before
/// it knew anything.
pub(crate) fn deliver(reply: Result<Reply, Error>, common: &Common, plan: &Plan, unknown: serde_json::Value) -> Exit {
    let is_json = common.json;
    let mut reply = reply.unwrap_or_else(|error| Reply::of_error(&error, is_json, unknown));
    // A table's JSON is never held as a tree, so the field is added to the text.
    if common.plan && is_json && reply.text.pop().is_some() {
        reply.text += &format!(r#","plan":{}}}"#, plan.to_json());
    }
    let text = reply.text.strip_suffix('\n').unwrap_or(&reply.text);
    let mut out = anstream::stdout().lock();
    let printed = if text.is_empty() { Ok(()) } else { writeln!(out, "{text}").and_then(|()| out.flush()) };
    // Standard output may hold a file's contents, which the plan must not spoil.
    if common.plan && !is_json {
        complain(&plan.to_string());
    }
    if let Some(limit) = reply.limit {
        complain(&plan.why_unknown(limit));
    }
    match printed {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain(&format!("error: cannot write the answer: {error}"));
            Exit::BadInput
        }
        _ => reply.exit,
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn complain(message: &str) {
    let _ = writeln!(anstream::stderr(), "{message}");
}
