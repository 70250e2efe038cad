//! The two versions of the certificate format, on stored samples. A sample has the same name in `v1/` and `v2/`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use winward::{Certificate, Error, Options};
use winward_core::Budget;

/// The name and the text of each sample in a folder, by name.
fn samples(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/certificates").join(folder);
    let read = |name: String| (name.clone(), std::fs::read_to_string(folder.join(name)).unwrap());
    let names = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.collect::<BTreeSet<_>>().into_iter().map(read).collect()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn verified(text: &str) -> Result<Certificate, Error> {
    let certificate = Certificate::parse(text, &Options::new())?;
    certificate.verify(&Options::new())?;
    Ok(certificate)
}

fn opened(json: &Value) -> winward_verify::Certificate {
    winward_verify::Certificate::from_json(&json.to_string(), &Budget::unlimited()).unwrap()
}

/// For each name of a variant in a claim, another that is as well formed.
const OTHER_VARIANTS: [[&str; 2]; 8] = [
    ["outcome", "grundy"],
    ["automaton", "list"],
    ["period", "list"],
    ["hex_theorem", "planar_duality"],
    ["joiner", "cutter"],
    ["half_turn", "left_right"],
    ["diagonal", "top_bottom"],
    ["param", "start"],
];

fn other_variant(name: &str) -> Option<&'static str> {
    OTHER_VARIANTS.iter().find(|pair| pair.contains(&name))?.iter().copied().find(|&other| other != name)
}

/// `value` with one thing changed, for every field and entry at every depth.
fn changes(value: &Value) -> Vec<Value> {
    let mut changed = Vec::new();
    match value {
        Value::Null => changed.extend([json!("false"), json!(2), json!([1, 2]), json!(["n"]), json!({"player": 1})]),
        Value::Bool(boolean) => changed.push(json!(!boolean)),
        Value::Number(number) => changed.push(json!(number.as_i64().unwrap() + 1)),
        Value::String(text) => {
            changed.extend([json!(format!("{text}1")), json!(format!("{text} # and more"))]);
            changed.extend(other_variant(text).map(Value::from));
        }
        Value::Array(entries) => {
            for (index, entry) in entries.iter().enumerate() {
                for change in changes(entry) {
                    let mut whole = value.clone();
                    whole[index] = change;
                    changed.push(whole);
                }
                changed.push(json!([&entries[..index], &entries[index + 1..]].concat()));
                changed.push(json!([&entries[..=index], &entries[index..]].concat()));
            }
            if entries.is_empty() {
                changed.push(json!([{"param": {"name": "k", "value": "1"}}]));
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                for change in changes(field) {
                    let mut whole = value.clone();
                    whole[name] = change;
                    changed.push(whole);
                }
                changed.extend(other_variant(name).map(|other| json!({other: field})));
            }
            let mut longer = value.clone();
            longer["remark"] = json!("and so on");
            changed.push(longer);
        }
    }
    if !value.is_null() {
        changed.push(Value::Null);
    }
    changed
}

#[test]
fn each_kind_verifies_in_each_version_and_is_written_back_as_it_was() {
    for (folder, version, count) in [("v1", 1, 9), ("v2", 2, 9), ("families", 2, 3)] {
        let mut kinds = BTreeSet::new();
        for (name, text) in samples(folder) {
            let certificate = verified(&text).unwrap_or_else(|error| panic!("{folder}/{name}: {error}"));
            assert_eq!(certificate.to_json(), text);
            assert_eq!(parsed(&text)["version"], version);
            kinds.insert(parsed(&text)["kind"].to_string());
        }
        assert_eq!(kinds.len(), count, "{kinds:?}");
    }
}

#[test]
fn both_versions_make_the_same_claim() {
    assert_eq!(samples("v1").len(), samples("v2").len());
    for ((name, old), (_, new)) in samples("v1").into_iter().zip(samples("v2")) {
        let old = opened(&parsed(&old));
        let new = opened(&parsed(&new));
        assert!(old.claim().is_some() && old.claim() == new.claim(), "{name}");
        assert!(old.written_statement().is_some() && new.written_statement().is_none(), "{name}");
    }
}

#[test]
fn a_claim_is_stated_with_its_whole_scope() {
    for (name, text) in samples("v1") {
        let certificate = verified(&text).unwrap();
        // These two are of the form that leaves the scope out.
        let scope = match name.as_str() {
            "listing.json" => "In every valid position where `steps = [2, 3]`, the player to move loses",
            "period.json" => "Where `allowed = [1, 3, 8]`, the Grundy values satisfy",
            _ => {
                assert_eq!(parsed(&text)["statement"], certificate.statement());
                continue;
            }
        };
        assert!(certificate.statement().starts_with(scope), "{}", certificate.statement());
    }
}

#[test]
fn any_change_to_a_claim_is_rejected() {
    let mut well_formed = 0;
    for (name, text) in samples("v2") {
        let sample = parsed(&text);
        let others = samples("v2").into_iter().map(|(_, other)| parsed(&other)["claim"].take());
        for claim in changes(&sample["claim"]).into_iter().chain(others.filter(|other| *other != sample["claim"])) {
            let mut forged = sample.clone();
            forged["claim"] = claim;
            let Err(error) = verified(&forged.to_string()) else { panic!("{name}: {}", forged["claim"]) };
            well_formed += usize::from(error.to_string().contains("another claim"));
        }
    }
    assert!(well_formed > 500, "{well_formed}");
}

#[test]
fn a_changed_sentence_is_rejected_even_after_it_is_written_back() {
    for (name, text) in samples("v1") {
        let mut forged = parsed(&text);
        let sentence = forged["statement"].as_str().unwrap().to_owned();
        for changed in [format!("{sentence} So does every game."), sentence.replacen('e', "a", 1), String::new()] {
            forged["statement"] = json!(changed);
            let certificate = opened(&forged);
            assert_eq!(certificate.written_statement(), Some(changed.as_str()));
            assert!(matches!(verified(&certificate.to_json()), Err(Error::False(_))), "{name}: {changed}");
        }
    }
}

#[test]
fn neither_version_takes_the_fields_of_the_other() {
    for ((name, old), (_, new)) in samples("v1").into_iter().zip(samples("v2")) {
        let old = parsed(&old);
        let new = parsed(&new);
        for (own, other) in [(&old, &new), (&new, &old)] {
            for field in ["version", "statement", "claim", "argument"] {
                let Some(foreign) = other.get(field).filter(|&foreign| *foreign != own[field]) else { continue };
                let mut mixed = own.clone();
                mixed[field] = foreign.clone();
                assert!(verified(&mixed.to_string()).is_err(), "{name}: {field}");
            }
        }
    }
}

#[test]
fn a_file_of_version_1_with_no_readable_argument_has_only_its_sentence() {
    let mut damaged = parsed(&samples("v1")[0].1);
    damaged["argument"] = json!({});
    assert_eq!(opened(&damaged).claim(), None);
    let certificate = Certificate::parse(&damaged.to_string(), &Options::new()).unwrap();
    assert_eq!(damaged["statement"], certificate.statement());
    assert!(matches!(certificate.verify(&Options::new()), Err(Error::False(_))));
}
