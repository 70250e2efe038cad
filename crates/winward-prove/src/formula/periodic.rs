//! Formulas for what repeats along one number.

use winward_core::heap::Period;

/// A list longer than this is no formula that a person would read.
const LONGEST_LIST: usize = 120;

/// `subject == 3` or `subject in [3, 5]`.
pub(super) fn among(subject: &str, members: &[i64]) -> String {
    match members {
        [only] => format!("{subject} == {only}"),
        &[first, _, .., last] if last - first + 1 == members.len() as i64 => format!("{subject} in {first}..{last}"),
        _ => format!("{subject} in {members:?}"),
    }
}

/// The same, or its opposite for the `others`, whichever is shorter.
pub(super) fn among_or_not(subject: &str, members: &[i64], others: &[i64]) -> String {
    let opposite = among(subject, others).replacen(&format!("{subject} =="), &format!("{subject} !="), 1).replacen(
        &format!("{subject} in"),
        &format!("{subject} not in"),
        1,
    );
    [among(subject, members), opposite].into_iter().min_by_key(String::len).unwrap_or_default()
}

/// The entries of one period, arranged by the remainder of their number. Entry 0 of `entries` is for `first`.
fn by_remainder<T: Copy>(first: i64, entries: &[T], Period { period, preperiod }: Period) -> Vec<T> {
    (0..period as i64)
        .map(|remainder| entries[preperiod + (remainder - first - preperiod as i64).rem_euclid(period as i64) as usize])
        .collect()
}

/// A condition on `name` that holds where `holds` says, from the value `first` on, and repeats with `period`.
pub fn periodic_set(name: &str, first: i64, holds: &[bool], period: Period) -> Option<String> {
    let cycle = by_remainder(first, holds, period);
    let (members, others): (Vec<i64>, Vec<i64>) =
        (0..cycle.len() as i64).partition(|&remainder| cycle[remainder as usize]);
    let exceptions = (first..)
        .zip(&holds[..period.preperiod])
        .filter(|&(n, &holds)| holds != cycle[n.rem_euclid(cycle.len() as i64) as usize]);
    let (added, removed): (Vec<i64>, Vec<i64>) = exceptions.map(|(n, _)| n).partition(|&n| holds[(n - first) as usize]);
    let mut all = Vec::from_iter(
        (!members.is_empty() && !others.is_empty())
            .then(|| among_or_not(&format!("{name} % {}", cycle.len()), &members, &others)),
    );
    all.extend((!removed.is_empty()).then(|| {
        if let [only] = removed[..] { format!("{name} != {only}") } else { format!("{name} not in {removed:?}") }
    }));
    let mut any = Vec::from_iter((!added.is_empty()).then(|| among(name, &added)));
    any.extend((!all.is_empty()).then(|| all.join(" and ")));
    let text = if any.is_empty() { others.is_empty().to_string() } else { any.join(" or ") };
    (members.len().min(others.len()) + added.len() + removed.len() <= LONGEST_LIST).then_some(text)
}

/// An expression in `name` that has `values`, from the value `first` on, and repeats with `period`.
pub fn periodic_values(name: &str, first: i64, values: &[i64], period: Period) -> Option<String> {
    let cycle = by_remainder(first, values, period);
    let repeating = match cycle[..] {
        [only] => only.to_string(),
        _ if cycle.iter().copied().eq(0..cycle.len() as i64) => format!("{name} % {}", cycle.len()),
        _ => format!("{cycle:?}[{name} % {}]", cycle.len()),
    };
    let index = if first == 0 { name.to_owned() } else { format!("{name} - {first}") };
    let text = match &values[..period.preperiod] {
        [] => repeating,
        early => format!("{early:?}[{index}] if {name} < {} else {repeating}", first + early.len() as i64),
    };
    (period.preperiod + period.period <= LONGEST_LIST).then_some(text)
}
