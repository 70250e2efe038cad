//! A formula for a game with phases, from one for the phase that it starts in.
//!
//! A position of another phase is lost if no move leads to a position of that phase which the mover would want. That can be
//! said in the rules' own words.

use winward_lang::Value;
use winward_lang::tree::StatementKind;
use winward_structure::symbolic::Family;

use crate::formula::substitution::after_some_move;
use crate::ranking::first_moves;
use crate::samples::{Oracle, Sample};

/// Where the mover loses, given that within `phase` she does where `lose` holds. `samples` are of all phases.
pub(crate) fn over_all_phases(oracle: &Oracle<'_>, phase: &Family, lose: &str, samples: &[Sample]) -> Option<String> {
    let (rules, start) = (oracle.instance.rules(), &oracle.instance.start().state);
    let is_a_marker = |&state: &usize| {
        !phase.free[state] && rules.states[state].ty.depth == 0 && oracle.instance.domains()[state].greatest().is_some()
    };
    let markers: Vec<usize> = (0..start.len()).filter(is_a_marker).collect();
    let marks = markers.iter().map(|&state| match (&rules.states[state].name, &start[state]) {
        (name, Value::Bool(true)) => name.clone(),
        (name, Value::Bool(false)) => format!("not {name}"),
        (name, value) => format!("{name} == {value}"),
    });
    let is_in_phase = marks.collect::<Vec<_>>().join(" and ");

    let mut is_played = vec![false; rules.moves.len()];
    for sample in
        samples.iter().filter(|sample| markers.iter().any(|&state| sample.position.state[state] != start[state]))
    {
        first_moves(oracle, &sample.position).ok()?.iter().for_each(|next| is_played[next.chosen.rule] = true);
    }
    let winning = rules.moves.iter().zip(is_played).filter(|own| own.1).map(|(rule, _)| {
        let moves_again = rule.body.iter().any(|step| matches!(step.kind, StatementKind::Again));
        after_some_move(rules, rule, &if moves_again { format!("not ({lose})") } else { lose.to_owned() })
    });
    let winning: Vec<String> = winning.map(|own| Some(format!("not {}", own?))).collect::<Option<_>>()?;
    let lose = if lose.contains(" else ") { format!("({lose})") } else { lose.to_owned() };
    (!winning.is_empty()).then(|| format!("{lose} if {is_in_phase} else {}", winning.join(" and ")))
}
