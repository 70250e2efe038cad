//! What the page is told about boards, rules and examples.

use serde_json::{Value, json};
use winward::{Options, Rules};

fn try_to_ask(name: &str, request: Value) -> Result<Value, winward::Error> {
    winward_api::named(name).unwrap()(&serde_json::from_value(request).unwrap(), &Options::new().threads(1))
}

fn ask(name: &str, request: Value) -> Value {
    try_to_ask(name, request).unwrap()
}

fn bundled(name: &str) -> String {
    Rules::named(name).unwrap().text().to_owned()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The name of `spelling` after `line`, and how many things a player points at to make it.
fn control(rules: &str, line: &[&str], spelling: &str) -> (String, usize) {
    let board = ask("board", json!({"rules": rules, "moves": line}));
    let own = items(&board["moves"]).iter().find(|own| own["move"] == spelling).expect(spelling);
    (own["name"].as_str().unwrap().to_owned(), items(&own["handles"]).len())
}

#[test]
fn moves_are_named_as_the_board_is_labelled() {
    for (game, spelling, name, handles) in [
        ("hex", "claim(2, 1)", "claim b3", 1),
        ("connect-four", "drop(2)", "drop c", 1),
        ("cram", "across(1, 0)", "across a2–b2", 1),
        ("chomp", "bite(1, 2)", "bite c2", 1),
        ("nim", "take(1, 3)", "take 3 from B", 1),
        ("wythoff", "both(2)", "both(2)", 2),
        ("clobber", "clobber(0, 0, [0, 1])", "clobber a1–b1", 2),
    ] {
        assert_eq!(control(&bundled(game), &[], spelling), (name.to_owned(), handles), "{game}");
    }
}

#[test]
fn names_follow_the_cells_that_change_and_not_the_order_of_the_choices() {
    let turned =
        "state b: 0..2 = grid(2, 3)\nmove put(x in 0..2, y in 0..1) if b[y][x] == 0: b[y][x] = mover\nshow grid(b)";
    assert_eq!(control(turned, &[], "put(2, 0)").0, "put c1");
    let either = "state b: 0..2 = grid(2, 2)\nmove put(r in 0..1, c in 0..1, mark in 1..2) if b[r][c] == 0: b[r][c] = mark\nshow grid(b)";
    assert_eq!(control(either, &[], "put(0, 1, 2)").0, "put b1 (2)");
    assert_eq!(control("state n = 5\nmove take(t in 1..2): n -= t", &[], "take(2)").0, "take(2)");
}

#[test]
fn along_random_games_each_name_is_understood_as_its_own_move() {
    let mut rng = fastrand::Rng::with_seed(20);
    for game in Rules::bundled_names() {
        let (rules, mut line) = (bundled(game), Vec::new());
        for _ in 0..6 {
            let board = ask("board", json!({"rules": rules, "moves": line}));
            assert_eq!((&board["fault"], &board["broken"]), (&Value::Null, &Value::Null), "{game}");
            let Some(own) = rng.choice(items(&board["moves"])) else { break };
            let is_a_spot = |spot: &Value| spot.as_u64().unwrap() < items(&board["spots"]).len() as u64;
            assert!(items(&own["handles"]).iter().chain(items(&own["changes"])).all(is_a_spot), "{game}");
            let understood = ask("understand", json!({"rules": rules, "moves": line, "typed": own["name"]}));
            assert_eq!(understood["move"], own["move"], "{game} after {line:?}");
            line.push(own["move"].clone());
        }
    }
}

#[test]
fn a_line_is_followed_as_far_as_the_rules_allow() {
    let rules = "state n: nat = 10\nmove take(t in 1..2): n -= t";
    let board = ask("board", json!({"rules": rules, "moves": ["take(2)", "take(3)", "take(1)"]}));
    assert_eq!((&board["at"], &board["text"]), (&json!(1), &json!("n = 8")));
    assert!(board["broken"]["error"].as_str().unwrap().contains("take(3)"));

    let unguarded = "state row = [1]\nstate at = 0\nmove step: row[at] = 0; at += 1";
    let board = ask("board", json!({"rules": unguarded, "moves": ["step"]}));
    assert_eq!((&board["fault"]["diagnostics"][0]["line"], &board["moves"]), (&json!(3), &json!([])));
}

#[test]
fn one_slip_in_a_declaration_is_one_error() {
    let rest = "move take(t in 1..3) if t <= n and mover == Ann: n -= t\nBob wins if n == 1\nshow heaps(n)";
    for start in [
        "players Ann, Bob\nstat n = 10",
        "players Ann, Bob\nn = 10",
        "players Ann, Bob\nstate n = 10 +",
        "players Ann, Bob\nstate m = 10",
        "player Ann, Bob\nstate n = 10",
        "players Ann Bob\nstate n = 10",
    ] {
        let parsed = ask("parse", json!({"rules": format!("{start}\n{rest}")}));
        assert_eq!(items(&parsed["diagnostics"]).len(), 1, "{start}: {}", parsed["error"]);
    }
}

#[test]
fn in_misere_play_no_description_says_that_the_last_move_wins() {
    for game in ["nim", "bachet", "take", "kim", "blackboard", "cram"] {
        let parsed = ask("parse", json!({"rules": bundled(game), "misere": true}));
        let description = parsed["description"].as_str().unwrap();
        assert_ne!(description, Rules::named(game).unwrap().description());
        assert!(description.ends_with("a player who cannot move wins."), "{description}");
    }
}

#[test]
fn the_examples_for_each_game_can_be_used() {
    for game in Rules::bundled_names() {
        let rules = bundled(game);
        let examples = ask("examples", json!({"rules": rules}));
        let range = |pair: &Value| json!([pair[0], pair[1].as_str().unwrap().replace(" to ", "..")]);
        let settings: Vec<Value> = items(&examples["ranges"]).iter().map(range).collect();
        let table = ask("table", json!({"rules": rules, "settings": settings}));
        assert!(settings.is_empty() || items(&table["rows"]).len() > 1, "{game}: {examples}");
    }
}

/// How far right the first thing is that a player points at to make each move, in the order of the moves.
fn handles_across(rules: &str) -> Vec<Option<i64>> {
    let board = ask("board", json!({"rules": rules}));
    let across = |own: &Value| Some(board["spots"][own["handles"][0].as_u64()? as usize]["centre"][0].as_f64()? as i64);
    items(&board["moves"]).iter().map(across).collect()
}

#[test]
fn an_entry_that_leaves_a_list_is_pointed_at_where_it_was() {
    let row = |moves: &str| handles_across(&format!("state r: list(0..9) = [2, 2, 0, 9]\n{moves}\nshow coins(r)"));
    let each = row("move pick(i in indices(r)): r = without(r, i)");
    assert!(each[0].is_some() && each.is_sorted_by(|left, right| left < right), "{each:?}");
    assert_eq!(row("move left: r = r[1:]\nmove right: r = r[:len(r) - 1]"), [each[0], each[3]]);
    assert_eq!(row("move both: r = r[1:len(r) - 1]\nmove grow if len(r) < 5: r = [1] + r"), [None, None]);

    let cells = "state r: list(1..2) = [1, 2, 2, 1]\nmove drop(i in indices(r)): r = without(r, i)\nshow grid([r])";
    assert_eq!(control(cells, &[], "drop(0)"), ("drop a".to_owned(), 1));
}

#[test]
fn heaps_that_are_sorted_after_a_move_keep_their_names() {
    let sorted =
        "state p = [2, 2, 4]\nmove take(i in indices(p), t in 1..p[i]): p[i] -= t; p = sorted(p)\nshow heaps(p)";
    for (spelling, name) in [("take(2, 4)", "take 4 from C"), ("take(1, 1)", "take 1 from B")] {
        assert_eq!(control(sorted, &[], spelling), (name.to_owned(), 1));
    }
}

#[test]
fn a_board_is_shown_though_its_moves_cannot_all_be_tried() {
    let rules = "state n: nat = 2**50\nmove take(t in 1..n) if t <= 2: n -= t";
    let board = ask("board", json!({"rules": rules}));
    assert_eq!((&board["moves"][0]["move"], &board["more"]), (&json!("take(1)"), &json!(true)));
}

#[test]
fn refusals_speak_of_the_page() {
    let nim = |piles: &str| json!({"rules": bundled("nim"), "settings": [["piles", piles]], "typed": "take 9 from A"});
    let refusal = |name, piles| try_to_ask(name, nim(piles)).unwrap_err().to_string();
    assert!(refusal("understand", "3, 4").contains("`take 9 from A` is not among the moves"));
    assert!(refusal("branches", "100, 200").contains("at most 299 moves"));
    assert_eq!(items(&ask("branches", nim("100, 199"))["branches"]).len(), 299);
}
