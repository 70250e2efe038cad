//! A proof by cases, from a formula for the lost positions.
//!
//! A formula is right if every move from a position that it calls lost leads to one that it calls won, if each that it
//! calls won has a move to a lost one, if it agrees with the endings, and if play ends. A reader can check the first two once
//! told what each kind of move does to the numbers that the formula reads, its *quantities*. So that is what is sought.
//!
//! `reading` takes the quantities from the formula, in each of a few ways. `frame` gives them names, on the samples and in
//! the decider alike. `cases` divides the positions: into classes where the quantities have few values, and otherwise by
//! a plain test. For each case, `plays` has the kinds of move, `effects` what they do, and `answers` the winning ones.
//!
//! Every term and condition is found as text and checked as that text, so what is printed is what was proved.

mod answers;
mod cases;
mod effects;
mod frame;
mod plays;
mod reading;

use winward_answer::reasoning::Example;
use winward_answer::reasoning::invariant::{Case, Here, Invariant, Members, Range, spelling};
use winward_answer::{Move, Part, Position};
use winward_automata::Numeration;
use winward_automata::logic::{Formula as Truth, Precision};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::Instance;
use winward_lang::tree::Type;
use winward_structure::symbolic::{Sym, Wide, WidePosition};
use winward_verify::claim::Values;
use winward_verify::theorem::{LabelFormulas, ReplyRule, Side};

use self::cases::Style;
use self::frame::Frame;
use self::reading::{Bound, Reading};
use crate::decider::{Decider, parsed};
use crate::miss::{Found, first_of, needed, optional, require};
use crate::ranking;
use crate::samples::{Sample, Samples};

/// More endings than this are not listed.
const MOST_ENDINGS: usize = 4;
/// With more, the cases only give a name to each quantity after each move, which shows nothing.
const MOST_HELPERS: usize = 2;

/// What the prover found.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// The game, in which each param that varies is a state variable.
    pub game: &'a Instance,
    /// What was proved.
    pub claim: &'a Values,
    /// The winning move, if it was found.
    pub reply: &'a [ReplyRule],
    /// How automata can read the claim.
    pub numeration: Numeration,
    /// How closely they must bound what they cannot express.
    pub precision: Precision,
}

/// A proof of what is `known`, if one is found, and its use at `position`.
pub fn by_invariant(known: Known<'_>, position: &Position, budget: &Budget) -> Result<Option<Invariant>, Limit> {
    optional(find(known, position, budget))
}

fn find(known: Known<'_>, position: &Position, budget: &Budget) -> Found<Invariant> {
    let Known { game, claim, .. } = known;
    require(!game.rules().has_again())?;
    let (lose, draw) = (needed(claim.lose.clone())?, needed(claim.draw.clone())?);
    let decider = &mut Decider::new(game, known.numeration, known.precision, budget)?;
    // This lets the decider follow a remainder by a param from one position to the next.
    decider.checker.labels_by_formulas(&LabelFormulas::Outcomes { lose, draw }.parsed(game, budget)?)?;
    let samples = &Samples::new(game, budget)?;
    let ranking = ranking::simplest(decider, samples)?;

    let bounds = reading::bounds(known, samples, budget)?;
    let ways = bounds.iter().flat_map(|bound| Style::IN_ORDER.map(|style| (bound, style)));
    first_of(ways, |(bound, style)| {
        let reading = Reading::new(known, samples, bound, style, budget)?;
        let frame = &mut Frame::new(decider, known, &reading, samples)?;
        let (kinds, cases) = cases::find(frame, style)?;
        let endings = endings(frame, samples)?;
        let range = range(frame, bound, samples)?;
        let here = optional(here(frame, &cases, position))?;
        let helpers = reading.helpers_in(&cases);
        require(helpers.len() <= MOST_HELPERS)?;
        let guards = plays::unstated_guards(game.rules(), &kinds, &cases);
        let Reading { quantities, named: [lose, _], .. } = reading.clone();
        let (game, claim, ranking) = (game.clone(), claim.clone(), ranking.clone());
        Ok(Invariant { game, claim, range, quantities, helpers, lose, kinds, guards, cases, endings, ranking, here })
    })
}

/// Where the position of `side` is one of `listed`.
fn is_among(decider: &mut Decider<'_>, side: &Side, listed: &[&Sample]) -> Found<Truth> {
    let is_impartial = decider.game().rules().is_impartial();
    let general = Sym::List(side.place.state.clone().into());
    let mut cases = Vec::new();
    for sample in listed.iter().filter(|sample| is_impartial || sample.position.mover == side.place.mover) {
        let state: Vec<Sym> = sample.position.state.iter().map(Sym::of).collect::<Result<_, _>>()?;
        cases.push(general.equals(&Sym::List(state.into()), decider.logic()));
    }
    Ok(decider.logic().any(cases))
}

