//! The moves that keep an outcome throughout a region: a few, in order, of which the first that applies is played.
//!
//! They are chosen greedily on the samples, from single moves, the rules of the proved winning move, and moves with a fitted
//! choice.

use std::collections::{BTreeMap, BTreeSet};

use winward_core::Outcome;
use winward_lang::{Move, Value};

use super::frame::{Frame, Region};
use super::plays::Play;
use crate::linear::fit;
use crate::miss::{Found, first_of, needed, optional, require};
use crate::samples::{counters, leaves, numbers};

const MOST_ANSWERS: usize = 4;
const MOST_SINGLE_MOVES: usize = 48;

/// A move that keeps the outcome wherever it is reached.
pub(super) struct Chosen {
    pub(super) play: Play,
    pub(super) condition: Option<String>,
    pub(super) is_always_legal: bool,
    /// It holds all positions at which the move is reached.
    pub(super) region: Region,
}

fn candidates(frame: &Frame<'_, '_>, region: &Region, outcome: Outcome) -> Found<Vec<(Play, Option<String>)>> {
    let mut single: BTreeSet<&Move> = BTreeSet::new();
    for next in region.rows.iter().flat_map(|&row| &frame.rows[row].sample.moves) {
        if single.len() < MOST_SINGLE_MOVES && frame.claimed(&next.position)? == outcome.flipped() {
            single.insert(&next.chosen);
        }
    }
    let mut plays: Vec<Play> = single.into_iter().map(|chosen| Play::of_move(frame, chosen)).collect::<Found<_>>()?;
    let mut conditional = Vec::new();
    for own in &frame.reading.reply {
        let rule = needed(frame.rules.moves.iter().position(|rule| rule.name == own.play))?;
        let play = Play::new(frame, rule, own.choices.iter().cloned().map(Some).collect())?;
        conditional.extend(own.condition.clone().map(|condition| (play.clone(), Some(condition))));
        plays.push(play);
    }
    // The prover finds no move for a theorem about finitely many positions, nor for a draw.
    for (rule, terms) in fitted(frame, region, outcome)? {
        plays.push(Play::new(frame, rule, terms.into_iter().map(Some).collect())?);
    }
    Ok(plays.into_iter().map(|play| (play, None)).chain(conditional).collect())
}

/// Moves whose last choice is a short sum, which fits wherever just one value of it keeps `outcome`. Each is a rule with a
/// term for each choice.
fn fitted(frame: &Frame<'_, '_>, region: &Region, outcome: Outcome) -> Found<Vec<(usize, Vec<String>)>> {
    let mut last_choices: BTreeMap<(usize, &[Value]), BTreeMap<usize, Vec<i64>>> = BTreeMap::new();
    for (row, next) in
        region.rows.iter().flat_map(|&row| frame.rows[row].sample.moves.iter().map(move |next| (row, next)))
    {
        if let [earlier @ .., Value::Int(last)] = &next.chosen.choices[..]
            && frame.claimed(&next.position)? == outcome.flipped()
        {
            last_choices.entry((next.chosen.rule, earlier)).or_default().entry(row).or_default().push(*last);
        }
    }
    let leaves: Vec<_> = leaves(frame.decider.game()).into_iter().filter(|leaf| !leaf.is_boolean).collect();
    let fit_last = |((rule, earlier), by_row): ((usize, &[Value]), BTreeMap<usize, Vec<i64>>)| {
        let (rows, target): (Vec<_>, Vec<i64>) =
            by_row.into_iter().filter(|(_, all)| all.len() == 1).map(|(row, all)| (&frame.rows[row], all[0])).unzip();
        let quantities = frame.reading.quantities.iter().enumerate().filter_map(|(index, quantity)| {
            Some((quantity.name.clone(), rows.iter().map(|row| row.values[index].as_int()).collect::<Option<_>>()?))
        });
        let state = leaves
            .iter()
            .map(|leaf| (leaf.name.clone(), rows.iter().map(|row| numbers(&row.named)[leaf.place]).collect()));
        let last = fit(&quantities.chain(state).collect::<Vec<_>>(), &target, None)?;
        Some((rule, earlier.iter().map(Value::to_string).chain([last]).collect()))
    };
    Ok(last_choices.into_iter().take(MOST_SINGLE_MOVES).filter_map(fit_last).collect())
}

