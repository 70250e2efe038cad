//! Replays each line of a case analysis, and measures short tables.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use winward_answer::Part;
use winward_answer::reasoning::analysis::{Analysis, Defence, Options, Symmetry, Threat};
use winward_answer::reasoning::{Played, Reason};
use winward_core::{Budget, Outcome};
use winward_lang::{Instance, Position, Value};
use winward_testing::{Spelling, bundled_game, instance, respelt, seeds};

use crate::{Naive, explained, plain};

struct Replay<'a> {
    analysis: &'a Analysis,
    naive: Naive<'a>,
    told: BTreeSet<usize>,
}

impl Replay<'_> {
    /// Whether every ending from `position` on is good enough for the hero.
    fn is_settled(&mut self, position: &Position) -> bool {
        let moves = self.naive.moves(position);
        self.naive.outcome(position, self.analysis.hero) >= self.analysis.guarantee
            && moves.iter().all(|next| self.is_settled(&next.position))
    }

    fn after(&self, position: &Position, played: &Played) -> Position {
        self.naive.after(position, &played.made).unwrap()
    }

    /// The outcomes of all plays from `position`, which a symmetry keeps.
    fn fingerprint(&mut self, position: &Position, depth: usize) -> String {
        let moves = if depth == 0 { Vec::new() } else { self.naive.moves(position) };
        let mut each: Vec<String> = moves.iter().map(|next| self.fingerprint(&next.position, depth - 1)).collect();
        each.sort();
        format!("{:?}{each:?}", self.naive.outcome(position, position.mover))
    }

    /// A named threat completes its set, and only taking its cell stops it.
    fn check_threat(&mut self, position: &Position, threat: &Threat) {
        let cells = |at: &Position| at.state.iter().flat_map(Value::leaves).collect::<Vec<_>>();
        let cell = threat.played.cell.unwrap();
        let mark = cells(&plain(&threat.played.left))[cell];
        assert!(threat.completes.contains(&cell));
        assert!(threat.completes.iter().all(|&own| own == cell || cells(position)[own] == mark));
        for next in self.naive.moves(position) {
            let at = &next.position;
            if cells(at)[cell] == cells(position)[cell] && !self.is_settled(at) {
                assert!(self.is_settled(&self.after(at, &threat.played)));
            }
        }
    }

    /// `is_merged` says that `position` is not that of `defence`, but one against which the same moves succeed.
    fn check(&mut self, position: &Position, defence: &Defence, is_merged: bool) {
        assert!(is_merged || plain(&defence.position) == *position);
        assert!(self.naive.outcome(position, self.analysis.hero) >= self.analysis.guarantee);
        let (fatal, threats, cases) = match &defence.options {
            _ if is_merged && self.is_settled(position) => return,
            Options::Settled(_) => return assert!(self.is_settled(position)),
            Options::AsBefore => return assert!(self.told.contains(&defence.orbit)),
            Options::Open { fatal, threats, cases } => (fatal, threats, cases),
        };
        self.told.insert(defence.orbit);
        threats
            .iter()
            .filter(|own| !is_merged && !own.completes.is_empty())
            .for_each(|own| self.check_threat(position, own));
        for next in self.naive.moves(position) {
            let is_it = |played: &Played| played.made.chosen.plain() == Some(&next.chosen);
            let at = &next.position;
            if let Some(case) = cases.iter().find(|case| is_it(&case.reply) || case.likewise.iter().any(is_it)) {
                if !is_merged || !self.is_settled(at) {
                    self.check(&self.after(at, &case.answer), &case.defence, is_merged || !is_it(&case.reply));
                }
            } else if let Some(case) = cases.iter().find(|case| case.symmetric.iter().any(is_it)) {
                assert!(!self.analysis.symmetries.is_empty());
                assert_eq!(self.fingerprint(at, 2), self.fingerprint(&self.after(position, &case.reply), 2));
            } else if (is_merged || fatal.iter().any(is_it)) && self.is_settled(at) {
                continue;
            } else {
                let after_each: Vec<_> =
                    threats.iter().filter_map(|threat| self.naive.after(at, &threat.played.made)).collect();
                assert!(after_each.iter().any(|end| self.is_settled(end)), "{:?} has no answer", next.chosen);
            }
        }
    }
}

