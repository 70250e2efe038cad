//! The answer for all positions, with its proof.

mod view;

use std::sync::Arc;

use winward_answer::Starts;
use winward_answer::proof::{self as typed, Setback};
use winward_core::{Limit, Measure};
use winward_lang::{Instance, Setting, Value};
use winward_structure::symbolic::Wide;

pub use self::view::{Conjecture, Counterexample, Proof, Proofs, Status};
use crate::error::Error;
use crate::options::Options;
use crate::setup::{Setup, equations};

const MOST_THEOREMS: u64 = 10_000;

/// What to prove.
#[derive(Clone, Debug, Default)]
pub struct Goal(pub(crate) winward_plan::Goal);

impl Goal {
    /// The outcome of every valid position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decides the claim that the mover loses exactly where this holds, or with Grundy values that it is the value.
    #[must_use]
    pub fn claim(mut self, claim: impl Into<String>) -> Self {
        self.0.claim = Some(claim.into());
        self
    }

    /// Whether the Grundy values are wanted.
    #[must_use]
    pub fn grundy(mut self, grundy: bool) -> Self {
        self.0.measure = if grundy { Measure::Grundy } else { Measure::Outcome };
        self
    }

    /// Keeps the theorem to the positions that meet this condition.
    #[must_use]
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.0.condition = Some(condition.into());
        self
    }

    /// Whether the state's list has any length.
    #[must_use]
    pub fn any_length(mut self, any_length: bool) -> Self {
        self.0.any_length = any_length;
        self
    }

    /// Frees this start value, or lets this param range over the naturals. Once any is named, the start values that are
    /// not follow from those that are.
    #[must_use]
    pub fn free(mut self, name: impl Into<String>) -> Self {
        self.0.free.push(name.into());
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
        let game = self.single("prove")?;
        let starts = Starts::of_params(&game.rules.0, &game.written(options.budget())?, options.budget())?;
        if !self.after.is_empty() {
            return Err(Error::input("a theorem is about all positions, so it takes no moves to play first"));
        }
        if let Some(name) = starts.names().into_iter().find(|name| goal.0.free.iter().any(|free| free == name)) {
            return Err(Error::input(format!(
                "`{name}` has a range and is also free; to keep it to some values, use --where"
            )));
        }
        let Some(count) = starts.count().filter(|&count| count <= MOST_THEOREMS) else {
            return Err(Error::input(format!("that would be more than {MOST_THEOREMS} theorems")));
        };
        let mut rows = Vec::new();
        for ordinal in 0..count {
            let at = starts.at(ordinal).iter().map(Wide::saturated).collect();
            rows.push((at, self.prove_one(&starts.settings(ordinal), goal, options)?));
        }
        let names: Vec<String> = starts.names().into_iter().map(str::to_owned).collect();
        Ok(Proofs { conjecture: common_form(&names, &rows), names, rows })
    }

    fn prove_one(&self, settings: &[Setting], goal: &Goal, options: &Options) -> Result<Proof, Error> {
        let rules = &self.rules().0;
        let subject = self.subject(equations(settings));
        let found = match Instance::new(Arc::clone(rules), settings, self.misere, options.budget()) {
            Err(winward_lang::Error::Limit(limit)) => typed::Proof::Unknown(Setback::Limit(limit), None),
            game => {
                let game = game?;
                let game = game.with_start(winward_lang::Position { mover: self.turn, ..game.start().clone() });
                winward_plan::prove(&game, subject.sets(rules), &goal.0, &options.0)?
            }
        };
        let mut proof = Proof::view(found, goal.0.measure, subject);
        if proof.status == Status::Unknown {
            proof.limit = options.budget().check().err().filter(|&limit| limit == Limit::Interrupted);
        }
        Ok(proof)
    }
}

/// The form that the formulas of all `rows` have, if just one param varies.
fn common_form(names: &[String], rows: &[(Vec<Value>, Proof)]) -> Option<String> {
    let [name] = names else { return None };
    let formulas =
        rows.iter().map(|(at, proof)| Some((at[0].as_int()?, proof.lose.as_deref().or(proof.grundy.as_deref())?)));
    winward_plan::common_form(name, &formulas.collect::<Option<Vec<_>>>()?)
}
