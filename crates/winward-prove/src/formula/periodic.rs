//! Formulas for what repeats along one number: a rule by its remainder, and the exceptions before the period starts.

use winward_core::heap::Period;

/// A list longer than this is no formula that a person would read.
const LONGEST_LIST: usize = 120;

/// `[3, 5]`, or `3..6` for a run of three or more. The members must be in order.
fn collection(members: &[i64]) -> String {
    match members {
        &[first, _, .., last] if last - first + 1 == members.len() as i64 => format!("{first}..{last}"),
        _ => format!("{members:?}"),
    }
}

/// `subject == 3` or `subject in [3, 5]`.
fn among(subject: &str, members: &[i64]) -> String {
    match members {
        [only] => format!("{subject} == {only}"),
        _ => format!("{subject} in {}", collection(members)),
    }
}

/// That `subject` is among `members`, or that it is not among the `others`, whichever is shorter.
pub(super) fn among_or_not(subject: &str, members: &[i64], others: &[i64]) -> String {
    let positive = among(subject, members);
    let negative = match others {
        [only] => format!("{subject} != {only}"),
        _ => format!("{subject} not in {}", collection(others)),
    };
    if negative.len() < positive.len() { negative } else { positive }
}

/// The entries of one period, arranged by the remainder of their number. Entry 0 of `entries` is for `first`.
fn by_remainder<T: Copy>(first: i64, entries: &[T], Period { period, preperiod }: Period) -> Vec<T> {
    let mut cycle = entries[preperiod..preperiod + period].to_vec();
    let first_remainder = (first + preperiod as i64).rem_euclid(period as i64);
    cycle.rotate_right(first_remainder as usize);
    cycle
}

/// A condition on `name` that holds where `holds` says, from the value `first` on, and repeats with `period`.
pub fn periodic_set(name: &str, first: i64, holds: &[bool], period: Period) -> Option<String> {
    let cycle = by_remainder(first, holds, period);
    let modulus = cycle.len() as i64;
    let (members, others): (Vec<i64>, Vec<i64>) = (0..modulus).partition(|&remainder| cycle[remainder as usize]);
    let mut added = Vec::new();
    let mut removed = Vec::new();
    for (number, &is_member) in (first..).zip(&holds[..period.preperiod]) {
        let by_the_rule = cycle[number.rem_euclid(modulus) as usize];
        match (is_member, by_the_rule) {
            (true, false) => added.push(number),
            (false, true) => removed.push(number),
            _ => {}
        }
    }
    if members.len().min(others.len()) + added.len() + removed.len() > LONGEST_LIST {
        return None;
    }

    let mut requirements = Vec::new();
    if !members.is_empty() && !others.is_empty() {
        requirements.push(among_or_not(&format!("{name} % {modulus}"), &members, &others));
    }
    match removed[..] {
        [] => {}
        [only] => requirements.push(format!("{name} != {only}")),
        _ => requirements.push(format!("{name} not in {removed:?}")),
    }
    let mut alternatives = Vec::new();
    if !added.is_empty() {
        alternatives.push(among(name, &added));
    }
    if !requirements.is_empty() {
        alternatives.push(requirements.join(" and "));
    }
    let always_holds = others.is_empty();
    Some(if alternatives.is_empty() { always_holds.to_string() } else { alternatives.join(" or ") })
}

/// An expression in `name` that has `values`, from the value `first` on, and repeats with `period`.
pub fn periodic_values(name: &str, first: i64, values: &[i64], period: Period) -> Option<String> {
    if period.preperiod + period.period > LONGEST_LIST {
        return None;
    }
    let cycle = by_remainder(first, values, period);
    let modulus = cycle.len() as i64;
    let repeating = match cycle[..] {
        [only] => only.to_string(),
        _ if cycle.iter().copied().eq(0..modulus) => format!("{name} % {modulus}"),
        _ => format!("{cycle:?}[{name} % {modulus}]"),
    };
    Some(after_preperiod(name, first, &values[..period.preperiod], repeating))
}

/// The same for values that grow by `saltus` with each period.
pub(super) fn growing_values(name: &str, first: i64, values: &[i64], period: Period, saltus: i64) -> Option<String> {
    if period.preperiod.max(period.period) > LONGEST_LIST {
        return None;
    }
    let modulus = period.period as i64;
    let times = |factor: i64, term: String| if factor == 1 { term } else { format!("{factor} * {term}") };
    let (trend, trend_at): (String, &dyn Fn(i64) -> i64) = match saltus % modulus {
        0 => (times(saltus / modulus, name.to_owned()), &|number| saltus / modulus * number),
        _ => (times(saltus, format!("({name} // {modulus})")), &|number| saltus * number.div_euclid(modulus)),
    };
    let offsets: Vec<i64> = (first..).zip(values).map(|(number, value)| value - trend_at(number)).collect();
    let cycle = by_remainder(first, &offsets, period);
    let growing = match cycle[..] {
        [0] => trend,
        [only @ ..0] => format!("{trend} - {}", -only),
        [only] => format!("{trend} + {only}"),
        _ if cycle.iter().all(|&offset| offset == 0) => trend,
        _ => format!("{trend} + {cycle:?}[{name} % {modulus}]"),
    };
    Some(after_preperiod(name, first, &values[..period.preperiod], growing))
}

/// The values `early` from `first` on, and then those of `later`.
fn after_preperiod(name: &str, first: i64, early: &[i64], later: String) -> String {
    if early.is_empty() {
        return later;
    }
    let index = if first == 0 { name.to_owned() } else { format!("{name} - {first}") };
    format!("{early:?}[{index}] if {name} < {} else {later}", first + early.len() as i64)
}
