//! Finds the strategy that is easiest to follow. Each has passed the checker.

use std::time::Duration;

use rustc_hash::FxHashMap;
use winward_core::Budget;
use winward_lang::Instance;
use winward_prove::boards;
use winward_structure::boards::Claims;
use winward_structure::symbolic::{Place, Sym};
use winward_verify::boards::Pairing;

use super::{Kind, Strategy, table, verb};
use crate::certificate::checked;
use crate::theorem::large;
use crate::{Answer, Ask, Certificate, Error, Limit, Options, Outcome, Player, Position};

/// How long a formula is looked for before a table is settled for.
const PATIENCE: Duration = Duration::from_secs(3);
/// The links of a tree that one step lists.
const LINKS_IN_A_STEP: usize = 8;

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

fn summary(instance: &Instance, player: Player, guarantee: Outcome, how: &str) -> String {
    format!("With this strategy, {} {}: {how}", instance.rules().player_name(player), verb(guarantee))
}

/// Whoever answers is the player to move just if there is an opening.
fn answerer(position: &Position, opening: &Option<String>) -> Player {
    if opening.is_some() { position.mover() } else { position.mover().other() }
}

/// For a game that splits, the Grundy values are the formula.
pub(super) fn by_values(position: &Position, options: &Options) -> Result<Strategy, Error> {
    let answer = position.solve(&Ask::new().grundy(true), options)?;
    let (player, guarantee) = favourite(position, &answer)?;
    let summary =
        format!("Player {} wins by always leaving parts whose Grundy values have the exclusive or 0.", player.number());
    Ok(Strategy {
        steps: first_move(&answer),
        assumes: answer.assumes,
        ..Strategy::proved(player, guarantee, Kind::Formula, summary)
    })
}

pub(super) fn find(position: &Position, instance: &Instance, options: &Options) -> Result<Strategy, Error> {
    let budget = &options.budget;
    if let Some(strategy) = by_mirror(position, instance, budget)? {
        return Ok(strategy);
    }
    let claims = Claims::new(instance, budget)?;
    if let Some(strategy) =
        claims.as_ref().map(|claims| by_trees(position, instance, claims, budget)).transpose()?.flatten()
    {
        return Ok(strategy);
    }

    let answer = position.solve(&Ask::new(), options)?;
    let (player, guarantee) = favourite(position, &answer)?;
    let paired =
        claims.map(|claims| by_pairing(position, instance, &claims, player, guarantee, budget)).transpose()?.flatten();
    let strategy = match paired {
        Some(strategy) => strategy,
        None if let Some(strategy) = by_formula(position, instance, options)? => return Ok(strategy),
        None => match by_table(position, instance, player, guarantee, options) {
            // The table was made with a hint that samples did not show to be false. The checker knows no hint.
            Err(Error::Input(_) | Error::Limit(Limit::Horizon))
                if options.packing.symmetry && !instance.rules().symmetries.is_empty() =>
            {
                return find(position, instance, &options.clone().symmetry(false));
            }
            other => other?,
        },
    };
    // A checked win settles who wins. That nobody can do better than a checked draw is what the search found.
    Ok(Strategy { assumes: if guarantee == Outcome::Draw { answer.assumes } else { Vec::new() }, ..strategy })
}

fn by_mirror(position: &Position, instance: &Instance, budget: &Budget) -> Result<Option<Strategy>, Error> {
    let turned = boards::mirror_by_turning(instance, budget)?;
    let Some(mirror) = turned.map_or_else(|| boards::mirror_by_pairing(instance, budget), |mirror| Ok(Some(mirror)))?
    else {
        return Ok(None);
    };
    let mirror = checked(mirror, instance, budget)?;
    let strategy = Strategy::proved(
        answerer(position, &mirror.opening),
        Outcome::Win,
        Kind::Mirror,
        winward_render::claim::statement(mirror.claim()),
    );
    Ok(Some(Strategy { certificate: position.certificate(&mirror), ..strategy }))
}

