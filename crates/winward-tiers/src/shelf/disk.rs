//! The files of a solve.
//!
//! Each process writes its part of a tier as one file, which exists whole or not at all. A tier is there once all its parts are.
//! The parts are ranges of names and follow each other, so how many there are makes no difference to a reader.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use winward_core::{Budget, Counts, Game, Halt};
use winward_store::{Folder, Writer};

use super::{Head, Stage, Tier};
use crate::index::Scheme;
use crate::set::{Block, Ready, Run, Sink, Volume};
use crate::solver::Space;
use crate::team::Team;
use crate::value::add_counts;

/// Every file's name starts so.
const PREFIX: &str = "tiers-";
const SCHEME: &str = "tiers-scheme";
/// It marks the solve as finished.
const SUMMARY: &str = "tiers-summary";
const SCRATCH: &str = "tiers-scratch";

/// One file of a tier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    index: usize,
    stage: Stage,
    parts: usize,
    /// From 1.
    number: usize,
}

pub(crate) struct Disk {
    /// It is tied to the scheme.
    folder: Folder,
    /// For each tier that is there, how far it has come and in how many parts.
    tiers: BTreeMap<usize, (Stage, usize)>,
    /// The tiers that this run has listed.
    trusted: BTreeSet<usize>,
    /// Tells the parts of this run from any that a process of an earlier one has still finished. It is 0 for one process.
    stamp: u64,
    rank: usize,
    spills: AtomicUsize,
    /// The memory that was free at first.
    room: usize,
}

/// Removes the files of a solve by tiers.
pub fn discard(folder: &Folder) -> Result<(), Halt> {
    // Tiers without their scheme could be taken for those of another, so it goes last.
    let names = folder.names()?;
    let (scheme, others): (Vec<_>, Vec<_>) =
        names.iter().filter(|name| name.starts_with(PREFIX)).partition(|name| *name == SCHEME);
    Ok(others.into_iter().chain(scheme).try_for_each(|name| folder.remove(name))?)
}

pub(crate) fn read_scheme(folder: &Folder, game: &dyn Game) -> Result<Option<Scheme>, Halt> {
    let Some(file) = folder.read(SCHEME)? else { return Ok(None) };
    Ok(Some(Scheme::from_bytes(&file.plain_bytes(0)?, game).ok_or_else(|| file.damaged())?))
}

/// Starts a solve with `scheme`. If the folder has lost its scheme, the tiers stay if they were made with this one.
pub(crate) fn write_scheme(folder: &Folder, scheme: &Scheme) -> Result<(), Halt> {
    let bytes = scheme.to_bytes();
    let tied = folder.tied_to(&bytes);
    if !folder.names()?.iter().any(|name| Part::parse(name).is_some() && tied.read(name).is_ok()) {
        discard(folder)?;
    }
    folder.write_blocks(SCHEME, [winward_store::Block::of_bytes(&bytes)])?;
    Ok(())
}

impl Part {
    fn name(self) -> String {
        let stage = if self.stage == Stage::Solved { "solved" } else { "listed" };
        format!("{PREFIX}{:03}-{stage}-{}-of-{}", self.index, self.number, self.parts)
    }

    fn parse(name: &str) -> Option<Self> {
        let [_, index, stage, number, _, parts] = name.split('-').collect::<Vec<_>>().try_into().ok()?;
        let stage = if stage == "solved" { Stage::Solved } else { Stage::Listed };
        let part = Self { index: index.parse().ok()?, stage, parts: parts.parse().ok()?, number: number.parse().ok()? };
        Some(part).filter(|part| part.name() == name && (1..=part.parts).contains(&part.number))
    }

    fn all(index: usize, (stage, parts): (Stage, usize)) -> impl Iterator<Item = Self> {
        (1..=parts).map(move |number| Self { index, stage, parts, number })
    }
}

impl Disk {
    /// The tiers that `folder` has under `scheme`.
    pub(crate) fn new(folder: &Folder, scheme: &Scheme, budget: &Budget) -> Result<Self, Halt> {
        let parts: BTreeSet<Part> = folder.names()?.iter().filter_map(|name| Part::parse(name)).collect();
        let is_whole =
            |first: &&Part| Part::all(first.index, (first.stage, first.parts)).all(|own| parts.contains(&own));
        // A later stage comes later, and so takes the place of an earlier one.
        let whole = parts.iter().filter(|part| part.number == 1).filter(is_whole);
        Ok(Self {
            tiers: whole.map(|part| (part.index, (part.stage, part.parts))).collect(),
            folder: folder.tied_to(&scheme.to_bytes()),
            trusted: BTreeSet::new(),
            stamp: 0,
            rank: 0,
            spills: AtomicUsize::new(0),
            room: budget.memory_left(),
        })
    }

    /// The same for one of several processes.
    pub(crate) fn shared(self, rank: usize, stamp: u64) -> Self {
        Self { rank, stamp, ..self }
    }

    /// Removes what killed runs have left unfinished. Only the process that holds the folder may.
    pub(crate) fn tidy(&self) -> Result<(), Halt> {
        self.folder.remove_drafts()?;
        for name in self.folder.names()? {
            let is_stray = |part: Part| self.tiers.get(&part.index) != Some(&(part.stage, part.parts));
            if name.starts_with(SCRATCH) || Part::parse(&name).is_some_and(is_stray) {
                self.folder.remove(&name)?;
            }
        }
        Ok(())
    }

