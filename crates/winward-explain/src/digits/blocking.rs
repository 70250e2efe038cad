//! The argument by columns for a game in rounds, in which one player forbids some of the other's moves.
//!
//! Suppose that a move lowers one entry of a list, and that fewer than `d` of the sizes below any entry are ever forbidden.
//! Then `d` sizes in a row have one that is allowed, so the quotients by `d` can be lowered at will. If some way to forbid
//! leaves only moves that change a quotient, those quotients are the heaps of a game of Nim for the players who lower.

use winward_answer::reasoning::digits::{Blocking, Columns};
use winward_answer::reasoning::invariant::spelling;
use winward_answer::{Move, Position};
use winward_automata::logic::{Formula as Truth, Term};
use winward_core::{Budget, Outcome};
use winward_lang::tree::Type;
use winward_lang::{Formula, Instance};
use winward_structure::symbolic::{Branch, Expansion, Sym, Wide};
use winward_verify::Lengths;
use winward_verify::claim::Scope;
use winward_verify::theorem::Side;

use super::columns::{as_in_nim, changes_some};
use super::ends_only_with;
use crate::decider::{Decider, parsed};
use crate::miss::{Found, first_of, needed, require};

const DIVISORS: [i64; 2] = [2, 3];

/// The proof for the rounds that begin as `position` does.
pub(super) fn find(game: &Instance, position: &Position, budget: &Budget) -> Found<Columns> {
    let rules = game.rules();
    let decider = &mut Decider::plain(game, budget)?;
    let state = needed(position.single())?.widened().state;
    let lists = rules.states.iter().enumerate().filter(|(_, own)| own.ty == Type { depth: 1, boolean: false });
    first_of(lists, |(index, list)| {
        let others = rules.states.iter().zip(&state).enumerate().filter(|(own, _)| *own != index);
        let equation = |(_, (own, value)): (usize, (&winward_lang::tree::State, &Wide))| match value {
            Wide::Bool(true) => own.name.clone(),
            _ => format!("{} == {value}", own.name),
        };
        let phase = others.map(equation).collect::<Vec<_>>().join(" and ");
        let names = game.start().state[index].leaf_names(&list.name);
        let rounds = Rounds::new(decider, &phase, &names)?;
        let divisor = first_of(DIVISORS, |divisor| rounds.forbid_fewer_than(decider, divisor).map(|()| divisor))?;

        let declared = &rules.moves[rounds.rule];
        let each = ["p", "q", "each"].into_iter().find(|name| parsed(rules, name, Type::NUMBER).is_err());
        let (each, name) = (needed(each)?, &list.name);
        let terms = [format!("{each} % {divisor}"), format!("min({each}, 1)")];
        let forbidding = first_of(terms.map(|term| format!("[{term} for {each} in {name}]")), |choice| {
            let [only] = &declared.choices[..] else { return needed(None) };
            let formula = parsed(rules, &choice, declared.locals[only.slot].ty)?;
            rounds.change_a_value_after(decider, &formula, divisor).map(|()| choice)
        })?;

        let values = names.iter().map(|name| format!("{name} // {divisor}")).collect();
        // A round is all that need lower it, and `Rounds::new` has seen to that.
        let columns = as_in_nim(Scope::of_all_positions(game, Lengths::Fixed), values, vec![format!("sum({name})")]);
        let blocking = Blocking { phase, rule: declared.name.clone(), divisor, forbidding };
        Ok(Columns { list: Some(name.clone()), blocking: Some(blocking), ..columns })
    })
}

/// The move of `blocking` that leaves only moves which change a value.
pub(super) fn forbidding_move(blocking: &Blocking, position: &Position, budget: &Budget) -> Found<Move> {
    let part = needed(position.single())?;
    let choice =
        part.evaluate(&parsed(part.rules(), &blocking.forbidding, Type { depth: 1, boolean: false })?, budget)?;
    Ok(position.read_move(&spelling(&blocking.rule, &[choice.to_string()]), budget)?)
}

/// Every round from the general position of one phase.
struct Rounds {
    side: Side,
    /// Where that is valid and in the phase.
    begins: Truth,
    entries: Vec<Formula>,
    before: Vec<Term>,
    /// The one rule that forbids.
    rule: usize,
    /// Each branch of it, with where it is played and with what can follow.
    openings: Vec<(Branch, Truth, Expansion)>,
}

