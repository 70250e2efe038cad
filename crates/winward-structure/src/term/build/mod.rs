//! Makes terms in their simplest form, and rewrites them.
//!
//! Every term passes through [`Builder::build`], so a rewritten term is as simple as one that was written that way.
//! The work is counted: once it is spent, every new term is [`Op::Unknown`], and an analysis finds no fact.

mod conditions;
mod lists;
mod loops;
mod numbers;
mod updates;

use std::cell::Cell;

use winward_core::{Budget, Limit};
use winward_lang::tree::Builtin;
use winward_lang::{Instance, Interpreter};

pub(crate) use self::lists::Entry;
pub(crate) use self::updates::Write;
use super::{Binder, Evaluator, Inputs, Op, Term};

/// Walks over a term recurse, and do not notice shared parts, so both measures are capped.
const DEEPEST: u32 = 200;
const LARGEST: u64 = 1 << 20;
const BYTES_IN_A_NODE: usize = 256;

/// The nodes to which a comprehension or a loop is unrolled as a matter of course. Larger ones stay as they are until
/// an analysis asks for them, which keeps the normal form of a large board small.
const SMALL_UNROLLING: u64 = 1 << 11;

/// The steps that may go into the value of one constant part.
const FOLDING_STEPS: u64 = 1 << 16;

/// Makes the terms of one game, within an allowance of steps.
pub(crate) struct Builder<'a> {
    interpreter: Interpreter<'a>,
    budget: &'a Budget,
    steps_left: Cell<u64>,
    limit: Cell<Option<Limit>>,
    unrolling: Cell<u64>,
}

impl<'a> Builder<'a> {
    /// A step is about one node made or visited.
    pub(crate) fn new(instance: &'a Instance, steps: u64, budget: &'a Budget) -> Self {
        Self {
            interpreter: Interpreter::new(instance, budget),
            budget,
            steps_left: Cell::new(steps),
            limit: Cell::new(None),
            unrolling: Cell::new(SMALL_UNROLLING),
        }
    }

