//! A table's summary from each method that lists no start, against the table's own rows.

use std::collections::BTreeMap;

use fastrand::Rng;
use winward::{Ask, Method, Options, Outcome, Selection, Setup, Table};
use winward_testing::seeds;

use crate::common::{named, setup};
use crate::each_passes;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// An expression, with its value at the numbers of the ranges.
type Term = (&'static str, fn(&[i64]) -> i64);

/// Returns the engine that made the summary.
fn assert_summary_fits_rows(
    starts: &Setup,
    condition: &str,
    (term, at): Term,
    method: Method,
    rng: &mut Rng,
) -> &'static str {
    let only = *rng.choice(&[None, Some(Outcome::Lose), Some(Outcome::Win)]).unwrap();
    println!("{}\nwhere {condition}, sum {term}, only {only:?}, by {method:?}", starts.rules().text());
    let all = if condition.is_empty() { Selection::new() } else { Selection::new().condition(condition) };
    let ask = Ask::new().grundy(true);
    let listed = starts.table(&ask, &all, &Options::new().method(Method::Search)).unwrap();
    let kept = listed.rows.iter().filter(|row| only.is_none() || row.outcome == only);
    let sum = kept.map(|row| i128::from(at(&listed.numbers(row)))).sum();
    let with_value = |value| listed.rows.iter().filter(|row| row.grundy == Some(value)).count() as u64;
    let classes = listed.max_grundy.map_or(Vec::new(), |greatest| (0..=greatest).map(with_value).collect());

    let selection = only.into_iter().fold(all, Selection::only).summary(true).sum(term);
    let Table { counts, max_grundy, grundy_counts, sum: found, engine, .. } =
        starts.table(&ask, &selection, &Options::new().method(method)).unwrap();
    assert_eq!(
        (counts, max_grundy, grundy_counts, found),
        (listed.counts, listed.max_grundy, Some(classes), Some(sum))
    );
    engine.unwrap_or("none")
}

#[test]
fn heaps_and_entries_are_summed_by_class() {
    let mut engines = BTreeMap::<_, u32>::new();
    each_passes(seeds(80), |seed| {
        let rng = &mut Rng::with_seed(seed);
        let takes = pick(rng, &["[1, 3, 4]", "[2, 5]", "1..X", "1..X // 2", "[r * r for r in 1..isqrt(X)]"]);
        let on_one = setup(&format!("state n: nat = 5\nmove take(t in {}): n -= t", takes.replace('X', "n")));
        let terms: [Term; 4] = [
            ("n", |at| at[0]),
            ("3 - n * (n + 2)**2", |at| 3 - at[0] * (at[0] + 2).pow(2)),
            ("7", |_| 7),
            ("n % 5", |at| at[0] % 5),
        ];
        let sizes = on_one.set("n", format!("{}..{}", rng.u8(..9), rng.u16(9..400)));
        assert_summary_fits_rows(&sizes, "", *rng.choice(&terms).unwrap(), Method::Heap, rng);

        let domain = pick(rng, &["nat", "nat", "1..9", "[0, 1, 2, 4, 5, 7, 9]"]);
        let rules = format!(
            "state x: {domain} = [1, 1, 1]\nmove take(i in indices(x), t in {}): x[i] -= t",
            takes.replace('X', "x[i]")
        );
        let ranges = [(); 3].map(|()| format!("{}..{}", rng.u8(..4), rng.u8(4..12))).join(",");
        let condition = pick(
            rng,
            &[
                "",
                "x[0] <= x[1] <= x[2]",
                "x == sorted(x)",
                "2 < x[2] < x[0] and x[0] <= x[1] and 9 > x[1]",
                "x[2] > x[1] >= x[0]",
                "x[0] < x[2] and x[1] > 20",
                // None of these makes chains.
                "x[0] < x[1] and x[0] < x[2]",
                "x[0] <= x[1] <= x[0]",
                "x[0] < x[1] or x[1] < x[2]",
                "x[0] + 1 < x[1]",
            ],
        );
        let terms: [Term; 3] = [
            ("sum(x)", |at| at.iter().sum()),
            ("x[0] * x[2]**2 - x[1]", |at| at[0] * at[2].pow(2) - at[1]),
            ("1", |_| 1),
        ];
        let lists = setup(&rules).set("x", ranges);
        let engine = assert_summary_fits_rows(&lists, condition, *rng.choice(&terms).unwrap(), Method::Entries, rng);
        *engines.entry(engine).or_default() += 1;
    });
    assert!(engines["independent entries"] > 40, "{engines:?}");
}

#[test]
fn a_theorem_sums_what_automata_can_read() {
    let rng = &mut Rng::with_seed(0);
    let starts =
        setup("state a: nat = 1\nstate b: nat = 1\nmove one(t in 1..2): a -= t\nmove other_one: b -= 1; a += 1");
    let starts = starts.set("a", "3..140").set("b", "0..130");
    let terms: [Term; 3] = [
        ("a", |at| at[0]),
        ("2 * b - a - 40", |at| 2 * at[1] - at[0] - 40),
        ("max(a, b) // 3", |at| at[0].max(at[1]) / 3),
    ];
    for (term, condition) in terms.into_iter().zip(["", "a < 2 * b", "a % 3 != 1"]) {
        assert_eq!(assert_summary_fits_rows(&starts, condition, term, Method::Theorem, rng), "theorem");
    }
}

/// Far more starts than could be listed. Both counts are those of Project Euler's problem 310.
#[test]
fn sorted_triples_of_squares_are_counted_without_listing() {
    let game = setup("state x: nat = [0, 0, 0]\nmove take(i in indices(x), r in 1..isqrt(x[i])): x[i] -= r * r");
    let sorted = Selection::new().condition("x[0] <= x[1] <= x[2]").summary(true);
    for (most, lost) in [(29, 1160), (100_000, 2_586_528_661_783)] {
        let starts = game.clone().set("x", format!("0..{most},0..{most},0..{most}"));
        assert_eq!(starts.table(&Ask::new(), &sorted, &Options::new()).unwrap().counts.lose, lost);
    }
}

#[test]
fn starts_are_listed_in_batches_that_fit_in_little_memory() {
    let starts = named("two-or-three").set("n", "0..299999");
    let drawn = Selection::new().only(Outcome::Draw).summary(true).sum("n * n * n * n");
    let table = starts.table(&Ask::new(), &drawn, &Options::new().method(Method::Search).memory(120 << 20)).unwrap();
    let sum = (0..300_000i128).filter(|n| n % 5 == 1 || n % 5 == 4).map(|n| n.pow(4)).sum();
    assert_eq!((table.counts.draw, table.sum), (120_000, Some(sum)));

    let cut_short = starts.table(&Ask::new(), &drawn, &Options::new().method(Method::Search).work(200_000)).unwrap();
    assert!(cut_short.sum.is_none() && cut_short.counts.draw > 0 && cut_short.counts.total() == 300_000, "{cut_short}");
}
