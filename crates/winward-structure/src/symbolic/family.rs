//! A set of positions of one shape, in which some start values are free and the others follow.

use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic};
use winward_core::{Budget, Limit, Player};
use winward_lang::{Instance, Interpreter, Position, Value};

use super::{Coordinates, Lowering, Place, Sym};

/// Which state variables range over all their values. The others have their start values, which follow from the rules
/// unless they were set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    /// For each state variable, whether it is free.
    pub free: Vec<bool>,
    /// For each, whether the user set it.
    pub set: Vec<bool>,
    /// The players who may be to move.
    pub movers: Vec<Player>,
    /// What a position must meet besides.
    pub condition: Option<winward_lang::Formula>,
}

impl Family {
    /// Every position.
    pub fn whole(instance: &Instance) -> Self {
        let set: Vec<bool> = (0..instance.domains().len()).map(|state| instance.is_pinned(state)).collect();
        let free = set.iter().map(|is_pinned| !is_pinned).collect();
        Self { free, set, movers: Coordinates::new(instance).movers(), condition: None }
    }

    /// The starts with `mover` to move.
    pub fn of_starts(free: Vec<bool>, set: Vec<bool>, mover: Player) -> Self {
        Self { free, set, movers: vec![mover], condition: None }
    }

    /// Whether a position that [`Self::follow`] gave belongs to the family.
    pub fn admits(&self, interpreter: &Interpreter<'_>, position: &Position) -> Result<bool, winward_lang::Error> {
        let meets = self.condition.as_ref().map(|condition| interpreter.evaluate(condition, position));
        // An error in the condition counts only at a valid position.
        Ok(interpreter.is_valid(position)? && meets.transpose()? != Some(Value::Bool(false)))
    }

    /// The state in which the free variables are as in `general`, and where working it out is an error.
    pub fn state(
        &self,
        instance: &Instance,
        logic: &mut Logic,
        general: &[Sym],
        budget: &Budget,
    ) -> Result<(Vec<Sym>, Formula), Stop> {
        let mut state = general.to_vec();
        let mut faults = Vec::new();
        for (index, declared) in instance.rules().states.iter().enumerate().filter(|(index, _)| !self.free[*index]) {
            if self.set[index] {
                state[index] = Sym::of(&instance.start().state[index])?;
                continue;
            }
            let mut lowering =
                Lowering::new(instance, logic, Place { state: state.clone(), mover: Player::First }, budget);
            state[index] = lowering.evaluate(&declared.start)?;
            faults.push(lowering.fault());
            if !state[index].has_shape_of(&general[index]) {
                return Err(Stop::Inexpressible(Unfollowed::OtherShape(declared.name.clone()).to_string()));
            }
        }
        Ok((state, logic.any(faults)))
    }

    /// `position` with each state variable that is not free at its start value.
    pub fn follow(&self, interpreter: &Interpreter<'_>, mut position: Position) -> Result<Position, Unfollowed> {
        let instance = interpreter.instance();
        for (index, declared) in instance.rules().states.iter().enumerate().filter(|(index, _)| !self.free[*index]) {
            let start = &instance.start().state[index];
            position.state[index] =
                if self.set[index] { start.clone() } else { interpreter.value(&declared.start, &position, &[])? };
            if !position.state[index].has_shape_of(start) {
                return Err(Unfollowed::OtherShape(declared.name.clone()));
            }
        }
        Ok(position)
    }
}

/// Whether the shape of the rules' own start may depend on the single numbers of the state, even for a list that is set.
pub fn sizes_follow_numbers(instance: &Instance, budget: &Budget) -> Result<bool, Limit> {
    let free: Vec<bool> = instance.rules().states.iter().map(|state| state.ty.depth == 0).collect();
    let family = Family::of_starts(free, vec![false; instance.domains().len()], Player::First);
    let mut logic = Logic::default();
    let (_, general, _) = Coordinates::new(instance).general(&mut logic);
    let may_depend = family.state(instance, &mut logic, &general, budget).is_err();
    budget.check().map(|()| may_depend)
}

/// Why a start of a [`Family`] is no position of the game.
#[derive(Debug, thiserror::Error)]
pub enum Unfollowed {
    /// Working it out is an error.
    #[error(transparent)]
    Rules(#[from] winward_lang::Error),
    /// The list with this name has another shape in it. Such a start belongs to the family all the same, so nothing that
    /// is shown of positions of one shape is true of the whole family.
    #[error("the length of `{0}` is not the same for every start")]
    OtherShape(String),
}
