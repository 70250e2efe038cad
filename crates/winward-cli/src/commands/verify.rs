//! `winward verify`.

use std::path::PathBuf;

use serde_json::json;
use winward::{Certificate, Error, Options};

use crate::arguments::Common;
use crate::output::{Exit, Reply, bold, complain};

/// Checks a certificate, without the solver or the prover
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward prove nim --cert nim.cert
  winward verify nim.cert")]
pub(crate) struct Verify {
    /// The certificate
    file: PathBuf,
}

impl Verify {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let certificate = Certificate::load(&self.file, options)?;
        if let Err(error) = certificate.verify(options) {
            let Error::False(report) = &error else { return Err(error) };
            complain(&report.render(true));
            let json = || json!({"valid": false, "error": error.to_string()});
            return Ok(Reply::either(common.json, json, String::new).with_exit(Exit::False));
        }
        let statement = certificate.statement();
        let rules = certificate.rules();
        let settings = certificate.settings();
        let text = || {
            let with = if settings.is_empty() { String::new() } else { format!(", with {}", settings.join(" ")) };
            format!("{}\nThis is about the rules below{with}.\n\n{rules}", bold(&format!("Valid. {statement}")))
        };
        let json = || json!({"valid": true, "statement": statement, "rules": rules, "settings": settings});
        Ok(Reply::either(common.json, json, text))
    }
}
