//! A theorem about all positions, over unbounded numbers.
//!
//! Where all play ends, just one labelling of the positions obeys the rule that ties each position's label to those of
//! its successors, and it is the true one. So it is enough to check that rule, and a ranking that every move lowers.
//!
//! `checker` writes the rules as formulas, `conditions` decides those two things of them, `stated` compares the labels
//! with the theorem's formulas, and `audit` holds the formulas against the interpreter.

mod audit;
mod checker;
mod conditions;
mod stated;

use serde::{Deserialize, Serialize};
use winward_automata::logic::Precision;
use winward_automata::{Automaton, Numeration, Stored};
use winward_core::{Budget, Outcome};
use winward_lang::Formula;

pub use self::checker::{Checker, Example, Labels, Side};
use crate::claim::Source;
use crate::{Argument, Claim, Game, Rejection, Statement, ensure};

/// The most steps of one operation on automata, so that a check whose automata blow up ends in a refusal.
pub const STEPS: usize = 1 << 24;

/// The labels of all positions, with the proof that they are right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theorem {
    /// What is stated in the rules language.
    pub states: Statement,
    /// How the automata read numbers.
    pub numeration: Numeration,
    /// How closely tests such as `is_prime` are bounded.
    pub precision: Precision,
    /// Weights of the coordinates. Every move lowers the first weighted sum that it changes.
    pub ranking: Vec<Vec<i32>>,
    /// The label of each position: its Grundy value, or 0, 1 and 2 for a loss, a draw and a win. Without an automaton,
    /// the statement's Grundy formula is the label.
    pub automaton: Option<Stored>,
}

impl Argument for Theorem {
    const KIND: &'static str = "theorem";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Values(self.states.claim(Source::Automaton, game))
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.quoted()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let family = self.states.family(game)?;
        let measure = self.states.measure;
        if let Numeration::Base(base) = self.numeration {
            ensure(Numeration::base(base.into()).is_some(), "the base is not supported")?;
        }
        ensure(self.precision.modulus > 0, "the modulus must be positive")?;
        let mut checker = Checker::new(&game.instance, self.numeration, self.precision, STEPS, budget)?;
        checker.has_one_shape(&family)?;
        let formulas = self.states.formulas(&game.instance, budget)?;
        let labels = self.labels(&mut checker, &formulas)?;

        let faulty = checker.faulty(measure)?;
        ensure(faulty.is_none(), "the rules may have an error, or no Grundy values, at some position")?;
        let unranked = checker.unranked(&self.ranking)?;
        ensure(unranked.is_none(), "some move may not lower the ranking")?;
        let mislabelled = checker.mislabelled(labels, measure)?;
        ensure(mislabelled.is_none(), "some label does not follow from those of the successors")?;
        for (outcome, formula) in &formulas {
            let misstated = checker.misstated(labels, &family, *outcome, formula)?;
            ensure(misstated.is_none(), "a formula differs from the labels")?;
        }

        // All of the above is about the rules as formulas.
        let formulas: Vec<_> = formulas.into_iter().map(|(_, formula)| formula).collect();
        checker.audit(&family, &formulas)?;
        Ok(())
    }
}

impl Theorem {
    /// The labels that the automaton gives, or else the Grundy formula if that is about every position.
    fn labels(&self, checker: &mut Checker<'_>, formulas: &[(Option<Outcome>, Formula)]) -> Result<Labels, Rejection> {
        match (&self.automaton, formulas) {
            (Some(stored), _) => {
                let automaton = Automaton::load(stored, self.numeration, checker.coordinates.bounds.len())
                    .map_err(|fault| Rejection::Invalid(format!("the automaton is malformed: {fault}")))?;
                Ok(checker.labels(automaton))
            }
            (None, [(None, grundy)]) if self.states.free.is_none() => Ok(checker.values(grundy)?),
            (None, _) => Err(Rejection::invalid("the positions have no labels")),
        }
    }
}
