//! Grundy values of any game on cells that falls apart as it is played, be it on a list, a grid or a graph.
//!
//! `split.rs` finds a position's independent parts from what each move tests and changes, and `shapes.rs` tells which
//! parts are the same game. A position's value is the exclusive or of its parts'.
//!
//! The search asks whether a part has a given value: it does if no option has that value, and some option has each
//! smaller one. Of the parts that an option leaves, the smaller are solved outright, which leaves one such question about
//! the largest (the method of Lemoine and Viennot). For each shape the table holds the values that it may still have.
//! That set only shrinks and always holds the true value, so what one question learns serves every later one.

mod partisan;
mod set;
mod shapes;
mod split;
#[cfg(test)]
mod tests;

use std::ops::Range;

use winward_core::local::{Code, LocalGame};
use winward_core::{Budget, Limit};

pub(crate) use self::partisan::by_shapes;
use self::shapes::Shapes;
use self::split::{CODE_BITS, Part, Splitter};
use super::store::Meter;

/// The most cells, and the most moves.
pub const LARGEST: usize = 2048;
/// A set of values is a word, whose last bit stands for this value and all above.
const LARGE: u32 = 63;
/// The search nests on the machine's stack for each move of a line of play.
const LONGEST_LINE: usize = 1024;

/// The values of a [`LocalGame`], whose positions are given by the code of each cell.
pub trait Parts: Send {
    /// The value of a position.
    fn value(&mut self, codes: &[Code]) -> Result<u64, Limit>;

    /// Whether it has this value, which is often much cheaper to tell.
    fn has_value(&mut self, codes: &[Code], value: u64) -> Result<bool, Limit>;

    /// Whether earlier questions have shown that it does.
    fn is_known_to_have(&mut self, codes: &[Code], value: u64) -> Result<bool, Limit>;

    /// Whether some random play from it leaves several parts that are more than a move each.
    fn falls_apart(&self, codes: &[Code]) -> Result<bool, Limit>;
}

/// An engine for `game`, unless that is too large.
pub fn parts(game: LocalGame, budget: &Budget) -> Option<Box<dyn Parts>> {
    Some(match game.cells.max(game.moves.len()) {
        _ if game.codes > 1 << CODE_BITS => return None,
        ..=64 => Box::new(PartSearch::<1>::new(game, budget)),
        65..=128 => Box::new(PartSearch::<2>::new(game, budget)),
        129..=384 => Box::new(PartSearch::<6>::new(game, budget)),
        385..=LARGEST => Box::new(PartSearch::<{ LARGEST / 64 }>::new(game, budget)),
        _ => return None,
    })
}

/// A move of a part on the present line.
#[derive(Clone)]
struct Choice {
    made: usize,
    /// The shapes that it leaves, in `PartSearch::left`. The largest comes last.
    shapes: Range<usize>,
    /// The order in which choices are tried, the least first.
    difficulty: u32,
}

struct PartSearch<const W: usize> {
    splitter: Splitter<W>,
    shapes: Shapes,
    /// For each shape, the values that it may have.
    possible: Vec<u64>,
    choices: Vec<Choice>,
    left: Vec<u32>,
    depth: usize,
    meter: Meter,
    budget: Budget,
}

impl<const W: usize> PartSearch<W> {
    fn new(game: LocalGame, budget: &Budget) -> Self {
        let splitter = Splitter::new(game);
        Self {
            shapes: Shapes::new(&splitter, 0),
            splitter,
            possible: Vec::new(),
            choices: Vec::new(),
            left: Vec::new(),
            depth: 0,
            meter: Meter::default(),
            budget: budget.clone(),
        }
    }

    /// Begins a question about a position. An earlier one may have been stopped midway.
    fn begin(&mut self, codes: &[Code]) -> Vec<Part<W>> {
        self.choices.clear();
        self.left.clear();
        self.depth = 0;
        self.splitter.parts_of(codes)
    }

    fn shape(&mut self, part: &Part<W>) -> Result<u32, Limit> {
        let Self { shapes, possible, choices, left, budget, .. } = self;
        self.meter.charge(part.moves.len() as usize / 8 + 1, budget, || {
            shapes.trim(budget.memory_left() / 2);
            budget.report("shapes met", shapes.len() as u64, None);
            shapes.bytes() + size_of_val(&possible[..]) + size_of_val(&choices[..]) + size_of_val(&left[..])
        })?;
        let shape = shapes.number(&self.splitter, part)?;
        possible.resize(shapes.len(), u64::MAX);
        Ok(shape)
    }

    /// The value of a shape, if only one is left.
    fn known(&self, shape: u32) -> Option<u32> {
        let possible = self.possible[shape as usize];
        Some(possible.trailing_zeros()).filter(|&least| possible.is_power_of_two() && least < LARGE)
    }

    /// Whether the sum of `shapes` has `value`, if that is known.
    fn verdict(&self, shapes: &[u32], mut value: u32) -> Option<bool> {
        let Some((&largest, others)) = shapes.split_last() else { return Some(value == 0) };
        for &shape in others {
            value ^= self.known(shape)?;
        }
        let is_possible = self.possible[largest as usize] >> value.min(LARGE) & 1 == 1;
        if is_possible { self.known(largest).map(|_| true) } else { Some(false) }
    }