/// `sample` with the outcome that the claim gives it, once its ending or its moves bear that out.
fn worked_out(frame: &Frame<'_, '_>, sample: &Sample) -> Found<Example> {
    let game = frame.decider.game();
    let mut best: Option<(Outcome, &winward_lang::Move)> = None;
    require(sample.has_all_moves())?;
    for next in &sample.moves {
        let outcome = frame.claimed(&next.position)?.flipped();
        best = best.filter(|best| best.0 >= outcome).or(Some((outcome, &next.chosen)));
    }
    let outcome = frame.claimed(&sample.position)?;
    require(Some(outcome) == sample.ending.or(best.map(|best| best.0)))?;
    let best_move = best.filter(|_| outcome != Outcome::Lose).map(|(_, chosen)| Move::plain(game, chosen.clone()));
    Ok(Example { position: Part::from(game.with_start(sample.position.clone())).into(), outcome, best_move })
}

/// Checks that the claim agrees with every ending, and lists them if they are few.
fn endings(frame: &mut Frame<'_, '_>, samples: &Samples) -> Found<Option<Vec<Example>>> {
    let over: Vec<&Sample> = samples.all.iter().filter(|sample| sample.ending.is_some()).collect();
    let mut are_listed = over.len() <= MOST_ENDINGS;
    for side in frame.decider.sides() {
        for (outcome, has_ended) in Outcome::ALL.into_iter().zip(side.expansion.ended) {
            let is_claimed = frame.is_claimed(&side.place, outcome, side.valid)?;
            frame.decider.rule_out(&[side.valid, has_ended, !is_claimed])?;
        }
        if are_listed {
            let is_listed = is_among(frame.decider, &side, &over)?;
            are_listed = frame.decider.never(&[side.valid, !side.expansion.live, !is_listed])?;
        }
    }
    are_listed.then(|| over.iter().map(|sample| worked_out(frame, sample)).collect()).transpose()
}

/// Accounts for the positions that the cases are not about.
fn range(frame: &mut Frame<'_, '_>, bound: &Bound, samples: &Samples) -> Found<Range> {
    let Some(text) = bound.condition() else { return Ok(Range::Whole) };
    let condition = parsed(frame.decider.game().rules(), &text, Type::BOOLEAN)?;
    let is_early = matches!(bound, Bound::Below(..));
    let listed: Vec<&Sample> = samples.all.iter().filter(|own| !is_early && !bound.admits(&own.position)).collect();
    for side in frame.decider.sides() {
        let is_inside = frame.decider.truth(&condition, &side.place, side.valid)?;
        let is_excused = if is_early { !side.expansion.live } else { is_among(frame.decider, &side, &listed)? };
        frame.decider.rule_out(&[side.valid, !is_inside, !is_excused])?;
    }
    let small = listed.into_iter().map(|sample| worked_out(frame, sample)).collect::<Found<_>>()?;
    Ok(if is_early { Range::Early(text) } else { Range::Large(text, small) })
}

/// `position` as one of the game in which params vary.
fn recast(game: &Instance, position: &Position) -> Found<WidePosition> {
    Ok(needed(position.single())?.widened().recast(position.rules(), game))
}

/// What the cases say of `position`, whose numbers may have any length.
fn here(frame: &Frame<'_, '_>, cases: &[Case], position: &Position) -> Found<Here> {
    let (game, budget) = (frame.decider.game(), &frame.decider.budget);
    let at = frame.named_wide(&recast(game, position)?)?;
    let holds =
        |text: &str| Ok::<_, crate::miss::Miss>(frame.wide_value(text, Type::BOOLEAN, &at)? == Wide::Bool(true));
    require(holds(&frame.reading.range)? && position.ending(budget)?.is_none())?;
    let values = frame.wide_values(&at)?;
    let case = first_of(cases, |case| {
        let is_member = match &case.members {
            Members::Class(class) => *class == values,
            Members::Where(condition) => holds(condition)?,
            Members::All => true,
        };
        require(is_member && holds(&frame.reading.where_it_is(case.outcome))?).map(|()| case)
    })?;
    let answer = optional(first_of(&case.answers, |answer| {
        require(answer.condition.as_deref().map_or(Ok(true), holds)?)?;
        let rule = needed(game.rules().moves.iter().find(|rule| rule.name == answer.rule))?;
        let choices = answer.choices.iter().zip(&rule.choices);
        let choices =
            choices.map(|(term, choice)| Ok(frame.wide_value(term, rule.locals[choice.slot].ty, &at)?.to_string()));
        let made = position.read_move(&spelling(&answer.rule, &choices.collect::<Found<Vec<_>>>()?), budget)?;
        let left = needed(position.play(&made, budget)?)?;
        Ok((made, frame.wide_values(&frame.named_wide(&recast(game, &left)?)?)?))
    }))?;
    require(answer.is_some() || case.outcome == Outcome::Lose)?;
    Ok(Here { values, answer })
}
