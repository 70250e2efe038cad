//! Certificates of version 1 as releases wrote them. Those in `false/` were once accepted.

use winward_core::Budget;
use winward_verify::{Certificate, Rejection};

fn checked(path: &str) -> Result<String, Rejection> {
    let text = std::fs::read_to_string(format!("{}/tests/{path}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let certificate = Certificate::from_json(&text, &Budget::unlimited())?;
    certificate.check(&Budget::unlimited()).map(|()| certificate.statement().to_owned())
}

#[test]
fn a_true_one_is_valid_and_is_stated_with_its_whole_scope() {
    for (name, words) in [
        ("true/kayles", "g(n + 12) = g(n) for all n >= 71"),
        ("true/wythoff", "In every valid position, the player to move loses exactly when `min(a, b) =="),
        ("true/misere-nim", "In every valid position where `piles` has 3 entries and play is misère, "),
        ("true/comment", "exactly when `n % 8 == 0`, and there is no draw."),
        ("true/lopsided", "she plays across(0, 1), and then answers each move with its image"),
        ("true/numbered-move", "The player to move loses"),
    ] {
        let statement = checked(name).unwrap();
        assert!(statement.contains(words), "{statement}");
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
