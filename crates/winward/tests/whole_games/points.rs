//! Generated games for points, through each engine and each command, against minimax on the interpreter's moves.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use winward::{Approach, Ask, Level, Limit, Method, Options, Outcome, Player, Position, Pruning, Selection, Setup};
use winward_testing::{Spelling, families, respelt, seeds};

use crate::common::{after_random_moves, named, setup};
use crate::each_passes;

/// The totals of the first of the best plays, as the player to move sees them. The points so far are part of each key, so
/// this does not rest on their making no difference.
#[derive(Default)]
struct Minimax(HashMap<String, [i64; 2]>);

fn seen_by(player: Player, other: Player, [own, theirs]: [i64; 2]) -> [i64; 2] {
    if player == other { [own, theirs] } else { [theirs, own] }
}

impl Minimax {
    fn moves(&mut self, position: &Position) -> Vec<(String, [i64; 2])> {
        let moves = position.moves(&Options::new()).unwrap().into_iter();
        moves.map(|(spelling, next)| (spelling, seen_by(position.mover(), next.mover(), self.totals(&next)))).collect()
    }

    fn totals(&mut self, position: &Position) -> [i64; 2] {
        let so_far = position.points(&Options::new()).unwrap().unwrap();
        let key = format!("{:?} {:?} {so_far:?}", position.values(), position.mover());
        if !self.0.contains_key(&key) {
            let best =
                self.moves(position).into_iter().map(|(_, totals)| totals).min_by_key(|[own, other]| other - own);
            self.0.insert(key.clone(), best.unwrap_or(seen_by(position.mover(), Player::First, so_far)));
        }
        self.0[&key]
    }

    fn margin(&mut self, position: &Position) -> i64 {
        let [own, other] = self.totals(position);
        own - other
    }
}

fn check_solves(game: &Setup, truth: &mut Minimax, engines: &mut BTreeSet<&str>) {
    let start = game.position(&Options::new()).unwrap();
    let margin = truth.margin(&start);
    let moves: Vec<_> = truth.moves(&start).into_iter().map(|(made, [own, other])| (made, Some(own - other))).collect();
    let best: Vec<&str> = moves.iter().filter(|(_, own)| *own == Some(margin)).map(|(made, _)| &**made).collect();
    let outcome = Outcome::ALL[(margin.signum() + 1) as usize];
    let forced = [Method::Counters, Method::Search].map(|method| Options::new().method(method));
    let folder = tempfile::tempdir().unwrap();
    let others = [Options::new(), Options::new().interpret(true), Options::new().save(folder.path())];
    for options in forced.into_iter().chain(others) {
        for ask in [Ask::new(), Ask::new().moves(true), Ask::new().all(true)] {
            let answer = game.solve(&ask, &options).unwrap();
            assert_eq!((answer.outcome, answer.margin, answer.limit), (Some(outcome), Some(margin), None));
            assert_eq!((answer.totals, answer.chosen.as_deref()), (Some(truth.totals(&start)), best.first().copied()));
            if let Some(judged) = &answer.moves {
                assert!(judged.iter().map(|own| (own.spelling.clone(), own.margin)).eq(moves.iter().cloned()));
                assert_eq!(answer.best().as_ref(), Some(&best));
            }
            engines.extend(answer.engine);
        }
    }
}

fn check_teaching(start: &Position, truth: &mut Minimax) {
    let options = Options::new();
    let margin = truth.margin(start);
    let [own, other] = truth.totals(start);
    assert!(start.explain(Approach::Best, &options).unwrap().to_string().contains(&format!(", {own} to {other}.")));

    let moves = truth.moves(start);
    let keeps = |spelling: &str| moves.iter().any(|(made, [own, other])| made == spelling && own - other == margin);
    let tree = start.tree(Pruning::new().depth(1), &options).unwrap();
    assert!(tree.nodes[0].edges.iter().all(|edge| edge.is_best == keeps(&edge.spelling)));
    let patience = Duration::from_secs(60);
    let choice = start.choose(Level::Perfect, patience, 0, &options).unwrap();
    assert!(choice.map_or(moves.is_empty(), |choice| keeps(&choice.spelling) && choice.margin == Some(margin)));
    if let Some((last, [own, other])) = moves.last() {
        let (mistakes, is_whole) = start.review(std::slice::from_ref(last), patience, &options).unwrap();
        let expected = (!keeps(last)).then_some([margin, own - other]);
        assert_eq!((mistakes.first().and_then(|mistake| mistake.margins), is_whole), (expected, true));
    }
}

