//! The built-in functions on graphs and boards. Native code calls the same functions.

use std::collections::{BTreeMap, BTreeSet};

use crate::tree::{Cells, Way};

/// The vertices next to `vertex`, ascending.
pub fn neighbours(edges: &[[i64; 2]], vertex: i64) -> Vec<i64> {
    let ends = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    ends.filter(|&(from, _)| from == vertex).map(|(_, to)| to).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The vertices joined to `vertex`, itself included, ascending.
pub fn reachable(edges: &[[i64; 2]], vertex: i64) -> Vec<i64> {
    let mut next: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for &[a, b] in edges {
        next.entry(a).or_default().push(b);
        next.entry(b).or_default().push(a);
    }
    let mut seen = BTreeSet::new();
    let mut open = vec![vertex];
    while let Some(vertex) = open.pop() {
        seen.insert(vertex);
        // Taking a vertex's neighbours out of the map keeps them from being added twice.
        open.extend(next.remove(&vertex).into_iter().flatten());
    }
    seen.into_iter().collect()
}

/// The cell that lies `step` from `(r, c)`, if it exists and is marked.
fn marked_at(marked: &[Vec<bool>], (r, c): (usize, usize), step: (isize, isize)) -> Option<(usize, usize)> {
    let r = r.checked_add_signed(step.0)?;
    let c = c.checked_add_signed(step.1)?;
    marked.get(r)?.get(c)?.then_some((r, c))
}

fn marked_cells(marked: &[Vec<bool>]) -> impl Iterator<Item = (usize, usize)> {
    marked.iter().enumerate().flat_map(|(r, row)| (0..row.len()).filter(|&c| row[c]).map(move |c| (r, c)))
}

/// Whether `k` consecutive cells of a row, column or diagonal are marked. That always holds for `k` below 1.
pub fn line(marked: &[Vec<bool>], k: i64) -> bool {
    // A run is measured from its first cell only, so the time is linear in the cells.
    let starts_line = |cell, (down, right): (isize, isize)| {
        let run = std::iter::successors(Some(cell), |&at| marked_at(marked, at, (down, right)));
        marked_at(marked, cell, (-down, -right)).is_none() && run.count() as i64 >= k
    };
    let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
    k < 1 || marked_cells(marked).any(|cell| directions.into_iter().any(|step| starts_line(cell, step)))
}

/// Whether marked cells connect the two sides that `way` names.
pub fn joins(marked: &[Vec<bool>], way: Way, cells: Cells) -> bool {
    let mut unseen = marked.to_vec();
    let mut open: Vec<_> =
        marked_cells(marked).filter(|&(r, c)| if way == Way::Down { r == 0 } else { c == 0 }).collect();
    while let Some((r, c)) = open.pop() {
        let has_arrived = if way == Way::Down { r + 1 == marked.len() } else { c + 1 == marked[r].len() };
        if has_arrived {
            return true;
        }
        for &step in cells.steps() {
            if let Some((r, c)) = marked_at(&unseen, (r, c), step) {
                unseen[r][c] = false;
                open.push((r, c));
            }
        }
    }
    false
}
