//! Files for people, and games in the terminal.

mod common;

use std::io::Write;
use std::process::{Command, Stdio};

use common::winward;
use serde_json::{Value, json};

#[test]
fn a_title_stays_text_in_each_format() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("odd.game"),
        "game \"=<b>\u{1b} & 5%_\"\nstate my_n: nat = 3\nmove take_one: my_n -= 1",
    )
    .unwrap();
    let in_xml = "=&lt;b&gt; &amp; 5%_";
    let in_tex = r"=\textless{}b\textgreater{}  \& 5\%\_";
    for (command, file, written) in [
        ("tree odd.game", "a.svg", in_xml),
        ("tree odd.game", "a.tex", in_tex),
        ("tree odd.game", "a.dot", "\"=<b> &amp; 5%_\""),
        ("plot odd.game my_n=0..9", "b.svg", in_xml),
        ("plot odd.game my_n=0..9 --grundy", "b.tex", in_tex),
        ("draw odd.game", "c.svg", in_xml),
        ("prove odd.game", "e.svg", in_xml),
        ("prove odd.game", "e.tex", in_tex),
        ("explain odd.game", "d.tex", in_tex),
        ("explain odd.game", "d.md", r"=\<b\> \& 5%\_"),
    ] {
        assert_eq!(winward(folder.path(), command.split(' ').chain(["--out", file])).exit, 0);
        let text = std::fs::read_to_string(folder.path().join(file)).unwrap();
        assert!(text.contains(written) && (!file.ends_with("tex") || !text.contains("my_n")), "{text}");
    }
}

#[test]
fn every_bundled_game_is_shown_explained_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    for name in winward::Rules::bundled_names() {
        assert!(winward(folder.path(), ["games", name]).stdout.contains("\nshow "), "{name}");
        let output = |words: &str| {
            let run = winward(folder.path(), words.split(' ').chain([name]));
            assert_eq!(run.exit, 0, "{name}: {}", run.stderr);
            run.stdout
        };
        let solved: Value = serde_json::from_str(&output("solve --json")).unwrap();
        let (verb, bracket) = match solved["outcome"].as_str().unwrap() {
            "win" => (" wins", Some('(')),
            "lose" => (" loses", Some('[')),
            _ => (" can hold a draw", None),
        };
        let explained = output("explain");
        let verdict = explained.lines().find(|line| line.starts_with("The player to move")).unwrap();
        assert!(verdict.contains(verb), "{name}: {verdict}");
        assert_eq!(output("tree --depth 0").chars().next().filter(|first| "([".contains(*first)), bracket, "{name}");
        // A picture has more than its background and its title.
        assert!(output("draw").lines().count() > 5, "{name}");
    }
}

#[test]
fn a_graph_that_is_too_large_is_refused_with_advice() {
    let run = winward(&std::env::temp_dir(), ["tree", "noughts-and-crosses"]);
    assert!(run.exit == 2 && run.stderr.contains("--depth") && run.stderr.contains("--strategy"));
}

fn play(words: &str, input: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_winward"));
    let mut child = command
        .args(["play", "--json"])
        .args(words.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn the_review_points_to_the_move_that_threw_the_win_away() {
    let game = play("take n=6", "hint\nnonsense\n2\nundo\ntake 1\n3\n");
    assert_eq!(game["moves"], json!(["take(1)", "take(1)", "take(3)", "take(1)"]));
    assert_eq!(
        (&game["winner"], &game["mistakes"]),
        (&json!(2), &json!([{"number": 1, "move": "take(1)", "better": "take(2)"}]))
    );
}

#[test]
fn a_byte_order_mark_and_an_endless_line_do_not_cost_a_move() {
    let input = format!("\u{feff}2\r\n{}\n1\n", "3".repeat(200_000));
    assert_eq!(play("take n=9 --as both", &input)["moves"], json!(["take(2)", "take(1)"]));
}

#[test]
fn cells_are_typed_as_on_a_chessboard() {
    assert_eq!(play("cram --as both", "across b3\ndown A1\n")["moves"], json!(["across(2, 1)", "down(0, 0)"]));
}

#[test]
fn the_computer_wins_fastest_and_loses_slowest() {
    for (game, remoteness) in [("take n=9", 5), ("clock hour=2", 4), ("chomp rows=2 cols=3", 5)] {
        let solved: Value = serde_json::from_str(
            &winward(&std::env::temp_dir(), format!("solve {game} --remoteness --json").split(' ')).stdout,
        )
        .unwrap();
        assert_eq!(
            (play(&format!("{game} --as neither"), "")["moves"].as_array().unwrap().len(), &solved["remoteness"]),
            (remoteness, &json!(remoteness))
        );
    }
    assert_eq!(play("nim --as neither --level easy --seed 1", "")["finished"], true);
}
