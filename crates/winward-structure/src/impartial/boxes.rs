//! Conditions on counters as boxes, and moves as a change of each counter within a box.

use std::iter::{once, successors};

use winward_core::Change;
use winward_lang::List;
use winward_lang::tree::{Builtin, Operator};

use crate::cells::{Numbering, cell_writes, with_cells_within};
use crate::normal::{Family, NormalForm};
use crate::term::{Builder, Evaluator, Inputs, Interval, Linear, Op, Term};

/// Counters and the constants that meet them stay below this, so that sums fit in 32 bits.
pub(super) const LARGE: i64 = 1 << 28;
const MOST_BOXES: usize = 16;
const MOST_CHANGES: usize = 1 << 23;
const STEPS_OF_A_VALUE: u64 = 1 << 10;

/// A box: the least and the greatest value of each counter.
pub type Bounds = Vec<(i32, i32)>;

pub(super) fn small(number: i64) -> Option<i32> {
    (number.unsigned_abs() < LARGE as u64).then_some(number as i32)
}

/// Reads terms about a position whose cells are counters.
pub(super) struct BoxReader<'a> {
    pub(super) form: &'a NormalForm,
    pub(super) builder: &'a Builder<'a>,
    pub(super) numbering: Numbering,
    evaluator: Evaluator<'a>,
}

impl<'a> BoxReader<'a> {
    pub(super) fn new(form: &'a NormalForm, builder: &'a Builder<'a>) -> Self {
        Self { form, builder, numbering: Numbering::new(form), evaluator: builder.evaluator() }
    }

    pub(super) fn on_cells(&self, term: &Term) -> Term {
        self.numbering.with_cells(self.builder, term)
    }

    fn within(&self, term: &Term, bounds: &Bounds) -> Term {
        with_cells_within(self.builder, term, |cell| Interval::between(bounds[cell].0.into(), bounds[cell].1.into()))
    }

    /// Boxes that together are the part of `bounds` where `condition` holds. They may overlap.
    pub(super) fn boxes(&mut self, condition: &Term, bounds: &Bounds) -> Option<Vec<Bounds>> {
        let builder = self.builder;
        let boxes = match (condition.op(), condition.arguments()) {
            _ if let Some(truth) = condition.as_number() => Vec::from_iter((truth != 0).then(|| bounds.clone())),
            (Op::All, conjuncts) => self.intersection(conjuncts, bounds)?,
            (Op::AtMostZero, [number]) => self.at_most_zero(number, bounds)?,
            (Op::IsZero, [number]) => {
                let negated = builder.linear(0, [(number.clone(), -1)]);
                let parts =
                    self.at_most_zero(number, bounds)?.into_iter().map(|part| self.at_most_zero(&negated, &part));
                parts.collect::<Option<Vec<_>>>()?.concat()
            }
            (Op::Not, [denied]) if let (Op::IsZero, [number]) = (denied.op(), denied.arguments()) => {
                let sides = [1, -1].map(|sign| self.at_most_zero(&builder.linear(1, [(number.clone(), sign)]), bounds));
                sides.into_iter().collect::<Option<Vec<_>>>()?.concat()
            }
            (Op::Not, [denied]) if *denied.op() == Op::All => {
                let cases = builder.disjuncts(condition).into_iter().map(|case| self.boxes(&case, bounds));
                cases.collect::<Option<Vec<_>>>()?.concat()
            }
            (Op::If, [test, then, otherwise]) => {
                let cases =
                    [builder.all([test.clone(), then.clone()]), builder.all([builder.not(test), otherwise.clone()])];
                cases.iter().map(|case| self.boxes(case, bounds)).collect::<Option<Vec<_>>>()?.concat()
            }
            _ => return None,
        };
        Some(boxes).filter(|boxes| boxes.len() <= MOST_BOXES)
    }

    /// A conjunct that is no box does no harm if the others leave nothing.
    fn intersection(&mut self, conjuncts: &[Term], bounds: &Bounds) -> Option<Vec<Bounds>> {
        let mut boxes = vec![bounds.clone()];
        let mut is_exact = true;
        for conjunct in conjuncts {
            match boxes.iter().map(|part| self.boxes(conjunct, part)).collect::<Option<Vec<_>>>() {
                Some(parts) => boxes = parts.concat(),
                None => is_exact = false,
            }
            (boxes.len() <= MOST_BOXES).then_some(())?;
        }
        (is_exact || boxes.is_empty()).then_some(boxes)
    }

