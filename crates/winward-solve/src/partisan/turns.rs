//! Gives one key to the parts that sliding, flipping, transposing and recolouring take to each other.
//!
//! The cells are read as rows of each width that fits, and each such map is tried on the moves. It is kept if it takes those within
//! its *domain* to those within the image of that, perhaps with the players swapped. A part that lies within the domain is then
//! the same game as its image, or the negative. A map whose domain is not the whole board needs an inert code for the other cells.

use rustc_hash::FxHashSet;
use winward_core::local::{Code, PartisanGame};
use winward_core::{Budget, Limit};

use crate::bits::Bits;
use crate::planes::{CODES, Cells, Demand, Demands, holders};

/// What each code becomes, and whether the players swap.
#[derive(Clone, Copy, PartialEq)]
struct Recolouring {
    codes: [Code; CODES],
    swaps: bool,
}

const SAME_CODES: [Code; CODES] = [0, 1, 2, 3];
const UNCHANGED: Recolouring = Recolouring { codes: SAME_CODES, swaps: false };

struct Turn<B> {
    domain: B,
    /// For each byte of a set, the image of each value of that byte. The identity has none.
    images: Vec<[B; 256]>,
    /// Each of those that can go with it.
    recolourings: Vec<Recolouring>,
}

pub(super) struct Turns<B> {
    turns: Vec<Turn<B>>,
    /// If parts can slide up, for each cell how far it can.
    rises: Option<Vec<u8>>,
    /// If they can slide left, the first column.
    first_column: Option<B>,
    board: B,
    has_two_planes: bool,
}

/// Tries maps on a game's moves.
struct Trial<'a> {
    demands: &'a Demands,
    moves: [FxHashSet<&'a [Demand]>; 2],
    recolourings: Vec<Recolouring>,
}

impl<'a> Trial<'a> {
    fn new(demands: &'a Demands, codes: usize) -> Self {
        let is_allowed = |new: &[Code; CODES]| {
            let is_fixed = |code: usize| code >= codes || code == 0 && demands.has_inert;
            (0..CODES).all(|code| new.contains(&(code as Code)) && (!is_fixed(code) || usize::from(new[code]) == code))
        };
        let orders =
            (0..=u8::MAX).map(|digits| std::array::from_fn(|code| digits >> (2 * code) & 3)).filter(is_allowed);
        Self {
            moves: demands.moves.each_ref().map(|own| own.iter().map(Vec::as_slice).collect()),
            recolourings: orders.flat_map(|codes| [false, true].map(|swaps| Recolouring { codes, swaps })).collect(),
            demands,
        }
    }

    /// Whether the map that gives these `images` of the cells of its domain keeps the moves. It must take no two to one.
    fn keeps_moves(&self, images: &[Option<usize>], Recolouring { codes, swaps }: Recolouring) -> bool {
        if images.contains(&None) && !self.demands.has_inert {
            return false;
        }
        let image = |&(cell, allowed, new): &Demand| {
            let allowed = (0..CODES).fold(0, |all, code| all | (allowed >> code & 1) << codes[code]);
            Some((images[cell]?, allowed, new.map(|new| codes[usize::from(new)])))
        };
        let range: u128 = Bits::of(images.iter().flatten().copied());
        (0..2).all(|player| {
            let targets = &self.moves[player ^ usize::from(swaps)];
            let mut count = 0;
            for mut made in
                self.moves[player].iter().filter_map(|made| made.iter().map(image).collect::<Option<Vec<_>>>())
            {
                made.sort_unstable();
                if !targets.contains(&made[..]) {
                    return false;
                }
                count += 1;
            }
            count == targets.iter().filter(|made| made.iter().all(|own| range.has(own.0))).count()
        })
    }
}

/// The maps that hold if the cells are rows of one width.
struct Reading {
    width: usize,
    /// Up, and left.
    slides: [bool; 2],
    turns: Vec<(Vec<Option<usize>>, Vec<Recolouring>)>,
}

