//! Each engine for impartial games against the definition, on games of its family and on near misses.

mod common;

use std::collections::{BTreeSet, HashMap};

use common::{after_random_moves, assert_agrees, named, plain_grundy, setup};
use fastrand::Rng;
use winward::{Ask, Basis, Method, Options, Rules, Selection, Setup};

/// The engine of the first method that applies. The planner itself may find that a search is faster.
fn engine_for_value(setup: &Setup) -> &'static str {
    let options = Options::new();
    let ask = Ask::new().grundy(true).moves(true);
    let mut answers = [Method::Heap, Method::Entries, Method::Regions, Method::Counters, Method::Search]
        .into_iter()
        .map(|method| setup.solve(&ask, &Options::new().method(method)).unwrap());
    let answer = answers.find(|answer| answer.limit.is_none()).unwrap();
    let position = setup.position(&options).unwrap();
    let known = &mut HashMap::new();
    assert_eq!(answer.grundy, Some(plain_grundy(&position, &options, known)), "{}\n{position}", setup.rules().text());
    let winning =
        position.moves(&options).unwrap().into_iter().filter(|(_, next)| plain_grundy(next, &options, known) == 0);
    assert_eq!(answer.best().unwrap(), winning.map(|(spelling, _)| spelling).collect::<Vec<_>>());
    answer.engine.unwrap()
}

#[test]
fn random_octal_games_use_the_heap_engine() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..30 {
        let code = format!("{}.{}{}{}", rng.choice([0, 0, 4]).unwrap(), rng.u8(..8), rng.u8(..8), rng.u8(1..8));
        assert_eq!(engine_for_value(&named(&code).set("n", rng.u8(..11))), "heap", "{code}");
    }
}

#[test]
fn families_are_told_from_their_near_misses() {
    let cram = Rules::named("cram")
        .unwrap()
        .text()
        .replace("rows = 4", "rows = 3")
        .replace("cols = 5", "cols = 4")
        .replace("symmetry flips(board)", "");
    for (text, engine) in [
        ("state n = 60\nmove take(r in 1..isqrt(n)): n -= r * r", "heap"),
        ("state n = 60\nmove take(t in 1..n // 2) if is_prime(t): n -= t", "heap"),
        ("state n: nat = 70\nmove take(t in [1, 4]) if n != 50: n -= t", "heap"),
        ("state n: nat = 70\nmove take(t in [1, 4]) if n % 7 != 3: n -= t", "search"),
        ("state n = 30\nmove take(t in 1..n): n -= t", "nim heap"),
        ("state n = 9\nmove take(t in 1..n): n -= t\nmove cut(t in 1..n - 1): split n into t, n - t", "search"),
        ("state n = 9\nmove cut(t in 1..n - 2): split n into t, 1, n - t - 1", "search"),
        ("state x: nat = [5, 9, 2]\nmove take(t in [1, 3, 4], i in indices(x)): x[i] -= t", "independent entries"),
        ("state x: nat = [5, 9, 2]\nmove take(i in indices(x)): x[i] -= i + 1", "dense table"),
        ("state x: nat = [5, 9, 2]\nmove take(i in indices(x)) if x[0] > 1: x[i] -= 1", "dense table"),
        ("state x: nat = [5, 9, 2]\nmove take(i in indices(x)): x[i] -= max(x[0], 1)", "search"),
        (
            "state a: nat = 6\nstate b: nat = 1\nmove pour: a -= 1; b += 3\nmove sip(t in 1..2): b -= t\nother wins if b == 7",
            "dense table",
        ),
        (&cram, "regions"),
        (&cram.replace("c in 0..cols - 2", "c in 1..cols - 2"), "search"),
        (&cram.replace("c in 0..cols - 2", "c in 0..cols - 3").replace("[c + 1]", "[c + 2]"), "search"),
        (&cram.replace("; board[r + 1][c] = 1", ""), "search"),
    ] {
        assert_eq!(engine_for_value(&setup(text)), engine, "{text}");
    }
}

