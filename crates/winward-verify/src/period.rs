//! The period of a heap game's Grundy values.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use winward_automata::logic::{Compiler, Logic, Precision, Term};
use winward_automata::{Numeration, Space};
use winward_core::heap::{HeapRules, Period};
use winward_core::{Budget, Outcome, Player};
use winward_lang::{Formula, Instance, Interpreter, Position, Value};
use winward_structure::impartial::{HeapReader, heap_at, heap_point};
use winward_structure::symbolic::{FormulaAudit, Lowering, Place, Sym};

use crate::claim::{Scope, Source};
use crate::{Argument, Claim, Game, Rejection, Statement, ensure, premise};

/// The checker proves that the rules have just these moves, and computes enough values for the periodicity theorem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Periodic {
    /// The moves of every heap.
    pub moves: HeapRules,
    /// The least period.
    pub period: u32,
    /// The least preperiod.
    pub preperiod: u32,
    /// What is stated besides, if anything.
    pub states: Option<Statement>,
    /// Whether some sizes are no valid heaps. They count as having the value 0, and nothing can be stated besides.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skips_sizes: bool,
}

impl Argument for Periodic {
    const KIND: &'static str = "period";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Period {
            scope: Scope::new(game, None),
            period: self.period,
            preperiod: self.preperiod,
            skips_sizes: self.skips_sizes,
            besides: self.states.as_ref().map(|states| states.claim(Source::Period, game)),
        }
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.iter_mut().flat_map(Statement::quoted).collect()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance;
        let period = self.period as usize;
        let preperiod = self.preperiod as usize;
        let takes = self.moves.takes.iter().flat_map(|take| [take.aside, take.amount, take.from]);
        let splits = self.moves.splits.iter().flat_map(|split| [split.take, split.least, split.gap, split.from]);
        let are_small =
            takes.chain(splits).chain(self.moves.extras.iter().map(|extra| extra.heap)).all(|number| number < 1 << 31);
        ensure(
            period > 0 && are_small && self.moves.always_shrinks(),
            "the period must be positive, and each move must leave smaller heaps",
        )?;
        let mut reader = premise(HeapReader::new(instance, budget)?, "this is no heap game in normal play")?;
        ensure(self.skips_sizes && self.states.is_none() || reader.has_every_size()?, "some size is not a valid heap")?;
        ensure(reader.misfit(&self.moves)?.is_none(), "the rules have other moves than those listed")?;
        let moves = self.moves.clone().normalised();
        let len = Period { period, preperiod }.values_needed(&moves);
        let _lease = budget.lease(len * 12)?;
        let values = values(&moves, len, budget)?;
        ensure(
            (preperiod..len - period).all(|n| values[n] == values[n + period]),
            "the values do not have this period",
        )?;
        ensure(preperiod == 0 || values[preperiod - 1] != values[preperiod - 1 + period], "the period starts earlier")?;
        // The least period divides every other.
        let cycle = &values[preperiod..preperiod + period];
        ensure(
            (1..period)
                .filter(|&shorter| period.is_multiple_of(shorter))
                .all(|shorter| cycle[shorter..] != cycle[..period - shorter]),
            "there is a smaller period",
        )?;
        self.states.iter().try_for_each(|states| states.family(game).map(drop))?;
        for (outcome, formula) in
            self.states.iter().map(|states| states.formulas(instance)).collect::<Result<Vec<_>, _>>()?.concat()
        {
            let wrong = misstated(instance, &formula, outcome, &values, Period { period, preperiod }, budget)?;
            ensure(wrong.is_none(), "a formula differs from the values")?;
        }
        Ok(())
    }
}

