//! The examples that go with a mirror, two trees, a pairing or a spare move.

use std::collections::BTreeSet;

use fastrand::Rng;
use winward_answer::reasoning::Reason;
use winward_answer::reasoning::boards::{Answering, BoardArgument};
use winward_core::Outcome;
use winward_testing::{bundled_game, families, instance, seeds};

use crate::{Naive, first_step, plain};

/// Returns whether there is an example.
fn check_play(naive: &mut Naive<'_>, play: &Answering) -> bool {
    let mut at = naive.game.start().clone();
    for played in play.opening.iter().chain(play.example.iter().flatten()) {
        at = naive.after(&at, &played.made).unwrap();
        assert!(at == plain(&played.left) && naive.outcome(&at, play.winner) == Outcome::Win);
    }
    play.example.is_some()
}

/// The kind of argument, if the game gets one with an example.
fn checked(text: &str) -> Option<&'static str> {
    println!("{text}");
    let game = instance(text);
    let Reason::Board(argument) = first_step(&game)? else { return None };
    let naive = &mut Naive::new(&game);
    match *argument {
        BoardArgument::Mirror { play, pairs, excuses_cells, .. } => {
            if let Some([_, answer]) = play.example.as_ref().filter(|_| !excuses_cells) {
                let cells = answer.left.cells().unwrap();
                assert!(pairs.iter().all(|&[a, b]| (cells[a] == 0) == (cells[b] == 0)));
            }
            check_play(naive, &play).then_some("mirror")
        }
        BoardArgument::Trees(trees, play) => {
            let takes_from = |tree: usize| {
                play.example.as_ref().is_none_or(|own| trees.trees[tree].contains(&own[tree].cell.unwrap()))
            };
            assert!(takes_from(0) && takes_from(1));
            check_play(naive, &play).then_some("trees")
        }
        BoardArgument::Pairing(pairing, sets) => {
            for (own, set) in
                pairing.players.iter().zip(&sets).flat_map(|(own, sets)| sets.iter().map(move |set| (own, set)))
            {
                assert!(own.pairs.iter().any(|pair| pair.iter().all(|cell| set.contains(cell))));
            }
            Some("pairing")
        }
        BoardArgument::SpareMove { spare, example, .. } => {
            let (reply, at_once) = example?;
            let in_two = naive.after(&naive.after(game.start(), &spare?.made).unwrap(), &reply.made).unwrap();
            assert_eq!(in_two.state, naive.after(game.start(), &at_once).unwrap().state);
            Some("spare move")
        }
        BoardArgument::Stealing(_) => None,
    }
}

#[test]
fn each_example_is_legal_and_keeps_the_win() {
    let bundled = [
        bundled_game("bridg-it").replace("size = 3", "size = 2"),
        bundled_game("cram").replace("rows = 4", "rows = 2"),
        bundled_game("chomp"),
    ];
    let generated = seeds(60).map(|seed| families::game_of_fixed_shape(&mut Rng::with_seed(seed)).rules);
    let kinds: BTreeSet<_> = bundled.into_iter().chain(generated).filter_map(|text| checked(&text)).collect();
    assert_eq!(Vec::from_iter(kinds), ["mirror", "pairing", "spare move", "trees"]);
}
