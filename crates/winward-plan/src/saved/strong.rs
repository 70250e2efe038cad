//! Answers from a saved strong solve, which is begun or resumed if need be.

use winward_answer::{Answer, Depth, Engine, Part};
use winward_core::Game;
use winward_lang::{Instance, Position};
use winward_pack::Packed;
use winward_solve::general::Verdict;
use winward_solve::points::{Known, Stop};
use winward_solve::saved::Saved;
use winward_store::Folder;
use winward_tiers::Crew;

use super::roots::Roots;
use super::subject::other_work;
use super::{Access, crew};
use crate::methods::{points, search};
use crate::question::Question;
use crate::reading::Reader;
use crate::{Error, Options};

/// A question about some positions of one game.
pub(super) struct Strong<'a> {
    pub(super) game: &'a Instance,
    pub(super) starts: &'a [&'a Position],
    pub(super) question: &'a Question<'a>,
    pub(super) options: &'a Options,
    /// Whether a solve will do that uses symmetry otherwise than the options say.
    pub(super) takes_any_symmetry: bool,
}

impl Strong<'_> {
    pub(super) fn answers(&self, folder: &Folder, access: Access) -> Result<Option<Vec<Answer>>, Error> {
        let Options { packing, budget, .. } = self.options;
        let refused = |what| if access == Access::Keep { Err(other_work(folder, what)) } else { Ok(None) };
        let roots = match Roots::read(folder, self.game, self.starts, self.takes_any_symmetry, self.options)? {
            Some(roots) => roots,
            None if access == Access::LookUp => return Ok(None),
            None => {
                let packed = Packed::new(self.game, self.starts.iter().copied(), *packing, budget)?;
                Roots::new(packed, self.starts.iter().copied()).write(folder)?
            }
        };
        let finished = Saved::open(&roots.tie(folder), &roots.packed, budget)?;
        let was_finished = finished.is_some();
        let (roots, saved) = match finished {
            Some(saved) => (roots, saved),
            None if access == Access::Keep && roots.include(self.game.start()) => self.solve(roots, folder)?,
            None => return refused("an unfinished solve from another start"),
        };
        let Some(mut answers) = self.read(&roots, &saved)? else {
            return refused("a solve from another start, which does not lead to this position");
        };
        if let [answer] = &mut answers[..]
            && self.question.wanted.depth == Depth::Census
        {
            if roots.keys.len() == roots.packed.words() && roots.include(self.game.start()) {
                if was_finished {
                    saved.check(&roots.packed, budget)?;
                }
                answer.census = Some(saved.counts());
            } else {
                // The saved counts are of all that the roots lead to.
                let counted = match self.question.is_for_points() {
                    true => points::answers(self.question, Engine::Search, self.options)?.remove(0),
                    false => search::answers(self.question, self.options, |_| {})?.remove(0),
                };
                answer.census = counted.census;
                answer.limit = counted.limit;
            }
        }
        Ok(Some(answers))
    }

    /// Solves, packing wider and starting again whenever a number outgrows its bits.
    fn solve(&self, mut roots: Roots, folder: &Folder) -> Result<(Roots, Saved), Error> {
        let Options { cluster, budget, .. } = self.options;
        let briefing = cluster.as_ref().map(|_| crew::briefing(self.game, folder)).transpose()?;
        let crew = cluster.as_deref().zip(briefing.as_deref()).map(|(cluster, briefing)| Crew { cluster, briefing });
        loop {
            let Roots { packed, keys } = &roots;
            let wider = match Saved::solve(packed, keys, roots.scale(), &roots.tie(folder), crew, budget) {
                Ok(saved) => return Ok((roots, saved)),
                Err(Stop::Cycle(key)) => return Err(points::cycle_through(packed, &key, self.options)),
                Err(Stop::Halt(halt)) => packed.widened(halt)?,
            };
            let starts: Vec<_> = keys.chunks_exact(packed.words()).map(|key| packed.unpack(key)).collect();
            Saved::discard(folder)?;
            roots = Roots::new(wider, &starts).write(folder)?;
        }
    }

    /// The answers, if `saved` has every position that is asked about.
    fn read(&self, roots: &Roots, saved: &Saved) -> Result<Option<Vec<Answer>>, Error> {
        let (packed, budget) = (&roots.packed, &self.options.budget);
        let value = |key: &[u64]| saved.value(packed, key, budget);
        let value_of = |position: &Position| roots.key(position).map_or(Ok(None), |key| value(&key));
        for start in self.starts {
            if value_of(start)?.is_none() {
                return Ok(None);
            }
        }
        if self.question.is_for_points() {
            return Ok(Some(points::read(
                packed,
                &mut Known(packed, &value),
                self.question,
                Engine::Saved,
                self.options,
            )?));
        }
        let worth_of =
            &mut |part: &Part| Ok(value_of(part.game().start())?.map(Verdict::of_value).and_then(search::worth));
        let evidence = search::evidence(packed, Engine::Saved);
        Reader { worth_of, limit: None, evidence, budget }.answers(self.question).map(Some)
    }
}
