//! Checks, branches and loops, and how values pass through them.
//!
//! Slots hold symbols and not Cranelift variables, so where paths join their values are passed as block parameters. A
//! [`Form`] says how. After a branch it is the most that both arms have in common. At the head of a loop it must be
//! chosen before the body is seen, so it keeps a value's shape and forgets its bounds.

use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, BlockArg, InstBuilder};
use winward_lang::tree::{Comparison, Operator};

use super::statement::Effect;
use super::symbol::{Num, Sym, View};
use super::{Flow, Stop, Translator};
use crate::arena::Service;

/// Turns of loops between two looks at the budget.
pub(super) const FUEL: u64 = 1 << 14;

/// The form in which a value arrives where paths join.
enum Form {
    /// It is the same on every path.
    Same(Sym),
    Num(i64, i64),
    Fixed(Vec<Form>),
    /// A whole state list, packed.
    View(View),
    Stored(usize),
}

/// The code for one turn of a loop.
pub(super) type Body<'b, T, A> = &'b mut dyn FnMut(&mut T, A) -> Flow<()>;

impl Form {
    fn of_either(a: &Sym, b: &Sym) -> Self {
        match (a, b) {
            (Sym::Unset, _) | (_, Sym::Unset) => Self::Same(Sym::Unset),
            _ if a.is(b) => Self::Same(a.clone()),
            (Sym::Num(a), Sym::Num(b)) => Self::Num(a.least.min(b.least), a.most.max(b.most)),
            (Sym::Fixed(a), Sym::Fixed(b)) if a.len() == b.len() => {
                Self::Fixed(a.iter().zip(&**b).map(|(a, b)| Self::of_either(a, b)).collect())
            }
            (Sym::View(x), Sym::View(y)) if Sym::View(View { words: x.words.clone(), ..y.clone() }).is(a) => {
                Self::View(x.clone())
            }
            _ => Self::Stored(a.depth().max(b.depth())),
        }
    }

    /// The form that holds every value of this shape.
    fn of_any_like(sym: &Sym) -> Self {
        match sym {
            Sym::Unset => Self::Same(Sym::Unset),
            Sym::Num(_) => Self::Num(i64::MIN, i64::MAX),
            Sym::Fixed(entries) => Self::Fixed(entries.iter().map(Self::of_any_like).collect()),
            Sym::View(view) => Self::View(view.clone()),
            _ => Self::Stored(sym.depth()),
        }
    }
}

