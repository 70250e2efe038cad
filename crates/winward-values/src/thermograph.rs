//! Thermographs: where play stops when each move is taxed by a *temperature*.

use rustc_hash::FxHashMap;
use winward_core::{Limit, Player};

use crate::{Calculator, Dyadic, Form};

/// A stretch of a wall, from some temperature up to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    from: Dyadic,
    stop: Dyadic,
    /// -1, 0 or 1.
    slope: i8,
}

impl Piece {
    /// The same line, from `temperature` on.
    fn since(&self, temperature: &Dyadic) -> Self {
        let stop = &self.stop + &(temperature - &self.from).times(self.slope);
        Self { from: temperature.clone(), stop, slope: self.slope }
    }
}

/// One player's stop at each temperature from 0 up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wall(Vec<Piece>);

impl Wall {
    /// Each temperature at which it turns, from 0, with the stop there. Above the last it is vertical.
    pub fn corners(&self) -> impl Iterator<Item = [&Dyadic; 2]> {
        self.0.iter().map(|piece| [&piece.from, &piece.stop])
    }

    fn push(&mut self, piece: Piece) {
        if self.0.last().is_none_or(|last| last.slope != piece.slope) {
            self.0.push(piece);
        }
    }

    fn negated(&self) -> Self {
        Self(self.0.iter().map(|own| Piece { from: own.from.clone(), stop: -&own.stop, slope: -own.slope }).collect())
    }

    /// The stops less the tax.
    fn taxed(&self) -> Self {
        let taxed = |own: &Piece| Piece { from: own.from.clone(), stop: &own.stop - &own.from, slope: own.slope - 1 };
        Self(self.0.iter().map(taxed).collect())
    }

    /// The stretches in which neither wall turns: the piece of each from there, and where the stretch ends.
    fn beside(&self, other: &Self) -> Vec<([Piece; 2], Option<Dyadic>)> {
        let mut turns: Vec<&Dyadic> = self.0.iter().chain(&other.0).map(|piece| &piece.from).collect();
        turns.sort_unstable();
        turns.dedup();
        let at =
            |wall: &Self, turn: &Dyadic| wall.0[wall.0.partition_point(|piece| piece.from <= *turn) - 1].since(turn);
        let ends = turns[1..].iter().map(|&turn| Some(turn.clone())).chain([None]);
        turns.iter().map(|turn| [at(self, turn), at(other, turn)]).zip(ends).collect()
    }

    /// The greater of two walls whose slopes are 0 or 1.
    fn upper(self, other: Self) -> Self {
        let mut upper = Self(Vec::new());
        for (mut pieces, end) in self.beside(&other) {
            pieces.sort_by(|a, b| (&a.stop, a.slope).cmp(&(&b.stop, b.slope)));
            let [low, high] = pieces;
            let crossing = &low.from + &(&high.stop - &low.stop);
            let overtakes = low.slope > high.slope && end.is_none_or(|end| crossing < end);
            upper.push(high);
            if overtakes {
                upper.push(low.since(&crossing));
            }
        }
        upper
    }

    /// The same below the temperature of `mast`, and that from there on.
    fn up_to(mut self, mast: &Piece) -> Self {
        self.0.retain(|piece| piece.from < mast.from);
        self.push(mast.clone());
        self
    }
}

/// How a game's stops close in on its mean as moves are taxed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    /// With Left to move, and with Right.
    pub walls: [Wall; 2],
    /// The tax at which they meet. For a number it is -1 over the denominator.
    pub temperature: Dyadic,
    /// Where they meet.
    pub mean: Dyadic,
}

impl Thermograph {
    fn new(scaffolds: [Wall; 2], mast: &Piece) -> Self {
        Self { walls: scaffolds.map(|wall| wall.up_to(mast)), temperature: mast.from.clone(), mean: mast.stop.clone() }
    }

    /// From what each player gets by moving, at each temperature.
    fn from_scaffolds(scaffolds: [Wall; 2]) -> Self {
        let meeting = |([left, right], end): ([Piece; 2], Option<Dyadic>)| {
            let gap = &left.stop - &right.stop;
            let rise = match right.slope - left.slope {
                0 => Some(gap).filter(|gap| *gap == Dyadic::ZERO)?,
                1 => gap,
                _ => gap.halved(),
            };
            let temperature = &left.from + &rise;
            end.is_none_or(|end| temperature <= end).then(|| Piece { slope: 0, ..left.since(&temperature) })
        };
        let mast = scaffolds[0].beside(&scaffolds[1]).into_iter().find_map(meeting);
        Self::new(scaffolds, &mast.expect("in the end each scaffold leans towards the other"))
    }
}

impl Calculator<'_> {
    /// The thermograph of `form`.
    pub fn thermograph(&mut self, form: Form) -> Result<Thermograph, Limit> {
        let mut all: FxHashMap<Form, Thermograph> = FxHashMap::default();
        self.fold(form, &mut all, |this, own, all| {
            if let Some(simple) = this.as_simple(own) {
                let mast = Piece { from: Dyadic::ZERO, stop: simple.number.clone(), slope: 0 };
                let temperature = if simple.is_number() { -&simple.number.unit() } else { Dyadic::ZERO };
                return Ok(Thermograph {
                    temperature,
                    ..Thermograph::new([Wall(Vec::new()), Wall(Vec::new())], &mast)
                });
            }
            let left = this.options(own, Player::First)?.iter().map(|option| all[option].walls[1].clone());
            let right = this.options(own, Player::Second)?.iter().map(|option| all[option].walls[0].negated());
            let [left, right] = [left.reduce(Wall::upper), right.reduce(Wall::upper)]
                .map(|best| best.expect("in a game that is no number, each player has an option").taxed());
            Ok(Thermograph::from_scaffolds([left, right.negated()]))
        })?;
        Ok(all.remove(&form).expect("a fold reaches its root"))
    }
}
