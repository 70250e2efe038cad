//! The parts of a board whose cells have up to four codes, on bit masks.
//!
//! Some pairs of cells are *joined*, enough of them that the cells of each move hang together. If a code is inert, no move can touch
//! two groups of other cells that no joint connects. So those are independent games, now and for ever.

use std::collections::BTreeMap;

use winward_core::local::{Code, PartisanGame};
use winward_core::{Budget, Limit, Player};

use super::turns::Turns;
use super::{Divided, Entry, OnCells};
use crate::bits::Bits;
use crate::impartial::search::Stop;
use crate::planes::{Cells, Class, Demand, Demands, classes, holders, of_codes};

/// Each is tried at each part.
const MOST_CLASSES: usize = 1 << 12;

pub(super) struct Masks<B> {
    renamed: Vec<Code>,
    classes: [Vec<Class<B>>; 2],
    /// If a code is inert: each distance between joined cells, with the lower cells.
    joints: Option<Vec<(usize, B)>>,
    /// The cells that have a move to themselves. Any other is worth nothing alone.
    playable_alone: B,
    turns: Turns<B>,
}

/// The cells that `joints` connect to `from` within `cells`.
#[inline(always)]
fn flood<B: Bits>(joints: &[(usize, B)], mut from: B, cells: B) -> B {
    loop {
        let before = from;
        for &(distance, lower) in joints {
            from = (from | (from & lower) << distance | from >> distance & lower) & cells;
        }
        if from == before || from == cells {
            return from;
        }
    }
}

/// Short moves come first, since a longer one often hangs together by their joints.
fn joints<B: Bits>(moves: &[Vec<Vec<Demand>>; 2]) -> Vec<(usize, B)> {
    let mut footprints: Vec<B> = moves.iter().flatten().map(|made| B::of(made.iter().map(|own| own.0))).collect();
    footprints.sort_unstable_by_key(|&cells| (cells.count(), cells));
    footprints.dedup();
    let mut joints: BTreeMap<usize, B> = BTreeMap::new();
    for cells in footprints {
        loop {
            let reached = flood(&Vec::from_iter(joints.clone()), cells.lowest(), cells);
            let pairs =
                reached.places().flat_map(|a| (cells ^ reached).places().map(move |b| (a.abs_diff(b), a.min(b))));
            let Some((distance, lower)) = pairs.min() else { break };
            let own = joints.entry(distance).or_default();
            *own = *own | B::bit(lower);
        }
    }
    joints.into_iter().collect()
}

impl<B: Bits> Masks<B> {
    /// Nothing unless the game fits.
    pub(super) fn new(game: &PartisanGame, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(demands) = Demands::new(game).filter(|_| (1..=B::LEN).contains(&game.cells)) else { return Ok(None) };
        let [Some(left), Some(right)] = demands.moves.clone().map(|own| classes(own, MOST_CLASSES)) else {
            return Ok(None);
        };
        Ok(Some(Self {
            classes: [left, right],
            joints: demands.has_inert.then(|| joints(&demands.moves)),
            playable_alone: B::of(demands.moves.iter().flatten().filter(|made| made.len() == 1).map(|made| made[0].0)),
            turns: Turns::new(&demands, game, budget)?,
            renamed: demands.renamed,
        }))
    }

    /// Whether a part is the same game wherever it lies.
    pub(super) fn slides(&self) -> bool {
        self.turns.slides()
    }

    #[inline(always)]
    fn split(&self, cells: Cells<B>, parts: &mut Vec<Entry<Cells<B>>>) {
        let mut add = |part: Cells<B>| {
            let (key, is_negative) = self.turns.least(part);
            parts.push(Entry::Part(key, is_negative));
        };
        let Some(joints) = &self.joints else { return add(cells) };
        let live = cells[0] | cells[1];
        let mut rest = joints.iter().fold(live & self.playable_alone, |rest, &(distance, lower)| {
            let pairs = live & lower & live >> distance;
            rest | pairs | pairs << distance
        });
        while !rest.is_zero() {
            let part = flood(joints, rest.lowest(), rest);
            rest = rest ^ part;
            add(cells.map(|plane| plane & part));
        }
    }
}

impl<B: Bits> Divided for Masks<B> {
    type Key = Cells<B>;
    type Scratch = ();

    fn scratch(&self) {}

    fn options(&self, &cells: &Cells<B>, (): &mut (), entries: &mut Vec<Entry<Cells<B>>>) -> Result<(), Stop> {
        let holders = holders(cells);
        for (player, classes) in [Player::First, Player::Second].into_iter().zip(&self.classes) {
            for class in classes {
                for anchor in class.legal(&holders).places() {
                    entries.push(Entry::Move(player));
                    self.split(class.played(cells, anchor), entries);
                }
            }
        }
        Ok(())
    }
}

impl<B: Bits> OnCells for Masks<B> {
    fn parts_of(&self, codes: &[Code], (): &mut (), parts: &mut Vec<Entry<Cells<B>>>) -> Result<(), Stop> {
        self.split(of_codes(codes, &self.renamed), parts);
        Ok(())
    }
}
