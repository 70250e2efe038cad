//! Conway's values, sums of any games, genera and quotients, from rules files and against plain play.

mod common;

use std::collections::HashMap;

use common::{after_random_moves, named, setup};
use fastrand::Rng;
use serde_json::json;
use winward::{
    Approach, Ask, Certificate, Error, GameValue, Level, Method, Options, Outcome, Player, Position, Pruning, Rules,
    Setup,
};
use winward_testing::{families, seeds};

const PLAYERS: [Player; 2] = [Player::First, Player::Second];

fn value_by(game: &Setup, options: &Options) -> Option<GameValue> {
    game.solve(&Ask::new().value(true), options)
        .unwrap_or_else(|error| panic!("{error}\n{}", game.rules().text()))
        .value
}

/// Who wins a sum in which play ends, on the interpreter.
fn played(position: &Position, misere: bool, known: &mut HashMap<String, Outcome>) -> Outcome {
    let key = format!("{:?} {:?}", position.values(), position.mover());
    if !known.contains_key(&key) {
        let moves = position.moves(&Options::new()).unwrap();
        let wins =
            moves.is_empty() && misere || moves.iter().any(|(_, next)| played(next, misere, known) == Outcome::Lose);
        known.insert(key.clone(), if wins { Outcome::Win } else { Outcome::Lose });
    }
    known[&key]
}

fn assert_plays_as_judged(sum: &Setup, misere: bool) {
    let (options, known) = (Options::new(), &mut HashMap::new());
    let sum = sum.clone().misere(misere);
    let position = sum.position(&options).unwrap();
    let moves = position.moves(&options).unwrap();
    let best = moves.iter().filter(|(_, next)| played(next, misere, known) == Outcome::Lose).map(|(spelt, _)| &**spelt);
    let best: Vec<&str> = best.collect();
    let judged = sum.solve(&Ask::new().moves(true), &options).unwrap();
    assert_eq!(
        (judged.outcome, judged.best()),
        (Some(played(&position, misere, known)), Some(best.clone())),
        "{position}"
    );
    let chosen = sum.solve(&Ask::new(), &options).unwrap().chosen;
    assert!(chosen.map_or(best.is_empty(), |chosen| best.contains(&&*chosen)), "{position}");
}

/// A small partisan board, unless it was given some oddity.
fn board(rng: &mut Rng) -> Option<String> {
    Some(families::boards::partisan(rng).rules).filter(|text| !text.contains("misere") && !text.contains("draw if"))
}

#[test]
fn a_game_less_its_value_is_lost_by_whoever_starts() {
    let (options, mut on_cells) = (Options::new(), 0);
    for seed in seeds(60) {
        let Some(text) = board(&mut Rng::with_seed(seed)) else { continue };
        let value = value_by(&setup(&text), &options.clone().method(Method::Search)).unwrap();
        let by_parts = value_by(&setup(&text), &options.clone().method(Method::Partisan));
        assert!(by_parts.as_ref().is_none_or(|own| *own == value), "{text}");
        on_cells += usize::from(by_parts.is_some());
        let difference = setup(&text).plus(value.negative(&options).unwrap().rules(&options).unwrap());
        for turn in PLAYERS {
            let position = difference.clone().turn(turn).position(&options).unwrap();
            assert_eq!(played(&position, false, &mut HashMap::new()), Outcome::Lose, "{text}\n{value}");
            let outcome =
                setup(&text).turn(turn).solve(&Ask::new(), &options.clone().method(Method::Search)).unwrap().outcome;
            let wins = [["L", "N"], ["R", "N"]][turn as usize].contains(&value.class());
            assert_eq!(outcome == Some(Outcome::Win), wins, "{text}\n{value}");
        }
    }
    assert!(on_cells * 2 > seeds(60).count(), "{on_cells}");
}

/// Each pair is a guard for Left's domino and for Right's. They break sliding, flipping or transposing somewhere.
#[test]
fn parts_share_a_value_only_where_the_moves_make_them_alike() {
    let guards = [
        ("true", "true"),
        ("c != 2", "true"),
        ("r + c != 3", "r + c != 3"),
        ("r % 2 == 0", "c % 2 == 0"),
        ("true", "r < 3"),
        ("get(b, 4 * r + c + 1, 0) == 0", "true"),
    ];
    for (left, right) in guards {
        let text = format!(
            "state b: 0..1 = [0] * 16
move upright(r in 0..2, c in 0..3) if mover == first and {left} and b[4 * r + c] + b[4 * r + c + 4] == 0: b[4 * r + c] = 1; b[4 * r + c + 4] = 1
move flat(r in 0..3, c in 0..2) if mover == second and {right} and b[4 * r + c] + b[4 * r + c + 1] == 0: b[4 * r + c] = 1; b[4 * r + c + 1] = 1"
        )
        .replace("get(b, 4 * r + c + 1, 0)", "b[(4 * r + c + 1) % 16]");
        for seed in 0..3 {
            let game = after_random_moves(setup(&text), seed, &mut Rng::with_seed(seed as u64));
            let truth = value_by(&game, &Options::new().method(Method::Search).threads(1));
            for threads in [1, 3] {
                assert_eq!(value_by(&game, &Options::new().method(Method::Partisan).threads(threads)), truth, "{text}");
            }
        }
    }
}

