//! Numbers the cells of a position: all its numbers and booleans, in the order of the state, grids row by row.

use crate::normal::NormalForm;
use crate::term::{Builder, Inputs, Interval, Op, Shape, Term, Write};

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
