//! What is known of all positions at once.

use winward_core::heap::Period;
use winward_core::{Label, Limit};
use winward_lang::{Instance, Value};
use winward_verify::Checked;
use winward_verify::any_length::AnyLength;
use winward_verify::every_size::EverySize;
use winward_verify::listing::Listing;
use winward_verify::period::Periodic;
use winward_verify::theorem::Theorem;

use crate::Move;

/// The result of looking for a theorem.
#[derive(Clone, Debug)]
pub enum Proof {
    /// The checker has accepted an argument.
    Proved(Box<Proved>),
    /// The user's claim is false.
    Refuted(Counterexample),
    /// Nothing was proved.
    Unknown(Setback, Option<Conjecture>),
}

/// A theorem, and what else is known with it.
#[derive(Clone, Debug)]
pub struct Proved {
    /// The game.
    pub game: Instance,
    /// The argument.
    pub argument: Argument,
    /// For a list whose entries are independent games, the Grundy value at any length, in the rules language.
    pub any_length: Option<String>,
}

/// An argument about all positions.
#[derive(Clone, Debug)]
pub enum Argument {
    /// By automata. With it come the period along each coordinate, if the labels repeat, and their saltus.
    Theorem(Checked<Theorem>, Vec<(usize, Period)>, u64),
    /// For a list of any length.
    AnyLength(Checked<AnyLength>),
    /// For a board of every size.
    EverySize(Checked<EverySize>),
    /// By a table of all positions.
    Listing(Checked<Listing>),
    /// By the periodicity theorem for one heap.
    Period(Checked<Periodic>),
}

/// The first position at which a claim is wrong, by the sum of its numbers and then in dictionary order.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The name and value of each variable that is free.
    pub values: Vec<(String, Value)>,
    /// The true label.
    pub truth: Label,
    /// What the claim says there.
    pub claimed: Option<Value>,
    /// A move that keeps a win or a draw.
    pub best_move: Option<Move>,
}

/// A pattern that fits a table and is not proved.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// The pattern.
    pub pattern: Pattern,
    /// It holds wherever the free numbers, each counted from its least value, add up to at most this.
    pub checked_to: u64,
}

/// What a conjecture says.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Where the mover loses, or the Grundy value, in the rules language. One for lists of any length has the longest
    /// that it was checked on.
    Formula(String, Option<usize>),
    /// The Grundy values repeat.
    Period(Period),
}

/// What stood in the way of a proof.
#[derive(Clone, Debug)]
pub enum Setback {
    /// A limit, before the search for a pattern had begun.
    Limit(Limit),
    /// What the prover reports.
    Prover(String),
    /// So many Grundy values prove no period, and then came a limit.
    NoPeriod(usize, Limit),
    /// The values are periodic, but automata could not compare the claim with them.
    ClaimNotCompared,
    /// The game splits, and neither a period nor its Grundy values at one size were asked for.
    Splits,
}