impl Translator<'_> {
    /// Leaves the position to the interpreter if `condition` holds where the rules reach this point.
    pub(super) fn decline_if(&mut self, condition: Num) -> Flow<()> {
        if condition.constant().is_some_and(|holds| holds != 0) {
            return Err(Stop::Decline);
        }
        let condition = self.and(condition, self.reached);
        self.exit_if(condition, self.call.declined);
        Ok(())
    }

    /// The same if `condition` fails.
    pub(super) fn require(&mut self, condition: Num) -> Flow<()> {
        let fails = self.not(condition);
        self.decline_if(fails)
    }

    /// Jumps to `exit` if `condition` holds, and goes on in a new block otherwise.
    pub(super) fn exit_if(&mut self, condition: Num, exit: ir::Block) {
        if condition.constant() != Some(0) {
            self.exits += 1;
            let condition = self.register(condition);
            let next = self.code.create_block();
            self.code.ins().brif(condition, exit, &[], next, &[]);
            self.code.switch_to_block(next);
        }
    }

    /// Evaluates `work` whether or not `condition` holds, which saves a branch. Its result counts only if it does.
    pub(super) fn speculate(&mut self, condition: Num, work: impl FnOnce(&mut Self) -> Flow<Sym>) -> Flow<Option<Sym>> {
        let outer = self.reached;
        let reached = self.and(self.reached, condition);
        self.reached = reached;
        let result = work(self);
        self.reached = outer;
        match result {
            Err(Stop::Decline) => self.decline_if(condition).map(|()| None),
            other => other.map(Some),
        }
    }

    /// Ends the present block by declining, if `flow` says so. Returns the result otherwise.
    fn unless_declined<T>(&mut self, flow: Flow<T>) -> Flow<Option<T>> {
        if let Err(Stop::Decline) = flow {
            self.exits += 1;
            self.code.ins().jump(self.call.declined, &[]);
            return Ok(None);
        }
        flow.map(Some)
    }

    /// Runs `arm` for each truth value that `condition` can have. Of the slots, only `changed` keep what it assigns.
    pub(super) fn branch(
        &mut self,
        condition: Num,
        changed: &[usize],
        arm: &mut dyn FnMut(&mut Self, bool) -> Flow<Sym>,
    ) -> Flow<Sym> {
        let Some(register) = condition.register else { return arm(self, condition.least != 0) };
        let blocks = [(); 2].map(|()| self.code.create_block());
        let before = self.slots.clone();
        self.code.ins().brif(register, blocks[0], &[], blocks[1], &[]);
        let mut ends: Vec<(ir::Block, Vec<Sym>)> = Vec::new();
        for (block, holds) in blocks.into_iter().zip([true, false]) {
            self.code.switch_to_block(block);
            let result = arm(self, holds);
            if let Some(result) = self.unless_declined(result)? {
                // What to pass on is known only after both arms, so each ends in a block that is filled later.
                let end = self.code.create_block();
                self.code.ins().jump(end, &[]);
                ends.push((end, changed.iter().map(|&slot| self.slots[slot].clone()).chain([result]).collect()));
            }
            self.slots.clone_from(&before);
        }
        let mut values = self.join(&ends)?;
        let result = values.pop().unwrap_or(Sym::Unset);
        self.set_slots(changed, values);
        Ok(result)
    }

    /// Goes on after the arms that did not decline, each given by its last block and its values. Returns the values
    /// that hold from here on.
    fn join(&mut self, ends: &[(ir::Block, Vec<Sym>)]) -> Flow<Vec<Sym>> {
        match ends {
            [(_, a), (_, b)] => {
                let forms: Vec<Form> = a.iter().zip(b).map(|(a, b)| Form::of_either(a, b)).collect();
                let join = self.code.create_block();
                let values = forms.iter().map(|form| self.receive(form, join)).collect();
                for (end, values) in ends {
                    self.code.switch_to_block(*end);
                    self.jump(join, &forms, values)?;
                }
                self.code.switch_to_block(join);
                Ok(values)
            }
            [(end, values)] => {
                self.code.switch_to_block(*end);
                Ok(values.clone())
            }
            _ => {
                // Whoever takes the decline expects an open block to jump from.
                let unreachable = self.code.create_block();
                self.code.switch_to_block(unreachable);
                Err(Stop::Decline)
            }
        }
    }

    fn set_slots(&mut self, slots: &[usize], values: Vec<Sym>) {
        for (&slot, value) in slots.iter().zip(values) {
            self.slots[slot] = value;
        }
    }

    /// Runs `work` if `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: Num,
        changed: &[usize],
        work: &mut dyn FnMut(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        self.branch(condition, changed, &mut |this, holds| {
            if holds {
                work(this)?;
            }
            Ok(Sym::Unset)
        })?;
        Ok(())
    }

    /// A loop that runs `body` while `condition` holds. Of the slots, only `changed` keep what it assigns.
    pub(super) fn repeat(
        &mut self,
        changed: &[usize],
        condition: &mut dyn FnMut(&mut Self) -> Flow<Num>,
        body: &mut dyn FnMut(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let forms: Vec<Form> = changed.iter().map(|&slot| self.form_in_loop(slot)).collect();
        let [head, inside, after] = [(); 3].map(|()| self.code.create_block());
        let received: Vec<Sym> = forms.iter().map(|form| self.receive(form, head)).collect();
        let current = |this: &Self| changed.iter().map(|&slot| this.slots[slot].clone()).collect::<Vec<_>>();
        self.jump(head, &forms, &current(self))?;
        self.code.switch_to_block(head);
        self.set_slots(changed, received);
        let at_head = self.slots.clone();
        let goes_on = condition(self)?;
        let goes_on = self.register(goes_on);
        self.code.ins().brif(goes_on, inside, &[], after, &[]);
        self.code.switch_to_block(inside);
        let turn = self.burn_fuel().and_then(|()| body(self));
        if self.unless_declined(turn)?.is_some() {
            self.jump(head, &forms, &current(self))?;
        }
        self.code.switch_to_block(after);
        self.slots = at_head;
        Ok(())
    }

    /// A loop over `first..last`, which ends early once the slot `while_true` is false.
    pub(super) fn count(
        &mut self,
        first: Num,
        last: Num,
        changed: &[usize],
        while_true: Option<usize>,
        body: Body<'_, Self, Num>,
    ) -> Flow<()> {
        if last.most < first.least {
            return Ok(());
        }
        let can_pass_last = self.compare(Comparison::Less, last, i64::MAX.into());
        self.require(can_pass_last)?;
        let counter = self.temporary(first.into());
        let mut condition = |this: &mut Self| {
            let is_inside = this.compare(Comparison::AtMost, this.number_in(counter)?, last);
            Ok(this.and(is_inside, while_true.map_or(Ok(1.into()), |slot| this.number_in(slot))?))
        };
        self.repeat(&[changed, &[counter]].concat(), &mut condition, &mut |this| {
            let at = this.number_in(counter)?.narrowed(first.least, last.most.min(i64::MAX - 1));
            body(this, at)?;
            this.slots[counter] = this.arithmetic(Operator::Add, at, 1.into())?.into();
            Ok(())
        })
    }

    /// A slot for a value that no name stands for. It lasts as long as the present frame.
    pub(super) fn temporary(&mut self, value: Sym) -> usize {
        self.slots.push(value);
        self.slots.len() - 1
    }

    pub(super) fn number_in(&self, slot: usize) -> Flow<Num> {
        Self::number_of(self.slots[slot].clone())
    }

    /// Counts one turn of a loop, and asks the budget when the fuel is gone.
    fn burn_fuel(&mut self) -> Flow<()> {
        let fuel = self.code.use_var(self.call.fuel);
        let one = self.bits(1);
        let left = self.code.ins().isub(fuel, one);
        self.code.def_var(self.call.fuel, left);
        let [refill, next] = [(); 2].map(|()| self.code.create_block());
        self.code.set_cold_block(refill);
        self.code.ins().brif(left, next, &[], refill, &[]);
        self.code.switch_to_block(refill);
        self.serve(Service::Poll, &[])?;
        let full = self.bits(FUEL);
        self.code.def_var(self.call.fuel, full);
        self.code.ins().jump(next, &[]);
        self.code.switch_to_block(next);
        Ok(())
    }

    /// A state list keeps its shape in a loop. A local list may not, so it goes to the arena.
    fn form_in_loop(&self, slot: usize) -> Form {
        let local =
            slot.checked_sub(self.layout.fields.len() + Effect::COUNT).and_then(|local| self.rule?.locals.get(local));
        match (local, &self.slots[slot]) {
            (Some(local), sym) if sym.depth() > 0 => Form::Stored(local.ty.depth.into()),
            (_, sym) => Form::of_any_like(sym),
        }
    }

    /// Adds parameters to `block` for a value in this form.
    fn receive(&mut self, form: &Form, block: ir::Block) -> Sym {
        match form {
            Form::Same(sym) => sym.clone(),
            Form::Num(least, most) => Num::within(self.code.append_block_param(block, I64), *least, *most).into(),
            Form::Fixed(forms) => Sym::Fixed(forms.iter().map(|form| self.receive(form, block)).collect()),
            Form::Stored(depth) => {
                Sym::Stored { at: Num::any(self.code.append_block_param(block, I64)), depth: *depth }
            }
            Form::View(view) => {
                let mut words = view.words.to_vec();
                for word in self.layout.fields[view.state].words() {
                    words[word] = self.code.append_block_param(block, I64);
                }
                Sym::View(View { words: Rc::from(words), ..view.clone() })
            }
        }
    }

    /// Ends the present block, and passes `values` on in their forms.
    fn jump(&mut self, block: ir::Block, forms: &[Form], values: &[Sym]) -> Flow<()> {
        let mut arguments = Vec::new();
        let passed = forms.iter().zip(values).try_for_each(|(form, value)| self.pass(form, value, &mut arguments));
        if self.unless_declined(passed)?.is_some() {
            self.code.ins().jump(block, &arguments);
        }
        Ok(())
    }

    /// Adds the arguments for one value, in the order in which [`Self::receive`] added the parameters.
    fn pass(&mut self, form: &Form, value: &Sym, arguments: &mut Vec<BlockArg>) -> Flow<()> {
        match (form, value) {
            (Form::Same(_), _) => {}
            (Form::Num(..), Sym::Num(num)) => arguments.push(self.register(*num).into()),
            (Form::Fixed(forms), Sym::Fixed(entries)) if forms.len() == entries.len() => {
                for (form, entry) in forms.iter().zip(&**entries) {
                    self.pass(form, entry, arguments)?;
                }
            }
            (Form::View(_), Sym::View(view)) => {
                for word in self.layout.fields[view.state].words() {
                    arguments.push(view.words[word].into());
                }
            }
            (Form::Stored(_), list) if list.depth() > 0 => {
                let at = self.stored(list)?;
                arguments.push(self.register(at).into());
            }
            _ => return Err(Stop::Decline),
        }
        Ok(())
    }
}
