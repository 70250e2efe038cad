//! Each pruning rule against a plain solver, on random small positions.

use rustc_hash::FxHashMap;

use super::board::Graphs;
use super::links::{Links, Verdict};
use super::tree::Solved;
use super::*;

const SIDES: [Side; 2] = [Side::Down, Side::Across];

/// Plays a board out to the end, knowing nothing but the rules.
struct Plain<'a> {
    hex: &'a Hex,
    known: FxHashMap<(Stones<1>, usize), usize>,
}

impl Plain<'_> {
    /// The winner. Dead cells count as the first side's.
    fn winner(&mut self, stones: Stones<1>, mover: usize) -> usize {
        if let Some(&winner) = self.known.get(&(stones, mover)) {
            return winner;
        }
        let hex = self.hex;
        let mut free = (0..hex.empty.len()).filter(|&cell| !(stones.0[0] | stones.0[1]).has(cell)).peekable();
        let winner = if free.peek().is_none() {
            let mut stack = (0..hex.cols).collect::<Vec<_>>();
            let mut seen = vec![false; hex.cells.len()];
            while let Some(cell) = stack.pop() {
                if stones.0[0].has(hex.vertex[cell]) && !std::mem::replace(&mut seen[cell], true) {
                    stack.extend(hex.neighbours(cell));
                }
            }
            usize::from(!seen[seen.len() - hex.cols..].contains(&true))
        } else if free.any(|cell| self.wins(stones, mover, cell)) {
            mover
        } else {
            1 - mover
        };
        self.known.insert((stones, mover), winner);
        winner
    }

    fn wins(&mut self, stones: Stones<1>, mover: usize, cell: usize) -> bool {
        self.winner(stones.with(mover, Set::one(cell)), 1 - mover) == mover
    }

    fn carries(&mut self, stones: Stones<1>, mover: usize, winner: usize, carrier: Set<1>) -> bool {
        let outside = (0..self.hex.empty.len()).collect::<Set<1>>() - stones.0[winner] - carrier;
        self.winner(stones.with(1 - winner, outside), mover) == winner
    }
}

/// Runs `test` on unfinished positions, and requires that it had something to check in many of them.
fn on_random_positions(seed: u64, mut test: impl FnMut(&mut Plain, &Board<1>, Stones<1>, usize) -> bool) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut checked = 0;
    for _ in 0..600 {
        let rows = rng.usize(1..=5);
        let cols = rng.usize(2..=5);
        let mut cells: Vec<_> = (0..rows * cols).map(|cell| (cell >= 10).then(|| SIDES[cell % 2])).collect();
        rng.shuffle(&mut cells);
        let hex = Hex::new(cols, cells, SIDES[rng.usize(..2)]).unwrap();
        let (board, stones) = hex.board();
        let mut graphs = Graphs::new(&board);
        graphs.set(&board, stones);
        if graphs.winner().is_none() {
            let mut plain = Plain { hex: &hex, known: FxHashMap::default() };
            checked += usize::from(test(&mut plain, &board, stones, hex.mover as usize));
        }
    }
    assert!(checked >= 30, "only {checked} positions used the rule");
}

fn filled(board: &Board<1>, stones: Stones<1>, capturing: &[usize]) -> Graphs<1> {
    let mut graphs = Graphs::new(board);
    graphs.set(board, stones);
    graphs.fill(capturing);
    graphs
}

#[test]
fn the_colour_of_dead_cells_changes_nothing() {
    on_random_positions(1, |plain, board, stones, mover| {
        let after = filled(board, stones, &[]).stones;
        let dead = (after.0[0] & after.0[1]) - stones.0[0] - stones.0[1];
        for side in 0..2 {
            assert_eq!(plain.winner(stones.with(side, dead), mover), plain.winner(stones, mover));
        }
        !dead.is_empty()
    });
}

#[test]
fn filling_captured_cells_changes_nothing() {
    on_random_positions(2, |plain, board, stones, mover| {
        let after = filled(board, stones, &[0, 1]).stones;
        assert_eq!(plain.winner(after, mover), plain.winner(stones, mover));
        after.of(0) != stones.of(0)
    });
}

