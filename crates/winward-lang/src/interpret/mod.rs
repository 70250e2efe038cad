//! The plain interpreter, which defines what rules mean.
//!
//! It walks the tree, with no cleverness that could make it wrong. A move rule's choices are tried in order, the last
//! varying fastest. For each, the guard is tested, the body is run on a copy of the state, and the move is legal if
//! what it leaves is valid. Lists are shared and copied on writing, so a copy of the state is cheap.
//!
//! Every loop spends steps on a `Meter`, which checks the budget, and every list that is spelt out is held against the
//! limits. So rules that never finish, or that build something vast, end in an error.

mod builtin;
mod expression;
mod graph;
mod machine;
mod statement;
mod strategy;
mod validity;

use std::cell::OnceCell;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;
use winward_core::{Budget, Outcome, Points};

pub use self::machine::MAX_LIST_SIZE;
pub(crate) use self::machine::{Evaluated, Machine, Meter};
use self::statement::Effects;
pub use self::strategy::Advice;
use crate::tree::{Builtin, Expr, ExprKind, Winner};
use crate::{Error, Formula, Instance, Move, Position, Rules, Span, Value};

/// A legal move and what it leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Successor {
    /// The move.
    pub chosen: Move,
    /// The position after it, with the next player to move. After a `split`, the first part.
    pub position: Position,
    /// After a `split`, the other parts, in order.
    pub further_parts: Vec<Position>,
    /// Whether the same player moves next.
    pub again: bool,
    /// What the move gains, in a game for points. Misère play is taken into account.
    pub gains: Points,
}

/// All that can happen at a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// The game is over, with this outcome for the player to move.
    Ended(Outcome),
    /// The legal moves, in order; at least one.
    Moves(Vec<Successor>),
}

/// Plays an [`Instance`]. It is cheap to make, and each thread needs its own.
#[derive(Debug)]
pub struct Interpreter<'a> {
    instance: &'a Instance,
    meter: Meter,
}

type Visit<'v> = &'v mut dyn FnMut(Successor) -> ControlFlow<()>;

impl<'a> Interpreter<'a> {
    /// An interpreter that stops with an error when `budget` runs out.
    pub fn new(instance: &'a Instance, budget: &Budget) -> Self {
        Self { instance, meter: Meter::new(budget) }
    }

