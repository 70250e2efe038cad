//! Generated games, through every way to an answer, against a naive solver.
//!
//! `WINWARD_SEEDS=5000 cargo test --test whole_games` runs more.

#[path = "../common/mod.rs"]
mod common;
mod forgeries;
mod methods;
mod naive;
mod points;
mod summaries;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use common::briefly;
use fastrand::Rng;
use naive::Truth;
use winward::{Answer, Ask, Counts, Goal, Options, Outcome, Player, Rules, Selection, Setup, Status};
use winward_testing::{families, seeds};

/// Runs `test` on every case, so that one failure does not hide the others.
fn each_passes<T: Clone + Debug>(cases: impl IntoIterator<Item = T>, mut test: impl FnMut(T)) {
    let fails = |case: &T| catch_unwind(AssertUnwindSafe(|| test(case.clone()))).is_err();
    let failed: Vec<T> = cases.into_iter().filter(fails).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

/// The engines, arguments and kinds of strategy that were met.
type Met = BTreeSet<String>;

fn check_answer(answer: &Answer, truth: &Truth) {
    assert_eq!((answer.outcome, answer.limit), (Some(truth.outcomes[0]), None));
    assert!(
        answer
            .chosen
            .iter()
            .all(|chosen| truth.outcomes[0] != Outcome::Lose && truth.moves().contains(&(chosen, answer.outcome)))
    );
    if let Some(moves) = &answer.moves {
        assert_eq!(moves.iter().map(|judged| (&*judged.spelling, judged.outcome)).collect::<Vec<_>>(), truth.moves());
    }
    answer.certificate.iter().for_each(|certificate| certificate.verify(&Options::new()).unwrap());
}

fn check_and_note(answer: &Answer, truth: &Truth, met: &mut Met) {
    check_answer(answer, truth);
    met.extend(
        [answer.engine, answer.basis.map(|basis| basis.word()), answer.native.then_some("native")]
            .into_iter()
            .flatten()
            .map(str::to_owned),
    );
}

fn check_solves(setup: &Setup, truth: &Truth, has_values: bool, met: &mut Met) {
    let all = Ask::new().all(true);
    let is_split = setup.rules().text().contains("split");
    let mut texts = Vec::new();
    for options in [
        Options::new().threads(1),
        Options::new().threads(3),
        Options::new().interpret(true),
        Options::new().symmetry(false),
    ] {
        let answers =
            [Ask::new().certificate(true), Ask::new().moves(true), all].map(|ask| setup.solve(&ask, &options).unwrap());
        answers.iter().for_each(|answer| check_and_note(answer, truth, met));
        assert_eq!(answers[2].remoteness, truth.remoteness[0]);
        // The rest of the text tells which method came first, and that may vary.
        texts.push(answers.each_ref().map(|answer| (answer.verdict(), answer.moves.clone())));
        if texts.len() == 4 && !is_split {
            assert_eq!(answers[2].counts, Some(truth.outcomes.iter().copied().map(Some).collect::<Counts>()));
        }
    }
    assert_eq!(texts[0], texts[1]);
    match (
        setup.solve(&Ask::new().grundy(true).moves(true), &Options::new()),
        has_values.then(|| truth.grundy()).flatten(),
    ) {
        (Ok(answer), value) => {
            assert!(value.is_some() && answer.grundy == value);
            check_and_note(&answer, truth, met);
        }
        // Rules with `again` have no values, even from a start at which that makes no difference.
        (Err(error), value) => assert!(value.is_none() || setup.rules().text().contains("again"), "{error}"),
    }
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..if is_split { 0 } else { 2 } {
        let saved = setup.solve(&all, &Options::new().save(folder.path())).unwrap();
        check_and_note(&saved, truth, met);
        assert_eq!(saved.verdict(), texts[0][2].0);
    }
}

fn check_strategy(setup: &Setup, truth: &Truth, mover: Player, met: &mut Met) {
    let strategy = setup.find_strategy(&Options::new()).unwrap();
    let expected = match truth.outcomes[0] {
        Outcome::Lose => (mover.other(), Outcome::Win),
        outcome => (mover, outcome),
    };
    assert_eq!(strategy.player.zip(strategy.guarantee), Some(expected));
    strategy.certificate.iter().for_each(|certificate| certificate.verify(&Options::new()).unwrap());
    met.extend(strategy.kind.map(|kind| format!("{kind:?} strategy")));
}

fn check_table_and_theorem(setup: &Setup, (name, range): (&str, &str), met: &mut Met) {
    let options = Options::new();
    let starts = setup.clone().set(name, range);
    let table = starts.table(&Ask::new(), &Selection::new(), &options).unwrap();
    for row in &table.rows {
        let start = setup.clone().set(name, &table.at(row)[0]).position(&options).unwrap();
        assert_eq!(row.outcome, Some(Truth::new(&start).outcomes[0]), "at {start}");
    }
    let proof = setup.prove(&Goal::new(), &briefly()).unwrap();
    assert_eq!(proof.certificate.is_some(), proof.status == Status::Proved);
    proof.certificate.iter().for_each(|certificate| certificate.verify(&options).unwrap());
    for (formula, outcome) in [(&proof.lose, Outcome::Lose), (&proof.draw, Outcome::Draw)] {
        let Some(formula) = formula else { continue };
        let named = starts.table(&Ask::new(), &Selection::new().condition(formula), &options).unwrap();
        assert!(named.rows.iter().eq(table.rows.iter().filter(|row| row.outcome == Some(outcome))), "{formula}");
        met.insert("formula".to_owned());
    }
    // The same claim but for one start must be refuted.
    if let Some(lose) = &proof.lose {
        let start = setup.position(&options).unwrap();
        let at_start = start.values()[0].iter().map(|(name, value)| format!("{name} == {value}")).collect::<Vec<_>>();
        let claim = Goal::new().claim(format!("({lose}) != ({})", at_start.join(" and ")));
        assert_eq!(setup.prove(&claim, &options).unwrap().status, Status::Refuted);
    }
}

fn check_game(seed: u64, met: &mut Met) {
    let mut rng = Rng::with_seed(seed);
    let options = Options::new();
    let game = families::game(&mut rng);
    let is_misere = rng.u8(..5) == 0;
    println!("seed {seed}, misère {is_misere}:\n{}", game.rules);
    let rules = Rules::parse("generated", &game.rules).unwrap();
    let mut setup =
        Setup::new(rules.clone()).misere(is_misere).turn(if rng.u8(..4) == 0 { Player::Second } else { Player::First });
    let is_split = game.rules.contains("split");
    game.range.into_iter().for_each(|range| check_table_and_theorem(&setup, range, met));
    for _ in 0..rng.usize(..6).saturating_sub(2) {
        let moves = setup.position(&options).unwrap().moves(&options).unwrap();
        setup = rng.choice(&moves).iter().fold(setup, |setup, (spelling, _)| setup.after(spelling));
    }
    let start = setup.position(&options).unwrap();
    println!("from {}", start.one_line());
    let truth = Truth::new(&start);
    check_solves(&setup, &truth, rules.is_impartial() && !is_misere, met);
    if !is_split {
        check_strategy(&setup, &truth, start.mover(), met);
    }
}

#[test]
fn every_way_agrees_with_the_naive_solver() {
    let mut met = Met::new();
    each_passes(seeds(130), |seed| check_game(seed, &mut met));
    let ways = [
        "layers",
        "sweep",
        "graph",
        "search",
        "saved",
        "native",
        "heap",
        "dense table",
        "independent entries",
        "regions",
        "mirror",
        "stealing",
        "pairing",
        "formula",
    ];
    assert!(ways.iter().all(|way| met.contains(*way)), "{met:?}");
}
