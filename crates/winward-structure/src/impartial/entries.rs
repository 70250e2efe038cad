//! Lists whose entries are independent games.
//!
//! The normal form shows which choice of each rule picks the entry. Rules for a single entry are then guessed, by putting
//! that entry for every entry that the rules read or write. The guess is right if its normal form, with the picked entry
//! put back, is that of the list.

use winward_core::Budget;
use winward_lang::tree::{Builtin, Clause, DeclaredDomain, Expr, ExprKind, Statement, StatementKind, Type, Variable};
use winward_lang::{Error, Instance, Position, Rules};

use crate::facts::{self, Facts, once};
use crate::normal::{Family, NormalForm};
use crate::symbolic::{Wide, WideMove};
use crate::term::{Builder, Inputs, Op, Shape, Term};

const STEPS: u64 = 1 << 20;

/// The choice by which a rule picks an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pick {
    /// Its place among the rule's choices.
    place: usize,
    /// What is chosen to pick the first entry.
    first: i64,
}

/// A game whose state is one list of numbers, in which each move picks any entry and reads and changes that alone.
#[derive(Clone, Debug)]
pub struct Entries {
    /// The game on a single entry, called `each`, in normal play. Its moves are those on the list's first entry.
    pub game: Instance,
    /// For each rule; none if it has no move.
    picks: Vec<Option<Pick>>,
}

impl Entries {
    /// The fact, if it holds for lists of the start's length.
    pub fn new<'a>(instance: &'a Instance, budget: &Budget) -> Result<Option<&'a Self>, Error> {
        let found = once(&Facts::of(instance).entries, || {
            let rules = instance.rules();
            let is_one_list = matches!(&rules.states[..], [only] if only.ty == Type { depth: 1, boolean: false });
            if !is_one_list || !rules.is_impartial() {
                return Ok(None);
            }
            let Some(guess) = facts::read(instance, STEPS, budget, Self::guess)? else { return Ok(None) };
            let is_right = guess.is_entry_of(facts::normal_form(instance, budget)?, budget)?;
            Ok::<_, Error>(is_right.then_some(guess))
        })?;
        Ok(found.as_ref())
    }

    /// Whether the same game is played on each entry of a list of any length, with the params as they are.
    pub fn holds_for_any_length(&self, instance: &Instance, budget: &Budget) -> Result<bool, Error> {
        // A list of allowed values may be made from the length.
        let has_fixed_domain = !matches!(instance.rules().states[0].domain, DeclaredDomain::Among(_));
        Ok(has_fixed_domain
            && self.is_entry_of(&NormalForm::with_shapes(instance, vec![Shape::Open], budget)?, budget)?)
    }

    /// The move on entry `index` of the list that does what `chosen` does in the game on one entry.
    pub fn on_entry(&self, mut chosen: WideMove, index: usize) -> WideMove {
        if let Some(Pick { place, first }) = self.picks[chosen.rule] {
            chosen.choices[place] = Wide::Int((first + index as i64).into());
        }
        chosen
    }

    fn guess(form: &NormalForm, builder: &Builder<'_>) -> Option<Self> {
        let instance = builder.instance();
        let list = instance.start().state[0].as_list()?;
        let mut picks = vec![None; instance.rules().moves.len()];
        for family in &form.families {
            let index = family.after[0].as_writes().1.pop()?.indices.pop()?;
            let is_pick =
                |(place, choice)| Some(Pick { place, first: builder.difference(choice, &index).as_number()? });
            picks[family.rule] = Some(family.choices.iter().enumerate().find_map(is_pick)?);
        }
        let rules = on_one_entry(instance.rules(), &picks, list.len() as i64)?;
        let start = Position { state: vec![list.get(0)?], mover: instance.start().mover };
        Some(Self { game: instance.with_rules(rules, start).with_misere(false), picks })
    }

    /// Whether `list` is the normal form of a sum of this game, once for each entry.
    fn is_entry_of(&self, list: &NormalForm, budget: &Budget) -> Result<bool, Error> {
        let is_plain = list.ends_only_when_stuck()
            && list.stuck_player_loses(false)
            && list.requirement.holds.is_true()
            && list.requirement.fault.is_false();
        let matched = facts::read(&self.game, STEPS, budget, |entry, builder| {
            (is_plain && entry.families.len() == list.families.len()).then_some(())?;
            let mut pairs = entry.families.iter().zip(&list.families);
            pairs.try_for_each(|(own, whole)| self.match_family(own, whole, &list.state[0], builder))
        })?;
        Ok(matched.is_some())
    }

    /// Succeeds if `whole` does to any one entry of `list` just what `own` does to a single entry.
    fn match_family(&self, own: &Family, whole: &Family, list: &Term, builder: &Builder<'_>) -> Option<()> {
        let Pick { place, first } = self.picks[whole.rule]?;
        let picked = whole.choices.get(place)?;
        let Op::Parameter(parameter, _) = *picked.op() else { return None };
        let last = builder.plus(&builder.len(list), first - 1);
        (whole.parameters[parameter].as_range()? == (Term::number(first), last)).then_some(())?;

        let index = [builder.plus(picked, -first)];
        let (before, writes) = whole.after[0].as_writes();
        (before == list && writes.iter().all(|write| write.indices == index)).then_some(())?;

        // The entry's game has the pick fixed, so any use of it but as the index makes the two differ.
        let entry = builder.index(list, &index);
        let fixed = own.with_parameter(builder, parameter, first.into());
        let mut expected = fixed.map(|term| builder.substitute(term, Inputs::STATE, |_| Some(entry.clone())));
        *expected.parameters.get_mut(parameter)? = whole.parameters[parameter].clone();
        *expected.choices.get_mut(place)? = picked.clone();
        let found = Family { after: vec![builder.index(&whole.after[0], &index)], ..whole.clone() };
        (expected == found && found.again.is_false() && !found.meaning().any(Term::is_unknown)).then_some(())
    }
}

