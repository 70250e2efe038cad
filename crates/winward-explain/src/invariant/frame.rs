//! A game in which the quantities have names, so that a formula may read them.
//!
//! Each name is a further state variable of a copy of the rules, and a position gets its value appended. The names of a
//! move's choices are added in the same way. So the one text serves the interpreter, the decider and the reader.

use winward_answer::reasoning::invariant::Quantity;
use winward_automata::logic::{Formula as Truth, Term};
use winward_core::Outcome;
use winward_lang::tree::{Global, State, Type};
use winward_lang::{Formula, Interpreter, Position, Rules, Value};
use winward_structure::symbolic::{Place, Wide, WidePosition};
use winward_verify::theorem::Side;

use super::Known;
use super::reading::{Reading, claims};
use crate::decider::{Decider, parsed};
use crate::miss::{Found, needed, optional};
use crate::samples::{Sample, Samples};

/// `rules` with further names that formulas may read, after those of the state.
pub(super) fn with_names<'a>(rules: &Rules, names: impl IntoIterator<Item = (&'a str, Type)>) -> Rules {
    let mut rules = rules.clone();
    for (name, ty) in names {
        rules.globals.push(Global::State(rules.states.len()));
        rules.states.push(State { name: name.to_owned(), ty, ..rules.states[0].clone() });
    }
    rules
}

/// A sample within the range, at which play goes on.
pub(super) struct Row<'a> {
    pub(super) sample: &'a Sample,
    /// With the values of the names.
    pub(super) named: Position,
    /// Of the quantities.
    pub(super) values: Vec<Value>,
}

/// The general position for one player.
#[derive(Clone)]
pub(super) struct General {
    pub(super) side: Side,
    /// With the values of the names.
    pub(super) named: Place,
    /// Where it is valid and within the range, and play goes on.
    pub(super) is_in_play: Truth,
}

/// The positions in play that meet some conditions.
#[derive(Clone)]
pub(super) struct Region {
    /// Indices of the frame's rows.
    pub(super) rows: Vec<usize>,
    /// For each general position.
    pub(super) truths: Vec<Truth>,
}

pub(super) struct Frame<'a, 'game> {
    pub(super) decider: &'a mut Decider<'game>,
    pub(super) interpreter: Interpreter<'game>,
    pub(super) reading: &'a Reading,
    /// With the names.
    pub(super) rules: Rules,
    pub(super) rows: Vec<Row<'a>>,
    pub(super) generals: Vec<General>,
    /// The formula of each quantity, and of each name that was added.
    quantities: Vec<Formula>,
    definitions: Vec<Formula>,
    /// Where the mover loses and where the game is drawn: as claimed, and as the reading has it.
    claimed: [Formula; 2],
    simplified: [Formula; 2],
}

/// A quantity is a number, or else one boolean of the state.
fn formula_of(rules: &Rules, quantity: &Quantity) -> Found<Formula> {
    parsed(rules, &quantity.formula, Type::NUMBER).or_else(|_| parsed(rules, &quantity.formula, Type::BOOLEAN))
}

impl<'a, 'game> Frame<'a, 'game> {
    /// It fails unless the reading says what the claim does, throughout its range.
    pub(super) fn new(
        decider: &'a mut Decider<'game>,
        known: Known<'_>,
        reading: &'a Reading,
        samples: &'a Samples,
    ) -> Found<Self> {
        let game = decider.game();
        let own = game.rules();
        let added: Vec<&Quantity> = reading
            .quantities
            .iter()
            .chain(&reading.helpers)
            .filter(|quantity| quantity.name != quantity.formula)
            .collect();
        let [lose, draw] = reading.plain.each_ref().map(|text| parsed(own, text, Type::BOOLEAN));
        let mut frame = Self {
            interpreter: Interpreter::new(game, &decider.budget),
            decider,
            reading,
            rules: with_names(own, added.iter().map(|quantity| (quantity.name.as_str(), Type::NUMBER))),
            rows: Vec::new(),
            generals: Vec::new(),
            quantities: reading.quantities.iter().map(|quantity| formula_of(own, quantity)).collect::<Found<_>>()?,
            definitions: added.iter().map(|added| parsed(own, &added.formula, Type::NUMBER)).collect::<Found<_>>()?,
            claimed: claims(known)?,
            simplified: [lose?, draw?],
        };
        for sample in samples.all.iter().filter(|own| own.ending.is_none() && reading.bound.admits(&own.position)) {
            let mut named = sample.position.clone();
            named.state.extend(frame.evaluated(&frame.definitions, &sample.position)?);
            frame.rows.push(Row { sample, named, values: frame.values_at(&sample.position)? });
        }
        for side in frame.decider.sides() {
            let general = frame.general(side)?;
            frame.generals.push(general);
        }
        Ok(frame)
    }

    fn general(&mut self, side: Side) -> Found<General> {
        let is_within = self.decider.truth(&self.condition(&self.reading.range)?, &side.place, side.valid)?;
        let is_in_play = self.decider.all(&[side.valid, side.expansion.live, is_within]);
        let mut named = side.place.clone();
        for definition in &self.definitions {
            named.state.push(self.decider.value(definition, &side.place, is_in_play)?);
        }
        for outcome in Outcome::ALL {
            let is_said =
                self.decider.truth(&self.condition(&self.reading.where_it_is(outcome))?, &named, is_in_play)?;
            let is_so = self.has_outcome(&side.place, outcome, is_in_play)?;
            self.decider.rule_out(&[is_in_play, is_said, !is_so])?;
        }
        Ok(General { side, named, is_in_play })
    }

