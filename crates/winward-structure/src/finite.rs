//! Proves that all play ends, by ranking the moves.
//!
//! A *measure* is a bounded quantity of one state variable, such as the sum of its numbers. If no move raises it, the
//! moves that surely lower it can be made only finitely often, and are set aside. Play ends if that disposes of all.

use winward_core::Budget;
use winward_lang::{Error, Instance};

use crate::facts::{self, Facts, once};
use crate::normal::{Family, NormalForm};
use crate::term::{Builder, Interval, Linear, Op, Term};

const STEPS: u64 = 1 << 18;

/// What one number adds to a measure.
#[derive(Clone, Copy)]
enum Measure {
    /// Itself, where the domain has a least value.
    Sum,
    /// Its negative, where the domain has a greatest.
    NegatedSum,
    Zeros,
    NonZeros,
}

/// Whether all play from every position surely ends. False means only that no ranking was found.
pub fn play_surely_ends(instance: &Instance, budget: &Budget) -> Result<bool, Error> {
    let find = || facts::read(instance, STEPS, budget, |form, builder| is_ranked(form, builder).then_some(()));
    once(&Facts::of(instance).play_ends, || Ok(find()?.is_some())).copied()
}

fn is_ranked(form: &NormalForm, builder: &Builder<'_>) -> bool {
    let mut unranked: Vec<&Family> = form.families.iter().filter(|family| !family.legal.is_false()).collect();
    loop {
        let before = unranked.len();
        for (variable, measure) in form.state.iter().flat_map(measures) {
            let growths: Option<Vec<Growth<'_>>> =
                unranked.iter().map(|family| Growth::of(family, variable, measure, builder)).collect();
            if let Some(growths) = growths.filter(|growths| growths.iter().all(|growth| growth.is_below(1))) {
                let mut lowers = growths.iter().map(|growth| growth.is_below(0));
                unranked.retain(|_| lowers.next() == Some(false));
            }
        }
        if unranked.len() == before {
            return unranked.is_empty() && !builder.instance().rules().has_split();
        }
    }
}

fn measures(variable: &Term) -> impl Iterator<Item = (&Term, Measure)> {
    let Interval { least, most } = variable.interval();
    let sums = least.map(|_| Measure::Sum).into_iter().chain(most.map(|_| Measure::NegatedSum));
    sums.chain([Measure::Zeros, Measure::NonZeros]).map(move |measure| (variable, measure))
}

/// At most how much the moves of one family add to a measure.
struct Growth<'a> {
    builder: &'a Builder<'a>,
    measure: Measure,
    /// How deep the variable's lists nest.
    depth: u8,
    /// What holds whenever such a move is made.
    known: Vec<Term>,
    bound: Term,
}

impl<'a> Growth<'a> {
    fn of(family: &Family, variable: &Term, measure: Measure, builder: &'a Builder<'a>) -> Option<Self> {
        let (declared, _) = variable.as_state_read()?;
        let mut growth = Self { builder, measure, depth: declared.ty.depth, known: Vec::new(), bound: Term::unknown() };
        growth.known.push(family.legal.clone());
        for (index, list) in family.parameters.iter().enumerate() {
            growth.know_that_it_is_in(&Term::leaf(Op::Parameter(index, list.interval())), list);
        }
        growth.bound = growth.between(variable, &family.after[declared.index]).filter(|bound| !bound.is_unknown())?;
        Some(growth)
    }

    fn know_that_it_is_in(&mut self, entry: &Term, list: &Term) {
        self.known.extend(list.as_range().map(|(first, last)| self.builder.between(&first, entry, &last)));
    }

    fn is_below(&self, limit: i64) -> bool {
        self.builder.is_below(&self.bound, limit, &self.known)
    }

    fn of_number(&self, before: &Term, after: &Term) -> Term {
        let builder = self.builder;
        match self.measure {
            Measure::Sum => builder.difference(after, before),
            Measure::NegatedSum => builder.difference(before, after),
            Measure::Zeros => builder.difference(&builder.is_zero(after), &builder.is_zero(before)),
            Measure::NonZeros => builder.difference(&builder.is_zero(before), &builder.is_zero(after)),
        }
    }

    /// A bound on the growth from `before` to `after`.
    fn between(&mut self, before: &Term, after: &Term) -> Option<Term> {
        let builder = self.builder;
        let (list, writes) = after.as_writes();
        if after == before {
            Some(Term::number(0))
        } else if after.as_loop_result().is_some() {
            self.through_loop(before, after)
        } else if let (Op::If, [condition, then, otherwise]) = (after.op(), after.arguments()) {
            Some(builder.either(condition, &self.between(before, then)?, &self.between(before, otherwise)?))
        } else if self.depth == 0 {
            // What a loop leaves may have been changed further.
            let sum = Linear::of(after);
            let looped = sum.parts.iter().map(|(atom, _)| atom).find(|atom| atom.as_loop_result().is_some());
            let via = looped.and_then(|looped| Some((self.through_loop(before, looped)?, looped)));
            Some(via.map_or_else(
                || self.of_number(before, after),
                |(so_far, looped)| builder.sum([so_far, self.of_number(looped, after)]),
            ))
        } else if writes.first().is_some_and(|write| write.indices.len() == usize::from(self.depth)) {
            // Each write is measured against what it overwrites, so it does not matter whether two hit one cell.
            let mut growths = vec![self.between(before, list)?];
            for (done, write) in writes.iter().enumerate() {
                let overwritten = builder.index(&builder.update(list, &writes[..done]), &write.indices);
                growths.push(builder.either(
                    &write.guard,
                    &self.of_number(&overwritten, &write.value),
                    &Term::number(0),
                ));
            }
            Some(builder.sum(growths))
        } else {
            let old = builder.leaves(before, self.depth)?;
            let new = builder.leaves(after, self.depth).filter(|new| new.len() == old.len())?;
            Some(builder.sum(old.iter().zip(&new).map(|(old, new)| self.of_number(old, new))))
        }
    }

    /// If no turn of a loop adds to the measure, the loop adds at most what its first turn does.
    fn through_loop(&mut self, before: &Term, result: &Term) -> Option<Term> {
        let builder = self.builder;
        let (binders, arguments, place) = result.as_loop_result()?;
        let source = &arguments[0];
        let (firsts, nexts) = arguments[1..].split_at(binders.carried.len());

        let outer = self.known.len();
        match binders.entry {
            Some(binder) => self.know_that_it_is_in(&Term::leaf(Op::Bound(binder, source.interval())), source),
            None => self.known.push(source.clone()),
        }
        let carried = Term::leaf(Op::Bound(binders.carried[place], Interval::UNBOUNDED));
        let in_a_turn = self.between(&carried, &nexts[place]).filter(|growth| builder.is_below(growth, 1, &self.known));
        self.known.truncate(outer);

        let mut bindings: Vec<_> = binders.carried.iter().copied().zip(firsts.iter().cloned()).collect();
        let has_a_turn = match (binders.entry, source.as_range()) {
            (None, _) => builder.with_bound(source, &bindings),
            (Some(binder), Some((first, last))) => {
                bindings.push((binder, first.clone()));
                builder.at_most(&first, &last)
            }
            (Some(_), None) => Term::truth(false),
        };
        let in_first_turn = builder.either(&has_a_turn, &builder.with_bound(&in_a_turn?, &bindings), &Term::number(0));
        Some(builder.sum([self.between(before, &firsts[place])?, in_first_turn]))
    }
}
