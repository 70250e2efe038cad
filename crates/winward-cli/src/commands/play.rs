//! `winward play`.

use std::io::{BufRead, IsTerminal, Read, Write};
use std::time::Duration;

use clap::ValueEnum;
use serde_json::json;
use winward::{Ask, Choice, Error, Level, Mistake, Options, Outcome, Player, Position};

use crate::arguments::{Common, GameWords, Keeping};
use crate::output::{Reply, bold};

/// How long the computer thinks about a move, unless `--time` says.
const THINKING_TIME: Duration = Duration::from_secs(5);
/// The least that the rules get for being read and for each move, however little `--time` gives.
const TIME_FOR_THE_RULES: Duration = Duration::from_secs(1);
/// In bytes.
const LONGEST_LINE: u64 = 1 << 16;
const MOVES_LISTED: usize = 100;
/// The computer stops playing on its own after this many moves in a row, since some games never end.
const LONGEST_RUN: usize = 1000;
const HELP: &str = "Type a move, such as take(3), take 3, 3 or b2; or hint, moves, undo or quit.";

/// Plays a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  winward play nim
  winward play hex size=5 --as second --level medium
  echo \"b2\" | winward play noughts-and-crosses

With --time, the computer thinks for that long about each move. With --save, the game is solved first.")]
pub(crate) struct Play {
    #[command(flatten)]
    game: GameWords,
    /// Which side you play
    #[arg(long = "as", default_value = "first")]
    side: Side,
    /// How well the computer plays
    #[arg(long, default_value = "perfect")]
    level: Strength,
    /// Makes the computer's random choices repeatable
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    keeping: Keeping,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    First,
    Second,
    /// Two people play each other
    Both,
    /// The computer plays itself
    Neither,
}

#[derive(Clone, Copy, ValueEnum)]
enum Strength {
    Easy,
    Medium,
    Perfect,
}

impl From<Strength> for Level {
    fn from(strength: Strength) -> Self {
        match strength {
            Strength::Easy => Self::Easy,
            Strength::Medium => Self::Medium,
            Strength::Perfect => Self::Perfect,
        }
    }
}

impl Play {
    /// `options` have no clock running.
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let thinking_time = common.time.unwrap_or(THINKING_TIME);
        let for_loading = options.clone().time(thinking_time.max(TIME_FOR_THE_RULES));
        let setup = self.game.setup(common, &for_loading)?;
        let start = setup.position(&for_loading)?;
        let options = self.keeping.options(options);
        // Play needs every position, and without remoteness a large board would get only a search from its start.
        let is_for_a_win = !setup.rules().is_impartial() && !setup.rules().is_for_points();
        if self.keeping.save.is_some()
            && let Some(limit) = setup.solve(&Ask::new().remoteness(is_for_a_win), &options)?.limit
        {
            return Err(limit.into());
        }
        let mut game = Match {
            play: self,
            options,
            thinking_time,
            is_json: common.json,
            positions: vec![start],
            moves: Vec::new(),
        };
        game.say(HELP);
        match game.play_out() {
            // The moves so far are still worth having.
            Err(Error::Limit(limit)) => Ok(game.report(None)?.cut_short(Some(limit))),
            ending => game.report(ending?),
        }
    }
}

enum Input {
    Line(String),
    TooLong,
    End,
}

fn read_input() -> Input {
    let mut stdin = std::io::stdin().lock();
    let mut line = Vec::new();
    match stdin.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        Ok(0) | Err(_) => Input::End,
        Ok(length) if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") => {
            stdin.skip_until(b'\n').map_or(Input::End, |_| Input::TooLong)
        }
        // A file of moves may start with a byte-order mark.
        Ok(_) => Input::Line(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned()),
    }
}

/// A game in progress.
struct Match<'a> {
    play: &'a Play,
    options: Options,
    thinking_time: Duration,
    is_json: bool,
    /// The start, and the position after each move.
    positions: Vec<Position>,
    moves: Vec<String>,
}

