//! The files that commands read and write.

mod common;

use common::{Run, winward};

fn with_file(text: &str, line: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), text).unwrap();
    winward(folder.path(), shlex::split(line).unwrap())
}

#[test]
fn a_heading_that_is_passed_over_is_named_on_standard_error() {
    let run = with_file("pile\n3\n3\n", "solve nim piles=@file");
    assert!(run.stdout.starts_with("piles = [3, 3]") && run.stderr.contains("file:1: `pile` was passed over"));
}

#[test]
fn a_b_file_has_consecutive_indices() {
    let terms = |line: &str| with_file("", &format!("table take k=1 {line} --format bfile")).stdout;
    assert_eq!(terms("n=4..6"), "4 0\n5 1\n6 0\n");
    assert_eq!(terms("n=0..6 --where 'n > 3'"), "4 0\n5 1\n6 0\n");
    assert_eq!(terms("n=0..6 --where 'n % 3 == 0'"), "1 0\n2 1\n3 0\n");
}

#[test]
fn an_incomplete_b_file_has_the_terms_before_the_first_unknown() {
    // Play from 5 climbs beyond the horizon, and from any other start it does not.
    let rules = "state n: nat = 0\nmove down if n != 5 and n != 6: n -= 1\nmove up if n == 5: n = 100";
    let run = with_file(rules, "table file n=0..8 --horizon 50 --only lose --format bfile");
    assert_eq!((run.exit, &*run.stdout), (3, "1 0\n2 2\n3 4\n"));
}

#[test]
fn no_heading_of_a_csv_file_is_repeated() {
    let rules = "state outcome: nat = 1\nstate grundy = 0\nmove take: outcome -= 1";
    let heading = |flags| with_file(rules, &format!("table file outcome=0..1 grundy=0..1 --format csv {flags}")).stdout;
    assert!(heading("").starts_with("at outcome,grundy,outcome\n"));
    assert!(heading("--grundy").starts_with("at outcome,at grundy,outcome,grundy\n"));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_written_again_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    for (line, name) in [("prove bachet --cert", "a.cert"), ("draw nim --out", "a.svg")] {
        let path = folder.path().join(name);
        std::fs::write(&path, "").unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        assert_eq!(winward(folder.path(), line.split(' ').chain([name])).exit, 0);
        let written = path.metadata().unwrap();
        assert!(written.len() > 0 && written.permissions().mode() & 0o777 == 0o640);
    }
}
