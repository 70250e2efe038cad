//! The commands, one in each module.

mod check;
mod games;
mod prove;
mod solve;
mod strategy;
mod table;
mod verify;

use clap::Subcommand;
use serde_json::json;
use winward::{Error, Options};

use crate::arguments::Common;
use crate::output::Reply;

#[derive(Subcommand)]
pub(crate) enum Command {
    Solve(solve::Solve),
    Table(table::Table),
    Prove(prove::Prove),
    Strategy(strategy::Strategy),
    Verify(verify::Verify),
    Check(check::Check),
    Games(games::Games),
}

impl Command {
    pub(crate) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        match self {
            Self::Solve(command) => command.run(common, options),
            Self::Table(command) => command.run(common, options),
            Self::Prove(command) => command.run(common, options),
            Self::Strategy(command) => command.run(common, options),
            Self::Verify(command) => command.run(common, options),
            Self::Check(command) => command.run(common, options),
            Self::Games(command) => command.run(common),
        }
    }

    /// The JSON for when a limit left nothing known.
    pub(crate) fn unknown(&self) -> serde_json::Value {
        match self {
            Self::Table(_) => json!({"rows": null, "counts": null}),
            Self::Verify(_) => json!({"valid": null}),
            _ => json!({"status": "unknown"}),
        }
    }
}
