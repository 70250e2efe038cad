//! The rules as formulas about a general position, and the sentences about labels that conditions are made of.
//!
//! A position is a tuple of natural numbers, its *coordinates*, and each has a variable. A formula over those variables
//! describes a set of positions, which the compiler turns into an automaton. So a condition on all positions is decided
//! by asking whether the set of those that break it is empty.
//!
//! A test that automata cannot express is bounded from both sides, in such a way that a set is found empty only if it
//! is. Building a formula is cheap. Compiling one can cost exponentially much for each quantifier, so every operation
//! on automata has a limit of steps.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use winward_automata::logic::{Compiler, Formula, Logic, Precision, Relation, Term, Var};
use winward_automata::{Automaton, Numeration, Space, Stop};
use winward_core::{Budget, Label, Outcome, Player};
use winward_lang::{Instance, Value};
use winward_structure::symbolic::{Branch, Coordinates, Expansion, Lowering, Place, Sym};

/// Each number of the state is a track, and automata over more than this are out of reach.
const LARGEST_STATE: u64 = 80;

/// The coordinates of a position at which a condition may fail. Where a test is only bounded, it need not.
pub type Example = Vec<BigUint>;

/// A label for each position.
#[derive(Clone, Copy, Debug)]
pub enum Labels {
    /// An automaton outputs it.
    Outputs(Relation),
    /// An automaton accepts it, after the coordinates of the state.
    Accepted(Relation),
}

/// The general position, with one player to move.
#[derive(Clone)]
pub struct Side {
    /// The position.
    pub place: Place,
    /// Where it is valid.
    pub valid: Formula,
    /// Its endings and moves.
    pub expansion: Expansion,
    /// Where the rules are in error.
    pub(super) fault: Formula,
}

impl Side {
    /// Lowers the rules at `place`, whose variables are coordinates of something where `proper` holds.
    fn new(
        instance: &Instance,
        logic: &mut Logic,
        place: Place,
        proper: Formula,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut lowering = Lowering::new(instance, logic, place.clone(), budget);
        let valid = lowering.valid()?;
        let fault_in_validity = lowering.fault();
        let expansion = lowering.expand()?;
        let fault_in_play = lowering.fault();

        let valid = logic.all([proper, valid]);
        let fault_in_validity = logic.all([proper, fault_in_validity]);
        let fault_in_play = logic.all([valid, fault_in_play]);
        Ok(Self { place, valid, expansion, fault: logic.any([fault_in_validity, fault_in_play]) })
    }

    /// Where the game has ended with `outcome` for the player to move.
    pub(super) fn has_ended(&self, outcome: Outcome) -> Formula {
        let [lost, drawn, won] = self.expansion.ended;
        match outcome {
            Outcome::Lose => lost,
            Outcome::Draw => drawn,
            Outcome::Win => won,
        }
    }
}

/// One game's rules as formulas, in one numeration.
pub struct Checker<'a> {
    /// The game.
    pub instance: &'a Instance,
    /// The formulas, and their automata so far.
    pub compiler: Compiler,
    /// What the automata read.
    pub coordinates: Coordinates,
    /// A variable for each coordinate of the state, and then one for the turn. Their tracks count from 0.
    pub vars: Vec<Var>,
    /// Where those of the state are coordinates of something.
    pub proper: Formula,
    /// One for each player whose turn can be told apart.
    pub sides: Vec<Side>,
    pub(super) budget: Budget,
}

/// The number that stands for `outcome` among an automaton's outputs.
pub(super) fn output_for(outcome: Outcome) -> Term {
    Label::Outcome(outcome).output().into()
}

impl<'a> Checker<'a> {
    /// Lowers the rules.
    pub fn new(
        instance: &'a Instance,
        numeration: Numeration,
        precision: Precision,
        steps: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let state_size: u64 = instance.start().state.iter().map(Value::size).sum();
        if instance.rules().has_split() || state_size > LARGEST_STATE {
            return Err(Stop::Inexpressible("the state is too large for automata, or can split".into()));
        }
        let coordinates = Coordinates::new(instance);
        let mut logic = Logic::default();
        let (mut vars, state, proper) = coordinates.general(&mut logic);
        let turn = logic.fresh();
        vars.push(turn);
        let mut sides = Vec::new();
        for mover in coordinates.movers() {
            sides.push(Side::new(instance, &mut logic, Place { state: state.clone(), mover }, proper, budget)?);
        }
        let compiler = Compiler::new(logic, Space::new(numeration, budget, steps), precision)?;
        Ok(Self { instance, compiler, coordinates, vars, proper, sides, budget: budget.clone() })
    }

