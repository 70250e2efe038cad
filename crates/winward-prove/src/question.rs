//! What the prover is asked, and what it answers.

use std::time::Duration;

use winward_core::heap::Period;
use winward_core::{Budget, Label, Measure, Outcome};
use winward_lang::{Formula, Instance, Position};
use winward_pack::Packing;
use winward_structure::symbolic::Family;
use winward_verify::any_length::AnyLength;
use winward_verify::every_size::EverySize;
use winward_verify::listing::Listing;
use winward_verify::theorem::Theorem;
use winward_verify::{Argument, Checked, Game, Rejection, Statement};

/// What is to be proved.
pub struct Question<'a> {
    /// The game as the user set it up.
    pub game: &'a Game,
    /// What is to be known, and of which positions. It has no formulas.
    pub states: &'a Statement,
    /// The game in which those are positions.
    pub instance: &'a Instance,
    /// Those positions.
    pub family: &'a Family,
    /// Where the user says that the mover loses, or what the Grundy value is.
    pub claim: Option<&'a Formula>,
    /// Whether to look for formulas once the labels are proved.
    pub wants_formulas: bool,
    /// How long to look for the winning move, if at all.
    pub time_for_reply: Option<Duration>,
    /// How tables are solved.
    pub packing: Packing,
}

/// How Grundy values or outcomes repeat.
#[derive(Clone, Debug, Default)]
pub struct Repetition {
    /// The period along each free coordinate, if each has one.
    pub periods: Vec<(usize, Period)>,
    /// What a Grundy value grows by with each period, where there is just one coordinate.
    pub saltus: u64,
}

/// A pattern that fits a table and is not proved.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// Where the mover loses, or the Grundy value.
    pub formula: String,
    /// It holds wherever the free coordinates add up to at most this.
    pub checked_to: u64,
    /// Whether some of those positions are drawn, so that not all others are won.
    pub has_draws: bool,
    /// If it is about lists of any length, the longest that it was checked on.
    pub longest: Option<usize>,
}

/// A position at which a claim is wrong.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The first such by the sum of its numbers, and then in dictionary order.
    pub position: Position,
    /// Its true label.
    pub label: Label,
}

/// What the prover found.
#[derive(Debug)]
pub enum Finding {
    /// A theorem.
    Proved(Checked<Theorem>, Repetition),
    /// A theorem about a list of any length.
    AnyLength(Checked<AnyLength>),
    /// A theorem about a board of every size.
    EverySize(Checked<EverySize>),
    /// A table of all positions.
    Listed(Checked<Listing>),
    /// The claim is false.
    Refuted(Refutation),
    /// Nothing was proved.
    Unknown {
        /// The best guess.
        conjecture: Option<Conjecture>,
        /// What stood in the way.
        reason: String,
    },
}

impl Question<'_> {
    /// Has the checker accept what was found.
    pub(crate) fn checked<A: Argument>(&self, argument: A, budget: &Budget) -> Result<Checked<A>, winward_lang::Error> {
        winward_verify::check(argument, self.game, budget).map_err(Rejection::as_own_fault)
    }

    /// The claim as the user wrote it.
    pub(crate) fn claim_text(&self) -> Option<String> {
        self.claim.map(|claim| claim.source.text().to_owned())
    }

    /// The outcome that a claim is a condition for. There is none if it gives Grundy values.
    pub(crate) fn claimed_outcome(&self) -> Option<Outcome> {
        match self.states.measure {
            Measure::Outcome => Some(Outcome::Lose),
            Measure::Grundy => None,
        }
    }
}
