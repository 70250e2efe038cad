//! Certificates of version 1 as releases wrote them. Those in `false/` were once accepted.

use winward_core::Budget;
use winward_verify::{Certificate, Rejection};

/// The claim as JSON, if the certificate is valid both as it is and once written back.
fn checked(path: &str) -> Result<String, Rejection> {
    let budget = Budget::unlimited();
    let text = std::fs::read_to_string(format!("{}/tests/{path}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let certificate = Certificate::from_json(&text, &budget)?;
    certificate.check(&budget)?;
    Certificate::from_json(&certificate.to_json(), &budget).unwrap().check(&budget).unwrap();
    Ok(serde_json::to_string(certificate.claim().unwrap()).unwrap())
}

#[test]
fn a_true_one_is_valid_and_its_claim_has_the_whole_scope() {
    for (name, part) in [
        ("true/kayles", r#""period":12,"preperiod":71"#),
        ("true/wythoff", r#""lose":"min(a, b) == floor_phi(abs(a - b))""#),
        ("true/misere-nim", r#"{"name":"piles","shape":{"entries":3}}}],"mover":null,"misere":true"#),
        ("true/comment", r#""lose":"n % 8 == 0","draw":"false""#),
        ("true/lopsided", r#""opening":"across(0, 1)","symmetry":{"turn":"left_right"}"#),
        ("true/numbered-move", r#""opening":null"#),
    ] {
        let claim = checked(name).unwrap();
        assert!(claim.contains(part), "{claim}");
    }
}

#[test]
fn a_false_one_is_rejected_with_the_reason() {
    for (name, words) in [
        ("false/ending-after-stuck", "one of the opponent's sets holds no pair"),
        ("false/hex-after-stuck", "the opponent's goal is no list of sets"),
        ("false/product-theorem", "cannot express `product([digits(n, 2)])`"),
        ("false/product-period", "cannot express `product([digits(n, 2)])`"),
        ("false/other-length", "cannot express `[0] * (1 if n < 50 else 2)`"),
        ("false/other-length-listing", "the length of `x` is not the same for every start"),
        ("false/coin", "no unfinished claim game"),
    ] {
        let verdict = checked(name);
        assert!(matches!(&verdict, Err(Rejection::Invalid(reason)) if reason.contains(words)), "{name}: {verdict:?}");
    }
}