/// The rows of `region` at which a candidate applies, unless it fails to keep `outcome` at one of them.
fn settled_by(
    frame: &Frame<'_, '_>,
    (play, condition): &(Play, Option<String>),
    region: &Region,
    outcome: Outcome,
) -> Found<Vec<usize>> {
    let condition = frame.condition(condition.as_deref().unwrap_or("true"))?;
    let mut rows = Vec::new();
    for trial in play.trials(frame, region)? {
        if frame.interpreter.evaluate(&condition, &trial.named)? == Value::Bool(true) {
            require(frame.claimed(&trial.after)? == outcome.flipped())?;
            rows.push(trial.row);
        }
    }
    Ok(rows)
}

/// Moves such that, at each position of `region`, the first that applies keeps `outcome`.
pub(super) fn find(frame: &mut Frame<'_, '_>, region: &Region, outcome: Outcome) -> Found<Vec<Chosen>> {
    let candidates = candidates(frame, region, outcome)?;
    let mut chosen = Vec::new();
    // Where no move so far applies; and a region that holds that, and that conditions alone describe.
    let (mut open, mut described) = (region.clone(), region.clone());
    while !open.rows.is_empty() {
        require(chosen.len() < MOST_ANSWERS)?;
        let mut best: Option<(Vec<usize>, &(Play, Option<String>))> = None;
        for candidate in &candidates {
            let settled = optional(settled_by(frame, candidate, &open, outcome))?.unwrap_or_default();
            if settled.len() > best.as_ref().map_or(0, |best| best.0.len()) {
                best = Some((settled, candidate));
            }
        }
        let (settled, (play, condition)) = needed(best)?;
        let text = condition.as_deref().unwrap_or("true");
        let reached = frame.within(&open, text)?;
        let mut is_always_legal = true;
        for ((general, is_reached), is_open) in frame.generals_in(&reached).into_iter().zip(&mut open.truths) {
            let ways = play.ways(frame, &general, is_reached)?;
            for way in &ways {
                let keeps_it = frame.has_outcome(&way.after, outcome.flipped(), way.is_played)?;
                frame.decider.rule_out(&[way.is_played, !keeps_it])?;
            }
            let is_legal = frame.decider.logic().any(ways.iter().map(|way| way.is_possible));
            is_always_legal &= frame.decider.never(&[is_reached, !is_legal])?;
            let applies = frame.decider.all(&[is_reached, is_legal]);
            *is_open = frame.decider.all(&[*is_open, !applies]);
        }
        open.rows.retain(|row| settled.binary_search(row).is_err());
        let region = frame.within(&described, text)?;
        chosen.push(Chosen { play: play.clone(), condition: condition.clone(), is_always_legal, region });
        if is_always_legal {
            described = frame.within(&described, &format!("not ({text})"))?;
        }
    }
    require(frame.is_empty(&open)?)?;
    Ok(chosen)
}

/// Just where in `region` the play is legal, if that is wherever some numbers are large enough, or a plain comparison.
pub(super) fn needs(frame: &mut Frame<'_, '_>, play: &Play, region: &Region) -> Found<String> {
    let everywhere = frame.everywhere();
    let legal: Vec<Vec<i64>> = play.trials(frame, &everywhere)?.iter().map(|trial| numbers(&trial.named)).collect();
    let game = frame.decider.game();
    let demands = counters(game).into_iter().filter_map(|leaf| {
        let least = legal.iter().map(|numbers| numbers[leaf.place]).min()?;
        (Some(least) != game.domains()[leaf.state].least()).then(|| format!("{} >= {least}", leaf.name))
    });
    let mut candidates = vec![demands.collect::<Vec<_>>().join(" and ")];
    let within = play.trials(frame, region)?;
    for (index, quantity) in frame.reading.quantities.iter().enumerate() {
        let values = || within.iter().filter_map(|trial| frame.rows[trial.row].values[index].as_int());
        candidates.extend(values().max().map(|most| format!("{} <= {most}", quantity.name)));
        candidates.extend(values().min().map(|least| format!("{} >= {least}", quantity.name)));
        let others = frame.reading.quantities.iter().filter(|other| other.name != quantity.name);
        candidates.extend(others.map(|other| format!("{} > {}", quantity.name, other.name)));
    }
    first_of(candidates, |text| {
        let condition = frame.condition(&text)?;
        for (general, given) in frame.generals_in(region) {
            let ways = play.ways(frame, &general, given)?;
            let is_met = frame.decider.truth(&condition, &general.named, given)?;
            let is_legal = frame.decider.logic().any(ways.iter().map(|way| way.is_possible));
            frame.decider.rule_out(&[given, is_met, !is_legal])?;
            frame.decider.rule_out(&[given, !is_met, is_legal])?;
        }
        Ok(text)
    })
}
