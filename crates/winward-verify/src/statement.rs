//! What a theorem says, in the rules language.

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Label, Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance, Rules, Value};
use winward_structure::symbolic::Family;

use crate::claim::{Scope, Source, Values};
use crate::{Game, Rejection, ensure};

/// Formulas for the outcomes, or for the Grundy values, of a family of positions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    /// Whether it is about outcomes or Grundy values.
    pub measure: Measure,
    /// The start values that vary, from which the others follow. Without them, it is about every valid position.
    pub free: Option<Vec<String>>,
    /// Where the player to move loses.
    pub lose: Option<String>,
    /// Where the game is drawn.
    pub draw: Option<String>,
    /// The Grundy value.
    pub grundy: Option<String>,
}

impl Statement {
    /// What it claims about `game`, where `source` has the values.
    pub(crate) fn claim(&self, source: Source, game: &Game) -> Values {
        let Self { measure, free, lose, draw, grundy } = self.clone();
        Values { scope: Scope::new(game, free.as_deref()), measure, source, lose, draw, grundy }
    }

    pub(crate) fn quoted(&mut self) -> Vec<&mut String> {
        [&mut self.lose, &mut self.draw, &mut self.grundy].into_iter().flatten().collect()
    }

    /// The positions that it is about.
    pub(crate) fn family(&self, game: &Game) -> Result<Family, Rejection> {
        ensure(!game.follows_moves, "a theorem cannot follow moves")?;
        ensure(self.free.is_none() || !game.has_large_start, "other starts cannot follow from one beyond 64 bits")?;
        let instance = &game.instance;
        let Some(names) = &self.free else { return Ok(Family::whole(instance)) };
        let rules = instance.rules();
        let is_a_start_value = |name: &String| rules.states.iter().any(|state| state.name == *name);
        ensure(names.iter().all(is_a_start_value), "only a start value can vary")?;
        let free = rules.states.iter().map(|state| names.contains(&state.name)).collect();
        Ok(Family { free, set: game.set.clone(), movers: vec![instance.start().mover] })
    }

    /// Each formula, with the outcome that it is about; none for Grundy values.
    pub fn formulas(&self, instance: &Instance, budget: &Budget) -> Result<Vec<(Option<Outcome>, Formula)>, Rejection> {
        let stated = [(Some(Outcome::Lose), &self.lose), (Some(Outcome::Draw), &self.draw), (None, &self.grundy)];
        let mut formulas = Vec::new();
        for (outcome, text) in stated {
            let Some(text) = text else { continue };
            let measure = if outcome.is_some() { Measure::Outcome } else { Measure::Grundy };
            ensure(measure == self.measure, "a formula is about something else than the labels")?;
            formulas.push((outcome, parse(instance.rules(), text, measure, budget)?));
        }
        Ok(formulas)
    }
}

fn parse(rules: &Rules, text: &str, measure: Measure, budget: &Budget) -> Result<Formula, Rejection> {
    let ty = match measure {
        Measure::Outcome => Type::BOOLEAN,
        Measure::Grundy => Type::NUMBER,
    };
    let formula = rules.formula_within("the formula", text, ty, budget)?;
    // The labels of an impartial game are checked for one player only.
    ensure(
        !rules.is_impartial() || !rules.reads(&formula.expr).turn,
        "in an impartial game a formula cannot read whose turn it is",
    )?;
    Ok(formula)
}

/// What a true formula gives at a position with `label`. It says where the outcome is `outcome`, or else what the
/// Grundy value is.
pub(crate) fn right_value(outcome: Option<Outcome>, label: Label) -> Value {
    match outcome {
        Some(outcome) => Value::Bool(label.outcome() == outcome),
        None => Value::Int(label.output()),
    }
}
