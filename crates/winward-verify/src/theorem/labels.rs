//! A label for each position: from an automaton, or from formulas in the rules language.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use winward_automata::logic::{Formula, Relation, Term};
use winward_automata::{Automaton, Stop};
use winward_core::{Budget, Label, Measure, Outcome};
use winward_lang::{Error, Instance, Interpreter, Position, Value};
use winward_structure::symbolic::{Place, Sym};

use super::checker::{Checker, Failure, Side, output_for};
use crate::{read, type_of};

/// A label for each position, as a [`Checker`] holds it.
#[derive(Clone, Copy, Debug)]
pub enum Labels {
    /// An automaton outputs it.
    Outputs(Relation),
    /// An automaton accepts it, after the coordinates of the state.
    Accepted(Relation),
    /// Formulas give it, and are lowered anew at each position. That is the way for a remainder by a param, which no
    /// automaton has, but which can be followed from a position to the next.
    Stated(usize),
}

/// Formulas for the label of every valid position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum LabelFormulas {
    /// All other positions are won.
    Outcomes {
        /// Where the player to move loses.
        lose: String,
        /// Where else the game is drawn.
        draw: String,
    },
    /// The Grundy value.
    Grundy(String),
}

/// [`LabelFormulas`] that were read.
#[derive(Clone, Debug)]
pub enum ParsedLabels {
    /// For a loss, and for a draw.
    Outcomes([winward_lang::Formula; 2]),
    /// The Grundy value.
    Grundy(winward_lang::Formula),
}

impl LabelFormulas {
    /// What kind of label they give.
    pub fn measure(&self) -> Measure {
        match self {
            Self::Outcomes { .. } => Measure::Outcome,
            Self::Grundy(_) => Measure::Grundy,
        }
    }

    /// Reads them as formulas about `instance`.
    pub fn parsed(&self, instance: &Instance, budget: &Budget) -> Result<ParsedLabels, Error> {
        let parse = |text| read(instance.rules(), "the formula", text, type_of(self.measure()), budget);
        Ok(match self {
            Self::Outcomes { lose, draw } => ParsedLabels::Outcomes([parse(lose)?, parse(draw)?]),
            Self::Grundy(value) => ParsedLabels::Grundy(parse(value)?),
        })
    }
}

impl ParsedLabels {
    /// Each of them.
    pub fn into_vec(self) -> Vec<winward_lang::Formula> {
        match self {
            Self::Outcomes(both) => both.into(),
            Self::Grundy(value) => vec![value],
        }
    }

    /// The label of `position` by the interpreter, unless that is a negative number.
    pub fn at(&self, interpreter: &Interpreter<'_>, position: &Position) -> Result<Option<Label>, Error> {
        let holds = |condition| Ok::<_, Error>(interpreter.evaluate(condition, position)? == Value::Bool(true));
        Ok(match self {
            Self::Outcomes([lose, _]) if holds(lose)? => Some(Label::Outcome(Outcome::Lose)),
            Self::Outcomes([_, draw]) => Some(Label::Outcome(if holds(draw)? { Outcome::Draw } else { Outcome::Win })),
            Self::Grundy(value) => {
                interpreter.evaluate(value, position)?.as_int().and_then(|own| Measure::Grundy.label(own))
            }
        })
    }
}

