//! Independent parts of a board, in a game that the player who has no move loses.
//!
//! The value of each small part is worked out and remembered. Parts that are worth nothing are dropped, be it one alone, two that
//! are each other's negatives, or all together. Where no large part is left, the values tell who wins.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use winward_core::{Budget, Limit, Outcome, Player};
use winward_values::{Calculator, Class, Form, Notes, Store};

use crate::bits::Bits;

const REMEMBERED_BITS: u32 = 15;
/// With more memory than this in values and their sums, all are forgotten.
const MOST_BYTES: usize = 1 << 22;

/// A game whose moves read and write few cells.
pub(super) trait Divisible {
    type Set: Bits;
    /// What all cells hold.
    type Cells: Copy + Default + Eq + Hash;

    /// The most cells in a part that is looked up. Larger ones are too many, and are seldom met again.
    const SMALL: i32;

    /// Cells that no move will ever join to others, and that hold the lowest of `rest`.
    fn part(&self, cells: Self::Cells, rest: Self::Set) -> Self::Set;

    /// The position in which there is no move outside `part`.
    fn within(&self, cells: Self::Cells, part: Self::Set) -> Self::Cells;

    /// Visits what each move of `player` leaves.
    fn each_option(&self, cells: Self::Cells, player: Player, visit: &mut dyn FnMut(Self::Cells));
}

/// The values of some small positions. A newer entry takes the place of an older.
pub(super) struct SmallParts<C> {
    known: Vec<Option<(C, Form)>>,
    store: Store,
    notes: Notes,
}

impl<C: Copy + Default + Eq + Hash> SmallParts<C> {
    pub(super) fn new() -> Self {
        let budget = Budget::unlimited().with_memory(MOST_BYTES);
        let (store, notes) =
            Store::new(&budget).and_then(|store| Ok((store, Notes::new(&budget)?))).expect("nothing is set aside yet");
        Self { known: vec![None; 1 << REMEMBERED_BITS], store, notes }
    }

    /// It nests once for each move, and a small part has few in a row.
    fn value(&mut self, game: &impl Divisible<Cells = C>, cells: C) -> Result<Form, Limit> {
        let slot =
            (FxBuildHasher.hash_one(cells).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - REMEMBERED_BITS)) as usize;
        if let Some((_, form)) = self.known[slot].filter(|own| own.0 == cells) {
            return Ok(form);
        }
        let [left, right] = [Player::First, Player::Second].map(|player| {
            let mut options = Vec::new();
            game.each_option(cells, player, &mut |left| options.push(left));
            options.into_iter().map(|left| self.value(game, left)).collect::<Result<Vec<Form>, Limit>>()
        });
        let form = Calculator::new(&self.store, &mut self.notes).game([&mut left?, &mut right?])?;
        self.known[slot] = Some((cells, form));
        Ok(form)
    }

    /// Drops from `cells` the parts of `live` that are worth nothing. Returns whether `mover` wins, if the parts show that.
    #[inline(always)]
    pub(super) fn simplify<G: Divisible<Cells = C>>(
        &mut self,
        game: &G,
        cells: &mut C,
        live: G::Set,
        mover: Player,
    ) -> Option<bool> {
        self.by_values(game, cells, live, mover).unwrap_or_else(|_| {
            *self = Self::new();
            None
        })
    }

    #[inline(always)]
    fn by_values<G: Divisible<Cells = C>>(
        &mut self,
        game: &G,
        cells: &mut C,
        live: G::Set,
        mover: Player,
    ) -> Result<Option<bool>, Limit> {
        let (mut parts, mut forms): (SmallVec<[G::Set; 8]>, SmallVec<[Form; 8]>) = Default::default();
        let (mut rest, mut large) = (live, G::Set::default());
        while rest != G::Set::default() {
            let part = game.part(*cells, rest);
            rest = rest & !part;
            if part.count() > G::SMALL {
                large = large | part;
                continue;
            }
            let form = self.value(game, game.within(*cells, part))?;
            if let Some(other) = forms.iter().position(|&other| other == -form) {
                parts.swap_remove(other);
                forms.swap_remove(other);
            } else if form != Form::ZERO {
                parts.push(part);
                forms.push(form);
            }
        }
        let mut calculator = Calculator::new(&self.store, &mut self.notes);
        if large == G::Set::default() {
            return Ok(Some(Class::of(calculator.sign_of_sum(&forms)?).outcome(mover) == Outcome::Win));
        } else if forms.len() > 2 && calculator.sum(&forms)? == Form::ZERO {
            parts.clear();
        }
        *cells = game.within(*cells, parts.iter().fold(large, |all, part| all | *part));
        Ok(None)
    }
}
