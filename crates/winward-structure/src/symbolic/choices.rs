//! Passes between the moves of a [`Branch`] and the values of its variables.
//!
//! A variable stands for how far a choice lies above the first in its list, so dictionary order on the variables is
//! the order of the moves; unless the rules were lowered [in any order](super::Lowering::in_any_order).

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use winward_automata::logic::{Compiler, Formula, Point, Term, Var};
use winward_automata::{Stop, Track};

use super::{Branch, Sym, Wide, WideMove};

impl Branch {
    /// The move that `point` stands for, if that can be told.
    pub fn move_at(&self, compiler: &mut Compiler, point: &mut Point) -> Option<WideMove> {
        let choices = self.choices.iter().map(|choice| Wide::of(&choice.at(compiler, point)?));
        Some(WideMove { rule: self.rule, choices: choices.collect::<Option<_>>()? })
    }

    /// `position`, with the values of the variables that stand for `chosen`. The inner option is empty if this branch
    /// has no such move, and the outer one if that cannot be told. Whether the move is legal is not asked.
    pub(super) fn point_for(
        &self,
        chosen: &WideMove,
        compiler: &mut Compiler,
        position: &Point,
    ) -> Option<Option<Point>> {
        let mut point = position.clone();
        let wanted = chosen.choices.iter().flat_map(Wide::leaves);
        for (leaf, wanted) in self.choices.iter().flat_map(Sym::leaves).zip(wanted) {
            let Sym::Num(term) = leaf else { continue };
            for &var in &self.vars {
                let factor = term.factor(var);
                if factor.magnitude().to_u8() == Some(1) && !point.has(var) {
                    let end = compiler.value_at(&(term - Term::from(var).times(&factor)), &mut point)?;
                    let Some(distance) = ((&wanted - end) * factor).to_biguint() else { return Some(None) };
                    point.set(var, distance);
                }
            }
        }
        Some((self.move_at(compiler, &mut point)? == *chosen).then_some(point))
    }

    /// The first values of the variables, after `last`, for which `condition` surely holds where the other variables
    /// are as in `fixed`. The time is linear in the digits of those.
    pub fn next_values(
        &self,
        condition: Formula,
        last: Option<&[BigUint]>,
        fixed: &BTreeMap<Track, BigUint>,
        compiler: &mut Compiler,
    ) -> Result<Option<Vec<BigUint>>, Stop> {
        let is_later = last.map_or(Formula::TRUE, |last| comes_after(&self.vars, last, compiler));
        let condition = compiler.logic.all([condition, is_later]);
        let set = compiler.surely(condition)?;
        let mut fixed = fixed.clone();
        let mut values = Vec::new();
        for var in &self.vars {
            let Some(least) = compiler.space().least(&set, var.track(), &fixed)? else { return Ok(None) };
            fixed.insert(var.track(), least.clone());
            values.push(least);
        }
        let holds = compiler.space().run(&set, |track| fixed.get(&track).cloned().unwrap_or_default()) == 1;
        Ok(holds.then_some(values))
    }
}

/// Where `vars` come after `values` in dictionary order.
fn comes_after(vars: &[Var], values: &[BigUint], compiler: &mut Compiler) -> Formula {
    let logic = &mut compiler.logic;
    let mut rest_is_later = Formula::FALSE;
    for (&var, value) in vars.iter().zip(values).rev() {
        let value = Term::from(BigInt::from(value.clone()));
        let is_greater = logic.less(&value, var);
        let is_equal = logic.equal(&value, var);
        let rest_decides = logic.all([is_equal, rest_is_later]);
        rest_is_later = logic.any([is_greater, rest_decides]);
    }
    rest_is_later
}
