//! A start whose numbers do not fit in 64 bits. Its other start values, and whether it is valid, are worked out from
//! those very numbers.

use std::sync::Arc;

use winward_automata::logic::{Compiler, Formula, Logic, Point, Precision};
use winward_automata::{Numeration, Space, Stop};
use winward_core::{Budget, Limit, Player};
use winward_lang::tree::{Expr, ExprKind, Global};
use winward_lang::{Diagnostic, Error, Instance, Rules, Setting, Value, Written};

use super::{Lowering, Place, Sym};

/// The steps of one operation on automata, which only a test on digits needs.
const AUTOMATON_STEPS: usize = 1 << 22;

/// No theorem is about more.
const MOST_NUMBERS: u64 = 1 << 14;

/// A valid start with numbers of any length.
pub struct LargeStart {
    /// The game. Its start has the right shape, but its numbers mean nothing, and it need not be valid.
    pub instance: Instance,
    /// The start's state, as constants.
    pub state: Vec<Sym>,
}

/// A setting, which may be beyond the interpreter.
enum Given<'a> {
    Small(Value),
    Large(&'a Written, Error),
}

impl LargeStart {
    /// Nothing unless some start value among `settings` cannot be worked out in 64 bits.
    pub fn new(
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
        if !given.iter().any(|given| matches!(given, Some(Given::Large(..)))) {
            return Ok(None);
        }

        let mut state = Vec::new();
        let instance = Instance::with_start_values(Arc::clone(rules), &params, misere, budget, |so_far, index| {
            let value = start_value(so_far, &state, given[index].as_ref(), budget)?;
            let shape = shape_of(&value);
            state.push(value);
            Ok(shape)
        })?;
        match constant(&instance, &state, budget, |lowering| lowering.valid().map(Sym::Bool))? {
            Some(Sym::Bool(Formula::TRUE)) => Ok(Some(Self { instance, state })),
            Some(_) => {
                let message =
                    "the start is not a valid position: it lies outside a domain, or does not meet a `require`";
                Err(Diagnostic::new(message).into())
            }
            None => Err(Limit::Size.into()),
        }
    }
}

/// The value of the next state variable after `state`, which `so_far` has the constants for.
fn start_value(so_far: &Instance, state: &[Sym], given: Option<&Given<'_>>, budget: &Budget) -> Result<Sym, Error> {
    let rules = so_far.rules();
    let declared = &rules.states[state.len()];
    let evaluate = |expr: &Expr| constant(so_far, state, budget, |lowering| lowering.evaluate(expr));
    let default = || {
        let message = format!("the start of `{}` cannot be worked out from numbers beyond 64 bits", declared.name);
        evaluate(&declared.start)?.ok_or_else(|| Error::from(rules.diagnostic(declared.start.span, message)))
    };
    let mut value = match given {
        None => return default(),
        Some(Given::Small(value)) if value.size() > MOST_NUMBERS => return Err(Limit::Size.into()),
        Some(Given::Small(value)) => Sym::of(&value.clone().spelt_out()).map_err(|_| Limit::Size)?,
        Some(Given::Large(written, overflow)) => evaluate(&written.formula().expr)?.ok_or_else(|| overflow.clone())?,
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

/// What `lower` gives at a constant state, unless that may be an error or cannot be told.
fn constant(
    instance: &Instance,
    state: &[Sym],
    budget: &Budget,
    lower: impl FnOnce(&mut Lowering<'_>) -> Result<Sym, Stop>,
) -> Result<Option<Sym>, Limit> {
    let value = || {
        let mut logic = Logic::default();
        let mut lowering =
            Lowering::new(instance, &mut logic, Place { state: state.to_vec(), mover: Player::First }, budget);
        let value = lower(&mut lowering).ok()?;
        let fault = lowering.fault();
        let numeration = logic.numerations().into_iter().max_by_key(|(_, is_needed)| *is_needed);
        let space =
            Space::new(numeration.map_or(Numeration::Base(2), |(numeration, _)| numeration), budget, AUTOMATON_STEPS);
        let mut compiler = Compiler::new(logic, space, Precision::default()).ok()?;
        let mut point = Point::default();
        value.at(&mut compiler, &mut point).filter(|_| compiler.truth_at(fault, &mut point) == Some(false))
    };
    let value = value();
    budget.check().map(|()| value)
}

/// A value of the same shape and type.
fn shape_of(value: &Sym) -> Value {
    match value {
        Sym::List(entries) => entries.iter().map(shape_of).collect(),
        Sym::Bool(_) => false.into(),
        _ => 0.into(),
    }
}
