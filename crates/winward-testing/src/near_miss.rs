//! Games that differ from a given one in a single thing.

use std::sync::Arc;

use fastrand::Rng;
use winward_core::Budget;
use winward_lang::{Instance, Value};

use crate::draft::Draft;
use crate::printer::{Spelling, draft};

/// Valid rules that each differ from `text` in an ending, a guard, an `again`, misère play or one number of the start.
pub fn near_misses(text: &str, rng: &mut Rng) -> Vec<String> {
    let instance = crate::instance(text);
    let plain = draft(&instance, Spelling::Plain).expect("all rules have a plain spelling");
    let mut misses = Vec::new();
    let mut change = |change: &mut dyn FnMut(&mut Draft)| {
        misses.push(plain.clone());
        change(misses.last_mut().unwrap());
    };

    let is_untouched = some_number_is_as_at_the_start(&instance, rng);
    let winners = ["draw", "mover wins", "other wins", "first wins", "second wins"];
    for condition in ["stuck".to_owned(), format!("not {is_untouched}"), format!("stuck and {is_untouched}")] {
        let winner = rng.choice(winners).unwrap();
        let place = rng.usize(..=plain.endings.len());
        change(&mut |game| game.endings.insert(place, format!("{winner} if {condition}")));
    }
    change(&mut |game| game.endings.reverse());
    change(&mut |game| drop(game.endings.pop()));
    change(&mut |game| game.tail.push("misere".into()));

    let rule = rng.usize(..plain.moves.len());
    for guard in [is_untouched.clone(), format!("(mover == first or {is_untouched})")] {
        change(&mut |game| game.moves[rule].guard.push(guard.clone()));
    }
    if let Some((name, list)) = plain.moves[rule].choices.first() {
        change(&mut |game| game.moves[rule].guard.push(format!("{name} != {list}[0]")));
        change(&mut |game| game.moves[rule].body.insert(0, format!("if {name} == {list}[0]: again")));
    }
    change(&mut |game| game.moves[rule].body.insert(0, "again".into()));

    for _ in 0..2 {
        let (name, start) = start_with_one_number_changed(&instance, rng);
        let declares =
            |line: &&mut String| [':', ' '].iter().any(|next| line.starts_with(&format!("state {name}{next}")));
        change(&mut |game| {
            let line = game.head.iter_mut().find(declares).unwrap();
            *line = format!("{} = {start}", line.split_once(" = ").unwrap().0);
        });
    }

    let is_valid = |text: &String| {
        winward_lang::Rules::parse("near miss", text)
            .is_ok_and(|rules| Instance::new(Arc::new(rules), &[], false, &Budget::unlimited()).is_ok())
    };
    misses.iter().map(Draft::to_string).filter(|miss| *miss != plain.to_string()).filter(is_valid).collect()
}

fn some_number_is_as_at_the_start(instance: &Instance, rng: &mut Rng) -> String {
    let (state, start) = rng.choice(instance.rules().states.iter().zip(&instance.start().state)).unwrap();
    let (name, number) = rng.choice(start.leaf_names(&state.name).into_iter().zip(start.leaves())).unwrap();
    if state.ty.boolean { format!("({name} == {})", number == 1) } else { format!("({name} == {number})") }
}

fn start_with_one_number_changed<'a>(instance: &'a Instance, rng: &mut Rng) -> (&'a str, Value) {
    let (state, start) = rng.choice(instance.rules().states.iter().zip(&instance.start().state)).unwrap();
    let mut numbers = start.leaves();
    let changed = rng.usize(..numbers.len());
    numbers[changed] = if numbers[changed] > 0 { numbers[changed] - 1 } else { rng.i64(1..=2) };
    let mut numbers = numbers.into_iter();
    (&state.name, start.refilled(&mut || numbers.next().unwrap()))
}
