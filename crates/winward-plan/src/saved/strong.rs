//! Answers from a saved strong solve, which is begun or resumed if need be.

use winward_answer::{Answer, Depth, Engine, Part};
use winward_core::Game;
use winward_lang::{Instance, Position};
use winward_pack::Packed;
use winward_solve::saved::Saved;
use winward_store::{Block, Folder};

use super::Access;
use super::subject::other_work;
use crate::methods::search;
use crate::question::Question;
use crate::reading::Reader;
use crate::{Error, Options};

pub(super) const ROOTS: &str = "roots";

/// A question about some positions of one game.
pub(super) struct Strong<'a> {
    pub(super) game: &'a Instance,
    pub(super) starts: &'a [&'a Position],
    pub(super) question: &'a Question<'a>,
    pub(super) options: &'a Options,
}

/// Where a solve starts, and how its positions are packed.
struct Roots {
    packed: Packed,
    /// Canonical, ascending and end to end.
    keys: Vec<u64>,
}

impl Roots {
    fn new<'p>(packed: Packed, starts: impl IntoIterator<Item = &'p Position>) -> Self {
        let mut keys: Vec<_> = starts.into_iter().filter_map(|start| key(&packed, start)).collect();
        keys.sort_unstable();
        keys.dedup();
        Self { keys: keys.concat(), packed }
    }

    /// The blocks of their file: whether symmetries are used, the bits of each state variable, and the keys.
    fn numbers(&self) -> [Vec<u64>; 3] {
        let bits = self.packed.bits().into_iter().map(u64::from).collect();
        [vec![self.packed.symmetry_evidence().is_some().into()], bits, self.keys.clone()]
    }

    fn write(self, folder: &Folder) -> Result<Self, Error> {
        folder.write_blocks(ROOTS, self.numbers().map(Block::from_iter))?;
        Ok(self)
    }

    /// The folder for the files of the solve.
    fn tie(&self, folder: &Folder) -> Folder {
        folder.tied_to(&self.numbers().concat().into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    /// Solves, packing wider and starting again whenever a number outgrows its bits.
    fn solve(mut self, folder: &Folder, options: &Options) -> Result<(Self, Saved), Error> {
        loop {
            let wider = match Saved::solve(&self.packed, &self.keys, &self.tie(folder), &options.budget) {
                Ok(saved) => return Ok((self, saved)),
                Err(halt) => self.packed.widened(halt)?,
            };
            let starts: Vec<_> =
                self.keys.chunks_exact(self.packed.words()).map(|key| self.packed.unpack(key)).collect();
            Saved::discard(folder)?;
            self = Self::new(wider, &starts).write(folder)?;
        }
    }
}

/// A position's canonical key, unless it has a number that needs more bits than any in the solve.
fn key(packed: &Packed, position: &Position) -> Option<Vec<u64>> {
    let mut key = packed.pack(position).ok()??;
    packed.canonical(&mut key);
    Some(key)
}

impl Strong<'_> {
    pub(super) fn answers(&self, folder: &Folder, access: Access) -> Result<Option<Vec<Answer>>, Error> {
        let Options { packing, budget, .. } = self.options;
        let refused = |what| if access == Access::Keep { Err(other_work(folder, what)) } else { Ok(None) };
        let roots = match self.saved_roots(folder)? {
            Some(roots) => roots,
            None if access == Access::LookUp => return Ok(None),
            None => {
                let packed = Packed::new(self.game, self.starts.iter().copied(), *packing, budget)?;
                Roots::new(packed, self.starts.iter().copied()).write(folder)?
            }
        };
        let is_root = |roots: &Roots, start: &Position| {
            key(&roots.packed, start).is_some_and(|key| roots.keys.chunks_exact(key.len()).any(|root| root == key))
        };
        let (roots, saved) = match Saved::open(&roots.tie(folder), roots.packed.words())? {
            Some(saved) => (roots, saved),
            None if access == Access::Keep && is_root(&roots, self.game.start()) => {
                roots.solve(folder, self.options)?
            }
            None => return refused("an unfinished solve from another start"),
        };
        let worth_of = &mut |part: &Part| match key(&roots.packed, part.game().start()) {
            Some(key) => Ok(search::worth(saved.verdict(&key, budget)?)),
            None => Ok(None),
        };
        let mut reader =
            Reader { worth_of, limit: None, evidence: search::evidence(&roots.packed, Engine::Saved), budget };
        let mut answers = Vec::new();
        for position in self.question.positions {
            let answer = reader.answer(position, self.question.wanted)?;
            if answer.worth.is_none() {
                return refused("a solve from another start, which does not lead to this position");
            }
            answers.push(answer);
        }
        if let [answer] = &mut answers[..]
            && self.question.wanted.depth == Depth::Census
        {
            if roots.keys.len() == roots.packed.words() && is_root(&roots, self.game.start()) {
                saved.check(budget)?;
                answer.census = Some(saved.counts());
            } else {
                // The saved counts are of all that the roots lead to.
                let counted = search::answers(self.question, self.options, |_| {})?.remove(0);
                answer.census = counted.census;
                answer.limit = counted.limit;
            }
        }
        Ok(Some(answers))
    }

    fn saved_roots(&self, folder: &Folder) -> Result<Option<Roots>, Error> {
        let Some(file) = folder.read(ROOTS)? else { return Ok(None) };
        let Options { packing, budget, .. } = self.options;
        let keys = file.numbers(2)?;
        let bits: Vec<u32> = file.numbers(1)?.into_iter().map(|bits| bits.try_into().unwrap_or(0)).collect();
        let is_symmetric = packing.symmetry && !self.game.rules().symmetries.is_empty();
        if file.numbers(0)? != [u64::from(is_symmetric)] {
            let how = if is_symmetric { "with" } else { "without" };
            return Err(other_work(folder, &format!("work for other settings: it was made {how} --no-symmetry")));
        }
        let packed =
            Packed::with_bits(self.game, self.starts, &bits, *packing, budget)?.ok_or_else(|| file.damaged())?;
        if keys.is_empty()
            || !keys.chunks(packed.words()).all(|key| key.len() == packed.words() && packed.can_expand(key))
        {
            return Err(file.damaged().into());
        }
        Ok(Some(Roots { packed, keys }))
    }
}
