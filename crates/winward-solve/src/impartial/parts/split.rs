//! Finds the independent parts of a position.
//!
//! A move is *live* if it may still become legal. To find those, give each cell the set of codes that it may come to
//! have, at first just its own; call a move live if each of its cells may allow it; add what live moves write; and repeat.
//! By induction on the play, no other move is ever legal.
//!
//! A cell *matters* if a live move changes its present code, and a live move forbids a code that it may come to have. Any
//! other cell allows every live move for ever, and is forgotten. Two live moves are in one part if both test or change a
//! cell that matters. So no move changes what a move of another part tests, and the position is the sum of its parts.

use winward_core::local::{Code, LocalGame, Touch};
use winward_core::{Budget, Limit};

use super::set::Set;

/// A code has this many bits at most.
pub(super) const CODE_BITS: usize = 4;

/// Some live moves, and the cells that matter to them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part<const W: usize> {
    pub(super) moves: Set<W>,
    pub(super) cells: Set<W>,
    /// For each bit of a code, the cells that have it.
    pub(super) planes: [Set<W>; CODE_BITS],
}

/// The moves that have to do with one cell while it has one code.
#[derive(Clone, Copy)]
struct Incidence<const W: usize> {
    forbidding: Set<W>,
    changing: Set<W>,
    /// Those that forbid some code that the cell may come to have.
    testing: Set<W>,
    /// Those that forbid or change one.
    linked: Set<W>,
}

/// A game, arranged for finding parts.
pub(super) struct Splitter<const W: usize> {
    pub(super) game: LocalGame,
    /// How many planes are in use.
    pub(super) code_bits: usize,
    /// For each cell and then each code.
    incidences: Vec<Incidence<W>>,
    /// Likewise the set of codes that any moves at all can lead to.
    prospects: Vec<u16>,
    /// Whether a move that is forbidden stays so. The live moves are then just the legal ones.
    pub(super) is_monotone: bool,
}

/// The codes that `touch` makes of `codes`.
fn image(touch: &Touch, codes: u16) -> u16 {
    let results = touch.becomes.iter().enumerate().filter(|(old, _)| codes >> old & 1 == 1);
    results.filter_map(|(_, new)| *new).fold(0, |image, new| image | 1 << new)
}

impl<const W: usize> Splitter<W> {
    pub(super) fn new(game: LocalGame) -> Self {
        let codes = game.codes;
        let mut touches = vec![Vec::new(); game.cells];
        for (index, touch) in
            game.moves.iter().enumerate().flat_map(|(index, own)| own.iter().map(move |touch| (index, touch)))
        {
            touches[touch.cell].push((index, touch));
        }
        let mut incidences = Vec::new();
        let mut prospects = Vec::new();
        let mut is_monotone = true;
        for (touches, code) in touches.iter().flat_map(|touches| (0..codes).map(move |code| (touches, code))) {
            let grown = |known: u16| touches.iter().fold(known, |all, (_, touch)| all | image(touch, known));
            let prospect = (0..codes).fold(1 << code, |known, _| grown(known));
            let such_that = |among: u16, test: fn(Code, Option<Code>) -> bool| -> Set<W> {
                let passes = |touch: &Touch| {
                    (0..codes).any(|old| among >> old & 1 == 1 && test(old as Code, touch.becomes[old]))
                };
                touches.iter().filter(|(_, touch)| passes(touch)).map(|(index, _)| *index).collect()
            };
            let incidence = Incidence {
                forbidding: such_that(1 << code, |_, new| new.is_none()),
                changing: such_that(1 << code, |old, new| new.is_some_and(|new| new != old)),
                testing: such_that(prospect, |_, new| new.is_none()),
                linked: such_that(prospect, |old, new| new != Some(old)),
            };
            is_monotone &= !incidence.forbidding.meets(&such_that(prospect, |_, new| new.is_some()));
            incidences.push(incidence);
            prospects.push(prospect);
        }
        Self { code_bits: codes.next_power_of_two().ilog2() as usize, game, incidences, prospects, is_monotone }
    }

    #[inline(always)]
    pub(super) fn code(&self, part: &Part<W>, cell: usize) -> usize {
        (0..self.code_bits).fold(0, |code, bit| code | usize::from(part.planes[bit].contains(cell)) << bit)
    }

    #[inline(always)]
    fn set_code(&self, part: &mut Part<W>, cell: usize, code: Code) {
        (0..self.code_bits).for_each(|bit| part.planes[bit].set(cell, code >> bit & 1 == 1));
    }

    #[inline(always)]
    fn incidence(&self, cell: usize, code: usize) -> &Incidence<W> {
        &self.incidences[cell * self.game.codes + code]
    }

    /// The codes that a cell with this code may come to have, whatever the other cells hold.
    pub(super) fn prospect(&self, cell: usize, code: usize) -> u16 {
        self.prospects[cell * self.game.codes + code]
    }

