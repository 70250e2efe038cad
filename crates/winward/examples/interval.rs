//! The interval game, which has infinitely many positions and so cannot be searched.
//!
//! Two players close in on a point of [0, 1]. In each round the first raises the lower end and the second lowers the
//! upper one, each to a number strictly between the two. The lower ends have a limit, which lies strictly between the
//! ends of every round. Given a list of numbers, the second player plays number N in round N if he can. After N rounds
//! none of the first N numbers lies between the ends, so none of them is the limit.
//!
//! Run it with `cargo run --example interval -- ROUNDS`.

use num_rational::BigRational;

fn fraction(numerator: u32, denominator: u32) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

/// Every fraction between 0 and 1: 1/2, 1/3, 2/3, 1/4, …
fn fractions() -> impl Iterator<Item = BigRational> {
    (2..).flat_map(|denominator| (1..denominator).map(move |numerator| fraction(numerator, denominator)))
}

/// The ends after each round. `opponent` sees the ends and the next listed number, and names a number between the ends.
fn play(
    list: &[BigRational],
    mut opponent: impl FnMut(&BigRational, &BigRational, &BigRational) -> BigRational,
) -> Vec<[BigRational; 2]> {
    let mut low = fraction(0, 1);
    let mut high = fraction(1, 1);
    let round = |listed: &BigRational| {
        let raised = opponent(&low, &high, listed);
        assert!(low < raised && raised < high, "the first player's move is not legal");
        low = raised;
        high = if low < *listed && *listed < high { listed.clone() } else { (&low + &high) / fraction(2, 1) };
        [low.clone(), high.clone()]
    };
    list.iter().map(round).collect()
}

/// How many of `list` could still be the limit.
fn still_possible(list: &[BigRational], [low, high]: &[BigRational; 2]) -> usize {
    list.iter().filter(|&listed| low < listed && listed < high).count()
}

fn main() {
    let rounds = std::env::args().nth(1).and_then(|rounds| rounds.parse().ok()).unwrap_or(8);
    let list: Vec<_> = fractions().take(rounds).collect();
    for (round, ends) in play(&list, |low, high, _| low + (high - low) / fraction(10, 1)).iter().enumerate() {
        let possible = still_possible(&list[..=round], ends);
        println!(
            "round {}: {} < limit < {}; of the numbers up to {}, {possible} can be the limit",
            round + 1,
            ends[0],
            ends[1],
            list[round]
        );
    }
}

#[test]
fn no_listed_number_survives_its_round() {
    let list: Vec<_> = fractions().take(40).collect();
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // The opponent creeps towards the next listed number where it can, to keep it in play.
        let rounds = play(&list, |low, high, listed| {
            low + (if low < listed && listed < high { listed } else { high } - low) * fraction(rng.u32(1..100), 100)
        });
        assert!(rounds.iter().enumerate().all(|(round, ends)| still_possible(&list[..=round], ends) == 0));
    }
    assert_eq!(still_possible(&list[..3], &[fraction(0, 1), fraction(1, 1)]), 3);
}