impl Checker<'_> {
    /// Labels from an automaton over the coordinates.
    pub fn labels(&mut self, automaton: Automaton) -> Labels {
        Labels::Outputs(self.compiler.logic.relation(automaton))
    }

    /// Labels from formulas. Each division in them by something that varies gets an anchor.
    pub fn labels_by_formulas(&mut self, formulas: &ParsedLabels) -> Result<Labels, Stop> {
        let state_vars = self.state_vars().to_vec();
        self.compiler.logic.anchor_divisions_of(&state_vars);
        let label = self.compiler.logic.fresh();
        let places: Vec<Place> = self.sides.iter().map(|side| side.place.clone()).collect();
        let lowered: Result<Vec<_>, _> = places.iter().map(|at| self.is_by(formulas, at, &label.into())).collect();
        self.compiler.logic.anchor_divisions_of(&[]);
        let (graph, fault) = lowered?[0];

        let is_plain = self.compiler.logic.anchor_vars().is_empty() && matches!(formulas, ParsedLabels::Grundy(_));
        if is_plain && self.example(places[0].mover, &[self.sides[0].valid, fault])?.is_none() {
            return Ok(Labels::Accepted(self.compiler.relation(graph, &[&state_vars[..], &[label]].concat())?));
        }
        self.stated.push(formulas.clone());
        Ok(Labels::Stated(self.stated.len() - 1))
    }

    /// Where `formulas` give `place` the label whose output is `value`, and where they give it none.
    fn is_by(&mut self, formulas: &ParsedLabels, place: &Place, value: &Term) -> Result<(Formula, Formula), Stop> {
        let ill_typed = || Stop::Misread("a label has the wrong type".into());
        match formulas {
            ParsedLabels::Grundy(formula) => {
                let (Sym::Num(own), fault) = self.evaluate(formula, place)? else { return Err(ill_typed()) };
                let logic = &mut self.compiler.logic;
                let is_negative = logic.less(&own, 0);
                Ok((logic.equal(own, value), logic.any([fault, is_negative])))
            }
            ParsedLabels::Outcomes([lose, draw]) => {
                let (Sym::Bool(is_lost), in_lose) = self.evaluate(lose, place)? else { return Err(ill_typed()) };
                let (Sym::Bool(is_drawn), in_draw) = self.evaluate(draw, place)? else { return Err(ill_typed()) };
                let logic = &mut self.compiler.logic;
                let [lose, draw, win] = Outcome::ALL.map(|outcome| logic.equal(value, output_for(outcome)));
                let unless_lost = logic.select(is_drawn, draw, win);
                Ok((logic.select(is_lost, lose, unless_lost), logic.any([in_lose, in_draw])))
            }
        }
    }

    /// Where a position of `side`, or one that it leads to, has no label.
    pub(super) fn unlabelled(&mut self, labels: Labels, side: &Side) -> Result<Vec<Failure>, Stop> {
        let Labels::Stated(index) = labels else { return Ok(Vec::new()) };
        let formulas = self.stated[index].clone();
        let mut failures = vec![vec![side.valid, self.is_by(&formulas, &side.place, &0.into())?.1]];
        // Faults are overestimated, and how far depends on the anchors in reach.
        for branch in &side.expansion.branches {
            for part in &branch.after {
                failures.push(vec![
                    side.valid,
                    side.expansion.live,
                    branch.legal,
                    self.is_by(&formulas, part, &0.into())?.1,
                ]);
            }
        }
        Ok(failures)
    }

    /// Where `place` has the label whose [output](Label::output) is `value`, and where that cannot be told though it has
    /// a label.
    pub(super) fn is_unless_fault(
        &mut self,
        labels: Labels,
        place: &Place,
        value: &Term,
    ) -> Result<(Formula, Formula), Stop> {
        let logic = &mut self.compiler.logic;
        let mut terms = self.coordinates.terms(logic, place);
        let has_label = match labels {
            Labels::Stated(index) => return self.is_by(&self.stated[index].clone(), place, value),
            Labels::Accepted(relation) => {
                terms.push(value.clone());
                let is_accepted = logic.outputs(relation, &terms, 1);
                let is_natural = logic.at_most(0, value);
                logic.all([is_accepted, is_natural])
            }
            Labels::Outputs(relation) => {
                let outputs: BTreeSet<i64> = logic.automaton(relation).outputs().iter().copied().collect();
                let mut cases = Vec::new();
                for output in outputs {
                    let is_value = logic.equal(value, output);
                    if is_value != Formula::FALSE {
                        let is_output = logic.outputs(relation, &terms, output);
                        cases.push(logic.all([is_value, is_output]));
                    }
                }
                logic.any(cases)
            }
        };
        Ok((has_label, Formula::FALSE))
    }

    /// Where `place` has the label whose [output](Label::output) is `value`. It must be a general position or one that a
    /// move leaves of it.
    pub fn is(&mut self, labels: Labels, place: &Place, value: &Term) -> Result<Formula, Stop> {
        Ok(self.is_unless_fault(labels, place, value)?.0)
    }
}
