//! Divides the positions into cases, in each of which every kind of move has a plain effect.

use std::collections::BTreeSet;

use winward_answer::reasoning::MOST_LISTED;
use winward_answer::reasoning::invariant::{Answer, Case, Effect, Kind, Members};
use winward_core::Outcome;
use winward_lang::Value;
use winward_structure::symbolic::Wide;

use super::answers;
use super::effects::{Moment, Playing};
use super::frame::{Frame, Region};
use super::plays::{Play, kinds};
use crate::miss::{Found, first_of, needed, optional, require};
use crate::samples::counters;

const FEW_CLASSES: usize = 12;
const MANY_CLASSES: usize = 48;
/// The ways to sort the moves into kinds, from the plainest: how many values a choice may have that is not free, and how
/// many kinds there may be.
const SORTINGS: [(usize, usize); 4] = [(10, 10), (0, MOST_LISTED), (4, MOST_LISTED), (MOST_LISTED, MOST_LISTED)];
/// With more numbers than this, none is tested to divide the positions.
const MOST_TESTED: usize = 3;

/// How the positions are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// By the values of the claim's own quantities, which are few.
    FewClasses,
    /// By a plain test. Where the claim takes the remainder of something other than a sum, that is the quantity.
    ByDividends,
    /// By a plain test.
    ByTests,
    /// By the values of the quantities and of each number of the state that has few.
    ManyClasses,
}

impl Style {
    /// From the easiest to read.
    pub(super) const IN_ORDER: [Self; 4] = [Self::FewClasses, Self::ByDividends, Self::ByTests, Self::ManyClasses];

    pub(super) fn has_classes(self) -> bool {
        matches!(self, Self::FewClasses | Self::ManyClasses)
    }
}

/// How an effect is told.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Telling {
    AsClasses,
    /// By terms that are right whatever the outcome, so that the reader checks them by arithmetic alone.
    ByTestsAlone,
    ByOutcomes,
}

/// A part of the positions, before it is divided by outcome.
struct Cell {
    members: Members,
    region: Region,
}

pub(super) fn find(frame: &mut Frame<'_, '_>, style: Style) -> Found<(Vec<Kind>, Vec<Case>)> {
    let ways: Vec<(Vec<Cell>, Telling)> = match style {
        Style::FewClasses => vec![(classes(frame, FEW_CLASSES)?, Telling::AsClasses)],
        Style::ManyClasses => vec![(classes(frame, MANY_CLASSES)?, Telling::AsClasses)],
        Style::ByDividends | Style::ByTests => {
            let tellings = [Telling::ByTestsAlone, Telling::ByOutcomes].into_iter();
            let each = tellings.flat_map(|telling| divisions(frame).into_iter().map(move |tests| (tests, telling)));
            let each: Vec<_> = each.collect();
            each.into_iter().map(|(tests, telling)| Ok((cells(frame, tests)?, telling))).collect::<Found<_>>()?
        }
    };
    let (plays, mut all) = first_of(SORTINGS, |(most_values, most)| {
        let plays = kinds(frame, most_values, most)?;
        let not_won =
            first_of(&ways, |(cells, telling)| cases(frame, cells, &[Outcome::Lose, Outcome::Draw], &plays, *telling))?;
        Ok((plays, not_won))
    })?;
    all.extend(first_of(&ways, |(cells, telling)| cases(frame, cells, &[Outcome::Win], &[], *telling))?);
    Ok((plays.iter().map(|play| kind(frame, play)).collect::<Found<_>>()?, all))
}

fn kind(frame: &mut Frame<'_, '_>, play: &Play) -> Found<Kind> {
    let everywhere = frame.everywhere();
    let playing = needed(Playing::new(frame, play, &everywhere)?)?;
    let mut changes = Vec::new();
    for quantity in &frame.reading.quantities {
        changes.push(optional(needed(quantity.dividend.as_ref()).and_then(|own| playing.change(frame, own)))?);
    }
    Ok(Kind { spelling: play.spelling(&frame.rules), choices: play.demands(&frame.rules), changes })
}

/// A cell for each list of values that the quantities can have.
fn classes(frame: &mut Frame<'_, '_>, most: usize) -> Found<Vec<Cell>> {
    let classes: BTreeSet<Vec<Value>> = frame.rows.iter().map(|row| row.values.clone()).collect();
    require(classes.len() <= most)?;
    let mut cells = Vec::new();
    let (everywhere, mut rest) = (frame.everywhere(), frame.everywhere());
    for class in classes {
        let equations =
            frame.reading.quantities.iter().zip(&class).map(|(own, value)| format!("{} == {value}", own.name));
        let condition = equations.collect::<Vec<_>>().join(" and ");
        let members = Members::Class(class.iter().map(Wide::from).collect());
        cells.push(Cell { members, region: frame.within(&everywhere, &condition)? });
        rest = frame.within(&rest, &format!("not ({condition})"))?;
    }
    require(frame.is_empty(&rest)?)?;
    Ok(cells)
}

