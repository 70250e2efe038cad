//! The `winward` command.

fn main() -> std::process::ExitCode {
    winward_cli::run(std::env::args_os()).into()
}
