//! Runs the examples in the README and the manual.
//!
//! A `game` block must parse, and is saved under the name that follows the word, if there is one. In a `console` block,
//! each `$ winward` line must print the lines below it, among which `...` stands for any lines.

mod common;

use std::path::Path;

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

/// Returns how many commands were run.
fn run_page(path: &Path, faults: &mut Vec<String>) -> usize {
    let page = std::fs::read_to_string(path).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut commands = 0;
    for (head, body) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if let Some(name) = head.strip_prefix("game").map(str::trim) {
            winward::Rules::parse(name, body).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            std::fs::write(folder.path().join(if name.is_empty() { "unnamed" } else { name }), body).unwrap();
        }
        for example in body.split("$ winward ").skip(1).filter(|_| head == "console") {
            let lines: Vec<&str> = example.trim_end().lines().collect();
            let run = common::winward(folder.path(), shlex::split(lines[0]).unwrap());
            let printed = run.stdout + &run.stderr;
            if !matches(&lines[1..], &printed.lines().map(str::trim_end).collect::<Vec<_>>()) {
                faults.push(format!("{path:?}: `{}` exits with {} and prints:\n{printed}", lines[0], run.exit));
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn examples_print_what_the_docs_say() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md"), root.join("CONTRIBUTING.md")]);
    let mut faults = Vec::new();
    let commands: usize =
        pages.filter(|path| path.extension() == Some("md".as_ref())).map(|path| run_page(&path, &mut faults)).sum();
    assert!(commands > 5 && faults.is_empty(), "{}", faults.join("\n"));
}
