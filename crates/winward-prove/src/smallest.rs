//! Lists the smallest positions of a family.
//!
//! A *level* is all the positions whose free numbers have one sum. The list is made of whole levels, each in dictionary
//! order, so the first position in it at which a claim fails is the least of all. The cost is one test of validity for
//! each tuple that is tried.

use std::ops::ControlFlow;

use winward_core::{Budget, Halt, Measure};
use winward_lang::{Instance, Position};
use winward_pack::Packing;
use winward_structure::symbolic::{Family, Unfollowed};

use crate::samples::Oracle;

/// A level is dropped if it takes the list to this many times the size that was asked for. With many coordinates, one
/// level can be far larger than all before it.
const MOST_OVERSHOOT: usize = 8;
/// The tuples that are tried for each position that was asked for, since nearly all may be invalid.
const TRIES_FOR_A_POSITION: usize = 100;

/// About `size` of the smallest valid positions of `instance`.
pub fn smallest_positions(instance: &Instance, size: usize, budget: &Budget) -> Result<Vec<Position>, Halt> {
    Oracle::new(instance, Measure::Outcome, Packing::default(), budget).smallest(&Family::whole(instance), size)
}

impl Oracle<'_> {
    /// About `size` valid positions of `family`, in whole levels. They stop short of any start that has another shape,
    /// so that none is left out.
    pub(crate) fn smallest(&self, family: &Family, size: usize) -> Result<Vec<Position>, Halt> {
        let free = self.free(family);
        let bound_of = |coordinate: usize| self.coordinates.bounds[coordinate].unwrap_or(u64::MAX);
        let bounds: Vec<u64> = self.free_in_state(family).into_iter().map(bound_of).collect();
        let turns = if free.len() > bounds.len() { 2 } else { 1 };
        let mut positions = Vec::new();
        let mut tries = 0;
        let mut lease = self.lease(0)?;
        for sum in 0..=largest_sum(&bounds) {
            let level_start = positions.len();
            let level = each_tuple_with_sum(&bounds, sum, &mut Vec::new(), &mut |values| {
                self.budget.check()?;
                for turn in 0..turns {
                    // Where the turn is not free, the last value goes unread.
                    match self.try_member(family, &free, &[values, &[turn]].concat()) {
                        Ok(position) => positions.extend(position),
                        Err(Unfollowed::Rules(error)) => return Err(error.into()),
                        Err(Unfollowed::OtherShape(_)) => return Ok(ControlFlow::Break(())),
                    }
                }
                lease.resize(self.bytes_for(positions.len()))?;
                tries += 1;
                let has_room = positions.len() < MOST_OVERSHOOT * size && tries < TRIES_FOR_A_POSITION * size;
                Ok(if has_room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })?;
            if level.is_break() {
                positions.truncate(level_start);
                break;
            }
            if positions.len() >= size {
                break;
            }
        }
        Ok(positions)
    }
}

/// The first `most` tuples of `count` natural numbers, by their sum and then in dictionary order.
pub(crate) fn tuples_by_sum(count: usize, most: usize) -> Vec<Vec<u64>> {
    let mut tuples = Vec::new();
    for sum in 0..most as u64 {
        let mut keep = |tuple: &[u64]| {
            tuples.push(tuple.to_vec());
            Ok(if tuples.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        if !matches!(
            each_tuple_with_sum(&vec![u64::MAX; count], sum, &mut Vec::new(), &mut keep),
            Ok(ControlFlow::Continue(()))
        ) {
            break;
        }
    }
    tuples
}

fn largest_sum(bounds: &[u64]) -> u64 {
    bounds.iter().copied().fold(0, u64::saturating_add)
}

/// Visits `prefix` with each continuation within `bounds` that adds up to `sum`, in dictionary order.
fn each_tuple_with_sum(
    bounds: &[u64],
    sum: u64,
    prefix: &mut Vec<u64>,
    visit: &mut impl FnMut(&[u64]) -> Result<ControlFlow<()>, Halt>,
) -> Result<ControlFlow<()>, Halt> {
    let Some((&bound, later_bounds)) = bounds.split_first() else {
        return if sum == 0 { visit(prefix) } else { Ok(ControlFlow::Continue(())) };
    };
    let least = sum.saturating_sub(largest_sum(later_bounds));
    for value in least..=bound.min(sum) {
        prefix.push(value);
        let flow = each_tuple_with_sum(later_bounds, sum - value, prefix, visit)?;
        prefix.pop();
        if flow.is_break() {
            return Ok(flow);
        }
    }
    Ok(ControlFlow::Continue(()))
}
