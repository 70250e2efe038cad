//! Search over sums as multisets of parts, for what Grundy values do not tell: misère play, remoteness and counts.
//!
//! Parts are first numbered by how they play: two with the same set of options get one number, even if they come from
//! different games. A sum is then a sorted list of such numbers, and is solved by depth-first search with a table.
//!
//! The table holds one number for a sum, the length of play from it. All play ends and the players alternate, so its
//! parity tells who moves last, and so who wins.
//!
//! Each sum is solved once, but there may be exponentially many in the number of parts, and all are kept.

use rustc_hash::FxHashMap;
use winward_core::{Budget, Limit, Outcome};
use winward_values::misere::Genus;

use super::search::{GrundySearch, Stop, Summand};
use super::store::{Interner, Meter};

/// What a search over sums finds out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Outcomes alone. A position is left at its first winning move.
    Outcome,
    /// Outcomes and remoteness.
    Remoteness,
    /// The same, with every multiset of parts counted: none is merged with another that plays alike.
    Census,
}

/// A part of some game, as a [`SumSearch`] numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part(u32);

/// The parts of one game that a [`SumSearch`] has met.
pub struct Atlas {
    search: GrundySearch,
    /// For each part as `search` numbers it, its number in the [`SumSearch`].
    numbers: Vec<u32>,
}

impl Atlas {
    /// An empty atlas for parts of `words` words.
    pub fn new(words: usize) -> Self {
        Self { search: GrundySearch::new(words), numbers: Vec::new() }
    }
}

/// The result of best play in a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// For the player to move.
    pub outcome: Outcome,
    /// The length of best play, unless only outcomes were asked for.
    pub remoteness: Option<u32>,
}

const UNSOLVED: u32 = u32::MAX;
const BYTES_FOR_A_GENUS: usize = 128;

/// The sums solved so far.
pub struct SumSearch {
    misere: bool,
    goal: Goal,
    /// What a move leaves, as a sorted list of parts.
    leftovers: Interner<u32>,
    /// Each part's moves, as a sorted list of leftovers. In a census the part's own number comes last.
    parts: Interner<u32>,
    sums: Interner<u32>,
    /// The length of best play, or of some play with the right winner. Its parity tells the winner.
    lengths: Vec<u32>,
    /// The genus of each sum that has been asked for or met on the way.
    genera: FxHashMap<u32, Genus>,
    meter: Meter,
}

/// A sum on the stack of the search.
struct Frame {
    sum: u32,
    /// The move to try next: the place of a part in the sum, and which of that part's options.
    place: usize,
    option: usize,
    /// The length of play after the best move so far, that move included.
    best: Option<u32>,
}

impl Frame {
    fn new(sum: u32) -> Self {
        Self { sum, place: 0, option: 0, best: None }
    }
}

impl SumSearch {
    /// An empty search. In `misere` play the player who has no move in any part wins.
    pub fn new(misere: bool, goal: Goal) -> Self {
        let leftovers = Interner::new(None);
        let parts = Interner::new(None);
        let sums = Interner::new(None);
        Self {
            misere,
            goal,
            leftovers,
            parts,
            sums,
            lengths: Vec::new(),
            genera: FxHashMap::default(),
            meter: Meter::default(),
        }
    }

    /// Reads the whole game below `part`, which must have Grundy values.
    pub fn add(
        &mut self,
        atlas: &mut Atlas,
        game: &mut dyn Summand,
        part: &[u64],
        budget: &Budget,
    ) -> Result<Part, Stop> {
        let Atlas { search, numbers } = atlas;
        let mut left = Vec::new();
        let root = search.walk(game, part, budget, &mut |part, moves| {
            let mut options = Vec::new();
            for parts in moves {
                left.clear();
                left.extend(parts.iter().map(|&part| numbers[part as usize]));
                self.reduce(&mut left);
                options.push(self.leftovers.number(&left)?);
            }
            options.sort_unstable();
            options.dedup();
            if self.goal == Goal::Census {
                // No other part has this in its key, so none is merged with it.
                options.push(self.parts.len() as u32);
            }
            numbers.resize(numbers.len().max(part as usize + 1), 0);
            numbers[part as usize] = self.parts.number(&options)?;
            self.charge(options.len(), 0, budget)
        })?;
        Ok(Part(numbers[root as usize]))
    }

