//! Uses a theorem: for numbers of any length, and to count over ranges of any size.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
use winward_automata::logic::{Formula, Term};
use winward_automata::{Automaton, Stop, Track};
use winward_core::{Budget, Measure, Outcome, Player};
use winward_lang::tree::Type;
use winward_lang::{Domain, Instance};
use winward_structure::symbolic::{Branch, Family, Lowering, Place, Sym};
use winward_verify::theorem::{Checker, Labels, STEPS, Theorem};

/// A theorem, ready to answer.
pub struct Applied<'a> {
    checker: Checker<'a>,
    labels: Labels,
    /// The Grundy formula, where there is no automaton.
    formula: Option<winward_lang::Formula>,
    measure: Measure,
    budget: Budget,
}

/// A legal move, and its outcome for the player who makes it.
pub struct Judged {
    /// How it is written.
    pub spelling: String,
    /// What it is worth.
    pub outcome: Outcome,
}

const OUTCOMES: [Outcome; 3] = [Outcome::Lose, Outcome::Draw, Outcome::Win];

impl<'a> Applied<'a> {
    /// `theorem` must have been proved for `instance`.
    pub fn new(instance: &'a Instance, theorem: &Theorem, budget: &Budget) -> Result<Self, Stop> {
        let mut checker = Checker::new(instance, theorem.numeration, theorem.precision, STEPS, budget)?;
        let automaton = theorem
            .automaton
            .as_ref()
            .and_then(|stored| Automaton::load(stored, theorem.numeration, checker.vars.len()).ok());
        let formula = theorem
            .states
            .grundy
            .as_ref()
            .and_then(|text| instance.rules().formula("the formula", text, Type::NUMBER).ok());
        let labels = match automaton {
            Some(automaton) => checker.labels(automaton),
            None => checker.values(formula.as_ref().ok_or(Stop::TooLarge)?)?,
        };
        Ok(Self { checker, labels, formula, measure: theorem.states.measure, budget: budget.clone() })
    }

    /// The coordinates of a constant place.
    fn numbers(&self, place: &Place) -> Result<Vec<BigUint>, Stop> {
        let mut numbers = Vec::new();
        for (value, domain) in place.state.iter().zip(self.checker.instance.domains()) {
            for leaf in value.leaves() {
                let number = match leaf {
                    Sym::Num(term) => term.as_constant().cloned(),
                    Sym::Bool(holds) => holds.as_constant().map(BigInt::from),
                    _ => None,
                };
                let number = number.ok_or(Stop::TooLarge)? - domain.least().unwrap_or(0);
                numbers.push(number.to_biguint().unwrap_or_default());
                numbers.extend(
                    (*domain == Domain::Int)
                        .then(|| if number.is_negative() { number.magnitude().clone() } else { BigUint::ZERO }),
                );
            }
        }
        numbers.push((place.mover as u8).into());
        Ok(numbers)
    }

    /// The label of a valid, constant place.
    pub fn label(&mut self, place: &Place) -> Result<BigInt, Stop> {
        let numbers = self.numbers(place)?;
        match (self.labels, &self.formula) {
            (Labels::Outputs(relation), _) => {
                Ok(self.checker.compiler.logic.automaton(relation).run(|track| numbers[track as usize].clone()).into())
            }
            (_, Some(formula)) if let Sym::Num(value) = self.checker.evaluate(formula, place)?.0 => {
                value.as_constant().cloned().ok_or(Stop::TooLarge)
            }
            _ => Err(Stop::TooLarge),
        }
    }

    /// The outcome that a label stands for.
    pub fn outcome(&self, label: &BigInt) -> Outcome {
        if self.measure == Measure::Grundy {
            OUTCOMES[if label.is_positive() { 2 } else { 0 }]
        } else {
            OUTCOMES[usize::try_from(label).unwrap_or(0)]
        }
    }

    fn spell(&self, branch: &Branch, of: impl Fn(Track) -> BigInt) -> String {
        let name = &self.checker.instance.rules().moves[branch.rule].name;
        let choices = branch.choices.iter().map(|choice| choice.written(&|term| term.at(&of)));
        if branch.choices.is_empty() {
            name.clone()
        } else {
            format!("{name}({})", choices.collect::<Vec<_>>().join(", "))
        }
    }

    /// The moves of a constant place, and whether they are all. Of a range of choices that is too long to list, there
    /// is only the first that keeps `outcome`, which must be the place's.
    pub fn moves(&mut self, place: &Place, outcome: Outcome) -> Result<(Vec<Judged>, bool), Stop> {
        let instance = self.checker.instance;
        let budget = self.budget.clone();
        let expansion = Lowering::new(instance, &mut self.checker.compiler.logic, place.clone(), &budget).expand()?;
        let mut moves = Vec::<Judged>::new();
        let mut is_whole = true;
        if self.checker.compiler.example(expansion.live)?.is_none() {
            return Ok((moves, true));
        }
        for branch in &expansion.branches {
            is_whole &= branch.vars.is_empty() && branch.legal == Formula::TRUE;
            if branch.vars.is_empty() && branch.legal == Formula::TRUE {
                let next = self.label(&branch.after[0]).map(|label| self.outcome(&label))?;
                let spelling = self.spell(branch, |_| BigInt::ZERO);
                let is_new = moves.iter().all(|judged| judged.spelling != spelling);
                moves.extend(
                    is_new.then_some(Judged { spelling, outcome: if branch.again { next } else { next.flipped() } }),
                );
            }
        }
        if !is_whole && outcome != Outcome::Lose && moves.iter().all(|judged| judged.outcome != outcome) {
            moves.extend(self.first_move(place, outcome)?.map(|spelling| Judged { spelling, outcome }));
        }
        Ok((moves, is_whole))
    }

