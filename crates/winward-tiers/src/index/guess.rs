//! Guesses a height from sampled moves.
//!
//! The *measures* are simple: the sum of a state variable's numbers, how many of them have some value, or one number of a
//! short list; each with either sign. The best height is one measure that every move lowers by the same step. Next best
//! are some measures of which every move lowers the first that it changes, as when a pass changes no cell but is counted.
//! Failing that, the measures that no move raises cut the game into as many tiers as they can.

use std::collections::BTreeSet;

use winward_core::keys::{Strip, Variable};
use winward_core::{Game, Halt, Step, sample};

use super::height::{Height, Term};

/// Only this many state variables are considered, and as many single numbers.
const MOST_VARIABLES: usize = 32;
/// A number with fewer bits is a cell, which is counted, and one with more is a counter, which may matter on its own.
const BITS_OF_A_COUNTER: u32 = 3;
/// More kinds of move than these are not kept from random play.
const MOST_SAMPLES: usize = 1 << 10;
/// No more moves of one position are looked at.
const MOST_MOVES: usize = 256;
/// After this many heights have failed, there is just one tier.
const MOST_UPSETS: usize = 8;
/// A measure that must outweigh later ones by more than this would leave too few positions in a tier.
const HEAVIEST: i64 = 32;
/// Measures are told apart in the height while that makes no more tiers than these.
const FINEST: i64 = 512;

struct Measure {
    height: Height,
    /// Two of its values differ by no more than this, if that is a small number.
    range: Option<i64>,
}

/// A measure by its index, and its sign.
type Signed = (usize, i64);

/// What some moves have shown of a game's heights.
pub struct Guess {
    measures: Vec<Measure>,
    /// For each kind of move, how much it lowers each measure.
    samples: BTreeSet<Vec<i64>>,
    upsets: usize,
}

impl Measure {
    fn new(strips: impl Iterator<Item = Strip> + Clone, counted: Option<u64>, most: Option<u64>) -> Self {
        let numbers: u64 = strips.clone().map(|strip| u64::from(strip.count)).sum();
        let range = numbers.saturating_mul(if counted.is_some() { 1 } else { most.unwrap_or(u64::MAX) });
        let terms = strips.map(|strip| Term::new(strip, counted, 1)).collect();
        Self { height: Height { terms, ..Height::default() }, range: u16::try_from(range).ok().map(i64::from) }
    }

    /// The coarser ones come first, and are preferred.
    fn all(variables: &[Variable]) -> Vec<Self> {
        let variables = &variables[..variables.len().min(MOST_VARIABLES)];
        let mut measures = Vec::new();
        for Variable { strips, most, .. } in variables {
            let is_a_counter = strips.iter().any(|strip| strip.bits > BITS_OF_A_COUNTER);
            let last = if is_a_counter { 0 } else { most.unwrap_or(0) };
            measures.extend((0..=last).map(|value| Self::new(strips.iter().copied(), Some(value), *most)));
            measures.push(Self::new(strips.iter().copied(), None, *most));
        }
        let every = variables.iter().flat_map(|variable| variable.strips.iter().copied());
        if variables.len() > 1 {
            measures.extend([Some(0), None].map(|counted| Self::new(every.clone(), counted, None)));
        }
        let counters = variables.iter().flat_map(|Variable { strips, most, .. }| {
            let wide = strips.iter().filter(|strip| strip.bits >= BITS_OF_A_COUNTER);
            wide.flat_map(|strip| (0..strip.count).map(|at| (strip.part(at, 1), *most)))
        });
        measures.extend(counters.take(MOST_VARIABLES).map(|(one, most)| Self::new([one].into_iter(), None, most)));
        measures
    }
}

impl Guess {
    /// The words of positions that random play makes at first, which takes about a millisecond.
    const BRIEF: usize = 600;
    /// The same for a game that is known to be large.
    const THOROUGH: usize = 40_000;

    /// A quick guess, by random play from the last of `starts`.
    pub fn new(game: &dyn Game, starts: &[u64]) -> Result<Self, Halt> {
        let has_its_own = starts.rchunks_exact(game.words()).next().is_some_and(|start| game.height(start).is_some());
        let own = Measure { height: Height { is_own: true, ..Height::default() }, range: None };
        let measures = if has_its_own { vec![own] } else { Measure::all(&game.variables()) };
        let mut guess = Self { measures, samples: BTreeSet::new(), upsets: 0 };
        guess.play(game, starts, Self::BRIEF)?;
        Ok(guess)
    }

    /// Plays for longer, and so meets rarer kinds of move.
    pub fn deepen(&mut self, game: &dyn Game, starts: &[u64]) -> Result<(), Halt> {
        self.play(game, starts, Self::THOROUGH)
    }

    fn play(&mut self, game: &dyn Game, starts: &[u64], effort: usize) -> Result<(), Halt> {
        let Some(start) = starts.rchunks_exact(game.words()).next() else { return Ok(()) };
        sample::playouts(game, start, effort, |position, moves| {
            let some = moves.iter().step_by(moves.len().div_ceil(MOST_MOVES).max(1));
            for (child, _) in some.filter(|(_, step)| *step != Step::Beyond) {
                if self.samples.len() < MOST_SAMPLES {
                    self.take_in(game, position, child);
                }
            }
            Ok(())
        })
    }

