//! Checks that a certificate's generators make a commutative monoid, and fills its table.
//!
//! Maps that commute, and that lead from 0 to every element, generate a commutative monoid with one map for each element: two
//! products that agree at 0 agree wherever 0 leads.

use std::collections::HashSet;

use winward_core::{Budget, Lease};

use super::MisereQuotient;
use crate::{Rejection, ensure};

pub(super) struct Monoid {
    products: Vec<Vec<u16>>,
    pub(super) is_lost: Vec<bool>,
    _lease: Lease,
}

impl Monoid {
    pub(super) fn new(
        MisereQuotient { order, generators, lost, heaps, .. }: &MisereQuotient,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let order = *order;
        let are_elements = |numbers: &[u16]| numbers.iter().all(|&number| usize::from(number) < order);
        let is_a_map = |map: &Vec<u16>| map.len() == order && are_elements(map);
        ensure(
            (1..=usize::from(u16::MAX)).contains(&order)
                && generators.iter().all(is_a_map)
                && are_elements(lost)
                && are_elements(heaps),
            "some number is no element",
        )?;
        ensure(lost.is_sorted_by(|a, b| a < b), "the lost elements must ascend")?;
        ensure(generators.iter().all(|map| heaps.contains(&map[0])), "some generator is no heap")?;
        let _lease = budget.lease(3 * order * order)?;
        let after =
            |outer: &[u16], inner: &[u16]| -> Vec<u16> { inner.iter().map(|&own| outer[usize::from(own)]).collect() };
        for (a, b) in generators.iter().flat_map(|a| generators.iter().map(move |b| (a, b))) {
            budget.check()?;
            ensure(after(a, b) == after(b, a), "two generators do not commute")?;
        }

        let mut products = vec![Vec::new(); order];
        products[0] = (0..order as u16).collect();
        let mut open = vec![0];
        while let Some(element) = open.pop() {
            budget.check()?;
            for map in generators {
                let multiple = usize::from(map[element]);
                if products[multiple].is_empty() {
                    products[multiple] = after(map, &products[element]);
                    open.push(multiple);
                }
            }
        }
        ensure(products.iter().all(|row| !row.is_empty()), "some element is no product of the generators")?;
        let is_lost: Vec<bool> = (0..order as u16).map(|element| lost.binary_search(&element).is_ok()).collect();
        let losses = |row: &Vec<u16>| row.iter().map(|&product| is_lost[usize::from(product)]).collect::<Vec<_>>();
        ensure(
            products.iter().map(losses).collect::<HashSet<_>>().len() == order,
            "no sum tells two of the elements apart",
        )?;
        Ok(Self { products, is_lost, _lease })
    }

    pub(super) fn times(&self, a: usize, b: usize) -> usize {
        self.products[a][b].into()
    }
}
