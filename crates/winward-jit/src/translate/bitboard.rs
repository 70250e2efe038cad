//! `line` and `joins` on a packed grid, as shifts and masks.
//!
//! The cells that equal a value are found a word at a time, and stay where the packing has them. Shifting such a set
//! moves every cell one step at once, and masks drop the steps that would leave the board. A line of `k` takes about
//! `log k` shifts in each direction. A connection takes a round of shifts for each step of the longest flood.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, BlockArg, InstBuilder};
use winward_lang::tree::{Cells, Way};

use super::Translator;
use super::symbol::{Num, Sym};
use winward_pack::layout::Field;

/// A set of cells: for each, the lowest bit of its number, in the words of the field.
type Set = Vec<ir::Value>;

pub(super) struct Board<'a> {
    field: &'a Field,
    rows: isize,
    cols: isize,
    marked: Set,
}

impl Board<'_> {
    fn holds(&self, r: isize, c: isize) -> bool {
        (0..self.rows).contains(&r) && (0..self.cols).contains(&c)
    }

    fn mask(&self, chosen: impl Fn(isize, isize) -> bool) -> Vec<u64> {
        self.field.low_bits(|cell| chosen(cell as isize / self.cols, cell as isize % self.cols))
    }
}

impl<'a> Translator<'a> {
    /// The cells of `grid` that equal `value`, if it is a whole packed grid.
    pub(super) fn board(&mut self, grid: &Sym, value: Num) -> Option<Board<'a>> {
        let Sym::View(view) = grid else { return None };
        let &[rows, cols] = &*view.dimensions else { return None };
        let field = &self.layout.fields[view.state];
        if rows * cols != field.count {
            return None;
        }
        let words = view.words[field.words()].iter().zip(field.low_bits(|_| true));
        let marked = words.map(|(&word, low_bits)| self.equal_cells(field, word, low_bits, value)).collect();
        Some(Board { field, rows: rows as isize, cols: cols as isize, marked })
    }

    /// Those of `low_bits` whose cells in `word` equal `value`.
    pub(super) fn equal_cells(&mut self, field: &Field, word: ir::Value, low_bits: u64, value: Num) -> ir::Value {
        let is_possible = self.between(field.least.into(), value, field.most.into());
        let value = self.register(value);
        let bias = self.bits(field.bias as u64);
        let wanted = self.code.ins().isub(value, bias);
        // Exclusive or leaves zeros where a cell is equal. Each cell's bits are then folded into its lowest.
        let ones = self.bits(low_bits);
        let everywhere = self.code.ins().imul(wanted, ones);
        let mut differing = self.code.ins().bxor(word, everywhere);
        for step in doublings(field.bits.into()) {
            let higher = self.code.ins().ushr_imm_u(differing, step);
            differing = self.code.ins().bor(differing, higher);
        }
        let same = self.code.ins().bnot(differing);
        let marked = Num::any(self.code.ins().band(same, ones));
        let marked = self.select(is_possible, marked, 0.into());
        self.register(marked)
    }

    /// The set that holds each cell whose number plus `by` is in `set`. It may also hold bits that are no cell's.
    fn shifted(&mut self, field: &Field, set: &Set, by: isize) -> Set {
        let per_word = field.per_word as isize;
        let words = by.div_euclid(per_word);
        let cells = by.rem_euclid(per_word) as i64;
        let bits = i64::from(field.bits);
        let all = u64::MAX >> (64 - field.per_word as u32 * field.bits);
        let word = |at: usize| {
            let source = |further: isize| set.get(at.checked_add_signed(words + further)?).copied();
            let low = source(0).map(|low| self.code.ins().ushr_imm_u(low, cells * bits));
            let high = source(1)
                .filter(|_| cells > 0)
                .map(|high| self.code.ins().ishl_imm_u(high, (per_word as i64 - cells) * bits));
            let word =
                low.into_iter().chain(high).reduce(|a, b| self.code.ins().bor(a, b)).unwrap_or_else(|| self.bits(0));
            if set.len() == 1 { word } else { self.masked(&vec![word], &[all])[0] }
        };
        (0..set.len()).map(word).collect()
    }

    fn masked(&mut self, set: &Set, mask: &[u64]) -> Set {
        let mask = mask.iter().map(|&bits| self.bits(bits)).collect();
        self.both(set, &mask)
    }

    fn both(&mut self, a: &Set, b: &Set) -> Set {
        a.iter().zip(b).map(|(&a, &b)| self.code.ins().band(a, b)).collect()
    }

    /// Whether any bit of `words` is set.
    fn is_inhabited(&mut self, words: Set) -> Num {
        let Some(any) = words.into_iter().reduce(|a, b| self.code.ins().bor(a, b)) else { return 0.into() };
        let zero = self.bits(0);
        let flag = self.code.ins().icmp(IntCC::NotEqual, any, zero);
        self.flag(flag)
    }

    /// Whether `k` marked cells lie in a row, a column or a diagonal.
    pub(super) fn line(&mut self, board: &Board<'_>, k: i64) -> Num {
        if k < 1 || k > board.rows.max(board.cols) as i64 {
            return i64::from(k < 1).into();
        }
        let mut found = Vec::new();
        for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
            let starts = board.mask(|r, c| board.holds(r + down * (k as isize - 1), c + right * (k as isize - 1)));
            if starts.iter().any(|&word| word != 0) {
                let mut runs = board.marked.clone();
                for step in doublings(k) {
                    let further = self.shifted(board.field, &runs, step as isize * (down * board.cols + right));
                    runs = self.both(&runs, &further);
                }
                found.extend(self.masked(&runs, &starts));
            }
        }
        self.is_inhabited(found)
    }

    /// Floods the marked cells from one side until nothing changes.
    pub(super) fn joins(&mut self, board: &Board<'_>, way: Way, cells: Cells) -> Num {
        let side = |row: isize, col: isize| board.mask(|r, c| if way == Way::Down { r == row } else { c == col });
        let arguments = |set: &Set| set.iter().map(|&word| BlockArg::from(word)).collect::<Vec<_>>();
        let seeds = self.masked(&board.marked, &side(0, 0));
        let [flood, after] = [(); 2].map(|()| self.code.create_block());
        let reached: Set = seeds.iter().map(|_| self.code.append_block_param(flood, I64)).collect();
        self.code.ins().jump(flood, &arguments(&seeds));
        self.code.switch_to_block(flood);
        let mut grown = reached.clone();
        for &(down, right) in cells.steps() {
            let touching = self.shifted(board.field, &reached, down * board.cols + right);
            let touching = self.masked(&touching, &board.mask(|r, c| board.holds(r + down, c + right)));
            grown = grown.iter().zip(touching).map(|(&a, b)| self.code.ins().bor(a, b)).collect();
        }
        let grown = self.both(&grown, &board.marked);
        let news = grown.iter().zip(&reached).map(|(&a, &b)| self.code.ins().bxor(a, b)).collect();
        let has_grown = self.is_inhabited(news);
        let has_grown = self.register(has_grown);
        self.code.ins().brif(has_grown, flood, &arguments(&grown), after, &[]);
        self.code.switch_to_block(after);
        let arrived = self.masked(&reached, &side(board.rows - 1, board.cols - 1));
        self.is_inhabited(arrived)
    }
}

/// The steps by which a run of 1 grows to a run of `len`, each by at most its own length.
fn doublings(len: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(1), |have| Some(have * 2))
        .take_while(move |&have| have < len)
        .map(move |have| have.min(len - have))
}
