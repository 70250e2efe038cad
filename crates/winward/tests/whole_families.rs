//! Theorems for every param, every length and every size, against the solver and against near misses.

mod common;

use common::{assert_loses_just_where, named, setup};
use fastrand::Rng;
use serde_json::{Value, json};
use winward::{Ask, Certificate, Error, Goal, Options, Outcome, Proof, Setup, Status};

fn goal(free: &str, condition: &str) -> Goal {
    let goal = free.split_terminator(',').fold(Goal::new(), Goal::free);
    if condition.is_empty() { goal } else { goal.condition(condition) }
}

/// The proof, whose certificate has been read back and verified.
fn proved(game: &Setup, goal: &Goal) -> Proof {
    let proof = game.prove(goal, &Options::new()).unwrap();
    let certificate = proof.certificate.as_ref().unwrap_or_else(|| panic!("{}\n{proof}", game.rules().text()));
    Certificate::parse(&certificate.to_json(), &Options::new()).unwrap().verify(&Options::new()).unwrap();
    proof
}

fn certificate(game: &Setup, goal: &Goal) -> Value {
    serde_json::from_str(&proved(game, goal).certificate.unwrap().to_json()).unwrap()
}

fn is_valid(certificate: &Value) -> bool {
    match Certificate::parse(&certificate.to_string(), &Options::new()).unwrap().verify(&Options::new()) {
        Err(Error::False(reason)) => {
            let is_about_its_form =
                ["cannot be read", "another claim", "expected"].iter().any(|words| reason.to_string().contains(words));
            assert!(!is_about_its_form, "{reason}");
            false
        }
        Err(other) => panic!("{other}"),
        Ok(()) => true,
    }
}

/// `certificate` with `old` replaced by `new` wherever it stands, so that the claim and the argument still agree.
fn reworded(certificate: &Value, old: &str, new: &str) -> Value {
    let text = certificate.to_string();
    assert!(text.contains(old), "{old} is not in {text}");
    serde_json::from_str(&text.replace(old, new)).unwrap()
}

const BETWEEN: &str = "param a = 2\nparam b = 5\nstate n: nat = 20\nmove take(t in a..b): n -= t";
const STAIRS: &str = "state p = [0, 2, 1]\nmove down(k in 1..len(p) - 1, t in 1..p[k]): p[k] -= t; p[k - 1] += t";
const PAINTING: &str = "param n = 4\nstate b: 0..1 = grid(n, n)\nmove paint(r in indices(b), c in indices(b)) if \
    b[r][c] == 0 and all(get(b, r + d[0], c + d[1], 0) == 0 for d in [[0, 1], [1, 0], [0, -1], [-1, 0]]): b[r][c] = 1";

#[test]
fn formulas_for_every_param_hold_at_many() {
    let respelt = "param most = 4\nlet span = most + 1\ndef allowed(t) = t < span\nstate coins: nat = 3 * most\n\
                   move leave(rest in 0..coins - 1) if allowed(coins - rest): coins = rest";
    for misere in [false, true] {
        let take = named("take").misere(misere);
        let lose = proved(&take, &goal("k,n", "k >= 1")).lose.unwrap();
        assert_loses_just_where(&take.set("k", "1..30").set("n", "0..130"), &lose);
        let other = setup(respelt).misere(misere);
        let lose = proved(&other, &goal("most,coins", "most >= 1")).lose.unwrap();
        assert_loses_just_where(&other.set("most", "1..30").set("coins", "0..100"), &lose);
    }
    let lose = proved(&setup(BETWEEN), &goal("a,b,n", "1 <= a <= b")).lose.unwrap();
    assert_loses_just_where(&setup(BETWEEN).set("a", "1..6").set("b", "6..14").set("n", "0..90"), &lose);
}

