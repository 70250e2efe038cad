//! The search for one answer, declared strategies as native code, and the computer's guesses, from rules files.

mod common;

use std::time::Duration;

use common::{after_random_moves, assert_agrees, named, setup};
use fastrand::Rng;
use winward::{Ask, Level, Method, Options, Outcome, Setup};
use winward_testing::{families, seeds};

fn by(method: Method, game: &Setup) -> Option<Outcome> {
    game.solve(&Ask::new(), &Options::new().method(method)).unwrap().outcome
}

#[test]
fn four_in_a_row_is_searched_on_bit_masks_however_it_is_written() {
    let four = "other wins if line(b, other, 4)";
    let windows = "[[(r + i * d[0]) * 6 + c + i * d[1] for i in 0..3] for r in 0..3 for c in 0..5 \
        for d in [[0, 1], [1, 0], [1, 1], [1, -1]] if r + 3 * d[0] <= 3 and 0 <= c + 3 * d[1] <= 5]";
    let falling = |row: &str| {
        format!(
            "state b: 0..2 = grid(4, 6)\nmove drop(c in 0..5) if b[0][c] == 0:\n    {row}\n    b[r][c] = mover\n{four}\ndraw if stuck"
        )
    };
    for text in [
        format!(
            "state b: 0..2 = grid(4, 6)\nmove drop(r in 0..3, c in 0..5) if b[r][c] == 0 and get(b, r + 1, c, 1) != 0: b[r][c] = mover\n{four}\ndraw if stuck"
        ),
        format!(
            "state b: 0..2 = grid(6, 4)\nmove drop(c in 0..5) if 0 in b[c]: b[c][count(x != 0 for x in b[c])] = mover\n{four}\ndraw if all(b[c][3] != 0 for c in 0..5)"
        ),
        format!(
            "state b: 0..2 = grid(6, 4)\nstate h: 0..4 = [0] * 6\nmove drop(c in 0..5) if h[c] < 4: b[c][h[c]] = mover; h[c] += 1\n{four}\ndraw if stuck"
        ),
        format!(
            "state b: 0..2 = grid(4, 6)\nstate h: nat = [0] * 6\nmove drop(c in 0..5) if h[c] < 4: b[h[c]][c] = mover; h[c] += 1\n{four}\ndraw if stuck"
        ),
        falling("let r = 0\n    while r < 3 and b[r + 1][c] == 0: r += 1"),
        falling("let r = 0\n    while get(b, r + 1, c, 3) == 0: r += 1"),
        falling("let r = 3\n    while b[r][c] != 0: r -= 1"),
        falling("let r = max(i for i in 0..3 if b[i][c] == 0)"),
        falling("let r = 3 - index([b[3 - i][c] for i in 0..3], 0)"),
        format!(
            "state b: 0..2 = [0] * 24\nlet sets = {windows}\nmove drop(i in 0..23) if b[i] == 0 and (i < 6 or b[i - 6] != 0): b[i] = mover\n\
             other wins if any(all(b[i] == other for i in s) for s in sets)\ndraw if stuck"
        ),
    ] {
        // The second player wins with 4 rows and 6 columns, by Tromp's table.
        assert_eq!(by(Method::Sets, &setup(&text)), Some(Outcome::Lose), "{text}");
    }
}

#[test]
fn a_board_with_a_blocked_cell_can_be_full() {
    let game = setup(
        "state b: 0..3 = [[0, 0, 0], [0, 0, 0], [0, 0, 3]]\nmove mark(r in 0..2, c in 0..2) if b[r][c] == 0: b[r][c] = mover\n\
         other wins if line(b, other, 3)\ndraw if all(x != 0 for x in flatten(b))",
    );
    assert_eq!(by(Method::Sets, &game), assert_agrees(&game).outcome);
}

