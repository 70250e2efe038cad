//! The argument for a heap from which a move may take at most `factor` times what the last one took. [`Parts`] states the
//! premises.
//!
//! The weights are those of Schwenk, "Take-away games" (1970): each is the last one plus the least weight that is at least a
//! `factor`th of it. Every number is in just one way a sum of weights in which each is more than `factor` times the next
//! smaller, and taking the largest weight that fits, again and again, finds it.

use num_bigint::BigUint;
use num_traits::Zero;
use winward_answer::Position;
use winward_answer::reasoning::digits::Parts;
use winward_answer::reasoning::{MOST_LISTED, Played};
use winward_automata::logic::{Formula as Truth, Term};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance, Interpreter};
use winward_structure::symbolic::{Expansion, Wide};
use winward_verify::Lengths;
use winward_verify::claim::Scope;

use super::ends_only_with;
use crate::decider::{Decider, is_on_counters, parsed};
use crate::miss::{Found, Miss, first_of, needed, optional, require};
use crate::samples::{Leaf, Samples, counters, leaves, numbers};

const LARGEST_FACTOR: u32 = 8;
const FEWEST_WEIGHTS: usize = 10;
/// A heap with more binary digits gets no example.
const MOST_DIGITS: u64 = 64;

/// The proof by the smallest part, if the game has one.
pub fn by_parts(position: &Position, budget: &Budget) -> Result<Option<Parts>, Limit> {
    optional(find(position, budget))
}

fn find(position: &Position, budget: &Budget) -> Found<Parts> {
    let game = needed(position.single())?.game();
    let rules = game.rules();
    require(is_on_counters(game) && rules.is_impartial() && !rules.has_again())?;
    let changing = leaves(game).into_iter().filter(|leaf| leaf.changes).count();
    require((2..=3).contains(&changing) && game.domains().iter().any(|domain| domain.greatest().is_none()))?;
    let samples = Samples::new(game, budget)?;
    first_of(counters(game), |heap| {
        let factor = sampled_factor(game, &heap, &samples, budget)?;
        let size = parsed(rules, &heap.name, Type::NUMBER)?;
        check(&mut Decider::plain(game, budget)?, &size, factor)?;
        let mut parts = Parts {
            scope: Scope::of_all_positions(game, Lengths::Fixed),
            heap: heap.name,
            factor,
            weights: weights(factor, &BigUint::ZERO),
            here: None,
            is_opening: false,
            line: Vec::new(),
        };
        optional(add_example(&mut parts, position, &size, budget))?;
        Ok(parts)
    })
}

/// How much may be taken after a move that takes 1 from a large heap. Every sampled move must lower the heap.
fn sampled_factor(game: &Instance, heap: &Leaf, samples: &Samples, budget: &Budget) -> Found<u32> {
    let size = |position| numbers(position)[heap.place];
    require(samples.steps().all(|(before, next)| size(&next.position) < size(before)))?;
    let takes_one = samples.steps().filter(|(before, next)| size(before) - size(&next.position) == 1);
    let (_, largest) = needed(takes_one.max_by_key(|(before, _)| size(before)))?;
    let mut least_left = size(&largest.position);
    Interpreter::new(game, budget).each_move(&largest.position, |next| {
        least_left = least_left.min(numbers(&next.position)[heap.place]);
        std::ops::ControlFlow::Continue(())
    })?;
    needed(u32::try_from(size(&largest.position) - least_left).ok().filter(|own| (1..=LARGEST_FACTOR).contains(own)))
}

/// Where some move of `expansion` leaves a heap of `left`.
fn can_leave(decider: &mut Decider<'_>, expansion: &Expansion, size: &Formula, left: &Term) -> Found<Truth> {
    decider.some_move(expansion, |decider, branch| {
        let after = decider.number(size, &branch.after[0], branch.legal)?;
        Ok(decider.logic().equal(after, left))
    })
}

