//! The ways to begin a solve, and the attempts that one takes.
//!
//! A *pilot* lists the first tiers in memory, with a page for each position, until one is large enough to choose the pages
//! by. Then the solve starts afresh. So does it with a better height, if a move shows the last to be wrong.

use winward_core::{Batch, Budget, Counts, Game, Halt};
use winward_store::Folder;

use crate::index::{Guess, Paging, Scheme, choose_paging};
use crate::shelf::{Disk, Head, Shelf, discard, read_scheme, write_scheme};
use crate::solved::Solved;
use crate::solver::Solver;
use crate::stop::Stop;
use crate::team::{Crew, Team};
use crate::value::Scale;

/// How large the pieces of the work are. They change no answer, and tests make them tiny.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The positions in a block of a large run.
    pub block: usize,
    /// The positions of a tier that end the pilot.
    pub sample: usize,
    /// The bytes of each thread's sketch.
    pub sketch: usize,
    /// The bytes of each thread's moves that wait for their children's values.
    pub moves: usize,
    /// A tier with cycles lists its moves if it has no more positions than these.
    pub listed: usize,
    /// Where there is a folder, the bytes of runs and tiers that stay in memory, unless the budget allows less.
    pub resident: usize,
}

impl Default for Sizes {
    fn default() -> Self {
        Self {
            block: 1 << 15,
            sample: 1 << 14,
            sketch: 24 << 20,
            moves: 4 << 20,
            listed: 1 << 19,
            resident: usize::MAX,
        }
    }
}

impl Sizes {
    /// Those for keys of so many `words`, which keep the memory of a block or a sample within bounds.
    fn for_keys_of(words: usize) -> Self {
        let usual = Self::default();
        let fewer = |positions: usize| positions.div_ceil(words.div_ceil(2));
        Self { block: fewer(usual.block), sample: fewer(usual.sample), ..usual }
    }

    /// The positions in a block of a run of so many in all. A block is one thread's job, so a small run has small blocks.
    pub(crate) fn block_for(&self, total: u64) -> usize {
        const FEWEST_BLOCKS: u64 = 16;
        const SMALLEST_BLOCK: u64 = 256;
        (total / FEWEST_BLOCKS).max(SMALLEST_BLOCK).min(self.block as u64) as usize
    }
}

/// What a pilot shows of how well a game suits a solve by tiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It has one tier and no pages, so a solve saves some memory and takes several times as long as with all moves stored.
    Poor,
    /// Its pages are nearly empty. A solve saves much memory, and may take twice as long.
    Sparse,
    /// A solve saves time too.
    Dense,
}

/// Pages are full enough to save time if so many positions share one.
const DENSE: usize = 16;

/// A strong solve.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The game.
    pub game: &'a dyn Game,
    /// The canonical positions that it starts from, end to end.
    pub starts: &'a [u64],
    /// What its values mean.
    pub scale: Scale,
    /// What it may use.
    pub budget: &'a Budget,
    /// The pieces of its work.
    pub sizes: Sizes,
    /// How many tiers, or rounds of closing one, may find next to nothing before the game is left to another engine. Each takes
    /// some tens of microseconds.
    pub patience: u64,
    pub(crate) is_saved: bool,
}

impl Solver<'_> {
    /// Both passes.
    pub(crate) fn run(&mut self) -> Result<(Vec<Head>, Counts), Halt> {
        let heads = self.list(false)?;
        let counts = self.solve(&heads)?;
        Ok((heads, counts))
    }
}

impl<'a> Task<'a> {
    /// A solve in memory.
    pub fn new(game: &'a dyn Game, starts: &'a [u64], scale: Scale, patience: u64, budget: &'a Budget) -> Self {
        Self { game, starts, scale, budget, sizes: Sizes::for_keys_of(game.words()), patience, is_saved: false }
    }

    /// A solve in a folder. No other engine can resume, so it gives up only on a game with very many tiny tiers.
    pub fn saved(game: &'a dyn Game, starts: &'a [u64], scale: Scale, budget: &'a Budget) -> Self {
        Self { is_saved: true, ..Self::new(game, starts, scale, 1 << 15, budget) }
    }

    /// How well the game suits, unless it is better left to another engine in any case.
    pub fn fit(&self, guess: &mut Guess) -> Result<Option<Fit>, Halt> {
        self.persist(guess, |guess| Ok(self.pilot(guess)?.2))
    }

