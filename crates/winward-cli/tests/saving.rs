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

/// Waits until the folder has `count` files with `word` in their names, and returns whether `child` still runs.
fn await_files(place: &Path, word: &str, count: usize, child: &mut Child) -> bool {
    let names = || std::fs::read_dir(place.join("work")).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let counts = |name: &str| name.contains(word) && name.ends_with(".winward");
    while names().filter(|name| counts(&name.to_string_lossy())).count() < count {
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
        ("solve dots-and-boxes --all", "solve dots-and-boxes --after across(0,0) --all"),
        ("solve ends-of-a-row coins=1..400 --moves", "solve ends-of-a-row coins=1..400 --after left"),
        ("solve take k=1 n=5000 --all", "solve take k=1 n=77 --remoteness"),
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

/// Three pieces each are placed and then slid, so the last tier has cycles.
const SLIDING: &str = "state b: 0..2 = grid(3, 4)
def own() = count(cell == mover for cell in flatten(b))
move place(r in 0..2, c in 0..3) if b[r][c] == 0 and own() < 3: b[r][c] = mover
move slide(r in 0..2, c in 0..3, d in [[0, 1], [1, 0], [0, -1], [-1, 0]]) if (
        own() == 3 and b[r][c] == mover and get(b, r + d[0], c + d[1], 1) == 0):
    b[r][c] = 0; b[r + d[0]][c + d[1]] = mover
other wins if line(b, other, 3)";

fn sliding(place: &Path) -> String {
    std::fs::write(place.join("sliding.game"), SLIDING).unwrap();
    format!("solve {} --all", place.join("sliding.game").display())
}

#[test]
fn a_killed_solve_resumes_whether_it_has_layers_cycles_or_points() {
    let games = tempfile::tempdir().unwrap();
    for command in [LARGE, &sliding(games.path()), "solve dots-and-boxes rows=2 cols=3 --all"] {
        let place = tempfile::tempdir().unwrap();
        for (stage, count) in
            [("", 2), ("", 4), ("listed", 3), ("listed", 6), ("listed", 15), ("solved", 1), ("solved", 5)]
        {
            let mut child = spawn(place.path(), command);
            await_files(place.path(), stage, count, &mut child);
            child.kill().unwrap();
            child.wait().unwrap();
        }
        assert_eq!(answer(saving(place.path(), command)), plain(command));
        assert!(files(place.path()).keys().all(|path| path.extension() == Some("winward".as_ref())));
    }
}

#[test]
fn a_solve_that_does_not_fit_in_memory_does_on_disk() {
    let place = tempfile::tempdir().unwrap();
    let command = "solve connect-four rows=4 cols=5 --all --no-symmetry";
    assert_eq!(winward(place.path(), format!("{command} --memory 8M --threads 1").split(' ')).exit, 3);
    assert_eq!(answer(saving(place.path(), &format!("{command} --memory 8M --threads 1"))), plain(command));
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
    let games = tempfile::tempdir().unwrap();
    let commands = [
        "solve noughts-and-crosses --all",
        &sliding(games.path()),
        "solve dots-and-boxes --all",
        "solve take k=1 n=999 --all",
    ];
    for command in commands {
        let place = tempfile::tempdir().unwrap();
        let truth = answer(saving(place.path(), command));
        // The lock is empty.
        for (path, mut bytes) in files(place.path()).into_iter().filter(|(_, bytes)| !bytes.is_empty()) {
            bytes[14] ^= 4;
            std::fs::write(&path, bytes).unwrap();
            let run = saving(place.path(), command);
            let name = path.file_name().unwrap().display();
            assert!(run.exit == 2 && run.stderr.contains(&format!("{name} is damaged")), "{command}: {path:?}");
            std::fs::remove_file(&path).unwrap();
            assert_eq!(answer(saving(place.path(), command)), truth);
        }
    }
}

#[test]
fn a_position_is_answered_from_its_own_tier_and_the_next() {
    let place = tempfile::tempdir().unwrap();
    answer(saving(place.path(), SMALL));
    let is_needed = |path: &Path| ["-001-", "-002-"].iter().any(|tier| path.to_string_lossy().contains(tier));
    for path in files(place.path()).keys().filter(|path| path.to_string_lossy().contains("solved") && !is_needed(path))
    {
        std::fs::write(path, "spoilt").unwrap();
    }
    let command = "solve connect-four rows=3 cols=4 --after drop(1) --moves --remoteness";
    assert_eq!(answer(saving(place.path(), command)), plain(command));
}

#[test]
fn a_second_process_may_read_a_finished_solve_but_not_write_beside_the_first() {
    let place = tempfile::tempdir().unwrap();
    let mut player = spawn(place.path(), "play connect-four rows=3 cols=4");
    assert!(await_files(place.path(), "summary", 1, &mut player));
    assert_eq!(answer(saving(place.path(), SMALL)), plain(SMALL));
    let run = saving(place.path(), "solve connect-four rows=4 cols=4 --all");
    assert!(run.exit == 2 && run.stderr.contains("another run"), "{}", run.stderr);
    std::io::Write::write_all(&mut player.stdin.take().unwrap(), b"0\n").unwrap();
    assert!(player.wait().unwrap().success());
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
    let command = LARGE;
    on_full_disk(&format!("{command} --save work"));
    let before = files(place.path());
    assert_eq!(answer(saving(place.path(), command)), plain(command));
    assert!(before.keys().filter(|path| path.to_string_lossy().contains("listed")).count() > 5);
    std::fs::write(place.path().join("old.svg"), "old").unwrap();
    on_full_disk("plot wythoff a=0..40 b=0..40 --out old.svg");
    assert_eq!(std::fs::read_to_string(place.path().join("old.svg")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(place.path()).unwrap().count(), 2);
}

/// A copy of a sample, which has its own rules file, so that the bundled games are free to change.
fn copy_of(sample: &str) -> tempfile::TempDir {
    let place = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves").join(sample);
    std::fs::create_dir(place.path().join("work")).unwrap();
    for entry in std::fs::read_dir(sample).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), place.path().join("work").join(entry.file_name())).unwrap();
    }
    place
}

