//! From proved labels to a theorem in the rules language, or to the refutation of a claim.
//!
//! The labels may be an automaton that nobody can read, so formulas are sought for them by refinement: fit one to some
//! labelled positions, ask the checker where it is wrong, and add that position. Reading a label off the automaton
//! costs next to nothing, and each round costs one search and one comparison.
//!
//! A formula is stated only once it is proved equal to the labels. If none is, the theorem refers to its automaton.

use winward_automata::Automaton;
use winward_core::{Label, Measure, Outcome};
use winward_lang::{Formula, Position};
use winward_structure::symbolic::Family;
use winward_verify::theorem::{Labels, Theorem};
use winward_verify::{Checked, Statement};

use crate::attempt::{Attempt, Failure};
use crate::formula;
use crate::guess::Guess;
use crate::question::{Finding, Question, Refutation};
use crate::refutation::{is_right, least_misstated};
use crate::samples::{Oracle, Sample, parse};

/// The rounds of refinement. A short formula that exists is usually the first or second to be fitted.
const MOST_ROUNDS: usize = 8;
/// The smallest positions that a formula is fitted to: enough for most coincidences to fail before they are compiled.
const POSITIONS_TO_FIT: usize = 1500;

pub(crate) struct Conclusion<'a, 'rules> {
    question: &'a Question<'a>,
    oracle: &'a Oracle<'a>,
    attempt: &'a mut Attempt<'rules>,
    /// They have been proved.
    labels: Labels,
    /// What outputs them, unless the guess is a formula for Grundy values.
    automaton: Option<Automaton>,
    guess: &'a Guess,
}

impl<'a, 'rules> Conclusion<'a, 'rules> {
    /// `attempt` must have proved `labels` from `guess`.
    pub(crate) fn new(
        question: &'a Question<'a>,
        oracle: &'a Oracle<'a>,
        attempt: &'a mut Attempt<'rules>,
        labels: Labels,
        guess: &'a Guess,
    ) -> Self {
        let automaton = match labels {
            Labels::Outputs(relation) => Some(attempt.checker.compiler.logic.automaton(relation).clone()),
            Labels::Accepted(_) => None,
        };
        Self { question, oracle, attempt, labels, automaton, guess }
    }

    /// States the theorem, or refutes the claim. `guessed` is the family that the guess was about.
    pub(crate) fn draw(mut self, guessed: &Family) -> Result<Finding, Failure> {
        let question = self.question;
        let checker = &mut self.attempt.checker;
        checker.has_one_shape(&question.family)?;
        if let Some(claim) = question.claim
            && checker.misstated(self.labels, &question.family, question.claimed_outcome(), claim)?.is_some()
        {
            return self.refute(claim).map(Finding::Refuted);
        }
        let states = self.statement(guessed);
        let formula_gives_labels = states.free.is_none() && states.grundy.is_some();
        if self.automaton.is_none() && !formula_gives_labels {
            return Err(Failure::Wrong);
        }
        let periods = match self.guess {
            Guess::Periodic(periodic) => periodic.periods.clone(),
            _ => Vec::new(),
        };
        Ok(Finding::Proved(self.checked_theorem(states)?, periods))
    }

    fn checked_theorem(&self, states: Statement) -> Result<Checked<Theorem>, winward_lang::Error> {
        let theorem = Theorem {
            states,
            numeration: self.attempt.numeration,
            precision: self.attempt.precision,
            ranking: self.attempt.ranking.clone().unwrap_or_default(),
            automaton: self.automaton.as_ref().map(Automaton::store),
        };
        self.question.checked(theorem, self.oracle.budget)
    }

    /// The guess, if it is a formula for Grundy values.
    fn guessed_values(&self) -> Option<String> {
        if let Guess::Values(text) = self.guess { Some(text.clone()) } else { None }
    }

