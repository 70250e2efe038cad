//! `winward table`.

use clap::ValueEnum;
use winward::{Ask, Error, Options, Outcome};

use crate::arguments::{Common, GameWords, Keeping, selection};
use crate::output::{Exit, Reply};

/// A strip of up to this many starts shows the move to make without being asked.
const SHORT_STRIP: u64 = 1000;

/// Solves many starts in one run
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward table two-or-three n=0..20
  winward table wythoff a=0..15 b=0..15
  winward table nim piles=0..7,0..7,0..7 --only lose --format csv
  winward table bachet n=1..10**18 --only lose --summary --sum n")]
pub(crate) struct Tabulate {
    #[command(flatten)]
    game: GameWords,
    /// List the moves that keep a win or a draw
    #[arg(long)]
    moves: bool,
    /// Find the Grundy value
    #[arg(long)]
    grundy: bool,
    /// Find Conway's value, and the hottest start; in misère play, the genus
    #[arg(long)]
    value: bool,
    /// Find Smith's Grundy value, which allows cycles
    #[arg(long, conflicts_with = "value")]
    smith: bool,
    /// Find the number of moves to the end
    #[arg(long)]
    remoteness: bool,
    /// Keep only the starts at which this holds
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Keep only the rows with this outcome
    #[arg(long)]
    only: Option<Only>,
    /// Print the counts and no rows
    #[arg(long)]
    summary: bool,
    /// Add this up over the starts that are kept
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// How to print the table
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    keeping: Keeping,
}

#[derive(Clone, Copy, ValueEnum)]
enum Only {
    Win,
    Lose,
    Draw,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
    Bfile,
}

impl From<Only> for Outcome {
    fn from(only: Only) -> Self {
        match only {
            Only::Win => Self::Win,
            Only::Lose => Self::Lose,
            Only::Draw => Self::Draw,
        }
    }
}

impl Tabulate {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let setup = self.game.setup(common, options)?;
        let format = if common.json { Format::Json } else { self.format };
        let mut selection = selection(self.condition.as_deref()).summary(self.summary);
        if let Some(only) = self.only {
            selection = selection.only(only.into());
        }
        if let Some(term) = &self.sum {
            if format == Format::Bfile || format == Format::Csv && !self.summary {
                return Err(Error::input(
                    "rows in this format have no place for --sum; add --summary, or use --format json",
                ));
            }
            selection = selection.sum(term);
        }
        let is_strip =
            format == Format::Text && !self.summary && setup.strip_len(options).is_some_and(|len| len <= SHORT_STRIP);
        let ask = Ask::new()
            .moves(self.moves)
            .one_move(is_strip && !self.value && !self.smith)
            .value(self.value)
            .smith(self.smith)
            .grundy(self.grundy)
            .remoteness(self.remoteness);
        let table = setup.table(&ask, &selection, &self.keeping.options(options))?;
        let text = match format {
            Format::Text => table.to_string(),
            Format::Csv => table.to_csv(),
            Format::Json => table.to_json_text(),
            Format::Bfile => table.to_bfile()?,
        };
        Ok(Reply { text, exit: Exit::Answered, limit: None }.cut_short(table.limit))
    }
}