    /// The game that it plays.
    pub fn instance(&self) -> &'a Instance {
        self.instance
    }

    /// A measure of the work done so far: about one for each turn of a loop.
    pub fn steps(&self) -> u64 {
        self.meter.steps()
    }

    /// Charges for work elsewhere that goes once over the numbers of `position`.
    pub fn pass_over(&self, position: &Position) -> Result<(), Error> {
        Ok(self.meter.pass_over(position.state.iter().map(Value::size).sum::<u64>() as usize)?)
    }

    fn rules(&self) -> &'a Rules {
        self.instance.rules()
    }

    fn machine(&self, position: &Position) -> Machine<'_> {
        Machine::new(self.rules(), self.instance.constants(), position.state.clone(), position.mover, &self.meter)
    }

    /// Adds to an error the position in which it arose.
    fn located(&self, error: Error, position: &Position) -> Error {
        error.with_note(|| format!("in the position {}", self.rules().describe(position)))
    }

    /// The value of a formula at `position`.
    pub fn evaluate(&self, formula: &Formula, position: &Position) -> Result<Value, Error> {
        let mut machine = self.machine(position);
        machine.formula = Some(&formula.source);
        machine.value(&formula.expr).map_err(|error| self.located(*error, position))
    }

    /// The value at `position` of an expression inside the rules. `locals` holds, by slot, the names that it reads from
    /// the declaration around it.
    pub fn value(&self, expr: &Expr, position: &Position, locals: &[Value]) -> Result<Value, Error> {
        let mut machine = self.machine(position);
        machine.frames = locals.to_vec();
        machine.value(expr).map_err(|error| self.located(*error, position))
    }

    /// A built-in function's value for these arguments, as the tree holds them.
    pub fn apply(&self, builtin: Builtin, arguments: Vec<Value>) -> Result<Value, Error> {
        let local = |slot| Expr { kind: ExprKind::Local(slot), span: Span::default(), depth: 0 };
        let locals: Vec<Expr> = (0..arguments.len()).map(local).collect();
        let mut machine = self.machine(self.instance.start());
        machine.frames = arguments;
        Ok(machine.builtin(builtin, &locals, Span::default())?)
    }

    /// The outcome for the player to move, if the game has ended at `position`. Misère play is taken into account.
    pub fn ending(&self, position: &Position) -> Result<Option<Outcome>, Error> {
        if let Some(outcome) = self.written_ending(position)? {
            return Ok(Some(outcome));
        }
        let is_stuck = self.is_stuck(position).map_err(|error| self.located(*error, position))?;
        Ok(is_stuck.then(|| self.stuck_outcome()))
    }

    /// The same, without the implied `other wins if stuck`.
    pub fn written_ending(&self, position: &Position) -> Result<Option<Outcome>, Error> {
        if self.rules().is_for_points() {
            return Ok(self.payoff(position)?.map(Points::outcome));
        }
        self.trying_endings(position, |machine| self.first_ending(machine, position))
    }

    /// In a game for points, what the written endings pay at `position`, if any holds. A player who is merely stuck is
    /// paid nothing. The outcome that [`Interpreter::ending`] gives such a game is that of these points alone.
    pub fn payoff(&self, position: &Position) -> Result<Option<Points>, Error> {
        self.trying_endings(position, |machine| {
            let mut paid = None;
            for payoff in &self.rules().payoffs {
                if machine.holds(&payoff.condition)? {
                    machine.gain(&payoff.gain, paid.get_or_insert_default())?;
                }
            }
            Ok(paid.map(|points| self.in_play(points)))
        })
    }

    /// Points of normal play, as this kind of play has them.
    fn in_play(&self, points: Points) -> Points {
        if self.instance.is_misere() { Points { mover: -points.mover, other: -points.other } } else { points }
    }

    /// Runs `work` on a machine that can read `stuck`. Moves are looked for only if it does, and then once.
    fn trying_endings<T>(
        &self,
        position: &Position,
        work: impl FnOnce(&mut Machine<'_>) -> Evaluated<T>,
    ) -> Result<T, Error> {
        let known = OnceCell::new();
        let stuck = || known.get_or_init(|| self.is_stuck(position)).clone();
        let mut machine = self.machine(position);
        machine.stuck = Some(&stuck);
        self.meter.pass_over(self.rules().endings.len() + self.rules().payoffs.len())?;
        work(&mut machine).map_err(|error| self.located(*error, position))
    }

    fn first_ending(&self, machine: &mut Machine<'_>, position: &Position) -> Evaluated<Option<Outcome>> {
        for ending in &self.rules().endings {
            if machine.holds(&ending.condition)? {
                let outcome = match ending.winner {
                    Winner::Mover => Outcome::Win,
                    Winner::Fixed(player) if player == position.mover => Outcome::Win,
                    Winner::Other | Winner::Fixed(_) => Outcome::Lose,
                    Winner::Nobody => Outcome::Draw,
                };
                return Ok(Some(if self.instance.is_misere() { outcome.flipped() } else { outcome }));
            }
        }
        Ok(None)
    }

    /// What the implied ending gives a player who has no move.
    pub fn stuck_outcome(&self) -> Outcome {
        match self.instance.is_misere() {
            _ if self.rules().is_for_points() => Outcome::Draw,
            true => Outcome::Win,
            false => Outcome::Lose,
        }
    }

    /// The ending at `position`, or else its moves.
    pub fn expand(&self, position: &Position) -> Result<Expansion, Error> {
        if let Some(outcome) = self.written_ending(position)? {
            return Ok(Expansion::Ended(outcome));
        }
        // A successor shares all rows but those that its move changed.
        let spine = |value: &Value| {
            value.as_list().map_or(0, |list| list.len() + list.get(0).map_or(0, |row| row.size())) as usize
        };
        let bytes_each = size_of::<Successor>()
            + position.state.iter().map(|value| (4 + spine(value)) * size_of::<Value>()).sum::<usize>();
        let mut moves = Vec::new();
        let mut room = Ok(());
        self.each_move(position, |successor| {
            moves.push(successor);
            room = self.meter.ensure_room(moves.len() * 2 * bytes_each);
            if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        room?;
        Ok(if moves.is_empty() { Expansion::Ended(self.stuck_outcome()) } else { Expansion::Moves(moves) })
    }

    /// Visits the legal moves in order, until `visit` breaks off. It does not look at the endings.
    pub fn each_move(
        &self,
        position: &Position,
        mut visit: impl FnMut(Successor) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.moves(position, &mut visit).map(drop).map_err(|error| self.located(*error, position))
    }

    /// Makes one move, if it is legal. It does not look at the endings.
    pub fn play(&self, position: &Position, chosen: &Move) -> Result<Option<Successor>, Error> {
        self.try_move(position, chosen).map_err(|error| self.located(*error, position))
    }

    fn try_move(&self, position: &Position, chosen: &Move) -> Evaluated<Option<Successor>> {
        let Some(rule) = self.rules().moves.get(chosen.rule).filter(|rule| rule.choices.len() == chosen.choices.len())
        else {
            return Ok(None);
        };
        let mut machine = self.machine(position);
        for (choice, value) in rule.choices.iter().zip(&chosen.choices) {
            let list = machine.list(&choice.list)?;
            if !machine.contains(&list, value, choice.list.span)? {
                return Ok(None);
            }
            *machine.local(choice.slot) = value.clone();
        }
        self.attempt(&mut machine, position, chosen)
    }

    fn is_stuck(&self, position: &Position) -> Evaluated<bool> {
        self.moves(position, &mut |_| ControlFlow::Break(()))
    }

    /// Returns whether `visit` never broke off.
    fn moves(&self, position: &Position, visit: Visit<'_>) -> Evaluated<bool> {
        let mut machine = self.machine(position);
        for rule in 0..self.rules().moves.len() {
            if !self.choose(&mut machine, position, &mut Move { rule, choices: Vec::new() }, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Completes `chosen` in each way. Returns whether `visit` never broke off.
    fn choose(
        &self,
        machine: &mut Machine<'_>,
        position: &Position,
        chosen: &mut Move,
        visit: Visit<'_>,
    ) -> Evaluated<bool> {
        let rule = &self.rules().moves[chosen.rule];
        machine.meter.spend(1)?;
        let Some(choice) = rule.choices.get(chosen.choices.len()) else {
            return Ok(self.attempt(machine, position, chosen)?.is_none_or(|successor| visit(successor).is_continue()));
        };
        let list = machine.list(&choice.list);
        let list = list.map_err(|error| error.with_note(|| format!("in the choices of the move `{}`", rule.name)))?;
        // A choice that is listed twice is one move.
        let mut seen = (!list.is_surely_distinct()).then(FxHashSet::default);
        for entry in list.iter() {
            machine.walk(&entry, choice.list.span)?;
            if let Some(seen) = &mut seen {
                machine.afford((seen.len() as u64).saturating_mul(entry.size()), choice.list.span)?;
                if !seen.insert(entry.clone()) {
                    continue;
                }
            }
            *machine.local(choice.slot) = entry.clone();
            chosen.choices.push(entry);
            let goes_on = self.choose(machine, position, chosen, visit)?;
            chosen.choices.pop();
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes the move whose choices `machine` holds, if it is legal, and leaves `machine` as it was.
    fn attempt(&self, machine: &mut Machine<'_>, position: &Position, chosen: &Move) -> Evaluated<Option<Successor>> {
        let made = self.make_if_guard_holds(machine, position, chosen);
        made.map_err(|error| Box::new(error.with_note(|| format!("in the move {}", self.rules().spell(chosen)))))
    }

    fn make_if_guard_holds(
        &self,
        machine: &mut Machine<'_>,
        position: &Position,
        chosen: &Move,
    ) -> Evaluated<Option<Successor>> {
        let rule = &self.rules().moves[chosen.rule];
        if let Some(guard) = &rule.guard
            && !machine.holds(guard)?
        {
            return Ok(None);
        }
        let successor = self.successor(machine, position, chosen);
        // The body may have assigned to its choices as well as to the state, and the next attempt needs both back.
        machine.state.clone_from(&position.state);
        for (choice, value) in rule.choices.iter().zip(&chosen.choices) {
            if rule.locals[choice.slot].mutable {
                *machine.local(choice.slot) = value.clone();
            }
        }
        successor
    }

    /// Runs the body, and returns what it leaves if every part of that is valid.
    fn successor(&self, machine: &mut Machine<'_>, before: &Position, chosen: &Move) -> Evaluated<Option<Successor>> {
        let rule = &self.rules().moves[chosen.rule];
        machine.meter.pass_over(before.state.len() + self.rules().requirements.len())?;
        let mut effects = Effects::default();
        machine.run(&rule.body, &mut effects)?;
        let again = effects.again;
        let mut position = None;
        let mut further_parts = Vec::new();
        let mover = if again { before.mover } else { before.mover.other() };
        for part in 0..effects.parts.len().max(1) {
            for (state, value) in effects.parts.get(part).into_iter().flatten() {
                machine.state[*state] = value.clone();
            }
            if !self.is_valid_after(machine, rule, &before.state)? {
                return Ok(None);
            }
            let left = Position { state: machine.state.clone(), mover };
            if part == 0 { position = Some(left) } else { further_parts.push(left) }
        }
        let gains = self.in_play(effects.gains);
        Ok(position.map(|position| Successor { chosen: chosen.clone(), position, further_parts, again, gains }))
    }
}
