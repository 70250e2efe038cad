//! Seeded positions at which a misreading of the rules is likely to show.

use fastrand::Rng;
use winward_core::Player;
use winward_lang::tree::{Expr, ExprKind};
use winward_lang::{Domain, Instance, Position, Value};

/// The numbers of a longer constant list are not taken for boundaries.
const LONGEST_LANDMARKS: u64 = 256;
/// In a larger grid most rows repeat the one before, and share its memory.
const LARGEST_DRAWN_WHOLE: u64 = 1 << 12;
/// The largest number that is drawn as a small one, above its domain's least.
const SMALL: i64 = 12;
/// The most landmarks that get a position of their own.
const MOST_VISITED: usize = 16;

/// How the numbers of one position are drawn.
#[derive(Clone, Copy)]
enum Style {
    Small,
    /// Next to a number that the rules or a domain mention.
    Boundary,
    /// Just this number, if the domain holds it.
    Landmark(i64),
    /// Up to 62 bits.
    Large,
    /// Each number in one of those ways.
    Mixed,
    /// The start's, but for a few.
    NearStart,
}

const STYLES: [Style; 6] = [Style::NearStart, Style::Small, Style::Large, Style::Boundary, Style::Mixed, Style::Large];

/// An endless supply of positions of the start's shape.
pub(crate) struct Samples<'a> {
    instance: &'a Instance,
    landmarks: Vec<i64>,
    rng: Rng,
    drawn: usize,
}

impl<'a> Samples<'a> {
    /// The numbers in `formulas` count as boundaries too.
    pub(crate) fn new(instance: &'a Instance, formulas: &[&Expr]) -> Self {
        let rules = instance.rules();
        let mut landmarks = vec![0];
        let bodies = rules.functions.iter().map(|function| &function.body);
        for expr in formulas.iter().copied().chain(rules.expressions_of_play()).chain(bodies) {
            expr.walk(&mut |part| {
                landmarks.extend(if let ExprKind::Int(number) = part.kind { Some(number) } else { None })
            });
        }
        for constant in instance.constants().iter().filter(|constant| constant.size() <= LONGEST_LANDMARKS) {
            landmarks.extend(constant.leaves());
        }
        landmarks.sort_unstable();
        landmarks.dedup();
        Self { instance, landmarks, rng: Rng::with_seed(1), drawn: 0 }
    }

    /// Whether each number of `position` lies in its domain. That fails only for a start that is not valid, or for an
    /// empty domain.
    pub(crate) fn lies_in_domains(&self, position: &Position) -> bool {
        let mut is_inside = true;
        for (value, domain) in position.state.iter().zip(self.instance.domains()) {
            value.each_leaf(&mut |number| is_inside &= domain.contains(number));
        }
        is_inside
    }

    /// A position for each large number that the rules mention and a domain holds, since chance would seldom hit one.
    pub(crate) fn at_landmarks(&mut self) -> Vec<Position> {
        let is_held = |landmark: &i64| self.instance.domains().iter().any(|domain| domain.contains(*landmark));
        let large = self.landmarks.iter().copied().filter(|&landmark| landmark > SMALL).filter(is_held);
        let visited = self.rng.choose_multiple(large, MOST_VISITED);
        visited.into_iter().map(|landmark| self.in_style(Style::Landmark(landmark))).collect()
    }

    pub(crate) fn position(&mut self) -> Position {
        self.drawn += 1;
        self.in_style(STYLES[(self.drawn - 1) % STYLES.len()])
    }

    fn in_style(&mut self, style: Style) -> Position {
        let instance = self.instance;
        let drawn = |(index, (start, domain)): (usize, (&Value, &Domain))| match instance.is_pinned(index) {
            true => start.clone(),
            false => self.value(start, domain, style),
        };
        let state = instance.start().state.iter().zip(instance.domains()).enumerate().map(drawn).collect();
        Position { state, mover: if self.rng.bool() { Player::First } else { Player::Second } }
    }

    fn value(&mut self, start: &Value, domain: &Domain, style: Style) -> Value {
        let list = match start {
            Value::Int(number) => return self.number(*number, domain, style).into(),
            Value::Bool(holds) => return (self.number((*holds).into(), domain, style) != 0).into(),
            Value::List(list) => list,
        };
        let is_vast = start.size() > LARGEST_DRAWN_WHOLE;
        let mut entries: Vec<Value> = Vec::with_capacity(list.len() as usize);
        for entry in list.iter() {
            let can_repeat = |last: &&Value| is_vast && row_len(last).is_some() && row_len(last) == row_len(&entry);
            let repeated = entries.last().filter(can_repeat).filter(|_| self.rng.u8(..64) > 0);
            entries.push(repeated.cloned().unwrap_or_else(|| self.value(&entry, domain, style)));
        }
        // A `require` most often asks for an order.
        if !self.instance.rules().requirements.is_empty() && row_len(start).is_some() && self.rng.bool() {
            let is_ascending = self.rng.bool();
            entries.sort_unstable_by(|a, b| if is_ascending { a.cmp(b) } else { b.cmp(a) });
        }
        entries.into()
    }

    fn number(&mut self, start: i64, domain: &Domain, style: Style) -> i64 {
        let least = domain.least().unwrap_or(-6);
        let drawn = match style {
            Style::NearStart if self.rng.u8(..4) > 0 => start,
            Style::Small | Style::NearStart => least.saturating_add(self.rng.i64(0..=SMALL)),
            Style::Landmark(landmark) => landmark,
            Style::Boundary => {
                let ends = domain.least().into_iter().chain(domain.greatest());
                let landmark = self.rng.choice(&self.landmarks).copied().unwrap_or(0);
                let near: Vec<i64> = ends.chain([landmark, landmark, landmark.saturating_neg()]).collect();
                near[self.rng.usize(..near.len())].saturating_add(self.rng.i64(-1..=1))
            }
            Style::Large => {
                let power = 1 << self.rng.u32(16..62);
                let size = [power - 1, power, self.rng.i64(power..2 * power)][self.rng.usize(..4).min(2)];
                if domain.least().is_none() && self.rng.bool() { -size } else { size }
            }
            Style::Mixed => {
                let style = [Style::Small, Style::Boundary, Style::Large][self.rng.usize(..3)];
                return self.number(start, domain, style);
            }
        };
        match domain {
            _ if domain.contains(drawn) => drawn,
            Domain::Set(members) => self.rng.choice(members).copied().unwrap_or(drawn),
            _ => domain.greatest().map_or(drawn.saturating_abs(), |most| self.rng.i64(least..=most.max(least))),
        }
    }
}

/// The length of a list of numbers or booleans.
fn row_len(value: &Value) -> Option<u64> {
    value.as_list().filter(|row| row.get(0).is_some_and(|first| first.as_list().is_none())).map(|row| row.len())
}
