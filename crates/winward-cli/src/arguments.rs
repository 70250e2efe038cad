//! The words and flags that the commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use winward::{Diagnostic, Error, ListFile, Method, Options, Player, Rules, Selection, Setup};

use crate::output::complain;

/// The program, its stacks and its compiler.
const OWN_BYTES: usize = 16 << 20;

#[derive(Args)]
#[command(next_help_heading = "Options for every command", next_display_order = 100)]
pub(crate) struct Common {
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Swap the winner of every ending
    #[arg(long, global = true)]
    misere: bool,
    /// Who starts
    #[arg(long, global = true, value_name = "1|2", default_value_t = 1, value_parser = clap::value_parser!(i64).range(1..=2))]
    turn: i64,
    /// Play these moves first, as in "take(3) take(1)"
    #[arg(long, global = true, value_name = "MOVES")]
    after: Vec<String>,
    /// Use at most this many threads [default: every core]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) threads: Option<std::num::NonZeroUsize>,
    /// Give up after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<Duration>,
    /// Use at most this much memory, as in 500M or 2G [default: three quarters of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    pub(crate) memory: Option<usize>,
    /// Leave positions that hold a number over N unexplored
    #[arg(long, global = true, value_name = "N", value_parser = whole)]
    horizon: Option<u64>,
    /// Ignore declared symmetries
    #[arg(long, global = true)]
    no_symmetry: bool,
    /// Solve by this method alone, such as search, mirror or theorem
    #[arg(long, global = true, value_name = "NAME", value_parser = method)]
    method: Option<Method>,
    /// Show each method that was considered, and why it was used or passed over
    #[arg(long, global = true)]
    pub(crate) plan: bool,
    /// Use no native code
    #[arg(long, global = true)]
    interpret: bool,
}

/// A game and its settings.
#[derive(Args, Clone)]
pub(crate) struct GameWords {
    /// A rules file, - for standard input, a bundled game's name, an octal or hexadecimal code such as 0.77, or a value such as "value:{2|-1}"
    game: String,
    /// name=value sets a param or a start value, name=@FILE reads it from a file, and + adds another game
    #[arg(value_name = "NAME=VALUE")]
    settings: Vec<String>,
}

/// Where long work is kept.
#[derive(Args)]
pub(crate) struct Keeping {
    /// Keep the work in this folder as it goes; run again, resume from there or answer from it
    #[arg(long, value_name = "DIR")]
    pub(crate) save: Option<PathBuf>,
}

impl Keeping {
    pub(crate) fn options(&self, options: &Options) -> Options {
        match &self.save {
            Some(folder) => options.clone().save(folder),
            None => options.clone(),
        }
    }
}

impl Common {
    /// The limits on threads and memory, and the switches. The clock is started by whoever knows what it is for.
    pub(crate) fn untimed_options(&self) -> Options {
        let mut options = Options::new();
        if let Some(threads) = self.threads {
            options = options.threads(threads.get());
        }
        if let Some(bytes) = self.memory {
            // The limit is on the whole process, so the engines get what the program itself leaves.
            let ceiling = bytes.max(2 * OWN_BYTES).saturating_add(bytes / 8);
            options = options.memory(bytes - OWN_BYTES.min(bytes / 2)).process_memory(move || ceiling);
        }
        self.switched(options)
    }

    /// The same limits, with the switches that were given.
    pub(crate) fn switched(&self, mut options: Options) -> Options {
        if let Some(method) = self.method {
            options = options.method(method);
        }
        if let Some(horizon) = self.horizon {
            options = options.horizon(horizon);
        }
        options.symmetry(!self.no_symmetry).interpret(self.interpret)
    }
}

impl GameWords {
    /// Takes out the first word that is no setting, if there is one.
    pub(crate) fn take_name(&mut self) -> Option<String> {
        let at = self.settings.iter().take_while(|word| *word != "+").position(|word| !word.contains('='))?;
        Some(self.settings.remove(at))
    }

    pub(crate) fn is_a_sum(&self) -> bool {
        self.settings.iter().any(|word| word == "+")
    }

