//! A start whose numbers do not fit in 64 bits. Its other start values, and whether it is valid, are worked out from
//! those very numbers.

use std::sync::Arc;

use num_traits::ToPrimitive;
use winward_automata::logic::{Compiler, Formula, Logic, Point, Precision};
use winward_automata::{Numeration, Space, Stop};
use winward_core::{Budget, Limit, Player};
use winward_lang::tree::{Expr, ExprKind, Global};
use winward_lang::{Diagnostic, Error, Instance, Rules, Setting, Template, Value, Written};

use super::{Lowering, Place, Sym, Wide, WidePosition};

/// The steps of one operation on automata, which only a test on digits needs.
const AUTOMATON_STEPS: usize = 1 << 22;

/// No theorem is about more.
const MOST_NUMBERS: u64 = 1 << 14;

/// A start with numbers of any length.
pub struct LargeStart {
    /// The game. Its start has zeros for each value that holds a number beyond 64 bits, and need not be valid.
    pub instance: Instance,
    /// The start's state.
    pub state: Vec<Wide>,
}

/// A setting, which may be beyond the interpreter.
enum Given<'a> {
    Small(Value),
    Large(&'a Written, Error),
}

impl LargeStart {
    /// Nothing unless some start value among `settings` cannot be worked out in 64 bits. The start must be valid.
    pub fn new(
        rules: &Arc<Rules>,
        settings: &[(&str, Written)],
        misere: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let Some(start) = Self::unvalidated(rules, settings, misere, budget)? else { return Ok(None) };
        if !start.is_valid(budget)? {
            let message = "the start is not a valid position: it lies outside a domain, or does not meet a `require`";
            return Err(Diagnostic::new(message).into());
        }
        Ok(Some(start))
    }

    /// The same, but the start may lie outside the domains or break a `require`.
    pub fn unvalidated(
        rules: &Arc<Rules>,
        settings: &[(&str, Written)],
        misere: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let mut params = Vec::new();
        let mut given: Vec<Option<Given<'_>>> = rules.states.iter().map(|_| None).collect();
        for (name, written) in settings {
            let is_repeated = match (rules.settable(name)?, written.value(budget)) {
                (Global::State(index), Ok(value)) => given[index].replace(Given::Small(value)).is_some(),
                (Global::State(index), Err(error)) => given[index].replace(Given::Large(written, error)).is_some(),
                (Global::Constant(_), value) => {
                    params.push(Setting { name: (*name).to_owned(), value: value? });
                    false
                }
            };
            if is_repeated {
                return Err(Diagnostic::new(format!("`{name}` is set twice")).into());
            }
        }
        let has_no_theorem = rules.has_resizable_lists() || rules.is_for_points();
        if has_no_theorem || !given.iter().any(|given| matches!(given, Some(Given::Large(..)))) {
            return Ok(None);
        }

        let mut state = Vec::new();
        let instance = Instance::with_start_values(Arc::clone(rules), &params, misere, budget, |so_far, index| {
            let value = start_value(so_far, &state, given[index].as_ref(), budget)?;
            let stand_in = value.constant().unwrap_or_else(|| shape_of(&value));
            state.push(value);
            Ok(stand_in)
        })?;
        let state = state.iter().map(Wide::of).collect::<Option<_>>().ok_or(Limit::Size)?;
        Ok(Some(Self { instance, state }))
    }

    /// Whether the start lies in the domains and meets each `require`.
    pub fn is_valid(&self, budget: &Budget) -> Result<bool, Limit> {
        self.holds(Player::First, budget, |lowering| lowering.valid().map(Sym::Bool))
    }

    /// Whether `condition` holds at the start, with `mover` to move.
    pub fn meets(&self, condition: &Expr, mover: Player, budget: &Budget) -> Result<bool, Limit> {
        self.holds(mover, budget, |lowering| lowering.evaluate(condition))
    }

