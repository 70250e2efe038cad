//! Games in which a move claims the lowest free cell of a stack, and the first to hold a set wins.
//!
//! The stacks lie end to end in one word, each from its bottom up and with a spare bit on top. Sets that are shifts of each other
//! are tested together, and four such classes side by side, so the lines of a board take a few vector instructions.
//!
//! - A *threat* is a free cell that would complete a set. One that can be claimed must be blocked, two cannot be, and to claim the
//!   cell below one loses.
//! - With an even count of free cells, the player who is not to move can answer in the same stack, and pair the stacks of odd
//!   height by their lowest cells. That gets her every other cell from the top. If the mover holds no set with all the rest, he
//!   cannot win; and if she holds one with hers, she does.
//! - A mark that is in no set that either player could hold, whichever way it is coloured, gets one colour in the key.

use std::collections::BTreeMap;

use winward_core::local::{Code, SetGame};
use winward_core::{Halt, Outcome, Player};

use super::board::{Board, Pruning, maker};
use super::symmetry::{Relation, Symmetries};
use super::tree::{Children, Tree};
use crate::bits::{Bits, key_of_one};

const LANES: usize = 4;
const LARGEST_SET: usize = 8;
/// A position with so many free cells is large.
const LARGE: i32 = 16;
/// Only with at most so many marks is the image of a position likely to be met.
const FEW_MARKS: i32 = 22;

/// Up to four classes of sets of one size.
#[derive(Clone)]
struct Classes<B> {
    size: usize,
    /// How far each cell of a set lies above its first.
    offsets: [[u64; LANES]; LARGEST_SET],
    /// Where the sets begin.
    anchors: [B; LANES],
}

/// One player's sets. If `SIZE` is not 0, they are four classes or fewer, all of that size.
struct Sets<B, const SIZE: usize>(Vec<Classes<B>>);

impl<B: Bits, const SIZE: usize> Sets<B, SIZE> {
    fn new(sets: &[B]) -> Option<Self> {
        let mut anchors: BTreeMap<(i32, B), B> = BTreeMap::new();
        for &set in sets {
            let own = anchors.entry((set.count(), set >> set.trailing_zeros() as usize)).or_default();
            *own = *own | set.lowest();
        }
        let mut all = Vec::new();
        for lanes in
            Vec::from_iter(anchors).chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|of_a_size| of_a_size.chunks(LANES))
        {
            let size = Some(lanes[0].0.0 as usize).filter(|&size| size <= LARGEST_SET)?;
            let mut classes = Classes { size, offsets: [[0; LANES]; LARGEST_SET], anchors: [B::zero(); LANES] };
            for (lane, &((_, shape), anchors)) in lanes.iter().enumerate() {
                classes.anchors[lane] = anchors;
                shape.places().zip(&mut classes.offsets).for_each(|(offset, offsets)| offsets[lane] = offset as u64);
            }
            all.push(classes);
        }
        (SIZE == 0 || matches!(&all[..], [only] if only.size == SIZE)).then_some(Self(all))
    }

    /// The cells of the sets that lie within `cells`, or with `but_for_one` that lack at most one cell.
    #[inline(always)]
    fn cover(&self, cells: B, but_for_one: bool) -> B {
        let mut cover = [B::zero(); LANES];
        for classes in &self.0[..if SIZE == 0 { self.0.len() } else { 1 }] {
            let offsets = &classes.offsets[..if SIZE == 0 { classes.size } else { SIZE }];
            let (mut whole, mut nearly) = (classes.anchors, classes.anchors);
            for offsets in offsets {
                let held = B::each_down(cells, offsets);
                nearly = B::lanewise(B::lanewise(nearly, held, |a, b| a & b), whole, |a, b| a | b);
                whole = B::lanewise(whole, held, |a, b| a & b);
            }
            for offsets in offsets {
                cover = B::lanewise(cover, B::each_up(if but_for_one { nearly } else { whole }, offsets), |a, b| a | b);
            }
        }
        cover[0] | cover[1] | cover[2] | cover[3]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    /// The mover's marks, and the cells that can never be claimed again.
    own: B,
    taken: B,
    /// Of the mover, and of the opponent. They may hold cells that are taken.
    threats: [B; 2],
    mover: Player,
    maker: Player,
}