    pub(crate) fn setup(&self, common: &Common, options: &Options) -> Result<Setup, Error> {
        let mut setup = Setup::new(load(&self.game, options)?);
        let mut names = Vec::new();
        let mut words = self.settings.iter();
        while let Some(word) = words.next() {
            if word == "+" {
                let game = words.next().ok_or_else(|| Error::input("a game must follow `+`"))?;
                setup = setup.plus(load(game, options)?);
                names.clear();
                continue;
            }
            let Some((name, value)) = word.split_once('=').map(|(name, value)| (name.trim(), value)) else {
                let help = "write name=value without spaces, as in piles=3,4,5";
                return Err(Diagnostic::new(format!("`{word}` is not a setting")).with_help(help).into());
            };
            if names.contains(&name) {
                return Err(Error::input(format!("`{name}` is set twice")));
            }
            names.push(name);
            setup = match value.strip_prefix('@') {
                Some(path) => setup.set(name, read_list(Path::new(path), options)?),
                None => setup.set(name, value),
            };
        }
        let turn = Player::from_number(common.turn).unwrap_or(Player::First);
        Ok(setup.misere(common.misere).turn(turn).after(&common.after.join(" ")))
    }
}

fn load(game: &str, options: &Options) -> Result<Rules, Error> {
    match game {
        "-" => Rules::read_within("standard input", std::io::stdin().lock(), options),
        _ => Rules::load_within(game, options),
    }
}

fn read_list(path: &Path, options: &Options) -> Result<String, Error> {
    let file = ListFile::read(path, options)?;
    for note in &file.notes {
        complain(note);
    }
    Ok(file.value)
}

fn method(name: &str) -> Result<Method, String> {
    let names: Vec<&str> = Method::all().map(Method::word).collect();
    Method::all().find(|method| method.word() == name).ok_or_else(|| format!("the methods are {}", names.join(", ")))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const HELP: &str = "write seconds, such as 30 or 0.5";
    let seconds = text.trim_end_matches('s').parse().or(Err(HELP))?;
    Duration::try_from_secs_f64(seconds).or(Err(HELP))
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    const HELP: &str = "write a size of 1M or more, such as 500M or 2G";
    let lower = text.to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let number: f64 = number.trim().parse().or(Err(HELP))?;
    let is_prefix = |prefix: &&str| matches!(unit.strip_prefix(prefix), Some("" | "b" | "ib"));
    let power = ["", "k", "m", "g", "t"].iter().position(is_prefix).ok_or(HELP)?;
    let size = number * 1024f64.powi(power as i32);
    if size >= f64::from(1 << 20) { Ok(size as usize) } else { Err(HELP) }
}

pub(crate) fn whole(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let number = |digits: &str| digits.parse::<u64>().ok();
    let power = |base: &str, exponent: &str| number(base)?.checked_pow(exponent.parse().ok()?);
    let scientific = |digits: &str, zeros: &str| number(digits)?.checked_mul(power("10", zeros)?);
    let found = if let Some((base, exponent)) = text.split_once("**") {
        power(base, exponent)
    } else if let Some((digits, zeros)) = text.split_once('e') {
        scientific(digits, zeros)
    } else {
        number(&text)
    };
    found.ok_or("write a whole number, such as 10000 or 10**6")
}

/// The starts at which `condition` holds, or all.
pub(crate) fn selection(condition: Option<&str>) -> Selection {
    match condition {
        Some(condition) => Selection::new().condition(condition),
        None => Selection::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_numbers_are_read() {
        assert_eq!(["500M", "1.5gb", "2 GiB"].map(bytes), [Ok(500 << 20), Ok(3 << 29), Ok(2 << 30)]);
        assert!(["500", "-1G", "G", "1X", "nan"].iter().all(|text| bytes(text).is_err()));
        assert_eq!(["1_000", "10**3", "1e3"].map(whole), [Ok(1000); 3]);
        assert!(["-1", "inf", "nan", "1e400"].iter().all(|text| seconds(text).is_err() && whole(text).is_err()));
    }
}
