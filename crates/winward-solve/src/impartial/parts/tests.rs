//! The engine against the definition of Grundy values, on random games.

use rustc_hash::FxHashMap;
use winward_core::local::Touch;

use super::*;

/// Each move lowers its first cell, and raises only later ones, so all play ends. A raised cell may allow a move that was
/// forbidden. The moves come in a few patterns that are repeated along the row, so that parts recur.
fn random_game(rng: &mut fastrand::Rng) -> LocalGame {
    let codes = rng.usize(2..=4);
    let cells = rng.usize(2..=[0, 0, 11, 7, 6][codes]);
    let may_raise = rng.bool();
    let mut moves = Vec::new();
    for _ in 0..rng.usize(1..=3) {
        let lowered = (0..codes as Code).map(|old| (old > 0 && rng.u8(..4) > 0).then(|| rng.u8(..old))).collect();
        let mut pattern = vec![Touch { cell: 0, becomes: lowered }];
        for cell in 1..4 {
            let change = |old: Code| match rng.u8(..6) {
                0 => None,
                1 | 2 => Some(rng.u8(..if may_raise { codes as Code } else { old + 1 })),
                _ => Some(old),
            };
            let becomes = (0..codes as Code).map(change).collect();
            pattern.extend(rng.bool().then_some(Touch { cell, becomes }));
        }
        for anchor in (0..cells).filter(|_| rng.u8(..8) > 0) {
            let placed = pattern.iter().map(|touch| Touch { cell: touch.cell + anchor, ..touch.clone() });
            moves.push(placed.filter(|touch| touch.cell < cells).collect());
        }
    }
    LocalGame { cells, codes, moves }
}

fn by_definition(game: &LocalGame, codes: &[Code], known: &mut FxHashMap<Vec<Code>, u64>) -> u64 {
    if let Some(&value) = known.get(codes) {
        return value;
    }
    let after = |touches: &Vec<Touch>| {
        let mut after = codes.to_vec();
        for Touch { cell, becomes } in touches {
            after[*cell] = becomes[usize::from(codes[*cell])]?;
        }
        Some(after)
    };
    let options: Vec<u64> = game.moves.iter().filter_map(after).map(|next| by_definition(game, &next, known)).collect();
    let value = (0..).find(|value| !options.contains(value)).unwrap();
    known.insert(codes.to_vec(), value);
    value
}

#[test]
fn values_are_those_of_the_definition() {
    let mut split = 0;
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let game = random_game(&mut rng);
        let mut engine = parts(game.clone(), &Budget::unlimited()).unwrap();
        let mut known = FxHashMap::default();
        for _ in 0..12 {
            let codes: Vec<Code> = (0..game.cells).map(|_| rng.u8(..game.codes as u8)).collect();
            let value = by_definition(&game, &codes, &mut known);
            let asked = rng.u64(..4);
            assert!(!engine.is_known_to_have(&codes, asked).unwrap() || asked == value, "{seed}");
            assert_eq!(engine.has_value(&codes, asked), Ok(asked == value), "{seed}");
            if rng.bool() {
                assert_eq!(engine.value(&codes), Ok(value), "{seed}");
            }
            split += usize::from(engine.falls_apart(&codes).unwrap());
        }
    }
    assert!(split > 500, "only {split} positions fall apart");
}

#[test]
fn a_path_has_one_shape_for_each_length_however_its_vertices_are_numbered() {
    let mut vertices: Vec<usize> = (0..150).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut vertices);
    let pick = |at: usize| {
        let near = (at.saturating_sub(1)..vertices.len().min(at + 2)).filter(|&other| other != at);
        let others = near.map(|other| Touch { cell: vertices[other], becomes: vec![Some(0), Some(0)] });
        others.chain([Touch { cell: vertices[at], becomes: vec![None, Some(0)] }]).collect()
    };
    let game = LocalGame { cells: 150, codes: 2, moves: (0..150).map(pick).collect() };
    let mut engine = PartSearch::<6>::new(game, &Budget::unlimited());
    // Node Kayles on a path is Dawson's chess, whose values have period 34 from 52 on; that of 82 is 4.
    assert_eq!(engine.value(&[1; 150]), Ok(4));
    assert!(engine.shapes.len() <= 150, "{}", engine.shapes.len());
}
