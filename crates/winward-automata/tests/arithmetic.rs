//! Every operation on automata, and every function of the logic, against plain arithmetic.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::{Integer, Roots};
use winward_automata::logic::{Bitwise, Compiler, Family, Formula, Logic, Pattern, Precision, Tally, Term};
use winward_automata::{Automaton, Numeration, Space, Stop};
use winward_core::{Budget, Limit};

const BINARY: Numeration = Numeration::Base(2);
const DECIMAL: Numeration = Numeration::Base(10);
const ZECKENDORF: Numeration = Numeration::Zeckendorf;
const PELL: Numeration = Numeration::Recurrence(2, 1);
const ALL: [Numeration; 7] = [
    BINARY,
    Numeration::Base(3),
    DECIMAL,
    ZECKENDORF,
    PELL,
    Numeration::Recurrence(2, 2),
    Numeration::Recurrence(4, -1),
];

fn space(numeration: Numeration) -> Space {
    Space::new(numeration, &Budget::unlimited(), usize::MAX)
}

fn run(automaton: &Automaton, values: &[i64]) -> i64 {
    automaton.run(|track| values[track as usize].unsigned_abs().into())
}

fn pairs(side: i64) -> impl Iterator<Item = [i64; 2]> {
    (0..side).flat_map(move |x| (0..side).map(move |y| [x, y]))
}

fn digits(numeration: Numeration, n: i64) -> Vec<u8> {
    numeration.digits(&n.unsigned_abs().into())
}

#[test]
fn digits_give_their_number_back() {
    assert_eq!(digits(ZECKENDORF, 100), [1, 0, 0, 0, 0, 1, 0, 1, 0, 0]);
    for numeration in ALL {
        for number in (0..500u32).map(BigUint::from).chain([BigUint::from(7u8).pow(200)]) {
            assert_eq!(numeration.value(&numeration.digits(&number)), number);
        }
    }
}

#[test]
fn linear_conditions_and_residues() {
    let mut random = fastrand::Rng::with_seed(1);
    for numeration in ALL {
        let space = space(numeration);
        for round in 0..30 {
            // Tracks come in any order, and may repeat.
            let parts: Vec<_> = (0..random.usize(1..4)).map(|_| (random.u32(0..2), random.i64(-4..5))).collect();
            let sum = |values: [i64; 2]| parts.iter().map(|&(track, by)| by * values[track as usize]).sum::<i64>();
            let scale = if round % 3 == 0 { 20 } else { 1 };
            let bound = random.i64(-20..20) * scale;
            let modulus = random.i64(1..9);
            let equal = space.linear(&parts, &bound.into(), false).unwrap();
            let at_most = space.linear(&parts, &bound.into(), true).unwrap();
            let residue = space.residue(&parts, bound, modulus).unwrap();
            for values in pairs(24).map(|pair| pair.map(|value| value * scale)) {
                assert_eq!(run(&equal, &values) == 1, sum(values) == bound, "{parts:?} {bound} {numeration}");
                assert_eq!(run(&at_most, &values) == 1, sum(values) <= bound, "{parts:?} {bound} {numeration}");
                assert_eq!(run(&residue, &values), (sum(values) + bound).rem_euclid(modulus));
            }
        }
    }
}

#[test]
fn a_witness_may_be_longer_than_the_input() {
    for space in ALL.map(space) {
        let above = space.linear(&[(0, 40), (1, -1)], &(-1000).into(), false).unwrap();
        assert_eq!(space.example(&space.not(&space.exists(&above, 1).unwrap())), Ok(None));
        let reached = space.exists(&above, 0).unwrap();
        assert!((0..1300).all(|y| (run(&reached, &[0, y]) == 1) == (y >= 1000 && y % 40 == 0)));
    }
}