#[test]
fn samples_of_each_format_version_still_answer() {
    for (sample, words, field, value) in [
        ("1/layers", "--all", "counts", json!({"win": 16, "lose": 22, "draw": 0})),
        ("1/layers", "--after mark(0,0) --remoteness", "remoteness", json!(2)),
        ("1/table", "--all", "counts", json!({"win": 2, "lose": 1, "draw": 53})),
        ("1/search", "--threads 1", "outcome", json!("lose")),
        ("1/heap", "n=999 --grundy", "grundy", json!(5)),
    ] {
        let place = copy_of(sample);
        let before = files(place.path());
        assert_eq!(answer(saving(place.path(), &format!("solve work/rules.game {words}")))[field], value);
        assert!(files(place.path()) == before);
    }
    for sample in ["2/layers", "2/cycles", "2/points"] {
        let place = copy_of(sample);
        let before = files(place.path());
        let command = format!("solve {} --all", place.path().join("work/rules.game").display());
        assert_eq!(answer(saving(place.path(), &command)), plain(&command));
        assert!(files(place.path()) == before);
    }
}

#[test]
fn an_unfinished_solve_of_version_1_goes_on_from_its_layers() {
    let verdicts = |depths: std::ops::Range<usize>| depths.map(|depth| format!("solve-{depth:03}-verdicts"));
    let keys = |depths: std::ops::Range<usize>| depths.map(|depth| format!("solve-{depth:03}-keys"));
    let unwritten: [Vec<String>; 3] =
        [Vec::new(), verdicts(0..3).collect(), verdicts(0..6).chain(keys(3..7)).collect()];
    for (unwritten, tiers) in unwritten.into_iter().zip([
        ["solved"; 6].as_slice(),
        &["listed", "listed", "listed", "solved", "solved", "solved"],
        &["listed"; 3],
    ]) {
        let place = copy_of("1/layers");
        for name in unwritten.iter().map(String::as_str).chain(["solve-counts"]) {
            std::fs::remove_file(place.path().join(format!("work/{name}.winward"))).unwrap();
        }
        // The folder cannot be written past what is converted, since a file is in the way of the next.
        let next = format!("work/tiers-{:03}-listed-1-of-1.winward.part", tiers.len());
        std::fs::create_dir(place.path().join(&next)).unwrap();
        assert_eq!(saving(place.path(), "solve work/rules.game --all").exit, 2);
        for (index, stage) in tiers.iter().enumerate() {
            assert!(place.path().join(format!("work/tiers-{index:03}-{stage}-1-of-1.winward")).exists(), "{index}");
        }
        std::fs::remove_dir(place.path().join(next)).unwrap();
        let answer = answer(saving(place.path(), "solve work/rules.game --all"));
        assert_eq!((&answer["counts"], &answer["remoteness"]), (&json!({"win": 16, "lose": 22, "draw": 0}), &json!(3)));
        assert!(files(place.path()).keys().all(|path| !path.to_string_lossy().contains("solve-")));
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