fn checked_analyses(game: &Instance) -> Vec<Analysis> {
    println!("{}", game.rules().source.text());
    let analyses =
        winward_explain::by_cases(&Part::from(game.clone()).into(), &Budget::unlimited()).unwrap().unwrap_or_default();
    for analysis in &analyses {
        let mut replay = Replay { analysis, naive: Naive::new(game), told: BTreeSet::new() };
        assert_eq!(replay.naive.outcome(game.start(), analysis.hero), analysis.guarantee);
        let opened =
            analysis.opening.as_ref().map_or(game.start().clone(), |opening| replay.after(game.start(), opening));
        replay.check(&opened, &analysis.defence, false);
        for pattern in &analysis.patterns {
            let holds_it = |at: &Position| {
                let cells: Vec<i64> = at.state.iter().flat_map(Value::leaves).collect();
                pattern.iter().all(|&cell| cells[cell] == analysis.hero.number())
            };
            let holding: Vec<Position> = replay.naive.known.keys().filter(|at| holds_it(at)).cloned().collect();
            assert!(!holding.is_empty() && holding.iter().all(|at| replay.is_settled(at)));
        }
    }
    analyses
}

fn generated(rng: &mut Rng) -> String {
    let cells = rng.usize(5..9);
    let shifts: Vec<usize> = (0..3).map(|_| rng.usize(..cells)).collect();
    let mut sets: Vec<Vec<usize>> =
        (0..cells).map(|first| shifts.iter().map(|shift| (first + shift) % cells).collect()).collect();
    sets.truncate(if rng.bool() { cells } else { rng.usize(2..cells) });
    let holds = |who: &str| format!("any(all(b[c] == {who} for c in s) for s in {sets:?})");
    let endings = match rng.u8(..5) {
        0 => format!("other wins if {}\ndraw if stuck", holds("other")),
        1 => format!("mover wins if {}\ndraw if stuck", holds("other")),
        2 => format!("first wins if {}\nsecond wins if stuck", holds("first")),
        3 => format!("second wins if stuck and {}\nfirst wins if stuck", holds("second")),
        _ => format!(
            "state b: 0..1 = [0] * {cells}\nmove cover(s in {sets:?}) if all(b[c] == 0 for c in s):\n  for c in s: b[c] = 1"
        ),
    };
    match endings.starts_with("state") {
        true => endings,
        false => {
            format!("state b: 0..2 = [0] * {cells}\nmove mark(c in indices(b)) if b[c] == 0: b[c] = mover\n{endings}")
        }
    }
}

#[test]
fn every_move_of_the_opponent_is_met_in_generated_games() {
    let analysed =
        seeds(60).filter(|&seed| !checked_analyses(&instance(&generated(&mut Rng::with_seed(seed)))).is_empty());
    assert!(analysed.count() * 3 >= seeds(60).count() * 2);
}

fn lines(defence: &Defence) -> usize {
    match &defence.options {
        Options::Open { cases, .. } => cases.iter().map(|case| lines(&case.defence)).sum::<usize>().max(1),
        _ => 1,
    }
}

#[test]
fn bundled_games_take_few_lines_however_they_are_spelt() {
    for (name, most) in [("determinant", 3), ("polyhedron", 1), ("noughts-and-crosses", 14), ("domineering", 8)] {
        let text = bundled_game(name);
        for text in
            [Spelling::Plain, Spelling::Negated, Spelling::FlatList].into_iter().filter_map(|own| respelt(&text, own))
        {
            let analyses = checked_analyses(&instance(&text));
            assert!(!analyses.is_empty() && analyses.iter().all(|own| lines(&own.defence) <= most), "{text}");
        }
    }
    assert!(matches!(explained(&instance(&bundled_game("determinant"))).steps[..], [Reason::Analysis(_)]));
}

