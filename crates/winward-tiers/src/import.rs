//! Saves positions that were listed, and perhaps solved, by other means.

use winward_core::{Counts, Halt, Limit};
use winward_store::Folder;

use crate::driver::Task;
use crate::index::{Height, Scheme, choose_paging};
use crate::set::{Lookups, Ready, Sketch, Source, merge};
use crate::shelf::{Disk, Head, Shelf, Stage, discard, write_scheme};
use crate::solved::Solved;
use crate::solver::Solver;
use crate::stop::Stop;
use crate::team::Team;
use crate::value::{self, Values, add_counts};

/// Canonical positions in any order, in parts that each fit in memory.
pub trait Listing {
    /// How many parts there are.
    fn parts(&self) -> usize;

    /// The positions of a part, end to end.
    fn keys(&self, part: usize) -> Result<Vec<u64>, Halt>;

    /// Whether they have values.
    fn is_solved(&self) -> bool;

    /// Those of a part.
    fn values(&self, part: usize) -> Result<Vec<i64>, Halt>;
}

impl Task<'_> {
    /// Writes all positions of a game, with their values, to `folder` as one tier.
    pub fn save(&self, table: &dyn Listing, folder: &Folder) -> Result<Solved, Halt> {
        let height = Height::default();
        let (paging, _) = choose_paging(self.game, self.starts, &height, &table.keys(0)?, self.budget)?;
        let scheme = Scheme { height, paging };
        discard(folder)?;
        write_scheme(folder, &scheme)?;
        let mut shelf = Shelf::Disk(Disk::new(folder, &scheme, self.budget)?);
        let team = Team::new(None);
        let mut solver = Solver::new(self, &scheme, &mut shelf, &team);
        let head = solver.import(0, table, None)?.ok_or(Stop::Unlisted)?;
        let counts = solver.import_values(0, table)?;
        Solved::new(scheme, shelf, &[head], counts)
    }

    /// Begins a solve in `folder` from `layers`: the starts, their children, and so on. It takes as many as turn out to be tiers.
    pub fn adopt(&self, layers: &[&dyn Listing], folder: &Folder) -> Result<(), Halt> {
        discard(folder)?;
        let scheme = self.persist(&mut self.thorough_guess()?, |guess| self.begin(guess, folder))?;
        let Some(scheme) = scheme.filter(|scheme| scheme.height.is_strict()) else { return Ok(()) };
        let mut shelf = Shelf::Disk(Disk::new(folder, &scheme, self.budget)?);
        let team = Team::new(None);
        let mut solver = Solver::new(self, &scheme, &mut shelf, &team);
        let mut above = None;
        for (index, &layer) in layers.iter().enumerate() {
            let Some(head) = solver.import(index, layer, above)? else { break };
            above = Some(head.height);
            match layer.is_solved().then(|| solver.import_values(index, layer)) {
                // The tier stays listed, and is solved again in less memory.
                None | Some(Ok(_) | Err(Halt::Limit(Limit::Memory))) => {}
                Some(Err(halt)) => return Err(halt),
            }
        }
        Ok(())
    }
}

impl Solver<'_> {
    /// Lists a tier that only the one before leads to, if its positions have one height, below that `above`.
    fn import(&mut self, index: usize, listing: &dyn Listing, above: Option<i64>) -> Result<Option<Head>, Halt> {
        let space = self.space;
        let mut sketch = Sketch::new(space.words, space.budget)?;
        let mut runs = Vec::new();
        for part in 0..listing.parts() {
            runs.extend(self.sketch(&mut sketch, &listing.keys(part)?)?);
        }
        runs.extend(self.drain(&mut sketch, 0)?);
        let (heights, runs): (Vec<i64>, Vec<_>) = runs.into_iter().unzip();
        let is_a_tier =
            |&height: &i64| heights.iter().all(|&own| own == height) && above.is_none_or(|own| height < own);
        let Some(height) = heights.first().copied().filter(is_a_tier) else { return Ok(None) };
        let mut sink = self.shelf.begin(&space, index, Stage::Listed, self.team)?;
        merge(&space, &runs, [None; 2], &mut sink)?;
        let is_cyclic = !space.scheme.height.is_strict();
        let head = Head { height, fed_from: index.saturating_sub(1), resume_from: index, is_cyclic, ..Head::default() };
        self.shelf.put(index, sink, head, self.team)?;
        Ok(Some(head))
    }

    /// Gives that tier its values, and returns their counts.
    fn import_values(&mut self, index: usize, listing: &dyn Listing) -> Result<Counts, Halt> {
        let space = &{ self.space };
        let mut tier = self.shelf.listed(space, index)?;
        tier.run.load(space, 0..tier.run.blocks(), usize::MAX)?;
        let sources = [Source::numbered(tier.head.height, tier.run)?];
        let _lease = space.budget.lease((tier.head.len as usize).saturating_mul(8))?;
        let mut values = vec![0; tier.head.len as usize];
        let mut lookups = Lookups::new(space.words);
        for part in 0..listing.parts() {
            space.budget.check()?;
            lookups.clear();
            lookups.add(space, &mut listing.keys(part)?);
            let supplied = lookups.fetch(space, &sources)?;
            for ((page, offset), value) in lookups.find(space, &sources, &supplied).zip(listing.values(part)?) {
                values[page.number(offset).ok_or(Stop::Unlisted)?] = value;
            }
        }
        let mut sink = self.shelf.begin(space, index, Stage::Solved, self.team)?;
        let (mut counts, mut left) = (Counts::default(), &values[..]);
        for block in 0..sources[0].run.blocks() {
            let block = sources[0].run.block(space, block)?;
            let own;
            (own, left) = left.split_at(block.len());
            add_counts(&mut counts, value::count(own));
            sink.push(Ready::new(block.with_values(Values::new(own), space.budget)?, sink.is_a_file()))?;
        }
        self.shelf.put(index, sink, Head { counts: Some(counts), ..tier.head }, self.team)?;
        Ok(counts)
    }
}
