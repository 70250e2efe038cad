//! One game at one position, whose numbers may have any length.

use std::ops::ControlFlow;
use std::sync::Arc;

use winward_core::{Budget, Limit, Outcome, Player, Points};
use winward_lang::{Error, Formula, Instance, Interpreter, Rules, Successor};
use winward_structure::symbolic::{LargeStart, Wide, WideMove, WidePlay, WidePosition, WideSuccessor};

/// The moves that are listed from a position beyond 64 bits, where most rules have too many ever to finish.
const MOST_WIDE_MOVES: usize = 1 << 11;

/// One game at one position: a whole game, or a part of a sum.
#[derive(Clone, Debug)]
pub struct Part {
    game: Instance,
    /// The state, if some number in it does not fit in 64 bits. The start of `game` then has only its shape.
    wide: Option<Arc<[Wide]>>,
}

/// A move's rule, and what was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chosen {
    /// Each choice fits in 64 bits.
    Plain(winward_lang::Move),
    /// Some choice does not.
    Wide(WideMove),
}

/// What a move leaves.
#[derive(Clone, Debug)]
pub struct Left {
    /// One part, or several after a `split`.
    pub parts: Vec<Part>,
    /// Whether the same player moves next.
    pub again: bool,
    /// What the move gains, in a game for points.
    pub gains: Points,
}

impl Chosen {
    /// The move, if each choice fits in 64 bits.
    pub fn plain(&self) -> Option<&winward_lang::Move> {
        if let Self::Plain(chosen) = self { Some(chosen) } else { None }
    }

    /// The same move, in numbers of any length.
    pub fn widened(&self) -> WideMove {
        match self {
            Self::Plain(chosen) => chosen.into(),
            Self::Wide(chosen) => chosen.clone(),
        }
    }
}

impl From<WideMove> for Chosen {
    fn from(chosen: WideMove) -> Self {
        chosen.narrowed().map_or(Self::Wide(chosen), Self::Plain)
    }
}

impl From<Instance> for Part {
    fn from(game: Instance) -> Self {
        Self { game, wide: None }
    }
}

impl From<LargeStart> for Part {
    fn from(LargeStart { instance, state }: LargeStart) -> Self {
        Self::from(instance).at_wide(WidePosition { state, mover: Player::First })
    }
}

impl Part {
    /// The rules with their params. Its start is this position only if [`Part::plain`] says so.
    pub fn game(&self) -> &Instance {
        &self.game
    }

    /// The rules.
    pub fn rules(&self) -> &Arc<Rules> {
        self.game.rules()
    }

    /// The game that starts here, if all numbers fit in 64 bits.
    pub fn plain(&self) -> Option<&Instance> {
        self.wide.is_none().then_some(&self.game)
    }

    /// The player to move.
    pub fn mover(&self) -> Player {
        self.game.start().mover
    }

    /// The position, in numbers of any length.
    pub fn widened(&self) -> WidePosition {
        let state = match &self.wide {
            Some(state) => state.to_vec(),
            None => self.game.start().state.iter().map(Wide::from).collect(),
        };
        WidePosition { state, mover: self.mover() }
    }

    /// The same game at another position.
    #[must_use]
    pub fn at(&self, position: winward_lang::Position) -> Self {
        self.game.with_start(position).into()
    }

    /// The same, for numbers of any length.
    #[must_use]
    pub fn at_wide(&self, position: WidePosition) -> Self {
        if let Some(plain) = position.narrowed() {
            return self.at(plain);
        }
        let shape = winward_lang::Position { mover: position.mover, state: self.game.start().state.clone() };
        Self { game: self.game.with_start(shape), wide: Some(position.state.into()) }
    }

    /// The same state with `mover` to move, in misère or normal play.
    #[must_use]
    pub fn in_play(self, mover: Player, misere: bool) -> Self {
        let start = winward_lang::Position { mover, state: self.game.start().state.clone() };
        Self { game: self.game.with_start(start).with_misere(misere), ..self }
    }

