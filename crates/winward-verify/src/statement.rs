//! What a theorem says, in the rules language.

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Label, Measure, Outcome, Player};
use winward_lang::tree::{Global, Type};
use winward_lang::{Diagnostic, Error, Formula, Instance, Rules, Value};
use winward_structure::symbolic::Family;

use crate::claim::{Scope, Source, Values};
use crate::{Game, Rejection, ensure};

/// Formulas for the outcomes, or for the Grundy values, of a family of positions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    /// Whether it is about outcomes or Grundy values.
    pub measure: Measure,
    /// The params and start values that vary, from which the others follow. Without them, it is about every valid
    /// position.
    pub free: Option<Vec<String>>,
    /// State variables that no move changes, and that are kept at their start values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pinned: Vec<String>,
    /// It is about only the positions that meet this.
    #[serde(default, rename = "where", skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// Where the player to move loses.
    pub lose: Option<String>,
    /// Where the game is drawn.
    pub draw: Option<String>,
    /// The Grundy value.
    pub grundy: Option<String>,
}

/// The positions that a statement is about, within a game that no move leads out of.
#[derive(Clone, Debug)]
pub struct Universe {
    /// The game. Each param that varies is a state variable of it.
    pub instance: Instance,
    /// The positions.
    pub family: Family,
}

/// Which lists' lengths a statement leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lengths {
    /// None: they are as at the start.
    Fixed,
    /// They follow from the params that vary.
    Following,
    /// The state's list has any.
    Any,
}

impl Statement {
    /// What it claims about `game`, where `source` has the values.
    pub(crate) fn claim(&self, source: Source, lengths: Lengths, game: &Game) -> Values {
        let recast = self.recast(game, lengths);
        let scope = Scope::new(recast.as_ref().unwrap_or(game), self, lengths);
        let Self { measure, lose, draw, grundy, .. } = self.clone();
        Values { scope, measure, source, lose, draw, grundy, reply: Vec::new() }
    }

    pub(crate) fn quoted(&mut self) -> Vec<&mut String> {
        [&mut self.condition, &mut self.lose, &mut self.draw, &mut self.grundy].into_iter().flatten().collect()
    }

    /// The indices of the params that vary.
    pub fn params(&self, rules: &Rules) -> Result<Vec<usize>, Error> {
        let mut params = Vec::new();
        for name in self.free.iter().flatten() {
            if let Global::Constant(param) = rules.settable(name)? {
                params.push(param);
            }
        }
        Ok(params)
    }

    /// `game` with the params that vary as state variables.
    fn recast(&self, game: &Game, lengths: Lengths) -> Result<Game, Error> {
        let rules = game.instance.rules();
        let params = self.params(rules)?;
        if params.is_empty() && lengths == Lengths::Fixed {
            return Ok(game.clone());
        }
        let instance = game.instance.with_varying(&params)?;
        let was_set = |name: &str| rules.states.iter().zip(&game.set).any(|(own, &is_set)| is_set && own.name == name);
        let set = instance.rules().states.iter().map(|state| was_set(&state.name)).collect();
        Ok(Game { instance, set, ..game.clone() })
    }

    /// The positions that it is about.
    pub fn universe(&self, game: &Game, lengths: Lengths, budget: &Budget) -> Result<Universe, Error> {
        let refuse_unless = |holds: bool, message: &str| if holds { Ok(()) } else { Err(Diagnostic::new(message)) };
        refuse_unless(!game.follows_moves, "a theorem cannot follow moves")?;
        refuse_unless(
            self.free.is_none() || !game.has_large_start,
            "other starts cannot follow from one beyond 64 bits",
        )?;
        let Game { mut instance, set, .. } = self.recast(game, lengths)?;
        let rules = instance.rules().clone();
        let is_free = |name: &String| self.free.as_ref().map(|free| free.contains(name));

        let mut pinned = Vec::new();
        for name in &self.pinned {
            let state = rules.states.iter().position(|state| state.name == *name);
            pinned.extend(state.filter(|&state| instance.can_pin(state) && is_free(name) != Some(true)));
        }
        refuse_unless(pinned.len() == self.pinned.len(), "only a state that never changes can be pinned")?;
        instance = instance.pinning(&pinned);

        let mut family = Family::whole(&instance);
        if self.free.is_some() {
            for (index, state) in rules.states.iter().enumerate() {
                family.free[index] = is_free(&state.name) == Some(true);
                family.set[index] |= set[index] && !family.free[index];
            }
            family.movers = vec![if rules.is_impartial() { Player::First } else { instance.start().mover }];
        }
        if let Some(text) = &self.condition {
            let condition = read(&rules, "--where", text, Type::BOOLEAN, budget)?;
            let (kept, is_all_of_it) = instance.kept_to(&condition);
            instance = kept;
            family.condition = (!is_all_of_it).then_some(condition);
        }
        Ok(Universe { instance, family })
    }

    /// Each formula, with the outcome that it is about; none for Grundy values.
    pub fn formulas(&self, instance: &Instance, budget: &Budget) -> Result<Vec<(Option<Outcome>, Formula)>, Rejection> {
        let stated = [(Some(Outcome::Lose), &self.lose), (Some(Outcome::Draw), &self.draw), (None, &self.grundy)];
        let mut formulas = Vec::new();
        for (outcome, text) in stated {
            let Some(text) = text else { continue };
            let measure = if outcome.is_some() { Measure::Outcome } else { Measure::Grundy };
            ensure(measure == self.measure, "a formula is about something else than the labels")?;
            formulas.push((outcome, read(instance.rules(), "the formula", text, type_of(measure), budget)?));
        }
        Ok(formulas)
    }
}

/// The type of a formula that says where the mover loses, or what the Grundy value is.
pub fn type_of(measure: Measure) -> Type {
    match measure {
        Measure::Outcome => Type::BOOLEAN,
        Measure::Grundy => Type::NUMBER,
    }
}

/// Parses a formula about positions, which messages call `name`.
pub fn read(rules: &Rules, name: &str, text: &str, ty: Type, budget: &Budget) -> Result<Formula, Error> {
    let formula = rules.formula_within(name, text, ty, budget)?;
    // The labels of an impartial game are checked for one player only.
    if rules.is_impartial() && rules.reads(&formula.expr).turn {
        return Err(Diagnostic::new(format!("the game is impartial, so {name} cannot read `mover` or `other`")).into());
    }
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
