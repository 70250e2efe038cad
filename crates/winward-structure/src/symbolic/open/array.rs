//! Reading and writing a list whose lengths are terms.
//!
//! An array records how it was made, and an entry is worked out only when it is read. Whatever could be an error in
//! making it is lowered once, at a new variable for the index, and so is a fault for any index at which it is one.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use winward_automata::Stop;
use winward_automata::logic::{Formula, Term, Var};
use winward_lang::tree::{Builtin, Clause, Comprehension, Expr, Operator, Pattern};
use winward_lang::{Domain, Span};

use super::loops::Pointwise;
use super::{Crossing, Open, is_inside, same_place};
use crate::symbolic::moves::in_domain;
use crate::symbolic::value::Member;
use crate::symbolic::{Abort, Lowered, Lowering, Place, Sym};

/// A list, or a list of equally long lists, whose lengths are terms.
#[derive(Debug)]
pub struct Array {
    /// The length at each depth.
    pub dims: Vec<Term>,
    pub(super) source: Source,
}

#[derive(Debug)]
pub(super) enum Source {
    /// The general board.
    Unknown,
    /// Each entry is this.
    Filled(Sym),
    /// A list of known length, which may hold arrays.
    Listed(Sym),
    /// The entry of an array at this index.
    Row(Arc<Array>, Term),
    /// `element for pattern in list`, at a position and with the locals that it was made with.
    Mapped { list: Sym, pattern: Pattern, element: Expr, place: Place, locals: Vec<Sym> },
    /// An array with one cell replaced.
    Written(Arc<Array>, Vec<Term>, Sym),
    /// An array after a loop.
    Looped(Arc<Array>, Pointwise),
    /// The entries in a window and last one that stands for each other, each with the condition for being in the list.
    Window(Vec<(Formula, Sym)>),
}

impl Array {
    /// The cells that were assigned one by one since it was `earlier`, unless it has changed in another way.
    pub fn written_since(self: &Arc<Self>, earlier: &Arc<Self>) -> Option<Vec<Vec<Term>>> {
        let mut cells = Vec::new();
        let mut array = self;
        while !Arc::ptr_eq(array, earlier) {
            let Source::Written(before, at, _) = &array.source else { return None };
            cells.insert(0, at.clone());
            array = before;
        }
        Some(cells)
    }
}

impl Sym {
    /// The same list as an array, if its entries all have one shape.
    pub fn as_array(&self) -> Option<Arc<Array>> {
        match self {
            Self::Array(array) => Some(Arc::clone(array)),
            Self::List(_) => Some(Arc::new(Array { dims: self.dims()?, source: Source::Listed(self.clone()) })),
            _ => None,
        }
    }

    fn dims(&self) -> Option<Vec<Term>> {
        match self {
            Self::Num(_) | Self::Bool(_) => Some(Vec::new()),
            Self::Array(array) => Some(array.dims.clone()),
            Self::List(entries) => {
                let inner = entries.first()?.dims()?;
                entries.iter().all(|entry| entry.dims().as_ref() == Some(&inner)).then_some(())?;
                Some([vec![(entries.len() as i64).into()], inner].concat())
            }
            _ => None,
        }
    }
}

pub(super) fn array(dims: Vec<Term>, source: Source) -> Sym {
    Sym::Array(Arc::new(Array { dims, source }))
}

impl<'a> Lowering<'a> {
    /// Lets lengths be terms. `open` keeps what is read of the general position's list.
    #[must_use]
    pub fn opened(self, open: &'a mut Open) -> Self {
        Self { open: Some(open), ..self }
    }

    /// The cell of `array` at `at`. It means nothing outside the array.
    pub fn read(&mut self, array: &Array, at: &[Term]) -> Result<Sym, Stop> {
        let span = self.instance.rules().states[0].span;
        let value = self.under(Formula::TRUE, |this| this.cell(array, at, span))?;
        value.ok_or_else(|| Stop::Inexpressible("a cell is always an error".into()))
    }

