//! Winning a switching game with two spanning trees, as Lehman showed.

use serde::{Deserialize, Serialize};
use winward_core::{Budget, Outcome};
use winward_lang::Interpreter;
use winward_structure::boards::{Claims, Network};

use super::{answerer_wins, lacking, opened};
use crate::{Argument, Rejection, Subject, ensure};

/// Two disjoint sets of open cells join the same posts, both sides among them. Whenever the opponent cuts one set in
/// two, a cell of the other mends it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trees {
    /// The winner's first move, if she moves first.
    pub opening: Option<String>,
    /// The cells of each tree, numbered row by row.
    pub trees: [Vec<usize>; 2],
}

impl Argument for Trees {
    const KIND: &'static str = "spanning trees";

    fn statement(&self) -> String {
        format!(
            "{} answers each cut of one of two spanning trees with the link of the other that mends it.",
            answerer_wins(self.opening.as_ref())
        )
    }

    fn check(&self, subject: &Subject, budget: &Budget) -> Result<(), Rejection> {
        let instance = opened(subject, self.opening.as_ref(), budget)?;
        if Interpreter::new(&instance, budget).ending(instance.start())? == Some(Outcome::Lose) {
            return ensure(!instance.rules().has_again(), "the turn may not have passed");
        }
        let network = Claims::new(&instance, budget).and_then(|claims| Network::new(&claims, claims.mover.other()));
        let network = network.ok_or_else(|| lacking("this is no unfinished switching game in normal play", budget))?;
        let first: std::collections::BTreeSet<&usize> = self.trees[0].iter().collect();
        ensure(!self.trees[1].iter().any(|cell| first.contains(cell)), "the trees share a cell")?;
        let reached = self.trees.each_ref().map(|tree| network.reached(tree));
        ensure(reached[0] == reached[1] && reached[0][1], "the trees do not both join the two sides and the same posts")
    }
}