    fn sum_value(&mut self, parts: &[Part<W>]) -> Result<u32, Limit> {
        let mut sum = 0;
        for part in parts {
            let shape = self.shape(part)?;
            if self.known(shape).is_none() {
                self.examine(part, shape, None)?;
            }
            sum ^= self.known(shape).ok_or(Limit::Size)?;
        }
        Ok(sum)
    }

    fn sum_has(&mut self, parts: &[Part<W>], value: u32) -> Result<bool, Limit> {
        let Some((largest, others)) = parts.split_last() else { return Ok(value == 0) };
        let value = value ^ self.sum_value(others)?;
        let shape = self.shape(largest)?;
        if self.verdict(&[shape], value).is_none() {
            self.examine(largest, shape, Some(value).filter(|&value| value < LARGE))?;
        }
        self.verdict(&[shape], value).ok_or(Limit::Size)
    }

    /// Narrows the values of `part` until it is known whether it has `asked`; or else until one is left.
    fn examine(&mut self, part: &Part<W>, shape: u32, asked: Option<u32>) -> Result<(), Limit> {
        if self.depth == LONGEST_LINE {
            return Err(Limit::Size);
        }
        self.depth += 1;
        let (first_choice, first_left) = (self.choices.len(), self.left.len());
        if self.list_choices(part, asked)? {
            self.choices[first_choice..].sort_by_key(|choice| choice.difficulty);
            // An option with the value refutes it at once, so that is looked for first.
            for wanted in asked.into_iter().chain(0..LARGE) {
                let possible = self.possible[shape as usize];
                if possible.is_power_of_two() {
                    break;
                } else if possible >> wanted & 1 == 0 {
                    // The mex is the least missing value, so one that is ruled out cannot be the first to be missing.
                    continue;
                }
                if self.some_option_has(part, first_choice, wanted)? {
                    self.possible[shape as usize] &= !(1 << wanted);
                    if asked == Some(wanted) {
                        break;
                    }
                } else {
                    // The mex is at most this.
                    self.possible[shape as usize] &= (2 << wanted) - 1;
                }
            }
        } else if let Some(asked) = asked {
            self.possible[shape as usize] &= !(1 << asked);
        }
        self.choices.truncate(first_choice);
        self.left.truncate(first_left);
        self.depth -= 1;
        Ok(())
    }

    /// Adds the choices of `part`. It returns false as soon as one is known to have the value `asked`.
    fn list_choices(&mut self, part: &Part<W>, asked: Option<u32>) -> Result<bool, Limit> {
        let mut parts = Vec::new();
        for made in self.splitter.legal(part).iter() {
            self.splitter.play(part, made, &mut parts);
            let first = self.left.len();
            for left in &parts {
                let shape = self.shape(left)?;
                self.left.push(shape);
            }
            if asked.is_some_and(|asked| self.verdict(&self.left[first..], asked) == Some(true)) {
                return Ok(false);
            }
            // A shape that was examined before counts as smaller, since much of its search is in the table.
            let is_new = self.left[first..].last().is_some_and(|&largest| self.possible[largest as usize] == u64::MAX);
            let difficulty = parts.last().map_or(0, |largest| largest.moves.len()) + 2 * u32::from(is_new);
            self.choices.push(Choice { made, shapes: first..self.left.len(), difficulty });
        }
        Ok(true)
    }

    /// Whether one of the choices of `part`, which start at `first` and are the last, has `value`.
    fn some_option_has(&mut self, part: &Part<W>, first: usize, value: u32) -> Result<bool, Limit> {
        let verdict = |this: &Self, index: usize| this.verdict(&this.left[this.choices[index].shapes.clone()], value);
        let choices = first..self.choices.len();
        if choices.clone().any(|index| verdict(self, index) == Some(true)) {
            return Ok(true);
        }
        let mut parts = Vec::new();
        for index in choices {
            let has_it = match verdict(self, index) {
                Some(known) => known,
                None => {
                    self.splitter.play(part, self.choices[index].made, &mut parts);
                    self.sum_has(&parts, value)?
                }
            };
            if has_it {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<const W: usize> Parts for PartSearch<W> {
    fn value(&mut self, codes: &[Code]) -> Result<u64, Limit> {
        let parts = self.begin(codes);
        self.sum_value(&parts).map(u64::from)
    }

    fn has_value(&mut self, codes: &[Code], value: u64) -> Result<bool, Limit> {
        let parts = self.begin(codes);
        // No value comes near 32 bits.
        u32::try_from(value).map_or(Ok(false), |value| self.sum_has(&parts, value))
    }

    fn is_known_to_have(&mut self, codes: &[Code], value: u64) -> Result<bool, Limit> {
        let shapes: Vec<u32> = self.begin(codes).iter().map(|part| self.shape(part)).collect::<Result<_, _>>()?;
        Ok(u32::try_from(value).is_ok_and(|value| self.verdict(&shapes, value) == Some(true)))
    }

    fn falls_apart(&self, codes: &[Code]) -> Result<bool, Limit> {
        self.splitter.falls_apart(codes, &self.budget)
    }
}
