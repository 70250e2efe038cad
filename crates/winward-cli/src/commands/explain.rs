//! `winward explain`.

use std::path::PathBuf;

use winward::{Approach, Error, Options};

use crate::arguments::{Common, GameWords};
use crate::output::Reply;

/// Gives the argument for who wins, in words
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward explain two-or-three
  winward explain nim --out nim.tex")]
pub(crate) struct Explain {
    #[command(flatten)]
    game: GameWords,
    /// Argue from the Grundy values of the options
    #[arg(long, conflicts_with = "theorem")]
    grundy: bool,
    /// Argue from a theorem for all sizes, if one is found
    #[arg(long)]
    theorem: bool,
    /// How to write it [default: by the ending of --out, or else text]
    #[arg(long, value_parser = ["text", "markdown", "latex"])]
    format: Option<String>,
    /// Write it to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Explain {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let approach = if self.grundy {
            Approach::Grundy
        } else if self.theorem {
            Approach::Theorem
        } else {
            Approach::Best
        };
        let explanation = self.game.setup(common, options)?.position(options)?.explain(approach, options)?;
        let format = self.format.clone().or(self.out.as_deref().map(crate::files::ending));
        let text = match format.as_deref() {
            Some("markdown" | "md") => explanation.to_markdown(),
            Some("latex" | "tex") => explanation.to_latex(),
            _ => format!("{explanation}\n"),
        };
        let reply = Reply::saved_or_printed(self.out.as_deref(), text, common.json, || explanation.to_json())?;
        Ok(reply.cut_short(explanation.limit))
    }
}
