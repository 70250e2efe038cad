//! A theorem about finitely many positions, which the checker solves again in the plainest way.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use winward_core::{Budget, Label, Limit, Measure, Outcome, Player};
use winward_lang::{Error, Expansion, Instance, Interpreter, Position, Value};
use winward_structure::symbolic::{Coordinates, Family, Unfollowed};

use crate::claim::Source;
use crate::{Argument, Claim, Game, Rejection, Statement, ensure, premise};

/// The most positions, valid or not, that are listed.
pub const MOST_POSITIONS: u64 = 1 << 21;

/// The label of every position of a finite family.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredListing", into = "StoredListing")]
pub struct Listing {
    /// What is stated in the rules language.
    pub states: Statement,
    /// For each valid position, in dictionary order.
    pub labels: Vec<Label>,
}

/// A listing as a certificate stores it, with each label written as an automaton would output it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredListing {
    states: Statement,
    #[serde(rename = "labels")]
    outputs: Vec<i64>,
}

impl From<Listing> for StoredListing {
    fn from(Listing { states, labels }: Listing) -> Self {
        Self { states, outputs: labels.into_iter().map(Label::output).collect() }
    }
}

impl TryFrom<StoredListing> for Listing {
    type Error = String;

    fn try_from(StoredListing { states, outputs }: StoredListing) -> Result<Self, String> {
        let label = |output| states.measure.label(output).ok_or_else(|| format!("{output} is no label"));
        let labels = outputs.into_iter().map(label).collect::<Result<_, _>>()?;
        Ok(Self { states, labels })
    }
}

/// The valid positions of `family` in dictionary order, unless there are too many.
pub fn positions(instance: &Instance, family: &Family, budget: &Budget) -> Result<Option<Vec<Position>>, Unfollowed> {
    let coordinates = Coordinates::new(instance);
    let interpreter = Interpreter::new(instance, budget);
    let size = |(&owner, bound): (&usize, &Option<u64>)| {
        if family.free[owner] { bound.and_then(|bound| bound.checked_add(1)) } else { Some(1) }
    };
    let Some(sizes) = coordinates.owners.iter().zip(&coordinates.bounds).map(size).collect::<Option<Vec<u64>>>() else {
        return Ok(None);
    };
    let Some(count) =
        sizes.iter().try_fold(1u64, |count, &size| count.checked_mul(size)).filter(|&count| count <= MOST_POSITIONS)
    else {
        return Ok(None);
    };
    let mut all = Vec::new();
    let mut numbers = vec![0; sizes.len()];
    let _lease = budget.lease(count as usize * (128 + 48 * sizes.len())).map_err(Error::from)?;
    for _ in 0..count {
        budget.check().map_err(Error::from)?;
        let position = family.follow(&interpreter, coordinates.position(&numbers))?;
        if interpreter.is_valid(&position)? {
            all.extend(family.movers.iter().map(|&mover| Position { mover, ..position.clone() }));
        }
        for (number, size) in numbers.iter_mut().zip(&sizes).rev() {
            *number = (*number + 1) % size;
            if *number > 0 {
                break;
            }
        }
    }
    Ok(Some(all))
}

impl Argument for Listing {
    const KIND: &'static str = "listing";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        Claim::Values(self.states.claim(Source::List, game))
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.states.quoted()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance;
        let starts = match positions(instance, &self.states.family(game)?, budget) {
            Ok(starts) => premise(starts, "there are too many positions")?,
            Err(Unfollowed::Rules(error)) => return Err(error.into()),
            Err(other_shape) => return Err(Rejection::Invalid(format!("the list leaves starts out: {other_shape}"))),
        };
        let (graph, numbers) = Graph::new(instance, &starts, budget)?;
        ensure(
            self.states.measure == Measure::Outcome || instance.rules().is_impartial() && !instance.is_misere(),
            "Grundy values need an impartial game in normal play",
        )?;
        let labels = match self.states.measure {
            Measure::Outcome => graph.outcomes(instance, budget)?,
            Measure::Grundy => graph.grundy_values(budget)?,
        };
        ensure(numbers.iter().map(|&number| labels[number]).eq(self.labels.iter().copied()), "a label is wrong")?;
        let interpreter = Interpreter::new(instance, budget);
        for (outcome, formula) in self.states.formulas(instance)? {
            for (position, &label) in starts.iter().zip(&self.labels) {
                let expected =
                    outcome.map_or(Value::Int(label.output()), |outcome| Value::Bool(outcome == label.outcome()));
                ensure(interpreter.evaluate(&formula, position)? == expected, "a formula differs from the labels")?;
            }
        }
        Ok(())
    }
}

