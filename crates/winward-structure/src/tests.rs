//! The normal form against the interpreter, and the audit against normal forms that are wrong.

use winward_core::Budget;
use winward_lang::tree::Winner;
use winward_lang::{Error, Instance, Interpreter};
use winward_testing::{Spelling, any_rules, bundled, bundled_game, instance, respelt, seeds};

use crate::audit::audit;
use crate::normal::{NormalForm, Played};

fn normal_form(instance: &Instance) -> NormalForm {
    NormalForm::new(instance, &Budget::unlimited()).unwrap()
}

/// How many answers were compared.
fn audited(instance: &Instance, form: &NormalForm) -> Result<usize, Error> {
    let budget = Budget::unlimited();
    audit(instance, &mut Played::new(form, &Interpreter::new(instance, &budget)), &budget)
}

fn compared(text: &str) -> usize {
    let instance = instance(text);
    audited(&instance, &normal_form(&instance)).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn the_normal_form_of_random_rules_agrees_with_the_interpreter() {
    let counts: Vec<usize> = seeds(500).map(|seed| compared(&any_rules(seed))).collect();
    // Validity alone is compared at up to 48 positions.
    let with_moves = counts.iter().filter(|&&count| count > 100).count();
    assert!(2 * with_moves > counts.len(), "{with_moves} of {}", counts.len());
}

#[test]
fn the_normal_form_of_each_bundled_game_agrees_in_each_spelling() {
    for (name, text) in bundled() {
        if instance(&text).rules().has_resizable_lists() {
            assert!(normal_form(&instance(&text)).families.iter().all(|family| family.legal.is_unknown()), "{name}");
            continue;
        }
        let respellings = Spelling::OTHERS.into_iter().filter_map(|spelling| respelt(&text, spelling));
        respellings.chain([text.clone()]).for_each(|text| assert!(compared(&text) > 20, "{name}"));
    }
}

#[test]
fn spellings_of_one_condition_have_one_normal_form() {
    let form = |guard: &str| {
        let rules = bundled_game("hex").replace("move claim", "def free(r, c) = board[r][c] == 0\nmove claim");
        normal_form(&instance(&rules.replace("if board[r][c] == 0:", &format!("if {guard}:")))).families[0]
            .legal
            .clone()
    };
    let plain = form("board[r][c] == 0");
    for guard in ["0 == board[r][c]", "not board[r][c] != 0", "board[r][c] < 1", "free(r, c)", "board[r][c] + 1 == 1"] {
        assert_eq!(form(guard), plain, "{guard}");
    }
    assert_ne!(form("board[r][c] < 2"), plain);
}

#[test]
fn the_audit_finds_a_slip_at_small_boundary_and_very_large_positions() {
    let rules =
        "state n: nat = 9\nrequire n != 77\nmove take(t in 1..3) if n != 500:\n    n -= t\ndraw if n == 12345\n";
    let true_game = instance(rules);
    for (right, wrong) in [
        ("n -= t", "n -= t + 1"),
        ("n -= t", "n -= t\n    again"),
        ("1..3", "1..4"),
        ("1..3", "2..3"),
        ("n != 500", "n != 500 and n > 3"),
        ("n != 500", "n != 500 and n < 2**40"),
        ("n != 500", "true"),
        ("n != 77", "true"),
        ("draw if", "other wins if"),
    ] {
        let verdict = audited(&true_game, &normal_form(&instance(&rules.replace(right, wrong))));
        assert!(verdict.is_err_and(|error| error.to_string().contains("differ")), "{wrong}");
    }
    assert!(audited(&true_game, &NormalForm { when_stuck: Winner::Mover, ..normal_form(&true_game) }).is_err());
}
