//! Proves from the rules alone that all play ends, in the plain cases.

use winward_core::Budget;
use winward_lang::tree::{Comparison, Expr, ExprKind, MoveRule, Operator, Statement, StatementKind, Variable};
use winward_lang::{Instance, Interpreter};

/// A quantity of one state variable that cannot change in its direction for ever.
#[derive(Clone, Copy)]
enum Measure {
    /// The sum of its numbers, which the domain bounds on that side, changed only by this operator.
    Sum(Operator),
    /// How many of its numbers are 0.
    Zeros,
}

/// Whether the moves can be ranked so that each uses up some bounded quantity that no later one in the ranking gives
/// back. False means only that no such ranking was found.
pub fn play_surely_ends(instance: &Instance, budget: &Budget) -> bool {
    let reader = Reader { instance, interpreter: Interpreter::new(instance, budget) };
    let measures = instance.domains().iter().enumerate().flat_map(|(state, domain)| {
        let down = domain.least().map(|_| Measure::Sum(Operator::Subtract));
        let up = domain.greatest().map(|_| Measure::Sum(Operator::Add));
        [down, up, Some(Measure::Zeros)].into_iter().flatten().map(move |measure| (state, measure))
    });
    let mut open: Vec<&MoveRule> = instance.rules().moves.iter().collect();
    loop {
        let before = open.len();
        for (state, measure) in measures.clone().take_while(|_| budget.check().is_ok()) {
            let never_gives_back =
                |rule: &&MoveRule| rule.statements().iter().all(|step| reader.keeps(rule, step, state, measure));
            if open.iter().all(never_gives_back) {
                open.retain(|rule| !rule.body.iter().any(|step| reader.uses_up(rule, step, state, measure)));
            }
        }
        if open.len() == before {
            return open.is_empty() && !instance.rules().has_split();
        }
    }
}

struct Reader<'a> {
    instance: &'a Instance,
    interpreter: Interpreter<'a>,
}

/// The indices, operator and value of an assignment to `state`.
fn assignment(step: &Statement, state: usize) -> Option<(&[Expr], Option<Operator>, &Expr)> {
    match &step.kind {
        StatementKind::Assign { target, indices, operator, value } if *target == Variable::State(state) => {
            Some((indices, *operator, value))
        }
        _ => None,
    }
}

impl Reader<'_> {
    fn keeps(&self, rule: &MoveRule, step: &Statement, state: usize, measure: Measure) -> bool {
        assignment(step, state).is_none_or(|(_, operator, value)| {
            let expected = if let Measure::Sum(operator) = measure { Some(operator) } else { None };
            operator == expected && self.is_positive(rule, value)
        })
    }

    /// Whether `step`, which keeps the measure and is always run, surely uses some of it up.
    fn uses_up(&self, rule: &MoveRule, step: &Statement, state: usize, measure: Measure) -> bool {
        let Some((indices, ..)) = assignment(step, state) else { return false };
        let is_written_cell = |mut cell: &Expr| {
            for index in indices.iter().rev() {
                match (&cell.kind, &index.kind) {
                    (ExprKind::Index(list, at), &ExprKind::Local(slot))
                        if !rule.locals[slot].mutable && matches!(at.kind, ExprKind::Local(read) if read == slot) =>
                    {
                        cell = list
                    }
                    _ => return false,
                }
            }
            matches!(cell.kind, ExprKind::State(read) if read == state)
        };
        let conditions = rule
            .guard
            .iter()
            .flat_map(|guard| if let ExprKind::And(all) = &guard.kind { all } else { std::slice::from_ref(guard) });
        let says_it_is_zero = |condition: &Expr| match &condition.kind {
            ExprKind::Compare(cell, rest) => {
                matches!(rest[..], [(Comparison::Equal, Expr { kind: ExprKind::Int(0), .. })]) && is_written_cell(cell)
            }
            _ => false,
        };
        matches!(measure, Measure::Sum(_)) || conditions.into_iter().any(says_it_is_zero)
    }

    fn is_positive(&self, rule: &MoveRule, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Mover | ExprKind::Other => true,
            ExprKind::Binary(Operator::Add | Operator::Multiply, a, b) => {
                self.is_positive(rule, a) && self.is_positive(rule, b)
            }
            ExprKind::Local(slot) => rule.choices.iter().any(|choice| {
                let all_positive = || match &choice.list.kind {
                    ExprKind::Range(first, _) => self.is_positive(rule, first),
                    _ => self.constant(&choice.list).is_some_and(|list| {
                        list.size() < 1 << 16
                            && rule.locals[*slot].ty.depth == 0
                            && list.leaves().iter().all(|&n| n > 0)
                    }),
                };
                choice.slot == *slot && !rule.locals[*slot].mutable && all_positive()
            }),
            _ => self.constant(expr).and_then(|value| value.as_int()).is_some_and(|number| number > 0),
        }
    }

    fn constant(&self, expr: &Expr) -> Option<winward_lang::Value> {
        let (reads, mut reads_locals) = (self.instance.rules().reads(expr), false);
        expr.walk(&mut |inner| reads_locals |= matches!(inner.kind, ExprKind::Local(_)));
        (!reads.state && !reads.turn && !reads_locals)
            .then(|| self.interpreter.value(expr, self.instance.start(), &[]).ok())?
    }
}
