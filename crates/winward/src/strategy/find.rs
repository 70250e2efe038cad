//! Finds the strategy that is easiest to follow.

use std::time::Duration;

use winward_lang::Instance;
use winward_prove::boards::{mirror, pairing};
use winward_structure::boards::Claims;
use winward_verify::Argument;
use winward_verify::boards::Pairing;

use super::{Kind, Strategy, table, verb};
use crate::solve::boards::spanning_trees;
use crate::theorem::large;
use crate::{Answer, Ask, Certificate, Error, Limit, Options, Outcome, Player, Position};

/// How long a formula is looked for before a table is settled for.
const PATIENCE: Duration = Duration::from_secs(3);

fn certified(position: &Position, argument: &impl Argument, strategy: Strategy) -> Strategy {
    Strategy {
        certificate: position.subject.as_ref().map(|subject| Certificate::new((**subject).clone(), argument)),
        ..strategy
    }
}

/// Who can force the better result, and what that is.
fn favourite(position: &Position, answer: &Answer) -> Result<(Player, Outcome), Limit> {
    match answer.outcome.ok_or(answer.limit.unwrap_or(Limit::Horizon))? {
        Outcome::Lose => Ok((position.mover().other(), Outcome::Win)),
        outcome => Ok((position.mover(), outcome)),
    }
}

fn first_move(answer: &Answer) -> Vec<String> {
    answer.chosen.iter().map(|chosen| format!("Begin with {chosen}.")).collect()
}

/// For a game that splits, the Grundy values are the formula.
pub(super) fn by_values(position: &Position, options: &Options) -> Result<Strategy, Error> {
    let answer = position.solve(&Ask::new().grundy(true), options)?;
    let (player, guarantee) = favourite(position, &answer)?;
    let summary =
        format!("Player {} wins by always leaving parts whose Grundy values have the exclusive or 0.", player.number());
    Ok(Strategy { steps: first_move(&answer), ..Strategy::proved(player, guarantee, Kind::Formula, summary) })
}

pub(super) fn find(position: &Position, instance: &Instance, options: &Options) -> Result<Strategy, Error> {
    let (budget, rules, mover) = (&options.budget, instance.rules(), position.mover());
    let answerer = |opening: &Option<String>| if opening.is_some() { mover } else { mover.other() };
    if let Some(mirror) = mirror(instance, budget) {
        return Ok(certified(
            position,
            &mirror,
            Strategy::proved(answerer(&mirror.opening), Outcome::Win, Kind::Mirror, mirror.statement()),
        ));
    }
    let claims = Claims::new(instance, budget);
    let names: std::collections::BTreeMap<usize, String> = claims
        .iter()
        .flat_map(|_| Claims::moves(instance, budget))
        .map(|(chosen, cell)| (cell, rules.spell(&chosen)))
        .collect();
    let spelt = |cells: &[usize]| cells.iter().filter_map(|cell| names.get(cell).cloned()).collect::<Vec<_>>();
    if let Some(trees) = claims.as_ref().map(|claims| spanning_trees(instance, claims, budget)).transpose()?.flatten() {
        let steps = trees.trees.iter().zip(1..).flat_map(|(tree, number)| {
            spelt(tree).chunks(8).map(|links| format!("tree {number}: {}", links.join(" "))).collect::<Vec<_>>()
        });
        return Ok(certified(
            position,
            &trees,
            Strategy {
                steps: steps.collect(),
                ..Strategy::proved(answerer(&trees.opening), Outcome::Win, Kind::Pairing, trees.statement())
            },
        ));
    }
    let answer = position.solve(&Ask::new(), options)?;
    let (player, guarantee) = favourite(position, &answer)?;
    let summary = |how: &str| format!("With this strategy, {} {}: {how}", rules.player_name(player), verb(guarantee));
    if let Some(pairs) = claims
        .and_then(|claims| pairing(&claims, player, budget))
        .filter(|pairs| pairs.wins == (guarantee == Outcome::Win))
    {
        let steps = pairs.pairs.iter().map(|pair| spelt(pair).join(" and ")).collect();
        let strategy = Strategy::proved(
            player,
            guarantee,
            Kind::Pairing,
            summary("answer each move with its partner, and otherwise play anything."),
        );
        return Ok(certified(position, &Pairing { players: vec![pairs] }, Strategy { steps, ..strategy }));
    }
    let theorem =
        (!rules.has_again()).then(|| large::find(instance, false, true, PATIENCE, options)).transpose()?.flatten();
    if let Some((theorem, lose, draw)) =
        theorem.and_then(|theorem| Some((theorem.clone(), theorem.states.lose?, theorem.states.draw?)))
    {
        let otherwise =
            if guarantee == Outcome::Draw { format!(", or failing that where `{draw}`") } else { String::new() };
        let strategy = Strategy::proved(
            player,
            guarantee,
            Kind::Formula,
            summary(&format!("always move to a position where `{lose}`{otherwise}.")),
        );
        let subject = position
            .subject
            .as_ref()
            .map(|subject| winward_verify::Subject { after: Vec::new(), ..(**subject).clone() });
        return Ok(Strategy {
            steps: first_move(&answer),
            certificate: subject.map(|subject| Certificate::new(subject, &theorem)),
            ..strategy
        });
    }
    let table = table::solved(instance, player, guarantee, options)?;
    let steps = table.moves.iter().map(|(at, chosen)| format!("at {at}: {chosen}")).collect();
    Ok(certified(
        position,
        &table,
        Strategy { steps, ..Strategy::proved(player, guarantee, Kind::Table, summary("look each position up.")) },
    ))
}