/// Spells the moves by which `player` claims some cells.
fn speller(
    instance: &Instance,
    claims: &Claims,
    player: Player,
    budget: &Budget,
) -> Result<impl Fn(&[usize]) -> Vec<String>, Error> {
    let moves = claims.moves(instance, player, budget)?.into_iter().rev();
    let names = FxHashMap::from_iter(moves.map(|(chosen, cell)| (cell, instance.rules().spell(&chosen))));
    Ok(move |cells: &[usize]| cells.iter().filter_map(|cell| names.get(cell).cloned()).collect())
}

fn by_trees(
    position: &Position,
    instance: &Instance,
    claims: &Claims,
    budget: &Budget,
) -> Result<Option<Strategy>, Error> {
    let Some(trees) = boards::trees(instance, claims, budget)? else { return Ok(None) };
    let trees = checked(trees, instance, budget)?;
    let player = answerer(position, &trees.opening);
    let spell = speller(instance, claims, player, budget)?;
    let noun = if trees.cuts { "forest" } else { "tree" };
    let mut steps = Vec::new();
    for (tree, number) in trees.trees.iter().zip(1..) {
        steps.extend(spell(tree).chunks(LINKS_IN_A_STEP).map(|links| format!("{noun} {number}: {}", links.join(" "))));
    }
    let strategy =
        Strategy::proved(player, Outcome::Win, Kind::Pairing, winward_render::claim::statement(trees.claim()));
    Ok(Some(Strategy { steps, certificate: position.certificate(&trees), ..strategy }))
}

fn by_pairing(
    position: &Position,
    instance: &Instance,
    claims: &Claims,
    player: Player,
    guarantee: Outcome,
    budget: &Budget,
) -> Result<Option<Strategy>, Error> {
    let Some(pairs) = boards::pairing(claims, player, budget).filter(|pairs| pairs.wins == (guarantee == Outcome::Win))
    else {
        return Ok(None);
    };
    let spell = speller(instance, claims, player, budget)?;
    let steps = pairs.pairs.iter().map(|pair| spell(pair).join(" and ")).collect();
    let pairing = checked(Pairing { players: vec![pairs] }, instance, budget)?;
    let summary =
        summary(instance, player, guarantee, "answer each move with its partner, and otherwise play anything.");
    Ok(Some(Strategy {
        steps,
        certificate: position.certificate(&pairing),
        ..Strategy::proved(player, guarantee, Kind::Pairing, summary)
    }))
}

/// Who wins, and the first move, are read from the theorem, so they rest on no hint.
fn by_formula(position: &Position, instance: &Instance, options: &Options) -> Result<Option<Strategy>, Error> {
    let theorem =
        (!instance.rules().has_again()).then(|| large::find(instance, false, true, PATIENCE, options)).transpose()?;
    let Some(theorem) = theorem.flatten() else { return Ok(None) };
    let (Some(lose), Some(draw)) = (&theorem.states.lose, &theorem.states.draw) else { return Ok(None) };
    let Ok(state) = instance.start().state.iter().map(Sym::of).collect() else { return Ok(None) };
    let Some(answer) =
        large::read(instance, &theorem, &Place { state, mover: position.mover() }, &Ask::new(), options)?
    else {
        return Ok(None);
    };
    let (player, guarantee) = favourite(position, &answer)?;
    let otherwise =
        if guarantee == Outcome::Draw { format!(", or failing that where `{draw}`") } else { String::new() };
    let summary =
        summary(instance, player, guarantee, &format!("always move to a position where `{lose}`{otherwise}."));
    let subject =
        position.subject.as_ref().map(|subject| winward_verify::Subject { after: Vec::new(), ..(**subject).clone() });
    Ok(Some(Strategy {
        steps: first_move(&answer),
        certificate: subject.map(|subject| Certificate::new(subject, &theorem)),
        ..Strategy::proved(player, guarantee, Kind::Formula, summary)
    }))
}

fn by_table(
    position: &Position,
    instance: &Instance,
    player: Player,
    guarantee: Outcome,
    options: &Options,
) -> Result<Strategy, Error> {
    let table = checked(table::solved(instance, player, guarantee, options)?, instance, &options.budget)?;
    Ok(Strategy {
        steps: table.moves.iter().map(|(at, chosen)| format!("at {at}: {chosen}")).collect(),
        certificate: position.certificate(&table),
        ..Strategy::proved(
            player,
            guarantee,
            Kind::Table,
            summary(instance, player, guarantee, "look each position up."),
        )
    })
}