    /// Whether `body` holds for some values of `vars`. A cell's variable cannot stand for a place that they move.
    pub(in crate::symbolic) fn exists(&mut self, vars: &[Var], body: Formula) -> Lowered<Formula> {
        if self.open.as_ref().is_some_and(|open| vars.iter().any(|var| open.indexed_by.contains(var))) {
            return Err(Stop::Inexpressible("a condition reads more entries the longer the list is".into()).into());
        }
        Ok(self.logic.exists(vars, body))
    }

    /// Notes that the general position's list is read at `index`.
    pub(super) fn note_index(&mut self, index: &Term) -> Lowered<()> {
        if self.logic.is_too_deep(index) {
            return Err(Stop::TooLarge.into());
        }
        self.open.as_mut().ok_or(Abort::Fault)?.indexed_by.extend(self.logic.support(index));
        Ok(())
    }

    pub(super) fn cell(&mut self, array: &Array, at: &[Term], span: Span) -> Lowered<Sym> {
        // Arrays nest as deeply as a body has steps, and each level is a frame here.
        self.spend(1 << 10)?;
        match &array.source {
            Source::Unknown => {
                at.iter().try_for_each(|index| self.note_index(index))?;
                let open = self.open.as_mut().ok_or(Abort::Fault)?;
                let var = open.cell(at, self.logic);
                Ok(open.entry(var, self.logic))
            }
            Source::Filled(entry) => self.cell_of(entry, &at[1..], span),
            Source::Listed(list) => self.cell_of(list, at, span),
            Source::Row(whole, index) => self.cell(whole, &[std::slice::from_ref(index), at].concat(), span),
            Source::Mapped { list, pattern, element, place, locals } => {
                let entry = self.as_at(place, locals, |this| this.mapped_entry(list, pattern, element, &at[0]))?;
                self.cell_of(&entry, &at[1..], span)
            }
            Source::Written(before, place, value) => match same_place(at, place, self.logic) {
                Formula::TRUE => Ok(value.clone()),
                is_here => self.cell(before, at, span).and_then(|old| self.either(is_here, value, &old, span)),
            },
            Source::Looped(before, pointwise) => self.after_loop(before, pointwise, at, span),
            Source::Window(entries) => self.window_entry(entries, &at[0], span),
        }
    }

    pub(super) fn cell_of(&mut self, value: &Sym, at: &[Term], span: Span) -> Lowered<Sym> {
        match (value, at) {
            (_, []) => Ok(value.clone()),
            (Sym::Array(array), _) => self.cell(array, at, span),
            (Sym::List(entries), [index, rest @ ..]) => {
                let mut cell = self.cell_of(entries.first().ok_or(Abort::Fault)?, rest, span)?;
                for (entry, place) in entries.iter().zip(0..).skip(1) {
                    let is_here = self.logic.equal(index, place);
                    cell = self.cell_of(entry, rest, span).and_then(|own| self.either(is_here, &own, &cell, span))?;
                }
                Ok(cell)
            }
            _ => Err(self.inexpressible(span)),
        }
    }