pub(super) struct Stacks<B, const WORDS: usize, const SIZE: usize> {
    /// The bit of each cell, if it has one.
    places: Vec<Option<usize>>,
    /// The cells; the lowest of each stack; those that are closed; and those an even distance from the top.
    board: B,
    floor: B,
    closed: B,
    from_the_top: B,
    sets: [Sets<B, SIZE>; 2],
    /// For each bit, how many sets hold it.
    weights: Vec<i32>,
    symmetries: Symmetries<B>,
    when_full: Option<Player>,
    pruning: Pruning,
}

impl<B: Bits, const WORDS: usize, const SIZE: usize> Stacks<B, WORDS, SIZE> {
    /// Nothing unless the game fits these constants.
    pub(super) fn new(game: &SetGame, pruning: Pruning) -> Option<Self> {
        (game.stacks.iter().map(|stack| stack.cells.len() + 1).sum::<usize>() <= B::LEN).then_some(())?;
        let mut places = vec![None; game.cells];
        let [mut board, mut floor, mut closed, mut from_the_top] = [B::zero(); 4];
        let mut relations: Vec<Relation> = Vec::new();
        let mut bottom = 0;
        for stack in &game.stacks {
            let bits = bottom..bottom + stack.cells.len();
            stack.cells.iter().zip(bits.clone()).for_each(|(&cell, place)| places[cell] = Some(place));
            board = board | B::of(bits.clone());
            floor = floor | B::bit(bottom);
            closed = closed | B::of(bits.clone().take(stack.closed));
            from_the_top = from_the_top | B::of(bits.clone().rev().step_by(2));
            relations.push(bits.clone().zip(2..).collect());
            bottom = bits.end + 1;
        }
        let as_bits = |set: &Vec<usize>| set.iter().map(|&cell| places[cell]).collect::<Option<Vec<_>>>().map(B::of);
        let [first, second] = game.sets.each_ref().map(|sets| sets.iter().map(as_bits).collect::<Option<Vec<B>>>());
        let masks = [first?, second?];
        relations.extend(
            masks
                .iter()
                .zip(0..)
                .flat_map(|(sets, role)| sets.iter().map(move |set| set.places().map(|place| (place, role)).collect())),
        );
        let weights = (0..B::LEN)
            .map(|place| masks.iter().flatten().filter(|set| set.has(place)).count().min(255) as i32)
            .collect();
        let sets = [Sets::new(&masks[0])?, Sets::new(&masks[1])?];
        let symmetries = Symmetries::new(relations.into_iter().filter(|_| pruning.symmetry));
        Some(Self {
            places,
            board,
            floor,
            closed,
            from_the_top,
            sets,
            weights,
            symmetries,
            when_full: game.when_full,
            pruning,
        })
    }

    #[inline(always)]
    fn sets_of(&self, player: Player) -> &Sets<B, SIZE> {
        &self.sets[player as usize]
    }

    /// The cells that can be claimed now.
    #[inline(always)]
    fn open(&self, taken: B) -> B {
        (taken + self.floor) & self.board
    }

    /// The cells below the lowest of `cells` in each stack, or all of a stack that has none.
    #[inline(always)]
    fn below(&self, cells: B) -> B {
        let stops = cells | (self.board + self.floor);
        (stops - self.floor) & !stops
    }

    /// The moves that do not lose at once.
    #[inline(always)]
    fn sensible(&self, node: &Node<B>) -> B {
        let (open, danger) = (self.open(node.taken), node.threats[1] & !node.taken);
        let forced = open & danger;
        match () {
            () if !self.pruning.threats => open,
            () if !forced.without_lowest().is_zero() => B::zero(),
            () => (if forced.is_zero() { open } else { forced }) & !(danger >> 1),
        }
    }

    /// Whether the mover fails against an opponent who always answers in the same stack, or at the foot of an odd one.
    #[inline(always)]
    fn fails_to_pairs(&self, node: &Node<B>, free: B) -> bool {
        let hers = self.from_the_top & free & !self.open(node.taken);
        let her_wins = node.threats[1] & hers;
        let his = node.own | (free & !hers & self.below(her_wins));
        self.sets_of(node.mover).cover(his, false).is_zero()
            && (node.mover == node.maker
                || !self.sets_of(node.maker).cover(node.taken ^ node.own | hers, false).is_zero())
    }

