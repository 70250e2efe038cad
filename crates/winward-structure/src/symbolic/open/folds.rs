//! Functions of a whole list that is seen through a window.
//!
//! Each folds a term over the entries with an operation for which their order does not matter. So its value is that over
//! the entries outside the window, which gets variables, with those of the slots folded in.

use winward_automata::Stop;
use winward_automata::logic::{Bitwise, Formula, Logic, Term, Var};
use winward_lang::Span;
use winward_lang::tree::{Builtin, Clause, Expr, ExprKind};

use super::MOST_SLOTS;
use super::array::Source;
use crate::symbolic::{Abort, Lowered, Lowering, Sym};

/// Automata read a track for each remainder but 0.
const LARGEST_MODULUS_OF_COLUMNS: usize = 6;
const MOST_FOLDS: usize = 8;

/// An operation on natural numbers, for which 0 changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// Also a count, `all` and `any`.
    Sum,
    /// The exclusive or.
    Xor,
    /// The greatest.
    Max,
    /// For each remainder by this modulus but 0, the binary columns whose count of ones has it, as a mask.
    Columns(usize),
}

/// One function of the entries of a list.
#[derive(Clone, Debug)]
pub struct Fold {
    /// How they are joined.
    pub kind: FoldKind,
    /// What is taken of the entry in the generic slot.
    pub term: Term,
    /// Its value over the entries outside each size of window; and then two more sets of variables, for the caller.
    pub values: Vec<Vec<Var>>,
}

impl FoldKind {
    /// `value` with `entry` folded in.
    pub fn with(self, value: &[Term], entry: &Term, logic: &mut Logic) -> Vec<Term> {
        match self {
            Self::Sum => vec![&value[0] + entry],
            Self::Xor => vec![logic.bitwise(Bitwise::Xor, &value[0], entry)],
            Self::Max => vec![logic.max(&value[0], entry)],
            Self::Columns(_) => {
                // Where the entry has a one, each mask takes the digit of the one before.
                let carried: Vec<Term> = value.iter().map(|mask| logic.bitwise(Bitwise::And, mask, entry)).collect();
                let from_zero = carried.iter().fold(entry.clone(), |rest, own| logic.bitwise(Bitwise::Xor, &rest, own));
                let incoming = std::iter::once(&from_zero).chain(&carried);
                let moved = value.iter().zip(&carried).zip(incoming).map(|((mask, leaving), coming)| {
                    let staying = logic.bitwise(Bitwise::Xor, mask, leaving);
                    logic.bitwise(Bitwise::Or, &staying, coming)
                });
                moved.collect()
            }
        }
    }
}

