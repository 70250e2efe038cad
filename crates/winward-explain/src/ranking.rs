//! The simplest reason why play ends: one weighted sum, with the least weights, that every move lowers.
//!
//! Weights are tried by their total size, on the sampled moves. That is exponential in the count of numbers, so it stops
//! after a fixed count of tries. Where no one sum will do, plain sums are put in dictionary order.

use std::collections::BTreeSet;

use winward_automata::logic::Formula as Truth;
use winward_lang::tree::Type;

use crate::decider::{Decider, parsed};
use crate::linear::written;
use crate::miss::{Found, first_of, needed};
use crate::samples::{Leaf, Samples, leaves, numbers};

const MOST_TRIES: usize = 1 << 20;
const LARGEST_TOTAL: i64 = 64;

/// A weight for each leaf that changes.
type Weights = Vec<i64>;

/// Formulas such that every move lowers the first that it changes, and none is negative after a move.
pub(crate) fn simplest(decider: &mut Decider<'_>, samples: &Samples) -> Found<Vec<String>> {
    let (changing, fixed): (Vec<Leaf>, Vec<Leaf>) = leaves(decider.game()).into_iter().partition(|leaf| leaf.changes);
    let drop = |(before, next): (_, &winward_lang::Successor)| {
        let (old, new) = (numbers(before), numbers(&next.position));
        changing.iter().map(|leaf| old[leaf.place].saturating_sub(new[leaf.place])).collect()
    };
    let drops: Vec<Vec<i64>> = samples.steps().map(drop).collect::<BTreeSet<_>>().into_iter().collect();
    let in_one_sum = [false, true].map(|may_be_negative| least_weights(&drops, changing.len(), may_be_negative));
    let candidates = in_one_sum.into_iter().flatten().map(|weights| vec![weights]).chain(in_order(&drops, &changing));
    first_of(candidates, |sums| {
        // A game that counts up does so towards a constant, or towards a number that no move changes.
        first_of([None].into_iter().chain(fixed.iter().filter(|leaf| !leaf.is_boolean).map(Some)), |target| {
            let ranking: Vec<String> =
                sums.iter().map(|own| formula(decider, samples, &changing, own, target)).collect();
            check(decider, &ranking).map(|()| ranking)
        })
    })
}

fn weigh(weights: &[i64], numbers: &[i64]) -> i64 {
    weights.iter().zip(numbers).fold(0, |sum, (weight, number)| sum.saturating_add(weight.saturating_mul(*number)))
}

fn least_weights(drops: &[Vec<i64>], count: usize, may_be_negative: bool) -> Option<Weights> {
    struct Search<'a> {
        drops: &'a [Vec<i64>],
        signs: &'a [i64],
        tries: usize,
    }
    impl Search<'_> {
        /// Whether the sizes of the weights from `first` on can add up to `total`.
        fn completes(&mut self, weights: &mut Weights, first: usize, total: i64) -> bool {
            if first == weights.len() {
                self.tries += 1;
                return total == 0 && self.drops.iter().all(|drop| weigh(weights, drop) > 0);
            }
            let least = if first + 1 == weights.len() { total } else { 0 };
            (least..=total).rev().any(|size| {
                self.signs[..if size == 0 { 1 } else { self.signs.len() }].iter().any(|sign| {
                    weights[first] = sign * size;
                    self.tries < MOST_TRIES && self.completes(weights, first + 1, total - size)
                })
            })
        }
    }
    let mut search = Search { drops, signs: if may_be_negative { &[1, -1] } else { &[1] }, tries: 0 };
    let mut weights = vec![0; count];
    (1..=LARGEST_TOTAL).any(|total| search.completes(&mut weights, 0, total)).then_some(weights)
}

/// Totals of state variables and single numbers, each the one that the most of the remaining moves lower and none raises.
fn in_order(drops: &[Vec<i64>], changing: &[Leaf]) -> Option<Vec<Weights>> {
    let of_its_state = |leaf: &Leaf| changing.iter().map(|own| i64::from(own.state == leaf.state)).collect();
    let alone = |leaf: &Leaf| changing.iter().map(|own| i64::from(own.place == leaf.place)).collect();
    let plain: Vec<Weights> = changing.iter().map(of_its_state).chain(changing.iter().map(alone)).collect();
    let mut remaining: Vec<&Vec<i64>> = drops.iter().collect();
    let mut sums = Vec::new();
    while !remaining.is_empty() {
        let never_raised = plain.iter().filter(|weights| remaining.iter().all(|drop| weigh(weights, drop) >= 0));
        let kept = |weights: &&Weights| remaining.iter().filter(|drop| weigh(weights, drop) == 0).count();
        let best = never_raised.min_by_key(kept).filter(|best| kept(best) < remaining.len())?;
        remaining.retain(|drop| weigh(best, drop) == 0);
        sums.push(best.clone());
    }
    Some(sums)
}

/// The weighted sum, with `target` and a constant added so that no sampled move leaves it negative.
fn formula(
    decider: &Decider<'_>,
    samples: &Samples,
    changing: &[Leaf],
    weights: &[i64],
    target: Option<&Leaf>,
) -> String {
    let mut terms: Vec<(i64, &Leaf)> = weights.iter().copied().zip(changing).collect();
    terms.extend(target.map(|target| (weights.iter().map(|weight| -weight).max().unwrap_or(0), target)));
    let value = |(_, next): (_, &winward_lang::Successor)| {
        let numbers = numbers(&next.position);
        terms.iter().map(|(weight, leaf)| weight.saturating_mul(numbers[leaf.place])).fold(0, i64::saturating_add)
    };
    let least = samples.steps().map(value).min().unwrap_or(0).min(0);

    let states = &decider.game().rules().states;
    let mut named: Vec<(i64, String)> = Vec::new();
    for of_one_state in terms.chunk_by(|a, b| a.1.state == b.1.state) {
        let (weight, first) = of_one_state[0];
        let is_a_total = states[first.state].ty == Type { depth: 1, boolean: false } && of_one_state.len() > 1;
        if is_a_total && of_one_state.iter().all(|term| term.0 == weight) {
            named.push((weight, format!("sum({})", states[first.state].name)));
        } else {
            let name =
                |leaf: &Leaf| if leaf.is_boolean { format!("(1 if {} else 0)", leaf.name) } else { leaf.name.clone() };
            named.extend(of_one_state.iter().map(|(weight, leaf)| (*weight, name(leaf))));
        }
    }
    written(named.iter().map(|(weight, name)| (*weight, name.as_str())), least.saturating_neg())
}

fn check(decider: &mut Decider<'_>, ranking: &[String]) -> Found<()> {
    let sums: Vec<_> =
        ranking.iter().map(|text| parsed(decider.game().rules(), text, Type::NUMBER)).collect::<Found<_>>()?;
    for side in decider.sides() {
        let before = decider.numbers(&sums, &side.place, side.valid)?;
        for branch in &side.expansion.branches {
            let is_played = decider.all(&[side.valid, side.expansion.live, branch.legal]);
            let after = decider.numbers(&sums, needed(branch.after.first())?, is_played)?;
            let mut falls = Truth::FALSE;
            for (old, new) in before.iter().zip(&after).rev() {
                let logic = decider.logic();
                let (is_level, is_lower, is_negative) =
                    (logic.equal(old, new), logic.less(new, old), logic.less(new, 0));
                falls = logic.select(is_level, falls, is_lower);
                decider.rule_out(&[is_played, is_negative])?;
            }
            decider.rule_out(&[is_played, !falls])?;
        }
    }
    Ok(())
}
