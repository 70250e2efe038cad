//! Translating a position's endings and moves.
//!
//! A move rule becomes nested loops over its choices, with the guard and the body innermost. What the body has changed
//! is found by comparing symbols, so only those numbers are checked against their domains and written into the child.

use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use winward_core::{Outcome, Step};
use winward_lang::Domain;
use winward_lang::tree::{
    Comparison, Ending, Expr, ExprKind, MoveRule, Operator, Statement, StatementKind, Variable, Winner,
};

use super::batch::ended;
use super::guard::Guard;
use super::statement::Effect;
use super::symbol::{Num, Sym};
use super::{Flow, Stop, Translator};
use crate::Call;
use crate::arena::Service;

/// A number that a move may have changed.
#[derive(Clone, Copy)]
struct Change {
    state: usize,
    /// Its place among the numbers of that state variable.
    at: usize,
    number: Num,
}

impl<'a> Translator<'a> {
    /// The code for one position.
    pub(super) fn expansion(&mut self) -> Flow<()> {
        self.read_position()?;
        self.slots.extend([0; Effect::COUNT].map(Sym::from));
        match self.endings_and_moves() {
            Ok(result) => self.leave(result),
            Err(Stop::Decline) => {
                self.code.ins().jump(self.call.declined, &[]);
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// Returns the position's ending where no written one applies. Moves are made before the first ending that reads
    /// `stuck`.
    fn endings_and_moves(&mut self) -> Flow<Num> {
        let rules = &**self.instance.rules();
        if rules.is_for_points() {
            return self.payoffs_and_moves();
        }
        let early = rules.endings.iter().take_while(|ending| !rules.reads(&ending.condition).stuck).count();
        for ending in &rules.endings[..early] {
            self.ending(ending)?;
        }
        let stuck = self.all_moves()?;
        for ending in &rules.endings[early..] {
            self.ending(ending)?;
        }
        Ok(self.select(stuck, self.result(Outcome::Lose), 0.into()))
    }

    /// Writes the children. Returns whether there is none.
    pub(super) fn all_moves(&mut self) -> Flow<Num> {
        for (index, rule) in self.instance.rules().moves.iter().enumerate() {
            self.move_rule(index, rule)?;
        }
        let count = Num::any(self.code.use_var(self.call.moves));
        let stuck = self.compare(Comparison::Equal, count, Num::any(self.call.earlier_moves));
        self.stuck = Some(stuck);
        Ok(stuck)
    }

    /// What stands for an ending that gives `outcome` in normal play.
    fn result(&self, outcome: Outcome) -> Num {
        ended(if self.instance.is_misere() { outcome.flipped() } else { outcome })
    }

    fn ending(&mut self, ending: &Ending) -> Flow<()> {
        let holds = self.in_frame(Vec::new(), [&ending.condition], |this| this.number(&ending.condition))?;
        let result = match ending.winner {
            Winner::Mover => self.result(Outcome::Win),
            Winner::Other => self.result(Outcome::Lose),
            Winner::Nobody => self.result(Outcome::Draw),
            Winner::Fixed(player) => {
                let wins = self.compare(Comparison::Equal, self.mover, player.number().into());
                self.select(wins, self.result(Outcome::Win), self.result(Outcome::Lose))
            }
        };
        let holds = self.register(holds);
        let [is_over, next] = [(); 2].map(|()| self.code.create_block());
        self.code.ins().brif(holds, is_over, &[], next, &[]);
        self.code.switch_to_block(is_over);
        self.leave(result);
        self.code.switch_to_block(next);
        Ok(())
    }

    fn move_rule(&mut self, index: usize, rule: &'a MoveRule) -> Flow<()> {
        let mut before = self.slots[..self.layout.fields.len()].to_vec();
        self.rule = Some(rule);
        let result = self.in_frame(vec![Sym::Unset; rule.locals.len()], [], |this| {
            // A list that moves unpack is spelt out once, ahead of the loops.
            for slot in this.assigned(&rule.body, false) {
                if this.unpacked.get(slot) == Some(&true) {
                    before[slot] = this.spelt_out(&before[slot])?;
                }
            }
            this.before = before.into();
            if let Some(guard) = rule.guard.as_ref().filter(|_| !rule.choices.is_empty()) {
                this.share(guard)?;
            }
            this.choose(rule, 0, &Guard::new(rule, index, this.in_order[index]), None)
        });
        self.shared.clear();
        self.rule = None;
        result
    }

    /// Makes the choices from number `next` on, and tests each condition of `guard` once those that it reads are made. If one is
    /// known to have `failed` there is no move, but what the rules evaluate before it must still be seen to hold no error.
    fn choose(&mut self, rule: &MoveRule, next: usize, guard: &Guard<'_>, mut failed: Option<usize>) -> Flow<()> {
        let mut holds = Num::from(1);
        for (index, part) in guard.due_after(next) {
            if failed.is_some_and(|failed| failed < index) {
                break;
            }
            let all =
                self.and_then(holds, self.is_cheap(part), &mut |this| guard.surely(this, |this| this.number(part)))?;
            if all.constant() == Some(0) { failed = Some(index) } else { holds = all }
        }
        if failed.is_some() && next == rule.choices.len() {
            return Ok(());
        }
        self.when(holds, &[], &mut |this| {
            let Some(choice) = rule.choices.get(next) else { return this.make_move(rule) };
            let mut list = guard.surely(this, |this| this.value(&choice.list).and_then(|list| this.distinct(&list)))?;
            if let (Sym::Range(_, last), Some(most)) = (&mut list, this.most_to_take(rule, choice.slot)?) {
                *last = this.extreme(false, *last, most);
            }
            this.each(&list, &[], None, &mut |this, entry| {
                this.slots[this.frame + choice.slot] = entry;
                this.reclaiming(|this| this.choose(rule, next + 1, guard, failed))
            })
        })
    }

    fn make_move(&mut self, rule: &MoveRule) -> Flow<()> {
        let slots = self.slots.clone();
        // What the guard shares is about the state before the move.
        let shared = std::mem::take(&mut self.shared);
        self.slots[..self.before.len()].clone_from_slice(&self.before);
        let result = self.run(&rule.body).and_then(|()| self.keep_unless_split());
        (self.slots, self.shared) = (slots, shared);
        result
    }

    /// If the move only subtracts its last choice from a number with a least value: how much can be taken legally.
    fn most_to_take(&mut self, rule: &MoveRule, choice: usize) -> Flow<Option<Num>> {
        if let [
            Statement {
                kind: StatementKind::Assign { target: Variable::State(state), indices, operator, value }, ..
            },
        ] = &rule.body[..]
            && (indices.is_empty() && *operator == Some(Operator::Subtract) && rule.guard.is_none())
            && matches!(value.kind, ExprKind::Local(local) if local == choice)
            && rule.choices.last().is_some_and(|last| last.slot == choice)
            && let domain @ (Domain::Nat | Domain::Range(..)) = &self.instance.domains()[*state]
        {
            return self
                .arithmetic(Operator::Subtract, self.number_in(*state)?, domain.least().unwrap_or(0).into())
                .map(Some);
        }
        Ok(None)
    }

    /// The numbers outside packed lists whose symbols differ from those `before` the body ran.
    fn changes(&self, before: &[Sym]) -> Vec<Change> {
        let mut changes = Vec::new();
        for (state, (old, new)) in before.iter().zip(&self.slots).enumerate().filter(|(_, (old, new))| !old.is(new)) {
            if self.layout.resizable[state].is_some() {
                continue;
            }
            let mut olds = Vec::new();
            let mut at = 0;
            old.each_leaf(&mut |number| olds.push(number));
            new.each_leaf(&mut |number| {
                if olds.get(at) != Some(&number) {
                    changes.push(Change { state, at, number });
                }
                at += 1;
            });
        }
        changes
    }

    fn keep_unless_split(&mut self) -> Flow<()> {
        let is_whole = self.not(self.number_in(self.effect_slot(Effect::HasSplit))?);
        self.when(is_whole, &[], &mut |this| this.keep_if_valid(false))
    }

    /// Writes each part as a child, and takes them all back unless each was valid.
    pub(super) fn split(&mut self, states: &[usize], parts: &[Vec<Expr>]) -> Flow<()> {
        let values = parts.iter().map(|part| part.iter().map(|value| self.value(value)).collect());
        let values: Vec<Vec<Sym>> = values.collect::<Flow<_>>()?;
        let first = Num::any(self.code.use_var(self.call.moves));
        let slots = self.slots.clone();
        for (index, part) in values.into_iter().enumerate() {
            for (&state, value) in states.iter().zip(part) {
                self.replace(Variable::State(state), &[], &slots[state], value)?;
            }
            self.keep_if_valid(index > 0)?;
            self.slots.clone_from(&slots);
        }
        let count = Num::any(self.code.use_var(self.call.moves));
        let written = self.arithmetic(Operator::Subtract, count, first)?;
        let are_all_valid = self.compare(Comparison::Equal, written, (parts.len() as i64).into());
        let kept = self.select(are_all_valid, count, first);
        let kept = self.register(kept);
        self.code.def_var(self.call.moves, kept);
        let has_split = self.effect_slot(Effect::HasSplit);
        self.slots[has_split] = 1.into();
        Ok(())
    }

    /// Writes the child if its numbers lie in their domains and it meets every requirement.
    fn keep_if_valid(&mut self, is_further_part: bool) -> Flow<()> {
        let before = &*Rc::clone(&self.before);
        let changes = self.changes(before);
        let domains = self.instance.domains();
        let mut is_valid = Num::from(1);
        for &Change { state, number, .. } in &changes {
            let is_inside = self.is_in_domain(state, number)?;
            is_valid = self.and(is_valid, is_inside);
        }
        let is_resized =
            |&state: &usize| self.layout.resizable[state].is_some() && !before[state].is(&self.slots[state]);
        let resized: Vec<usize> = (0..before.len()).filter(is_resized).collect();
        for &state in &resized {
            let are_inside = self.are_in_domain(state)?;
            is_valid = self.and(is_valid, are_inside);
        }
        self.when(is_valid, &[], &mut |this| {
            for &Change { number, .. } in changes.iter().filter(|change| domains[change.state] == Domain::Unsigned) {
                let is_negative = this.compare(Comparison::Less, number, 0.into());
                this.decline_if(is_negative)?;
            }
            let mut meets_all = Num::from(1);
            for condition in &this.instance.rules().requirements {
                meets_all = this.and_then(meets_all, false, &mut |this| {
                    this.in_frame(Vec::new(), [condition], |this| this.number(condition))
                })?;
            }
            this.when(meets_all, &[], &mut |this| this.write_child(&changes, &resized, is_further_part))
        })
    }

    /// A number below 0 where no domain is declared is an error, and is left for later.
    fn is_in_domain(&mut self, state: usize, number: Num) -> Flow<Num> {
        Ok(match &self.instance.domains()[state] {
            Domain::Bool | Domain::Unsigned | Domain::Int => 1.into(),
            Domain::Nat => self.compare(Comparison::AtLeast, number, 0.into()),
            Domain::Range(least, most) => self.between((*least).into(), number, (*most).into()),
            Domain::Set(numbers) => {
                self.contains(&Sym::Fixed(numbers.iter().map(|&member| member.into()).collect()), &number.into())?
            }
        })
    }

    /// The same for all numbers of a list whose length changes.
    fn are_in_domain(&mut self, state: usize) -> Flow<Num> {
        let depth = i64::from(self.instance.rules().states[state].ty.depth);
        let mut numbers = self.slots[state].clone();
        if depth > 1 {
            let list = self.stored(&numbers)?;
            numbers = self.serve_list(Service::Flatten, &[list, (depth - 1).into()], 1)?;
        }
        let so_far = self.temporary(1.into());
        self.each(&numbers, &[so_far], Some(so_far), &mut |this, number| {
            let is_inside = this.is_in_domain(state, Self::number_of(number)?)?;
            let before = this.number_in(so_far)?;
            this.slots[so_far] = this.and(before, is_inside).into();
            Ok(())
        })?;
        let are_inside = self.number_in(so_far)?.narrowed(0, 1);
        self.slots.truncate(so_far);
        Ok(are_inside)
    }

    /// Packs the present state, and adds it to the children. `resized` are the lists of changing length that were assigned.
    fn write_child(&mut self, changes: &[Change], resized: &[usize], is_further_part: bool) -> Flow<()> {
        let mut words = self.words.to_vec();
        // Lists may share a word, and each view knows only its own changes, so they are merged by exclusive or.
        for state in 0..self.layout.fields.len() {
            // A list of changing length may have been given another's view.
            let (Sym::View(view), None) = (self.slots[state].clone(), &self.layout.resizable[state]) else { continue };
            for at in self.layout.fields[state].words().filter(|&at| view.words[at] != self.words[at]) {
                let change = self.code.ins().bxor(view.words[at], self.words[at]);
                words[at] =
                    if words[at] == self.words[at] { view.words[at] } else { self.code.ins().bxor(words[at], change) };
            }
        }
        for &Change { state, at, number } in changes {
            let field = &self.layout.fields[state];
            let domain = &self.instance.domains()[state];
            let valid = number.narrowed(domain.least().unwrap_or(i64::MIN), domain.greatest().unwrap_or(i64::MAX));
            let fits = self.between(field.least.into(), valid, field.most.into());
            self.require(fits)?;
            self.write_number(state, &mut words, (at as i64).into(), number)?;
        }
        for &state in resized {
            self.write_resizable(state, &mut words)?;
        }
        let again = self.number_in(self.effect_slot(Effect::Again))?;
        if let Some((at, bit)) = self.layout.turn {
            let flip = self.select(again, 0.into(), (1i64 << bit).into());
            let flip = self.register(flip);
            words[at] = self.code.ins().bxor(words[at], flip);
        }
        self.push_child(words, if is_further_part { (Step::Beside as i64).into() } else { again })
    }

    /// Stores a child and its tag after those so far, or leaves the function if there is no room.
    fn push_child(&mut self, words: Vec<ir::Value>, step_taken: Num) -> Flow<()> {
        let count = self.code.use_var(self.call.moves);
        let is_full = self.compare(Comparison::AtLeast, Num::any(count), Num::any(self.call.room));
        self.exit_if(is_full, self.call.out_of_room);
        let stride = self.bits(words.len() as u64 * 8);
        let offset = self.code.ins().imul(count, stride);
        let child = self.code.ins().iadd(self.call.children, offset);
        for (at, word) in words.into_iter().enumerate() {
            self.code.ins().store(MemFlagsData::trusted(), word, child, 8 * at as i32);
        }
        let step_taken = self.register(step_taken);
        let parent = self.code.ins().ishl_imm_u(self.call.done, i64::from(Step::BITS));
        let tag = self.code.ins().bor(parent, step_taken);
        let offset = self.code.ins().ishl_imm_u(count, 2);
        let place = self.code.ins().iadd(self.call.tags, offset);
        self.code.ins().istore32(MemFlagsData::trusted(), tag, place, 0);
        if self.instance.rules().is_for_points() {
            self.write_points(offset_of!(Call, gains), count)?;
        }
        let one = self.bits(1);
        let count = self.code.ins().iadd(count, one);
        self.code.def_var(self.call.moves, count);
        Ok(())
    }
}
