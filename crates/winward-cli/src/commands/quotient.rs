//! `winward quotient`.

use std::path::PathBuf;

use winward::{Error, Limit, Options};

use crate::arguments::{Common, GameWords, whole};
use crate::files::save_certificate;
use crate::output::{Exit, Reply};

/// Finds the misère quotient of a heap game, which tells who wins every sum
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward quotient kayles --cert kayles.cert
  winward quotient 0.07 --to 26")]
pub(crate) struct Quotient {
    #[command(flatten)]
    game: GameWords,
    /// Stop at heaps of this size
    #[arg(long, value_name = "N", value_parser = whole)]
    to: Option<u64>,
    /// Write the certificate
    #[arg(long, value_name = "FILE")]
    cert: Option<PathBuf>,
}

impl Quotient {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let quotient = self.game.setup(common, options)?.quotient(self.to, options)?;
        let saved = save_certificate(self.cert.as_deref(), Some(&quotient.certificate));
        let reply = Reply::either(common.json, || quotient.to_json(), || quotient.to_string());
        // The text says how the quotient outgrew its limit, and no flag would help.
        let reply = if quotient.limit == Some(Limit::Size) {
            reply.with_exit(Exit::Unknown)
        } else {
            reply.cut_short(quotient.limit)
        };
        Ok(reply.unless_lost(saved))
    }
}
