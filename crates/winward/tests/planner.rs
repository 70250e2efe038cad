//! The planner: what it records, why it says that an answer is unknown, and that every command has every method.

mod common;

use std::time::Duration;

use common::{named, setup};
use serde_json::Value;
use winward::{Approach, Ask, Level, Limit, Method, Options, Outcome, Plan, Pruning, Rules, Selection, Setup, Status};

fn step(plan: &Plan, method: &str) -> Value {
    plan.to_json().as_array().unwrap().iter().find(|step| step["method"] == method).unwrap().clone()
}

/// The answer's limit, and what is said about it.
fn why_unknown(game: &Setup, ask: Ask, options: Options) -> (Limit, String) {
    let plan = Plan::new();
    let limit = game.solve(&ask, &options.plan(&plan)).unwrap().limit.unwrap();
    (limit, plan.why_unknown(limit))
}

#[test]
fn the_plan_has_each_method_with_its_reason() {
    let plan = Plan::new();
    named("nim").set("piles", "10**12, 10**13, 5").solve(&Ask::new(), &Options::new().plan(&plan)).unwrap();
    assert_eq!(plan.to_json().as_array().unwrap().len(), Method::all().count());
    assert_eq!(step(&plan, "entries")["status"], "used");
    assert_eq!(step(&plan, "heap")["status"], "passed over");
    assert!(step(&plan, "heap")["reason"].as_str().unwrap().contains("one heap"));
    assert_eq!(plan.to_string().lines().count(), Method::all().count());
}

#[test]
fn a_forced_method_is_the_only_one_for_every_command() {
    let cram = named("cram").set("rows", 2).set("cols", 4);
    let only = |method| Options::new().method(method);
    assert_eq!(cram.solve(&Ask::new(), &only(Method::Search)).unwrap().engine, Some("search"));
    assert_eq!(cram.find_strategy(&only(Method::Search)).unwrap().kind, Some(winward::Kind::Table));
    assert_eq!(cram.find_strategy(&only(Method::Hex)).unwrap().limit, Some(Limit::Method));
    let table = |method| cram.clone().set("cols", "2..4").table(&Ask::new(), &Selection::new(), &only(method)).unwrap();
    assert_eq!(table(Method::Regions).engine, Some("regions"));
    assert_eq!((table(Method::Heap).counts.unknown, table(Method::Heap).limit), (3, Some(Limit::Method)));

    let (limit, why) = why_unknown(&cram, Ask::new(), only(Method::Heap));
    assert!(
        limit == Limit::Method && why.contains("heap: it needs a game on one heap") && why.contains("Without --method"),
        "{why}"
    );
}

#[test]
fn a_horizon_is_offered_only_where_numbers_grow() {
    let little = || Options::new().memory(4 << 20).time(Duration::from_secs(3600));
    let (limit, why) = why_unknown(&setup("state n = 1\nmove up(t in 1..2): n += t"), Ask::new().all(true), little());
    assert!(limit == Limit::Memory && why.contains("--horizon") && !why.contains("--memory"), "{why}");

    let (limit, why) =
        why_unknown(&named("connect-four").set("rows", 6).set("cols", 7), Ask::new().all(true), little());
    assert!(
        limit == Limit::Memory && why.contains("--memory") && why.contains("--save") && !why.contains("--horizon"),
        "{why}"
    );
    let ring = setup("state n: 0..10**9 = 1\nmove turn(t in 1..2): n = (n + t) % 10**9");
    assert!(!why_unknown(&ring, Ask::new().all(true), little()).1.contains("--horizon"));
}

#[test]
fn an_outcome_that_an_argument_gives_is_known_though_the_rest_is_not() {
    let hex = named("hex").set("size", 8);
    let options = Options::new().memory(8 << 20);
    let answer = hex.solve(&Ask::new().all(true), &options).unwrap();
    assert_eq!((answer.outcome, answer.counts, answer.limit), (Some(Outcome::Win), None, Some(Limit::Memory)));
    assert!(why_unknown(&hex, Ask::new().all(true), options).1.contains("The outcome itself is known"));
}

#[test]
fn an_overflow_in_a_search_is_no_error_if_a_theorem_answers() {
    let doubling = "state n: nat = 9 * 10**18\nmove take(t in 1..2) if 2 * n >= 2 * t: n -= t";
    assert_eq!(setup(doubling).solve(&Ask::new(), &Options::new()).unwrap().outcome, Some(Outcome::Lose));
    let error = setup(doubling).solve(&Ask::new(), &Options::new().method(Method::Search)).unwrap_err();
    assert!(error.to_string().contains("overflow"), "{error}");
}

