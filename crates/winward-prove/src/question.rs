//! What the prover is asked, and what it answers.

use winward_core::heap::Period;
use winward_core::{Budget, Label, Measure, Outcome};
use winward_lang::{Formula, Instance, Position};
use winward_pack::Packing;
use winward_structure::symbolic::Family;
use winward_verify::listing::Listing;
use winward_verify::theorem::Theorem;
use winward_verify::{Argument, Checked, Game, Rejection, Statement};

/// What is to be proved.
pub struct Question<'a> {
    /// The game.
    pub instance: &'a Instance,
    /// The positions.
    pub family: Family,
    /// Whether the outcomes are wanted, or the Grundy values.
    pub measure: Measure,
    /// Where the user says that the mover loses, or what the Grundy value is.
    pub claim: Option<&'a Formula>,
    /// Whether to look for formulas once the labels are proved.
    pub wants_formulas: bool,
    /// How tables are solved.
    pub packing: Packing,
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
    /// A theorem, with the period along each coordinate if its labels repeat.
    Proved(Checked<Theorem>, Vec<(usize, Period)>),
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
        let mut game = Game::new(self.instance.clone());
        game.set.clone_from(&self.family.set);
        winward_verify::check(argument, &game, budget).map_err(Rejection::as_own_fault)
    }

    /// A statement about the family, with no formula yet.
    pub(crate) fn statement(&self) -> Statement {
        let mut statement = Statement { measure: self.measure, ..Statement::default() };
        if self.family != Family::whole(self.instance) {
            let states = self.instance.rules().states.iter().zip(&self.family.free);
            let names = states.filter(|&(_, &is_free)| is_free).map(|(state, _)| state.name.clone());
            statement.free = Some(names.collect());
        }
        statement
    }

    /// The claim as the user wrote it.
    pub(crate) fn claim_text(&self) -> Option<String> {
        self.claim.map(|claim| claim.source.text().to_owned())
    }

    /// The outcome that a claim is a condition for. There is none if it gives Grundy values.
    pub(crate) fn claimed_outcome(&self) -> Option<Outcome> {
        match self.measure {
            Measure::Outcome => Some(Outcome::Lose),
            Measure::Grundy => None,
        }
    }
}
