//! Decides the steps of a proof for all sizes, with the checker's own formulas and automata.
//!
//! A step is written as the positions at which it would fail, and is accepted only if there are none. A formula that may
//! be an error where it is used fails the step.

use winward_automata::Numeration;
use winward_automata::logic::{Formula as Truth, Logic, Precision, Term};
use winward_core::{Budget, Measure, Player};
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance, Rules};
use winward_structure::symbolic::{Branch, Expansion, Family, Lowering, Place, Sym};
use winward_verify::theorem::{Checker, STEPS, Side};

use crate::miss::{Found, Miss, require};

/// Automata read a digit of each number at once, and with more than this they would take minutes.
const MOST_NUMBERS: usize = 10;

pub(crate) struct Decider<'a> {
    pub(crate) checker: Checker<'a>,
    pub(crate) budget: Budget,
}

/// Whether the positions of `game` are a few numbers, and its moves leave one position each.
pub(crate) fn is_on_counters(game: &Instance) -> bool {
    let rules = game.rules();
    let is_plain = !rules.has_split() && !rules.has_resizable_lists() && !rules.is_for_points();
    is_plain && game.start().state.iter().map(|value| value.size()).sum::<u64>() <= 2 * MOST_NUMBERS as u64 && {
        game.start().state.iter().map(|value| value.leaves().len()).sum::<usize>() <= MOST_NUMBERS
    }
}

pub(crate) fn parsed(rules: &Rules, text: &str, ty: Type) -> Found<Formula> {
    Ok(rules.formula("a step", text, ty)?)
}

impl<'a> Decider<'a> {
    /// It fails unless the rules have no error at any valid position, and their formulas agree with the interpreter.
    pub(crate) fn new(
        game: &'a Instance,
        numeration: Numeration,
        precision: Precision,
        budget: &Budget,
    ) -> Found<Self> {
        require(is_on_counters(game))?;
        let mut checker = Checker::new(game, numeration, precision, STEPS / 4, budget)?;
        require(checker.faulty(Measure::Outcome)?.is_none())?;
        checker.audit(&Family::whole(game), &[])?;
        Ok(Self { checker, budget: budget.clone() })
    }

    /// For steps that only add and compare.
    pub(crate) fn plain(game: &'a Instance, budget: &Budget) -> Found<Self> {
        Self::new(game, Numeration::Base(2), Precision::default(), budget)
    }

    pub(crate) fn game(&self) -> &'a Instance {
        self.checker.instance
    }

    /// The general position, for each player whose turn can be told apart.
    pub(crate) fn sides(&self) -> Vec<Side> {
        self.checker.sides.clone()
    }

    pub(crate) fn logic(&mut self) -> &mut Logic {
        &mut self.checker.compiler.logic
    }

    pub(crate) fn all(&mut self, parts: &[Truth]) -> Truth {
        self.logic().all(parts.iter().copied())
    }

    /// Whether it is certain that `parts` never hold together.
    pub(crate) fn never(&mut self, parts: &[Truth]) -> Found<bool> {
        Ok(self.checker.example(Player::First, parts)?.is_none())
    }

    /// Fails unless that is so.
    pub(crate) fn rule_out(&mut self, parts: &[Truth]) -> Found<()> {
        require(self.never(parts)?)
    }

    /// The value of `formula` at `place`, which is used only where `given` holds.
    pub(crate) fn value(&mut self, formula: &Formula, place: &Place, given: Truth) -> Found<Sym> {
        let (value, fault) = self.checker.evaluate(formula, place)?;
        self.rule_out(&[given, fault])?;
        Ok(value)
    }

    /// The same for a number, or for a boolean as 0 or 1.
    pub(crate) fn number(&mut self, formula: &Formula, place: &Place, given: Truth) -> Found<Term> {
        match self.value(formula, place, given)? {
            Sym::Num(term) => Ok(term),
            Sym::Bool(holds) => Ok(self.logic().indicator(holds)),
            _ => Err(Miss::NoProof),
        }
    }

    pub(crate) fn numbers(&mut self, formulas: &[Formula], place: &Place, given: Truth) -> Found<Vec<Term>> {
        formulas.iter().map(|formula| self.number(formula, place, given)).collect()
    }

    pub(crate) fn truth(&mut self, formula: &Formula, place: &Place, given: Truth) -> Found<Truth> {
        if let Sym::Bool(holds) = self.value(formula, place, given)? { Ok(holds) } else { Err(Miss::NoProof) }
    }

    /// Where each of `these` equals its counterpart.
    pub(crate) fn are_equal(&mut self, these: &[Term], those: &[Term]) -> Truth {
        let each: Vec<Truth> = these.iter().zip(those).map(|(own, other)| self.logic().equal(own, other)).collect();
        self.all(&each)
    }

    /// The endings and the moves of `place`, which must be valid wherever they are used.
    pub(crate) fn expand(&mut self, place: &Place) -> Found<Expansion> {
        let (game, budget) = (self.game(), self.budget.clone());
        Ok(Lowering::new(game, self.logic(), place.clone(), &budget).expand()?)
    }

    /// Where play goes on, and some legal move of `expansion` meets the condition that `meets` gives for its branch.
    pub(crate) fn some_move(
        &mut self,
        expansion: &Expansion,
        mut meets: impl FnMut(&mut Self, &Branch) -> Found<Truth>,
    ) -> Found<Truth> {
        let mut cases = Vec::new();
        for branch in &expansion.branches {
            let condition = meets(self, branch)?;
            let is_played = self.all(&[branch.legal, condition]);
            cases.push(self.logic().exists(&branch.vars, is_played));
        }
        let by_some_branch = self.logic().any(cases);
        Ok(self.all(&[expansion.live, by_some_branch]))
    }
}
