//! What the prover finds, against brute force and the checker.

use fastrand::Rng;
use winward_core::heap::Period;
use winward_core::{Budget, Outcome};
use winward_lang::Instance;
use winward_prove::boards::{mirror_by_pairing, mirror_by_turning, switching_outcome, trees};
use winward_prove::{periodic_set, periodic_values};
use winward_structure::boards::Claims;
use winward_testing::{bundled_game, instance, seeds};
use winward_verify::boards::Mirror;
use winward_verify::{Game, check};

/// Whether the player who joins vertices 0 and 1 wins, where `owned` edges are hers and `open` ones are free.
fn joiner_wins(edges: &[[u8; 2]], owned: u16, open: u16, is_her_turn: bool) -> bool {
    let joins = |chosen: u16| {
        let mut reached = 1u8;
        for _ in edges {
            for (_, [a, b]) in edges.iter().enumerate().filter(|(edge, _)| chosen >> edge & 1 == 1) {
                let ends = 1 << a | 1 << b;
                reached |= if reached & ends != 0 { ends } else { 0 };
            }
        }
        reached & 2 != 0
    };
    if joins(owned) || !joins(owned | open) {
        return joins(owned);
    }
    let mut free = (0..edges.len()).map(|edge| 1 << edge).filter(|edge| open & edge != 0);
    match is_her_turn {
        true => free.any(|edge| joiner_wins(edges, owned | edge, open ^ edge, false)),
        false => free.all(|edge| joiner_wins(edges, owned, open ^ edge, true)),
    }
}

#[test]
fn switching_games_on_random_graphs_are_solved_with_trees_that_check() {
    let budget = Budget::unlimited();
    let mut outcomes = [[0; 2]; 2];
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let vertices = rng.u8(3..7);
        let mut edges: Vec<_> = (0..rng.u8(3..9)).map(|_| [rng.u8(..vertices), rng.u8(..vertices)]).collect();
        edges.extend([[0, 2], [2, 1]]);
        let joiner_starts = rng.bool();
        let (joiner, cutter) = if joiner_starts { ("first", "second") } else { ("second", "first") };
        let game = instance(&format!(
            "let edges = {edges:?}\nstate owner: 0..2 = [0] * len(edges)\n\
             move claim(e in indices(edges)) if owner[e] == 0: owner[e] = mover\n\
             {joiner} wins if 1 in reachable([edges[e] for e in indices(edges) if owner[e] == {joiner}], 0)\n\
             {cutter} wins if stuck"
        ));
        let mover_wins = joiner_wins(&edges, 0, (1 << edges.len()) - 1, joiner_starts) == joiner_starts;
        let claims = Claims::new(&game, &budget).unwrap().unwrap();
        let expected = if mover_wins { Outcome::Win } else { Outcome::Lose };
        assert_eq!(switching_outcome(&claims, &budget).unwrap(), Some(expected), "{edges:?}");
        let found = trees(&game, &claims, &budget).unwrap().unwrap();
        assert_eq!(check(found, &Game::new(game), &budget).unwrap().opening.is_some(), mover_wins, "{edges:?}");
        outcomes[usize::from(joiner_starts)][usize::from(mover_wins)] += 1;
    }
    assert!(outcomes.as_flattened().iter().all(|&games| games >= 5), "{outcomes:?}");
}

/// The opening of the mirror that `find` gives and the checker accepts.
fn opening(
    find: fn(&Instance, &Budget) -> Result<Option<Mirror>, winward_lang::Error>,
    text: &str,
) -> Option<Option<String>> {
    let game = instance(text);
    let budget = Budget::unlimited();
    let mirror = find(&game, &budget).unwrap()?;
    Some(check(mirror, &Game::new(game), &budget).unwrap().opening.clone())
}

