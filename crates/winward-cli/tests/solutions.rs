//! The manual's worked solutions are what the program writes, and each format of them can be used.

mod common;

use std::path::Path;

/// Each title, and the words after `winward explain`.
const SOLUTIONS: [(&str, &str); 10] = [
    ("Take-k, for every k", "take --for n,k"),
    ("One or half", "one-or-half"),
    ("Misère Nim", "nim --misere piles=1,1,6"),
    ("Fibonacci Nim", "fibonacci-nim"),
    ("Kim", "kim sticks=2,1,0,4"),
    ("Blocking Nim", "blocking-nim"),
    ("Bridg-It", "bridg-it"),
    ("Chomp", "chomp"),
    ("The polyhedron", "polyhedron"),
    ("The determinant", "determinant"),
];

const INTRODUCTION: &str = "# Worked solutions

Each solution below is just what [`explain`](teaching.md#explain) writes, after the opening comment of its rules. The
[gallery](gallery.md) has the rules in full.
";

fn game_of(words: &str) -> &str {
    words.split(' ').next().unwrap()
}

/// The time is no part of the result, so there is plenty.
fn explain(folder: &Path, words: &str, out: &str) {
    let run = common::winward(folder, ["explain", "--time", "3600", "--out", out].into_iter().chain(words.split(' ')));
    assert_eq!((run.exit, &*run.stdout, &*run.stderr), (0, "", ""), "{words}");
}

fn files_in(folder: &Path) -> Vec<(String, String)> {
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<_> =
        names.map(|name| (name.clone(), std::fs::read_to_string(folder.join(name)).unwrap())).collect();
    files.sort();
    files
}

/// `WINWARD_RENEW=1` writes the page and its pictures anew.
#[test]
fn the_manual_has_what_the_program_writes() {
    let folder = tempfile::tempdir().unwrap();
    let mut page = INTRODUCTION.to_owned();
    for (title, words) in SOLUTIONS {
        let name = format!("{}.md", game_of(words));
        explain(folder.path(), words, &name);
        let solution = std::fs::read_to_string(folder.path().join(&name)).unwrap();
        std::fs::remove_file(folder.path().join(name)).unwrap();
        let body =
            solution.split_once('\n').unwrap().1.replace("\n## ", "\n### ").replace("](", "](pictures/solutions/");
        let rules = winward::Rules::named(game_of(words)).unwrap();
        page += &format!(
            "\n## {title}\n\n> {}\n\n`winward explain {words}`\n{body}",
            rules.description().replace('\n', " ")
        );
    }
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let (pictures, expected) = (docs.join("pictures/solutions"), files_in(folder.path()));
    if std::env::var_os("WINWARD_RENEW").is_some() {
        std::fs::remove_dir_all(&pictures).and_then(|()| std::fs::create_dir(&pictures)).unwrap();
        expected.iter().for_each(|(name, svg)| std::fs::write(pictures.join(name), svg).unwrap());
        std::fs::write(docs.join("solutions.md"), &page).unwrap();
    }
    let remedy = "run this test with WINWARD_RENEW=1, and read what changes";
    assert!(
        std::fs::read_to_string(docs.join("solutions.md")).unwrap() == page && files_in(&pictures) == expected,
        "{remedy}"
    );
}

const AWKWARD: &str = "game \"<b> 5% & $x_1$ \\input{no} é ж 棋 🎲\"\nplayers my_A, my_B\nstate my_n: nat = 9\nmove my_take(t in 1..2): my_n -= t";

#[test]
fn html_holds_its_pictures_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("awkward.game"), AWKWARD).unwrap();
    for (words, figures) in [("awkward.game", 1), ("bridg-it", 3)] {
        explain(folder.path(), words, "out.html");
        let html = std::fs::read_to_string(folder.path().join("out.html")).unwrap();
        assert!(html.matches("<svg ").count() == figures && html.contains("<h2>") && !html.contains("<b>"), "{html}");
    }
}

#[test]
fn markdown_links_to_the_pictures_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    explain(folder.path(), "bridg-it", "my (best) notes.md");
    let files = files_in(folder.path());
    let names: Vec<&str> = files.iter().map(|(name, _)| name.strip_prefix("my (best) notes").unwrap()).collect();
    assert_eq!(names, ["-1.svg", "-2.svg", "-3.svg", ".md"]);
    assert!(files[3].1.contains("![Figure 2](my%20%28best%29%20notes-2.svg)"));
}

#[test]
#[ignore = "it needs pdflatex with TikZ, which .ci/run installs"]
fn the_latex_compiles_and_fits_its_page() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("awkward.game"), AWKWARD).unwrap();
    let others = [
        "awkward.game",
        "kayles n=30",
        "cram",
        "hex",
        "noughts-and-crosses",
        "noughts-and-crosses rows=5 cols=5 k=5",
        "ends-of-a-row",
    ];
    for words in SOLUTIONS.map(|(_, words)| words).into_iter().chain(others) {
        explain(folder.path(), words, "out.tex");
        let mut pdflatex = std::process::Command::new("pdflatex");
        let run = pdflatex
            .args(["-interaction=nonstopmode", "-halt-on-error", "out.tex"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&run.stdout);
        assert!(run.status.success() && !log.contains("Overfull"), "{words}\n{log}");
    }
}
