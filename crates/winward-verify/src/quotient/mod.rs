//! The misère quotient of a heap game.
//!
//! The certificate gives a monoid, which of its elements are lost, and each heap's element. `monoid.rs` checks that it is a
//! commutative monoid which the heaps generate, and in which no two elements could be merged. `outcomes.rs` checks that it tells who
//! wins every sum of the heaps listed. Then it is their quotient.
//!
//! If the elements repeat for as long as the periodicity theorem asks, each larger heap has the element and the options' elements
//! of a smaller one. The checks depend on nothing else, so they hold for all heaps (Plambeck and Siegel, 2008).

mod monoid;
mod outcomes;

use serde::{Deserialize, Serialize};
use winward_core::heap::{HeapRules, Period};
use winward_core::{Budget, Outcome, Player};
use winward_lang::tree::Type;
use winward_lang::{Diagnostic, Error, Expansion, Instance, Interpreter};
use winward_structure::impartial::{HeapReader, heap_at};

use self::monoid::Monoid;
use crate::claim::{Reach, Scope};
use crate::period::has_small_numbers;
use crate::{Argument, Claim, Game, Lengths, Rejection, Statement, ensure, premise};

/// A monoid that tells who wins each sum of some heaps in misère play. Its elements are numbers, and the identity is 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MisereQuotient {
    /// The number of elements.
    pub order: usize,
    /// For each generator, its product with each element.
    pub generators: Vec<Vec<u16>>,
    /// The elements that the player to move loses, ascending.
    pub lost: Vec<u16>,
    /// The element of each heap, from size 0.
    pub heaps: Vec<u16>,
    /// Why it holds for all heaps, if it does.
    pub repeats: Option<Repetition>,
}

/// That the heaps' elements repeat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repetition {
    /// The moves of every heap.
    pub moves: HeapRules,
    /// At least 1.
    pub period: u32,
    /// The first heap that repeats.
    pub preperiod: u32,
}

/// The error for a game that has no quotient.
pub fn no_quotient(reason: &str) -> Diagnostic {
    let help = "it needs an impartial game on one heap, whose moves leave smaller heaps, and which in normal play ends in a loss for the mover";
    Diagnostic::new(format!("there is no misère quotient: {reason}")).with_help(help)
}

/// Fails unless `game` is impartial and its state is one number.
pub fn ensure_one_heap(game: &Instance) -> Result<(), Diagnostic> {
    match &game.rules().states[..] {
        _ if game.rules().is_for_points() => Err(no_quotient("the game is played for points")),
        _ if !game.rules().is_impartial() => Err(no_quotient("it matters whose turn it is")),
        [only] if only.ty == Type::NUMBER => Ok(()),
        _ => Err(no_quotient("the state is not one number")),
    }
}

/// The heaps that each move from heap `n` leaves, by the interpreter. `game` must be on one heap, and in normal play.
pub fn heaps_left(game: &Instance, n: usize, budget: &Budget) -> Result<Vec<Vec<usize>>, Error> {
    let (interpreter, heap) = (Interpreter::new(game, budget), heap_at(n as u64));
    let refusal = |what: &str| Error::from(no_quotient(&format!("at {}, {what}", game.rules().describe(&heap))));
    let moves = match interpreter.is_valid(&heap)?.then(|| interpreter.expand(&heap)).transpose()? {
        None | Some(Expansion::Ended(Outcome::Lose)) => return Ok(Vec::new()),
        Some(Expansion::Ended(_)) => return Err(refusal("the game ends and the player to move has not lost")),
        Some(Expansion::Moves(moves)) => moves,
    };
    let left_by = |next: winward_lang::Successor| {
        let spelt = || game.rules().spell(&next.chosen);
        if next.again || next.position.mover == Player::First {
            return Err(refusal(&format!("{} gives another turn", spelt())));
        }
        let sizes = [&next.position].into_iter().chain(&next.further_parts).map(|part| part.state[0].as_int());
        let smaller = sizes.map(|size| size.and_then(|size| usize::try_from(size).ok()).filter(|&size| size < n));
        smaller.collect::<Option<_>>().ok_or_else(|| refusal(&format!("{} leaves no smaller heap", spelt())))
    };
    moves.into_iter().map(left_by).collect()
}

impl Argument for MisereQuotient {
    const KIND: &'static str = "quotient";
    const IS_A_THEOREM: bool = true;

    fn claim(&self, game: &Game) -> Claim {
        let reach = match self.repeats {
            Some(Repetition { period, preperiod, .. }) => Reach::All { period, preperiod },
            None => Reach::UpTo(self.heaps.len().saturating_sub(1)),
        };
        let scope = Scope { misere: false, ..Scope::new(game, &Statement::default(), Lengths::Fixed) };
        Claim::Quotient { scope, order: self.order, lost: self.lost.len(), reach }
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        let instance = &game.instance.with_misere(false);
        ensure_one_heap(instance).map_err(Error::from)?;
        ensure(self.heaps.first() == Some(&0), "the empty heap must have the identity")?;
        let monoid = Monoid::new(self, budget)?;
        let moves = self.repeats.as_ref().map(|own| own.moves_for(&self.heaps, instance, budget)).transpose()?;

        let mut heaps = Vec::new();
        let mut lease = budget.lease(0)?;
        for (n, &element) in self.heaps.iter().enumerate() {
            budget.check()?;
            let left = match &moves {
                Some(moves) => moves.options(n).map(Vec::from).collect(),
                None => heaps_left(instance, n, budget)?,
            };
            let product =
                |sizes: Vec<usize>| sizes.into_iter().fold(0, |all, size| monoid.times(all, self.heaps[size].into()));
            let mut options: Vec<usize> = left.into_iter().map(product).collect();
            options.sort_unstable();
            options.dedup();
            lease.resize(lease.bytes() + size_of_val(&options[..]) + 64)?;
            heaps.push((usize::from(element), options));
        }
        outcomes::ensure_right(&monoid, &heaps, budget)
    }
}

impl Repetition {
    /// The moves, normalised, if they are those of the rules and `elements` repeat for long enough.
    fn moves_for(&self, elements: &[u16], instance: &Instance, budget: &Budget) -> Result<HeapRules, Rejection> {
        let is_sound = self.period > 0 && has_small_numbers(&self.moves) && self.moves.always_shrinks();
        ensure(is_sound, "the period must be positive, and each move must leave smaller heaps")?;
        let mut reader = premise(HeapReader::new(instance, budget)?, "this is no heap game")?;
        ensure(reader.misfit(&self.moves)?.is_none(), "the rules have other moves than those listed")?;
        let moves = self.moves.clone().normalised();
        let period = Period { period: self.period as usize, preperiod: self.preperiod as usize };
        ensure(elements.len() >= period.values_needed(&moves), "too few heaps are listed to prove the period")?;
        let tail = &elements[period.preperiod..];
        ensure(tail.iter().zip(&tail[period.period..]).all(|(a, b)| a == b), "the heaps do not have this period")?;
        Ok(moves)
    }
}
