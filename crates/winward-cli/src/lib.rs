//! The `winward` command line: a thin front to the `winward` crate.

mod arguments;
mod commands;
mod files;
mod output;
mod progress;

use std::ffi::OsString;

use clap::Parser;
use winward::{Cancel, Plan};

use self::arguments::Common;
use self::commands::Command;
use self::output::Exit;
use self::progress::Meter;

/// Rules may nest deeply, and some systems give the main thread little room.
const STACK_BYTES: usize = 32 << 20;

/// Solves two-player games of perfect information from a few lines of rules.
#[derive(Parser)]
#[command(name = "winward", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

const EXAMPLES: &str = "Examples:
  winward games
  winward solve nim piles=3,4,5
  winward table my.game n=0..20";

/// Runs a command line, whose first word is the program's name, and returns the exit status.
///
/// It takes over Ctrl-C, so it is for a process that does nothing else.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(words) {
        Ok(cli) => cli,
        Err(error) => {
            // If even this cannot be printed, the exit status is all that is left to give.
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let work = || execute(&cli) as u8;
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}

/// For fuzzing: whether a command line runs to a reply under `options`, which replace its own limits. Nothing is printed.
#[doc(hidden)]
pub fn run_silently<'a>(words: impl IntoIterator<Item = &'a str>, options: &winward::Options) -> bool {
    Cli::try_parse_from(words).is_ok_and(|Cli { command, common }| {
        command.run(&common, &common.switched(options.clone())).map_err(|error| error.to_json()).is_ok()
    })
}

fn execute(Cli { command, common }: &Cli) -> Exit {
    let cancel = Cancel::default();
    let meter = Meter::new();
    // These wait for people, and have no partial answer to give.
    let switch = cancel.clone();
    let is_waiting = matches!(command, Command::Play(_) | Command::Serve(_));
    // Without the handler Ctrl-C still ends the process, only without the partial answer.
    let _ = ctrlc::set_handler(move || {
        if is_waiting || switch.is_cancelled() {
            std::process::exit(Exit::Interrupted as i32);
        }
        switch.cancel();
    });
    let plan = Plan::new();
    let reply = command.run(common, &meter.attach(common.options().cancel(cancel).plan(&plan)));
    meter.finish();
    output::deliver(reply, common, &plan, command.unknown())
}