#[test]
fn threads_and_engines_agree_on_larger_games() {
    let snort = "param g = cycle_graph(9)\nstate v: 0..2 = [0] * len(g)\n\
                 move paint(i in indices(g)) if v[i] == 0 and all(v[j] != other for j in g[i]): v[i] = mover";
    let amazons = include_str!("../../../bench/amazons.game");
    for game in [
        named("domineering").set("rows", 4).set("cols", 5),
        named("clobber").set("board", "XOXO|OXOX|XOOX"),
        named("toads-and-frogs").set("strip", "TTT....FFF"),
        setup(snort),
        setup(amazons).set("board", "X..|.#.|..O"),
    ] {
        let truth = value_by(&game, &Options::new().method(Method::Search).threads(1)).unwrap();
        for (method, threads) in [(Method::Search, 4), (Method::Partisan, 1), (Method::Partisan, 4)] {
            let found = value_by(&game, &Options::new().method(method).threads(threads));
            assert_eq!(
                found.map(|own| own.to_string()),
                Some(truth.to_string()),
                "{method:?}\n{}",
                game.rules().text()
            );
        }
    }
}

#[test]
fn sums_of_any_games_are_judged_as_they_play() {
    let splitting = "state n: nat = 4\nmove one(k in 0..n - 1) if mover == first: split n into k, n - 1 - k\n\
                     move two(k in 0..n - 2) if mover == second: split n into k, n - 2 - k";
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let Some(text) = board(rng) else { continue };
        let value = ["{2|-1}", "^*", "-3/4", "v3*2", "{1|0||-1/2}", "Tiny(1)"][rng.usize(..6)];
        let sum = setup(&text).plus(Rules::named(&format!("value:{value}")).unwrap());
        let sum = match rng.u8(..3) {
            0 => sum.plus(Rules::named("kayles").unwrap()).set("n", 3),
            1 => setup(splitting).plus(Rules::named(&format!("value:{value}")).unwrap()),
            _ => sum,
        };
        assert_plays_as_judged(&sum.turn(PLAYERS[rng.usize(..2)]), rng.u8(..4) == 0);
    }
}

fn graph_game(rng: &mut Rng) -> String {
    let size = rng.usize(2..7);
    let mut arrows =
        |from: usize| (0..size).filter(|&to| rng.u8(..if to < from { 2 } else { 5 }) == 0).collect::<Vec<_>>();
    let graph: Vec<Vec<usize>> = (0..size).map(&mut arrows).chain([vec![size - 1]]).collect();
    format!("let next = {graph:?}\nstate v: 0..{size} = {size}\nmove go(to in next[v]): v = to")
}

#[test]
fn a_sum_with_cycles_is_judged_as_the_game_that_holds_both_parts() {
    let (options, mut outcomes) = (Options::new(), [0; 3]);
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let (text, heap) = (graph_game(rng), rng.u8(..4));
        let (other, rules) = match seed % 3 {
            0 => ("take(t in 1..n): n -= t", format!("state n: nat = {heap}")),
            1 => ("take(t in 1..2) if mover == first or t == 2: n -= t", format!("state n: nat = {heap}")),
            _ => ("take(t in [-1, 1]) if n > 0: n -= t", format!("state n: 0..3 = {heap}")),
        };
        let rules = format!("{rules}\nmove {other}");
        let misere = rng.u8(..5) == 0;
        let truth = setup(&format!("{text}\n{rules}")).misere(misere).solve(&Ask::new().all(true), &options).unwrap();
        let sum = setup(&text).plus(setup(&rules).rules().clone()).misere(misere);
        let judged = sum.solve(&Ask::new().moves(true), &options).unwrap();
        let best: Vec<&str> = judged.best().unwrap().into_iter().map(|spelt| &spelt[3..]).collect();
        assert_eq!((judged.outcome, Some(best)), (truth.outcome, truth.best()), "{text}\n{rules}");
        assert_eq!(
            sum.solve(&Ask::new().remoteness(true), &options).unwrap().remoteness,
            truth.remoteness,
            "{text}\n{rules}"
        );
        outcomes[truth.outcome.unwrap() as usize] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 2), "{outcomes:?}");
}

#[test]
fn the_computer_wins_a_won_sum_and_explains_it() {
    let options = Options::new();
    let mut won = 0;
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let first =
            if seed % 2 == 0 { setup(&graph_game(rng)) } else { named("domineering").set("rows", 2).set("cols", 3) };
        let mut sum = first.plus(Rules::named("kayles").unwrap()).set("n", rng.u8(..5));
        assert!(sum.position(&options).unwrap().explain(Approach::Best, &options).unwrap().blocks.len() > 2);
        if sum.solve(&Ask::new(), &options).unwrap().outcome != Some(Outcome::Win) {
            continue;
        }
        for turn in 0.. {
            let position = sum.position(&options).unwrap();
            let level = if turn % 2 == 0 { Level::Perfect } else { Level::Easy };
            let Some(choice) = position.choose(level, std::time::Duration::from_secs(60), seed, &options).unwrap()
            else {
                assert_eq!(turn % 2, 1, "{position}");
                break;
            };
            assert!(turn < 100, "{position}");
            sum = sum.after(&choice.spelling);
        }
        won += 1;
    }
    assert!(won > 5, "{won}");
}

