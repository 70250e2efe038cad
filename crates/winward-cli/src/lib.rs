//! The `winward` command line: a thin front to the `winward` crate.

mod arguments;
mod commands;
mod files;
mod output;
mod progress;
#[cfg(feature = "mpi")]
mod ranks;

use std::ffi::OsString;

use clap::Parser;
use winward::{Cancel, Plan, STACK_BYTES};

use self::arguments::Common;
use self::commands::Command;
use self::output::Exit;
use self::progress::Meter;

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
    // Some systems give the main thread too little stack for rules that nest deeply.
    let work = || execute(&cli) as u8;
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}

/// For tests: whether a command line runs to a reply under `options`, which replace its own limits; nothing if it cannot
/// be read. The reply is not printed.
#[doc(hidden)]
pub fn run_silently<'a>(words: impl IntoIterator<Item = &'a str>, options: &winward::Options) -> Option<bool> {
    let Cli { command, common } = Cli::try_parse_from(words).ok()?;
    Some(command.run(&common, &common.switched(options.clone())).map_err(|error| error.to_json()).is_ok())
}

fn execute(Cli { command, common }: &Cli) -> Exit {
    let cancel = Cancel::default();
    let plan = Plan::new();
    let meter = Meter::new();
    let mut options = common.untimed_options().cancel(cancel.clone()).plan(&plan);
    #[cfg(feature = "mpi")]
    let job = ranks::Job::join();
    #[cfg(feature = "mpi")]
    if let Some(job) = &job {
        let Some(leading) = job.take_part(common, options) else { return Exit::Answered };
        options = leading;
    }
    // A command that waits for people has a clock for each of its steps, and no partial answer to give.
    let waits_for_people = matches!(command, Command::Play(_) | Command::Serve(_));
    if !waits_for_people {
        options = meter.attach(options);
        if let Some(time) = common.time {
            options = options.time(time);
        }
    }
    // Without the handler Ctrl-C still ends the process, only without the partial answer.
    let _ = ctrlc::set_handler(move || {
        if waits_for_people || cancel.is_cancelled() {
            std::process::exit(Exit::Interrupted as i32);
        }
        cancel.cancel();
    });
    let reply = command.run(common, &options);
    meter.finish();
    output::deliver(reply, common, &plan, command.unknown())
}
