//! `winward check`.

use winward::{Error, Options};

use crate::arguments::{Common, GameWords};
use crate::output::{Exit, Reply};

/// Checks rules and their hints, and whether all play ends
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward check my.game
  winward check russell on_own_menu=true")]
pub(crate) struct Check {
    #[command(flatten)]
    game: GameWords,
}

impl Check {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let check = self.game.setup(common, options)?.check(options)?;
        let exit = if check.finite.is_some() { Exit::Answered } else { Exit::Unknown };
        let reply = Reply::either(common.json, || check.to_json(), || check.to_string());
        Ok(reply.with_exit(exit).cut_short(check.limit))
    }
}
