//! Holds the formulas against the interpreter, which defines what the rules mean.
//!
//! Every other condition of a theorem is about the rules as formulas, so a slip in lowering them would prove something
//! of another game. Both readings are evaluated at seeded positions, and any difference stops the check. This is a
//! test and no proof; it costs an expansion by the interpreter for each position.

use num_bigint::BigUint;
use winward_automata::Stop;
use winward_automata::logic::Formula;
use winward_core::{Budget, Player};
use winward_lang::{Error, Interpreter, Position, Value};
use winward_structure::symbolic::{Family, FormulaAudit, Sym, Unfollowed};

use super::checker::Checker;

/// What the formulas say of the starts of a family with one player to move.
struct LoweredStart {
    /// The state, and then the value of each stated formula.
    values: Vec<Sym>,
    /// Where the start is valid and none of those is an error.
    applies: Formula,
}

impl Checker<'_> {
    /// Fails if the rules as formulas, or `formulas` at the starts of `family`, differ from the interpreter's. The
    /// rules must have been shown to have no fault. Returns how many answers about play were compared.
    pub fn audit(&mut self, family: &Family, formulas: &[winward_lang::Formula]) -> Result<usize, Stop> {
        self.audit_formulas(family, formulas)?;
        self.audit_formulas(&Family { condition: None, ..family.clone() }, family.condition.as_slice())?;
        let sides = self.sides.clone();
        let sides: Vec<_> = sides.iter().map(|side| (side.valid, &side.expansion)).collect();
        self.with_audit(|audit, budget| audit.audit_play(&sides, budget))
    }

    /// The same for `formulas` alone.
    pub(super) fn audit_formulas(&mut self, family: &Family, formulas: &[winward_lang::Formula]) -> Result<(), Stop> {
        let mut expressions: Vec<_> = formulas.iter().map(|formula| &formula.expr).collect();
        expressions.extend(self.instance.rules().states.iter().map(|state| &state.start));
        for &mover in family.movers.iter().filter(|_| !formulas.is_empty()) {
            let LoweredStart { values, applies } = self.lowered_start(family, mover, formulas)?;
            let interpret = |judge: &Interpreter<'_>, general: &Position| {
                interpreted_start(judge, family, Position { mover, ..general.clone() }, formulas)
            };
            self.with_audit(|audit, budget| audit.audit_values(&values, applies, &expressions, interpret, budget))?;
        }
        Ok(())
    }

    fn with_audit<T>(&mut self, work: impl FnOnce(&mut FormulaAudit<'_>, &Budget) -> T) -> T {
        let Self { instance, compiler, coordinates, vars, budget, .. } = self;
        let point_of = |position: &Position| {
            let numbers = coordinates.of(position).into_iter().map(BigUint::from);
            vars.iter().copied().zip(numbers).collect()
        };
        work(&mut FormulaAudit { instance, compiler, point_of: &point_of }, budget)
    }

    fn lowered_start(
        &mut self,
        family: &Family,
        mover: Player,
        formulas: &[winward_lang::Formula],
    ) -> Result<LoweredStart, Stop> {
        let (place, valid, fault) = self.member(family, mover)?;
        let mut values = place.state.clone();
        let mut conditions = vec![valid, !fault];
        for formula in formulas {
            let (value, fault) = self.evaluate(formula, &place)?;
            values.push(value);
            conditions.push(!fault);
        }
        Ok(LoweredStart { values, applies: self.compiler.logic.all(conditions) })
    }
}

/// The interpreter's answer for [`LoweredStart::values`], at the start that has the free values of `general`.
fn interpreted_start(
    judge: &Interpreter<'_>,
    family: &Family,
    general: Position,
    formulas: &[winward_lang::Formula],
) -> Result<Vec<Value>, Error> {
    let variables = general.state.len();
    let start = match family.follow(judge, general) {
        Ok(start) => start,
        Err(Unfollowed::Rules(error)) => return Err(error),
        // The formulas give every start one shape, so any answer that differs from theirs will do.
        Err(Unfollowed::OtherShape(_)) => return Ok(vec![Vec::<Value>::new().into(); variables]),
    };
    let mut values = start.state.to_vec();
    for formula in formulas {
        values.push(judge.evaluate(formula, &start)?);
    }
    Ok(values)
}