    /// Runs `work` at another position, with other locals.
    pub(super) fn as_at<T>(&mut self, place: &Place, locals: &[Sym], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place.clone());
        let result = self.with_locals(locals.to_vec(), work);
        self.place = outer;
        result
    }

    /// Makes it a fault where `at` lies outside `array`.
    fn must_be_inside(&mut self, array: &Array, at: &[Term], span: Span) -> Lowered<()> {
        if array.is_filtered() {
            return Err(self.inexpressible(span));
        } else if matches!(array.source, Source::Window(_)) && self.slot_at(&at[0]).is_some() {
            return Ok(());
        }
        let is_inside = is_inside(at, &array.dims, self.logic);
        self.fault_if(!is_inside)
    }

    pub(in crate::symbolic) fn array_entry(&mut self, whole: &Arc<Array>, index: &Term, span: Span) -> Lowered<Sym> {
        let at = std::slice::from_ref(index);
        self.must_be_inside(whole, at, span)?;
        match whole.dims.len() {
            1 => self.cell(whole, at, span),
            _ => Ok(array(whole.dims[1..].to_vec(), Source::Row(Arc::clone(whole), index.clone()))),
        }
    }

    /// `before` after an assignment to one cell.
    pub(in crate::symbolic) fn array_updated(
        &mut self,
        before: &Arc<Array>,
        at: &[Term],
        operator: Option<Operator>,
        value: &Sym,
        span: Span,
    ) -> Lowered<Sym> {
        if at.len() != before.dims.len() {
            return Err(self.inexpressible(span));
        }
        self.must_be_inside(before, at, span)?;
        let value = match operator {
            Some(operator) => self.cell(before, at, span).and_then(|old| self.binary(operator, &old, value, span))?,
            None => value.clone(),
        };
        let source = match &before.source {
            Source::Window(entries) => Source::Window(self.window_updated(entries, &at[0], &value, span)?),
            _ => Source::Written(Arc::clone(before), at.to_vec(), value),
        };
        Ok(array(before.dims.clone(), source))
    }

    /// The set of an array's entries.
    pub(in crate::symbolic) fn array_members(&mut self, whole: &Arc<Array>, span: Span) -> Lowered<Vec<Member>> {
        let var = self.logic.fresh();
        let condition = self.logic.less(var, &whole.dims[0]);
        let value = self.under(condition, |this| this.array_entry(whole, &var.into(), span))?;
        Ok(Vec::from_iter(value.map(|value| Member { vars: vec![var], condition, value })))
    }

    /// `[entry] * times`.
    pub(in crate::symbolic) fn repeated(&mut self, entry: &Sym, times: &Term, span: Span) -> Lowered<Sym> {
        self.not_negative(times)?;
        let inner = entry.dims().filter(|_| self.open.as_ref().is_some_and(|open| open.window.is_none()));
        let dims = [vec![times.clone()], inner.ok_or_else(|| self.inexpressible(span))?].concat();
        Ok(array(dims, Source::Filled(entry.clone())))
    }

    /// The comprehension, if it runs over a list whose length is a term.
    pub(in crate::symbolic) fn open_comprehension(&mut self, inner: &Comprehension) -> Lowered<Option<Sym>> {
        let (Some(open), [Clause::For(pattern, list), others @ ..]) = (&self.open, &inner.clauses[..]) else {
            return Ok(None);
        };
        let (has_window, span) = (open.window.is_some(), list.span);
        let list = self.value(list)?;
        if has_window {
            return self.window_mapped(&list, pattern, others, &inner.element, span);
        }
        let len = match &list {
            Sym::Range(first, last) if (last - first).as_constant().is_none() => last - first + 1,
            Sym::Array(array) => array.dims[0].clone(),
            _ => return Ok(None),
        };
        self.not_negative(&len)?;
        let index = self.logic.fresh();
        let is_inside = self.logic.less(index, &len);
        let entry = self.under(is_inside, |this| this.mapped_entry(&list, pattern, &inner.element, &index.into()))?;
        let is_the_same_throughout =
            |own: &Term| !self.logic.is_too_deep(own) && !self.logic.support(own).contains(&index);
        let dims = entry
            .and_then(|entry| entry.dims())
            .filter(|dims| others.is_empty() && dims.iter().all(is_the_same_throughout));
        let dims = [vec![len], dims.ok_or_else(|| self.inexpressible(span))?].concat();
        let (place, locals) = (self.place.clone(), self.locals.clone());
        Ok(Some(array(
            dims,
            Source::Mapped { list, pattern: pattern.clone(), element: inner.element.clone(), place, locals },
        )))
    }

    fn mapped_entry(&mut self, list: &Sym, pattern: &Pattern, element: &Expr, index: &Term) -> Lowered<Sym> {
        let entry = match list {
            Sym::Range(first, _) => Sym::Num(first + index),
            _ => self.index(list, index, element.span)?,
        };
        self.bind(pattern, entry, element.span)?;
        self.value(element)
    }

    /// A built-in function, if it makes an array or is given one.
    pub(in crate::symbolic) fn of_array(
        &mut self,
        builtin: Builtin,
        arguments: &[Sym],
        span: Span,
    ) -> Lowered<Option<Sym>> {
        Ok(Some(match (builtin, arguments) {
            _ if self.open.is_none() => return Ok(None),
            (Builtin::Grid, [Sym::Num(rows), Sym::Num(columns), value]) => {
                self.repeated(value, columns, span).and_then(|row| self.repeated(&row, rows, span))?
            }
            (Builtin::Len, [Sym::Array(list)]) if !list.is_filtered() => Sym::Num(list.dims[0].clone()),
            (Builtin::Indices, [Sym::Array(list)]) if !list.is_filtered() => Sym::Range(0.into(), &list.dims[0] - 1),
            (Builtin::Flatten, [flat @ Sym::Array(list)]) if list.dims.len() == 1 => flat.clone(),
            (Builtin::Get, [Sym::Array(board), Sym::Num(row), Sym::Num(column), outside]) if board.dims.len() == 2 => {
                let at = [row.clone(), column.clone()];
                let is_inside = is_inside(&at, &board.dims, self.logic);
                match self.under(is_inside, |this| this.cell(board, &at, span))? {
                    Some(cell) => self.either(is_inside, &cell, outside, span)?,
                    None => outside.clone(),
                }
            }
            (Builtin::Joins(way, cells), [Sym::Array(board), Sym::Num(value)])
                if matches!(board.source, Source::Unknown) =>
            {
                let value = value.as_constant().and_then(BigInt::to_i64).ok_or_else(|| self.inexpressible(span))?;
                let crossings = &mut self.open.as_mut().ok_or(Abort::Fault)?.crossings;
                let known = crossings
                    .iter()
                    .find(|own| (own.value, own.way, own.cells) == (value, way, cells))
                    .map(|own| own.holds);
                Sym::Bool(known.unwrap_or_else(|| {
                    let var = self.logic.fresh();
                    crossings.push(Crossing { value, way, cells, holds: self.logic.equal(var, 0) });
                    crossings[crossings.len() - 1].holds
                }))
            }
            (Builtin::Product, [Sym::Array(factors)]) if !factors.is_filtered() => Sym::Tuples(Arc::clone(factors)),
            (_, [Sym::Array(list)]) if let Source::Window(entries) = &list.source => {
                self.folded(builtin, entries, span)?
            }
            (_, [Sym::Array(_), ..]) => return Err(self.inexpressible(span)),
            _ => return Ok(None),
        }))
    }

    /// Where the cells of `array` lie in `domain`. Those of the general position's list do.
    pub(in crate::symbolic) fn array_in_domain(
        &mut self,
        array: &Arc<Array>,
        domain: &Domain,
        span: Span,
    ) -> Lowered<Formula> {
        let mut places = Vec::new();
        let mut base = array;
        while let Source::Written(before, at, _) = &base.source {
            places.push(at.clone());
            base = before;
        }
        let mut conditions = Vec::new();
        let cells = match &base.source {
            Source::Unknown => places.iter().map(|at| self.cell(array, at, span)).collect::<Lowered<Vec<Sym>>>()?,
            Source::Window(entries) => self.changed_entries(entries, span)?,
            _ => {
                let vars: Vec<Var> = array.dims.iter().map(|_| self.logic.fresh()).collect();
                let at: Vec<Term> = vars.iter().copied().map(Term::from).collect();
                let is_inside = is_inside(&at, &array.dims, self.logic);
                if let Some(Sym::Num(cell)) = self.under(is_inside, |this| this.cell(array, &at, span))? {
                    let strays = [is_inside, !in_domain(self.logic, &cell, domain)];
                    let strays = self.logic.all(strays);
                    // With the place left free, this fails just where a cell strays, and holds at any place outside. So it
                    // serves to find a fault, and takes no move away.
                    let is_lenient = self.open.as_ref().is_some_and(|open| open.is_lenient);
                    conditions.push(if is_lenient { !strays } else { !self.exists(&vars, strays)? });
                }
                Vec::new()
            }
        };
        for cell in cells {
            conditions.extend(if let Sym::Num(number) = cell {
                Some(in_domain(self.logic, &number, domain))
            } else {
                None
            });
        }
        Ok(self.logic.all(conditions))
    }
}