#[test]
fn a_winning_move_survives_the_dropping_of_inferior_ones() {
    on_random_positions(3, |plain, board, stones, mover| {
        let graphs = filled(board, stones, &[0, 1]);
        if graphs.winner().is_some() || graphs.empty.is_empty() {
            return false;
        }
        let (dropped, _) = graphs.inferior(mover, graphs.empty);
        let wins = (graphs.empty - dropped).iter().any(|cell| plain.wins(graphs.stones, mover, cell));
        assert_eq!(wins, plain.winner(stones, mover) == mover);
        !dropped.is_empty()
    });
}

#[test]
fn virtual_connections_hold_within_their_carriers() {
    on_random_positions(4, |plain, board, stones, mover| {
        (0..2).any(|side| match Links::new(board).search(board, stones, side, side == mover) {
            Verdict::Wins(carrier) => {
                assert!(plain.carries(stones, mover, side, carrier));
                true
            }
            Verdict::Threatens { .. } => false,
        })
    });
}

#[test]
fn moves_outside_the_must_play_region_lose() {
    on_random_positions(5, |plain, board, stones, mover| {
        let Verdict::Threatens { must_play, carrier } = Links::new(board).search(board, stones, 1 - mover, false)
        else {
            return false;
        };
        let outside = (0..plain.hex.empty.len()).collect::<Set<1>>() - must_play;
        for cell in outside.iter() {
            assert!(plain.carries(stones.with(mover, Set::one(cell)), 1 - mover, 1 - mover, carrier));
        }
        !outside.is_empty()
    });
}

#[test]
fn the_search_agrees_on_outcome_move_carrier_and_every_verdict() {
    let budget = Budget::unlimited().with_threads(1);
    on_random_positions(6, |plain, board, stones, mover| {
        let hex = plain.hex;
        let solved = Tree::new(board, &budget).unwrap().solve(stones, mover).unwrap();
        assert!(plain.carries(stones, mover, solved.winner, solved.carrier));
        let (outcome, cell) = hex.solve(&budget).unwrap();
        assert_eq!(outcome == Outcome::Win, plain.winner(stones, mover) == mover);
        assert_eq!(cell.is_some_and(|cell| plain.wins(stones, mover, hex.vertex[cell])), outcome == Outcome::Win);
        for (cell, outcome) in hex.moves(&budget).moves {
            assert_eq!(outcome.unwrap() == Outcome::Win, plain.wins(stones, mover, hex.vertex[cell]));
        }
        true
    });
}

/// Boards of this size need a real search, which the plain solver cannot follow. A proof's carrier is checked by
/// giving the rest away, and the outcome against those of the moves.
#[test]
fn larger_searches_are_consistent_for_any_thread_count_and_width() {
    let mut rng = fastrand::Rng::with_seed(7);
    let one = Budget::unlimited().with_threads(1);
    for _ in 0..25 {
        let mut cells: Vec<_> = (0..36).map(|cell| (cell < 6).then(|| SIDES[cell % 2])).collect();
        rng.shuffle(&mut cells);
        let hex = Hex::new(6, cells, Side::Down).unwrap();
        let (outcome, cell) = hex.solve(&one).unwrap();
        assert_eq!(hex.solve(&Budget::unlimited().with_threads(3)).unwrap(), (outcome, cell));
        let moves = hex.moves_in::<2>(&one).moves;
        assert_eq!(moves.iter().map(|&(_, outcome)| outcome.unwrap()).max(), Some(outcome));
        assert!(cell.is_none_or(|cell| moves.contains(&(cell, Some(Outcome::Win)))));
        let (board, stones) = hex.board::<1>();
        let Solved { winner, carrier } = Tree::new(&board, &one).unwrap().solve(stones, 0).unwrap();
        let given = stones.with(1 - winner, board.all() - stones.0[winner] - carrier);
        assert_eq!(Tree::new(&board, &one).unwrap().solve(given, 0).unwrap().winner, winner);
    }
}

#[test]
fn a_small_budget_gives_no_answer() {
    let hex = Hex::new(9, vec![None; 81], Side::Down).unwrap();
    assert_eq!(hex.solve(&Budget::unlimited().with_memory(20_000)), Err(Limit::Memory));
    let verdicts = hex.moves(&Budget::unlimited().with_time(std::time::Duration::ZERO));
    assert_eq!(verdicts.limit, Some(Limit::Time));
    assert!(verdicts.moves.iter().all(|(_, outcome)| outcome.is_none()));
}
