//! Small positions and their true labels, to guess from.

use winward_core::{Budget, Halt, Label, Lease, Limit, Measure};
use winward_lang::{Instance, Interpreter, Position};
use winward_pack::{Packed, Packing};
use winward_solve::general::solve_starts_within;
use winward_solve::impartial::search::{GrundySearch, Stop};
use winward_solve::impartial::whole::Whole;
use winward_structure::symbolic::{Coordinates, Family, Unfollowed};

/// A position with its coordinates and its label.
#[derive(Clone)]
pub(crate) struct Sample {
    pub(crate) position: Position,
    pub(crate) numbers: Vec<u64>,
    pub(crate) label: Label,
}

/// Makes and solves positions of one game.
pub(crate) struct Oracle<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) coordinates: Coordinates,
    pub(crate) interpreter: Interpreter<'a>,
    pub(crate) measure: Measure,
    pub(crate) budget: &'a Budget,
    packing: Packing,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(instance: &'a Instance, measure: Measure, packing: Packing, budget: &'a Budget) -> Self {
        // No certificate rests on a hint, and neither does a counterexample.
        let packing = Packing { symmetry: false, ..packing };
        Self {
            instance,
            coordinates: Coordinates::new(instance),
            interpreter: Interpreter::new(instance, budget),
            measure,
            budget,
            packing,
        }
    }

    fn bytes_for_a_sample(&self) -> usize {
        256 + 64 * self.coordinates.bounds.len()
    }

    /// Sets memory aside for `count` samples.
    pub(crate) fn lease(&self, count: usize) -> Result<Lease, Limit> {
        self.budget.lease(count * self.bytes_for_a_sample())
    }

    /// The coordinates that vary in `family`.
    pub(crate) fn free(&self, family: &Family) -> Vec<usize> {
        let varies =
            |at: &usize| self.coordinates.owners.get(*at).map_or(family.movers.len() > 1, |&owner| family.free[owner]);
        (0..self.coordinates.bounds.len()).filter(varies).collect()
    }

    /// The position of `family` whose free coordinates are `values`, if there is a valid one.
    pub(crate) fn member(&self, family: &Family, free: &[usize], values: &[u64]) -> Result<Option<Position>, Halt> {
        match self.start(family, free, values) {
            Ok(position) => Ok(position),
            Err(Unfollowed::Rules(error)) => Err(error.into()),
            Err(Unfollowed::OtherShape(_)) => Ok(None),
        }
    }

    /// The same, but a start of another shape is told from one that is not valid.
    fn start(&self, family: &Family, free: &[usize], values: &[u64]) -> Result<Option<Position>, Unfollowed> {
        let mut numbers = vec![0; self.coordinates.bounds.len()];
        free.iter().zip(values).for_each(|(&at, &value)| numbers[at] = value);
        let mut position = self.coordinates.position(&numbers);
        if self.coordinates.of(&position) != numbers {
            return Ok(None);
        }
        position.mover = if let [only] = family.movers[..] { only } else { position.mover };
        let position = family.follow(&self.interpreter, position)?;
        Ok(self.interpreter.is_valid(&position)?.then_some(position))
    }

    /// All valid positions of `family` up to some sum of their free numbers, about `size` of them, by that sum and then
    /// in dictionary order. They stop short of any start that has another shape, so that none is left out.
    pub(crate) fn smallest(&self, family: &Family, size: usize) -> Result<Vec<Position>, Halt> {
        let free = self.free(family);
        let (numbers, turns) = free.split_at(free.len() - usize::from(family.movers.len() > 1));
        let bounds: Vec<u64> = numbers.iter().map(|&at| self.coordinates.bounds[at].unwrap_or(u64::MAX)).collect();
        let mut all = Vec::new();
        let mut tried = 0;
        let mut lease = self.lease(0)?;
        for sum in 0..=bounds.iter().fold(0, |sum: u64, &bound| sum.saturating_add(bound)) {
            let before = all.len();
            let is_whole = with_sum(&bounds, sum, &mut Vec::new(), &mut |values| {
                self.budget.check()?;
                for turn in 0..=turns.len() as u64 {
                    match self.start(family, &free, &[values, &[turn]].concat()) {
                        Ok(position) => all.extend(position),
                        Err(Unfollowed::Rules(error)) => return Err(error.into()),
                        Err(Unfollowed::OtherShape(_)) => return Ok(false),
                    }
                }
                lease.resize(all.len() * self.bytes_for_a_sample())?;
                tried += 1;
                Ok(all.len() < 8 * size && tried < 100 * size)
            })?;
            if !is_whole {
                all.truncate(before);
            }
            if !is_whole || all.len() >= size {
                break;
            }
        }
        Ok(all)
    }

    /// The label of each position, as far as it is found in about `moves` moves.
    pub(crate) fn labels(&self, positions: &[Position], moves: u64) -> Result<Vec<Option<Label>>, Halt> {
        let _lease = self.lease(positions.len())?;
        let labels = Packed::run(self.instance, positions, self.packing, self.budget, |game| {
            let keys: Vec<Option<Vec<u64>>> =
                positions.iter().map(|position| game.pack(position)).collect::<Result<_, _>>()?;
            if self.measure == Measure::Grundy {
                let mut search = GrundySearch::new(winward_core::Game::words(game));
                let mut whole = Whole::new(game, moves);
                let value =
                    |key: &Option<Vec<u64>>| match key.as_ref().map(|key| search.value(&mut whole, key, self.budget)) {
                        Some(Ok(value)) => Ok(Some(Label::Grundy(value.into()))),
                        Some(Err(Stop::Halt(halt))) if !matches!(halt, Halt::Limit(Limit::Horizon)) => Err(halt),
                        _ => Ok(None),
                    };
                return keys.iter().map(value).collect();
            }
            let solution = solve_starts_within(
                game,
                &keys.iter().flatten().flatten().copied().collect::<Vec<_>>(),
                moves,
                self.budget,
            )?;
            Ok(keys
                .iter()
                .map(|key| solution.as_ref()?.verdict(game, key.as_ref()?).outcome.map(Label::Outcome))
                .collect())
        })?;
        self.budget.check()?;
        Ok(labels)
    }

    /// The positions with their labels, up to the first whose label is not found.
    pub(crate) fn solved(&self, positions: Vec<Position>, moves: u64) -> Result<Vec<Sample>, Halt> {
        let labels = self.labels(&positions, moves)?;
        Ok(positions
            .into_iter()
            .zip(labels)
            .map_while(|(position, label)| Some(self.sample(position, label?)))
            .collect())
    }

    pub(crate) fn sample(&self, position: Position, label: Label) -> Sample {
        Sample { numbers: self.coordinates.of(&position), position, label }
    }
}

/// Visits each list within `bounds` that adds up to `sum`, in dictionary order, until `visit` returns false.
fn with_sum(
    bounds: &[u64],
    sum: u64,
    chosen: &mut Vec<u64>,
    visit: &mut impl FnMut(&[u64]) -> Result<bool, Halt>,
) -> Result<bool, Halt> {
    let Some((&bound, rest)) = bounds.split_first() else { return if sum == 0 { visit(chosen) } else { Ok(true) } };
    for value in
        sum.saturating_sub(rest.iter().fold(0, |room: u64, &bound| room.saturating_add(bound)))..=bound.min(sum)
    {
        chosen.push(value);
        let goes_on = with_sum(rest, sum - value, chosen, visit)?;
        chosen.pop();
        if !goes_on {
            return Ok(false);
        }
    }
    Ok(true)
}
