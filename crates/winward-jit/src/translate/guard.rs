//! Saves work on a guard, which the rules evaluate whole for every choice.
//!
//! A condition that it joins by `and` is tested as soon as the choices that it reads are made, so one test may pass over many
//! moves. And a part that reads no choice, such as a count of pieces, is worked out once for the position. The first would
//! miss errors and the second would meet new ones, so each is done only with code that can never fail.

use cranelift_codegen::ir::{InstBuilder, TrapCode};
use winward_lang::tree::{Clause, Expr, ExprKind, MoveRule};

use super::symbol::{Num, Sym};
use super::{Flow, Stop, Translator};

/// The conditions of a rule's guard, each with how many choices are made before it is tested.
pub(super) struct Guard<'a> {
    parts: Vec<(usize, &'a Expr)>,
    /// The index of the rule, if some condition comes before the last choice.
    is_early_in: Option<usize>,
}

impl<'a> Guard<'a> {
    pub(super) fn new(rule: &'a MoveRule, index: usize, is_in_order: bool) -> Self {
        let conditions = rule.guard.iter().flat_map(|guard| match &guard.kind {
            ExprKind::And(parts) => &parts[..],
            _ => std::slice::from_ref(guard),
        });
        let due = |part: &Expr| {
            let free = free_locals(part);
            let last = rule.choices.iter().rposition(|choice| is_in_order || free.contains(&choice.slot));
            last.map_or(0, |last| last + 1)
        };
        let parts: Vec<_> = conditions.map(|part| (due(part), part)).collect();
        Self { is_early_in: parts.iter().any(|&(due, _)| due < rule.choices.len()).then_some(index), parts }
    }

    /// The conditions that are tested after so many choices, each with its place in the guard.
    pub(super) fn due_after(&self, choices: usize) -> impl Iterator<Item = (usize, &'a Expr)> {
        self.parts
            .iter()
            .enumerate()
            .filter(move |(_, (due, _))| *due == choices)
            .map(|(index, (_, part))| (index, *part))
    }

    /// Translates a condition or a list of choices. The attempt ends if that may fail and an early test could hide it.
    pub(super) fn surely<'t, T>(
        &self,
        translator: &mut Translator<'t>,
        work: impl FnOnce(&mut Translator<'t>) -> Flow<T>,
    ) -> Flow<T> {
        let exits = translator.exits;
        let result = work(translator);
        let may_fail = translator.exits > exits || matches!(result, Err(Stop::Decline));
        self.is_early_in.filter(|_| may_fail).map_or(result, |rule| Err(Stop::Disorder(rule)))
    }
}

/// The locals that `expr` reads, but for those that it binds itself.
fn free_locals(expr: &Expr) -> Vec<usize> {
    let (mut bound, mut read) = (Vec::new(), Vec::new());
    expr.walk(&mut |inner| match &inner.kind {
        ExprKind::Local(local) => read.push(*local),
        ExprKind::Comprehension(comprehension) => {
            for clause in &comprehension.clauses {
                if let Clause::For(pattern, _) = clause {
                    bound.extend(pattern.slots());
                }
            }
        }
        _ => {}
    });
    read.retain(|local| !bound.contains(local));
    read
}

impl Translator<'_> {
    /// No more parts of one guard are looked at.
    const MOST_PARTS: usize = 64;

    /// Emits the parts of `guard`, and of the functions that it calls, that are worth sharing.
    pub(super) fn share(&mut self, guard: &Expr) -> Flow<()> {
        let mut open = vec![guard];
        for _ in 0..Self::MOST_PARTS {
            let Some(part) = open.pop() else { break };
            if self.is_cheap(part) {
                continue;
            } else if free_locals(part).is_empty() && self.is_a_sure_number(part)? {
                let value = self.in_frame(Vec::new(), [part], |this| this.number(part))?;
                self.shared.push((part, value));
                continue;
            }
            open.extend(part.kind.children());
            if let ExprKind::Call(function, _) = part.kind {
                open.push(&self.instance.rules().functions[function].body);
            }
        }
        Ok(())
    }

    pub(super) fn shared_value(&self, expr: &Expr) -> Option<Num> {
        self.shared.iter().find(|(own, _)| std::ptr::eq(*own, expr)).map(|&(_, value)| value)
    }

    /// Whether `part` is a number whose code has no exit. It is tried in a block that nothing jumps to.
    fn is_a_sure_number(&mut self, part: &Expr) -> Flow<bool> {
        let [trial, after] = [(); 2].map(|()| self.code.create_block());
        self.code.ins().jump(after, &[]);
        self.code.switch_to_block(trial);
        let exits = self.exits;
        let value = self.in_frame(Vec::new(), [part], |this| this.value(part));
        self.code.ins().trap(TrapCode::unwrap_user(1));
        self.code.switch_to_block(after);
        match value {
            Err(Stop::Decline) => Ok(false),
            other => Ok(matches!(other?, Sym::Num(_)) && self.exits == exits),
        }
    }
}
