//! Chooses the engine for a table, and for each of its groups.

use winward_core::Halt;
use winward_lang::Instance;
use winward_pack::Packed;

use super::groups::{self, Group};
use crate::impartial::dense::Dense;
use crate::impartial::table::fill_from_heap;
use crate::impartial::{self, Sums};
use crate::saved::{self, Access};
use crate::solve::search;
use crate::theorem::counting::count_by_theorem;
use crate::{Answer, Ask, Error, Options, Position, Row, Setup, Table};

/// The rows of one group so far, in the order of its members.
struct Rows<'a> {
    table: &'a mut Table,
    group: &'a Group,
    rows: Vec<Row>,
}

impl Table {
    /// Adds every row, by the cheapest sound way.
    pub(super) fn fill(&mut self, setup: &Setup, options: &Options) -> Result<(), Error> {
        if options.method.is_none()
            && (fill_from_heap(self, setup, options)? || count_by_theorem(self, setup, options)?)
        {
            return Ok(());
        }
        let groups = groups::groups(setup, &self.starts, &self.selection, &options.budget)?;
        if options.save.is_some() && groups.len() > 1 {
            return Err(saved::refusal("a table over a param, or over lists of several lengths"));
        }
        for group in groups {
            let mut rows = Rows { table: self, group: &group, rows: Vec::new() };
            match rows.fill(options) {
                Err(Error::Limit(limit)) => {
                    (rows.rows.len()..group.members.len()).for_each(|_| rows.take(Answer::unknown(Ask::new(), limit)))
                }
                other => other?,
            }
            rows.rows.into_iter().for_each(|row| self.add(row));
        }
        Ok(())
    }
}

impl Rows<'_> {
    fn take(&mut self, answer: Answer) {
        self.rows.push(Row::new(self.group.members[self.rows.len()].0, &answer));
        (self.table.limit, self.table.engine) =
            (self.table.limit.or(answer.limit), answer.engine.or(self.table.engine));
        let is_new = |hint: &String| !self.table.assumes.contains(hint);
        self.table.assumes.extend(answer.assumes.into_iter().filter(is_new).collect::<Vec<_>>());
    }

    fn fill(&mut self, options: &Options) -> Result<(), Error> {
        let positions: Vec<&Position> = self.group.members.iter().map(|(_, position)| position).collect();
        let ask = self.table.ask;
        if let Some(answers) = saved::answers(&positions, &ask, false, Access::Keep, options)? {
            answers.into_iter().for_each(|answer| self.take(answer));
            return Ok(());
        } else if options.method.is_some() {
            return positions
                .iter()
                .try_for_each(|position| position.solve(&ask, options).map(|answer| self.take(answer)));
        }
        let instances: Option<Vec<&Instance>> = positions.iter().map(|position| position.single()).collect();
        let Some(instances) = instances.filter(|_| !ask.grundy || ask.remoteness) else {
            return impartial::answers(&positions, &ask, false, options, |answer| self.take(answer));
        };
        let last = instances[instances.len() - 1];
        let starts: Vec<_> = instances.iter().map(|instance| instance.start()).collect();
        if ask.remoteness {
            let mut values = Vec::new();
            if ask.grundy {
                impartial::answers(&positions, &Ask::new().grundy(true), false, options, |answer| {
                    values.push(answer.grundy)
                })?;
            }
            self.searched(last, &starts, options)?;
            self.rows.iter_mut().zip(values).for_each(|(row, value)| row.grundy = value);
        } else if let [only] = positions[..] {
            self.take(only.solve(&ask, options)?);
        } else if let Some(mut sums) = Sums::special(last, &starts, options)? {
            positions
                .iter()
                .try_for_each(|position| sums.answer(position, &ask, false, options).map(|answer| self.take(answer)))?;
        } else if let Some(dense) = Dense::outcomes(last, &starts, 1 << 32, &options.budget)? {
            for start in starts {
                let answer = search::by_outcomes(
                    last,
                    &|position| dense.outcome(position),
                    start,
                    &ask,
                    false,
                    &options.budget,
                )?;
                self.take(Answer { engine: Some("dense table"), ..answer });
            }
        } else {
            self.searched(last, &starts, options)?;
        }
        Ok(())
    }

    /// One run of the general engines, for the game of the `last` start.
    fn searched(
        &mut self,
        last: &Instance,
        starts: &[&winward_lang::Position],
        options: &Options,
    ) -> Result<(), Error> {
        let ask = self.table.ask;
        Ok(Packed::run(last, starts.iter().copied(), options.packing, &options.budget, |game| {
            let solution = search::solution(game, starts.iter().copied(), &ask, u64::MAX, &options.budget)?
                .expect("no run looks at 2^64 moves");
            let budget = search::after_limit(&options.budget);
            let assumes = search::assumed(game);
            self.rows.clear();
            for start in starts {
                self.take(Answer {
                    assumes: assumes.clone(),
                    ..search::read(game, &solution, start, &ask, false, &budget)?
                });
            }
            Ok::<_, Halt>(())
        })?)
    }
}