    /// How many of the sums solved so far are won, and how many lost.
    pub fn counts(&self) -> (u64, u64) {
        let solved = || self.lengths.iter().filter(|&&length| length != UNSOLVED);
        let won = solved().filter(|&&length| self.wins(length)).count();
        (won as u64, (solved().count() - won) as u64)
    }

    /// Solves the sum of `parts`.
    pub fn solve(&mut self, parts: &[Part], budget: &Budget) -> Result<Verdict, Limit> {
        let mut child: Vec<u32> = parts.iter().map(|part| part.0).collect();
        let root = self.number(&mut child)?;
        let mut open = Vec::new();
        if self.lengths[root as usize] == UNSOLVED {
            open.push(Frame::new(root));
        }
        while let Some(top) = open.pop() {
            self.charge(1 + child.len(), open.len(), budget)?;
            let sum = self.sums.key(top.sum);
            let settled = self.goal == Goal::Outcome && top.best.is_some_and(|best| self.wins(best));
            let Some(&part) = sum.get(top.place).filter(|_| !settled) else {
                self.lengths[top.sum as usize] = top.best.unwrap_or(0);
                continue;
            };
            let Some(&left) = self.moves(part).get(top.option) else {
                // Equal parts have the same moves, so go on to the next different one.
                let place = sum.partition_point(|&other| other <= part);
                open.push(Frame { place, option: 0, ..top });
                continue;
            };
            child.clear();
            child.extend(sum[..top.place].iter().chain(&sum[top.place + 1..]).chain(self.leftovers.key(left)));
            let next = self.number(&mut child)?;
            match self.lengths[next as usize] {
                // The same move is tried again once its sum is solved.
                UNSOLVED => open.extend([top, Frame::new(next)]),
                length => {
                    let best = Some(self.better(top.best, length + 1));
                    open.push(Frame { option: top.option + 1, best, ..top });
                }
            }
        }
        let length = self.lengths[root as usize];
        let outcome = if self.wins(length) { Outcome::Win } else { Outcome::Lose };
        Ok(Verdict { outcome, remoteness: (self.goal != Goal::Outcome).then_some(length) })
    }

    /// The genus of the sum of `parts`. It needs that of every sum that play can reach.
    pub fn genus(&mut self, parts: &[Part], budget: &Budget) -> Result<Genus, Limit> {
        let root = self.number(&mut parts.iter().map(|part| part.0).collect())?;
        let mut open = vec![root];
        while let Some(&sum) = open.last() {
            let options = if self.genera.contains_key(&sum) { None } else { Some(self.options(sum)?) };
            self.charge(options.as_ref().map_or(1, Vec::len), open.len(), budget)?;
            let depth = open.len();
            open.extend(options.iter().flatten().filter(|option| !self.genera.contains_key(option)));
            if open.len() == depth {
                open.pop();
                let genus =
                    options.map(|all| Genus::of_options(&all.iter().map(|own| &self.genera[own]).collect::<Vec<_>>()));
                self.genera.extend(genus.map(|genus| (sum, genus)));
            }
        }
        Ok(self.genera[&root].clone())
    }

    /// The sums that the moves of `sum` leave.
    fn options(&mut self, sum: u32) -> Result<Vec<u32>, Limit> {
        let parts = self.sums.key(sum).to_vec();
        let mut options = Vec::new();
        for place in (0..parts.len()).filter(|&place| place == 0 || parts[place] != parts[place - 1]) {
            for index in 0..self.moves(parts[place]).len() {
                let left = self.leftovers.key(self.moves(parts[place])[index]);
                options.push(self.number(&mut [&parts[..place], left, &parts[place + 1..]].concat())?);
            }
        }
        Ok(options)
    }

    /// The length of play that the mover prefers: any win to any loss, a quicker win, and a slower loss.
    fn better(&self, best: Option<u32>, length: u32) -> u32 {
        let merit = |length: u32| if self.wins(length) { u32::MAX - length } else { length };
        match best {
            Some(best) if merit(best) > merit(length) => best,
            _ => length,
        }
    }

    /// Whether the mover wins a play of this length.
    fn wins(&self, length: u32) -> bool {
        length.is_multiple_of(2) == self.misere
    }