    /// The greatest magnitude of a number. It saturates.
    pub fn largest_number(&self) -> u64 {
        let mut largest = if self.wide.is_some() { u64::MAX } else { 0 };
        for value in &self.game.start().state {
            value.each_leaf(&mut |number| largest = largest.max(number.unsigned_abs()));
        }
        largest
    }

    /// How many numbers and lists the state holds.
    pub fn size(&self) -> u64 {
        self.game.start().state.iter().map(winward_lang::Value::size).sum()
    }

    /// The value of `formula` here. Where it can, it goes beyond 64 bits.
    pub fn evaluate(&self, formula: &Formula, budget: &Budget) -> Result<Wide, Error> {
        let failure = match self.plain().map(|game| Interpreter::new(game, budget).evaluate(formula, game.start())) {
            Some(Err(Error::Invalid(report))) if report.is_overflow() => report.into(),
            Some(value) => return Ok(Wide::from(&value?)),
            None => Error::from(Limit::Size),
        };
        self.widened().value_of(&self.game, &formula.expr, budget)?.ok_or(failure)
    }

    /// The outcome for the player to move, if play has ended.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Outcome>, Error> {
        match self.plain() {
            Some(game) => Interpreter::new(game, budget).ending(game.start()),
            None => Ok(WidePlay::new(&self.game, &self.widened(), budget)?.ending()),
        }
    }

    /// What `chosen` leaves, if it is legal.
    pub fn play(&self, chosen: &Chosen, budget: &Budget) -> Result<Option<Left>, Error> {
        if let (Some(game), Chosen::Plain(chosen)) = (self.plain(), chosen) {
            let interpreter = Interpreter::new(game, budget);
            if interpreter.written_ending(game.start())?.is_some() {
                return Ok(None);
            }
            return Ok(interpreter.play(game.start(), chosen)?.map(|next| self.left_by(next).1));
        }
        let next = WidePlay::new(&self.game, &self.widened(), budget)?.play(&chosen.widened())?;
        Ok(next.map(|next| self.left_by_wide(next).1))
    }

    /// Visits the legal moves in order, until `visit` breaks off. A finished game has none. Beyond 64 bits only the
    /// first moves may be known: if `visit` outlasts those, that is [`Limit::Size`].
    pub fn each_move<E: From<Error>>(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(Chosen, Left) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let mut flow = Ok(ControlFlow::Continue(()));
        let mut step = |(chosen, left)| {
            flow = visit(chosen, left);
            *flow.as_ref().unwrap_or(&ControlFlow::Break(()))
        };
        if let Some(game) = self.plain() {
            let interpreter = Interpreter::new(game, budget);
            if interpreter.written_ending(game.start())?.is_none() {
                interpreter.each_move(game.start(), |next| step(self.left_by(next)))?;
            }
        } else {
            let mut play = WidePlay::new(&self.game, &self.widened(), budget)?;
            let is_done = play.each_move(MOST_WIDE_MOVES, |next| step(self.left_by_wide(next)))?;
            if !is_done {
                return Err(Error::from(Limit::Size).into());
            }
        }
        flow.map(drop)
    }

    fn left_by(&self, next: Successor) -> (Chosen, Left) {
        let parts = [next.position].into_iter().chain(next.further_parts).map(|part| self.at(part)).collect();
        (Chosen::Plain(next.chosen), Left { parts, again: next.again, gains: next.gains })
    }

    fn left_by_wide(&self, next: WideSuccessor) -> (Chosen, Left) {
        let parts = next.parts.into_iter().map(|part| self.at_wide(part)).collect();
        // No game for points has a start beyond 64 bits.
        (next.chosen.into(), Left { parts, again: next.again, gains: Points::default() })
    }
}

impl Left {
    /// The outcome of the move for the player who makes it, given the outcome for whoever moves next.
    pub fn for_mover(&self, next: Outcome) -> Outcome {
        if self.again { next } else { next.flipped() }
    }
}
