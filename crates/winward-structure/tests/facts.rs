//! Each fact is found in its games, and withdrawn where one declaration spoils it.

use winward_core::{Budget, Player};
use winward_lang::Instance;
use winward_structure::boards::{Claims, Crossing, Pieces, Switching, Theorem, is_decisive};
use winward_structure::impartial::{CounterGame, Entries, HeapGame};
use winward_structure::play_surely_ends;
use winward_testing::{Spelling, bundled_game, instance, respelt};

/// `fact` must hold of the bundled game in each spelling, and not after any one of `spoilers`, which replace its text.
fn assert_fact(name: &str, fact: impl Fn(&Instance, &Budget) -> bool, spoilers: &[(&str, &str)]) {
    let text = bundled_game(name);
    let budget = Budget::unlimited();
    for other in Spelling::OTHERS.into_iter().filter_map(|spelling| respelt(&text, spelling)).chain([text.clone()]) {
        assert!(fact(&instance(&other), &budget), "{other}");
    }
    for (from, to) in spoilers {
        assert!(text.contains(from), "{from}");
        assert!(!fact(&instance(&text.replacen(from, to, 1)), &budget), "{to}");
    }
}

fn claims(instance: &Instance, budget: &Budget) -> Option<Claims> {
    Claims::new(instance, budget).unwrap()
}

#[test]
fn a_claim_game_has_only_claims_goals_and_a_full_board() {
    let spoilers = [
        ("board[r][c] = mover", "board[r][c] = mover; again"),
        ("board[r][c] = mover", "board[r][c] = other"),
        ("if board[r][c] == 0", "if board[r][c] != mover"),
        ("if board[r][c] == 0", "if board[r][c] == 0 and get(board, r + 1, c, 1) != 0"),
        ("other wins if", "mover wins if"),
        ("draw if stuck", "draw if stuck\nfirst wins if board[1][1] == 0 and board[0][0] == 2"),
        ("draw if stuck", "draw if stuck\nmisere"),
        ("\nmove mark", "\nrequire board[0][0] != 1 or board[2][2] != 1\nmove mark"),
    ];
    assert_fact("noughts-and-crosses", |game, budget| claims(game, budget).is_some(), &spoilers);
}

#[test]
fn a_goal_that_is_written_after_the_full_board_must_be_met_early() {
    let hurried = |text: &str| claims(&instance(text), &Budget::unlimited()).unwrap().must_win_early();
    assert_eq!(hurried(&bundled_game("hex")), None);
    let text = bundled_game("hex")
        .replace("size = 4", "size = 3")
        .replace("Black wins if", "White wins if stuck\nBlack wins if");
    assert_eq!(hurried(&text), Some(Player::First));
}

#[test]
fn the_hex_theorem_needs_hexagons_and_crossed_ways() {
    let is_hex = |game: &Instance, budget: &Budget| {
        claims(game, budget)
            .as_ref()
            .and_then(Crossing::new)
            .is_some_and(|board| board.never_drawn == Some(Theorem::Hex))
    };
    assert_fact(
        "hex",
        is_hex,
        &[("\"across\"", "\"down\""), ("\"hex\")", "\"square\")"), ("joins(board,", "joins(board[1:],")],
    );
}

#[test]
fn bridg_it_is_a_switching_game() {
    let has_graphs = |game: &Instance, budget: &Budget| {
        claims(game, budget).as_ref().and_then(Switching::new).is_some_and(|graphs| {
            [Player::First, Player::Second]
                .iter()
                .all(|&player| graphs.to_join(player).is_some_and(|graph| graph.edges.len() == 13))
        })
    };
    assert_fact(
        "bridg-it",
        has_graphs,
        &[("\"square\")", "\"hex\")"), ("board[r][c] = mover", "board[r][c] = mover; again")],
    );
}

#[test]
fn pieces_fit_alike_everywhere_and_nothing_else_ends_play() {
    let spoilers = [
        ("c in 0..cols - 2", "c in 1..cols - 2"),
        ("; board[r + 1][c] = 1", ""),
        ("if board[r][c] == 0", "if mover == first and board[r][c] == 0"),
        ("\nsymmetry", "\nother wins if board[0][0] == 1\nsymmetry"),
    ];
    assert_fact("cram", |game, budget| Pieces::new(game, &[game.start()], budget).unwrap().is_some(), &spoilers);
}

#[test]
fn entries_are_independent_if_no_move_or_rule_looks_at_two() {
    let spoilers = [
        ("1..piles[i]", "1..min(piles[i], piles[0])"),
        ("1..piles[i]", "1..min(piles[i], i + 1)"),
        ("piles[i] -= t", "piles[i] -= t; piles[0] = 0"),
        ("\nmove take", "\nrequire piles[0] <= piles[1]\nmove take"),
        ("\nsymmetry", "\nother wins if sum(piles) == 1\nsymmetry"),
    ];
    assert_fact("nim", |game, budget| Entries::new(game, budget).unwrap().is_some(), &spoilers);
}

#[test]
fn a_heap_game_takes_fixed_amounts_and_splits() {
    let is_heap = |game: &Instance, budget: &Budget| HeapGame::new(game, budget).is_ok_and(|heap| heap.is_some());
    assert_fact("kayles", is_heap, &[("n - pins):", "n - pins) if n % 5 != 2:"), ("into left,", "into left, 1,")]);
}

#[test]
fn play_surely_ends_if_every_move_lowers_something() {
    let ends = |game: &Instance, budget: &Budget| play_surely_ends(game, budget).unwrap();
    assert_fact(
        "wythoff",
        ends,
        &[("t in 1..a", "t in 0..a"), ("a -= t\n", "a -= t; b += 1\nmove back: b -= 1; a += 1\n")],
    );
}

#[test]
fn a_decisive_game_always_ends_with_a_winner() {
    let spoilers = [
        ("0..bar[r] - 1", "0..bar[r]"),
        ("\nshow", "\ndraw if sum(bar) == 2\nshow"),
        ("if r + c > 0", "if r + c > mover"),
    ];
    assert_fact("chomp", |game, budget| is_decisive(game, budget).unwrap(), &spoilers);
}

#[test]
fn a_game_that_splits_is_not_decisive() {
    let budget = Budget::unlimited();
    let splits = instance("state n: nat = 5\nmove cut(k in 1..n - 1): split n into k, n - k - 1");
    assert!(!is_decisive(&splits, &budget).unwrap());
}

#[test]
fn amounts_that_are_listed_directly_are_those_that_pass_their_test() {
    let budget = Budget::unlimited();
    let amounts = |guard: &str| {
        let game = instance(&format!("state n: nat = 0\nmove take(t in 1..n) if {guard}: n -= t"));
        let rules = CounterGame::takes_up_to(&game, 300, &budget).unwrap().unwrap();
        rules.takes.iter().map(|take| take.amount).collect::<Vec<_>>()
    };
    for test in ["is_square(t)", "is_fibonacci(t)", "is_power(t, 3)", "is_square(t) and t % 2 == 1"] {
        // The alternative never holds, but it hides the test, so that each amount is tried.
        assert_eq!(amounts(test), amounts(&format!("({test}) or t * t == 2")), "{test}");
    }
    assert_eq!(amounts("is_power(t, 3)"), [1, 3, 9, 27, 81, 243]);
    assert_eq!(amounts("is_square(t + 1)")[..3], [3, 8, 15]);
}