/// The least heap at which `formula` is wrong about where the outcome is `outcome`, or else about the Grundy value.
/// `values` must cover the preperiod and a period.
pub fn misstated(
    instance: &Instance,
    formula: &Formula,
    outcome: Option<Outcome>,
    values: &[u32],
    period: Period,
    budget: &Budget,
) -> Result<Option<BigUint>, Rejection> {
    let interpreter = Interpreter::new(instance, budget);
    for (n, &value) in values.iter().enumerate().take(period.preperiod + period.period) {
        budget.check()?;
        let own = if value == 0 { Outcome::Lose } else { Outcome::Win };
        if interpreter.evaluate(formula, &heap_at(n as u64))?
            != outcome.map_or(Value::Int(value.into()), |outcome| Value::Bool(outcome == own))
        {
            return Ok(Some(n.into()));
        }
    }
    // Beyond those, the formula is right as long as it has the period too.
    let mut logic = Logic::default();
    let n = logic.fresh();
    let mut at = |heap: Term| {
        let mut lowering =
            Lowering::new(instance, &mut logic, Place { state: vec![Sym::Num(heap)], mover: Player::First }, budget);
        lowering.evaluate(&formula.expr).map(|value| (value, lowering.fault()))
    };
    let (earlier, _) = at(Term::from(n) - period.period as i64)?;
    let (later, fault) = at(n.into())?;
    let is_same = match (earlier, &later) {
        (Sym::Num(a), Sym::Num(b)) => logic.equal(a, b),
        (Sym::Bool(a), Sym::Bool(b)) => logic.iff(a, *b),
        _ => false.into(),
    };
    let parts = [logic.at_most((period.preperiod + period.period) as i64, n), logic.any([fault, !is_same])];
    let differs = logic.all(parts);
    let numeration = logic.numerations().into_iter().find(|(_, is_needed)| *is_needed);
    let space =
        Space::new(numeration.map_or(Numeration::Base(2), |(numeration, _)| numeration), budget, crate::theorem::STEPS);
    let mut compiler = Compiler::new(logic, space.clone(), Precision::default())?;
    let set = compiler.exactly(differs)?;

    let point_of = |position: &Position| heap_point(n, position);
    let interpret = |judge: &Interpreter<'_>, position: &Position| Ok(vec![judge.evaluate(formula, position)?]);
    FormulaAudit { instance, compiler: &mut compiler, point_of: &point_of }.audit_values(
        &[later],
        !fault,
        &[&formula.expr],
        interpret,
        budget,
    )?;
    Ok(space.least(&set, n.track(), &Default::default())?)
}

/// The first `len` values.
///
/// Call a value common if it has an odd number of ones under some mask. The sum of two common values is not common, so
/// only splits with a rare part can reach a common one. Any mask gives the right values; a good one gives them fast.
fn values(moves: &HeapRules, len: usize, budget: &Budget) -> Result<Vec<u32>, Rejection> {
    let mut values = Vec::<u32>::new();
    let mut rare = Vec::new();
    let mut mask = 0;
    let mut seen = vec![false; 2];
    let is_common = |value: usize, mask: usize| (value & mask).count_ones() % 2 == 1;
    let unsplit = HeapRules { splits: Vec::new(), ..moves.clone() };
    for n in 0..len {
        budget.check()?;
        if n.is_power_of_two() && n >= 64 {
            let mut counts = vec![0; seen.len()];
            values.iter().for_each(|&value| counts[value as usize] += 1);
            let commons = |mask: &usize| {
                (0..counts.len()).filter(|&value| is_common(value, *mask)).map(|value| counts[value]).sum::<usize>()
            };
            mask = (0..counts.len().min(4096)).max_by_key(commons).unwrap_or(0);
            rare = (0..n).filter(|&heap| !is_common(values[heap] as usize, mask)).collect();
        }
        seen.fill(false);
        let sum = |[a, b]: [usize; 2]| (values[a] ^ values[b]) as usize;
        unsplit.options(n).for_each(|parts| seen[sum(parts)] = true);
        for split in moves.splits.iter().filter(|split| n >= split.take) {
            let total = n - split.take;
            let smaller = split.smaller(n);
            let parts = rare
                .iter()
                .take_while(|&&heap| heap <= total)
                .filter(|&&heap| smaller.contains(&heap.min(total - heap)));
            parts.for_each(|&heap| seen[sum([heap, total - heap])] = true);
        }
        let mut value = (0..).find(|&value| !seen[value]).unwrap_or(0);
        let mut splits = moves.splits.iter().flat_map(|split| split.smaller(n).map(move |a| [a, n - split.take - a]));
        while !is_common(value, mask)
            && let Some(parts) = splits.next()
        {
            seen[sum(parts)] = true;
            while seen[value] {
                value += 1;
            }
        }
        rare.extend((!is_common(value, mask)).then_some(n));
        values.push(value as u32);
        seen.resize(seen.len().max((value + 1).next_power_of_two() * 2), false);
    }
    Ok(values)
}
