//! `winward tree`, `winward plot` and `winward draw`.

use std::path::{Path, PathBuf};

use serde_json::json;
use winward::{Ask, Error, Options, Picture, Pruning};

use crate::arguments::{Common, GameWords, selection};
use crate::files::ending;
use crate::output::Reply;

/// Draws the game graph
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward tree two-or-three --out tree.svg
  winward tree noughts-and-crosses --depth 1 --out tree.tex
  winward tree chomp rows=2 cols=3 --strategy")]
pub(crate) struct Tree {
    #[command(flatten)]
    game: GameWords,
    /// Stop after this many moves
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Show one best move for the winner, and every reply
    #[arg(long)]
    strategy: bool,
    /// Show each position's value; in misère play, its genus
    #[arg(long)]
    value: bool,
    /// Write it to this .svg, .dot, .tex or .txt file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Draws a table over one range or two, or thermographs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward plot wythoff a=0..60 b=0..60 --out wythoff.svg
  winward plot kayles n=0..200 --grundy --out kayles.svg
  winward plot domineering rows=3 cols=8 --value --out thermograph.svg")]
pub(crate) struct Plot {
    #[command(flatten)]
    game: GameWords,
    /// Show Grundy values
    #[arg(long, conflicts_with = "remoteness")]
    grundy: bool,
    /// Show the thermograph of each start, of which there may be just one
    #[arg(long, conflicts_with_all = ["grundy", "remoteness"])]
    value: bool,
    /// Show the number of moves to the end
    #[arg(long)]
    remoteness: bool,
    /// Keep only the starts at which this holds
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Write it to this .svg or .tex file [default: print the SVG]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Draws one position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward draw hex size=5 --after \"claim(2, 2)\" --out hex.svg")]
pub(crate) struct Draw {
    #[command(flatten)]
    game: GameWords,
    /// Write it to this .svg or .tex file [default: print the SVG]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Refuses a file of another kind before any work is done. Returns its ending.
pub(super) fn kind(out: Option<&Path>, kinds: &[&str]) -> Result<String, Error> {
    let kind = out.map_or(kinds[0].to_owned(), ending);
    if kinds.contains(&&*kind) {
        Ok(kind)
    } else {
        Err(Error::input(format!("the file's ending says what to write, and must be one of: .{}", kinds.join(" ."))))
    }
}

pub(super) fn rendered(picture: &Picture, kind: &str) -> String {
    if kind == "tex" { picture.to_latex() } else { picture.to_svg() }
}

impl Tree {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let kind = kind(self.out.as_deref(), &["txt", "svg", "dot", "tex"])?;
        let mut pruning = Pruning::new().strategy(self.strategy).values(self.value);
        if let Some(depth) = self.depth {
            pruning = pruning.depth(depth);
        }
        let tree = self.game.setup(common, options)?.position(options)?.tree(pruning, options)?;
        let text = match &*kind {
            "txt" => format!("{tree}\n"),
            "dot" => tree.to_dot(),
            _ => rendered(&tree.picture(), &kind),
        };
        Ok(Reply::saved_or_printed(self.out.as_deref(), text, common.json, || tree.to_json())?.cut_short(tree.limit))
    }
}

impl Plot {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let kind = kind(self.out.as_deref(), &["svg", "tex"])?;
        let ask = Ask::new().grundy(self.grundy).remoteness(self.remoteness).value(self.value);
        let setup = self.game.setup(common, options)?;
        if self.value && self.game.is_a_sum() {
            let answer = setup.solve(&ask, options)?;
            let no_value =
                || answer.limit.map_or(Error::input("only the values of normal play have thermographs"), Error::from);
            let text = rendered(&answer.value.as_ref().ok_or_else(no_value)?.thermograph(), &kind);
            return Reply::saved_or_printed(self.out.as_deref(), text, common.json, || answer.to_json());
        }
        let table = setup.table(&ask, &selection(self.condition.as_deref()), options)?;
        let text = rendered(&table.plot()?, &kind);
        let reply = Reply::saved_or_printed(self.out.as_deref(), text, common.json, || table.to_json())?;
        Ok(reply.cut_short(table.limit))
    }
}

impl Draw {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let kind = kind(self.out.as_deref(), &["svg", "tex"])?;
        let picture = self.game.setup(common, options)?.position(options)?.picture(options)?;
        let text = rendered(&picture, &kind);
        Reply::saved_or_printed(self.out.as_deref(), text, common.json, || json!({"svg": picture.to_svg()}))
    }
}