#[test]
fn every_way_agrees_with_minimax() {
    let mut engines = BTreeSet::new();
    each_passes(seeds(60), |seed| {
        let rng = &mut Rng::with_seed(seed);
        let generated = families::game_for_points(rng);
        println!("{}", generated.rules);
        let spelling = *rng.choice(&Spelling::OTHERS).unwrap();
        let other = respelt(&generated.rules, spelling).filter(|_| seed % 2 == 0);
        let turn = if rng.bool() { Player::First } else { Player::Second };
        let game = setup(other.as_ref().unwrap_or(&generated.rules)).misere(rng.u8(..4) == 0).turn(turn);
        let truth = &mut Minimax::default();
        if let Some((name, range)) = generated.range {
            let table = game.clone().set(name, range).table(&Ask::new(), &Selection::new(), &Options::new()).unwrap();
            for row in &table.rows {
                let start = game.clone().set(name, &table.at(row)[0]).position(&Options::new()).unwrap();
                assert_eq!(row.margin, Some(truth.margin(&start)));
            }
        }
        let game = after_random_moves(game, rng.usize(..3), rng);
        check_solves(&game, truth, &mut engines);
        check_teaching(&game.position(&Options::new()).unwrap(), truth);
    });
    assert_eq!(Vec::from_iter(engines), ["alpha-beta", "dense table", "layers", "saved", "search"]);
}

fn margins_by_each_engine(game: &Setup) -> [Option<i64>; 2] {
    [Method::Counters, Method::Search]
        .map(|method| game.solve(&Ask::new(), &Options::new().method(method)).unwrap().margin)
}

#[test]
fn long_games_with_many_moves_or_few_positions_fit_in_little_memory() {
    // Each position has up to 2,500 moves and is as deep, so the stack cannot keep them all.
    let wide = setup("state n: nat = 2500\nmove take(t in reversed(1..n)): n -= t; mover gains t % 7 - t // 900");
    let mut margins = vec![0i64];
    for n in 1..=2500 {
        margins.push((1..=n).map(|t| t % 7 - t / 900 - margins[(n - t) as usize]).max().unwrap());
    }
    let tight = Options::new().method(Method::Counters).memory(200 << 20);
    assert_eq!(wide.solve(&Ask::new(), &tight).unwrap().margin, margins.pop());
    // No two positions share a tile.
    let sparse = setup("state n: nat = 10**8\nmove take: n -= 1000; mover gains n % 3");
    let expected = (0..100_000).fold(0, |next, left| left * 1000 % 3 - next);
    assert_eq!(sparse.solve(&Ask::new(), &tight.memory(40 << 20)).unwrap().margin, Some(expected));
}

#[test]
fn a_symmetry_is_used_only_if_it_keeps_the_points() {
    let rules = |points| {
        format!("state x: nat = [2, 3, 3]\nmove take(i in 0..2): x[i] -= 1; mover gains {points}\nsymmetry order(x)")
    };
    let plain = setup(&rules("x[i]")).solve(&Ask::new(), &Options::new().symmetry(false)).unwrap().margin;
    assert_eq!(margins_by_each_engine(&setup(&rules("x[i]"))), [plain; 2]);
    let refusal = setup(&rules("i")).solve(&Ask::new(), &Options::new()).unwrap_err();
    assert!(refusal.to_string().contains("gain different points"), "{refusal}");
}

#[test]
fn each_engine_refuses_a_cycle_and_an_overflow() {
    // The cycle lies far from the start, and the best play has no need of it.
    let cycle = "state n: nat = 40\nmove take if n > 2: n -= 1; mover gains 1\nmove spin if n <= 2: n = (n + 1) % 3";
    let overflow = "state n: nat = 3\nmove take: n -= 1; mover gains 2**62; again";
    for (rules, cause) in [(cycle, "spin spin spin"), (overflow, "64 bits")] {
        let folder = tempfile::tempdir().unwrap();
        let forced = [Method::Counters, Method::Search].map(|method| Options::new().method(method));
        for options in forced.into_iter().chain([Options::new().save(folder.path())]) {
            let refusal = setup(rules).solve(&Ask::new(), &options).unwrap_err();
            assert!(refusal.to_string().contains(cause), "{refusal}");
        }
    }
}

#[test]
fn a_limit_leaves_the_margin_unknown() {
    let answer =
        named("dots-and-boxes").set("rows", 5).set("cols", 5).solve(&Ask::new(), &Options::new().work(500)).unwrap();
    assert_eq!((answer.outcome, answer.margin, answer.totals, answer.limit), (None, None, None, Some(Limit::Work)));
}
