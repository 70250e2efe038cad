//! Proved formulas against the solver, and certificates against damage.

mod common;

use std::time::Duration;

use common::{named, setup};
use fastrand::Rng;
use serde_json::{Value, json};
use winward::{Ask, Certificate, Goal, Options, Outcome, Selection, Setup, Status};

/// Checks a formula for the lost positions on a table, which the strong solver fills.
fn assert_loses_just_where(starts: &Setup, lose: &str) {
    let counts = |condition: String| {
        starts
            .table(&Ask::new().remoteness(true), &Selection::new().condition(condition).summary(true), &Options::new())
            .unwrap()
            .counts
    };
    let (inside, outside) = (counts(lose.to_owned()), counts(format!("not ({lose})")));
    assert!(
        inside.total() == inside.lose && outside.lose + outside.unknown == 0 && inside.total() + outside.total() > 0,
        "{}\n{lose}",
        starts.rules().text()
    );
}

#[test]
fn generated_theorems_hold_far_beyond_their_tables() {
    let (mut rng, mut formulas) = (Rng::with_seed(5), 0);
    for round in 0..40 {
        let mut amounts = || rng.u8(1..7);
        let (text, ranges): (String, &[_]) = match round % 2 {
            0 => (
                format!("state a: nat = 0\nmove take(t in [{}, {}, {}]): a -= t", amounts(), amounts(), 2 * amounts()),
                &[("a", "5000..5400")],
            ),
            _ => (
                format!(
                    "state a: nat = 0\nstate b: nat = 0\nmove x: a -= {}\nmove y: b -= {}\nmove z: a -= 1; b -= 1",
                    amounts(),
                    amounts()
                ),
                &[("a", "150..170"), ("b", "0..200")],
            ),
        };
        let game = setup(&text).misere(rng.bool());
        let proof = game.prove(&Goal::new(), &Options::new().time(Duration::from_secs(1))).unwrap();
        proof.certificate.iter().for_each(|certificate| certificate.verify(&Options::new()).unwrap());
        if let Some(lose) = proof.lose {
            assert_loses_just_where(&ranges.iter().fold(game, |game, (name, range)| game.set(name, range)), &lose);
            formulas += 1;
        }
    }
    assert!(formulas >= 10, "{formulas}");
}

#[test]
fn games_of_each_kind_are_proved() {
    for (text, name, range) in [
        ("state n = 9\nmove take(t in 1..n) if t == 1 or is_prime(t): n -= t", "n", "0..300"),
        ("state n = 9\nmove take(t in 1..n) if is_power(t, 3): n -= t", "n", "0..300"),
        (
            "state n: nat = 9\nmove small if mover == first: n -= 1\nmove big(t in 2..3) if mover == second: n -= t",
            "n",
            "0..300",
        ),
        ("state n: int = 9\nmove near(t in 1..2) if abs(n) >= t: n = n - t if n > 0 else n + t", "n", "-200..200"),
        ("state n: nat = 9\nmove one: n -= 1\nmove three:\n  n -= 3\n  again", "n", "0..300"),
        ("state n: 0..50 = 9\nmove up(t in [3, 7]): n += t", "n", "0..50"),
    ] {
        let proof = setup(text).prove(&Goal::new(), &Options::new()).unwrap();
        proof.certificate.as_ref().unwrap_or_else(|| panic!("{text}\n{proof}")).verify(&Options::new()).unwrap();
        assert_loses_just_where(&setup(text).set(name, range), &proof.lose.expect(text));
    }
}

#[test]
fn kims_counters_have_their_own_periods() {
    let periods = named("kim").prove(&Goal::new().grundy(true), &Options::new()).unwrap().periods;
    assert_eq!(periods.iter().map(|(_, period, _)| *period).collect::<Vec<_>>(), [2, 3, 6, 3]);
}

#[test]
fn a_claim_that_first_fails_far_out_is_refuted_there() {
    let proof = named("bachet").prove(&Goal::new().claim("n % 8 == 0 or n >= 10**9 + 1"), &Options::new()).unwrap();
    assert_eq!((proof.status, &proof.counterexample.unwrap().values[0].1), (Status::Refuted, &1_000_000_001.into()));
}

#[test]
fn a_conjecture_says_that_its_reach_is_a_sum() {
    let many_piles = named("moore-nim").set("piles", "0, 0, 0, 0, 0, 0, 0, 0");
    let proof = many_piles.prove(&Goal::new(), &Options::new().memory(40 << 20)).unwrap();
    assert_eq!(proof.status, Status::Unknown);
    assert!(proof.to_string().contains("It was checked where the numbers add up to at most"), "{proof}");
}

#[test]
fn a_certificate_that_would_outgrow_the_memory_is_not_read() {
    let text = format!("{{\"argument\": {:?}}}", vec![1; 100_000]);
    let error = Certificate::parse(&text, &Options::new().memory(1 << 20)).unwrap_err();
    assert!(matches!(error, winward::Error::Limit(winward::Limit::Memory)), "{error}");
}

#[test]
fn a_range_of_theorems_suggests_their_common_form() {
    let proofs = named("take").set("k", "1..4").prove_each(&Goal::new(), &Options::new()).unwrap();
    assert_eq!(proofs.conjecture.as_deref(), Some("n % (k + 1) == 0"));
}