    /// The moves of `part` that are legal now.
    pub(super) fn legal(&self, part: &Part<W>) -> Set<W> {
        part.cells.iter().fold(part.moves, |legal, cell| legal - self.incidence(cell, self.code(part, cell)).forbidding)
    }

    /// The parts of the position whose cells have these codes.
    pub(super) fn parts_of(&self, codes: &[Code]) -> Vec<Part<W>> {
        let moves = (0..self.game.moves.len()).collect();
        let mut whole = Part { moves, cells: (0..codes.len()).collect(), planes: [Set::EMPTY; CODE_BITS] };
        codes.iter().enumerate().for_each(|(cell, &code)| self.set_code(&mut whole, cell, code));
        whole.moves = self.live(&whole);
        let mut parts = Vec::new();
        self.split(&whole, &mut parts);
        parts
    }

    /// Replaces `parts` with those that a legal move of `part` leaves.
    #[inline]
    pub(super) fn play(&self, part: &Part<W>, index: usize, parts: &mut Vec<Part<W>>) {
        let mut after = *part;
        let mut forbidden = Set::EMPTY;
        for Touch { cell, becomes } in self.game.moves[index].iter().filter(|touch| part.cells.contains(touch.cell)) {
            let new = becomes[self.code(part, *cell)].expect("the move is legal");
            self.set_code(&mut after, *cell, new);
            forbidden = forbidden | self.incidence(*cell, new.into()).forbidding;
        }
        after.moves = if self.is_monotone { part.moves - forbidden } else { self.live(&after) };
        parts.clear();
        self.split(&after, parts);
    }

    /// Whether some random play from a position leaves several parts that are more than a move each.
    pub(super) fn falls_apart(&self, codes: &[Code], budget: &Budget) -> Result<bool, Limit> {
        const PLAYS: usize = 32;
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..PLAYS {
            let mut parts = self.parts_of(codes);
            while let Some(largest) = parts.pop() {
                budget.check()?;
                if parts.iter().any(|other| other.moves.len() > 1) {
                    return Ok(true);
                }
                let legal: Vec<usize> = self.legal(&largest).iter().collect();
                let Some(made) = rng.choice(legal) else { break };
                self.play(&largest, made, &mut parts);
            }
        }
        Ok(false)
    }

    /// The moves of `part` that may still become legal.
    fn live(&self, part: &Part<W>) -> Set<W> {
        let mut possible = vec![0u16; self.game.cells];
        part.cells.iter().for_each(|cell| possible[cell] = 1 << self.code(part, cell));
        loop {
            let forbidding_all = |cell: usize| {
                let codes = (0..self.game.codes).filter(|code| possible[cell] >> code & 1 == 1);
                codes.fold(part.moves, |all, code| all & self.incidence(cell, code).forbidding)
            };
            let live = part.cells.iter().fold(part.moves, |live, cell| live - forbidding_all(cell));
            let mut has_grown = false;
            for touch in live.iter().flat_map(|index| &self.game.moves[index]) {
                let new = image(touch, possible[touch.cell]) & !possible[touch.cell];
                possible[touch.cell] |= new;
                has_grown |= new != 0;
            }
            if !has_grown || live == part.moves {
                return live;
            }
        }
    }

    /// Fills `parts`, which is empty, from a position whose moves are live. The part with most moves comes last.
    #[inline]
    fn split(&self, whole: &Part<W>, parts: &mut Vec<Part<W>>) {
        for cell in whole.cells.iter() {
            let incidence = self.incidence(cell, self.code(whole, cell));
            if !incidence.changing.meets(&whole.moves) || !incidence.testing.meets(&whole.moves) {
                continue;
            }
            let linked = incidence.linked & whole.moves;
            let own = parts.iter().position(|part| part.moves.meets(&linked)).unwrap_or_else(|| {
                parts.push(Part { moves: Set::EMPTY, cells: Set::EMPTY, planes: [Set::EMPTY; CODE_BITS] });
                parts.len() - 1
            });
            parts[own].moves = parts[own].moves | linked;
            parts[own].cells.set(cell, true);
            for other in (own + 1..parts.len()).rev() {
                if parts[other].moves.meets(&linked) {
                    let Part { moves, cells, .. } = parts.swap_remove(other);
                    (parts[own].moves, parts[own].cells) = (parts[own].moves | moves, parts[own].cells | cells);
                }
            }
        }
        // A live move to which no cell matters could be made for ever.
        debug_assert_eq!(parts.iter().map(|part| part.moves.len()).sum::<u32>(), whole.moves.len());
        for part in parts.iter_mut() {
            (0..self.code_bits).for_each(|bit| part.planes[bit] = whole.planes[bit] & part.cells);
        }
        if let Some(largest) = (0..parts.len()).max_by_key(|&index| parts[index].moves.len()) {
            let last = parts.len() - 1;
            parts.swap(largest, last);
        }
    }
}