    /// Works with the general position, since automata read a long number faster than they are built for one.
    fn first_move(&mut self, place: &Place, outcome: Outcome) -> Result<Option<String>, Stop> {
        let side = self.checker.sides[place.mover as usize % self.checker.sides.len()].clone();
        let numbers = self.numbers(place)?;
        for branch in &side.expansion.branches {
            let label = if self.measure == Measure::Grundy {
                0
            } else {
                (if branch.again { outcome } else { outcome.flipped() }) as i64
            };
            let mut parts = vec![self.checker.leads_to(self.labels, branch, &label.into())];
            // Each number that is chosen gets tracks of its own, for its positive and its negative part.
            let logic = &mut self.checker.compiler.logic;
            let mut chosen = Vec::new();
            let mut named = |leaf: &Sym| match leaf {
                Sym::Num(term) if term.as_constant().is_none() => {
                    let above = logic.fresh();
                    let below = logic.fresh();
                    parts.push(logic.equal(Term::from(above) - below, term));
                    chosen.extend([below, above]);
                    Sym::Num(Term::from(above) - below)
                }
                other => other.clone(),
            };
            let branch = Branch {
                choices: branch.choices.iter().map(|choice| with_leaves(choice, &mut named)).collect(),
                ..branch.clone()
            };
            let all = logic.all(parts);
            let some = logic.exists(&branch.vars, all);
            let set = self.checker.compiler.surely(some)?;
            let mut fixed = BTreeMap::from_iter((0..).zip(numbers.iter().cloned()));
            let space = self.checker.compiler.space();
            let mut exists = true;
            for var in &chosen {
                exists = exists
                    && space.least(&set, var.track(), &fixed)?.map(|least| fixed.insert(var.track(), least)).is_some();
            }
            let is_plain = branch
                .choices
                .iter()
                .flat_map(Sym::leaves)
                .all(|leaf| !matches!(leaf, Sym::Bool(holds) if holds.as_constant().is_none()));
            if exists && is_plain && set.run(|track| fixed[&track].clone()) == 1 {
                return Ok(Some(self.spell(&branch, |track| fixed[&track].clone().into())));
            }
        }
        Ok(None)
    }

    /// How many valid starts of `family` are lost, drawn and won. `ranges` bounds each number of the free variables.
    pub fn counts(
        &mut self,
        family: &Family,
        mover: Player,
        ranges: &[(i64, i64)],
        condition: Option<&winward_lang::Formula>,
    ) -> Result<[BigUint; 3], Stop> {
        let checker = &mut self.checker;
        let (place, valid, mut fault) = checker.member(family, mover)?;
        let mut parts = vec![valid];
        let leaves =
            place.state.iter().zip(&family.free).filter(|(_, free)| **free).flat_map(|(value, _)| value.leaves());
        for (leaf, &(first, last)) in leaves.zip(ranges) {
            match leaf {
                Sym::Num(number) => parts.extend([
                    checker.compiler.logic.at_most(first, number),
                    checker.compiler.logic.at_most(number, last),
                ]),
                Sym::Bool(holds) => parts.push(if first == 1 { *holds } else { !*holds }),
                _ => {}
            }
        }
        let mut kept = Formula::TRUE;
        if let Some((Sym::Bool(holds), in_condition)) =
            condition.map(|condition| checker.evaluate(condition, &place)).transpose()?
        {
            (kept, fault) = (holds, checker.compiler.logic.any([fault, in_condition]));
        }
        if checker.example(mover, &[&parts[..], &[fault]].concat())?.is_some() {
            return Err(Stop::Inexpressible("some start or its condition may be an error".into()));
        }
        let (free, others): (Vec<_>, Vec<_>) =
            checker.vars.iter().zip(&checker.coordinates.owners).partition(|(_, owner)| family.free[**owner]);
        let tracks: Vec<Track> = free.iter().map(|(var, _)| var.track()).collect();
        let others: Vec<_> = others.iter().map(|(var, _)| **var).collect();
        let mut count = |outcome: Outcome| {
            let is = match outcome {
                Outcome::Draw if self.measure == Measure::Grundy => Formula::FALSE,
                Outcome::Win if self.measure == Measure::Grundy => !checker.is(self.labels, &place, &0.into()),
                _ => checker.is(self.labels, &place, &(outcome as i64).into()),
            };
            let all = checker.compiler.logic.all(parts.iter().copied().chain([kept, is]));
            let all = checker.compiler.logic.exists(&others, all);
            let set = checker.compiler.exactly(all)?;
            checker.compiler.space().count(&set, &tracks, &u64::MAX.into())
        };
        Ok([count(Outcome::Lose)?, count(Outcome::Draw)?, count(Outcome::Win)?])
    }
}

fn with_leaves(value: &Sym, change: &mut impl FnMut(&Sym) -> Sym) -> Sym {
    if let Sym::List(entries) = value {
        Sym::List(entries.iter().map(|entry| with_leaves(entry, change)).collect())
    } else {
        change(value)
    }
}