impl Reading {
    fn new(trial: &Trial<'_>, rows: usize, width: usize) -> Self {
        let map = |image: &dyn Fn(usize, usize) -> Option<(usize, usize)>| -> Vec<Option<usize>> {
            (0..rows * width)
                .map(|cell| image(cell / width, cell % width).map(|(row, column)| row * width + column))
                .collect()
        };
        let slides = [
            rows > 1 && trial.keeps_moves(&map(&|row, column| Some((row.checked_sub(1)?, column))), UNCHANGED),
            width > 1 && trial.keeps_moves(&map(&|row, column| Some((row, column.checked_sub(1)?))), UNCHANGED),
        ];
        let mut turns: Vec<(Vec<Option<usize>>, Vec<Recolouring>)> = Vec::new();
        for [transposes, flips_rows, flips_columns] in (0..8).map(|bits| [4, 2, 1].map(|bit| bits & bit != 0)) {
            let images = map(&|row, column| {
                let (row, column) = Some(if transposes { (column, row) } else { (row, column) })
                    .filter(|own| own.0 < rows && own.1 < width)?;
                Some((
                    if flips_rows { rows - 1 - row } else { row },
                    if flips_columns { width - 1 - column } else { column },
                ))
            });
            if images.iter().flatten().count() > 1 && turns.iter().all(|(earlier, _)| *earlier != images) {
                let fitting: Vec<_> =
                    trial.recolourings.iter().copied().filter(|&own| trial.keeps_moves(&images, own)).collect();
                turns.extend((!fitting.is_empty()).then_some((images, fitting)));
            }
        }
        Self { width, slides, turns }
    }
}

impl<B: Bits> Turns<B> {
    pub(super) fn new(demands: &Demands, game: &PartisanGame, budget: &Budget) -> Result<Self, Limit> {
        let (trial, cells) = (Trial::new(demands, game.codes), game.cells);
        let read = |width: usize| budget.check().map(|()| Reading::new(&trial, cells / width, width));
        let readings: Vec<Reading> =
            (1..=cells).filter(|width| cells.is_multiple_of(*width)).map(read).collect::<Result<_, _>>()?;
        let merit = |own: &Reading| (own.slides.iter().filter(|slides| **slides).count(), own.turns.len());
        let Reading { width, slides, turns } = readings.into_iter().rev().max_by_key(merit).expect("there is a cell");

        let turn = |(images, recolourings): (Vec<Option<usize>>, Vec<Recolouring>)| {
            let of_byte = |byte: &[Option<usize>]| {
                std::array::from_fn(|value| {
                    B::of((0..byte.len()).filter(|bit| value >> bit & 1 == 1).filter_map(|bit| byte[bit]))
                })
            };
            let is_identity = images.iter().enumerate().all(|(cell, &image)| image == Some(cell));
            let domain = B::of((0..cells).filter(|&cell| images[cell].is_some()));
            Turn {
                domain,
                images: if is_identity { Vec::new() } else { images.chunks(8).map(of_byte).collect() },
                recolourings,
            }
        };
        Ok(Self {
            turns: turns.into_iter().map(turn).collect(),
            rises: slides[0].then(|| (0..cells).map(|cell| (cell - cell % width) as u8).collect()),
            first_column: slides[1].then(|| B::of((0..cells).step_by(width))),
            board: B::of(0..cells),
            has_two_planes: game.codes > 2,
        })
    }

    pub(super) fn slides(&self) -> bool {
        self.rises.is_some() || self.first_column.is_some()
    }

    /// `cells`, slid as far up and left as they go.
    #[inline(always)]
    fn in_the_corner(&self, cells: Cells<B>) -> Cells<B> {
        let live = cells[0] | cells[1];
        let Some(lowest) = live.places().next() else { return cells };
        let mut distance = self.rises.as_ref().map_or(0, |rises| rises[lowest].into());
        if let Some(first_column) = self.first_column {
            while !first_column.meets(live >> distance) {
                distance += 1;
            }
        }
        cells.map(|plane| plane >> distance)
    }

    /// The least image of a part, and whether that is its negative.
    #[inline(always)]
    pub(super) fn least(&self, cells: Cells<B>) -> (Cells<B>, bool) {
        let cells = self.in_the_corner(cells);
        let mut least = (cells, false);
        for turn in self.turns.iter().filter(|turn| !(cells[0] | cells[1]).meets(!turn.domain)) {
            let turned = |plane: B| {
                let byte = |index: usize| usize::from((plane.word(index / 8) >> (index % 8 * 8)) as u8);
                turn.images.iter().enumerate().fold(B::zero(), |image, (index, images)| image | images[byte(index)])
            };
            let image = match turn.images.is_empty() {
                true => cells,
                false => self
                    .in_the_corner([turned(cells[0]), if self.has_two_planes { turned(cells[1]) } else { B::zero() }]),
            };
            for &Recolouring { codes, swaps } in &turn.recolourings {
                let with_bit = |bit: u8| {
                    holders(image)[(0..CODES).fold(0, |all, code| all | usize::from(codes[code] >> bit & 1) << code)]
                        & self.board
                };
                least = least.min((if codes == SAME_CODES { image } else { [0, 1].map(with_bit) }, swaps));
            }
        }
        least
    }
}
