//! Games in which a move covers some free cells for good, and the player who has no move loses.
//!
//! A position is the set of free cells that some piece can still cover. `pieces` finds and packs the moves of one player, all at
//! once by shifts, and `reserve` tells when one player is sure of more moves than the other can make.

mod pieces;
mod reserve;

use winward_core::local::{Code, PartisanGame};
use winward_core::{Halt, Outcome, Player};

use self::pieces::Pieces;
use self::reserve::Reserve;
use super::board::{Board, Pruning};
use super::parts::{Divisible, SmallParts};
use super::symmetry::Symmetries;
use super::tree::{Children, Tree};
use crate::bits::{Bits, key_of_one};

const LARGE: i32 = 24;
/// In the promise of a move, a cell counts 1. These are for a piece, and for each doubling of the move's history.
const FOR_A_PIECE: i32 = 16;
const FOR_A_DOUBLING: i32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    free: B,
    mover: Player,
    /// Where the last piece was laid.
    anchor: u8,
}

pub(super) struct Scratch<B> {
    parts: SmallParts<B>,
    /// For each player and place, the size of the searches that a piece there has decided.
    history: [[u64; 128]; 2],
}

/// Each player's pieces have at most `SHAPES` shapes, of at most `SIZE` cells.
pub(super) struct Placements<B, const WORDS: usize, const SHAPES: usize, const SIZE: usize> {
    /// The code of a free cell.
    free: Code,
    pieces: [Pieces<B, SHAPES, SIZE>; 2],
    reserves: [Reserve<B>; 2],
    symmetries: Symmetries<B>,
    pruning: Pruning,
}

impl<B: Bits, const WORDS: usize, const SHAPES: usize, const SIZE: usize> Placements<B, WORDS, SHAPES, SIZE> {
    /// Nothing unless the game is of this family, and fits these constants.
    pub(super) fn new(game: &PartisanGame, pruning: Pruning) -> Option<Self> {
        let touches = || game.moves.iter().flatten().flatten();
        let free = touches().next()?.becomes.iter().position(Option::is_some)?;
        let covers = |touch: &winward_core::local::Touch| {
            touch.becomes.iter().enumerate().all(|(old, new)| {
                new.is_some_and(|new| usize::from(new) != free) == (old == free) && (old == free || new.is_none())
            })
        };
        (game.cells <= B::LEN && touches().all(covers)).then_some(())?;
        let moves: [Vec<B>; 2] = game
            .moves
            .each_ref()
            .map(|moves| moves.iter().map(|made| B::of(made.iter().map(|touch| touch.cell))).collect());
        let pieces = [Pieces::new(&moves[0])?, Pieces::new(&moves[1])?];
        let reserves = [0, 1].map(|own| Reserve::new(&pieces[own], &pieces[1 - own]));
        let relations = moves
            .iter()
            .zip(0..)
            .flat_map(|(moves, role)| moves.iter().map(move |own| own.places().map(|cell| (cell, role)).collect()));
        let symmetries = Symmetries::new(relations.filter(|_| pruning.symmetry));
        Some(Self { free: free as Code, pieces, reserves, symmetries, pruning })
    }

    /// The mover's pieces, and the opponent's.
    #[inline(always)]
    fn sides(&self, mover: Player) -> [&Pieces<B, SHAPES, SIZE>; 2] {
        [&self.pieces[mover as usize], &self.pieces[mover.other() as usize]]
    }

    /// The node after a move that leaves `free`; how promising that move is, by how many pieces each player could still lay and how
    /// many of those are safe from the other; and whether it is worth counting if she outlasts him.
    #[inline(always)]
    fn child(&self, free: B, mover: Player) -> (Node<B>, i32, bool) {
        let [own, other] = self.sides(mover);
        let (her_cells, his_cells) = (own.cover(&own.legal(free)), other.cover(&other.legal(free)));
        let (room, safe) = (own.count_packed(free), own.count_packed(free & !his_cells));
        let lead = room - other.count_packed(free) + safe - other.count_packed(free & !her_cells);
        let promise = FOR_A_PIECE * lead + her_cells.count() - his_cells.count();
        let is_close = self.reserves[mover as usize].may_outlast(room, his_cells.count());
        (
            Node {
                free: if self.pruning.dead_cells { her_cells | his_cells } else { free },
                mover: mover.other(),
                anchor: 0,
            },
            promise,
            is_close,
        )
    }
}