/// For each position: who is to move, its ending, and its successors with whether the move is `again`.
struct Graph(Vec<(Player, Option<Outcome>, Vec<(usize, bool)>)>);

impl Graph {
    /// All that can be reached from `starts`, and their numbers.
    fn new(instance: &Instance, starts: &[Position], budget: &Budget) -> Result<(Self, Vec<usize>), Rejection> {
        let interpreter = Interpreter::new(instance, budget);
        let mut lease = budget.lease(0)?;
        let mut queue = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut nodes = Vec::new();
        let mut number = |mut position: Position, queue: &mut Vec<Position>| {
            position.mover = if instance.rules().is_impartial() { Player::First } else { position.mover };
            *numbers.entry(position).or_insert_with_key(|position| {
                queue.push(position.clone());
                queue.len() - 1
            })
        };
        let starts = starts.iter().map(|start| number(start.clone(), &mut queue)).collect();
        while let Some(position) = queue.get(nodes.len()).cloned() {
            budget.check()?;
            let (ending, moves) = match interpreter.expand(&position)? {
                Expansion::Ended(outcome) => (Some(outcome), Vec::new()),
                Expansion::Moves(moves) => (None, moves),
            };
            ensure(moves.iter().all(|next| next.further_parts.is_empty()), "a listing cannot hold sums")?;
            lease.resize(
                lease.bytes()
                    + 256
                    + 16 * moves.len()
                    + 16 * position.state.iter().map(Value::size).sum::<u64>() as usize,
            )?;
            nodes.push((
                position.mover,
                ending,
                moves.into_iter().map(|next| (number(next.position, &mut queue), next.again)).collect(),
            ));
        }
        Ok((Self(nodes), starts))
    }

    /// Starts from what endless play is worth, and applies the minimax rule until nothing changes.
    fn outcomes(&self, instance: &Instance, budget: &Budget) -> Result<Vec<Label>, Limit> {
        let endless = |mover| {
            instance
                .rules()
                .endless
                .map_or(Outcome::Draw, |winner| if winner == mover { Outcome::Win } else { Outcome::Lose })
        };
        let mut values: Vec<Outcome> = self.0.iter().map(|node| endless(node.0)).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.check()?;
            for number in (0..self.0.len()).rev().chain(0..self.0.len()) {
                let (_, ending, moves) = &self.0[number];
                let best =
                    moves.iter().map(|&(next, again)| if again { values[next] } else { values[next].flipped() }).max();
                let value = ending.or(best).unwrap_or(Outcome::Lose);
                has_changed |= std::mem::replace(&mut values[number], value) != value;
            }
        }
        Ok(values.into_iter().map(Label::Outcome).collect())
    }

    fn grundy_values(&self, budget: &Budget) -> Result<Vec<Label>, Rejection> {
        let is_regular = |(_, ending, moves): &(_, Option<Outcome>, Vec<(usize, bool)>)| {
            ending.is_none_or(|ending| ending == Outcome::Lose) && moves.iter().all(|next| !next.1)
        };
        ensure(self.0.iter().all(is_regular), "an ending is no loss, or a move is `again`")?;
        let mut values = vec![None; self.0.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.check()?;
            for number in (0..self.0.len()).rev().chain(0..self.0.len()) {
                if values[number].is_none()
                    && let Some(options) = self.0[number]
                        .2
                        .iter()
                        .map(|next| values[next.0])
                        .collect::<Option<std::collections::BTreeSet<u64>>>()
                {
                    (values[number], has_changed) = ((0..).find(|value| !options.contains(value)), true);
                }
            }
        }
        values
            .into_iter()
            .map(|value| value.map(Label::Grundy))
            .collect::<Option<_>>()
            .ok_or_else(|| Rejection::invalid("play need not end"))
    }
}