#[test]
fn a_lost_board_has_the_value_0_in_a_sum() {
    let sum = named("cram").set("rows", 20).set("cols", 20).plus(Rules::named("nim").unwrap()).set("piles", 3);
    let answer = sum.solve(&Ask::new().grundy(true), &Options::new()).unwrap();
    assert_eq!((answer.grundy, answer.chosen.as_deref()), (Some(3), Some("2: take(0, 3)")));
}

/// Bachet's game, in which 1 to 7 are taken from a heap: `offset` above a multiple of 8 beyond 64 bits.
fn huge_heap(offset: u32) -> Setup {
    setup("state n: nat = 0\nmove take(t in 1..7): n -= t").set("n", format!("10**30 + {offset}"))
}

#[test]
fn every_command_answers_beyond_64_bits() {
    let options = Options::new();
    let position = huge_heap(3).position(&options).unwrap();
    assert_eq!(position.values_json()[0]["n"].to_string(), format!("1{}3", "0".repeat(29)));
    assert_eq!(position.moves(&options).unwrap().len(), 7);
    assert_eq!(position.solve(&Ask::new().moves(true), &options).unwrap().best(), Some(vec!["take(3)"]));
    assert_eq!(
        huge_heap(3).after("take(1) take(2)").solve(&Ask::new(), &options).unwrap().outcome,
        Some(Outcome::Lose)
    );
    assert!(huge_heap(3).after("take(8)").solve(&Ask::new(), &options).unwrap_err().to_string().contains("take(7)"));

    let strategy = huge_heap(3).find_strategy(&options).unwrap();
    assert_eq!((strategy.status, &strategy.steps[..]), (Status::Proved, &["Begin with take(3).".to_owned()][..]));
    strategy.certificate.unwrap().verify(&options).unwrap();
    let explanation = position.explain(Approach::Best, &options).unwrap();
    assert!(explanation.limit.is_none() && explanation.to_string().contains("`n % 8 == 0`"), "{explanation}");
    let tree = position.tree(Pruning::new().depth(1), &options).unwrap();
    assert!(tree.nodes[0].edges.iter().filter(|edge| edge.is_best).map(|edge| &*edge.spelling).eq(["take(3)"]));
    let choice = position.choose(Level::Perfect, Duration::from_secs(3600), 0, &options).unwrap().unwrap();
    assert_eq!((&*choice.spelling, choice.outcome), ("take(3)", Some(Outcome::Win)));

    let sum = huge_heap(3).plus(Rules::named("nim").unwrap()).set("piles", 5);
    assert_eq!(sum.solve(&Ask::new().moves(true), &options).unwrap().best(), Some(vec!["1: take(6)", "2: take(0, 2)"]));
}

#[test]
fn a_table_may_cross_64_bits() {
    let starts = huge_heap(0).set("n", "2**63 - 2..2**63 + 9");
    let even = Selection::new().condition("n % 2 == 0");
    let table = starts.table(&Ask::new().grundy(true), &even, &Options::new()).unwrap();
    assert!(table.rows.iter().map(|row| row.grundy.unwrap()).eq([6, 0, 2, 4, 6, 0]));
    assert!(table.to_csv().ends_with("9223372036854775816,lose,0\n"), "{}", table.to_csv());
    assert_eq!(
        (table.range_names(), table.numbers(&table.rows[1])),
        (vec!["n - 9223372036854775806".to_owned()], vec![2])
    );
}

#[test]
fn a_move_may_be_beyond_64_bits_too() {
    let options = Options::new();
    let nim = named("nim").set("piles", "2**80, 2**70, 5");
    let answer = nim.solve(&Ask::new().moves(true), &options).unwrap();
    let winning = format!("take(0, {})", (1u128 << 80) - (1 << 70) - 5);
    assert_eq!((answer.best(), answer.lists_every_move), (Some(vec![&*winning]), false));
    assert_eq!(nim.clone().after(&winning).solve(&Ask::new(), &options).unwrap().outcome, Some(Outcome::Lose));
    assert!(nim.clone().after("take(1, 2**70 + 1)").position(&options).is_err());
    let emptied = nim.after("take(0, 2**80) take(1, 2**70)").position(&options).unwrap();
    assert_eq!(emptied.solve(&Ask::new().remoteness(true), &options).unwrap().remoteness, Some(1));
}

