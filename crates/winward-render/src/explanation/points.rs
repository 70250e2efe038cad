//! A game for points: its margins, and the best play.

use winward_answer::{Edge, Graph, JudgedMove, Move, Position};
use winward_core::{Player, Points};

use super::{paragraph, table};
use crate::document::Block;
use crate::notation::{one_line, score, spell};
use crate::words::{counted, signed};

const MARGINS: &str = "The margin of a position is how many more points than the opponent the player to move will gain from \
    there on. A move is worth what it gains, less the margin that it leaves to the opponent; or plus that margin, if the \
    same player moves again. The margin is the most that any move is worth.";

/// Every position of a small game, each after all that it leads to.
pub(super) fn backwards(start: &Position, graph: &Graph) -> Vec<Block> {
    let mut order = Vec::new();
    visit(graph, 0, &mut vec![false; graph.nodes.len()], &mut order);
    let row = |index: usize| {
        let node = &graph.nodes[index];
        let sums: Vec<String> = node.edges.iter().filter_map(|edge| worth(graph, edge)).collect();
        let moves = if sums.is_empty() { "the game is over".to_owned() } else { sums.join("; ") };
        [one_line(&node.position), moves, node.margin.map_or("unknown".to_owned(), signed)]
    };
    let mut blocks = vec![
        Block::Paragraph(format!("{MARGINS} Work backwards from the end.")),
        table(["position", "what each move is worth", "margin"], order.into_iter().map(row)),
    ];
    if let Some(lead) = start.points().margin().ok().filter(|&lead| lead != 0) {
        blocks.push(Block::Paragraph(format!("The points so far add {} to the last margin.", signed(lead))));
    }
    blocks
}

/// It nests at most once for each node, and a graph that is explained has few.
fn visit(graph: &Graph, index: usize, is_visited: &mut [bool], order: &mut Vec<usize>) {
    if !std::mem::replace(&mut is_visited[index], true) {
        graph.nodes[index].edges.iter().for_each(|edge| visit(graph, edge.to, is_visited, order));
        order.push(index);
    }
}

/// `left: 4 - (-2) = 6`.
fn worth(graph: &Graph, edge: &Edge) -> Option<String> {
    let gain = i128::from(edge.gains.mover) - i128::from(edge.gains.other);
    let next = graph.nodes[edge.to].margin?;
    let (sign, total) = if edge.again { ('+', gain + i128::from(next)) } else { ('-', gain - i128::from(next)) };
    let next = if next < 0 { format!("({next})") } else { next.to_string() };
    Some(format!("{}: {gain} {sign} {next} = {total}", spell(&edge.made)))
}

pub(super) fn margins(moves: &[JudgedMove], is_whole: bool) -> Vec<Block> {
    let scope = if is_whole { "each move" } else { "the best of the moves" };
    let row = |judged: &JudgedMove| [spell(&judged.made), judged.margin.map_or("unknown".to_owned(), signed)];
    vec![
        paragraph(MARGINS),
        Block::Paragraph(format!(
            "There are too many positions to work through by hand, so this rests on a search. Here is how far ahead the \
             player to move ends after {scope}."
        )),
        table(["move", "margin"], moves.iter().map(row)),
    ]
}

pub(super) fn best_play(start: &Position, line: &[(Move, Position)], length: usize, totals: Points) -> Vec<Block> {
    let end = score(start, totals);
    if line.is_empty() {
        return vec![Block::Paragraph(format!("The game is over: {end}."))];
    }
    let name = |player| start.rules().player_name(player);
    let movers = [start].into_iter().chain(line.iter().map(|(_, next)| next)).map(Position::mover);
    let row = |((made, next), mover): (&(Move, Position), Player)| {
        let Points { mover: first, other: second } = next.points().passed_on(next.mover() == Player::First);
        [name(mover), spell(made), format!("{first} to {second}")]
    };
    let when = match length - line.len() {
        0 => "At the end".to_owned(),
        more => format!("After {} more", counted(more as u64, "move")),
    };
    vec![
        Block::Paragraph(format!(
            "Here is one game in which both play their best. The points of {} come first.",
            name(Player::First)
        )),
        table(["player", "move", "points"], line.iter().zip(movers).map(row)),
        Block::Paragraph(format!("{when}, {end}.")),
    ]
}