#[test]
fn painting_cells_that_share_no_side_is_won_by_the_centre_or_by_answering() {
    let painting = |size: u8| {
        format!(
            "state b: 0..1 = grid({size}, {size})\nmove paint(r in indices(b), c in indices(b)) if b[r][c] == 0 and \
             all(get(b, r + d[0], c + d[1], 0) == 0 for d in [[0, 1], [1, 0], [0, -1], [-1, 0]]): b[r][c] = 1"
        )
    };
    assert_eq!(opening(mirror_by_turning, &painting(7)), Some(Some("paint(3, 3)".into())));
    assert_eq!(opening(mirror_by_turning, &painting(8)), Some(None));
    assert_eq!(opening(mirror_by_turning, &(painting(8) + "\nmisere")), None);
}

#[test]
fn a_guard_may_look_at_the_whole_board() {
    let bishops = "state b: 0..1 = grid(14, 14)\nmove put(r in 0..13, c in 0..13) if \
        all(b[x][y] == 0 for x in 0..13 for y in 0..13 if abs(x - r) == abs(y - c)): b[r][c] = 1";
    assert_eq!(opening(mirror_by_turning, bishops), Some(None));
}

#[test]
fn a_cube_is_mirrored_through_its_centre() {
    let cube = "state s: 0..1 = [grid(5, 5)] * 5\n\
        def at(x, y, z) = get(s[x], y, z, 0) if 0 <= x < 5 else 0\n\
        move put(x in 0..4, y in 0..4, z in 0..4) if all(at(x + d, y, z) + at(x, y + d, z) + at(x, y, z + d) == 0 for d in -1..1):\n    \
        s[x][y][z] = 1";
    assert_eq!(opening(mirror_by_turning, cube), Some(Some("put(2, 2, 2)".into())));
}

#[test]
fn endings_that_add_up_to_the_stuck_player_losing_keep_the_mirror() {
    let cram =
        |endings: &str| opening(mirror_by_turning, &(bundled_game("cram").replace("cols = 5", "cols = 4") + endings));
    assert_eq!(cram("second wins if stuck and mover == first\nfirst wins if stuck"), Some(None));
    assert_eq!(cram("first wins if stuck and other == first"), Some(None));
    assert_eq!(cram("first wins if stuck and mover == first"), None);
    assert_eq!(cram("draw if stuck and mover == first"), None);
}

#[test]
fn a_ring_is_mirrored_by_its_half_turn_unless_opposite_cells_touch() {
    let ring = |reach: u8| {
        format!(
            "state taken: 0..1 = [0] * 200\nmove take(v in 0..199) if \
             all(taken[(v + d) % 200] == 0 for d in [0, 1, -1, {reach}, -{reach}]): taken[v] = 1"
        )
    };
    assert_eq!(opening(mirror_by_pairing, &ring(2)), Some(None));
    assert_ne!(opening(mirror_by_pairing, &ring(100)), Some(None));
}

#[test]
fn a_periodic_formula_gives_back_its_table() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let preperiod = rng.usize(..6);
        let period = rng.usize(1..9);
        let values: Vec<i64> = (0..preperiod + period).map(|_| rng.i64(0..3)).collect();
        let is_lost: Vec<bool> = values.iter().map(|&value| value == 0).collect();
        let place = |n: usize| if n < preperiod { n } else { preperiod + (n - preperiod) % period };
        let repeats = Period { period, preperiod };
        let value = periodic_values("n", 0, &values, repeats).unwrap();
        let set = periodic_set("n", 0, &is_lost, repeats).unwrap();
        let game = instance(&format!(
            "let values = [{value} for n in 0..39]\nlet set = [1 if {set} else 0 for n in 0..39]\nstate s = 0\nmove m: s -= 1"
        ));
        let [found_values, found_set] = [0, 1].map(|constant| game.constants()[constant].leaves());
        assert!(found_values.into_iter().eq((0..40).map(|n| values[place(n)])), "{value}");
        assert!(found_set.into_iter().eq((0..40).map(|n| i64::from(is_lost[place(n)]))), "{set}");
    }
}
