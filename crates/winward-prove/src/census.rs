//! Counts and sums over the starts in some ranges, as the words that an automaton accepts.

use num_bigint::{BigInt, BigUint};
use winward_automata::logic::{Formula, Var};
use winward_automata::{Stop, Track};
use winward_core::{Label, Measure, Outcome, Player};
use winward_structure::symbolic::{Family, Place, Sym};
use winward_verify::theorem::{Checker, Labels};

/// A term of a sum has at most this many bits.
const TERM_BITS: u32 = 256;

/// Some starts of a game, with a theorem that labels them.
pub struct Census<'a, 'game> {
    checker: &'a mut Checker<'game>,
    labels: Labels,
    measure: Measure,
    place: Place,
    /// For each state variable, whether it is free.
    free: Vec<bool>,
    is_a_start: Formula,
    /// Where making the start is an error.
    fault: Formula,
}

impl<'a, 'game> Census<'a, 'game> {
    /// All valid starts of `family`.
    pub(crate) fn new(
        checker: &'a mut Checker<'game>,
        labels: Labels,
        measure: Measure,
        family: &Family,
        mover: Player,
    ) -> Result<Self, Stop> {
        let (place, is_a_start, fault) = checker.member(family, mover)?;
        Ok(Self { checker, labels, measure, place, free: family.free.clone(), is_a_start, fault })
    }

    /// Those whose free numbers lie in `ranges`, and that meet `condition`.
    pub(crate) fn within(
        mut self,
        ranges: &[(i64, i64)],
        condition: Option<&winward_lang::Formula>,
    ) -> Result<Self, Stop> {
        let logic = &mut self.checker.compiler.logic;
        let mut bounds = vec![self.is_a_start];
        let free_values = self.place.state.iter().zip(&self.free).filter(|(_, free)| **free);
        for (leaf, &(first, last)) in free_values.flat_map(|(value, _)| value.leaves()).zip(ranges) {
            match leaf {
                Sym::Num(number) => bounds.extend([logic.at_most(first, number), logic.at_most(number, last)]),
                Sym::Bool(holds) => bounds.push(if first == 1 { *holds } else { !*holds }),
                _ => {}
            }
        }
        self.is_a_start = logic.all(bounds);
        self.rule_out(self.fault, self.is_a_start)?;
        if let Some(condition) = condition
            && let Sym::Bool(holds) = self.evaluate(condition, self.is_a_start)?
        {
            self.is_a_start = self.checker.compiler.logic.all([self.is_a_start, holds]);
        }
        Ok(self)
    }

    fn rule_out(&mut self, fault: Formula, among: Formula) -> Result<(), Stop> {
        match self.checker.example(self.place.mover, &[among, fault])? {
            Some(_) => Err(Stop::Inexpressible("some start, its condition or its term may be an error".into())),
            None => Ok(()),
        }
    }

    /// The value of `formula`, which must be no error `among` those starts.
    fn evaluate(&mut self, formula: &winward_lang::Formula, among: Formula) -> Result<Sym, Stop> {
        let (value, fault) = self.checker.evaluate(formula, &self.place)?;
        self.rule_out(fault, among).map(|()| value)
    }

    fn has_label(&mut self, label: Label) -> Result<Formula, Stop> {
        self.checker.is(self.labels, &self.place, &label.output().into())
    }

    /// The starts with this outcome, or all of them.
    fn with_outcome(&mut self, outcome: Option<Outcome>) -> Result<Formula, Stop> {
        let has_it = match (self.measure, outcome) {
            (_, None) => Formula::TRUE,
            (Measure::Outcome, Some(outcome)) => self.has_label(Label::Outcome(outcome))?,
            (Measure::Grundy, Some(Outcome::Lose)) => self.has_label(Label::Grundy(0))?,
            (Measure::Grundy, Some(Outcome::Win)) => !self.has_label(Label::Grundy(0))?,
            (Measure::Grundy, Some(Outcome::Draw)) => Formula::FALSE,
        };
        Ok(self.checker.compiler.logic.all([self.is_a_start, has_it]))
    }

    /// How many `starts` there are; and the sum over them of `weight`, a variable that each start determines.
    fn tally(&mut self, starts: Formula, weight: Option<Var>) -> Result<(BigUint, BigUint), Stop> {
        // The coordinates that are not free follow from those that are, so they add nothing to a count.
        let coordinates = self.checker.vars.iter().zip(&self.checker.coordinates.owners);
        let (free, following): (Vec<_>, Vec<_>) = coordinates.partition(|(_, owner)| self.free[**owner]);
        let tracks: Vec<Track> = free.into_iter().map(|(var, _)| *var).chain(weight).map(Var::track).collect();
        let following: Vec<Var> = following.into_iter().map(|(var, _)| *var).collect();
        let compiler = &mut self.checker.compiler;
        let starts = compiler.logic.exists(&following, starts);
        let set = compiler.exactly(starts)?;
        let largest = BigUint::from(1u8) << if weight.is_some() { TERM_BITS } else { u64::BITS };
        compiler.space().count_and_sum(&set, &tracks, weight.map(Var::track), &largest)
    }

    /// How many have this outcome.
    pub fn count(&mut self, outcome: Outcome) -> Result<BigUint, Stop> {
        let starts = self.with_outcome(Some(outcome))?;
        Ok(self.tally(starts, None)?.0)
    }

    /// How many have each Grundy value, from 0 to the greatest, which must be below `most`. The theorem is about those.
    pub fn grundy_counts(&mut self, most: u64) -> Result<Vec<BigUint>, Stop> {
        let mut uncounted = self.tally(self.is_a_start, None)?.0;
        let mut counts = Vec::new();
        for value in 0..most {
            if uncounted == BigUint::ZERO {
                return Ok(counts);
            }
            let has_it = self.has_label(Label::Grundy(value))?;
            let starts = self.checker.compiler.logic.all([self.is_a_start, has_it]);
            counts.push(self.tally(starts, None)?.0);
            uncounted -= &counts[counts.len() - 1];
        }
        Err(Stop::Inexpressible(format!("it counts only the Grundy values below {most}")))
    }

    /// The sum of `term` over those with this outcome, or over all.
    pub fn sum(&mut self, term: &winward_lang::Formula, outcome: Option<Outcome>) -> Result<BigInt, Stop> {
        let starts = self.with_outcome(outcome)?;
        let Sym::Num(value) = self.evaluate(term, starts)? else { return Err(Stop::TooLarge) };
        let mut unsummed = self.tally(starts, None)?.0;
        let mut sum = BigInt::ZERO;
        // Automata read natural numbers, so the terms from 0 up and those below it are added up apart.
        for (sign, least) in [(1, 0), (-1, 1)] {
            let logic = &mut self.checker.compiler.logic;
            let magnitude = logic.fresh();
            let parts = [starts, logic.equal(magnitude, value.times(&sign.into())), logic.at_most(least, magnitude)];
            let signed = logic.all(parts);
            let (count, total) = self.tally(signed, Some(magnitude))?;
            unsummed -= count;
            sum += BigInt::from(total) * sign;
        }
        if unsummed == BigUint::ZERO { Ok(sum) } else { Err(Stop::TooLarge) }
    }
}
