//! Games of local moves on cells with up to four codes, which the player who has no move loses.
//!
//! A position is two masks, for the two bits of each cell's code. Moves that are shifts of each other are found together. Where
//! some code is *inert*, so that no move touches a cell that has it, the board falls into parts: two cells are in one part while
//! some move that may yet be legal touches both.

use std::collections::BTreeMap;

use winward_core::local::{Code, LocalMove, PartisanGame};
use winward_core::{Halt, Outcome, Player};

use super::bits::{Bits, key_of_two};
use super::board::{Board, Pruning};
use super::parts::{Divisible, SmallParts};
use super::symmetry::{Relation, Symmetries};
use super::tree::{Children, Tree};

const CODES: usize = 4;
/// With more classes than this, the rules' own native code is as fast.
const MOST_CLASSES: usize = 256;
const LARGE: i32 = 12;

/// A bit for each code.
type Codes = u8;
/// What a move asks of a cell so far above its first, and the code that it writes there.
type Demand = (usize, Codes, Option<Code>);
/// The low and the high bit of each cell's code.
type Cells<B> = [B; 2];

/// Moves that are shifts of each other.
struct Class<B> {
    tests: Vec<(usize, Codes)>,
    /// Where they begin.
    anchors: B,
    /// For one that begins at 0, the cells that it writes, and what.
    written: B,
    writes: Cells<B>,
}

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

/// The cases of a move, in each of which every cell that is written gets one code.
fn cases(made: &LocalMove, renamed: &[Code]) -> Vec<Vec<Demand>> {
    let mut cases = vec![Vec::new()];
    for touch in made {
        let is_written = touch.becomes.iter().zip(0..).any(|(new, old)| new.is_some_and(|new| new != old));
        let mut by_result: BTreeMap<Option<Code>, Codes> = BTreeMap::new();
        for (old, new) in touch.becomes.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))) {
            *by_result.entry(is_written.then(|| renamed[usize::from(new)])).or_default() |= 1 << renamed[old];
        }
        let longer = |case: &Vec<Demand>| {
            by_result.iter().map(|(&new, &codes)| [&case[..], &[(touch.cell, codes, new)]].concat()).collect::<Vec<_>>()
        };
        cases = cases.iter().flat_map(longer).take(MOST_CLASSES + 1).collect();
    }
    cases
}

fn classes<B: Bits>(moves: impl IntoIterator<Item = Vec<Demand>>) -> Option<Vec<Class<B>>> {
    let mut anchors: BTreeMap<Vec<Demand>, B> = BTreeMap::new();
    for demands in moves {
        let first = demands.iter().map(|demand| demand.0).min()?;
        let own = anchors
            .entry(demands.into_iter().map(|(cell, codes, new)| (cell - first, codes, new)).collect())
            .or_default();
        *own = *own | B::bit(first);
    }
    let class = |(demands, anchors): (Vec<Demand>, B)| {
        let with =
            |test: &dyn Fn(Code) -> bool| B::of(demands.iter().filter(|own| own.2.is_some_and(test)).map(|own| own.0));
        let writes = [with(&|code| code & 1 == 1), with(&|code| code & 2 == 2)];
        Class { tests: demands.iter().map(|own| (own.0, own.1)).collect(), anchors, written: with(&|_| true), writes }
    };
    (anchors.len() <= MOST_CLASSES).then(|| anchors.into_iter().map(class).collect())
}

/// For each set of codes, the cells that have one of them.
#[inline(always)]
fn holders<B: Bits>([low, high]: Cells<B>) -> [B; 1 << CODES] {
    let each = [!low & !high, low & !high, !low & high, low & high];
    let mut holders = [B::zero(); 1 << CODES];
    for codes in 1..holders.len() {
        holders[codes] = holders[codes & (codes - 1)] | each[codes.trailing_zeros() as usize];
    }
    holders
}

impl<B: Bits> Class<B> {
    /// Where its legal moves begin.
    #[inline(always)]
    fn legal(&self, holders: &[B; 1 << CODES]) -> B {
        self.tests
            .iter()
            .fold(self.anchors, |legal, &(offset, codes)| legal & holders[usize::from(codes) % (1 << CODES)] >> offset)
    }

    #[inline(always)]
    fn played(&self, cells: Cells<B>, anchor: usize) -> Cells<B> {
        [0, 1].map(|bit| cells[bit] & !(self.written << anchor) | self.writes[bit] << anchor)
    }
}

impl<B: Bits, const WORDS: usize> Local<B, WORDS> {
    /// Nothing unless the game fits these constants.
    pub(super) fn new(game: &PartisanGame, pruning: Pruning) -> Option<Self> {
        (game.codes <= CODES && game.cells <= 32 * WORDS).then_some(())?;
        let touches = || game.moves.iter().flatten().flatten();
        let inert = (0..game.codes).find(|&code| touches().all(|touch| touch.becomes[code].is_none()));
        let mut renamed: Vec<Code> = (0..game.codes as Code).collect();
        renamed.swap(0, inert.unwrap_or(0));
        let moves: [Vec<Vec<Demand>>; 2] =
            game.moves.each_ref().map(|moves| moves.iter().flat_map(|made| cases(made, &renamed)).collect());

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
        let links =
            if inert.is_some() && pruning.parts { Some(classes(moves.iter().flatten().map(link))?) } else { None };
        let relation = |player: u64, demands: &Vec<Demand>| -> Relation {
            demands
                .iter()
                .map(|&(cell, codes, new)| (cell, player << 16 | u64::from(codes) << 8 | new.map_or(255, u64::from)))
                .collect()
        };
        let relations =
            moves.iter().zip(0..).flat_map(|(moves, player)| moves.iter().map(move |own| relation(player, own)));
        let symmetries = Symmetries::new(relations.filter(|_| pruning.symmetry));
        let [first, second] = moves.map(classes);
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

    fn any_option(&self, cells: Cells<B>, player: Player, test: &mut dyn FnMut(Cells<B>) -> bool) -> bool {
        let holders = holders(cells);
        self.classes[player as usize]
            .iter()
            .any(|class| class.legal(&holders).places().any(|anchor| test(class.played(cells, anchor))))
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
        let with_bit =
            |bit: u8| B::of((0..codes.len()).filter(|&cell| self.renamed[usize::from(codes[cell])] >> bit & 1 == 1));
        Node { cells: [0, 1].map(with_bit), mover }
    }

    fn has_draws(&self) -> bool {
        false
    }

    fn promise(&self, _: &Node<B>, after: &Node<B>) -> i32 {
        self.mobility(after)
    }
}
