//! `winward explain`.

use std::path::PathBuf;

use winward::{Approach, Error, Goal, Options};

use crate::arguments::{Common, GameWords};
use crate::files::{ending, save};
use crate::output::Reply;

/// Gives the argument for who wins, in words
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward explain two-or-three
  winward explain take --for n,k
  winward explain nim --out nim.tex")]
pub(crate) struct Explain {
    #[command(flatten)]
    game: GameWords,
    /// Argue from the Grundy values of the options
    #[arg(long, conflicts_with = "theorem")]
    grundy: bool,
    /// Argue from the values of the options, or of the parts of a sum
    #[arg(long, conflicts_with_all = ["grundy", "theorem", "backwards", "free", "condition"])]
    value: bool,
    /// Argue from a theorem for all sizes, if one is found
    #[arg(long)]
    theorem: bool,
    /// Work backwards from the end, if the game has at most 30 positions
    #[arg(long, conflicts_with_all = ["grundy", "theorem"])]
    backwards: bool,
    /// Argue for every value of these params and start values, as `prove --for` does
    #[arg(long = "for", value_name = "NAMES", value_delimiter = ',', conflicts_with_all = ["grundy", "backwards"])]
    free: Vec<String>,
    /// Keep the theorem to the positions that meet this
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true, conflicts_with_all = ["grundy", "backwards"])]
    condition: Option<String>,
    /// How to write it [default: by the ending of --out, or else text]
    #[arg(long, value_parser = ["text", "markdown", "html", "latex"])]
    format: Option<String>,
    /// Write it to this file. The pictures of a Markdown file NAME.md go beside it, as NAME-1.svg and so on
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Explain {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let position = self.game.setup(common, options)?.position(options)?;
        let explanation = match self.goal() {
            Some(goal) => position.explain_for(&goal, options)?,
            None => position.explain(self.approach(), options)?,
        };
        let format = self.format.clone().or(self.out.as_deref().map(ending));
        let text = match (format.as_deref(), self.out.as_deref()) {
            (Some("markdown" | "md"), Some(out)) if ending(out) == "md" => {
                let stem = out.file_stem().unwrap_or_default().to_string_lossy();
                let (text, pictures) = explanation.to_markdown_with_pictures(&stem);
                pictures.iter().try_for_each(|(name, svg)| save(&out.with_file_name(name), svg))?;
                text
            }
            (Some("markdown" | "md"), _) => explanation.to_markdown(),
            (Some("html" | "htm"), _) => explanation.to_html(),
            (Some("latex" | "tex"), _) => explanation.to_latex(),
            _ => format!("{explanation}\n"),
        };
        let reply = Reply::saved_or_printed(self.out.as_deref(), text, common.json, || explanation.to_json())?;
        Ok(reply.cut_short(explanation.limit))
    }

    fn approach(&self) -> Approach {
        let flags = [
            (self.grundy, Approach::Grundy),
            (self.value, Approach::Value),
            (self.theorem, Approach::Theorem),
            (self.backwards, Approach::Backwards),
        ];
        flags.into_iter().find(|(is_given, _)| *is_given).map_or(Approach::Best, |(_, approach)| approach)
    }

    fn goal(&self) -> Option<Goal> {
        let goal = self.free.iter().map(|name| name.trim()).fold(Goal::new(), Goal::free);
        match &self.condition {
            Some(condition) => Some(goal.condition(condition)),
            None => (!self.free.is_empty()).then_some(goal),
        }
    }
}
