//! Lists the positions of a finite family, by trying every value of its free coordinates.

use winward_core::Budget;
use winward_lang::{Error, Instance, Interpreter, Position};
use winward_structure::symbolic::{Coordinates, Family, Unfollowed};

/// The most positions, valid or not, that are listed. A certificate has a label for each valid one.
pub const MOST_POSITIONS: u64 = 1 << 21;

/// Estimates for the lease.
const BYTES_FOR_A_POSITION: usize = 128;
const BYTES_FOR_A_COORDINATE: usize = 48;

/// The valid positions of `family` in dictionary order, unless there are too many.
pub fn positions(instance: &Instance, family: &Family, budget: &Budget) -> Result<Option<Vec<Position>>, Unfollowed> {
    let coordinates = Coordinates::new(instance);
    let interpreter = Interpreter::new(instance, budget);
    let Some(sizes) = sizes(&coordinates, family) else { return Ok(None) };
    let count = sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size));
    if count > MOST_POSITIONS {
        return Ok(None);
    }
    let bytes = count as usize * (BYTES_FOR_A_POSITION + BYTES_FOR_A_COORDINATE * sizes.len());
    let _lease = budget.lease(bytes).map_err(Error::from)?;
    let mut all = Vec::new();
    let mut numbers = vec![0; sizes.len()];
    for _ in 0..count {
        budget.check().map_err(Error::from)?;
        let position = family.follow(&interpreter, coordinates.position(&numbers))?;
        for &mover in &family.movers {
            let position = Position { mover, ..position.clone() };
            all.extend(family.admits(&interpreter, &position)?.then_some(position));
        }
        advance(&mut numbers, &sizes);
    }
    Ok(Some(all))
}

/// How many values each coordinate of the state takes in `family`, unless a free one has no bound.
fn sizes(coordinates: &Coordinates, family: &Family) -> Option<Vec<u64>> {
    let mut sizes = Vec::new();
    for (&owner, &bound) in coordinates.owners.iter().zip(&coordinates.bounds) {
        sizes.push(if family.free[owner] { bound?.checked_add(1)? } else { 1 });
    }
    Some(sizes)
}

/// Steps to the next tuple in dictionary order, as an odometer does.
fn advance(numbers: &mut [u64], sizes: &[u64]) {
    for (number, &size) in numbers.iter_mut().zip(sizes).rev() {
        *number += 1;
        if *number < size {
            return;
        }
        *number = 0;
    }
}
