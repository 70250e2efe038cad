//! Certificates: arguments that can be checked without the solver or the prover.

use std::path::Path;

use winward_lang::{Diagnostic, without_comments};
use winward_verify::{Argument, Checked, Rejection, Subject};

use crate::error::Error;
use crate::options::Options;
use crate::text;

const MOST_BYTES: usize = 256 << 20;

/// A statement about a game, with the rules and the argument for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    file: winward_verify::Certificate,
    statement: String,
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Limit(limit) => Self::Limit(limit),
            Rejection::Invalid(reason) => {
                Self::False(Diagnostic::new(format!("the certificate is not valid: {reason}")).into())
            }
            other => Self::input(other.to_string()),
        }
    }
}

impl Certificate {
    fn stated(certificate: winward_verify::Certificate) -> Self {
        let statement = match certificate.claim() {
            Some(claim) => winward_render::claim::statement(claim),
            None => certificate.written_statement().unwrap_or_default().to_owned(),
        };
        Self { file: certificate, statement }
    }

    pub(crate) fn new(subject: Subject, argument: &Checked<impl Argument>) -> Self {
        Self::stated(winward_verify::Certificate::new(subject, argument))
    }

    /// Reads a certificate from its JSON, without checking it.
    pub fn parse(text: &str, options: &Options) -> Result<Self, Error> {
        Ok(Self::stated(winward_verify::Certificate::from_json(text, options.budget())?))
    }

    /// The same from a file.
    pub fn load(path: &Path, options: &Options) -> Result<Self, Error> {
        let name = path.display().to_string();
        let file = text::read(&name, text::open(path)?, MOST_BYTES, options.budget())?;
        Self::parse(&file.contents, options).map_err(|error| match error.report() {
            Some(report) => Error::input(format!("{name}: {}", report.diagnostics()[0].message())),
            None => error,
        })
    }

    /// Succeeds only if the statement is true of the game. Otherwise the error is [`Error::False`], or a limit.
    pub fn verify(&self, options: &Options) -> Result<(), Error> {
        Ok(self.file.check(options.budget())?)
    }

    /// What it claims, with the whole scope of that.
    pub fn statement(&self) -> &str {
        &self.statement
    }

    /// The text of the rules that it is about.
    pub fn rules(&self) -> &str {
        &self.file.subject().rules
    }

    /// The settings and flags that it is about, as on the command line.
    pub fn settings(&self) -> Vec<String> {
        let Subject { settings, misere, turn, after, .. } = self.file.subject();
        let flags = [
            misere.then(|| "--misere".to_owned()),
            (*turn != 1).then(|| format!("--turn {turn}")),
            (!after.is_empty()).then(|| {
                format!(
                    "--after \"{}\"",
                    after.iter().map(|spelt| without_comments(spelt)).collect::<Vec<_>>().join(" ")
                )
            }),
        ];
        settings.iter().map(|setting| without_comments(setting)).chain(flags.into_iter().flatten()).collect()
    }

    /// The file's contents.
    pub fn to_json(&self) -> String {
        self.file.to_json()
    }
}
