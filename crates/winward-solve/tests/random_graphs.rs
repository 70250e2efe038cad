//! Every general engine against a naive solver, on random graphs.

use fastrand::Rng;
use winward_core::Outcome::{self, Draw, Lose, Win};
use winward_core::{Budget, Game, Halt, Moves, Step};
use winward_solve::general::{Counts, Engine, Finiteness, Solution, finiteness, solve_all, solve_starts, solve_with};
use winward_solve::monte_carlo::promising_move;
use winward_solve::proof::{Cycles, PlainSearch};

#[derive(Clone)]
struct Node {
    first_moves: bool,
    ending: Option<Outcome>,
    moves: Vec<usize>,
    height: i64,
}

#[derive(Clone)]
struct Graph {
    nodes: Vec<Node>,
    words: usize,
    /// What endless play is worth to the first player.
    endless: Outcome,
    /// Nodes from this one on lie beyond the horizon.
    horizon: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Graded,
    Acyclic,
    Cyclic,
}

impl Graph {
    fn random(rng: &mut Rng, kind: Kind, width: usize) -> Self {
        let len = width * rng.usize(1..9);
        let node = |id: usize| {
            let below = (id / width + 1) * width;
            let targets = match kind {
                Kind::Graded => below..len.min(below + width),
                Kind::Acyclic => below..len,
                Kind::Cyclic => 0..len,
            };
            let degree = if targets.is_empty() { 0 } else { rng.usize(usize::from(width > 99)..5) };
            let ending = (rng.u8(..8) == 0).then(|| [Win, Lose, Draw][rng.usize(..3)]);
            let moves = (0..degree).map(|_| rng.usize(targets.clone())).collect();
            Node { first_moves: rng.bool(), ending, moves, height: -((id / width) as i64) }
        };
        let nodes = (0..len).map(node).collect();
        Self { nodes, words: rng.usize(1..4), endless: [Win, Lose, Draw, Draw][rng.usize(..4)], horizon: len }
    }

    fn key(&self, id: usize) -> Vec<u64> {
        (0..self.words).map(|word| id as u64 * (word as u64 + 1)).collect()
    }

    fn seen_by(&self, id: usize, for_first: Outcome) -> Outcome {
        if self.nodes[id].first_moves { for_first } else { for_first.flipped() }
    }

    /// Iterates the minimax equations from `initial` values for the first player. Returns the values for the player to
    /// move, and the round in which each last changed.
    fn iterate(&self, initial: Outcome) -> Vec<(Outcome, u64)> {
        let mut values: Vec<(Outcome, u64)> = vec![(initial, 0); self.nodes.len()];
        for round in 0.. {
            let next = self.nodes.iter().enumerate().map(|(id, node)| {
                let best = node.moves.iter().map(|&child| self.seen_by(id, values[child].0)).max();
                let value = self.seen_by(id, node.ending.or(best).unwrap_or(Lose));
                if value == values[id].0 { values[id] } else { (value, round) }
            });
            let next: Vec<_> = next.collect();
            if next == values {
                break;
            }
            values = next;
        }
        values.into_iter().enumerate().map(|(id, (value, round))| (self.seen_by(id, value), round)).collect()
    }

    fn naive(&self) -> Vec<(Outcome, Option<u64>)> {
        let both = self.iterate(self.endless).into_iter().zip(self.iterate(Draw));
        both.map(|((outcome, _), (finite, round))| (outcome, (finite != Draw).then_some(round))).collect()
    }

    fn reachable(&self, starts: usize) -> Vec<usize> {
        let mut all: Vec<_> = (0..starts).collect();
        let mut seen: Vec<_> = (0..self.nodes.len()).map(|id| id < starts).collect();
        let mut next = 0;
        while let Some(node) = all.get(next).map(|&id| &self.nodes[id]) {
            all.extend(
                node.moves.iter().filter(|&&child| node.ending.is_none() && !std::mem::replace(&mut seen[child], true)),
            );
            next += 1;
        }
        all
    }

    fn assert_solved(&self, solution: &Solution, starts: usize) {
        let naive = self.naive();
        let reachable = self.reachable(starts);
        for &id in &reachable {
            let verdict = solution.verdict(self, &self.key(id));
            assert_eq!((verdict.outcome, verdict.remoteness), (Some(naive[id].0), naive[id].1), "{solution:?}");
        }
        assert_eq!(solution.counts(), Some(reachable.iter().map(|&id| Some(naive[id].0)).collect::<Counts>()));
    }
}

