//! Counts the cells of a packed list that equal some value with one `popcnt` for each word.
//!
//! Reading a cell at a known place, and comparing it for equality, each leave a note beside their result. A `count` takes the
//! results that have one into a mask, and the instructions that made them are then dead.

use cranelift_codegen::ir::{self, InstBuilder};
use rustc_hash::FxHashMap;
use winward_lang::tree::Operator;

use super::symbol::Num;
use super::{Flow, Translator};

/// A number of a state variable, by the word that holds it and the place of its lowest bit.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) state: usize,
    pub(super) word: ir::Value,
    pub(super) shift: u32,
}

/// What some registers are known to hold.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) cells: FxHashMap<ir::Value, Cell>,
    /// Whether a cell equals a value.
    tests: FxHashMap<ir::Value, (Cell, Num)>,
}

/// The tests that a `count` has put off.
pub(super) struct Tally {
    /// The block in which the count began. A test in any other may not be made on every path.
    block: Option<ir::Block>,
    /// Each is a test of one cell, with the lowest bits of all the cells of its word that get the same test.
    groups: Vec<((Cell, Num), u64)>,
}

impl Notes {
    /// Notes that `result` tells whether `a` equals `b`.
    pub(super) fn compared(&mut self, result: Num, a: Num, b: Num) {
        let test =
            [(a, b), (b, a)].into_iter().find_map(|(cell, value)| Some((*self.cells.get(&cell.register?)?, value)));
        self.tests.extend(result.register.zip(test));
    }
}

impl Tally {
    pub(super) fn new(translator: &Translator<'_>) -> Self {
        Self { block: translator.code.current_block(), groups: Vec::new() }
    }

    /// Puts `entry` off if it is such a test, and returns whether it did.
    pub(super) fn take(&mut self, translator: &Translator<'_>, entry: Num) -> bool {
        let test = entry.register.and_then(|register| translator.notes.tests.get(&register));
        let Some(&(cell, value)) = test.filter(|_| self.block == translator.code.current_block()) else {
            return false;
        };
        let joins = |((own, wanted), cells): &&mut ((Cell, Num), u64)| {
            (own.state, own.word, *wanted) == (cell.state, cell.word, value) && *cells >> cell.shift & 1 == 0
        };
        match self.groups.iter_mut().find(joins) {
            Some((_, cells)) => *cells |= 1 << cell.shift,
            None => self.groups.push(((cell, value), 1 << cell.shift)),
        }
        true
    }

    /// `total` plus the number of those tests that hold.
    pub(super) fn added_to(&self, translator: &mut Translator<'_>, mut total: Num) -> Flow<Num> {
        for &((cell, value), cells) in &self.groups {
            let field = &translator.layout.fields[cell.state];
            // Marking the whole word lets several counts share the work.
            let whole = field.low_bits(|_| true).into_iter().fold(0, |all, own| all | own);
            let marked = translator.equal_cells(field, cell.word, whole, value);
            let mask = translator.bits(cells);
            let counted = translator.code.ins().band(marked, mask);
            let count = Num::within(translator.code.ins().popcnt(counted), 0, cells.count_ones().into());
            total = translator.arithmetic(Operator::Add, total, count)?;
        }
        Ok(total)
    }
}
