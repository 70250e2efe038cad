//! What is said covers all that it seems to: every start, every length, every hint, and no more than was worked out.

mod common;

use common::{briefly, named, setup};
use winward::{Approach, Ask, Certificate, Error, Goal, Method, Options, Outcome, Selection, Status};

#[test]
fn a_goal_counts_wherever_the_ending_for_a_full_board_is_written() {
    let claim = |rows: u8, cols: u8| {
        format!(
            "state board: 0..2 = grid({rows}, {cols})\n\
             move mark(r in 0..{rows} - 1, c in 0..{cols} - 1) if board[r][c] == 0: board[r][c] = mover\n"
        )
    };
    for text in [
        claim(3, 5) + "draw if stuck\nother wins if line(board, other, 3)",
        claim(5, 5) + "second wins if stuck\nfirst wins if joins(board, first, \"down\", \"hex\")",
    ] {
        let outcome = |options| setup(&text).solve(&Ask::new(), &options).unwrap().outcome;
        assert_eq!(outcome(Options::new()), Some(Outcome::Win));
        assert_eq!(outcome(Options::new().method(Method::Pairing)), None);
    }
}

#[test]
fn a_list_made_from_digits_keeps_its_repeats() {
    for list in ["product([digits(n, 2)])", "subsets(digits(n, 2), 1)", "[[d] for d in digits(n, 2)]"] {
        let game = setup(&format!("state n: nat = 10\nmove take if count(p[0] == 1 for p in {list}) <= 20: n -= 1"));
        // Twenty-one ones leave no move.
        assert_eq!(
            game.clone().set("n", "2**21 - 1").solve(&Ask::new(), &Options::new()).unwrap().outcome,
            Some(Outcome::Lose)
        );
        assert_ne!(game.prove(&Goal::new().claim("n % 2 == 0"), &briefly()).unwrap().status, Status::Proved);
        assert_eq!(game.prove(&Goal::new().grundy(true), &briefly()).unwrap().period, None);
    }
}

#[test]
fn starts_of_another_length_are_not_left_out_of_a_theorem() {
    for (counter, entry) in [("nat", "nat"), ("0..60", "0..0")] {
        let rules = |long: u8| {
            format!(
                "state n: {counter} = 3\nstate x: {entry} = [0] * (1 if n < 50 else {long})\nmove take(t in 1..len(x)): n -= t"
            )
        };
        let proof = setup(&rules(2)).prove(&Goal::new().free("n"), &briefly()).unwrap();
        assert_eq!(proof.status, Status::Unknown, "{proof}");
    }
    let one_length = setup("state n: nat = 3\nstate x = [0] * 2\nmove take(t in 1..len(x)): n -= t");
    assert_eq!(one_length.prove(&Goal::new().free("n"), &Options::new()).unwrap().lose.as_deref(), Some("n % 3 == 0"));
}

#[test]
fn a_formula_is_for_any_length_only_if_nothing_is_made_from_the_length() {
    let any_length = |declarations: &str| {
        let text = format!(
            "state piles = [3, 4, 5]\n{declarations}\nmove take(i in indices(piles), t in 1..min(most, piles[i])): piles[i] -= t"
        );
        let proof = setup(&text).prove(&Goal::new().grundy(true), &Options::new()).unwrap();
        assert_eq!(proof.status, Status::Proved);
        proof.any_length
    };
    assert_eq!(any_length("let most = 3").as_deref(), Some("xor(each % 4 for each in piles)"));
    for made_from_the_length in [
        "let most = len(piles)",
        "let last = max(indices(piles))\nlet most = last + 1",
        "def size(list) = len(list)\nparam most = size(indices(piles))",
    ] {
        assert_eq!(any_length(made_from_the_length), None, "{made_from_the_length}");
    }
}

#[test]
fn a_statement_names_the_length_and_the_kind_of_play() {
    let proof = named("nim").misere(true).prove(&Goal::new(), &Options::new()).unwrap();
    let scope = "In every valid position where `piles` has 3 entries and play is misère, ";
    assert!(proof.certificate.unwrap().statement().starts_with(scope));
}

#[test]
fn a_comment_in_a_claim_is_no_part_of_the_statement() {
    let proof = named("bachet").prove(&Goal::new().claim("n % 8 == 0 # and n is prime"), &Options::new()).unwrap();
    assert!(proof.status == Status::Proved && !proof.to_string().contains("prime"), "{proof}");
}

#[test]
fn a_table_tries_a_symmetry_from_every_start() {
    let game = setup(
        "state x = [3, 4]\nmove a(t in 1..3) if x[0] + t <= 20 and (x[0] != 2 or t == 1): x[0] += t\n\
         move b(t in 1..3) if x[1] + t <= 20: x[1] += t\nsymmetry order(x)",
    );
    let table = game.set("x", "0..6,0..6").table(&Ask::new(), &Selection::new(), &Options::new());
    assert!(matches!(table, Err(Error::False(_))));
}

#[test]
fn a_strategy_names_a_sampled_hint_and_its_certificate_needs_none() {
    let game = named("noughts-and-crosses");
    let strategy = game.find_strategy(&Options::new()).unwrap();
    assert_eq!((strategy.status, strategy.guarantee), (Status::Proved, Some(Outcome::Draw)));
    assert_eq!(strategy.assumes, ["symmetry flips(board)"]);
    // The checker reads no hint, so the same table must hold for rules without it.
    let unhinted = strategy.certificate.unwrap().to_json().replace("\"symmetry flips(board)\"", "\"\"");
    let certificate = Certificate::parse(&unhinted, &Options::new()).unwrap();
    assert!(!certificate.rules().contains("symmetry"));
    certificate.verify(&Options::new()).unwrap();
}

#[test]
fn a_start_beyond_64_bits_meets_require_with_its_own_numbers() {
    let game =
        setup("state a = 4\nstate b = 3\nrequire a > b\nmove one(t in 1..a): a -= t\nmove two(t in 1..b): b -= t");
    let solve =
        |a: &str, b: &str| game.clone().set("a", a).set("b", b).solve(&Ask::new().certificate(true), &Options::new());
    assert!(solve("10**30", "10**30 + 1").is_err_and(|error| error.to_string().contains("require")));
    let answer = solve("10**30 + 2", "10**30").unwrap();
    assert_eq!(answer.outcome, Some(Outcome::Win));
    answer.certificate.unwrap().verify(&Options::new()).unwrap();
}

#[test]
fn an_explanation_that_is_cut_short_says_so_and_invents_nothing() {
    let position = named("connect-four").set("cols", 4).position(&Options::new()).unwrap();
    let explain = |options: Options| position.explain(Approach::Best, &options.threads(1)).unwrap().to_string();
    assert!(!explain(Options::new()).contains("is needed"));
    let cut_short: Vec<_> = (0..16).map(|bits| explain(Options::new().work(1 << bits))).collect();
    assert!(cut_short.iter().all(|text| !text.contains("is needed")));
    assert!(cut_short.iter().any(|text| text.contains("The explanation stops here")));
}
