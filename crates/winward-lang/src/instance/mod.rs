//! Rules with their params fixed and a start chosen.

mod following;
mod recast;

use std::any::Any;
use std::sync::{Arc, OnceLock};

use winward_core::{Budget, Player};

use crate::interpret::{Evaluated, Machine, Meter};
use crate::tree::{DeclaredDomain, ExprKind, Global, State};
use crate::{Domain, Error, Interpreter, Position, Rules, Setting, Value};

/// One game: rules, the values of their constants, and a start. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Instance {
    rules: Arc<Rules>,
    constants: Arc<[Value]>,
    domains: Arc<[Domain]>,
    start: Position,
    misere: bool,
    /// What was given a value from outside the rules.
    set: Arc<[Global]>,
    /// See [`Self::pinning`].
    pinned: Arc<[usize]>,
    derived: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

impl Instance {
    /// Evaluates the constants and the start, which must be valid. Player 1 is to move. Play is misère if the rules or
    /// the caller ask for it.
    pub fn new(rules: Arc<Rules>, settings: &[Setting], misere: bool, budget: &Budget) -> Result<Self, Error> {
        let instance = Self::unvalidated(rules, settings, misere, budget)?;
        match Interpreter::new(&instance, budget).why_invalid(&instance.start)? {
            Some(reason) => Err(reason.with_note("the start must be a valid position").into()),
            None => Ok(instance),
        }
    }

    /// The same, but the start may lie outside the domains or break a `require`.
    pub fn unvalidated(rules: Arc<Rules>, settings: &[Setting], misere: bool, budget: &Budget) -> Result<Self, Error> {
        Self::evaluated(rules, settings, misere, budget, |machine, _, index, set| {
            Ok(push_start(machine, &machine.rules.states[index], set)?)
        })
    }

    /// The same, with the value that `start_value` gives for each state variable's index. It is shown the game as far as
    /// the declarations before that one define it.
    pub fn with_start_values(
        rules: Arc<Rules>,
        params: &[Setting],
        misere: bool,
        budget: &Budget,
        mut start_value: impl FnMut(&Self, usize) -> Result<Value, Error>,
    ) -> Result<Self, Error> {
        Self::evaluated(Arc::clone(&rules), params, misere, budget, |machine, domains, index, _| {
            let so_far = Self::of_parts(Arc::clone(&rules), machine.constants, domains, machine.state.clone(), misere);
            machine.state.push(start_value(&so_far, index)?);
            Ok(())
        })
    }