impl Lowering<'_> {
    /// The value of a fold over `terms`, which are by slot, the generic one last.
    fn fold(&mut self, kind: FoldKind, terms: &[Term], span: Span) -> Lowered<Vec<Term>> {
        let (generic, in_slots) = terms.split_last().ok_or(Abort::Fault)?;
        let is_natural = self.logic.range(generic).0.is_some_and(|least| least >= 0.into());
        if self.logic.is_too_deep(generic) {
            return Err(Stop::TooLarge.into());
        }
        let (support, refusal) = (self.logic.support(generic), self.inexpressible(span));
        let window = self.open.as_mut().and_then(|open| open.window.as_mut()).ok_or(Abort::Fault)?;
        let is_known =
            |var: &Var| window.context.contains(var) || [window.generic.index, window.generic.entry].contains(var);
        let width = if let FoldKind::Columns(modulus) = kind { modulus - 1 } else { 1 };
        let is_the_fold = |fold: &Fold| fold.kind == kind && fold.term == *generic;
        let mut value = if *generic == 0.into() {
            vec![0.into(); width]
        } else if !window.chooses_freely && (!is_natural || !support.iter().all(is_known))
            || window.folds.len() > MOST_FOLDS
        {
            return Err(refusal);
        } else {
            if !window.folds.iter().any(is_the_fold) {
                let values = (0..MOST_SLOTS + 3).map(|_| (0..width).map(|_| self.logic.fresh()).collect()).collect();
                window.folds.push(Fold { kind, term: generic.clone(), values });
            }
            let fold = window.folds.iter().find(|fold| is_the_fold(fold)).ok_or(Abort::Fault)?;
            fold.values[window.size].iter().copied().map(Term::from).collect()
        };
        self.not_negative(generic)?;
        for term in in_slots {
            self.not_negative(term)?;
            let term = if kind == FoldKind::Sum { term.clone() } else { self.logic.natural(term).into() };
            value = kind.with(&value, &term, self.logic);
        }
        Ok(value)
    }

    /// What each entry gives a fold: itself, or 1 if it is `counted`; and 0 where it is not there.
    fn terms_of(&mut self, entries: &[(Formula, Sym)], counted: Option<bool>, span: Span) -> Lowered<Vec<Term>> {
        let term_of = |(condition, entry): &(Formula, Sym)| match (entry, counted) {
            (Sym::Num(number), None) => Ok(self.logic.choose(*condition, number, &0.into())),
            (Sym::Bool(holds), Some(counted)) => {
                let counts = self.logic.all([*condition, if counted { *holds } else { !*holds }]);
                Ok(self.logic.indicator(counts))
            }
            _ => Err(self.inexpressible(span)),
        };
        entries.iter().map(term_of).collect()
    }

    pub(super) fn folded(&mut self, builtin: Builtin, entries: &[(Formula, Sym)], span: Span) -> Lowered<Sym> {
        let (kind, counted) = match builtin {
            Builtin::Len => {
                let present: Vec<_> = entries.iter().map(|entry| (entry.0, Sym::Bool(Formula::TRUE))).collect();
                return self.folded(Builtin::Count, &present, span);
            }
            Builtin::Sum => (FoldKind::Sum, None),
            Builtin::Count | Builtin::Any => (FoldKind::Sum, Some(true)),
            Builtin::All => (FoldKind::Sum, Some(false)),
            Builtin::Xor => (FoldKind::Xor, None),
            // The list has an entry, unless a filter takes them all.
            Builtin::Max if entries.iter().all(|entry| entry.0 == Formula::TRUE) => (FoldKind::Max, None),
            _ => return Err(self.inexpressible(span)),
        };
        let terms = self.terms_of(entries, counted, span)?;
        let total = self.fold(kind, &terms, span)?.swap_remove(0);
        Ok(match builtin {
            Builtin::All => Sym::Bool(self.logic.equal(total, 0)),
            Builtin::Any => Sym::Bool(!self.logic.equal(total, 0)),
            _ => Sym::Num(total),
        })
    }

    /// `all` or `any`, if `argument` goes with the entries of the state's list, or with their binary columns.
    pub(in crate::symbolic) fn window_test(&mut self, builtin: Builtin, argument: &Expr) -> Lowered<Option<Sym>> {
        if self.window().is_none() {
            return Ok(None);
        }
        let list = match &argument.kind {
            ExprKind::Comprehension(inner) => {
                if let [Clause::For(pattern, columns)] = &inner.clauses[..]
                    && let ExprKind::Builtin(Builtin::BitColumns, numbers) = &columns.kind
                    && let Sym::Array(numbers) = self.value(&numbers[0])?
                    && let Source::Window(entries) = &numbers.source
                {
                    let test = |this: &mut Self, ones: Term| {
                        this.bind(pattern, Sym::Num(ones), columns.span)?;
                        // All hold just if none fails.
                        Ok(this.holds(&inner.element)?.as_constant().map(|holds| holds != (builtin == Builtin::All)))
                    };
                    let some = self.some_column(entries, test, columns.span)?;
                    return Ok(Some(Sym::Bool(if builtin == Builtin::All { !some } else { some })));
                }
                self.open_comprehension(inner)?
            }
            _ => Some(self.value(argument)?),
        };
        let Some(Sym::Array(list)) = list else { return Ok(None) };
        let Source::Window(entries) = &list.source else { return Ok(None) };
        self.folded(builtin, entries, argument.span).map(Some)
    }

    /// Whether the count of ones in some binary column passes `test`. That must turn on its remainder by some modulus
    /// alone, and fail at 0, since no mask says how many columns there are.
    fn some_column(
        &mut self,
        entries: &[(Formula, Sym)],
        mut test: impl FnMut(&mut Self, Term) -> Lowered<Option<bool>>,
        span: Span,
    ) -> Lowered<Formula> {
        let multiple = Term::from(self.logic.fresh());
        for modulus in 2..=LARGEST_MODULUS_OF_COLUMNS {
            let passes = (0..modulus as i64).map(|remainder| test(self, multiple.times(&modulus.into()) + remainder));
            let Some(passes) = passes.collect::<Lowered<Option<Vec<bool>>>>()?.filter(|passes| !passes[0]) else {
                continue;
            };
            let terms = self.terms_of(entries, None, span)?;
            let masks = self.fold(FoldKind::Columns(modulus), &terms, span)?;
            let passing = masks.iter().zip(&passes[1..]).filter(|(_, passes)| **passes);
            let cases: Vec<Formula> = passing.map(|(mask, _)| !self.logic.equal(mask, 0)).collect();
            return Ok(self.logic.any(cases));
        }
        Err(self.inexpressible(span))
    }
}
