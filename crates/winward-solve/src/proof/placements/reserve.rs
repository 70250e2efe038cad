//! Shows that one player outlasts the other, by counting the moves that she can reserve. The idea is that of Bullock's solver for
//! Domineering (2002); here the kinds of place are derived from the pieces.
//!
//! Each of his moves takes at least `size` of the cells that he can use now. So if she makes `a` moves, which cover `c` of those
//! cells, he makes at most `(usable - c) / size`. Her *score* is `size * a + c`. She wins by moving first if it exceeds the usable
//! cells, and by moving second if it does once `size` is added.
//!
//! She sets aside disjoint places for her pieces:
//!
//! - A *safe* place is one that no move of his touches. It is always hers.
//! - A *shelter* is two places, of which the first makes the second safe. No move of his touches two shelters.
//! - Any other is *alone* if no move of his touches it and another place too, and otherwise *shared*. It is *heavy* if he could use
//!   two of its cells.
//!
//! Each move of his spoils some places, and each of hers takes one. That is a small game on five counts, and its value is looked up.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::pieces::Pieces;
use crate::bits::Bits;

/// The counts of shelters, and of places that are alone and heavy, alone and light, shared and heavy, and shared and light.
type Counts = [usize; 5];
const SHELTERS: usize = 0;
const ALONE: [usize; 2] = [1, 2];
const SHARED: [usize; 2] = [3, 4];
/// Any further places are ignored.
const MOST: Counts = [7, 7, 7, 15, 7];
const UNKNOWN: u16 = u16::MAX;

/// Pairs of places of one shape that may be shelters.
struct Shelters<B> {
    shape: usize,
    /// From the first place to the second.
    distance: isize,
    /// The first places.
    anchors: B,
    /// The moves of his that touch the second and not the first: their shape, and how far they lie from the first.
    intruders: Vec<(usize, isize)>,
}

/// What one player needs in order to count.
pub(super) struct Reserve<B> {
    shelters: Vec<Shelters<B>>,
    /// The cells of his smallest piece, and of his largest.
    size: i32,
    reach: usize,
    /// What each kind of place adds to her score.
    scores: [i32; 5],
    /// The value of the game on the counts, with him to move and with her. It is filled as it is needed.
    values: Vec<[AtomicU16; 2]>,
}

impl<B: Bits> Reserve<B> {
    pub(super) fn new<const SHAPES: usize, const SIZE: usize>(
        hers: &Pieces<B, SHAPES, SIZE>,
        his: &Pieces<B, SHAPES, SIZE>,
    ) -> Self {
        let all_of_his = his.legal(!B::zero());
        let mut by_distance: BTreeMap<(usize, isize), Shelters<B>> = BTreeMap::new();
        for (index, shape) in hers.0.iter().enumerate() {
            for first in shape.anchors.places() {
                let cells = shape.cells << first;
                let blocked = his.touching(&all_of_his, cells);
                for second in shape.within(his.cover(&blocked) & !cells).places() {
                    let distance = second as isize - first as isize;
                    let new = Shelters { shape: index, distance, anchors: B::zero(), intruders: Vec::new() };
                    let own = by_distance.entry((index, distance)).or_insert(new);
                    own.anchors = own.anchors | B::bit(first);
                    for (other, touching) in his.touching(&all_of_his, shape.cells << second).into_iter().enumerate() {
                        own.intruders.extend(
                            (touching & !blocked[other])
                                .places()
                                .map(|anchor| (other, anchor as isize - first as isize)),
                        );
                    }
                    own.intruders.sort_unstable();
                    own.intruders.dedup();
                }
            }
        }
        let size = his.sizes().min().unwrap_or(1);
        let in_a_shelter = 2 * hers.sizes().min().unwrap_or(0);
        Self {
            shelters: by_distance.into_values().collect(),
            size,
            reach: his.sizes().max().unwrap_or(1) as usize,
            scores: [2 * size + in_a_shelter, size + 2, size + 1, size + 2, size + 1],
            values: (0..MOST.iter().map(|most| most + 1).product()).map(|_| [UNKNOWN; 2].map(AtomicU16::new)).collect(),
        }
    }

