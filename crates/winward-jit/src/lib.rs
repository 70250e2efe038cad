//! Native code for one game: making it, calling it and freeing it.
//!
//! The code is one function, from some packed positions to the ending or the packed children of each. `translate` makes it, and
//! `arena` holds its lists and does for it what is not worth emitting. The function either agrees with the interpreter
//! or *declines* a position, so it never has to report an error itself.
//!
//! This crate is a part of Winward's inside. Programs should use the `winward` crate, whose interface is stable.
#![allow(unsafe_code, reason = "calling generated code, and being called by it")]

mod arena;
mod resizable;
mod translate;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use winward_core::{Batch, Budget, Moves, Outcome, Points, Room};
use winward_lang::Instance;
use winward_pack::layout::Layout;
use winward_pack::{Expanded, NativeMoves};

use self::arena::{Arena, Service};

/// Why the code returns: it has done every position, or it cannot finish the next.
const DONE: i64 = 0;
const DECLINED: i64 = 1;
const OUT_OF_ROOM: i64 = 2;

/// What the code is given.
#[repr(C)]
struct Call<'a> {
    positions: *const u64,
    count: usize,
    /// How many positions are done, and how many moves they have. The code goes on from these, and updates them.
    done: usize,
    moves: usize,
    /// There is room for this many children, tags and gains.
    room: usize,
    children: *mut u64,
    tags: *mut u32,
    gains: *mut Points,
    /// One of each for each position; see [`Batch::endings`].
    endings: *mut u8,
    payoffs: *mut Points,
    /// The arena.
    cells: *mut i64,
    layout: &'a Layout,
    budget: &'a Budget,
}

type Entry = unsafe extern "C" fn(*mut Call<'_>) -> i64;

/// The [`winward_pack::Compiler`] that uses Cranelift.
pub fn compile(instance: &Instance, layout: &Layout, budget: &Budget) -> Option<Box<dyn NativeMoves>> {
    Some(Box::new(Code::compile(instance, layout, budget)?))
}

struct Code {
    entry: Entry,
    layout: Layout,
    is_for_points: bool,
    /// The first cells of an arena, with the constant lists. It is empty if the code uses no arena.
    constants: Vec<i64>,
    /// Tells this code's arenas from those of other code.
    identity: u64,
    budget: Budget,
    _memory: Memory,
}

/// The pages that hold the code, which Cranelift does not free by itself.
struct Memory(Option<JITModule>);

// SAFETY: once its code is finished, the module is only kept, to be freed through `&mut` on drop.
unsafe impl Sync for Memory {}
// SAFETY: freeing the module's pages does not depend on the thread that made them.
unsafe impl Send for Memory {}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointer into the module is `Code::entry`, which is dropped with it and never copied out.
            unsafe { module.free_memory() }
        }
    }
}

/// One thread's arena. It travels with the thread's list of moves.
struct Scratch {
    identity: u64,
    cells: Box<[i64]>,
}

/// Does for native code what is too large or too rare to emit.
extern "C" fn serve(call: &Call<'_>, service: i64, a: i64, b: i64, c: i64) -> i64 {
    // SAFETY: code that calls this was given an arena of `arena::CELLS` cells, and does not touch it during the call.
    let cells = unsafe { std::slice::from_raw_parts_mut(call.cells, arena::CELLS) };
    let result =
        Arena { cells, layout: call.layout, budget: call.budget }.serve(Service::ALL[service as usize], a, b, c);
    cells[arena::FAILED] = result.is_none().into();
    result.unwrap_or(0)
}

/// The code generator for this processor, if it has one with 64-bit pointers.
fn host_isa() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let chosen = [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("is_pic", "false"),
        // A frame can be larger than the guard page below the stack. Probes touch each page, so that none is stepped over,
        // and Windows needs them to grow the stack at all.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    for (name, value) in chosen {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_bits() == 64).then_some(isa)
}

