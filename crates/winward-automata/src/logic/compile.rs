//! From formulas to automata.
//!
//! A conjunction is a product, a quantifier a projection, and a negation a complement. A defined variable is hidden in
//! each atom that reads it, after intersecting with the *graph* of its definition.
//!
//! What is built for a formula is a *cover*: a set that holds every solution, and no more unless something had to be
//! approximated. The complement of an inexact cover is no cover, so a formula and its negation are compiled apart.
//!
//! Each alternation of quantifiers can cost an exponential, which the [`Space`] cuts short. Every cover is kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use winward_core::Lease;

use super::digits::{Fold, need};
use super::{Definition, Formula, Logic, Node, Precision, Relation, Term, Var};
use crate::{Automaton, Space, Stop, Track};

/// Compiling recurses along the nesting of a formula.
pub(super) const DEEPEST: u32 = 150;

/// A set of values of the free variables that holds each one for which some formula is true.
#[derive(Clone)]
pub(super) struct Cover {
    pub(super) set: Arc<Automaton>,
    /// Whether it holds no others.
    pub(super) exact: bool,
}

/// Decides the formulas of one [`Logic`] in one [`Space`], and remembers the automata of their parts.
///
/// Where a formula holds a test that automata cannot express, the compiler errs on one side only: it may find that
/// the formula could be true where it is not, and never the reverse.
pub struct Compiler {
    /// The formulas. More may be added at any time.
    pub logic: Logic,
    space: Space,
    precision: Precision,
    covers: FxHashMap<Formula, Cover>,
    graphs: FxHashMap<Var, Cover>,
    approximated: bool,
    lease: Lease,
}

impl Compiler {
    /// A compiler that has built nothing yet.
    pub fn new(logic: Logic, space: Space, precision: Precision) -> Result<Self, Stop> {
        let covers = FxHashMap::default();
        let graphs = FxHashMap::default();
        let lease = space.budget().lease(0)?;
        Ok(Self { logic, space, precision, covers, graphs, approximated: false, lease })
    }

    /// The space of its automata.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Whether it has met something that it could only bound.
    pub fn has_approximated(&self) -> bool {
        self.approximated
    }

    /// `None` if the formula is never true. Otherwise values for which it may be; those left out are 0.
    pub fn example(&mut self, formula: Formula) -> Result<Option<BTreeMap<Track, BigUint>>, Stop> {
        let set = self.cover(formula)?.set;
        self.space.example(&set)
    }

    /// A set in which the formula is sure to be true.
    pub fn surely(&mut self, formula: Formula) -> Result<Automaton, Stop> {
        let opposite = self.cover(!formula)?;
        Ok(self.space.not(&opposite.set))
    }

    /// The set in which the formula is true.
    pub fn exactly(&mut self, formula: Formula) -> Result<Arc<Automaton>, Stop> {
        let cover = self.cover(formula)?;
        if !cover.exact {
            let opposite = self.cover(!formula)?;
            if self.space.example(&self.space.and(&cover.set, &opposite.set)?)?.is_some() {
                let reason = "a condition uses a test or a function that automata cannot express";
                return Err(Stop::Inexpressible(reason.into()));
            }
        }
        Ok(cover.set)
    }

    /// The formula as a relation of `vars`, which must hold all its free variables.
    pub fn relation(&mut self, formula: Formula, vars: &[Var]) -> Result<Relation, Stop> {
        let set = self.exactly(formula)?;
        let place = |track| vars.iter().position(|var| var.0 == track).expect("the variable is listed") as Track;
        Ok(self.logic.relation(self.space.rename(&set, place)?))
    }

    pub(super) fn cover(&mut self, formula: Formula) -> Result<Cover, Stop> {
        if let Some(known) = self.covers.get(&formula) {
            return Ok(known.clone());
        }
        if let Some(opposite) = self.covers.get(&!formula).filter(|opposite| opposite.exact) {
            return Ok(self.complement(opposite));
        }
        if self.logic.depth(formula) > DEEPEST {
            return Err(Stop::Inexpressible("a formula is nested too deeply".into()));
        }
        let negated = formula.is_negated();
        let cover = match self.logic.nodes[formula.node()].0.clone() {
            Node::All(parts) => self.quantified(&[], &parts, negated)?,
            Node::Exists(vars, body) => match self.logic.nodes[body.node()].0.clone() {
                Node::All(parts) if !body.is_negated() => self.quantified(&vars, &parts, negated)?,
                _ => self.quantified(&vars, &[body], negated)?,
            },
            Node::Zero(term) => self.atom(self.comparison(&term, false)?, negated)?,
            Node::NotPositive(term) => self.atom(self.comparison(&term, true)?, negated)?,
            Node::Pattern(pattern, vars) => self.atom(pattern.automaton(&self.space, &tracks(&vars))?, negated)?,
            Node::Member(family, var) => match family.automaton(&self.space, var.0) {
                Some(set) => self.atom(set?, negated)?,
                None => {
                    let bound = self.logic.membership(family, var, !negated, self.precision);
                    Cover { exact: false, ..self.cover(bound)? }
                }
            },
            Node::Outputs(relation, vars, output) => {
                let automaton = self.logic.automaton(relation);
                need(&self.space, automaton.numeration())?;
                let set = self.space.map(automaton, |own| (own == output).into())?;
                self.atom(self.space.rename(&set, |place| vars[place as usize].0)?, negated)?
            }
        };
        self.keep(&cover)?;
        self.covers.insert(formula, cover.clone());
        Ok(cover)
    }