    /// Solves in memory, unless the game is better left to another engine. `guess` learns what the attempts show.
    pub fn solve(&self, guess: &mut Guess) -> Result<Option<Solved>, Halt> {
        self.persist(guess, |guess| {
            let (scheme, mut shelf, _) = self.pilot(guess)?;
            let (heads, counts) = Solver::new(self, &scheme, &mut shelf, &Team::new(None)).run()?;
            Solved::new(scheme, shelf, &heads, counts)
        })
    }

    /// Solves in `folder`, which this process holds, going on from the tiers that are there. `crew` helps unless a move may
    /// keep the height. If the game is left to another engine, no tier stays.
    pub fn solve_in(&self, folder: &Folder, crew: Option<Crew<'_>>) -> Result<Option<Solved>, Halt> {
        let mut saved = read_scheme(folder, self.game)?;
        let mut is_first = true;
        let solved = self.persist(&mut self.thorough_guess()?, |guess| {
            if !std::mem::take(&mut is_first) {
                discard(folder)?;
            }
            let scheme = saved.take().map_or_else(|| self.begin(guess, folder), Ok)?;
            let disk = Disk::new(folder, &scheme, self.budget)?;
            disk.tidy()?;
            let (team, stamp) = match crew.filter(|crew| crew.cluster.ranks() > 1 && scheme.height.is_strict()) {
                Some(crew) => crew.summon(),
                None => (Team::new(None), 0),
            };
            let mut shelf = Shelf::Disk(disk.shared(0, stamp));
            let (heads, counts) = team.settle(Solver::new(self, &scheme, &mut shelf, &team).run())?;
            Solved::new(scheme, shelf, &heads, counts)
        })?;
        if solved.is_none() {
            discard(folder)?;
        }
        Ok(solved)
    }

    pub(crate) fn thorough_guess(&self) -> Result<Guess, Halt> {
        let mut guess = Guess::new(self.game, self.starts)?;
        guess.deepen(self.game, self.starts)?;
        Ok(guess)
    }

    /// Chooses a scheme, and writes it to `folder`.
    pub(crate) fn begin(&self, guess: &Guess, folder: &Folder) -> Result<Scheme, Halt> {
        let (scheme, ..) = self.pilot(guess)?;
        write_scheme(folder, &scheme)?;
        Ok(scheme)
    }

    /// Makes attempts until one is not upset. Returns nothing if the game does not suit.
    pub(crate) fn persist<T>(
        &self,
        guess: &mut Guess,
        mut attempt: impl FnMut(&Guess) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        loop {
            let halt = match attempt(guess) {
                Ok(done) => return Ok(Some(done)),
                Err(halt) => halt,
            };
            match Stop::of(&halt) {
                Some(Stop::Upset { parent, child }) => guess.upset_by(self.game, parent, child),
                Some(Stop::Unsuited) => return Ok(None),
                Some(Stop::Faulty(keys)) => return self.fault_among(keys).and(Err(halt)),
                _ => return Err(halt),
            }
        }
    }

    /// Fails with the game's own fault at the first of `keys` that has one.
    fn fault_among(&self, keys: &[u64]) -> Result<(), Halt> {
        let mut batch = Batch::new(self.game.words());
        keys.chunks_exact(self.game.words()).try_for_each(|key| {
            batch.clear();
            self.game.expand_each(key, &mut batch)
        })
    }

    /// The scheme, and a shelf that holds all the tiers if the game is too small to need pages.
    fn pilot(&self, guess: &Guess) -> Result<(Scheme, Shelf, Fit), Halt> {
        let mut scheme = Scheme { height: guess.height(), paging: Paging::default() };
        // Margins have no retrograde analysis, since a game for points must not have cycles.
        if self.scale == Scale::Margins && !scheme.height.is_strict() {
            return Err(Stop::Unsuited.into());
        }
        let mut shelf = Shelf::Memory(Vec::new());
        let Err(halt) = Solver::new(self, &scheme, &mut shelf, &Team::new(None)).list(true) else {
            return Ok((scheme, shelf, Fit::Sparse));
        };
        let Some(Stop::Sampled(sample)) = Stop::of(&halt) else { return Err(halt) };
        let sharing;
        (scheme.paging, sharing) = choose_paging(self.game, self.starts, &scheme.height, sample, self.budget)?;
        let fit = match sharing {
            DENSE.. => Fit::Dense,
            _ if scheme.paging.is_plain() && scheme.height.is_constant() => Fit::Poor,
            _ => Fit::Sparse,
        };
        Ok((scheme, Shelf::Memory(Vec::new()), fit))
    }
}