#[test]
fn a_theorem_for_every_param_is_not_one_for_other_rules() {
    let true_one = certificate(&named("take"), &goal("k,n", "").claim("n % (k + 1) == 0"));
    for (old, new) in [
        ("t in 1..k)", "t in 1..k) if k != 1000 or t != 7"),
        ("t in 1..k)", "t in 1..k + (1 if n > 40 * k + 10 ** 6 else 0))"),
        ("n -= t", "n -= t + (3 * k + 3 if n > 10 ** 9 and t == 1 and k == 77 else 0) + (1 if n == 10 ** 9 else 0)"),
        ("n % (k + 1) == 0", "n % (k + 1) == 0 and n != 1000 * k + 1000"),
        ("n % (k + 1) == 0", "n % (k + 1) == 0 or n // (k + 1) == 10 ** 6"),
    ] {
        assert!(!is_valid(&reworded(&true_one, old, new)), "{new}");
    }
    let kept = certificate(&setup(BETWEEN), &goal("a,b,n", "1 <= a <= b").claim("n % (a + b) < a"));
    assert!(!is_valid(&reworded(&kept, "1 <= a <= b", "a <= b")));
    assert!(!is_valid(&reworded(&kept, "1 <= a <= b", "1 <= a")));
}

#[test]
fn a_condition_on_what_changes_does_not_change_the_game() {
    let proof = proved(&named("bachet"), &goal("", "n >= 3 and n % 2 == 0").claim("n % 8 == 0"));
    assert!(proof.to_string().contains("`n >= 3 and n % 2 == 0`"), "{proof}");
    let refuted = named("take").prove(&goal("k,n", "n > k > 1").claim("n % 3 == 0"), &Options::new()).unwrap();
    let at: Vec<String> =
        refuted.counterexample.unwrap().values.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(at, ["k=3", "n=4"]);
}

#[test]
fn a_state_that_never_changes_is_a_constant_and_the_statement_says_so() {
    let game =
        setup("state n: nat = 20\nstate amounts = [2, 5, 6]\nmove take(t in amounts): n -= t").set("amounts", "1,3,4");
    let true_one = certificate(&game, &goal("n", ""));
    assert_eq!(true_one["claim"]["values"]["lose"], "n % 7 in [0, 2]");
    let answer = game.clone().set("n", "7 * 10**30 + 2").solve(&Ask::new().certificate(true), &Options::new()).unwrap();
    assert_eq!(answer.outcome, Some(Outcome::Lose));
    assert!(answer.certificate.as_ref().unwrap().statement().contains("amounts = [1, 3, 4]"));
    answer.certificate.unwrap().verify(&Options::new()).unwrap();
    assert!(!is_valid(&reworded(&true_one, "n -= t", "n -= t; amounts[0] = 2")));
}

#[test]
fn games_with_cycles_have_their_draws() {
    for text in [
        "state n: nat = 9\nmove take(t in 1..2): n -= t\nmove wait if n > 5: n = n",
        "state n: nat = 9\nmove take(t in [1, 4]): n -= t\nmove add if n % 5 == 0 and n > 0: n += 1",
        "state n: nat = 9\nmove take(t in 2..3): n -= t\nmove back if n % 7 == 3: n += 2\nfirst wins if endless",
    ] {
        let proof = proved(&setup(text), &Goal::new());
        let (lose, draw) = (proof.lose.unwrap(), proof.draw.unwrap());
        for n in 0..60 {
            let outcome = setup(text).set("n", n).solve(&Ask::new().all(true), &Options::new()).unwrap().outcome;
            let said = setup(&format!(
                "state n = {n}\nmove m if false: n = 0\nother wins if {lose}\ndraw if {draw}\nmover wins if true"
            ));
            assert_eq!(said.solve(&Ask::new(), &Options::new()).unwrap().outcome, outcome, "{text}\n{n}");
        }
    }
}

#[test]
fn labels_that_follow_the_rules_round_a_cycle_are_not_enough() {
    // From 6 on, the players can only pass between a number and the next, for ever. Any parity fits that.
    let rules = "state n: nat = 9\nmove take if n < 6: n -= 1\nmove swap if n >= 6: n = n + 1 - 2 * (n % 2)";
    let mut forged = certificate(&setup("state n: nat = 9\nmove take: n -= 1"), &Goal::new());
    forged["game"]["rules"] = json!(rules.lines().collect::<Vec<_>>());
    for ranking in [json!([]), json!([[1]]), json!([[0]]), json!([[-1]]), json!([[0], [1]])] {
        forged["argument"]["cycles"] = json!(true);
        forged["argument"]["ranking"] = ranking;
        forged["argument"].as_object_mut().unwrap().remove("reply");
        forged["claim"]["values"].as_object_mut().unwrap().remove("reply");
        assert!(!is_valid(&forged), "{forged}");
    }
    assert_eq!(proved(&setup(rules), &Goal::new()).draw.as_deref(), Some("n > 5"));
}

