//! Subtraction games whose amounts need not be finitely many, such as the squares.

use std::ops::ControlFlow;

use winward_core::Budget;
use winward_core::heap::{HeapRules, Take};
use winward_lang::tree::{Builtin, Comparison, Expr, ExprKind, MoveRule, Operator, StatementKind, Type, Variable};
use winward_lang::{Domain, Instance, Interpreter, Move, Rules};

use super::heap_at;

/// The moves of the heaps up to `last`, if each move takes an amount that does not depend on the heap, and stays legal
/// as the heap grows.
pub fn takes_up_to(instance: &Instance, last: u64, budget: &Budget) -> Option<HeapRules> {
    let rules = instance.rules();
    let is_plain =
        rules.is_impartial() && rules.endings.is_empty() && rules.requirements.is_empty() && !instance.is_misere();
    let is_heap = matches!(instance.domains(), [Domain::Nat | Domain::Unsigned]) && rules.states[0].ty == Type::NUMBER;
    if !is_plain
        || !is_heap
        || last > u64::from(u32::MAX) / 2
        || !rules.moves.iter().all(|rule| only_takes(rules, rule))
    {
        return None;
    }
    let (interpreter, mut takes) = (Interpreter::new(instance, budget), Vec::new());
    let is_legal = |n: u64, chosen: &Move| interpreter.play(&heap_at(n), chosen).ok().map(|next| next.is_some());
    let take = |chosen: &Move, amount: u64| {
        // A legal move is an error below its amount unless the rules forbid it there, so this also rules that out.
        let (mut illegal, mut legal) =
            (amount.checked_sub(1).filter(|&below| is_legal(below, chosen) == Some(false))?, last);
        while illegal + 1 < legal {
            let middle = if illegal < amount { amount } else { illegal.midpoint(legal) };
            *if is_legal(middle, chosen)? { &mut legal } else { &mut illegal } = middle;
        }
        Some(Take { aside: 0, amount: amount as usize, from: legal as usize })
    };
    let mut is_whole = true;
    let listed = interpreter.each_move(&heap_at(last), |next| {
        let amount = next.position.state[0].as_int().and_then(|left| last.checked_sub(left as u64));
        is_whole = takes.len() * 4 * size_of::<Take>() < budget.memory_left()
            && amount.and_then(|amount| take(&next.chosen, amount)).map(|take| takes.push(take)).is_some();
        if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (listed.is_ok() && is_whole).then(|| HeapRules { takes, ..HeapRules::default() })
}

fn only_takes(rules: &Rules, rule: &MoveRule) -> bool {
    let is_fixed = |expr: &Expr| !rules.reads(expr).state;
    let takes = match rule.body.iter().map(|statement| &statement.kind).collect::<Vec<_>>()[..] {
        [StatementKind::Assign { target: Variable::State(0), operator, value, .. }] => match (operator, &value.kind) {
            (Some(Operator::Subtract), _) => is_fixed(value),
            (None, ExprKind::Binary(Operator::Subtract, heap, amount)) => {
                matches!(heap.kind, ExprKind::State(0)) && is_fixed(amount)
            }
            _ => false,
        },
        _ => false,
    };
    let widens = |list: &Expr| {
        is_fixed(list) || matches!(&list.kind, ExprKind::Range(first, last) if is_fixed(first) && grows(rules, last))
    };
    takes
        && rule.choices.iter().all(|choice| widens(&choice.list))
        && rule.guard.iter().all(|guard| stays_true(rules, guard))
}

/// Whether a number never falls as the heap grows, and is no error for any heap unless it is for all.
fn grows(rules: &Rules, expr: &Expr) -> bool {
    match &expr.kind {
        _ if !rules.reads(expr).state => true,
        ExprKind::State(_) => true,
        ExprKind::Binary(Operator::Add, a, b) => grows(rules, a) && grows(rules, b),
        ExprKind::Binary(Operator::Subtract, a, b) => grows(rules, a) && !rules.reads(b).state,
        ExprKind::Binary(Operator::Multiply | Operator::Divide, a, b) if matches!(b.kind, ExprKind::Int(1..)) => {
            grows(rules, a)
        }
        ExprKind::Builtin(Builtin::Isqrt, of) => matches!(of[0].kind, ExprKind::State(_)),
        ExprKind::Builtin(Builtin::Min | Builtin::Max, of) => {
            matches!(&of[0].kind, ExprKind::List(all) if all.iter().all(|entry| grows(rules, entry)))
        }
        _ => false,
    }
}

fn stays_true(rules: &Rules, condition: &Expr) -> bool {
    match &condition.kind {
        _ if !rules.reads(condition).state => true,
        ExprKind::And(parts) | ExprKind::Or(parts) => parts.iter().all(|part| stays_true(rules, part)),
        ExprKind::Compare(left, rest) => match &rest[..] {
            [(Comparison::Greater | Comparison::AtLeast, right)] => grows(rules, left) && !rules.reads(right).state,
            [(Comparison::Less | Comparison::AtMost, right)] => grows(rules, right) && !rules.reads(left).state,
            _ => false,
        },
        _ => false,
    }
}
