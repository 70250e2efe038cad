//! The summaries that lists can have, whose entries all lie in some set.
//!
//! They are the least set that holds the summary of no entry, and is closed under folding in one more. Automata find it
//! by repeating that step until nothing is added. A sum would grow for ever, so beyond a bound only its remainder is
//! kept. Every set here may thus hold too much, which can only make a proof fail.

use winward_automata::logic::{Formula, Precision, Term, Var};
use winward_automata::{Automaton, Space, Stop, Track};
use winward_structure::symbolic::open::{FoldKind, MOST_SLOTS, Slot};

use super::windows::Windows;

/// The spare sets of variables for a summary: before one more entry, and after.
const EARLIER: usize = MOST_SLOTS + 1;
const LATER: usize = MOST_SLOTS + 2;
const MOST_STEPS: usize = 32;

pub(super) struct Summaries {
    pub(super) space: Space,
    /// The variables of a summary: of what is outside each size of window, and then the spare ones.
    vars: Vec<Vec<Var>>,
    generic: Slot,
    /// Folding the generic entry into the earlier summary gives the later one.
    step: Automaton,
    /// The same, with large sums known by their remainders.
    wide_step: Automaton,
    /// The earlier summary is that of no entry.
    empty: Automaton,
    /// It is that of some entries.
    possible: Automaton,
}

impl Windows<'_> {
    /// A set that holds each solution of `formula`.
    pub(super) fn may(&mut self, formula: Formula) -> Result<Automaton, Stop> {
        let never = self.compiler.surely(!formula)?;
        Ok(self.compiler.space().not(&never))
    }

    pub(super) fn summaries(&mut self) -> Result<Summaries, Stop> {
        let (folds, generic, length) = (self.window().folds.clone(), self.window().generic, self.window().length);
        let Precision { below, modulus, .. } = self.precision;
        let logic = &mut self.compiler.logic;
        let (mut step, mut wide_step, mut empty) = (Vec::new(), Vec::new(), Vec::new());
        for fold in &folds {
            let earlier: Vec<Term> = fold.values[EARLIER].iter().copied().map(Term::from).collect();
            empty.extend(earlier.iter().map(|own| logic.equal(own, 0)));
            for (value, &later) in fold.kind.with(&earlier, &fold.term, logic).iter().zip(&fold.values[LATER]) {
                let is_exact = logic.equal(value, later);
                let difference = logic.remainder(&(value - later), &modulus.into());
                let is_alike = [
                    logic.at_most(i64::from(below), value),
                    logic.at_most(i64::from(below), later),
                    logic.equal(difference, 0),
                ];
                let is_alike = if fold.kind == FoldKind::Sum { logic.all(is_alike) } else { Formula::FALSE };
                step.push(is_exact);
                wide_step.push(logic.any([is_exact, is_alike]));
            }
        }
        let is_an_entry = [self.open.is_an_entry(generic.entry, logic), logic.less(generic.index, length)];
        let [step, wide_step, empty, is_an_entry] =
            [step, wide_step, empty, is_an_entry.into()].map(|parts| logic.all(parts));
        let mut summaries = Summaries {
            space: self.compiler.space().clone(),
            vars: (0..=LATER).map(|level| folds.iter().flat_map(|fold| fold.values[level].clone()).collect()).collect(),
            generic,
            step: self.may(step)?,
            wide_step: self.may(wide_step)?,
            empty: self.may(empty)?,
            possible: self.compiler.space().constant(1),
        };
        summaries.possible = summaries.closure(&self.may(is_an_entry)?, generic)?;
        Ok(summaries)
    }
}

impl Summaries {
    pub(super) fn hidden(&self, set: &Automaton, vars: &[Var]) -> Result<Automaton, Stop> {
        vars.iter().rev().try_fold(set.clone(), |set, var| self.space.exists(&set, var.track()))
    }

    /// `set` with the generic slot's variables renamed to those of `slot`, and each first level's to the second's.
    fn renamed(&self, set: &Automaton, slot: Slot, levels: &[[usize; 2]]) -> Result<Automaton, Stop> {
        let of_levels = levels.iter().flat_map(|&[from, to]| self.vars[from].iter().zip(&self.vars[to]));
        let pairs: Vec<(&Var, &Var)> =
            of_levels.chain([(&self.generic.index, &slot.index), (&self.generic.entry, &slot.entry)]).collect();
        let new = |track: Track| pairs.iter().find(|pair| pair.0.track() == track).map_or(track, |pair| pair.1.track());
        self.space.rename(set, new)
    }

    /// Where what is outside the window of `size` has a summary that some list has.
    pub(super) fn possible(&self, size: usize) -> Result<Automaton, Stop> {
        self.renamed(&self.possible, self.generic, &[[EARLIER, size]])
    }

    /// The windows of `size`, each with an entry in `slot` that it makes a member of `larger` with.
    pub(super) fn extending_to(&self, larger: &Automaton, size: usize, slot: Slot) -> Result<Automaton, Stop> {
        let step = self.renamed(&self.step, slot, &[[EARLIER, size + 1], [LATER, size]])?;
        self.hidden(&self.space.and(larger, &step)?, &self.vars[size + 1])
    }

    /// The windows of `size` whose rest has the summary of entries that are each in `allowed`, when put in `slot`.
    pub(super) fn made_of(&self, allowed: &Automaton, size: usize, slot: Slot) -> Result<Automaton, Stop> {
        self.renamed(&self.closure(allowed, slot)?, self.generic, &[[EARLIER, size]])
    }

    /// The summaries, as earlier ones, of entries in `allowed`. That may depend on other variables, and then so does this.
    fn closure(&self, allowed: &Automaton, slot: Slot) -> Result<Automaton, Stop> {
        let space = &self.space;
        let step =
            self.hidden(&space.and(allowed, &self.renamed(&self.wide_step, slot, &[])?)?, &[slot.index, slot.entry])?;
        let mut reached = self.empty.clone();
        for _ in 0..MOST_STEPS {
            let later = self.hidden(&space.and(&reached, &step)?, &self.vars[EARLIER])?;
            let later = self.renamed(&later, self.generic, &[[LATER, EARLIER]])?;
            if space.example(&space.and(&later, &space.not(&reached))?)?.is_none() {
                return Ok(reached);
            }
            reached = space.combine(&reached, &later, |old, new| old | new)?;
        }
        Err(Stop::Inexpressible("the values that a fold over the list can take do not settle".into()))
    }
}
