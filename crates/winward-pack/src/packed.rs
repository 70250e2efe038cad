//! Rules as a game over packed positions.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use winward_core::keys::Variable;
use winward_core::{Batch, Budget, Game, Halt, Lease, Limit, Moves, Outcome, Points, Step};
use winward_lang::{Diagnostic, Instance, Interpreter, Position, Report, Successor};

use crate::hints::{self, Evidence};
use crate::layout::{Layout, Outgrown, Unpackable, Widths};
use crate::native::{Expanded, Native, NativeMoves};
use crate::symmetry::Symmetries;

/// How a game is packed.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// When native code is used.
    pub native: Native,
    /// Whether declared symmetries are checked and used.
    pub symmetry: bool,
    /// Positions that hold a number of greater magnitude are left unexplored.
    pub horizon: Option<u64>,
}

impl Packing {
    fn uses_hints(self, instance: &Instance) -> bool {
        self.symmetry && !instance.rules().symmetries.is_empty() && !instance.rules().has_split()
    }
}

impl Default for Packing {
    fn default() -> Self {
        Self { native: Native::Never, symmetry: true, horizon: None }
    }
}

/// An [`Instance`] as a [`Game`]. Its moves come in the interpreter's order.
///
/// Native code handles the common case. It hands any position that involves an error, the horizon or a number that
/// outgrows its bits back to the interpreter, so the two cannot differ in what they report.
pub struct Packed {
    pub(crate) instance: Instance,
    pub(crate) layout: Layout,
    pub(crate) budget: Budget,
    widths: Widths,
    /// The positions besides the start that are asked about. They are kept only where a hint must hold from them too.
    pub(crate) starts: Arc<[Position]>,
    packing: Packing,
    symmetries: Symmetries,
    /// For the symmetries.
    lease: Lease,
    evidence: Option<Evidence>,
    /// It is made when it is first needed, and holds nothing if that failed.
    code: OnceLock<Option<Box<dyn NativeMoves>>>,
    interpreted: AtomicU64,
}

impl Packed {
    /// The positions and moves that are interpreted before compiling pays.
    const WARM_UP: u64 = 4000;

    /// Runs `job` on the game, wide enough for `positions` and the start. Each time that the job fails because a
    /// number outgrows its bits, it is run again on a wider game.
    ///
    /// Symmetries are tried from all of those. A false one is a fault of type [`crate::FalseHint`].
    pub fn run<'p, T>(
        instance: &Instance,
        positions: impl IntoIterator<Item = &'p Position>,
        packing: Packing,
        budget: &Budget,
        mut job: impl FnMut(&Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let mut game = Self::new(instance, positions, packing, budget)?;
        loop {
            match job(&game) {
                Err(halt) => game = game.widened(halt)?,
                done => return done,
            }
        }
    }