    pub(super) fn condition(&self, text: &str) -> Found<Formula> {
        parsed(&self.rules, text, Type::BOOLEAN)
    }

    fn evaluated(&self, formulas: &[Formula], position: &Position) -> Found<Vec<Value>> {
        formulas.iter().map(|formula| Ok(self.interpreter.evaluate(formula, position)?)).collect()
    }

    /// The value of each quantity.
    pub(super) fn values_at(&self, position: &Position) -> Found<Vec<Value>> {
        self.evaluated(&self.quantities, position)
    }

    /// The same as terms, with 0 and 1 for a boolean.
    pub(super) fn terms_at(&mut self, place: &Place, given: Truth) -> Found<Vec<Term>> {
        self.decider.numbers(&self.quantities, place, given)
    }

    /// The outcome that the claim gives `position`.
    pub(super) fn claimed(&self, position: &Position) -> Found<Outcome> {
        Ok(match self.evaluated(&self.claimed, position)?[..] {
            [Value::Bool(true), _] => Outcome::Lose,
            [_, Value::Bool(true)] => Outcome::Draw,
            _ => Outcome::Win,
        })
    }

    fn is_labelled(&mut self, by: &[Formula; 2], place: &Place, outcome: Outcome, given: Truth) -> Found<Truth> {
        let (is_lost, is_drawn) =
            (self.decider.truth(&by[0], place, given)?, self.decider.truth(&by[1], place, given)?);
        Ok(match outcome {
            Outcome::Lose => is_lost,
            Outcome::Draw => self.decider.all(&[!is_lost, is_drawn]),
            Outcome::Win => self.decider.all(&[!is_lost, !is_drawn]),
        })
    }

    /// Where the claim gives `place` this outcome.
    pub(super) fn is_claimed(&mut self, place: &Place, outcome: Outcome, given: Truth) -> Found<Truth> {
        self.is_labelled(&self.claimed.clone(), place, outcome, given)
    }

    /// Where the claim does, and a reader who goes by the quantities alone sees that.
    pub(super) fn has_outcome(&mut self, place: &Place, outcome: Outcome, given: Truth) -> Found<Truth> {
        let both = [
            self.is_claimed(place, outcome, given)?,
            self.is_labelled(&self.simplified.clone(), place, outcome, given)?,
        ];
        Ok(self.decider.all(&both))
    }

    /// All positions in play.
    pub(super) fn everywhere(&self) -> Region {
        Region {
            rows: (0..self.rows.len()).collect(),
            truths: self.generals.iter().map(|own| own.is_in_play).collect(),
        }
    }

    /// The part of `region` at which `text` holds.
    pub(super) fn within(&mut self, region: &Region, text: &str) -> Found<Region> {
        let condition = self.condition(text)?;
        let mut part = Region { rows: Vec::new(), truths: Vec::new() };
        for &row in &region.rows {
            let holds = self.interpreter.evaluate(&condition, &self.rows[row].named)? == Value::Bool(true);
            part.rows.extend(holds.then_some(row));
        }
        for (general, &given) in self.generals.iter().zip(&region.truths) {
            let holds = self.decider.truth(&condition, &general.named, given)?;
            part.truths.push(self.decider.all(&[given, holds]));
        }
        Ok(part)
    }

    /// Whether `region` is sure to have no position.
    pub(super) fn is_empty(&mut self, region: &Region) -> Found<bool> {
        let is_anywhere = self.decider.logic().any(region.truths.clone());
        Ok(region.rows.is_empty() && self.decider.never(&[is_anywhere])?)
    }

    /// Each general position, with where it lies in `region`.
    pub(super) fn generals_in(&self, region: &Region) -> Vec<(General, Truth)> {
        self.generals.iter().cloned().zip(region.truths.iter().copied()).collect()
    }

    fn wide(&self, formula: &Formula, at: &WidePosition) -> Found<Wide> {
        let plain = at.narrowed().map(|plain| self.interpreter.evaluate(formula, &plain).map_err(Into::into));
        match plain.map(optional).transpose()?.flatten() {
            Some(value) => Ok(Wide::from(&value)),
            None => needed(at.value_of(self.decider.game(), &formula.expr, &self.decider.budget)?),
        }
    }

    /// A position whose numbers may have any length, with the values of the names.
    pub(super) fn named_wide(&self, position: &WidePosition) -> Found<WidePosition> {
        let mut named = position.clone();
        for definition in &self.definitions {
            named.state.push(self.wide(definition, position)?);
        }
        Ok(named)
    }

    pub(super) fn wide_value(&self, text: &str, ty: Type, named: &WidePosition) -> Found<Wide> {
        self.wide(&parsed(&self.rules, text, ty)?, named)
    }

    /// The value of each quantity.
    pub(super) fn wide_values(&self, named: &WidePosition) -> Found<Vec<Wide>> {
        self.quantities.iter().map(|quantity| self.wide(quantity, named)).collect()
    }
}
