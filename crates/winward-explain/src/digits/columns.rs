//! Finds *values* that a game's moves treat as Nim treats its heaps. [`Columns`] states the premises.
//!
//! The values are guessed: the numbers of the state, every other one, the gaps between them, or the operands of an exclusive
//! or in a proved formula. The samples show how many a move may change, and the decider checks that any so many can be
//! lowered at will. For a list whose entries are Nim heaps, all of that is known from the rules' normal form, at any length.

use num_bigint::BigUint;
use winward_answer::reasoning::digits::Columns;
use winward_answer::reasoning::{MOST_LISTED, Played};
use winward_answer::{Move, Position};
use winward_automata::logic::{Formula as Truth, Term};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::tree::{Builtin, Expr, ExprKind, Operator, Type};
use winward_lang::{Formula, Instance, Interpreter};
use winward_structure::impartial::{Entries, HeapGame};
use winward_structure::symbolic::Wide;
use winward_verify::Lengths;
use winward_verify::claim::Scope;

use super::{blocking, ends_only_with};
use crate::decider::{Decider, is_on_counters, parsed};
use crate::miss::{Found, Miss, first_of, needed, optional, require};
use crate::ranking;
use crate::samples::{Samples, counters};

/// A value with more binary digits is not set out.
const MOST_DIGITS: u64 = 24;

/// The proof by columns, if the game has one. `lose` is a formula that was proved for it, if any was. `winning` gives a
/// move that wins at a position, unless there is none.
pub fn by_columns(
    position: &Position,
    lose: Option<&str>,
    winning: &dyn Fn(&Position) -> Result<Option<Move>, Limit>,
    budget: &Budget,
) -> Result<Option<Columns>, Limit> {
    let Some(game) = position.single().map(|part| part.game()).filter(|game| game.rules().is_impartial()) else {
        return Ok(None);
    };
    let found = match optional(of_nim_heaps(game, budget))? {
        None if is_on_counters(game) && game.rules().has_again() => optional(blocking::find(game, position, budget))?,
        None if is_on_counters(game) => optional(of_counters(game, lose, budget))?,
        found => found,
    };
    let Some(mut columns) = found else { return Ok(None) };
    if let Some(here) = optional(values_at(&columns, position, budget))? {
        columns.line = optional(example(&columns, position, winning, budget))?.unwrap_or_default();
        columns.here = here;
    }
    Ok(Some(columns))
}

/// Nim's own premises for these values, with nothing yet about a position.
pub(super) fn as_in_nim(scope: Scope, values: Vec<String>, ranking: Vec<String>) -> Columns {
    Columns {
        scope,
        values,
        list: None,
        most_changed: 1,
        only_lowers: true,
        is_misere: false,
        blocking: None,
        ranking,
        here: Vec::new(),
        line: Vec::new(),
    }
}

fn of_nim_heaps(game: &Instance, budget: &Budget) -> Found<Columns> {
    let entries = needed(Entries::new(game, budget)?)?;
    let heap = needed(HeapGame::new(&entries.game, budget)?)?;
    require(heap.moves.is_none() && heap.has_every_size && !entries.game.rules().has_split())?;
    let lengths = if entries.holds_for_any_length(game, budget)? { Lengths::Any } else { Lengths::Fixed };
    let (list, start) = (&game.rules().states[0].name, &game.start().state[0]);
    let names = if start.size() <= MOST_LISTED as u64 { start.leaf_names(list) } else { Vec::new() };
    let columns = as_in_nim(Scope::of_all_positions(game, lengths), names, vec![format!("sum({list})")]);
    Ok(Columns { list: Some(list.clone()), is_misere: game.is_misere(), ..columns })
}