    /// Accounts for a cover that is about to be remembered.
    fn keep(&mut self, cover: &Cover) -> Result<(), Stop> {
        self.approximated |= !cover.exact;
        Ok(self.lease.resize(self.lease.bytes() + cover.set.bytes())?)
    }

    fn complement(&self, cover: &Cover) -> Cover {
        Cover { set: Arc::new(self.space.not(&cover.set)), exact: cover.exact }
    }

    /// Covers "some values of `vars` make all `parts` true", or its negation. To cover the negation is to find a set
    /// inside the statement, from sets inside the parts.
    fn quantified(&mut self, vars: &[Var], parts: &[Formula], negated: bool) -> Result<Cover, Stop> {
        let mut sets = Vec::new();
        let mut exact = true;
        for &part in parts {
            let cover = self.cover(if negated { !part } else { part })?;
            let cover = if negated { self.complement(&cover) } else { cover };
            exact &= cover.exact;
            sets.push(cover.set);
        }
        // Each variable is hidden in the product of just the sets that read it, which keeps the products small.
        for var in vars.iter().rev() {
            let (with, without) = sets.into_iter().partition(|set| set.diagram.tracks.contains(&var.0));
            sets = without;
            sets.push(Arc::new(self.space.exists(&*self.intersection(with)?, var.0)?));
        }
        let cover = Cover { set: self.intersection(sets)?, exact };
        Ok(if negated { self.complement(&cover) } else { cover })
    }

    /// The intersection, taken from the smallest set up.
    fn intersection(&self, mut sets: Vec<Arc<Automaton>>) -> Result<Arc<Automaton>, Stop> {
        sets.sort_by_key(|set| set.bytes());
        let mut sets = sets.into_iter();
        let first = sets.next().unwrap_or_else(|| Arc::new(self.space.constant(1)));
        sets.try_fold(first, |all, set| Ok(Arc::new(self.space.and(&all, &set)?)))
    }

    /// Covers a set, or its complement, replacing each defined variable that it reads by its definition.
    fn atom(&mut self, set: Automaton, negated: bool) -> Result<Cover, Stop> {
        let mut set = if negated { self.space.not(&set) } else { set };
        let mut exact = true;
        for track in set.tracks().into_iter().rev() {
            if let Some(graph) = self.graph(Var(track))? {
                set = self.space.exists(&self.space.and(&set, &graph.set)?, track)?;
                exact &= graph.exact;
            }
        }
        Ok(Cover { set: Arc::new(set), exact })
    }

    /// The set where a term is 0, or with `or_less` at most 0.
    fn comparison(&self, term: &Term, or_less: bool) -> Result<Automaton, Stop> {
        // A variable with few values needs no track: an automaton can output it.
        let has_few_values = |&(var, _): &(Var, BigInt)| match self.logic.definition(var) {
            Some(Definition::Tally(_, _, fold)) => *fold != Fold::Whole,
            other => matches!(other, Some(Definition::Remainder(..))),
        };
        if term.parts.len() <= 64
            && term.parts.iter().all(has_few_values)
            && let Some(constant) = term.constant.to_i32()
        {
            let mut sum = self.space.constant(constant.into());
            for (track, factor) in parts(term)? {
                sum = self.space.combine(&sum, &self.output(Var(track))?, |sum, value| sum + factor * value)?;
            }
            return self.space.map(&sum, |sum| (sum == 0 || or_less && sum < 0).into());
        }
        self.space.linear(&parts(term)?, &-&term.constant, or_less)
    }

