//! A condition on two numbers that repeats differently in different directions from the origin.
//!
//! Far from the origin, such a set falls into *cones*, in each of which it is periodic on a lattice. Neighbouring cones
//! meet along a straight *border*, which may be a band of parallel lines, each with a period of its own. The axes are
//! borders too. What is left is finitely many exceptions near the origin. Any set of pairs that linear arithmetic can
//! define has this form.
//!
//! Lattices are found in windows along the far edges of the table. Each border gets the slope that makes its band the
//! narrowest. The cost is a few passes over the table for each cone.

use num_integer::Integer;

use super::but_for;
use super::periodic::among_or_not;

/// A border's direction has no larger coordinates.
const LARGEST_STEP: i64 = 20;
const WIDEST_BAND: i64 = 160;
const MOST_EXCEPTIONS: usize = 400;

type Point = (i64, i64);

/// Where a condition holds, for each two numbers below `side`.
pub(crate) struct Plane<'a> {
    pub(crate) names: [&'a str; 2],
    pub(crate) side: i64,
    /// With the second number varying fastest.
    pub(crate) holds: Vec<bool>,
}

/// The lattice with the basis `(width, 0)` and `(skew, height)`, and which of its classes are in the set.
#[derive(Clone, PartialEq)]
struct Pattern {
    width: i64,
    skew: i64,
    height: i64,
    classes: Vec<bool>,
}

struct Cone {
    pattern: Pattern,
    /// A point well inside it.
    centre: Point,
}

/// The lines along `direction` whose *level* is from `first` to `last`, which is just before `first` if there are none.
#[derive(Clone, Copy)]
struct Border {
    direction: Point,
    first: i64,
    last: i64,
}

/// How far `point` lies to the left of `direction`, that is, towards the axis of the second number.
fn level(direction: Point, point: Point) -> i64 {
    direction.0 * point.1 - direction.1 * point.0
}

impl Pattern {
    fn class(&self, (a, b): Point) -> usize {
        ((a - self.skew * (b / self.height)).rem_euclid(self.width) + self.width * (b % self.height)) as usize
    }

    fn holds(&self, point: Point) -> bool {
        self.classes[self.class(point)]
    }

    /// The shortest way to write it: by the remainder of a weighted sum, if the classes are those of one.
    fn text(&self, [a, b]: [&str; 2]) -> String {
        let Self { width, skew, height, .. } = *self;
        let modulus = width * height;
        let points: Vec<Point> = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).collect();
        let listed = |subject: String, value: &dyn Fn(Point) -> i64| {
            let (members, others): (Vec<Point>, Vec<Point>) = points.iter().partition(|&&point| self.holds(point));
            let [members, others] = [members, others].map(|side| {
                let mut values: Vec<i64> = side.into_iter().map(value).collect();
                values.sort_unstable();
                values
            });
            among_or_not(&subject, &members, &others)
        };
        let weights = (0..width).flat_map(|x| (0..modulus).map(move |y| (x * height, y)));
        let cyclic = weights.filter(|&(x, y)| (x * skew + y * height) % modulus == 0 && x.gcd(&y).gcd(&modulus) == 1);
        let by_a_sum = cyclic.map(|(x, y)| {
            let sum = sum_text(&[(x, a), (y, b)], 0);
            let sum = if sum.contains('+') { format!("({sum})") } else { sum };
            listed(format!("{sum} % {modulus}"), &|(own_a, own_b)| (x * own_a + y * own_b) % modulus)
        });
        by_a_sum.min_by_key(String::len).unwrap_or_else(|| {
            let across = if skew == 0 { a.to_owned() } else { format!("({a} + {} * ({b} // {height}))", width - skew) };
            listed(format!("{across} % {width} + {width} * ({b} % {height})"), &|point| self.class(point) as i64)
        })
    }
}

/// A sum of names with natural weights, and a constant.
fn sum_text(terms: &[(i64, &str)], constant: i64) -> String {
    let term = |&(weight, name): &(i64, &str)| if weight == 1 { name.to_owned() } else { format!("{weight} * {name}") };
    let sum = terms.iter().filter(|(weight, _)| *weight != 0).map(term).collect::<Vec<_>>().join(" + ");
    match constant {
        _ if sum.is_empty() => constant.to_string(),
        0 => sum,
        1.. => format!("{sum} + {constant}"),
        _ => format!("{sum} - {}", -constant),
    }
}

