use super::*;

fn octal(digits: &[u8]) -> HeapRules {
    let mut rules = HeapRules { complete: true, ..HeapRules::default() };
    for (take, digit) in digits.iter().enumerate() {
        if digit & 1 != 0 {
            rules.extras.push(Extra { heap: take, parts: [0, 0] });
        }
        if digit & 2 != 0 {
            rules.takes.push(Take { aside: 0, amount: take, from: take + 1 });
        }
        if digit & 4 != 0 {
            rules.splits.push(Split { take, least: 1, gap: 0, from: 0 });
        }
    }
    rules
}

/// The definition, with no cleverness.
fn plain(rules: &HeapRules, len: usize) -> Vec<u64> {
    let mut values: Vec<usize> = Vec::new();
    for n in 0..len {
        let mut seen = vec![false; 2 * n + 2];
        let mut see = |a: usize, b: usize| seen[values[a] ^ values[b]] = true;
        rules.takes.iter().filter(|take| take.from <= n).for_each(|take| see(n - take.amount, take.aside));
        rules.extras.iter().filter(|extra| extra.heap == n).for_each(|extra| see(extra.parts[0], extra.parts[1]));
        for split in rules.splits.iter().filter(|split| split.from <= n) {
            for a in (split.least..=n).take_while(|a| split.take + 2 * a + split.gap <= n) {
                see(a, n - split.take - a);
            }
        }
        values.push(seen.iter().position(|seen| !seen).unwrap());
    }
    values.into_iter().map(|value| value as u64).collect()
}

fn assert_agrees(rules: &HeapRules, len: usize) {
    let expected = plain(rules, len);
    for (index, kernel) in Kernel::available().into_iter().enumerate() {
        let mut values = HeapValues::with_kernel(rules.clone(), kernel);
        values.reach(len as u64 - 1, &Budget::unlimited().with_threads(1 + index % 2)).unwrap();
        let wrong = (0..len).find(|&n| values.value(n as u64) != Some(expected[n]));
        assert_eq!(wrong, None, "{kernel:?} on {rules:?}");
    }
}

#[test]
fn generated_games_agree_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let mut rules = HeapRules { complete: rng.bool(), ..HeapRules::default() };
        for _ in 0..rng.usize(..8) {
            let amount = rng.usize(1..40);
            let aside = if rng.bool() { 0 } else { rng.usize(..30) };
            rules.takes.push(Take { aside, amount, from: amount.max(aside + 1) + rng.usize(..3) * rng.usize(..40) });
        }
        for _ in 0..rng.usize(..3) {
            let take = rng.usize(..5);
            let gap = rng.usize(..2) * rng.usize(..4);
            let least = rng.usize(usize::from(take == 0)..4);
            rules.splits.push(Split { take, least, gap, from: rng.usize(..2) * rng.usize(..60) });
        }
        for _ in 0..rng.usize(..3) {
            let heap = rng.usize(1..200);
            rules.extras.push(Extra { heap, parts: [rng.usize(..heap), rng.usize(..heap)] });
        }
        assert_agrees(&rules, 1200);
    }
}

#[test]
fn games_with_rare_values_agree_with_the_definition() {
    let unequal = HeapRules { splits: vec![Split { take: 0, least: 1, gap: 1, from: 0 }], ..HeapRules::default() };
    for rules in
        [octal(&[0, 1, 6]), octal(&[0, 5, 6]), octal(&[0, 1, 0, 6]), octal(&[0, 1, 0, 4]), octal(&[0, 6]), unequal]
    {
        assert_agrees(&rules, 9000);
    }
}

#[test]
fn values_in_many_windows_agree_with_the_definition() {
    let mut lasker = octal(&[4]);
    lasker.takes = (1..2500).map(|amount| Take { aside: 0, amount, from: amount }).collect();
    assert_agrees(&lasker, 5000);
}

#[test]
fn sliding_windows_agree_with_the_definition() {
    for (step, len) in [(1, 5000), (2, 300), (3, 2000)] {
        let takes = (1..len).map(|amount| Take { aside: 0, amount, from: amount * step }).collect();
        assert_agrees(&HeapRules { takes, ..HeapRules::default() }, 6000);
    }
}

#[test]
fn values_that_outgrow_fifteen_bits_stay_exact() {
    // The split, which none of these heaps is large enough for, makes the table start narrow.
    let takes = (1..33_000).map(|amount| Take { aside: 0, amount, from: amount }).collect();
    let splits = vec![Split { take: 40_000, least: 1, gap: 0, from: 0 }];
    let mut values = HeapValues::new(HeapRules { takes, splits, ..HeapRules::default() });
    values.reach(33_100, &Budget::unlimited()).unwrap();
    assert!(matches!(values.table, ValueTable::Wide(_)));
    assert!((0..=33_100).all(|n| values.value(n) == Some(n % 33_000)));
}

#[test]
fn periods_are_the_published_ones() {
    // As ogsolve 0.0.7 gives them.
    for (digits, period, preperiod) in [(&[0, 7, 7][..], 12, 71), (&[0, 0, 7], 34, 53), (&[0, 1, 5, 6], 349, 3479)] {
        let mut values = HeapValues::new(octal(digits));
        values.reach(u64::MAX, &Budget::unlimited()).unwrap();
        assert_eq!(values.period(), Some(Period { period, preperiod }));
        assert!(values.computed() < 3 * (period + preperiod) + 128);
    }
}

#[test]
fn a_limit_leaves_only_verified_values() {
    let rules = octal(&[0, 1, 6]);
    let mut values = HeapValues::new(rules.clone());
    assert_eq!(values.reach(u64::MAX, &Budget::unlimited().with_memory(50_000)), Err(Limit::Memory));
    let expected = plain(&rules, values.computed());
    assert!(expected.len() > 1000 && (0..expected.len()).all(|n| values.value(n as u64) == Some(expected[n])));
    assert_eq!(values.value(expected.len() as u64), None);
}