    fn holds(
        &self,
        mover: Player,
        budget: &Budget,
        lower: impl FnOnce(&mut Lowering<'_>) -> Result<Sym, Stop>,
    ) -> Result<bool, Limit> {
        let place = Place { state: self.state.iter().map(Wide::to_sym).collect(), mover };
        let truth = constant(&self.instance, place, budget, lower)?.ok_or(Limit::Size)?;
        Ok(matches!(truth, Sym::Bool(Formula::TRUE)))
    }
}

impl WidePosition {
    /// The value of `expr` at this position of `game`, unless that may be an error or cannot be told.
    pub fn value_of(&self, game: &Instance, expr: &Expr, budget: &Budget) -> Result<Option<Wide>, Limit> {
        Ok(constant(game, self.to_place(), budget, |lowering| lowering.evaluate(expr))?.as_ref().and_then(Wide::of))
    }
}

/// The value of `written`, unless that may be an error. Any `game` will do.
pub fn wide_value(game: &Instance, written: &Written, budget: &Budget) -> Result<Option<Wide>, Limit> {
    match written {
        Written::List(list) => Ok(Some(list.into())),
        Written::Graphs(_) => Ok(None),
        Written::Formula(formula) => value_of(game, &formula.expr, budget),
    }
}

/// The same for an expression that names nothing.
fn value_of(game: &Instance, expr: &Expr, budget: &Budget) -> Result<Option<Wide>, Limit> {
    WidePosition { state: Vec::new(), mover: Player::First }.value_of(game, expr, budget)
}

/// A value in which ranges vary, as offsets that fit in 64 bits and the origin that they are added to. Nothing if a range
/// is empty or has more numbers than that, or the value may be an error.
pub fn shifted_template(
    game: &Instance,
    written: &Written,
    budget: &Budget,
) -> Result<Option<(Template, Wide)>, Limit> {
    fn shifted(game: &Instance, expr: &Expr, budget: &Budget) -> Option<(Template, Wide)> {
        let value = |expr: &Expr| value_of(game, expr, budget).ok()?;
        match &expr.kind {
            ExprKind::Range(first, last) => {
                let (Wide::Int(first), Wide::Int(last)) = (value(first)?, value(last)?) else { return None };
                let steps = (&last - &first).to_i64().filter(|&steps| steps >= 0)?;
                Some(match first.to_i64().zip(last.to_i64()) {
                    Some((first, last)) => (Template::Range(first, last), Wide::Int(0.into())),
                    None => (Template::Range(0, steps), Wide::Int(first)),
                })
            }
            ExprKind::List(entries) => {
                let entries = entries.iter().map(|entry| shifted(game, entry, budget));
                let (offsets, origins): (Vec<_>, Vec<_>) = entries.collect::<Option<_>>()?;
                Some((Template::List(offsets), Wide::List(origins.into())))
            }
            _ => value(expr).map(|origin| (Template::Fixed(shape_of(&origin.to_sym())), origin)),
        }
    }
    let Written::Formula(formula) = written else { return Ok(None) };
    let shifted = shifted(game, &formula.expr, budget);
    budget.check().map(|()| shifted)
}

/// The value of the next state variable after `state`, which `so_far` has the constants for.
fn start_value(so_far: &Instance, state: &[Sym], given: Option<&Given<'_>>, budget: &Budget) -> Result<Sym, Error> {
    let rules = so_far.rules();
    let declared = &rules.states[state.len()];
    let evaluate = |expr: &Expr| {
        let place = Place { state: state.to_vec(), mover: Player::First };
        constant(so_far, place, budget, |lowering| lowering.evaluate(expr))
    };
    let default = || {
        let message = format!("the start of `{}` cannot be worked out from numbers beyond 64 bits", declared.name);
        evaluate(&declared.start)?.ok_or_else(|| Error::from(rules.diagnostic(declared.start.span, message)))
    };
    let mut value = match given {
        None => return default(),
        Some(Given::Small(value)) if value.size() > MOST_NUMBERS => return Err(Limit::Size.into()),
        Some(Given::Small(value)) => Sym::of(&value.clone().spelt_out()).map_err(|_| Limit::Size)?,
        Some(Given::Large(written, overflow)) => {
            wide_value(so_far, written, budget)?.ok_or_else(|| overflow.clone())?.to_sym()
        }
    };
    let shape = shape_of(&value);
    if !rules.fitted(&Setting { name: declared.name.clone(), value: shape.clone() })?.1.has_shape_of(&shape) {
        value = Sym::List([value].into());
    }
    if declared.ty.depth > 0 && !matches!(declared.start.kind, ExprKind::List(_)) && !value.has_shape_of(&default()?) {
        let message = format!("`{}` must have the shape of its default", declared.name);
        return Err(rules
            .diagnostic(declared.start.span, message)
            .with_help("set the params that fix its size as well")
            .into());
    }
    Ok(value)
}

/// What `lower` gives at a constant place, unless that may be an error or cannot be told.
fn constant(
    instance: &Instance,
    place: Place,
    budget: &Budget,
    lower: impl FnOnce(&mut Lowering<'_>) -> Result<Sym, Stop>,
) -> Result<Option<Sym>, Limit> {
    let value = || {
        let mut logic = Logic::default();
        let mut lowering = Lowering::new(instance, &mut logic, place, budget);
        let value = lower(&mut lowering).ok()?;
        let fault = lowering.fault();
        let mut compiler = compiler_for(logic, budget).ok()?;
        let mut point = Point::default();
        value.at(&mut compiler, &mut point).filter(|_| compiler.truth_at(fault, &mut point) == Some(false))
    };
    let value = value();
    budget.check().map(|()| value)
}

/// A compiler in the numeration that the formulas of `logic` need.
pub(super) fn compiler_for(logic: Logic, budget: &Budget) -> Result<Compiler, Stop> {
    let hint = logic.numerations().into_iter().max_by_key(|(_, is_needed)| *is_needed);
    let numeration = hint.map_or(Numeration::Base(2), |(numeration, _)| numeration);
    Compiler::new(logic, Space::new(numeration, budget, AUTOMATON_STEPS), Precision::default())
}

/// A value of the same shape and type.
fn shape_of(value: &Sym) -> Value {
    match value {
        Sym::List(entries) => entries.iter().map(shape_of).collect(),
        Sym::Bool(_) => false.into(),
        _ => 0.into(),
    }
}
