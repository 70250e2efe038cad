//! Runs the built command.

use std::path::Path;
use std::process::{Command, Stdio};

pub struct Run {
    pub exit: i64,
    pub stdout: String,
    pub stderr: String,
}

pub fn winward(folder: &Path, words: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_winward"));
    let output = command.args(words).current_dir(folder).stdin(Stdio::null()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { exit: output.status.code().unwrap_or(-1).into(), stdout, stderr }
}
