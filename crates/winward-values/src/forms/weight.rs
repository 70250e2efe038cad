//! Atomic weights: about how many ups an all-small game is worth.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use winward_core::{Limit, Player};

use super::order::remote_star;
use super::{Calculator, Form, Simple};
use crate::Dyadic;

impl Calculator<'_> {
    /// Nothing unless `form` is all small: at each of its followers, both players can move or neither can.
    pub fn atomic_weight(&mut self, form: Form) -> Result<Option<Form>, Limit> {
        let mut weights = FxHashMap::default();
        if self.node(form).is_all_small {
            self.fold(form, &mut weights, Self::weight_from_options)?;
        }
        Ok(weights.remove(&form))
    }

    fn weight_from_options(&mut self, form: Form, weights: &FxHashMap<Form, Form>) -> Result<Form, Limit> {
        if let Some(simple) = self.as_simple(form) {
            return self.simple(Dyadic::from(simple.ups));
        }
        let mut shifted = |player: Player, by: i64| -> Result<Vec<Form>, Limit> {
            let shift = self.simple(Dyadic::from(by))?;
            self.options(form, player)?.iter().map(|option| self.add(weights[option], shift)).collect()
        };
        let (mut left, mut right) = (shifted(Player::First, -2)?, shifted(Player::Second, 2)?);
        let weight = self.game([&mut left, &mut right])?;
        if !self.as_simple(weight).is_some_and(|own| own.is_number() && own.number.is_integer()) {
            return Ok(weight);
        }
        // Of the integers that fit between the options, a remote star tells which.
        let remote = self.simple(Simple::nimber(remote_star(self.node(form))))?;
        let integer = match self.compare(form, remote)? {
            Some(Ordering::Less) => left.iter().map(|&own| self.node(own).floor.least_integer_above()).max(),
            Some(Ordering::Greater) => right.iter().map(|&own| -&self.node(-own).floor.least_integer_above()).min(),
            _ => None,
        };
        self.simple(integer.unwrap_or(Dyadic::ZERO))
    }
}