impl<B: Bits, const WORDS: usize, const SHAPES: usize, const SIZE: usize> Divisible
    for Placements<B, WORDS, SHAPES, SIZE>
{
    type Set = B;
    type Cells = B;

    const SMALL: i32 = 8;

    #[inline(always)]
    fn part(&self, free: B, rest: B) -> B {
        let legal = self.pieces.each_ref().map(|pieces| pieces.legal(free));
        let mut part = rest.lowest();
        loop {
            let before = part;
            for (pieces, legal) in self.pieces.iter().zip(&legal) {
                part = part | pieces.cover(&pieces.touching(legal, part));
            }
            if part == before || part == rest {
                return part;
            }
        }
    }

    #[inline(always)]
    fn within(&self, free: B, part: B) -> B {
        free & part
    }

    fn each_option(&self, free: B, player: Player, visit: &mut dyn FnMut(B)) {
        self.pieces[player as usize].each(free).for_each(|piece| visit(free ^ piece));
    }
}

impl<B: Bits, const WORDS: usize, const SHAPES: usize, const SIZE: usize> Tree for Placements<B, WORDS, SHAPES, SIZE>
where
    [u64; WORDS]: Default,
{
    type Node = Node<B>;
    type Key = [u64; WORDS];
    type Scratch = Scratch<B>;

    fn key_words(&self) -> usize {
        WORDS
    }

    fn scratch(&self) -> Scratch<B> {
        Scratch { parts: SmallParts::new(), history: [[0; 128]; 2] }
    }

    #[inline(always)]
    fn settle(&self, node: &mut Node<B>, Scratch { parts, .. }: &mut Scratch<B>) -> Option<bool> {
        let Node { free, mover, .. } = *node;
        let [own, other] = self.sides(mover);
        let may_outlast = || {
            self.reserves[mover as usize]
                .may_outlast(own.count_packed(free) + 1, other.cover(&other.legal(free)).count())
        };
        if self.pruning.bounds && may_outlast() && self.reserves[mover as usize].outlasts(own, other, free, true) {
            Some(true)
        } else if self.pruning.parts {
            parts.simplify(self, &mut node.free, free, mover)
        } else {
            None
        }
    }

    #[inline(always)]
    fn key(&self, node: &Node<B>) -> [u64; WORDS] {
        key_of_one(self.symmetries.least([node.free], |[free]| free))
    }

    #[inline(always)]
    fn tag(&self, node: &Node<B>) -> u8 {
        node.mover as u8
    }

    #[inline(always)]
    fn is_large(&self, node: &Node<B>) -> bool {
        node.free.count() >= LARGE
    }

    #[inline(always)]
    fn expand(
        &self,
        node: &Node<B>,
        scratch: &mut Scratch<B>,
        children: &mut Children<Node<B>>,
    ) -> Result<Option<bool>, Halt> {
        let [own, other] = self.sides(node.mover);
        for piece in own.each(node.free) {
            let (child, promise, is_close) = self.child(node.free ^ piece, node.mover);
            if self.pruning.bounds
                && is_close
                && self.reserves[node.mover as usize].outlasts(own, other, child.free, false)
            {
                return Ok(Some(true));
            }
            let anchor = piece.trailing_zeros() as usize % B::LEN;
            let successes = (scratch.history[node.mover as usize][anchor] + 1).ilog2() as i32;
            children.add(Node { anchor: anchor as u8, ..child }, promise + FOR_A_DOUBLING * successes, false);
        }
        Ok(None)
    }

    #[inline(always)]
    fn reward(&self, node: &Node<B>, child: &Node<B>, nodes: u64, scratch: &mut Scratch<B>) {
        scratch.history[node.mover as usize][usize::from(child.anchor) % 128] += nodes + 1;
    }
}

impl<B: Bits, const WORDS: usize, const SHAPES: usize, const SIZE: usize> Board for Placements<B, WORDS, SHAPES, SIZE>
where
    [u64; WORDS]: Default,
{
    fn node(&self, codes: &[Code], mover: Player, _: Outcome) -> Node<B> {
        Node { free: B::of((0..codes.len()).filter(|&cell| codes[cell] == self.free)), mover, anchor: 0 }
    }

    fn has_draws(&self) -> bool {
        false
    }

    fn promise(&self, before: &Node<B>, after: &Node<B>) -> i32 {
        self.child(after.free, before.mover).1
    }
}
