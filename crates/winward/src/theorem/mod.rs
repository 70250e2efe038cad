//! The answer for all positions, with its proof.

mod automaton;
mod common;
pub(crate) mod counting;
pub(crate) mod large;
pub(crate) mod period;
mod proof;

use std::sync::Arc;
use std::time::Duration;

use winward_core::{Budget, Label, Measure};
use winward_lang::tree::{Global, Type};
use winward_lang::{Formula, Instance, Interpreter, Setting};
use winward_prove::{Finding, Question, Refutation};
use winward_structure::symbolic::Family;
use winward_verify::Subject;

pub(crate) use self::proof::coordinate_names;
pub use self::proof::{Conjecture, Counterexample, Proof, Proofs, Status};
use crate::table::starts::Starts;
use crate::{Ask, Certificate, Error, Limit, Options, Position, Setup};

/// How long one theorem is looked for when no time limit is set.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_THEOREMS: u64 = 10_000;

/// What to prove.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    claim: Option<String>,
    grundy: bool,
    free: Vec<String>,
}

impl Goal {
    /// The outcome of every valid position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decides the claim that the mover loses exactly where this holds, or with Grundy values that it is the value.
    #[must_use]
    pub fn claim(self, claim: impl Into<String>) -> Self {
        Self { claim: Some(claim.into()), ..self }
    }

    /// Whether the Grundy values are wanted.
    #[must_use]
    pub fn grundy(self, grundy: bool) -> Self {
        Self { grundy, ..self }
    }

    /// Frees this start value. Once any is named, the others follow from those that are.
    #[must_use]
    pub fn free(mut self, name: impl Into<String>) -> Self {
        self.free.push(name.into());
        self
    }
}

impl Setup {
    /// Finds and proves the pattern. A limit is no error: it leaves the status unknown.
    pub fn prove(&self, goal: &Goal, options: &Options) -> Result<Proof, Error> {
        let mut proofs = self.prove_each(goal, options)?;
        if proofs.names.is_empty() {
            Ok(proofs.rows.remove(0).1)
        } else {
            Err(Error::input("a range gives several theorems; use `prove_each`"))
        }
    }

    /// The same for each value of the params that are set to a range.
    pub fn prove_each(&self, goal: &Goal, options: &Options) -> Result<Proofs, Error> {
        let starts = Starts::of_params(self.single("prove")?, &options.budget)?;
        if !self.after.is_empty() {
            return Err(Error::input("a theorem is about all positions, so it takes no moves to play first"));
        }
        let len = starts
            .len()
            .filter(|&len| len <= MOST_THEOREMS)
            .ok_or_else(|| Error::input(format!("that would be more than {MOST_THEOREMS} theorems")))?;
        let prove = |ordinal| {
            let budget = if options.budget.time_left().is_some() {
                options.budget.clone()
            } else {
                options.budget.clone().with_time(PATIENCE)
            };
            let options = Options { budget, ..options.clone() };
            let mut proof = match self.prove_one(&starts.settings(ordinal), goal, &options) {
                Err(Error::Limit(limit)) => Proof::unknown(goal.grundy, limit.to_string()),
                other => other?,
            };
            proof.limit = options
                .budget
                .check()
                .err()
                .filter(|&limit| proof.status == Status::Unknown && limit == Limit::Interrupted);
            Ok((starts.at(ordinal), proof))
        };
        let rows = (0..len).map(prove).collect::<Result<Vec<_>, Error>>()?;
        let names: Vec<String> = starts.varied().map(str::to_owned).collect();
        Ok(Proofs { conjecture: common::form(&names, &rows), names, rows })
    }

    /// The game as a certificate states it, with these settings.
    pub(crate) fn subject(&self, settings: &[Setting]) -> Subject {
        let settings = settings.iter().map(|Setting { name, value }| format!("{name}={value}")).collect();
        Subject {
            settings,
            misere: self.misere,
            turn: self.turn.number() as u8,
            after: self.after.clone(),
            ..Subject::new(self.rules().text())
        }
    }

