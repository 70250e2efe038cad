use winward_core::Budget;

use super::lattice::Cursor;
use super::*;

fn shift(low: i32, high: i32, shift: i32) -> Change {
    Change { low, high, shift, floor: -1000, ceiling: 1000 }
}

/// Every position in order, and the numbers of each one's options, straight from the moves.
fn listed(lattice: &Lattice, moves: &[Vec<Change>]) -> Vec<(Vec<i32>, Vec<usize>)> {
    let mut cursor = Cursor::new(lattice);
    let list = |rank| {
        cursor.seek(lattice, rank);
        assert_eq!(lattice.rank(&cursor.counters), Some(rank));
        let options = moves.iter().filter_map(|changes| {
            let after: Option<Vec<_>> =
                changes.iter().zip(&cursor.counters).map(|(change, &x)| change.apply(x)).collect();
            lattice.rank(&after?).map(|rank| rank as usize)
        });
        (cursor.counters.clone(), options.collect())
    };
    (0..lattice.positions()).map(list).collect()
}

fn assert_agrees(lattice: &Lattice, moves: &[Vec<Change>], ending: Option<Ending>, stuck_wins: bool, budget: &Budget) {
    let game = Counters::new(lattice, moves, ending, stuck_wins).unwrap();
    let sieved = outcomes(&game, budget).unwrap();
    let table = grundy_values(&game, budget).unwrap();
    let mut wins = Vec::<bool>::new();
    let mut values = Vec::<u64>::new();
    let mut normal = true;
    for (rank, (counters, options)) in listed(lattice, moves).into_iter().enumerate() {
        let stuck = options.is_empty().then_some(if stuck_wins { Outcome::Win } else { Outcome::Lose });
        let ended = ending.and_then(|ending| ending(&counters)).or(stuck);
        normal &= ended != Some(Outcome::Win);
        wins.push(ended.map_or_else(|| options.iter().any(|&option| !wins[option]), |outcome| outcome == Outcome::Win));
        values.push((0..).find(|&v| ended.is_some() || options.iter().all(|&option| values[option] != v)).unwrap());
        assert_eq!(sieved.outcome(rank as u64) == Outcome::Win, wins[rank], "{counters:?} of {moves:?}");
        assert!(
            table.as_ref().is_none_or(|table| table.value(rank as u64) == values[rank]),
            "{counters:?} of {moves:?}"
        );
    }
    assert_eq!(table.is_some(), normal);
}

#[test]
fn generated_games_agree_with_the_definitions() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..200 {
        let budget = Budget::unlimited().with_threads(1 + round % 3);
        let widths: Vec<u32> = (0..rng.usize(1..5)).map(|_| rng.u32(3..if round < 195 { 12 } else { 32 })).collect();
        let shape = rng.u8(..3);
        let step = |_, memory: &[i64], value: i32| match (shape, i64::from(value), memory.first()) {
            (1, value, before) => before.is_none_or(|&before| value <= before).then(|| vec![value]),
            (2, value, before) => Some(vec![before.unwrap_or(&0) + value]).filter(|sum| sum[0] % 5 != 3),
            _ => Some(Vec::new()),
        };
        let lattice = Lattice::new(&widths, step, &budget).unwrap().unwrap();
        let mut moves = Vec::new();
        for _ in 0..rng.usize(1..12) {
            let lead = rng.usize(..widths.len());
            let change = |counter: usize| match (counter.cmp(&lead), rng.u8(..4), rng.i32(..1 << 20).rem_euclid(3)) {
                (std::cmp::Ordering::Less, _, low) => shift(low / 2, 100, 0),
                (std::cmp::Ordering::Equal, 0, to) => Change { floor: to, ceiling: to, ..shift(to + 1, 100, 0) },
                (std::cmp::Ordering::Equal, _, by) => shift(0, 100, -1 - by),
                (_, 0, cap) => Change { ceiling: cap, ..shift(0, 100, 0) },
                (_, 1, floor) => Change { floor, ..shift(0, 7, -2) },
                (_, _, by) => shift(0, 100, by - 1),
            };
            moves.push((0..widths.len()).map(change).collect());
        }
        let outcome = if rng.bool() { Outcome::Win } else { Outcome::Lose };
        let ending = |counters: &[i32]| (counters.iter().sum::<i32>() % 7 == 2).then_some(outcome);
        assert_agrees(&lattice, &moves, rng.bool().then_some(&ending), rng.u8(..4) == 0, &budget);
    }
}

#[test]
fn values_widen_beyond_a_byte() {
    let budget = Budget::unlimited();
    let lattice = Lattice::new(&[3, 300], |_, _, _| Some(Vec::new()), &budget).unwrap().unwrap();
    let take =
        |amount: i32| [vec![shift(0, 999, -amount), shift(0, 999, 0)], vec![shift(0, 999, 0), shift(0, 999, -amount)]];
    assert_agrees(&lattice, &(1..300).flat_map(take).collect::<Vec<_>>(), None, false, &budget);
}

#[test]
fn a_move_that_does_not_go_down_is_refused() {
    let lattice = Lattice::new(&[5, 5], |_, _, _| Some(Vec::new()), &Budget::unlimited()).unwrap().unwrap();
    let to_two = Change { floor: 2, ceiling: 2, ..shift(0, 4, 0) };
    for changes in [[shift(0, 4, 0), shift(0, 4, 0)], [shift(0, 4, 1), shift(0, 4, -1)], [to_two, shift(0, 4, -1)]] {
        assert!(Counters::new(&lattice, &[changes.to_vec()], None, false).is_none());
    }
}
