//! Certificates that are damaged, or offered for another game. Whatever is accepted must be true.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use winward::{Ask, Certificate, Method, Options, Outcome, Player, Selection, Setup};
use winward_testing::{bundled, families, near_misses, seeds};

use crate::common::{assert_loses_just_where, briefly, setup};
use crate::each_passes;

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

/// A certificate of each kind in each version of the format. The variants are for the tests of the format itself.
fn samples() -> Vec<Value> {
    let folder = |version| format!("{}/tests/certificates/{version}", env!("CARGO_MANIFEST_DIR"));
    let files = ["v1", "v2"].into_iter().flat_map(|version| std::fs::read_dir(folder(version)).unwrap());
    let is_variant = |file: &std::fs::DirEntry| file.file_name().to_string_lossy().starts_with("variant-");
    let read = |path| serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    files.map(Result::unwrap).filter(|file| !is_variant(file)).map(|file| read(file.path())).collect()
}

fn check(json: &Value) -> Result<(), winward::Error> {
    let options = Options::new().work(5000).memory(1 << 28);
    Certificate::parse(&json.to_string(), &options)?.verify(&options)
}

/// Rewrites the statement or the claim to what the argument would show, as a forger would.
fn is_accepted_once_repaired(json: &mut Value) -> bool {
    let Err(error) = check(json) else { return true };
    let Some(report) = error.report() else { return false };
    let message = report.diagnostics()[0].message();
    if let Some((_, statement)) = message.split_once("another statement: ") {
        json["statement"] = json!(statement);
    } else if let Some((_, claim)) = message.split_once("another claim: ") {
        json["claim"] = serde_json::from_str(claim).unwrap();
    } else {
        return false;
    }
    check(json).is_ok()
}

fn game_of(json: &Value) -> Setup {
    let texts = |list: &Value| -> Vec<String> { serde_json::from_value(list.clone()).unwrap() };
    let game = texts(&json["game"]["settings"]).iter().fold(
        setup(&texts(&json["game"]["rules"]).join("\n")),
        |game, setting| {
            let (name, value) = setting.split_once('=').unwrap();
            game.set(name, value)
        },
    );
    game.misere(json["game"]["misere"] == true)
        .turn(Player::from_number(json["game"]["turn"].as_i64().unwrap()).unwrap())
}

/// Holds a certificate's formula against a table, or else what it says of its start against the solver.
fn assert_is_true(json: &Value) {
    let game = game_of(json);
    if let Some(lose) = json["argument"]["states"]["lose"].as_str() {
        let name = game.rules().settables().into_iter().rfind(|settable| !settable.is_param).unwrap().name;
        return assert_loses_just_where(&game.set(&name, "0..60"), lose);
    }
    if let Some(period) = json["argument"]["period"].as_u64() {
        let starts = game.set("n", "0..300");
        let options = Options::new().method(Method::Search);
        let rows = starts.table(&Ask::new().grundy(true), &Selection::new(), &options).unwrap().rows;
        let preperiod = json["argument"]["preperiod"].as_u64().unwrap() as usize;
        return assert!((preperiod..200).all(|n| rows[n].grundy == rows[n + period as usize].grundy), "{json}");
    }
    // The strong solver is the judge. Where the board is too large for it, the other engines are.
    let strong = game.solve(&Ask::new().remoteness(true), &Options::new().memory(1 << 24)).unwrap().outcome;
    let outcome = strong.or_else(|| game.solve(&Ask::new().moves(true), &Options::new()).unwrap().outcome).unwrap();
    let for_first = if json["game"]["turn"] == 1 { outcome } else { outcome.flipped() };
    let claims = [
        ("The player to move wins", outcome == Outcome::Win),
        ("The player to move loses", outcome == Outcome::Lose),
        ("Player 1 wins", for_first == Outcome::Win),
        ("Player 2 wins", for_first == Outcome::Lose),
        ("Player 1 does not lose", for_first != Outcome::Lose),
        ("Player 2 does not lose", for_first != Outcome::Win),
    ];
    let certificate = Certificate::parse(&json.to_string(), &Options::new()).unwrap();
    let statement = certificate.statement();
    let made: Vec<_> = claims.into_iter().filter(|(words, _)| statement.contains(words)).collect();
    let is_about_all = json["argument"]["states"].is_object();
    assert!((is_about_all || !made.is_empty()) && made.iter().all(|(_, holds)| *holds), "{json}");
}

/// How forgeries have fared.
#[derive(Debug, Default)]
struct Fates {
    /// The kinds that were accepted, and found true.
    accepted: BTreeSet<String>,
    rejected: usize,
}

impl Fates {
    fn offer(&mut self, mut json: Value) {
        if is_accepted_once_repaired(&mut json) {
            assert_is_true(&json);
            self.accepted.insert(json["kind"].to_string());
        } else {
            self.rejected += 1;
        }
    }

    /// Offers the argument of `json` for other rules: with either player to start, and in misère play.
    fn offer_for(&mut self, json: &Value, rules: &str, settings: &Value) {
        for (turn, misere) in [(1, false), (2, false), (1, true)] {
            let mut forged = json.clone();
            let rules: Vec<_> = rules.lines().collect();
            forged["game"] = json!({"rules": rules, "settings": settings, "misere": misere, "turn": turn, "after": []});
            self.offer(forged);
        }
    }
}

#[test]
fn stored_certificates_verify_and_damaged_ones_do_only_if_still_true() {
    let mut kinds = BTreeSet::new();
    let mut fates = Fates::default();
    for sample in samples() {
        check(&sample).unwrap_or_else(|error| panic!("{sample}: {error}"));
        kinds.insert(sample["kind"].to_string());
        damaged(&sample).into_iter().for_each(|json| fates.offer(json));
    }
    assert!(kinds.len() == 9 && fates.rejected > 300, "{kinds:?} {fates:?}");
}

#[test]
fn each_kind_of_argument_is_offered_for_each_bundled_game_and_its_own_near_misses() {
    let mut fates = Fates::default();
    let rng = &mut Rng::with_seed(0);
    // The version makes no difference to which games an argument fits.
    each_passes(samples().into_iter().filter(|sample| sample["version"] == 2).collect::<Vec<_>>(), |sample| {
        bundled().iter().for_each(|(_, rules)| fates.offer_for(&sample, rules, &json!([])));
        for miss in near_misses(game_of(&sample).rules().text(), rng) {
            fates.offer_for(&sample, &miss, &sample["game"]["settings"]);
        }
    });
    assert!(fates.accepted.len() == 9 && fates.rejected > 500, "{fates:?}");
}

#[test]
fn an_argument_for_a_generated_game_is_offered_for_its_near_misses() {
    let mut fates = Fates::default();
    each_passes(seeds(100), |seed| {
        let rng = &mut Rng::with_seed(3000 + seed);
        let text = families::game(rng).rules;
        for method in [Method::Mirror, Method::Switching, Method::Pairing, Method::Stealing] {
            let answer = setup(&text).solve(&Ask::new().certificate(true), &briefly().method(method)).unwrap();
            let Some(certificate) = answer.certificate else { continue };
            let json = serde_json::from_str(&certificate.to_json()).unwrap();
            near_misses(&text, rng).iter().for_each(|miss| fates.offer_for(&json, miss, &json!([])));
        }
    });
    assert!(fates.accepted.len() >= 4 && fates.rejected > 500, "{fates:?}");
}
