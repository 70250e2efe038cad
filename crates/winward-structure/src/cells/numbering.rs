//! Numbers the cells of a position: all its numbers and booleans, in the order of the state, grids row by row.

use crate::normal::NormalForm;
use crate::term::{Builder, Inputs, Interval, Linear, Op, Shape, Term, Write};

/// The number of each cell.
#[derive(Clone, Debug)]
pub(crate) struct Numbering {
    /// For each state variable, the number of its first cell, and its shape.
    pub(crate) variables: Vec<(usize, Shape)>,
    pub(crate) len: usize,
}

impl Numbering {
    pub(crate) fn new(form: &NormalForm) -> Self {
        let mut numbering = Self { variables: Vec::new(), len: 0 };
        for shape in form.shapes() {
            numbering.variables.push((numbering.len, shape.clone()));
            numbering.len += shape.numbers();
        }
        numbering
    }

    /// The cell at these indices of a state variable, if there is one.
    #[inline]
    pub(crate) fn cell(&self, variable: usize, indices: impl IntoIterator<Item = Option<i64>>) -> Option<usize> {
        let (first, shape) = &self.variables[variable];
        Some(first + shape.place(indices)?)
    }

    /// The cell that `term` is, if it is one and always the same.
    pub(crate) fn cell_of(&self, term: &Term) -> Option<usize> {
        let (variable, indices) = term.as_state_read()?;
        self.cell(variable.index, indices.iter().map(Term::as_number))
    }

    /// The cells that `read` can be, each after the condition that it is that one, unless they are many. Where none of those
    /// holds, reading it is an error.
    fn places(&self, builder: &Builder<'_>, read: &Term) -> Option<Vec<(Term, Term)>> {
        const MOST_PLACES: usize = 16;
        let (variable, indices) =
            read.as_state_read().filter(|(variable, all)| all.len() == usize::from(variable.ty.depth))?;
        let mut places = vec![(Term::truth(true), Vec::new())];
        let mut shape = Some(&self.variables[variable.index].1);
        for index in indices.iter() {
            let last = shape.and_then(Shape::len).map(|len| len as i64 - 1);
            let least = index.interval().least.unwrap_or(0).max(0);
            let most = index.interval().most.into_iter().chain(last).min()?;
            shape = shape.and_then(|shape| shape.entry(index.as_number()));
            // An index into a flat board moves by whole rows.
            let stride = Linear::of(index).divisor();
            (most.abs_diff(least) / (stride as u64) < (MOST_PLACES / places.len().max(1)) as u64).then_some(())?;
            let step = usize::try_from(stride).ok()?;
            let least = least + Linear::of(index).constant.checked_sub(least)?.rem_euclid(stride);
            let index = &self.with_fixed_reads(builder, index);
            let longer = |(is_there, path): &(Term, Vec<Term>)| {
                let with = |value: Term| {
                    (builder.all([is_there.clone(), builder.equal(index, &value)]), [&path[..], &[value]].concat())
                };
                (least..=most).step_by(step).map(Term::number).map(with).collect::<Vec<_>>()
            };
            places = places.iter().flat_map(longer).collect();
        }
        places.retain(|(_, path)| self.cell(variable.index, path.iter().map(Term::as_number)).is_some());
        let list = read.arguments().first()?;
        Some(places.into_iter().map(|(is_there, path)| (is_there, builder.index(list, &path))).collect())
    }

    /// `term` with a choice among fixed cells for each that it reads at a place which depends on the position, if they are few.
    pub(crate) fn with_fixed_reads(&self, builder: &Builder<'_>, term: &Term) -> Term {
        builder.rewrite(term, &|part| part.reads(Inputs::STATE), &mut |part| {
            part.as_state_read()?.1.iter().any(|index| index.reads(Inputs::STATE)).then_some(())?;
            let mut places = self.places(builder, part)?;
            let (_, last) = places.pop()?;
            Some(places.iter().fold(last, |otherwise, (is_there, cell)| builder.either(is_there, cell, &otherwise)))
        })
    }

    /// `write` as assignments to fixed cells.
    pub(crate) fn fixed_writes(&self, builder: &Builder<'_>, write: &CellWrite) -> Option<Vec<CellWrite>> {
        let [guard, value] = [&write.guard, &write.value].map(|term| self.with_fixed_reads(builder, term));
        let varies = write
            .cell
            .as_state_read()
            .is_some_and(|(_, indices)| indices.iter().any(|index| index.reads(Inputs::STATE)));
        let places =
            if varies { self.places(builder, &write.cell)? } else { vec![(Term::truth(true), write.cell.clone())] };
        let to =
            |(is_there, cell)| CellWrite { guard: builder.all([guard.clone(), is_there]), cell, value: value.clone() };
        Some(places.into_iter().map(to).collect())
    }

    /// `term` with an [`Op::Cell`] for each cell that it reads at a fixed place. Other uses of the state stay.
    pub(crate) fn with_cells(&self, builder: &Builder<'_>, term: &Term) -> Term {
        builder.rewrite(term, &|part| part.reads(Inputs::STATE), &mut |part| {
            Some(Term::leaf(Op::Cell(self.cell_of(part)?, part.interval())))
        })
    }
}

/// `term` with each cell within new bounds, which may settle some of its conditions.
pub(crate) fn with_cells_within(builder: &Builder<'_>, term: &Term, bounds: impl Fn(usize) -> Interval) -> Term {
    builder.substitute(term, Inputs::CELLS, |leaf| match leaf {
        Op::Cell(cell, _) => Some(Term::leaf(Op::Cell(*cell, bounds(*cell)))),
        _ => None,
    })
}

/// An assignment to one cell, which takes place where `guard` holds.
pub(crate) struct CellWrite {
    pub(crate) guard: Term,
    /// The term that reads the cell.
    pub(crate) cell: Term,
    pub(crate) value: Term,
}

/// What turns `state` into `after`, in order, as assignments to single cells. A list that is replaced whole is compared
/// with what it was.
pub(crate) fn cell_writes(builder: &Builder<'_>, state: &[Term], after: &[Term]) -> Option<Vec<CellWrite>> {
    let mut all = Vec::new();
    for (before, after) in state.iter().zip(after).filter(|(before, after)| before != after) {
        let depth = before.as_state_read()?.0.ty.depth;
        let (list, writes) = after.as_writes();
        if list == before && writes.iter().all(|write| write.indices.len() == usize::from(depth)) {
            let to_a_cell =
                |Write { guard, indices, value }| CellWrite { guard, cell: builder.index(before, &indices), value };
            all.extend(writes.into_iter().map(to_a_cell));
            continue;
        }
        let cells = builder.leaves(before, depth)?;
        let values = builder.leaves(after, depth).filter(|values| values.len() == cells.len())?;
        let changed = cells.into_iter().zip(values).filter(|(cell, value)| cell != value);
        all.extend(changed.map(|(cell, value)| CellWrite { guard: Term::truth(true), cell, value }));
    }
    Some(all)
}
