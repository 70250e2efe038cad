//! `winward strategy`.

use std::path::PathBuf;

use winward::{Error, Options};

use crate::arguments::{Common, GameWords};
use crate::files::save_certificate;
use crate::output::Reply;

/// Checks a declared strategy against every reply, or finds one
#[derive(clap::Args)]
#[command(
    override_usage = "winward strategy <GAME> [STRATEGY] [NAME=VALUE]... [OPTIONS]",
    after_help = "Examples:
  winward strategy cram mirror rows=4 cols=4
  winward strategy bridg-it size=30 --cert bridg-it.cert"
)]
pub(crate) struct Strategy {
    #[command(flatten)]
    game: GameWords,
    /// Write the certificate
    #[arg(long, value_name = "FILE")]
    cert: Option<PathBuf>,
}

impl Strategy {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let mut game = self.game.clone();
        let name = game.take_name();
        let setup = game.setup(common, options)?;
        let strategy = match name {
            Some(name) => setup.check_strategy(&name, self.cert.is_some(), options)?,
            None => setup.find_strategy(options)?,
        };
        let saved = save_certificate(self.cert.as_deref(), strategy.certificate.as_ref());
        let reply = Reply::either(common.json, || strategy.to_json(), || strategy.to_string());
        Ok(reply.with_exit(strategy.status.into()).cut_short(strategy.limit).unless_lost(saved))
    }
}
