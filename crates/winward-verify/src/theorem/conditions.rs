//! Two of the conditions that make labels true: the rules have no error, and each label follows from those of the
//! successors.
//!
//! Each is written as a list of the ways in which it can fail, and holds if no position has any of them.

use winward_automata::Stop;
use winward_automata::logic::{Formula, Term};
use winward_core::{Label, Measure, Outcome};
use winward_structure::symbolic::{Branch, Place, Sym};

use super::checker::{Checker, Example, Failure, Side, output_for};
use super::labels::Labels;

/// The largest Grundy value that an automaton may output. Each value up to its largest is a condition of its own.
const LARGEST_GRUNDY_OUTPUT: i64 = 1 << 10;

impl Checker<'_> {
    /// A position at which the rules are in error or, for Grundy values, leave the bounds of Sprague–Grundy theory.
    pub fn faulty(&mut self, measure: Measure) -> Result<Option<Example>, Stop> {
        let rules = self.instance.rules();
        let is_normal_and_impartial = rules.is_impartial() && !rules.has_again() && !self.instance.is_misere();
        let refusal = match measure {
            Measure::Grundy if !is_normal_and_impartial => {
                Some("Grundy values need an impartial game in normal play, without `again`")
            }
            Measure::Outcome if rules.has_split() => {
                Some("the outcome of a sum does not follow from those of its parts")
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            return Err(Stop::Inexpressible(refusal.into()));
        }
        self.first_failure(|_, side| {
            Ok(match measure {
                Measure::Outcome => vec![vec![side.fault]],
                Measure::Grundy => vec![
                    vec![side.valid, side.has_ended(Outcome::Draw)],
                    vec![side.valid, side.has_ended(Outcome::Win)],
                    vec![side.fault],
                ],
            })
        })
    }

    /// A position whose label does not follow from its ending or its successors.
    pub fn mislabelled(&mut self, labels: Labels, measure: Measure) -> Result<Option<Example>, Stop> {
        let values = self.possible_values(labels, measure)?;
        self.first_failure(|checker, side| {
            let mut failures = checker.unlabelled(labels, side)?;
            failures.extend(match measure {
                Measure::Outcome => checker.minimax_failures(labels, side)?,
                Measure::Grundy => checker.mex_failures(labels, side, &values)?,
            });
            Ok(failures)
        })
    }

    /// Terms that between them cover every label: each output up to the largest, or else one free variable. It fails
    /// if some output is no label.
    fn possible_values(&mut self, labels: Labels, measure: Measure) -> Result<Vec<Term>, Stop> {
        let relation = match (labels, measure) {
            (Labels::Outputs(relation), _) => relation,
            (Labels::Accepted(_), Measure::Outcome) => {
                return Err(Stop::Inexpressible("outcomes need an automaton".into()));
            }
            (Labels::Accepted(_) | Labels::Stated(_), _) => return Ok(vec![self.compiler.logic.fresh().into()]),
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
    fn minimax_failures(&mut self, labels: Labels, side: &Side) -> Result<Vec<Failure>, Stop> {
        let is_lost = self.is(labels, &side.place, &output_for(Outcome::Lose))?;
        let is_drawn = self.is(labels, &side.place, &output_for(Outcome::Draw))?;
        let is_won = self.is(labels, &side.place, &output_for(Outcome::Win))?;
        let mut failures = Vec::new();
        // These hide no choice, so they come first: most wrong labels fail them at little cost.
        for (label, outcome) in [(!is_won, Outcome::Win), (is_lost, Outcome::Draw)] {
            failures.push(vec![side.valid, label, side.has_ended(outcome)]);
            for branch in &side.expansion.branches {
                failures.push(vec![side.valid, side.expansion.live, label, self.gets(labels, branch, outcome)?]);
            }
        }
        failures.push(vec![side.valid, is_won, !self.can_get(labels, side, Outcome::Win)?]);
        failures.push(vec![side.valid, is_drawn, !self.can_get(labels, side, Outcome::Draw)?]);
        Ok(failures)
    }

    /// No move keeps the Grundy value, and some move reaches each smaller one.
    fn mex_failures(&mut self, labels: Labels, side: &Side, values: &[Term]) -> Result<Vec<Failure>, Stop> {
        let mut failures = Vec::new();
        let excess = self.compiler.logic.fresh();
        for value in values {
            let has_value = self.is(labels, &side.place, value)?;
            for branch in &side.expansion.branches {
                let (_, keeps_value) = self.add_up_to(labels, &Vec::from_iter(&branch.after), value)?;
                failures.push(vec![side.valid, side.expansion.live, has_value, branch.legal, keeps_value]);
            }
            let reaches_value =
                self.some_move_that(side, |checker, branch| checker.plainly_leads_to(labels, branch, value))?;
            let exceeds_by_so_much = self.is(labels, &side.place, &(value + excess + 1))?;
            let exceeds_value = self.compiler.logic.exists(&[excess], exceeds_by_so_much);
            failures.push(vec![side.valid, exceeds_value, !reaches_value]);
        }
        Ok(failures)
    }

    /// Some of the moves of `branch` that lead to the Grundy value `value`. Of a split into three or more they are those with
    /// two equal parts, which cancel: automata that hid all the parts' sizes would be far too large.
    fn plainly_leads_to(&mut self, labels: Labels, branch: &Branch, value: &Term) -> Result<Formula, Stop> {
        let parts = &branch.after;
        if parts.len() < 3 {
            return self.leads_to(labels, branch, value);
        }
        let mut cases = Vec::new();
        for (first, second) in (0..parts.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
            let others: Vec<&Place> =
                (0..parts.len()).filter(|&own| own != first && own != second).map(|own| &parts[own]).collect();
            let (vars, has_value) = self.add_up_to(labels, &others, value)?;
            let [a, b] = [first, second].map(|own| Sym::List(parts[own].state.clone().into()));
            let logic = &mut self.compiler.logic;
            let conditions = [branch.legal, a.equals(&b, logic), has_value];
            let all = logic.all(conditions);
            cases.push(logic.exists(&[&branch.vars[..], &vars].concat(), all));
        }
        Ok(self.compiler.logic.any(cases))
    }

    /// Whether the Grundy value of the only number in the state grows by `saltus` with each `period`, from `preperiod` on.
    pub fn has_period(&mut self, labels: Labels, period: i64, preperiod: i64, saltus: i64) -> Result<bool, Stop> {
        let (Labels::Accepted(relation), &[heap]) = (labels, self.state_vars()) else { return Ok(false) };
        let logic = &mut self.compiler.logic;
        let value = logic.fresh();
        let has_value = logic.outputs(relation, &[heap.into(), value.into()], 1);
        let has_it_later = logic.outputs(relation, &[Term::from(heap) + period, Term::from(value) + saltus], 1);
        let failure = [logic.at_most(preperiod, heap), has_value, !has_it_later];
        Ok(self.example(self.sides[0].place.mover, &failure)?.is_none())
    }
}