#[test]
fn a_saltus_is_the_least_and_holds_far_out() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..6 {
        let banned = [rng.u8(1..6), rng.u8(1..9)];
        let game = setup(&format!("state n = 20\nmove take(t in 1..n) if t not in {banned:?}: n -= t"));
        let proof = proved(&game, &Goal::new().grundy(true));
        let ((period, preperiod), saltus) = (proof.period.unwrap(), proof.saltus.unwrap());
        let mut values: Vec<u64> = Vec::new();
        for n in 0..600 {
            let options: Vec<u64> =
                (1..=n).filter(|&t| !banned.iter().any(|&own| usize::from(own) == t)).map(|t| values[n - t]).collect();
            values.push((0..).find(|value| !options.contains(value)).unwrap());
        }
        let repeats = |period: u64, from: u64| {
            (from as usize..400)
                .all(|n| values[n + period as usize] + values[400] == values[400 + period as usize] + values[n])
        };
        assert!(repeats(period, preperiod) && values[400 + period as usize] == values[400] + saltus, "{banned:?}");
        assert!(
            !(1..period).any(|less| repeats(less, 300)) && (preperiod == 0 || !repeats(period, preperiod - 1)),
            "{banned:?}"
        );
    }
}

#[test]
fn a_split_adds_its_parts_and_each_must_be_smaller() {
    let true_one = certificate(&named("0.3F"), &Goal::new().grundy(true));
    assert_eq!(true_one["claim"]["values"]["grundy"], "3 * (n // 6) + n % 3");
    assert!(!is_valid(&reworded(&true_one, "n % 3", "n % 3 + (1 if n == 10 ** 6 else 0)")));
    // Two equal parts cancel, so the values are those of Nim; but play need not end.
    let mut forged = certificate(&setup("state n = 3\nmove take(t in 1..n): n -= t"), &Goal::new().grundy(true));
    forged["game"]["rules"] = json!(["state n = 3", "move take(t in 1..n): split n into n - t, n, n"]);
    assert!(!is_valid(&forged));
}

#[test]
fn a_reply_can_be_pasted_and_wins() {
    for (name, setting, starts) in [
        ("one-or-half", "n", (1..60).map(|n| n.to_string()).collect::<Vec<_>>()),
        ("bachet", "n", (1..40).map(|n| n.to_string()).collect()),
        ("kim", "sticks", (0..81).map(|n| format!("{},{},{},{}", n % 3, n / 3 % 3, n / 9 % 3, n / 27)).collect()),
        ("nim", "piles", (0..125).map(|n| format!("{},{},{}", n % 5, n / 5 % 5, n / 25)).collect()),
        ("fibonacci-nim", "n", (2..40).map(|n| n.to_string()).collect()),
    ] {
        let reply = proved(&named(name), &Goal::new()).reply.unwrap_or_else(|| panic!("{name}"));
        let game = setup(&format!(
            "{}\nstrategy found for first:\n    {}\n",
            named(name).rules().text(),
            reply.join("\n    ")
        ));
        for start in starts {
            let game = game.clone().set(setting, &start);
            let is_won = game.solve(&Ask::new(), &Options::new()).unwrap().outcome == Some(Outcome::Win);
            let played = game.check_strategy("found", false, &Options::new()).unwrap();
            assert_eq!(played.status == Status::Proved, is_won, "{name} at {start}");
        }
    }
}

#[test]
fn a_reply_that_fails_somewhere_is_rejected() {
    let true_one = certificate(&named("bachet"), &Goal::new());
    let with_reply = |choice: &str, condition: Option<&str>| {
        let mut forged = true_one.clone();
        forged["argument"]["reply"] = json!([{"play": "take", "choices": [choice], "if": condition}]);
        forged["claim"]["values"]["reply"] =
            json!([format!("play take({choice}){}", condition.map_or(String::new(), |own| format!(" if {own}")))]);
        forged
    };
    assert!(is_valid(&with_reply("n - n // 8 * 8", Some("n > 0"))));
    assert!(!is_valid(&with_reply("n % 8", Some("n != 10 ** 9 + 1"))));
    assert!(!is_valid(&with_reply("1 if n == 10 ** 9 + 2 else n % 8", None)));
    assert!(!is_valid(&with_reply("n % 8 + 0 * (1 // (n - 1001))", None)));
}

