//! The value of every position, by iterating the definitions until nothing changes.

use std::collections::HashMap;

use winward_core::{Counts, Game, Moves, Outcome, Step};
use winward_tiers::{Scale, outcome_value};

struct Node {
    key: Vec<u64>,
    /// The outcome and the payoff, if play has ended.
    ending: Option<(Outcome, i64)>,
    /// The child, whether the same player moves next, and the gain.
    moves: Vec<(usize, bool, i64)>,
}

/// Each canonical position with its value.
pub struct Truth(pub Vec<(Vec<u64>, i64)>);

impl Truth {
    /// Nothing if the game has a fault, or more than `most` positions.
    pub fn new(game: &dyn Game, starts: &[u64], scale: Scale, most: usize) -> Option<Self> {
        let nodes = graph(game, starts, scale, most)?;
        let values = match scale {
            Scale::Outcomes => outcomes(game, &nodes),
            Scale::Margins => margins(&nodes),
        };
        Some(Self(nodes.into_iter().map(|node| node.key).zip(values).collect()))
    }

    pub fn counts(&self) -> Counts {
        self.0.iter().map(|(_, value)| Some(Outcome::of_margin(*value))).collect()
    }
}

fn graph(game: &dyn Game, starts: &[u64], scale: Scale, most: usize) -> Option<Vec<Node>> {
    let mut keys: Vec<Vec<u64>> = starts.chunks(game.words()).map(<[u64]>::to_vec).collect();
    keys.sort();
    keys.dedup();
    let mut numbers: HashMap<Vec<u64>, usize> = keys.iter().cloned().zip(0..).collect();
    let (mut nodes, mut moves) = (Vec::new(), Moves::new(game.words()));
    while let Some(key) = keys.get(nodes.len()).cloned() {
        moves.clear();
        let ending = game.expand(&key, &mut moves).ok().filter(|_| keys.len() <= most)?;
        let has_points = scale == Scale::Margins;
        let ending = ending.map(|outcome| (outcome, if has_points { moves.payoff().margin().unwrap() } else { 0 }));
        let mut node = Node { key, ending, moves: Vec::new() };
        for (at, (child, step)) in moves.iter().enumerate().filter(|_| ending.is_none()) {
            let mut child = child.to_vec();
            game.canonical(&mut child);
            let number = *numbers.entry(child.clone()).or_insert_with(|| (keys.push(child), keys.len() - 1).1);
            let gain = if has_points { moves.gains(at).margin().unwrap() } else { 0 };
            node.moves.push((number, step == Step::Again, gain));
        }
        nodes.push(node);
    }
    Some(nodes)
}

/// For each position its outcome where all start as `initial` gives, and the round in which it last changed.
fn iterate(nodes: &[Node], initial: impl Fn(&Node) -> Outcome) -> Vec<(Outcome, u64)> {
    let mut values: Vec<_> = nodes.iter().map(|node| (initial(node), 0)).collect();
    for round in 0.. {
        let next = nodes.iter().zip(&values).map(|(node, &(old, since))| {
            let after = |&(child, again, _): &(usize, bool, i64)| {
                if again { values[child].0 } else { values[child].0.flipped() }
            };
            let new = node.ending.map(|ending| ending.0).or(node.moves.iter().map(after).max()).unwrap();
            (new, if new == old { since } else { round })
        });
        let next: Vec<_> = next.collect();
        if next == std::mem::replace(&mut values, next.clone()) {
            break;
        }
    }
    values
}

fn outcomes(game: &dyn Game, nodes: &[Node]) -> Vec<i64> {
    let both = iterate(nodes, |node| game.endless(&node.key)).into_iter().zip(iterate(nodes, |_| Outcome::Draw));
    both.map(|((outcome, _), (finite, round))| outcome_value(outcome, (finite != Outcome::Draw).then_some(round)))
        .collect()
}

fn margins(nodes: &[Node]) -> Vec<i64> {
    let mut values = vec![0; nodes.len()];
    loop {
        let after =
            |&(child, again, gain): &(usize, bool, i64)| gain + if again { values[child] } else { -values[child] };
        let best = |node: &Node| node.ending.map(|ending| ending.1).or(node.moves.iter().map(after).max()).unwrap();
        let next: Vec<i64> = nodes.iter().map(best).collect();
        if next == values {
            return values;
        }
        values = next;
    }
}
