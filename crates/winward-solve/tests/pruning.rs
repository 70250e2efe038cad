//! Each shortcut of the searches on bit masks, alone and with all others, against a naive solver.

use std::collections::HashMap;

use fastrand::Rng;
use winward_core::local::{Code, LocalMove, PartisanGame, SetGame, Stack, Touch};
use winward_core::{Budget, Outcome, Player};
use winward_solve::proof::{BoardSearch, Choice, Pruning};

enum Rules {
    Sets(SetGame),
    Local(PartisanGame),
}

type Known = HashMap<(Vec<Code>, Player), Outcome>;

impl Rules {
    fn options(&self, codes: &[Code], mover: Player) -> Vec<Vec<Code>> {
        match self {
            Self::Sets(game) => {
                let next = game
                    .stacks
                    .iter()
                    .filter_map(|stack| stack.cells[stack.closed..].iter().find(|&&cell| codes[cell] == 0));
                next.map(|&cell| [&codes[..cell], &[mover.number() as Code], &codes[cell + 1..]].concat()).collect()
            }
            Self::Local(game) => {
                let play = |made: &LocalMove| {
                    let mut left = codes.to_vec();
                    for touch in made {
                        left[touch.cell] = touch.becomes[usize::from(codes[touch.cell])]?;
                    }
                    Some(left)
                };
                game.moves[mover as usize].iter().filter_map(play).collect()
            }
        }
    }

    fn ending(&self, codes: &[Code], mover: Player) -> Option<Outcome> {
        let is_stuck = self.options(codes, mover).is_empty();
        let Self::Sets(game) = self else { return is_stuck.then_some(Outcome::Lose) };
        let last = mover.other();
        if game.sets[last as usize].iter().any(|set| set.iter().all(|&cell| i64::from(codes[cell]) == last.number())) {
            return Some(Outcome::Lose);
        }
        is_stuck.then(|| {
            game.when_full.map_or(Outcome::Draw, |winner| if winner == mover { Outcome::Win } else { Outcome::Lose })
        })
    }

    fn naive(&self, codes: &[Code], mover: Player, known: &mut Known) -> Outcome {
        if let Some(&outcome) = known.get(&(codes.to_vec(), mover)) {
            return outcome;
        }
        let outcome = self.ending(codes, mover).unwrap_or_else(|| {
            self.options(codes, mover)
                .iter()
                .map(|left| self.naive(left, mover.other(), known).flipped())
                .max()
                .unwrap()
        });
        known.insert((codes.to_vec(), mover), outcome);
        outcome
    }

    fn search(&self, pruning: Pruning, budget: &Budget) -> BoardSearch {
        match self {
            Self::Sets(game) => BoardSearch::of_sets(game, pruning, budget),
            Self::Local(game) => BoardSearch::of_local_moves(game, pruning, budget),
        }
        .unwrap()
        .unwrap()
    }

    fn choices(&self, codes: &[Code], mover: Player) -> Vec<Choice> {
        let choice = |left: Vec<Code>| {
            self.ending(&left, mover.other()).map_or(Choice::Leaves(left), |own| Choice::Ends(own.flipped()))
        };
        self.options(codes, mover).into_iter().map(choice).collect()
    }
}

fn lines(rows: usize, cols: usize, length: usize) -> Vec<Vec<usize>> {
    let line = |cell: usize, (down, across): (usize, isize)| {
        let place =
            |step: usize| Some((cell / cols + down * step, (cell % cols).checked_add_signed(across * step as isize)?));
        (0..length)
            .map(|step| place(step).filter(|&(row, col)| row < rows && col < cols).map(|(row, col)| row * cols + col))
            .collect::<Option<Vec<_>>>()
    };
    (0..rows * cols).flat_map(|cell| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|way| line(cell, way))).flatten().collect()
}

fn columns(rows: usize, cols: usize) -> Vec<Stack> {
    (0..cols).map(|col| Stack { cells: (0..rows).map(|row| row * cols + col).collect(), closed: 0 }).collect()
}

/// Regular games, in which the shortcuts fire, and near misses: a set more or less for one player, or a shorter stack.
fn for_sets(rng: &mut Rng, falls: bool) -> (Rules, Vec<Code>) {
    let (rows, cols) = *rng.choice(if falls { &[(3, 4), (4, 3), (2, 6)] } else { &[(3, 3), (2, 4), (2, 5)] }).unwrap();
    let cells = rows * cols;
    let some_set = |rng: &mut Rng| {
        let size = rng.usize(2..5);
        rng.choose_multiple(0..cells, size)
    };
    let regular = if rng.bool() {
        lines(rows, cols, rng.usize(3..5))
    } else {
        (0..rng.usize(2..8)).map(|_| some_set(rng)).collect()
    };
    let mut sets = [regular.clone(), regular];
    let mut stacks = if falls { columns(rows, cols) } else { columns(1, cells) };
    match rng.u8(..8) {
        0 => sets[rng.usize(..2)].push(some_set(rng)),
        1 => drop(sets[rng.usize(..2)].pop()),
        2 => sets[rng.usize(..2)].clear(),
        3 => {
            stacks[0].closed = 1;
            sets.iter_mut().for_each(|own| own.retain(|set| !set.contains(&0)));
        }
        _ => {}
    }
    let when_full = [None, None, Some(Player::First), Some(Player::Second)][rng.usize(..4)];
    (Rules::Sets(SetGame { cells, stacks, sets, when_full }), vec![0; cells])
}

