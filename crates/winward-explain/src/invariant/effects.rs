//! What a play does to the quantities. Each fact is fitted to the samples of a region, and then proved for all of it.

use std::collections::BTreeSet;

use winward_answer::reasoning::invariant::{Effect, Remark};
use winward_automata::logic::{Formula as Truth, Logic, Term};
use winward_core::Outcome;
use winward_lang::tree::Type;
use winward_lang::{Position, Value};
use winward_structure::symbolic::Wide;

use super::frame::{Frame, Region};
use super::plays::{Play, Trial, Way};
use crate::decider::parsed;
use crate::linear::{Column, fit, written};
use crate::miss::{Found, first_of, needed, optional, require};
use crate::samples::{leaves, numbers};

/// A play throughout a region.
pub(super) struct Playing<'a> {
    play: &'a Play,
    trials: Vec<Trial>,
    /// For each trial, the quantities after it.
    values: Vec<Vec<Value>>,
    ways: Vec<Way>,
}

/// When a quantity is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Before,
    After,
}

fn number(value: &Value) -> i64 {
    value.leaves()[0]
}

impl<'a> Playing<'a> {
    /// Nothing if the play is never legal there.
    pub(super) fn new(frame: &mut Frame<'_, '_>, play: &'a Play, region: &Region) -> Found<Option<Self>> {
        let (trials, ways) = (play.trials(frame, region)?, play.ways_in(frame, region)?);
        if trials.is_empty() {
            return ways.iter().try_for_each(|way| frame.decider.rule_out(&[way.is_played])).map(|()| None);
        }
        let values = trials.iter().map(|trial| frame.values_at(&trial.after)).collect::<Found<_>>()?;
        Ok(Some(Self { play, trials, values, ways }))
    }

    /// Fails unless it always leaves the opponent at least `outcome`.
    pub(super) fn leaves_at_least(&self, frame: &mut Frame<'_, '_>, outcome: Outcome) -> Found<()> {
        for way in &self.ways {
            let mut fails = vec![way.is_played];
            for good_enough in Outcome::ALL.into_iter().filter(|&own| own >= outcome) {
                fails.push(!frame.has_outcome(&way.after, good_enough, way.is_played)?);
            }
            frame.decider.rule_out(&fails)?;
        }
        Ok(())
    }

    /// The classes that it leads to. A play without free choices must have just one; one with them must have terms.
    pub(super) fn on_classes(&self, frame: &mut Frame<'_, '_>) -> Found<Effect> {
        let classes: BTreeSet<&Vec<Value>> = self.values.iter().collect();
        require(classes.len() == 1 || self.play.has_free_choices())?;
        for way in &self.ways {
            let after = frame.terms_at(&way.after, way.is_played)?;
            let mut is_in_none = vec![way.is_played];
            for class in &classes {
                let class: Vec<Term> = class.iter().map(|value| number(value).into()).collect();
                is_in_none.push(!frame.decider.are_equal(&after, &class));
            }
            frame.decider.rule_out(&is_in_none)?;
        }
        let terms = if classes.len() == 1 { Vec::new() } else { self.terms(frame, true)? };
        let classes = classes.into_iter().map(|class| class.iter().map(Wide::from).collect()).collect();
        Ok(Effect { terms, classes, remark: None })
    }

    /// A term for each quantity afterwards. With `may_wrap`, that of a remainder may be one too.
    pub(super) fn terms(&self, frame: &mut Frame<'_, '_>, may_wrap: bool) -> Found<Vec<String>> {
        let columns = self.columns(frame, true)?;
        let mut terms = Vec::new();
        for quantity in 0..frame.reading.quantities.len() {
            let target: Vec<i64> = self.values.iter().map(|values| number(&values[quantity])).collect();
            let plain = needed(fit(&columns, &target, None)).and_then(|term| {
                self.check(frame, (quantity, Moment::After), &term, |logic, after, term| logic.equal(after, term))
                    .map(|()| term)
            });
            terms.push(match optional(plain)? {
                Some(term) => term,
                None => require(may_wrap).and_then(|()| self.wrapped(frame, quantity, &columns, &target))?,
            });
        }
        Ok(terms)
    }

