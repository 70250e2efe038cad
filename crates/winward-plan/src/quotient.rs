//! The misère quotient of a heap game, and the answers for sums that follow from it.
//!
//! Heaps are taken in from 0 upwards, until their elements prove a period. Nothing is taken from that before the checker has
//! accepted it.

use num_traits::ToPrimitive;
use winward_answer::plan::{Obstacle, Want};
use winward_answer::quotient::Quotient as Found;
use winward_answer::{Answer, Chosen, Engine, Evidence, Ground, Move, MovesWanted, Part, Position, Worth};
use winward_core::heap::{HeapRules, Period};
use winward_core::{Budget, Limit, Outcome};
use winward_lang::Instance;
use winward_structure::impartial::{HeapGame, HeapReader};
use winward_values::misere::{Element, Heaps, Quotient};
use winward_verify::Checked;
use winward_verify::quotient::{MisereQuotient, Repetition, ensure_one_heap, heaps_left};

use crate::error::{Attempt, checked, require, unless_untold};
use crate::methods::Run;
use crate::question::Question;
use crate::reading::with_moves_of_a_sum;
use crate::{Error, Options, patience};

/// From a larger heap, automata find a move sooner than the interpreter lists them.
const MOST_LISTED: u64 = 1 << 12;
/// The first heap at which a quotient that is not finished is checked.
const FIRST_STAGE: u64 = 256;

struct HeapQuotient {
    /// In normal play.
    game: Instance,
    /// The moves of every heap, if a finite list describes them.
    moves: Option<HeapRules>,
    quotient: Quotient,
    period: Option<(Period, Checked<MisereQuotient>)>,
}

impl HeapQuotient {
    fn new(game: &Instance, budget: &Budget) -> Result<Self, Error> {
        let game = game.with_misere(false);
        ensure_one_heap(&game)?;
        let moves = unless_untold(HeapGame::new(&game, budget))?.flatten().and_then(|heap| heap.moves.clone());
        let moves = moves.filter(|moves| moves.complete).map(HeapRules::normalised);
        Ok(Self { game, moves, quotient: Quotient::new(budget)?, period: None })
    }

    /// Takes in the heaps up to `last`, unless a period gives them sooner.
    fn reach(&mut self, last: u64, budget: &Budget) -> Result<(), Error> {
        while self.period.is_none() && self.quotient.elements().len() as u64 <= last {
            let n = self.quotient.elements().len();
            budget.report("heaps in the quotient", n as u64, None);
            let as_heaps = |sizes: &[usize]| sizes.iter().map(|&size| size as u32).collect::<Heaps>();
            let options = match &self.moves {
                Some(moves) => moves.options(n).map(|pair| as_heaps(&pair)).collect(),
                None => heaps_left(&self.game, n, budget)?.iter().map(|sizes| as_heaps(sizes)).collect(),
            };
            self.quotient.add_heap(options, budget)?;
            if let Some(period) = self.least_period() {
                self.period = Some((period, checked(self.argument(Some(period), budget)?, &self.game, budget)?));
            }
        }
        Ok(())
    }

    /// The least period that the elements so far prove.
    fn least_period(&self) -> Option<Period> {
        let (moves, elements) = (self.moves.as_ref()?, self.quotient.elements());
        let from_the_start = |period: usize| {
            let last_exception = (period..elements.len()).rfind(|&n| elements[n] != elements[n - period]);
            Period { period, preperiod: last_exception.map_or(0, |n| n + 1 - period) }
        };
        (1..elements.len()).map(from_the_start).find(|period| period.values_needed(moves) <= elements.len())
    }

    fn argument(&self, period: Option<Period>, budget: &Budget) -> Result<MisereQuotient, Limit> {
        let (monoid, elements) = (self.quotient.monoid(), self.quotient.elements());
        let generators = self.quotient.generators(budget)?;
        let repeats = |(Period { period, preperiod }, moves): (Period, &HeapRules)| Repetition {
            moves: moves.clone(),
            period: period as u32,
            preperiod: preperiod as u32,
        };
        Ok(MisereQuotient {
            order: monoid.order(),
            generators: generators.iter().map(|&heap| monoid.multiples(elements[heap]).to_vec()).collect(),
            lost: monoid.elements().filter(|&element| monoid.is_lost(element)).collect(),
            heaps: elements.to_vec(),
            repeats: period.zip(self.moves.as_ref()).map(repeats),
        })
    }

    /// What is known so far, once it is checked.
    fn found(&mut self, limit: Option<Limit>, budget: &Budget) -> Result<Found, Error> {
        let argument = match self.period.take() {
            Some((_, argument)) => argument,
            None => checked(self.argument(None, budget)?, &self.game, budget)?,
        };
        Ok(Found { argument, presentation: self.quotient.presentation(budget)?, limit })
    }

    /// The element of a heap that was reached, or that the period gives.
    fn element(&self, size: u64) -> Element {
        let beyond = self.period.as_ref().map(|(period, _)| period).filter(|own| size >= own.preperiod as u64);
        let like = beyond.map_or(size, |own| own.preperiod as u64 + (size - own.preperiod as u64) % own.period as u64);
        self.quotient.elements()[like as usize]
    }

