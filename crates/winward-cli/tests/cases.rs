//! The known answers in `cases/`, under each setting.
//!
//! A case is a line of JSON: `args`; `rules`, the text of the file that `{rules}` names; `files`, further ones by name, in `{dir}`;
//! `expect`, fields of the output,
//! where `rows.x` is field `x` of each row and `"*"` is anything but null; `never`, values that fields must not have;
//! `exit`; `or_unknown`, if no answer will do too; words that `stderr` must hold; `verify`, to write and check a certificate; and the answer's `source`.

mod common;

use common::winward;
use serde_json::{Value, json};

fn field(output: &Value, path: &str) -> Value {
    match path.split_once('.') {
        None => output[path].clone(),
        Some((head, rest)) => match &output[head] {
            Value::Array(rows) => rows.iter().map(|row| field(row, rest)).collect(),
            inner => field(inner, rest),
        },
    }
}

fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn fault(case: &Value, flags: &[&str]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.game"), case["rules"].as_str().unwrap_or("")).unwrap();
    for (name, text) in case["files"].as_object().into_iter().flatten() {
        std::fs::write(folder.path().join(name), text.as_str().unwrap()).unwrap();
    }
    let cert: &[&str] = if case["verify"] == true { &["--cert", "proof.cert"] } else { &[] };
    let args = words(&case["args"]).chain(["--json"]).chain(flags.iter().chain(cert).copied());
    let run = winward(folder.path(), args.map(|word| word.replace("{rules}", "rules.game").replace("{dir}", ".")));
    if run.exit == 3 && case["or_unknown"] == true {
        return None;
    }
    let allowed = case["exit"].as_array().cloned().unwrap_or_else(|| vec![json!(case["exit"].as_i64().unwrap_or(0))]);
    if !allowed.contains(&json!(run.exit))
        || words(&case["stderr"]).any(|word| !run.stderr.to_lowercase().contains(&word.to_lowercase()))
    {
        return Some(format!("exit {}: {}", run.exit, run.stderr));
    }
    // A command line that cannot be read gets no JSON.
    let output: Value =
        if run.exit == 2 && run.stdout.is_empty() { Value::Null } else { serde_json::from_str(&run.stdout).unwrap() };
    for (path, wanted) in case["expect"].as_object().into_iter().flatten() {
        let found = field(&output, path);
        if if wanted == "*" { found.is_null() } else { found != *wanted } {
            return Some(format!("{path} is {found}, not {wanted}"));
        }
    }
    for (path, wrong) in case["never"].as_object().into_iter().flatten() {
        if field(&output, path) == *wrong {
            return Some(format!("{path} is {wrong}"));
        }
    }
    (!cert.is_empty() && winward(folder.path(), ["verify", "proof.cert"]).exit != 0)
        .then(|| "the certificate is rejected".to_owned())
}

fn run_cases(text: &str, flags: &[&str], applies: impl Fn(&Value) -> bool) {
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).filter(applies).collect();
    let faults: Vec<_> =
        cases.iter().filter_map(|case| Some(format!("{}: {}", case["args"], fault(case, flags)?))).collect();
    assert!(!cases.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

fn is_small(case: &Value) -> bool {
    let lists_all = words(&case["args"]).any(|word| word == "--all");
    case["expect"]["positions"].as_u64().map_or(!lists_all, |positions| positions < 100_000)
}

const SOLVE: &str = include_str!("cases/solve.jsonl");

#[test]
fn solve() {
    run_cases(SOLVE, &[], |_| true);
}

#[test]
fn solve_interpreted_on_one_thread() {
    run_cases(SOLVE, &["--interpret", "--threads", "1"], is_small);
}

#[test]
fn solve_without_symmetry() {
    let counts_nothing = |case: &Value| case["expect"]["positions"].is_null() && case["expect"]["counts"].is_null();
    run_cases(SOLVE, &["--no-symmetry"], |case| {
        counts_nothing(case) && words(&case["args"]).all(|word| word != "--no-symmetry")
    });
}

#[test]
fn input() {
    run_cases(include_str!("cases/input.jsonl"), &[], |_| true);
}

#[test]
fn grundy() {
    run_cases(include_str!("cases/grundy.jsonl"), &[], |_| true);
}

#[test]
fn prove() {
    run_cases(include_str!("cases/prove.jsonl"), &[], |_| true);
}

#[test]
fn strategy() {
    run_cases(include_str!("cases/strategy.jsonl"), &[], |_| true);
}

#[test]
fn values() {
    run_cases(include_str!("cases/values.jsonl"), &[], |_| true);
}

#[test]
fn trust() {
    run_cases(include_str!("cases/trust.jsonl"), &[], |_| true);
}

#[test]
fn methods() {
    run_cases(include_str!("cases/methods.jsonl"), &[], |_| true);
}

#[test]
fn contests() {
    run_cases(include_str!("cases/contests.jsonl"), &[], |_| true);
}

#[test]
fn limits() {
    run_cases(include_str!("cases/limits.jsonl"), &[], |_| true);
}

#[test]
fn language() {
    run_cases(include_str!("cases/language.jsonl"), &[], |_| true);
}

#[test]
fn families() {
    run_cases(include_str!("cases/families.jsonl"), &[], |_| true);
}

#[test]
fn papers() {
    run_cases(include_str!("cases/papers.jsonl"), &[], |_| true);
}

#[test]
fn search() {
    run_cases(include_str!("cases/search.jsonl"), &[], |_| true);
}
