//! Independent parts of a board, in a game that the player who has no move loses.
//!
//! Who wins a small part, with each player moving first, is found by a plain search and remembered. A part that whoever moves
//! first loses is worth nothing: the player who wins the rest answers each move in it. So it is dropped, and so are two parts that
//! are worth nothing together, as a part and its negative are. If one player wins all that is left, whoever moves first in each
//! part, she wins the whole.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use winward_core::Player;

use super::bits::Bits;

/// The most cells in a part that is looked up, and in two that are tried together.
const SMALL: i32 = 8;
const SMALL_PAIR: i32 = 8;
const REMEMBERED_BITS: u32 = 15;

/// A game whose moves read and write few cells.
pub(super) trait Divisible {
    type Set: Bits;
    /// What all cells hold.
    type Cells: Copy + Default + Eq + Hash;

    /// Cells that no move will ever join to others, and that hold the lowest of `rest`.
    fn part(&self, cells: Self::Cells, rest: Self::Set) -> Self::Set;

    /// The position in which there is no move outside `part`.
    fn within(&self, cells: Self::Cells, part: Self::Set) -> Self::Cells;

    /// Whether `test` holds of what some move of `player` leaves.
    fn any_option(&self, cells: Self::Cells, player: Player, test: &mut dyn FnMut(Self::Cells) -> bool) -> bool;
}

/// For some small positions, whether the player to move wins. A newer entry takes the place of an older.
pub(super) struct SmallParts<C>(Vec<Option<(C, Player, bool)>>);

impl<C: Copy + Default + Eq + Hash> SmallParts<C> {
    pub(super) fn new() -> Self {
        Self(vec![None; 1 << REMEMBERED_BITS])
    }

    fn wins(&mut self, game: &impl Divisible<Cells = C>, cells: C, mover: Player) -> bool {
        let slot = (FxBuildHasher.hash_one((cells, mover)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - REMEMBERED_BITS)) as usize;
        if let Some((_, _, wins)) = self.0[slot].filter(|own| (own.0, own.1) == (cells, mover)) {
            return wins;
        }
        let wins = game.any_option(cells, mover, &mut |left| !self.wins(game, left, mover.other()));
        self.0[slot] = Some((cells, mover, wins));
        wins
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
        // Each small part that is worth something, with whether the mover and the opponent win it by moving first.
        let mut kept: SmallVec<[(G::Set, [bool; 2]); 8]> = SmallVec::new();
        let (mut rest, mut large) = (live, G::Set::default());
        while rest != G::Set::default() {
            let part = game.part(*cells, rest);
            rest = rest & !part;
            if part.count() > SMALL {
                large = large | part;
                continue;
            }
            let mut starts_winning =
                |part| [mover, mover.other()].map(|player| self.wins(game, game.within(*cells, part), player));
            let class = starts_winning(part);
            if class == [false; 2] {
                continue;
            }
            let may_cancel = |&(other, [own, theirs]): &(G::Set, [bool; 2])| {
                [theirs, own] == class && (part | other).count() <= SMALL_PAIR
            };
            match kept.iter().position(|other| may_cancel(other) && starts_winning(part | other.0) == [false; 2]) {
                Some(other) => drop(kept.swap_remove(other)),
                None => kept.push((part, class)),
            }
        }
        *cells = game.within(*cells, kept.iter().fold(large, |all, (part, _)| all | *part));
        let count = |class: [bool; 2]| kept.iter().filter(|(_, own)| *own == class).count();
        match (count([true, false]), count([true, true]), count([false, true])) {
            _ if large != G::Set::default() => None,
            (0, 0, _) => Some(false),
            // She moves first in the one part that needs it.
            (_, 0 | 1, 0) => Some(true),
            _ => None,
        }
    }
}
