//! Quotients, genera and Smith's values against plain play.

use std::collections::HashMap;

use fastrand::Rng;
use winward_core::{Budget, Outcome};
use winward_values::misere::{Genus, Heaps, Quotient};
use winward_values::smith::Labelling;

fn octal_options(digits: &[u32], n: u32) -> Vec<Heaps> {
    let mut options = Vec::new();
    for (&digit, rest) in digits.iter().zip((0..n).rev()) {
        let is_allowed = |left: &u32| digit >> (u32::from(*left > 0) + u32::from(rest > 0)) & 1 == 1;
        options.extend((0..=rest / 2).filter(is_allowed).map(|left| Heaps::from_slice(&[left, rest - left])));
    }
    options
}

fn quotient(digits: &[u32], last: u32, budget: &Budget) -> Quotient {
    let mut quotient = Quotient::new(budget).unwrap();
    let _ = (0..=last).try_for_each(|n| quotient.add_heap(octal_options(digits, n), budget));
    quotient
}

fn is_lost(digits: &[u32], mut sum: Vec<u32>, known: &mut HashMap<Vec<u32>, bool>) -> bool {
    sum.retain(|&heap| heap > 0);
    sum.sort_unstable();
    if let Some(&is_lost) = known.get(&sum) {
        return is_lost;
    }
    let moves = (0..sum.len()).flat_map(|at| octal_options(digits, sum[at]).into_iter().map(move |left| (at, left)));
    let left: Vec<Vec<u32>> = moves.map(|(at, left)| [&sum[..at], &left, &sum[at + 1..]].concat()).collect();
    let is_lost = !left.is_empty() && !left.into_iter().any(|left| is_lost(digits, left, known));
    *known.entry(sum).or_insert(is_lost)
}

#[test]
fn quotients_of_generated_octal_games_tell_who_wins_each_sum() {
    let mut wild = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let digits: Vec<u32> = (0..rng.usize(2..=3)).map(|_| rng.u32(..8)).collect();
        let quotient = quotient(&digits, 14, &Budget::unlimited().with_work(1000));
        let (monoid, elements) = (quotient.monoid(), quotient.elements());
        wild += usize::from(monoid.order() > 10);
        let known = &mut HashMap::new();
        for _ in 0..60 {
            let sum: Vec<u32> = (0..rng.usize(..5)).map(|_| rng.u32(..elements.len() as u32)).collect();
            let element = monoid.product(sum.iter().map(|&heap| elements[heap as usize]));
            if sum.iter().sum::<u32>() < 30 {
                assert_eq!(monoid.is_lost(element), is_lost(&digits, sum.clone(), known), "{digits:?} {sum:?}");
            }
        }
    }
    assert!(wild >= 10, "{wild}");
}

/// The orders are from Plambeck and Siegel, "Misère quotients for impartial games".
#[test]
fn known_quotients_have_their_orders() {
    let budget = Budget::unlimited();
    for (digits, last, order) in [
        (&[7, 7][..], 100, 40),
        (&[1, 2, 3], 40, 20),
        (&[7, 5], 30, 8),
        (&[0, 7], 24, 24),
        (&[0, 7], 26, 144),
        (&[1, 5], 100, 42),
    ] {
        let quotient = quotient(digits, last, &budget);
        assert_eq!((quotient.elements().len(), quotient.monoid().order()), (last as usize + 1, order), "{digits:?}");
    }
    let nim_to_two = quotient(&[3, 3], 2, &budget).presentation(&budget).unwrap();
    assert_eq!(nim_to_two.relations, [["a^2", "1"], ["b^3", "b"]].map(|pair| pair.map(str::to_owned)));
    assert_eq!(nim_to_two.names, ["1", "a", "b", "ab", "b^2", "ab^2"]);
}

#[test]
fn nim_heaps_have_their_genera() {
    let mut heaps: Vec<Genus> = Vec::new();
    for _ in 0..12 {
        heaps.push(Genus::of_options(&heaps.iter().collect::<Vec<_>>()));
    }
    assert_eq!(
        [0, 1, 2, 3, 4, 11].map(|size| heaps[size].to_string()),
        ["0^120", "1^031", "2^20", "3^31", "4^46", "11^(11)9"]
    );
}

#[test]
fn smiths_values_tell_the_outcome_of_a_sum_of_two_and_ranks_make_progress() {
    let mut counts = [0; 3];
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.u32(1..9);
        let mut arrows = |from: u32| (0..size).filter(|&to| rng.u32(..if to < from { 2 } else { 9 }) == 0).collect();
        let options: Vec<Vec<u32>> = (0..size).map(&mut arrows).collect();
        let labelling = Labelling::new(&options, &Budget::unlimited()).unwrap();
        let pairs = || (0..size).flat_map(|a| (0..size).map(move |b| [a, b]));
        let moves = |[a, b]: [u32; 2]| {
            options[a as usize].iter().map(move |&to| [to, b]).chain(options[b as usize].iter().map(move |&to| [a, to]))
        };
        let mut truth: HashMap<[u32; 2], Outcome> = pairs().map(|pair| (pair, Outcome::Draw)).collect();
        for pair in std::iter::repeat_with(pairs).take(pairs().count()).flatten() {
            let best = moves(pair).map(|left| truth[&left].flipped()).max();
            truth.insert(pair, best.unwrap_or(Outcome::Lose));
        }
        let rank = |pair: [u32; 2]| pair.map(|own| labelling.rank(own)).iter().sum::<u64>();
        for pair in pairs() {
            let [a, b] = pair.map(|own| labelling.value(own, &options[own as usize]));
            assert_eq!(a.plus(&b).outcome(), truth[&pair], "{options:?} {pair:?}");
            counts[truth[&pair] as usize] += 1;
            for left in moves(pair).filter(|_| truth[&pair] == Outcome::Lose) {
                assert!(moves(left).any(|answer| truth[&answer] == Outcome::Lose && rank(answer) < rank(pair)));
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}