impl Game for Graph {
    fn words(&self) -> usize {
        self.words
    }

    fn expand(&self, position: &[u64], moves: &mut Moves) -> Result<Option<Outcome>, Halt> {
        let node = &self.nodes[position[0] as usize];
        for &child in node.moves.iter().filter(|_| node.ending.is_none()) {
            let step = if self.nodes[child].first_moves == node.first_moves { Step::Again } else { Step::Pass };
            moves.push_step(&self.key(child), if child < self.horizon { step } else { Step::Beyond });
        }
        Ok(node.ending)
    }

    fn endless(&self, position: &[u64]) -> Outcome {
        self.seen_by(position[0] as usize, self.endless)
    }

    fn height(&self, position: &[u64]) -> Option<i64> {
        Some(self.nodes[position[0] as usize].height)
    }
}

fn graphs(count: u64) -> impl Iterator<Item = (Graph, Kind, Rng)> {
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let kind = [Kind::Graded, Kind::Acyclic, Kind::Cyclic][seed as usize % 3];
        let width = rng.usize(1..7);
        (Graph::random(&mut rng, kind, width), kind, rng)
    })
}

#[test]
fn each_strong_engine_agrees_or_declines() {
    for (graph, kind, _) in graphs(900) {
        for (engine, must) in [(Engine::Tiers, true), (Engine::Sweep, kind != Kind::Cyclic), (Engine::Graph, true)] {
            match solve_with(engine, &graph, &graph.key(0), &Budget::unlimited()).unwrap() {
                Some(solution) => graph.assert_solved(&solution, 1),
                None => assert!(!must, "{engine:?} declined"),
            }
        }
    }
}

#[test]
fn large_graphs_are_solved_alike_on_any_number_of_threads() {
    for (seed, kind) in [Kind::Graded, Kind::Acyclic, Kind::Cyclic].into_iter().enumerate() {
        let graph = Graph::random(&mut Rng::with_seed(seed as u64 + 3), kind, 9000);
        let starts: Vec<u64> = (0..9000).flat_map(|id| graph.key(id)).collect();
        for threads in [1, 3] {
            graph.assert_solved(&solve_all(&graph, &starts, &Budget::unlimited().with_threads(threads)).unwrap(), 9000);
        }
    }
}

#[test]
fn search_finds_the_outcome_and_a_move_that_keeps_it() {
    for (graph, ..) in graphs(3000) {
        let solution = solve_starts(&graph, &graph.key(0), &Budget::unlimited()).unwrap();
        let naive = graph.naive();
        let known = |id: usize| solution.verdict(&graph, &graph.key(id)).outcome;
        assert_eq!(known(0), Some(naive[0].0));
        assert!((0..graph.nodes.len()).all(|id| known(id).is_none_or(|outcome| outcome == naive[id].0)));
        if graph.nodes[0].ending.is_none() && naive[0].0 != Lose {
            let keeps = |&child: &usize| {
                known(child).map(|outcome| graph.seen_by(0, graph.seen_by(child, outcome))) == known(0)
            };
            assert!(graph.nodes[0].moves.iter().any(keeps));
        }
    }
}

#[test]
fn what_is_reported_under_a_horizon_holds_beyond_it() {
    let mut reported = 0;
    for (whole, _, mut rng) in graphs(3000) {
        let graph = Graph { horizon: rng.usize(1..=whole.nodes.len()), ..whole.clone() };
        let naive = whole.naive();
        for solve in [solve_all, solve_starts] {
            let solution = solve(&graph, &graph.key(0), &Budget::unlimited()).unwrap();
            assert!(solution.verdict(&graph, &graph.key(0)).outcome.is_some() || solution.limit().is_some());
            for (id, &(outcome, remoteness)) in naive.iter().enumerate() {
                let verdict = solution.verdict(&graph, &graph.key(id));
                assert!(verdict.outcome.is_none_or(|found| found == outcome));
                assert!(verdict.remoteness.is_none() || verdict.remoteness == remoteness);
                reported += usize::from(verdict.outcome.is_some() && solution.limit().is_some());
            }
        }
    }
    assert!(reported > 1000);
}

