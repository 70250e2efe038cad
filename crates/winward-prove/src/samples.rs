//! Positions and their true labels, to guess from.
//!
//! Positions are named by their *coordinates*, the natural numbers that automata read: those of the state, and then the
//! turn unless the game is impartial. They are solved by the ordinary engines, within a number of moves. A position
//! that needs more has no label, and never a wrong one.

use std::cell::Cell;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use winward_core::{Budget, Halt, Label, Lease, Limit, Measure};
use winward_lang::{Formula, Instance, Interpreter, Position, Value};
use winward_pack::{Packed, Packing};
use winward_solve::general::solve_starts_within;
use winward_solve::impartial::search::{GrundySearch, Stop};
use winward_solve::impartial::whole::Whole;
use winward_structure::symbolic::{Coordinates, Family, Unfollowed};
use winward_verify::type_of;

/// Numbers up to this leave room in 64 bits for the arithmetic of rules and formulas.
pub(crate) const LARGE: u64 = 1 << 40;

/// Where numbers can grow without end, play is followed to twice the largest of a table, and so much more.
const HORIZON_MARGIN: u64 = 32;

/// Estimates for leases.
const BYTES_FOR_A_SAMPLE: usize = 256;
const BYTES_FOR_A_COORDINATE: usize = 64;

/// A position with its coordinates and its label.
#[derive(Clone)]
pub(crate) struct Sample {
    pub(crate) position: Position,
    pub(crate) numbers: Vec<u64>,
    pub(crate) label: Label,
}

impl Sample {
    pub(crate) fn sum_of(&self, coordinates: &[usize]) -> u64 {
        coordinates.iter().map(|&coordinate| self.numbers[coordinate]).sum()
    }
}

/// The coordinates of an example, unless one is too large for the interpreter.
pub(crate) fn small(example: &[BigUint]) -> Option<Vec<u64>> {
    example.iter().map(|number| number.to_u64().filter(|&number| number < LARGE)).collect()
}

/// A guessed condition on outcomes, or expression for Grundy values. It fails if it uses a name that the rules have
/// taken.
pub(crate) fn parse(instance: &Instance, text: &str, measure: Measure) -> Option<Formula> {
    instance.rules().formula("a guess", text, type_of(measure)).ok()
}

