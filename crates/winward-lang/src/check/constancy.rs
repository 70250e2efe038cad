//! Constants may read the shape of a state list but never its values, and only play may read whose turn it is.
//!
//! This is an abstract interpretation with three values: nothing about an expression varies in play, only its numbers
//! do, or its shape may too. It errs towards varying. A function is followed once for each list of such arguments.

use rustc_hash::FxHashMap;

use crate::tree::{Builtin, Clause, DeclaredDomain, Expr, ExprKind, Operator};
use crate::{Diagnostic, Rules};

/// How much of a value may change during play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Varies {
    Nothing,
    Numbers,
    Shape,
}

pub(super) fn check(rules: &Rules, diagnostics: &mut Vec<Diagnostic>) {
    let domains = rules.states.iter().filter_map(|state| match &state.domain {
        DeclaredDomain::Among(list) => Some(list),
        _ => None,
    });
    let values = rules.constants.iter().map(|constant| &constant.value);
    let constants: Vec<&Expr> = values.chain(domains).chain(rules.parts.iter().map(|parts| &parts.value)).collect();
    let mut flow = Flow { rules, results: FxHashMap::default() };
    for constant in &constants {
        if flow.of(constant, &mut FxHashMap::default()) != Varies::Nothing {
            let help = "it may read the shape of a list that keeps it, as in `len(x)`; for a value that follows the position, write a `def`";
            diagnostics
                .push(rules.diagnostic(constant.span, "a constant cannot read the state's values").with_help(help));
        }
    }
    let groups = [
        ("a constant", constants),
        ("a start value", rules.states.iter().map(|state| &state.start).collect()),
        ("`require`", rules.requirements.iter().collect()),
    ];
    for (what, group) in groups {
        for expr in group.into_iter().filter(|expr| rules.reads(expr).turn) {
            let diagnostic = rules.diagnostic(expr.span, format!("{what} cannot read `mover` or `other`"));
            diagnostics.push(diagnostic.with_help("test whose turn it is in a move's guard or in an ending"));
        }
    }
}

struct Flow<'a> {
    rules: &'a Rules,
    results: FxHashMap<(usize, Vec<Varies>), Varies>,
}

impl Flow<'_> {
    /// The most calls that are followed. Any further one is taken to vary, if it could.
    const MAX_CALLS: usize = 20_000;

    fn of(&mut self, expr: &Expr, locals: &mut FxHashMap<usize, Varies>) -> Varies {
        // A number that chooses between values, or sets a length, makes the whole result vary.
        let steering = |varies: Varies| if varies == Varies::Nothing { varies } else { Varies::Shape };
        let shape_only = |varies: Varies| if varies == Varies::Shape { varies } else { Varies::Nothing };
        if let ExprKind::Comprehension(inner) = &expr.kind {
            let mut varies = Varies::Nothing;
            for clause in &inner.clauses {
                let read = self.of(clause.expression(), locals);
                varies = varies.max(match clause {
                    Clause::For(pattern, _) => {
                        locals.extend(pattern.slots().into_iter().map(|slot| (slot, read)));
                        shape_only(read)
                    }
                    Clause::If(_) => steering(read),
                });
            }
            return varies.max(self.of(&inner.element, locals));
        }
        let children: Vec<Varies> = expr.kind.children().into_iter().map(|child| self.of(child, locals)).collect();
        let most = |all: &[Varies]| all.iter().copied().max().unwrap_or(Varies::Nothing);
        match &expr.kind {
            ExprKind::State(index) if self.rules.states[*index].is_resizable => Varies::Shape,
            ExprKind::State(_) => Varies::Numbers,
            ExprKind::Local(slot) => locals.get(slot).copied().unwrap_or(Varies::Nothing),
            ExprKind::Builtin(Builtin::Len | Builtin::Indices, _) => shape_only(children[0]),
            ExprKind::Index(..) | ExprKind::Slice(..) => children[0].max(steering(most(&children[1..]))),
            ExprKind::List(_) | ExprKind::Binary(Operator::Add, ..) => most(&children),
            ExprKind::Builtin(Builtin::Flatten | Builtin::Reversed, _) => children[0],
            ExprKind::Call(index, _) => {
                let function = &self.rules.functions[*index];
                let key = (*index, children);
                if !function.reads.state && most(&key.1) == Varies::Nothing {
                    return Varies::Nothing;
                }
                if !self.results.contains_key(&key) && self.results.len() < Self::MAX_CALLS {
                    let result = self.of(&function.body, &mut key.1.iter().copied().enumerate().collect());
                    self.results.insert(key.clone(), result);
                }
                self.results.get(&key).copied().unwrap_or(Varies::Shape)
            }
            _ => steering(most(&children)),
        }
    }
}
