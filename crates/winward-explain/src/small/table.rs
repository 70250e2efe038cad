//! Makes a strategy's table short, by choosing the moves after which cases merge.
//!
//! The shortest table is hard to find, as the smallest cover by sets is. So one is built from the end, by what each position
//! would cost if nothing merged. Then, while the work lasts, each row tries its other moves, with the rows that are there
//! already counted as free.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Limit, Outcome, Player};
use winward_lang::{Instance, Move, Position};

use super::arena::Arena;
use crate::miss::optional;

const MOST_POSITIONS: usize = 50_000;
/// The moves that are followed in all, while tables are compared.
const MOST_WORK: usize = 20_000_000;

/// The move at each position of a short strategy by which `player` gets `guarantee`. There is none for a large game, or one
/// with cycles.
pub fn short_strategy(
    game: &Instance,
    player: Player,
    guarantee: Outcome,
    budget: &Budget,
) -> Result<Option<FxHashMap<Position, Move>>, Limit> {
    let arena = optional(Arena::new(game, MOST_POSITIONS, budget))?;
    let Some(arena) = arena.filter(|arena| arena.outcome(0, player) >= guarantee) else { return Ok(None) };
    let mut table = Table { arena: &arena, player, guarantee, choices: vec![0; arena.nodes.len()], work: 0 };
    table.choose_cheapest(&[]);
    let mut rows = table.rows();
    loop {
        let before = rows.len();
        table.choose_cheapest(&rows);
        for row in rows.clone() {
            budget.check()?;
            rows = table.improved(row, rows);
        }
        if rows.len() == before {
            break;
        }
    }
    let row = |&node: &usize| {
        let (made, _) = arena.nodes[node].edges[table.choices[node]];
        (arena.nodes[node].position.clone(), arena.moves[made].clone())
    };
    Ok(Some(rows.iter().map(row).collect()))
}

struct Table<'a> {
    arena: &'a Arena,
    player: Player,
    guarantee: Outcome,
    /// For each node of the player's, the index of her edge.
    choices: Vec<usize>,
    work: usize,
}

impl Table<'_> {
    fn is_a_row(&self, node: usize) -> bool {
        self.arena.mover(node) == self.player && !self.arena.is_over(node)
    }

    /// The index of each edge that keeps the guarantee, with where it leads.
    fn good_edges(&self, node: usize) -> Vec<(usize, usize)> {
        let edges = self.arena.successors(node).enumerate();
        edges.filter(|&(_, next)| self.arena.outcome(next, self.player) >= self.guarantee).collect()
    }

    /// At each node but those of `kept`, chooses the move that adds the fewest rows to those.
    fn choose_cheapest(&mut self, kept: &[usize]) {
        let mut is_kept = vec![false; self.choices.len()];
        kept.iter().for_each(|&node| is_kept[node] = true);
        let mut costs = vec![0u64; self.choices.len()];
        for &node in self.arena.order.iter().filter(|&&node| !is_kept[node]) {
            if !self.is_a_row(node) {
                costs[node] = self.arena.successors(node).map(|next| costs[next]).fold(0, u64::saturating_add);
            } else if let Some((edge, next)) = self.good_edges(node).into_iter().min_by_key(|&(_, next)| costs[next]) {
                (self.choices[node], costs[node]) = (edge, costs[next].saturating_add(1));
            }
        }
    }

    /// The nodes at which the player moves, in any play that follows her choices.
    fn rows(&mut self) -> Vec<usize> {
        let mut seen = rustc_hash::FxHashSet::from_iter([0]);
        let mut queue = vec![0];
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            let edges = &self.arena.nodes[node].edges;
            let followed =
                if self.is_a_row(node) { &edges[self.choices[node]..=self.choices[node]] } else { &edges[..] };
            self.work += followed.len();
            queue.extend(followed.iter().map(|&(_, next)| next).filter(|&next| seen.insert(next)));
            done += 1;
        }
        queue.retain(|&node| self.is_a_row(node));
        queue
    }

    /// The rows once `row` has the move that makes them fewest.
    fn improved(&mut self, row: usize, mut rows: Vec<usize>) -> Vec<usize> {
        for (edge, _) in self.good_edges(row) {
            let old = self.choices[row];
            if edge == old || self.work > MOST_WORK {
                continue;
            }
            self.choices[row] = edge;
            match self.rows() {
                fewer if fewer.len() < rows.len() => rows = fewer,
                _ => self.choices[row] = old,
            }
        }
        rows
    }
}
