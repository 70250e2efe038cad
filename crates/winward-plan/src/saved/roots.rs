//! Where a saved strong solve starts, and how its positions are packed.

use winward_core::Game;
use winward_lang::{Instance, Position};
use winward_pack::{Packed, Packing};
use winward_store::{Block, Folder};
use winward_tiers::Scale;

use super::subject::other_work;
use crate::{Error, Options};

pub(super) const ROOTS: &str = "roots";

pub(super) struct Roots {
    pub(super) packed: Packed,
    /// Canonical, ascending and end to end.
    pub(super) keys: Vec<u64>,
}

impl Roots {
    pub(super) fn new<'p>(packed: Packed, starts: impl IntoIterator<Item = &'p Position>) -> Self {
        let mut roots = Self { packed, keys: Vec::new() };
        let mut keys: Vec<_> = starts.into_iter().filter_map(|start| roots.key(start)).collect();
        keys.sort_unstable();
        keys.dedup();
        roots.keys = keys.concat();
        roots
    }

    /// Those that `folder` holds, packed so that hints are tried from `starts` too. Unless it `takes_any_symmetry`, they must use
    /// symmetry as the options do.
    pub(super) fn read(
        folder: &Folder,
        game: &Instance,
        starts: &[&Position],
        takes_any_symmetry: bool,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        let Some(file) = folder.read(ROOTS)? else { return Ok(None) };
        let keys = file.numbers(2)?;
        let bits: Vec<u32> = file.numbers(1)?.into_iter().map(|bits| bits.try_into().unwrap_or(0)).collect();
        let symmetry = file.numbers(0)? == [1];
        if !takes_any_symmetry && symmetry != (options.packing.symmetry && !game.rules().symmetries.is_empty()) {
            let how = if symmetry { "without" } else { "with" };
            return Err(other_work(folder, &format!("work for other settings: it was made {how} --no-symmetry")));
        }
        let packing = Packing { symmetry, ..options.packing };
        let packed = Packed::with_bits(game, starts, &bits, packing, &options.budget)?.ok_or_else(|| file.damaged())?;
        if keys.is_empty()
            || !keys.chunks(packed.words()).all(|key| key.len() == packed.words() && packed.can_expand(key))
        {
            return Err(file.damaged().into());
        }
        Ok(Some(Self { packed, keys }))
    }

    /// The blocks of their file: whether symmetries are used, the bits of each state variable, and the keys.
    fn numbers(&self) -> [Vec<u64>; 3] {
        let bits = self.packed.bits().into_iter().map(u64::from).collect();
        [vec![self.packed.symmetry_evidence().is_some().into()], bits, self.keys.clone()]
    }

    pub(super) fn write(self, folder: &Folder) -> Result<Self, Error> {
        folder.write_blocks(ROOTS, self.numbers().map(Block::from_iter))?;
        Ok(self)
    }

    /// The folder for the files of the solve.
    pub(super) fn tie(&self, folder: &Folder) -> Folder {
        folder.tied_to(&self.numbers().concat().into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    pub(super) fn scale(&self) -> Scale {
        if self.packed.instance().rules().is_for_points() { Scale::Margins } else { Scale::Outcomes }
    }

    /// A position's canonical key, unless it has a number that needs more bits than any in the solve.
    pub(super) fn key(&self, position: &Position) -> Option<Vec<u64>> {
        let mut key = self.packed.pack(position).ok()??;
        self.packed.canonical(&mut key);
        Some(key)
    }

    pub(super) fn include(&self, position: &Position) -> bool {
        self.key(position).is_some_and(|key| self.keys.chunks_exact(key.len()).any(|root| root == key))
    }
}
