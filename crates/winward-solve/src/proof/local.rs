//! Games of local moves on cells with up to four codes, which the player who has no move loses.
//!
//! Where some code is inert, the board falls into parts: two cells are in one part while
//! some move that may yet be legal touches both.

use winward_core::local::{Code, PartisanGame};
use winward_core::{Halt, Outcome, Player};

use super::board::{Board, Pruning};
use super::parts::{Divisible, SmallParts};
use super::symmetry::{Relation, Symmetries};
use super::tree::{Children, Tree};
use crate::bits::{Bits, key_of_two};
use crate::planes::{CODES, Cells, Class, Codes, Demand, Demands, classes, holders};

/// With more classes than this, the rules' own native code is as fast.
const MOST_CLASSES: usize = 256;
const LARGE: i32 = 12;

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    cells: Cells<B>,
    mover: Player,
}

pub(super) struct Local<B, const WORDS: usize> {
    /// What each code is called here. An inert one is 0.
    renamed: Vec<Code>,
    classes: [Vec<Class<B>>; 2],
    /// If a code is inert: the moves of both players, each of which tests for the codes that can come to allow it.
    links: Option<Vec<Class<B>>>,
    symmetries: Symmetries<B>,
    cell_count: i32,
}

impl<B: Bits, const WORDS: usize> Local<B, WORDS> {
    /// Nothing unless the game fits these constants.
    pub(super) fn new(game: &PartisanGame, pruning: Pruning) -> Option<Self> {
        (game.cells <= 32 * WORDS).then_some(())?;
        let Demands { renamed, has_inert, moves } = Demands::new(game)?;

        // For each code, those that can come to be it.
        let mut sources: [Codes; CODES] = [1, 2, 4, 8];
        for _ in 0..CODES {
            for &(_, codes, new) in moves.iter().flatten().flatten() {
                let before = leading_to(codes, &sources);
                new.into_iter().for_each(|new| sources[usize::from(new)] |= before);
            }
        }
        let link = |demands: &Vec<Demand>| {
            demands.iter().map(|&(cell, codes, _)| (cell, leading_to(codes, &sources), None)).collect()
        };
        let links = if has_inert && pruning.parts {
            Some(classes(moves.iter().flatten().map(link), MOST_CLASSES)?)
        } else {
            None
        };
        let relation = |player: u64, demands: &Vec<Demand>| -> Relation {
            demands
                .iter()
                .map(|&(cell, codes, new)| (cell, player << 16 | u64::from(codes) << 8 | new.map_or(255, u64::from)))
                .collect()
        };
        let relations =
            moves.iter().zip(0..).flat_map(|(moves, player)| moves.iter().map(move |own| relation(player, own)));
        let symmetries = Symmetries::new(relations.filter(|_| pruning.symmetry));
        let [first, second] = moves.map(|own| classes(own, MOST_CLASSES));
        Some(Self { renamed, classes: [first?, second?], links, symmetries, cell_count: game.cells as i32 })
    }

    #[inline(always)]
    fn count_moves(&self, holders: &[B; 1 << CODES], player: Player) -> i32 {
        self.classes[player as usize].iter().map(|class| class.legal(holders).count()).sum()
    }

    /// Moves that leave the opponent few, and the mover many, come first.
    #[inline(always)]
    fn mobility(&self, after: &Node<B>) -> i32 {
        let holders = holders(after.cells);
        self.count_moves(&holders, after.mover.other()) - 2 * self.count_moves(&holders, after.mover)
    }
}

fn leading_to(codes: Codes, sources: &[Codes; CODES]) -> Codes {
    (0..CODES).filter(|code| codes >> code & 1 == 1).fold(0, |all, code| all | sources[code])
}

impl<B: Bits, const WORDS: usize> Divisible for Local<B, WORDS> {
    type Set = B;
    type Cells = Cells<B>;

    const SMALL: i32 = 6;

    #[inline(always)]
    fn part(&self, cells: Cells<B>, rest: B) -> B {
        let holders = holders(cells);
        let mut part = rest.lowest();
        loop {
            let before = part;
            for link in self.links.iter().flatten() {
                let touching =
                    link.legal(&holders) & link.tests.iter().fold(B::zero(), |near, test| near | part >> test.0);
                part = link.tests.iter().fold(part, |part, test| part | touching << test.0);
            }
            if part == before || part == rest {
                return part;
            }
        }
    }

    #[inline(always)]
    fn within(&self, cells: Cells<B>, part: B) -> Cells<B> {
        cells.map(|bits| bits & part)
    }

    fn each_option(&self, cells: Cells<B>, player: Player, visit: &mut dyn FnMut(Cells<B>)) {
        let holders = holders(cells);
        for class in &self.classes[player as usize] {
            class.legal(&holders).places().for_each(|anchor| visit(class.played(cells, anchor)));
        }
    }
}

impl<B: Bits, const WORDS: usize> Tree for Local<B, WORDS>
where
    [u64; WORDS]: Default,
{
    type Node = Node<B>;
    type Key = [u64; WORDS];
    type Scratch = SmallParts<Cells<B>>;

    const NODES_IN_A_STEP: u64 = 256;

    fn key_words(&self) -> usize {
        WORDS
    }

    fn scratch(&self) -> Self::Scratch {
        SmallParts::new()
    }

    #[inline(always)]
    fn settle(&self, node: &mut Node<B>, parts: &mut Self::Scratch) -> Option<bool> {
        let live = node.cells[0] | node.cells[1];
        self.links.as_ref().and_then(|_| parts.simplify(self, &mut node.cells, live, node.mover))
    }

    #[inline(always)]
    fn key(&self, node: &Node<B>) -> [u64; WORDS] {
        self.symmetries.least(node.cells, key_of_two)
    }

    #[inline(always)]
    fn tag(&self, node: &Node<B>) -> u8 {
        node.mover as u8
    }

    #[inline(always)]
    fn is_large(&self, node: &Node<B>) -> bool {
        (if self.links.is_some() { (node.cells[0] | node.cells[1]).count() } else { self.cell_count }) >= LARGE
    }

    #[inline(always)]
    fn expand(
        &self,
        node: &Node<B>,
        _: &mut Self::Scratch,
        children: &mut Children<Node<B>>,
    ) -> Result<Option<bool>, Halt> {
        let holders = holders(node.cells);
        for class in &self.classes[node.mover as usize] {
            for anchor in class.legal(&holders).places() {
                let child = Node { cells: class.played(node.cells, anchor), mover: node.mover.other() };
                children.add(child, self.mobility(&child), false);
            }
        }
        Ok(None)
    }
}

impl<B: Bits, const WORDS: usize> Board for Local<B, WORDS>
where
    [u64; WORDS]: Default,
{
    fn node(&self, codes: &[Code], mover: Player, _: Outcome) -> Node<B> {
        Node { cells: crate::planes::of_codes(codes, &self.renamed), mover }
    }

    fn has_draws(&self) -> bool {
        false
    }

    fn promise(&self, _: &Node<B>, after: &Node<B>) -> i32 {
        self.mobility(after)
    }
}