#[test]
fn examples_least_members_and_counts() {
    for space in ALL.map(space) {
        let line = space.linear(&[(0, 3), (1, 5)], &101.into(), false).unwrap();
        let example = space.example(&line).unwrap().unwrap();
        assert_eq!(&example[&0] * 3u8 + &example[&1] * 5u8, 101u8.into());
        assert_eq!(space.least(&line, 1, &BTreeMap::new()), Ok(Some(1u8.into())));
        assert_eq!(space.least(&line, 1, &[(0, 7u8.into())].into()), Ok(Some(16u8.into())));
        assert_eq!(space.least(&line, 1, &[(0, 8u8.into())].into()), Ok(None));
        let huge = BigUint::from(10u8).pow(100);
        let beyond = space.linear(&[(0, 9), (1, -1)], &(-1).into(), true).unwrap();
        assert_eq!(space.least(&beyond, 1, &[(0, huge.clone())].into()), Ok(Some(&huge * 9u8 + 1u8)));
        let tally = |count: u32, sum: u32| Ok((count.into(), sum.into()));
        assert_eq!(space.count_and_sum(&line, &[0, 1], Some(1), &101u8.into()), tally(7, (1..=19).step_by(3).sum()));
        let most = BigUint::from(10u8).pow(18);
        let within = space.linear(&[(0, 1)], &most.clone().into(), true).unwrap();
        let sevens = space.map(&space.residue(&[(0, 1)], 0, 7).unwrap(), |residue| (residue == 0).into()).unwrap();
        let multiples = space.and(&within, &sevens).unwrap();
        let last = &most / 7u8;
        let sum = &last * (&last + 1u8) / 2u8 * 7u8;
        assert_eq!(space.count_and_sum(&multiples, &[0], Some(0), &most), Ok((last + 1u8, sum)));
        // Most digits of these are never tested.
        let all_below = space.linear(&[(0, 1)], &9999.into(), true).unwrap();
        assert_eq!(space.count_and_sum(&all_below, &[0], Some(0), &most), tally(10_000, 49_995_000));
    }
}

#[test]
fn stored_automata_are_checked_on_loading() {
    let automaton = space(BINARY).residue(&[(0, 1), (1, 2)], 0, 5).unwrap();
    let stored = automaton.store();
    let loaded = Automaton::load(&stored, BINARY, 2).unwrap();
    assert!(pairs(20).all(|values| run(&loaded, &values) == (values[0] + 2 * values[1]) % 5));
    assert!(Automaton::load(&stored, BINARY, 1).is_err());
    assert!(Automaton::load(&stored, DECIMAL, 2).is_err());
    let mut moved = stored.clone();
    moved.next[0] = 1;
    assert_eq!(Automaton::load(&moved, BINARY, 2).unwrap_err(), "leading zeros must leave it in its first state");
}

#[test]
fn limits_stop_a_construction() {
    let build = |budget: Budget, steps| Space::new(BINARY, &budget, steps).residue(&[(0, 1)], 0, 1_000_003).err();
    assert_eq!(build(Budget::unlimited(), 10_000), Some(Stop::TooLarge));
    assert_eq!(build(Budget::unlimited().with_memory(1 << 16), usize::MAX), Some(Limit::Memory.into()));
    assert_eq!(build(Budget::unlimited().with_time(Default::default()), usize::MAX), Some(Limit::Time.into()));
}

/// The formula must be sure only where `plain` holds, and its negation only where it does not. With `exact`, one of
/// them must be sure everywhere.
fn agrees(
    numeration: Numeration,
    exact: bool,
    formula: impl Fn(&mut Logic, &Term, &Term) -> Formula,
    plain: impl Fn(i64, i64) -> bool,
) {
    let precisions = [(32, 2), (0, 6), (2, 6), (5, 4)].map(|(below, modulus)| Precision::new(below, modulus));
    for &precision in &precisions[..if exact { 1 } else { 4 }] {
        let mut logic = Logic::default();
        let x = logic.fresh().into();
        let y = logic.fresh().into();
        let formula = formula(&mut logic, &x, &y);
        let mut compiler = Compiler::new(logic, space(numeration), precision).unwrap();
        let holds = compiler.surely(formula).unwrap();
        let fails = compiler.surely(!formula).unwrap();
        for values @ [x, y] in pairs(45) {
            let holds = run(&holds, &values) == 1;
            let fails = run(&fails, &values) == 1;
            assert!(!(if plain(x, y) { fails } else { holds }), "wrong at {values:?} in {numeration}, {precision:?}");
            assert!(!exact || holds || fails, "unsure at {values:?} in {numeration}");
        }
    }
}

