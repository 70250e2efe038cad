//! The rules as formulas against the interpreter, and the audit against formulas that are wrong.

use winward_automata::logic::Precision;
use winward_automata::{Numeration, Stop};
use winward_core::{Budget, Measure};
use winward_lang::Instance;
use winward_structure::symbolic::Family;
use winward_testing::{any_rules_on_numbers, bundled, instance, seeds};
use winward_verify::theorem::Checker;

/// How many answers are compared, when the formulas of `read` are held against the interpreter of `played`.
fn audited(read: &Instance, played: &Instance) -> Result<usize, Stop> {
    let budget = Budget::unlimited().with_work(2000);
    let mut checker = Checker::new(read, Numeration::Base(2), Precision::default(), 1 << 20, &budget)?;
    if checker.faulty(Measure::Outcome)?.is_some() {
        return Ok(0);
    }
    checker.instance = played;
    checker.audit(&Family::whole(played), &[])
}

/// Whether automata can express the rules, which must then pass the audit.
fn is_audited(text: &str) -> bool {
    let game = instance(text);
    let verdict = audited(&game, &game);
    assert!(!matches!(verdict, Err(Stop::Misread(_))), "{verdict:?}\n{text}");
    verdict.is_ok_and(|compared| compared > 50)
}

#[test]
fn the_formulas_of_random_rules_agree_with_the_interpreter() {
    let tried = seeds(1000);
    let audited = tried.clone().filter(|&seed| is_audited(&any_rules_on_numbers(seed))).count();
    assert!(4 * audited > tried.count(), "{audited}");
}

#[test]
fn the_formulas_of_bundled_games_agree_with_the_interpreter() {
    let audited = bundled().iter().filter(|(_, text)| is_audited(text)).count();
    assert!(audited >= 12, "{audited}");
}

#[test]
fn the_audit_finds_a_slip_at_small_boundary_and_very_large_positions() {
    let rules =
        "state n: nat = 9\nmove take(t in 1..3) if bit_count(n) <= 20 and n != 500: n -= t\ndraw if n == 12345\n";
    for (right, wrong) in [
        ("n -= t", "n -= t + 1"),
        ("1..3", "1..4"),
        ("1..3", "2..3"),
        ("bit_count(n) <= 20", "true"),
        ("n != 500", "true"),
        ("draw if", "other wins if"),
    ] {
        let verdict = audited(&instance(&rules.replace(right, wrong)), &instance(rules));
        assert!(matches!(verdict, Err(Stop::Misread(_))), "{wrong}: {verdict:?}");
    }
}
