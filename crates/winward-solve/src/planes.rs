//! Local moves on cells with up to four codes, as operations on bit masks.
//!
//! A position is two *planes*, for the two bits of each cell's code. Moves that are shifts of each other are found together. A code
//! is *inert* if no move touches a cell that has it.

use std::collections::BTreeMap;

use winward_core::local::{Code, LocalMove, PartisanGame};

use crate::bits::Bits;

pub(crate) const CODES: usize = 4;
const MOST_CASES: usize = 256;

/// A bit for each code.
pub(crate) type Codes = u8;
/// What a move asks of a cell so far above its first, and the code that it writes there.
pub(crate) type Demand = (usize, Codes, Option<Code>);
/// The low and the high bit of each cell's code.
pub(crate) type Cells<B> = [B; 2];

/// Moves that are shifts of each other.
pub(crate) struct Class<B> {
    pub(crate) tests: Vec<(usize, Codes)>,
    /// Where they begin.
    anchors: B,
    /// For one that begins at 0, the cells that it writes, and what.
    written: B,
    writes: Cells<B>,
}

/// The cases of a move, in each of which every cell that is written gets one code.
fn cases(made: &LocalMove, renamed: &[Code]) -> Option<Vec<Vec<Demand>>> {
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
        cases = cases.iter().flat_map(longer).collect();
        (cases.len() <= MOST_CASES).then_some(())?;
    }
    Some(cases)
}

/// Nothing if there are more than `most`, or some move touches no cell.
pub(crate) fn classes<B: Bits>(moves: impl IntoIterator<Item = Vec<Demand>>, most: usize) -> Option<Vec<Class<B>>> {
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
    (anchors.len() <= most).then(|| anchors.into_iter().map(class).collect())
}

/// For each set of codes, the cells that have one of them.
#[inline(always)]
pub(crate) fn holders<B: Bits>([low, high]: Cells<B>) -> [B; 1 << CODES] {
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
    pub(crate) fn legal(&self, holders: &[B; 1 << CODES]) -> B {
        self.tests
            .iter()
            .fold(self.anchors, |legal, &(offset, codes)| legal & holders[usize::from(codes) % (1 << CODES)] >> offset)
    }

    #[inline(always)]
    pub(crate) fn played(&self, cells: Cells<B>, anchor: usize) -> Cells<B> {
        [0, 1].map(|bit| cells[bit] & !(self.written << anchor) | self.writes[bit] << anchor)
    }
}

/// A game's moves as demands.
pub(crate) struct Demands {
    /// What each code is called here. An inert one is 0.
    pub(crate) renamed: Vec<Code>,
    pub(crate) has_inert: bool,
    /// Each player's. Their cells ascend.
    pub(crate) moves: [Vec<Vec<Demand>>; 2],
}

impl Demands {
    /// Nothing if the game has too many codes, or a move too many cases.
    pub(crate) fn new(game: &PartisanGame) -> Option<Self> {
        (game.codes <= CODES).then_some(())?;
        let inert = (0..game.codes)
            .find(|&code| game.moves.iter().flatten().flatten().all(|touch| touch.becomes[code].is_none()));
        let mut renamed: Vec<Code> = (0..game.codes as Code).collect();
        renamed.swap(0, inert.unwrap_or(0));
        let [first, second] = game.moves.each_ref().map(|moves| {
            moves.iter().map(|made| cases(made, &renamed)).collect::<Option<Vec<_>>>().map(|each| each.concat())
        });
        Some(Self { renamed, has_inert: inert.is_some(), moves: [first?, second?] })
    }
}

/// The planes of a position, with each code under its name in `renamed`.
pub(crate) fn of_codes<B: Bits>(codes: &[Code], renamed: &[Code]) -> Cells<B> {
    [0, 1].map(|bit| B::of((0..codes.len()).filter(|&cell| renamed[usize::from(codes[cell])] >> bit & 1 == 1)))
}
