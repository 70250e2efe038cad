//! Grundy values by depth-first search, for any impartial game, and the reason where they do not exist.
//!
//! A part's value is the mex of its moves' values, and a move's value is the exclusive or of the parts that it leaves.
//! The search keeps a stack of its own, and a part is *unseen*, *open* (on that stack) or solved. Reaching an open part
//! means a cycle, and the stack is then the play that shows it.
//!
//! A mex needs every option, so there are no cut-offs: each reachable part is expanded once. Memory holds every part's
//! key and value, and the moves of the open parts only.

use winward_core::{Budget, Halt, Limit, Outcome, Step};

use super::store::{Interner, Meter};

/// A game whose moves may leave several independent parts, each packed into a fixed number of words.
pub trait Summand {
    /// How many words a part takes.
    fn words(&self) -> usize;

    /// Returns the outcome if the game has ended at `part`. Otherwise adds each legal move to `options`, which
    /// arrives empty, in an order that depends on the part alone.
    fn options(&mut self, part: &[u64], options: &mut Options) -> Result<Option<Outcome>, Halt>;
}

/// The moves of one part, each with the parts that it leaves.
#[derive(Default)]
pub struct Options {
    /// The parts of all moves end to end, and where each move's stop.
    words: Vec<u64>,
    ends: Vec<usize>,
    /// The first move that gives another turn, or failing that one that leaves the horizon.
    irregular: Option<(usize, Step)>,
}

impl Options {
    /// Adds a move that leaves `parts`, which lie end to end. With [`Step::Beside`], the last move leaves them too.
    #[inline]
    pub fn push(&mut self, parts: &[u64], step: Step) {
        if step == Step::Beside {
            self.ends.pop();
        } else if step != Step::Pass && self.irregular.is_none_or(|(_, earlier)| earlier != Step::Again) {
            self.irregular = Some((self.ends.len(), step));
        }
        self.words.extend_from_slice(parts);
        self.ends.push(self.words.len());
    }

    fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        self.irregular = None;
    }

    fn iter(&self) -> impl Iterator<Item = &[u64]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            let parts = &self.words[start..end];
            start = end;
            parts
        })
    }
}

/// Why a position has no Grundy value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// The play that shows it. Each step is a move's index, and the index of the part that play goes on in.
    pub line: Vec<(usize, usize)>,
    /// What the play runs into.
    pub kind: ObstacleKind,
}

/// What keeps a position from having a Grundy value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// The line ends the game, with this outcome for the player to move.
    Ending(Outcome),
    /// The line's last move gives the mover another turn.
    Again,
    /// The line returns to the position that it reached after this many moves.
    Cycle(usize),
}

/// Why a search gave no value.
#[derive(Debug)]
pub enum Stop {
    /// There is none.
    Obstacle(Obstacle),
    /// It was stopped early.
    Halt(Halt),
}

impl<T: Into<Halt>> From<T> for Stop {
    fn from(halt: T) -> Self {
        Self::Halt(halt.into())
    }
}

/// In place of a value: the part has not been expanded.
const UNSEEN: u32 = u32::MAX;
/// In place of a value: the part is on the stack.
const OPEN: u32 = u32::MAX - 1;
/// In a list of parts, ends one move's.
const END: u32 = u32::MAX;

/// The values found so far in one game. They stay from one question to the next.
pub struct GrundySearch {
    parts: Interner<u64>,
    values: Vec<u32>,
    /// The parts that the open positions' moves leave, each move's followed by [`END`].
    pending: Vec<u32>,
    open: Vec<Frame>,
    options: Options,
    meter: Meter,
}

/// An open part.
struct Frame {
    part: u32,
    /// Where its moves start in `pending`.
    start: usize,
    /// The parts from here on have values. The last move is tried first, as it often ends the game soonest.
    cursor: usize,
}

impl GrundySearch {
    /// An empty search for parts of `words` words.
    pub fn new(words: usize) -> Self {
        let parts = Interner::new(Some(words));
        let options = Options::default();
        let meter = Meter::default();
        Self { parts, values: Vec::new(), pending: Vec::new(), open: Vec::new(), options, meter }
    }

    /// How many parts have been met.
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// The Grundy value of `part`.
    pub fn value(&mut self, game: &mut dyn Summand, part: &[u64], budget: &Budget) -> Result<u64, Stop> {
        let part = self.walk(game, part, budget, &mut |_, _| Ok(()))?;
        Ok(self.values[part as usize].into())
    }

    /// Solves `part` and returns its number. `finished` gets each newly solved part's number and moves.
    pub(super) fn walk(
        &mut self,
        game: &mut dyn Summand,
        part: &[u64],
        budget: &Budget,
        finished: &mut dyn FnMut(u32, &mut dyn Iterator<Item = &[u32]>) -> Result<(), Limit>,
    ) -> Result<u32, Stop> {
        // An earlier question may have been stopped midway.
        for frame in self.open.drain(..) {
            self.values[frame.part as usize] = UNSEEN;
        }
        self.pending.clear();
        let root = self.parts.number(part)?;
        self.values.resize(self.parts.len(), UNSEEN);
        if self.values[root as usize] == UNSEEN {
            self.enter(game, root, budget)?;
        }
        let mut seen = Vec::new();
        while let Some(frame) = self.open.last_mut() {
            let unsolved = |&part: &u32| part != END && self.values[part as usize] >= OPEN;
            if let Some(offset) = self.pending[frame.start..frame.cursor].iter().rposition(unsolved) {
                frame.cursor = frame.start + offset;
                let child = self.pending[frame.cursor];
                if self.values[child as usize] == OPEN {
                    let first = self.open.iter().position(|frame| frame.part == child).unwrap_or(0);
                    return Err(self.obstacle(ObstacleKind::Cycle(first), None));
                }
                self.enter(game, child, budget)?;
                continue;
            }
            // Every option has a value, so take their mex. It cannot exceed their number, so larger values are ignored.
            let listed = &self.pending[frame.start..];
            let moves = || listed.split_inclusive(|&part| part == END).map(|parts| &parts[..parts.len() - 1]);
            seen.clear();
            seen.resize(listed.len() + 1, false);
            for parts in moves() {
                let value = parts.iter().fold(0, |sum, &part| sum ^ self.values[part as usize]);
                if let Some(seen) = seen.get_mut(value as usize) {
                    *seen = true;
                }
            }
            finished(frame.part, &mut moves())?;
            self.values[frame.part as usize] = seen.iter().take_while(|&&seen| seen).count() as u32;
            self.pending.truncate(frame.start);
            self.open.pop();
        }
        Ok(root)
    }