    /// The score that she is sure of from places with these counts.
    #[inline(always)]
    fn value(&self, counts: Counts, is_her_turn: bool) -> i32 {
        let index = counts.iter().zip(MOST).fold(0, |index, (&count, most)| index * (most + 1) + count);
        let slot = &self.values[index][usize::from(is_her_turn)];
        if slot.load(Relaxed) == UNKNOWN {
            slot.store(self.work_out(counts, is_her_turn) as u16, Relaxed);
        }
        slot.load(Relaxed).into()
    }

    #[cold]
    fn work_out(&self, counts: Counts, is_her_turn: bool) -> i32 {
        let less = |taken: &[(usize, usize)]| {
            let mut left = counts;
            taken.iter().for_each(|&(kind, count)| left[kind] = left[kind].saturating_sub(count));
            left
        };
        if is_her_turn {
            let take = |kind: usize| self.scores[kind] + self.value(less(&[(kind, 1)]), false);
            return (0..counts.len()).filter(|&kind| counts[kind] > 0).map(take).max().unwrap_or(0);
        }
        // Fewer places are never better for her, so he spoils all that one move can.
        let mut spoilt: Vec<Counts> = ALONE.map(|kind| less(&[(kind, 1)])).into();
        for (shelters, heavy) in
            (0..=1).flat_map(|shelters| (0..=self.reach - shelters).map(move |heavy| (shelters, heavy)))
        {
            spoilt.push(less(&[(SHELTERS, shelters), (SHARED[0], heavy), (SHARED[1], self.reach - shelters - heavy)]));
        }
        spoilt.into_iter().map(|left| self.value(left, true)).min().unwrap_or(0)
    }

    /// A quick guess at [`Reserve::outlasts`], where she could lay `room` pieces and he can use so many cells. She gets about half of
    /// the places that he can touch, and each of those counts about double.
    #[inline(always)]
    pub(super) fn may_outlast(&self, room: i32, usable: i32) -> bool {
        self.size.max(2) * room + 1 > usable
    }

    /// Whether she is sure to win on `free`.
    #[inline(always)]
    pub(super) fn outlasts<const SHAPES: usize, const SIZE: usize>(
        &self,
        hers: &Pieces<B, SHAPES, SIZE>,
        his: &Pieces<B, SHAPES, SIZE>,
        free: B,
        is_her_turn: bool,
    ) -> bool {
        let his_moves = his.legal(free);
        let usable = his.cover(&his_moves);
        let (safe, safe_cells) = hers.pack(free & !usable);
        let mut counts: Counts = [0; 5];

        // The cells of the places that he can touch, and those that a move of his joins to a shelter.
        let (mut exposed, mut near_shelters) = (B::zero(), B::zero());
        for Shelters { shape, distance, anchors, intruders } in &self.shelters {
            let shape = &hers.0[*shape % SHAPES];
            let room = shape.within(usable);
            let pairs = *anchors & room & room.down(*distance);
            let pairs =
                intruders.iter().fold(pairs, |pairs, &(other, offset)| pairs & !his_moves[other % SHAPES].down(offset));
            for first in pairs.places() {
                let cells = shape.cells << first | shape.cells << first.wrapping_add_signed(*distance);
                if !cells.meets(near_shelters) {
                    counts[SHELTERS] += 1;
                    exposed = exposed | cells;
                    near_shelters = near_shelters | his.cover(&his.touching(&his_moves, cells));
                }
            }
        }
        let mut places = [B::zero(); SHAPES];
        for (own, shape) in places.iter_mut().zip(&hers.0) {
            *own = shape.packed(free & !safe_cells & !exposed);
            exposed = exposed | shape.cover(*own);
        }
        let mut twice = his_moves;
        twice.iter_mut().zip(&his.0).for_each(|(own, shape)| *own = *own & shape.meeting_twice(exposed));
        let shared_cells = his.cover(&twice);
        for (own, shape) in places.into_iter().zip(&hers.0) {
            let (shared, heavy) = (shape.meeting(shared_cells), shape.meeting_twice(usable));
            for (kinds, own) in [(ALONE, own & !shared), (SHARED, own & shared)] {
                counts[kinds[0]] += (own & heavy).count() as usize;
                counts[kinds[1]] += (own & !heavy).count() as usize;
            }
        }
        counts.iter_mut().zip(MOST).for_each(|(count, most)| *count = most.min(*count));
        let score = self.size * (safe + i32::from(!is_her_turn)) + self.value(counts, is_her_turn);
        score > usable.count()
    }
}
