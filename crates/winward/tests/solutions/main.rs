//! Holds the cases and the moves of explanations against a solver that only follows the definition.

mod analyses;
mod boards;
mod digits;
mod invariants;

use std::collections::HashMap;

use winward_answer::reasoning::{Reason, Reasoning};
use winward_answer::{Move, Part};
use winward_core::{Budget, Outcome, Player};
use winward_lang::tree::Type;
use winward_lang::{Expansion, Instance, Interpreter, Position, Successor, Value};
use winward_pack::Packing;
use winward_plan::{Approach, Options};

/// The work, and not the time, ends the search for a proof that is not there.
fn explained_by(game: &Instance, approach: &Approach) -> Reasoning {
    explained_within(game, approach, 100_000)
}

fn explained_within(game: &Instance, approach: &Approach, work: u64) -> Reasoning {
    let budget = Budget::unlimited().with_threads(1).with_work(work).with_time(std::time::Duration::from_secs(3600));
    winward_plan::explain(&Part::from(game.clone()).into(), approach, &Options::new(budget, Packing::default()))
        .unwrap()
}

fn explained(game: &Instance) -> Reasoning {
    explained_by(game, &Approach::Best)
}

fn first_step(game: &Instance) -> Option<Reason> {
    explained(game).steps.into_iter().next()
}

fn plain(position: &winward_answer::Position) -> Position {
    position.parts()[0].game().start().clone()
}

/// Solves a game without cycles.
struct Naive<'a> {
    game: &'a Instance,
    interpreter: Interpreter<'a>,
    known: HashMap<Position, Outcome>,
}

impl<'a> Naive<'a> {
    fn new(game: &'a Instance) -> Self {
        Self { game, interpreter: Interpreter::new(game, &Budget::unlimited()), known: HashMap::new() }
    }

    /// None once the game is over.
    fn moves(&self, position: &Position) -> Vec<Successor> {
        if let Expansion::Moves(moves) = self.interpreter.expand(position).unwrap() { moves } else { Vec::new() }
    }

    fn after(&self, position: &Position, made: &Move) -> Option<Position> {
        self.moves(position)
            .into_iter()
            .find(|next| Some(&next.chosen) == made.chosen.plain())
            .map(|next| next.position)
    }

    /// What `player` gets.
    fn outcome(&mut self, position: &Position, player: Player) -> Outcome {
        if !self.known.contains_key(position) {
            let best = self.moves(position).iter().map(|next| self.outcome(&next.position, position.mover)).max();
            self.known.insert(position.clone(), best.or_else(|| self.interpreter.ending(position).unwrap()).unwrap());
        }
        if player == position.mover { self.known[position] } else { self.known[position].flipped() }
    }

    /// The value of `text` where each of `names` stands for its formula.
    fn value(&self, text: &str, ty: Type, names: &[(String, String)], position: &Position) -> Value {
        let clauses: String = names.iter().map(|(name, formula)| format!(" for {name} in [({formula})]")).collect();
        let whole = if names.is_empty() { text.to_owned() } else { format!("[({text}){clauses}][0]") };
        let formula = self.game.rules().formula("a step", &whole, ty).unwrap_or_else(|error| panic!("{error}"));
        self.interpreter.evaluate(&formula, position).unwrap_or_else(|error| panic!("{error}"))
    }

    fn number(&self, text: &str, names: &[(String, String)], position: &Position) -> i64 {
        self.value(text, Type::NUMBER, names, position).as_int().unwrap()
    }

    fn holds(&self, text: &str, names: &[(String, String)], position: &Position) -> bool {
        self.value(text, Type::BOOLEAN, names, position) == Value::Bool(true)
    }

    fn smallest(&self, count: usize) -> Vec<Position> {
        let positions = winward_prove::smallest_positions(self.game, count, &Budget::unlimited()).unwrap();
        assert!(!positions.is_empty());
        positions
    }

    fn assert_falls(&self, ranking: &[String], before: &Position, after: &Position) {
        let [before, after] =
            [before, after].map(|at| ranking.iter().map(|sum| self.number(sum, &[], at)).collect::<Vec<_>>());
        assert!(after < before && after.iter().all(|&sum| sum >= 0), "{ranking:?}");
    }
}

#[test]
fn the_verdict_names_a_move_that_keeps_the_outcome() {
    for seed in winward_testing::seeds(40) {
        let text = winward_testing::families::game_of_fixed_shape(&mut fastrand::Rng::with_seed(seed)).rules;
        let game = winward_testing::instance(&text);
        if game.rules().has_split() || !winward_structure::play_surely_ends(&game, &Budget::unlimited()).unwrap() {
            continue;
        }
        let (answer, start, naive) = (explained(&game).answer, game.start(), &mut Naive::new(&game));
        let truth = naive.outcome(start, start.mover);
        assert_eq!(answer.outcome(), Some(truth), "{text}");
        if let Some(made) = &answer.best_move {
            assert_eq!(naive.outcome(&naive.after(start, made).unwrap(), start.mover), truth, "{text}");
        }
    }
}

#[test]
fn the_order_of_a_list_is_proved_only_where_it_makes_no_difference() {
    let moore = winward_testing::bundled_game("moore-nim");
    let ignores_order = |text: &str| {
        winward_explain::ignores_order(&winward_testing::instance(text), 0, true, &Budget::unlimited()).unwrap()
    };
    assert!(ignores_order(&moore) && ignores_order(&winward_testing::bundled_game("nim")));
    for difference in [
        "move extra if piles[0] > 1000: piles[0] -= 1; piles[1] -= 1; piles[2] -= 2",
        "draw if piles[2] == 1000",
        "require piles[1] != 1000",
    ] {
        assert!(!ignores_order(&format!("{moore}\n{difference}")), "{difference}");
    }
}
