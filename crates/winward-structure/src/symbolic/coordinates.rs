//! A position as a list of natural numbers, which is what automata read.

use winward_automata::logic::{Formula, Logic, Term, Var};
use winward_core::Player;
use winward_lang::{Domain, Instance, Position, Value};

use super::{Place, Sym, Wide};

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
    /// something, with no boolean above 1 and no `int` both positive and negative. Those of a pinned state go unread.
    pub fn general(&self, logic: &mut Logic) -> (Vec<Var>, Vec<Sym>, Formula) {
        let vars: Vec<Var> = self.owners.iter().map(|_| logic.fresh()).collect();
        let mut general = General { logic, unused: vars.iter(), proper: Vec::new() };
        let mut state = Vec::new();
        for (index, (like, domain)) in self.instance.start().state.iter().zip(self.instance.domains()).enumerate() {
            let known = general.proper.len();
            let mut value = general.value(like, domain);
            if self.instance.is_pinned(index) {
                general.proper.truncate(known);
                value = Wide::from(like).to_sym();
            }
            state.push(value);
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
