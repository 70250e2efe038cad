//! A small game, worked backwards from the end.

use winward_answer::{Edge, Graph, Node};
use winward_core::Outcome;

use super::paragraph;
use crate::document::Block;
use crate::notation::{one_line, spell};
use crate::words::{listed, outcome_adjective};

/// The moves that one sentence names.
const MOST_NAMED: usize = 6;

pub(super) fn explain(graph: &Graph) -> Vec<Block> {
    // Each sentence then rests only on earlier ones, except where cycles make draws.
    let mut order: Vec<&Node> = graph.nodes.iter().rev().collect();
    order.sort_by_key(|node| (!node.edges.is_empty(), node.remoteness.unwrap_or(u64::MAX)));
    vec![
        paragraph("Work backwards from the end. A position is won, lost or drawn for the player who is to move there."),
        Block::List(order.into_iter().map(|node| sentence(graph, node)).collect()),
    ]
}

fn sentence(graph: &Graph, node: &Node) -> String {
    let at = one_line(&node.position);
    let own = outcome_adjective(node.outcome);
    let leaves = |edge: &Edge| format!("`{}` leaves `{}`", spell(&edge.made), one_line(&graph.nodes[edge.to].position));
    match (node.outcome, graph.best_edge(node)) {
        _ if node.edges.is_empty() => format!("At `{at}` the game is over: it is {own}."),
        (Some(Outcome::Win), Some(edge)) if node.remoteness.is_none() => {
            format!(
                "`{at}` is won by endless play: {}, and the opponent can never force an end that suits him.",
                leaves(edge)
            )
        }
        (Some(Outcome::Win), Some(edge)) => {
            let whose = if edge.again { "won, with the same player to move" } else { "lost for the opponent" };
            format!("At `{at}`, {}, which is {whose}. So it is won.", leaves(edge))
        }
        (_, Some(edge)) => format!("At `{at}` no move wins, but {}, which is drawn. So it is drawn.", leaves(edge)),
        (_, None) => {
            let mut moves: Vec<String> = node.edges.iter().take(MOST_NAMED).map(leaves).collect();
            if node.edges.len() > MOST_NAMED {
                moves.push(format!("there are {} more", node.edges.len() - MOST_NAMED));
            }
            let all = match node.edges.len() {
                1 => "That is a win",
                2 => "Both are wins",
                _ => "All are wins",
            };
            format!("At `{at}`, {}. {all} for the opponent, so it is {own}.", listed(&moves))
        }
    }
}