fn threatened_sets(defence: &Defence) -> Vec<Vec<usize>> {
    let Options::Open { threats, cases, .. } = &defence.options else { return Vec::new() };
    let named = threats.iter().map(|own| own.completes.clone()).filter(|set| !set.is_empty());
    named.chain(cases.iter().flat_map(|case| threatened_sets(&case.defence))).collect()
}

#[test]
fn a_threat_is_a_whole_winning_set_that_could_be_completed_now() {
    let sets = |text: &str| threatened_sets(&checked_analyses(&instance(text))[0].defence);
    let three = "other wins if line(b, other, 3)\ndraw if stuck";
    let falling = "move drop(r in 0..2, c in 0..3) if b[r][c] == 0 and get(b, r + 1, c, 1) != 0: b[r][c] = mover";
    assert!(sets(&format!("state b: 0..2 = grid(3, 4)\n{falling}\n{three}")).iter().all(|set| set.len() == 3));

    let put = "move put(r in 0..2, c in indices(b[0])) if b[r][c] == 0";
    let begun = sets(&format!("state b: 0..2 = [[0, 2, 0], [0, 1, 0], [0, 0, 0]]\n{put}: b[r][c] = mover\n{three}"));
    assert!(!begun.is_empty() && begun.iter().all(|set| set.len() == 3), "{begun:?}");

    let apart = "all(get(b, r + d[0], c + d[1], 0) != other for d in [[0, 1], [1, 0], [0, -1], [-1, 0]])";
    let snort = sets(&format!("state b: 0..2 = grid(3, 4)\n{put} and {apart}: b[r][c] = mover"));
    assert!(snort.iter().all(|set| set.len() > 3), "{snort:?}");
}

#[test]
fn one_ending_that_breaks_a_symmetry_is_noticed() {
    let symmetries = |text: &str| checked_analyses(&instance(text)).remove(0).symmetries;
    let cube = bundled_game("polyhedron");
    let exchanges = |a, b| Symmetry::Cycles(vec![vec![a, b]]);
    assert!(symmetries(&cube).contains(&exchanges(4, 5)));
    let with_exception = cube.replace("other wins", "draw if faces == [1, 1, 2, 0, 1, 2]\nother wins");
    assert!(!symmetries(&with_exception).contains(&exchanges(4, 5)));
}

#[test]
fn a_short_strategy_holds_and_is_shorter_than_the_first_good_moves() {
    let (mut short_rows, mut plain_rows) = (0, 0);
    for seed in seeds(30) {
        let game = instance(&generated(&mut Rng::with_seed(seed)));
        let naive = &mut Naive::new(&game);
        let mover = game.start().mover;
        let player = if naive.outcome(game.start(), mover) == Outcome::Lose { mover.other() } else { mover };
        let guarantee = naive.outcome(game.start(), player);
        let table = winward_explain::short_strategy(&game, player, guarantee, &Budget::unlimited()).unwrap().unwrap();
        for (rows, is_short) in [(&mut short_rows, true), (&mut plain_rows, false)] {
            let (mut open, mut seen) = (vec![game.start().clone()], HashSet::new());
            while let Some(at) = open.pop() {
                assert!(naive.outcome(&at, player) >= guarantee);
                let mut moves = naive.moves(&at);
                if at.mover == player && !moves.is_empty() {
                    moves.retain(|next| {
                        if is_short {
                            table[&at] == next.chosen
                        } else {
                            naive.outcome(&next.position, player) >= guarantee
                        }
                    });
                    moves.truncate(1);
                    *rows += moves.len();
                }
                open.extend(moves.into_iter().map(|next| next.position).filter(|next| seen.insert(next.clone())));
            }
        }
    }
    assert!(short_rows * 10 < plain_rows * 9, "{short_rows} against {plain_rows}");
}