impl Rounds {
    /// It fails unless the first player can always move, keeps the entries and passes the turn; and the second loses or
    /// lowers one entry, and is to move in the phase again.
    fn new(decider: &mut Decider<'_>, phase: &str, names: &[String]) -> Found<Self> {
        let rules = decider.game().rules();
        let phase = parsed(rules, phase, Type::BOOLEAN)?;
        let entries: Vec<Formula> = names.iter().map(|name| parsed(rules, name, Type::NUMBER)).collect::<Found<_>>()?;
        let side = decider.sides().remove(0);
        let is_in_phase = decider.truth(&phase, &side.place, side.valid)?;
        let begins = decider.all(&[side.valid, is_in_phase]);
        decider.rule_out(&[begins, !side.expansion.live])?;
        let before = decider.numbers(&entries, &side.place, begins)?;
        for entry in &before {
            let is_negative = decider.logic().less(entry, 0);
            decider.rule_out(&[begins, is_negative])?;
        }

        let mut openings = Vec::new();
        for branch in &side.expansion.branches {
            let is_played = decider.all(&[begins, branch.legal]);
            if decider.never(&[is_played])? {
                continue;
            }
            require(!branch.again)?;
            let kept = decider.numbers(&entries, &branch.after[0], is_played)?;
            let is_kept = decider.are_equal(&kept, &before);
            decider.rule_out(&[is_played, !is_kept])?;
            let next = decider.expand(&branch.after[0])?;
            ends_only_with(decider, &next, is_played, Outcome::Lose)?;
            for take in &next.branches {
                let is_taken = decider.all(&[is_played, next.live, take.legal]);
                let is_in_phase = decider.truth(&phase, &take.after[0], is_taken)?;
                let begins_anew = decider.all(&[is_in_phase, take.again.into()]);
                decider.rule_out(&[is_taken, !begins_anew])?;
                let after = decider.numbers(&entries, &take.after[0], is_taken)?;
                changes_some(decider, [&before, &after], 1, is_taken)?;
                for (old, new) in before.iter().zip(&after) {
                    let is_raised = decider.logic().less(old, new);
                    decider.rule_out(&[is_taken, is_raised])?;
                }
            }
            openings.push((branch.clone(), is_played, next));
        }
        let rule = needed(openings.first())?.0.rule;
        require(openings.iter().all(|(branch, ..)| branch.rule == rule))?;
        Ok(Self { side, begins, entries, before, rule, openings })
    }

    /// Fails unless, of any `count` sizes below an entry, some move leaves one.
    fn forbid_fewer_than(&self, decider: &mut Decider<'_>, count: i64) -> Found<()> {
        for (_, is_played, next) in &self.openings {
            for (index, entry) in self.before.iter().enumerate() {
                let mut fails = vec![*is_played];
                let mut above = entry.clone();
                for _ in 0..count {
                    let size = Term::from(decider.logic().fresh());
                    fails.push(decider.logic().less(&size, &above));
                    fails.push(!decider.some_move(next, |decider, take| {
                        let is_taken = decider.all(&[*is_played, take.legal]);
                        let after = decider.number(&self.entries[index], &take.after[0], is_taken)?;
                        Ok(decider.logic().equal(after, &size))
                    })?);
                    above = size;
                }
                decider.rule_out(&fails)?;
            }
        }
        Ok(())
    }

    /// Fails unless `choice` is always legal, and every move after it changes a quotient by `divisor`.
    fn change_a_value_after(&self, decider: &mut Decider<'_>, choice: &Formula, divisor: i64) -> Found<()> {
        let choice = Sym::List(vec![decider.value(choice, &self.side.place, self.begins)?].into());
        let quotients = |decider: &mut Decider<'_>, entries: &[Term]| -> Vec<Term> {
            entries.iter().map(|entry| decider.logic().divide(entry, &divisor.into())).collect()
        };
        let before = quotients(decider, &self.before);
        let mut is_illegal = vec![self.begins];
        for (branch, is_played, next) in &self.openings {
            let is_chosen = Sym::List(branch.choices.clone().into()).equals(&choice, decider.logic());
            let is_legal = decider.all(&[branch.legal, is_chosen]);
            is_illegal.push(!decider.logic().exists(&branch.vars, is_legal));
            for take in &next.branches {
                let is_taken = decider.all(&[*is_played, is_chosen, next.live, take.legal]);
                let after = decider.numbers(&self.entries, &take.after[0], is_taken)?;
                let after = quotients(decider, &after);
                changes_some(decider, [&before, &after], 1, is_taken)?;
            }
        }
        decider.rule_out(&is_illegal)
    }
}