    pub(super) fn open(&self, words: usize, index: usize) -> Result<Option<Tier>, Halt> {
        let Some(&(stage, parts)) = self.tiers.get(&index) else { return Ok(None) };
        let (mut run, mut counts, mut shared) = (Run::new(words), Counts::default(), None);
        for part in Part::all(index, (stage, parts)) {
            let Some(reader) = self.folder.read(&part.name())? else { return Ok(None) };
            let volume = Volume::new(reader, self.trusted.contains(&index));
            let &[stamp, height, fed_from, resume_from, is_cyclic, win, lose, draw] = &volume.header()?[..] else {
                return Err(volume.damaged());
            };
            let own = [stamp, height, fed_from, resume_from, is_cyclic];
            if *shared.get_or_insert(own) != own || fed_from.max(resume_from) > index as u64 {
                return Err(volume.damaged());
            }
            add_counts(&mut counts, counts_of([win, lose, draw]));
            run.append(volume)?;
        }
        Ok(shared.map(|[_, height, fed_from, resume_from, is_cyclic]| {
            let head = Head {
                height: height as i64,
                len: run.len(),
                fed_from: fed_from as usize,
                resume_from: resume_from as usize,
                is_cyclic: is_cyclic == 1,
                counts: (stage == Stage::Solved).then_some(counts),
            };
            Tier { head, run }
        }))
    }

    pub(super) fn begin(&self, index: usize, stage: Stage, team: &Team<'_>) -> Result<Sink, Halt> {
        let part = Part { index, stage, parts: team.ranks(), number: team.rank() + 1 };
        Ok(Sink::File(self.folder.write(&part.name())?.into(), Vec::new()))
    }

    pub(super) fn put(
        &mut self,
        index: usize,
        writer: Writer,
        table: &[u8],
        head: Head,
        team: &Team<'_>,
    ) -> Result<(), Halt> {
        let Counts { win, lose, draw, .. } = head.counts.unwrap_or_default();
        let [fed_from, resume_from] = [head.fed_from, head.resume_from].map(|tier| tier as u64);
        let header = [self.stamp, head.height as u64, fed_from, resume_from, head.is_cyclic.into(), win, lose, draw];
        Sink::close(writer, table, &header)?;
        team.gather(&[])?;
        let stage = if head.counts.is_some() { Stage::Solved } else { Stage::Listed };
        match self.tiers.insert(index, (stage, team.ranks())) {
            Some(earlier) if team.is_leader() => self.remove(index, earlier)?,
            Some(_) => {}
            None => drop(self.trusted.insert(index)),
        }
        Ok(())
    }

    fn remove(&self, index: usize, kind: (Stage, usize)) -> Result<(), Halt> {
        Ok(Part::all(index, kind).try_for_each(|part| self.folder.remove(&part.name()))?)
    }

    /// Whether `blocks` are worth a file, and half of the memory is gone.
    pub(super) fn is_short_of_memory(&self, space: &Space<'_>, blocks: &[Block]) -> bool {
        let taken = self.room.saturating_sub(space.budget.memory_left());
        let bytes: usize = blocks.iter().map(Block::bytes).sum();
        taken > space.sizes.resident.min(self.room / 2) && bytes >= space.sizes.block / 4
    }

    pub(super) fn spill(&self, words: usize, blocks: Vec<Block>) -> Result<Run, Halt> {
        let name = format!("{SCRATCH}-{:x}-{}-{}", self.stamp, self.rank, self.spills.fetch_add(1, Relaxed));
        let mut sink = Sink::File(self.folder.write(&name)?.into(), Vec::new());
        blocks.into_iter().try_for_each(|block| sink.push(Ready::new(block, true)))?;
        let Sink::File(writer, table) = sink else { unreachable!("it was made so") };
        let mut run = Run::new(words);
        run.append(Volume::scratch(Sink::close(*writer, &table, &[])?, self.folder.clone(), name))?;
        Ok(run)
    }

    /// Marks the solve as finished, and removes the empty tier that ended the list.
    pub(crate) fn finish(&mut self, heads: &[Head], counts: Counts) -> Result<(), Halt> {
        let has_cycles = heads.iter().any(|head| head.is_cyclic);
        let totals = [counts.win, counts.lose, counts.draw, has_cycles.into()];
        let heights = heads.iter().map(|head| head.height as u64);
        self.folder.write_blocks(SUMMARY, [totals.into_iter().collect(), heights.collect()])?;
        self.tiers.remove(&heads.len()).map_or(Ok(()), |end| self.remove(heads.len(), end))
    }

    /// If the solve is finished and every tier is there: their heights, the counts, and whether any has cycles.
    pub(crate) fn summary(&self) -> Result<Option<(Vec<i64>, Counts, bool)>, Halt> {
        let Some(file) = self.folder.read(SUMMARY)? else { return Ok(None) };
        let &[win, lose, draw, has_cycles] = &file.numbers(0)?[..] else { return Err(file.damaged().into()) };
        let heights: Vec<i64> = file.numbers(1)?.into_iter().map(|height| height as i64).collect();
        let is_solved = |index| matches!(self.tiers.get(&index), Some((Stage::Solved, _)));
        Ok((0..heights.len()).all(is_solved).then(|| (heights, counts_of([win, lose, draw]), has_cycles == 1)))
    }
}

fn counts_of([win, lose, draw]: [u64; 3]) -> Counts {
    let mut counts = Counts::default();
    (counts.win, counts.lose, counts.draw) = (win, lose, draw);
    counts
}