impl Match<'_> {
    /// With JSON, standard output is kept for the result. If nobody is listening, the end of the input ends the game.
    fn say(&self, text: &str) {
        let _ =
            if self.is_json { writeln!(anstream::stderr(), "{text}") } else { writeln!(anstream::stdout(), "{text}") };
    }

    fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    fn name(&self, player: Player) -> String {
        self.position().player_name(player)
    }

    /// The options for evaluating the rules once, with a clock that starts now.
    fn for_the_rules(&self) -> Options {
        self.options.clone().time(self.thinking_time.max(TIME_FOR_THE_RULES))
    }

    fn is_human(&self, position: &Position) -> bool {
        match self.play.side {
            Side::First => position.mover() == Player::First,
            Side::Second => position.mover() == Player::Second,
            Side::Both => true,
            Side::Neither => false,
        }
    }

    fn make(&mut self, spelling: String) -> Result<(), Error> {
        self.positions.push(self.position().play(&spelling, &self.for_the_rules())?);
        self.moves.push(spelling);
        Ok(())
    }

    /// Returns the ending, unless the game was left unfinished.
    fn play_out(&mut self) -> Result<Option<Outcome>, Error> {
        let seed = self.play.seed.unwrap_or_else(|| fastrand::u64(..));
        let mut computer_moves_in_a_row = 0;
        while computer_moves_in_a_row < LONGEST_RUN {
            self.say(&format!("\n{}", self.position()));
            if let Some(ending) = self.position().ending(&self.for_the_rules())? {
                return Ok(Some(ending));
            }
            if !self.is_human(self.position()) {
                self.let_the_computer_move(seed.wrapping_add(self.moves.len() as u64))?;
                computer_moves_in_a_row += 1;
            } else if self.ask()? {
                computer_moves_in_a_row = 0;
            } else {
                break;
            }
        }
        Ok(None)
    }

    /// It keeps to the thinking time, unless even one legal move takes longer to find.
    fn choose(&self, level: Level, seed: u64) -> Result<Option<Choice>, Error> {
        let options = self.options.clone().time(self.thinking_time.saturating_add(TIME_FOR_THE_RULES / 2));
        self.position().choose(level, self.thinking_time, seed, &options)
    }

    fn let_the_computer_move(&mut self, seed: u64) -> Result<(), Error> {
        let level = Level::from(self.play.level);
        let Some(choice) = self.choose(level, seed)? else { return Ok(()) };
        let is_unsure = level == Level::Perfect && choice.outcome.is_none();
        let doubt = if is_unsure { " It could not solve this position, so it is not sure." } else { "" };
        self.say(&format!("The computer plays {}.{doubt}", choice.spelling));
        self.make(choice.spelling)
    }

    /// Reads until the position changes. Returns whether the game goes on.
    fn ask(&mut self) -> Result<bool, Error> {
        loop {
            self.say(&bold(&format!("Your move, as {}:", self.name(self.position().mover()))));
            let line = match read_input() {
                Input::Line(line) => line,
                Input::TooLong => {
                    self.say(&format!("That line is longer than the limit of {LONGEST_LINE} bytes."));
                    continue;
                }
                Input::End => return Ok(false),
            };
            if !std::io::stdin().is_terminal() {
                self.say(line.trim_end());
            }
            // A move that has a command's name is meant as the move.
            let Err(refusal) = self.make(self.position().understand(&line)) else { return Ok(true) };
            match line.trim() {
                "quit" | "q" => return Ok(false),
                "undo" if self.undo() => return Ok(true),
                "undo" => self.say("There is no move of yours to take back."),
                "hint" => self.say(&self.hint()?),
                "moves" => self.say(&self.position().some_moves(MOVES_LISTED, &self.for_the_rules())?),
                "" | "help" | "?" => self.say(HELP),
                _ => self.say(&refusal.to_string()),
            }
        }
    }

    /// Goes back to the last position in which a person moved. Returns whether there is one.
    fn undo(&mut self) -> bool {
        let earlier = &self.positions[..self.moves.len()];
        let Some(last) = earlier.iter().rposition(|position| self.is_human(position)) else { return false };
        self.positions.truncate(last + 1);
        self.moves.truncate(last);
        true
    }

    fn hint(&self) -> Result<String, Error> {
        let Some(choice) = self.choose(Level::Perfect, 0)? else { return Ok(String::new()) };
        let spelling = choice.spelling;
        Ok(match choice.outcome {
            Some(Outcome::Win) if let Some(margin) = choice.margin => format!("{spelling} wins by {margin}."),
            Some(Outcome::Lose) if let Some(margin) = choice.margin => {
                format!("{spelling} loses by only {}.", margin.unsigned_abs())
            }
            Some(Outcome::Win) => format!("{spelling} wins."),
            Some(Outcome::Draw) => format!("{spelling} holds the draw."),
            Some(Outcome::Lose) => format!("Every move loses against best play. Try {spelling}."),
            None => format!("This position could not be solved. Try {spelling}."),
        })
    }

    /// The result, and the moves that threw something away.
    fn report(&self, ending: Option<Outcome>) -> Result<Reply, Error> {
        let mover = self.position().mover();
        let winner = match ending {
            Some(Outcome::Win) => Some(mover),
            Some(Outcome::Lose) => Some(mover.other()),
            Some(Outcome::Draw) | None => None,
        };
        let result = match (winner, ending) {
            (Some(winner), _) => format!("The winner is {}.", self.name(winner)),
            (None, Some(_)) => "It is a draw.".to_owned(),
            (None, None) => "The game is not finished.".to_owned(),
        };
        // Going over the whole game takes no longer than half a move did, and no position gets more than half of that.
        let for_review = self.options.clone().time(self.thinking_time / 2);
        let (mistakes, judged_all) = match self.positions[0].review(&self.moves, self.thinking_time / 4, &for_review) {
            Err(Error::Limit(_)) => (Vec::new(), false),
            review => review?,
        };

        let points = self.position().points(&self.for_the_rules())?;
        let mut lines = vec![bold(&result)];
        lines.extend(points.map(|[first, second]| {
            format!(
                "In points, {} has {first} and {} has {second}.",
                self.name(Player::First),
                self.name(Player::Second)
            )
        }));
        lines.extend(mistakes.iter().map(|mistake| self.describe(mistake)));
        if !judged_all {
            lines.push("Some positions were too large to judge.".to_owned());
        } else if mistakes.is_empty() && !self.moves.is_empty() {
            lines.push("No move threw anything away.".to_owned());
        }
        let entry =
            |mistake: &Mistake| json!({"number": mistake.number, "move": mistake.played, "better": mistake.better});
        let mut json = json!({
            "moves": self.moves,
            "finished": ending.is_some(),
            "winner": winner.map(Player::number),
            "mistakes": mistakes.iter().map(entry).collect::<Vec<_>>(),
        });
        if let Some(points) = points {
            json["points"] = json!(points);
        }
        Ok(Reply::either(self.is_json, || json, || lines.join("\n")))
    }

    fn describe(&self, mistake: &Mistake) -> String {
        let Mistake { number, played, outcomes: [before, after], .. } = mistake;
        let player = self.name(mistake.player);
        let after = if *after == Outcome::Draw { "draw" } else { "loss" };
        let better = mistake.better.as_ref().map_or(String::new(), |better| format!("; {better} would have kept it"));
        let harm = match mistake.margins {
            Some([before, after]) => format!("turned a margin of {before} into {after}"),
            None => format!("turned a {before} into a {after}"),
        };
        format!("Move {number}, {played} by {player}, {harm}{better}.")
    }
}
