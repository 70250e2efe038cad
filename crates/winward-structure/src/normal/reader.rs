//! What is kept track of while the rules are run on an unknown position, and the declarations other than moves.

use std::sync::Arc;

use winward_lang::tree::{Constant, ExprKind, Winner};
use winward_lang::{MAX_LIST_SIZE, Rules, Value};

use super::{Checked, Ending};
use crate::term::{Binder, Builder, Inputs, Interval, Op, Shape, Term, Variable, as_numbers};

/// A term, with how deep its lists nest. The tree does not record types, and `+` and `==` depend on them.
#[derive(Clone, Debug)]
pub(super) struct Typed {
    pub(super) term: Term,
    pub(super) depth: u8,
}

impl Typed {
    pub(super) fn number(term: Term) -> Self {
        Self { term, depth: 0 }
    }
}

/// All that a move's body can change.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) state: Vec<Term>,
    /// By slot; empty before the local is bound.
    pub(super) locals: Vec<Option<Typed>>,
    pub(super) again: Term,
}

/// Runs rules on terms.
pub(super) struct Reader<'a> {
    pub(super) builder: &'a Builder<'a>,
    pub(super) rules: &'a Rules,
    pub(super) constants: Vec<Term>,
    pub(super) frame: Frame,
    /// The conditions under which the present expression is evaluated. They serve only to rule out faults.
    pub(super) known: Vec<Term>,
    /// The errors met since the innermost call of [`Reader::with_fault`].
    faults: Vec<Term>,
    binders: Binder,
}

impl<'a> Reader<'a> {
    pub(super) fn new(builder: &'a Builder<'a>, shapes: Vec<Shape>) -> Self {
        let instance = builder.instance();
        let rules = &**instance.rules();
        let has_open_list = shapes.contains(&Shape::Open);
        let variables = shapes.into_iter().zip(instance.domains()).enumerate().map(|(index, (shape, domain))| {
            Term::leaf(Op::State(Arc::new(Variable {
                index,
                ty: rules.states[index].ty,
                shape,
                interval: Interval::of_domain(domain),
            })))
        });
        let frame = Frame { state: variables.collect(), locals: Vec::new(), again: Term::truth(false) };
        let mut reader =
            Self { builder, rules, constants: Vec::new(), frame, known: Vec::new(), faults: Vec::new(), binders: 0 };
        for (declared, value) in rules.constants.iter().zip(instance.constants()) {
            let open = has_open_list.then(|| reader.constant_for_any_length(declared)).flatten();
            reader.constants.push(open.unwrap_or_else(|| constant(declared, value)));
        }
        reader
    }

    /// A constant's term, if its value may not be the same for every length of an open list.
    fn constant_for_any_length(&mut self, declared: &Constant) -> Option<Term> {
        let (Typed { term, .. }, fault) = self.with_fault(|this| this.value(&declared.value));
        if !declared.is_param {
            let varies = term.reads(Inputs::STATE) || term.is_unknown();
            return if fault.is_false() { varies.then_some(term) } else { Some(Term::unknown()) };
        }
        // Unless a start is a list in brackets, its length is changed by setting params.
        let sets_a_length = self.rules.states.iter().any(|state| {
            let mut reads_constants = false;
            state.start.walk(&mut |part| {
                reads_constants |= matches!(part.kind, ExprKind::Constant(_) | ExprKind::Call(..));
            });
            reads_constants && !matches!(state.start.kind, ExprKind::List(_))
        });
        (sets_a_length || term.reads(Inputs::STATE) || term.is_unknown()).then(Term::unknown)
    }

    pub(super) fn state(&self) -> Vec<Term> {
        self.frame.state.clone()
    }

    /// A new bound variable.
    pub(super) fn bound(&mut self, interval: Interval) -> (Binder, Term) {
        self.binders += 1;
        (self.binders, Term::leaf(Op::Bound(self.binders, interval)))
    }

    /// Records an error where `condition` holds, unless it plainly never does.
    pub(super) fn fault_if(&mut self, condition: Term) {
        if condition.is_false() {
            return;
        }
        self.known.push(condition);
        let is_ruled_out = self.builder.is_impossible(&self.known);
        self.faults.extend(self.known.pop().filter(|_| !is_ruled_out));
    }

    /// Records errors that [`Reader::with_fault`] has returned.
    pub(super) fn pass_on(&mut self, fault: Term) {
        self.faults.push(fault);
    }

    /// Runs `work`, and returns where it is an error rather than recording that.
    pub(super) fn with_fault<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let outer = std::mem::take(&mut self.faults);
        let result = work(self);
        let inner = std::mem::replace(&mut self.faults, outer);
        (result, self.builder.any(inner))
    }

    /// Runs `work` in the knowledge that `condition` holds.
    pub(super) fn knowing<T>(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        self.known.push(condition);
        let result = work(self);
        self.known.pop();
        result
    }

    /// Runs `work`, which play reaches only where `condition` holds.
    pub(super) fn under<T>(&mut self, condition: &Term, work: impl FnOnce(&mut Self) -> T) -> T {
        let (result, fault) = self.with_fault(|this| this.knowing(condition.clone(), work));
        self.pass_on(self.builder.all([condition.clone(), fault]));
        result
    }

    /// What is known of `entry` for being in `list`, beyond its bounds.
    pub(super) fn membership(&self, entry: &Term, list: &Term) -> Term {
        list.as_range().map_or(Term::truth(true), |(first, last)| self.builder.between(&first, entry, &last))
    }

    /// Whether some entry of `list` meets `condition`, in which `binder` stands for it.
    pub(super) fn for_some(&self, binder: Binder, list: &Term, condition: Term) -> Term {
        if condition.is_false() {
            return condition;
        }
        let truths = self.builder.build(Op::Collect(binder), vec![list.clone(), self.builder.list([condition])]);
        self.builder.builtin(winward_lang::tree::Builtin::Any, &truths)
    }

    /// Begins a declaration. Each numbers its binders afresh, so that equal rules give equal terms.
    pub(super) fn begin_declaration(&mut self) {
        const BINDERS_OF_CONSTANTS: Binder = 1 << 24;
        self.frame.locals.clear();
        self.binders = BINDERS_OF_CONSTANTS;
    }

    pub(super) fn requirement(&mut self) -> Checked {
        self.begin_declaration();
        let requirements = &self.rules.requirements;
        let (holds, fault) = self.with_fault(|this| this.all_in_turn(requirements, Self::condition));
        Checked { holds, fault }
    }

    /// The endings that can hold, and where testing them is an error.
    pub(super) fn endings(&mut self) -> (Vec<Ending>, Term) {
        if self.rules.is_for_points() {
            // Who wins then depends on the play so far, which no position tells.
            return (vec![Ending { winner: Winner::Nobody, condition: Term::unknown() }], Term::unknown());
        }
        self.begin_declaration();
        let mut endings = Vec::new();
        let (_, fault) = self.with_fault(|this| {
            this.all_in_turn(&this.rules.endings, |this, ending| {
                let condition = this.condition(&ending.condition);
                endings.push(Ending { winner: ending.winner, condition: condition.clone() });
                this.builder.not(&condition)
            })
        });
        endings.retain(|ending| !ending.condition.is_false());
        (endings, fault)
    }
}

fn constant(declared: &Constant, value: &Value) -> Term {
    match declared.ty.boolean {
        false => Term::constant(value.clone()),
        true if value.size() <= MAX_LIST_SIZE >> 4 => Term::constant(as_numbers(value)),
        true => Term::unknown(),
    }
}