    fn prove_one(&self, settings: &[Setting], goal: &Goal, options: &Options) -> Result<Proof, Error> {
        let rules = &self.rules().0;
        let subject = self.subject(settings);
        let budget = &options.budget;
        let instance = Instance::new(Arc::clone(rules), settings, self.misere, budget)?;
        let instance = instance.with_start(winward_lang::Position { mover: self.turn, ..instance.start().clone() });
        let claim = goal
            .claim
            .as_ref()
            .map(|text| rules.formula("--claim", text, if goal.grundy { Type::NUMBER } else { Type::BOOLEAN }))
            .transpose()?;
        if rules.is_impartial() && claim.as_ref().is_some_and(|claim| rules.reads(&claim.expr).turn) {
            return Err(Error::input("the game is impartial, so a claim cannot read `mover` or `other`"));
        }
        let mut family = Family {
            free: vec![goal.free.is_empty(); rules.states.len()],
            set: subject.sets(rules),
            movers: vec![self.turn],
        };
        for name in &goal.free {
            let Global::State(index) = rules.settable(name)? else {
                return Err(Error::input(format!("`{name}` is a param; give it a range, as in {name}=1..9")));
            };
            family.free[index] = true;
        }
        if goal.free.is_empty() || rules.is_impartial() && !family.free.contains(&false) {
            family = Family::whole(&instance);
        }
        if goal.grundy {
            // A start without a value gets the refusal that shows why.
            let brief = Options { budget: budget.clone().with_time(Duration::from_millis(300)), ..options.clone() };
            Position::new(vec![instance.clone()], self.turn, false).solve(&Ask::new().grundy(true), &brief)?;
        }
        if (goal.grundy || rules.has_split())
            && let Some(proof) = period::prove(&instance, &subject, goal.grundy, claim.as_ref(), options)?
        {
            return Ok(proof);
        }
        if rules.has_split() {
            return Ok(Proof::unknown(
                goal.grundy,
                "a game that splits is proved only by the period of one heap, in normal play".into(),
            ));
        }
        let question = Question {
            instance: &instance,
            family,
            measure: measure(goal.grundy),
            claim: claim.as_ref(),
            wants_formulas: true,
            packing: options.packing,
        };
        let mut proof = match winward_prove::prove(&question, budget)? {
            Finding::Proved(theorem, periods) => {
                Proof::of_theorem(&instance, &theorem, &periods, Certificate::new(subject, &theorem))
            }
            Finding::Listed(listing) => Proof::proved(&listing.states, Certificate::new(subject, &listing)),
            Finding::Refuted(refutation) => refuted(&question, refutation, options)?,
            Finding::Unknown { conjecture, reason } => Proof {
                conjecture: conjecture.map(|found| Conjecture {
                    formula: Some(found.formula),
                    period: None,
                    checked_to: found.checked_to,
                }),
                ..Proof::unknown(goal.grundy, reason)
            },
        };
        proof.any_length = if proof.status == Status::Proved {
            period::for_any_length(&instance, budget).unwrap_or(None)
        } else {
            None
        };
        Ok(proof)
    }
}

fn measure(is_grundy: bool) -> Measure {
    if is_grundy { Measure::Grundy } else { Measure::Outcome }
}

fn refuted(
    question: &Question<'_>,
    Refutation { position, label }: Refutation,
    options: &Options,
) -> Result<Proof, Error> {
    let instance = question.instance;
    let rules = question.instance.rules();
    let named = rules.states.iter().zip(&position.state).zip(&question.family.free).filter(|(_, free)| **free);
    let mut values: Vec<_> = named.map(|((state, value), _)| (state.name.clone(), value.clone())).collect();
    values.extend((question.family.movers.len() > 1).then(|| ("mover".to_owned(), position.mover.number().into())));
    let outcome = label.outcome();
    let grundy = if let Label::Grundy(value) = label { Some(value) } else { None };
    let claimed = question
        .claim
        .map(|claim: &Formula| Interpreter::new(instance, &options.budget).evaluate(claim, &position))
        .transpose()?;
    let brief = Options { budget: Budget::clone(&options.budget).with_time(Duration::from_secs(2)), ..options.clone() };
    let chosen = Position::new(vec![instance.with_start(position.clone())], position.mover, instance.is_misere())
        .solve(&Ask::new(), &brief)?
        .chosen;
    let counterexample = Counterexample { values, outcome, grundy, claimed, chosen };
    Ok(Proof {
        status: Status::Refuted,
        counterexample: Some(counterexample),
        reason: None,
        ..Proof::unknown(grundy.is_some(), String::new())
    })
}