#[test]
fn a_cycle_is_found_just_where_there_is_one() {
    for (graph, ..) in graphs(900) {
        let live = |id: &usize| graph.nodes[*id].ending.is_none();
        let step = |ids: Vec<usize>, _| {
            let children = ids.into_iter().filter(live).flat_map(|id| graph.nodes[id].moves.clone());
            children.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
        };
        let ends = (0..=graph.nodes.len()).fold(vec![0], step).is_empty();
        match finiteness(&graph, &graph.key(0), u64::MAX, &Budget::unlimited()).unwrap() {
            Finiteness::Cycle { lead, cycle } => {
                let follow = |id: usize, moves: &[usize]| moves.iter().fold(id, |id, &at| graph.nodes[id].moves[at]);
                assert!(!ends && !cycle.is_empty());
                assert_eq!(follow(follow(0, &lead), &cycle), follow(0, &lead));
            }
            found => assert!(ends && found == Finiteness::Finite),
        }
    }
}

#[test]
fn the_search_with_a_bounded_table_is_right_with_cycles_too() {
    let mut given_up = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::random(rng, if seed % 3 == 0 { Kind::Acyclic } else { Kind::Cyclic }, 3);
        let (naive, budget) = (graph.naive(), Budget::unlimited().with_threads(1 + seed as usize % 2));
        // What it keeps from one start must be right for the next.
        let mut search = PlainSearch::new(&graph, Cycles::Judge, &budget).unwrap();
        for (id, (truth, _)) in naive.iter().enumerate() {
            let (outcome, kept_by) = search.solve(&graph.key(id)).unwrap();
            assert_eq!(outcome, *truth, "seed {seed}, node {id}");
            assert!(kept_by.is_none_or(|(child, outcome)| naive[child[0] as usize].0 == outcome));
        }
        match PlainSearch::new(&graph, Cycles::GiveUp, &budget).unwrap().solve(&graph.key(0)) {
            Ok((outcome, _)) => assert_eq!(outcome, naive[0].0),
            Err(_) => given_up += usize::from(seed % 3 > 0) + 1000 * usize::from(seed % 3 == 0),
        }
    }
    assert!((1..1000).contains(&given_up), "{given_up}");
}

#[test]
fn a_guess_is_right_once_the_playouts_have_covered_a_small_game() {
    for seed in 0..200 {
        let graph = Graph::random(&mut Rng::with_seed(seed), Kind::Acyclic, 2);
        let (naive, start) = (graph.naive(), &graph.nodes[0]);
        let guess = promising_move(&graph, &graph.key(0), 20_000, seed, &Budget::unlimited()).unwrap();
        assert_eq!(guess.is_none(), start.ending.is_some() || start.moves.is_empty());
        if let Some(child) = guess.map(|index| start.moves[index]) {
            assert_eq!(graph.seen_by(0, graph.seen_by(child, naive[child].0)), naive[0].0, "seed {seed}");
        }
    }
}

#[test]
fn a_game_that_outgrows_the_graph_goes_to_the_tiers_and_keeps_a_short_win() {
    let mut graph = Graph::random(&mut Rng::with_seed(5), Kind::Cyclic, 20_000);
    graph.words = 1;
    let starts: Vec<u64> = (0..100).collect();
    let within = |graph: &Graph, bytes: usize| {
        solve_all(graph, &starts, &Budget::unlimited().with_threads(1).with_memory(bytes)).unwrap()
    };
    // Moves stay within a stretch of nodes or go on to the next, which makes many small tiers.
    let (len, mut rng) = (graph.nodes.len(), Rng::with_seed(0));
    for (id, node) in graph.nodes.iter_mut().enumerate() {
        let first = id / 2000 * 2000;
        node.height = -(first as i64);
        node.moves = (0..6).map(|_| rng.usize(first..len.min(first + 4000))).collect();
    }
    assert_eq!(within(&graph, 1 << 30).engine(), Engine::Graph);
    let solution = within(&graph, 60 * len);
    assert_eq!(solution.engine(), Engine::Tiers);
    graph.assert_solved(&solution, 100);

    graph.nodes.iter_mut().for_each(|node| node.height = 0);
    (graph.nodes[0].ending, graph.nodes[0].moves[0]) = (None, 1);
    graph.nodes[1] = Node { first_moves: !graph.nodes[0].first_moves, ending: Some(Lose), ..graph.nodes[1].clone() };
    let partial = within(&graph, 60 * len);
    assert!(partial.limit().is_some() && partial.counts().is_none());
    assert_eq!([0, 1].map(|id| partial.verdict(&graph, &[id]).remoteness), [Some(1), Some(0)]);
}