    /// The leftovers of each of a part's moves.
    fn moves(&self, part: u32) -> &[u32] {
        let key = self.parts.key(part);
        &key[..key.len() - usize::from(self.goal == Goal::Census)]
    }

    /// Sorts `parts`, and drops those that cannot change what is asked for.
    fn reduce(&self, parts: &mut Vec<u32>) {
        parts.sort_unstable();
        if self.goal != Goal::Census {
            parts.retain(|&part| !self.moves(part).is_empty());
        }
        // Two parts of one move each cancel, in misère play too.
        let is_single_move = |part: u32| matches!(self.moves(part), &[left] if self.leftovers.key(left).is_empty());
        if self.goal == Goal::Outcome
            && let Some(first) = parts.iter().position(|&part| is_single_move(part))
        {
            let count = parts[first..].iter().take_while(|&&part| part == parts[first]).count();
            parts.drain(first..first + count / 2 * 2);
        }
    }

    /// Reduces `parts`, and returns the number of their sum.
    fn number(&mut self, parts: &mut Vec<u32>) -> Result<u32, Limit> {
        self.reduce(parts);
        let number = self.sums.number(parts)?;
        if self.lengths.len() < self.sums.len() {
            self.lengths.push(UNSOLVED);
        }
        Ok(number)
    }

    fn charge(&mut self, work: usize, frames: usize, budget: &Budget) -> Result<(), Limit> {
        self.meter.charge(work, budget, || {
            budget.report("sums found", self.sums.len() as u64, None);
            let stores = self.leftovers.bytes() + self.parts.bytes() + self.sums.bytes();
            stores + BYTES_FOR_A_GENUS * self.genera.len() + 4 * self.lengths.len() + frames * size_of::<Frame>()
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::super::search::tests::Listed;
    use super::*;

    /// Whether the mover wins, and the remoteness, straight from the definitions.
    fn plain(game: &Listed, mut sum: Vec<u64>, misere: bool, memo: &mut HashMap<Vec<u64>, (bool, u32)>) -> (bool, u32) {
        sum.sort_unstable();
        if let Some(&known) = memo.get(&sum) {
            return known;
        }
        let mut replies = Vec::new();
        for (place, &part) in sum.iter().enumerate() {
            for left in game.0[part as usize].iter().flatten() {
                replies.push(plain(game, [&sum[..place], left, &sum[place + 1..]].concat(), misere, memo));
            }
        }
        let result = match replies.iter().filter(|reply| !reply.0).map(|reply| reply.1).min() {
            Some(quickest) => (true, quickest + 1),
            None => replies.iter().map(|reply| (false, reply.1 + 1)).max().unwrap_or((misere, 0)),
        };
        memo.insert(sum, result);
        result
    }

    #[test]
    fn generated_sums_agree_with_the_definitions() {
        let mut rng = fastrand::Rng::with_seed(2);
        let budget = Budget::unlimited();
        for _ in 0..200 {
            let mut moves = |n: u64| {
                let count = if n == 0 { 0 } else { rng.usize(..4) };
                let leave = |_| {
                    let first = rng.u64(..n);
                    if rng.bool() { vec![first] } else { vec![first, rng.u64(..n - first)] }
                };
                Ok((0..count).map(leave).collect())
            };
            let mut game = Listed((0..8).map(&mut moves).collect());
            let sum = vec![7, rng.u64(..8), rng.u64(..3)];
            let misere = rng.bool();
            let mut memo = HashMap::new();
            let (wins, remoteness) = plain(&game, sum.clone(), misere, &mut memo);
            for goal in [Goal::Outcome, Goal::Remoteness, Goal::Census] {
                let mut search = SumSearch::new(misere, goal);
                let mut atlas = Atlas::new(1);
                let parts: Vec<_> =
                    sum.iter().map(|&n| search.add(&mut atlas, &mut game, &[n], &budget).unwrap()).collect();
                let verdict = search.solve(&parts, &budget).unwrap();
                assert_eq!(verdict.outcome == Outcome::Win, wins);
                assert_eq!(verdict.remoteness, (goal != Goal::Outcome).then_some(remoteness));
                if goal == Goal::Census {
                    let won = memo.values().filter(|result| result.0).count() as u64;
                    assert_eq!(search.counts(), (won, memo.len() as u64 - won));
                }
            }
        }
    }
}