    /// Where `number` is at most 0, if it is settled by the bounds or only rises, or only falls, with one counter.
    fn at_most_zero(&mut self, number: &Term, bounds: &Bounds) -> Option<Vec<Bounds>> {
        let ([cell], Some(rises)) = (&number.cells()[..], rises(number)) else {
            let interval = self.within(number, bounds).interval();
            return (interval.is_at_most(0) || interval.is_at_least(1))
                .then(|| Vec::from_iter(interval.is_at_most(0).then(|| bounds.clone())));
        };
        self.evaluator.cells.resize(bounds.len(), 0);
        let mut holds_at = |value: i32| {
            self.evaluator.cells[*cell] = value.into();
            self.evaluator.steps = STEPS_OF_A_VALUE;
            Some(self.evaluator.number(number)? <= 0)
        };
        let (least, most) = bounds[*cell];
        let (mut inside, mut outside) = if rises { (least, most + 1) } else { (most, least - 1) };
        if !holds_at(inside)? {
            return Some(Vec::new());
        }
        while inside.abs_diff(outside) > 1 {
            let middle = inside.midpoint(outside);
            *(if holds_at(middle)? { &mut inside } else { &mut outside }) = middle;
        }
        let mut narrowed = bounds.clone();
        narrowed[*cell] = if rises { (least, inside) } else { (inside, most) };
        Some(vec![narrowed])
    }

    /// Each move's change of each counter, at positions within `bounds` and but for `require`. Nothing if some move is
    /// an error there, gives another turn, or is not of that form.
    pub(super) fn moves(&mut self, bounds: &Bounds) -> Option<Vec<Vec<Change>>> {
        let mut moves = Vec::new();
        for family in &self.form.families {
            let family = Family { legal: family.legal_but_for_require(self.builder), ..family.clone() };
            self.evaluator.parameters.clear();
            self.choose(&family, bounds, &mut moves)?;
        }
        Some(moves)
    }

    /// Puts in each value of the first parameter that the evaluator does not hold yet.
    fn choose(&mut self, family: &Family, bounds: &Bounds, moves: &mut Vec<Vec<Change>>) -> Option<()> {
        let builder = self.builder;
        let index = self.evaluator.parameters.len();
        let Some(list) = family.parameters.get(index) else { return self.add_move(family, bounds, moves) };
        let list = self.on_cells(list);
        let candidates = match list.as_constant() {
            Some(list) => list.as_list()?.clone(),
            None => {
                let widest = list.as_range().map(|_| self.within(&list, bounds).interval())?;
                List::range(widest.least?, widest.most?)
            }
        };
        let precondition = family.precondition(builder);
        let candidates = sparse_choices(&precondition, index, &candidates).unwrap_or(candidates);
        let most = if precondition.is_true() { (MOST_CHANGES / bounds.len()) as u64 } else { LARGE as u64 };
        (candidates.len() <= most).then_some(())?;

        for (count, value) in candidates.iter().enumerate() {
            builder.within_budget_at(count as u64).then_some(())?;
            self.evaluator.parameters.truncate(index);
            self.evaluator.parameters.push(value.clone());
            self.evaluator.steps = STEPS_OF_A_VALUE;
            if self.evaluator.holds(&precondition) == Some(false) {
                continue;
            }
            let is_listed = match list.as_range().filter(|_| list.as_constant().is_none()) {
                Some((first, last)) => builder.between(&first, &Term::constant(value.clone()), &last),
                None => Term::truth(true),
            };
            let chosen = family.with_parameter(builder, index, value);
            for part in self.boxes(&is_listed, bounds)? {
                self.evaluator.parameters.truncate(index + 1);
                self.choose(&chosen, &part, moves)?;
            }
        }
        Some(())
    }

    fn add_move(&mut self, family: &Family, bounds: &Bounds, moves: &mut Vec<Vec<Change>>) -> Option<()> {
        let builder = self.builder;
        self.boxes(&self.on_cells(&family.fault), bounds)?.is_empty().then_some(())?;
        let parts = self.boxes(&self.on_cells(&family.legal), bounds)?;
        if parts.is_empty() {
            return Some(());
        }
        family.again.is_false().then_some(())?;
        let mut results: Vec<(usize, Term)> = Vec::new();
        for write in cell_writes(builder, &self.form.state, &family.after)? {
            let cell = self.numbering.cell_of(&write.cell)?;
            let earlier = results.iter().position(|(own, _)| *own == cell).map(|place| results.swap_remove(place).1);
            let result = builder.either(&write.guard, &write.value, &earlier.unwrap_or(write.cell));
            results.push((cell, result));
        }
        results.iter_mut().for_each(|(_, result)| *result = self.on_cells(result));
        parts.iter().try_for_each(|part| self.add_cases(&results, part, moves))
    }

    /// Adds a move for each branch of each `if` in `results`.
    fn add_cases(&mut self, results: &[(usize, Term)], bounds: &Bounds, moves: &mut Vec<Vec<Change>>) -> Option<()> {
        let builder = self.builder;
        if let Some(condition) = results.iter().find_map(|(_, result)| first_condition(result)) {
            for (truth, case) in [(true, condition.clone()), (false, builder.not(condition))] {
                let mut settle = |part: &Term| (part == condition).then(|| Term::truth(truth));
                let settled = |(cell, result): &(usize, Term)| (*cell, builder.rewrite(result, &|_| true, &mut settle));
                let results: Vec<_> = results.iter().map(settled).collect();
                self.boxes(&case, bounds)?.iter().try_for_each(|part| self.add_cases(&results, part, moves))?;
            }
            return Some(());
        }
        let unchanged = |&(low, high)| Change { low, high, shift: 0, floor: -LARGE as i32, ceiling: LARGE as i32 };
        let mut changes: Vec<Change> = bounds.iter().map(unchanged).collect();
        for (cell, result) in results {
            changes[*cell] = change(result, *cell, changes[*cell])?;
        }
        moves.push(changes);
        let bytes = moves.len() * (bounds.len() * size_of::<Change>() + size_of::<Vec<Change>>());
        (moves.len() * bounds.len() < MOST_CHANGES && 4 * bytes < builder.budget().memory_left()).then_some(())
    }
}

