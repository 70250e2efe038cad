//! The interpreter on rules whose moves are known.

use std::sync::Arc;

use winward_core::Budget;
use winward_lang::{Expansion, Instance, Interpreter, Position, Rules};

/// The plays from a sum of `parts`, each cut off after `depth` moves.
fn plays(interpreter: &Interpreter<'_>, parts: &[Position], depth: usize) -> usize {
    let mut count = 0;
    for (index, part) in parts.iter().enumerate().filter(|_| depth > 0) {
        let Expansion::Moves(moves) = interpreter.expand(part).unwrap() else { continue };
        for next in moves {
            let after = [&parts[..index], &[next.position], &next.further_parts, &parts[index + 1..]].concat();
            count += plays(interpreter, &after, depth - 1);
        }
    }
    count.max(1)
}

fn count_plays(text: &str, depth: usize) -> usize {
    let rules = Rules::parse("test", text).unwrap_or_else(|report| panic!("{report}"));
    let budget = Budget::unlimited();
    let instance = Instance::new(Arc::new(rules), &[], false, &budget).unwrap();
    plays(&Interpreter::new(&instance, &budget), std::slice::from_ref(instance.start()), depth)
}

/// Each bundled game with a depth, and the plays that end before it or reach it. They were counted by a separate move
/// generator for each game.
const PLAYS: [(&str, usize, usize); 39] = [
    ("bachet", 5, 16_807),
    ("blackboard", 3, 1),
    ("blocking-nim", 3, 69_240),
    ("blocking-nim-one-pile", 4, 18_326),
    ("bridg-it", 4, 17_160),
    ("chomp", 11, 13_972),
    ("clobber", 4, 8_974),
    ("clock", 12, 1_610),
    ("connect-four", 7, 76_300),
    ("cops-and-robber", 8, 2_324),
    ("cram", 3, 16_176),
    ("days-of-the-century", 2, 14_105),
    ("days-of-the-year", 3, 22_790),
    ("determinant", 5, 15_120),
    ("domineering", 4, 3_628),
    ("dots-and-boxes", 4, 11_880),
    ("ends-of-a-row", 5, 16),
    ("fibonacci-nim", 3, 64_015),
    ("hackenbush", 5, 12),
    ("hex", 4, 43_680),
    ("kayles", 4, 87_576),
    ("kim", 7, 20_860),
    ("moore-nim", 3, 16_173),
    ("nim", 5, 17_610),
    ("nim-new-pile", 4, 31_340),
    ("node-kayles", 4, 42),
    ("noughts-and-crosses", 9, 255_168),
    ("odd-total", 5, 8),
    ("one-or-half", 25, 236),
    ("polyhedron", 6, 720),
    ("powers-of-two", 5, 10_274),
    ("russell", 6, 20),
    ("snakes-and-ladders", 12, 840),
    ("subtraction", 25, 13_930),
    ("take", 10, 274),
    ("toads-and-frogs", 12, 3),
    ("two-or-three", 10, 12),
    ("unequal-split", 5, 27_305),
    ("wythoff", 3, 19_382),
];

#[test]
fn every_bundled_game_has_its_number_of_plays() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../winward/games");
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), PLAYS.len());
    for (name, depth, plays) in PLAYS {
        assert_eq!(
            count_plays(&std::fs::read_to_string(format!("{folder}/{name}.game")).unwrap(), depth),
            plays,
            "{name}"
        );
    }
}
