//! The rules as formulas about a general position, and the sentences about labels that conditions are made of.
//!
//! A position is a tuple of natural numbers, its *coordinates*, and each has a variable. A formula over those variables
//! describes a set of positions, which the compiler turns into an automaton. So a condition on all positions is decided
//! by asking whether the set of those that break it is empty.
//!
//! A test that automata cannot express is bounded from both sides, in such a way that a set is found empty only if it
//! is. Building a formula is cheap. Compiling one can cost exponentially much for each quantifier, so every operation
//! on automata has a limit of steps.

use num_bigint::BigUint;
use winward_automata::logic::{Bitwise, Compiler, Formula, Logic, Precision, Term, Var};
use winward_automata::{Numeration, Space, Stop};
use winward_core::{Budget, Label, Outcome, Player};
use winward_lang::{Instance, Value};
use winward_structure::symbolic::{Branch, Coordinates, Expansion, Lowering, Place, Sym};

use super::labels::{Labels, ParsedLabels};

/// Each number of the state is a track, and automata over more than this are out of reach.
const LARGEST_STATE: u64 = 80;

/// The coordinates of a position at which a condition may fail. Where a test is only bounded, it need not.
pub type Example = Vec<BigUint>;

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
    pub(super) fn new(
        instance: &Instance,
        logic: &mut Logic,
        place: Place,
        proper: Formula,
        in_any_order: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut lowering = Lowering::new(instance, logic, place.clone(), budget).in_any_order(in_any_order);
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
    /// What each [`Labels::Stated`] stands for.
    pub(super) stated: Vec<ParsedLabels>,
    pub(super) budget: Budget,
}