fn check(decider: &mut Decider<'_>, size: &Formula, factor: u32) -> Found<()> {
    let side = &decider.sides()[0];
    ends_only_with(decider, &side.expansion, side.valid, Outcome::Lose)?;
    let before = decider.number(size, &side.place, side.valid)?;
    let is_negative = decider.logic().less(&before, 0);
    decider.rule_out(&[side.valid, is_negative])?;
    let amount = Term::from(decider.logic().fresh());
    for branch in &side.expansion.branches {
        let is_played = decider.all(&[side.valid, side.expansion.live, branch.legal]);
        let after = decider.number(size, &branch.after[0], is_played)?;
        let taken = &before - &after;
        let logic = decider.logic();
        let (takes_some, is_some, is_less) =
            (logic.less(0, &taken), logic.less(0, &amount), logic.less(&amount, &taken));
        let within_limits =
            [logic.at_most(&amount, taken.times(&factor.into())), logic.at_most(&amount, &after), is_some];
        let should_follow = logic.all(within_limits);
        decider.rule_out(&[is_played, !takes_some])?;

        // The same branch serves twice here, so its variables are hidden apart from those of `is_played`.
        let again = decider.expand(&side.place)?;
        let could_be_less = can_leave(decider, &again, size, &(&before - &amount))?;
        decider.rule_out(&[is_played, is_some, is_less, !could_be_less])?;
        let next = decider.expand(&branch.after[0])?;
        let can_follow = can_leave(decider, &next, size, &(&after - &amount))?;
        decider.rule_out(&[is_played, should_follow, !can_follow])?;
        decider.rule_out(&[is_played, !should_follow, can_follow])?;
    }
    Ok(())
}

/// The weights, up to the last that is at most `reach`.
fn weights(factor: u32, reach: &BigUint) -> Vec<BigUint> {
    let mut weights = vec![BigUint::from(1u8)];
    loop {
        let last = &weights[weights.len() - 1];
        let next = last + weights.iter().find(|&weight| weight * factor >= *last).unwrap_or(last);
        if weights.len() >= FEWEST_WEIGHTS && next > *reach {
            return weights;
        }
        weights.push(next);
    }
}

/// The parts of `number`, from the largest.
fn parts_of(number: &BigUint, weights: &[BigUint]) -> Vec<BigUint> {
    let mut rest = number.clone();
    let mut fits = |weight: &&BigUint| (**weight <= rest).then(|| rest -= *weight).is_some();
    weights.iter().rev().filter(&mut fits).cloned().collect()
}

fn heap_at(position: &Position, size: &Formula, budget: &Budget) -> Found<BigUint> {
    match needed(position.single())?.evaluate(size, budget)? {
        Wide::Int(number) => needed(number.to_biguint().filter(|number| number.bits() <= MOST_DIGITS)),
        _ => Err(Miss::NoProof),
    }
}

/// The move that takes `amount`. It is sought among those whose one choice is the amount or what it leaves, and then among the
/// first few.
fn taking(position: &Position, amount: &BigUint, size: &Formula, budget: &Budget) -> Found<Played> {
    const LOOKED_AT: usize = 4096;
    let heap = heap_at(position, size, budget)?;
    require(!amount.is_zero() && *amount <= heap)?;
    let left = heap - amount;
    let checked = |made: winward_answer::Move| {
        let after = needed(position.play(&made, budget)?)?;
        require(heap_at(&after, size, budget)? == left).map(|()| Played::new(position, made, after))
    };
    let spellings =
        position.rules().moves.iter().flat_map(|rule| [amount, &left].map(|own| format!("{}({own})", rule.name)));
    match optional(first_of(spellings, |spelt| checked(position.read_move(&spelt, budget)?)))? {
        Some(played) => Ok(played),
        None => first_of(position.first_moves(LOOKED_AT, budget)?, |(made, _)| checked(made)),
    }
}

fn add_example(parts: &mut Parts, position: &Position, size: &Formula, budget: &Budget) -> Found<()> {
    let heap = heap_at(position, size, budget)?;
    let weights = weights(parts.factor, &heap);
    let here = parts_of(&heap, &weights);
    require(here.len() <= MOST_LISTED / 2)?;
    let mut line = Vec::new();
    let (mut at, mut left) = (position.clone(), heap.clone());
    // Where the smallest part cannot be taken, the example begins with the least move.
    while let Some(smallest) = parts_of(&left, &weights).pop().filter(|_| line.len() < 2) {
        let winning = optional(taking(&at, &smallest, size, budget))?;
        let (is_winning, amount) = (winning.is_some(), if winning.is_some() { smallest } else { 1u8.into() });
        let Some(played) = optional(winning.map_or_else(|| taking(&at, &amount, size, budget), Ok))? else { break };
        left -= &amount;
        at = played.left.clone();
        line.push((played, amount, parts_of(&left, &weights)));
        if is_winning {
            break;
        }
    }
    let may_take = |amount: &BigUint| optional(taking(position, amount, size, budget)).map(|found| found.is_some());
    parts.is_opening = !heap.is_zero() && may_take(&(&heap - 1u8))? && !may_take(&heap)?;
    (parts.weights, parts.here, parts.line) = (weights, Some(here), line);
    Ok(())
}
