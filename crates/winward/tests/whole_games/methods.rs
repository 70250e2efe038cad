//! Each method forced alone: on generated games, on their respellings and on their near misses.

use std::collections::BTreeMap;

use fastrand::Rng;
use winward::{Ask, Limit, Method, Options, Outcome, Setup};
use winward_testing::{Spelling, bundled, families, near_misses, respelt, seeds};

use crate::common::{briefly, setup};
use crate::naive::Truth;
use crate::{check_answer, each_passes};

/// The methods that answer, each with its outcome.
type Answers = BTreeMap<&'static str, Outcome>;

/// How many games each method has answered.
#[derive(Debug, Default)]
struct Tally(BTreeMap<&'static str, usize>);

impl Tally {
    fn add(&mut self, answers: &Answers) {
        answers.keys().for_each(|method| *self.0.entry(method).or_default() += 1);
    }

    fn assert_each_answered(&self, at_least: usize) {
        println!("games answered by each method: {:?}", self.0);
        for method in special_methods() {
            assert!(self.0.get(method.word()).is_some_and(|&games| games >= at_least), "{method:?}: {:?}", self.0);
        }
    }
}

fn special_methods() -> impl Iterator<Item = Method> {
    Method::all().filter(|&method| method != Method::Search)
}

/// What each of `methods` says alone. With `truth`, the outcome, the move and the certificate are checked.
fn answers(game: &Setup, methods: impl Iterator<Item = Method>, truth: Option<&Truth>) -> Answers {
    let answer = |method: Method| {
        // The value of an entry is a question of its own, in which the work that each method gets depends on the clock.
        let options = if method == Method::Entries { Options::new() } else { briefly() }.method(method);
        let answer = game.solve(&Ask::new().certificate(true), &options).unwrap();
        if answer.outcome.is_none() {
            assert!(matches!(answer.limit, Some(Limit::Method | Limit::Work)), "{method:?}: {answer}");
        } else if let Some(truth) = truth {
            println!("by {method:?}");
            check_answer(&answer, truth);
            let judged = game.solve(&Ask::new().moves(true), &options).unwrap();
            Some(&judged).filter(|judged| judged.limit.is_none()).inspect(|judged| check_answer(judged, truth));
        }
        Some((method.word(), answer.outcome?))
    };
    methods.filter_map(answer).collect()
}

fn checked_answers(text: &str, methods: impl Iterator<Item = Method>) -> Answers {
    println!("{text}");
    let game = setup(text);
    answers(&game, methods, Some(&Truth::new(&game.position(&Options::new()).unwrap())))
}

#[test]
fn each_method_alone_agrees_with_the_naive_solver() {
    let mut tally = Tally::default();
    each_passes(seeds(260), |seed| {
        tally.add(&checked_answers(&families::game(&mut Rng::with_seed(seed)).rules, Method::all()));
    });
    tally.assert_each_answered(5);
}

#[test]
fn at_a_near_miss_a_method_withdraws_or_is_right() {
    let mut still_applies = Tally::default();
    let mut withdraws = Tally::default();
    each_passes(seeds(130), |seed| {
        let rng = &mut Rng::with_seed(1000 + seed);
        let text = families::game_of_fixed_shape(rng).rules;
        let applied = answers(&setup(&text), special_methods(), None);
        let applies = |method: &Method| applied.contains_key(method.word());
        for miss in near_misses(&text, rng).into_iter().filter(|_| !applied.is_empty()) {
            // A sum of partisan games is refused whatever the method.
            if miss.contains("split") && !setup(&miss).rules().is_impartial() {
                continue;
            }
            let kept = checked_answers(&miss, special_methods().filter(applies));
            still_applies.add(&kept);
            withdraws.add(&applied.clone().into_iter().filter(|(method, _)| !kept.contains_key(method)).collect());
        }
    });
    still_applies.assert_each_answered(3);
    withdraws.assert_each_answered(1);
}

/// Returns the answers to `text`, which every respelling must share, with the spellings that changed it.
fn assert_respellings_agree(text: &str) -> (Answers, Vec<Spelling>) {
    let plain = respelt(text, Spelling::Plain).unwrap();
    let expected = answers(&setup(&plain), Method::all(), None);
    let assert_agrees = |other: &str| {
        let mut found = answers(&setup(other), Method::all(), None);
        // How soon a search ends depends on the order of the moves and on the hints that it has to check, so it may
        // miss its limit in one spelling only.
        match expected.get("search") {
            Some(&outcome) => _ = found.entry("search").or_insert(outcome),
            None => _ = found.remove("search"),
        }
        assert_eq!(found, expected, "\n{other}\nfrom\n{plain}");
    };
    assert_agrees(text);
    let mut spellings = Vec::new();
    for spelling in Spelling::OTHERS {
        if let Some(other) = respelt(text, spelling) {
            assert_agrees(&other);
            spellings.push(spelling);
        }
    }
    (expected, spellings)
}

#[test]
fn a_respelt_generated_game_keeps_its_answer_and_its_methods() {
    let mut tally = Tally::default();
    let mut used = Vec::new();
    each_passes(seeds(100), |seed| {
        let (answers, spellings) = assert_respellings_agree(&families::game(&mut Rng::with_seed(2000 + seed)).rules);
        tally.add(&answers);
        used.extend(spellings);
    });
    tally.assert_each_answered(1);
    assert!(Spelling::OTHERS.iter().all(|spelling| used.contains(spelling)));
}

#[test]
fn a_respelt_bundled_game_keeps_its_answer_and_its_methods() {
    let mut tally = Tally::default();
    each_passes(bundled(), |(_, text)| tally.add(&assert_respellings_agree(&text).0));
    assert!(["mirror", "switching", "stealing", "hex", "heap", "regions"].iter().all(|way| tally.0.contains_key(way)));
}

#[test]
fn respelt_games_that_are_too_large_to_search_keep_their_arguments() {
    let sized = |name: &str, changes: &[(&str, &str)]| {
        changes.iter().fold(winward_testing::bundled_game(name), |text, (from, to)| text.replace(from, to))
    };
    let painting = "param n = 21\nstate b: 0..1 = grid(n, n)\nmove paint(r in 0..n - 1, c in 0..n - 1) if b[r][c] == 0 and \
        get(b, r - 1, c, 0) + get(b, r + 1, c, 0) + get(b, r, c - 1, 0) + get(b, r, c + 1, 0) == 0: b[r][c] = 1";
    for (text, engine) in [
        (sized("cram", &[("rows = 4", "rows = 20"), ("cols = 5", "cols = 21")]), "mirror"),
        (painting.to_owned(), "mirror"),
        (sized("hex", &[("size = 4", "size = 11")]), "stealing"),
        (sized("bridg-it", &[("size = 3", "size = 8")]), "pairing"),
        (sized("chomp", &[("rows = 3", "rows = 20"), ("cols = 4", "cols = 30")]), "stealing"),
        (sized("nim", &[("[3, 4, 5]", "[10**12, 10**13, 7, 10**6]")]), "independent entries"),
        (sized("kayles", &[("n = 12", "n = 10**12")]), "heap"),
    ] {
        for other in Spelling::OTHERS.into_iter().filter_map(|spelling| respelt(&text, spelling)).chain([text.clone()])
        {
            let answer = setup(&other).solve(&Ask::new(), &Options::new().work(100_000)).unwrap();
            assert_eq!((answer.outcome, answer.engine), (Some(Outcome::Win), Some(engine)), "{other}");
        }
    }
}