    /// A remainder afterwards as that of a short sum. Automata cannot divide the sum by a param, so it must then lie within
    /// one divisor of the remainder.
    fn wrapped(&self, frame: &mut Frame<'_, '_>, quantity: usize, columns: &[Column], target: &[i64]) -> Found<String> {
        let text = needed(frame.reading.quantities[quantity].divisor.as_ref())?;
        let divisor = parsed(&frame.rules, text, Type::NUMBER)?;
        let modulus = |trial: &Trial| Ok(number(&frame.interpreter.evaluate(&divisor, &trial.named)?));
        let moduli: Vec<i64> = self.trials.iter().map(modulus).collect::<Found<_>>()?;
        require(moduli.iter().all(|&modulus| modulus > 0) && frame.rules.lasts(&divisor.expr))?;
        let sum = needed(fit(columns, target, Some(&moduli)))?;
        let formula = parsed(self.play.rules(frame), &sum, Type::NUMBER)?;
        for way in &self.ways {
            let [own, modulus] = [&formula, &divisor].map(|own| frame.decider.number(own, &way.named, way.is_played));
            let (error, modulus) = (own? - &frame.terms_at(&way.after, way.is_played)?[quantity], modulus?);
            let logic = frame.decider.logic();
            let multiples = match modulus.as_constant() {
                Some(constant) => vec![(logic.remainder(&error, constant), Term::from(0))],
                None => [-1, 0, 1].map(|factor| (error.clone(), modulus.times(&factor.into()))).into(),
            };
            let fails: Vec<Truth> =
                multiples.into_iter().map(|(a, b)| !logic.equal(a, b)).chain([way.is_played]).collect();
            frame.decider.rule_out(&fails)?;
        }
        Ok(format!("({sum}) % {text}"))
    }

    /// Fails unless `relation` always holds between a quantity at some moment and `text` before the move.
    fn check(
        &self,
        frame: &mut Frame<'_, '_>,
        (quantity, moment): (usize, Moment),
        text: &str,
        relation: impl Fn(&mut Logic, &Term, &Term) -> Truth,
    ) -> Found<()> {
        let formula = parsed(self.play.rules(frame), text, Type::NUMBER)?;
        for way in &self.ways {
            let values =
                frame.terms_at(if moment == Moment::After { &way.after } else { &way.named }, way.is_played)?;
            let term = frame.decider.number(&formula, &way.named, way.is_played)?;
            let holds = relation(frame.decider.logic(), &values[quantity], &term);
            frame.decider.rule_out(&[way.is_played, !holds])?;
        }
        Ok(())
    }

    /// What a term may read: the free choices and the params, and `with_position` the quantities and the state too.
    fn columns(&self, frame: &Frame<'_, '_>, with_position: bool) -> Found<Vec<Column>> {
        let rules = self.play.rules(frame);
        let (changing, fixed): (Vec<_>, Vec<_>) =
            leaves(frame.decider.game()).into_iter().partition(|leaf| leaf.changes);
        let choices = rules.states.iter().zip(&self.trials[0].named.state).skip(frame.rules.states.len());
        let mut names: Vec<String> = fixed.into_iter().map(|leaf| leaf.name).collect();
        if with_position {
            names.extend(frame.reading.quantities.iter().map(|own| own.name.clone()));
        }
        names.extend(choices.flat_map(|(choice, value)| value.leaf_names(&choice.name)));
        if with_position {
            names.extend(
                frame
                    .reading
                    .helpers
                    .iter()
                    .map(|own| own.name.clone())
                    .chain(changing.into_iter().map(|leaf| leaf.name)),
            );
        }
        let mut columns: Vec<Column> = Vec::new();
        for name in names {
            // A boolean is no term.
            let Some(formula) = optional(parsed(rules, &name, Type::NUMBER))? else { continue };
            let value = |trial: &Trial| Ok(number(&frame.interpreter.evaluate(&formula, &trial.named)?));
            let values = self.trials.iter().map(value).collect::<Found<_>>()?;
            columns.extend(columns.iter().all(|(known, _)| *known != name).then_some((name, values)));
        }
        Ok(columns)
    }