#[test]
fn formulas_for_any_length_hold_at_many() {
    let squares = "state heaps: nat = [4]\nmove take(i in 0..len(heaps) - 1, t in [1, 3, 4]): heaps[i] -= t";
    let moore = "state p = [1, 1]\nmove one(i in indices(p), s in 1..p[i]): p[i] -= s\n\
                 move two(i in indices(p), j in 0..i - 1, s in 1..p[i], t in 1..p[j]): p[i] -= s; p[j] -= t";
    for (game, list) in [
        (named("nim"), "piles"),
        (named("nim").misere(true), "piles"),
        (named("moore-nim"), "piles"),
        (setup(moore), "p"),
        (setup(STAIRS), "p"),
        (setup(squares), "heaps"),
    ] {
        let lose = proved(&game, &Goal::new().any_length(true)).lose.unwrap();
        for (len, largest) in [(1, 40), (2, 12), (4, 5), (7, 2), (9, 1)] {
            assert_loses_just_where(
                &game.clone().set(list, format!("[{}]", vec![format!("0..{largest}"); len].join(", "))),
                &lose,
            );
        }
    }
    assert_eq!(proved(&named("nim"), &Goal::new().any_length(true).grundy(true)).grundy.as_deref(), Some("xor(piles)"));
}

#[test]
fn rules_that_differ_only_in_long_lists_get_no_theorem_for_any_length() {
    let nim = certificate(&named("nim"), &Goal::new().any_length(true));
    for new in [
        "t in 1..piles[i]) if i != 40: piles[i] -= t",
        "t in 1..piles[i]) if len(piles) != 1000: piles[i] -= t",
        "t in 1..piles[i]) if count(p > 0 for p in piles) < 50 or t > 1: piles[i] -= t",
        "t in 1..piles[i]) if sum(piles) != 10 ** 6: piles[i] -= t",
        "t in 1..piles[i]) if i < 20 or all(piles[j] <= piles[i] for j in 0..i): piles[i] -= t",
        "t in 1..piles[i]) if len(piles) < 20 or count(count(q > p for q in piles) > 0 for p in piles) == 0: piles[i] -= t",
        "t in 1..piles[i]): piles[i] -= t; piles[0] = piles[0] // (2 if i > 30 else 1)",
        "t in 0..piles[i]) if t > 0 or i == 99: piles[i] -= t",
    ] {
        assert!(!is_valid(&reworded(&nim, "t in 1..piles[i]): piles[i] -= t", new)), "{new}");
    }
    for new in [
        "xor(piles) == 0 and len(piles) != 77",
        "xor(piles) == 0 and max(piles) != 64",
        "xor(piles[i] for i in indices(piles) if i < 9) == 0",
    ] {
        assert!(!is_valid(&reworded(&nim, "xor(piles) == 0", new)), "{new}");
    }
    let moore = certificate(&named("moore-nim"), &Goal::new().any_length(true));
    for new in ["in [1, 2, 30]:", "in 1..(k if len(piles) < 30 else 3):", "in 1..(k if len(piles) < 30 else 1):"] {
        assert!(!is_valid(&reworded(&moore, "in 1..k:", new)), "{new}");
    }
}

