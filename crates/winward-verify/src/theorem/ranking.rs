//! The condition that play ends, wherever the labels need it to.
//!
//! If every move lowers a ranking, all play ends. Otherwise compare each label with what endless play would give.
//! Where they agree, the rule for labels is enough: neither player need ever leave it. Where they differ, one player, the
//! *attacker*, is promised more, and must force an ending. She needs a move that keeps the label and lowers the ranking,
//! and each move of the defender that keeps the label must lower it too. Any other move of his improves the label for
//! her, which can happen at most twice.

use num_bigint::BigInt;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term};
use winward_core::{Measure, Outcome};
use winward_structure::symbolic::Branch;

use super::checker::{Checker, Example, Failure, Side, output_for};
use super::labels::Labels;
use crate::subject::endless_outcome;

/// The most sums in a ranking, each of which nests the formula for a move once more.
const LONGEST_RANKING: usize = 100;

/// What falls in play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    /// Weights of the coordinates. A move lowers the ranking if it lowers the first weighted sum that it changes.
    pub sums: Vec<Vec<i32>>,
    /// Whether only the moves that force an ending must lower it. Each sum then has one more weight, for a last
    /// coordinate that is 1 where the defender is to move and 0 where the attacker is.
    pub allows_cycles: bool,
}

impl Checker<'_> {
    /// A position with a move that must lower the ranking and does not, or without one that must.
    pub fn unranked(&mut self, ranking: &Ranking, labels: Labels, measure: Measure) -> Result<Option<Example>, Stop> {
        let mut bounds = self.coordinates.bounds.clone();
        bounds.extend(ranking.allows_cycles.then_some(Some(1)));
        // Then no sum can fall for ever.
        let is_bounded_below = |weights: &Vec<i32>| {
            weights.len() == bounds.len()
                && weights.iter().zip(&bounds).all(|(&own, bound)| own >= 0 || bound.is_some())
        };
        if ranking.sums.len() > LONGEST_RANKING || !ranking.sums.iter().all(is_bounded_below) {
            return Err(Stop::Inexpressible(
                "a ranking needs a weight for each coordinate, negative only for a bounded one".into(),
            ));
        } else if ranking.allows_cycles && measure == Measure::Grundy {
            return Err(Stop::Inexpressible("Grundy values need all play to end".into()));
        }
        self.first_failure(|checker, side| {
            if ranking.allows_cycles {
                return checker.unforced_endings(ranking, labels, side);
            }
            let keeps_ranking = |branch: &Branch| {
                vec![side.valid, side.expansion.live, branch.legal, !checker.lowers(ranking, side, branch, false)]
            };
            Ok(side.expansion.branches.iter().map(keeps_ranking).collect())
        })
    }

    fn unforced_endings(&mut self, ranking: &Ranking, labels: Labels, side: &Side) -> Result<Vec<Failure>, Stop> {
        let endless = endless_outcome(self.instance.rules(), side.place.mover);
        let mut failures = Vec::new();
        for outcome in Outcome::ALL.into_iter().filter(|&outcome| outcome != endless) {
            let has_outcome = self.is(labels, &side.place, &output_for(outcome))?;
            let context = [side.valid, side.expansion.live, has_outcome];
            if outcome > endless {
                let makes_progress = self.some_move_that(side, |checker, branch| {
                    let both = [checker.gets(labels, branch, outcome)?, checker.lowers(ranking, side, branch, false)];
                    Ok(checker.compiler.logic.all(both))
                })?;
                failures.push([&context[..], &[!makes_progress]].concat());
                continue;
            }
            for branch in &side.expansion.branches {
                let holds_out = [self.gets(labels, branch, outcome)?, !self.lowers(ranking, side, branch, true)];
                failures.push([&context[..], &holds_out].concat());
            }
        }
        Ok(failures)
    }

    /// Where `branch` lowers the ranking. Of a split, each part must be lower than the whole was.
    pub(super) fn lowers(&mut self, ranking: &Ranking, side: &Side, branch: &Branch, by_defender: bool) -> Formula {
        let logic = &mut self.compiler.logic;
        let mut before = self.coordinates.terms(logic, &side.place);
        before.push(i64::from(by_defender).into());
        let mut each_is_lower = Vec::new();
        for part in &branch.after {
            let mut after = self.coordinates.terms(logic, part);
            after.push(i64::from(by_defender == branch.again).into());
            each_is_lower.push(falls(logic, &ranking.sums, &before, &after));
        }
        logic.all(each_is_lower)
    }
}

/// Where the first weighted sum that differs between `before` and `after` is lower after.
fn falls(logic: &mut Logic, sums: &[Vec<i32>], before: &[Term], after: &[Term]) -> Formula {
    // The formula grows from the last sum outwards, since each sum defers to the later ones only if it is level.
    let mut falls = Formula::FALSE;
    for weights in sums.iter().rev() {
        let mut drop = Term::from(0);
        for ((old, new), &weight) in before.iter().zip(after).zip(weights) {
            drop = drop + (old - new).times(&BigInt::from(weight));
        }
        let is_level = logic.equal(&drop, 0);
        let is_lower = logic.less(0, &drop);
        falls = logic.select(is_level, falls, is_lower);
    }
    falls
}
