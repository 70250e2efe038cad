//! Rules for tests: the bundled games, random ones, and rewritings of any.
//!
//! Everything here panics at rules that are not valid.

mod constructs;
mod draft;
pub mod families;
mod near_miss;
mod printer;

use std::sync::Arc;

use winward_core::Budget;
use winward_lang::{Instance, Rules};

pub use self::constructs::{
    any_rules, any_rules_for_points, any_rules_on_numbers, any_rules_that_split, any_rules_with_resizable_lists,
};
pub use self::near_miss::near_misses;
pub use self::printer::{Spelling, respelt};

/// The name and the text of each bundled game, by name.
pub fn bundled() -> Vec<(String, String)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../winward/games")).unwrap();
    let game = |path: std::path::PathBuf| {
        (path.file_stem().unwrap().to_string_lossy().into_owned(), std::fs::read_to_string(path).unwrap())
    };
    let mut games: Vec<_> = files.map(|entry| game(entry.unwrap().path())).collect();
    games.sort();
    games
}

/// The text of the bundled game with this name.
pub fn bundled_game(name: &str) -> String {
    bundled().into_iter().find(|(own, _)| own == name).unwrap().1
}

/// The game with its own params and start.
pub fn instance(text: &str) -> Instance {
    Instance::new(Arc::new(parsed(text)), &[], false, &Budget::unlimited())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// How many random games a test tries: `usually`, unless `WINWARD_SEEDS` says otherwise.
pub fn seeds(usually: u64) -> std::ops::Range<u64> {
    0..std::env::var("WINWARD_SEEDS").map_or(usually, |seeds| seeds.parse().unwrap())
}

fn parsed(text: &str) -> Rules {
    Rules::parse("test", text).unwrap_or_else(|report| panic!("{report}\n{text}"))
}