/// The lists of two values or more that are worth a try.
fn candidates(game: &Instance, lose: Option<&str>) -> Vec<Vec<String>> {
    fn operands<'a>(expr: &'a Expr, found: &mut Vec<&'a Expr>) {
        match &expr.kind {
            ExprKind::Binary(Operator::BitXor, a, b) => [a, b].into_iter().for_each(|own| operands(own, found)),
            ExprKind::Builtin(Builtin::Xor, list) if let ExprKind::List(entries) = &list[0].kind => {
                found.extend(entries)
            }
            ExprKind::Compare(..) => expr.kind.children().into_iter().for_each(|own| operands(own, found)),
            ExprKind::Int(0) => {}
            _ => found.push(expr),
        }
    }
    let names: Vec<String> = counters(game).into_iter().map(|leaf| leaf.name).collect();
    let gaps = |least: &str| {
        let between = names.windows(2).map(|pair| format!("{} - {}{least}", pair[1], pair[0]));
        names.first().cloned().into_iter().chain(between).collect()
    };
    let every_other = |list: &Vec<String>, first| list.iter().skip(first).step_by(2).cloned().collect();
    let mut lists = vec![names.clone()];
    if let Some(formula) = lose.and_then(|lose| parsed(game.rules(), lose, Type::BOOLEAN).ok()) {
        let mut found = Vec::new();
        operands(&formula.expr, &mut found);
        lists.push(found.into_iter().map(|operand| formula.source.slice(operand.span).to_owned()).collect());
    }
    for list in [names.clone(), gaps(""), gaps(" - 1")] {
        lists.extend([every_other(&list, 0), every_other(&list, 1)]);
    }
    lists.retain(|values| values.len() > 1);
    lists
}

fn of_counters(game: &Instance, lose: Option<&str>, budget: &Budget) -> Found<Columns> {
    let candidates = candidates(game, lose);
    require(!candidates.is_empty() && game.domains().iter().any(|domain| domain.greatest().is_none()))?;
    let samples = &Samples::new(game, budget)?;
    let is_misere = samples.all.iter().any(|sample| sample.ending == Some(Outcome::Win));
    let mut decider = None;
    first_of(candidates, |values| {
        let formulas: Vec<Formula> =
            values.iter().map(|text| parsed(game.rules(), text, Type::NUMBER)).collect::<Found<_>>()?;
        let (most_changed, only_lowers) = changes(&formulas, samples, &Interpreter::new(game, budget))?;
        require(most_changed < values.len() && (only_lowers || most_changed == 1))?;
        require(!is_misere || only_lowers && most_changed == 1)?;

        let decider = match &mut decider {
            Some(decider) => decider,
            none => none.insert(Decider::plain(game, budget)?),
        };
        let list = &game.rules().states[0].name;
        let list = (game.start().state[0].leaf_names(list) == values).then(|| list.clone());
        let columns = as_in_nim(Scope::of_all_positions(game, Lengths::Fixed), values, Vec::new());
        let columns = Columns { list, most_changed, only_lowers, is_misere, ..columns };
        check(decider, &columns, &formulas)?;
        Ok(Columns { ranking: ranking::simplest(decider, samples)?, ..columns })
    })
}

/// The most values that a sampled move changes, and whether none raises one. Each must change some.
fn changes(values: &[Formula], samples: &Samples, interpreter: &Interpreter<'_>) -> Found<(usize, bool)> {
    let at = |position| values.iter().map(|value| interpreter.evaluate(value, position)).collect::<Result<Vec<_>, _>>();
    let (mut most_changed, mut only_lowers) = (1, true);
    for sample in &samples.all {
        let before = at(&sample.position)?;
        for next in &sample.moves {
            let after = at(&next.position)?;
            let changed = before.iter().zip(&after).filter(|(old, new)| old != new).count();
            require(changed > 0)?;
            most_changed = most_changed.max(changed);
            only_lowers &= before.iter().zip(&after).all(|(old, new)| new <= old);
        }
    }
    Ok((most_changed, only_lowers))
}

/// Fails unless at least one and at most `most` of the values differ, wherever `given` holds.
pub(super) fn changes_some(
    decider: &mut Decider<'_>,
    [before, after]: [&[Term]; 2],
    most: usize,
    given: Truth,
) -> Found<()> {
    let logic = decider.logic();
    let differs: Vec<Truth> = before.iter().zip(after).map(|(old, new)| !logic.equal(old, new)).collect();
    // Entry `count` is where at least so many of the values so far differ.
    let mut at_least = [vec![Truth::TRUE], vec![Truth::FALSE; most + 1]].concat();
    for this_one in differs {
        for count in (1..at_least.len()).rev() {
            let with_it = logic.all([at_least[count - 1], this_one]);
            at_least[count] = logic.any([at_least[count], with_it]);
        }
    }
    decider.rule_out(&[given, !at_least[1]])?;
    decider.rule_out(&[given, at_least[most + 1]])
}