/// Makes and solves positions of one game.
pub(crate) struct Oracle<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) coordinates: Coordinates,
    pub(crate) interpreter: Interpreter<'a>,
    pub(crate) measure: Measure,
    pub(crate) budget: &'a Budget,
    packing: Packing,
    /// Whether some table was not solved without a horizon, so that numbers may grow without end.
    needs_horizon: Cell<bool>,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(instance: &'a Instance, measure: Measure, packing: Packing, budget: &'a Budget) -> Self {
        Self {
            instance,
            coordinates: Coordinates::new(instance),
            interpreter: Interpreter::new(instance, budget),
            measure,
            budget,
            // No certificate rests on a hint, and neither does a counterexample.
            packing: Packing { symmetry: false, ..packing },
            needs_horizon: Cell::new(false),
        }
    }

    /// The memory that `count` samples take.
    pub(crate) fn bytes_for(&self, count: usize) -> usize {
        count * (BYTES_FOR_A_SAMPLE + BYTES_FOR_A_COORDINATE * self.coordinates.bounds.len())
    }

    /// Sets memory aside for `count` samples.
    pub(crate) fn lease(&self, count: usize) -> Result<Lease, Limit> {
        self.budget.lease(self.bytes_for(count))
    }

    /// What the rules call a coordinate of the state, which must not be half of an `int`.
    pub(crate) fn name_of(&self, coordinate: usize) -> String {
        let owners = &self.coordinates.owners;
        let state = owners[coordinate];
        let names = self.instance.start().state[state].leaf_names(&self.instance.rules().states[state].name);
        names[coordinate - owners.partition_point(|&owner| owner < state)].clone()
    }

    /// The coordinates of the state that vary in `family`.
    pub(crate) fn free_in_state(&self, family: &Family) -> Vec<usize> {
        let owners = &self.coordinates.owners;
        (0..owners.len()).filter(|&coordinate| family.free[owners[coordinate]]).collect()
    }

    /// The same, and then the turn if that varies.
    pub(crate) fn free(&self, family: &Family) -> Vec<usize> {
        let mut free = self.free_in_state(family);
        let turn = self.coordinates.owners.len();
        let has_turn = turn < self.coordinates.bounds.len();
        if has_turn && family.movers.len() > 1 {
            free.push(turn);
        }
        free
    }

    /// The position of `family` whose `free` coordinates are `values`, if there is a valid one.
    pub(crate) fn member(&self, family: &Family, free: &[usize], values: &[u64]) -> Result<Option<Position>, Halt> {
        match self.try_member(family, free, values) {
            Ok(position) => Ok(position),
            Err(Unfollowed::Rules(error)) => Err(error.into()),
            Err(Unfollowed::OtherShape(_)) => Ok(None),
        }
    }

    /// The same, but a start of another shape is told from one that is not valid.
    pub(crate) fn try_member(
        &self,
        family: &Family,
        free: &[usize],
        values: &[u64],
    ) -> Result<Option<Position>, Unfollowed> {
        let mut numbers = vec![0; self.coordinates.bounds.len()];
        for (&coordinate, &value) in free.iter().zip(values) {
            numbers[coordinate] = value;
        }
        let mut position = self.coordinates.position(&numbers);
        // Not every tuple names a position: an `int` cannot have both a positive and a negative part.
        if self.coordinates.of(&position) != numbers {
            return Ok(None);
        }
        if let [only] = family.movers[..] {
            position.mover = only;
        }
        let position = family.follow(&self.interpreter, position)?;
        Ok(family.admits(&self.interpreter, &position)?.then_some(position))
    }

    /// The position of `family` that has the free coordinates of `example`, if it is valid and can be worked out.
    pub(crate) fn member_at(&self, family: &Family, example: &[BigUint]) -> Option<Position> {
        let numbers = small(example)?;
        let free = self.free(family);
        let values: Vec<u64> = free.iter().map(|&coordinate| numbers[coordinate]).collect();
        self.member(family, &free, &values).ok()?
    }

    /// The label of each position, as far as it is found in about `moves` moves.
    pub(crate) fn labels(&self, positions: &[Position], moves: u64) -> Result<Vec<Option<Label>>, Halt> {
        if !self.needs_horizon.get() {
            let labels = self.labels_with(self.packing, positions, moves)?;
            if self.measure == Measure::Grundy || positions.is_empty() || labels.iter().any(Option::is_some) {
                return Ok(labels);
            }
        }
        let largest =
            positions.iter().flat_map(|position| &position.state).flat_map(Value::leaves).map(i64::unsigned_abs).max();
        let horizon = largest.map(|largest| largest.saturating_mul(2).saturating_add(HORIZON_MARGIN));
        let labels = self.labels_with(Packing { horizon, ..self.packing }, positions, moves)?;
        self.needs_horizon.set(labels.iter().any(Option::is_some));
        Ok(labels)
    }

    /// The same with no horizon, for a game that is known to be finite.
    pub(crate) fn labels_as_packed(&self, positions: &[Position], moves: u64) -> Result<Vec<Option<Label>>, Halt> {
        self.labels_with(self.packing, positions, moves)
    }

    fn labels_with(&self, packing: Packing, positions: &[Position], moves: u64) -> Result<Vec<Option<Label>>, Halt> {
        let _lease = self.lease(positions.len())?;
        let labels = Packed::run(self.instance, positions, packing, self.budget, |game| {
            let keys: Vec<Key> = positions.iter().map(|position| game.pack(position)).collect::<Result<_, _>>()?;
            match self.measure {
                Measure::Outcome => self.outcomes(game, &keys, moves),
                Measure::Grundy => self.grundy_values(game, &keys, moves),
            }
        })?;
        self.budget.check()?;
        Ok(labels)
    }

    fn outcomes(&self, game: &Packed, keys: &[Key], moves: u64) -> Result<Vec<Option<Label>>, Halt> {
        let starts: Vec<u64> = keys.iter().flatten().flatten().copied().collect();
        let Some(solution) = solve_starts_within(game, &starts, moves, self.budget)? else {
            return Ok(vec![None; keys.len()]);
        };
        let label = |key: &Key| solution.verdict(game, key.as_ref()?).outcome.map(Label::Outcome);
        Ok(keys.iter().map(label).collect())
    }

    fn grundy_values(&self, game: &Packed, keys: &[Key], moves: u64) -> Result<Vec<Option<Label>>, Halt> {
        let mut search = GrundySearch::new(winward_core::Game::words(game));
        let expand = |part: &[u64], moves: &mut _| game.expand_into_parts(part, moves);
        let mut whole = Whole::new(game, &expand, moves);
        let mut label = |key: &Key| {
            let Some(key) = key else { return Ok(None) };
            match search.value(&mut whole, key, self.budget) {
                Ok(value) => Ok(Some(Label::Grundy(value))),
                Err(Stop::Halt(halt)) if !matches!(halt, Halt::Limit(Limit::Horizon)) => Err(halt),
                // This position has no value within reach, but others may.
                Err(_) => Ok(None),
            }
        };
        keys.iter().map(&mut label).collect()
    }

    /// The positions with their labels, up to the first whose label is not found.
    pub(crate) fn solved(&self, positions: Vec<Position>, moves: u64) -> Result<Vec<Sample>, Halt> {
        let labels = self.labels(&positions, moves)?;
        let mut samples = Vec::new();
        for (position, label) in positions.into_iter().zip(labels) {
            let Some(label) = label else { break };
            samples.push(Sample { numbers: self.coordinates.of(&position), position, label });
        }
        Ok(samples)
    }
}

/// A position as the engines hold it, if it can be packed.
type Key = Option<Vec<u64>>;
