//! The commands, one in each module.

mod check;
mod explain;
mod games;
mod pictures;
mod play;
mod prove;
mod quotient;
mod serve;
mod solve;
mod strategy;
mod table;
mod verify;

use clap::{CommandFactory, Subcommand};
use serde_json::json;
use winward::{Error, Options};

use crate::arguments::Common;
use crate::output::Reply;

#[derive(Subcommand)]
pub(crate) enum Command {
    Solve(solve::Solve),
    Table(table::Tabulate),
    Prove(prove::Prove),
    Quotient(quotient::Quotient),
    Strategy(strategy::Strategy),
    Verify(verify::Verify),
    Check(check::Check),
    Explain(explain::Explain),
    Tree(pictures::Tree),
    Plot(pictures::Plot),
    Draw(pictures::Draw),
    Play(play::Play),
    Serve(serve::Serve),
    Games(games::Games),
    /// Prints a script that completes commands and flags in a shell
    #[command(
        after_help = "Examples:\n  winward completions bash > ~/.local/share/bash-completion/completions/winward"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub(crate) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        match self {
            Self::Solve(command) => command.run(common, options),
            Self::Table(command) => command.run(common, options),
            Self::Prove(command) => command.run(common, options),
            Self::Quotient(command) => command.run(common, options),
            Self::Strategy(command) => command.run(common, options),
            Self::Verify(command) => command.run(common, options),
            Self::Check(command) => command.run(common, options),
            Self::Explain(command) => command.run(common, options),
            Self::Tree(command) => command.run(common, options),
            Self::Plot(command) => command.run(common, options),
            Self::Draw(command) => command.run(common, options),
            Self::Play(command) => command.run(common, options),
            Self::Completions { shell } => Ok(completions(*shell, common)),
            Self::Serve(command) => command.run(common),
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

fn completions(shell: clap_complete::Shell, common: &Common) -> Reply {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Cli::command(), "winward", &mut script);
    let script = String::from_utf8_lossy(&script);
    Reply::either(common.json, || json!({"script": script}), || script.to_string())
}
