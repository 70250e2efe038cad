//! The envelope that every kind of argument shares.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use winward_core::{Budget, Limit};

use crate::Subject;

const FORMAT: &str = "winward certificate";
const VERSION: u32 = 1;

/// One kind of reasoning, as a certificate stores it.
pub trait Argument: Serialize + DeserializeOwned {
    /// The certificate's `kind`.
    const KIND: &'static str;

    /// What the argument claims about its subject, in words. The checker compares this with the certificate's own
    /// statement, so the wording is a part of the format.
    fn statement(&self) -> String;

    /// Succeeds only if [`Argument::statement`] is true of `subject`.
    fn check(&self, subject: &Subject, budget: &Budget) -> Result<(), Rejection>;
}

/// Why a certificate was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The text is not a certificate that this version can read.
    #[error("{0}")]
    Malformed(String),
    /// The argument is wrong, or has a step that cannot be checked.
    #[error("{0}")]
    Invalid(String),
    /// The check did not finish.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Rejection {
    /// A wrong argument, with the reason.
    pub fn invalid(reason: impl ToString) -> Self {
        Self::Invalid(reason.to_string())
    }
}

impl From<winward_lang::Error> for Rejection {
    fn from(error: winward_lang::Error) -> Self {
        if let winward_lang::Error::Limit(limit) = error { Self::Limit(limit) } else { Self::invalid(error) }
    }
}

impl From<winward_automata::Stop> for Rejection {
    fn from(stop: winward_automata::Stop) -> Self {
        if let winward_automata::Stop::Limit(limit) = stop {
            Self::Limit(limit)
        } else {
            Self::Invalid(format!("it cannot be checked: {stop}"))
        }
    }
}

pub(crate) fn ensure(holds: bool, otherwise: &str) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(Rejection::invalid(otherwise)) }
}

/// A statement about a game, with the argument for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u32,
    statement: String,
    game: Subject,
    kind: String,
    argument: serde_json::Value,
}

/// The fields that every version has.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Head {
    format: serde_json::Value,
    version: serde_json::Value,
}

impl Certificate {
    /// Wraps an argument, without checking it.
    pub fn new<A: Argument>(subject: Subject, argument: &A) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            statement: argument.statement(),
            game: subject,
            kind: A::KIND.into(),
            argument: serde_json::to_value(argument).expect("an argument is plain data"),
        }
    }

    /// Reads a certificate, without checking it.
    pub fn from_json(text: &str, budget: &Budget) -> Result<Self, Rejection> {
        // Parsed JSON is many times the size of its text.
        let values = text.bytes().filter(|byte| b",:[".contains(byte)).count();
        let _lease = budget.lease(text.len().saturating_add(values.saturating_mul(160)))?;
        let malformed = |error| Rejection::Malformed(format!("this is not a certificate: {error}"));
        // The version comes first, since another version may have other fields.
        let Head { format, version } = serde_json::from_str(text).map_err(malformed)?;
        if format != FORMAT {
            return Err(Rejection::Malformed(format!("this is not a certificate: its format is not \"{FORMAT}\"")));
        }
        if version != VERSION {
            return Err(Rejection::Malformed(format!(
                "the certificate has version {version}; only {VERSION} is known"
            )));
        }
        serde_json::from_str(text).map_err(malformed)
    }

    /// The certificate as indented JSON, with each list of numbers on one line.
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        write_json(&serde_json::to_value(self).expect("a certificate is plain data"), 0, &mut text);
        text + "\n"
    }

    /// What the certificate claims.
    pub fn statement(&self) -> &str {
        &self.statement
    }

    /// The game that it is about.
    pub fn subject(&self) -> &Subject {
        &self.game
    }

    /// The kind of its argument.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Succeeds only if the statement is true of the subject.
    pub fn check(&self, budget: &Budget) -> Result<(), Rejection> {
        type Checker = fn(&Certificate, &Budget) -> Option<Result<(), Rejection>>;
        let kinds: &[Checker] = &[
            Self::check_as::<crate::theorem::Theorem>,
            Self::check_as::<crate::listing::Listing>,
            Self::check_as::<crate::period::Periodic>,
            Self::check_as::<crate::boards::Mirror>,
            Self::check_as::<crate::boards::Stealing>,
            Self::check_as::<crate::boards::SpareMove>,
            Self::check_as::<crate::boards::Pairing>,
            Self::check_as::<crate::boards::Trees>,
            Self::check_as::<crate::boards::Table>,
        ];
        let verdict = kinds.iter().find_map(|check| check(self, budget));
        verdict.unwrap_or_else(|| Err(Rejection::Invalid(format!("no argument has the kind {:?}", self.kind))))
    }

    /// The verdict, if the argument is of the kind `A`.
    fn check_as<A: Argument>(&self, budget: &Budget) -> Option<Result<(), Rejection>> {
        (self.kind == A::KIND).then(|| {
            let argument = A::deserialize(&self.argument)
                .map_err(|error| Rejection::Invalid(format!("the argument cannot be read: {error}")))?;
            argument.check(&self.game, budget)?;
            let shown = argument.statement();
            if shown != self.statement {
                return Err(Rejection::Invalid(format!("the argument shows another statement: {shown}")));
            }
            Ok(())
        })
    }
}

fn write_json(value: &serde_json::Value, depth: usize, text: &mut String) {
    use serde_json::Value;
    let (open, close, entries): (_, _, Vec<_>) = match value {
        Value::Array(items) if !items.iter().all(Value::is_number) => {
            ('[', ']', items.iter().map(|item| (String::new(), item)).collect())
        }
        Value::Object(fields) if !fields.is_empty() => {
            ('{', '}', fields.iter().map(|(name, item)| (format!("{}: ", Value::from(name.as_str())), item)).collect())
        }
        _ => return text.push_str(&value.to_string()),
    };
    text.push(open);
    for (index, (label, item)) in entries.iter().enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&"  ".repeat(depth + 1));
        text.push_str(label);
        write_json(item, depth + 1, text);
    }
    text.push('\n');
    text.push_str(&"  ".repeat(depth));
    text.push(close);
}