#[test]
fn each_node_of_a_tree_has_its_own_value() {
    let options = Options::new();
    let position = named("toads-and-frogs").set("strip", "TT..F").position(&options).unwrap();
    let tree = position.tree(Pruning::new().values(true), &options).unwrap();
    assert!(tree.nodes.len() > 5);
    for node in tree.nodes {
        let own = node.position.solve(&Ask::new().value(true), &options).unwrap();
        assert_eq!((node.value, node.outcome), (own.value.map(|value| value.to_string()), own.outcome));
    }
}

fn octal(rng: &mut Rng) -> Rules {
    Rules::named(&format!("0.{}{}{}", rng.u8(..8), rng.u8(1..8), rng.u8(..4))).unwrap()
}

#[test]
fn a_genus_tells_which_heap_makes_a_sum_lost() {
    let heaps = Rules::named("nim").unwrap();
    for seed in seeds(15) {
        let rng = &mut Rng::with_seed(seed);
        let game = Setup::new(octal(rng)).set("n", rng.u8(..13)).misere(true);
        let genus = game.solve(&Ask::new().value(true), &Options::new()).unwrap().genus.unwrap();
        for (twos, digit) in genus.split_once('^').unwrap().1.chars().enumerate() {
            let sum = game.clone().plus(heaps.clone()).set("piles", format!("[{}{digit}]", "2, ".repeat(twos)));
            assert_eq!(sum.solve(&Ask::new(), &Options::new()).unwrap().outcome, Some(Outcome::Lose), "{genus}");
        }
    }
}

#[test]
fn a_quotient_judges_sums_as_the_search_does() {
    let mut answered = 0;
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let rules = octal(rng);
        let sum = (0..2).fold(Setup::new(rules.clone()).set("n", rng.u8(..16)), |sum, _| {
            sum.plus(rules.clone()).set("n", rng.u8(..10))
        });
        let by = |options: Options| sum.clone().misere(true).solve(&Ask::new().moves(true), &options).unwrap();
        let (truth, found) =
            (by(Options::new().method(Method::Search)), by(Options::new().method(Method::Heap).work(20_000)));
        if found.outcome.is_some() {
            assert_eq!(
                (found.outcome, found.best(), found.engine),
                (truth.outcome, truth.best(), Some("quotient")),
                "{}",
                rules.title()
            );
            answered += 1;
        }
    }
    assert!(answered * 2 > seeds(30).count(), "{answered}");
}

#[test]
fn a_quotients_certificate_fails_once_anything_in_it_is_changed() {
    let options = Options::new();
    let verdict = |json: &serde_json::Value| Certificate::parse(&json.to_string(), &options)?.verify(&options);
    for sample in
        [include_str!("certificates/quotients/periodic.json"), include_str!("certificates/quotients/partial.json")]
    {
        let sample: serde_json::Value = serde_json::from_str(sample).unwrap();
        verdict(&sample).unwrap();
        let order = sample["argument"]["order"].as_u64().unwrap();
        let rng = &mut Rng::with_seed(0);
        for list in ["/argument/heaps", "/argument/lost", "/argument/generators/0", "/argument/generators/2"].repeat(15)
        {
            let mut forged = sample.clone();
            let entries = forged.pointer_mut(list).unwrap().as_array_mut().unwrap();
            let place = rng.usize(..entries.len());
            entries[place] = json!((entries[place].as_u64().unwrap() + rng.u64(1..order)) % order);
            assert!(matches!(verdict(&forged), Err(Error::False(_))), "{list}/{place}");
        }
        // The rules differ at a small heap; and only far beyond those that are listed, which a period cannot allow.
        for (heap, is_harmless) in [(8, false), (500, sample["argument"]["repeats"].is_null())] {
            let mut other = sample.clone();
            other["game"]["rules"].as_array_mut().unwrap().push(json!(format!("move odd if n == {heap}: n = 1")));
            assert_eq!(verdict(&other).is_ok(), is_harmless, "{heap}");
        }
        let mut short = sample.clone();
        short["argument"]["heaps"].as_array_mut().unwrap().pop();
        assert!(verdict(&short).is_err());
    }
}

#[test]
fn the_explanation_of_a_value_names_a_winning_move() {
    let options = Options::new();
    let position = named("toads-and-frogs").set("strip", "TT..F").position(&options).unwrap();
    let explanation = position.explain(Approach::Value, &options).unwrap().to_markdown();
    assert!(explanation.contains("(Toad) wins, by step(1)"), "{explanation}");
}
