//! `winward play`.

use std::io::{BufRead, IsTerminal, Write};
use std::time::Duration;

use clap::ValueEnum;
use serde_json::json;
use winward::{Ask, Error, Level, Options, Outcome, Player, Position};

use crate::arguments::{Common, GameWords, Keeping};
use crate::output::{Reply, bold};

const PATIENCE: Duration = Duration::from_secs(5);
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

struct Table<'a> {
    play: &'a Play,
    options: Options,
    patience: Duration,
    is_json: bool,
    /// The start, and the position after each move.
    positions: Vec<Position>,
    moves: Vec<String>,
}

impl Play {
    pub(super) fn run(&self, common: &Common, options: &Options) -> Result<Reply, Error> {
        let setup = self.game.setup(common)?;
        let untimed = self.keeping.options(&common.untimed_options());
        let start = setup.position(options)?;
        let patience = common.time.unwrap_or(PATIENCE);
        if self.keeping.save.is_some()
            && let Some(limit) = setup.solve(&Ask::new(), &untimed)?.limit
        {
            return Err(limit.into());
        }
        let mut table = Table {
            play: self,
            options: untimed,
            patience,
            is_json: common.json,
            positions: vec![start],
            moves: Vec::new(),
        };
        table.say(HELP);
        let ending = table.play_out()?;
        let last = &table.positions[table.moves.len()];
        let rules = table.positions[0].rules();
        let winner = ending
            .filter(|&outcome| outcome != Outcome::Draw)
            .map(|outcome| if outcome == Outcome::Win { last.mover() } else { last.mover().other() });
        let (mistakes, is_whole) =
            table.positions[0].review(&table.moves, patience.min(Duration::from_secs(1)), &table.options)?;
        let result = winner
            .map_or(ending.map_or("The game is not finished.", |_| "It is a draw.").to_owned(), |winner| {
                format!("The winner is {}.", rules.player_name(winner))
            });
        let mut lines = vec![bold(&result)];
        for mistake in &mistakes {
            let [was, is] = mistake.outcomes;
            let better =
                mistake.better.as_ref().map_or(String::new(), |better| format!("; {better} would have kept it"));
            lines.push(format!(
                "Move {}, {} by {}, turned a {was} into a {}{better}.",
                mistake.number,
                mistake.played,
                rules.player_name(mistake.player),
                ["loss", "draw"][is as usize]
            ));
        }
        lines.extend((!is_whole || mistakes.is_empty() && !table.moves.is_empty()).then(|| {
            if is_whole { "No move threw anything away." } else { "Some positions were too large to judge." }.to_owned()
        }));
        let mistakes: Vec<_> = mistakes
            .iter()
            .map(|mistake| json!({"number": mistake.number, "move": mistake.played, "better": mistake.better}))
            .collect();
        Ok(Reply::either(
            common.json,
            || json!({"moves": table.moves, "finished": ending.is_some(), "winner": winner.map(Player::number), "mistakes": mistakes}),
            || lines.join("\n"),
        ))
    }
}

impl Table<'_> {
    /// With JSON, standard output is kept for the result. If nobody is listening, the end of the input ends the game.
    fn say(&self, text: &str) {
        let _ =
            if self.is_json { writeln!(anstream::stderr(), "{text}") } else { writeln!(anstream::stdout(), "{text}") };
    }

    fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    fn is_human(&self, position: &Position) -> bool {
        self.play.side == Side::Both
            || self.play.side == if position.mover() == Player::First { Side::First } else { Side::Second }
    }

    fn make(&mut self, spelling: String) -> Result<(), Error> {
        self.positions.push(self.position().play(&spelling, &self.options.clone().time(PATIENCE))?);
        self.moves.push(spelling);
        Ok(())
    }

    /// Returns the ending, unless the game was left unfinished.
    fn play_out(&mut self) -> Result<Option<Outcome>, Error> {
        let seed = self.play.seed.unwrap_or_else(|| fastrand::u64(..));
        let level = [Level::Easy, Level::Medium, Level::Perfect][self.play.level as usize];
        let mut run = 0;
        while run < LONGEST_RUN {
            self.say(&format!("\n{}", self.position()));
            if let Some(ending) = self.position().ending(&self.options)? {
                return Ok(Some(ending));
            } else if self.is_human(self.position()) {
                if !self.ask()? {
                    break;
                }
                run = 0;
            } else if let Some(choice) = self.position().choose(
                level,
                self.patience,
                seed.wrapping_add(self.moves.len() as u64),
                &self.options,
            )? {
                let doubt = if level == Level::Perfect && choice.outcome.is_none() {
                    " This position is too large for it to be sure."
                } else {
                    ""
                };
                self.say(&format!("The computer plays {}.{doubt}", choice.spelling));
                self.make(choice.spelling)?;
                run += 1;
            }
        }
        Ok(None)
    }

    /// Reads until the position changes. Returns whether the game goes on.
    fn ask(&mut self) -> Result<bool, Error> {
        loop {
            let prompt = format!("Your move, as {}:", self.position().rules().player_name(self.position().mover()));
            let mut line = Vec::new();
            self.say(&bold(&prompt));
            if std::io::stdin().lock().read_until(b'\n', &mut line).unwrap_or(0) == 0 {
                return Ok(false);
            }
            let line = String::from_utf8_lossy(&line);
            if !std::io::stdin().is_terminal() {
                self.say(line.trim_end());
            }
            // A move that has a command's name is meant as the move.
            let played = self.make(self.position().understand(&line));
            match (line.trim(), played) {
                (_, Ok(())) => return Ok(true),
                ("quit" | "q", _) => return Ok(false),
                ("undo", _)
                    if let Some(last) =
                        self.positions[..self.moves.len()].iter().rposition(|position| self.is_human(position)) =>
                {
                    self.positions.truncate(last + 1);
                    self.moves.truncate(last);
                    return Ok(true);
                }
                ("undo", _) => self.say("There is no move of yours to take back."),
                ("hint", _) => self.say(&self.hint()?),
                ("moves", _) => self.say(&self.position().some_moves(100, &self.options)?),
                ("" | "help" | "?", _) => self.say(HELP),
                (_, Err(error)) => self.say(&error.to_string()),
            }
        }
    }

    fn hint(&self) -> Result<String, Error> {
        Ok(self.position().choose(Level::Perfect, self.patience, 0, &self.options)?.map_or(String::new(), |choice| {
            match choice.outcome {
                Some(Outcome::Win) => format!("{} wins.", choice.spelling),
                Some(Outcome::Draw) => format!("{} holds the draw.", choice.spelling),
                Some(Outcome::Lose) => format!("Every move loses against best play. Try {}.", choice.spelling),
                None => format!("This position is too large to be sure of. Try {}.", choice.spelling),
            }
        }))
    }
}
