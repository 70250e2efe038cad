//! Holds the rules as formulas against the interpreter.
//!
//! What is tried is the very formulas that a proof uses, for the general position, with values for their variables.

use fastrand::Rng;
use num_bigint::BigUint;
use winward_automata::Stop;
use winward_automata::logic::{Compiler, Formula, Point};
use winward_core::{Budget, Outcome};
use winward_lang::tree::Expr;
use winward_lang::{Error, Instance, Interpreter, Move, Position, Successor, Value};

use super::{Branch, Expansion, Place, Sym};
use crate::audit::{Reading, Samples, audit, difference, judge};

const NAME: &str = "rules as formulas";
const MOST_BRANCHES_ASKED: usize = 8;
/// The positions at which an expression is tried.
const POSITIONS: usize = 48;

/// The formulas of one game, and what their variables are at each position.
pub struct FormulaAudit<'a> {
    /// The game.
    pub instance: &'a Instance,
    /// Holds the formulas.
    pub compiler: &'a mut Compiler,
    /// The values of the variables at a position.
    pub point_of: &'a dyn Fn(&Position) -> Point,
}

fn as_stop(error: Error) -> Stop {
    match error {
        Error::Limit(limit) => limit.into(),
        Error::Invalid(report) => Stop::Misread(report.to_string()),
    }
}

impl FormulaAudit<'_> {
    /// Fails if the formulas for play differ from the interpreter. `sides` has, for each player whose turn can be told
    /// apart, where the position is valid and what can happen there. They must have been shown to have no fault. Returns
    /// how many answers were compared.
    pub fn audit_play(&mut self, sides: &[(Formula, &Expansion)], budget: &Budget) -> Result<usize, Stop> {
        let mut played =
            Played { compiler: self.compiler, point_of: self.point_of, sides, side: 0, point: Point::default() };
        audit(self.instance, &mut played, budget).map_err(as_stop)
    }

    /// Fails if `values` are not what `interpret` gives, somewhere where `applies` holds. The numbers in `expressions`
    /// guide the choice of positions.
    pub fn audit_values(
        &mut self,
        values: &[Sym],
        applies: Formula,
        expressions: &[&Expr],
        interpret: impl Fn(&Interpreter<'_>, &Position) -> Result<Vec<Value>, Error>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut samples = Samples::new(self.instance, expressions);
        let mut positions = samples.at_landmarks();
        positions.extend((0..POSITIONS).map(|_| samples.position()));
        for position in positions {
            let mut point = (self.point_of)(&position);
            if !samples.lies_in_domains(&position) || self.compiler.truth_at(applies, &mut point) != Some(true) {
                continue;
            }
            let theirs = judge(self.instance, budget, |judge| interpret(judge, &position)).map_err(as_stop)?;
            for (ours, theirs) in values.iter().zip(theirs.into_iter().flatten()) {
                if ours.value_at(self.compiler, &mut point).is_some_and(|ours| ours != theirs) {
                    return Err(as_stop(difference(self.instance, NAME, &position, "the value of a formula")));
                }
            }
        }
        Ok(())
    }
}

impl Sym {
    /// The same value with constants for its terms and formulas, if it is spelt out and they can be told at `point`.
    pub fn at(&self, compiler: &mut Compiler, point: &mut Point) -> Option<Self> {
        Some(match self {
            Self::Num(term) => Self::Num(compiler.value_at(term, point)?.into()),
            Self::Bool(formula) => Self::Bool(compiler.truth_at(*formula, point)?.into()),
            Self::List(entries) => {
                Self::List(entries.iter().map(|entry| entry.at(compiler, point)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn value_at(&self, compiler: &mut Compiler, point: &mut Point) -> Option<Value> {
        self.at(compiler, point)?.constant()
    }
}

/// The formulas as a [`Reading`] of the rules.
struct Played<'a> {
    compiler: &'a mut Compiler,
    point_of: &'a dyn Fn(&Position) -> Point,
    sides: &'a [(Formula, &'a Expansion)],
    side: usize,
    point: Point,
}

impl Played<'_> {
    fn suggestion(&mut self, branch: &Branch, rng: &mut Rng) -> Option<Move> {
        let mut point = self.point.clone();
        for &var in &branch.vars {
            let bits = [0, 2, 4, 62][rng.usize(..4)];
            point.set(var, BigUint::from(rng.u64(..1 << bits)));
        }
        let choices = branch.choices.iter().map(|choice| choice.value_at(self.compiler, &mut point));
        Some(Move { rule: branch.rule, choices: choices.collect::<Option<_>>()? })
    }
}

impl Reading for Played<'_> {
    const NAME: &'static str = NAME;

    fn go_to(&mut self, position: &Position) {
        self.side = position.mover as usize % self.sides.len();
        self.point = (self.point_of)(position);
    }

    fn is_valid(&mut self) -> Option<bool> {
        self.compiler.truth_at(self.sides[self.side].0, &mut self.point)
    }

    fn ending(&mut self, _is_stuck: bool) -> Option<Option<Outcome>> {
        let expansion = self.sides[self.side].1;
        for outcome in [Outcome::Lose, Outcome::Draw, Outcome::Win] {
            if self.compiler.truth_at(expansion.ended[outcome as usize], &mut self.point)? {
                return Some(Some(outcome));
            }
        }
        Some(None)
    }

    fn suggest_moves(&mut self, rng: &mut Rng) -> Vec<Move> {
        let branches = rng.choose_multiple(&self.sides[self.side].1.branches, MOST_BRANCHES_ASKED);
        branches.into_iter().filter_map(|branch| self.suggestion(branch, rng)).collect()
    }

    fn play(&mut self, chosen: &Move, before: &Position) -> Option<Option<Successor>> {
        for branch in self.sides[self.side].1.branches.iter().filter(|branch| branch.rule == chosen.rule) {
            let Some(mut point) = branch.point_for(&chosen.into(), self.compiler, &self.point)? else { continue };
            if !self.compiler.truth_at(branch.legal, &mut point)? {
                continue;
            }
            let mover = if branch.again { before.mover } else { before.mover.other() };
            let part = |place: &Place| {
                let state = place.state.iter().map(|value| value.value_at(self.compiler, &mut point));
                Some(Position { state: state.collect::<Option<_>>()?, mover })
            };
            let mut parts: Vec<Position> = branch.after.iter().map(part).collect::<Option<_>>()?;
            let further_parts = parts.split_off(1);
            return Some(Some(Successor {
                chosen: chosen.clone(),
                position: parts.pop()?,
                further_parts,
                again: branch.again,
                gains: winward_core::Points::default(),
            }));
        }
        Some(None)
    }
}
