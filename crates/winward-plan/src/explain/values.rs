//! Explanations by Grundy values.

use winward_answer::reasoning::{HeapValues, MOST_LISTED, Reason, Summand, Valued};
use winward_answer::{Answer, Depth, MovesWanted, Nimber, Part, Position, Wanted};
use winward_core::{Limit, Player};
use winward_lang::Interpreter;
use winward_lang::tree::Type;
use winward_structure::impartial::Entries;

use super::Explainer;
use crate::methods::entries::entries_of;
use crate::question::Question;
use crate::{Access, Error, solve};

/// The options whose values are all worked out, to show the mex.
const MOST_OPTIONS: usize = 2000;

fn alone(part: Part) -> Position {
    Position::new(vec![part], Player::First, false)
}

impl Explainer<'_> {
    fn values(&self, positions: &[&Position]) -> Result<Vec<Nimber>, Error> {
        if positions.is_empty() {
            return Ok(Vec::new());
        }
        let question = Question { positions, wanted: Wanted::grundy(MovesWanted::Nothing) };
        let value = |answer: Answer| Ok(answer.known_worth()?.grundy.clone().ok_or(Limit::Size)?);
        solve::answers(&question, Access::LookUp, self.options)?.into_iter().map(value).collect()
    }

    /// The values of the smallest heaps, if `parts` are all heaps of one game.
    fn heap_values(&self, parts: &[Part], name: Option<&str>) -> Result<Option<HeapValues>, Error> {
        let game = parts[0].game();
        let [heap] = &game.rules().states[..] else { return Ok(None) };
        if heap.ty != Type::NUMBER || !parts.iter().all(|part| part.game().is_same_game(game)) {
            return Ok(None);
        }
        let largest = parts.iter().map(Part::largest_number).max().unwrap_or(0).min(MOST_LISTED as u64 - 1);
        let interpreter = Interpreter::new(game, &self.options.budget);
        let mut heaps = Vec::new();
        for size in 0..=largest as i64 {
            let start = winward_lang::Position { state: vec![size.into()], mover: Player::First };
            if !interpreter.is_valid(&start)? {
                return Ok(None);
            }
            heaps.push(alone(parts[0].at(start)));
        }
        match self.values(&heaps.iter().collect::<Vec<_>>()) {
            // A heap that play never reaches may have no value.
            Err(Error::Input(_)) => Ok(None),
            values => Ok(Some(HeapValues { name: name.unwrap_or(&heap.name).to_owned(), values: values? })),
        }
    }

    pub(super) fn by_mex(&mut self) -> Result<(), Error> {
        let value = self.values(&[self.position])?.remove(0);
        let mut moves = self.position.first_moves(MOST_OPTIONS + 1, &self.options.budget)?;
        let is_whole = moves.len() <= MOST_OPTIONS;
        moves.truncate(if is_whole { MOST_OPTIONS } else { MOST_LISTED });
        let parts: Vec<Position> = moves.iter().flat_map(|(_, left)| left.parts().iter().cloned().map(alone)).collect();
        let mut values = self.values(&parts.iter().collect::<Vec<_>>())?.into_iter();
        let valued = |(made, left): (_, Position)| Valued {
            made,
            values: values.by_ref().take(left.parts().len()).collect(),
            left,
        };
        let options = moves.into_iter().map(valued).collect();
        let heaps = self.heap_values(self.position.parts(), None)?;
        self.steps.push(Reason::Mex { value, options, is_whole, heaps });
        Ok(())
    }

    /// The parts of a sum, or the entries of a list that are independent games, if they are few enough to list.
    fn summands(&self, position: &Position) -> Result<Option<Vec<Summand>>, Error> {
        let (parts, are_entries) = match position.parts() {
            [list] => match Entries::new(list.game(), &self.options.budget)? {
                Some(fact) if list.size() <= MOST_LISTED as u64 + 1 => (entries_of(fact, list).collect(), true),
                _ => return Ok(None),
            },
            parts => (parts.to_vec(), false),
        };
        let mut summands = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let position = alone(part);
            let answer = solve::answer(&position, Wanted::grundy(MovesWanted::Nothing), &self.options.aside())?;
            let value = answer.known_worth()?.grundy.clone().ok_or(Limit::Size)?;
            summands.push(Summand { position, entry: are_entries.then_some(index), value });
        }
        Ok(Some(summands))
    }

    pub(super) fn by_sum(&mut self) -> Result<bool, Error> {
        if self.position.is_misere() || self.position.parts().len() > MOST_LISTED {
            return Ok(false);
        }
        let before = match self.summands(self.position) {
            Ok(Some(summands)) if summands.len() > 1 => summands,
            // The entries may have no Grundy values, though the game has a winner.
            Ok(_) | Err(Error::Input(_)) => return Ok(false),
            Err(other) => return Err(other),
        };
        let winning = match &self.answer.best_move {
            Some(named) => Some(named.clone()),
            None => self.best_move(self.position, Depth::Outcome)?,
        };
        let after = self.summands(&self.after(self.position, winning.as_ref())?)?;
        let parts: Vec<Part> = before.iter().map(|summand| summand.position.parts()[0].clone()).collect();
        let heaps = self.heap_values(&parts, before[0].entry.map(|_| "size"))?;
        self.answer.best_move.clone_from(&winning);
        self.steps.push(Reason::Sum { before, after: winning.zip(after), heaps });
        Ok(true)
    }
}
