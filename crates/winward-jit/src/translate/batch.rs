//! The loop over the positions of a [`Call`], and the ways out of it.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use winward_core::Outcome;

use super::Translator;
use super::control::FUEL;
use super::symbol::Num;
use crate::{Call, DECLINED, DONE, OUT_OF_ROOM, arena};

/// What the code for one position stands in.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The address of the [`Call`], and those of its fields that every move needs.
    pub(super) address: ir::Value,
    pub(super) room: ir::Value,
    pub(super) children: ir::Value,
    pub(super) tags: ir::Value,
    pub(super) cells: ir::Value,
    /// The present position's number and its address, and how many moves come before its own.
    pub(super) done: ir::Value,
    pub(super) position: ir::Value,
    pub(super) earlier_moves: ir::Value,
    /// How many moves have been written, and how many turns of loops remain until the budget is asked.
    pub(super) moves: Variable,
    pub(super) fuel: Variable,
    /// The blocks that begin a position, and that go on to the next.
    head: ir::Block,
    next: ir::Block,
    /// The blocks that return [`DECLINED`] and [`OUT_OF_ROOM`].
    pub(super) declined: ir::Block,
    pub(super) out_of_room: ir::Block,
}

/// What stands for an ending in [`Translator::leave`], in which 0 means that play goes on.
pub(super) fn ended(outcome: Outcome) -> Num {
    (outcome as i64 + 1).into()
}

impl Frame {
    /// Starts the function, up to where the code for a position of so many `words` begins.
    pub(super) fn open(code: &mut FunctionBuilder<'_>, words: usize) -> Self {
        let [entry, head, next, declined, out_of_room] = [(); 5].map(|()| code.create_block());
        code.append_block_params_for_function_params(entry);
        code.switch_to_block(entry);
        let address = code.block_params(entry)[0];
        let fields = [
            offset_of!(Call, room),
            offset_of!(Call, children),
            offset_of!(Call, tags),
            offset_of!(Call, cells),
            offset_of!(Call, done),
            offset_of!(Call, moves),
        ];
        let [room, children, tags, cells, first, so_far] = fields.map(|field| load(code, address, field));
        let [moves, fuel] = [(); 2].map(|()| code.declare_var(I64));
        code.def_var(moves, so_far);
        let full = code.ins().iconst(I64, FUEL as i64);
        code.def_var(fuel, full);
        code.ins().jump(head, &[first.into()]);

        let done = code.append_block_param(head, I64);
        code.switch_to_block(head);
        let positions = load(code, address, offset_of!(Call, positions));
        let stride = code.ins().iconst(I64, 8 * words as i64);
        let offset = code.ins().imul(done, stride);
        let position = code.ins().iadd(positions, offset);
        let earlier_moves = code.use_var(moves);
        Self {
            address,
            room,
            children,
            tags,
            cells,
            done,
            position,
            earlier_moves,
            moves,
            fuel,
            head,
            next,
            declined,
            out_of_room,
        }
    }
}

fn load(code: &mut FunctionBuilder<'_>, call: ir::Value, field: usize) -> ir::Value {
    code.ins().load(I64, MemFlagsData::trusted(), call, field as i32)
}

impl Translator<'_> {
    /// The field of the [`Call`] at this offset.
    pub(super) fn field(&mut self, offset: usize) -> ir::Value {
        load(&mut self.code, self.call.address, offset)
    }

    /// Finishes the position with this `ending`. One that has ended keeps no moves.
    pub(super) fn leave(&mut self, ending: Num) {
        let written = Num::any(self.code.use_var(self.call.moves));
        let kept = self.select(ending, Num::any(self.call.earlier_moves), written);
        let kept = self.register(kept);
        self.code.def_var(self.call.moves, kept);
        let endings = self.field(offset_of!(Call, endings));
        let place = self.code.ins().iadd(endings, self.call.done);
        let ending = self.register(ending);
        self.code.ins().istore8(MemFlagsData::trusted(), ending, place, 0);
        self.code.ins().jump(self.call.next, &[]);
    }

    /// Closes the loop and fills the exits. Returns the first cells of the arena.
    pub(super) fn finish(mut self, target: TargetFrontendConfig) -> Vec<i64> {
        let Frame { head, next, declined, out_of_room, done, earlier_moves, .. } = self.call;
        self.code.switch_to_block(next);
        if !self.pool.cells.is_empty() {
            self.store((arena::TOP as i64).into(), (self.pool.cells.len() as i64).into());
            self.store((arena::STACK as i64).into(), (arena::STACK_START as i64).into());
        }
        let one = self.bits(1);
        let following = self.code.ins().iadd(done, one);
        let count = self.field(offset_of!(Call, count));
        let goes_on = self.code.ins().icmp(IntCC::UnsignedLessThan, following, count);
        let last = self.code.create_block();
        self.code.ins().brif(goes_on, head, &[following.into()], last, &[]);
        self.code.switch_to_block(last);
        let moves = self.code.use_var(self.call.moves);
        self.return_with(DONE, following, moves);

        for (block, reason) in [(declined, DECLINED), (out_of_room, OUT_OF_ROOM)] {
            self.code.set_cold_block(block);
            self.code.switch_to_block(block);
            self.return_with(reason, done, earlier_moves);
        }
        self.code.seal_all_blocks();
        self.code.finalize(target);
        self.pool.cells
    }

    fn return_with(&mut self, reason: i64, done: ir::Value, moves: ir::Value) {
        for (field, count) in [(offset_of!(Call, done), done), (offset_of!(Call, moves), moves)] {
            self.code.ins().store(MemFlagsData::trusted(), count, self.call.address, field as i32);
        }
        let reason = self.bits(reason as u64);
        self.code.ins().return_(&[reason]);
    }
}
