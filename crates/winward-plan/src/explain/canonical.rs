//! Explanations by Conway's values, and by Smith's.

use std::sync::Arc;

use winward_answer::reasoning::Reason;
use winward_answer::reasoning::canonical::{Addition, Derivation};
use winward_answer::{Answer, Assessment, Depth, Engine, Move, Position, Theory, Wanted};
use winward_core::{Limit, Outcome, Player};
use winward_values::{Calculator, Form};

use super::Explainer;
use crate::question::Question;
use crate::sums::conway::no_value;
use crate::{Access, Error, solve};

/// A game with more moves for one player is not explained move by move.
const MOST_OPTIONS: usize = 2000;

impl Explainer<'_> {
    /// A sum in normal play, by whatever gave its answer.
    pub(super) fn by_parts(&mut self) -> Result<(), Error> {
        match self.answer.evidence.as_ref().map(|evidence| evidence.engine) {
            Some(Engine::SumSearch) => self.by_search(),
            Some(Engine::Smith) => self.by_values(Theory::Smith),
            _ if self.position.is_impartial() => self.by_mex(),
            _ => self.by_values(Theory::Conway),
        }
    }

    pub(super) fn by_values(&mut self, theory: Theory) -> Result<(), Error> {
        if self.position.is_misere() {
            return Err(no_value("the play is misère")
                .with_help("`solve --value` gives the genus of an impartial game")
                .into());
        }
        if self.answer.best_move.is_none() && self.answer.outcome() == Some(Outcome::Win) {
            self.answer.best_move = self.best_move(self.position, Depth::Outcome)?;
        }
        let step = match (self.position.parts(), theory) {
            ([_], Theory::Conway) => Reason::Canonical(Box::new(self.derivation()?)),
            _ => Reason::Added(Box::new(self.addition(theory)?)),
        };
        self.steps.push(step);
        Ok(())
    }

    /// All positions must be sums of the same games.
    fn assessments(&self, positions: &[&Position], theory: Theory) -> Result<Vec<Arc<Assessment>>, Error> {
        let answers =
            solve::answers(&Question { positions, wanted: Wanted::by(theory) }, Access::LookUp, self.options)?;
        let assessment = |answer: Answer| Ok(answer.assessment.ok_or(answer.limit.unwrap_or(Limit::Size))?);
        answers.into_iter().map(assessment).collect()
    }

    fn addition(&self, theory: Theory) -> Result<Addition, Error> {
        let with_value = |alone: Position| Ok::<_, Error>((self.assessments(&[&alone], theory)?.remove(0), alone));
        let parts = self
            .position
            .parts()
            .iter()
            .map(|part| with_value(part.clone().into()).map(|(value, alone)| (alone, value)));
        let after = self.after(self.position, self.answer.best_move.as_ref())?;
        let mut both = self.assessments(&[&after, self.position], theory)?;
        Ok(Addition {
            parts: parts.collect::<Result<_, _>>()?,
            total: both.remove(1),
            after: self.answer.best_move.clone().zip(both.pop()),
        })
    }

    fn derivation(&self) -> Result<Derivation, Error> {
        let budget = &self.options.budget;
        let moves_of =
            |player| Position::new(self.position.parts().to_vec(), player, false).first_moves(MOST_OPTIONS + 1, budget);
        let moves = [moves_of(Player::First)?, moves_of(Player::Second)?];
        if moves.iter().any(|own| own.len() > MOST_OPTIONS) {
            return Err(Limit::Size.into());
        }
        // The position itself is asked about too, so that it is refused if it has no value.
        let positions: Vec<&Position> = moves.iter().flatten().map(|(_, left)| left).chain([self.position]).collect();
        let assessments = self.assessments(&positions, Theory::Conway)?;
        let mut values = assessments.iter().filter_map(|own| own.appraisal());
        Ok(Calculator::alone(budget, |calculator| {
            let mut options: [Vec<(Form, Vec<Move>)>; 2] = Default::default();
            for (own, moves) in options.iter_mut().zip(moves.iter()) {
                for ((made, _), left) in moves.iter().zip(values.by_ref()) {
                    let form = calculator.import(&left.value)?;
                    match own.iter_mut().find(|(other, _)| *other == form) {
                        Some((_, alike)) => alike.push(made.clone()),
                        None => own.push((form, vec![made.clone()])),
                    }
                }
            }
            let forms = options.each_ref().map(|own| own.iter().map(|(form, _)| *form).collect::<Vec<_>>());
            let (form, steps) = calculator.game_in_steps([&forms[0], &forms[1]])?;
            let steps =
                steps.into_iter().map(|step| step.try_map(|own| calculator.write(own))).collect::<Result<_, _>>()?;
            let [left, right] = options.map(|own| {
                own.into_iter().map(|(form, moves)| Ok((calculator.write(form)?, moves))).collect::<Result<_, Limit>>()
            });
            Ok::<_, Limit>(Derivation { options: [left?, right?], steps, value: calculator.appraise(form)? })
        })?)
    }
}