/// The rules with the list replaced by a single entry, and each pick by its first value.
fn on_one_entry(rules: &Rules, picks: &[Option<Pick>], len: i64) -> Option<Rules> {
    let is_list = |expr: &Expr| matches!(expr.kind, ExprKind::State(0));
    let rewrite = |expr: &mut Expr| {
        expr.rewrite(&mut |kind| match kind {
            ExprKind::Index(list, _) if is_list(list) => *kind = ExprKind::State(0),
            ExprKind::Builtin(Builtin::Len, of) if is_list(&of[0]) => *kind = ExprKind::Int(len),
            ExprKind::Builtin(Builtin::Indices, of) if is_list(&of[0]) => *kind = range(&of[0], 0, len - 1),
            // Any other use of the list becomes an error, which spoils the guess only if a move can reach it.
            ExprKind::State(_) => *kind = ExprKind::Huge(String::new()),
            _ => {}
        });
    };
    let mut rules = rules.clone();
    rules.functions.iter_mut().for_each(|function| rewrite(&mut function.body));
    for (rule, pick) in rules.moves.iter_mut().zip(picks) {
        pick.iter().for_each(|pick| keep_only(pick.first, &mut rule.choices[pick.place].list));
        rule.choices.iter_mut().map(|choice| &mut choice.list).chain(&mut rule.guard).for_each(rewrite);
        rewrite_body(&mut rule.body, &rewrite)?;
    }
    rules.states[0].name = "each".to_owned();
    rules.states[0].ty = Type::NUMBER;
    rules.parts = None;
    rules.endings.clear();
    rules.requirements.clear();
    rules.shows.clear();
    rules.strategies.clear();
    rules.symmetries.clear();
    Some(rules)
}

/// `first..last`, at the place of `like`.
fn range(like: &Expr, first: i64, last: i64) -> ExprKind {
    let [first, last] = [first, last].map(|number| {
        let mut end = Box::new(like.clone());
        end.kind = ExprKind::Int(number);
        end
    });
    ExprKind::Range(first, last)
}

/// Cuts a list of picks down to `first`. A comprehension keeps its filters.
fn keep_only(first: i64, list: &mut Expr) {
    if let ExprKind::Comprehension(inner) = &mut list.kind
        && let [Clause::For(_, source), ..] = &mut inner.clauses[..]
    {
        return keep_only(first, source);
    }
    list.kind = range(list, first, first);
}

fn rewrite_body(body: &mut [Statement], rewrite: &impl Fn(&mut Expr)) -> Option<()> {
    for statement in body {
        match &mut statement.kind {
            StatementKind::Assign { target, indices, value, .. } => {
                if let Variable::State(_) = target {
                    indices.pop()?;
                }
                indices.iter_mut().chain([value]).for_each(rewrite);
            }
            StatementKind::Let { value, .. } => rewrite(value),
            StatementKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    rewrite(condition);
                    rewrite_body(body, rewrite)?;
                }
                rewrite_body(otherwise, rewrite)?;
            }
            StatementKind::For { list: head, body, .. } | StatementKind::While { condition: head, body } => {
                rewrite(head);
                rewrite_body(body, rewrite)?;
            }
            StatementKind::Again | StatementKind::Gain(_) | StatementKind::Split { .. } => return None,
        }
    }
    Some(())
}