/// Lists of tests, in each of which just one holds at any position. The first list is empty, and divides nothing.
fn divisions(frame: &Frame<'_, '_>) -> Vec<Vec<String>> {
    let names: Vec<String> = counters(frame.decider.game()).into_iter().map(|leaf| leaf.name).collect();
    let tested = if names.len() <= MOST_TESTED { &names[..] } else { &[] };
    let mut divisions = vec![Vec::new()];
    if !frame.rules.is_impartial() {
        let first = frame.rules.players.as_ref().map_or("first", |names| &names[0]);
        divisions.push(["==", "!="].map(|relation| format!("mover {relation} {first}")).into());
    }
    if let [a, b] = tested {
        divisions.push(["<", "==", ">"].map(|relation| format!("{a} {relation} {b}")).into());
    }
    for (modulus, name) in [2, 3].into_iter().flat_map(|modulus| tested.iter().map(move |name| (modulus, name))) {
        divisions.push((0..modulus).map(|remainder| format!("{name} % {modulus} == {remainder}")).collect());
    }
    divisions
}

fn cells(frame: &mut Frame<'_, '_>, tests: Vec<String>) -> Found<Vec<Cell>> {
    let everywhere = frame.everywhere();
    if tests.is_empty() {
        return Ok(vec![Cell { members: Members::All, region: everywhere }]);
    }
    let cell = |test: String| Ok(Cell { region: frame.within(&everywhere, &test)?, members: Members::Where(test) });
    tests.into_iter().map(cell).collect()
}

/// The case of each of `outcomes` in each cell that has such positions.
fn cases(
    frame: &mut Frame<'_, '_>,
    cells: &[Cell],
    outcomes: &[Outcome],
    plays: &[Play],
    telling: Telling,
) -> Found<Vec<Case>> {
    let mut cases = Vec::new();
    for (&outcome, cell) in outcomes.iter().flat_map(|outcome| cells.iter().map(move |cell| (outcome, cell))) {
        let region = frame.within(&cell.region, &frame.reading.where_it_is(outcome))?;
        if frame.is_empty(&region)? {
            continue;
        }
        let mut case = Case { members: cell.members.clone(), outcome, moves: Vec::new(), answers: Vec::new() };
        for play in plays {
            case.moves.push(match Playing::new(frame, play, &region)? {
                Some(playing) => {
                    playing.leaves_at_least(frame, outcome.flipped())?;
                    Some(effect(frame, play, &playing, cell, telling)?)
                }
                None => None,
            });
        }
        let chosen = if outcome == Outcome::Lose { Vec::new() } else { answers::find(frame, &region, outcome)? };
        let has_alternatives = chosen.iter().any(|own| !own.is_always_legal);
        for answers::Chosen { play, condition, is_always_legal, region } in chosen {
            let playing = needed(Playing::new(frame, &play, &region)?)?;
            let effect = effect(frame, &play, &playing, cell, telling)?;
            let needs = if has_alternatives { optional(answers::needs(frame, &play, &region))? } else { None };
            let reads_it = play.choices.contains(&frame.reading.quantities[0].name) && frame.reading.modulus.is_none();
            let before = if reads_it { optional(playing.remark(frame, Moment::Before))? } else { None };
            let rule = frame.rules.moves[play.rule].name.clone();
            case.answers.push(Answer {
                rule,
                choices: play.choices,
                condition,
                is_always_legal,
                needs,
                before,
                effect,
            });
        }
        cases.push(case);
    }
    Ok(cases)
}

/// The effect of `playing`, which is `play` in some part of `cell`.
fn effect(
    frame: &mut Frame<'_, '_>,
    play: &Play,
    playing: &Playing<'_>,
    cell: &Cell,
    telling: Telling,
) -> Found<Effect> {
    let terms = match telling {
        Telling::AsClasses => return playing.on_classes(frame),
        Telling::ByTestsAlone => needed(Playing::new(frame, play, &cell.region)?)?.terms(frame, false)?,
        Telling::ByOutcomes => playing.terms(frame, true)?,
    };
    // The bounds of a remainder say nothing.
    let remark = if terms[0].contains('%') { None } else { optional(playing.remark(frame, Moment::After))? };
    Ok(Effect { terms, classes: Vec::new(), remark })
}