    pub(crate) fn instance(&self) -> &'a Instance {
        self.interpreter.instance()
    }

    pub(crate) fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// An evaluator that has no inputs yet.
    pub(crate) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.interpreter, FOLDING_STEPS)
    }

    /// Counts a step, and returns whether there was one left.
    #[inline]
    pub(crate) fn step(&self) -> bool {
        let Some(left) = self.steps_left.get().checked_sub(1) else { return false };
        self.steps_left.set(left);
        self.within_budget_at(left)
    }

    /// Counts `steps` at once, for work that makes no node, such as copying a frame.
    pub(crate) fn spend(&self, steps: usize) {
        for _ in 0..(steps as u64).min(self.steps_left.get()) {
            self.step();
        }
    }

    /// Whether no step is left, so that all that is built from now on is unknown.
    pub(crate) fn is_spent(&self) -> bool {
        self.steps_left.get() == 0
    }

    /// Returns whether the budget still holds at this step of a loop. If it does not, no steps are left.
    #[inline]
    pub(crate) fn within_budget_at(&self, step: u64) -> bool {
        self.budget.check_at(step).map_err(|limit| self.stop(limit)).is_ok()
    }

    /// Ends the work because of `limit`.
    pub(crate) fn stop(&self, limit: Limit) {
        self.limit.set(Some(limit));
        self.steps_left.set(0);
    }

    /// Fails if a limit of the budget cut the work short, so that finding nothing says nothing of the rules.
    pub(crate) fn finish(self) -> Result<(), Limit> {
        self.limit.get().map_or_else(|| self.budget.check(), Err)
    }

    /// The simplest term for `op` on `arguments`.
    pub(crate) fn build(&self, op: Op, arguments: Vec<Term>) -> Term {
        // These two can have a value though an argument has none.
        let is_strict = !matches!(op, Op::If | Op::All);
        if !self.step() || is_strict && arguments.iter().any(Term::is_unknown) {
            return Term::unknown();
        }
        let simpler = match (&op, &arguments[..]) {
            (Op::Linear { constant, factors }, _) => Some(self.simplify_sum(*constant, factors, &arguments)),
            (Op::Arithmetic(operator), [a, b]) => self.simplify_arithmetic(*operator, a, b),
            (Op::Least | Op::Greatest, _) => Some(self.simplify_extreme(&op, &arguments)),
            (Op::IsZero, [number]) => Some(self.simplify_is_zero(number)),
            (Op::AtMostZero, [number]) => Some(self.simplify_at_most_zero(number)),
            (Op::Not, [condition]) => self.simplify_not(condition),
            (Op::All, _) => Some(self.simplify_all(&arguments)),
            (Op::If, [condition, then, otherwise]) => self.simplify_if(condition, then, otherwise),
            (Op::Index, [list, indices @ ..]) => self.simplify_index(list, indices),
            (Op::Collect(_), [_, body]) => body.is_empty_list().then(|| body.clone()),
            (Op::Update(depth), _) => Some(self.simplify_update(*depth, &arguments)),
            (Op::Contains(depth), [wanted, list]) => self.simplify_contains(*depth, wanted, list),
            (Op::SameList(depth), [a, b]) => self.simplify_same_list(*depth, a, b),
            (Op::SameShape, [a, b]) => self.simplify_same_shape(a, b),
            (Op::Builtin(Builtin::IndexOf), [list, wanted]) => self.simplify_index_of(list, wanted),
            (Op::Builtin(builtin), [first, ..]) => self.simplify_builtin(*builtin, first),
            (Op::Loop(binders), _) => self.unroll(binders, &arguments),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.spelt_out(self.plain(op, arguments)))
    }

    /// The node as it is given, or its value if it is constant.
    fn plain(&self, op: Op, arguments: Vec<Term>) -> Term {
        let term = Term::node(op, arguments);
        if term.reads(Inputs::UNKNOWN) || term.0.depth > DEEPEST || term.size() > LARGEST {
            return Term::unknown();
        }
        // A constant argument that is not folded is an error or too costly, and so would this be.
        let is_constant = match term.op() {
            Op::Collect(_) | Op::Loop(_) => term.0.inputs == Inputs::NONE && term.is_closed(),
            _ => term.arguments().iter().all(|argument| argument.as_constant().is_some()),
        };
        is_constant.then(|| self.evaluator().value(&term)).flatten().map_or(term, Term::constant)
    }

    /// `term` with each part replaced for which `replace` gives a term. It looks only where `may_change` holds.
    pub(crate) fn rewrite(
        &self,
        term: &Term,
        may_change: &impl Fn(&Term) -> bool,
        replace: &mut impl FnMut(&Term) -> Option<Term>,
    ) -> Term {
        if !may_change(term) {
            return term.clone();
        }
        match replace(term) {
            Some(replacement) => replacement,
            None if term.arguments().is_empty() => term.clone(),
            None if !self.step() => Term::unknown(),
            None => {
                let arguments = term.arguments().iter().map(|argument| self.rewrite(argument, may_change, replace));
                self.build(term.op().clone(), arguments.collect())
            }
        }
    }

    /// `term` with each leaf among `inputs` replaced for which `replace` gives a term.
    pub(crate) fn substitute(&self, term: &Term, inputs: Inputs, replace: impl Fn(&Op) -> Option<Term>) -> Term {
        self.rewrite(term, &|part| part.reads(inputs), &mut |part| {
            part.arguments().is_empty().then(|| replace(part.op())).flatten()
        })
    }

    /// `term` with a value for the parameter with this index.
    pub(crate) fn with_parameter(&self, term: &Term, index: usize, value: &Term) -> Term {
        let is_it = |leaf: &Op| matches!(leaf, Op::Parameter(own, _) if *own == index);
        self.substitute(term, Inputs::PARAMETERS, |leaf| is_it(leaf).then(|| value.clone()))
    }

    /// `term` with a value for the one input `input`.
    pub(crate) fn with_input(&self, term: &Term, input: Inputs, value: i64) -> Term {
        self.substitute(term, input, |_| Some(Term::number(value)))
    }

    /// `term` with a value for each of some bound variables.
    pub(crate) fn with_bound(&self, term: &Term, bindings: &[(Binder, Term)]) -> Term {
        let may_change = |part: &Term| bindings.iter().any(|(binder, _)| part.0.free.contains(binder));
        self.rewrite(term, &may_change, &mut |part| match part.op() {
            Op::Bound(binder, _) => bindings.iter().find(|(own, _)| own == binder).map(|(_, value)| value.clone()),
            _ => None,
        })
    }

    /// Runs `work` with no bound on unrolling but those on the size of a term and on memory.
    pub(crate) fn unrolling_fully<T>(&self, work: impl FnOnce() -> T) -> T {
        let usual = self.unrolling.replace(LARGEST.min((self.budget.memory_left() / BYTES_IN_A_NODE) as u64));
        let result = work();
        self.unrolling.set(usual);
        result
    }

    /// `term` with every comprehension and loop unrolled that can be.
    pub(crate) fn unrolled(&self, term: &Term) -> Term {
        self.unrolling_fully(|| self.rewrite(term, &|_| true, &mut |_| None))
    }
}