    /// The automaton that outputs a remainder or a tally.
    fn output(&self, var: Var) -> Result<Automaton, Stop> {
        match self.logic.definition(var) {
            Some(Definition::Remainder(term, modulus)) => {
                self.space.residue(&parts(term)?, small(&term.constant)?, small(modulus)?)
            }
            Some(Definition::Tally(tally, number, fold)) => tally.automaton(&self.space, number.0, *fold),
            _ => unreachable!("only remainders and tallies are outputs"),
        }
    }

    /// Covers the relation between a defined variable and the free ones.
    fn graph(&mut self, var: Var) -> Result<Option<Cover>, Stop> {
        if let Some(known) = self.graphs.get(&var) {
            return Ok(Some(known.clone()));
        }
        let Some(definition) = self.logic.definition(var).cloned() else { return Ok(None) };
        // A formula about `var` itself would ask for this graph again, so it is stated of the next track, and renamed.
        let value = Var(var.0 + 1);
        let cover = match definition {
            Definition::Choose(test, a, b) => self.choice_graph(value, test, &a, &b)?,
            Definition::Quotient(term, divisor) => self.quotient_graph(value, &term, divisor)?,
            Definition::Remainder(term, modulus) => self.remainder_graph(value, &term, modulus)?,
            Definition::Digits(pattern, arguments) => {
                let vars = [&[value], &arguments[..]].concat();
                self.atom(pattern.automaton(&self.space, &tracks(&vars))?, false)?
            }
            Definition::Tally(..) => self.tally_graph(value, var)?,
            Definition::Opaque(function, a, b) => {
                let facts = self.logic.facts(function, [value, a, b], self.precision);
                Cover { exact: false, ..self.cover(facts)? }
            }
        };
        let set = self.space.rename(&cover.set, |track| if track == value.0 { var.0 } else { track })?;
        let cover = Cover { set: Arc::new(set), exact: cover.exact };
        self.keep(&cover)?;
        self.graphs.insert(var, cover.clone());
        Ok(Some(cover))
    }

    /// `holds` where `term` is natural, and elsewhere that `value` is 0. So a definition has a value for all arguments.
    fn or_zero(&mut self, value: Var, term: &Term, holds: Formula) -> Formula {
        let negative = self.logic.less(term, 0);
        let zero = self.logic.equal(value, 0);
        self.logic.select(negative, zero, holds)
    }

    fn choice_graph(&mut self, value: Var, test: Formula, a: &Term, b: &Term) -> Result<Cover, Stop> {
        let [is_a, is_b] = [a, b].map(|term| {
            let equal = self.logic.equal(value, term);
            self.or_zero(value, term, equal)
        });
        let formula = self.logic.select(test, is_a, is_b);
        self.cover(formula)
    }

    /// The quotient is the value that leaves a rest from 0 to below the divisor.
    fn quotient_graph(&mut self, value: Var, term: &Term, divisor: BigInt) -> Result<Cover, Stop> {
        let rest = term - Term::from(value).times(&divisor);
        let bounds = [self.logic.at_most(0, &rest), self.logic.less(&rest, divisor)];
        let within = self.logic.all(bounds);
        let formula = self.or_zero(value, term, within);
        self.cover(formula)
    }

    /// The remainder is the value below the modulus that is congruent to the term.
    fn remainder_graph(&mut self, value: Var, term: &Term, modulus: BigInt) -> Result<Cover, Stop> {
        let residue = self.space.residue(&parts(&(term - value))?, small(&term.constant)?, small(&modulus)?)?;
        let congruent = self.space.map(&residue, |residue| (residue == 0).into())?;
        let reduced = self.space.linear(&[(value.0, 1)], &(modulus - 1), true)?;
        self.atom(self.space.and(&congruent, &reduced)?, false)
    }

    /// The tally `var` has few values, so its graph is a union with a case for each.
    fn tally_graph(&mut self, value: Var, var: Var) -> Result<Cover, Stop> {
        let tally = self.output(var)?;
        let mut set = self.space.constant(0);
        for &count in tally.outputs() {
            let number = self.space.number(value.0, &count.unsigned_abs().into())?;
            let case = self.space.combine(&tally, &number, |own, named| named & i64::from(own == count))?;
            set = self.space.combine(&set, &case, |a, b| a | b)?;
        }
        self.atom(set, false)
    }
}

fn tracks(vars: &[Var]) -> Vec<Track> {
    vars.iter().map(|var| var.0).collect()
}

fn small(number: &BigInt) -> Result<i64, Stop> {
    number.to_i32().map(i64::from).filter(|number| number.abs() <= 1 << 24).ok_or(Stop::TooLarge)
}

fn parts(term: &Term) -> Result<Vec<(Track, i64)>, Stop> {
    term.parts.iter().map(|(var, factor)| Ok((var.0, small(factor)?))).collect()
}
