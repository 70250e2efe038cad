//! Saved work, through kills, damage, a full disk and a second process.

mod common;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::{Run, winward};
use serde_json::{Value, json};

const SMALL: &str = "solve connect-four rows=3 cols=4 --all";
const LARGE: &str = "solve connect-four rows=4 cols=5 --all";

fn saving(place: &Path, command: &str) -> Run {
    winward(place, command.split(' ').chain(["--json", "--save", "work"]))
}

/// The answer, without the fields that say how it was found.
fn answer(run: Run) -> Value {
    assert_eq!(run.exit, 0, "{}", run.stderr);
    let mut answer: Value = serde_json::from_str(&run.stdout).unwrap();
    answer.as_object_mut().unwrap().retain(|name, _| !["engine", "native", "assumes", "basis"].contains(&&**name));
    answer
}

fn plain(command: &str) -> Value {
    answer(winward(&std::env::temp_dir(), command.split(' ').chain(["--json"])))
}

fn files(place: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(place.join("work")).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?))).collect()
}

fn spawn(place: &Path, command: &str) -> Child {
    let mut process = Command::new(env!("CARGO_BIN_EXE_winward"));
    process.args(command.split(' ')).args(["--save", "work"]).current_dir(place);
    process.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
}

/// Waits until the folder has `count` files, and returns whether `child` still runs.
fn await_files(place: &Path, count: usize, child: &mut Child) -> bool {
    while std::fs::read_dir(place.join("work")).map_or(0, Iterator::count) < count {
        if child.try_wait().unwrap().is_some() {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

#[test]
fn each_kind_of_work_is_saved_and_then_answers_without_a_change() {
    for (command, later) in [
        (SMALL, "solve connect-four rows=3 cols=4 --after drop(1) --all"),
        ("solve chomp rows=4 cols=5 --all", "solve chomp rows=4 cols=5 --after bite(2,2) --remoteness"),
        ("solve cops-and-robber --all", "solve cops-and-robber --turn 2 --moves --remoteness"),
        ("table wythoff a=0..30 b=0..30 --moves", "solve wythoff a=11 b=20 --remoteness"),
        ("solve unequal-split n=3000 --grundy", "table unequal-split n=0..2000 --grundy"),
        ("solve kayles n=10**18 --grundy", "solve kayles n=10**17 --grundy"),
    ] {
        let place = tempfile::tempdir().unwrap();
        assert_eq!(answer(saving(place.path(), command)), plain(command));
        let before = files(place.path());
        for command in [command, later] {
            assert_eq!(answer(saving(place.path(), command)), plain(command));
        }
        assert!(before.len() > 2 && files(place.path()) == before, "{command}");
    }
}

#[test]
fn a_killed_solve_resumes_and_little_memory_gives_the_same_files() {
    let killed = tempfile::tempdir().unwrap();
    let tight = tempfile::tempdir().unwrap();
    for count in [2, 4, 15, 21, 28, 33] {
        let mut child = spawn(killed.path(), LARGE);
        await_files(killed.path(), count, &mut child);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(answer(saving(killed.path(), LARGE)), plain(LARGE));
    assert_eq!(winward(tight.path(), format!("{LARGE} --memory 12M").split(' ')).exit, 3);
    answer(saving(tight.path(), &format!("{LARGE} --memory 12M --threads 1")));
    assert!(files(killed.path()).into_values().eq(files(tight.path()).into_values()));
}

#[test]
fn a_sequence_is_extended() {
    let place = tempfile::tempdir().unwrap();
    std::fs::write(place.path().join("half.game"), "state n = 0\nmove take(t in 1..n // 2): n -= t").unwrap();
    for game in ["0.6", &place.path().join("half.game").to_string_lossy()] {
        for last in [100, 5000, 3000, 12000] {
            let command = format!("table {game} n=0..{last} --grundy");
            assert_eq!(answer(saving(place.path(), &command)), plain(&command));
        }
        std::fs::remove_dir_all(place.path().join("work")).unwrap();
    }
}

#[test]
fn a_number_that_outgrows_its_bits_is_saved_wider() {
    let place = tempfile::tempdir().unwrap();
    let rules = "state left: nat = 25\nstate x = [1, 1, 1]\nmove grow(k in 2..3): left -= 1; x[0] *= k";
    let game = place.path().join("grow.game");
    std::fs::write(&game, rules).unwrap();
    let command = format!("solve {} --all", game.display());
    for _ in 0..2 {
        assert_eq!(answer(saving(place.path(), &command)), plain(&command));
    }
}

#[test]
fn other_work_is_refused_and_nothing_changes() {
    let place = tempfile::tempdir().unwrap();
    answer(saving(place.path(), &format!("{SMALL} --after drop(1)")));
    let before = files(place.path());
    for (command, words) in [
        ("solve nim", "other rules"),
        ("solve connect-four rows=4 cols=4", "other settings: rows=3"),
        (&format!("{SMALL} --misere"), "normal play"),
        (&format!("{SMALL} --no-symmetry"), "without --no-symmetry"),
        (SMALL, "does not lead to this position"),
        (&format!("{SMALL} --horizon 5"), "horizon"),
        ("solve nim + kayles", "different games"),
    ] {
        let run = saving(place.path(), command);
        assert!(run.exit == 2 && run.stderr.contains(words), "{command}: {}", run.stderr);
    }
    assert!(files(place.path()) == before);
}

#[test]
fn each_damaged_file_is_named_and_is_made_again_once_deleted() {
    let place = tempfile::tempdir().unwrap();
    let command = "solve noughts-and-crosses --all";
    let truth = answer(saving(place.path(), command));
    // The lock is empty, and the empty last layer is not read once the solve is finished.
    for (path, mut bytes) in files(place.path())
        .into_iter()
        .filter(|(path, bytes)| !bytes.is_empty() && !path.ends_with("solve-010-keys.winward"))
    {
        bytes[14] ^= 4;
        std::fs::write(&path, bytes).unwrap();
        let run = saving(place.path(), command);
        assert!(
            run.exit == 2 && run.stderr.contains(&format!("{} is damaged", path.file_name().unwrap().display())),
            "{path:?}"
        );
        std::fs::remove_file(&path).unwrap();
        assert_eq!(answer(saving(place.path(), command)), truth);
    }
}

#[test]
fn a_second_process_is_refused_while_a_game_is_played_from_the_folder() {
    let place = tempfile::tempdir().unwrap();
    let mut player = spawn(place.path(), "play connect-four rows=3 cols=4");
    assert!(await_files(place.path(), 3, &mut player));
    let run = saving(place.path(), SMALL);
    assert!(run.exit == 2 && run.stderr.contains("another run"), "{}", run.stderr);
    std::io::Write::write_all(&mut player.stdin.take().unwrap(), b"0\n").unwrap();
    assert!(player.wait().unwrap().success());
    assert_eq!(answer(saving(place.path(), SMALL)), plain(SMALL));
}

/// A limit on the size of files fails a write just as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let place = tempfile::tempdir().unwrap();
    let on_full_disk = |command: &str| {
        let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {command}");
        let run = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_winward")])
            .current_dir(&place)
            .output()
            .unwrap();
        assert!(
            run.status.code() == Some(2) && String::from_utf8_lossy(&run.stderr).contains("cannot write"),
            "{run:?}"
        );
    };
    let command = "solve connect-four rows=4 cols=4 --all";
    on_full_disk(&format!("{command} --save work"));
    let before = files(place.path());
    assert_eq!(answer(saving(place.path(), command)), plain(command));
    let after = files(place.path());
    assert!(before.len() > 5 && before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));
    std::fs::write(place.path().join("old.svg"), "old").unwrap();
    on_full_disk("plot wythoff a=0..40 b=0..40 --out old.svg");
    assert_eq!(std::fs::read_to_string(place.path().join("old.svg")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(place.path()).unwrap().count(), 2);
}

/// Each sample has its own rules file, so that the bundled games are free to change.
#[test]
fn samples_of_each_format_version_still_answer() {
    for (sample, words, field, value) in [
        ("1/layers", "--all", "counts", json!({"win": 16, "lose": 22, "draw": 0})),
        ("1/layers", "--after mark(0,0) --remoteness", "remoteness", json!(2)),
        ("1/table", "--all", "counts", json!({"win": 2, "lose": 1, "draw": 53})),
        ("1/search", "--threads 1", "outcome", json!("lose")),
        ("1/heap", "n=999 --grundy", "grundy", json!(5)),
    ] {
        let place = tempfile::tempdir().unwrap();
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves").join(sample);
        std::fs::create_dir(place.path().join("work")).unwrap();
        for entry in std::fs::read_dir(sample).unwrap().map(Result::unwrap) {
            std::fs::copy(entry.path(), place.path().join("work").join(entry.file_name())).unwrap();
        }
        let before = files(place.path());
        assert_eq!(answer(saving(place.path(), &format!("solve work/rules.game {words}")))[field], value);
        assert!(files(place.path()) == before);
    }
}

#[test]
fn a_search_of_a_large_board_goes_on_from_what_it_has_settled() {
    for command in ["solve connect-four rows=5 cols=6", "solve domineering rows=7 cols=7"] {
        let place = tempfile::tempdir().unwrap();
        // A run that is cut short saves too.
        let mut run = saving(place.path(), &format!("{command} --time 0.2"));
        while run.exit == 3 {
            run = saving(place.path(), &format!("{command} --time 2"));
        }
        assert_eq!(answer(run), plain(command));
        // With every first move settled, another run finds nothing new to save.
        let before = files(place.path());
        assert_eq!(answer(saving(place.path(), command)), plain(command));
        assert!(files(place.path()) == before);

        let (path, mut bytes) =
            before.into_iter().find(|(path, _)| path.to_string_lossy().contains("search1-")).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        std::fs::write(path, bytes).unwrap();
        assert!(saving(place.path(), command).stderr.contains("damaged"));
    }
}
