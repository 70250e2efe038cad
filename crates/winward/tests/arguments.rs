//! Arguments that need no search, and strategies, against the strong solver.

mod common;

use std::collections::BTreeSet;

use common::{after_random_moves, assert_agrees, named, setup};
use fastrand::Rng;
use winward::{Basis, Kind, Options, Outcome, Player, Rules, Setup, Status};

/// Waiting keeps the draw in reach at every turn, and yet loses.
const WAITING_LOSES: &str =
    "state n: 0..1 = 0\nmove wait: n = 0\nmove stop if mover == first: n = 1\ndraw if n == 1\nsecond wins if endless";

fn variant(game: &str, from: &str, to: &str) -> Setup {
    let text: Vec<_> = Rules::named(game)
        .unwrap()
        .text()
        .lines()
        .filter(|line| !line.starts_with("symmetry"))
        .map(str::to_owned)
        .collect();
    assert!(text.join("\n").contains(from));
    setup(&text.join("\n").replace(from, to))
}

#[test]
fn each_argument_applies_and_its_near_misses_do_not() {
    let small = |setup: Setup| setup.set("rows", 3).set("cols", 4);
    let lopsided = variant("cram", "c in 0..cols - 2) if", "c in 0..cols - 2) if mover == first and");
    for (setup, basis) in [
        (small(named("cram")), Basis::Mirror),
        (named("cram").set("rows", 2).set("cols", 4), Basis::Mirror),
        (small(named("cram")).misere(true), Basis::Search),
        (named("cram").set("rows", 3).set("cols", 3), Basis::Search),
        (lopsided.set("rows", 2).set("cols", 4), Basis::Mirror),
        (named("hex").set("size", 3), Basis::Stealing),
        (named("hex").set("size", 3).misere(true), Basis::Search),
        (named("hex").set("size", 3).after("claim(0, 0)"), Basis::Search),
        (variant("hex", "\"hex\"", "\"square\"").set("size", 3), Basis::Search),
        (variant("hex", "r in 0..size - 1", "r in 1..size - 1").set("size", 3), Basis::Search),
        (named("chomp"), Basis::Stealing),
        (variant("chomp", "if r + c > 0", "if r + c > 0 and (r + c) % 3 != 2"), Basis::Search),
        (named("bridg-it").set("size", 2), Basis::Pairing),
    ] {
        assert_eq!(assert_agrees(&setup).basis, Some(basis), "{}", setup.rules().text());
    }
}

#[test]
fn random_positions_agree() {
    let mut rng = Rng::with_seed(4);
    let mut bases = BTreeSet::new();
    for _ in 0..12 {
        for (game, moves) in [
            (named("bridg-it"), 5..9),
            (named("hex"), 8..11),
            (named("cram").set("rows", 3).set("cols", 4), 0..3),
            (named("chomp"), 0..3),
        ] {
            bases.insert(assert_agrees(&after_random_moves(game, rng.usize(moves), &mut rng)).basis.unwrap().word());
        }
    }
    assert_eq!(bases, BTreeSet::from(["mirror", "pairing", "search", "stealing"]));
}

#[test]
fn found_strategies_verify() {
    let long_lines = named("noughts-and-crosses").set("rows", 5).set("cols", 5).set("k", 5);
    for (setup, player, guarantee, kind) in [
        (long_lines, Player::First, Outcome::Draw, Kind::Pairing),
        (named("noughts-and-crosses"), Player::First, Outcome::Draw, Kind::Table),
        (named("two-or-three").set("n", 11), Player::First, Outcome::Draw, Kind::Formula),
        (named("clock").set("hour", 2), Player::Second, Outcome::Win, Kind::Table),
        (named("cops-and-robber"), Player::Second, Outcome::Win, Kind::Table),
        (named("polyhedron"), Player::First, Outcome::Win, Kind::Table),
        (setup(WAITING_LOSES), Player::First, Outcome::Draw, Kind::Table),
    ] {
        let strategy = setup.find_strategy(&Options::new()).unwrap();
        assert_eq!(
            (strategy.player, strategy.guarantee, strategy.kind),
            (Some(player), Some(guarantee), Some(kind)),
            "{}",
            setup.rules().title()
        );
        strategy.certificate.unwrap().verify(&Options::new()).unwrap();
    }
}

#[test]
fn a_declared_strategy_meets_its_shortest_refutation_and_its_cycles() {
    let check = |rules: &str| setup(rules).check_strategy("mine", false, &Options::new()).unwrap();
    let greedy = check("state n: nat = 9\nmove take(t in 1..3): n -= t\nstrategy mine for first:\n  play take(3)");
    assert_eq!(
        (greedy.status, greedy.line.unwrap().join(" ")),
        (Status::Refuted, "take(3) take(1) take(3) take(1)".into())
    );
    let circling = "state n: 0..2 = 0\nmove turn: n = (n + 1) % 3\nstrategy mine for first:\n  play any\n";
    assert_eq!(check(circling).guarantee, Some(Outcome::Draw));
    assert_eq!(check(&format!("{circling}first wins if endless")).guarantee, Some(Outcome::Win));
    assert_eq!(check(&format!("{circling}second wins if endless")).line.unwrap().len(), 6);
}