    /// What it always adds to `dividend`, in terms of its choices.
    pub(super) fn change(&self, frame: &mut Frame<'_, '_>, dividend: &str) -> Found<String> {
        let formula = parsed(&frame.rules, dividend, Type::NUMBER)?;
        let at = |position: &Position| {
            Ok::<_, winward_lang::Error>(number(&frame.interpreter.evaluate(&formula, position)?))
        };
        let added = |trial: &Trial| Ok(at(&trial.after)?.wrapping_sub(at(&trial.named)?));
        let target: Vec<i64> = self.trials.iter().map(added).collect::<Found<_>>()?;
        let text = needed(fit(&self.columns(frame, false)?, &target, None))?;
        let change = parsed(self.play.rules(frame), &text, Type::NUMBER)?;
        for way in &self.ways {
            let [before, added] = [&formula, &change].map(|own| frame.decider.number(own, &way.named, way.is_played));
            let after = frame.decider.number(&formula, &way.after, way.is_played)?;
            let adds_up = frame.decider.logic().equal(before? + added?, after);
            frame.decider.rule_out(&[way.is_played, !adds_up])?;
        }
        Ok(text)
    }

    /// What a reader needs to know of the only quantity at that moment.
    pub(super) fn remark(&self, frame: &mut Frame<'_, '_>, moment: Moment) -> Found<Remark> {
        require(frame.reading.quantities.len() == 1)?;
        let at_the_moment = |(trial, after): (&Trial, &Vec<Value>)| {
            number(if moment == Moment::After { &after[0] } else { &frame.rows[trial.row].values[0] })
        };
        let seen: Vec<i64> = self.trials.iter().zip(&self.values).map(at_the_moment).collect();
        if let Some(modulus) = frame.reading.modulus {
            let remainder = seen[0].rem_euclid(modulus);
            let leaves_it = |logic: &mut Logic, value: &Term, remainder: &Term| {
                let own = logic.remainder(value, &modulus.into());
                logic.equal(own, remainder)
            };
            self.check(frame, (0, moment), &remainder.to_string(), leaves_it)?;
            return Ok(Remark::Remainder(modulus, remainder));
        }
        require(seen.iter().any(|&own| own != seen[0]))?;
        // Each bound is a param with an offset, or else a constant.
        let params: Vec<_> =
            leaves(frame.decider.game()).into_iter().filter(|leaf| !leaf.changes && !leaf.is_boolean).collect();
        let bounds = |extreme: fn(i64, i64) -> i64| {
            let offset = |place: usize| {
                let offsets = self.trials.iter().zip(&seen).map(|(trial, own)| own - numbers(&trial.named)[place]);
                offsets.reduce(extreme).unwrap_or(0)
            };
            let by_params =
                params.iter().map(|param| (offset(param.place), param)).filter(|(offset, _)| offset.abs() <= 1);
            let constant = seen.iter().copied().reduce(extreme).unwrap_or(0);
            by_params
                .map(|(offset, param)| written([(1, &*param.name)], offset))
                .chain([constant.to_string()])
                .collect::<Vec<_>>()
        };
        let least = first_of(bounds(i64::min), |text| {
            self.check(frame, (0, moment), &text, |logic, value, least| logic.at_most(least, value)).map(|()| text)
        })?;
        let most = first_of(bounds(i64::max), |text| {
            self.check(frame, (0, moment), &text, |logic, value, most| logic.at_most(value, most)).map(|()| text)
        })?;
        Ok(Remark::Between(least, most))
    }
}
