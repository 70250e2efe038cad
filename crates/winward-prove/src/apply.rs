//! Uses a theorem: for numbers of any length, and to count over ranges of any size.
//!
//! Every question is put to automata for the general position, which then read the digits of the position that is
//! asked about. So the time is linear in those digits, where building automata for the numbers themselves is not.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use winward_automata::logic::{Point, Term, Var};
use winward_automata::{Space, Stop, Track};
use winward_core::{Budget, Label, Measure, Outcome, Player};
use winward_lang::{Domain, Instance};
use winward_structure::symbolic::{Branch, Family, Wide, WideMove, WidePosition};
use winward_verify::Rejection;
use winward_verify::theorem::{Checker, Labels, ParsedLabels, STEPS, Theorem};

use crate::census::Census;

/// A theorem, ready to answer.
pub struct Applied<'a> {
    checker: Checker<'a>,
    labels: Labels,
    /// What gives the labels, where no automaton does.
    formulas: Option<ParsedLabels>,
    measure: Measure,
    /// Stands for the Grundy value that a move aims at, since automata for a long constant have a state for each digit.
    aimed_value: Var,
}

/// What a move is to achieve.
#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    /// This outcome for the player who makes it. With Grundy values, that must be a win.
    Outcome(Outcome),
    /// A position with this Grundy value. The theorem must be about those.
    Grundy(&'a BigUint),
}

impl<'a> Applied<'a> {
    /// `theorem` must have been proved for `instance`.
    pub fn new(instance: &'a Instance, theorem: &Theorem, budget: &Budget) -> Result<Self, Stop> {
        let mut checker =
            Checker::with_moves_in_order(instance, Space::new(theorem.numeration, budget, STEPS), theorem.precision)?;
        let (labels, formulas) = theorem.labels(&mut checker).map_err(|rejection| match rejection {
            Rejection::Limit(limit) => limit.into(),
            other => Stop::Inexpressible(other.to_string()),
        })?;
        Ok(Self {
            aimed_value: checker.compiler.logic.fresh(),
            checker,
            labels,
            formulas,
            measure: theorem.states.measure,
        })
    }

    /// The number on each track at `position`: one for each coordinate of the state, and then the turn.
    fn coordinates(&self, position: &WidePosition) -> Vec<BigUint> {
        let mut coordinates = Vec::new();
        for (value, domain) in position.state.iter().zip(self.checker.instance.domains()) {
            for number in value.leaves() {
                let above_least = number - domain.least().unwrap_or(0);
                coordinates.push(above_least.to_biguint().unwrap_or_default());
                if *domain == Domain::Int {
                    coordinates.push((-above_least).to_biguint().unwrap_or_default());
                }
            }
        }
        coordinates.push((position.mover as u8).into());
        coordinates
    }

    /// The theorem's label for a valid position, as [`Label::output`] numbers it.
    fn output(&mut self, position: &WidePosition) -> Result<BigUint, Stop> {
        if let Labels::Outputs(relation) = self.labels {
            let coordinates = self.coordinates(position);
            let compiler = &self.checker.compiler;
            let automaton = compiler.logic.automaton(relation);
            let output = compiler.space().run(automaton, |track| coordinates[track as usize].clone());
            return BigUint::try_from(output).map_err(|_| Stop::TooLarge);
        }
        let mut values = Vec::new();
        for formula in self.formulas.clone().map_or_else(Vec::new, ParsedLabels::into_vec) {
            let (value, _) = self.checker.evaluate(&formula, &position.to_place())?;
            values.push(value.at(&mut self.checker.compiler, &mut Point::default()).as_ref().and_then(Wide::of));
        }
        let outcome = match &values[..] {
            [Some(Wide::Int(value))] => return value.to_biguint().ok_or(Stop::TooLarge),
            [Some(Wide::Bool(true)), _] => Outcome::Lose,
            [Some(_), Some(Wide::Bool(is_drawn))] if *is_drawn => Outcome::Draw,
            [Some(_), Some(_)] => Outcome::Win,
            _ => return Err(Stop::TooLarge),
        };
        Ok((Label::Outcome(outcome).output() as u8).into())
    }