    fn state_vars(&self) -> &[Var] {
        &self.vars[..self.vars.len() - 1]
    }

    /// Labels from an automaton over the coordinates.
    pub fn labels(&mut self, automaton: Automaton) -> Labels {
        Labels::Outputs(self.compiler.logic.relation(automaton))
    }

    /// Labels from a formula for Grundy values. Whether it is a natural number everywhere is for
    /// [`Checker::misstated`] to find.
    pub fn values(&mut self, formula: &winward_lang::Formula) -> Result<Labels, Stop> {
        let general = self.sides[0].place.clone();
        let (Sym::Num(value), _) = self.evaluate(formula, &general)? else { return Err(Stop::TooLarge) };
        let logic = &mut self.compiler.logic;
        let label = logic.fresh();
        let value = logic.natural(&value);
        let graph = logic.equal(label, value);
        let vars = [self.state_vars(), &[label]].concat();
        Ok(Labels::Accepted(self.compiler.relation(graph, &vars)?))
    }

    /// A formula's value at `place`, and where it is an error.
    pub fn evaluate(&mut self, formula: &winward_lang::Formula, place: &Place) -> Result<(Sym, Formula), Stop> {
        let mut lowering = Lowering::new(self.instance, &mut self.compiler.logic, place.clone(), &self.budget);
        let value = lowering.evaluate(&formula.expr)?;
        Ok((value, lowering.fault()))
    }

    /// Where `place` has the label whose [output](Label::output) is `value`.
    pub fn is(&mut self, labels: Labels, place: &Place, value: &Term) -> Formula {
        let logic = &mut self.compiler.logic;
        let mut terms = self.coordinates.terms(logic, place);
        match labels {
            Labels::Accepted(relation) => {
                terms.push(value.clone());
                let is_accepted = logic.outputs(relation, &terms, 1);
                let is_natural = logic.at_most(0, value);
                logic.all([is_accepted, is_natural])
            }
            Labels::Outputs(relation) => {
                let outputs: BTreeSet<i64> = logic.automaton(relation).outputs().iter().copied().collect();
                let mut cases = Vec::new();
                for output in outputs {
                    let is_value = logic.equal(value, output);
                    if is_value != Formula::FALSE {
                        let is_output = logic.outputs(relation, &terms, output);
                        cases.push(logic.all([is_value, is_output]));
                    }
                }
                logic.any(cases)
            }
        }
    }

    /// Where `branch` is legal and leads to the label `value`.
    pub fn leads_to(&mut self, labels: Labels, branch: &Branch, value: &Term) -> Formula {
        let has_label = self.is(labels, &branch.after[0], value);
        self.compiler.logic.all([branch.legal, has_label])
    }

    /// Where some move leads to the label that `value` gives for it.
    pub fn some_move(&mut self, labels: Labels, side: &Side, value: impl Fn(&Branch) -> Term) -> Formula {
        let mut cases = Vec::new();
        for branch in &side.expansion.branches {
            let leads_there = self.leads_to(labels, branch, &value(branch));
            cases.push(self.compiler.logic.exists(&branch.vars, leads_there));
        }
        let by_some_branch = self.compiler.logic.any(cases);
        self.compiler.logic.all([side.expansion.live, by_some_branch])
    }

    /// Where the mover gets `outcome`, by an ending or by a move to a position so labelled.
    pub fn can_get(&mut self, labels: Labels, side: &Side, outcome: Outcome) -> Formula {
        let label_after = |branch: &Branch| output_for(if branch.again { outcome } else { outcome.flipped() });
        let by_a_move = self.some_move(labels, side, label_after);
        self.compiler.logic.any([by_a_move, side.has_ended(outcome)])
    }

    /// A position at which all of `parts` may hold.
    pub fn example(&mut self, mover: Player, parts: &[Formula]) -> Result<Option<Example>, Stop> {
        let all = self.compiler.logic.all(parts.iter().copied());
        let Some(found) = self.compiler.example(all)? else { return Ok(None) };
        // A coordinate that the formula does not read may be anything.
        let coordinate = |var: &Var| found.get(&var.track()).cloned().unwrap_or_default();
        let mut example: Example = self.state_vars().iter().map(coordinate).collect();
        example.push((mover as u8).into());
        Ok(Some(example))
    }
}
