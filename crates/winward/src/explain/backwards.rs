//! A small game, worked backwards from the end.

use super::{Block, listed};
use crate::{Edge, Node, Outcome, Tree};

/// The moves that one sentence names.
const MOST_NAMED: usize = 6;

fn word(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unknown", |outcome| ["lost", "drawn", "won"][outcome as usize])
}

pub(super) fn explain(tree: &Tree) -> Vec<Block> {
    // Each sentence then rests only on earlier ones, except where cycles make draws.
    let mut order: Vec<&Node> = tree.nodes.iter().rev().collect();
    order.sort_by_key(|node| (!node.edges.is_empty(), node.remoteness.unwrap_or(u64::MAX)));
    let intro = "Work backwards from the end. A position is won, lost or drawn for the player who is to move there.";
    vec![Block::Paragraph(intro.to_owned()), Block::List(order.into_iter().map(|node| sentence(tree, node)).collect())]
}

fn sentence(tree: &Tree, node: &Node) -> String {
    let at = node.position.one_line();
    let own = word(node.outcome);
    let leaves = |edge: &Edge| format!("`{}` leaves `{}`", edge.spelling, tree.nodes[edge.to].position.one_line());
    let mut best = node.edges.iter().filter(|edge| edge.is_best);
    let nearer =
        best.clone().find(|edge| tree.nodes[edge.to].remoteness.is_some_and(|moves| Some(moves) < node.remoteness));
    match (node.outcome, nearer.or(best.next())) {
        _ if node.edges.is_empty() => format!("At `{at}` the game is over: it is {own}."),
        (Some(Outcome::Win), Some(edge)) if node.remoteness.is_none() => format!(
            "`{at}` is won by endless play: {}, and the opponent can never force an end that suits him.",
            leaves(edge)
        ),
        (Some(Outcome::Win), Some(edge)) => {
            let whose = if tree.nodes[edge.to].outcome == Some(Outcome::Win) {
                "won, with the same player to move"
            } else {
                "lost for the opponent"
            };
            format!("At `{at}`, {}, which is {whose}. So it is won.", leaves(edge))
        }
        (_, Some(edge)) => format!("At `{at}` no move wins, but {}, which is drawn. So it is drawn.", leaves(edge)),
        _ => {
            let mut moves: Vec<String> = node.edges.iter().take(MOST_NAMED).map(leaves).collect();
            moves.extend(
                node.edges.len().checked_sub(MOST_NAMED + 1).map(|more| format!("there are {} more", more + 1)),
            );
            let all = ["That is a win", "Both are wins"].get(node.edges.len() - 1).unwrap_or(&"All are wins");
            format!("At `{at}`, {}. {all} for the opponent, so it is {own}.", listed(&moves))
        }
    }
}