impl Plane<'_> {
    fn at(&self, (a, b): Point) -> bool {
        self.holds[(a * self.side + b) as usize]
    }

    fn is_far(&self, (a, b): Point) -> bool {
        a.max(b) >= self.side / 3
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.side).flat_map(|a| (0..self.side).map(move |b| (a, b)))
    }

    /// The condition, if the table is large enough to show it. Wide windows show long periods, and narrow ones thin cones.
    pub(crate) fn condition(&self) -> Option<String> {
        let wide = ((3.0 * (self.side as f64).sqrt()) as i64).min(self.side / 2);
        self.with_cones(&self.cones(&[wide]))
            .or_else(|| self.with_cones(&self.cones(&[wide, wide * 2 / 3, wide * 2 / 5])))
    }

    fn with_cones(&self, cones: &[Cone]) -> Option<String> {
        let mut borders = vec![self.border(None, Some(cones.first()?))?];
        for (index, cone) in cones.iter().enumerate() {
            borders.push(self.border(Some(cone), cones.get(index + 1))?);
        }
        let mut cases = Vec::new();
        let mut foretold = vec![false; self.holds.len()];
        let mut add = |text: String, holds: &dyn Fn(Point) -> bool| {
            cases.push(text);
            foretold.iter_mut().zip(self.points()).for_each(|(own, point)| *own |= holds(point));
        };
        for (index, &border) in borders.iter().enumerate() {
            self.add_band(border, &mut add)?;
            if let Some(cone) = cones.get(index).filter(|cone| cone.pattern.classes.contains(&true)) {
                self.add_cone(&cone.pattern, border, borders[index + 1], &mut add);
            }
        }

        let wrong: Vec<Point> =
            self.points().zip(foretold).filter(|&(point, own)| self.at(point) != own).map(|own| own.0).collect();
        if wrong.len() > MOST_EXCEPTIONS || wrong.iter().any(|&point| self.is_far(point)) {
            return None;
        }
        let [added, removed] = [true, false].map(|holds| {
            wrong.iter().filter(|&&point| self.at(point) == holds).map(|&(a, b)| vec![a, b]).collect::<Vec<_>>()
        });
        let union = match cases.len() {
            0 => "false".to_owned(),
            2.. if !removed.is_empty() => format!("({})", cases.join(" or ")),
            _ => cases.join(" or "),
        };
        Some(but_for(&union, &self.names, &added, &removed))
    }

    /// The cones that windows of these sizes show, from the axis of the first number to that of the second.
    fn cones(&self, windows: &[i64]) -> Vec<Cone> {
        let last = self.side - 1;
        let steps: Vec<i64> = (0..last).step_by((windows[windows.len() - 1] / 3).max(1) as usize).collect();
        let edge = steps.iter().map(|&b| (last, b)).chain([(last, last)]).chain(steps.iter().rev().map(|&a| (a, last)));
        let look_at = |(a, b): Point| {
            let through = |&window: &i64| {
                let [a, b] = [a, b].map(|own| (own - window / 2).min(self.side - window));
                Some((self.pattern((a >= 0 && b >= 0).then_some((a, b))?, window)?, (a + window / 2, b + window / 2)))
            };
            windows.iter().find_map(through).map_or((None, (a, b)), |(pattern, centre)| (Some(pattern), centre))
        };
        let seen: Vec<(Option<Pattern>, Point)> = edge.map(look_at).collect();
        let runs = seen.chunk_by(|a, b| a.0 == b.0).map(|run| run[run.len() / 2].clone());
        let mut cones: Vec<Cone> =
            runs.filter_map(|(pattern, centre)| Some(Cone { pattern: pattern?, centre })).collect();
        cones.dedup_by(|later, earlier| {
            later.pattern == earlier.pattern && self.misfits(&earlier.pattern, earlier.centre, later.centre).is_empty()
        });
        cones
    }

    /// The lattice of the two shortest periods of a square window, if it has two.
    fn pattern(&self, corner: Point, window: i64) -> Option<Pattern> {
        let is_period = |(x, y): Point| {
            let repeats =
                |a: i64, b: i64| self.at((corner.0 + a, corner.1 + b)) == self.at((corner.0 + a + x, corner.1 + b + y));
            ((-x).max(0)..window - x.max(0)).all(|a| (0..window - y).all(|b| repeats(a, b)))
        };
        let reach = window / 2;
        let vectors = (0..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
        let mut vectors: Vec<Point> = vectors.filter(|&(x, y)| y > 0 || x > 0).collect();
        vectors.sort_by_key(|(x, y)| x * x + y * y);
        let u = vectors.iter().copied().find(|&vector| is_period(vector))?;
        let v = vectors.iter().copied().find(|&vector| level(u, vector) != 0 && is_period(vector))?;

        let combination = u.1.extended_gcd(&v.1);
        let (height, width) = (combination.gcd, level(u, v).abs() / combination.gcd);
        let skew = (combination.x * u.0 + combination.y * v.0).rem_euclid(width);
        let mut pattern = Pattern { width, skew, height, classes: vec![false; (width * height) as usize] };
        let points = || (0..window).flat_map(|a| (0..window).map(move |b| (corner.0 + a, corner.1 + b)));
        for point in points() {
            let class = pattern.class(point);
            pattern.classes[class] = self.at(point);
        }
        points().all(|point| pattern.holds(point) == self.at(point)).then_some(pattern)
    }

    /// The far points between two directions at which `pattern` is wrong.
    fn misfits(&self, pattern: &Pattern, from: Point, to: Point) -> Vec<Point> {
        let is_between = |point: Point| self.is_far(point) && level(from, point) >= 0 && level(to, point) <= 0;
        self.points().filter(|&point| is_between(point) && pattern.holds(point) != self.at(point)).collect()
    }

    /// The border between two cones. Where one is missing, it is an axis.
    fn border(&self, before: Option<&Cone>, after: Option<&Cone>) -> Option<Border> {
        let (from, to) = (before.map_or((1, 0), |cone| cone.centre), after.map_or((0, 1), |cone| cone.centre));
        let [past_before, short_of_after] =
            [before, after].map(|cone| cone.map_or_else(Vec::new, |cone| self.misfits(&cone.pattern, from, to)));
        let along = |direction: Point| {
            let first = past_before.iter().map(|&point| level(direction, point)).min();
            let last = short_of_after.iter().map(|&point| level(direction, point)).max();
            let (first, last) = match (before, after) {
                (None, _) => (0, last.unwrap_or(-1)),
                (_, None) => (first.unwrap_or(1), 0),
                _ => (first?, last?),
            };
            // Where both patterns fit some lines, any of those can be the cut.
            let first = if last < first { 0.clamp(last + 1, first) } else { first };
            Some(Border { direction, first, last: last.max(first - 1) })
        };
        let mut directions: Vec<Point> = match (before, after) {
            (None, _) => vec![from],
            (_, None) => vec![to],
            _ => (1..=LARGEST_STEP).flat_map(|x| (1..=LARGEST_STEP).map(move |y| (x, y))).collect(),
        };
        directions.retain(|&own| own.0.gcd(&own.1) == 1 && level(from, own) >= 0 && level(to, own) <= 0);
        directions.sort_by_key(|(x, y)| x + y);
        let thickness = |own: &Border| (own.last + 1 - own.first) as f64 / (own.direction.0 + own.direction.1) as f64;
        let narrowest =
            directions.into_iter().filter_map(along).min_by(|a, b| thickness(a).total_cmp(&thickness(b)))?;
        (narrowest.last - narrowest.first < WIDEST_BAND).then_some(narrowest)
    }

    /// That the level along `direction` is so related to `bound`.
    fn level_text(&self, (x, y): Point, relation: &str, bound: i64) -> String {
        let [a, b] = self.names;
        if x == 0 {
            let turned: String = relation
                .chars()
                .map(|sign| match sign {
                    '<' => '>',
                    '>' => '<',
                    other => other,
                })
                .collect();
            return format!("{a} {turned} {}", -bound);
        }
        format!("{} {relation} {}", sum_text(&[(x, b)], 0), sum_text(&[(y, a)], bound))
    }

    fn add_cone(
        &self,
        pattern: &Pattern,
        from: Border,
        to: Border,
        add: &mut impl FnMut(String, &dyn Fn(Point) -> bool),
    ) {
        let mut parts = Vec::new();
        parts.extend((from.direction.1 > 0 || from.last >= 0).then(|| self.level_text(from.direction, ">", from.last)));
        parts.extend((to.direction.0 > 0 || to.first <= 0).then(|| self.level_text(to.direction, "<", to.first)));
        parts.extend(pattern.classes.contains(&false).then(|| pattern.text(self.names)));
        let is_inside = |point| level(from.direction, point) > from.last && level(to.direction, point) < to.first;
        add(if parts.is_empty() { "true".to_owned() } else { parts.join(" and ") }, &|point| {
            is_inside(point) && pattern.holds(point)
        });
    }

    /// Adds each line of a band that has members, unless one shows no period.
    fn add_band(&self, border: Border, add: &mut impl FnMut(String, &dyn Fn(Point) -> bool)) -> Option<()> {
        let direction = border.direction;
        // The number that tells the points of a line apart.
        let (place, name, step): (fn(Point) -> i64, _, _) = match direction {
            (0, step) => (|point| point.1, self.names[1], step),
            (step, _) => (|point| point.0, self.names[0], step),
        };
        for own in border.first..=border.last {
            let on_line = |other: i64| match direction {
                (0, _) => Some((-own, other)),
                (x, y) => ((own + y * other) % x == 0).then(|| (other, (own + y * other) / x)),
            };
            let is_known =
                |&(a, b): &Point| (0..self.side).contains(&a) && (0..self.side).contains(&b) && self.is_far((a, b));
            let line: Vec<Point> = (0..self.side).filter_map(on_line).filter(is_known).collect();
            let repeats = |&period: &usize| line.iter().zip(&line[period..]).all(|(&a, &b)| self.at(a) == self.at(b));
            let period = (1..=line.len() * 2 / 5).find(repeats)?;
            let modulus = period as i64 * step;
            let [members, others] = [true, false].map(|holds| {
                let points = line[..period].iter().filter(|&&point| self.at(point) == holds);
                let mut remainders: Vec<i64> = points.map(|&point| place(point) % modulus).collect();
                remainders.sort_unstable();
                remainders
            });
            let mut text = self.level_text(direction, "==", own);
            if !others.is_empty() {
                text += &format!(" and {}", among_or_not(&format!("{name} % {modulus}"), &members, &others));
            }
            if !members.is_empty() {
                add(text, &|point| level(direction, point) == own && members.contains(&(place(point) % modulus)));
            }
        }
        Some(())
    }
}
