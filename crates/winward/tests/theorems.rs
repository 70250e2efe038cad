//! Proved formulas against the solver.

mod common;

use common::{assert_loses_just_where, briefly, named, setup};
use fastrand::Rng;
use winward::{Ask, Certificate, Goal, Options, Outcome, Selection, Status};

#[test]
fn generated_theorems_hold_far_beyond_their_tables() {
    let mut rng = Rng::with_seed(5);
    let mut formulas = 0;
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
        let proof = game.prove(&Goal::new(), &briefly()).unwrap();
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
        ("state n = 0\nmove up(t in 1..10) if n + t <= 100: n += t", "n", "0..300"),
        ("state n = 0\nmove up(t in [2, 5]): n += t\nmover wins if n >= 77", "n", "0..300"),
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
    // Automata cannot express `factors`.
    let game = setup(
        "state a = 1\nstate b = 2\nmove left(t in 1..a) if len(factors(t)) < 99: a -= t\nmove right(t in 1..b): b -= t",
    );
    let proof = game.prove(&Goal::new(), &Options::new().threads(1).memory(4 << 20)).unwrap();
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
