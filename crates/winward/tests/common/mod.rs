//! Compares whichever engine is chosen with a plain solver that steps through positions.
#![allow(dead_code, reason = "each test file uses a part")]

use std::collections::{BTreeSet, HashMap};

use winward::{Answer, Ask, Options, Outcome, Position, Rules, Selection, Setup};

pub fn setup(text: &str) -> Setup {
    Setup::new(Rules::parse("test", text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

pub fn named(name: &str) -> Setup {
    Setup::new(Rules::named(name).unwrap())
}

/// Enough work for any method on a small game, and an early end to the search for a theorem that is not there.
pub fn briefly() -> Options {
    Options::new().threads(1).work(3000)
}

/// Checks a formula for the lost positions on a table, which the strong solver fills.
pub fn assert_loses_just_where(starts: &Setup, lose: &str) {
    let counts = |condition: String| {
        starts
            .table(&Ask::new().remoteness(true), &Selection::new().condition(condition).summary(true), &Options::new())
            .unwrap()
            .counts
    };
    let inside = counts(lose.to_owned());
    let outside = counts(format!("not ({lose})"));
    assert!(
        inside.total() == inside.lose && outside.lose + outside.unknown == 0 && inside.total() + outside.total() > 0,
        "{}\n{lose}",
        starts.rules().text()
    );
}

/// The Grundy value by its definition.
pub fn plain_grundy(position: &Position, options: &Options, known: &mut HashMap<String, u64>) -> u64 {
    let mut parts = position.values();
    parts.sort();
    let key = format!("{parts:?}");
    if !known.contains_key(&key) {
        let values: BTreeSet<u64> =
            position.moves(options).unwrap().iter().map(|(_, next)| plain_grundy(next, options, known)).collect();
        known.insert(key.clone(), (0..).find(|value| !values.contains(value)).unwrap());
    }
    known[&key]
}

/// Checks the outcome, the move, every move's worth and any certificate against the strong solver, on the interpreter.
pub fn assert_agrees(setup: &Setup) -> Answer {
    let options = Options::new();
    let truth = setup.solve(&Ask::new().all(true), &options.clone().interpret(true).symmetry(false)).unwrap();
    let [answer, judged] =
        [Ask::new().certificate(true), Ask::new().moves(true)].map(|ask| setup.solve(&ask, &options).unwrap());
    let context = format!("{}\n{}\n{answer}", setup.rules().text(), truth.position.as_ref().unwrap());
    assert!(truth.outcome.is_some() && answer.outcome == truth.outcome && judged.best() == truth.best(), "{context}");
    assert!(
        answer
            .chosen
            .as_deref()
            .is_none_or(|chosen| truth.outcome != Some(Outcome::Lose) && truth.best().unwrap().contains(&chosen)),
        "{context}"
    );
    answer
        .certificate
        .iter()
        .for_each(|certificate| certificate.verify(&options).unwrap_or_else(|error| panic!("{error}\n{context}")));
    answer
}

/// The setup after up to `count` random moves.
pub fn after_random_moves(mut setup: Setup, count: usize, rng: &mut fastrand::Rng) -> Setup {
    for _ in 0..count {
        let moves = setup.position(&Options::new()).unwrap().moves(&Options::new()).unwrap();
        setup = rng.choice(&moves).iter().fold(setup, |setup, (spelling, _)| setup.after(spelling));
    }
    setup
}
