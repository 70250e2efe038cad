//! Counts a table's outcomes over ranges of any size, from a theorem.

use num_traits::ToPrimitive;
use winward_lang::tree::{Global, Type};
use winward_lang::{Instance, Template};
use winward_prove::Applied;
use winward_structure::symbolic::Family;

use super::large;
use crate::impartial::unless_stopped;
use crate::{Error, Options, Setup, Table};

/// A table with fewer starts than this is simply solved.
const MANY: u64 = 200_000;

fn bounds(template: &Template) -> Vec<(i64, i64)> {
    match template {
        Template::Fixed(value) => value.leaves().into_iter().map(|number| (number, number)).collect(),
        Template::Range(first, last) => vec![(*first, *last)],
        Template::List(entries) => entries.iter().flat_map(bounds).collect(),
    }
}

/// Fills in the counts of a summary in which only start values vary, if there are many and a theorem is found.
pub(crate) fn count_by_theorem(table: &mut Table, setup: &Setup, options: &Options) -> Result<bool, Error> {
    let starts = &table.starts;
    let rules = &table.starts.rules.0;
    let budget = &options.budget;
    let varies_a_param = starts.varied().any(|name| matches!(rules.settable(name), Ok(Global::Constant(_))));
    if !table.selection.summary
        || table.ask.grundy
        || varies_a_param
        || !setup.after.is_empty()
        || starts.len().is_some_and(|len| len < MANY)
    {
        return Ok(false);
    }
    let instance = Instance::unvalidated(rules.clone(), &starts.settings(0), setup.misere, budget)?;
    let template = |name: &str| starts.templates.iter().find(|(own, _)| own == name).map(|(_, template)| template);
    let free: Vec<bool> = rules.states.iter().map(|state| template(&state.name).is_some()).collect();
    let ranges: Vec<_> = rules.states.iter().filter_map(|state| template(&state.name)).flat_map(bounds).collect();
    let condition =
        table.selection.condition.as_ref().map(|text| rules.formula("--where", text, Type::BOOLEAN)).transpose()?;
    let time = if starts.len().is_some_and(|len| len < 100 * MANY) { large::BRIEFLY / 5 } else { super::PATIENCE };
    let Some(theorem) = large::find(&instance, false, false, time, options)? else { return Ok(false) };
    let family = Family { set: free.clone(), free, movers: vec![setup.turn] };
    let counts = Applied::new(&instance, &theorem, budget)
        .and_then(|mut applied| applied.counts(&family, setup.turn, &ranges, condition.as_ref()));
    let Some([lose, draw, win]) = unless_stopped(counts)? else { return Ok(false) };
    [table.counts.win, table.counts.lose, table.counts.draw] =
        [&win, &lose, &draw].map(|count| count.to_u64().unwrap_or(u64::MAX));
    (table.exact_counts, table.engine) = (Some([win, lose, draw]), Some("theorem"));
    Ok(true)
}
