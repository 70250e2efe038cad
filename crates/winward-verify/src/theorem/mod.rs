//! A theorem about all positions, over unbounded numbers.
//!
//! Where all play ends, just one labelling of the positions obeys the rule that ties each position's label to those of
//! its successors, and it is the true one. So it is enough to check that rule, and a ranking that every move lowers.

mod checker;

use serde::{Deserialize, Serialize};
use winward_automata::logic::Precision;
use winward_automata::{Automaton, Numeration, Stored};
use winward_core::Budget;

pub use self::checker::{Checker, Example, Labels, Side};
use crate::claim::Source;
use crate::{Argument, Claim, Game, Rejection, Statement, ensure};

/// The most steps of one operation on automata.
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
        let instance = &game.instance;
        let family = self.states.family(game)?;
        let measure = self.states.measure;
        ensure(
            !matches!(self.numeration, Numeration::Base(base) if Numeration::base(base.into()).is_none()),
            "the base is not supported",
        )?;
        ensure(self.precision.modulus > 0, "the modulus must be positive")?;
        let mut checker = Checker::new(instance, self.numeration, self.precision, STEPS, budget)?;
        checker.has_one_shape(&family)?;
        let formulas = self.states.formulas(instance)?;
        let labels = match (&self.automaton, &formulas[..]) {
            (Some(stored), _) => {
                let automaton = Automaton::load(stored, self.numeration, checker.coordinates.bounds.len());
                checker.labels(
                    automaton.map_err(|fault| Rejection::Invalid(format!("the automaton is malformed: {fault}")))?,
                )
            }
            (None, [(None, formula)]) if self.states.free.is_none() => checker.values(formula)?,
            _ => return Err(Rejection::invalid("the positions have no labels")),
        };
        ensure(
            checker.faulty(measure)?.is_none(),
            "the rules may have an error, or no Grundy values, at some position",
        )?;
        ensure(checker.unranked(&self.ranking)?.is_none(), "some move may not lower the ranking")?;
        ensure(
            checker.mislabelled(labels, measure)?.is_none(),
            "some label does not follow from those of the successors",
        )?;
        for (outcome, formula) in &formulas {
            ensure(
                checker.misstated(labels, &family, *outcome, formula)?.is_none(),
                "a formula differs from the labels",
            )?;
        }
        // All of the above is about the rules as formulas.
        let formulas: Vec<_> = formulas.into_iter().map(|(_, formula)| formula).collect();
        Ok(checker.audit(&family, &formulas).map(drop)?)
    }
}
