//! The ways to answer for one position, from the cheapest.

use winward_lang::Instance;
use winward_structure::symbolic::{Place, Sym};

use super::{boards, hex, search};
use crate::impartial::dense::Dense;
use crate::impartial::heap::Heap;
use crate::impartial::{self, Sums};
use crate::saved::{self, Access};
use crate::theorem::large;
use crate::{Answer, Ask, Basis, Certificate, Error, Limit, Method, Options, Position};

/// The moves that a search may look at before the rules are studied for something better.
const GLANCE: u64 = 30_000;
/// The positions of a dense table that is filled before a theorem is looked for.
const QUICK_TABLE: u64 = 1 << 27;

type Way = fn(&Position, &Instance, &Ask, &Options) -> Result<Option<Answer>, Error>;

pub(super) fn cheapest_answer(
    position: &Position,
    ask: &Ask,
    access: Access,
    options: &Options,
) -> Result<Answer, Error> {
    let mut answer = match position.single() {
        _ if let Some(mut answers) = saved::answers(&[position], ask, true, access, options)? => answers.remove(0),
        _ if let Some(method) = options.method.filter(|&method| method != Method::Search) => {
            by_method(method, position, ask, options)?.ok_or(Limit::Method)?
        }
        Some(instance) if ask.remoteness => Answer {
            grundy: ask
                .grundy
                .then(|| by_values(position, &Ask::new().grundy(true), options))
                .transpose()?
                .and_then(|answer| answer.grundy),
            ..search::solve(instance, ask, options)?
        },
        Some(instance) if !ask.grundy => {
            let ways: &[Way] = match options.method {
                Some(_) => &[],
                None => &[
                    boards::mirror_by_turning,
                    boards::switching,
                    boards::certified_stealing,
                    glance,
                    boards::pairing,
                    boards::mirror_by_pairing,
                    special_values,
                    boards::stealing,
                    hex::solve,
                    quick_table,
                    theorem_for_large_numbers,
                    any_table,
                ],
            };
            first_answer(ways, position, instance, ask, options)?
                .map_or_else(|| search::solve(instance, ask, options), Ok)?
        }
        Some(instance) if options.method.is_none() && !position.misere && largest_number(instance) > 1 << 12 => {
            first_answer(&[special_values, theorem_for_large_numbers], position, instance, ask, options)?
                .map_or_else(|| by_values(position, ask, options), Ok)?
        }
        _ => by_values(position, ask, options)?,
    };
    if ask.certificate && answer.certificate.is_none() {
        answer.certificate = certificate(position, &answer, options)?;
    }
    Ok(answer)
}

fn first_answer(
    ways: &[Way],
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    ways.iter().find_map(|way| way(position, instance, ask, options).transpose()).transpose()
}

/// The answer by one method other than plain search, however cheaply another would give it.
fn by_method(method: Method, position: &Position, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
    let single = position.single();
    let ways: &[Way] = match method {
        _ if ask.remoteness => &[],
        Method::Counters if single.is_some() && !ask.grundy => &[any_table],
        Method::Heap | Method::Entries | Method::Regions | Method::Counters => {
            let has_values = !position.misere && position.parts.iter().all(|part| part.rules().is_impartial());
            return has_values.then(|| by_values(position, ask, options)).transpose();
        }
        Method::Theorem if !(ask.grundy && position.misere) => &[theorem],
        _ if ask.grundy => &[],
        Method::Mirror => &[boards::mirror_by_turning, boards::mirror_by_pairing],
        Method::Switching => &[boards::switching],
        Method::Pairing => &[boards::pairing],
        Method::Stealing => &[boards::stealing],
        Method::Hex => &[hex::solve],
        Method::Theorem | Method::Search => &[],
    };
    single.map_or(Ok(None), |instance| first_answer(ways, position, instance, ask, options))
}

/// The certificate for an answer that came from Grundy values.
fn certificate(position: &Position, answer: &Answer, options: &Options) -> Result<Option<Certificate>, Error> {
    let ([instance], Some(subject), Some(Basis::Period | Basis::Theorem)) =
        (&position.parts[..], &position.subject, answer.basis)
    else {
        return Ok(None);
    };
    let subject = winward_verify::Subject { after: Vec::new(), ..(**subject).clone() };
    if let Some(mut heap) = Heap::new(instance, None, &options.budget)?.filter(|heap| heap.table.is_some()) {
        heap.reach(largest_number(instance))?;
        return Ok(heap.checked_period()?.map(|period| Certificate::new(subject, period)));
    }
    Ok(large::find(instance, answer.grundy.is_some(), true, large::BRIEFLY, options)?
        .map(|theorem| Certificate::new(subject, &theorem)))
}

fn by_values(position: &Position, ask: &Ask, options: &Options) -> Result<Answer, Error> {
    let mut found = Answer::blank(*ask);
    impartial::answers(&[position], ask, true, options, |answer| found = answer)?;
    Ok(found)
}

pub(crate) fn largest_number(instance: &Instance) -> u64 {
    let mut largest = 0;
    instance
        .start()
        .state
        .iter()
        .for_each(|value| value.each_leaf(&mut |number| largest = number.unsigned_abs().max(largest)));
    largest
}

/// A short search, where a single position cannot have very many moves.
fn glance(_: &Position, instance: &Instance, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
    let is_small =
        instance.start().state.iter().map(|value| value.size()).sum::<u64>() <= 80 && largest_number(instance) <= 200;
    if is_small { search::solve_within(instance, ask, GLANCE, options) } else { Ok(None) }
}

fn special_values(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    Sums::special(instance, &[instance.start()], options)?
        .map(|mut sums| sums.answer(position, ask, true, options))
        .transpose()
}

fn dense_table(instance: &Instance, most: u64, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
    let Some(dense) = Dense::outcomes(instance, &[instance.start()], most, &options.budget)? else { return Ok(None) };
    let answer = search::by_outcomes(
        instance,
        &|position| dense.outcome(position),
        instance.start(),
        ask,
        true,
        &options.budget,
    )?;
    Ok(Some(Answer { engine: Some("dense table"), ..answer }))
}

fn quick_table(_: &Position, instance: &Instance, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
    dense_table(instance, QUICK_TABLE, ask, options)
}

fn any_table(_: &Position, instance: &Instance, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
    dense_table(instance, 1 << 36, ask, options)
}

fn theorem_for_large_numbers(
    position: &Position,
    instance: &Instance,
    ask: &Ask,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    if largest_number(instance) < 500 { Ok(None) } else { theorem(position, instance, ask, options) }
}

fn theorem(position: &Position, instance: &Instance, ask: &Ask, options: &Options) -> Result<Option<Answer>, Error> {
    let state = instance.start().state.iter().map(|value| (value.size() <= 16).then(|| Sym::of(value).ok())?);
    let Some(state) = state.collect() else { return Ok(None) };
    large::answer(
        instance,
        &Place { state, mover: position.mover() },
        position.subject.as_deref(),
        large::BRIEFLY,
        ask,
        options,
    )
}
