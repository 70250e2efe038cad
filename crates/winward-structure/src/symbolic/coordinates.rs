//! A position as a list of natural numbers, which is what automata read.

use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic, Term, Var};
use winward_core::{Budget, Player};
use winward_lang::{Domain, Instance, Interpreter, Position, Value};

use super::{Lowering, Place, Sym};

/// The coordinates of a game's positions, in the order of the state.
///
/// A number gives its distance from its domain's least value. An `int` gives two: its size if it is positive, and its
/// size if it is negative. A boolean gives 0 or 1. Last, unless the game is impartial, comes 1 if player 2 is to move.
#[derive(Clone, Debug)]
pub struct Coordinates {
    /// For each coordinate of the state, its state variable.
    pub owners: Vec<usize>,
    /// The greatest value of each coordinate, the turn included, where it has one.
    pub bounds: Vec<Option<u64>>,
    instance: Instance,
}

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
}

impl Coordinates {
    /// The coordinates of `instance`'s positions.
    pub fn new(instance: &Instance) -> Self {
        let mut owners = Vec::new();
        let mut bounds = Vec::new();
        for (state, (value, domain)) in instance.start().state.iter().zip(instance.domains()).enumerate() {
            let count = value.leaves().len() * if *domain == Domain::Int { 2 } else { 1 };
            owners.extend(std::iter::repeat_n(state, count));
            let bound = domain.greatest().zip(domain.least()).map(|(most, least)| most.abs_diff(least));
            bounds.extend(std::iter::repeat_n(bound, count));
        }
        if !instance.rules().is_impartial() {
            bounds.push(Some(1));
        }
        Self { owners, bounds, instance: instance.clone() }
    }

    /// The players whose turn can be told apart.
    pub fn movers(&self) -> Vec<Player> {
        if self.has_turn() { vec![Player::First, Player::Second] } else { vec![Player::First] }
    }

    /// Whether the last coordinate is the turn.
    fn has_turn(&self) -> bool {
        self.bounds.len() > self.owners.len()
    }

    /// The coordinates of a valid position.
    pub fn of(&self, position: &Position) -> Vec<u64> {
        let mut numbers = Vec::with_capacity(self.bounds.len());
        for (value, domain) in position.state.iter().zip(self.instance.domains()) {
            value.each_leaf(&mut |number| match domain.least() {
                Some(least) => numbers.push(number.abs_diff(least)),
                None => numbers.extend([number.max(0), number.min(0)].map(i64::unsigned_abs)),
            });
        }
        if self.has_turn() {
            numbers.push(position.mover as u64);
        }
        numbers
    }

    /// The position with these coordinates, which need not be valid.
    pub fn position(&self, numbers: &[u64]) -> Position {
        let mut numbers = numbers.iter().map(|&number| number as i64);
        let mut next = || numbers.next().unwrap_or(0);
        let value = |(like, domain): (&Value, &Domain)| {
            like.refilled(&mut || match domain.least() {
                Some(least) => least.saturating_add(next()),
                None => next() - next(),
            })
        };
        let state = self.instance.start().state.iter().zip(self.instance.domains()).map(value).collect();
        Position { state, mover: if next() == 1 { Player::Second } else { Player::First } }
    }

    /// A variable for each coordinate of the state; the state that they stand for; and where they are coordinates of
    /// something, with no boolean above 1 and no `int` both positive and negative.
    pub fn general(&self, logic: &mut Logic) -> (Vec<Var>, Vec<Sym>, Formula) {
        let vars: Vec<Var> = self.owners.iter().map(|_| logic.fresh()).collect();
        let mut general = General { logic, unused: vars.iter(), proper: Vec::new() };
        let mut state = Vec::new();
        for (like, domain) in self.instance.start().state.iter().zip(self.instance.domains()) {
            state.push(general.value(like, domain));
        }
        let proper = general.logic.all(general.proper);
        (vars, state, proper)
    }

    /// The coordinates of a valid place. Where one is negative, it stands for 0.
    pub fn terms(&self, logic: &mut Logic, place: &Place) -> Vec<Term> {
        let mut terms = Vec::new();
        for (value, domain) in place.state.iter().zip(self.instance.domains()) {
            for leaf in value.leaves() {
                match (leaf, domain.least()) {
                    (Sym::Num(number), Some(least)) => terms.push(number - least),
                    (Sym::Num(number), None) => {
                        terms.extend([logic.natural(number).into(), logic.natural(&-number).into()])
                    }
                    (Sym::Bool(holds), _) => terms.push(logic.indicator(*holds)),
                    _ => {}
                }
            }
        }
        if self.has_turn() {
            terms.push(Term::from(place.mover as i64));
        }
        terms
    }
}

/// Builds the state that the coordinates' variables stand for.
struct General<'a> {
    logic: &'a mut Logic,
    unused: std::slice::Iter<'a, Var>,
    /// What the variables must meet to be the coordinates of something.
    proper: Vec<Formula>,
}

impl General<'_> {
    fn next_var(&mut self) -> Var {
        *self.unused.next().expect("each coordinate has a variable")
    }

    /// A value of the shape of `like`, made of the next variables.
    fn value(&mut self, like: &Value, domain: &Domain) -> Sym {
        if let Some(list) = like.as_list() {
            return Sym::List(list.iter().map(|entry| self.value(&entry, domain)).collect());
        }
        let var = self.next_var();
        if *domain == Domain::Bool {
            self.proper.push(self.logic.at_most(var, 1));
            return Sym::Bool(!self.logic.equal(var, 0));
        }
        if let Some(least) = domain.least() {
            return Sym::Num(Term::from(var) + least);
        }
        let negative = self.next_var();
        let zeros = [self.logic.equal(var, 0), self.logic.equal(negative, 0)];
        self.proper.push(self.logic.any(zeros));
        Sym::Num(Term::from(var) - negative)
    }
}

impl Family {
    /// Every position.
    pub fn whole(instance: &Instance) -> Self {
        let count = instance.domains().len();
        Self { free: vec![true; count], set: vec![false; count], movers: Coordinates::new(instance).movers() }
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
