//! `winward solve`.

use winward::{Answer, Ask, Error, GameValue, Options};

use crate::arguments::{Common, GameWords, Keeping};
use crate::output::{Reply, bold};

/// Says who wins one position, and how
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward solve bachet
  winward solve nim piles=3,4,5 --moves
  winward solve domineering rows=3 cols=4 + nim piles=2 --value
  winward solve noughts-and-crosses --after \"mark(1, 1)\" --all
  winward solve connect-four rows=5 cols=5 --all --save connect-four-5x5")]
pub(crate) struct Solve {
    #[command(flatten)]
    game: GameWords,
    /// Judge every legal move
    #[arg(long)]
    moves: bool,
    /// Find the Grundy value
    #[arg(long)]
    grundy: bool,
    /// Find Conway's value, with its temperature; in misère play, the genus
    #[arg(long)]
    value: bool,
    /// Tell how the game stands to this value
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    compare: Option<String>,
    /// Find Smith's Grundy value, which allows cycles
    #[arg(long, conflicts_with_all = ["value", "compare"])]
    smith: bool,
    /// Find the number of moves to the end
    #[arg(long)]
    remoteness: bool,
    /// Solve and count every reachable position
    #[arg(long)]
    all: bool,
    /// Write the argument's certificate, where its basis has one
    #[arg(long, value_name = "FILE")]
    cert: Option<std::path::PathBuf>,
    #[command(flatten)]
    keeping: Keeping,
}

impl Solve {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let ask = Ask::new()
            .moves(self.moves)
            .grundy(self.grundy)
            .value(self.value || self.compare.is_some())
            .smith(self.smith)
            .remoteness(self.remoteness)
            .all(self.all)
            .certificate(self.cert.is_some());
        let other = self
            .compare
            .as_ref()
            .map(|text| GameValue::parse(text.strip_prefix("value:").unwrap_or(text), options))
            .transpose()?;
        let mut answer = self.game.setup(common, options)?.solve(&ask, &self.keeping.options(options))?;
        if let Some(other) = &other {
            answer = answer.compared_with(other, options)?;
        }
        let saved = crate::files::save_certificate(self.cert.as_deref(), answer.certificate.as_ref());
        Ok(Reply::either(common.json, || answer.to_json(), || text(&answer)).cut_short(answer.limit).unless_lost(saved))
    }
}

fn text(answer: &Answer) -> String {
    let mut lines = Vec::from_iter(answer.position.as_ref().map(ToString::to_string));
    lines.push(bold(&answer.verdict()));
    lines.extend(answer.details());
    lines.join("\n")
}
