//! The shortest case analysis by which the *hero* gets her result.
//!
//! A position is *settled* once nothing more need be said: the game is over, or she holds a sure pattern, or for a draw no
//! play can lose. At any other, each of the opponent's moves either lets her settle the game at once, and is dealt with by
//! naming that *threat*, or is a case. Moves that a symmetry relates are one case, and a single case only lengthens its line.
//! One pass from the end finds what each position costs to tell, and the hero always makes the move that costs least.

use rustc_hash::FxHashSet;
use winward_answer::reasoning::Played;
use winward_answer::reasoning::analysis::{Analysis, Case, Defence, Options, Threat};
use winward_answer::{Move, Part, Position};
use winward_core::{Budget, Limit, Outcome, Player};
use winward_lang::Instance;

use super::arena::Arena;
use super::patterns::{Cells, Marks, members};
use super::symmetry::{self, Symmetries};
use crate::miss::{Found, needed, optional, require};

const MOST_POSITIONS: usize = 150_000;
const MOST_CELLS: u64 = 80;
/// What it costs a reader to follow one move, to begin a case, and to learn a pattern.
const MOVE: u64 = 1;
const CASE: u64 = 3;
const PATTERN: u64 = 8;
/// An analysis with more cases is no better than a table.
const MOST_CASES: usize = 40;
/// Nor is one that costs more before cases are merged, or that has more threats at one position.
const LARGEST_COST: u64 = 2000;
const MOST_THREATS: usize = 4;
/// Every choice among so many classes of patterns is tried.
const MOST_PATTERNS: usize = 5;
const NEVER: u64 = u64::MAX;

/// How the better-placed player wins at `position`, or how each holds the draw, unless that takes too many cases.
pub fn by_cases(position: &Position, budget: &Budget) -> Result<Option<Vec<Analysis>>, Limit> {
    optional(find(position, budget))
}

fn find(position: &Position, budget: &Budget) -> Found<Vec<Analysis>> {
    let game = needed(position.single().filter(|part| part.size() <= MOST_CELLS).and_then(Part::plain))?;
    require(!game.rules().has_again())?;
    let arena = &Arena::new(game, MOST_POSITIONS, budget)?;
    let symmetries = &symmetry::find(arena, budget)?;
    let mover = arena.mover(0);
    let heroes = match position.favourite(arena.outcome(0, mover)) {
        (winner, Outcome::Win) => vec![(winner, Outcome::Win)],
        _ => vec![(mover, Outcome::Draw), (mover.other(), Outcome::Draw)],
    };
    let analyse = |(hero, guarantee)| {
        let marks = Marks::new(arena, hero).filter(|_| guarantee == Outcome::Win);
        let stage = Stage { game, arena, symmetries, marks, hero, guarantee };
        let mut analyst = stage.best_analyst(budget)?;
        require(analyst.costs[0] <= LARGEST_COST)?;
        analyst.analysis()
    };
    heroes.into_iter().map(analyse).collect()
}

struct Stage<'a> {
    game: &'a Instance,
    arena: &'a Arena,
    symmetries: &'a Symmetries,
    marks: Option<Marks>,
    hero: Player,
    guarantee: Outcome,
}

impl Stage<'_> {
    /// With the patterns that make the analysis shortest. They are wanted only where play always fills the board.
    fn best_analyst(&self, budget: &Budget) -> Found<Analyst<'_>> {
        let arena = self.arena;
        let marked =
            |node: usize| arena.nodes[node].cells.iter().zip(&arena.nodes[0].cells).filter(|(a, b)| a != b).count();
        let lengths: FxHashSet<usize> =
            (0..arena.nodes.len()).filter(|&node| arena.is_over(node)).map(marked).collect();
        let Some(marks) = self.marks.as_ref().filter(|_| lengths.len() == 1) else {
            return Ok(Analyst::new(self, None));
        };
        let mut classes = marks.classes(arena, &self.symmetries.generators);
        classes.truncate(MOST_PATTERNS);
        let price =
            |own: &Analyst<'_>| own.costs[0].saturating_add(PATTERN * own.patterns.iter().flatten().count() as u64);
        let mut best: Option<Analyst<'_>> = None;
        for choice in 1..1u32 << classes.len() {
            budget.check()?;
            let chosen =
                classes.iter().zip(0..).filter(|(_, index)| choice >> index & 1 == 1).map(|(class, _)| class.clone());
            best = best.into_iter().chain([Analyst::new(self, Some(chosen.collect()))]).min_by_key(price);
        }
        Ok(best.filter(|best| best.costs[0] <= LARGEST_COST).unwrap_or_else(|| Analyst::new(self, None)))
    }

    fn position(&self, node: usize) -> Position {
        Part::from(self.game.with_start(self.arena.nodes[node].position.clone())).into()
    }

    fn played(&self, node: usize, (made, next): Edge) -> Played {
        Played::new(&self.position(node), Move::plain(self.game, self.arena.moves[made].clone()), self.position(next))
    }
}

