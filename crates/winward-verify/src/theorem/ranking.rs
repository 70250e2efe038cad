//! The condition that play ends, wherever the labels need it to.
//!
//! If every move lowers a ranking, all play ends. Otherwise compare each label with what endless play would give.
//! Where they agree, the rule for labels is enough: neither player need ever leave it. Where they differ, one player, the
//! *attacker*, is promised more, and must force an ending. To each move of the defender that keeps the label she needs an
//! answer that keeps it too, such that the two together lower the ranking. Any other move of his improves the label for
//! her, which can happen at most twice.

use num_bigint::BigInt;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term};
use winward_core::{Measure, Outcome};
use winward_structure::symbolic::{Branch, Place};

use super::checker::{Checker, Example, Failure, Side, output_for};
use super::labels::Labels;
use crate::subject::endless_outcome;

/// The most sums in a ranking, each of which nests the formula for a move once more.
const LONGEST_RANKING: usize = 100;
/// Any bound would do. This one is below all that rules of 64 bits can set.
const FLOOR: i64 = i64::MIN;

/// What falls in play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    /// Weights of the coordinates. A move lowers the ranking if it lowers the first weighted sum that it changes.
    pub sums: Vec<Vec<i32>>,
    /// Whether it need fall only on the way to a forced ending, from one turn of the defender to the next.
    pub allows_cycles: bool,
}

impl Checker<'_> {
    /// A position with a move that must lower the ranking and does not, or without one that must.
    pub fn unranked(&mut self, ranking: &Ranking, labels: Labels, measure: Measure) -> Result<Option<Example>, Stop> {
        let is_well_formed = |weights: &Vec<i32>| weights.len() == self.coordinates.bounds.len();
        if ranking.sums.len() > LONGEST_RANKING || !ranking.sums.iter().all(is_well_formed) {
            return Err(Stop::Inexpressible("a ranking needs a weight for each coordinate".into()));
        } else if !self.has_a_floor(ranking)? {
            return Err(Stop::Inexpressible("a sum of the ranking may fall for ever".into()));
        } else if ranking.allows_cycles && (measure == Measure::Grundy || self.instance.rules().has_again()) {
            return Err(Stop::Inexpressible("with Grundy values or `again`, every move must lower a ranking".into()));
        }
        self.first_failure(|checker, side| {
            if ranking.allows_cycles {
                return checker.unforced_endings(ranking, labels, side);
            }
            let keeps_ranking = |branch: &Branch| {
                vec![side.valid, side.expansion.live, branch.legal, !checker.lowers(ranking, &side.place, branch)]
            };
            Ok(side.expansion.branches.iter().map(keeps_ranking).collect())
        })
    }

    /// Whether each sum is bounded below wherever play goes on, so that it cannot fall for ever.
    pub fn has_a_floor(&mut self, ranking: &Ranking) -> Result<bool, Stop> {
        let bounds = self.coordinates.bounds.clone();
        let may_sink =
            |weights: &&Vec<i32>| weights.iter().zip(&bounds).any(|(&own, bound)| own < 0 && bound.is_none());
        for weights in ranking.sums.iter().filter(may_sink) {
            let too_low = self.first_failure(|checker, side| {
                let logic = &mut checker.compiler.logic;
                let terms = checker.coordinates.terms(logic, &side.place).into_iter().zip(weights);
                let sum = terms.fold(Term::from(0), |sum, (term, &weight)| sum + term.times(&weight.into()));
                Ok(vec![vec![side.valid, side.expansion.live, logic.less(sum, FLOOR)]])
            })?;
            if too_low.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The ways in which the mover of `side`, as the defender, may hold out.
    fn unforced_endings(&mut self, ranking: &Ranking, labels: Labels, side: &Side) -> Result<Vec<Failure>, Stop> {
        let endless = endless_outcome(self.instance.rules(), side.place.mover);
        let mut failures = Vec::new();
        for outcome in Outcome::ALL.into_iter().filter(|&outcome| outcome < endless) {
            let has_outcome = self.is(labels, &side.place, &output_for(outcome))?;
            for branch in &side.expansion.branches {
                let is_played = [side.valid, side.expansion.live, has_outcome, self.gets(labels, branch, outcome)?];
                let logic = &mut self.compiler.logic;
                let is_played = logic.all(is_played);
                let next = Side::new(self.instance, logic, branch.after[0].clone(), is_played, true, &self.budget)?;
                let makes_progress = self.some_move_that(&next, |checker, answer| {
                    let both = [
                        checker.gets(labels, answer, outcome.flipped())?,
                        checker.lowers(ranking, &side.place, answer),
                    ];
                    Ok(checker.compiler.logic.all(both))
                })?;
                // Faults are overestimated, so those of the second position are not known from those of the first.
                failures.push(vec![next.fault]);
                failures.extend(self.unlabelled(labels, &next)?);
                failures.push(vec![next.valid, next.expansion.live, !makes_progress]);
            }
        }
        Ok(failures)
    }

    /// Where each part that `branch` leaves ranks lower than `before`.
    fn lowers(&mut self, ranking: &Ranking, before: &Place, branch: &Branch) -> Formula {
        let logic = &mut self.compiler.logic;
        let before = self.coordinates.terms(logic, before);
        let mut each_is_lower = Vec::new();
        for part in &branch.after {
            let after = self.coordinates.terms(logic, part);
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
