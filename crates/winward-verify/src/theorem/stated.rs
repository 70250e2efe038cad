//! Compares the formulas that a theorem states with its labels.
//!
//! The labels cover every position of one shape. A statement may be about fewer: a *family*, in which some start values
//! are free and the rules work out the others. A formula is right if the set of members at which it differs from the
//! labels, or is an error, is empty.

use winward_automata::Stop;
use winward_automata::logic::Formula;
use winward_core::{Outcome, Player};
use winward_structure::symbolic::{Family, Lowering, Place, Sym};

use super::checker::{Checker, Example, output_for};
use super::labels::Labels;

impl Checker<'_> {
    /// The position of `family` with `mover` to move; where it is valid; and where working it out is an error.
    pub fn member(&mut self, family: &Family, mover: Player) -> Result<(Place, Formula, Formula), Stop> {
        let logic = &mut self.compiler.logic;
        let general = &self.sides[0].place.state;
        let (state, fault) = family.state(self.instance, logic, general, &self.budget)?;
        let place = Place { state, mover };
        let valid = Lowering::new(self.instance, logic, place.clone(), &self.budget).valid()?;
        let valid = logic.all([self.proper, valid]);
        let fault = logic.all([self.proper, fault]);
        let Some(condition) = &family.condition else { return Ok((place, valid, fault)) };
        let (Sym::Bool(is_kept), in_condition) = self.evaluate(condition, &place)? else {
            return Err(Stop::Misread("a condition has the wrong type".into()));
        };
        let logic = &mut self.compiler.logic;
        let in_condition = logic.all([valid, in_condition]);
        Ok((place, logic.all([valid, is_kept]), logic.any([fault, in_condition])))
    }

    /// Whether `family` is sure to have no position.
    pub fn is_empty(&mut self, family: &Family) -> Result<bool, Stop> {
        for &mover in &family.movers {
            let (_, valid, fault) = self.member(family, mover)?;
            let may_be_one = self.compiler.logic.any([valid, fault]);
            if self.example(mover, &[may_be_one])?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails unless every start of `family` is sure to have the shape of the positions that the labels are about.
    pub fn has_one_shape(&mut self, family: &Family) -> Result<(), Stop> {
        if self.member(family, Player::First).is_ok() {
            return Ok(());
        }
        // A single number has no shape, so how it is worked out need not be expressible.
        let mut wider = Family { condition: None, ..family.clone() };
        for (is_free, state) in wider.free.iter_mut().zip(&self.instance.rules().states) {
            *is_free |= state.ty.depth == 0;
        }
        self.member(&wider, Player::First).map(drop)
    }

    /// Where `formula` is wrong or in error, at the positions of `family` with `mover` to move. It says where the label
    /// is `outcome`, or else what the label is.
    pub fn misstatement(
        &mut self,
        labels: Labels,
        family: &Family,
        mover: Player,
        outcome: Option<Outcome>,
        formula: &winward_lang::Formula,
    ) -> Result<Formula, Stop> {
        let (place, valid, fault_in_start) = self.member(family, mover)?;
        let (value, fault_in_formula) = self.evaluate(formula, &place)?;
        let (is_right, fault_in_label) = match (value, outcome) {
            (Sym::Bool(holds), Some(outcome)) => {
                let (has_outcome, fault) = self.is_unless_fault(labels, &place, &output_for(outcome))?;
                (self.compiler.logic.iff(holds, has_outcome), fault)
            }
            (Sym::Num(value), None) => self.is_unless_fault(labels, &place, &value)?,
            _ => (Formula::FALSE, Formula::FALSE),
        };
        let logic = &mut self.compiler.logic;
        let is_wrong = logic.any([fault_in_formula, fault_in_label, !is_right]);
        let is_valid_and_wrong = logic.all([valid, is_wrong]);
        Ok(logic.any([fault_in_start, is_valid_and_wrong]))
    }

    /// A position of `family` at which `formula` is wrong. Only the free coordinates of the example mean anything.
    pub fn misstated(
        &mut self,
        labels: Labels,
        family: &Family,
        outcome: Option<Outcome>,
        formula: &winward_lang::Formula,
    ) -> Result<Option<Example>, Stop> {
        for &mover in &family.movers {
            let wrong = self.misstatement(labels, family, mover, outcome, formula)?;
            if let Some(example) = self.example(mover, &[wrong])? {
                return Ok(Some(example));
            }
        }
        Ok(None)
    }
}