#[test]
fn theorems_for_every_size_agree_with_search() {
    let row = "param n = 6\nstate taken = [false] * n\nmove take(i in 0..n - 2) if not taken[i] and not taken[i + 1]: \
               taken[i] = true; taken[i + 1] = true";
    let chomp = "param rows = 2\nparam cols = 2\nstate eaten: 0..1 = [[0 for c in 1..cols] for r in 1..rows]\n\
                 move bite(r in 0..rows - 1, c in 0..cols - 1) if r + c > 0 and eaten[r][c] == 0:\n  \
                 for x in r..rows - 1:\n    for y in c..cols - 1: eaten[x][y] = 1";
    let boards = [("rows", "1..4"), ("cols", "1..4")];
    for (game, free, condition, sizes) in [
        (named("cram"), "rows,cols", "rows % 2 == 0 and rows > 0", &[("rows", "2"), ("cols", "0..7")][..]),
        (setup(PAINTING), "n", "", &[("n", "0..4")]),
        (setup(row), "n", "n % 2 == 0", &[("n", "14")]),
        (named("hex"), "size", "size > 0", &[("size", "1..3")]),
        (named("bridg-it"), "size", "size > 0", &[("size", "1..2")]),
        (named("chomp"), "rows,cols", "", &boards),
        (setup(chomp), "rows,cols", "min(rows, cols) > 0", &boards),
    ] {
        let lose = proved(&game, &goal(free, condition)).lose.unwrap();
        assert_loses_just_where(&sizes.iter().fold(game, |game, (name, range)| game.set(name, range)), &lose);
    }
}

#[test]
fn boards_that_differ_only_when_large_get_no_theorem_for_every_size() {
    let cram = certificate(&named("cram"), &goal("rows,cols", "rows % 2 == 0 and cols % 2 == 0"));
    let hex = certificate(&named("hex"), &goal("size", "size > 0"));
    let bridg_it = certificate(&named("bridg-it"), &goal("size", "size > 0"));
    let chomp = certificate(&named("chomp"), &goal("rows,cols", "min(rows, cols) > 1"));
    let painting = certificate(&setup(PAINTING), &goal("n", ""));
    for (true_one, old, new) in [
        (
            &cram,
            "if board[r][c] == 0 and board[r][c + 1] == 0",
            "if r != 100 and board[r][c] == 0 and board[r][c + 1] == 0",
        ),
        (&cram, "board[r][c + 1] = 1", "board[r][c + 1] = 1 if cols < 50 else 0"),
        (&cram, "board[r + 1][c] == 0:", "board[r + 1][c] == 0 and (rows < 50 or get(board, r + 20, c, 0) == 0):"),
        (
            &cram,
            "board[r + 1][c] == 0:",
            "board[r + 1][c] == 0 and (rows < 50 or all(board[x][c] == 0 for x in 0..r)):",
        ),
        (&cram, "grid(rows, cols)", "[[1 if r == 30 and c < 2 else 0 for c in 0..cols - 1] for r in 0..rows - 1]"),
        (&cram, "symmetry flips(board)", "mover wins if rows > 50 and board[0][0] == 1"),
        (&cram, "cols % 2 == 0", "(cols % 2 == 0 or cols > 50)"),
        (&hex, "if board[r][c] == 0:", "if board[r][c] == 0 and (size < 50 or r > 0):"),
        (&hex, "if board[r][c] == 0:", "if board[r][c] == 0 and (size < 50 or r + c != size - 1):"),
        (&hex, "if board[r][c] == 0:", "if board[r][c] == 0 and (size < 50 or mover == White or r == c):"),
        (&hex, "if board[r][c] == 0:", "if board[r][c] == 0 and (size < 50 or board[c][r] != other):"),
        (&hex, "Black wins if joins", "Black wins if size < 50 and joins"),
        (&hex, "grid(size, size)", "[[2 if r == 60 else 0 for c in 1..size] for r in 1..size]"),
        (&bridg_it, "0 if (r + c) % 2 == 0 else", "0 if (r + c) % 2 == 0 or min(r, c) > 60 else"),
        (&bridg_it, "if board[r][c] == 0:", "if board[r][c] == 0 and (size < 50 or r + c != last):"),
        (&chomp, "if r + c > 0:", "if r + c > 0 and (bar[r] < 50 or bar[rows - 1] < cols):"),
        (&chomp, "min(bar[below], c)", "min(bar[below], c if rows < 50 else bar[r] - 1)"),
        (&chomp, "min(bar[below], c)", "min(bar[below], c) if rows < 50 or r > 0 else bar[below]"),
        (&painting, "if b[r][c] == 0 and", "if (n < 50 or 2 * r + 1 != n or r != c) and b[r][c] == 0 and"),
    ] {
        assert!(!is_valid(&reworded(true_one, old, new)), "{new}");
    }
}

