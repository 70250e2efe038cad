//! The three conditions that make labels true: the rules have no error, all play ends, and each label follows from
//! those of the successors.
//!
//! Each is written as a list of the ways in which it can fail, and holds if no position has any of them. The ways are
//! compiled one by one, since the automaton of their union would be a product of them all.

use num_bigint::BigInt;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term};
use winward_core::{Label, Measure, Outcome};

use super::checker::{Checker, Example, Labels, Side, output_for};

/// The most sums in a ranking, each of which nests the formula for a move once more.
const LONGEST_RANKING: usize = 100;
/// The largest Grundy value that an automaton may output. Each value up to its largest is a condition of its own.
const LARGEST_GRUNDY_OUTPUT: i64 = 1 << 10;

/// One way in which a condition fails: at a position where all of these hold.
type Failure = Vec<Formula>;

impl Checker<'_> {
    /// The first example of the failures that `failures_of` lists for some side.
    fn first_failure(
        &mut self,
        mut failures_of: impl FnMut(&mut Self, &Side) -> Vec<Failure>,
    ) -> Result<Option<Example>, Stop> {
        for side in self.sides.clone() {
            for failure in failures_of(self, &side) {
                if let Some(example) = self.example(side.place.mover, &failure)? {
                    return Ok(Some(example));
                }
            }
        }
        Ok(None)
    }

    /// A position at which the rules are in error or, for Grundy values, leave the bounds of Sprague–Grundy theory.
    pub fn faulty(&mut self, measure: Measure) -> Result<Option<Example>, Stop> {
        let rules = self.instance.rules();
        let is_normal_and_impartial = rules.is_impartial() && !rules.has_again() && !self.instance.is_misere();
        if measure == Measure::Grundy && !is_normal_and_impartial {
            return Err(Stop::Inexpressible(
                "Grundy values need an impartial game in normal play, without `again`".into(),
            ));
        }
        self.first_failure(|_, side| match measure {
            Measure::Outcome => vec![vec![side.fault]],
            Measure::Grundy => vec![
                vec![side.valid, side.has_ended(Outcome::Draw)],
                vec![side.valid, side.has_ended(Outcome::Win)],
                vec![side.fault],
            ],
        })
    }

    /// A position with a move that does not lower the ranking.
    pub fn unranked(&mut self, ranking: &[Vec<i32>]) -> Result<Option<Example>, Stop> {
        if ranking.len() > LONGEST_RANKING || !ranking.iter().all(|weights| self.is_bounded_below(weights)) {
            return Err(Stop::Inexpressible(
                "a ranking needs a weight for each coordinate, negative only for a bounded one".into(),
            ));
        }
        self.first_failure(|checker, side| {
            let logic = &mut checker.compiler.logic;
            let before = checker.coordinates.terms(logic, &side.place);
            let mut failures = Vec::new();
            for branch in &side.expansion.branches {
                let after = checker.coordinates.terms(logic, &branch.after[0]);
                let falls = ranking_falls(logic, ranking, &before, &after);
                failures.push(vec![side.valid, side.expansion.live, branch.legal, !falls]);
            }
            failures
        })
    }

    /// Whether the weighted sum of the coordinates has a least value, so that it cannot fall for ever.
    fn is_bounded_below(&self, weights: &[i32]) -> bool {
        let bounds = &self.coordinates.bounds;
        weights.len() == bounds.len()
            && weights.iter().zip(bounds).all(|(&weight, bound)| weight >= 0 || bound.is_some())
    }

    /// A position whose label does not follow from its ending or its successors.
    pub fn mislabelled(&mut self, labels: Labels, measure: Measure) -> Result<Option<Example>, Stop> {
        let values = self.possible_values(labels, measure)?;
        self.first_failure(|checker, side| match measure {
            Measure::Outcome => checker.minimax_failures(labels, side),
            Measure::Grundy => checker.mex_failures(labels, side, &values),
        })
    }

    /// Terms that between them cover every label: each output up to the largest, or else one free variable. It fails
    /// if some output is no label.
    fn possible_values(&mut self, labels: Labels, measure: Measure) -> Result<Vec<Term>, Stop> {
        let relation = match (labels, measure) {
            (Labels::Outputs(relation), _) => relation,
            (Labels::Accepted(_), Measure::Grundy) => return Ok(vec![self.compiler.logic.fresh().into()]),
            (Labels::Accepted(_), Measure::Outcome) => {
                return Err(Stop::Inexpressible("outcomes need an automaton".into()));
            }
        };
        let allowed = match measure {
            Measure::Outcome => 0..=Label::Outcome(Outcome::Win).output(),
            Measure::Grundy => 0..=LARGEST_GRUNDY_OUTPUT,
        };
        let outputs = self.compiler.logic.automaton(relation).outputs();
        let are_labels = outputs.iter().all(|output| allowed.contains(output));
        match outputs.iter().max() {
            Some(&largest) if are_labels => Ok((0..=largest).map(Term::from).collect()),
            _ => Err(Stop::Inexpressible("the automaton outputs something that is no label".into())),
        }
    }

    /// A position is won just if the mover can get a win. Otherwise it is drawn just if she can get a draw.
    fn minimax_failures(&mut self, labels: Labels, side: &Side) -> Vec<Failure> {
        let is_lost = self.is(labels, &side.place, &output_for(Outcome::Lose));
        let is_drawn = self.is(labels, &side.place, &output_for(Outcome::Draw));
        let is_won = self.is(labels, &side.place, &output_for(Outcome::Win));
        let can_draw = self.can_get(labels, side, Outcome::Draw);
        let can_win = self.can_get(labels, side, Outcome::Win);
        vec![
            vec![side.valid, !is_won, can_win],
            vec![side.valid, is_won, !can_win],
            vec![side.valid, is_lost, can_draw],
            vec![side.valid, is_drawn, !can_draw],
        ]
    }

    /// No move keeps the Grundy value, and some move reaches each smaller one.
    fn mex_failures(&mut self, labels: Labels, side: &Side, values: &[Term]) -> Vec<Failure> {
        let mut failures = Vec::new();
        let excess = self.compiler.logic.fresh();
        for value in values {
            let reaches_value = self.some_move(labels, side, |_| value.clone());
            let has_value = self.is(labels, &side.place, value);
            let exceeds_by_so_much = self.is(labels, &side.place, &(value + excess + 1));
            let exceeds_value = self.compiler.logic.exists(&[excess], exceeds_by_so_much);
            failures.push(vec![side.valid, has_value, reaches_value]);
            failures.push(vec![side.valid, exceeds_value, !reaches_value]);
        }
        failures
    }
}

/// Where the first weighted sum that differs between `before` and `after` is lower after.
fn ranking_falls(logic: &mut Logic, ranking: &[Vec<i32>], before: &[Term], after: &[Term]) -> Formula {
    // The formula grows from the last sum outwards, since each sum defers to the later ones only if it is level.
    let mut falls = Formula::FALSE;
    for weights in ranking.iter().rev() {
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
