//! Code that uses the arena.
//!
//! Every index is masked before it is used, so even code that the rules do not reach stays inside the arena. Lists of
//! constants are laid out once, at compile time, in the [`Pool`].

use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use rustc_hash::FxHashMap;
use winward_lang::tree::Comparison;

use super::symbol::{Num, Sym};
use super::{Flow, Stop, Translator};
use crate::arena::{self, Service};

/// The constant lists.
#[derive(Default)]
pub(super) struct Pool {
    /// Empty until the code first uses the arena.
    pub(super) cells: Vec<i64>,
    /// Where each list lies, by its address. Holding the list keeps that address its own.
    places: FxHashMap<*const Sym, (i64, Rc<[Sym]>)>,
    /// How many places in the code may take cells from the arena.
    pub(super) allocations: usize,
}

/// The entries of a comprehension so far: those that are known to be there, or all of them on the arena's stack.
#[derive(Default)]
pub(super) struct Gathering {
    entries: Vec<Sym>,
    stack_start: Option<Num>,
    depth: usize,
}

impl Translator<'_> {
    /// The address of a cell. Asking for one marks the code as needing an arena.
    fn address(&mut self, cell: Num) -> ir::Value {
        self.pool.cells.resize(self.pool.cells.len().max(arena::HEADER), 0);
        let cell = self.register(cell);
        let mask = self.bits(arena::CELLS as u64 - 1);
        let inside = self.code.ins().band(cell, mask);
        let offset = self.code.ins().ishl_imm_u(inside, 3);
        self.code.ins().iadd(self.call.cells, offset)
    }

    pub(super) fn load(&mut self, cell: Num) -> Num {
        let address = self.address(cell);
        Num::any(self.code.ins().load(I64, MemFlagsData::trusted(), address, 0))
    }

    pub(super) fn store(&mut self, cell: Num, value: Num) {
        let address = self.address(cell);
        let value = self.register(value);
        self.code.ins().store(MemFlagsData::trusted(), value, address, 0);
    }

    /// The sum of two numbers that index the arena, which cannot overflow.
    pub(super) fn offset(&mut self, cell: Num, by: Num) -> Num {
        let cell = self.register(cell);
        let by = self.register(by);
        Num::any(self.code.ins().iadd(cell, by))
    }

    /// Calls a service, and declines if it fails.
    pub(super) fn serve(&mut self, service: Service, arguments: &[Num]) -> Flow<Num> {
        let [a, b, c] = [0, 1, 2].map(|at| self.register(arguments.get(at).copied().unwrap_or(0.into())));
        let address = self.bits(self.server.1 as u64);
        let number = self.bits(service as u64);
        let call = self.code.ins().call_indirect(self.server.0, address, &[self.call.address, number, a, b, c]);
        let result = Num::any(self.code.inst_results(call)[0]);
        let failed = self.load((arena::FAILED as i64).into()).narrowed(0, 1);
        self.decline_if(failed)?;
        Ok(result)
    }

    /// Calls a service that makes a list of `depth` levels.
    pub(super) fn serve_list(&mut self, service: Service, arguments: &[Num], depth: usize) -> Flow<Sym> {
        self.pool.allocations += 1;
        Ok(Sym::Stored { at: self.serve(service, arguments)?, depth })
    }

    /// A number as itself, and a list as its place in the arena.
    pub(super) fn stored(&mut self, sym: &Sym) -> Flow<Num> {
        let made = match sym {
            Sym::Unset => return Err(Stop::Decline),
            Sym::Num(at) | Sym::Stored { at, .. } => return Ok(*at),
            Sym::Fixed(entries) => return self.store_entries(entries),
            Sym::View(_) => self.spelt_out(sym)?,
            Sym::Range(first, last) => self.serve_list(Service::Range, &[*first, *last], 1)?,
            Sym::Product(factors) => {
                let factors = self.store_entries(factors)?;
                self.serve_list(Service::Product, &[factors], sym.depth())?
            }
        };
        self.stored(&made)
    }

    fn store_entries(&mut self, entries: &Rc<[Sym]>) -> Flow<Num> {
        if let Some((at, _)) = self.pool.places.get(&entries.as_ptr()) {
            return Ok((*at).into());
        }
        let mut cells = vec![Num::from(entries.len() as i64)];
        for entry in &**entries {
            self.spend(1)?;
            cells.push(self.stored(entry)?);
        }
        if let Some(constants) = cells.iter().map(|cell| cell.constant()).collect::<Option<Vec<_>>>() {
            let at = self.pool.cells.len().max(arena::HEADER);
            self.pool.cells.resize(at, 0);
            self.pool.cells.extend(constants);
            self.pool.places.insert(entries.as_ptr(), (at as i64, Rc::clone(entries)));
            return if self.pool.cells.len() < arena::STACK_START / 2 {
                Ok((at as i64).into())
            } else {
                Err(Stop::TooLarge)
            };
        }
        self.pool.allocations += 1;
        self.append(arena::TOP, arena::STACK_START, &cells)
    }

    /// Writes `values` where the cell `pointer` points, advances it, and returns where they start.
    fn append(&mut self, pointer: usize, limit: usize, values: &[Num]) -> Flow<Num> {
        self.spend(values.len() * 8)?;
        let start = self.load((pointer as i64).into());
        let end = self.offset(start, (values.len() as i64).into());
        let is_full = self.compare(Comparison::Greater, end, (limit as i64).into());
        self.exit_if(is_full, self.call.declined);
        self.store((pointer as i64).into(), end);
        for (at, &value) in values.iter().enumerate() {
            let cell = self.offset(start, (at as i64).into());
            self.store(cell, value);
        }
        Ok(start)
    }

    /// Runs `work`, after which none of the lists that it made is needed.
    pub(super) fn reclaiming(&mut self, work: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        // Whether `work` allocates is known only afterwards, so the top is read now and the read taken back if need be.
        let allocations = self.pool.allocations;
        let cells = self.pool.cells.len();
        let top = self.load((arena::TOP as i64).into());
        self.pool.cells.truncate(cells);
        let read = top.register.and_then(|top| self.code.func.dfg.value_def(top).inst());
        let result = work(self);
        if self.pool.allocations > allocations {
            self.store((arena::TOP as i64).into(), top);
        } else if let Some(read) = read {
            // Code that has no arena must not read one.
            self.code.func.layout.remove_inst(read);
        }
        result
    }

    /// Moves the entries to the stack. It comes before any branch or loop that adds one.
    pub(super) fn gather_on_stack(&mut self, gathering: &mut Gathering) -> Flow<()> {
        if gathering.stack_start.is_none() {
            let cells: Vec<Num> = gathering.entries.iter().map(|entry| self.stored(entry)).collect::<Flow<_>>()?;
            gathering.stack_start = Some(self.append(arena::STACK, arena::CELLS, &cells)?);
        }
        Ok(())
    }

    pub(super) fn gather(&mut self, gathering: &mut Gathering, entry: Sym) -> Flow<()> {
        gathering.depth = gathering.depth.max(entry.depth());
        if gathering.stack_start.is_none() {
            gathering.entries.push(entry);
            return Ok(());
        }
        let cell = self.stored(&entry)?;
        self.append(arena::STACK, arena::CELLS, &[cell]).map(drop)
    }

    pub(super) fn gathered(&mut self, gathering: Gathering) -> Flow<Sym> {
        match gathering.stack_start {
            None => Ok(Sym::Fixed(gathering.entries.into())),
            Some(start) => self.serve_list(Service::Gather, &[start], gathering.depth + 1),
        }
    }
}