impl Code {
    /// Returns nothing if the processor is not supported, or the code would be too large to pay.
    fn compile(instance: &Instance, layout: &Layout, budget: &Budget) -> Option<Self> {
        static IDENTITIES: AtomicU64 = AtomicU64::new(0);
        let isa = host_isa()?;
        let (function, constants) =
            translate::function(instance, layout, isa.frontend_config(), serve as *const () as i64, budget)?;
        let mut memory =
            Memory(Some(JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()))));
        let module = memory.0.as_mut()?;
        let id = module.declare_anonymous_function(&function.signature).ok()?;
        let defined = module.define_function(id, &mut cranelift_codegen::Context::for_function(function));
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `translate::function` gives the function one 64-bit argument, one result and the C convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        let identity = IDENTITIES.fetch_add(1, Relaxed);
        let is_for_points = instance.rules().is_for_points();
        Some(Self {
            entry,
            layout: layout.clone(),
            is_for_points,
            constants,
            identity,
            budget: budget.clone(),
            _memory: memory,
        })
    }
}

impl NativeMoves for Code {
    fn expand(&self, position: &[u64], moves: &mut Moves) -> Expanded {
        let mut ending = [0];
        let (expanded, _, len) = self.run(position, (0, 0), moves.room(self.is_for_points), &mut ending);
        moves.set_len(len);
        match ending {
            [0] => expanded,
            [rank] => Expanded::Ended(Outcome::ALL[usize::from(rank) - 1]),
        }
    }

    fn expand_each(&self, positions: &[u64], batch: &mut Batch) -> Expanded {
        let so_far = (batch.positions(), batch.moves.len());
        let (room, endings) = batch.room(self.is_for_points);
        let (expanded, done, len) = self.run(positions, so_far, room, endings);
        batch.set_len(done, len);
        expanded
    }
}

impl Code {
    /// Calls the code on `positions`, of which some are `done` and have so many `moves`. Returns the new counts too.
    #[inline(always)]
    fn run(
        &self,
        positions: &[u64],
        (done, moves): (usize, usize),
        Room { children, tags, gains, payoffs, scratch }: Room<'_>,
        endings: &mut [u8],
    ) -> (Expanded, usize, usize) {
        let words = self.layout.words;
        // A single position is common, and a division is slow.
        let count = if positions.len() == words { 1 } else { positions.len() / words };
        let room = tags.len();
        assert!(done < count && count <= endings.len() && moves <= room && room * words <= children.len());
        assert!(!self.is_for_points || room <= gains.len() && count <= payoffs.len());
        let mut call = Call {
            positions: positions.as_ptr(),
            count,
            done,
            moves,
            room,
            children: children.as_mut_ptr(),
            tags: tags.as_mut_ptr(),
            gains: gains.as_mut_ptr(),
            endings: endings.as_mut_ptr(),
            payoffs: payoffs.as_mut_ptr(),
            cells: if self.constants.is_empty() { std::ptr::null_mut() } else { self.arena(scratch) },
            layout: &self.layout,
            budget: &self.budget,
        };
        // SAFETY: the code reads positions `done..count` and writes an ending for each, and at most `room` children and
        // tags; and in a game for points as many payoffs and gains. The assertions above vouch for that room. It uses the
        // arena only if there are constants, and masks each index into it.
        let expanded = match unsafe { (self.entry)(&raw mut call) } {
            DONE => Expanded::Moves,
            DECLINED => Expanded::Declined,
            _ => Expanded::OutOfRoom,
        };
        (expanded, call.done, call.moves)
    }

    /// This thread's arena, emptied.
    fn arena(&self, scratch: &mut Option<Box<dyn std::any::Any + Send>>) -> *mut i64 {
        loop {
            let own = scratch
                .as_mut()
                .and_then(|any| any.downcast_mut::<Scratch>())
                .filter(|own| own.identity == self.identity);
            if let Some(Scratch { cells, .. }) = own {
                cells[arena::TOP] = self.constants.len() as i64;
                cells[arena::STACK] = arena::STACK_START as i64;
                return cells.as_mut_ptr();
            }
            let mut cells = vec![0; arena::CELLS].into_boxed_slice();
            cells[..self.constants.len()].copy_from_slice(&self.constants);
            *scratch = Some(Box::new(Scratch { identity: self.identity, cells }));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn large_frames_are_probed_by_code_that_needs_no_library() {
        let isa = super::host_isa().unwrap();
        assert!(isa.flags().enable_probestack());
        assert_eq!(isa.flags().probestack_strategy().to_string(), "inline");
    }
}
