//! What a theorem says, in the rules language.

use serde::{Deserialize, Serialize};
use winward_core::{Measure, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance};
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
        let (rules, Some(names)) = (instance.rules(), &self.free) else { return Ok(Family::whole(instance)) };
        ensure(
            names.iter().all(|name| rules.states.iter().any(|state| state.name == *name)),
            "only a start value can vary",
        )?;
        let free = rules.states.iter().map(|state| names.contains(&state.name)).collect();
        Ok(Family { free, set: game.set.clone(), movers: vec![instance.start().mover] })
    }

    /// Each formula, with the outcome that it is about; none for Grundy values.
    pub fn formulas(&self, instance: &Instance) -> Result<Vec<(Option<Outcome>, Formula)>, Rejection> {
        let stated = [(Some(Outcome::Lose), &self.lose), (Some(Outcome::Draw), &self.draw), (None, &self.grundy)];
        let parse = |(outcome, text): (Option<Outcome>, &String)| {
            let (measure, ty) = match outcome {
                Some(_) => (Measure::Outcome, Type::BOOLEAN),
                None => (Measure::Grundy, Type::NUMBER),
            };
            ensure(measure == self.measure, "a formula is about something else than the labels")?;
            let formula = instance.rules().formula("the formula", text, ty).map_err(Rejection::invalid)?;
            ensure(
                !instance.rules().is_impartial() || !instance.rules().reads(&formula.expr).turn,
                "in an impartial game a formula cannot read whose turn it is",
            )?;
            Ok((outcome, formula))
        };
        stated.into_iter().filter_map(|(outcome, text)| Some((outcome, text.as_ref()?))).map(parse).collect()
    }
}
