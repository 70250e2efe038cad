//! Gives the same number to parts that are the same game, wherever they lie and however they are turned.
//!
//! A part is written out in full: for each move, its cells, with the code of each and what the move does to it. Cells
//! are numbered as they come up. Parts that are written alike are the same game but for the names of their cells, and
//! that is all that the answers rest on.
//!
//! How much is shared depends on the order of writing. It is breadth first from the most unusual cell, with ties broken by
//! *colours*: hashes of what lies within a few steps. Where those do not tell, the order of the game's own cells does,
//! and at worst one game gets several numbers.

use integer_encoding::VarInt;
use rustc_hash::FxHashMap;
use winward_core::Limit;
use winward_core::keys::hash;

use super::split::{Part, Splitter};
use crate::impartial::store::Interner;

/// How far a colour looks, in moves.
const ROUNDS: usize = 3;
/// The most bytes for the parts whose numbers are remembered as they lie.
const MOST_PLACED_BYTES: usize = 1 << 27;
const UNNUMBERED: u32 = u32::MAX;

/// That a move tests or changes a cell. Both are numbered within one part.
#[derive(Clone, Copy)]
struct Link {
    made: u32,
    cell: u32,
    /// The cell's code, and what the move does to all codes that can follow from it.
    kind: u32,
}

pub(super) struct Shapes {
    /// For each move and each of its cells: the cell, and for each code the kind of link, if there is one.
    touches: Vec<Vec<(usize, Vec<Option<u32>>)>>,
    kinds: u32,
    written: Interner<u8>,
    /// Parts as they lie, with their numbers, since writing one out takes far longer than finding it here.
    placed: Interner<u64>,
    numbers: Vec<u32>,
    key: Vec<u64>,
    draft: Draft,
}

/// Room for writing out one part.
#[derive(Default)]
struct Draft {
    /// For each cell of the game, its number in the part.
    local: Vec<u32>,
    /// The links of each move, and of each cell; and where those start.
    by_move: Vec<Link>,
    move_starts: Vec<usize>,
    by_cell: Vec<Link>,
    cell_starts: Vec<usize>,
    move_colours: Vec<u64>,
    cell_colours: Vec<u64>,
    ranked: Vec<(u64, u32)>,
    /// The cells in the order in which they came up, and each one's place in that.
    queue: Vec<u32>,
    places: Vec<u32>,
    is_written: Vec<bool>,
    text: Vec<u8>,
}

impl Shapes {
    /// The moves from the index `first_of_right` on are never taken for those before it.
    pub(super) fn new<const W: usize>(splitter: &Splitter<W>, first_of_right: usize) -> Self {
        let game = &splitter.game;
        let mut kinds = FxHashMap::default();
        let mut touches = vec![Vec::new(); game.moves.len()];
        for (own, touch) in
            game.moves.iter().enumerate().flat_map(|(index, own)| own.iter().map(move |touch| (index, touch)))
        {
            let kind = |code: usize| {
                let prospect = splitter.prospect(touch.cell, code);
                let effects: Vec<_> =
                    (0..).zip(touch.becomes.iter().copied()).filter(|(old, _)| prospect >> old & 1 == 1).collect();
                let next = kinds.len() as u32;
                effects
                    .iter()
                    .any(|&(old, new)| new != Some(old))
                    .then(|| *kinds.entry((own < first_of_right, code, effects)).or_insert(next))
            };
            touches[own].push((touch.cell, (0..game.codes).map(kind).collect()));
        }
        Self {
            touches,
            kinds: kinds.len() as u32,
            written: Interner::new(None),
            placed: Interner::new(Some((2 + splitter.code_bits) * W)),
            numbers: Vec::new(),
            key: Vec::new(),
            draft: Draft { local: vec![0; game.cells], ..Draft::default() },
        }
    }

    /// How many numbers were given out.
    pub(super) fn len(&self) -> usize {
        self.written.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.written.bytes() + self.placed.bytes() + size_of_val(&self.numbers[..])
    }

    /// Gives back the memory that only saves time, if that is more than `most` bytes.
    pub(super) fn trim(&mut self, most: usize) {
        if self.placed.bytes() > most.min(MOST_PLACED_BYTES) {
            self.placed = Interner::new(Some(self.key.len()));
            self.numbers.clear();
        }
    }

    /// The number of the part's shape, which is the next one if that is new.
    #[inline]
    pub(super) fn number<const W: usize>(&mut self, splitter: &Splitter<W>, part: &Part<W>) -> Result<u32, Limit> {
        self.key.clear();
        for set in [&part.moves, &part.cells].into_iter().chain(&part.planes[..splitter.code_bits]) {
            self.key.extend_from_slice(&set.0);
        }
        let placed = self.placed.number(&self.key)? as usize;
        if placed == self.numbers.len() {
            self.gather(splitter, part);
            self.draft.colour();
            self.draft.write(self.kinds);
            self.numbers.push(self.written.number(&self.draft.text)?);
        }
        Ok(self.numbers[placed])
    }