    /// The game, wide enough for `positions` and the start.
    pub fn new<'p>(
        instance: &Instance,
        positions: impl IntoIterator<Item = &'p Position>,
        packing: Packing,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut widths = Widths::new(instance);
        let mut starts = Vec::new();
        let interpreter = Interpreter::new(instance, budget);
        for position in positions {
            interpreter.pass_over(position)?;
            widths.cover(instance, position);
            if packing.uses_hints(instance) {
                starts.push(position.clone());
            }
        }
        Self::with_widths(instance, starts.into(), widths, packing, budget)
    }

    /// A wider game, if `halt` says that a number outgrew its bits; otherwise `halt`.
    pub fn widened(&self, halt: Halt) -> Result<Self, Halt> {
        let Halt::Fault(fault) = &halt else { return Err(halt) };
        let Some(&outgrown) = fault.downcast_ref::<Outgrown>() else { return Err(halt) };
        let mut widths = self.widths.clone();
        widths.widen(&self.instance, &self.layout, outgrown);
        Self::with_widths(&self.instance, Arc::clone(&self.starts), widths, self.packing, &self.budget)
    }

    fn with_widths(
        instance: &Instance,
        starts: Arc<[Position]>,
        widths: Widths,
        packing: Packing,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        Self::with_layout(instance, starts, Layout::new(instance, &widths, packing.horizon), widths, packing, budget)
    }

    /// The game as it was packed when [`Packed::bits`] gave `bits`, unless those do not suit the rules. It has no horizon.
    pub fn with_bits(
        instance: &Instance,
        positions: &[&Position],
        bits: &[u32],
        packing: Packing,
        budget: &Budget,
    ) -> Result<Option<Self>, Halt> {
        let packing = Packing { horizon: None, ..packing };
        let starts = positions.iter().copied().filter(|_| packing.uses_hints(instance)).cloned().collect();
        let Some((widths, layout)) = Layout::exact(instance, bits) else { return Ok(None) };
        Self::with_layout(instance, starts, layout, widths, packing, budget).map(Some)
    }

    /// The bits of each number of each state variable, and then the room of each list whose length changes.
    pub fn bits(&self) -> Vec<u32> {
        self.layout.measures()
    }

    fn with_layout(
        instance: &Instance,
        starts: Arc<[Position]>,
        layout: Layout,
        widths: Widths,
        packing: Packing,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut game = Self {
            layout,
            widths,
            starts,
            instance: instance.clone(),
            budget: budget.clone(),
            packing,
            symmetries: Symmetries::default(),
            lease: budget.lease(0)?,
            evidence: None,
            code: OnceLock::new(),
            interpreted: AtomicU64::new(0),
        };
        if packing.uses_hints(instance) {
            game.lease.resize(Symmetries::bytes(instance, &game.layout))?;
            game.symmetries = Symmetries::new(instance, &game.layout);
            game.evidence = Some(hints::check(&game, &game.symmetries)?);
        }
        Ok(game)
    }

    /// The rules, params and start.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// How it is packed.
    pub fn packing(&self) -> Packing {
        self.packing
    }

    /// How the declared symmetries were checked, if any is in use.
    pub fn symmetry_evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// The word, the shift and the bits of each number of a position, but for those in lists whose length changes.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, u32, u32)> {
        let fixed = self.layout.fields.iter().zip(&self.layout.resizable).filter(|(_, list)| list.is_none());
        fixed.flat_map(|(field, _)| field.places().map(|(word, shift)| (word, shift, field.bits)))
    }

    /// Whether native code has been made.
    pub fn is_native(&self) -> bool {
        self.code.get().is_some_and(Option::is_some)
    }

    /// About how many positions and moves the interpreter has handled.
    pub fn interpreted(&self) -> u64 {
        self.interpreted.load(Relaxed)
    }

    /// The words of a valid position of the start's shape; none if it lies beyond the horizon. Inside [`Packed::run`],
    /// pass any error on.
    pub fn pack(&self, position: &Position) -> Result<Option<Vec<u64>>, Halt> {
        let mut words = vec![0; self.layout.words];
        Ok(self.pack_into(position, &mut words)?.then_some(words))
    }

    fn pack_into(&self, position: &Position, words: &mut [u64]) -> Result<bool, Halt> {
        match self.layout.pack(position, self.packing.horizon, words) {
            Ok(()) => Ok(true),
            Err(Unpackable::Beyond) => Ok(false),
            Err(Unpackable::Outgrown(outgrown)) => Err(Halt::fault(outgrown)),
        }
    }

    /// The position in `words`. In an impartial game, player 1 is to move.
    pub fn unpack(&self, words: &[u64]) -> Position {
        self.layout.unpack(words, self.instance.start())
    }

    /// Gives the turn to `mover`, where that is a part of a position.
    #[inline]
    pub fn set_mover(&self, words: &mut [u64], mover: winward_core::Player) {
        if let Some((word, bit)) = self.layout.turn {
            words[word] = words[word] & !(1 << bit) | (mover as u64) << bit;
        }
    }

    /// The native code, which is compiled now if its time has come.
    #[inline]
    fn code(&self) -> Option<&dyn NativeMoves> {
        if let Some(code) = self.code.get() {
            return code.as_deref();
        }
        let compile = match self.packing.native {
            Native::Always(compile) => compile,
            Native::OnceWarm(compile) if self.interpreted() >= Self::WARM_UP => compile,
            Native::OnceWarm(_) | Native::Never => return None,
        };
        self.code.get_or_init(|| compile(&self.instance, &self.layout, &self.budget)).as_deref()
    }

    /// Makes sure that the budget has room for so many moves to double.
    fn ensure_room(&self, moves: usize) -> Result<(), Limit> {
        let points = if self.instance.rules().is_for_points() { size_of::<Points>() } else { 0 };
        let bytes = moves * (self.layout.words * 8 + 4 + points);
        if bytes > 1 << 16 && bytes * 4 > self.budget.memory_left() { Err(Limit::Memory) } else { Ok(()) }
    }

    /// [`Game::expand`] by the interpreter.
    #[cold]
    fn interpret(&self, words: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        self.budget.check()?;
        let interpreter = Interpreter::new(&self.instance, &self.budget);
        let position = self.unpack(words);
        moves.clear();
        self.interpreted.fetch_add(1, Relaxed);
        let ending = if self.instance.rules().is_for_points() {
            let payoff = interpreter.payoff(&position)?;
            moves.set_points(payoff.unwrap_or_default());
            payoff.map(Points::outcome)
        } else {
            interpreter.written_ending(&position)?
        };
        if ending.is_some() {
            return Ok(ending);
        }
        let mut child = words.to_vec();
        let mut result = Ok(());
        interpreter.each_move(&position, |successor| {
            result = self.push_successor(&successor, &mut child, moves);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        self.interpreted.fetch_add(moves.len() as u64 + interpreter.steps() / 8, Relaxed);
        result?;
        Ok(moves.is_empty().then(|| interpreter.stuck_outcome()))
    }

    /// Packs one of the interpreter's moves into `child`, and adds it to `moves`.
    fn push_successor(&self, successor: &Successor, child: &mut [u64], moves: &mut Moves) -> Result<(), Halt> {
        let step = if successor.again { Step::Again } else { Step::Pass };
        let further = successor.further_parts.iter().map(|part| (part, Step::Beside));
        for (part, step) in [(&successor.position, step)].into_iter().chain(further) {
            let is_inside = self.pack_into(part, child)?;
            moves.push_step(child, if is_inside { step } else { Step::Beyond });
        }
        if self.instance.rules().is_for_points() {
            moves.set_points(successor.gains);
        }
        Ok(self.ensure_room(moves.len())?)
    }

    /// [`Game::expand`] for any rules. The further parts that a move leaves follow it, as [`Step::Beside`].
    #[inline]
    pub fn expand_into_parts(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        while let Some(code) = self.code() {
            match code.expand(position, moves) {
                Expanded::Moves => return Ok(None),
                Expanded::Ended(outcome) => return Ok(Some(outcome)),
                Expanded::Declined => break,
                Expanded::OutOfRoom => {
                    self.ensure_room(moves.capacity())?;
                    moves.grow();
                }
            }
        }
        self.interpret(position, moves)
    }
}

impl Game for Packed {
    fn words(&self) -> usize {
        self.layout.words
    }

    fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        let ending = self.expand_into_parts(position, moves)?;
        if self.instance.rules().has_split() && moves.iter().any(|(_, step)| step == Step::Beside) {
            return Err(Halt::fault(Report::from(Diagnostic::new("this needs a game without `split`"))));
        }
        Ok(ending)
    }

    fn canonical(&self, position: &mut [u64]) {
        self.symmetries.canonical_each(position, self.layout.words);
    }

    fn canonical_each(&self, positions: &mut [u64]) {
        self.symmetries.canonical_each(positions, self.layout.words);
    }

    fn endless(&self, position: &[u64]) -> Outcome {
        match self.instance.rules().endless {
            None => Outcome::Draw,
            Some(winner) if winner == self.layout.mover(position) => Outcome::Win,
            Some(_) => Outcome::Lose,
        }
    }

    /// Native code takes the bounds of each number for granted.
    fn can_expand(&self, position: &[u64]) -> bool {
        let are_whole = self.layout.resizable.iter().flatten().all(|list| list.read(position).is_some());
        are_whole
            && self.layout.fields.iter().all(|field| {
                let most = field.most.abs_diff(field.bias);
                field.read(position).all(|number| number <= most)
            })
    }

    fn expand_each(&self, positions: &[u64], batch: &mut Batch) -> Result<(), Halt> {
        let count = (positions.len() / self.layout.words).min(Batch::MOST_POSITIONS);
        while batch.positions() < count && !batch.is_full() {
            // Only `expand` refuses a move that leaves several parts.
            let code = self.code().filter(|_| !self.instance.rules().has_split());
            match code.map(|code| code.expand_each(&positions[..count * self.layout.words], batch)) {
                None | Some(Expanded::Declined) => batch.expand_next(self, positions)?,
                Some(Expanded::OutOfRoom) if !batch.is_full() => {
                    self.ensure_room(batch.moves.capacity())?;
                    batch.moves.grow();
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn variables(&self) -> Vec<Variable> {
        self.layout.variables(self.instance.start())
    }

    fn permuted(&self, bits: &[u64]) -> Option<Vec<Vec<u64>>> {
        self.symmetries.permute_bits().then(|| self.symmetries.images(bits).map(|(_, image)| image).collect())
    }
}