#[test]
fn random_counter_games_agree() {
    let mut rng = Rng::with_seed(2);
    let mut engines = BTreeSet::new();
    for _ in 0..60 {
        let mut text = "state x: nat = [4, 3, 5]\n".to_owned()
            + rng.choice(["", "require x[1] <= x[0] + 2\n", "require x[0] < x[2] + 3\n"]).unwrap();
        for index in 0..rng.usize(1..5) {
            let lead = rng.usize(..2);
            let other = rng.choice(["+= 1", "-= 2", "= 1", "= min(x[2], 3)", "= max(x[2] - t, 0)", "= x[0]"]).unwrap();
            text += &format!(
                "move m{index}(t in 1..x[{lead}] // {}) if x[2] >= {}: x[{lead}] -= t; x[2] {other}\n",
                rng.u8(1..3),
                rng.u8(..3)
            );
        }
        engines.insert(engine_for_value(&setup(&text)));
        let starts = setup(&text).set("x", "0..3,0..2,3..4").misere(rng.bool());
        let [sieved, solved] = [Ask::new(), Ask::new().remoteness(true)]
            .map(|ask| starts.table(&ask, &Selection::new(), &Options::new()).unwrap());
        assert!(sieved.rows.iter().map(|row| row.outcome).eq(solved.rows.iter().map(|row| row.outcome)), "{text}");
    }
    assert_eq!(engines, BTreeSet::from(["dense table", "search"]));
}

#[test]
fn regions_of_random_boards_and_pieces_agree() {
    let mut rng = Rng::with_seed(3);
    let bent = "param rows = 1\nparam cols = 1\nstate b = grid(rows, cols)\nmove put(r in 0..rows - 2, c in 0..cols - 2) if b[r][c + 1] == 0 and b[r + 1][c] == 0 \
                and b[r + 1][c + 1] == 0: b[r][c + 1] = 1; b[r + 1][c] = 1; b[r + 1][c + 1] = 1\nmove lay(r in 0..rows - 1, c in 0..cols - 2) if \
                b[r][c] == 0 and b[r][c + 1] == 0: b[r][c] = 1; b[r][c + 1] = 1";
    for (rows, cols, moves) in [(3, 5, 1), (5, 3, 1), (4, 4, 2), (5, 5, 6), (2, 9, 2), (4, 6, 5)].repeat(3) {
        for game in [named("cram"), setup(bent)] {
            assert_eq!(
                engine_for_value(&after_random_moves(game.set("rows", rows).set("cols", cols), moves, &mut rng)),
                "regions"
            );
        }
    }
}

#[test]
fn sums_agree_in_normal_and_misere_play() {
    let sum = named("kayles").set("n", 5).plus(Rules::named("wythoff").unwrap()).set("a", 2).set("b", 3);
    engine_for_value(&sum);
    assert_agrees(&sum.clone().misere(true));
    assert_agrees(&sum);
}

#[test]
fn huge_heaps_come_with_their_moves() {
    let options = Options::new();
    let nim = named("nim").set("piles", "10**12, 10**12 + 5, 3").solve(&Ask::new().moves(true), &options).unwrap();
    assert_eq!((nim.best().unwrap(), nim.lists_every_move), (vec!["take(1, 2)"], false));
    let kayles = named("0.77").set("n", "10**18");
    let answer = kayles.solve(&Ask::new().certificate(true), &options).unwrap();
    assert_eq!(answer.basis, Some(Basis::Period));
    answer.certificate.unwrap().verify(&options).unwrap();
    assert_eq!(
        kayles.after(&answer.chosen.unwrap()).solve(&Ask::new().grundy(true), &options).unwrap().grundy,
        Some(0)
    );
}

#[test]
fn a_long_list_of_piles_comes_with_its_move() {
    // The piles' exclusive or is 200,000, and 2**17 is the first pile with its highest bit.
    let answer = named("nim").set("piles", "1..200000").solve(&Ask::new(), &Options::new()).unwrap();
    assert_eq!(answer.chosen, Some(format!("take(131071, {})", 131_072 - (131_072 ^ 200_000))));
}

#[test]
fn a_refusal_shows_the_draw_the_cycle_or_the_move() {
    for (game, words) in [
        ("two-or-three", "draw, at n = 1"),
        ("clock", "cycle can repeat: forward"),
        ("blocking-nim", "another turn"),
        ("hex", "not impartial"),
    ] {
        let refusal = named(game).solve(&Ask::new().grundy(true), &Options::new()).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_false_parts_hint_is_refused() {
    let text = Rules::named("cram")
        .unwrap()
        .text()
        .replace("c in 0..cols - 2", "c in 0..cols - 3")
        .replace("[c + 1]", "[c + 2]");
    assert!(matches!(setup(&text).set("rows", 3).set("cols", 4).check(&Options::new()), Err(winward::Error::False(_))));
}