/// The rules look only at how far each
/// number lies above a base, which is 0 for the one and beyond 64 bits for the other.
#[test]
fn play_beyond_64_bits_agrees_with_the_interpreter() {
    let rules = |base: &str| {
        format!(
            "state floor: nat = {base}\nstate a: nat = {base}\nrequire a >= floor\n\
             move down(t in 1..a - floor) if t % 3 != 2 and t < 6: a -= t\n\
             move half if (a - floor) % 2 == 0 and a > floor: a = floor + (a - floor) // 2\n\
             mover wins if a - floor == 7"
        )
    };
    let options = Options::new();
    for above in 0..12 {
        let [small, large] = ["0", "10**30"].map(|base| {
            let game = setup(&rules("0")).set("floor", base).set("a", format!("{base} + {above}"));
            let position = game.position(&options).unwrap();
            let moves = position.moves(&options).unwrap();
            let endings: Vec<_> =
                moves.iter().map(|(spelt, next)| (spelt.clone(), next.ending(&options).unwrap())).collect();
            (position.ending(&options).unwrap(), endings)
        });
        assert_eq!(small, large, "{above}");
    }
}

#[test]
fn a_period_answers_beyond_64_bits_with_a_move() {
    let options = Options::new();
    // Kayles has the period 12 from 71 on, and 10**30 leaves 4, as 76 does.
    let kayles = |n: &str| named("kayles").set("n", n);
    for more in 0..12 {
        let ask = Ask::new().grundy(true);
        let far = kayles(&format!("10**30 + {more}"));
        let answer = far.solve(&ask, &options).unwrap();
        assert_eq!(answer.grundy, kayles(&format!("76 + {more}")).solve(&ask, &options).unwrap().grundy);
        let after = far.after(&answer.chosen.unwrap()).solve(&ask, &options).unwrap();
        assert_eq!(after.grundy, Some(0));
    }
}

#[test]
fn moves_that_are_too_many_to_list_leave_the_winning_one() {
    let answer = named("kayles").set("n", "10**18").solve(&Ask::new().moves(true), &Options::new()).unwrap();
    assert!(answer.chosen.is_some() && answer.limit == Some(Limit::Size), "{answer}");
}

#[test]
fn a_horizon_does_not_hinder_the_only_method_that_applies() {
    let answer = named("bachet").set("n", "10**30 + 1").solve(&Ask::new(), &Options::new().horizon(50).work(100_000));
    assert_eq!(answer.unwrap().outcome, Some(Outcome::Win));
}

#[test]
fn a_strategy_that_is_too_large_for_a_table_says_what_is_known() {
    let little = || Options::new().memory(16 << 20);
    let by_regions = named("cram").set("rows", 1).set("cols", 61).find_strategy(&little()).unwrap();
    assert_eq!((by_regions.status, by_regions.kind), (Status::Proved, Some(winward::Kind::Formula)));
    let stolen = named("hex").set("size", 13).find_strategy(&little().work(20_000)).unwrap();
    assert!(stolen.status == Status::Unknown && stolen.summary.contains(" wins, but no strategy"), "{stolen}");
}

#[test]
fn the_outcome_of_a_sum_is_known_though_its_remoteness_is_not() {
    let far = named("kayles").set("n", "10**30");
    let answer = far.solve(&Ask::new().remoteness(true), &Options::new()).unwrap();
    assert_eq!((answer.outcome, answer.remoteness, answer.limit), (Some(Outcome::Win), None, Some(Limit::Size)));
}

#[test]
fn a_guess_stands_apart_from_an_unknown_outcome() {
    // Automata cannot express `factors`, and no search can list the moves of such a start.
    let rules =
        "state n: nat = 9\nstate most = n - 1\nmove take(t in 1..most) if len(factors(t)) < 99: n -= t; most = t";
    let tight = Options::new().memory(64 << 20);
    for (n, outcome) in [("2**50", Outcome::Lose), ("3 * 2**50", Outcome::Win)] {
        let answer = setup(rules).set("n", n).solve(&Ask::new(), &tight).unwrap();
        let guess = answer.conjecture.as_ref().unwrap_or_else(|| panic!("{answer}"));
        assert_eq!(
            (answer.outcome, guess.outcome, &guess.varied[..]),
            (None, outcome, &["n", "most"].map(String::from)[..])
        );
        assert!(guess.checked_to > 100 && answer.to_json()["outcome"] == "unknown", "{answer}");
    }
    assert_eq!(setup(rules).set("n", 128).solve(&Ask::new(), &tight).unwrap().conjecture, None);
}