fn check(decider: &mut Decider<'_>, columns: &Columns, formulas: &[Formula]) -> Found<()> {
    let side = &decider.sides()[0];
    ends_only_with(decider, &side.expansion, side.valid, if columns.is_misere { Outcome::Win } else { Outcome::Lose })?;
    let before = decider.numbers(formulas, &side.place, side.valid)?;
    for value in &before {
        let is_negative = decider.logic().less(value, 0);
        decider.rule_out(&[side.valid, is_negative])?;
    }
    for branch in &side.expansion.branches {
        let is_played = decider.all(&[side.valid, side.expansion.live, branch.legal]);
        let after = decider.numbers(formulas, &branch.after[0], is_played)?;
        changes_some(decider, [&before, &after], columns.most_changed, is_played)?;
        for (old, new) in before.iter().zip(&after).filter(|_| columns.only_lowers) {
            let is_raised = decider.logic().less(old, new);
            decider.rule_out(&[is_played, is_raised])?;
        }
    }
    for lowered in (1..1u32 << before.len()).filter(|set| set.count_ones() as usize <= columns.most_changed) {
        let (mut targets, mut fails) = (before.clone(), vec![side.valid]);
        for (_, target) in targets.iter_mut().enumerate().filter(|(index, _)| lowered >> index & 1 == 1) {
            let smaller = Term::from(decider.logic().fresh());
            fails.push(decider.logic().less(&smaller, &*target));
            *target = smaller;
        }
        fails.push(!decider.some_move(&side.expansion, |decider, branch| {
            let is_played = decider.all(&[side.valid, branch.legal]);
            let after = decider.numbers(formulas, &branch.after[0], is_played)?;
            Ok(decider.are_equal(&after, &targets))
        })?);
        decider.rule_out(&fails)?;
    }
    Ok(())
}

fn values_at(columns: &Columns, position: &Position, budget: &Budget) -> Found<Vec<BigUint>> {
    let part = needed(position.single())?;
    let value = |text: &String| match part.evaluate(&parsed(part.rules(), text, Type::NUMBER)?, budget)? {
        Wide::Int(number) => needed(number.to_biguint().filter(|number| number.bits() <= MOST_DIGITS)),
        _ => Err(Miss::NoProof),
    };
    require(!columns.values.is_empty())?;
    columns.values.iter().map(value).collect()
}

/// Play up to the first move of the winner's that changes a value. The loser makes his first legal move.
fn example(
    columns: &Columns,
    position: &Position,
    winning: &dyn Fn(&Position) -> Result<Option<Move>, Limit>,
    budget: &Budget,
) -> Found<Vec<(Played, Vec<BigUint>)>> {
    let mut line: Vec<(Played, Vec<BigUint>)> = Vec::new();
    let mut at = position.clone();
    if let Some(blocking) = columns.blocking.as_ref() {
        let values = values_at(columns, &at, budget)?;
        let is_even = values.iter().fold(BigUint::ZERO, |total, value| total ^ value) == BigUint::ZERO;
        let made = if is_even { blocking::forbidding_move(blocking, &at, budget)? } else { last_move(&at, budget)? };
        let left = needed(at.play(&made, budget)?)?;
        line.push((Played::new(&at, made, left.clone()), values));
        at = left;
    }
    while line.len() < 2 {
        let (made, is_winning) = match winning(&at)? {
            Some(made) => (made, true),
            None => match at.first_moves(1, budget)?.pop() {
                Some((made, _)) => (made, false),
                None => break,
            },
        };
        let left = needed(at.play(&made, budget)?)?;
        line.push((Played::new(&at, made, left.clone()), values_at(columns, &left, budget)?));
        if is_winning {
            break;
        }
        at = left;
    }
    Ok(line)
}

/// The last of the first moves, since the very first often forbids nothing.
fn last_move(position: &Position, budget: &Budget) -> Found<Move> {
    const LOOKED_AT: usize = 4096;
    Ok(needed(position.first_moves(LOOKED_AT, budget)?.pop())?.0)
}