#[test]
fn theorems_answer_for_large_numbers_and_ranges() {
    let options = Options::new();
    let answer = named("wythoff").set("a", "10**40").set("b", "10**40").solve(&Ask::new(), &options).unwrap();
    assert!(answer.outcome == Some(Outcome::Win) && answer.chosen.is_some());
    let table = named("nim")
        .set("piles", "0..2**40 - 1, 0..2**40 - 1, 0..2**40 - 1")
        .table(&Ask::new(), &Selection::new().summary(true), &options)
        .unwrap();
    assert_eq!(table.to_json()["counts"]["lose"].to_string(), (1u128 << 80).to_string());
}

/// Each way to change one number, boolean, text or list inside `value`.
fn damaged(value: &Value) -> Vec<Value> {
    let with = |key: &dyn Fn(&mut Value) -> &mut Value, inner: &Value| {
        let replace = |damage| {
            let mut whole = value.clone();
            *key(&mut whole) = damage;
            whole
        };
        damaged(inner).into_iter().map(replace).collect::<Vec<_>>()
    };
    match value {
        Value::Null => vec![json!("true")],
        Value::Bool(boolean) => vec![json!(!boolean)],
        Value::Number(number) => [1, -1, 1 << 40].map(|change| json!(number.as_i64().unwrap() + change)).into(),
        Value::String(text) => ["0", "1", "2", "3"]
            .iter()
            .filter(|digit| text.contains(*digit))
            .map(|digit| json!(text.replacen(digit, "5", 1)))
            .chain([json!("")])
            .collect(),
        Value::Array(entries) => {
            let inner =
                entries.iter().enumerate().take(12).flat_map(|(at, entry)| with(&|whole| &mut whole[at], entry));
            inner.chain(entries.split_last().map(|(_, rest)| json!(rest))).collect()
        }
        Value::Object(fields) => {
            fields.iter().take(8).flat_map(|(name, field)| with(&|whole| &mut whole[name], field)).collect()
        }
    }
}

/// A certificate of each kind, as version 1 of the format wrote it.
fn samples() -> impl Iterator<Item = (String, Value)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/certificates"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files.map(|path| {
        (path.display().to_string(), serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap())
    })
}

fn check(json: &Value) -> Result<(), winward::Error> {
    Certificate::parse(&json.to_string(), &Options::new())?
        .verify(&Options::new().time(Duration::from_secs(5)).memory(1 << 28))
}

/// Rewrites the statement to what the argument would show, as a forger would.
fn is_accepted_once_repaired(json: &mut Value) -> bool {
    let refusal = check(json).err().and_then(|error| {
        Some(error.report()?.diagnostics()[0].message().split_once("another statement: ")?.1.to_owned())
    });
    refusal.into_iter().for_each(|statement| json["statement"] = json!(statement));
    check(json).is_ok()
}

/// What a certificate says of its own start, where that is plain from its words.
fn assert_is_true(json: &Value) {
    let certificate = Certificate::parse(&json.to_string(), &Options::new()).unwrap();
    let settings = json["game"]["settings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|setting| setting.as_str().unwrap().split_once('=').unwrap());
    let game = settings
        .fold(setup(certificate.rules()), |game, (name, value)| game.set(name, value))
        .misere(json["game"]["misere"] == true);
    let game = game.turn(winward::Player::from_number(json["game"]["turn"].as_i64().unwrap()).unwrap());
    if let Some(lose) = json["argument"]["states"]["lose"].as_str() {
        let name = game.rules().settables().into_iter().rfind(|settable| !settable.is_param).unwrap().name;
        return assert_loses_just_where(&game.set(&name, "0..60"), lose);
    }
    if let Some(period) = json["argument"]["period"].as_u64() {
        let rows =
            game.set("n", "0..300").table(&Ask::new().grundy(true), &Selection::new(), &Options::new()).unwrap().rows;
        return assert!(
            (json["argument"]["preperiod"].as_u64().unwrap() as usize..200)
                .all(|n| rows[n].grundy == rows[n + period as usize].grundy)
        );
    }
    // The strong solver is the judge. Where damage has made the board too large for it, the other engines are.
    let strong = game.solve(&Ask::new().remoteness(true), &Options::new().memory(1 << 24)).unwrap().outcome;
    let (outcome, statement) = (
        strong.or_else(|| game.solve(&Ask::new().moves(true), &Options::new()).unwrap().outcome).unwrap(),
        certificate.statement(),
    );
    let for_first = if json["game"]["turn"] == 1 { outcome } else { outcome.flipped() };
    for (words, holds) in [
        ("The player to move wins", outcome == Outcome::Win),
        ("The player to move loses", outcome == Outcome::Lose),
        ("Player 1 wins", for_first == Outcome::Win),
        ("Player 2 wins", for_first == Outcome::Lose),
        ("Player 1 does not lose", for_first != Outcome::Lose),
        ("Player 2 does not lose", for_first != Outcome::Win),
    ] {
        assert!(holds || !statement.contains(words), "{json}");
    }
}

#[test]
fn stored_certificates_verify_and_damaged_ones_do_only_if_still_true() {
    let (mut kinds, mut rejected) = (std::collections::BTreeSet::new(), 0);
    for (name, sample) in samples() {
        check(&sample).unwrap_or_else(|error| panic!("{name}: {error}"));
        kinds.insert(sample["kind"].to_string());
        for mut json in damaged(&sample) {
            if is_accepted_once_repaired(&mut json) { assert_is_true(&json) } else { rejected += 1 }
        }
    }
    assert!(kinds.len() == 9 && rejected > 300, "{kinds:?} {rejected}");
}