    /// The promise of claiming `cell`, after which the mover has `threats`. Each counts for as much as three sets through the cell,
    /// and thrice that unless it lies above one of the opponent's, where it seldom comes into play.
    #[inline(always)]
    fn promise_of(&self, node: &Node<B>, cell: B, threats: B) -> i32 {
        let free = self.board & !(node.taken | cell);
        let useful = threats & free & self.below(node.threats[1] & free);
        let gives_one_up = (node.threats[0] & free).meets(cell << 1);
        let score = (threats & free).count() + 2 * useful.count() - 4 * i32::from(gives_one_up);
        3 * score + self.weights[cell.trailing_zeros() as usize % B::LEN]
    }
}

impl<B: Bits, const WORDS: usize, const SIZE: usize> Tree for Stacks<B, WORDS, SIZE>
where
    [u64; WORDS]: Default,
{
    type Node = Node<B>;
    type Key = [u64; WORDS];
    type Scratch = ();

    const NODES_IN_A_STEP: u64 = 1024;

    fn key_words(&self) -> usize {
        WORDS
    }

    fn scratch(&self) {}

    #[inline(always)]
    fn settle(&self, node: &mut Node<B>, (): &mut ()) -> Option<bool> {
        let free = self.board & !node.taken;
        if node.threats[0].meets(self.open(node.taken)) {
            Some(true)
        } else if free.is_zero() {
            Some(node.mover != node.maker)
        } else if self.sensible(node).is_zero()
            || self.pruning.pairings && free.count() % 2 == 0 && self.fails_to_pairs(node, free)
        {
            Some(false)
        } else if self.pruning.bounds && free.count() % 2 == 1 {
            let marks = if node.mover == node.maker { node.own } else { node.taken ^ node.own };
            self.sets_of(node.maker).cover(marks | free, false).is_zero().then_some(node.mover != node.maker)
        } else {
            None
        }
    }

    #[inline(always)]
    fn key(&self, node: &Node<B>) -> [u64; WORDS] {
        let mut marks = if node.mover == node.maker { node.own } else { node.taken ^ node.own };
        if self.pruning.dead_cells {
            let useful = self.sets_of(node.maker).cover(marks | !node.taken, false);
            marks = marks & (useful | self.sets_of(node.maker.other()).cover(!(marks & useful), false));
        }
        key_of_one(match (node.taken ^ self.closed).count() <= FEW_MARKS {
            true => self.symmetries.least([marks, node.taken], |[marks, taken]| marks + taken),
            false => marks + node.taken,
        })
    }

    #[inline(always)]
    fn tag(&self, node: &Node<B>) -> u8 {
        node.mover as u8 | (node.maker as u8) << 1
    }

    #[inline(always)]
    fn is_large(&self, node: &Node<B>) -> bool {
        (self.board & !node.taken).count() >= LARGE
    }

    #[inline(always)]
    fn expand(&self, node: &Node<B>, (): &mut (), children: &mut Children<Node<B>>) -> Result<Option<bool>, Halt> {
        let mut moves = self.sensible(node);
        while !moves.is_zero() {
            let cell = moves.lowest();
            moves = moves ^ cell;
            let threats = self.sets_of(node.mover).cover(node.own | cell, true);
            let (own, taken) = (node.own ^ node.taken, node.taken | cell);
            let child =
                Node { own, taken, threats: [node.threats[1], threats], mover: node.mover.other(), maker: node.maker };
            children.add(child, self.promise_of(node, cell, threats), false);
        }
        Ok(None)
    }
}

impl<B: Bits, const WORDS: usize, const SIZE: usize> Board for Stacks<B, WORDS, SIZE>
where
    [u64; WORDS]: Default,
{
    fn node(&self, codes: &[Code], mover: Player, goal: Outcome) -> Node<B> {
        let held_by = |player: Player| {
            B::of(
                codes
                    .iter()
                    .zip(&self.places)
                    .filter(|(code, _)| i64::from(**code) == player.number())
                    .filter_map(|(_, place)| *place),
            )
        };
        let (own, other) = (held_by(mover), held_by(mover.other()));
        // A closed cell that nobody holds is in no set, so it may count as anybody's.
        let threats = [self.sets_of(mover).cover(own, true), self.sets_of(mover.other()).cover(other, true)];
        Node { own, taken: own | other | self.closed, threats, mover, maker: maker(self.when_full, mover, goal) }
    }

    fn has_draws(&self) -> bool {
        self.when_full.is_none()
    }

    fn promise(&self, before: &Node<B>, after: &Node<B>) -> i32 {
        self.promise_of(before, before.taken ^ after.taken, after.threats[1])
    }
}
