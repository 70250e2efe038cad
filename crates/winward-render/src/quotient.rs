//! A misère quotient, for people and for programs.

use comfy_table::CellAlignment;
use serde_json::json;
use winward_answer::quotient::Quotient;
use winward_core::Limit;
use winward_values::misere::MOST_ELEMENTS;

use crate::claim::statement;
use crate::words::{columns, limit_word};

/// The most relations, elements or heaps that the text lists.
const MOST_LISTED: usize = 200;
const HEAPS_IN_A_ROW: usize = 10;

/// `proved` for all heaps, `partial` for those that were asked for, and otherwise `unknown`.
pub fn status(quotient: &Quotient) -> &'static str {
    match (&quotient.argument.repeats, quotient.limit) {
        (Some(_), _) => "proved",
        (None, None) => "partial",
        (None, Some(_)) => "unknown",
    }
}

fn names<'a>(quotient: &'a Quotient, elements: &[u16]) -> Vec<&'a str> {
    elements.iter().map(|&element| &*quotient.presentation.names[usize::from(element)]).collect()
}

fn relations(quotient: &Quotient) -> Vec<String> {
    quotient.presentation.relations.iter().map(|pair| pair.join(" = ")).collect()
}

/// The fields that `winward quotient --json` prints.
pub fn to_json(quotient: &Quotient) -> serde_json::Value {
    let Quotient { argument, presentation, limit } = quotient;
    json!({
        "status": status(quotient),
        "order": argument.order,
        "generators": presentation.generators.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "relations": relations(quotient),
        "lost": names(quotient, &argument.lost),
        "heaps": names(quotient, &argument.heaps),
        "period": argument.repeats.as_ref().map(|own| own.period),
        "preperiod": argument.repeats.as_ref().map(|own| own.preperiod),
        "limit": limit.map(limit_word),
    })
}

fn abridged(items: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = items.iter().take(MOST_LISTED).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        _ if items.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{}, and {more} more, which --json lists", shown.join(", ")),
    }
}

/// The claim, the presentation and a table of the heaps.
pub fn to_text(quotient: &Quotient) -> String {
    let Quotient { argument, presentation, limit } = quotient;
    let proved = if argument.repeats.is_some() { "Proved. " } else { "" };
    let mut lines = vec![format!("{proved}{}", statement(argument.claim()))];
    lines.extend(limit.map(|limit| match limit {
        Limit::Size => {
            format!("For the next heap, none was found within {MOST_ELEMENTS} elements. It may be infinite.")
        }
        _ => "What holds for larger heaps is unknown. `--to N` asks for the heaps up to N alone.".to_owned(),
    }));
    let generators: Vec<String> =
        presentation.generators.iter().map(|(name, heap)| format!("{name} (heap {heap})")).collect();
    lines.push(format!("Generators: {}.", abridged(&generators)));
    lines.push(format!("Relations: {}.", abridged(&relations(quotient))));
    lines.push(format!(
        "A sum is lost if the product of its heaps' elements is one of: {}.",
        abridged(&names(quotient, &argument.lost))
    ));

    let needed = argument.repeats.as_ref().map_or(argument.heaps.len(), |own| (own.preperiod + own.period) as usize);
    let heaps = names(quotient, &argument.heaps[..needed.min(MOST_LISTED)]);
    let heading =
        ["heap".to_owned()].into_iter().chain((0..HEAPS_IN_A_ROW.min(heaps.len())).map(|last| format!("+{last}")));
    let row = |(index, names): (usize, &[&str])| {
        [(index * HEAPS_IN_A_ROW).to_string()].into_iter().chain(names.iter().map(|&name| name.to_owned())).collect()
    };
    let rows = [heading.collect()].into_iter().chain(heaps.chunks(HEAPS_IN_A_ROW).enumerate().map(row));
    lines.push(format!("\n{}", columns(rows, CellAlignment::Left)));
    lines.extend((needed > MOST_LISTED).then(|| "--json lists the other heaps.".to_owned()));
    lines.join("\n")
}
