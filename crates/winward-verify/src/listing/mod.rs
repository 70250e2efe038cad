//! A theorem about finitely many positions, which the checker solves again in the plainest way.

mod graph;
mod positions;

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Label, Measure};
use winward_lang::Interpreter;
use winward_structure::symbolic::Unfollowed;

pub(crate) use self::graph::Graph;
pub use self::positions::{MOST_POSITIONS, positions};
use crate::claim::Source;
use crate::statement::right_value;
use crate::{Argument, Claim, Game, Lengths, Rejection, Statement, Universe, ensure, premise};

/// The label of every position of a finite family.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredListing", into = "StoredListing")]
pub struct Listing {
    /// What is stated in the rules language.
    pub states: Statement,
    /// For each valid position, in dictionary order.
    pub labels: Vec<Label>,
}

/// A listing as a certificate stores it, with each label written as an automaton would output it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredListing {
    states: Statement,
    #[serde(rename = "labels")]
    outputs: Vec<i64>,
}

impl From<Listing> for StoredListing {
    fn from(Listing { states, labels }: Listing) -> Self {
        Self { states, outputs: labels.into_iter().map(Label::output).collect() }
    }
}

impl TryFrom<StoredListing> for Listing {
    type Error = String;

    fn try_from(StoredListing { states, outputs }: StoredListing) -> Result<Self, String> {
        let label = |output| states.measure.label(output).ok_or_else(|| format!("{output} is no label"));
        let labels = outputs.into_iter().map(label).collect::<Result<_, _>>()?;
        Ok(Self { states, labels })
    }
}

impl Argument for Listing {
    const KIND: &'static str = "listing";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Values(self.states.claim(Source::List, Lengths::Fixed, game))
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.quoted()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let Universe { instance, family } = &self.states.universe(game, Lengths::Fixed, budget)?;
        let starts = match positions(instance, family, budget) {
            Ok(starts) => premise(starts, "there are too many positions")?,
            Err(Unfollowed::Rules(error)) => return Err(error.into()),
            Err(other_shape) => return Err(Rejection::Invalid(format!("the list leaves starts out: {other_shape}"))),
        };
        let graph = Graph::new(instance, &starts, budget)?;
        let labels = match self.states.measure {
            Measure::Outcome => graph.outcomes(instance, budget)?,
            Measure::Grundy => {
                let is_normal_and_impartial = instance.rules().is_impartial() && !instance.is_misere();
                ensure(is_normal_and_impartial, "Grundy values need an impartial game in normal play")?;
                graph.grundy_values(budget)?
            }
        };
        ensure(labels == self.labels, "a label is wrong")?;
        let interpreter = Interpreter::new(instance, budget);
        for (outcome, formula) in self.states.formulas(instance, budget)? {
            for (position, &label) in starts.iter().zip(&labels) {
                let stated = interpreter.evaluate(&formula, position)?;
                ensure(stated == right_value(outcome, label), "a formula differs from the labels")?;
            }
        }
        Ok(())
    }
}
