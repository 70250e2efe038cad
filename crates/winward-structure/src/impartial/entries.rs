//! Lists whose entries are independent games.

use winward_lang::tree::{Builtin, Expr, ExprKind, MoveRule, Statement, StatementKind, Type, Variable};
use winward_lang::{Instance, Position};

/// The game on a single entry, if the state is one list of numbers, and each move picks any entry and then reads and
/// changes that one alone. Its moves have the same rules, less the choice of the entry, whose place in each is returned.
pub fn entry_game(instance: &Instance) -> Option<(Instance, Vec<usize>)> {
    let mut rules = (**instance.rules()).clone();
    let is_plain =
        rules.is_impartial() && rules.endings.is_empty() && rules.requirements.is_empty() && !rules.has_split();
    if !is_plain || !matches!(&rules.states[..], [only] if only.ty == Type { depth: 1, boolean: false }) {
        return None;
    }
    let first = instance.start().state[0].as_list()?.get(0)?;
    let places = rules.moves.iter_mut().map(|rule| on_one_entry(instance, rule)).collect::<Option<_>>()?;
    rules.states[0].ty = Type::NUMBER;
    rules.shows.clear();
    (rules.symmetries, rules.strategies, rules.parts) = (Vec::new(), Vec::new(), None);
    Some((instance.with_rules(rules, Position { state: vec![first], ..instance.start().clone() }), places))
}

fn is_every_index(list: &Expr) -> bool {
    let is_of_state = |expr: &Expr, wanted| matches!(&expr.kind, ExprKind::Builtin(builtin, of) if *builtin == wanted && matches!(of[0].kind, ExprKind::State(0)));
    match &list.kind {
        ExprKind::Range(first, last)
            if let ExprKind::Binary(winward_lang::tree::Operator::Subtract, len, one) = &last.kind =>
        {
            matches!((&first.kind, &one.kind), (ExprKind::Int(0), ExprKind::Int(1))) && is_of_state(len, Builtin::Len)
        }
        _ => is_of_state(list, Builtin::Indices),
    }
}

fn on_one_entry(instance: &Instance, rule: &mut MoveRule) -> Option<usize> {
    let place = rule.choices.iter().position(|choice| is_every_index(&choice.list))?;
    let slot = rule.choices.remove(place).slot;
    let is_index = |index: &Expr| matches!(index.kind, ExprKind::Local(local) if local == slot);
    let mut is_alone = !rule.locals[slot].mutable;
    let mut rewrite = |expr: &mut Expr| {
        expr.rewrite(&mut |kind| match kind {
            ExprKind::Index(list, index) if matches!(list.kind, ExprKind::State(0)) && is_index(index) => {
                *kind = ExprKind::State(0)
            }
            ExprKind::State(_) => is_alone = false,
            ExprKind::Local(local) => is_alone &= *local != slot,
            ExprKind::Call(function, _) => is_alone &= !instance.rules().functions[*function].reads.state,
            _ => {}
        });
    };
    rule.choices.iter_mut().map(|choice| &mut choice.list).chain(&mut rule.guard).for_each(&mut rewrite);
    rewrite_body(&mut rule.body, &is_index, &mut rewrite)?;
    is_alone.then_some(place)
}

fn rewrite_body(
    body: &mut [Statement],
    is_index: &impl Fn(&Expr) -> bool,
    rewrite: &mut impl FnMut(&mut Expr),
) -> Option<()> {
    for statement in body {
        match &mut statement.kind {
            StatementKind::Assign { target, indices, value, .. } => {
                if let Variable::State(_) = target {
                    indices.pop().filter(is_index)?;
                }
                indices.iter_mut().chain([value]).for_each(&mut *rewrite);
            }
            StatementKind::Let { value, .. } => rewrite(value),
            StatementKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    rewrite(condition);
                    rewrite_body(body, is_index, rewrite)?;
                }
                rewrite_body(otherwise, is_index, rewrite)?;
            }
            StatementKind::For { list: head, body, .. } | StatementKind::While { condition: head, body } => {
                rewrite(head);
                rewrite_body(body, is_index, rewrite)?;
            }
            StatementKind::Again | StatementKind::Split { .. } => return None,
        }
    }
    Some(())
}
