//! The labels of all positions in a box, for the guesses that compare far parts of a table.

use winward_core::{Halt, Label, Lease, Outcome};
use winward_lang::Position;
use winward_structure::symbolic::Family;

use crate::formula::plane::Plane;
use crate::samples::Oracle;

/// In place of an output, where the numbers are no valid position.
pub(super) const NO_POSITION: i64 = -1;
/// A shorter side shows no pattern.
const SHORTEST_SIDE: usize = 8;

pub(crate) struct Grid {
    /// The free coordinates.
    pub(super) free: Vec<usize>,
    /// How many values of each there are.
    pub(super) sides: Vec<usize>,
    /// Whether those are all that it can have.
    pub(super) is_whole: Vec<bool>,
    /// The output of each label, in dictionary order.
    pub(super) outputs: Vec<i64>,
    _lease: Lease,
}

impl Grid {
    /// The box with about `size` positions, unless it is too small or `label` leaves one of them out.
    pub(crate) fn new(
        oracle: &Oracle<'_>,
        family: &Family,
        size: usize,
        label: impl FnOnce(&[Position]) -> Result<Vec<Option<Label>>, Halt>,
    ) -> Result<Option<Self>, Halt> {
        let free = oracle.free(family);
        let most_values = |&own: &usize| {
            oracle.coordinates.bounds[own]
                .and_then(|bound| usize::try_from(bound).ok()?.checked_add(1))
                .unwrap_or(usize::MAX)
        };
        let most_values: Vec<usize> = free.iter().map(most_values).collect();
        let volume =
            |side: usize| most_values.iter().fold(1usize, |volume, &most| volume.saturating_mul(side.min(most)));
        let side = Vec::from_iter(1..=size).partition_point(|&side| volume(side) <= size);
        if side < SHORTEST_SIDE {
            return Ok(None);
        }
        let sides: Vec<usize> = most_values.iter().map(|&most| side.min(most)).collect();
        let _positions = oracle.lease(volume(side))?;
        let mut outputs = vec![NO_POSITION; volume(side)];
        let (mut cells, mut positions) = (Vec::new(), Vec::new());
        for cell in 0..outputs.len() {
            oracle.budget.check_at(cell as u64)?;
            let numbers: Vec<u64> = numbers_at(&sides, cell).into_iter().map(|number| number as u64).collect();
            if let Some(position) = oracle.member(family, &free, &numbers)? {
                cells.push(cell);
                positions.push(position);
            }
        }
        for (cell, label) in cells.into_iter().zip(label(&positions)?) {
            let Some(label) = label else { return Ok(None) };
            outputs[cell] = label.output();
        }
        let is_whole = most_values.iter().map(|&most| most <= side).collect();
        Ok(Some(Self { free, sides, is_whole, _lease: oracle.budget.lease(size_of_val(&outputs[..]))?, outputs }))
    }

    /// Whether the positions of `family` are the pairs of two natural numbers.
    pub(crate) fn is_a_plane(oracle: &Oracle<'_>, family: &Family) -> bool {
        let free = oracle.free(family);
        let is_natural = |&own: &usize| {
            oracle.coordinates.bounds[own].is_none()
                && oracle.instance.domains()[oracle.coordinates.owners[own]].least() == Some(0)
        };
        free.len() == 2 && free.iter().all(is_natural)
    }

    /// Where the outcome is `outcome`, by cones. The family must be a plane.
    pub(crate) fn by_cones(&self, oracle: &Oracle<'_>, outcome: Outcome) -> Option<String> {
        let holds: Vec<bool> = self.outputs.iter().map(|&output| output == Label::Outcome(outcome).output()).collect();
        if self.outputs.contains(&NO_POSITION) {
            return None;
        } else if !holds.contains(&true) {
            return Some("false".to_owned());
        }
        let names = [0, 1].map(|axis| oracle.name_of(self.free[axis]));
        Plane { names: names.each_ref().map(String::as_str), side: self.sides[0] as i64, holds }.condition()
    }
}

/// The coordinates of a cell in a box with these sides.
pub(super) fn numbers_at(sides: &[usize], mut cell: usize) -> Vec<usize> {
    let mut numbers = vec![0; sides.len()];
    for (number, side) in numbers.iter_mut().zip(sides).rev() {
        *number = cell % side;
        cell /= side;
    }
    numbers
}
