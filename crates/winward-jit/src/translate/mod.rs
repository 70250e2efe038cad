//! Turns rules into a Cranelift function by partial evaluation.
//!
//! Whatever the params decide is decided here: constants fold, loops over known lists unroll, functions inline, and
//! bounds on each number remove most checks. A check that fails at run time leaves the position to the interpreter.
//!
//! The translator walks the tree as the interpreter does, but its values are `Sym`s: what is known of a value, with a
//! register for what is not. State lists stay packed for as long as every write is sure to fit its bits.
//!
//! An attempt that grows too large starts again with less unrolling, and one that meets a write that may not fit starts
//! again with that list unpacked. So does one that has tested a guard too early. So there are a few attempts, and one more for each state list at most, each bounded in
//! steps and instructions.

mod arithmetic;
mod batch;
mod bitboard;
mod builtin;
mod control;
mod expression;
mod guard;
mod list;
mod memory;
mod moves;
mod points;
mod state;
mod statement;
mod symbol;
mod tally;

use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use winward_core::Budget;
use winward_lang::tree::{Clause, Expr, ExprKind, MoveRule};
use winward_lang::{Instance, Interpreter};

use self::batch::Frame;
use self::memory::Pool;
use self::symbol::{Num, Sym};
use self::tally::Notes;
use winward_pack::layout::Layout;

/// The longest list whose loop is unrolled, in one attempt after another until the code is small enough.
const UNROLL_LIMITS: [usize; 4] = [256, 24, 8, 1];
const MOST_INSTRUCTIONS: usize = 24_000;
/// Bounds the work on constants, which makes no instructions.
const MOST_STEPS: usize = 400_000;
/// After this many rules have had to be tested in order, all are.
const MOST_DISORDERS: usize = 2;
/// A game with wider positions is not compiled. The code holds each word as a value, and stores all for each child.
const MOST_WORDS: usize = 512;

/// Why translation of something did not finish.
#[derive(Clone, Copy)]
enum Stop {
    /// If play gets here, the interpreter must take over. The present block is left open for the jump.
    Decline,
    /// A write to this state list may not fit its bits, so moves must work on its numbers one by one.
    Unpack(usize),
    /// The guard or a list of choices of this rule may be an error, so no test may be made ahead of its turn.
    Disorder(usize),
    TooLarge,
}

type Flow<T> = Result<T, Stop>;

struct Translator<'a> {
    code: FunctionBuilder<'a>,
    instance: &'a Instance,
    layout: &'a Layout,
    interpreter: &'a Interpreter<'a>,
    call: Frame,
    /// The signature and address of [`super::serve`].
    server: (ir::SigRef, i64),
    /// How many jumps there are so far that leave a position unfinished.
    exits: usize,
    /// This attempt's entry of [`UNROLL_LIMITS`], and the steps that it has taken.
    unroll: usize,
    steps: usize,
    /// The state lists that moves unpack.
    unpacked: &'a [bool],
    /// The rules whose guards are tested only once all choices are made.
    in_order: &'a [bool],
    pool: Pool,
    notes: Notes,
    constants: Vec<Option<Sym>>,
    /// The words of the position, as they were before any move.
    words: Rc<[ir::Value]>,
    mover: Num,
    /// Whether there is no move, once the moves have been made.
    stuck: Option<Num>,
    /// The state, each `Effect` of the move so far, and then the locals of each open frame.
    slots: Vec<Sym>,
    /// The state before the present move, in the form that its body works on.
    before: Rc<[Sym]>,
    /// Where the innermost frame starts in `slots`.
    frame: usize,
    rule: Option<&'a MoveRule>,
    /// While a rule's guard is translated: the values of those of its parts that are the same for every choice.
    shared: Vec<(*const Expr, Num)>,
    /// While code runs that the rules may not reach: whether they do.
    reached: Num,
}

/// The function, and the first cells of its arena; none if it uses no arena.
pub(super) fn function(
    instance: &Instance,
    layout: &Layout,
    target: TargetFrontendConfig,
    server: i64,
    budget: &Budget,
) -> Option<(ir::Function, Vec<i64>)> {
    if layout.words > MOST_WORDS {
        return None;
    }

    let interpreter = Interpreter::new(instance, budget);
    let mut unpacked = vec![false; layout.fields.len()];
    let mut in_order = vec![false; instance.rules().moves.len()];
    let signature = |arguments: usize| {
        let mut signature = ir::Signature::new(target.default_call_conv);
        signature.params = vec![AbiParam::new(I64); arguments];
        signature.returns = vec![AbiParam::new(I64)];
        signature
    };
    let mut limits = UNROLL_LIMITS.into_iter();
    let mut unroll = limits.next()?;
    loop {
        budget.check().ok()?;
        let mut function = ir::Function::with_name_signature(ir::UserFuncName::default(), signature(1));
        let mut context = FunctionBuilderContext::new();
        let mut code = FunctionBuilder::new(&mut function, &mut context);
        let call = Frame::open(&mut code, layout.words);
        let mut translator = Translator {
            instance,
            layout,
            interpreter: &interpreter,
            call,
            server: (code.import_signature(signature(5)), server),
            exits: 0,
            code,
            unroll,
            steps: 0,
            unpacked: &unpacked,
            in_order: &in_order,
            pool: Pool::default(),
            notes: Notes::default(),
            constants: instance.constants().iter().map(Sym::of).collect(),
            words: Rc::from([]),
            mover: 1.into(),
            stuck: None,
            slots: Vec::new(),
            before: Rc::from([]),
            frame: 0,
            rule: None,
            shared: Vec::new(),
            reached: 1.into(),
        };
        match translator.expansion() {
            Ok(()) => {
                let constants = translator.finish(target);
                return Some((function, constants));
            }
            Err(Stop::Unpack(state)) if !unpacked[state] => unpacked[state] = true,
            Err(Stop::Disorder(rule)) if in_order.iter().filter(|&&own| own).count() < MOST_DISORDERS => {
                in_order[rule] = true
            }
            Err(Stop::Disorder(_)) => in_order.fill(true),
            Err(Stop::TooLarge) => unroll = limits.next()?,
            Err(_) => return None,
        }
    }
}

impl Translator<'_> {
    /// Counts `steps` of translation, and gives the attempt up if it has grown too large.
    fn spend(&mut self, steps: usize) -> Flow<()> {
        self.steps += steps;
        if self.steps > MOST_STEPS || self.code.func.dfg.num_insts() > MOST_INSTRUCTIONS {
            Err(Stop::TooLarge)
        } else {
            Ok(())
        }
    }

    /// Runs `work` with locals of its own: `arguments`, and then those that `exprs` bind.
    fn in_frame<T, const N: usize>(
        &mut self,
        arguments: Vec<Sym>,
        exprs: [&Expr; N],
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut size = arguments.len();
        for expr in exprs {
            expr.walk(&mut |inner| {
                let ExprKind::Comprehension(inner) = &inner.kind else { return };
                for clause in &inner.clauses {
                    if let Clause::For(pattern, _) = clause {
                        for local in pattern.slots() {
                            size = size.max(local + 1);
                        }
                    }
                }
            });
        }
        let outer = std::mem::replace(&mut self.frame, self.slots.len());
        self.slots.extend(arguments);
        self.slots.resize(self.frame + size, Sym::Unset);
        let result = work(self);
        self.slots.truncate(self.frame);
        self.frame = outer;
        result
    }
}