    /// Who wins a valid position.
    pub fn outcome(&mut self, position: &WidePosition) -> Result<Outcome, Stop> {
        let output = self.output(position)?;
        match self.measure {
            Measure::Grundy => Ok(if output.is_zero() { Outcome::Lose } else { Outcome::Win }),
            Measure::Outcome => {
                output.to_i64().and_then(|output| self.measure.label(output)).map(Label::outcome).ok_or(Stop::TooLarge)
            }
        }
    }

    /// The Grundy value of a valid position, if the theorem is about those.
    pub fn grundy(&mut self, position: &WidePosition) -> Result<BigUint, Stop> {
        match self.measure {
            Measure::Grundy => self.output(position),
            Measure::Outcome => Err(Stop::Inexpressible("the theorem is about outcomes alone".into())),
        }
    }

    /// Up to `most` moves that achieve `aim`, rule by rule, and whether there are surely no others.
    pub fn moves(&mut self, position: &WidePosition, aim: Aim<'_>, most: usize) -> Result<(Vec<WideMove>, bool), Stop> {
        let sides = &self.checker.sides;
        let side = sides[position.mover as usize % sides.len()].clone();
        let coordinates = self.coordinates(position);
        let mut fixed: BTreeMap<Track, BigUint> = (0..).zip(coordinates.iter().cloned()).collect();
        let mut point: Point = self.checker.vars.iter().copied().zip(coordinates).collect();
        for var in self.checker.compiler.logic.anchor_vars() {
            let value = self.checker.compiler.value_at(&var.into(), &mut point).and_then(|value| value.to_biguint());
            fixed.insert(var.track(), value.ok_or(Stop::TooLarge)?);
        }
        if let Aim::Grundy(value) = aim {
            fixed.insert(self.aimed_value.track(), value.clone());
        }
        if !self.checker.compiler.truth_at(side.expansion.live, &mut point.clone()).ok_or(Stop::TooLarge)? {
            return Ok((Vec::new(), true));
        }

        let mut moves = Vec::new();
        for branch in &side.expansion.branches {
            let achieves = self.checker.leads_to(self.labels, branch, &self.output_after(branch, aim))?;
            let compiler = &mut self.checker.compiler;
            let mut last = None;
            while let Some(values) = branch.next_values(achieves, last.as_deref(), &fixed, compiler)? {
                let mut point = point.clone();
                for (&var, value) in branch.vars.iter().zip(&values) {
                    point.set(var, value.clone());
                }
                let chosen = branch.move_at(compiler, &mut point).ok_or(Stop::TooLarge)?;
                if !moves.contains(&chosen) {
                    moves.push(chosen);
                }
                if moves.len() == most {
                    return Ok((moves, false));
                }
                last = Some(values);
            }
        }
        Ok((moves, !self.checker.compiler.has_approximated()))
    }

    /// The label that a move of `branch` must leave to achieve `aim`.
    fn output_after(&self, branch: &Branch, aim: Aim<'_>) -> Term {
        match (aim, self.measure) {
            (Aim::Grundy(_), _) => self.aimed_value.into(),
            (Aim::Outcome(_), Measure::Grundy) => Label::Grundy(0).output().into(),
            (Aim::Outcome(outcome), Measure::Outcome) => {
                Label::Outcome(if branch.again { outcome } else { outcome.flipped() }).output().into()
            }
        }
    }

    /// The valid starts of `family` that meet `condition`. `ranges` bounds each number of the free variables.
    pub fn census(
        &mut self,
        family: &Family,
        mover: Player,
        ranges: &[(i64, i64)],
        condition: Option<&winward_lang::Formula>,
    ) -> Result<Census<'_, 'a>, Stop> {
        if let Labels::Stated(_) = self.labels {
            return Err(Stop::Inexpressible("no automaton has the theorem's labels".into()));
        }
        Census::new(&mut self.checker, self.labels, self.measure, family, mover)?.within(ranges, condition)
    }
}