#[test]
fn positions_in_the_middle_of_a_game_are_judged_as_by_the_strong_solver() {
    let mut answered = [0; 2];
    for seed in seeds(120) {
        let rng = &mut Rng::with_seed(seed);
        let kind = seed as usize % 2;
        let text = [families::boards::stacks, families::boards::partisan][kind](rng).rules;
        let game = after_random_moves(setup(&text), rng.usize(..4), rng);
        let truth = game.solve(&Ask::new().moves(true), &Options::new().method(Method::Search)).unwrap();
        let judged = game
            .solve(&Ask::new().moves(true), &Options::new().method([Method::Sets, Method::Partisan][kind]))
            .unwrap();
        if judged.outcome.is_some() {
            assert_eq!((judged.outcome, judged.best()), (truth.outcome, truth.best()), "{text}");
            answered[kind] += 1;
        }
        assert_agrees(&game);
    }
    assert!(answered.iter().all(|&count| count * 6 > seeds(120).count()), "{answered:?}");
}

#[test]
fn little_memory_makes_a_search_of_any_game_slower_and_not_unknown() {
    let game = named("connect-four").set("rows", 4).set("cols", 6);
    let answer = game.solve(&Ask::new(), &Options::new().method(Method::Search).memory(2 << 20)).unwrap();
    assert_eq!(answer.outcome, Some(Outcome::Lose));
}

fn strategy(rng: &mut Rng) -> String {
    let rules = [
        "opening: play take(1, 2)",
        "after take(i, t): play take(i, 3 - t)",
        "after take(i, t) if i < 2: play take(1 - i, t)",
        "after take(i, t) if p[i] > 0: play take(j, t) for j in [2 - i, i]",
        "after clear: play take(2, 1)",
        "play take(i, p[i] % 3) for i in 0..2",
        "play take(0, p[0] - p[1])",
        "play clear",
        "after take(i, t) if t == 2: play any",
        "play any",
    ];
    let lines: String = (0..rng.usize(1..5)).map(|_| format!("    {}\n", rng.choice(rules).unwrap())).collect();
    let piles = [rng.u8(..3) * 3, rng.u8(..5), rng.u8(..2) * 3];
    let extra =
        rng.choice(["", "", "draw if stuck\n", "misere\n", "other wins if p[0] + p[2] == 0\ndraw if stuck\n"]).unwrap();
    let (clears, player) = (rng.choice(["p[1] == 4", "p[1] == 9"]).unwrap(), rng.choice(["first", "second"]).unwrap());
    format!(
        "state p: nat = {piles:?}\nmove take(i in 0..2, t in 1..2): p[i] -= t\nmove clear if {clears}: p[1] = 0\n{extra}\
         strategy own for {player}:\n{lines}{}",
        if rng.bool() { "    play any\n" } else { "" }
    )
}

#[test]
fn a_strategy_does_as_well_compiled_as_interpreted() {
    let mut held = 0;
    for seed in seeds(400) {
        let text = strategy(&mut Rng::with_seed(seed));
        let game = after_random_moves(setup(&text), seed as usize % 2, &mut Rng::with_seed(seed));
        let [compiled, interpreted] = [false, true]
            .map(|own| game.check_strategy("own", false, &Options::new().interpret(own)).unwrap().to_json());
        assert_eq!(compiled, interpreted, "{text}");
        held += usize::from(compiled["status"] == "proved");
    }
    assert!(held * 10 > seeds(400).count(), "{held}");
}

#[test]
fn the_computer_guesses_where_it_cannot_solve_and_says_so() {
    // Unless the mover plays beside them, three in a row with both ends open follow.
    let game = named("connect-four").set("rows", 7).set("cols", 9).after("drop(3) drop(3) drop(4)");
    let options = Options::new();
    let choice =
        game.position(&options).unwrap().choose(Level::Perfect, Duration::from_secs(10), 1, &options).unwrap().unwrap();
    assert!(choice.outcome.is_none() && ["drop(2)", "drop(5)"].contains(&&*choice.spelling), "{choice:?}");
}
