//! A loop whose number of turns is a term.
//!
//! It is followed only if it is *pointwise*: each turn reads and writes just the cells of one list whose index, at one
//! depth, is the loop's variable. The turns then cannot affect each other, and a cell's value after the loop is its value
//! after its own turn.

use std::sync::Arc;

use winward_automata::logic::{Formula, Term};
use winward_lang::tree::{Builtin, Expr, ExprKind, Pattern, Statement, StatementKind, Variable};
use winward_lang::{Rules, Span};

use super::array::{Array, Source, array};
use crate::symbolic::{Abort, Lowered, Lowering, Place, Sym};

#[derive(Debug)]
pub(super) struct Pointwise {
    /// The state variable that it changes.
    state: usize,
    /// The depth at which the loop's variable is the index.
    axis: usize,
    slot: usize,
    range: [Term; 2],
    body: Vec<Statement>,
    /// As they were before the loop.
    place: Place,
    locals: Vec<Sym>,
}

/// The state variable and the depth, if the body is pointwise in the local `slot`.
fn pointwise_in(rules: &Rules, body: &[Statement], slot: usize) -> Option<(usize, usize)> {
    let is_the_index = |index: &Expr| matches!(index.kind, ExprKind::Local(own) if own == slot);
    let mut statements = Vec::new();
    body.iter().for_each(|statement| statement.walk(&mut |inner| statements.push(inner)));
    let mut target = None;
    for statement in &statements {
        match &statement.kind {
            StatementKind::Assign { target: Variable::State(state), indices, .. } => {
                let (own_state, axis) = *target.get_or_insert((*state, indices.iter().position(is_the_index)?));
                (own_state == *state && indices.get(axis).is_some_and(is_the_index)).then_some(())?;
            }
            StatementKind::Let { .. } | StatementKind::If { .. } | StatementKind::For { .. } => {}
            _ => return None,
        }
    }
    let (state, axis) = target?;
    let mut reads = OtherReads { state, axis, slot: None, by_functions: Vec::new() };
    for function in &rules.functions {
        reads.by_functions.push(reads.are_in(&function.body));
    }
    reads.slot = Some(slot);
    let mut expressions = statements.iter().flat_map(|statement| statement.expressions());
    expressions.all(|expr| !reads.are_in(expr)).then_some((state, axis))
}

/// Reads of the entries of `state` other than at the index `slot` at depth `axis`.
struct OtherReads {
    state: usize,
    axis: usize,
    slot: Option<usize>,
    /// Whether each function has any.
    by_functions: Vec<bool>,
}

impl OtherReads {
    fn are_in(&self, expr: &Expr) -> bool {
        let (list, indices) = indexed(expr);
        if !matches!(list.kind, ExprKind::State(own) if own == self.state) {
            return match &expr.kind {
                ExprKind::Builtin(Builtin::Len | Builtin::Indices, arguments)
                    if let ExprKind::State(_) = indexed(&arguments[0]).0.kind =>
                {
                    indexed(&arguments[0]).1.into_iter().any(|index| self.are_in(index))
                }
                ExprKind::Call(function, _) if self.by_functions[*function] => true,
                other => other.children().into_iter().any(|child| self.are_in(child)),
            };
        }
        let is_own = indices
            .get(self.axis)
            .is_some_and(|index| matches!(index.kind, ExprKind::Local(own) if Some(own) == self.slot));
        !is_own || indices.into_iter().any(|index| self.are_in(index))
    }
}

/// `list` and its indices, for `list[a][b]`.
fn indexed(mut expr: &Expr) -> (&Expr, Vec<&Expr>) {
    let mut indices = Vec::new();
    while let ExprKind::Index(list, index) = &expr.kind {
        indices.insert(0, &**index);
        expr = list;
    }
    (expr, indices)
}

impl Lowering<'_> {
    /// Runs a loop over `first..last`.
    pub(in crate::symbolic) fn run_pointwise(
        &mut self,
        pattern: &Pattern,
        range: [Term; 2],
        body: &[Statement],
        span: Span,
    ) -> Lowered<()> {
        let &Pattern::Local(slot) = pattern else { return Err(self.inexpressible(span)) };
        let (state, axis) = pointwise_in(self.instance.rules(), body, slot).ok_or_else(|| self.inexpressible(span))?;
        let Sym::Array(before) = self.place.state[state].clone() else { return Err(self.inexpressible(span)) };
        let [first, last] = &range;
        let strays = [self.logic.less(first, 0), self.logic.at_most(&before.dims[axis], last)];
        let strays = [self.logic.at_most(first, last), self.logic.any(strays)];
        let strays = self.logic.all(strays);
        self.fault_if(strays)?;

        let (place, locals) = (self.place.clone(), self.locals.clone());
        let pointwise = Pointwise { state, axis, slot, range, body: body.to_vec(), place, locals };
        let source = match self.window_indices().filter(|_| matches!(before.source, Source::Window(_))) {
            Some(indices) => {
                let entry = |index: Term| Ok((Formula::TRUE, self.after_loop(&before, &pointwise, &[index], span)?));
                Source::Window(indices.into_iter().map(entry).collect::<Lowered<_>>()?)
            }
            None => {
                let index = Term::from(self.logic.fresh());
                let has_a_turn = self.has_a_turn(&before, &pointwise, &index);
                self.under(has_a_turn, |this| this.turn(&pointwise, &index))?;
                Source::Looped(Arc::clone(&before), pointwise)
            }
        };
        self.place.state[state] = array(before.dims.clone(), source);
        Ok(())
    }

    /// Where the loop has a turn for `index`, given that this is an index of `before`.
    fn has_a_turn(
        &mut self,
        before: &Array,
        Pointwise { range: [first, last], axis, .. }: &Pointwise,
        index: &Term,
    ) -> Formula {
        let is_a_slot = self.slot_at(index).is_some();
        let reaches_the_end = is_a_slot && *last == &before.dims[*axis] - 1;
        let bounds = [
            self.logic.at_most(first, index),
            if reaches_the_end { Formula::TRUE } else { self.logic.at_most(index, last) },
        ];
        self.logic.all(bounds)
    }

    /// What each way through one turn leaves of the list, with its condition.
    fn turn(&mut self, pointwise: &Pointwise, index: &Term) -> Lowered<Vec<(Formula, Sym)>> {
        self.as_at(&pointwise.place, &pointwise.locals, |this| {
            this.set_local(pointwise.slot, Sym::Num(index.clone()));
            let ways = this.states_after(&pointwise.body)?;
            Ok(ways.into_iter().map(|(condition, mut state)| (condition, state.swap_remove(pointwise.state))).collect())
        })
    }

    pub(super) fn after_loop(
        &mut self,
        before: &Array,
        pointwise: &Pointwise,
        at: &[Term],
        span: Span,
    ) -> Lowered<Sym> {
        let index = at.get(pointwise.axis).ok_or(Abort::Fault)?;
        let has_a_turn = self.has_a_turn(before, pointwise, index);
        let mut cell = self.cell(before, at, span)?;
        for (condition, list) in self.under(has_a_turn, |this| this.turn(pointwise, index))?.unwrap_or_default() {
            let is_this_way = self.logic.all([has_a_turn, condition]);
            if let Some(own) = self.under(is_this_way, |this| this.cell_of(&list, at, span))? {
                cell = self.either(is_this_way, &own, &cell, span)?;
            }
        }
        Ok(cell)
    }
}