/// The index of a move, and the node that it leads to.
type Edge = (usize, usize);

/// The opponent's moves at one position.
#[derive(Default)]
struct Sorted {
    fatal: Vec<Edge>,
    /// Each of the hero's moves, with one node at which it settles the game.
    threats: Vec<(usize, Edge)>,
    /// The others, in classes that a symmetry relates.
    cases: Vec<Vec<Edge>>,
}

struct Analyst<'a> {
    stage: &'a Stage<'a>,
    /// If there are any, they alone settle the game.
    patterns: Option<Vec<Vec<Cells>>>,
    is_settled: Vec<bool>,
    costs: Vec<u64>,
    /// The orbits of the positions whose cases have been told.
    told: FxHashSet<usize>,
    cases: usize,
    uses_symmetry: bool,
}

impl<'a> Analyst<'a> {
    fn new(stage: &'a Stage<'a>, patterns: Option<Vec<Vec<Cells>>>) -> Self {
        let arena = stage.arena;
        let (is_settled, costs) = (vec![false; arena.nodes.len()], vec![NEVER; arena.nodes.len()]);
        let uses_symmetry = patterns.iter().flatten().any(|class| class.len() > 1);
        let mut analyst =
            Self { stage, patterns, is_settled, costs, told: FxHashSet::default(), cases: 0, uses_symmetry };
        for &node in arena.order.iter().filter(|&&node| arena.outcome(node, stage.hero) >= stage.guarantee) {
            analyst.is_settled[node] = match &analyst.patterns {
                Some(_) => analyst.pattern_at(node).is_some(),
                None if stage.guarantee == Outcome::Draw => arena.successors(node).all(|next| analyst.is_settled[next]),
                None => arena.is_over(node),
            };
            analyst.costs[node] = analyst.cost(node);
        }
        analyst
    }

    fn pattern_at(&self, node: usize) -> Option<Cells> {
        let marks = self.stage.marks.as_ref()?;
        let held = marks.held[node];
        match &self.patterns {
            Some(classes) => classes.iter().flatten().copied().find(|pattern| pattern & held == *pattern),
            None => marks.winning_set(self.stage.game, self.stage.arena, node, self.stage.hero),
        }
    }

    fn cost(&self, node: usize) -> u64 {
        let arena = self.stage.arena;
        if self.is_settled[node] || arena.is_over(node) {
            return if self.is_settled[node] { 0 } else { NEVER };
        } else if arena.mover(node) == self.stage.hero {
            return self.costs[self.best_move(node).1].saturating_add(MOVE);
        }
        let Sorted { threats, cases, .. } = self.sorted(node);
        let for_each = if matches!(&cases[..], [only] if only.len() == 1) { MOVE } else { CASE };
        let for_threats = if threats.len() > MOST_THREATS { NEVER } else { MOVE * threats.len() as u64 };
        cases.iter().map(|case| self.costs[case[0].1].saturating_add(for_each)).fold(for_threats, u64::saturating_add)
    }

    /// Of the moves that cost least, one to a position that has been told is the best.
    fn best_move(&self, node: usize) -> Edge {
        let edges = self.stage.arena.nodes[node].edges.iter().copied();
        let is_told = |next: usize| self.told.contains(&self.stage.symmetries.orbits[next]);
        edges.min_by_key(|&(_, next)| if is_told(next) { MOVE } else { self.costs[next] }).expect("play goes on")
    }

    fn sorted(&self, node: usize) -> Sorted {
        let arena = self.stage.arena;
        let settling = |at: usize| arena.nodes[at].edges.iter().copied().filter(|&(_, next)| self.is_settled[next]);
        let mut sorted = Sorted::default();
        let mut threatened = Vec::new();
        for &edge @ (_, next) in &arena.nodes[node].edges {
            let orbits = &self.stage.symmetries.orbits;
            if self.is_settled[next] {
                sorted.fatal.push(edge);
            } else if settling(next).next().is_some() {
                threatened.push(next);
            } else if let Some(case) = sorted.cases.iter_mut().find(|case| orbits[case[0].1] == orbits[next]) {
                case.push(edge);
            } else {
                sorted.cases.push(vec![edge]);
            }
        }
        let settles = |at: usize, made: usize| arena.after(at, made).is_some_and(|next| self.is_settled[next]);
        while let Some(&first) = threatened.first() {
            let misses = |&(made, _): &Edge| threatened.iter().filter(|&&at| !settles(at, made)).count();
            let threat = settling(first).min_by_key(misses).expect("it is threatened");
            threatened.retain(|&at| !settles(at, threat.0));
            sorted.threats.push((first, threat));
        }
        sorted
    }