/// The function, and its evaluation on constants, must have the value that `plain` gives.
fn computes(
    numeration: Numeration,
    exact: bool,
    function: impl Fn(&mut Logic, &Term, &Term) -> Term,
    plain: impl Fn(i64, i64) -> i64,
) {
    let precisions = [(32, 2), (3, 6)].map(|(below, modulus)| Precision::new(below, modulus));
    for &precision in &precisions[..if exact { 1 } else { 2 }] {
        let mut logic = Logic::default();
        let [x, y, z] = [(); 3].map(|()| Term::from(logic.fresh()));
        let value = function(&mut logic, &x, &y);
        let graph = logic.equal(value, z - 100);
        let mut compiler = Compiler::new(logic, space(numeration), precision).unwrap();
        let ruled_out = compiler.surely(!graph).unwrap();
        for [x, y] in pairs(36) {
            let z = plain(x, y) + 100;
            assert_eq!(run(&ruled_out, &[x, y, z]), 0, "wrong at {x}, {y} in {numeration}");
            assert!(!exact || [z - 1, z + 1].iter().all(|&other| run(&ruled_out, &[x, y, other]) == 1));
            let folded = function(&mut compiler.logic, &x.into(), &y.into());
            assert!(folded.as_constant().is_none_or(|constant| *constant == BigInt::from(z - 100)));
        }
    }
}

#[test]
fn functions_in_every_numeration() {
    for numeration in ALL {
        computes(numeration, true, |l, x, y| l.max(&(x - 3), y), |x, y| (x - 3).max(y));
        computes(numeration, true, |l, x, y| l.max(&(x - y), &(-2).into()), |x, y| (x - y).max(-2));
        computes(numeration, true, |l, x, y| l.min(&(x - y), &4.into()), |x, y| (x - y).min(4));
        computes(numeration, true, |l, x, y| l.abs(&(x - y)), |x, y| (x - y).abs());
        for by in [3, -2] {
            computes(
                numeration,
                true,
                |l, x, y| l.divide(&(x - y), &by.into()),
                |x, y| Integer::div_floor(&(x - y), &by),
            );
            computes(
                numeration,
                true,
                |l, x, _| l.divide(&(x - 7), &by.into()),
                |x, _| Integer::div_floor(&(x - 7), &by),
            );
            computes(numeration, true, |l, x, y| l.remainder(&(x - y), &by.into()), |x, y| (x - y).mod_floor(&by));
        }
        let residues = |l: &mut Logic, x: &Term, y: &Term| {
            let inner = l.remainder(y, &7.into());
            let sides = (l.remainder(x, &2.into()), l.remainder(&(x + inner), &3.into()));
            l.less(sides.0, sides.1)
        };
        agrees(numeration, true, residues, |x, y| x % 2 < (x + y % 7) % 3);
        let scaled = |l: &mut Logic, x: &Term, y: &Term| l.at_most(x.times(&4.into()), y.times(&6.into()) - 5);
        agrees(numeration, true, scaled, |x, y| 4 * x <= 6 * y - 5);
    }
}

