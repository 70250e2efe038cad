//! The interpreter on rules whose moves are known.

use std::sync::Arc;

use winward_core::Budget;
use winward_lang::{Expansion, Instance, Interpreter, Position, Rules};

fn plays(interpreter: &Interpreter<'_>, position: &Position, depth: usize) -> usize {
    match interpreter.expand(position).unwrap() {
        Expansion::Moves(moves) if depth > 0 => {
            moves.iter().map(|next| plays(interpreter, &next.position, depth - 1)).sum()
        }
        _ => 1,
    }
}

fn count_plays(text: &str, depth: usize) -> usize {
    let (rules, budget) = (Rules::parse("test", text).unwrap_or_else(|report| panic!("{report}")), Budget::unlimited());
    let instance = Instance::new(Arc::new(rules), &[], false, &budget).unwrap();
    plays(&Interpreter::new(&instance, &budget), instance.start(), depth)
}

#[test]
fn every_bundled_game_has_a_choice_of_plays() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../winward/games")).unwrap() {
        let path = entry.unwrap().path();
        assert!(count_plays(&std::fs::read_to_string(&path).unwrap(), 2) > 1, "{path:?}");
    }
}

#[test]
fn noughts_and_crosses_has_255168_plays() {
    assert_eq!(count_plays(include_str!("../../winward/games/noughts-and-crosses.game"), 9), 255_168);
}