#[test]
fn a_board_that_cannot_be_built_is_solved_by_its_argument() {
    let solve = |game: Setup| {
        let answer = game.solve(&Ask::new().certificate(true), &Options::new()).unwrap();
        answer.certificate.unwrap().verify(&Options::new()).unwrap();
        (answer.outcome.unwrap(), answer.chosen)
    };
    let centre = format!("down({}, 2)", 5 * 10u128.pow(20) - 1);
    assert_eq!(solve(named("cram").set("rows", "10**21").set("cols", 5)), (Outcome::Win, Some(centre)));
    assert_eq!(solve(named("cram").set("rows", "10**18").set("cols", "10**18")), (Outcome::Lose, None));
    assert_eq!(solve(named("hex").set("size", "10**18")), (Outcome::Win, None));
    assert_eq!(solve(named("chomp").set("rows", "10**18").set("cols", "10**9")), (Outcome::Win, None));
    let odd = named("cram").set("rows", "10**18 + 1").set("cols", "10**18 + 1").solve(&Ask::new(), &Options::new());
    assert!(odd.is_err_and(|error| error.to_string().contains("too large")));
}

#[test]
fn a_ranking_that_counts_up_needs_a_ceiling() {
    let race = setup("param target = 20\nstate n = 0\nmove up(t in 1..3) if n + t <= target: n += t");
    let lose = proved(&race, &Goal::new().free("n").free("target")).lose.unwrap();
    for target in 0..12 {
        assert_loses_just_where(&race.clone().set("target", target).set("n", "0..20"), &lose);
    }
    // Without the ceiling these labels still follow the rules, though all play is endless.
    let true_one =
        certificate(&setup("state n = 0\nmove up if n < 50: n += 1"), &Goal::new().claim("n % 2 == 0 or n > 50"));
    let mut endless = reworded(&reworded(&true_one, " if n < 50", ""), " or n > 50", "");
    let argument = endless["argument"].as_object_mut().unwrap();
    argument.insert("automaton".into(), Value::Null);
    argument.insert("labels".into(), serde_json::json!({"outcomes": {"lose": "n % 2 == 0", "draw": "false"}}));
    let verdict = Certificate::parse(&endless.to_string(), &Options::new()).unwrap().verify(&Options::new());
    assert!(verdict.is_err_and(|reason| reason.to_string().contains("may fall for ever")));
}

#[test]
fn a_race_is_proved_for_every_target_and_step() {
    let race = setup(
        "param target = 21\nparam step = 3\nstate total = 0\nmove say(d in 1..step) if total + d <= target: total += d",
    );
    let lose = proved(&race, &goal("target,step,total", "step >= 1")).lose.unwrap();
    for (target, step) in (0..14).flat_map(|target| (1..6).map(move |step| (target, step))) {
        assert_loses_just_where(&race.clone().set("target", target).set("step", step).set("total", "0..16"), &lose);
    }
}

#[test]
fn a_large_param_is_answered_by_the_theorem_for_all_its_values() {
    let game = named("take").set("k", "10**12").set("n", "7 * (10**12 + 1) + 5");
    let answer = game.solve(&Ask::new().certificate(true), &Options::new()).unwrap();
    assert_eq!((answer.outcome, answer.chosen.as_deref()), (Some(Outcome::Win), Some("take(5)")));
    answer.certificate.unwrap().verify(&Options::new()).unwrap();
}

#[test]
fn a_claim_that_was_tried_nowhere_is_no_conjecture() {
    let long_lists = goal("", "len(piles) > 10").any_length(true).claim("xor(piles) == 1");
    let proof = named("nim").prove(&long_lists, &Options::new()).unwrap();
    assert!(proof.status == Status::Unknown && proof.conjecture.is_none(), "{proof}");
}

#[test]
fn the_first_size_without_an_argument_is_named() {
    let game = setup(
        "param n = 5\nstate b: 0..1 = [0] * n\nmove mark(i in indices(b)) if b[i] == 0 and (n < 37 or i != 2): b[i] = 1",
    );
    let proof = game.prove(&goal("n", ""), &Options::new()).unwrap();
    assert!(proof.to_string().contains("for n = 37;"), "{proof}");
}