/// The numbers in `range` that can meet `condition`, if that asks the parameter at `index` to be a square, a power or a
/// Fibonacci number. Those are so few that listing them beats testing each number.
fn sparse_choices(condition: &Term, index: usize, range: &List) -> Option<List> {
    let (first, last) = range.as_range().filter(|&(first, last)| first >= 0 && last < LARGE)?;
    let is_chosen = |term: &Term| matches!(term.op(), Op::Parameter(own, _) if *own == index);
    let within_range = |ascending: &mut dyn Iterator<Item = i64>| {
        ascending.skip_while(|&member| member < first).take_while(|&member| member <= last).collect()
    };
    condition.conjuncts().iter().find_map(|test| match (test.op(), test.arguments()) {
        (Op::Builtin(Builtin::IsSquare), [number]) if is_chosen(number) => {
            Some(within_range(&mut (0..).map(|root| root * root)))
        }
        (Op::Builtin(Builtin::IsFibonacci), [number]) if is_chosen(number) => {
            let from_one = successors(Some((1, 2)), |&(this, next)| Some((next, this + next))).map(|(this, _)| this);
            Some(within_range(&mut once(0).chain(from_one)))
        }
        (Op::Builtin(Builtin::IsPower), [number, base]) if is_chosen(number) => {
            let base = base.as_number().filter(|&base| base >= 2)?;
            Some(within_range(&mut successors(Some(1i64), |power| power.checked_mul(base))))
        }
        _ => None,
    })
}

/// The first condition that a number depends on, from the outside.
fn first_condition(number: &Term) -> Option<&Term> {
    match number.op() {
        Op::If => number.arguments().first(),
        Op::IsZero | Op::AtMostZero | Op::Not | Op::All => Some(number),
        _ => number.arguments().iter().find_map(first_condition),
    }
}

/// True if `number` never falls as the cells rise, and false if it never rises. A constant counts as rising.
fn rises(number: &Term) -> Option<bool> {
    let varying = |term: &&Term| term.reads(Inputs::CELLS);
    let agreed = |directions: Vec<Option<bool>>| {
        directions.into_iter().reduce(|a, b| a.filter(|_| a == b)).unwrap_or(Some(true))
    };
    let is_natural = |term: &Term| term.interval().is_at_least(0);
    match (number.op(), number.arguments()) {
        (Op::Cell(..) | Op::Constant(_), _) => Some(true),
        (Op::Linear { factors, .. }, atoms) => {
            agreed(atoms.iter().zip(factors).map(|(atom, factor)| Some(rises(atom)? == (*factor > 0))).collect())
        }
        (Op::Least | Op::Greatest | Op::Builtin(Builtin::Isqrt | Builtin::FloorPhi), arguments) => {
            agreed(arguments.iter().filter(varying).map(rises).collect())
        }
        (Op::Arithmetic(Operator::Divide), [dividend, divisor]) if divisor.as_number()? > 0 => rises(dividend),
        (Op::Arithmetic(Operator::Multiply), [a, b]) if is_natural(a) && is_natural(b) => {
            agreed(vec![rises(a), rises(b)])
        }
        _ => None,
    }
}

/// `result` as a change of `cell`, given the change that leaves it as it is.
fn change(result: &Term, cell: usize, unchanged: Change) -> Option<Change> {
    match (result.op(), result.arguments()) {
        _ if let Some(number) = result.as_number() => {
            Some(Change { floor: small(number)?, ceiling: small(number)?, ..unchanged })
        }
        (Op::Cell(own, _), _) => (*own == cell).then_some(unchanged),
        (Op::Linear { .. }, [inner]) if Linear::of(result).factor(inner) == 1 => {
            let by = i64::from(small(Linear::of(result).constant)?);
            let inner = change(inner, cell, unchanged)?;
            let moved =
                |limit: i32| if i64::from(limit).abs() == LARGE { Some(limit) } else { small(i64::from(limit) + by) };
            Some(Change {
                shift: small(i64::from(inner.shift) + by)?,
                floor: moved(inner.floor)?,
                ceiling: moved(inner.ceiling)?,
                ..inner
            })
        }
        (Op::Least | Op::Greatest, [a, b]) => {
            let (inner, limit) = b.as_number().map(|limit| (a, limit)).or_else(|| Some((b, a.as_number()?)))?;
            let inner = change(inner, cell, unchanged)?;
            let pick = if *result.op() == Op::Least { i32::min } else { i32::max };
            Some(Change {
                floor: pick(inner.floor, small(limit)?),
                ceiling: pick(inner.ceiling, small(limit)?),
                ..inner
            })
        }
        _ => None,
    }
}
