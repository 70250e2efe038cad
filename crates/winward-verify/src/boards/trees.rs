//! Winning a switching game with two trees, as Lehman showed.
//!
//! The open cells are the edges of a graph, in which one player tries to join two ends and the other to keep them
//! apart. The winner's answers keep the property that [`Trees`] describes, so it need only be checked at the start.
//! That takes a few passes of union-find over the edges.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use winward_core::{Budget, Outcome};
use winward_lang::Interpreter;
use winward_structure::boards::{Network, Switching};

use super::{claims, opened};
use crate::claim::Role;
use crate::{Argument, Claim, Game, Rejection, ensure, premise};

/// Two disjoint sets of open cells, by which the player who answers wins.
///
/// For the player who joins, both join the same vertices, the two ends among them. Whenever the opponent cuts one in
/// two, a cell of the other mends it.
///
/// For the player who cuts, let the opponent have every other cell. Each set, with one more link between the ends, must
/// still be a forest. Whenever the opponent takes a cell of one, the other gets at most one cycle, which is then cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trees {
    /// The winner's first move, if she moves first.
    pub opening: Option<String>,
    /// The cells of each tree, numbered through the state, grids row by row.
    pub trees: [Vec<usize>; 2],
    /// Whether the winner is the player who cuts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cuts: bool,
}

/// The two vertices of a network that are to be joined.
const ENDS: [usize; 2] = [0, 1];

const NO_SWITCHING_GAME: &str = "this is no switching game, in which open cells are the edges of a graph";

impl Argument for Trees {
    const KIND: &'static str = "spanning trees";

    fn claim(&self, _: &Game) -> Claim {
        let winner = if self.cuts { Role::Cutter } else { Role::Joiner };
        Claim::Trees { opening: self.opening.clone(), winner }
    }

    fn quoted(&mut self) -> Vec<&mut String> {
        self.opening.iter_mut().collect()
    }

    fn establish(&self, game: &Game, budget: &Budget) -> Result<(), Rejection> {
        premise(Switching::new(&claims(&game.instance, budget)?), NO_SWITCHING_GAME)?;
        let instance = opened(game, self.opening.as_ref(), budget)?;
        let has_won_already = Interpreter::new(&instance, budget).ending(instance.start())? == Some(Outcome::Lose);
        if has_won_already {
            return Ok(());
        }
        let claims = claims(&instance, budget)?;
        let switching = premise(Switching::new(&claims), NO_SWITCHING_GAME)?;
        let trees = self.trees.each_ref().map(|tree| FxHashSet::from_iter(tree.iter().copied()));
        ensure(trees[0].is_disjoint(&trees[1]), "the trees share a cell")?;
        let winner = claims.mover.other();
        if self.cuts {
            let network = premise(switching.to_cut(winner), "keeping the ends apart does not win")?;
            ensure(keep_the_ends_apart(network, &trees), "a forest has a cycle, or joins the two ends")
        } else {
            let network = premise(switching.to_join(winner), "joining the ends does not win")?;
            ensure(
                span_the_same_vertices(network, &trees),
                "the trees do not both join the two ends and the same vertices",
            )
        }
    }
}

fn span_the_same_vertices(network: &Network, trees: &[FxHashSet<usize>; 2]) -> bool {
    let [first, second] = trees.each_ref().map(|tree| network.joined_by(|cell| tree.contains(&cell)));
    let [source, sink] = ENDS;
    let is_in_both_or_neither = |vertex| first.equiv(source, vertex) == second.equiv(source, vertex);
    first.equiv(source, sink) && (0..network.vertices).all(is_in_both_or_neither)
}

fn keep_the_ends_apart(network: &Network, forests: &[FxHashSet<usize>; 2]) -> bool {
    let is_given_away = |cell: usize| forests.iter().all(|forest| !forest.contains(&cell));
    for forest in forests {
        let mut components = network.joined_by(is_given_away);
        let links = network.edges.iter().filter(|(cell, _)| forest.contains(cell)).map(|&(_, ends)| ends);
        for [a, b] in links.chain([ENDS]) {
            let closes_a_cycle = !components.union(a, b);
            if closes_a_cycle {
                return false;
            }
        }
    }
    true
}
