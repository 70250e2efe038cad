//! The arguments about digits: their conclusions, their examples, and games that only nearly have their premises.

use fastrand::Rng;
use winward_answer::reasoning::Reason;
use winward_answer::reasoning::digits::{Columns, Parts};
use winward_answer::{Part, Position};
use winward_core::{Budget, Outcome};
use winward_lang::Instance;
use winward_testing::{Spelling, bundled_game, instance, near_misses, respelt};

use crate::{Naive, first_step, plain};

const STAIRS: &str = "state s = [1, 2, 3, 1]\nmove down(i in 1..3, t in 1..s[i]): s[i] -= t; s[i - 1] += t";
const NAMED_HEAPS: &str = "state a = 3\nstate b = 5\nstate c = 6\nmove x(v in 0..a - 1): a = v\nmove y(t in 1..b): b -= t\n\
    move z(t in 1..c): c -= t\nmover wins if a + b + c == 0";
const THRICE: &str = "state n: nat = 40\nstate last = 0\nmove leave(m in 0..n - 1) if (m > 0 if last == 0 else n - m <= 3 * last):\n  \
    last = n - m\n  n = m";

fn check_columns(game: &Instance, proof: &Columns) {
    let naive = &mut Naive::new(game);
    for position in naive.smallest(300) {
        let values: Vec<i64> = proof.values.iter().map(|value| naive.number(value, &[], &position)).collect();
        let ones = |place: u32| values.iter().filter(|&value| value >> place & 1 == 1).count();
        let is_balanced = (0..20).all(|place| ones(place) % (proof.most_changed + 1) == 0);
        let is_reversed = proof.blocking.is_some() || proof.is_misere && values.iter().all(|&value| value < 2);
        if proof.blocking.as_ref().is_none_or(|blocking| naive.holds(&blocking.phase, &[], &position)) {
            assert_eq!(
                naive.outcome(&position, position.mover) == Outcome::Lose,
                is_balanced != is_reversed,
                "{position:?}"
            );
        }
        for next in naive.moves(&position).iter().filter(|_| proof.blocking.is_none()) {
            naive.assert_falls(&proof.ranking, &position, &next.position);
        }
    }
    let mut at = game.start().clone();
    for (played, values) in &proof.line {
        at = naive.after(&at, &played.made).unwrap();
        assert!(
            proof
                .values
                .iter()
                .map(|value| naive.number(value, &[], &at).to_string())
                .eq(values.iter().map(ToString::to_string))
        );
    }
}

fn check_parts(game: &Instance, proof: &Parts) {
    let naive = &mut Naive::new(game);
    let weights: Vec<i64> = proof.weights.iter().map(|weight| weight.try_into().unwrap()).collect();
    let smallest_part = |heap: i64| {
        weights
            .iter()
            .rev()
            .fold(
                (heap, 0),
                |(rest, last), &weight| if weight <= rest { (rest - weight, weight) } else { (rest, last) },
            )
            .1
    };
    for position in naive.smallest(400) {
        let heap = naive.number(&proof.heap, &[], &position);
        let takes_it = |next: &winward_lang::Successor| {
            naive.number(&proof.heap, &[], &next.position) == heap - smallest_part(heap)
        };
        let may_take_it = naive.moves(&position).iter().any(takes_it);
        assert_eq!(naive.outcome(&position, position.mover) == Outcome::Win, may_take_it, "{position:?}");
    }
    if let Some((played, ..)) = proof.line.last().filter(|(_, amount, _)| proof.line.len() == 2 || *amount > 1u8.into())
    {
        let left = plain(&played.left);
        assert_eq!(naive.outcome(&left, left.mover), Outcome::Lose);
    }
}

/// Whether the game has an argument about digits, which has then been checked.
fn has_digits(text: &str) -> bool {
    println!("{text}");
    let (game, budget) = (instance(text), &Budget::unlimited());
    let position = &Position::from(Part::from(game.clone()));
    let columns = winward_explain::by_columns(position, None, &|_| Ok(None), budget).unwrap();
    let parts = winward_explain::by_parts(position, budget).unwrap();
    columns.iter().for_each(|proof| check_columns(&game, proof));
    parts.iter().for_each(|proof| check_parts(&game, proof));
    columns.is_some() || parts.is_some()
}

fn games() -> Vec<String> {
    let bundled = ["nim", "moore-nim", "fibonacci-nim", "blocking-nim"].map(bundled_game);
    let others = [STAIRS.into(), NAMED_HEAPS.into(), THRICE.into(), bundled_game("nim") + "misere"];
    bundled.into_iter().chain(others).chain([bundled_game("fibonacci-nim").replace("2 * t", "t")]).collect()
}

#[test]
fn each_game_is_explained_by_its_digits_with_a_move_that_wins() {
    for text in games() {
        let game = instance(&text);
        let last_move = match first_step(&game) {
            Some(Reason::Columns(proof)) => {
                check_columns(&game, &proof);
                proof.line.last().unwrap().0.clone()
            }
            Some(Reason::Parts(proof)) => {
                check_parts(&game, &proof);
                proof.line.last().unwrap().0.clone()
            }
            other => panic!("{text}\n{other:?}"),
        };
        let (naive, left) = (&mut Naive::new(&game), plain(&last_move.left));
        assert_eq!(naive.outcome(&left, left.mover) == Outcome::Win, game.rules().has_again(), "{text}");
    }
}

#[test]
fn the_spelling_makes_no_difference() {
    for (text, spelling) in
        games().iter().flat_map(|text| [Spelling::Negated, Spelling::OperandsSwapped].map(|own| (text, own)))
    {
        assert!(respelt(text, spelling).is_none_or(|other| has_digits(&other)), "{text}");
    }
}

#[test]
fn whatever_is_said_of_a_near_miss_is_true() {
    let rng = &mut Rng::with_seed(1);
    let misses: Vec<String> = games().iter().flat_map(|text| near_misses(text, rng)).collect();
    assert!(misses.iter().step_by(3).filter(|text| !has_digits(text)).count() > 10);
}

#[test]
fn a_premise_that_fails_only_at_large_numbers_is_missed_by_no_check() {
    for (text, old, new) in [
        (bundled_game("nim"), "t in 1..piles[i])", "t in 1..piles[i]) if t != 5000"),
        (bundled_game("nim"), "symmetry", "move both if piles[0] > 5000: piles[0] -= 1; piles[1] -= 1\n#"),
        (bundled_game("nim") + "misere", "symmetry", "draw if piles[0] == 5000\n#"),
        (bundled_game("moore-nim"), "in 1..k:", "in 1..k and amounts[0] + amounts[1] != 5000:"),
        (STAIRS.into(), "s[i - 1] += t", "s[i - 1] += t\nmove slip if s[2] > 5000: s[2] -= 1"),
        (bundled_game("fibonacci-nim"), "most = 2 * t", "most = min(2 * t, 5000)"),
        (bundled_game("fibonacci-nim"), "most = 2 * t", "most = 2 * t + (1 if t > 5000 else 0)"),
        (bundled_game("fibonacci-nim"), "t in 1..most)", "t in 1..most) if t != 5000"),
        (bundled_game("blocking-nim"), "t != banned[i]", "t != banned[i] and t != 5000"),
        (bundled_game("blocking-nim"), "t != banned[i]", "(t != banned[i] or piles[i] == 5001)"),
    ] {
        assert!(text.contains(old) && !has_digits(&text.replace(old, new)), "{new}");
    }
}