/// One way in which a condition fails: at a position where all of these hold.
pub(super) type Failure = Vec<Formula>;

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
        Self::lowered(instance, Space::new(numeration, budget, steps), precision, true)
    }

    /// The same, with the moves of each branch in the order of its variables. Automata then take longer.
    pub fn with_moves_in_order(instance: &'a Instance, space: Space, precision: Precision) -> Result<Self, Stop> {
        Self::lowered(instance, space, precision, false)
    }

    fn lowered(instance: &'a Instance, space: Space, precision: Precision, in_any_order: bool) -> Result<Self, Stop> {
        let budget = &space.budget().clone();
        let state_size: u64 = instance.start().state.iter().map(Value::size).sum();
        if state_size > LARGEST_STATE {
            return Err(Stop::Inexpressible("the state is too large for automata".into()));
        }
        let coordinates = Coordinates::new(instance);
        let mut logic = Logic::default();
        let (mut vars, state, proper) = coordinates.general(&mut logic);
        logic.anchor_divisions_of(if precision.anchors { &vars } else { &[] });
        let turn = logic.fresh();
        vars.push(turn);
        let mut sides = Vec::new();
        for mover in coordinates.movers() {
            sides.push(Side::new(
                instance,
                &mut logic,
                Place { state: state.clone(), mover },
                proper,
                in_any_order,
                budget,
            )?);
        }
        logic.anchor_divisions_of(&[]);
        let compiler = Compiler::new(logic, space, precision)?;
        Ok(Self { instance, compiler, coordinates, vars, proper, sides, stated: Vec::new(), budget: budget.clone() })
    }

    pub(super) fn state_vars(&self) -> &[Var] {
        &self.vars[..self.vars.len() - 1]
    }

    /// A formula's value at `place`, and where it is an error.
    pub fn evaluate(&mut self, formula: &winward_lang::Formula, place: &Place) -> Result<(Sym, Formula), Stop> {
        let mut lowering = Lowering::new(self.instance, &mut self.compiler.logic, place.clone(), &self.budget);
        let value = lowering.evaluate(&formula.expr)?;
        Ok((value, lowering.fault()))
    }

    /// Where `branch` is legal and leads to the label `value`.
    pub fn leads_to(&mut self, labels: Labels, branch: &Branch, value: &Term) -> Result<Formula, Stop> {
        let (vars, has_label) = self.add_up_to(labels, &Vec::from_iter(&branch.after), value)?;
        let has_label = self.compiler.logic.exists(&vars, has_label);
        Ok(self.compiler.logic.all([branch.legal, has_label]))
    }

    /// Where the label of some `parts` is `value`, given new variables for those of all but the first. It is the exclusive or
    /// of theirs, which is right for Grundy values alone.
    pub(super) fn add_up_to(
        &mut self,
        labels: Labels,
        parts: &[&Place],
        value: &Term,
    ) -> Result<(Vec<Var>, Formula), Stop> {
        let (mut vars, mut conditions, mut rest) = (Vec::new(), Vec::new(), value.clone());
        for part in &parts[1..] {
            let own = self.compiler.logic.fresh();
            conditions.push(self.is(labels, part, &own.into())?);
            rest = self.compiler.logic.bitwise(Bitwise::Xor, &rest, &own.into());
            vars.push(own);
        }
        conditions.push(self.is(labels, parts[0], &rest)?);
        Ok((vars, self.compiler.logic.all(conditions)))
    }

    /// Where some move meets the condition that `meets` gives for its branch.
    pub(super) fn some_move_that(
        &mut self,
        side: &Side,
        mut meets: impl FnMut(&mut Self, &Branch) -> Result<Formula, Stop>,
    ) -> Result<Formula, Stop> {
        let mut cases = Vec::new();
        for branch in &side.expansion.branches {
            let condition = meets(self, branch)?;
            cases.push(self.compiler.logic.exists(&branch.vars, condition));
        }
        let by_some_branch = self.compiler.logic.any(cases);
        Ok(self.compiler.logic.all([side.expansion.live, by_some_branch]))
    }

    /// Where some move leads to the label `value`.
    pub fn some_move(&mut self, labels: Labels, side: &Side, value: &Term) -> Result<Formula, Stop> {
        self.some_move_that(side, |checker, branch| checker.leads_to(labels, branch, value))
    }

    /// Where `branch` is legal and gets `outcome` for the player who makes it.
    pub(super) fn gets(&mut self, labels: Labels, branch: &Branch, outcome: Outcome) -> Result<Formula, Stop> {
        self.leads_to(labels, branch, &output_for(if branch.again { outcome } else { outcome.flipped() }))
    }

    /// Where the mover gets `outcome`, by an ending or by a move to a position so labelled.
    pub fn can_get(&mut self, labels: Labels, side: &Side, outcome: Outcome) -> Result<Formula, Stop> {
        let by_a_move = self.some_move_that(side, |checker, branch| checker.gets(labels, branch, outcome))?;
        Ok(self.compiler.logic.any([by_a_move, side.has_ended(outcome)]))
    }

    /// A position at which all of `parts` may hold.
    pub fn example(&mut self, mover: Player, parts: &[Formula]) -> Result<Option<Example>, Stop> {
        let anchored = self.compiler.logic.anchored();
        let all = self.compiler.logic.all(parts.iter().copied().chain([anchored]));
        let Some(found) = self.compiler.example(all)? else { return Ok(None) };
        // A coordinate that the formula does not read may be anything.
        let coordinate = |var: &Var| found.get(&var.track()).cloned().unwrap_or_default();
        let mut example: Example = self.state_vars().iter().map(coordinate).collect();
        example.push((mover as u8).into());
        Ok(Some(example))
    }

    /// The first example of the failures that `failures_of` lists for some side. They are compiled one by one, since the
    /// automaton of their union would be a product of them all.
    pub(super) fn first_failure(
        &mut self,
        mut failures_of: impl FnMut(&mut Self, &Side) -> Result<Vec<Failure>, Stop>,
    ) -> Result<Option<Example>, Stop> {
        for side in self.sides.clone() {
            for failure in failures_of(self, &side)? {
                if let Some(example) = self.example(side.place.mover, &failure)? {
                    return Ok(Some(example));
                }
            }
        }
        Ok(None)
    }
}