    fn analysis(&mut self) -> Found<Analysis> {
        let stage = self.stage;
        let opens = stage.arena.mover(0) == stage.hero && !self.is_settled[0];
        let opening = opens.then(|| self.best_move(0));
        let defence = self.defence(opening.map_or(0, |(_, next)| next))?;
        Ok(Analysis {
            hero: stage.hero,
            guarantee: stage.guarantee,
            symmetries: if self.uses_symmetry { stage.symmetries.named.clone() } else { Vec::new() },
            patterns: self.patterns.iter().flatten().map(|class| members(class[0])).collect(),
            opening: opening.map(|edge| stage.played(0, edge)),
            defence,
        })
    }

    fn defence(&mut self, node: usize) -> Found<Defence> {
        let stage = self.stage;
        let orbit = stage.symmetries.orbits[node];
        let options = if self.is_settled[node] {
            Options::Settled(self.pattern_at(node).map(members).unwrap_or_default())
        } else if self.told.contains(&orbit) {
            self.uses_symmetry = true;
            Options::AsBefore
        } else {
            self.options(node)?
        };
        Ok(Defence { position: stage.position(node), orbit, options })
    }

    fn options(&mut self, node: usize) -> Found<Options> {
        let stage = self.stage;
        let Sorted { fatal, threats, cases: mut open } = self.sorted(node);
        let is_a_fork = open.len() > 1;
        let each = |edges: &[Edge]| edges.iter().map(|&edge| stage.played(node, edge)).collect::<Vec<_>>();
        // A short line is the likeliest to serve against other moves too.
        open.sort_by_key(|case| self.costs[case[0].1]);
        let mut cases = Vec::new();
        while !open.is_empty() {
            let case = open.remove(0);
            self.cases += usize::from(is_a_fork);
            require(self.cases <= MOST_CASES)?;
            let answer = self.best_move(case[0].1);
            let mut likewise = Vec::new();
            if !self.told.contains(&stage.symmetries.orbits[answer.1]) {
                let served = |other: &mut Vec<Edge>| other.iter().all(|&(_, at)| self.serves(case[0].1, at));
                likewise = open.extract_if(.., served).flatten().collect();
            }
            self.uses_symmetry |= case.len() > 1;
            let (reply, symmetric) = (stage.played(node, case[0]), each(&case[1..]));
            let (answer, defence) = (stage.played(case[0].1, answer), self.defence(answer.1)?);
            cases.push(Case { reply, symmetric, likewise: each(&likewise), answer, defence });
        }
        if cases.len() > 1 {
            self.told.insert(stage.symmetries.orbits[node]);
        }
        let sets: Option<Vec<Cells>> = threats.iter().map(|&(at, edge)| self.threatened_set(node, at, edge)).collect();
        let threat = |(index, (at, edge)): (usize, (usize, Edge))| Threat {
            played: stage.played(at, edge),
            completes: sets.as_ref().map_or(Vec::new(), |sets| members(sets[index])),
        };
        Ok(Options::Open { fatal: each(&fatal), threats: threats.into_iter().enumerate().map(threat).collect(), cases })
    }

    /// The set that the hero's move from `at` completes, if she could make it after every move from `node` that leaves its
    /// cell free. Only then does she threaten it: otherwise it is the opponent's move that opens it to her.
    fn threatened_set(&self, node: usize, at: usize, (made, next): Edge) -> Option<Cells> {
        let (arena, marks) = (self.stage.arena, self.stage.marks.as_ref()?);
        let cell = (marks.held[next] & !marks.held[at]).trailing_zeros() as usize;
        let set = self.pattern_at(next).filter(|set| set >> cell & 1 == 1)?;
        let stands = |reply: usize| {
            self.is_settled[reply]
                || arena.nodes[reply].cells[cell] != arena.nodes[node].cells[cell]
                || arena.after(reply, made).is_some_and(|end| self.is_settled[end])
        };
        arena.successors(node).all(stands).then_some(set)
    }

    /// Whether the hero's line from `model` has no fork, and succeeds move for move from `other`.
    fn serves(&self, mut model: usize, mut other: usize) -> bool {
        let arena = self.stage.arena;
        loop {
            let (made, next) = self.best_move(model);
            let Some(other_next) = arena.after(other, made) else { return false };
            let Sorted { threats, cases, .. } = self.sorted(next);
            let forced = match &cases[..] {
                [] => None,
                [only] if only.len() == 1 => Some(only[0]),
                _ => return false,
            };
            let is_met = |&(reply, at): &Edge| {
                let settles =
                    |&(_, (threat, _)): &(usize, Edge)| arena.after(at, threat).is_some_and(|end| self.is_settled[end]);
                self.is_settled[at] || threats.iter().any(settles) || forced.is_some_and(|(own, _)| own == reply)
            };
            let replies = &arena.nodes[other_next].edges;
            if self.is_settled[other_next] || replies.is_empty() || !replies.iter().all(is_met) {
                return self.is_settled[other_next];
            }
            match forced.and_then(|(reply, at)| Some((at, arena.after(other_next, reply)?))) {
                Some((at, other_at)) if !self.is_settled[other_at] => (model, other) = (at, other_at),
                _ => return true,
            }
        }
    }
}
