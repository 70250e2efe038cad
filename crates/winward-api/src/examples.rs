//! What to put in the page's forms, in the game's own names. A claim here shows the form only, and is seldom true.

use serde_json::{Value as Json, json};
use winward::{Error, Options, Settable, Setup, Value};

use crate::Request;

/// The ranges for one number, for each of several, and for a param, which is often the side of a board.
const ALONE: i64 = 30;
const AMONG_OTHERS: i64 = 10;
const FOR_A_PARAM: i64 = 4;

pub(crate) fn examples(request: &Request, options: &Options) -> Result<Json, Error> {
    let setup = request.start(options)?;
    let state = setup.position(options)?.values().swap_remove(0);
    let settables = setup.rules().settables();
    let is_a_number = |settable: &&Settable| settable.is_param && settable.default.parse::<i64>().is_ok();
    let params: Vec<&Settable> = settables.iter().filter(is_a_number).collect();
    let numbers: Vec<(&str, i64)> = state.iter().filter_map(|(name, value)| Some((&**name, value.as_int()?))).collect();
    let is_flat =
        |value: &Value| value.as_list().and_then(|list| list.get(0)).is_some_and(|first| first.as_int().is_some());
    let list = state.iter().find(|(_, value)| is_flat(value));

    let claim = match (list, &numbers[..]) {
        (Some((name, _)), _) => Some(format!("sum({name}) % 2 == 0")),
        (None, [(first, _), (second, _), ..]) => Some(format!("{first} == {second}")),
        (None, [(only, _)]) => Some(format!("{only} % 3 == 0")),
        (None, []) => params.first().map(|param| format!("{} % 2 == 0", param.name)),
    };
    let free = params.iter().map(|param| &*param.name).chain(numbers.iter().map(|(name, _)| *name));
    Ok(json!({
        "claim": claim,
        "free": free.chain(list.map(|(name, _)| &**name)).take(2).collect::<Vec<_>>().join(", "),
        "where": params.first().map(|param| format!("{} >= 1", param.name)),
        "ranges": ranges(&setup, &settables, list, options),
    }))
}

/// Pairs of a name and a range: for the start's own numbers if it has some, or else for a short list, or else for params.
fn ranges(
    setup: &Setup,
    settables: &[Settable],
    list: Option<&(String, Value)>,
    options: &Options,
) -> Vec<[String; 2]> {
    let written_as_numbers = |is_param: bool| -> Vec<(&str, i64)> {
        let own = settables.iter().filter(|settable| settable.is_param == is_param);
        own.filter_map(|settable| Some((&*settable.name, settable.default.parse().ok()?))).take(2).collect()
    };
    let valid_range = |name: &str, numbers: &mut dyn Iterator<Item = i64>| {
        let valid: Vec<i64> =
            numbers.filter(|number| setup.clone().set(name, number).position(options).is_ok()).collect();
        Some([name.to_owned(), format!("{} to {}", valid.first()?, valid.last()?)])
    };
    let (numbers, params) = (written_as_numbers(false), written_as_numbers(true));
    match list.map(|(name, value)| (name, value.leaves().len())) {
        Some((name, len @ ..=4)) if settables.iter().any(|own| own.name == *name && own.default.ends_with(']')) => {
            vec![[
                name.clone(),
                (0..len).map(|index| if index + 2 < len { "1" } else { "0 to 7" }).collect::<Vec<_>>().join(", "),
            ]]
        }
        None if !numbers.is_empty() => {
            let most = if numbers.len() == 1 { ALONE } else { AMONG_OTHERS };
            let range = |&(name, own): &(&str, i64)| {
                valid_range(name, &mut (0..=most)).or_else(|| valid_range(name, &mut (own..=own.saturating_add(most))))
            };
            numbers.iter().filter_map(range).collect()
        }
        _ => params.iter().filter_map(|&(name, own)| valid_range(name, &mut (1..=own.min(FOR_A_PARAM)))).collect(),
    }
}
