//! Rules as formulas over unbounded whole numbers.
//!
//! A [`Lowering`] evaluates the rules at a position whose numbers are terms. Whatever would be an error is collected as
//! a *fault*, and a proof must show that no valid position has one. Faults may be overestimated, but never missed.

mod audit;
mod builtin;
mod choices;
mod coordinates;
mod expression;
mod family;
mod large;
mod moves;
pub mod open;
mod value;
mod wide;
mod wide_play;

use winward_automata::Stop;
use winward_automata::logic::{Formula, Logic};
use winward_core::{Budget, Player};
use winward_lang::tree::Expr;
use winward_lang::{Instance, Span};

pub use self::audit::FormulaAudit;
pub use self::coordinates::Coordinates;
pub use self::family::{Family, Unfollowed, sizes_follow_numbers};
pub use self::large::{LargeStart, shifted_template, wide_value};
pub use self::moves::{Branch, Expansion};
pub use self::value::Sym;
pub use self::wide::{Wide, WideMove, WidePosition};
pub use self::wide_play::{WidePlay, WideSuccessor};

/// The most formulas and variables that lowering may make.
const LARGEST_LOGIC: usize = 1 << 19;

/// A position whose numbers are terms.
#[derive(Clone, Debug)]
pub struct Place {
    /// The value of each state variable.
    pub state: Vec<Sym>,
    /// The player to move.
    pub mover: Player,
}

/// Why an evaluation gave no value.
enum Abort {
    /// It is an error whenever it is reached.
    Fault,
    Stop(Stop),
}

impl<T: Into<Stop>> From<T> for Abort {
    fn from(stop: T) -> Self {
        Self::Stop(stop.into())
    }
}

type Lowered<T> = Result<T, Abort>;

/// Evaluates one game's rules into one [`Logic`].
pub struct Lowering<'a> {
    instance: &'a Instance,
    logic: &'a mut Logic,
    budget: &'a Budget,
    place: Place,
    locals: Vec<Sym>,
    stuck: Option<Formula>,
    /// The condition under which the present expression is evaluated.
    path: Formula,
    faults: Vec<Formula>,
    steps: usize,
    /// Whether the variable for a range may count from its end, and whether it does at present.
    may_count_down: bool,
    counts_down: bool,
    /// Where lengths may be terms.
    open: Option<&'a mut open::Open>,
}

impl<'a> Lowering<'a> {
    /// Evaluates at `place`.
    pub fn new(instance: &'a Instance, logic: &'a mut Logic, place: Place, budget: &'a Budget) -> Self {
        Self {
            instance,
            logic,
            budget,
            place,
            locals: Vec::new(),
            stuck: None,
            path: Formula::TRUE,
            faults: Vec::new(),
            steps: 0,
            may_count_down: false,
            counts_down: false,
            open: None,
        }
    }

    /// Whether the variables of a branch may go through its moves in any order, and not just in that of the rules.
    #[must_use]
    pub fn in_any_order(self, may_count_down: bool) -> Self {
        Self { may_count_down, ..self }
    }

    /// The value of an expression that has no locals from outside.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Sym, Stop> {
        let value =
            self.under(Formula::TRUE, |this| this.value(expr).and_then(|value| this.spelt_out(value, expr.span)))?;
        value.ok_or_else(|| Stop::Inexpressible("the expression always has an error".into()))
    }

    /// Where anything evaluated so far is an error. It may hold further free variables, for choices.
    pub fn fault(&mut self) -> Formula {
        self.logic.any(self.faults.clone())
    }

    /// Runs `work` where `condition` holds. Returns nothing if it never does, or if `work` is then an error.
    fn under<T>(&mut self, condition: Formula, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Result<Option<T>, Stop> {
        let inner = self.logic.all([self.path, condition]);
        if inner == Formula::FALSE {
            return Ok(None);
        }
        let outer = std::mem::replace(&mut self.path, inner);
        let result = work(self);
        self.path = outer;
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Abort::Stop(stop)) => Err(stop),
            Err(Abort::Fault) => {
                self.add_fault(inner);
                Ok(None)
            }
        }
    }

    fn fault_if(&mut self, condition: Formula) -> Lowered<()> {
        if condition == Formula::TRUE {
            return Err(Abort::Fault);
        }
        let fault = self.logic.all([self.path, condition]);
        self.add_fault(fault);
        Ok(())
    }

    /// What follows an access outside a window is not followed, and so is no fault.
    fn add_fault(&mut self, fault: Formula) {
        let is_followed = self.window().map_or(Formula::TRUE, |window| window.reach.is_inside);
        let fault = self.logic.all([fault, is_followed]);
        self.faults.push(fault);
    }

    fn spend(&mut self, steps: usize) -> Lowered<()> {
        let before = self.steps;
        self.steps += steps;
        if before >> 10 != self.steps >> 10 {
            self.budget.check()?;
        }
        if self.steps > 8 * LARGEST_LOGIC || self.logic.size() > LARGEST_LOGIC {
            Err(Stop::TooLarge.into())
        } else {
            Ok(())
        }
    }

    fn inexpressible(&self, span: Span) -> Abort {
        match self.instance.rules().source.slice(span).lines().next() {
            Some(text) => Stop::Inexpressible(format!("automata cannot express `{text}`")),
            None => Stop::Inexpressible("automata cannot express a part of the formula".into()),
        }
        .into()
    }
}