    /// Evaluates the declarations in order. `push_start` gets the domains so far, and a variable's index and setting.
    fn evaluated(
        rules: Arc<Rules>,
        settings: &[Setting],
        misere: bool,
        budget: &Budget,
        mut push_start: impl FnMut(&mut Machine<'_>, &[Domain], usize, Option<&Value>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let given = rules.resolve(settings)?;
        let meter = Meter::new(budget);
        let mut constants = Vec::new();
        let mut domains = Vec::new();
        let mut state = Vec::new();
        for &global in &rules.globals {
            let set = given.iter().find(|(target, _)| *target == global).map(|(_, value)| value);
            let mut machine = Machine::new(&rules, &constants, std::mem::take(&mut state), Player::First, &meter);
            let mut constant = None;
            match global {
                Global::Constant(index) => {
                    constant = Some(set.cloned().map_or_else(|| machine.value(&rules.constants[index].value), Ok)?);
                }
                Global::State(index) => {
                    domains.push(domain(&mut machine, &rules.states[index])?);
                    push_start(&mut machine, &domains, index, set)?;
                }
            }
            state = machine.state;
            constants.extend(constant);
        }
        let set = given.iter().map(|(target, _)| *target).collect();
        Ok(Self { set, ..Self::of_parts(rules, &constants, &domains, state, misere) })
    }

    fn of_parts(rules: Arc<Rules>, constants: &[Value], domains: &[Domain], state: Vec<Value>, misere: bool) -> Self {
        Self {
            misere: misere || rules.misere,
            rules,
            constants: constants.into(),
            domains: domains.into(),
            start: Position { state, mover: Player::First },
            set: Arc::default(),
            pinned: Arc::default(),
            derived: Arc::default(),
        }
    }

    fn is_set(&self, global: Global) -> bool {
        self.set.contains(&global)
    }

    /// The start that `settings` give, which may not be valid, without evaluating the constants again. It is a position
    /// of this game, and so is returned, only if it has the shape of this start and the params are as they are here.
    pub fn start_for(&self, settings: &[Setting], budget: &Budget) -> Result<Option<Position>, Error> {
        let given = self.rules.resolve(settings)?;
        let meter = Meter::new(budget);
        if given
            .iter()
            .any(|(target, value)| matches!(target, Global::Constant(index) if self.constants[*index] != *value))
        {
            return Ok(None);
        }
        let mut machine = Machine::new(&self.rules, &self.constants, Vec::new(), Player::First, &meter);
        for (index, state) in self.rules.states.iter().enumerate() {
            let set = given.iter().find(|(target, _)| *target == Global::State(index)).map(|(_, value)| value);
            push_start(&mut machine, state, set)?;
            if !state.is_resizable && !machine.state[index].has_shape_of(&self.start.state[index]) {
                return Ok(None);
            }
        }
        Ok(Some(Position { state: machine.state, mover: self.start.mover }))
    }

    /// The same game from another position of the same shape.
    #[must_use]
    pub fn with_start(&self, start: Position) -> Self {
        Self { start, ..self.clone() }
    }

    /// Other rules with the same constants and domains, from `start`.
    #[must_use]
    pub fn with_rules(&self, rules: Rules, start: Position) -> Self {
        Self { rules: Arc::new(rules), start, derived: Arc::default(), ..self.clone() }
    }

    /// Whether the positions of both are positions of one game.
    pub fn is_same_game(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.rules, &other.rules) && self.misere == other.misere)
            && (Arc::ptr_eq(&self.constants, &other.constants) || self.constants == other.constants)
            && self.rules.states.iter().enumerate().all(|(index, state)| {
                state.is_resizable || self.start.state[index].has_shape_of(&other.start.state[index])
            })
    }

    /// The same game in normal or misère play, whatever the rules say.
    #[must_use]
    pub fn with_misere(&self, misere: bool) -> Self {
        Self { misere, ..self.clone() }
    }

    /// The place where a later stage keeps what it has worked out about this game. All instances that differ only in their
    /// start, or in misère play, share it.
    ///
    /// # Panics
    /// If it was asked for with another type before.
    pub fn derived<T: Any + Default + Send + Sync>(&self) -> &T {
        self.derived.get_or_init(|| Box::<T>::default()).downcast_ref().expect("only one type is ever kept")
    }

    /// The rules.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The value of each of [`Rules::constants`].
    pub fn constants(&self) -> &[Value] {
        &self.constants
    }

    /// The domain of each of [`Rules::states`].
    pub fn domains(&self) -> &[Domain] {
        &self.domains
    }

    /// The start. Every position has its shape, but for the lists that are declared to change their length.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Whether the winner of every ending is swapped.
    pub fn is_misere(&self) -> bool {
        self.misere
    }
}

fn domain(machine: &mut Machine<'_>, state: &State) -> Evaluated<Domain> {
    Ok(match &state.domain {
        DeclaredDomain::Implied if state.ty.boolean => Domain::Bool,
        DeclaredDomain::Implied => Domain::Unsigned,
        DeclaredDomain::Nat => Domain::Nat,
        DeclaredDomain::Int => Domain::Int,
        DeclaredDomain::Among(expr) => {
            let list = machine.list(expr)?;
            if list.as_range().is_none() {
                machine.walk(&list.clone().into(), expr.span)?;
            }
            Domain::among(list)
        }
    })
}

fn push_start(machine: &mut Machine<'_>, state: &State, set: Option<&Value>) -> Evaluated<()> {
    let value = set.cloned().map_or_else(|| machine.value(&state.start), Ok)?;
    machine.walk(&value, state.start.span)?;
    if set.is_some() && state.ty.depth > 0 && !state.is_resizable && !matches!(state.start.kind, ExprKind::List(_)) {
        let default = machine.value(&state.start)?;
        if !value.has_shape_of(&default) {
            let message = format!("`{}` must have the shape of its default, {}", state.name, default.abridged(100));
            let diagnostic = machine.rules.diagnostic(state.start.span, message);
            return Err(Box::new(diagnostic.with_help("set the params that fix its size as well").into()));
        }
    }
    machine.state.push(value.spelt_out());
    Ok(())
}