/// A move for each place of each of `shapes`, whose cells are so far down and across, and go from one code to another.
fn everywhere(shapes: &[Vec<(usize, usize, Code, Code)>], (rows, cols): (usize, usize), codes: Code) -> Vec<LocalMove> {
    let touch = |cell: usize, &(down, across, old, new): &(usize, usize, Code, Code)| {
        let becomes = (0..codes).map(|code| (code == old).then_some(new)).collect();
        (cell / cols + down < rows && cell % cols + across < cols)
            .then_some(Touch { cell: cell + down * cols + across, becomes })
    };
    shapes
        .iter()
        .flat_map(|shape| (0..rows * cols).filter_map(move |cell| shape.iter().map(|own| touch(cell, own)).collect()))
        .collect()
}

const PIECES: [&[(usize, usize)]; 7] = [
    &[(0, 0), (1, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (0, 2)],
    &[(0, 0), (0, 1), (0, 2)],
    &[(0, 0), (1, 0), (1, 1)],
    &[(0, 1), (1, 0)],
    &[(0, 0), (0, 1), (1, 0), (1, 1)],
];

fn laid(pieces: &[usize], size: (usize, usize)) -> Vec<LocalMove> {
    let shape = |&piece: &usize| PIECES[piece].iter().map(|&(down, across)| (down, across, 0, 1)).collect();
    everywhere(&pieces.iter().map(shape).collect::<Vec<_>>(), size, 2)
}

/// A near miss has one move less for one player.
fn local(rng: &mut Rng, mut moves: [Vec<LocalMove>; 2], start: Vec<Code>, codes: usize) -> (Rules, Vec<Code>) {
    let player = rng.usize(..2);
    if rng.u8(..3) == 0 && moves[player].len() > 1 {
        moves[player].swap_remove(rng.usize(..moves[player].len()));
    }
    (Rules::Local(PartisanGame { cells: start.len(), codes, moves }), start)
}

fn placements(rng: &mut Rng) -> (Rules, Vec<Code>) {
    let size = *rng.choice(&[(4, 4), (3, 6), (2, 8), (4, 5)]).unwrap();
    let some = |rng: &mut Rng| (0..rng.usize(1..3)).map(|_| rng.usize(..PIECES.len())).collect();
    let pieces: [Vec<usize>; 2] = if rng.bool() { [vec![0], vec![1]] } else { [some(rng), some(rng)] };
    let holes = rng.u8(..3);
    let start = (0..size.0 * size.1).map(|_| Code::from(rng.u8(..10) < holes)).collect();
    local(rng, pieces.map(|own| laid(&own, size)), start, 2)
}

/// Clobber; or a game in which a captured stone turns into a third kind, which joins parts again.
fn captures(rng: &mut Rng) -> (Rules, Vec<Code>) {
    let size = *rng.choice(&[(3, 3), (2, 5), (1, 12)]).unwrap();
    let leaves_a_trace = rng.u8(..4) == 0;
    let moves = [(1, 2), (2, 1)].map(|(own, other)| {
        let mut shapes = Vec::new();
        for (down, across) in [(0, 1), (1, 0)] {
            let left = if leaves_a_trace { 3 } else { 0 };
            shapes.extend([
                vec![(0, 0, own, left), (down, across, other, own)],
                vec![(0, 0, other, own), (down, across, own, left)],
            ]);
            shapes.extend(leaves_a_trace.then(|| vec![(0, 0, own, 0), (down, across, 3, own)]));
        }
        everywhere(&shapes, size, 4)
    });
    let start = (0..size.0 * size.1).map(|_| rng.u8(..9).div_ceil(4)).collect();
    local(rng, moves, start, 4)
}

/// Judges each move at some positions of random games, and asserts that each of `shortcuts` alone saves work.
fn check(generate: impl Fn(&mut Rng) -> (Rules, Vec<Code>), shortcuts: &[Pruning]) {
    let settings = [&[Pruning::NONE, Pruning::ALL], shortcuts].concat();
    let mut nodes = vec![0; settings.len()];
    let budget = Budget::unlimited().with_threads(1);
    for seed in 0..std::env::var("WINWARD_SEEDS").map_or(80, |count| count.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let (rules, mut codes) = generate(rng);
        let mut mover = if rng.bool() { Player::First } else { Player::Second };
        let known = &mut Known::new();
        while rules.ending(&codes, mover).is_none() {
            let options = rules.options(&codes, mover);
            let truth: Vec<_> =
                options.iter().map(|left| Some(rules.naive(left, mover.other(), known).flipped())).collect();
            for (&pruning, nodes) in settings.iter().zip(&mut nodes) {
                let mut search = rules.search(pruning, &budget);
                let verdicts = search.judge(&codes, mover, &rules.choices(&codes, mover), true).unwrap();
                assert_eq!(verdicts.moves, truth, "seed {seed}, {pruning:?}, {codes:?}, {mover:?}");
                assert_eq!(Some(&verdicts.outcome), truth.iter().max());
                *nodes += search.nodes();
            }
            (codes, mover) = (rng.choice(options).unwrap(), mover.other());
        }
    }
    assert!(nodes[1..].iter().all(|&own| own < nodes[0]), "{nodes:?}");
}

const THREATS: Pruning = Pruning { threats: true, ..Pruning::NONE };
const BOUNDS: Pruning = Pruning { bounds: true, ..Pruning::NONE };
const PAIRINGS: Pruning = Pruning { pairings: true, ..Pruning::NONE };
const DEAD_CELLS: Pruning = Pruning { dead_cells: true, ..Pruning::NONE };
const PARTS: Pruning = Pruning { parts: true, ..Pruning::NONE };
const SYMMETRY: Pruning = Pruning { symmetry: true, ..Pruning::NONE };

#[test]
fn stacks_with_each_shortcut() {
    check(|rng| for_sets(rng, true), &[THREATS, BOUNDS, PAIRINGS, DEAD_CELLS, SYMMETRY]);
}

#[test]
fn free_claims_with_each_shortcut() {
    check(|rng| for_sets(rng, false), &[THREATS, BOUNDS, PAIRINGS, DEAD_CELLS, SYMMETRY]);
}

#[test]
fn placements_with_each_shortcut() {
    check(placements, &[BOUNDS, DEAD_CELLS, PARTS, SYMMETRY]);
}

#[test]
fn captures_with_each_shortcut() {
    check(captures, &[PARTS, SYMMETRY]);
}

/// These boards are too large for the naive solver, and have the shelters and the long stacks that small ones lack.
#[test]
fn the_shortcuts_agree_with_none_on_larger_boards() {
    let budget = Budget::unlimited().with_threads(1);
    for seed in 0..std::env::var("WINWARD_SEEDS").map_or(30, |count| count.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let size = *rng.choice(&[(5, 6), (6, 5), (4, 8), (3, 10)]).unwrap();
        let pieces = if seed % 3 > 0 { [0, 1] } else { [rng.usize(..PIECES.len()), rng.usize(..PIECES.len())] };
        let start: Vec<Code> = (0..size.0 * size.1).map(|_| Code::from(rng.u8(..6) == 0)).collect();
        let (rules, codes) = local(rng, pieces.map(|piece| laid(&[piece], size)), start, 2);
        let choices = rules.choices(&codes, Player::First);
        let [pruned, plain] = [Pruning::ALL, DEAD_CELLS]
            .map(|own| rules.search(own, &budget).judge(&codes, Player::First, &choices, true).unwrap());
        assert_eq!(pruned.moves, plain.moves, "seed {seed}");
    }
}

#[test]
fn neither_threads_nor_a_small_table_change_the_move() {
    let four = SetGame { cells: 25, stacks: columns(5, 5), sets: [(); 2].map(|()| lines(5, 5, 4)), when_full: None };
    let dominoes = PartisanGame { cells: 42, codes: 2, moves: [0, 1].map(|piece| laid(&[piece], (7, 6))) };
    for (rules, codes, outcome) in
        [(Rules::Sets(four), vec![0; 25], Outcome::Draw), (Rules::Local(dominoes), vec![0; 42], Outcome::Lose)]
    {
        for mover in [Player::First, Player::Second] {
            let judge = |budget: Budget| {
                rules.search(Pruning::ALL, &budget).judge(&codes, mover, &rules.choices(&codes, mover), false).unwrap()
            };
            let alone = judge(Budget::unlimited().with_threads(1));
            assert_eq!(alone.outcome, Some(if mover == Player::First { outcome } else { outcome.flipped() }));
            for budget in
                [Budget::unlimited().with_threads(4), Budget::unlimited().with_threads(2).with_memory(100_000)]
            {
                assert_eq!(judge(budget).moves, alone.moves);
            }
        }
    }
}