    fn element_of(&self, part: &Part) -> Element {
        match &self.period {
            Some((Period { period, preperiod }, _)) if part.plain().is_none() => {
                let beyond = (part.widened().state[0].leaves().remove(0) - preperiod) % period;
                self.element((preperiod + beyond.to_usize().unwrap_or(0)) as u64)
            }
            _ => self.element(part.largest_number()),
        }
    }

    fn worth(&self, position: &Position) -> Worth {
        let monoid = self.quotient.monoid();
        let is_lost = monoid.is_lost(monoid.product(position.parts().iter().map(|part| self.element_of(part))));
        if is_lost { Outcome::Lose } else { Outcome::Win }.into()
    }

    /// A winning move, found from the elements of the heaps that it leaves.
    fn winning_move(&self, position: &Position, moves: &HeapRules, budget: &Budget) -> Result<Option<Move>, Error> {
        let (monoid, parts) = (self.quotient.monoid(), position.parts());
        // Along a split, the elements of both heaps repeat once the smaller has passed the preperiod.
        let most_tried = self.quotient.elements().len() + moves.takes.len() + moves.extras.len();
        for (index, part) in parts.iter().enumerate().filter(|(_, part)| part.plain().is_some()) {
            let others =
                monoid.product(parts[..index].iter().chain(&parts[index + 1..]).map(|other| self.element_of(other)));
            let wins = |pair: &[u64; 2]| {
                monoid.is_lost(monoid.product([others, self.element(pair[0]), self.element(pair[1])]))
            };
            let n = part.largest_number();
            let pair = moves.find_option(n, most_tried, wins);
            let found =
                pair.map(|pair| unless_untold(HeapReader::moves_to(part.game(), n, pair, 1, budget))).transpose()?;
            if let Some(chosen) = found.flatten().into_iter().flatten().next() {
                return Ok(Some(position.move_in(index, Chosen::Plain(chosen))));
            }
        }
        Ok(None)
    }

    fn answer(&self, position: &Position, wanted: MovesWanted, budget: &Budget) -> Result<Answer, Error> {
        let largest = position.parts().iter().map(Part::largest_number).max().unwrap_or(0);
        let ground = if largest < self.quotient.elements().len() as u64 { Ground::Search } else { Ground::Quotient };
        let mut answer = Answer::new(self.worth(position), Evidence::new(ground, Engine::Quotient));
        if let Some(moves) = &self.moves
            && largest > MOST_LISTED
            && wanted > MovesWanted::Nothing
            && answer.outcome() == Some(Outcome::Win)
        {
            answer.best_move = self.winning_move(position, moves, budget)?;
        }
        if wanted == MovesWanted::Each && largest > crate::values::MOST_LISTED {
            return Ok(Answer { limit: Some(Limit::Size), ..answer });
        }
        with_moves_of_a_sum(position, wanted, answer, budget, |next| Ok(self.worth(next)))
    }
}

/// The quotient of the heaps of `game` up to `last`, or else of all. At a limit it is that of the heaps that were reached.
pub fn quotient(game: &Instance, last: Option<u64>, options: &Options) -> Result<Found, Error> {
    let budget = &options.budget;
    let mut heaps = HeapQuotient::new(game, budget)?;
    let (last, for_heaps) = (last.unwrap_or(u64::MAX), patience::for_a_quotient(budget));
    // Where heaps come cheaply, checking them takes longer than finding them. So a checked quotient is kept at each doubling.
    let mut earlier: Option<Found> = None;
    let mut stage = FIRST_STAGE.min(last);
    loop {
        let limit = match heaps.reach(stage, &for_heaps) {
            Err(Error::Limit(limit)) if !heaps.quotient.elements().is_empty() => Some(limit),
            other => other.map(|()| None)?,
        };
        let is_last = limit.is_some() || heaps.period.is_some() || stage == last;
        match (heaps.found(limit, &budget.or_grace()), earlier) {
            (Ok(found), _) if !is_last => earlier = Some(found),
            (Err(Error::Limit(limit)), Some(earlier)) => return Ok(Found { limit: Some(limit), ..earlier }),
            (result, _) => return result,
        }
        stage = stage.saturating_mul(2).min(last);
    }
}

/// The answers for sums in misère play, if all their parts are heaps with the same moves, of finitely many kinds.
pub(crate) fn answers(question: &Question<'_>, run: &Run<'_>) -> Attempt<Vec<Answer>> {
    let mut games = Vec::new();
    for summands in question.by_game() {
        require(ensure_one_heap(summands.game).is_ok(), Obstacle::OtherFamily)?;
        games.push(HeapQuotient::new(summands.game, run.budget())?);
    }
    let mut heaps = games.swap_remove(0);
    require(heaps.moves.is_some(), Obstacle::OtherFamily)?;
    require(games.iter().all(|other| other.moves == heaps.moves), Obstacle::CannotGive(Want::MisereSum))?;
    Ok(question.answer_each(run.budget(), |position| {
        heaps.reach(position.parts().iter().map(Part::largest_number).max().unwrap_or(0), run.budget())?;
        heaps.answer(position, question.wanted.moves, run.budget())
    })?)
}
