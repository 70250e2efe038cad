//! Reading and writing the numbers of a packed position.
//!
//! The words are loaded once, and a write makes new values of them and touches no memory. Where an index is known only
//! in play, each word that it could fall in is handled, and a `select` picks the right one without a branch. A long list that
//! no write has touched is read from the position itself, so reading it takes no longer than reading a short one.

use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use winward_lang::tree::{Comparison, Operator};
use winward_lang::{Domain, Value};

use super::symbol::{Num, Sym, View};
use super::tally::Cell;
use super::{Flow, Stop, Translator};
use crate::arena::Service;
use winward_pack::layout::dimensions;

/// Among more words than these, loading the right one beats selecting it.
const MOST_SELECTED: i64 = 4;

impl Translator<'_> {
    /// Reads the position, and gives the state its slots.
    pub(super) fn read_position(&mut self) -> Flow<()> {
        let load = |word| self.code.ins().load(I64, MemFlagsData::trusted(), self.call.position, 8 * word as i32);
        self.words = (0..self.layout.words).map(load).collect();
        if let Some((word, bit)) = self.layout.turn {
            let shift = self.bits(bit.into());
            let one = self.bits(1);
            let shifted = self.code.ins().ushr(self.words[word], shift);
            let second = self.code.ins().band(shifted, one);
            self.mover = Num::within(self.code.ins().iadd(second, one), 1, 2);
        }
        for (state, value) in self.instance.start().state.iter().enumerate() {
            let sym = match dimensions(value).filter(|dimensions| !dimensions.is_empty()) {
                _ if let Some(list) = &self.layout.resizable[state] => {
                    let words = self.stored_words(&self.words.clone())?;
                    self.serve_list(Service::Unpack, &[words, (state as i64).into()], list.ty.depth.into())?
                }
                Some(dimensions) => {
                    Sym::View(View { state, words: self.words.clone(), first: 0.into(), dimensions: dimensions.into() })
                }
                None => self.read_like(state, value, &mut 0)?,
            };
            self.slots.push(sym);
        }
        Ok(())
    }

    /// The place in the arena of a list of `words`.
    fn stored_words(&mut self, words: &[ir::Value]) -> Flow<Num> {
        self.stored(&Sym::Fixed(words.iter().map(|&word| Num::any(word).into()).collect()))
    }

    /// Writes the present value of a list whose length changes. It declines if that does not fit.
    pub(super) fn write_resizable(&mut self, state: usize, words: &mut [ir::Value]) -> Flow<()> {
        let arguments = [self.stored_words(words)?, (state as i64).into(), self.stored(&self.slots[state].clone())?];
        let written = self.serve_list(Service::Pack, &arguments, 1)?;
        for (at, word) in words.iter_mut().enumerate() {
            let entry = self.entry(&written, (at as i64).into()).and_then(Self::number_of)?;
            *word = self.register(entry);
        }
        Ok(())
    }

    /// Reads a value of the shape of `like`, from number `next` of a state variable on.
    fn read_like(&mut self, state: usize, like: &Value, next: &mut i64) -> Flow<Sym> {
        self.spend(1)?;
        if let Some(list) = like.as_list() {
            return list.iter().map(|entry| self.read_like(state, &entry, next)).collect::<Flow<_>>().map(Sym::Fixed);
        }
        *next += 1;
        Ok(self.read_number(state, &self.words.clone(), (*next - 1).into())?.into())
    }

    /// Which word holds a state variable's number `at`, and at which shift.
    fn place(&mut self, state: usize, at: Num) -> Flow<(Num, Num)> {
        let field = &self.layout.fields[state];
        let per_word = Num::from(field.per_word as i64);
        let at = at.narrowed(0, field.count as i64 - 1);
        let (word, within) = match field.words().len() {
            1 => (0.into(), at),
            _ => {
                (self.arithmetic(Operator::Divide, at, per_word)?, self.arithmetic(Operator::Remainder, at, per_word)?)
            }
        };
        let scaled = self.arithmetic(Operator::Multiply, within, i64::from(field.bits).into())?;
        let shift = self.arithmetic(Operator::Add, scaled, i64::from(field.shift).into())?;
        Ok((self.arithmetic(Operator::Add, word, (field.word as i64).into())?, shift))
    }

    /// The one of `words` with the index `word`.
    fn word_at(&mut self, words: &[ir::Value], word: Num) -> Flow<ir::Value> {
        let possible = word.least as usize..=word.most as usize;
        let candidates = words.get(possible.clone()).filter(|all| !all.is_empty()).ok_or(Stop::Decline)?;
        if word.most - word.least >= MOST_SELECTED && *candidates == self.words[possible] {
            // In code that the rules do not reach the index may be anything, so it is kept within the position.
            let (index, last, three) = (self.register(word), self.bits(word.most as u64), self.bits(3));
            let index = self.code.ins().umin(index, last);
            let offset = self.code.ins().ishl(index, three);
            let address = self.code.ins().iadd(self.call.position, offset);
            return Ok(self.code.ins().load(I64, MemFlagsData::trusted(), address, 0));
        }
        let mut holder = Num::any(candidates[0]);
        for (other, &candidate) in (word.least..).zip(candidates).skip(1) {
            let is_here = self.compare(Comparison::Equal, word, other.into());
            holder = self.select(is_here, Num::any(candidate), holder);
        }
        Ok(self.register(holder))
    }

    fn read_number(&mut self, state: usize, words: &[ir::Value], at: Num) -> Flow<Num> {
        let field = &self.layout.fields[state];
        let (word, shift) = self.place(state, at)?;
        let holder = self.word_at(words, word)?;
        let mask = self.bits(field.mask());
        let bias = self.bits(field.bias as u64);
        let by = self.register(shift);
        let shifted = self.code.ins().ushr(holder, by);
        let bits = self.code.ins().band(shifted, mask);
        let number = self.code.ins().iadd(bits, bias);
        if let Some(shift) = shift.constant().filter(|_| field.count > 1) {
            self.notes.cells.insert(number, Cell { state, word: holder, shift: shift as u32 });
        }
        Ok(Num::within(number, field.least, field.most))
    }

    /// Writes a number that fits its bits.
    pub(super) fn write_number(&mut self, state: usize, words: &mut [ir::Value], at: Num, number: Num) -> Flow<()> {
        self.spend(1)?;
        let field = &self.layout.fields[state];
        let (word, shift) = self.place(state, at)?;
        let (number, shift) = (self.register(number), self.register(shift));
        let mask = self.bits(field.mask());
        let bias = self.bits(field.bias as u64);
        let bits = self.code.ins().isub(number, bias);
        let bits = self.code.ins().ishl(bits, shift);
        let mask = self.code.ins().ishl(mask, shift);
        let others = self.code.ins().bnot(mask);
        for index in word.least..=word.most {
            let holder = words.get_mut(index as usize).ok_or(Stop::Decline)?;
            let cleared = self.code.ins().band(*holder, others);
            let written = self.code.ins().bor(cleared, bits);
            let is_here = self.compare(Comparison::Equal, word, index.into());
            let chosen = self.select(is_here, Num::any(written), Num::any(*holder));
            *holder = self.register(chosen);
        }
        Ok(())
    }

    /// Where entry `index` of a view starts.
    fn start_of_entry(&mut self, view: &View, index: Num) -> Flow<Num> {
        let stride: usize = view.dimensions[1..].iter().product();
        let offset = self.arithmetic(
            Operator::Multiply,
            index.narrowed(0, view.dimensions[0] as i64 - 1),
            (stride as i64).into(),
        )?;
        self.arithmetic(Operator::Add, view.first, offset)
    }

    pub(super) fn view_entry(&mut self, view: &View, index: Num) -> Flow<Sym> {
        let first = self.start_of_entry(view, index)?;
        Ok(match &view.dimensions[1..] {
            [] => self.read_number(view.state, &view.words, first)?.into(),
            inner => Sym::View(View { first, dimensions: inner.into(), ..view.clone() }),
        })
    }

    /// The view with `new`, of the right shape and spelt out, at `path`.
    pub(super) fn view_with(&mut self, view: &View, path: &[Num], new: &Sym) -> Flow<Sym> {
        let field = &self.layout.fields[view.state];
        let domain = &self.instance.domains()[view.state];
        let mut part = view.clone();
        for &index in path {
            part.first = self.start_of_entry(&part, index)?;
            part.dimensions = part.dimensions[1..].into();
        }
        let mut numbers = Vec::new();
        let mut words = view.words.to_vec();
        new.each_leaf(&mut |number| numbers.push(number));
        for (at, number) in numbers.into_iter().enumerate() {
            let fits = match domain {
                Domain::Bool => true,
                Domain::Set(_) if !number.constant().is_some_and(|number| domain.contains(number)) => false,
                _ => field.least <= number.least && number.most <= field.most,
            };
            if !fits {
                return Err(Stop::Unpack(view.state));
            }
            let at = self.arithmetic(Operator::Add, part.first, (at as i64).into())?;
            self.write_number(view.state, &mut words, at, number)?;
        }
        Ok(Sym::View(View { words: Rc::from(words), ..view.clone() }))
    }

    /// `value`, spelt out, after a check that it has the shape of `like`.
    pub(super) fn shaped_like(&mut self, value: &Sym, like: &Sym) -> Flow<Sym> {
        if let Sym::Num(_) = like {
            return Self::number_of(value.clone()).map(Sym::Num);
        }
        let entries = self.entries(like, usize::MAX)?.ok_or(Stop::Decline)?;
        let len = self.len(value)?;
        let is_as_long = self.compare(Comparison::Equal, len, (entries.len() as i64).into());
        self.require(is_as_long)?;
        let entry = |(at, like): (usize, &Sym)| {
            self.entry(value, (at as i64).into()).and_then(|entry| self.shaped_like(&entry, like))
        };
        entries.iter().enumerate().map(entry).collect::<Flow<_>>().map(Sym::Fixed)
    }
}
