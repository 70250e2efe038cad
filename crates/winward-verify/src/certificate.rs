//! The envelope that every kind of argument shares.

use serde::{Deserialize, Serialize};
use winward_core::Budget;

use crate::argument::without_comments;
use crate::{Argument, Checked, Game, Rejection, Subject, boards, check, listing, period, theorem};

const FORMAT: &str = "winward certificate";
const VERSION: u32 = 1;

/// What can be done with a certificate of one kind.
struct Kind {
    name: &'static str,
    check: fn(&Certificate, &Budget) -> Result<(), Rejection>,
    restate: fn(&mut Certificate, &Budget) -> Result<(), Rejection>,
}

impl Kind {
    const fn of<A: Argument>() -> Self {
        Self { name: A::KIND, check: Certificate::check_as::<A>, restate: Certificate::restate_as::<A> }
    }
}

const KINDS: [Kind; 9] = [
    Kind::of::<theorem::Theorem>(),
    Kind::of::<listing::Listing>(),
    Kind::of::<period::Periodic>(),
    Kind::of::<boards::Mirror>(),
    Kind::of::<boards::Stealing>(),
    Kind::of::<boards::SpareMove>(),
    Kind::of::<boards::Pairing>(),
    Kind::of::<boards::Trees>(),
    Kind::of::<boards::Table>(),
];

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
    /// Wraps an argument that was checked for the game that `subject` describes.
    pub fn new<A: Argument>(subject: Subject, argument: &Checked<A>) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            statement: argument.statement().to_owned(),
            game: subject,
            kind: A::KIND.into(),
            argument: serde_json::to_value(&**argument).expect("an argument is plain data"),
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
        let mut certificate: Self = serde_json::from_str(text).map_err(malformed)?;
        // Anything else that is wrong with it is for `check` to report.
        match certificate.known_kind().and_then(|kind| (kind.restate)(&mut certificate, budget)) {
            Err(Rejection::Limit(limit)) => Err(limit.into()),
            _ => Ok(certificate),
        }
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
        (self.known_kind()?.check)(self, budget)
    }

    fn known_kind(&self) -> Result<&'static Kind, Rejection> {
        let kind = KINDS.iter().find(|kind| kind.name == self.kind);
        kind.ok_or_else(|| Rejection::Invalid(format!("no argument has the kind {:?}", self.kind)))
    }

    fn argument<A: Argument>(&self) -> Result<A, Rejection> {
        A::deserialize(&self.argument)
            .map_err(|error| Rejection::Invalid(format!("the argument cannot be read: {error}")))
    }

    fn check_as<A: Argument>(&self, budget: &Budget) -> Result<(), Rejection> {
        let checked = check(self.argument::<A>()?, &Game::of(&self.game, budget)?, budget)?;
        if checked.statement() != self.statement {
            return Err(Rejection::Invalid(format!("the argument shows another statement: {}", checked.statement())));
        }
        Ok(())
    }

    /// Version 1 also allows a statement without its scope, and with comments in what it quotes. That is replaced by the
    /// one that says just what the argument shows.
    fn restate_as<A: Argument>(&mut self, budget: &Budget) -> Result<(), Rejection> {
        let argument: A = self.argument()?;
        if argument.statement(None) == self.statement {
            self.statement = without_comments(argument).statement(Some(&Game::of(&self.game, budget)?));
        }
        Ok(())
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