    fn take_in(&mut self, game: &dyn Game, parent: &[u64], child: &[u64]) {
        let step = |Measure { height, .. }: &Measure| height.of(game, parent).wrapping_sub(height.of(game, child));
        self.samples.insert(self.measures.iter().map(step).collect());
    }

    /// Learns from a move at which the last height failed.
    pub(crate) fn upset_by(&mut self, game: &dyn Game, parent: &[u64], child: &[u64]) {
        self.upsets += 1;
        self.take_in(game, parent, child);
    }

    /// The best height for the moves so far.
    pub fn height(&self) -> Height {
        let (weights, is_strict) = self.weights();
        let mut height = Height { is_strict, ..Height::default() };
        for (index, weight) in weights {
            let Height { terms, is_own, .. } = &self.measures[index].height;
            height.is_own |= is_own;
            for mut term in terms.iter().copied() {
                term.weight = weight;
                height.terms.push(term);
            }
        }
        height
    }

    /// By how many different amounts the moves have lowered that height.
    pub fn steps(&self) -> usize {
        self.steps_of(&self.weights().0)
    }

    fn steps_of(&self, weights: &[Signed]) -> usize {
        let step = |sample: &Vec<i64>| weights.iter().map(|&one| fall(one, sample)).fold(0, i64::wrapping_add);
        self.samples.iter().map(step).collect::<BTreeSet<_>>().len()
    }

    fn signed(&self) -> impl Iterator<Item = Signed> {
        let signs = |measure: &Measure| if measure.height.is_own { &[1][..] } else { &[1, -1] };
        self.measures.iter().enumerate().flat_map(move |(index, own)| signs(own).iter().map(move |&sign| (index, sign)))
    }

    fn never_rises(&self, measure: Signed) -> bool {
        self.samples.iter().all(|sample| fall(measure, sample) >= 0)
    }

    /// The measures of the height with their weights, and whether every move lowers it.
    fn weights(&self) -> (Vec<Signed>, bool) {
        if self.upsets >= MOST_UPSETS {
            return (Vec::new(), false);
        }
        let always_falling = self.signed().filter(|&one| self.samples.iter().all(|sample| fall(one, sample) > 0));
        let single = always_falling.min_by_key(|&one| self.steps_of(&[one]));
        match single.map(|one| vec![one]).or_else(|| self.in_order()) {
            Some(weights) => (weights, true),
            None => (self.finest(), false),
        }
    }

    /// Measures of which every move lowers the first that it changes. Each outweighs all that later ones can rise.
    fn in_order(&self) -> Option<Vec<Signed>> {
        let mut level: Vec<&Vec<i64>> = self.samples.iter().collect();
        let mut chosen = Vec::new();
        while !level.is_empty() {
            let helps = |&one: &Signed| {
                level.iter().all(|sample| fall(one, sample) >= 0) && level.iter().any(|sample| fall(one, sample) > 0)
            };
            let rise = |one: Signed| if self.never_rises(one) { Some(0) } else { self.measures[one.0].range };
            let candidates = self.signed().filter(helps).filter_map(|one| Some((one, rise(one)?)));
            let (one, rise) = candidates.min_by_key(|&(_, rise)| rise)?;
            level.retain(|sample| fall(one, sample) == 0);
            chosen.push((one, rise));
        }
        let mut weight = 1i64;
        let weighted = |((index, sign), rise): (Signed, i64)| {
            let own = weight;
            weight = Some(own * (rise + 1)).filter(|&weight| weight <= HEAVIEST)?;
            Some((index, sign * own))
        };
        chosen.into_iter().rev().map(weighted).collect()
    }

    /// The measures that no move raises, but for those that follow from earlier ones.
    fn finest(&self) -> Vec<Signed> {
        let kinds = |chosen: &[Signed]| {
            let steps = |sample: &Vec<i64>| chosen.iter().map(|&one| fall(one, sample)).collect::<Vec<_>>();
            self.samples.iter().map(steps).chain([vec![0; chosen.len()]]).collect::<BTreeSet<_>>().len()
        };
        let mut chosen = Vec::new();
        for one in self.signed().filter(|&one| self.never_rises(one)) {
            let before = kinds(&chosen);
            chosen.push(one);
            if kinds(&chosen) == before {
                chosen.pop();
            }
        }
        let mut tiers = 1;
        let weighted = |(index, sign): Signed| match self.measures[index].range.map(|range| tiers * (range + 1)) {
            Some(finer) if finer <= FINEST => (index, sign * std::mem::replace(&mut tiers, finer)),
            _ => (index, sign),
        };
        chosen.into_iter().map(weighted).collect()
    }
}

/// How much a move lowers a measure.
fn fall((index, sign): Signed, sample: &[i64]) -> i64 {
    sample[index].wrapping_mul(sign)
}
