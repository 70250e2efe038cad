//! The same parts and shapes where the players' moves differ, for Conway's values.

use winward_core::local::{Code, LocalGame, PartisanGame};
use winward_core::{Budget, Limit, Player};

use super::LARGEST;
use super::shapes::Shapes;
use super::split::{CODE_BITS, Part, Splitter};
use crate::impartial::search::Stop;
use crate::impartial::store::Meter;
use crate::partisan::{BoardValues, Divided, Entry, OnCells, engine};

/// An engine for `game`, in which all play must end, if it is small enough and `start` falls apart. With `has_a_rival`, finding
/// the parts must be cheap too.
pub(crate) fn by_shapes(
    game: &PartisanGame,
    start: &[Code],
    has_a_rival: bool,
    budget: &Budget,
) -> Result<Option<Box<dyn BoardValues>>, Limit> {
    let engine = match game.cells.max(game.moves[0].len() + game.moves[1].len()) {
        _ if game.codes > 1 << CODE_BITS => return Ok(None),
        ..=64 => Shaped::<1>::engine,
        65..=128 => Shaped::<2>::engine,
        129..=384 => Shaped::<6>::engine,
        385..=LARGEST => Shaped::<{ LARGEST / 64 }>::engine,
        _ => return Ok(None),
    };
    engine(game, start, has_a_rival, budget)
}

struct Shaped<const W: usize> {
    /// Left's moves come first.
    splitter: Splitter<W>,
    first_of_right: usize,
    budget: Budget,
}

struct Met<const W: usize> {
    shapes: Shapes,
    /// The first part of each shape.
    examples: Vec<Part<W>>,
    meter: Meter,
}

impl<const W: usize> Shaped<W> {
    fn engine(
        game: &PartisanGame,
        start: &[Code],
        has_a_rival: bool,
        budget: &Budget,
    ) -> Result<Option<Box<dyn BoardValues>>, Limit> {
        let splitter = Splitter::new(LocalGame { cells: game.cells, codes: game.codes, moves: game.moves.concat() });
        if has_a_rival && !splitter.is_monotone || !splitter.falls_apart(start, budget)? {
            return Ok(None);
        }
        engine(Self { splitter, first_of_right: game.moves[0].len(), budget: budget.clone() }, budget).map(Some)
    }

    fn add(
        &self,
        parts: &[Part<W>],
        Met { shapes, examples, meter }: &mut Met<W>,
        entries: &mut Vec<Entry<u32>>,
    ) -> Result<(), Limit> {
        for part in parts {
            meter.charge(part.moves.len() as usize / 8 + 1, &self.budget, || {
                shapes.trim(self.budget.memory_left() / 2);
                shapes.bytes() + 2 * size_of_val(&examples[..])
            })?;
            let shape = shapes.number(&self.splitter, part)?;
            examples.resize(shapes.len(), *part);
            entries.push(Entry::Part(shape, false));
        }
        Ok(())
    }
}

impl<const W: usize> Divided for Shaped<W> {
    type Key = u32;
    type Scratch = Met<W>;

    const HAS_SHARED_KEYS: bool = false;

    fn scratch(&self) -> Met<W> {
        Met { shapes: Shapes::new(&self.splitter, self.first_of_right), examples: Vec::new(), meter: Meter::default() }
    }

    fn options(&self, &shape: &u32, met: &mut Met<W>, entries: &mut Vec<Entry<u32>>) -> Result<(), Stop> {
        let (part, mut left) = (met.examples[shape as usize], Vec::new());
        for made in self.splitter.legal(&part).iter() {
            entries.push(Entry::Move(if made < self.first_of_right { Player::First } else { Player::Second }));
            self.splitter.play(&part, made, &mut left);
            self.add(&left, met, entries)?;
        }
        Ok(())
    }
}

impl<const W: usize> OnCells for Shaped<W> {
    fn parts_of(&self, codes: &[Code], met: &mut Met<W>, parts: &mut Vec<Entry<u32>>) -> Result<(), Stop> {
        Ok(self.add(&self.splitter.parts_of(codes), met, parts)?)
    }
}