    /// Lists the links of `part`.
    fn gather<const W: usize>(&mut self, splitter: &Splitter<W>, part: &Part<W>) {
        let Draft { local, by_move, move_starts, by_cell, cell_starts, .. } = &mut self.draft;
        part.cells.iter().zip(0..).for_each(|(cell, number)| local[cell] = number);
        by_move.clear();
        refill(move_starts, 1, 0);
        refill(cell_starts, part.cells.len() as usize + 1, 0);
        for (index, made) in part.moves.iter().zip(0..) {
            for (cell, kinds) in self.touches[index].iter().filter(|(cell, _)| part.cells.contains(*cell)) {
                if let Some(kind) = kinds[splitter.code(part, *cell)] {
                    by_move.push(Link { made, cell: local[*cell], kind });
                    cell_starts[local[*cell] as usize] += 1;
                }
            }
            move_starts.push(by_move.len());
        }
        // A counting sort: each cell's count becomes its end, and then its start.
        (1..cell_starts.len()).for_each(|cell| cell_starts[cell] += cell_starts[cell - 1]);
        by_cell.clone_from(by_move);
        for link in by_move.iter().rev() {
            cell_starts[link.cell as usize] -= 1;
            by_cell[cell_starts[link.cell as usize]] = *link;
        }
    }
}

fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}

impl Draft {
    fn colour(&mut self) {
        // Adding up the neighbours' colours makes their order not matter.
        fn blend(colours: &mut [u64], links: &[Link], starts: &[usize], other_end: impl Fn(&Link) -> u64) {
            for (colour, ends) in colours.iter_mut().zip(starts.windows(2)) {
                let seen = links[ends[0]..ends[1]]
                    .iter()
                    .map(|link| other_end(link).wrapping_mul(2 * u64::from(link.kind) + 3));
                *colour = hash(&[seen.fold(*colour, u64::wrapping_add)]);
            }
        }
        let Self { by_move, move_starts, by_cell, cell_starts, move_colours, cell_colours, .. } = self;
        refill(move_colours, move_starts.len() - 1, 0);
        refill(cell_colours, cell_starts.len() - 1, 1);
        for _ in 0..ROUNDS {
            blend(move_colours, by_move, move_starts, |link| cell_colours[link.cell as usize]);
            blend(cell_colours, by_cell, cell_starts, |link| move_colours[link.made as usize]);
        }
    }

    /// A cell of the colour that fewest have.
    fn most_unusual_cell(&mut self) -> u32 {
        self.ranked.clear();
        self.ranked.extend(self.cell_colours.iter().copied().zip(0..));
        self.ranked.sort_unstable();
        let classes = self.ranked.chunk_by(|one, other| one.0 == other.0);
        classes.min_by_key(|class| class.len()).expect("a part has a cell")[0].1
    }

    /// Writes each move as its number of links and then those, each being its kind and how long ago its cell came up.
    fn write(&mut self, kinds: u32) {
        let first = self.most_unusual_cell();
        let Self { by_move, move_starts, by_cell, cell_starts, queue, places, is_written, text, .. } = self;
        refill(queue, 1, first);
        refill(places, self.cell_colours.len(), UNNUMBERED);
        refill(is_written, self.move_colours.len(), false);
        places[first as usize] = 0;
        text.clear();
        let mut push = |number: u32| match u8::try_from(number) {
            Ok(small @ ..128) => text.push(small),
            _ => text.extend(number.encode_var_vec()),
        };
        let mut next = 0;
        while let Some(&cell) = queue.get(next) {
            next += 1;
            let moves = &mut by_cell[cell_starts[cell as usize]..cell_starts[cell as usize + 1]];
            moves.sort_by_key(|link| (link.kind, self.move_colours[link.made as usize]));
            for made in moves.iter().map(|link| link.made as usize) {
                if std::mem::replace(&mut is_written[made], true) {
                    continue;
                }
                let links = &mut by_move[move_starts[made]..move_starts[made + 1]];
                links
                    .sort_by_key(|link| (places[link.cell as usize], link.kind, self.cell_colours[link.cell as usize]));
                push(links.len() as u32);
                for link in links {
                    let place = &mut places[link.cell as usize];
                    let age = (queue.len() as u32).saturating_sub(*place);
                    if age == 0 {
                        *place = queue.len() as u32;
                        queue.push(link.cell);
                    }
                    push(age * kinds + link.kind);
                }
            }
        }
    }
}
