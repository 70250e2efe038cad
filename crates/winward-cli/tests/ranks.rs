//! Saved solves under Open MPI's `mpirun`, on this machine alone.

mod common;

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;

const GAME: &str = "solve connect-four rows=4 cols=5 --all";

/// The ranks talk through the loopback address only.
fn mpirun(place: &Path, ranks: usize, command: &str) -> Command {
    let mut process = Command::new("mpirun");
    let loopback = "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --mca pml ob1";
    process.args(["--allow-run-as-root", "--oversubscribe", "-n", &ranks.to_string()]).args(loopback.split(' '));
    process.arg(env!("CARGO_BIN_EXE_winward")).args(command.split(' ')).arg("--json");
    process.current_dir(place).stdin(Stdio::null());
    process
}

/// The one answer that the job prints, without the fields that say how it was found.
fn answer(stdout: &[u8]) -> Value {
    let mut answer: Value = serde_json::from_slice(stdout).unwrap();
    answer.as_object_mut().unwrap().retain(|name, _| !["engine", "native", "assumes"].contains(&&**name));
    answer
}

fn alone(place: &Path, command: &str) -> Value {
    let run = common::winward(place, command.split(' ').chain(["--json"]));
    assert_eq!(run.exit, 0, "{}", run.stderr);
    answer(run.stdout.as_bytes())
}

fn shared(place: &Path, ranks: usize, command: &str) -> Value {
    let output = mpirun(place, ranks, &format!("{command} --save work")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    answer(&output.stdout)
}

fn files_with(place: &Path, words: &str) -> usize {
    let names = std::fs::read_dir(place.join("work")).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.filter(|name| name.to_string_lossy().contains(words) && name.to_string_lossy().ends_with(".winward")).count()
}

#[test]
fn one_to_four_ranks_find_what_one_process_does_and_write_a_folder_that_it_reads() {
    let truth = alone(&std::env::temp_dir(), GAME);
    let later = "solve connect-four rows=4 cols=5 --after drop(1) --moves --remoteness";
    let later_truth = alone(&std::env::temp_dir(), later);
    for ranks in 1..=4 {
        let place = tempfile::tempdir().unwrap();
        assert_eq!(shared(place.path(), ranks, GAME), truth);
        assert_eq!(files_with(place.path(), &format!("-of-{ranks}.")), 21 * ranks);
        assert_eq!(alone(place.path(), &format!("{GAME} --save work")), truth);
        assert_eq!(alone(place.path(), &format!("{later} --save work")), later_truth);
    }
}

#[test]
fn settings_points_wider_numbers_and_cycles_reach_the_same_answers() {
    let place = tempfile::tempdir().unwrap();
    let growing = "state left: nat = 25\nstate x = [1, 1, 1]\nmove grow(k in 2..3): left -= 1; x[0] *= k";
    std::fs::write(place.path().join("grow.game"), growing).unwrap();
    for (command, is_shared) in [
        ("solve noughts-and-crosses rows=3 cols=4 --misere --turn 2 --after mark(1,1) --no-symmetry --all", true),
        ("solve clobber board=XOXO|OXOX|XOXO --all", true),
        ("solve dots-and-boxes rows=2 cols=3 --all", true),
        ("solve grow.game --all", true),
        ("table wythoff a=0..30 b=0..30 --remoteness", true),
        ("solve cops-and-robber --all", false),
    ] {
        assert_eq!(shared(place.path(), 3, command), alone(place.path(), command));
        assert_eq!(files_with(place.path(), "-of-3") > 0, is_shared, "{command}");
        std::fs::remove_dir_all(place.path().join("work")).unwrap();
    }
}

#[test]
fn an_error_and_a_limit_are_told_once_and_end_every_rank() {
    let place = tempfile::tempdir().unwrap();
    let rules = "state b: 0..1 = [0] * 20\nmove fill(i in 0..19) if b[i] == 0: b[i] = 1\nmove bad if b == [0] * 10 + [1] * 10: b[20] = 1";
    std::fs::write(place.path().join("bad.game"), rules).unwrap();
    for (command, exit, words) in [
        ("solve bad.game --all --save bad", 2, "b[20] = 1"),
        ("solve connect-four rows=6 cols=7 --all --time 2 --save vast", 3, "time limit"),
        ("solve nim", 0, "worked alone"),
    ] {
        let Output { status, stderr, .. } = mpirun(place.path(), 3, command).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(exit) && stderr.matches(words).count() == 1, "{command}: {status}\n{stderr}");
    }
}

#[test]
fn a_job_whose_rank_is_killed_goes_on_with_another_number_of_ranks() {
    let command = "solve connect-four rows=6 cols=4 --all";
    let place = tempfile::tempdir().unwrap();
    for (ranks, stage, files) in [(4, "listed", 4 * 16), (2, "solved", 2 * 3)] {
        let mut job = mpirun(place.path(), ranks, &format!("{command} --save work"));
        let mut job = job.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while files_with(place.path(), stage) < files {
            assert!(job.try_wait().unwrap().is_none(), "it has ended too soon");
            std::thread::sleep(Duration::from_millis(1));
        }
        let newest_child = ["-KILL", "-n", "-P", &job.id().to_string()];
        assert!(Command::new("pkill").args(newest_child).status().unwrap().success());
        assert!(!job.wait().unwrap().success() && files_with(place.path(), "summary") == 0);
    }
    assert_eq!(shared(place.path(), 3, command), alone(place.path(), command));
    assert!(files_with(place.path(), "solved-2-of-2") >= 2 && files_with(place.path(), "solved-3-of-3") > 0);
}