    /// Opens `part`: lists its moves and puts it on the stack, unless it shows that there are no Grundy values.
    fn enter(&mut self, game: &mut dyn Summand, part: u32, budget: &Budget) -> Result<(), Stop> {
        self.options.clear();
        match (game.options(self.parts.key(part), &mut self.options)?, self.options.irregular) {
            (Some(Outcome::Lose), _) => self.options.clear(),
            (Some(outcome), _) => return Err(self.obstacle(ObstacleKind::Ending(outcome), None)),
            (None, Some((index, Step::Again))) => return Err(self.obstacle(ObstacleKind::Again, Some(index))),
            (None, Some(_)) => return Err(Limit::Horizon.into()),
            (None, None) => {}
        }
        let start = self.pending.len();
        let words = game.words();
        let bytes = || self.parts.bytes() + 4 * (self.values.len() + start) + size_of_val(&self.open[..]);
        self.meter.charge(16 + self.options.words.len(), budget, bytes)?;
        for parts in self.options.iter() {
            for child in parts.chunks_exact(words) {
                self.pending.push(self.parts.number(child)?);
            }
            self.pending.push(END);
        }
        self.values.resize(self.parts.len(), UNSEEN);
        self.values[part as usize] = OPEN;
        self.open.push(Frame { part, start, cursor: self.pending.len() });
        if part.is_multiple_of(4096) {
            budget.report("positions found", self.parts.len() as u64, None);
        }
        Ok(())
    }

    /// The obstacle that the stack leads to, perhaps by one more move.
    fn obstacle(&self, kind: ObstacleKind, last_move: Option<usize>) -> Stop {
        let mut line = Vec::new();
        for frame in &self.open {
            // Each cursor rests on the part that play goes on in.
            let before = &self.pending[frame.start..frame.cursor];
            let move_index = before.iter().filter(|&&part| part == END).count();
            let part_index = before.iter().rev().take_while(|&&part| part != END).count();
            line.push((move_index, part_index));
        }
        if let Some(move_index) = last_move {
            line.push((move_index, 0));
        }
        Stop::Obstacle(Obstacle { line, kind })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A game given by each position's ending, or its moves as lists of parts.
    pub struct Listed(pub Vec<Result<Vec<Vec<u64>>, Outcome>>);

    impl Listed {
        pub fn kayles(most: u64) -> Self {
            let bowl = |n: u64, pins: u64| (pins..=n).map(move |end| vec![end - pins, n - end]);
            Self((0..=most).map(|n| Ok(bowl(n, 1).chain(bowl(n, 2)).collect())).collect())
        }
    }

    impl Summand for Listed {
        fn words(&self) -> usize {
            1
        }

        fn options(&mut self, part: &[u64], options: &mut Options) -> Result<Option<Outcome>, Halt> {
            let listed = &self.0[part[0] as usize];
            listed.iter().flatten().for_each(|parts| options.push(parts, Step::Pass));
            Ok(listed.as_ref().err().copied())
        }
    }

    fn value(game: &mut Listed, part: u64) -> Result<u64, Obstacle> {
        GrundySearch::new(1).value(game, &[part], &Budget::unlimited()).map_err(|stop| match stop {
            Stop::Obstacle(obstacle) => obstacle,
            Stop::Halt(halt) => panic!("{halt}"),
        })
    }

    #[test]
    fn parts_add_by_exclusive_or() {
        let values: Vec<_> = (0..12).map(|n| value(&mut Listed::kayles(12), n).unwrap()).collect();
        assert_eq!(values, [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
    }

    #[test]
    fn a_long_game_needs_no_machine_stack() {
        let mut chain =
            Listed((0..300_000u64).map(|n| Ok(n.checked_sub(1).map(|n| vec![n]).into_iter().collect())).collect());
        assert_eq!(value(&mut chain, 299_999), Ok(1));
    }

    #[test]
    fn an_obstacle_comes_with_the_play_that_reaches_it() {
        let mut game = Listed(vec![
            Ok(vec![]),
            Err(Outcome::Draw),
            Ok(vec![vec![0], vec![0, 1], vec![0]]),
            Ok(vec![vec![4]]),
            Ok(vec![vec![0], vec![5]]),
            Ok(vec![vec![4]]),
        ]);
        assert_eq!(
            value(&mut game, 2),
            Err(Obstacle { line: vec![(1, 1)], kind: ObstacleKind::Ending(Outcome::Draw) })
        );
        assert_eq!(
            value(&mut game, 3),
            Err(Obstacle { line: vec![(0, 0), (1, 0), (0, 0)], kind: ObstacleKind::Cycle(1) })
        );
    }
}
