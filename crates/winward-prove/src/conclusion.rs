//! From proved labels to a statement in the rules language, or to the least counterexample of a claim.

use num_bigint::BigUint;
use winward_automata::Automaton;
use winward_core::{Label, Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Formula, Position};
use winward_structure::symbolic::Family;
use winward_verify::Statement;
use winward_verify::theorem::{Labels, Theorem};

use crate::attempt::{Attempt, Failure, parse, small};
use crate::formula;
use crate::guess::Guess;
use crate::prover::{Finding, Question, Refutation, first_refutation};
use crate::samples::Oracle;

pub(crate) struct Conclusion<'a> {
    pub(crate) question: &'a Question<'a>,
    pub(crate) oracle: &'a Oracle<'a>,
}

impl Conclusion<'_> {
    /// States the theorem about proved labels, or refutes the claim by them.
    pub(crate) fn draw(
        &self,
        attempt: &mut Attempt<'_>,
        labels: Labels,
        guessed: &Family,
        guess: &Guess,
    ) -> Result<Finding, Failure> {
        let question = self.question;
        let mut states = self.question.statement();
        let automaton = if let Labels::Outputs(relation) = labels {
            Some(attempt.checker.compiler.logic.automaton(relation).clone())
        } else {
            None
        };
        let outcome = (question.measure == Measure::Outcome).then_some(Outcome::Lose);
        attempt.checker.has_one_shape(&question.family)?;
        let theorem = |attempt: &Attempt<'_>, states| Theorem {
            states,
            numeration: attempt.numeration,
            precision: attempt.precision,
            ranking: attempt.ranking.clone().unwrap_or_default(),
            automaton: automaton.as_ref().map(Automaton::store),
        };
        if let Some(claim) = question.claim
            && attempt.checker.misstated(labels, &question.family, outcome, claim)?.is_some()
        {
            let refutation = self.least_refutation(attempt, labels, claim, automaton.as_ref(), guess)?;
            // The refutation rests on the labels as a theorem does.
            let grundy = if let Guess::Values(text) = guess { Some(text.clone()) } else { None };
            question.checked(theorem(attempt, Statement { grundy, free: None, ..states }), self.oracle.budget)?;
            return Ok(Finding::Refuted(refutation));
        }
        let (first, second) = match guess {
            Guess::Values(text) => (Some(text.clone()), None),
            Guess::Outcomes { lose, draw } if *guessed == question.family => (Some(lose.clone()), Some(draw.clone())),
            _ => (None, None),
        };
        let first = question.claim.map(|claim| claim.source.text().to_owned()).or(first);
        let first = self.stated(attempt, labels, automaton.as_ref(), outcome, first)?;
        if question.measure == Measure::Grundy {
            states.grundy = first;
        } else {
            (states.lose, states.draw) =
                (first, self.stated(attempt, labels, automaton.as_ref(), Some(Outcome::Draw), second)?);
        }
        if automaton.is_none() && (states.free.is_some() || states.grundy.is_none()) {
            return Err(Failure::Wrong);
        }
        let periods = if let Guess::Periodic(periodic) = guess { periodic.periods.clone() } else { Vec::new() };
        Ok(Finding::Proved(question.checked(theorem(attempt, states), self.oracle.budget)?, periods))
    }

    fn label(&self, automaton: &Automaton, position: &Position) -> Label {
        let numbers = self.oracle.coordinates.of(position);
        let output = automaton.run(|track| numbers[track as usize].into());
        self.oracle.measure.label(output).expect("the checker has seen that every output is a label")
    }

    /// A formula that is proved equal to the labels: `first` if it is, or one that is fitted to them.
    fn stated(
        &self,
        attempt: &mut Attempt<'_>,
        labels: Labels,
        automaton: Option<&Automaton>,
        outcome: Option<Outcome>,
        mut first: Option<String>,
    ) -> Result<Option<String>, Failure> {
        let oracle = self.oracle;
        let family = &self.question.family;
        let mut samples = Vec::new();
        for _ in 0..8 {
            let fitted = || {
                outcome.map_or_else(
                    || formula::value(oracle, family, &samples),
                    |outcome| formula::condition(oracle, family, &samples, outcome),
                )
            };
            if let Some(text) = first.take().or_else(|| (!samples.is_empty()).then(fitted)?) {
                let Ok(formula) =
                    parse(oracle.instance, &text, if outcome.is_some() { Type::BOOLEAN } else { Type::NUMBER })
                else {
                    break;
                };
                let example = match attempt.checker.misstated(labels, family, outcome, &formula) {
                    Ok(None) => return Ok(Some(text)),
                    Ok(Some(example)) => example,
                    Err(_) => break,
                };
                let Some((position, automaton)) = self.member_at(&example).zip(automaton) else { break };
                samples.insert(0, oracle.sample(position.clone(), self.label(automaton, &position)));
            } else if !samples.is_empty() {
                break;
            }
            let Some(automaton) = automaton.filter(|_| self.question.wants_formulas) else { break };
            if samples.len() <= 1 {
                let positions = oracle.smallest(family, 1500).unwrap_or_default();
                samples.extend(
                    positions
                        .into_iter()
                        .map(|position| oracle.sample(position.clone(), self.label(automaton, &position))),
                );
            }
        }
        Ok(None)
    }

    fn member_at(&self, example: &[BigUint]) -> Option<Position> {
        let family = &self.question.family;
        let numbers = small(example)?;
        let free = self.oracle.free(family);
        self.oracle.member(family, &free, &free.iter().map(|&at| numbers[at]).collect::<Vec<_>>()).ok()?
    }

    fn least_refutation(
        &self,
        attempt: &mut Attempt<'_>,
        labels: Labels,
        claim: &Formula,
        automaton: Option<&Automaton>,
        guess: &Guess,
    ) -> Result<Refutation, Failure> {
        let question = self.question;
        let oracle = self.oracle;
        let checker = &mut attempt.checker;
        let free: Vec<usize> =
            oracle.free(&question.family).into_iter().filter(|&at| at < oracle.coordinates.owners.len()).collect();
        let mut found = Vec::new();
        for &mover in &question.family.movers {
            let wrong = checker.misstatement(
                labels,
                &question.family,
                mover,
                (question.measure == Measure::Outcome).then_some(Outcome::Lose),
                claim,
            )?;
            let logic = &mut checker.compiler.logic;
            let sum = checker.vars[checker.vars.len() - 1];
            let is_sum = logic.equal(
                free.iter().fold(winward_automata::logic::Term::from(0), |total, &at| total + checker.vars[at]),
                sum,
            );
            let wrong = logic.all([wrong, is_sum]);
            let set = checker.compiler.exactly(wrong)?;
            let mut fixed = std::collections::BTreeMap::new();
            let mut order = Vec::new();
            for var in [sum].into_iter().chain(free.iter().map(|&at| checker.vars[at])) {
                let Some(least) = checker.compiler.space().least(&set, var.track(), &fixed)? else { break };
                fixed.insert(var.track(), least.clone());
                order.push(least);
            }
            fixed.insert(sum.track(), (mover as u8).into());
            found.extend((!order.is_empty()).then(|| {
                (
                    order,
                    checker
                        .vars
                        .iter()
                        .map(|var| fixed.get(&var.track()).cloned().unwrap_or_default())
                        .collect::<Vec<_>>(),
                )
            }));
        }
        let too_large = || Failure::Hopeless("the claim may first fail at numbers that are too large to show".into());
        let position =
            found.into_iter().min().and_then(|(_, example)| self.member_at(&example)).ok_or_else(too_large)?;
        let label = match (automaton, guess) {
            (Some(automaton), _) => self.label(automaton, &position),
            (_, Guess::Values(text)) => oracle
                .interpreter
                .evaluate(&parse(oracle.instance, text, Type::NUMBER)?, &position)?
                .as_int()
                .and_then(|value| Measure::Grundy.label(value))
                .ok_or(Failure::Wrong)?,
            _ => return Err(Failure::Wrong),
        };
        // An error in the claim shows here, and so does a refutation that only the bounds made.
        let refutation = first_refutation(question, oracle, &[oracle.sample(position.clone(), label)]);
        oracle.interpreter.evaluate(claim, &position)?;
        refutation.ok().flatten().ok_or(Failure::Wrong)
    }
}
