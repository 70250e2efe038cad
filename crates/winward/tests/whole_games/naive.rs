//! The value of every position, straight from the definitions, by stepping through the interpreter's moves.

use std::collections::HashMap;

use winward::{Options, Outcome, Player, Position};

struct Node {
    mover: Player,
    ending: Option<Outcome>,
    /// Each move's spelling, where it leads, and whether the mover goes again.
    moves: Vec<(String, usize, bool)>,
}

pub struct Truth {
    nodes: Vec<Node>,
    pub outcomes: Vec<Outcome>,
    pub remoteness: Vec<Option<u64>>,
}

fn for_mover(outcome: Outcome, again: bool) -> Outcome {
    if again { outcome } else { outcome.flipped() }
}

fn graph(start: &Position) -> Vec<Node> {
    let options = Options::new();
    let is_impartial = start.rules().is_impartial();
    let key = |position: &Position| {
        let mut parts = position.values();
        parts.sort();
        (parts, (!is_impartial).then(|| position.mover()))
    };
    let mut positions = vec![start.clone()];
    let mut numbers = HashMap::from([(key(start), 0)]);
    let mut nodes = Vec::new();
    while let Some(position) = positions.get(nodes.len()).cloned() {
        let numbered = |(spelling, next): (String, Position)| {
            let again = next.mover() == position.mover();
            let number = *numbers.entry(key(&next)).or_insert_with(|| {
                positions.push(next);
                positions.len() - 1
            });
            (spelling, number, again)
        };
        let moves = position.moves(&options).unwrap().into_iter().map(numbered).collect();
        nodes.push(Node { mover: position.mover(), ending: position.ending(&options).unwrap(), moves });
    }
    nodes
}

/// The wins and losses that can be forced, with the round in which each is found.
fn forced(nodes: &[Node], worth: impl Fn(&Node, Outcome) -> Outcome) -> Vec<Option<(Outcome, u64)>> {
    let ended =
        |node: &Node| node.ending.map(|ending| (worth(node, ending), 0)).filter(|known| known.0 != Outcome::Draw);
    let mut known: Vec<_> = nodes.iter().map(ended).collect();
    for round in 1.. {
        let before = known.clone();
        for (node, known) in
            nodes.iter().zip(&mut known).filter(|(node, known)| known.is_none() && node.ending.is_none())
        {
            let values = node
                .moves
                .iter()
                .map(|&(_, next, again)| before[next].map_or(Outcome::Draw, |known| for_mover(known.0, again)));
            *known = values.max().filter(|&best| best != Outcome::Draw).map(|best| (best, round));
        }
        if known == before {
            break;
        }
    }
    known
}

impl Truth {
    /// The start has number 0.
    pub fn new(start: &Position) -> Self {
        let nodes = graph(start);
        let text = start.rules().text().to_owned();
        let endless = [("first", Player::First), ("second", Player::Second)]
            .into_iter()
            .find_map(|(name, player)| text.contains(&format!("{name} wins if endless")).then_some(player));
        let endless =
            |node: &Node| endless.map_or(Outcome::Draw, |winner| for_mover(Outcome::Win, winner == node.mover));
        let decided = forced(&nodes, |_, ending| ending);
        let ended =
            forced(&nodes, |node, ending| if ending == Outcome::Draw { endless(node).flipped() } else { ending });
        let outcome = |(at, node): (usize, &Node)| match (decided[at], ended[at]) {
            (Some((outcome, _)), _) => outcome,
            (_, Some((outcome, _))) if outcome != endless(node) => Outcome::Draw,
            _ => endless(node),
        };
        let outcomes = nodes.iter().enumerate().map(outcome).collect();
        Self { outcomes, remoteness: decided.iter().map(|known| known.map(|known| known.1)).collect(), nodes }
    }

    /// The moves from the start, and what each is worth.
    pub fn moves(&self) -> Vec<(&str, Option<Outcome>)> {
        self.nodes[0]
            .moves
            .iter()
            .map(|(spelling, next, again)| (&**spelling, Some(for_mover(self.outcomes[*next], *again))))
            .collect()
    }

    /// The start's Grundy value, in an impartial game in normal play, if it has one.
    pub fn grundy(&self) -> Option<u64> {
        let mut values = vec![None; self.nodes.len()];
        while values[0].is_none() {
            let before = values.clone();
            for (at, node) in self.nodes.iter().enumerate().rev().filter(|(at, _)| before[*at].is_none()) {
                let options: Option<Vec<u64>> =
                    node.moves.iter().map(|&(_, next, again)| values[next].filter(|_| !again)).collect();
                let options = options.filter(|_| node.ending.is_none_or(|ending| ending == Outcome::Lose));
                values[at] = options.and_then(|options| (0..).find(|value| !options.contains(value)));
            }
            if values == before {
                break;
            }
        }
        values[0]
    }
}