    /// The statement, with each formula that can be proved. The user's wording comes first, and then the guess's.
    fn statement(&mut self, guessed: &Family) -> Statement {
        let mut states = self.question.statement();
        let claim = self.question.claim_text();
        match (self.question.measure, self.guess) {
            (Measure::Grundy, _) => states.grundy = self.proved_formula(None, claim.or(self.guessed_values())),
            (Measure::Outcome, Guess::Outcomes { lose, draw }) if *guessed == self.question.family => {
                states.lose = self.proved_formula(Some(Outcome::Lose), claim.or(Some(lose.clone())));
                states.draw = self.proved_formula(Some(Outcome::Draw), Some(draw.clone()));
            }
            (Measure::Outcome, _) => {
                states.lose = self.proved_formula(Some(Outcome::Lose), claim);
                states.draw = self.proved_formula(Some(Outcome::Draw), None);
            }
        }
        states
    }

    /// A formula for where the outcome is `outcome`, or else for the Grundy value: `candidate` if that is right, or one
    /// that is fitted to the labels. A formula is optional, so any error just means that there is none.
    fn proved_formula(&mut self, outcome: Option<Outcome>, mut candidate: Option<String>) -> Option<String> {
        let oracle = self.oracle;
        let family = &self.question.family;
        let mut samples = Vec::new();
        for _ in 0..MOST_ROUNDS {
            if !samples.is_empty() {
                candidate = Some(formula::fit(oracle, family, &samples, outcome)?);
            }
            if let Some(text) = candidate.take() {
                let formula = parse(oracle.instance, &text, oracle.measure)?;
                let wrong_at = self.attempt.checker.misstated(self.labels, family, outcome, &formula).ok()?;
                let Some(example) = wrong_at else { return Some(text) };
                // It goes first, since the search may look at only so many samples.
                samples.insert(0, self.sample(oracle.member_at(family, &example)?)?);
            }
            if self.automaton.is_none() || !self.question.wants_formulas {
                return None;
            }
            let lacks_small_positions = samples.len() <= 1;
            if lacks_small_positions {
                let positions = oracle.smallest(family, POSITIONS_TO_FIT).unwrap_or_default();
                samples.extend(positions.into_iter().filter_map(|position| self.sample(position)));
            }
        }
        None
    }

    /// `position` with the label that the automaton gives it, if there is an automaton.
    fn sample(&self, position: Position) -> Option<Sample> {
        let numbers = self.oracle.coordinates.of(&position);
        let output = self.automaton.as_ref()?.run(|track| numbers[track as usize].into());
        Some(Sample { position, numbers, label: self.oracle.measure.label(output)? })
    }

    /// The proved label of `position`.
    fn label(&self, position: &Position) -> Result<Label, Failure> {
        let label = match self.guessed_values() {
            Some(text) => {
                let formula = parse(self.oracle.instance, &text, Measure::Grundy).ok_or(Failure::Wrong)?;
                let value = self.oracle.interpreter.evaluate(&formula, position)?;
                value.as_int().and_then(|value| Measure::Grundy.label(value))
            }
            None => self.sample(position.clone()).map(|sample| sample.label),
        };
        label.ok_or(Failure::Wrong)
    }

    /// The least position at which `claim` is wrong, given that it may be somewhere.
    fn refute(&mut self, claim: &Formula) -> Result<Refutation, Failure> {
        let question = self.question;
        let example = least_misstated(&mut self.attempt.checker, self.oracle, question, self.labels, claim)?;
        let Some(position) = example.and_then(|example| self.oracle.member_at(&question.family, &example)) else {
            return Err(Failure::Hopeless("the claim may first fail at numbers that are too large to show".into()));
        };
        let label = self.label(&position)?;
        // An error in the claim shows here, and so does a refutation that only the bounds made.
        if is_right(self.oracle, claim, &position, label)? {
            return Err(Failure::Wrong);
        }
        // The refutation rests on the labels as a theorem does.
        self.checked_theorem(Statement { grundy: self.guessed_values(), free: None, ..question.statement() })?;
        Ok(Refutation { position, label })
    }
}