#[test]
fn functions_of_digits() {
    for (operator, plain) in [
        (Bitwise::And, (|a, b| a & b) as fn(i64, i64) -> i64),
        (Bitwise::Or, |a, b| a | b),
        (Bitwise::Xor, |a, b| a ^ b),
    ] {
        computes(BINARY, true, |l, x, y| l.bitwise(operator, &(x - 9), &(y - 5)), |x, y| plain(x - 9, y - 5));
        computes(BINARY, true, |l, x, _| l.bitwise(operator, x, &-x), |x, _| plain(x, -x));
        computes(BINARY, true, |l, x, _| l.bitwise(operator, &7.into(), &(x - 9)), |x, _| plain(7, x - 9));
    }
    let phi = (1.0 + 5f64.sqrt()) / 2.0;
    computes(ZECKENDORF, true, |l, x, _| l.floor_phi(&(x - 9)), |x, _| ((x - 9) as f64 * phi).floor() as i64);
    let zeros = |n: i64| if n == 0 { 0 } else { i64::from(n.trailing_zeros()) };
    for offset in -2..=2 {
        let compared = |l: &mut Logic, x: &Term, y: &Term| {
            let x = l.tally(Tally::TrailingZeros, x);
            let y = l.tally(Tally::TrailingZeros, y);
            l.at_most(y + offset, x)
        };
        agrees(BINARY, true, compared, |x, y| zeros(y) + offset <= zeros(x));
    }
    for numeration in ALL {
        let sum = |n| digits(numeration, n).iter().map(|&digit| i64::from(digit)).sum::<i64>();
        let mixed = |l: &mut Logic, x: &Term, y: &Term| {
            let x = l.tally(Tally::DigitSum(numeration), x);
            let y = l.tally(Tally::Length(numeration), y);
            l.remainder(&(x - y), &3.into())
        };
        computes(numeration, true, mixed, |x, y| (sum(x) - digits(numeration, y).len() as i64).rem_euclid(3));
        let capped = |l: &mut Logic, x: &Term, _: &Term| {
            let x = l.tally(Tally::DigitSum(numeration), x);
            l.equal(x, 2)
        };
        agrees(numeration, true, capped, |x, _| sum(x) == 2);
        let parts = |n| {
            let word = digits(numeration, n);
            let weight = |zeros| i64::try_from(numeration.value(&[vec![1], vec![0; zeros]].concat())).unwrap();
            word.iter().rev().enumerate().filter(|digit| *digit.1 != 0).map(|digit| weight(digit.0)).collect::<Vec<_>>()
        };
        computes(numeration, true, |l, x, _| l.end_part(numeration, x, false), |x, _| *parts(x).first().unwrap_or(&0));
        computes(numeration, true, |l, x, _| l.end_part(numeration, x, true), |x, _| *parts(x).last().unwrap_or(&0));
        let part = |l: &mut Logic, x: &Term, y: &Term| l.pattern(Pattern::Part(numeration), &[y.clone(), x.clone()]);
        agrees(numeration, true, part, |x, y| parts(x).contains(&y));
        for digit in 0..2 {
            let on_x = |pattern| move |l: &mut Logic, x: &Term, _: &Term| l.pattern(pattern, std::slice::from_ref(x));
            agrees(numeration, true, on_x(Pattern::HasDigit(numeration, digit)), |x, _| {
                digits(numeration, x).contains(&digit)
            });
            agrees(numeration, true, on_x(Pattern::FirstDigit(numeration, digit)), |x, _| {
                *digits(numeration, x).first().unwrap_or(&0) == digit
            });
        }
    }
    for ones in 0..=3 {
        let column =
            |l: &mut Logic, x: &Term, y: &Term| l.pattern(Pattern::Column(ones), &[y.clone(), x.clone(), y + 1]);
        let has = |all: [i64; 3]| {
            (0..7).any(|place| {
                all.iter().any(|n| n >> place != 0) && all.iter().filter(|&n| n >> place & 1 == 1).count() == ones
            })
        };
        agrees(BINARY, true, column, |x, y| has([y, x, y + 1]));
    }
}

#[test]
fn bounds_never_err_on_the_wrong_side() {
    let is_power = |n: i64, base: i64| base > 1 && (0..7).any(|exponent| base.pow(exponent) == n);
    let plain = |family, n: i64| match family {
        Family::Primes => n > 1 && (2..n).all(|divisor| n % divisor != 0),
        Family::Squares => n >= 0 && n.sqrt().pow(2) == n,
        Family::Fibonacci => [0, 1, 2, 3, 5, 8, 13, 21, 34, 55].contains(&n),
        Family::Powers(base) => is_power(n, base.into()),
    };
    for numeration in [BINARY, ZECKENDORF] {
        for family in [
            Family::Primes,
            Family::Squares,
            Family::Fibonacci,
            Family::Powers(2),
            Family::Powers(3),
            Family::Powers(4),
        ] {
            let exact =
                matches!((numeration, family), (BINARY, Family::Powers(2 | 4)) | (ZECKENDORF, Family::Fibonacci));
            agrees(numeration, exact, |l, x, _| l.member(family, &(x - 2)), |x, _| plain(family, x - 2));
        }
    }
    agrees(BINARY, false, |l, x, y| l.is_power(x, y), is_power);
    computes(BINARY, false, |l, x, y| l.multiply(x, y), |x, y| x * y);
    computes(BINARY, false, |l, x, _| l.multiply(&(x - 3), x), |x, _| (x - 3) * x);
    computes(BINARY, false, |l, x, y| l.divide_naturals(x, y).0, |x, y| x.checked_div(y).unwrap_or(0));
    computes(BINARY, false, |l, x, y| l.divide_naturals(x, y).1, |x, y| x.checked_rem(y).unwrap_or(x));
    computes(BINARY, false, |l, x, y| l.gcd(x, y), |x, y| x.gcd(&y));
    computes(BINARY, false, |l, x, _| l.square_root(x), |x, _| x.sqrt());
}
